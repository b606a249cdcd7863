"""What the objects of a script become, as they are written one after another."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._core.errors import Location, Note, RefusalError, SqlParityError
from sqlparity._core.scripts import Statement
from sqlparity._translator.common.catalog import Relation
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.schema.definitions import Definition, Field, Rule
from sqlparity._translator.common.schema.objects import BY_HAND
from sqlparity._translator.common.scopes import Rules, Scope, Source
from sqlparity._translator.common.values import Value


class Names(dict[str, frozenset[str]]):
    """Those that are taken in each schema, which tables, views, sequences and indexes share."""

    def has(self, schema: str, name: str) -> bool:
        return port_name(name) in self.get(schema, ())

    def take(self, schema: str, name: str) -> str:
        taken = self.get(schema, frozenset())
        self[schema] = taken | {port := port_name(name, taken)}
        return port


@dataclass(eq=False)
class Draft:
    """One object in PostgreSQL. Its own `context` gathers what it assumes.

    `last` are the statements that need every table, and `after_rows` those that rows may not meet.
    What is `left_out` makes it differ from the source, and what its `notes` tell of does not.
    """

    definition: Definition
    relation: Relation
    context: Context
    rules: Rules
    names: Names
    statements: list[Statement] = field(default_factory=list)
    indexes: list[Statement] = field(default_factory=list)
    last: list[Statement] = field(default_factory=list)
    after_rows: list[Statement] = field(default_factory=list)
    left_out: list[RefusalError] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    references: list[Rule] = field(default_factory=list)
    refused_rules: dict[Rule, RefusalError] = field(default_factory=dict)
    constraint_names: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return spelt(self.relation.port_schema, self.relation.port)

    @property
    def scope(self) -> Scope:
        """That of a check or a formula, which sees the table's columns."""
        relation = self.relation
        source = Source(relation.name, relation.port, tuple(relation.columns))
        return Scope(self.context, self.rules).inner(source)

    @property
    def scratch_scope(self) -> Scope:
        """The same, for a question whose assumptions are not the table's."""
        return replace(self, context=self.context.fresh()).scope

    def ignores_case(self, value: Value) -> bool:
        """Whether the source compares a column of such values without regard to case."""
        column = value.written(value)
        return self.rules.values.sort_key(column, exp.Null(), self.scratch_scope).ignores_case

    def take_name(self, name: str) -> str:
        return self.names.take(self.relation.port_schema, name)

    def value(self, own: Field) -> Value:
        column = self.relation.columns[self.definition.columns.index(own)]
        if column.refusal:
            raise caused(f"it needs the column '{own.name}'", column.refusal)
        return read(column)

    def leave_out(self, what: str, error: RefusalError) -> RefusalError:
        self.left_out.append(caused(f"{what} is left out", error))
        return self.left_out[-1]


def caused(what: str, cause: RefusalError) -> RefusalError:
    error = RefusalError(f"{what}: {cause.message}", cause.location)
    error.__cause__ = cause
    return error


@contextmanager
def refusing(place: Location) -> Iterator[None]:
    """Give each refusal a place, and make one of what a parser put off raising."""
    try:
        yield
    except RefusalError as error:
        error.location = error.location or place
        raise
    except SqlParityError as error:
        message = f"{error.message} is not translated; {BY_HAND}"
        raise RefusalError(message, error.location or place) from None
