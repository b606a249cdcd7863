"""The source's tables and views, and what each is in PostgreSQL."""

from dataclasses import dataclass, field

from sqlglot import exp

from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import RefusalError
from sqlparity._translator.common.text import Sql
from sqlparity._translator.common.values import Value


@dataclass(frozen=True)
class Column:
    """A column of a table, view or query. Each side stores it under its own `name` or `port`.

    An output that the source leaves unnamed has neither. In a query `value` computes it, and
    elsewhere gives only its facts. One with a `refusal` exists only in the source. `generated` is
    `identity`, `default identity`, `formula` or nothing. It has a `write_refusal` if a constraint
    on it is left out.
    """

    name: str
    port: str
    value: Value
    default: Sql | None = None
    default_refusal: RefusalError | None = None
    write_refusal: RefusalError | None = None
    replaces_null: bool = False
    generated: str = ""
    refusal: RefusalError | None = None


@dataclass
class Relation:
    """A table, view or common table. The usual schema is empty, on either side.

    `keys` hold the `name`s of columns, the primary key first. `triggers` gives a trigger's name for
    each verb. Whoever reads it takes on its `assumptions`. Unless it `is_whole`, PostgreSQL's `*`
    gives other columns, or another order. It `is_referenced` by another table's foreign key. A
    view that may be written through has its source query as its `definition`. Whoever stores in it
    takes on its `write_assumptions`.
    """

    name: str
    port: str
    columns: list[Column] = field(default_factory=list)
    schema: str = ""
    port_schema: str = ""
    kind: str = "table"
    keys: list[tuple[str, ...]] = field(default_factory=list)
    triggers: dict[str, str] = field(default_factory=dict)
    assumptions: tuple[Assumption, ...] = ()
    write_assumptions: tuple[Assumption, ...] = ()
    refusal: RefusalError | None = None
    write_refusal: RefusalError | None = None
    is_whole: bool = True
    is_referenced: bool = False
    definition: exp.Expr | None = None


@dataclass
class Catalog:
    """Objects are found by `Context.key`. Those of `own_schemas` need no schema before them.

    `sequences` are spelt for PostgreSQL, and `routines` give the kind of each, such as `function`.
    `session` has the settings that the script has changed, by upper-case name.
    """

    relations: dict[tuple[str, str], Relation] = field(default_factory=dict)
    sequences: dict[tuple[str, str], str] = field(default_factory=dict)
    routines: dict[tuple[str, str], str] = field(default_factory=dict)
    own_schemas: set[str] = field(default_factory=set)
    own_databases: set[str] = field(default_factory=set)
    session: dict[str, str] = field(default_factory=dict)
    has_collation: bool = False
