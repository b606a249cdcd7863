"""The tables, views and types that a statement can name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.trees import Names
from sqlparity._core.errors import InvalidSqlError, Location, Note, RefusalError, did_you_mean
from sqlparity._core.tables import Column, ForeignKey, Table
from sqlparity._core.targets import PortSettings
from sqlparity._core.types import SqlType


@dataclass(frozen=True)
class Bound:
    """A tree with its names resolved.

    `postgres_only` says why no other target can run it. `reads` are the columns that it reads.
    """

    tree: exp.Expr
    location: Location
    names: Names
    postgres_only: tuple[RefusalError, ...] = ()
    reads: tuple[tuple[ColumnDef, Location], ...] = ()
    views: tuple[ViewDef, ...] = ()


@dataclass(frozen=True)
class Formula:
    """A check, default or generated value: its source, and its tree or why it can run nowhere."""

    sql: str
    bound: Bound | RefusalError


@dataclass(frozen=True)
class Counter:
    """The sequence behind a serial or identity column."""

    name: str
    start: int = 1
    step: int = 1


@dataclass(frozen=True)
class ColumnDef:
    """A column. `labels` are those of its enum, and `problem` is why it can be read nowhere."""

    name: str
    type: SqlType
    location: Location
    type_name: str = ""
    nullable: bool = True
    default: Formula | None = None
    counter: Counter | None = None
    generated: Formula | None = None
    labels: tuple[str, ...] = ()
    inexact: bool = False
    problem: RefusalError | None = None


@dataclass(frozen=True)
class Key:
    """A primary key or unique constraint."""

    name: str
    columns: tuple[str, ...]
    primary: bool = False
    nulls_distinct: bool = True


@dataclass(frozen=True)
class Reference:
    """A foreign key. `added` is the place of the ALTER TABLE that added it, if one did."""

    key: ForeignKey
    on_delete: str = ""
    on_update: str = ""
    added: Location | None = None


@dataclass(frozen=True)
class Index:
    """An index. `columns` is empty if it is partial or on expressions."""

    name: str
    columns: tuple[str, ...]
    unique: bool = False
    nulls_distinct: bool = True


@dataclass(frozen=True)
class TableDef:
    """A table.

    `stored` is its name on targets that ignore case, and `location`, where it was created, tells
    it from others of its name. `triggers` are the statements that a trigger or rule would act on.
    """

    name: str
    stored: str
    location: Location
    temporary: bool = False
    columns: tuple[ColumnDef, ...] = ()
    keys: tuple[Key, ...] = ()
    references: tuple[Reference, ...] = ()
    checks: tuple[Formula, ...] = ()
    indexes: tuple[Index, ...] = ()
    triggers: frozenset[str] = frozenset()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @cached_property
    def by_name(self) -> dict[str, ColumnDef]:
        return {column.name: column for column in self.columns}

    @cached_property
    def stored_columns(self) -> dict[str, str]:
        """Each column's name on targets that ignore case."""
        names = Names()
        return {column.name: names.fresh(column.name) for column in self.columns}

    @property
    def primary_key(self) -> tuple[str, ...]:
        return next((key.columns for key in self.keys if key.primary), ())

    @property
    def unique_keys(self) -> list[Key]:
        """Every set of columns that a constraint or a plain index keeps unique."""
        indexes = (index for index in self.indexes if index.unique and index.columns)
        keys = (Key(i.name, i.columns, nulls_distinct=i.nulls_distinct) for i in indexes)
        return [*self.keys, *keys]

    def column(self, name: str, place: Location | None) -> ColumnDef:
        """Find a column that the source names at `place`."""
        if name not in self.by_name:
            hint = did_you_mean(name, self.by_name)
            raise InvalidSqlError(f"table '{self.name}' has no column '{name}'{hint}", place)
        return self.by_name[name]

    def with_column(self, column: ColumnDef) -> TableDef:
        """Return the table with a column added, or put in place of its namesake."""
        return replace(self, columns=tuple({**self.by_name, column.name: column}.values()))

    @cached_property
    def plain(self) -> Table:
        """The table as the rest of the harness knows it."""
        return Table(
            self.name,
            tuple(Column(c.name, c.type, c.nullable, _default_sql(c)) for c in self.columns),
            self.primary_key,
            tuple(dict.fromkeys(key.columns for key in self.unique_keys if not key.primary)),
            tuple(reference.key for reference in self.references),
            tuple(check.sql for check in self.checks if isinstance(check.bound, Bound)),
        )


# On an item of FROM that names a table.
TABLE = Annotation[TableDef]("table")


def _default_sql(column: ColumnDef) -> str | None:
    if column.counter:
        return f"nextval('{column.counter.name}')"
    formula = column.generated or column.default
    return formula.sql if formula and isinstance(formula.bound, Bound) else None


@dataclass(frozen=True)
class ViewDef:
    """A view. One with a `template`, its unbound query, is written out wherever it is read."""

    name: str
    stored: str
    bound: Bound
    labels: tuple[str, ...] = ()
    template: tuple[exp.Expr, Catalog] | None = None


@dataclass(frozen=True)
class TypeDef:
    """A domain or an enum. Each check is its place, and the pieces of its text around `VALUE`."""

    base: exp.Expr
    nullable: bool = True
    default: Formula | None = None
    checks: tuple[tuple[Location, tuple[str, ...]], ...] = ()
    labels: tuple[str, ...] = ()


Relation = TableDef | ViewDef | RefusalError


@dataclass(frozen=True)
class Catalog:
    """A schema at one point of a script.

    A relation that cannot be had is the refusal to give its readers. `hidden` are those that a
    temporary table shadows.
    """

    relations: Mapping[str, Relation] = field(default_factory=dict)
    hidden: Mapping[str, Relation] = field(default_factory=dict)
    types: Mapping[str, TypeDef] = field(default_factory=dict)
    sequences: Mapping[str, Counter] = field(default_factory=dict)
    settings: PortSettings = field(default_factory=PortSettings)
    notes: tuple[Note, ...] = ()
    inserts_rows: bool = False

    @property
    def definitions(self) -> list[TableDef]:
        """The tables, in the order of their creation."""
        return [table for table in self.relations.values() if isinstance(table, TableDef)]

    @property
    def tables(self) -> tuple[Table, ...]:
        return tuple(table.plain for table in self.definitions)

    def relation(self, name: str, place: Location | None) -> TableDef | ViewDef:
        """Find a table or view that the source names at `place`."""
        found = self.relations.get(name)
        if found is None:
            hint = did_you_mean(name, self.relations)
            raise InvalidSqlError(f"unknown table '{name}'{hint}", place)
        if isinstance(found, RefusalError):
            raise RefusalError(f"'{name}' cannot be used: {found}", place)
        return found

    def table(self, name: str, place: Location | None) -> TableDef:
        """Find a table, where a view will not do."""
        found = self.relation(name, place)
        if isinstance(found, ViewDef):
            raise RefusalError(f"'{name}' is a view; name the table under it", place)
        return found

    def with_relation(self, name: str, relation: Relation) -> Catalog:
        """Return the catalog with a relation added, or put in place of its namesake."""
        return replace(self, relations={**self.relations, name: relation})

    def stored_name(self, name: str) -> str:
        """Choose a name that differs from those of other relations by more than case."""
        known = [*self.relations.values(), *self.hidden.values()]
        taken = Names(each.stored for each in known if not isinstance(each, RefusalError))
        # On SQL Server, a name that starts with # is that of a temporary table.
        return taken.fresh(f"_{name}" if name.startswith("#") else name)
