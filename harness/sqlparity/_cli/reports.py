"""Hands a finished report to the terminal, to files and to GitHub Actions."""

import os
import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli.common import console
from sqlparity._core.errors import Note, UsageError
from sqlparity._core.files import write_atomically
from sqlparity._core.results import Report

JsonFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JSON report.")]
JunitFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")]
HtmlFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write one self-contained HTML page.")
]
TimingsFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Balance the shards by the times in this JSON report."),
]

FORMATS = ("json", "junit", "html")

# The format and the path of each report that was asked for.
Files = Sequence[tuple[str, Path]]

_OUR_START = re.compile(
    rb'\s*\{\s*"version":\s*1,\s*"exit_status":'
    rb'|<\?xml [^>]*>\s*<testsuites name="sqlparity"'
    rb"|\s*<!doctype html>.*<title>sqlparity: ",
    re.DOTALL,
)
_START_BYTES = 1024


def report_files(
    json: Path | None, junit: Path | None, html: Path | None, inputs: Sequence[Path] = ()
) -> Files:
    """List the reports asked for. None may replace another, or a file of the `inputs`."""
    files = [(form, path) for form, path in zip(FORMATS, (json, junit, html), strict=True) if path]
    for place, (form, path) in enumerate(files):
        is_device = path.exists() and not path.is_file()
        for other, earlier in files[:place]:
            if not is_device and os.path.realpath(path) == os.path.realpath(earlier):
                raise UsageError(f"is given to both --{other} and --{form}", path)
        if path.is_file() and not is_ours(path) and any(_is_read(path, each) for each in inputs):
            raise UsageError(f"is an input of this run; give --{form} another file", path)
    return files


def is_ours(path: Path) -> bool:
    """Say whether a file is a report that we wrote, in any format."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OUR_START.match(file.read(_START_BYTES)))


def json_report_in(path: Path) -> Report | None:
    """Read a file if it is one of our JSON reports."""
    from sqlparity._report.json_report import read_report

    try:
        return read_report(path) if is_ours(path) else None
    except (UsageError, OSError):
        return None


def is_same(path: Path, other: Path) -> bool:
    """Say whether two paths lead to one file that exists."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def _is_read(path: Path, given: Path) -> bool:
    from sqlparity._suite.fingerprints import input_files

    return any(is_same(path, file) for file in input_files(given))


def render(form: str, report: Report) -> str:
    """Return a report's text in one of the `FORMATS`."""
    if form == "json":
        from sqlparity._report.json_report import json_report

        return json_report(report)
    if form == "junit":
        from sqlparity._report.junit import junit_report

        return junit_report(report)
    from sqlparity._report.html import html_report

    return html_report(report)


def deliver(report: Report, files: Files) -> None:
    """Write every report asked for. If one cannot be written, the others say so."""
    faults = _write(report, files)
    if faults:
        report = replace(report, problems=(*report.problems, *map(_as_note, faults)))
        _write(report, [(form, path) for form, path in files if path.is_file()])
    _print(report)
    if faults:
        raise faults[0]


def _write(report: Report, files: Files) -> list[UsageError]:
    faults = []
    for form, path in files:
        try:
            write_atomically(path, render(form, report))
        except OSError as error:
            faults.append(UsageError(f"cannot be written: {error.strerror}", path))
    return faults


def _as_note(error: UsageError) -> Note:
    return Note(error.message, error.location)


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
