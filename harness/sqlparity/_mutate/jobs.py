"""Tries mutants on a topic's cases, on PostgreSQL.

Each mutant gets a result: `pass` if a case noticed it, `fail` if it survived, and `refused` if the
change is not valid SQL, which says nothing about the cases.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from sqlparity._core.errors import EngineError, RefusalError, SuiteError, UsageError
from sqlparity._core.results import Result, Status
from sqlparity._core.scripts import Script, Statement, map_statements, statements_of
from sqlparity._core.targets import Evidence, Target
from sqlparity._mutate.mutants import Mutant, mutants_of
from sqlparity._runner.checks import Check
from sqlparity._runner.memo import Memo
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning import Plan, open_suite, selected_checks
from sqlparity._runner.programs import Program, SchemaProgram
from sqlparity._runner.trials import Trial
from sqlparity._runner.verdicts import from_error
from sqlparity._runner.workspace import Workspace
from sqlparity._suite.scripts import read_script

# A mutant that takes this much longer than the original is taken to be endless.
_SLOWDOWN, _SPARE_SECONDS = 10, 3.0
_MUTANTS_WORTH_A_BASELINE = 40
_INVALID_SQL_CLASS = "42"


def plan_mutation(paths: Sequence[Path], options: RunOptions) -> Plan:
    """Deal each topic's mutants out to jobs. Shared steps and views are mutated once."""
    plan = Plan()
    for suite in map(open_suite, paths):
        for _, group in groupby(selected_checks(suite, options, plan), lambda c: c.topic.name):
            checks = tuple(group)
            mutants = [
                m for statement in _statements(checks, options) for m in mutants_of(statement)
            ]
            parts = min(options.jobs, -(-len(mutants) // _MUTANTS_WORTH_A_BASELINE))
            plan.jobs += [MutationJob(checks, tuple(mutants[part::parts])) for part in range(parts)]
    if not plan.jobs:
        raise UsageError("nothing ran: no query with anything to change was selected")
    return plan


def _statements(checks: Sequence[Check], options: RunOptions) -> list[Statement]:
    topic = checks[0].topic
    paths = list(dict.fromkeys(check.query.path for check in checks))
    # A view can be judged only by all the queries that might read it.
    if topic.schema and (not options.pattern or len(paths) == len(topic.queries)):
        paths.append(topic.schema)
    return list(dict.fromkeys(s for path in paths for s in statements_of(read_script(path).steps)))


@dataclass(frozen=True)
class _Baseline:
    trial: Trial
    collation: str | None
    seconds: float


@dataclass(frozen=True)
class MutationJob:
    """Some mutants, and all the checks of their topic."""

    checks: tuple[Check, ...]
    mutants: tuple[Mutant, ...]

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        topic = self.checks[0].topic.name
        return [
            Result(
                f"{topic}/{Path(m.location.path).stem}",
                str(m),
                Target.POSTGRES,
                Status.NOT_RUN,
                location=m.location,
            )
            for m in self.mutants
        ]

    def run(self, workspace: Workspace) -> Iterator[Result]:
        memo = Memo()
        for mutant, blank in zip(self.mutants, self.blanks([]), strict=True):
            try:
                baselines = memo.get("baselines", lambda: self._baselines(workspace))
                yield _verdict(mutant, baselines, blank)
            except Exception as error:
                yield replace(from_error(blank, error), location=blank.location)

    def _baselines(self, workspace: Workspace) -> list[_Baseline]:
        baselines = []
        for check in self.checks:
            if check.query.name in check.case.raises:
                continue
            try:
                trial = check.trial(workspace)
                started = time.perf_counter()
                rows = trial.as_written().rows
                seconds = time.perf_counter() - started
                difference = trial.difference(trial.expectation.rows, rows)
            except (EngineError, RefusalError) as error:
                raise SuiteError(f"{check.label} must pass before it is mutated: {error}") from None
            if difference:
                raise SuiteError(
                    f"{check.label} must pass before it is mutated: {difference.summary}"
                )
            baselines.append(_Baseline(trial, check.collation, seconds))
        return sorted(baselines, key=lambda baseline: baseline.seconds)


def _verdict(mutant: Mutant, baselines: list[_Baseline], blank: Result) -> Result:
    ran = replace(blank, evidence=Evidence.EXECUTED)
    programs = Memo()
    for baseline in baselines:
        if (trial := _mutated(baseline, mutant, programs)) is None:
            continue
        original = baseline.trial
        try:
            noticed = original.difference(original.expectation.rows, trial.as_written().rows)
        except EngineError as error:
            if error.code.startswith(_INVALID_SQL_CLASS):
                return replace(blank, status=Status.REFUSED, message=str(error))
            return replace(ran, status=Status.PASS, message=f"raises on {original.case.name}")
        if noticed:
            return replace(ran, status=Status.PASS, message=f"differs on {original.case.name}")
    return replace(ran, status=Status.FAIL, message="no case notices it")


def _mutated(baseline: _Baseline, mutant: Mutant, programs: Memo) -> Trial | None:
    trial = baseline.trial
    dataset, script = trial.dataset, trial.subject.program.script
    schema = dataset.schema
    if schema.script and mutant.original in statements_of(schema.script.steps):
        changed = _with(schema.script, mutant)
        schema = programs.get(
            "schema", lambda: SchemaProgram(changed, baseline.collation, dataset.schema.cache)
        )
        dataset = dataset.under(schema)
    elif mutant.original in statements_of(script.steps):
        script = _with(script, mutant)
    else:
        return None
    subject = replace(
        trial.subject, program=programs.get(script.path, lambda: Program(script, schema))
    )
    mutated = Trial(trial.workspace, subject, dataset, trial.case, trial.params)
    mutated.limits = replace(
        trial.limits, seconds=round(baseline.seconds * _SLOWDOWN + _SPARE_SECONDS)
    )
    return mutated


def _with(script: Script, mutant: Mutant) -> Script:
    def swap(statement: Statement) -> Statement:
        return mutant.statement if statement == mutant.original else statement

    return replace(script, steps=map_statements(script.steps, swap))
