"""Writes a native query's outcome down as expected files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sqlparity._core.errors import Location, Note
from sqlparity._core.shapes import ResultColumn, ResultShape
from sqlparity._core.types import Row
from sqlparity._runner.judging.recording import (
    LATER,
    Part,
    in_key_order,
    steady_columns,
    write_part,
)
from sqlparity._runner.native.comparing import has_table_files, typed_columns
from sqlparity._runner.native.databases import NativeOutcome
from sqlparity._runner.native.trials import NativeTrial
from sqlparity._suite.fixtures import expected_table_paths


def record(trial: NativeTrial, origin: str, path_for: Callable[[str, Path | None], Path]) -> None:
    """Write what two runs agree on. `path_for` takes a table's name, or none, and its old file."""
    first = trial.outcome(with_tables=True)
    if first.transcript.error:
        return
    trial.workspace.session_of(trial.topic.source).kept.clear()
    later = replace(trial.case, now=trial.case.now or trial.now + LATER)
    second = replace(trial, case=later).outcome(with_tables=True)
    name, tables = trial.query.name, first.after.tables if has_table_files(trial) else ()
    old = expected_table_paths(trial.case, name, trial.set_number, tables)
    for table, shape, rows, again in _parts(trial, first, second, list(old)):
        path = path_for(table, old.get(table))
        part = Part(table, shape, rows, steady_columns(shape, rows, again), origin)
        trial.workspace.notes.append(Note(write_part(part, path, trial.case), Location.of(path)))


def _parts(
    trial: NativeTrial, first: NativeOutcome, second: NativeOutcome, with_files: Sequence[str]
) -> Iterator[tuple[str, ResultShape, Sequence[Row], Sequence[Row]]]:
    last, again = (each.transcript.last_rows() for each in (first, second))
    if last:
        shape = ResultShape(tuple(typed_columns(trial, last)))
        yield "", shape, last.rows, again.rows if again and again.columns == last.columns else []
    wanted = {*with_files, *first.changed_tables}
    for table in (each for each in first.after.tables if each.name in wanted):
        shape = ResultShape(tuple(ResultColumn(each.name, each.type) for each in table.columns))
        later = second.after.all_of(table) if table in second.after.tables else []
        yield table.name, shape, in_key_order(first.after.all_of(table), shape), later
