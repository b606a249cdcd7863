"""Options and habits that several commands share."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlparity._core.targets import Target
from sqlparity._report.spelling import printable

if TYPE_CHECKING:
    from rich.console import Console

INTERRUPTED = 130

ENGINE_HELP = (
    "TARGET, TARGET=container, TARGET=container:IMAGE or TARGET=URL. A bare postgres is a private "
    "local server; a bare tsql or oracle is the simulator."
)

DEFAULT_SUITE_HELP = "By default this folder if it is a suite, else the bundled games."


def paths_argument(what: str) -> object:
    """Declare the paths that a command takes, which are `what`."""
    text = f"{what}. {DEFAULT_SUITE_HELP}"
    return typer.Argument(metavar="[PATH]...", help=text, show_default=False)


def engine_option(text: str) -> object:
    """Declare `--engine`, with its help."""
    return typer.Option("--engine", metavar="SPEC", help=text)


Paths = Annotated[list[Path] | None, paths_argument("Suite folders or sqllogictest files")]
Suites = Annotated[list[Path] | None, paths_argument("Suite folders")]
Slow = Annotated[bool, typer.Option("--slow", help="Include the cases marked slow.")]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="Worker processes; by default one a core."
    ),
]
Engines = Annotated[
    list[str] | None, engine_option(f"{ENGINE_HELP} Repeatable; by default all three.")
]
Pattern = Annotated[
    str | None,
    typer.Option(
        "-k",
        metavar="PATTERN",
        help="Only what matches: part of TOPIC/NAME[CASE], with * and ?, ^ for its start, or "
        "several such terms joined by and, or and not.",
    ),
]
Source = Annotated[
    Target | None,
    typer.Option("--from", help="The SQL's dialect, where no settings give it."),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        min=0.001,
        metavar="SECONDS",
        help="The deadline of each query and reference: by default 120 (20 for fuzz), and ten "
        "times as long in a slow case.",
    ),
]
AcceptEula = Annotated[
    bool,
    typer.Option(
        "--accept-mssql-eula", help="Accept Microsoft's licence, which its container requires."
    ),
]


def emit(text: str) -> None:
    """Print what may be saved to a file, as UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def complain(problem: object) -> None:
    """Print an error on standard error."""
    print(printable(f"error: {problem}"), file=sys.stderr)


def remark(text: object) -> None:
    """Print something beside the output, on standard error."""
    print(printable(str(text)), file=sys.stderr)


def console(stderr: bool = False) -> Console:
    """Return a console that has no colour under `NO_COLOR`, and wraps nothing in a pipe."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    return Console(
        stderr=stderr,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        width=None if stream.isatty() else 10_000,
        markup=False,
        emoji=False,
        highlight=False,
    )


def usable_cores() -> int:
    """Count the cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
