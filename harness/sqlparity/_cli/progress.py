"""Shows how far a run has got: a bar on a terminal, an occasional line in a log."""

import sys
import time
from collections.abc import Iterator

from sqlparity._cli.common import console, remark
from sqlparity._core.results import FAILURES, Result
from sqlparity._report.spelling import printable

_SECONDS_BETWEEN_LINES = 10


def show_progress(results: Iterator[Result], total: int) -> None:
    """Follow a run on standard error."""
    (_show_bar if sys.stderr.isatty() else _show_lines)(results, total)


def _show_lines(results: Iterator[Result], total: int) -> None:
    failed, last = 0, time.monotonic()
    for done, result in enumerate(results, 1):
        failed += result.status in FAILURES
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            remark(f"{done:,} of {total:,} results, {failed:,} failing")


def _show_bar(results: Iterator[Result], total: int) -> None:
    from rich import progress as bars

    label = bars.TextColumn("{task.description}", markup=False)
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn(), label)
    # No sooner than this, because the bar's thread must not exist while workers are forked.
    with bars.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        for result in results:
            bar.update(task, advance=1, description=printable(result.query))
