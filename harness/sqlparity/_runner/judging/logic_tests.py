"""Runs a sqllogictest file through the compiler, with one result for each query and target."""

from __future__ import annotations

import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlparity._compare.rows import normalise_rows
from sqlparity._core import errors
from sqlparity._core.results import Result, Status
from sqlparity._core.scripts import Script
from sqlparity._core.sessions import ResultSet
from sqlparity._core.targets import PortSettings, Target
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.judging.verdicts import from_error
from sqlparity._runner.memo import Memo
from sqlparity._runner.options import RunOptions
from sqlparity._runner.steps import run_steps
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._runner.workers.jobs import repeat_command
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.sqllogictest.records import QueryRecord, Record, StatementRecord, read_records
from sqlparity._suite.sqllogictest.results import difference, result_hash

_CASE = "record"
_QUERIES_WORTH_A_REPLAY = 50
_CHANGES_ONLY_ROWS = re.compile(r"\s*(insert|update|delete)\b", re.IGNORECASE)

_Labels = dict[str | None, object]


def logic_test_jobs(
    path: Path, wanted: Callable[[str], bool], options: RunOptions, settings: PortSettings
) -> list[LogicTestJob]:
    """Deal a file's queries out to jobs, each of which replays all its statements."""
    records = read_records(path)
    targets = {spec.target for spec in options.specs()}
    queries = [
        r
        for r in records
        if isinstance(r, QueryRecord)
        and targets.intersection(r.targets)
        and wanted(f"{path.stem}/{r.location.line}[{_CASE}]")
    ]
    parts = min(options.jobs, -(-len(queries) // _QUERIES_WORTH_A_REPLAY))
    part_of = {
        # Queries that are held only to each other must meet in one job.
        id(query): zlib.crc32(str(query.label).encode()) % parts
        if query.expected is None
        else n % parts
        for n, query in enumerate(queries)
    }
    shares = (
        [r for r in records if isinstance(r, StatementRecord) or part_of.get(id(r)) == part]
        for part in range(parts)
    )
    return [LogicTestJob(path, tuple(share), settings) for share in shares]


@dataclass(frozen=True)
class LogicTestJob:
    """Records in file order. A statement has a result only when it goes wrong."""

    path: Path
    records: tuple[Record, ...]
    settings: PortSettings

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        return [
            _blank(self.path, record, target)
            for record in self.records
            for target in targets
            if isinstance(record, QueryRecord) and target in record.targets
        ]

    def run(self, workspace: Workspace) -> Iterator[Result]:
        nothing = Dataset(SchemaProgram(None, self.settings, workspace.library.cache))
        labels: _Labels = {}
        players = [_Player(workspace, target, nothing, labels) for target in workspace.sessions]
        for record in self.records:
            programs = Memo()
            for player in players:
                if player.target not in record.targets:
                    continue
                result = player.play(record, programs, _blank(self.path, record, player.target))
                if isinstance(record, QueryRecord):
                    yield result
                elif result.status is not Status.PASS:
                    workspace.unplanned.append(result)


def _blank(path: Path, record: Record, target: Target) -> Result:
    alone = f"/{record.location.line}[" if isinstance(record, QueryRecord) else "*"
    return Result(
        f"{path.stem}/{record.location.line}",
        _CASE,
        target,
        Status.NOT_RUN,
        location=record.location,
        source_sql=record.sql.text,
        repeat_command=repeat_command(path, alone),
    )


class _Player:
    """One target's way through the file. `skipif` can give each target tables of its own."""

    def __init__(
        self, workspace: Workspace, target: Target, nothing: Dataset, labels: _Labels
    ) -> None:
        self.target = target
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
        self._result = blank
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
            return replace(blank, message=self._excuse(self._setback))
        return replace(result, seconds=time.perf_counter() - started)

    def _excuse(self, setback: Result) -> str:
        if setback.status is Status.NOT_RUN:
            return setback.message
        return f"the tables are in doubt since the record at {setback.location} went wrong"

    def _execute(self, program: Program) -> ResultSet | None:
        if self._lost:
            raise errors.CannotRunError("the connection was lost, and with it the file's tables")
        compiled = program.compiled(self.target)
        self._result = replace(self._result, emitted_sql=compiled.text, rules=compiled.rules)
        with self._loaded.holding(self._nothing, self._limits) as session:
            self._result = replace(self._result, evidence=session.info.evidence)
            return run_steps(session, compiled, self._limits)

    def _statement(self, record: StatementRecord, program: Program) -> Result:
        try:
            self._execute(program)
        except (errors.InvalidSqlError, errors.EngineError) as error:
            if not record.must_fail or isinstance(error, errors.LimitError):
                raise
            return replace(self._result, status=Status.PASS)
        if not _CHANGES_ONLY_ROWS.match(record.sql.text):
            self._context = program
        if record.must_fail:
            return self._failed(f"{record.location}: the statement should fail, but it ran")
        if record.count is not None:
            message = f"{record.location}: the statement ran, but its count cannot be checked"
            return replace(self._result, evidence=None, message=message)
        return replace(self._result, status=Status.PASS)

    def _query(self, record: QueryRecord, program: Program) -> Result:
        returned, shape = self._execute(program), program.outline.shape
        if returned is None or shape is None:
            raise errors.InvalidSqlError("a query record must hold a SELECT", record.location)
        rows = normalise_rows(returned.rows, shape.columns)
        origin = "the file" if record.expected is not None else "the first result of their label"
        self._result = replace(self._result, row_count=len(rows), expected_from=origin)
        if found := difference(record, rows):
            return replace(self._failed(f"{record.location}: {found.summary}"), difference=found)
        if record.expected is None:
            hashed = result_hash(record, rows)
            if self._labels.setdefault(record.label, hashed) != hashed:
                return self._failed(f"{record.location}: differs from the first {record.label}")
        return replace(self._result, status=Status.PASS)

    def _failed(self, message: str) -> Result:
        return replace(self._result, status=Status.FAIL, message=message)
