"""`sqlparity merge`."""

from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli.reports import HtmlFile, JsonFile, JunitFile, deliver


def merge(
    paths: Annotated[
        list[Path], typer.Argument(metavar="REPORT...", help="JSON reports of `sqlparity run`.")
    ],
    json: JsonFile = None,
    junit: JunitFile = None,
    html: HtmlFile = None,
) -> None:
    """Join the reports of shards into one verdict. A missing shard is an error."""
    from sqlparity._report.json_report import merge_reports, read_report

    report = merge_reports([read_report(path) for path in paths])
    deliver(report, json, junit, html)
    raise typer.Exit(report.exit_status)
