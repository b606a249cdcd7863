"""A whole run: plan it, start the servers, gather the results."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from sqlparity._core.errors import Note, UsageError
from sqlparity._core.results import Report, Result, Status
from sqlparity._core.sessions import ServerInfo, in_order
from sqlparity._engines.provisioning.specs import EngineSpec
from sqlparity._runner.amending import amended
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.identity import shard_identity
from sqlparity._runner.planning.plans import Plan, default_paths, plan_run, settings_for
from sqlparity._runner.workers.engines import Engines, started_engines
from sqlparity._runner.workers.jobs import Job
from sqlparity._runner.workers.pool import Updates, in_turn, running
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.settings import is_suite

# Takes every result of a run as it comes in, and is told how many there will be.
Follower = Callable[[Iterator[Result], int], object]


def run_paths(
    paths: Sequence[Path], options: RunOptions, follow: Follower = lambda results, _: list(results)
) -> Report:
    """Check suites and sqllogictest files. Ctrl-C ends it early, with the rest `not_run`."""
    started = time.perf_counter()
    is_fallback = not paths and not is_suite(Path())
    paths, options = settled(paths, options)
    plan = plan_run(paths, options)
    plan.notes += [Note("this folder is no suite, so these are the bundled games")] * is_fallback
    run = shard_identity(paths, options)
    report = run_plan(plan, options, follow)
    return replace(report, run=run, seconds=time.perf_counter() - started)


def settled(paths: Sequence[Path], options: RunOptions) -> tuple[list[Path], RunOptions]:
    """Fill in the default suite, and the options that its settings give."""
    if options.record and not paths and not is_suite(Path()):
        raise UsageError("--record needs a suite of your own: give its folder")
    paths = default_paths(paths)
    return paths, options.over(*map(settings_for, paths))


def run_plan(
    plan: Plan, options: RunOptions, follow: Follower, on: Engines | Workspace | None = None
) -> Report:
    """Run a plan's jobs: in a given workspace, on given engines, or on servers started for it."""
    started = time.perf_counter()
    tally = _Tally(plan, options.specs())
    interrupted = False
    try:
        with _running(plan.jobs, options, on) as updates:
            follow(tally.gather(updates), tally.total)
    except KeyboardInterrupt:
        interrupted = True
    report = tally.report(interrupted)
    return replace(report, shard=options.shard, seconds=time.perf_counter() - started)


@contextmanager
def _running(
    jobs: Sequence[Job], options: RunOptions, on: Engines | Workspace | None
) -> Iterator[Updates]:
    if isinstance(on, Workspace):
        yield in_turn(jobs, on)
        return
    starting = nullcontext(on) if on else started_engines(options, for_one_run=True)
    with starting as engines, running(jobs, engines, options) as updates:
        yield updates


def with_engine(result: Result, spec: EngineSpec) -> Result:
    """Complete the command that repeats a result, whose job did not know the engine."""
    return amended(
        result, repeat_command=f"{result.repeat_command} --engine {shlex.quote(str(spec))}"
    )


class _Tally:
    """Holds a place for every planned result, so that none can go missing."""

    def __init__(self, plan: Plan, specs: Sequence[EngineSpec]) -> None:
        self._plan = plan
        self._specs = {spec.target: spec for spec in specs}
        self._blanks = [job.blanks(list(self._specs)) for job in plan.jobs]
        self._results: list[list[Result]] = [[] for _ in plan.jobs]
        self._unplanned: dict[object, Result] = {}
        self._servers: set[ServerInfo] = set()
        self._notes: dict[Note, None] = dict.fromkeys(plan.notes)
        self.total = sum(map(len, self._blanks))

    def gather(self, updates: Updates) -> Iterator[Result]:
        for job, progress in updates:
            for result in progress.unplanned:
                self._unplanned[result.repeat_command, result.query, result.target] = result
            self._servers |= set(progress.servers)
            self._notes |= dict.fromkeys(progress.notes)
            if progress.result:
                self._results[job].append(progress.result)
                yield progress.result

    def report(self, interrupted: bool) -> Report:
        reason = "the run was interrupted" if interrupted else "its worker process died"
        results = list(self._unplanned.values())
        for done, blanks in zip(self._results, self._blanks, strict=True):
            results += done
            missing = blanks[len(done) :]
            results += [replace(b, status=Status.NOT_RUN, message=reason) for b in missing]
        return Report(
            results=tuple(with_engine(result, self._specs[result.target]) for result in results),
            servers=in_order(self._servers, self._specs),
            problems=tuple(self._plan.problems),
            notes=tuple(self._notes),
            left_out=self._plan.left_out,
            interrupted=interrupted,
        )
