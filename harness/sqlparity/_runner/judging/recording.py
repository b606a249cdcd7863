"""Writes a trial's outcome down as expected files.

A column that would differ in the next run is left out, and so stays held to the source.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from sqlparity._compare.rows import have_same_rows, normalise_rows
from sqlparity._core.errors import Location, Note
from sqlparity._core.shapes import ResultShape
from sqlparity._core.types import Row
from sqlparity._runner.judging.expectations import (
    FROM_SOURCE,
    Expected,
)
from sqlparity._runner.judging.outcomes import Outcome
from sqlparity._runner.judging.table_shapes import TableShapes
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.judging.trials import Trial
from sqlparity._runner.judging.variation import may_vary
from sqlparity._suite.model import Case
from sqlparity._suite.writing import write_rows

# Moves every field of an instant, and its day of the week.
LATER = timedelta(days=400, hours=13, minutes=1, seconds=1)
_CLOCK_ADVICE = "; if the clock is the cause, put `now = 2024-03-14T12:00:00Z` in case.toml"


@dataclass(frozen=True)
class Part:
    """The last set of rows, or a `table` afterwards. Its `steady` columns are those to write."""

    table: str
    shape: ResultShape
    rows: Sequence[Row]
    steady: Sequence[int]
    origin: str = FROM_SOURCE


def record(trial: Trial, path_for: Callable[[str], Path]) -> None:
    """Write the last set of rows, and each table that changes or has a file already.

    `path_for` takes the name of a table, or none. The trial then does without the old files.
    """
    trial.written_down = None
    for part in list(_parts(trial)):
        path = path_for(part.table)
        trial.workspace.notes.append(Note(write_part(part, path, trial.case), Location.of(path)))
    trial.table_files = {}


def _parts(trial: Trial) -> Iterator[Part]:
    expectation, program = Expected(trial).last_rows, trial.subject.program
    again = _another_run(trial) if may_vary(trial.dataset, program) else None
    if (shape := trial.shape).columns:
        steady: Sequence[int] = range(len(shape.columns))
        if again:
            steady = (
                ()
                if again.error
                else steady_columns(shape, trial.as_written().rows, again.last.rows)
            )
        yield Part("", shape, expectation.rows, steady, expectation.origin)
    if not (program.outline.outcome.changes or trial.table_files):
        return
    source = trial.source_outcome().unless_raised()
    shapes = TableShapes(trial, source)
    for name, table in source.tables.items():
        if table.is_changed or name in trial.table_files:
            shape = shapes.shape(name, table.columns)
            later = again.tables[name].after if again else table.after
            rows = in_key_order(table.after, shape)
            yield Part(name, shape, rows, steady_columns(shape, table.after, later, table.before))


def _another_run(trial: Trial) -> Outcome:
    if trial.draws_while_loading:
        # Or the rows that it holds would do for this run too.
        trial.workspace.source.close()
    now = trial.dataset.now or trial.workspace.options.now + LATER
    return replace(trial, dataset=replace(trial.dataset, now=now)).source_outcome()


def steady_columns(
    shape: ResultShape, one: Sequence[Row], other: Sequence[Row], before: Sequence[Row] = ()
) -> list[int]:
    """Find the columns in which two runs agree; none, if they do not even have the same rows."""
    one, other, before = (normalise_rows(rows, shape.columns) for rows in (one, other, before))

    def agree(columns: Sequence[int]) -> bool:
        return have_same_rows(projected(one, columns), projected(other, columns))

    def is_drawn(index: int) -> bool:
        # Two draws of a small number may well be the same.
        new = set(projected(one, [index])) - set(projected(before, [index]))
        return shape.columns[index].random and bool(new)

    kept = [i for i in range(len(shape.columns)) if agree([i]) and not is_drawn(i)]
    return kept if kept and agree(kept) else []


def in_key_order(rows: Sequence[Row], shape: ResultShape) -> list[Row]:
    """Sort a table, so that its file changes only when its rows do."""

    def order(row: Row) -> list[tuple[object, ...]]:
        cells = (row[index] for index in (*shape.key, *range(len(row))))
        return [(cell if type(cell) is int else 0, str(cell)) for cell in cells]

    return sorted(rows, key=order)


def write_part(part: Part, path: Path, case: Case) -> str:
    """Write what can be written, and return the note that says what that was."""
    advice = "" if case.now else _CLOCK_ADVICE
    if not part.steady:
        return f"not recorded, since the rows differ from run to run{advice}"
    names = part.shape.column_names
    rows = projected(normalise_rows(part.rows, part.shape.columns), part.steady)
    write_rows(path, [names[index] for index in part.steady], rows, case.null_marker)
    if case.folder:
        case.files.add(path)
    if left_out := [f"'{name}'" for index, name in enumerate(names) if index not in part.steady]:
        without = f"without what differs from run to run: {', '.join(left_out)}"
        return f"recorded from {part.origin}, {without}{advice}"
    return f"recorded from {part.origin}"
