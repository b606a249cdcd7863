"""`sqlparity run --watch`: the servers stay up, and each save runs what it affects."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

import watchfiles

from sqlparity._cli.common import complain, remark
from sqlparity._cli.progress import show_progress
from sqlparity._core.errors import SqlParityError, UsageError
from sqlparity._core.results import Report
from sqlparity._runner.compiling.lone_files import existing
from sqlparity._runner.memo import attempt
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.plans import plan_run
from sqlparity._runner.runs import run_plan, settled
from sqlparity._runner.workers.engines import started_engines


def watch_paths(
    paths: Sequence[Path], options: RunOptions, deliver: Callable[[Report], None]
) -> NoReturn:
    """Run everything once, and then follow the files until interrupted."""
    if options.record:
        raise UsageError("--watch would run again on each file that --record writes; choose one")
    paths, options = settled(paths, options)
    # A file's folder is watched, because editors save by replacing the file.
    folders = [path if path.is_dir() else path.parent for path in map(existing, paths)]
    with started_engines(options) as engines:
        for saved in _saves(folders):
            plan = attempt(partial(plan_run, paths, options, saved))
            if isinstance(plan, SqlParityError):
                complain(plan)
            elif saved and not plan.jobs and not (plan.problems and any(map(_in_suite, saved))):
                continue
            else:
                report = run_plan(plan, options, show_progress, engines)
                if report.interrupted:
                    break
                deliver(report)
            remark("Watching for changes; Ctrl-C stops.")
    raise KeyboardInterrupt


def _saves(folders: Sequence[Path]) -> Iterator[set[Path]]:
    # The first batch is empty and comes once the watch is in place, so that no save is missed.
    batches = watchfiles.watch(*folders, yield_on_timeout=True, rust_timeout=100)
    for number, batch in enumerate(batches):
        if number == 0 or batch:
            yield {Path(name) for _, name in batch} if number else set()


def _in_suite(file: Path) -> bool:
    return not {"queries", "fixtures"}.isdisjoint(file.parts)
