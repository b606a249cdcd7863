"""Turns paths and options into jobs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from sqlparity._core.errors import Note, UsageError
from sqlparity._core.targets import Target
from sqlparity._runner.compiling.lone_files import existing
from sqlparity._runner.compiling.long_patterns import idle_patterns
from sqlparity._runner.judging.logic_tests import logic_test_jobs
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.checks import CaseJob, Check, checks_of
from sqlparity._runner.planning.selection import excludes, label_matcher
from sqlparity._runner.planning.shards import balanced_shards, hashed_shard
from sqlparity._runner.workers.jobs import Job
from sqlparity._suite.discovery import bundled_suite_root, read_suite
from sqlparity._suite.model import Settings, Suite
from sqlparity._suite.settings import is_suite, read_settings
from sqlparity._suite.sqllogictest.records import SUFFIXES

# A case is split between workers only when its queries outweigh loading it twice.
_CHECKS_WORTH_A_LOAD = 25


@dataclass
class Plan:
    """The jobs of a run, and what was noticed while listing them.

    `selected` has the labels of all shards.
    """

    jobs: list[Job] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    selected: set[str] = field(default_factory=set)
    left_out: int = 0


def default_paths(paths: Sequence[Path]) -> list[Path]:
    """Return `paths`, or else this folder if it is a suite, or else the bundled suite."""
    if paths:
        return list(dict.fromkeys(paths))
    return [Path() if is_suite(Path()) else bundled_suite_root()]


def settings_for(path: Path) -> Settings:
    """Return a suite's own settings, or those of the current folder for anything else."""
    is_users_suite = path.is_dir() and path != bundled_suite_root()
    return read_settings(path if is_users_suite else Path())


def open_suite(path: Path) -> Suite:
    """Read a suite that was named on the command line."""
    if not existing(path).is_dir():
        advice = "give the folder that holds queries/ or sqlparity.toml, and choose queries with -k"
        raise UsageError(f"this is not a suite; {advice}", path)
    return read_suite(path)


def suite_in(source: Target, path: Path) -> Suite:
    """Read a folder's SQL in this dialect: some or all topics of a suite, or loose scripts."""
    from sqlparity._suite.applications.loose import loose_suite

    suite = open_suite(path) if is_suite(path) else Suite(path, ())
    if declared := tuple(topic for topic in suite.topics if topic.source is source):
        return replace(suite, topics=declared)
    if other := next((topic for topic in suite.topics if topic.is_native), None):
        message = f"no topic is in {source}: the settings say that '{other.name}' is {other.source}"
        raise UsageError(message, path)
    if any(topic.schema for topic in suite.topics):
        return replace(suite, topics=tuple(replace(each, source=source) for each in suite.topics))
    return loose_suite(path, source)


def require_queries(suite: Suite) -> Suite:
    """Return a suite that has a query, or else a problem that may say why it has none."""
    if not suite.problems and not any(topic.queries for topic in suite.topics):
        raise UsageError(
            "no query was found; a query is a file queries/TOPIC/NAME.sql, or is in the files that "
            "a [topics.NAME] of sqlparity.toml lists",
            suite.root,
        )
    return suite


def plan_run(paths: Sequence[Path], options: RunOptions) -> Plan:
    """List the work. Finding none is an error, because an empty run must not look like a pass."""
    if options.shard is None:
        return _plan(paths, options, lambda _: True)
    number, count = options.shard
    if not options.timings:
        return _plan(paths, options, lambda label: hashed_shard(label, count) == number)
    labels = _plan(paths, options, lambda _: False).selected
    shards = balanced_shards(labels, count, options.timings)
    return _plan(paths, options, lambda label: shards.get(label, number) == number)


def _plan(paths: Sequence[Path], options: RunOptions, is_ours: Callable[[str], bool]) -> Plan:
    plan = Plan()
    matches = label_matcher(options.pattern)

    def wanted(label: str) -> bool:
        if not matches(label):
            return False
        plan.selected.add(label)
        return is_ours(label)

    for path in paths:
        if path.suffix in SUFFIXES and path.is_file():
            if options.routines:
                raise UsageError("--routines checks the queries of a suite", path)
            settings = settings_for(path).for_ports
            plan.jobs += logic_test_jobs(path, wanted, options, settings, plan.notes)
            continue
        suite = require_queries(open_suite(path))
        checks = [c for c in selected_checks(suite, options, plan) if wanted(c.label)]
        plan.jobs += _case_jobs(checks, options.jobs)
    if not (plan.selected or plan.problems):
        raise UsageError(_why_nothing(options, plan))
    return plan


def selected_checks(suite: Suite, options: RunOptions, plan: Plan) -> Iterator[Check]:
    """Yield the checks that `-k` and `--slow` select, and note the rest in the plan."""
    plan.problems += suite.problems
    plan.notes += [*suite.notes, *idle_patterns(suite)]
    matches = label_matcher(options.pattern)
    for topic in suite.topics:
        every = list(checks_of(suite, topic))
        checks = [check for check in every if matches(check.label)]
        if excludes(options.pattern):
            plan.notes += _passed_over(every, checks)
        too_slow = {c.case.name for c in checks if c.case.slow and not options.slow}
        plan.left_out += len(too_slow)
        yield from (check for check in checks if check.case.name not in too_slow)


def _passed_over(every: Sequence[Check], chosen: Sequence[Check]) -> list[Note]:
    """A term is a part of a name, so `not` may leave out more than was meant."""
    kept = {check.query.id for check in chosen}
    left = dict.fromkeys(check.query.id for check in every if check.query.id not in kept)
    return [Note(f"-k leaves out {', '.join(left)}")] if left and kept else []


def only_matching(suite: Suite, pattern: str | None) -> Suite:
    """Return a suite with just the queries that `-k` selects, whatever their cases."""
    matches = label_matcher(pattern)
    topics = tuple(
        topic.with_only([each for each in topic.queries if matches(f"{each.id}[]")])
        for topic in suite.topics
    )
    if pattern and not any(topic.queries for topic in topics):
        raise UsageError(f"no TOPIC/NAME matches -k {pattern!r}")
    return replace(suite, topics=topics)


def _case_jobs(checks: Sequence[Check], workers: int) -> Iterator[CaseJob]:
    for _, group in groupby(checks, lambda check: (check.topic.name, check.case.name)):
        on_case = tuple(group)
        size = max(_CHECKS_WORTH_A_LOAD, -(-len(on_case) // workers))
        for start in range(0, len(on_case), size):
            yield CaseJob(on_case[start : start + size])


def _why_nothing(options: RunOptions, plan: Plan) -> str:
    if plan.left_out:
        return "nothing ran: every case selected is marked slow; add --slow"
    if options.pattern:
        return f"nothing ran: no TOPIC/NAME[CASE] matches -k {options.pattern!r}"
    return "nothing ran: no query has a case, or a record, for the targets asked for"
