"""The report that `sqlparity run` prints. Users' text is never read as markup."""

from collections import Counter
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sqlparity._core.results import FAILURES, ExitStatus, Report, Status
from sqlparity._core.targets import Evidence
from sqlparity._report import summary
from sqlparity._report.failures import failure_text, headline
from sqlparity._report.spelling import printable

_MOST_SHOWN = 20
_STYLES = {
    Status.PASS: "green",
    Status.KNOWN: "cyan",
    Status.NOT_RUN: "yellow",
    summary.UNEXERCISED: "yellow",
}
_EXIT_STYLES = {ExitStatus.PASSED: "bold green", ExitStatus.NOT_RUN: "bold yellow"}


def print_report(report: Report, console: Console) -> None:
    """Print the failures, then the grid, then what ran where."""
    _print_failures(report, console)
    if report.results:
        console.print(_grid(report), crop=False)
    _print_remarks(report, console)
    for line in summary.shortfalls(report):
        _line(console, line, "yellow")
    for target in summary.targets_of(report):
        counts = summary.tally(result for result in report.results if result.target is target)
        has_run = any(result.target is target and result.evidence for result in report.results)
        evidence = f"; {summary.evidence_line(report, target)}" if has_run else ""
        _line(console, f"{target}: {counts}{evidence}")
    for line in summary.simulation_notices(report):
        _line(console, f"note: {line}")
    _line(console, summary.verdict_line(report), _EXIT_STYLES.get(report.exit_status, "bold red"))


def _line(console: Console, text: str, style: str = "") -> None:
    console.print(Text(printable(text), style), soft_wrap=True)


def _print_failures(report: Report, console: Console) -> None:
    # A query that cannot be read fails in the same way on every case and target.
    groups = summary.grouped(
        (result for result in report.results if result.status in FAILURES),
        lambda r: (r.message, r.query, r.target, r.case) if r.evidence else r.message,
    )
    for first, *others in list(groups.values())[:_MOST_SHOWN]:
        alike = f", and {len(others)} more like it" if others else ""
        _line(console, f"{first.status.upper()} {headline(first)}{alike}", "bold red")
        _line(console, failure_text(first) + "\n")
    if len(groups) > _MOST_SHOWN:
        _line(console, f"... and {len(groups) - _MOST_SHOWN} more; --json or --html has them all\n")


def _grid(report: Report) -> Table:
    targets = summary.targets_of(report)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    real = [server for server in report.servers if server.evidence is Evidence.EXECUTED]
    table.add_column("query", overflow="fold")
    for target in targets:
        products = [server.product for server in real if server.target is target]
        heading = "\n".join([target, summary.evidence_of(report, target), *products])
        table.add_column(Text(printable(heading)), no_wrap=True)
    for query, by_target in summary.grid(report).items():
        groups = [by_target[target] for target in targets]
        styles = [_STYLES.get(summary.standing(group), "red") if group else "" for group in groups]
        table.add_row(Text(printable(query)), *map(Text, map(summary.cell, groups), styles))
    return table


def _print_remarks(report: Report, console: Console) -> None:
    console.print()
    results = report.results
    _print_counted(console, "note", "dim", map(str, report.notes))
    _print_counted(console, "warning", "yellow", summary.warnings_of(report))
    raised = (f"{headline(r)}: {r.raised}" for r in results if r.raised)
    _print_counted(console, "raised as expected", "dim", raised)
    known = (f"{headline(r)}: {r.message}" for r in results if r.status is Status.KNOWN)
    _print_counted(console, "known", "cyan", known)
    _print_counted(console, "not run", "yellow", summary.reasons_not_run(report))
    _print_counted(console, "error", "red", map(str, report.problems))
    origins = Counter(result.expected_from for result in results if result.expected_from)
    if origins:
        counts = "; ".join(f"{origin} ({count:,})" for origin, count in origins.most_common())
        _line(console, f"Expected rows came from {counts}.")


def _print_counted(console: Console, label: str, style: str, texts: Iterable[str]) -> None:
    counts = Counter(texts)
    for text, count in list(counts.items())[:_MOST_SHOWN]:
        _line(console, f"{label}: {text}" + (f" ({count:,} results)" if count > 1 else ""), style)
    if len(counts) > _MOST_SHOWN:
        _line(console, f"{label}: ... and {len(counts) - _MOST_SHOWN} more", style)
