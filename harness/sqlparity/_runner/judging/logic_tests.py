"""Runs a sqllogictest file through the compiler, with one result for each query and target."""

from __future__ import annotations

import re
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sqlparity._compare.rows import normalise_rows
from sqlparity._core import errors
from sqlparity._core.compiled import Assumption
from sqlparity._core.results import LOGIC_TEST_CASE, Difference, Result, Status
from sqlparity._core.scripts import Script
from sqlparity._core.sessions import ResultSet
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._core.words import counted
from sqlparity._runner.amending import amended
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.judging.blame import telling_faults
from sqlparity._runner.judging.caveats import describe_breach
from sqlparity._runner.judging.verdicts import from_error
from sqlparity._runner.memo import Memo
from sqlparity._runner.options import RunOptions
from sqlparity._runner.steps import run_steps
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._runner.workers.jobs import repeat_command
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.sqllogictest.records import QueryRecord, Record, StatementRecord, read_records
from sqlparity._suite.sqllogictest.results import difference, result_hash

_QUERIES_WORTH_A_REPLAY = 50
_CHANGES_ONLY_ROWS = re.compile(r"\s*(insert|update|delete)\b", re.IGNORECASE)

_Labels = dict[str | None, object]


def logic_test_jobs(
    path: Path,
    wanted: Callable[[str], bool],
    options: RunOptions,
    settings: PortSettings,
    notes: list[errors.Note],
) -> list[LogicTestJob]:
    """Deal a file's queries out to jobs, each of which replays all its statements."""
    everything = read_records(path, notes)
    targets = {spec.target for spec in options.specs()}
    records = [replace(r, targets=r.targets & targets) for r in everything if r.targets & targets]
    if not records:
        notes.append(errors.Note("has no record for these targets", errors.Location.of(path)))
        return []

    def is_wanted(record: Record) -> bool:
        return wanted(f"{path.stem}/{record.location.line}[{LOGIC_TEST_CASE}]")

    queries = [record for record in records if isinstance(record, QueryRecord)]
    unanswered = [query for query in queries if query.expected is None]
    uses = Counter(query.label for query in unanswered for _ in query.targets)
    alone = frozenset(label for label, count in uses.items() if count == 1)
    firsts = {query.label: query for query in reversed(unanswered)}
    jobs = []
    for share in _shares(list(filter(is_wanted, queries)), options.jobs):
        lines = frozenset(query.location.line for query in share)
        # A label's first query is the answer to the others, whichever shard or `-k` selects them.
        needed = lines | {firsts[q.label].location.line for q in share if q.expected is None}
        played = (r for r in records if isinstance(r, StatementRecord) or r.location.line in needed)
        jobs.append(LogicTestJob(path, tuple(played), settings, lines, alone))
    unasked = targets.difference(*(query.targets for query in queries))
    statements = [replace(r, targets=r.targets & unasked) for r in records if r.targets & unasked]
    if statements and is_wanted(statements[0]):
        jobs.append(StatementsJob(path, tuple(statements), settings))
    return jobs


def _shares(queries: Sequence[QueryRecord], workers: int) -> list[list[QueryRecord]]:
    parts = min(workers, -(-len(queries) // _QUERIES_WORTH_A_REPLAY))
    shares: list[list[QueryRecord]] = [[] for _ in range(parts)]
    for number, query in enumerate(queries):
        # Queries that are held only to each other are best run in one job.
        turn = zlib.crc32(str(query.label).encode()) if query.expected is None else number
        shares[turn % parts].append(query)
    return [share for share in shares if share]


@dataclass(frozen=True)
class LogicTestJob:
    """Records in file order. Those that are not on `lines` have a result only when they go wrong.

    The labels that are `alone` have no answer, and no second result to be compared with.
    """

    path: Path
    records: tuple[Record, ...]
    settings: PortSettings
    lines: frozenset[int] = frozenset()
    alone: frozenset[str | None] = frozenset()

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        return [
            blank
            for record in self.records
            if record.location.line in self.lines
            for blank in _blanks(self.path, record, [t for t in targets if t in record.targets])
        ]

    def run(self, workspace: Workspace) -> Iterator[Result]:
        # The last result waits, so that a worker that dies in the statements after it leaves a gap.
        held: list[Result] = []
        for record, result in self._play(workspace):
            if record.location.line in self.lines:
                yield from held
                held = [self._unless_alone(record, result)]
            elif result.status is not Status.PASS:
                workspace.unplanned.append(result)
        yield from held

    def _play(self, workspace: Workspace) -> Iterator[tuple[Record, Result]]:
        nothing = Dataset(SchemaProgram(None, self.settings, workspace.library.cache))
        labels: _Labels = {}
        players = [_Player(workspace, target, nothing, labels) for target in workspace.sessions]
        for record in self.records:
            programs = Memo()
            playing = [player for player in players if player.target in record.targets]
            blanks = _blanks(self.path, record, [player.target for player in playing])
            results = [p.play(record, programs, b) for p, b in zip(playing, blanks, strict=True)]
            raised = next((player.raised for player in playing if player.target is SOURCE), None)
            for player, result in zip(playing, results, strict=True):
                yield record, _explained(result, player.assumed, raised)

    def _unless_alone(self, record: Record, result: Result) -> Result:
        is_alone = isinstance(record, QueryRecord) and record.label in self.alone
        if not is_alone or result.status is not Status.PASS:
            return result
        message = f"{record.location}: it has no answer, and nothing else of its label to match"
        return amended(result, status=Status.NOT_RUN, message=message, expected_from="")


class StatementsJob(LogicTestJob):
    """A file's statements on the targets for which it has no query. Each has one result for all."""

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        used = [t for t in targets if any(t in record.targets for record in self.records)]
        return _blanks(self.path, self.records[0], used)

    def run(self, workspace: Workspace) -> Iterator[Result]:
        played = [result for _, result in self._play(workspace)]
        for blank in self.blanks(list(workspace.sessions)):
            results = [result for result in played if result.target is blank.target]
            evidence = next((result.evidence for result in results if result.evidence), None)
            if wrong := [result for result in results if result.status is not Status.PASS]:
                workspace.unplanned += wrong[1:]
                yield wrong[0]
            elif evidence is None:
                message = f"{self.path}: its statements are all invalid, so none reached an engine"
                yield amended(blank, message=message)
            else:
                yield amended(
                    blank,
                    status=Status.PASS,
                    evidence=evidence,
                    seconds=sum(result.seconds for result in results),
                    warnings=("the file has only statements here, so no row was compared",),
                )


def _blanks(path: Path, record: Record, targets: Sequence[Target]) -> list[Result]:
    alone = f"/{record.location.line}[" if isinstance(record, QueryRecord) else "*"
    name, command = f"{path.stem}/{record.location.line}", repeat_command(path, alone)
    blank = partial(
        Result, location=record.location, source_sql=record.sql.text, repeat_command=command
    )
    return [blank(name, LOGIC_TEST_CASE, target, Status.NOT_RUN) for target in targets]


def _width_difference(record: QueryRecord, width: int) -> Difference | None:
    """Rows show their width, but an empty result does not."""
    summary = (
        f"the record has {counted(len(record.types), 'column')}, but the query returned {width}"
    )
    return None if width == len(record.types) else Difference(summary)


def _explained(
    result: Result, assumed: Sequence[Assumption], of_source: errors.EngineError | None
) -> Result:
    """Name the assumptions by which a target did not raise the error that the source did."""
    if result.status is not Status.FAIL or of_source is None:
        return result
    broken = {each.name: each for each in assumed if each.is_broken_by(of_source)}
    message = "; ".join([result.message, *map(describe_breach, broken.values())])
    return amended(result, message=message, broken_assumptions=tuple(broken))


class _Player:
    """One target's way through the file. `skipif` can give each target tables of its own.

    `assumed` is what its latest record asks of the data, and `raised` the error that it expected.
    """

    def __init__(
        self, workspace: Workspace, target: Target, nothing: Dataset, labels: _Labels
    ) -> None:
        self.target = target
        self.assumed: Sequence[Assumption] = ()
        self.raised: errors.EngineError | None = None
        self._loaded = workspace.sessions[target]
        self._limits = workspace.options.limits()
        self._nothing = nothing
        self._labels = labels
        self._context: SchemaProgram | Program = nothing.schema
        self._setback: Result | None = None
        self._lost = False
        self._result: Result

    def play(self, record: Record, programs: Memo, blank: Result) -> Result:
        started = time.perf_counter()
        script = Script(record.location.path, (record.sql,))
        program = programs.get(self._context.key, lambda: Program(script, self._context))
        self._result, self.assumed, self.raised = blank, (), None
        try:
            if isinstance(record, QueryRecord):
                result = self._query(record, program)
            else:
                result = self._statement(record, program)
        except Exception as error:
            result = from_error(self._result, error)
            self._lost |= isinstance(error, errors.ConnectionLostError)
            if isinstance(record, StatementRecord) and not self._setback:
                self._setback = result
                return result
        if result.status is not Status.PASS and self._setback:
            return amended(blank, message=self._excuse(self._setback))
        return amended(result, seconds=time.perf_counter() - started)

    def _excuse(self, setback: Result) -> str:
        if setback.status is Status.NOT_RUN:
            return setback.message
        return f"the tables are in doubt since the record at {setback.location} went wrong"

    def _execute(self, program: Program) -> ResultSet | None:
        if self._lost:
            raise errors.CannotRunError("the connection was lost, and with it the file's tables")
        compiled = program.compiled(self.target)
        self.assumed = compiled.assumptions
        self._result = amended(self._result, emitted_sql=compiled.text, rules=compiled.rules)
        with self._loaded.holding(self._nothing, self._limits) as session:
            self._result = amended(self._result, evidence=session.info.evidence)
            with telling_faults(self.target):
                return run_steps(session, compiled, self._limits)

    def _statement(self, record: StatementRecord, program: Program) -> Result:
        try:
            self._execute(program)
        except (errors.InvalidSqlError, errors.EngineError) as error:
            if not record.must_fail or isinstance(error, errors.LimitError):
                raise
            self.raised = error if isinstance(error, errors.EngineError) else None
            return amended(self._result, status=Status.PASS)
        if not _CHANGES_ONLY_ROWS.match(record.sql.text):
            self._context = program
        if record.must_fail:
            return self._failed(f"{record.location}: the statement should fail, but it ran")
        if record.count is not None:
            message = f"{record.location}: the statement ran, but its count cannot be checked"
            return amended(self._result, evidence=None, message=message)
        return amended(self._result, status=Status.PASS)

    def _query(self, record: QueryRecord, program: Program) -> Result:
        returned, shape = self._execute(program), program.outline.shape
        if returned is None or shape is None:
            raise errors.InvalidSqlError("a query record must hold a SELECT", record.location)
        rows = normalise_rows(returned.rows, shape.columns)
        origin = "the file" if record.expected is not None else "the first result of their label"
        self._result = amended(self._result, row_count=len(rows), expected_from=origin)
        if found := _width_difference(record, len(returned.columns)) or difference(record, rows):
            return amended(self._failed(f"{record.location}: {found.summary}"), difference=found)
        if record.expected is None:
            hashed = result_hash(record, rows)
            if self._labels.setdefault(record.label, hashed) != hashed:
                return self._failed(f"{record.location}: differs from the first {record.label}")
        return amended(self._result, status=Status.PASS)

    def _failed(self, message: str) -> Result:
        return amended(self._result, status=Status.FAIL, message=message)
