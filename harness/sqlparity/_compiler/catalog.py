"""The tables, views and types that a statement can name."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.collations import BUILT_IN, DEFAULT, Collation, Rules
from sqlparity._compiler.identifiers import (
    Names,
    first_free,
    permanent_name,
    quoted_name,
)
from sqlparity._core.applied import Extras, FunctionDef, TriggerDef
from sqlparity._core.errors import InvalidSqlError, Location, Note, RefusalError, did_you_mean
from sqlparity._core.tables import Column, ForeignKey, Table, UniqueRule
from sqlparity._core.targets import PortSettings, Target
from sqlparity._core.types import SqlType


@dataclass(frozen=True)
class Bound:
    """A tree with its names resolved.

    `postgres_only` says why no other target can run it. `reads` are the columns that it reads.
    `unchecked` names the constraints that could reject a query's write, and that no target has.
    `volatile_reads` are the tables that it reads in a VOLATILE function, each with that one's name.
    """

    tree: exp.Expr
    location: Location
    names: Names
    postgres_only: tuple[RefusalError, ...] = ()
    reads: tuple[tuple[ColumnDef, Location], ...] = ()
    views: tuple[ViewDef, ...] = ()
    unchecked: tuple[str, ...] = ()
    volatile_reads: tuple[tuple[str, str], ...] = ()

    @property
    def trees(self) -> list[exp.Expr]:
        """Its tree, and that of each view that it reads, by way of other views too."""
        reached = [self]
        for each in reached:
            reached += [v.bound for v in each.views if all(v.bound is not b for b in reached)]
        return [each.tree for each in reached]


@dataclass(frozen=True)
class Formula:
    """A check, default or generated value: its source, and its tree or why it can run nowhere."""

    sql: str
    bound: Bound | RefusalError

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it reads."""
        return tuple(c.name for c, _ in self.bound.reads) if isinstance(self.bound, Bound) else ()


@dataclass(frozen=True)
class Counter:
    """The sequence behind a serial or identity column. One used `always` takes no given value.

    `stored` is its name on a target where each column draws on a sequence of its own. Of a
    catalog's `sequences`, only those that no column draws on have one, and exist on every target.
    """

    name: str
    start: int = 1
    step: int = 1
    always: bool = False
    lowest: int = 1
    highest: int = 2**63 - 1
    cycles: bool = False
    stored: str = ""


@dataclass(frozen=True)
class ColumnDef:
    """A column. `labels` are those of its enum, and `problem` is why it can be read nowhere.

    `domain` is its type, if that brings constraints. `obstacles` say why a target that has its type
    cannot hold it all the same. It `has_empty_text` in a row that the schema itself brings.
    `declared` is the size of a numeric that is too wide for any target, and is held as a bare one.
    One that `is_caseless` is a citext, held as text.
    """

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
    domain: TypeDef | None = None
    obstacles: Mapping[Target, str] = field(default_factory=dict)
    has_empty_text: bool = False
    declared: SqlType | None = None
    is_caseless: bool = False
    collation: Collation = DEFAULT


@dataclass(frozen=True)
class Constraint:
    """`name` is PostgreSQL's. `stored`, that on other targets, is unlike any in the schema.

    A `deferrable` one may wait for the end of a transaction. An `unproven` one was added NOT VALID
    to a table that may have had rows.
    """

    name: str
    stored: str
    location: Location
    _: KW_ONLY
    deferrable: bool = False
    unproven: bool = False


@dataclass(frozen=True)
class Check(Constraint):
    """One that comes from a column's type has no `name`."""

    formula: Formula


@dataclass(frozen=True)
class Index(Constraint):
    """An index, each of whose `parts` is a column's name or an expression.

    `number` tells it from the table's other indexes and keys, and it `repeats` if one of those had
    its columns first.
    """

    parts: tuple[str | Formula, ...]
    unique: bool = False
    nulls_distinct: bool = True
    where: Formula | None = None
    number: int = 1
    repeats: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        """Its columns; none if it is partial or has an expression."""
        names = tuple(part for part in self.parts if isinstance(part, str))
        return names if len(names) == len(self.parts) and not self.where else ()


@dataclass(frozen=True)
class Key(Index):
    """A primary key or unique constraint."""

    unique: bool = True
    primary: bool = False


@dataclass(frozen=True)
class Reference(Constraint):
    """A foreign key. `added` is the place of the ALTER TABLE that added it, if one did.

    It is `late` if an earlier script made the table, and so fixed the types of its columns.
    """

    key: ForeignKey
    on_delete: str = ""
    on_update: str = ""
    matches_fully: bool = False
    added: Location | None = None
    late: bool = False


@dataclass(frozen=True)
class Absent:
    """A constraint or an index that we do not read. ON CONFLICT would look at one that `is_key`.

    `what` describes one that can reject a row. No target has it, unless `on_postgres` is its place.
    """

    name: str
    what: str = ""
    is_key: bool = False
    on_postgres: Location | None = None


@dataclass(frozen=True)
class Policies:
    """Row-level security. Unless it is `forced`, the owner of the table sees every row."""

    location: Location
    forced: bool


@dataclass(frozen=True)
class TableDef:
    """A table.

    `stored` is its name on targets that ignore case, and `location`, where it was created, tells
    it from others of its name. `triggers` are the statements that a trigger or rule would act on.
    `trigger_defs` are those triggers in the order in which they fire, if PostgreSQL has read them.
    `sized_for` are the keys that the types of its columns must fit, dropped ones included.
    A target that it is `too_wide` for has a table with none of its columns.
    """

    name: str
    stored: str
    location: Location
    temporary: bool = False
    columns: tuple[ColumnDef, ...] = ()
    keys: tuple[Key, ...] = ()
    references: tuple[Reference, ...] = ()
    checks: tuple[Check, ...] = ()
    indexes: tuple[Index, ...] = ()
    triggers: frozenset[str] = frozenset()
    absent: tuple[Absent, ...] = ()
    sized_for: tuple[tuple[str, ...], ...] = ()
    allows_empty_text: bool = False
    trigger_defs: tuple[TriggerDef, ...] = ()
    policies: Policies | None = None
    too_wide: Mapping[Target, str] = field(default_factory=dict)
    has_partitions: bool = False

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
    def constraints(self) -> tuple[Constraint, ...]:
        return (*self.keys, *self.checks, *self.references)

    @cached_property
    def constraint_names(self) -> frozenset[str]:
        """PostgreSQL's names for its constraints and indexes."""
        return frozenset(each.name for each in (*self.constraints, *self.indexes))

    @cached_property
    def sequence_names(self) -> list[str]:
        """The sequence of each column that draws on one."""
        return [column.counter.name for column in self.columns if column.counter]

    @cached_property
    def stored_parts(self) -> frozenset[str]:
        """The names of its constraints, indexes and sequences on other targets, case-folded."""
        counters = (column.counter for column in self.columns if column.counter)
        parts: list[Constraint | Counter] = [*self.constraints, *self.indexes, *counters]
        return frozenset(each.stored.casefold() for each in parts)

    @property
    def folded_names(self) -> set[str]:
        """Its stored name, and the names of its parts on any target, case-folded."""
        names = (self.stored, *self.constraint_names, *self.sequence_names)
        return {*self.stored_parts, *map(str.casefold, names)}

    @property
    def unique_indexes(self) -> list[Index]:
        """Its keys, and the indexes that do the same work."""
        return [index for index in (*self.keys, *self.indexes) if index.unique]

    @property
    def unique_keys(self) -> list[Key]:
        """For each set of columns that is unique in all rows, the strictest key or index on it."""
        strictest: dict[frozenset[str], Index] = {}
        for index in (each for each in self.unique_indexes if each.columns):
            known = strictest.setdefault(frozenset(index.columns), index)
            if known.nulls_distinct and not index.nulls_distinct:
                strictest[frozenset(index.columns)] = index
        return [i if isinstance(i, Key) else Key(**vars(i)) for i in strictest.values()]

    def takes_empty_text(self, column: ColumnDef) -> bool:
        """Tell whether the settings let a column hold `''`, and its type and key do too."""
        is_free = column.type.is_text and "" in (column.labels or [""])
        return self.allows_empty_text and is_free and column.name not in self.primary_key

    def without(self, name: str) -> TableDef:
        """Return the table without the constraint of this name."""
        return replace(
            self,
            keys=tuple(each for each in self.keys if each.name != name),
            references=tuple(each for each in self.references if each.name != name),
            checks=tuple(each for each in self.checks if each.name != name),
            absent=tuple(each for each in self.absent if each.name != name),
        )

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
            tuple(
                Column(c.name, c.type, c.nullable, _default_sql(c), bool(c.generated))
                for c in self.columns
            ),
            self.primary_key,
            tuple(key.columns for key in self.unique_keys if key.columns != self.primary_key),
            tuple(reference.key for reference in self.references),
            tuple(_rule(i) for i in self.unique_indexes if not (i.columns and i.nulls_distinct)),
        )


# On an item of FROM that names a table.
TABLE = Annotation[TableDef]("table")


def columns_under(index: Index) -> list[str]:
    """Name the columns that an index reads."""
    parts = filter(None, (*index.parts, index.where))
    return [name for part in parts for name in ([part] if isinstance(part, str) else part.columns)]


def _rule(index: Index) -> UniqueRule:
    values = tuple(quoted_name(p) if isinstance(p, str) else p.sql for p in index.parts)
    return UniqueRule(values, index.where.sql if index.where else "true", index.nulls_distinct)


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

    @property
    def folded_names(self) -> set[str]:
        return {self.stored.casefold()}


@dataclass(frozen=True)
class TypeDef:
    """A domain or an enum. Each check is its place, and the pieces of its text around `VALUE`.

    `check_names` has the name of each check, or nothing where none was written.
    """

    base: exp.Expr
    nullable: bool = True
    default: Formula | None = None
    checks: tuple[tuple[Location, tuple[str, ...]], ...] = ()
    labels: tuple[str, ...] = ()
    check_names: tuple[str, ...] = ()


Relation = TableDef | ViewDef | RefusalError

T = TypeVar("T")
_MOST_COPIED = 100


def _with(known: Mapping[str, T], name: str, entry: T) -> Mapping[str, T]:
    """Each statement keeps its catalog, so those of a large schema share all but what is recent."""
    layers: list[Any] = known.maps if isinstance(known, ChainMap) else [known, {}]
    recent, older = layers
    if len(recent) >= _MOST_COPIED:
        recent, older = {}, {**older, **recent}
    return ChainMap({**recent, name: entry}, older) if older else {**recent, name: entry}


@dataclass(frozen=True)
class Catalog:
    """A schema at one point of a script.

    A relation that cannot be had is the refusal to give its readers. `hidden` are those that a
    temporary table shadows. `notes` say what no target has of the statement that was read last, or
    of a whole schema. `schemas` are those beside `public`, and `searched` those on a search path.
    It has `extras` if PostgreSQL has applied the schema, in a database that nobody else uses.
    """

    relations: Mapping[str, Relation] = field(default_factory=dict)
    hidden: Mapping[str, Relation] = field(default_factory=dict)
    types: Mapping[str, TypeDef] = field(default_factory=dict)
    sequences: Mapping[str, Counter] = field(default_factory=dict)
    settings: PortSettings = field(default_factory=PortSettings)
    notes: tuple[Note, ...] = ()
    inserts_rows: bool = False
    schemas: frozenset[str] = frozenset()
    searched: tuple[str, ...] = ()
    functions: Mapping[str, tuple[FunctionDef, ...]] = field(default_factory=dict)
    extras: Extras | None = None
    # None for one whose rules we do not know.
    collations: Mapping[str, Rules | None] = field(default_factory=lambda: BUILT_IN)
    # The relations that ever had each folded name. It only grows, so later catalogs share it.
    holders: dict[str, dict[str, None]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def postgres_types(self) -> tuple[str, ...]:
        """The types that only PostgreSQL has, beyond its usual ones."""
        return self.extras.types if self.extras else ()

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
            raise InvalidSqlError(f"unknown table '{name}'{self._hint_at(name)}", place)
        if isinstance(found, RefusalError):
            raise RefusalError(f"'{name}' cannot be used: {found}", place)
        return found

    def _hint_at(self, name: str) -> str:
        schemas = (each for each in sorted(self.schemas) if f"{each}.{name}" in self.relations)
        if not (schema := next(schemas, None)):
            return did_you_mean(name, self.relations)
        setting = f", or end the schema with ALTER DATABASE db SET search_path = {schema}"
        return f" in public; write '{schema}.{name}'{setting * (schema not in self.searched)}"

    def on_path(self, name: str, place: Location | None) -> str:
        """Return the catalog's name for what a query or a write names without a schema."""
        names = (name, *(f"{schema}.{name}" for schema in self.searched))
        first, *others = [each for each in names if each in self.relations] or [name]
        hiding = self.relations.get(name)
        if others and not (isinstance(hiding, TableDef) and hiding.temporary):
            reason = f"a search path decides whether '{name}' is '{others[0]}'; write its schema"
            raise RefusalError(reason, place)
        return first

    def table(self, name: str, place: Location | None) -> TableDef:
        """Find a table, where a view will not do."""
        found = self.relation(name, place)
        if isinstance(found, ViewDef):
            raise RefusalError(f"'{name}' is a view; name the table under it", place)
        return found

    def with_entry(self, name: str, relation: Relation) -> Catalog:
        """Return the catalog with a relation added, or put in place of its namesake."""
        for each in () if isinstance(relation, RefusalError) else relation.folded_names:
            self.holders.setdefault(each, {})[name] = None
        return replace(self, relations=_with(self.relations, name, relation))

    def with_sequence(self, counter: Counter) -> Catalog:
        """Return the catalog with a sequence added, unless it has one of that name."""
        kept = self.sequences.get(counter.name, counter)
        return replace(self, sequences=_with(self.sequences, counter.name, kept))

    def _holders_of(self, name: str) -> list[TableDef | ViewDef]:
        """List the relations, hidden too, that have or had a name, as theirs or a part's."""
        names = self.holders.get(name.casefold(), ())
        found = (known.get(each) for known in (self.relations, self.hidden) for each in names)
        return [each for each in found if isinstance(each, TableDef | ViewDef)]

    def tables_having(self, name: str) -> list[TableDef]:
        """List the tables that may have a constraint, an index or a sequence of this name."""
        return [each for each in self._holders_of(name) if isinstance(each, TableDef)]

    def visible_having(self, name: str) -> list[TableDef]:
        """List those of them that no temporary table hides."""
        return [each for each in self.tables_having(name) if self.relations.get(each.name) is each]

    def stored_name(self, name: str) -> str:
        """Choose a name that differs from those of other relations by more than case."""
        return first_free(permanent_name(name), self.has_stored)

    def has_stored(self, name: str) -> bool:
        """Tell whether a table or view has this name on targets that ignore case."""
        return any(each.stored.casefold() == name.casefold() for each in self._holders_of(name))

    @cached_property
    def all_tables(self) -> list[TableDef]:
        """The tables, with those that are hidden."""
        known = (*self.relations.values(), *self.hidden.values())
        return [each for each in known if isinstance(each, TableDef)]
