"""The `sqlparity` command: its subcommands, and how errors and signals end it."""

import atexit
import gc
import io
import re
import signal
import sys
from itertools import pairwise
from typing import Annotated

import typer

from sqlparity._cli.check import check
from sqlparity._cli.common import INTERRUPTED, complain
from sqlparity._cli.conformance.command import conformance
from sqlparity._cli.fuzz import fuzz
from sqlparity._cli.init import init
from sqlparity._cli.merge import merge
from sqlparity._cli.mutate import mutate
from sqlparity._cli.query import query
from sqlparity._cli.run import run
from sqlparity._cli.servers import down, up
from sqlparity._cli.transpile import transpile
from sqlparity._cli.withdrawing import earlier_reports_withdrawn
from sqlparity._core import errors
from sqlparity._core.results import ExitStatus

# More than all our modules hold, so a small run never stops to collect.
_OBJECTS_BETWEEN_COLLECTIONS = 250_000

_URL_WITH_LOGIN = re.compile(r"(\w*=)?[\w+]+://.*(@|password)", re.IGNORECASE)

app = typer.Typer(
    name="sqlparity",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (run, query, transpile, check, conformance, fuzz, mutate, init, merge, up, down):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sqlparity {version('sqlparity')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Write a query once; check that PostgreSQL, SQL Server and Oracle give the same rows.

    Exit status: 0 all passed; 1 a result differed, failed or was refused; 2 bad usage or a bad
    suite; 3 nothing failed, but something asked for could not run.
    """


def main() -> None:
    """Run the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Being told to stop unwinds like Ctrl-C, so that servers and scratch spaces are removed.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, signal.default_int_handler)
    # Modules, trees and rows are made by the thousand, and collecting every 700 finds no garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # What is left at the end goes with the process, with no need of a search for its cycles.
    atexit.register(gc.freeze)
    try:
        with earlier_reports_withdrawn(sys.argv[1:]):
            _refuse_stray_urls(sys.argv[1:])
            app(prog_name="sqlparity")
    except errors.SqlParityError as error:
        complain(error)
        sys.exit(ExitStatus.of(error))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(ExitStatus.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        from sqlparity._runner.judging.verdicts import describe_fault

        complain(describe_fault(error))
        sys.exit(ExitStatus.FAILED)


def _refuse_stray_urls(arguments: list[str]) -> None:
    # Read as a path or an extra argument, a URL would be echoed with its password.
    for before, argument in pairwise(["", *arguments]):
        if _URL_WITH_LOGIN.match(argument) and before not in ("--engine", "--param"):
            raise errors.UsageError("a server's URL goes in one word after --engine, as TARGET=URL")
