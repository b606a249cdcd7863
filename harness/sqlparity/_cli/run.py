"""`sqlparity run`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli import common, reports
from sqlparity._cli.progress import show_progress
from sqlparity._core.errors import UsageError


def run(
    paths: common.Paths = None,
    pattern: common.Pattern = None,
    engines: common.Engines = None,
    json: reports.JsonFile = None,
    junit: reports.JunitFile = None,
    html: reports.HtmlFile = None,
    slow: common.Slow = False,
    record: Annotated[
        bool,
        typer.Option(
            "--record",
            help="First write the expected files, from the reference or else PostgreSQL; for a"
            " native topic, from its own dialect's engine.",
        ),
    ] = False,
    routines: Annotated[
        bool,
        typer.Option("--routines", help="Install each query as a routine and call it."),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Stay, and run again whatever a saved file affects.")
    ] = False,
    shard: Annotated[
        str | None, typer.Option(metavar="K/N", help="Run only part K of N, such as 2/4.")
    ] = None,
    timings: reports.TimingsFile = None,
    jobs: common.Jobs = None,
    timeout: common.Timeout = None,
    accept_mssql_eula: common.AcceptEula = False,
) -> None:
    """Run every query on every case and target, and compare the rows."""
    from sqlparity._runner.options import RunOptions
    from sqlparity._runner.planning.plans import default_paths
    from sqlparity._runner.runs import run_paths

    options = RunOptions(
        engines=tuple(engines or ()),
        pattern=pattern,
        slow=slow,
        shard=_parse_shard(shard) if shard else None,
        timings=_read_timings(timings, shard, (json, junit, html)) if timings else {},
        jobs=jobs or common.usable_cores(),
        timeout=timeout,
        accept_mssql_eula=accept_mssql_eula,
        record=record,
        routines=routines,
        draw=html is not None,
    )
    files = reports.report_files(json, junit, html, default_paths(paths or ()))
    if watch:
        from sqlparity._cli.watching import watch_paths

        watch_paths(paths or (), options, files)
    report = run_paths(paths or (), options, show_progress)
    reports.deliver(report, files)
    raise typer.Exit(common.INTERRUPTED if report.interrupted else report.exit_status)


def _read_timings(path: Path, shard: str | None, outputs: Iterable[Path | None]) -> dict[str, int]:
    from sqlparity._runner.planning.shards import read_timings

    if not shard:
        raise UsageError("--timings balances shards; give --shard K/N too")
    if any(output and reports.is_same(output, path) for output in outputs):
        raise UsageError("is read by --timings; write this shard's report to another file", path)
    return read_timings(path)


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"--shard takes K/N with K from 1 to N, such as 2/4, not {text!r}")
    return int(match[1]), int(match[2])
