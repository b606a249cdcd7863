"""Explicit cursors and cursor variables, each of which holds a `Handle`."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sqlparity._core.errors import EngineError, LimitError, NotModelledError
from sqlparity._core.sessions import ResultSet, rows_of
from sqlparity._simulator.common.steps import Jump, run_all, run_rounds
from sqlparity._simulator.oracle.procedural.exceptions import raised
from sqlparity._simulator.oracle.procedural.steps.basic import Step, Steps
from sqlparity._simulator.oracle.procedural.steps.frames import Frame
from sqlparity._simulator.oracle.procedural.steps.held import (
    LARGEST_INTEGER,
    Cells,
    Cursor,
    Handle,
    Held,
    Undefined,
    truth,
)
from sqlparity._simulator.oracle.procedural.steps.rows import Into, Rows
from sqlparity._simulator.oracle.procedural.steps.terms import Place, Term, operand


def _cursor_in(held: Held) -> Cursor | None:
    return held.cursor if isinstance(held, Handle) else None


def _open_cursor(handle: Term, frame: Frame) -> Cursor:
    if not (cursor := _cursor_in(handle.value(frame))):
        raise raised(1001)
    return cursor


def _release(handle: Term, frame: Frame) -> None:
    if isinstance(held := handle.value(frame), Handle):
        held.cursor = None


def _fetched(cursor: Cursor, count: int) -> list[Cells]:
    if cursor.fault:
        raise cursor.fault
    rows = [cursor.rows.popleft() for _ in range(min(count, len(cursor.rows)))]
    cursor.fetched += len(rows)
    cursor.found = len(rows) == count
    cursor.current = rows[0] if count == len(rows) == 1 else None
    return rows


@dataclass(frozen=True)
class Open(Step):
    """A cursor variable may be opened while it is open. One that `is_explicit` may not."""

    handle: Place
    query: Rows | None
    is_explicit: bool = False
    arguments: Steps = ()
    is_static: bool = False

    def run(self, frame: Frame) -> None:
        held = self.handle.value(frame)
        if self.is_explicit and _cursor_in(held):
            raise raised(6511)
        run_all(self.arguments, frame)
        query = self.query or (held.definition if isinstance(held, Handle) else None)
        if not isinstance(query, Rows):
            raise NotModelledError("a cursor that is declared, and not defined")
        cursor = _opened(query, self.is_static, frame)
        frame.runner.lasting.cursors.add(cursor)
        if isinstance(held, Handle):
            held.cursor = cursor
        else:
            self.handle.store(frame, Handle(cursor))


def _opened(query: Rows, is_static: bool, frame: Frame) -> Cursor:
    given = query.sql.given(frame)
    try:
        rows = query.read(given, frame)
    except LimitError:
        raise
    except EngineError as error:
        frame.untimely = error
        raise
    return Cursor(query.heading, deque(rows), query.locks, frame.work, is_static)


@dataclass(frozen=True)
class Declare(Step):
    handle: Place
    query: Rows | None

    def run(self, frame: Frame) -> None:
        self.handle.store(frame, Handle(definition=self.query))


@dataclass(frozen=True)
class Close(Step):
    handle: Term

    def run(self, frame: Frame) -> None:
        _open_cursor(self.handle, frame)
        _release(self.handle, frame)


@dataclass(frozen=True)
class Fetch(Step):
    handle: Term
    into: Into
    limit: Term | None = None

    def run(self, frame: Frame) -> None:
        cursor = _open_cursor(self.handle, frame)
        if cursor.is_static and len(cursor.heading.kinds) != len(self.into.conversions):
            raise raised(6504)
        rows = _fetched(cursor, self._limit(frame) if self.into.is_bulk else 1)
        self.into.store(rows, cursor.heading.kinds, frame)

    def _limit(self, frame: Frame) -> int:
        if not self.limit:
            return LARGEST_INTEGER
        if (limit := self.limit.integer(frame) or 0) < 1:
            raise NotModelledError("FETCH with a LIMIT that is NULL or less than 1")
        return limit


@dataclass(frozen=True)
class ForRows(Step):
    """The cursor is closed however the loop ends."""

    opening: Open
    record: Place
    body: Steps
    label: str

    def run(self, frame: Frame) -> Jump | None:
        self.opening.run(frame)
        try:
            return run_rounds(self._rounds(frame), self.body, frame, self.label)
        finally:
            _release(self.opening.handle, frame)

    def _rounds(self, frame: Frame) -> Iterator[None]:
        width = len(_open_cursor(self.opening.handle, frame).heading.names)
        while rows := _fetched(_open_cursor(self.opening.handle, frame), 1):
            self.record.store(frame, list(rows[0][:width]))
            yield


@dataclass(frozen=True)
class Attribute(Term):
    """lnpls/named-cursor-attribute.html"""

    handle: Term
    name: str

    def value(self, frame: Frame) -> Held:
        if self.name == "ISOPEN":
            return truth(_cursor_in(self.handle.value(frame)) is not None)
        cursor = _open_cursor(self.handle, frame)
        return _attribute(self.name, cursor.fetched, cursor.found)


@dataclass(frozen=True)
class ImplicitAttribute(Term):
    """lnpls/implicit-cursor-attribute.html"""

    name: str

    def value(self, frame: Frame) -> Held:
        if self.name == "ISOPEN":
            return truth(False)
        if isinstance(count := frame.row_count, Undefined):
            raise NotModelledError(count.what)
        return None if count is None else _attribute(self.name, count, count > 0)


def _attribute(name: str, count: int, found: bool | None) -> Held:
    if name == "ROWCOUNT":
        return str(count)
    return None if found is None else truth(found == (name == "FOUND"))


@dataclass(frozen=True)
class CurrentRow(Term):
    """The ROWID for CURRENT OF, which stands at `position` in the cursor's rows."""

    handle: Term
    position: int

    def value(self, frame: Frame) -> Held:
        cursor = _open_cursor(self.handle, frame)
        if cursor.current is None or cursor.fault:
            raise NotModelledError("CURRENT OF a cursor that is on no row, or has lost its locks")
        return cursor.current[self.position]


@dataclass(frozen=True)
class ReturnResult(Step):
    """Hand a cursor over to the client, which fetches it once the block is over."""

    handle: Term
    to_client: Term

    def run(self, frame: Frame) -> None:
        if not self.to_client.holds(frame):
            raise NotModelledError("returning a cursor to the caller, and not to the client")
        if not (cursor := _cursor_in(self.handle.value(frame))):
            raise NotModelledError("returning a cursor that is not open")
        _release(self.handle, frame)
        frame.answers.append(partial(fetched_by_client, cursor, frame))


def fetched_by_client(cursor: Cursor, frame: Frame) -> ResultSet:
    """Return what is left of a cursor's rows, as the driver would give them."""
    if isinstance(presentation := cursor.heading.presentation, Undefined):
        raise NotModelledError(presentation.what)
    rows = json.dumps(_fetched(cursor, len(cursor.rows)), ensure_ascii=False)
    result = frame.send(presentation, {operand(0): rows}).last
    return ResultSet(cursor.heading.names, rows_of(result))
