"""Holds a native query's outcome to its reference and its expected files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlparity._compare.across import has_many_places
from sqlparity._compare.rows import compare_rows
from sqlparity._core.results import Difference
from sqlparity._core.sessions import ResultSet
from sqlparity._core.shapes import ResultColumn, ResultShape
from sqlparity._core.types import Kind, Row, SqlType
from sqlparity._runner.judging.differences import Mismatch, positions
from sqlparity._runner.judging.expectations import FROM_FILE
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.native.databases import NativeOutcome
from sqlparity._runner.native.ordering import BY_HIDDEN_KEYS, Order, order_of
from sqlparity._runner.native.trials import NativeTrial
from sqlparity._suite.csv.files import first_line_of
from sqlparity._suite.fixtures import expected_path, expected_table_paths, read_written
from sqlparity._suite.names import fold
from sqlparity._suite.typed_text.inference import type_of_values

FROM_REFERENCE = "the reference"
ORDER_UNKNOWN = (
    "the rows come in another order, which was not compared: the text does not show whether the"
    " statement that gave them has an ORDER BY"
)
# Oracle calls a column with no alias by its expression.
_PLAIN_NAME = re.compile(r"[^\W\d][\w #$]*")


@dataclass(frozen=True)
class Stated:
    """The rows that an `origin` gives for some columns of a table, or of the last set of rows."""

    table: str
    kept: Sequence[int]
    rows: Sequence[Row]
    origin: str


@dataclass
class Comparison:
    """What was found, what it was held to, and how many rows that came to.

    The outcome does not have what is `unmet`.
    """

    trial: NativeTrial
    outcome: NativeOutcome
    mismatches: list[Mismatch] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    origins: dict[str, None] = field(default_factory=dict)
    rows_compared: int = 0
    unmet: list[Stated] = field(default_factory=list)

    def of_rows(self) -> None:
        """Compare the last set of rows with the reference's, and with the expected file."""
        trial, transcript = self.trial, self.outcome.transcript
        path = expected_path(trial.case, trial.query.name, trial.set_number)
        origins = [FROM_REFERENCE] * has_reference(trial) + [FROM_FILE] * bool(path)
        if not origins:
            return
        self.origins |= dict.fromkeys(origins)
        if not (last := transcript.last_rows()):
            summary = f"no set of rows, where {' and '.join(origins)} would have one"
            self.mismatches.append(Mismatch(Difference(summary), summary))
            return
        if (count := len(transcript.gathered.results)) > 1:
            self.warnings.append(f"only the last of {count} sets of rows was compared")
        columns = typed_columns(trial, last, path)
        if FROM_REFERENCE in origins:
            stated = Stated("", range(len(columns)), self._reference_rows(columns), FROM_REFERENCE)
            self._compare(stated, last.rows, columns)
        if path:
            self._with_file(path, last.rows, columns)

    def of_tables(self) -> None:
        """Compare each table that has an expected file."""
        trial, after = self.trial, self.outcome.after
        if not has_table_files(trial):
            return
        paths = expected_table_paths(trial.case, trial.query.name, trial.set_number, after.tables)
        for table in (each for each in after.tables if each.name in paths):
            self.origins[FROM_FILE] = None
            columns = [ResultColumn(column.name, column.type) for column in table.columns]
            self._with_file(paths[table.name], after.all_of(table), columns, table.name)
        if others := [name for name in self.outcome.changed_tables if name not in paths]:
            self.warnings.append(f"the changes to {_listed(others)} were not compared")

    def _with_file(
        self, path: Path, rows: Sequence[Row], columns: Sequence[ResultColumn], table: str = ""
    ) -> None:
        trial = self.trial
        # As decimals, so that 2.5 differs from an integer 2, and a float keeps its last zeros.
        spelt = [replace(c, type=SqlType(Kind.DECIMAL)) if c.type.is_number else c for c in columns]
        written = read_written(path, spelt, trial.case, trial.workspace.notes)
        if not (table or self.outcome.reach.may_draw(trial.read.script.calls)):
            written.whole(columns)
        kept = positions(written.columns, [column.name for column in columns])
        if left_out := [column.name for n, column in enumerate(columns) if n not in kept]:
            self.warnings.append(f"{path.name} leaves out {_listed(left_out)}, so not compared")
        narrow = [columns[index] for index in kept]
        self._compare(Stated(table, kept, written.rows, FROM_FILE), projected(rows, kept), narrow)

    def _compare(
        self, stated: Stated, actual: Sequence[Row], columns: Sequence[ResultColumn]
    ) -> None:
        expected, table = stated.rows, stated.table
        transcript, tolerance = self.outcome.transcript, self.trial.case.tolerance
        names = [column.name for column in columns]
        order = Order()
        if not table:
            width = len(transcript.gathered.results[-1].columns)
            order = order_of(transcript.rows_from[-1], self.outcome.reach, names, width)
        fitted = tuple(_fitted(columns, expected, actual, tolerance))

        def differs(shape: ResultShape) -> Difference | None:
            return compare_rows(expected, actual, shape, tolerance, may_be_cut=True)

        self.rows_compared += len(expected)
        if not (difference := differs(ResultShape(fitted, order.ordering))):
            return
        is_of_order = not differs(ResultShape(fitted))
        if is_of_order and order.is_doubtful:
            self.warnings.append(ORDER_UNKNOWN)
            return
        place = f"table '{table}' afterwards: " if table else ""
        message = f"{place}{difference.summary} from {stated.origin}"
        if is_of_order and order.ordering == BY_HIDDEN_KEYS:
            message += "; rows that tie may be the cause, as not all sort keys are in the result"
        elif not is_of_order and not differs(ResultShape(tuple(map(_as_padded, fitted)))):
            message += "; only trailing spaces differ, and those of a char(n) count here"
        self.mismatches.append(Mismatch(replace(difference, table=table), message))
        self.unmet.append(stated)

    def _reference_rows(self, columns: Sequence[ResultColumn]) -> Sequence[Row]:
        trial, before = self.trial, self.outcome.before
        assert trial.topic.reference
        rows = trial.workspace.references.answer(
            trial.topic.reference,
            trial.query.name,
            before.tables,
            before.all_of,
            trial.params,
            columns,
            trial.limits,
            names_loosely=True,
        )
        return rows or []


def has_reference(trial: NativeTrial) -> bool:
    path, references = trial.topic.reference, trial.workspace.references
    return path is not None and references.is_defined(path, trial.query.name, trial.limits)


def has_table_files(trial: NativeTrial) -> bool:
    return any(table for _, table in trial.case.expected_files(trial.query.name))


def typed_columns(
    trial: NativeTrial, result: ResultSet, path: Path | None = None
) -> list[ResultColumn]:
    """Type columns by their values. One with no name takes that at its place in the file."""
    names = trial.names_of(result)
    if path and not all(map(_PLAIN_NAME.fullmatch, names)):
        header = first_line_of(path, len(names))
        for index, cell in enumerate(header):
            is_named = _PLAIN_NAME.fullmatch(names[index]) or fold(names[index]) in map(
                fold, header
            )
            names[index] = names[index] if is_named else cell
    return [
        ResultColumn(
            name or f"column_{index + 1}",
            type_of_values(row[index] for row in result.rows),
        )
        for index, name in enumerate(names)
    ]


def _fitted(
    columns: Sequence[ResultColumn],
    expected: Sequence[Row],
    actual: Sequence[Row],
    tolerance: float | None,
) -> Iterator[ResultColumn]:
    for index, column in enumerate(columns):
        is_decimal = column.type.kind is Kind.DECIMAL
        values = (row[index] for rows in (actual, expected) for row in rows)
        is_inexact = is_decimal and (tolerance is not None or any(map(has_many_places, values)))
        yield replace(column, inexact=is_inexact)


def _as_padded(column: ResultColumn) -> ResultColumn:
    return replace(column, type=SqlType(Kind.CHAR)) if column.type.is_text else column


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
