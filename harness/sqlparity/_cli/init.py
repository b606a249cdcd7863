"""`sqlparity init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli.common import Source, complain, remark
from sqlparity._core.results import ExitStatus
from sqlparity._core.targets import SOURCE
from sqlparity._core.words import counted
from sqlparity._report.spelling import printable

_STARTER = Path(__file__).with_name("starter")


def init(
    given: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PATH]",
            help="A repository, a T-SQL or Oracle script, or where to put a new suite; by default "
            "this folder.",
            show_default=False,
        ),
    ] = None,
    source: Source = None,
) -> None:
    """Write the settings for a repository's SQL, or else a small suite that passes.

    T-SQL and Oracle scripts also get a query for each view. Files that exist are left as they are.
    """
    from sqlparity._suite.applications.survey import survey
    from sqlparity._suite.settings import SETTINGS_FILE, has_topics

    folder, only = _scope_of(given or Path())
    if has_topics(folder):
        print(printable(f"kept    the topics that the settings in {folder} have"))
        _describe(folder)
        return
    found = survey(folder, source, only)
    if found.is_laid_out_as_a_suite:
        _copy_starter(folder)
        return
    for note in (*found.notes, *found.unread):
        remark(f"note: {note}")
    if not found.topics and (found.notes or found.unread or source or only):
        kind = "PostgreSQL" if found.source is SOURCE else found.source
        complain(f"{given or folder}: no {kind} schema or query was found, so nothing was written")
        raise typer.Exit(ExitStatus.BAD_INPUT)
    if not found.topics:
        _copy_starter(folder)
    elif _create(folder / SETTINGS_FILE, found.settings_text().encode(errors="replace")):
        print(
            printable(
                f"from    {', '.join(dict.fromkeys(t.origin for t in found.topics.values()))}"
            )
        )
        if found.source is not SOURCE:
            _write_queries(folder)
        _describe(folder)
    else:
        print(printable(f"\nAdd to it what was found:\n\n{found.settings_text()}"), end="")


def _scope_of(given: Path) -> tuple[Path, list[Path]]:
    """A script's settings go in this folder if it lies within that, and else beside it."""
    if not (given.is_file() or given.suffix.lower() == ".sql"):
        return given, []
    from sqlparity._runner.compiling.lone_files import existing

    if existing(given).resolve().is_relative_to(here := Path.cwd()):
        return Path(), [given.resolve().relative_to(here)]
    return given.parent, [given]


def _write_queries(folder: Path) -> None:
    from sqlparity._runner.translating.starting import first_queries
    from sqlparity._suite.discovery import read_suite

    suite = read_suite(folder)
    for topic in (each for each in suite.topics if each.is_native):
        for name, sql in first_queries(topic, suite.settings.for_ports).items():
            _create(topic.folder / f"{name}.sql", sql.encode())


def _describe(folder: Path) -> None:
    from sqlparity._suite.discovery import read_suite

    suite = read_suite(folder)
    print()
    for topic in suite.topics:
        queries = f"{len(topic.queries)} {'query' if len(topic.queries) == 1 else 'queries'}"
        print(printable(f"{topic.name}: {counted(len(topic.schema), 'schema file')}, {queries}"))
    for problem in suite.problems:
        remark(f"warning: {problem}")
    place = "" if folder == Path() else f" {shlex.quote(str(folder))}"
    if native := next((topic for topic in suite.topics if topic.is_native), None):
        check = f"sqlparity check --from {native.source}{place}"
        print(printable(f"\n`{check}` lists what is translated, assumed or refused."))
        print(printable(f"`sqlparity run{place}` holds each query's port to the original."))
    else:
        print(printable(f"\n`sqlparity check{place}` lists what cannot be ported."))
    print(printable(f"`sqlparity fuzz{place}` runs each query on drawn rows and parameters."))


def _copy_starter(folder: Path) -> None:
    for source in sorted(path for path in _STARTER.rglob("*") if path.is_file()):
        _create(folder / source.relative_to(_STARTER), source.read_bytes())
    place = shlex.quote(str(folder))
    print(printable(f"\nCheck it with `sqlparity run {place}` or `pytest {place}`."))


def _create(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        print(printable(f"kept    {path}"))
        return False
    print(printable(f"created {path}"))
    return True
