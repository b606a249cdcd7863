"""A native topic's tables, as its engine's own dictionary describes them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from sqlparity._compare.rows import normalise_rows
from sqlparity._core.errors import (
    EngineError,
    Location,
    Note,
    NotModelledError,
    SetAsideError,
    SqlParityError,
)
from sqlparity._core.ordering import in_order_of_need
from sqlparity._core.sessions import Destination, Limits, Session, rows_of
from sqlparity._core.shapes import ResultColumn
from sqlparity._core.tables import Column, Table
from sqlparity._core.types import Kind, Row, SqlType, Value
from sqlparity._engines.native import Load, NativeFacts, StoredColumn, as_string
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.memo import attempt
from sqlparity._runner.native.sending import done_without
from sqlparity._runner.workers.datasets import whole_number
from sqlparity._suite.csv.files import read_csv
from sqlparity._suite.fixtures import table_paths
from sqlparity._suite.model import Case, Topic

_MOST_DESCRIBED_SINGLY = 20


@dataclass(frozen=True)
class StoredTable(Table):
    """A table with its `schema`, its `bare` name, and what the dictionary says of each column.

    Columns whose values the simulator does not model are `unread`, each with that error.
    `padded` has the values of each char(n) that end in a space, which its rows have lost.
    """

    schema: str = ""
    bare: str = ""
    stored: tuple[StoredColumn, ...] = ()
    is_temporary: bool = False
    unread: Mapping[str, SqlParityError] = field(default_factory=dict, compare=False)
    padded: Mapping[int, set[Value]] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class NextNumber:
    """Where a sequence stands, or else the identity column of a table, as `Tables` names that."""

    name: str
    number: int
    schema: str = ""
    is_identity: bool = False


class Tables:
    """The tables that a session has now. One is called `SCHEMA.TABLE` if its name is ambiguous.

    One that is not modelled does not hide the others.
    """

    def __init__(self, session: Session, limits: Limits) -> None:
        self._session, self._facts = session, NATIVES[session.info.target]
        # A limit on the rows of a query is none on those of a table.
        self._limits = Limits(limits.seconds)
        listed = self._modelled(self._facts.tables)
        found = [(str(schema or ""), str(name)) for schema, name, _ in listed]
        self._temporary = {name for _, name, is_temporary in listed if is_temporary == "Y"}
        if self._facts.folds_to_upper:
            # Names that differ only in case stay in the order in which they were made.
            found.sort(key=lambda each: each[1].upper())
        alike = Counter(name for _, name in found)
        self._stored = {
            f"{schema}.{name}" if alike[name] > 1 else self._known_as(name, alike): (schema, name)
            for schema, name in found
        }

    @property
    def names(self) -> list[str]:
        return list(self._stored)

    def read(self, name: str) -> tuple[Table, list[Row]]:
        """Return a table's columns and rows."""
        columns, unread = self._columns(name), {}
        try:
            rows = self._select(name, columns.values())
        except NotModelledError:
            probes = {c: attempt(partial(self._select, name, [own])) for c, own in columns.items()}
            unread = {c.name: it for c, it in probes.items() if isinstance(it, SqlParityError)}
            if not (columns := {c: own for c, own in columns.items() if c.name not in unread}):
                raise
            rows = self._select(name, columns.values())
        schema, bare = self._stored[name]
        table = StoredTable(
            name,
            tuple(columns),
            schema=schema,
            bare=bare,
            stored=tuple(columns.values()),
            is_temporary=bare in self._temporary,
            unread=unread,
            padded={
                index: {row[index] for row in rows if str(row[index]).endswith(" ")}
                for index, column in enumerate(columns)
                if column.type.kind is Kind.CHAR
            },
        )
        return table, normalise_rows(rows, [ResultColumn(c.name, c.type) for c in columns])

    def _select(self, name: str, columns: Iterable[StoredColumn]) -> list[Row]:
        listed = ", ".join(own.reading.format(self._facts.quoted(own.name)) for own in columns)
        return self._rows(f"SELECT {listed} FROM {self._spelling(name)}")

    def next_numbers(self, tables: Iterable[Table]) -> Iterator[NextNumber]:
        """Find where the sequences stand, and the identities of some tables, and leave them so."""
        facts = self._facts
        for table in tables if facts.next_identity else ():
            if isinstance(table, StoredTable) and any(each.is_identity for each in table.stored):
                spelt = self._spelling(table.name)
                asking = facts.next_identity.format(table=spelt, name=as_string(spelt))
                if (number := self._number(asking)) is not None:
                    yield NextNumber(table.name, number, is_identity=True)
        for schema, name in self._rows(facts.sequences):
            spelt = ".".join(facts.quoted(str(part)) for part in (schema, name) if part)
            # Oracle's dictionary has only the end of a sequence's cache.
            if (number := self._number(facts.drawing.format(sequence=spelt))) is not None:
                self._rows(facts.restarting.format(sequence=spelt, number=number))
                yield NextNumber(str(name), number, str(schema or ""))

    def _number(self, sql: str) -> int | None:
        # A sequence may be used up, or be set aside.
        with suppress(EngineError, NotModelledError):
            return whole_number(self._rows(sql)[0][0])
        return None

    def load(self, case: Case, topic: Topic, has_triggers: bool) -> list[Note]:
        """Insert the rows of a case's CSV files, parents first. They fire no trigger."""
        paths, notes = table_paths(case, topic, self.names), []
        # Whatever uses such a table has no verdict, with its rows or without.
        names = [name for name in self.names if name in paths and not self._is_set_aside(name)]
        ordered, place = self._parents_first(names), case.folder
        try:
            with self.parents_may_follow(ordered):
                for name in ordered:
                    notes += self._load(name, place := paths[name], case, has_triggers)
                place = case.folder
        except (EngineError, NotModelledError) as error:
            error.location = Location.of(place) if place else None
            raise
        return notes

    @contextmanager
    def parents_may_follow(self, names: Sequence[str]) -> Iterator[None]:
        """Check the foreign keys to later tables, which a cycle has, only once all are filled."""
        place = {self._stored[name][1]: number for number, name in enumerate(names)}
        off, on = self._facts.unchecking
        unchecked = []
        for child, parent, key in self._references(names):
            if child in place and place.get(parent, -1) > place[child]:
                table = self._spelling(names[place[child]])
                spelt = {"table": table, "key": self._facts.quoted(key)}
                # Babelfish cannot, and yet takes rows that have NULL there.
                with suppress(EngineError, NotModelledError):
                    self._rows(off.format_map(spelt))
                    unchecked.append(spelt)
        yield
        for spelt in unchecked:
            self._rows(on.format_map(spelt))

    def _parents_first(self, names: list[str]) -> list[str]:
        own = {name: self._stored[name][1] for name in names}
        pairs = {(child, parent) for child, parent, _ in self._references(names)}
        return in_order_of_need(names, lambda child, parent: (own[child], own[parent]) in pairs)

    def _references(self, names: Sequence[str]) -> list[tuple[str, ...]]:
        listed = ", ".join(as_string(self._stored[name][1]) for name in names)
        rows = self._rows(self._facts.references.format(tables=listed)) if names[1:] else []
        return [tuple(map(str, row)) for row in rows]

    def _load(self, name: str, path: Path, case: Case, has_triggers: bool) -> list[Note]:
        columns = {
            replace(column, type=SqlType(Kind.TEXT)) if own.as_text else column: own
            for column, own in self._columns(name).items()
        }
        found = read_csv(path, list(columns), case.null_marker)
        kept = [n for n, column in enumerate(found.columns) if not columns[column].is_computed]
        own = [columns[found.columns[index]] for index in kept]
        types = tuple(_unpadded(found.columns[index].type) for index in kept)
        destination = Destination(
            self._spelling(name), tuple(self._facts.quoted(each.name) for each in own), types
        )
        load = Load(self._stored[name][1], destination.table, own, has_triggers, self._rows)
        around = list(self._facts.around_load(load))
        for before, _ in around:
            self._rows(before)
        notes = [*found.notes, *found.ambiguities]
        try:
            self._insert(destination, projected(found.rows, kept))
        except SetAsideError as error:
            notes.append(done_without(error, Location.of(path)))
        for _, after in around:
            self._rows(after)
        return notes

    def _insert(self, destination: Destination, rows: list[Row]) -> None:
        if self._facts.inserts is None:
            self._session.load(destination, rows)
            return
        for insert in self._facts.inserts(destination, rows):
            self._rows(insert)

    def _is_set_aside(self, name: str) -> bool:
        probe = partial(self._rows, f"SELECT 1 AS one FROM {self._spelling(name)} WHERE 1 = 0")
        return isinstance(attempt(probe), NotModelledError)

    def _columns(self, name: str) -> dict[Column, StoredColumn]:
        schema, table = map(as_string, self._stored[name])
        queries = [each.format(schema=schema, table=table) for each in self._facts.columns]
        rows = self._all_columns.get(self._stored[name]) or self._modelled(queries)
        found = {own.name: own for own in map(self._facts.column, rows)}
        return {Column(self._known_as(name, found), own.type): own for name, own in found.items()}

    @cached_property
    def _all_columns(self) -> Mapping[tuple[str, str], list[Row]]:
        """A simulator makes its whole dictionary for each question, so many tables share one."""
        found = defaultdict(list)
        with suppress(NotModelledError):
            is_large = len(self._stored) > _MOST_DESCRIBED_SINGLY
            for row in self._rows(self._facts.all_columns) if is_large else ():
                found[str(row[-2] or ""), str(row[-1])].append(row)
        return found

    def _known_as(self, name: str, others: Container[str]) -> str:
        """Beside `"a"`, `A` keeps its capitals."""
        return name if (usual := known_as(name, self._facts)) in others else usual

    def _spelling(self, name: str) -> str:
        return ".".join(map(self._facts.quoted, filter(None, self._stored[name])))

    def _modelled(self, queries: Sequence[str]) -> list[Row]:
        for sql in queries[:-1]:
            with suppress(NotModelledError):
                return self._rows(sql)
        return self._rows(queries[-1])

    def _rows(self, sql: str) -> list[Row]:
        return rows_of(self._session.execute(sql, limits=self._limits) if sql else None)


def known_as(name: str, facts: NativeFacts) -> str:
    """Return a stored name as people write it, which is not in capitals that the engine gave it."""
    return name.lower() if facts.folds_to_upper and name.isupper() else name


def _unpadded(sql_type: SqlType) -> SqlType:
    """The engine pads text to its column's length, which is not known here."""
    return SqlType(Kind.TEXT) if sql_type.is_text else sql_type
