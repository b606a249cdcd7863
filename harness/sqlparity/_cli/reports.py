"""Hands a finished report to the terminal, to files and to GitHub Actions."""

import os
import secrets
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli.common import console
from sqlparity._core.errors import UsageError
from sqlparity._core.files import write_atomically
from sqlparity._core.results import Report

JsonFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JSON report.")]
JunitFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")]
HtmlFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write one self-contained HTML page.")
]


def deliver(report: Report, json: Path | None, junit: Path | None, html: Path | None) -> None:
    """Write every report asked for, even if one of them cannot be written."""
    with ExitStack() as stack:
        stack.callback(_print, report)
        if json:
            from sqlparity._report.json_report import json_report

            stack.callback(_write, json, json_report(report))
        if junit:
            from sqlparity._report.junit import junit_report

            stack.callback(_write, junit, junit_report(report))
        if html:
            from sqlparity._report.html import html_report

            stack.callback(_write, html, html_report(report))


def _write(path: Path, text: str) -> None:
    try:
        write_atomically(path, text)
    except OSError as error:
        raise UsageError(f"cannot be written: {error.strerror}", path) from None


def _print(report: Report) -> None:
    from sqlparity._report.terminal import print_report

    if os.environ.get("GITHUB_ACTIONS") != "true":
        print_report(report, console())
        return
    from sqlparity._report.github import step_summary, workflow_commands

    # The runner would obey a line of users' text that looks like a workflow command.
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}")
    print_report(report, console())
    print(f"::{resume}::", *workflow_commands(report), sep="\n")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(step_summary(report))
