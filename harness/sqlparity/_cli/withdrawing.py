"""Keeps the reports of an earlier run from speaking for one that does not finish."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli import reports
from sqlparity._cli.reports import FORMATS, is_ours, is_same, json_report_in, render
from sqlparity._core.errors import Note, SqlParityError
from sqlparity._core.files import write_atomically
from sqlparity._core.results import Report

_REPORTING_COMMANDS = ("run", "fuzz", "merge")
_OUTDATED = "these results are an earlier merge's; the latest has not finished"


def withdraw(
    files: Iterable[tuple[str, Path]], cause: object = None, is_merge: bool = False
) -> dict[Path, bytes]:
    """Replace each of our reports by a failing one in the given format, and return what they hold.

    It is not removed, because some CI systems pass a job whose report is missing.
    """
    message = f"the run did not finish: {cause}" if cause else "the run has not finished"
    written = {}
    for form, path in files:
        report = Report((), problems=(Note(message),))
        if is_merge and (earlier := json_report_in(path)) and earlier.merged:
            # It keeps its results, as it may be an input too.
            problem = Note(f"{_OUTDATED}: {cause}" if cause else _OUTDATED)
            report = replace(earlier, problems=(*restored(earlier).problems, problem))
        # A file that cannot be written is complained of when the real report is due.
        with suppress(OSError):
            if is_ours(path):
                content = render(form, report).encode()
                write_atomically(path, content)
                written[path] = content
    return written


def restored(merged: Report) -> Report:
    """Return a merged report as it was before it was withdrawn."""
    problems = (each for each in merged.problems if not each.message.startswith(_OUTDATED))
    return replace(merged, problems=tuple(problems))


@contextmanager
def earlier_reports_withdrawn(arguments: Sequence[str]) -> Iterator[None]:
    """Withdraw the reports that a command line names, even one that turns out not to parse."""
    command, files = _command_and_outputs(arguments)
    written = withdraw(files, is_merge=command == "merge")
    try:
        yield
    except SqlParityError as error:
        unchanged = [(form, path) for form, path in files if _is_unchanged(path, written)]
        withdraw(unchanged, error, is_merge=command == "merge")
        raise


def _report_options(
    words: Annotated[list[str] | None, typer.Argument()] = None,
    json: reports.JsonFile = None,
    junit: reports.JunitFile = None,
    html: reports.HtmlFile = None,
    timings: reports.TimingsFile = None,
) -> None:
    """Be parsed in place of the real command, which would stop at the first wrong option."""


def _command_and_outputs(arguments: Sequence[str]) -> tuple[str, reports.Files]:
    reader = typer.Typer(add_completion=False)
    reader.command(add_help_option=False)(_report_options)
    context = typer.main.get_command(reader).make_context(
        None, list(arguments), ignore_unknown_options=True, resilient_parsing=True
    )
    words = context.params["words"] or ()
    command, *inputs = [word for word in words if not word.startswith("-")] or [""]
    if command not in _REPORTING_COMMANDS or "-h" in words or "--help" in words:
        return command, []
    inputs += filter(None, [context.params["timings"]])
    named = [(form, Path(context.params[form])) for form in FORMATS if context.params[form]]
    return command, [each for each in named if not _is_spared(*each, command, inputs)]


def _is_spared(form: str, path: Path, command: str, inputs: Sequence[str]) -> bool:
    is_input = any(is_same(path, Path(each)) for each in inputs)
    report = json_report_in(path) if command == "merge" else None
    if report is None:
        return is_input
    if report.merged:
        return form != "json"
    # Where the output's name was forgotten, the first input takes its place.
    return is_input or bool(report.shard) or not inputs


def _is_unchanged(path: Path, written: Mapping[Path, bytes]) -> bool:
    try:
        return path in written and path.read_bytes() == written[path]
    except OSError:
        return False
