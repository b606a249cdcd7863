"""`sqlparity run --watch`: the servers stay up, and each save runs what it affects."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import watchfiles

from sqlparity._cli import reports
from sqlparity._cli.common import complain, remark
from sqlparity._cli.progress import show_progress
from sqlparity._cli.withdrawing import withdraw
from sqlparity._core.errors import SqlParityError, UsageError
from sqlparity._core.results import Report
from sqlparity._runner.compiling.lone_files import existing
from sqlparity._runner.memo import attempt
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.identity import shard_identity
from sqlparity._runner.planning.plans import plan_run, settings_for
from sqlparity._runner.planning.reruns import Standing
from sqlparity._runner.runs import run_plan, settled
from sqlparity._runner.workers.engines import Engines, started_engines
from sqlparity._suite.fingerprints import links, stamps

_MILLISECONDS_BETWEEN_LOOKS = 250


def watch_paths(paths: Sequence[Path], given: RunOptions, files: reports.Files) -> NoReturn:
    """Run everything once, and then follow the files until interrupted."""
    if given.record:
        raise UsageError("--watch would run again on each file that --record writes; choose one")
    paths, options = settled(paths, given)
    options.specs()
    complaint = ""
    with closing(_Watch(paths, given, files)) as watch:
        for saved in _saves(paths):
            report = attempt(partial(watch.rerun, saved))
            if isinstance(report, SqlParityError):
                watch.forget()
                # Withdrawing a report is itself a save, which meets the same error.
                if str(report) == complaint:
                    continue
                complaint = str(report)
                withdraw(files, report)
                complain(report)
            elif report is None:
                continue
            else:
                complaint = ""
                reports.deliver(report, files)
                if report.interrupted:
                    break
            remark("Watching for changes; Ctrl-C stops.")
    raise KeyboardInterrupt


class _Watch:
    """The servers and the results, for as long as the settings that they came from last."""

    def __init__(self, paths: Sequence[Path], given: RunOptions, files: reports.Files) -> None:
        self._paths, self._given, self._files = paths, given, files
        self._servers = ExitStack()
        self._started: tuple[object, Engines] | None = None
        self._standing: tuple[object, Standing] | None = None

    def rerun(self, saved: Collection[Path]) -> Report | None:
        """Return the report of the whole run, unless the last one still holds."""
        settings = list(map(settings_for, self._paths))
        options = self._given.over(*settings)
        whole = plan_run(self._paths, options)
        if self._standing is None or self._standing[0] != settings:
            self._standing = settings, Standing([spec.target for spec in options.specs()])
        standing = self._standing[1]
        part = standing.outstanding(whole, saved)
        if part is None:
            return None
        withdraw(self._files)
        run = shard_identity(self._paths, options)
        fresh = run_plan(part, options, show_progress, self._engines(options))
        report = standing.updated(whole, part, fresh)
        if kept := len(report.results) - len(fresh.results):
            remark(f"{len(fresh.results):,} ran again; {kept:,} are not affected and stand.")
        return replace(report, run=run)

    def forget(self) -> None:
        """Have everything run next time, as saves go unheeded while there is no plan."""
        self._standing = None

    def close(self) -> None:
        self._started = None
        self._servers.close()

    def _engines(self, options: RunOptions) -> Engines:
        wanted = options.engines, options.accept_mssql_eula, options.newest, options.native_dialects
        if self._started is None or self._started[0] != wanted:
            self.close()
            self._started = wanted, self._servers.enter_context(started_engines(options))
        return self._started[1]


def _saves(paths: Sequence[Path]) -> Iterator[set[Path]]:
    """Yield the files saved; nothing at first, once the watch is set, and when settings change."""
    # A file's folder is watched, because editors save by replacing the file.
    roots = [
        p.resolve() if p.is_dir() else p.parent.resolve() / p.name for p in map(existing, paths)
    ]
    folders = [root if root.is_dir() else root.parent for root in roots]
    batches = watchfiles.watch(
        *folders, yield_on_timeout=True, rust_timeout=_MILLISECONDS_BETWEEN_LOOKS
    )
    last_settings = None
    last_stamps: dict[Path, object] = {}
    for batch in batches:
        # No event names a link when its file is saved, and that file may be anywhere.
        if batch or last_settings is None:
            known_links = [link for root in roots for link in links(root)]
        stamped = {file: stamp for link in known_links for file, stamp in stamps(link).items()}
        saved = {file for file, _ in stamped.items() ^ last_stamps.items()}
        saved |= {Path(name) for _, name in batch}
        # The settings may be in a pyproject.toml above the folders that are watched.
        settings = [repr(attempt(partial(settings_for, path))) for path in paths]
        if saved or settings != last_settings:
            last_settings, last_stamps = settings, stamped
            yield saved
