"""Verdicts, as the runner gives them and the reports show them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from sqlparity._core import errors
from sqlparity._core.compiled import FiredRule
from sqlparity._core.errors import Location, Note
from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import Evidence, Target
from sqlparity._core.types import Row, Value


class Status(StrEnum):
    """How one query fared on one case and target."""

    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    REFUSED = "refused"
    NOT_RUN = "not_run"
    KNOWN = "known"


class ExitStatus(IntEnum):
    """What the process returns."""

    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    NOT_RUN = 3

    @classmethod
    def of(cls, error: errors.SqlParityError) -> ExitStatus:
        """Return the status that an error calls for."""
        if isinstance(error, errors.CannotRunError):
            return cls.NOT_RUN
        failed = isinstance(error, errors.RefusalError | errors.EngineError)
        return cls.FAILED if failed else cls.BAD_INPUT

    @classmethod
    def worst(cls, statuses: Iterable[ExitStatus]) -> ExitStatus:
        """Return the status that speaks for several."""
        worst_first = (cls.BAD_INPUT, cls.FAILED, cls.NOT_RUN, cls.PASSED)
        return min(statuses, key=worst_first.index, default=cls.PASSED)


FAILURES = frozenset({Status.FAIL, Status.ERROR, Status.REFUSED})
LOGIC_TEST_CASE = "record"


@dataclass(frozen=True)
class Difference:
    """How rows differ from those expected. `missing` and `extra` are the first few of each.

    They are rows of `table` afterwards, or else rows that the query returned. The first of both
    lists are `paired`, and each entry there has the indexes of the cells in which a pair differs.
    """

    summary: str
    columns: tuple[str, ...] = ()
    missing: tuple[Row, ...] = ()
    extra: tuple[Row, ...] = ()
    missing_count: int = 0
    extra_count: int = 0
    paired: tuple[tuple[int, ...], ...] = ()
    table: str = ""


@dataclass(frozen=True)
class Drawing:
    """A board as rows of cells, from a topic's `draw` function."""

    title: str
    cells: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Result:
    """The verdict on one query, case, set of parameters and target.

    `bad_suite` marks an error in the suite's own files rather than in the query. `server_version`
    is for a result that was read from a report, as merged reports may have several for one target.
    `changed` is the count of the last statement, where there is one and it is known.
    `exercised` is the number of inputs on which the source returned or changed a row, if counted.
    `raised` is the error with which a native query met its case's `raises`. A port has a
    `simulated_source` if our model of that dialect gave the outcome that it is held to.
    """

    query: str
    case: str
    target: Target
    status: Status
    evidence: Evidence | None = None
    message: str = ""
    seconds: float = 0.0
    params: Mapping[str, Value] = field(default_factory=dict)
    expected_from: str = ""
    row_count: int | None = None
    difference: Difference | None = None
    warnings: tuple[str, ...] = ()
    broken_assumptions: tuple[str, ...] = ()
    location: Location | None = None
    source_sql: str = ""
    emitted_sql: str = ""
    rules: tuple[FiredRule, ...] = ()
    drawings: tuple[Drawing, ...] = ()
    repeat_command: str = ""
    bad_suite: bool = False
    server_version: str = ""
    more_differences: tuple[Difference, ...] = ()
    changed: int | None = None
    changed_tables: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    exercised: int | None = None
    raised: str = ""
    simulated_source: Target | None = None

    @property
    def differences(self) -> tuple[Difference, ...]:
        return (self.difference, *self.more_differences) if self.difference else ()


@dataclass(frozen=True)
class Report:
    """A whole run. `problems` are faults in the suite's own files; `left_out` counts slow cases.

    In a shard, `run` has the facts that the other shards of its run must share. A report that
    is `merged` was made of others.
    """

    results: tuple[Result, ...]
    servers: tuple[ServerInfo, ...] = ()
    problems: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    left_out: int = 0
    interrupted: bool = False
    shard: tuple[int, int] | None = None
    seconds: float = 0.0
    run: Mapping[str, str] = field(default_factory=dict)
    merged: bool = False

    @property
    def exit_status(self) -> ExitStatus:
        """The status that `sqlparity run` ends with."""
        statuses = {result.status for result in self.results}
        if self.problems or any(result.bad_suite for result in self.results):
            return ExitStatus.BAD_INPUT
        if statuses & FAILURES:
            return ExitStatus.FAILED
        if Status.NOT_RUN in statuses:
            return ExitStatus.NOT_RUN
        return ExitStatus.PASSED
