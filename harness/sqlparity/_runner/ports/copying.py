"""The source's rows in a port's tables, and all that the copy could not carry over."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from uuid import UUID

from sqlparity._compare.across import aligned, narrowed
from sqlparity._compare.cells import normaliser
from sqlparity._compare.rows import compare_rows
from sqlparity._compare.sides import Sides
from sqlparity._core.errors import EngineError, LimitError, NotModelledError, SqlParityError
from sqlparity._core.loading import Restart
from sqlparity._core.results import Difference
from sqlparity._core.sessions import Limits, Session
from sqlparity._core.targets import Target
from sqlparity._core.types import Kind, Row, SqlType, Value, plain
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.compiling.programs import SchemaProgram
from sqlparity._runner.judging.blame import telling_faults
from sqlparity._runner.judging.held_values import without_empty_text
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.memo import attempt
from sqlparity._runner.native.databases import Contents
from sqlparity._runner.ports.matching import Match, matches
from sqlparity._runner.workers.datasets import Copy, Dataset
from sqlparity._runner.workers.workspace import LoadedSession
from sqlparity._suite.model import TableRows


@dataclass(frozen=True)
class Flaw:
    """What is amiss in the copy of a table, or of one `column`. It may be the `error`'s doing."""

    match: Match
    message: str
    column: str = ""
    difference: Difference | None = None
    error: SqlParityError | None = None


@dataclass(eq=False)
class CopiedRows(Dataset):
    """Sequences stand at their `numbers`, where those are known, and else past the keys."""

    numbers: Mapping[str, int] = field(default_factory=dict)

    def position(self, restart: Restart, before: TableRows | None = None) -> int:
        if (number := self.numbers.get(restart.sequence)) is not None:
            return max(restart.lowest, min(number, restart.highest))
        return Dataset(self.schema, self.copy.tables if self.copy else ()).position(restart, before)


@dataclass(frozen=True)
class HeldTable:
    """A port's table on one target, in the columns that stand at some `places` in the source's."""

    match: Match
    places: Sequence[int]
    types: Sequence[SqlType]
    select: str

    @classmethod
    def of(cls, match: Match, schema: SchemaProgram, target: Target) -> "HeldTable":
        assert match.port
        places = [index for index in match.columns if not match.is_row_version(index)]
        names = [match.columns[index].name for index in places]
        spelt = schema.destination(match.port.name, names, target)
        held = places if spelt.positions is None else [places[i] for i in spelt.positions]
        select = f"SELECT {', '.join(spelt.columns) or '1 AS one'} FROM {spelt.table}"
        return cls(match, held, [match.columns[index].type for index in held], select)

    def read(self, session: Session, limits: Limits) -> list[Row]:
        # A limit on the rows of a query is none on those of a table.
        (found,) = session.respond(self.select, limits=Limits(limits.seconds)).results
        return list(found.rows)

    def sides(self, source: Sequence[Row], own: Sequence[Row]) -> Sides:
        """Set its rows beside the source's. In a table, the padding of a char(n) does not count."""
        columns = [self.match.source.columns[index] for index in self.places]
        pairs = zip(columns, self.types, strict=True)
        padded = [Kind.CHAR in (column.type.kind, own.kind) for column, own in pairs]
        if any(padded):
            own = [tuple(map(_unpadded, row, padded)) for row in own]
        names = [column.name for column in columns]
        sides = aligned(names, source, own, self.types, has_flags=True)
        ported = [self.match.columns[index].name for index in self.places]
        key = self.match.port.primary_key if self.match.port else ()
        places = tuple(map(ported.index, key)) if set(key) <= set(ported) else ()
        return replace(sides, shape=replace(sides.shape, key=places))


class Batches:
    """The source's rows in a schema's types. Those that stay the same stay the same objects."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Match, Sequence[Row], TableRows]] = {}

    def of(self, contents: Contents, schema: SchemaProgram) -> Iterator[TableRows]:
        for match in matches(contents.tables, schema.outline.tables):
            if match.port and match.columns:
                rows, known = contents.rows_of(match.source), self._known.get(match.port.name)
                if not known or known[0].source != match.source or known[1] != rows:
                    known = self._known[match.port.name] = match, rows, _batch(match, rows)
                yield known[2]


class PortCopy:
    """A port's tables on one target, filled. `rows` are what each was then found to hold."""

    def __init__(
        self,
        contents: Contents,
        dataset: CopiedRows,
        loaded: LoadedSession,
        limits: Limits,
        earlier: "PortCopy | None",
    ) -> None:
        self.contents, self.dataset, schema = contents, dataset, dataset.schema
        self.matches = matches(contents.tables, schema.outline.tables)
        self.flaws: list[Flaw] = []
        self.tables: dict[str, HeldTable] = {}
        self.rows: dict[str, list[Row]] = {}
        self._read: dict[str, tuple[object, list[Flaw]]] = {}
        self.target = loaded.connect(schema.settings).info.target
        self._fill(loaded, limits)
        with telling_faults(self.target), loaded.holding(self.dataset, limits) as session:
            for match in self.matches:
                self._check(match, session, limits, earlier)

    @property
    def restarts(self) -> Sequence[Restart]:
        return self.dataset.schema.upkeep(self.target).restarts

    def _fill(self, loaded: LoadedSession, limits: Limits) -> None:
        """A table that rejects its rows stays empty, which costs only the queries that use it."""
        while True:
            try:
                with telling_faults(self.target), loaded.holding(self.dataset, limits):
                    return
            except (EngineError, NotModelledError) as error:
                name = error.location.path if error.location else ""
                match = next((m for m in self.matches if m.port and m.port.name == name), None)
                if not match or name not in self.dataset.batches or isinstance(error, LimitError):
                    raise
                message = f"the port's table '{name}' rejects the source's rows: {error.message}"
                self.flaws.append(Flaw(match, message, error=error))
                self.dataset = _without(self.dataset, name)

    def _check(
        self, match: Match, session: Session, limits: Limits, earlier: "PortCopy | None"
    ) -> None:
        name, schema = match.source.name, self.dataset.schema
        if isinstance(rows := attempt(partial(self.contents.rows_of, match.source)), Exception):
            self.flaws.append(Flaw(match, f"'{name}' cannot be copied: {rows.message}", error=rows))
            return
        for column, error in match.unread.items() if rows else ():
            message = f"'{column}' of '{name}' cannot be copied: {error.message}"
            self.flaws.append(Flaw(match, message, column, error=error))
        held = attempt(partial(HeldTable.of, match, schema, self.target)) if match.port else None
        if not isinstance(held, HeldTable) or not match.port:
            self.flaws += [Flaw(match, f"the port has no table for '{name}'")] * bool(rows)
            return
        self.tables[name] = held
        if any(flaw.match is match and not flaw.column for flaw in self.flaws):
            self.rows[name] = []
            return
        state = (held, [id(each) for each in self.dataset.batches.get(match.port.name, ())])
        if earlier and earlier._read.get(name, (None,))[0] == state:
            self.rows[name], self._read[name] = earlier.rows[name], earlier._read[name]
        else:
            self.rows[name] = held.read(session, limits) if rows else []
            self._read[name] = state, list(_flaws_of(held, rows, self.rows[name], self.target))
        self.flaws += self._read[name][1]


def copied_rows(schema: SchemaProgram, batches: Sequence[TableRows], now: datetime) -> CopiedRows:
    """The rows that the port's schema inserts stay only in tables that the source lacks."""
    filled = {batch.table for batch in batches}
    tables = (*batches, *(own for own in schema.rows if own.table not in filled))
    return CopiedRows(schema, now=now, copy=Copy(tables, {}))


def _without(dataset: CopiedRows, table: str) -> CopiedRows:
    assert dataset.copy
    others = tuple(batch for batch in dataset.copy.tables if batch.table != table)
    return replace(dataset, copy=Copy(others, {}))


def _flaws_of(
    held: HeldTable, source: Sequence[Row], own: Sequence[Row], target: Target
) -> Iterator[Flaw]:
    match, name = held.match, held.match.source.name
    for index, column in enumerate(match.source.columns):
        is_lost = index not in held.places and not match.is_computed(index)
        if is_lost and any(row[index] is not None for row in source):
            message = f"the port has no column for '{column.name}' of '{name}'"
            yield Flaw(match, message, column.name)
    sides = held.sides(projected(source, held.places), own)
    if target in NATIVES and NATIVES[target].lacks_empty_text:
        # That is no fault of the port's, and the compiler has an assumption for it.
        sides = without_empty_text(sides)
    if not compare_rows(sides.expected, sides.actual, sides.shape):
        return
    key = sides.shape.key
    for index, own_name in enumerate(sides.shape.column_names):
        if _narrow_difference(sides, [index]):
            difference = _narrow_difference(sides, [*(i for i in key if i != index), index])
            message = f"the port's column for '{own_name}' of '{name}' changes the copied values"
            shown = difference and replace(difference, table=name)
            yield Flaw(match, message, own_name, shown)


def _narrow_difference(sides: Sides, kept: Sequence[int]) -> Difference | None:
    columns = tuple(sides.shape.columns[index] for index in kept)
    shape = replace(sides.shape, columns=columns, key=tuple(range(len(kept) - 1)))
    return compare_rows(projected(sides.expected, kept), projected(sides.actual, kept), shape)


def _batch(match: Match, rows: Sequence[Row]) -> TableRows:
    assert match.port
    columns = {
        index: column
        for index, column in match.columns.items()
        if not match.is_row_version(index) or column.type.kind is Kind.BYTEA
    }
    cells = ([_stored(row[i], column.type) for row in rows] for i, column in columns.items())
    names = tuple(column.name for column in columns.values())
    return TableRows(match.port.name, names, list(zip(*cells, strict=True)))


def _stored(value: Value, held: SqlType) -> Value:
    """Give a value the form of its column's type. One that has none is left for the engine."""
    match value:
        case None:
            return None
        case bool() if held.kind is Kind.BIT:
            return str(int(value))
        case bool() if held.is_number:
            return int(value)
        case UUID() if held.kind is Kind.BYTEA:
            return value.bytes
        case datetime() if held.kind is Kind.TIMESTAMPTZ:
            return value.replace(tzinfo=value.tzinfo or UTC)
        case _ if held.is_text or held.is_carried:
            return plain(value)
    stored: Value = normaliser(held)(narrowed(value) if held.kind is Kind.REAL else value)
    return stored


def _unpadded(value: Value, is_padded: bool) -> Value:
    return value.rstrip(" ") if is_padded and isinstance(value, str) else value
