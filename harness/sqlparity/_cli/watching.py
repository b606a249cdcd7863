"""`sqlparity run --watch`: the servers stay up, and each save runs what it affects."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NoReturn

import watchfiles

from sqlparity._cli import reports
from sqlparity._cli.common import complain, remark
from sqlparity._cli.progress import show_progress
from sqlparity._cli.withdrawing import withdraw
from sqlparity._core.errors import SqlParityError, UsageError
from sqlparity._runner.compiling.lone_files import existing
from sqlparity._runner.memo import attempt
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.plans import settings_for
from sqlparity._runner.runs import settled
from sqlparity._runner.watches import Rerun, Watch
from sqlparity._suite.fingerprints import input_files, links, stamps

_MILLISECONDS_BETWEEN_LOOKS = 250
# The steps of one save come closer together than this. If they do not, the last has its own run.
_MILLISECONDS_OF_QUIET = 10


def watch_paths(paths: Sequence[Path], given: RunOptions, files: reports.Files) -> NoReturn:
    """Run everything once, and then follow the files until interrupted."""
    if given.record:
        raise UsageError("--watch would run again on each file that --record writes; choose one")
    paths, options = settled(paths, given)
    options.specs()
    # A file's folder is watched, because editors save by replacing the file.
    roots = [
        p.resolve() if p.is_dir() else p.parent.resolve() / p.name for p in map(existing, paths)
    ]
    complaint, inputs = "", _Inputs(roots)
    with closing(Watch(paths, given, show_progress)) as watch:
        for saved in _saves(paths, roots):
            rerun = attempt(partial(_up_to_date, watch, saved, inputs, files))
            if isinstance(rerun, SqlParityError):
                watch.forget()
                # Withdrawing a report is itself a save, which meets the same error.
                if str(rerun) == complaint:
                    continue
                complaint = str(rerun)
                withdraw(files, rerun)
                complain(rerun)
            elif rerun is None:
                continue
            else:
                complaint = ""
                if kept := len(rerun.report.results) - rerun.fresh:
                    remark(f"{rerun.fresh:,} ran again; {kept:,} are not affected and stand.")
                reports.deliver(rerun.report, files)
                if rerun.report.interrupted:
                    break
                watch.get_ready()
            remark("Watching for changes; Ctrl-C stops.")
    raise KeyboardInterrupt


class _Inputs:
    """The files that a run reads. A look at them is up to date, while events may be on the way."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self._stamps = self._look()

    def changed(self) -> set[Path]:
        """Return those that differ from what they were at the last look."""
        before, self._stamps = self._stamps, self._look()
        return {file for file, _ in before ^ self._stamps}

    def _look(self) -> set[tuple[Path, object]]:
        return stamps(file for root in self._roots for file in input_files(root))


def _up_to_date(
    watch: Watch, saved: set[Path], inputs: _Inputs, files: reports.Files
) -> Rerun | None:
    """Run until no file has changed meanwhile, so that no verdict is on a text that has gone."""
    saved, rerun = saved | inputs.changed(), None
    while True:
        rerun = watch.rerun(saved, partial(withdraw, files)) or rerun
        if (rerun and rerun.report.interrupted) or not (saved := inputs.changed()):
            return rerun
        remark(f"{min(saved).name} changed during the run.")


def _saves(paths: Sequence[Path], roots: Sequence[Path]) -> Iterator[set[Path]]:
    """Yield the files saved; nothing at first, once the watch is set, and when settings change."""
    folders = [root if root.is_dir() else root.parent for root in roots]
    batches = watchfiles.watch(
        *folders,
        step=_MILLISECONDS_OF_QUIET,
        yield_on_timeout=True,
        rust_timeout=_MILLISECONDS_BETWEEN_LOOKS,
    )
    last_settings = None
    last_stamps: set[tuple[Path, object]] = set()
    for batch in batches:
        # No event names a link when its file is saved, and that file may be anywhere.
        if batch or last_settings is None:
            known_links = [link for root in roots for link in links(root)]
        stamped = stamps(known_links)
        saved = {file for file, _ in stamped ^ last_stamps}
        saved |= {Path(name) for _, name in batch}
        # The settings may be in a pyproject.toml above the folders that are watched.
        settings = [repr(attempt(partial(settings_for, path))) for path in paths]
        if saved or settings != last_settings:
            last_settings, last_stamps = settings, stamped
            yield saved
