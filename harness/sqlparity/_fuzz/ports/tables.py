"""The original's tables: what they take, and adding and removing single rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

from sqlparity._core.errors import EngineError, LimitError, NotModelledError, SetAsideError
from sqlparity._core.ordering import in_order_of_need
from sqlparity._core.sessions import Bind, Limits, Session
from sqlparity._core.tables import Column, ForeignKey, Table
from sqlparity._core.types import Kind, Row, SqlType, Value
from sqlparity._engines.native import Load, StoredColumn, as_string
from sqlparity._fuzz.ports.dialects import DIALECTS, Range
from sqlparity._fuzz.rows import Record
from sqlparity._runner.memo import Memo
from sqlparity._runner.native.tables import NextNumber, StoredTable, Tables, known_as
from sqlparity._suite.model import TableRows


@dataclass(frozen=True)
class Described(Table):
    """A table with the sizes of its types and its keys. Some columns have narrower `ranges`."""

    bare: str = ""
    ranges: Mapping[str, Range] = field(default_factory=dict)
    identities: tuple[str, ...] = ()


class EditedTables(Tables):
    """As in a case's files, no change fires a trigger.

    Values are bound, so that a simulator translates each statement once.
    """

    def __init__(self, session: Session, limits: Limits, has_triggers: bool) -> None:
        super().__init__(session, limits)
        self.dialect, self._has_triggers = DIALECTS[session.info.target], has_triggers
        # Definitions stay as they are for as long as this is used.
        self._asked = Memo()

    def describe(self, table: StoredTable) -> Described:
        spelt = {"schema": as_string(table.schema), "table": as_string(table.bare)}
        spelt["tables"] = ", ".join(as_string(bare) for _, bare in self._stored.values())

        def ask(query: str) -> list[Any]:
            return self._rows(query.format_map(spelt))

        known = partial(known_as, facts=self._facts)
        sized = {name: rest for name, *rest in ask(self.dialect.columns)}
        columns, ranges = [], dict[str, Range]()
        for column, own in zip(table.columns, table.stored, strict=True):
            nullable, name, size, *digits = sized.get(own.name, (True, "", 0, None, None))
            name = str(name).lower()
            precision, scale = (None if each is None else int(each) for each in digits)
            found = self.dialect.type(name, int(size or 0), precision, scale)
            # We know no value of such a type, so it is left to its default, if it has one.
            default = "DEFAULT" if found.kind is Kind.UNKNOWN else None
            columns.append(Column(column.name, found, bool(nullable), default, own.is_computed))
            if name in self.dialect.ranges:
                ranges[column.name] = self.dialect.ranges[name]
        names = {(schema, bare): name for name, (schema, bare) in self._stored.items()}
        references = [
            ForeignKey(tuple(map(known, own)), names[parent], tuple(map(known, theirs)))
            for own, schemas, parents, theirs in _keys(ask(self.dialect.references))
            if (parent := (schemas[0] or "", parents[0])) in names
        ]
        return Described(
            table.name,
            tuple(columns),
            unique_keys=tuple(tuple(map(known, key)) for (key,) in _keys(ask(self.dialect.keys))),
            foreign_keys=tuple(references),
            bare=table.bare,
            ranges=ranges,
            identities=tuple(known(each.name) for each in table.stored if each.is_identity),
        )

    def in_order_of_loading(self, names: Iterable[str]) -> list[str]:
        """Put parents first. The tables of one cycle keep the order in which they were made."""
        listed = sorted(names, key=self.names.index)
        above = {self._stored[name][1]: set[str]() for name in listed}
        for child, parent, _ in self._references(listed):
            if child in above and parent in above:
                above[child].add(parent)
        for middle, child in product(above, above):
            if middle in above[child]:
                above[child] |= above[middle]
        own = {name: self._stored[name][1] for name in listed}
        return in_order_of_need(
            listed, lambda a, b: own[b] in above[own[a]] and own[a] not in above[own[b]]
        )

    def add(
        self, table: StoredTable, given: TableRows, unknown: list[NotModelledError]
    ) -> list[Row]:
        """Insert the rows that the table takes, and return those. A parent may follow its child.

        Why a simulator could not tell whether it takes one is added to `unknown`.
        """
        own = _stored(table, given.columns)
        listed = ", ".join(self._facts.quoted(each.name) for each in own)

        def is_taken(row: Row) -> bool:
            binds = list[Bind]()
            values = ", ".join(map(partial(self._bound, binds), own, row))
            sql = f"INSERT INTO {self._spelling(table.name)} ({listed}) VALUES ({values})"
            try:
                self._session.respond(sql, binds, self._limits)
            except LimitError:
                raise
            except (EngineError, SetAsideError):
                return False
            except NotModelledError as error:
                unknown.append(error)
                return False
            return True

        taken, waiting = list[Row](), list(given.rows)
        with self._unwatched(table, own):
            while waiting:
                tried = [(row, is_taken(row)) for row in waiting]
                taken += [row for row, is_in in tried if is_in]
                rest = [row for row, is_in in tried if not is_in]
                waiting = rest if len(rest) < len(waiting) else []
        return taken

    def update(self, table: StoredTable, changes: Sequence[tuple[Record, Record]]) -> None:
        """Give the row with each key some values."""
        with self._unwatched(table, ()):
            for key, values in changes:
                binds = list[Bind]()
                setting = ", ".join(self._equal(table, values, binds))
                where = " AND ".join(self._equal(table, key, binds))
                sql = f"UPDATE {self._spelling(table.name)} SET {setting} WHERE {where}"
                self._session.respond(sql, binds, self._limits)

    def delete(self, table: StoredTable, keys: Sequence[Record]) -> None:
        """Delete the rows with some keys, or all rows if none is given."""
        binds = list[Bind]()
        where = " OR ".join(" AND ".join(self._equal(table, key, binds)) for key in keys)
        with self._unwatched(table, ()):
            sql = f"DELETE FROM {self._spelling(table.name)}{f' WHERE {where}' * bool(keys)}"
            self._session.respond(sql, binds, self._limits)

    def rewind(self, numbers: Iterable[NextNumber]) -> None:
        """Put counters back."""
        for each in numbers:
            if each.is_identity:
                name = as_string(self._spelling(each.name))
                # Babelfish cannot. A port starts from the source's next number in any case.
                with suppress(EngineError):
                    self._rows(self.dialect.reseeding.format(name=name, number=each.number))
            else:
                spelt = ".".join(map(self._facts.quoted, filter(None, (each.schema, each.name))))
                self._rows(self._facts.restarting.format(sequence=spelt, number=each.number))

    def fails(self, table: StoredTable, check: str, values: Record) -> bool:
        """Say whether a check is known to reject some values. Loading has the last word."""
        binds = list[Bind]()
        given = ", ".join(
            f"{self._bound(binds, own, value)} AS {self._facts.quoted(own.name)}"
            for own, value in zip(_stored(table, values), values.values(), strict=True)
        )
        row = f"(SELECT {given}{self.dialect.from_nothing}) t"
        sql = f"SELECT 1 AS one FROM {row} WHERE NOT ({check}\n)"
        try:
            found = self._session.execute(sql, binds, self._limits)
        except (EngineError, NotModelledError):
            return False
        return bool(found and found.rows)

    def _columns(self, name: str) -> dict[Column, StoredColumn]:
        return self._asked.get(name, partial(super()._columns, name))

    def _references(self, names: Sequence[str]) -> list[tuple[str, ...]]:
        return self._asked.get(frozenset(names), partial(super()._references, names))

    def _equal(self, table: StoredTable, values: Record, binds: list[Bind]) -> Iterator[str]:
        for own, value in zip(_stored(table, values), values.values(), strict=True):
            yield f"{self._facts.quoted(own.name)} = {self._bound(binds, own, value)}"

    def _bound(self, binds: list[Bind], column: StoredColumn, value: Value) -> str:
        sql_type = SqlType(Kind.TEXT) if column.type.is_text else column.type
        binds.append(Bind(f"v{len(binds)}", sql_type, value))
        return self.dialect.sigil + binds[-1].name

    @contextmanager
    def _unwatched(self, table: StoredTable, filled: Sequence[StoredColumn]) -> Iterator[None]:
        load = Load(table.bare, self._spelling(table.name), filled, self._has_triggers, self._rows)
        around = self._asked.get(
            (table.name, tuple(filled)), lambda: list(self._facts.around_load(load))
        )
        for before, _ in around:
            self._rows(before)
        yield
        for _, after in around:
            self._rows(after)


def _stored(table: StoredTable, names: Iterable[str]) -> list[StoredColumn]:
    return [table.stored[table.column_names.index(name)] for name in names]


def _keys(rows: Iterable[Sequence[Any]]) -> list[list[tuple[Any, ...]]]:
    """Gather rows that start with a position into keys, each as the columns of its rows."""
    keys: list[list[Sequence[Any]]] = []
    for position, *rest in rows:
        keys += [[]] * (position == 1)
        keys[-1].append(rest)
    return [list(zip(*key, strict=True)) for key in keys]
