"""What the catalog holds of tables, views, sequences and types."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, filterfalse
from typing import Self

from sqlparity._simulator.common import catalog
from sqlparity._simulator.common.catalog import Constraint, Entry, Relation, storage_name
from sqlparity._simulator.tsql.objects import SchemaObject, Unmodelled, fold, key_in
from sqlparity._simulator.tsql.types import Catalog, Column, Type

Table = Relation[Type]
CLUSTERED = 1
NO_ACTION = "NO ACTION"
PRIMARY, UNIQUE, INDEX, FOREIGN, CHECK, DEFAULT = "PK", "UQ", "IX", "F", "C", "D"
# A hidden column, by which a cursor finds a row that has no key.
PLACE = "row_place"
PLACE_DEFINITION = f"{PLACE} bigint DEFAULT nextval('tsql.row_places')"


@dataclass(frozen=True)
class Counter:
    """An identity. `sql` names its PostgreSQL sequence."""

    sql: str
    seed: int
    step: int


@dataclass(frozen=True)
class Formula:
    """A computed column, which `reads` others, by their `sql`.

    PostgreSQL stores each. One that is `live` is worked out from its `{row}` whenever it is read.
    """

    reads: tuple[str, ...]
    is_persisted: bool
    is_deterministic: bool = True
    is_precise: bool = True
    live: str = ""
    is_stored: bool = True
    calls: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TableColumn(catalog.Column[Type]):
    """`declared` names its type, which may be an `alias`. Its default draws from `sequences`.

    `unread` says why reading it gives no verdict. It then has a stand-in for its type.
    """

    number: int = 0
    declared: str = ""
    alias: str = ""
    counter: Counter | None = None
    formula: Formula | None = None
    sequences: tuple[str, ...] = ()
    unread: str = ""


def details(column: Column) -> TableColumn:
    """Return a column with all that a table knows of one."""
    return column if isinstance(column, TableColumn) else TableColumn(**vars(column))


@dataclass(frozen=True, kw_only=True)
class Part(Constraint):
    """A constraint, a default or an index, which alone has no `key`. Columns go by their `sql`.

    `own` are the columns that it is on, and `columns` those of the `parent` that it refers to.
    A check or a foreign key is turned on by `trusting`, or by `checking`, which tests the rows.
    `unmodelled` says why it is not enforced, so that its table cannot be written to.
    """

    kind: str
    name: str
    label: str
    own: tuple[str, ...] = ()
    is_system_named: bool = False
    unmodelled: str = ""
    text: str = ""
    trusting: tuple[str, ...] = ()
    checking: tuple[str, ...] = ()
    is_disabled: bool = False
    is_trusted: bool = True
    on_delete: str = NO_ACTION
    on_update: str = NO_ACTION
    index_id: int = 0
    is_unique: bool = False
    is_columnstore: bool = False
    ignores_duplicates: bool = False
    included: tuple[str, ...] = ()
    filtered: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()

    @property
    def is_index(self) -> bool:
        return self.kind in (PRIMARY, UNIQUE, INDEX)

    @property
    def has_action(self) -> bool:
        return not self.is_disabled and {self.on_delete, self.on_update} != {NO_ACTION}

    @property
    def cascaded(self) -> set[str]:
        """The verbs of the changes that a foreign key's actions make to its own table."""
        on_delete = "DELETE" if self.on_delete == "CASCADE" else "UPDATE"
        actions = ((on_delete, self.on_delete), ("UPDATE", self.on_update))
        return {verb for verb, action in actions if action != NO_ACTION}

    @property
    def is_referable(self) -> bool:
        return self.is_unique and not self.filtered


@dataclass(frozen=True, kw_only=True)
class Stored(Relation[Type], SchemaObject):
    """A table or a view. Its `sql` stays the same when it is renamed."""

    last_column: int = 0

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(each for each in self.constraints if isinstance(each, Part))

    @property
    def calls(self) -> set[str]:
        """The keys of the functions that its checks, defaults and formulas call."""
        formulas = filter(None, (details(column).formula for column in self.columns))
        called = (*(part.calls for part in self.parts), *(each.calls for each in formulas))
        return {key for keys in called for key in keys}

    @property
    def key_columns(self) -> list[Column]:
        """Those of its primary key, in their order."""
        columns = {column.sql: column for column in self.columns}
        return [columns[sql] for part in self.parts if part.kind == PRIMARY for sql in part.own]

    def with_parts(self, parts: Iterable[Part]) -> Self:
        kept = tuple(parts)
        return replace(self, constraints=kept, parents=tuple(p.parent for p in kept if p.parent))

    def column(self, name: str) -> TableColumn | None:
        return next((details(c) for c in self.columns if fold(c.name) == fold(name)), None)

    def with_column(self, column: Column) -> Self:
        """Put a column in the place of the one that has its `sql`."""
        return replace(
            self, columns=tuple(column if c.sql == column.sql else c for c in self.columns)
        )

    def index(self, name: str) -> Part | None:
        return next((p for p in self.parts if p.is_index and fold(p.name) == fold(name)), None)

    def part_key(self, name: str) -> str:
        """Return the key of a constraint, which is an object of its table's schema."""
        return key_in("tempdb" if self.key.startswith(("#", "@")) else self.schema, name)


@dataclass(frozen=True, kw_only=True)
class View(Stored):
    """Its `text` is translated whenever it is used. It `reads` and calls these keys."""

    text: str
    selected: tuple[str, ...]
    reads: tuple[str, ...]
    mentions: tuple[str, ...]
    is_checked: bool
    is_bound: bool
    is_grouped: bool
    is_random: bool


@dataclass(frozen=True, kw_only=True)
class UnmodelledTable(Unmodelled):
    """A table whose rows are not known. It `was` as defined, and `is_exact` if it still is."""

    was: Stored
    is_exact: bool = True

    def own_terms(self) -> Iterable[str]:
        return self.was.own_terms()


@dataclass(frozen=True, kw_only=True)
class Generator(SchemaObject):
    """A sequence."""

    sql: str
    type: Type

    def own_terms(self) -> Iterable[str]:
        return (self.sql,)


@dataclass(frozen=True, kw_only=True)
class UserType(Entry):
    """An alias has a `base`, unless that is `unread`. A table type has its elements' `text`."""

    name: str
    schema: str
    base: Type | None = None
    nullable: bool = True
    unread: str = ""
    text: str = ""


@dataclass(frozen=True)
class Property(Entry):
    """An object's extended properties: of each, the kind and name of its part, and its own."""

    names: tuple[tuple[str, str, str], ...]


def holder_key(outer: str, schema: str, kind: str, name: str) -> str:
    """Return the key of what the first two levels of an extended property name."""
    is_object = kind.upper() in ("TABLE", "VIEW", "PROCEDURE", "FUNCTION")
    return key_in(schema, name) if is_object else fold(f". {outer} {schema} {kind} {name}")


def properties_key(holder: str) -> str:
    return f". properties {holder}"


def type_key(schema: str, name: str) -> str:
    return f". type {key_in(schema, name)}"


def definition_of(entry: Entry | None) -> Stored | None:
    """Return a table or a view as it is defined, even if its rows are not known."""
    if isinstance(entry, UnmodelledTable):
        return entry.was
    return entry if isinstance(entry, Stored) else None


def definitions(known: Catalog) -> Iterator[Stored]:
    return filter(None, map(definition_of, known.entries))


def redefined(known: Catalog, table: Stored) -> Catalog:
    """Give a table its new definition. One that was set aside stays so."""
    entry = known.entry(table.key)
    if isinstance(entry, UnmodelledTable):
        return known.with_entry(replace(entry, was=table))
    return known.with_entry(table)


def set_aside(table: Stored, reason: str, *, is_exact: bool = True) -> UnmodelledTable:
    return UnmodelledTable(
        table.key,
        f"{reason}, which concerns the table {table.name}",
        name=table.name,
        schema=table.schema,
        kind=table.kind,
        was=table,
        is_exact=is_exact,
    )


def references_to(key: str, known: Catalog) -> list[tuple[Stored, Part]]:
    """Return each foreign key that refers to a table, with the table that has it."""
    children = filter(None, map(definition_of, known.having(key)))
    return [(table, part) for table in children for part in table.parts if part.parent == key]


def bound_views(key: str, known: Catalog) -> list[View]:
    """Return the views that `SCHEMABINDING` ties to an object."""
    return [v for v in known.relations if isinstance(v, View) and v.is_bound and key in v.reads]


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """Return a name for PostgreSQL. What has been renamed may still have the obvious one."""
    return next(filterfalse(set(taken).__contains__, _storage_names(wanted)))


def unused_storage(wanted: str, known: Catalog) -> str:
    """Do the same for a table, a view or a sequence."""
    return next(filterfalse(known.having, _storage_names(wanted)))


def _storage_names(wanted: str) -> Iterator[str]:
    return (storage_name(f"{wanted} {number}" if number else wanted) for number in count())


def given(column: Column, sql: str) -> str:
    """Return a value that is given to a column. An identity counts on from the greatest."""
    counter = details(column).counter
    return f"tsql.given_identity('{counter.sql}', {sql}, {counter.step})" if counter else sql


def is_described(entry: Entry) -> bool:
    """Tell whether an object's columns and constraints are known, even if its rows are not."""
    return (
        entry.is_exact if isinstance(entry, UnmodelledTable) else not isinstance(entry, Unmodelled)
    )
