"""What the catalog records about tables, views and sequences.

A table or a column keeps its name in PostgreSQL, its `sql`, when it is renamed. So constraints and
indexes refer to each by that.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import ClassVar

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import catalog, model
from sqlparity._simulator.oracle.statements.counting import Counting
from sqlparity._simulator.oracle.types import Type
from sqlparity._syntax.oracle.timing import Point

Catalog = catalog.Catalog[Type]
Column = catalog.Column[Type]
Relation = catalog.Relation[Type]
Action = model.Action[Catalog]

MOST_COLUMNS = 1000
# The hidden column that stands for a row's ROWID.
ROW_ID = "row_id"


@dataclass(frozen=True)
class StoredColumn(catalog.Column[Type]):
    """A table's column. One that is `generated` is virtual, or else always an identity.

    `declared` and `default` are its type and its default as they were written.
    """

    declared: str = ""
    default: str = ""
    identity_counts: Counting | None = None
    instead_of_null: str = ""
    # A virtual column's expression, normalised, and the columns that it reads.
    formula: str = ""
    reads: tuple[str, ...] = ()

    @property
    def is_virtual(self) -> bool:
        return bool(self.formula)


@dataclass(frozen=True)
class StoredSequence(catalog.Relation[Type]):
    """A sequence, which shares its names with tables and views."""

    counting: Counting = field(default_factory=Counting)


class Demand(Enum):
    """What a constraint asks of rows."""

    PRIMARY_KEY = "P"
    UNIQUE = "U"
    FOREIGN_KEY = "R"
    CHECK = "C"
    NOT_NULL = "N"


@dataclass(frozen=True)
class Constraint:
    """`label` is PostgreSQL's name for it, and `index` the name of the one that a key uses.

    A check has its `condition` as it was written, and as PostgreSQL's `test`.
    """

    name: str
    demand: Demand
    label: str
    columns: tuple[str, ...]
    is_named: bool = True
    enabled: bool = True
    validated: bool = True
    deferrable: bool = False
    deferred: bool = False
    index: str = ""
    condition: str = ""
    test: str = ""
    parent: str = ""
    parent_columns: tuple[str, ...] = ()
    on_delete: str = ""

    @property
    def is_key(self) -> bool:
        return self.demand in (Demand.PRIMARY_KEY, Demand.UNIQUE)


@dataclass(frozen=True)
class Index:
    """Each of its `keys` is a column, or an expression over some of the columns that it `reads`.

    One that `belongs_to_key` was made for a constraint, and goes when that does.
    """

    name: str
    keys: tuple[str, ...]
    reads: tuple[str, ...]
    is_unique: bool = False
    is_bitmap: bool = False
    belongs_to_key: bool = False


@dataclass(frozen=True)
class Table(catalog.Relation[Type]):
    """It `admits` the rows that pass this test of PostgreSQL's, if some have no partition."""

    columns: tuple[StoredColumn, ...]
    is_temporary: bool = False
    is_index_organized: bool = False
    is_read_only: bool = False
    declared: tuple[Constraint, ...] = ()
    indexed: tuple[Index, ...] = ()
    partitioned_by: tuple[str, ...] = ()
    partitioning: str = ""
    admits: str = ""
    moves_rows: bool = False
    is_emptied_by_commit: bool = False

    def own_terms(self) -> Iterable[str]:
        declared = (name for each in self.declared for name in (each.name, each.parent))
        return (self.sql, *declared, *(each.name for each in self.indexed))

    def column(self, sql: str) -> StoredColumn:
        return next(column for column in self.columns if column.sql == sql)

    def demanding(self, *demands: Demand) -> list[Constraint]:
        return [each for each in self.declared if each.demand in demands]

    def key_on(self, columns: Collection[str]) -> Constraint | None:
        """Return the primary or unique key of these columns, in any order."""
        return next((c for c in self.declared if c.is_key and {*c.columns} == {*columns}), None)

    @property
    def identity_sequence(self) -> str:
        return catalog.storage_name(f"{self.sql} identity")

    @property
    def width(self) -> int:
        """The number of its columns. Each expression that is indexed is a hidden one."""
        keys = {sql for index in self.indexed for sql in index.keys}
        return len(keys | {column.sql for column in self.columns})

    @property
    def when_unused(self) -> list[str]:
        """What raises for a temporary table that has had a row since it was last truncated."""
        used = (
            f"SELECT ora.fail(14452, size) FROM pg_relation_size('{self.sql}') size WHERE size > 0"
        )
        return [used] if self.is_temporary else []


@dataclass(frozen=True)
class View(catalog.Relation[Type]):
    """A view is the `text` of its query, which is translated wherever it is read.

    `names` are those that it gives its columns, if it gives any. A star stands for the columns that
    were `selected` when the view was made. `restriction` is WITH READ ONLY or WITH CHECK OPTION.
    """

    text: str = ""
    names: tuple[str, ...] = ()
    selected: tuple[str, ...] = ()
    restriction: str = ""
    restriction_name: str = ""


@dataclass(frozen=True)
class Trigger(catalog.Entry):
    """It is kept as its `text`, and translated for the catalog at hand when a write fires it.

    `subject` is the key of its table or view. A compound trigger has no one `point`.
    """

    kind: ClassVar[str] = "TRIGGER"

    name: str
    subject: str
    text: str
    point: Point | None
    events: tuple[str, ...]
    columns: tuple[str, ...]
    follows: tuple[str, ...]
    enabled: bool


@dataclass(frozen=True)
class Unmodelled(catalog.SetAside):
    """An object of a `kind` such as TABLE. `sql` is what PostgreSQL may still hold of it.

    `parents` are the `sql` of the tables to which it may refer. `subject` is the key of what a
    trigger or an index is on. Only an object of the session's own schema has a `name`.
    """

    kind: str
    name: str
    sql: str = ""
    parents: tuple[str, ...] = ()
    subject: str = ""

    def own_terms(self) -> Iterable[str]:
        return (self.sql,)


def tables(known: Catalog) -> Iterator[Table]:
    return (relation for relation in known.relations if isinstance(relation, Table))


def tables_having(term: str, known: Catalog) -> Iterator[Table]:
    """Yield those that may have a constraint, an index, a parent or an `sql` of this name."""
    return (entry for entry in known.having(term) if isinstance(entry, Table))


def stored_as(sql: str, known: Catalog) -> Table | Unmodelled:
    """Return the table to which a foreign key refers."""
    return next(e for e in known.having(sql) if isinstance(e, Table | Unmodelled) and e.sql == sql)


def references_to(sql: str, known: Catalog) -> list[tuple[Table, Constraint]]:
    """Return the foreign keys that refer to a table, enabled or not, each with its own table."""
    return [
        (t, each) for t in tables_having(sql, known) for each in t.declared if each.parent == sql
    ]


def acting_on_deletion(known: Catalog) -> dict[str, list[tuple[Table, Constraint]]]:
    """Group by parent the enabled foreign keys that have an `ON DELETE`, each with its table."""
    by_parent = defaultdict(list)
    for table in (entry for entry in known.entries if isinstance(entry, Table)):
        for key in (each for each in table.declared if each.enabled and each.on_delete):
            by_parent[key.parent].append((table, key))
    return by_parent


def unused_name(name: str, taken: Collection[str]) -> str:
    """Return a name for PostgreSQL, where something that was renamed may still have the first."""
    while catalog.storage_name(name) in taken:
        name += "+"
    return catalog.storage_name(name)


def new_storage(key: str, known: Catalog) -> str:
    """Return PostgreSQL's name for a new table or sequence."""
    held = known.having(sql := catalog.storage_name(key))
    is_taken = any(isinstance(e, catalog.Relation | Unmodelled) and e.sql == sql for e in held)
    return new_storage(f"{key}+", known) if is_taken else sql


def check_no_unmodelled_children(table: Table, known: Catalog) -> None:
    """Give no verdict on what depends on the tables that refer to this one, if one is set aside."""
    for entry in known.entries:
        if isinstance(entry, Unmodelled) and table.sql in entry.parents:
            raise NotModelledError(entry.reason)


def trigger_key(name: str) -> str:
    """Triggers have names of their own."""
    return f'{Trigger.kind}"{name}'


def triggers_on(key: str, known: Catalog) -> list[Trigger]:
    """Return the triggers of a table or a view that are modelled, the oldest first."""
    return [each for each in known.entries if isinstance(each, Trigger) and each.subject == key]


def has_triggers(table: catalog.Entry, known: Catalog) -> bool:
    """Tell whether it has any, even if they are disabled or set aside."""
    triggers = (entry for entry in known.entries if entry.key.startswith(trigger_key("")))
    return any(getattr(each, "subject", table.key) == table.key for each in triggers)


def without_dependents(key: str, known: Catalog) -> Catalog:
    """Drop the triggers of a table or a view, and its indexes that are set aside."""
    for entry in known.entries:
        if isinstance(entry, Trigger | Unmodelled) and entry.subject == key:
            known = known.without(entry.key)
    return known


def has_tables_aside(known: Catalog) -> bool:
    """Tell whether there may be indexes and constraints that the catalog does not have."""
    return any(isinstance(entry, Unmodelled) and entry.kind == "TABLE" for entry in known.entries)
