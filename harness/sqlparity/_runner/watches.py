"""What `--watch` keeps from one save to the next: servers, sessions and results."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from sqlparity._core.results import Report, Status
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.checks import CaseJob
from sqlparity._runner.planning.identity import shard_identity
from sqlparity._runner.planning.plans import Plan, plan_run, settings_for
from sqlparity._runner.planning.reruns import Standing, leaves_rows
from sqlparity._runner.runs import Follower, run_plan
from sqlparity._runner.workers.engines import Engines, started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._simulator.common.model import model_of


class Rerun(NamedTuple):
    """The report of the whole run, and how many of its results are new."""

    report: Report
    fresh: int


class Watch:
    """Each part is kept for as long as the settings that it came from last."""

    def __init__(self, paths: Sequence[Path], given: RunOptions, follow: Follower) -> None:
        self._paths, self._given, self._follow = paths, given, follow
        self._servers = ExitStack()
        self._started: tuple[object, Engines] | None = None
        self._standing: tuple[object, Standing] | None = None
        self._workspace: Workspace | None = None

    def rerun(self, saved: Collection[Path], on_start: Callable[[], object]) -> Rerun | None:
        """Run what the files affect, unless the last report still holds."""
        settings = list(map(settings_for, self._paths))
        options = self._given.over(*settings)
        whole = plan_run(self._paths, options)
        if self._standing is None or self._standing[0] != settings:
            self._close_workspace()
            self._standing = settings, Standing([spec.target for spec in options.specs()])
        standing = self._standing[1]
        if self._workspace:
            self._workspace.forget_files(keeps_rows=leaves_rows(whole, saved))
        part = standing.outstanding(whole, saved)
        if part is None:
            return None
        on_start()
        run = shard_identity(self._paths, options)
        is_small = min(options.jobs, len(part.jobs)) <= 1 or standing.is_quick(part)
        if is_small and all(isinstance(job, CaseJob) for job in part.jobs):
            fresh = self._run_here(part, options)
        else:
            # A forked worker must inherit no open session.
            self._close_workspace()
            fresh = run_plan(part, options, self._follow, self._engines(options))
        return Rerun(replace(standing.updated(whole, part, fresh), run=run), len(fresh.results))

    def get_ready(self) -> None:
        """Load what an edited query will need, while nobody waits."""
        if self._workspace:
            self._workspace.references.start_afresh()
        import_module("sqlparity._compiler.api")
        for engine in self._started[1].targets.values() if self._started else ():
            if engine.simulated:
                model_of(engine.target)

    def forget(self) -> None:
        """Have everything run next time, as saves go unheeded while there is no plan."""
        self._standing = None

    def close(self) -> None:
        with self._servers:
            self._started = None
            self._close_workspace()

    def _run_here(self, part: Plan, options: RunOptions) -> Report:
        engines, was_open = self._engines(options), self._workspace is not None
        workspace = self._workspace = self._workspace or Workspace(engines, options)
        report = run_plan(part, options, self._follow, workspace)
        if all(result.status is not Status.NOT_RUN for result in report.results):
            return report
        # A server may have hung up on a session that was idle, or may answer next time.
        self._close_workspace()
        return self._run_here(part, options) if was_open and not report.interrupted else report

    def _close_workspace(self) -> None:
        workspace, self._workspace = self._workspace, None
        if workspace:
            workspace.close()

    def _engines(self, options: RunOptions) -> Engines:
        wanted = options.engines, options.accept_mssql_eula, options.newest, options.native_dialects
        if self._started is None or self._started[0] != wanted:
            self.close()
            self._started = wanted, self._servers.enter_context(started_engines(options))
        return self._started[1]
