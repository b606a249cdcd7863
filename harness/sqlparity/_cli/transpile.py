"""`sqlparity transpile`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlparity._cli.common import Pattern, Source, complain, emit, remark
from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import SqlParityError, UsageError
from sqlparity._core.files import write_atomically
from sqlparity._core.results import ExitStatus
from sqlparity._core.targets import SOURCE, Target
from sqlparity._core.words import counted

if TYPE_CHECKING:
    from sqlparity._runner.planning.transpiling import Output


class Form(StrEnum):
    """What a query is emitted as."""

    STATEMENTS = "statements"
    ROUTINE = "routine"


def transpile(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A SQL file, or a suite's folder.")],
    to: Annotated[
        list[Target] | None,
        typer.Option(help="The target. With --out it is repeatable, and by default all three."),
    ] = None,
    form: Annotated[
        Form,
        typer.Option("--as", help="A routine is a script that installs a function or procedure."),
    ] = Form.STATEMENTS,
    schema: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The tables; by default FILE's topic's, or schema.sql beside it."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write DIR/TARGET/TOPIC/NAME.sql instead of printing."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if --out is stale.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say on standard error which rules fired, and why.")
    ] = False,
    pattern: Pattern = None,
    source: Source = None,
) -> None:
    """Print a target's SQL for a file, or write it for a whole suite."""
    from sqlparity._runner.compiling.library import Library
    from sqlparity._runner.compiling.lone_files import existing, home_of
    from sqlparity._runner.compiling.long_patterns import idle_patterns
    from sqlparity._runner.planning.plans import (
        only_matching,
        open_suite,
        require_queries,
        suite_in,
    )
    from sqlparity._runner.planning.transpiling import transpile_file, transpile_suite
    from sqlparity._suite.fingerprints import would_read
    from sqlparity._suite.settings import is_suite

    _check_usage(existing(path), to or [], schema and existing(schema), out, check)
    if pattern and not path.is_dir():
        raise UsageError("-k chooses among the queries of a suite; give the suite's folder")
    targets = list(dict.fromkeys(to or Target))
    routine = form is Form.ROUTINE
    with closing(Library()) as library:
        if out is None:
            home = home_of(path, schema, source)
            output = transpile_file(library, home, targets[0], routine)
            is_bare = home.topic.is_native and not home.topic.schema
            if is_bare and isinstance(output.outcome, SqlParityError):
                remark("note: the file was read with no schema; give one with --schema FILE")
            raise typer.Exit(_show(output, path, explain))
        if path.is_dir():
            legacy = None if source is SOURCE else source
            suite = suite_in(legacy, path) if legacy else require_queries(open_suite(path))
            is_within = out.resolve().is_relative_to(path.resolve())
            if legacy in targets and is_within and not is_suite(path):
                raise UsageError(f"the {legacy} output would be read as source; give --to", out)
            suite = only_matching(suite, pattern)
            problems = list(suite.problems)
            outputs = list(transpile_suite(library, suite, targets, routine))
            for note in (*(suite.notes if legacy else ()), *idle_patterns(suite)):
                remark(str(note))
        else:
            problems, home = [], home_of(path, schema, source)
            outputs = [transpile_file(library, home, t, routine, loadable=True) for t in targets]
    if would_read(path, [out / output.path for output in outputs]):
        raise UsageError("the output would be read as source", out)
    for problem in problems:
        complain(problem)
    statuses = [_deliver(output, out, check, explain) for output in outputs]
    statuses += map(_tell_absent, outputs)
    for orphan in _orphans(out, targets, outputs) if path.is_dir() else ():
        (complain if check else remark)(f"{orphan}: no query makes this file any more; delete it")
        statuses.append(ExitStatus.FAILED if check else ExitStatus.PASSED)
    status = ExitStatus.BAD_INPUT if problems else ExitStatus.worst(statuses)
    made = sum(isinstance(output.outcome, Compiled) for output in outputs)
    if not check:
        absent = sum(len(output.absent) for output in outputs)
        without = f", without {counted(absent, 'refused part')}" if absent else ""
        remark(f"{made} files in {out}{without}")
    elif status is ExitStatus.PASSED:
        remark(f"{made} files in {out} are up to date")
    raise typer.Exit(status)


def _check_usage(
    path: Path, targets: Sequence[Target], schema: Path | None, out: Path | None, check: bool
) -> None:
    if out is None and (path.is_dir() or check):
        raise UsageError("a suite, and --check, need an output folder: add --out DIR")
    if out is None and len(targets) != 1:
        raise UsageError("choose one target to print: --to postgres, --to tsql or --to oracle")
    if path.is_dir() and schema:
        raise UsageError("--schema is for one file; each topic of a suite has its own schema")
    if out and path.is_dir() and out.resolve().is_relative_to((path / "queries").resolve()):
        raise UsageError("the output would be read as source", out)


def _show(output: Output, file: Path, explain: bool) -> ExitStatus:
    if isinstance(output.outcome, SqlParityError):
        raise output.outcome
    if explain:
        _explain(file, output.outcome)
    emit(output.outcome.file_text)
    return _tell_absent(output)


def _tell_absent(output: Output) -> ExitStatus:
    for name, error in output.absent:
        complain(f"{error} [{output.target}; {name} is left out]")
    return ExitStatus.worst(ExitStatus.of(error) for _, error in output.absent)


def _deliver(output: Output, folder: Path, check: bool, explain: bool) -> ExitStatus:
    if isinstance(output.outcome, SqlParityError):
        complain(f"{output.outcome} [{output.target}]")
        return ExitStatus.of(output.outcome)
    file, content = folder / output.path, output.outcome.file_text.encode()
    if explain:
        _explain(file, output.outcome)
    # Git on Windows may check the file out with other line ends.
    if file.is_file() and content in (stored := file.read_bytes(), stored.replace(b"\r\n", b"\n")):
        return ExitStatus.PASSED
    if check:
        complain(f"{file}: {'stale' if file.exists() else 'missing'}; run again without --check")
        return ExitStatus.FAILED
    write_atomically(file, content)
    return ExitStatus.PASSED


def _orphans(folder: Path, targets: Sequence[Target], outputs: Sequence[Output]) -> Iterator[Path]:
    wanted = {folder / each.path for each in outputs if isinstance(each.outcome, Compiled)}
    for target in targets:
        yield from sorted(set((folder / target).glob("*/*.sql")) - wanted)


def _explain(file: Path, compiled: Compiled) -> None:
    for rule in compiled.rules:
        remark(f"{rule.location or file}: [{compiled.target}] {rule.name}: {rule.why}")
    if not compiled.rules:
        remark(f"{file}: [{compiled.target}] no rule fired")
