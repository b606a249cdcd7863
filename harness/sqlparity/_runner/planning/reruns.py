"""The results that still hold while files are edited, and the work that brings them up to date."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from sqlparity._core.errors import Note
from sqlparity._core.results import Report, Result
from sqlparity._core.sessions import ServerInfo, in_order
from sqlparity._core.targets import SOURCE, Target
from sqlparity._runner.compiling.library import Library
from sqlparity._runner.judging.logic_tests import LogicTestJob
from sqlparity._runner.memo import Memo, attempt
from sqlparity._runner.planning.checks import CaseJob, Check
from sqlparity._runner.planning.plans import Plan
from sqlparity._suite.folders import case_files
from sqlparity._suite.native.scripts import included_paths

_SECONDS_WORTH_WORKERS = 1.0


class Standing:
    """The latest results of a whole plan, under one set of options."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self._targets = targets
        self._plan: Plan | None = None
        self._results: dict[object, list[Result]] = {}
        self._unplanned: list[Result] = []
        self._servers: set[ServerInfo] = set()
        self._notes: list[Note] = []
        self._long_values: dict[tuple[Path, str], str] = {}

    def outstanding(self, whole: Plan, saved: Collection[Path]) -> Plan | None:
        """Return the part of a plan that must run, or `None` if the last report still holds."""
        # A file that is saved through a link is saved under its own name too.
        saved = {*saved, *(Path(os.path.realpath(file)) for file in saved)}
        edited = {
            job.path
            for job in whole.jobs
            if isinstance(job, LogicTestJob)
            and (job not in self._results or job.path.resolve() in saved)
        }
        self._forget_resized(whole)
        self._forget_including(whole, saved)
        part = replace(whole, jobs=[])
        for job in whole.jobs:
            if not isinstance(job, CaseJob):
                part.jobs += [job] if isinstance(job, LogicTestJob) and job.path in edited else []
            elif checks := tuple(check for check in job.checks if self._is_stale(check, saved)):
                part.jobs.append(CaseJob(checks))
        is_same = self._plan is not None and self._outline(whole) == self._outline(self._plan)
        if is_same and not part.jobs:
            return None
        kept = {str(job.path) for job in whole.jobs if isinstance(job, LogicTestJob)}
        kept -= set(map(str, edited))
        self._unplanned = [r for r in self._unplanned if r.location and r.location.path in kept]
        self._notes = [note for note in self._notes if not _is_outdated(note, saved)]
        return part

    def updated(self, whole: Plan, part: Plan, report: Report) -> Report:
        """Take in the report of the outstanding part, and return that of the whole plan."""
        sizes = list(self._sizes(part))
        fresh = iter(report.results)
        self._unplanned += islice(fresh, len(report.results) - sum(size for _, size in sizes))
        known = self._results | {key: list(islice(fresh, size)) for key, size in sizes}
        self._plan = whole
        self._results = {key: known[key] for key, _ in self._sizes(whole)}
        self._servers |= set(report.servers)
        self._notes += [note for note in report.notes if note not in (*whole.notes, *self._notes)]
        planned = (result for key, _ in self._sizes(whole) for result in self._results[key])
        return replace(
            report,
            results=(*self._unplanned, *planned),
            servers=in_order(self._servers, self._targets),
            notes=(*whole.notes, *self._notes),
        )

    def is_quick(self, part: Plan) -> bool:
        """Say whether its last times were too short to repay the start of worker processes."""
        sizes = dict(self._sizes(part))
        times = [result.seconds for key in sizes for result in self._results.get(key, ())]
        # Not their sum: a worker's first results have the time of its start in them.
        return bool(times) and median(times) * sum(sizes.values()) < _SECONDS_WORTH_WORKERS

    def _forget_resized(self, whole: Plan) -> None:
        """One case or query can make a column or a parameter long for all the others."""
        if set(self._targets) <= {SOURCE}:
            return
        before, self._long_values = self._long_values, {}
        with closing(Library()) as library:
            for check in _checks(whole):
                if (query := (check.root, check.query.id)) not in self._long_values:
                    ask = partial(library.long_values, check.topic, check.query, check.settings)
                    self._long_values[query] = repr(attempt(ask))
                if self._long_values[query] != before.get(query):
                    self._results.pop(_key(check), None)

    def _forget_including(self, whole: Plan, saved: Collection[Path]) -> None:
        """A client's script may include any file, whatever its name."""
        included = Memo()
        for check in (each for each in _checks(whole) if each.topic.is_native and saved):
            paths = included.get(check.topic.folder, partial(included_paths, check.topic))
            # Of a new folder, only the folder itself may be seen to have been saved.
            files = (file for file in saved if not check.root.resolve().is_relative_to(file))
            if any(path.is_relative_to(file) for file in files for path in paths):
                self._results.pop(_key(check), None)

    def _is_stale(self, check: Check, saved: Collection[Path]) -> bool:
        return _key(check) not in self._results or any(map(check.depends_on, saved))

    def _sizes(self, plan: Plan) -> Iterator[tuple[object, int]]:
        """Yield what can run apart, with its number of results, in the order of a report."""
        for job in plan.jobs:
            if isinstance(job, CaseJob):
                yield from ((_key(check), len(self._targets)) for check in job.checks)
            else:
                yield job, len(job.blanks(self._targets))

    def _outline(self, plan: Plan) -> object:
        return list(self._sizes(plan)), plan.problems, plan.notes, plan.left_out


def leaves_rows(whole: Plan, saved: Collection[Path]) -> bool:
    """Say whether rows that were read before these files were saved are sure to be the same."""
    checks = _checks(whole)
    queries = {path.resolve() for path in {check.query.path for check in checks}}
    queries -= {path.resolve() for path in {p for check in checks for p in check.topic.schema}}
    for file in {*saved} - queries:
        # The rows may be those of a case that has no check just now.
        if "fixtures" in file.parts or any(check.depends_on(file) for check in checks):
            return False
    # A case's script may include any file.
    folders = {check.case.folder for check in checks if not check.problem}
    return not any(case_files(folder).inserts for folder in folders)


def _checks(plan: Plan) -> list[Check]:
    return [check for job in plan.jobs if isinstance(job, CaseJob) for check in job.checks]


def _key(check: Check) -> str:
    # Another query's file can give a check its problem, or take it away.
    parts = (check.root, check.query, check.case, check.params, check.set_number, check.problem)
    return repr((parts, check.topic.schema, check.topic.port_schema))


def _is_outdated(note: Note, saved: Collection[Path]) -> bool:
    if note.location is None:
        return False
    return Path(note.location.path).resolve() in saved or not os.path.exists(note.location.path)
