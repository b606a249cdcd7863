"""What the objects of a script become, as they are written one after another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlparity._core.errors import Location, Note, RefusalError, SqlParityError
from sqlparity._core.scripts import Statement
from sqlparity._translator.common.catalog import Relation
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.schema.definitions import Definition, Rule
from sqlparity._translator.common.schema.objects import BY_HAND
from sqlparity._translator.common.scopes import Scope, Source


@dataclass
class Port:
    """One object in PostgreSQL. Its own `context` gathers what it assumes.

    `last` are the statements that need every table, and `after_rows` those that rows may not meet.
    """

    definition: Definition
    relation: Relation
    context: Context
    statements: list[Statement] = field(default_factory=list)
    indexes: list[Statement] = field(default_factory=list)
    references: list[Rule] = field(default_factory=list)
    constraint_names: set[str] = field(default_factory=set)
    refused_rules: dict[Rule, RefusalError] = field(default_factory=dict)
    last: list[Statement] = field(default_factory=list)
    after_rows: list[Statement] = field(default_factory=list)
    left_out: list[Note] = field(default_factory=list)

    @property
    def name(self) -> str:
        return spelt(self.relation.port_schema, self.relation.port)

    @property
    def scope(self) -> Scope:
        """That of a check or a formula, which sees the table's columns."""
        relation = self.relation
        source = Source(relation.name, relation.port, tuple(relation.columns))
        return Scope(self.context).inner(source)

    def leave_out(self, what: str, error: RefusalError, *, refuses_writes: bool = False) -> None:
        self.left_out.append(Note(f"{what} is left out: {error.message}", error.location))
        if refuses_writes and not self.relation.write_refusal:
            self.relation.write_refusal = RefusalError(self.left_out[-1].message, error.location)


class Names:
    """Tables, views, sequences and indexes share the names of a schema."""

    def __init__(self) -> None:
        self._taken: defaultdict[str, set[str]] = defaultdict(set)

    def has(self, schema: str, name: str) -> bool:
        return port_name(name) in self._taken[schema]

    def reserve(self, schema: str, port: str) -> None:
        self._taken[schema].add(port)

    def take(self, schema: str, name: str) -> str:
        self.reserve(schema, port := port_name(name, self._taken[schema]))
        return port


def own_context(context: Context, place: Location, settings: Mapping[str, str]) -> Context:
    """Return a context that shares the catalog's objects, and has gathered nothing."""
    catalog = replace(context.catalog, session=dict(settings))
    return replace(context, catalog=catalog, location=place, assumptions={}, uses_collation=False)


@contextmanager
def refusing(place: Location) -> Iterator[None]:
    """Make a refusal of what a parser put off raising."""
    try:
        yield
    except RefusalError:
        raise
    except SqlParityError as error:
        message = f"{error.message} is not translated; {BY_HAND}"
        raise RefusalError(message, error.location or place) from None
