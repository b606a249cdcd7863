"""`sqlparity mutate`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from sqlparity._cli import common
from sqlparity._cli.progress import show_progress
from sqlparity._core.results import ExitStatus, Report, Result, Status
from sqlparity._core.targets import SOURCE
from sqlparity._report.spelling import printable
from sqlparity._report.summary import grouped


def mutate(
    paths: common.Suites = None,
    pattern: common.Pattern = None,
    slow: common.Slow = False,
    min_caught: Annotated[
        float,
        typer.Option(min=0, max=100, metavar="PERCENT", help="Fail if fewer mutants are caught."),
    ] = 100,
    jobs: common.Jobs = None,
) -> None:
    """Make small changes to each query, and list those that no case notices."""
    from sqlparity._mutate.jobs import plan_mutation
    from sqlparity._runner.options import RunOptions
    from sqlparity._runner.runs import run_plan, settled

    given = RunOptions((SOURCE,), pattern, slow, jobs=jobs or common.usable_cores())
    suites, options = settled(paths or (), given)
    report = run_plan(plan_mutation(suites, options), options, show_progress)
    _print(report)
    raise typer.Exit(common.INTERRUPTED if report.interrupted else _exit_status(report, min_caught))


def _print(report: Report) -> None:
    survivors = [
        (r.location, r.case) for r in report.results if r.status is Status.FAIL and r.location
    ]
    for place, change in sorted(survivors, key=lambda s: (s[0].path, s[0].line, s[0].column)):
        print(printable(f"{place}: survived: {change}"))
    untried = (r.message for r in report.results if r.status in (Status.ERROR, Status.NOT_RUN))
    for problem in dict.fromkeys([*map(str, report.problems), *untried]):
        common.complain(problem)
    for topic, results in grouped(report.results, lambda r: r.query.partition("/")[0]).items():
        print(printable(f"{topic}: {_score(results)}"))
    invalid = sum(result.status is Status.REFUSED for result in report.results)
    print(f"In all, on PostgreSQL: {_score(report.results)}; {invalid:,} more were not valid SQL")


def _score(results: Sequence[Result]) -> str:
    caught, tried = _counts(results)
    return f"{caught:,} of {tried:,} mutants caught" + (f" ({caught / tried:.1%})" if tried else "")


def _counts(results: Sequence[Result]) -> tuple[int, int]:
    counts = Counter(result.status for result in results)
    return counts[Status.PASS], counts[Status.PASS] + counts[Status.FAIL]


def _exit_status(report: Report, min_caught: float) -> ExitStatus:
    caught, tried = _counts(report.results)
    statuses = {result.status for result in report.results}
    if report.exit_status is ExitStatus.BAD_INPUT:
        return ExitStatus.BAD_INPUT
    if Status.ERROR in statuses or 100 * caught < min_caught * tried:
        return ExitStatus.FAILED
    return ExitStatus.NOT_RUN if Status.NOT_RUN in statuses or not tried else ExitStatus.PASSED
