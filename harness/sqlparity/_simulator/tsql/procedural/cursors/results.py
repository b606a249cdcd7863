"""An open cursor: where it stands, and what it sees of changes made since it was opened.

A row is all text: its cells, where each table keeps it, and the *marks* that give it its place in
the order. Until something changes, every kind of cursor sees the rows that it read at the start.
"""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from sqlparity._core.errors import NotModelledError
from sqlparity._core.sessions import Bind
from sqlparity._core.types import Row
from sqlparity._simulator.tsql.procedural.steps.actions import text_bind
from sqlparity._simulator.tsql.procedural.steps.frames import Frame

MARKS, IS_MARKED, SKIPPED = "cursor_marks", "cursor_is_marked", "cursor_skipped"
# What is fetched where a row has been deleted.
MISSING: Row = ()
# A type's name, size and scale.
Spelling = tuple[str, int, int]


class Kind(Enum):
    """The last two may be of any kind on a server.

    The rows of one that is `UNTRACED` cannot be traced to tables. Those of an `UNDISTURBED` one
    cannot change.
    """

    STATIC = auto()
    KEYSET = auto()
    DYNAMIC = auto()
    UNTRACED = auto()
    UNDISTURBED = auto()


@dataclass(frozen=True)
class CursorQuery:
    """A server makes one of `kinds` of it. Where those would fetch otherwise, there is no verdict.

    `rows` gives all rows, once `preparation` has run. The other queries give one row as it is now:
    the `same` as the marked one, or one `following` or `preceding` that. `blanks` stand for the
    cells of a missing row.
    """

    rows: str
    names: tuple[str, ...]
    types: tuple[Spelling, ...]
    kinds: tuple[Kind, ...]
    tables: tuple[str, ...] = ()
    blanks: Row = ()
    preparation: tuple[str, ...] = ()
    same: str = ""
    following: str = ""
    preceding: str = ""


def _state_of(frame: Frame) -> object:
    return frame.connection.changes, frame.connection.catalog


class Result:
    """`current` is the row last fetched. `binds` are the variables that its query reads.

    `translation` gives the query for the catalog as it is at the time.
    """

    def __init__(
        self, translation: Callable[[Frame], CursorQuery], binds: Sequence[Bind], frame: Frame
    ) -> None:
        self.query = query = translation(frame)
        self._translation, self._binds, self._width = translation, binds, len(query.names)
        for sql in query.preparation:
            frame.connection.send(sql, (), frame.deadline.left())
        self._state = _state_of(frame)
        self.rows = self._read(query.rows, frame)
        self.current: Row | None = None
        self._position, self._is_past_end = 0, False

    def fetch(self, direction: str, distance: int, frame: Frame) -> Row | None:
        """Move, and return the cells of the row there if there is one."""
        is_counted = direction in ("ABSOLUTE", "RELATIVE")
        step = distance if is_counted else -1 if direction in ("PRIOR", "LAST") else 1
        if direction in ("FIRST", "LAST", "ABSOLUTE"):
            self.current, self._is_past_end = None, step < 0
            self._position = len(self.rows) + 1 if step < 0 else 0
        self._position = min(max(self._position + step, 0), len(self.rows) + 1)
        found = listed = self.rows[self._position - 1] if self._is_on_a_row else None
        if _state_of(frame) != self._state:
            found, *others = (self._seen(kind, listed, step, frame) for kind in self.query.kinds)
            if any(self._cells(other) != self._cells(found) for other in others):
                raise NotModelledError("which changes a cursor sees, where its plan decides that")
        if found != MISSING:
            self.current = found
        elif self.query.kinds[0] is Kind.KEYSET:
            self.current = listed
        self._is_past_end = found is None and (step > 0 if step else self._is_past_end)
        return self._cells(found)

    def places(self, table: int, frame: Frame) -> tuple[object, object]:
        """Tell where a table kept the current row when it was fetched, and where it does now."""
        assert self.current, "the caller has checked"
        now = self._same(self.current, frame)
        return self.current[self._width + table], now[self._width + table] if now else None

    @property
    def _is_on_a_row(self) -> bool:
        return 0 < self._position <= len(self.rows)

    def _cells(self, row: Row | None) -> Row | None:
        return row and row[: self._width]

    def _seen(self, kind: Kind, listed: Row | None, step: int, frame: Frame) -> Row | None:
        if kind in (Kind.KEYSET, Kind.DYNAMIC) and self._translation(frame) != self.query:
            raise NotModelledError("a change to the definition of a cursor's table")
        match kind:
            case Kind.KEYSET:
                return listed and self._same(listed, frame)
            case Kind.DYNAMIC:
                return self._beside_current(step, frame)
            case Kind.UNTRACED:
                self._check_is_undisturbed(step, frame)
        return listed

    def _same(self, row: Row, frame: Frame) -> Row:
        return next(iter(self._read(self.query.same, frame, self._marks(row))), MISSING)

    def _beside_current(self, step: int, frame: Frame) -> Row | None:
        if not step:
            return self.current and self._same(self.current, frame)
        if not self.current and self._is_past_end == (step > 0):
            return None
        sql = self.query.following if step > 0 else self.query.preceding
        binds = [*self._marks(self.current), text_bind(SKIPPED, abs(step) - 1)]
        return next(iter(self._read(sql, frame, binds)), None)

    def _check_is_undisturbed(self, step: int, frame: Frame) -> None:
        """Every kind goes on alike if no row is new, and none that lies ahead has gone."""
        now, before = Counter(self._read(self._translation(frame).rows, frame)), Counter(self.rows)
        ahead = Counter(self.rows[self._position - 1 :]) if step == 1 else before
        if now - before or ahead - now:
            raise NotModelledError("a change to the rows of a cursor that reads more than tables")

    def _marks(self, row: Row | None) -> list[Bind]:
        marks = row[self._width + len(self.query.tables) :] if row else ()
        return [text_bind(IS_MARKED, bool(row)), text_bind(MARKS, json.dumps(marks))]

    def _read(self, sql: str, frame: Frame, binds: Sequence[Bind] = ()) -> list[Row]:
        return list(frame.send(sql, [*self._binds, *binds]).results[0].rows)
