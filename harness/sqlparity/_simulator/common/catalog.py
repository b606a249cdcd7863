"""What a simulated session has created, in the dialect's own types."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from sqlparity._core.errors import NotModelledError

# A dialect's own notion of a type.
T = TypeVar("T")


@dataclass(frozen=True)
class Column(Generic[T]):
    """A column: `name` is the dialect's, `sql` is PostgreSQL's.

    A `generated` column cannot be written to; an `identity` is one that counts up. One that
    `is_zoned` has its instant and its zone beside it, under its `sql` with `_utc` and `_zone`.
    A query's column has the `weight` that `growth.py` describes.
    """

    name: str
    type: T
    sql: str
    nullable: bool = True
    generated: bool = False
    identity: bool = False
    has_default: bool = False
    is_zoned: bool = False
    weight: int = field(default=0, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Constraint:
    """A constraint. `key` is its folded name, if any, and `removal` the PostgreSQL that drops it.

    `columns` are those of a key, or those of the `parent` to which a foreign key refers.
    """

    key: str
    removal: tuple[str, ...]
    columns: tuple[str, ...] = ()
    parent: str = ""


@dataclass(frozen=True)
class Entry:
    """Anything that has a name in the catalog. `key` is that name, folded.

    A kind with names of its own, such as a type or a trigger, sets them apart by a prefix.
    """

    key: str

    @cached_property
    def terms(self) -> frozenset[str]:
        """The other names by which `Catalog.having` finds it."""
        return frozenset(self.own_terms())

    def own_terms(self) -> Iterable[str]:
        return ()

    def __getstate__(self) -> dict[str, object]:
        # Its pickle is a key of kept translations, which no look-up may change.
        return {name: value for name, value in vars(self).items() if name != "terms"}


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class SetAside(Entry):
    """An object that exists, but of which something is not modelled."""

    reason: str


@dataclass(frozen=True)
class Relation(Entry, Generic[T]):
    """A table, view or CTE. `sql` stands for it in a `FROM`.

    `unique_keys` hold columns' names, the primary key first if there is one. `parents` are the
    keys of the relations that it refers to.
    """

    sql: str
    columns: tuple[Column[T], ...]
    is_table: bool = False
    primary_key: tuple[str, ...] = ()
    unique_keys: tuple[tuple[str, ...], ...] = ()
    parents: tuple[str, ...] = ()
    constraints: tuple[Constraint, ...] = ()

    def own_terms(self) -> Iterable[str]:
        return (self.sql, *self.parents, *(each.key for each in self.constraints))

    def constraint(self, key: str) -> Constraint | None:
        return next((each for each in self.constraints if each.key == key), None)


@dataclass(frozen=True)
class Catalog(Generic[T]):
    """An immutable set of entries, so that it can be part of a cache key."""

    entries: tuple[Entry, ...] = ()

    @cached_property
    def relations(self) -> tuple[Relation[T], ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, Relation))

    @cached_property
    def _by_key(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.entries}

    def entry(self, key: str) -> Entry | None:
        """Return whatever has a name, even if it was set aside."""
        return self._by_key.get(key)

    def find(self, key: str, kind: type[E]) -> E | None:
        """Return an entry if it is of this kind. One that was set aside gives no verdict."""
        entry = self.entry(key)
        if isinstance(entry, SetAside):
            raise NotModelledError(entry.reason)
        return entry if isinstance(entry, kind) else None

    def get(self, key: str) -> Relation[T] | None:
        return self.find(key, Relation)

    def having(self, term: str) -> list[Entry]:
        """List the entries that have a name among their terms, far faster than by their parts."""
        return [entry for entry in self.entries if term in entry.terms]

    def has_constraint(self, key: str) -> bool:
        return any(isinstance(each, Relation) and each.constraint(key) for each in self.having(key))

    def with_entry(self, entry: Entry) -> Catalog[T]:
        by_key = self._by_key.copy()
        by_key.pop(entry.key, None)
        by_key[entry.key] = entry
        changed: Catalog[T] = Catalog(tuple(by_key.values()))
        # Fill its cached index, which a long schema would otherwise build for each statement.
        vars(changed)["_by_key"] = by_key
        return changed

    def with_entry_in_place(self, changed: Entry) -> Catalog[T]:
        """Change an entry without making it the newest."""
        return Catalog(tuple(changed if e.key == changed.key else e for e in self.entries))

    def without(self, key: str) -> Catalog[T]:
        return Catalog(tuple(entry for entry in self.entries if entry.key != key))


def storage_name(key: str) -> str:
    """Return a name that PostgreSQL accepts unquoted and that is still recognisable."""
    readable = re.sub(r"[^a-z0-9_]", "", key.lower())[:40]
    return f"_{readable}_{zlib.crc32(key.encode()):08x}"


def row_function(
    table: Relation[T], sql: str, result: str, storage: Callable[[T], str]
) -> tuple[str, str]:
    """Wrap an expression over one row in an immutable function: its creation, and a call of it."""
    columns = [column for column in table.columns if f"{table.sql}.{column.sql}" in sql]
    kinds = ", ".join(storage(column.type) for column in columns)
    cells = ", ".join(f"${n} AS {column.sql}" for n, column in enumerate(columns, 1))
    body = f"SELECT {sql} FROM (SELECT {cells}) {table.sql}"
    name = storage_name(f"row {kinds} {body}")
    creation = f"CREATE OR REPLACE FUNCTION {name}({kinds}) RETURNS {result}"
    call = f"{name}({', '.join(column.sql for column in columns)})"
    return f"{creation} LANGUAGE sql IMMUTABLE RETURN ({body})", call
