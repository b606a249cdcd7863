"""Gives a column's cells their type, many at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Context, Decimal
from itertools import repeat

from sqlparity._core.tables import Column
from sqlparity._core.types import INTEGER_BITS, Kind, Row, SqlType, Value
from sqlparity._suite.csv.dumps import NULL, Dump, unescaped
from sqlparity._suite.csv.records import QUOTED
from sqlparity._suite.typed_text.numbers import POINT, DecimalMarks
from sqlparity._suite.typed_text.parsing import parse_value, shown

_ISO_DATE = r"\d{4}-\d\d-\d\d"
_THREE_DECIMALS = re.compile(r"\.\d{3}(?!\d)")
_WIDE = Context(prec=1000)


@dataclass(frozen=True)
class _Shortcut:
    """A type's plainest spelling, which built-in functions read just as `parse_value` does."""

    pattern: str
    read: Callable[[Iterable[str]], Iterator[Value]]


class CellReader:
    """Reads the cells of one column. Its `ValueError` does not name the cell's place."""

    def __init__(
        self, column: Column, null_marker: str, marks: DecimalMarks, dump: Dump | None = None
    ) -> None:
        self.column = column
        self._marks = marks
        self._keeps_spaces = holds_text(column)
        self._nulls = {"", null_marker}
        if dump:
            self._nulls = {NULL} if self._keeps_spaces else {NULL, *self._nulls}
        self._has_escapes = bool(dump and dump.has_escapes)
        self._shortcut = _shortcut(column.type)

    def read(self, cell: str) -> Value:
        if (cell if self._keeps_spaces else cell.strip()) in self._nulls:
            if self.column.nullable:
                return None
            raise ValueError(f"column '{self.column.name}' is NOT NULL, but this cell is NULL")
        text = cell.removeprefix(QUOTED)
        try:
            plain = unescaped(text) if self._has_escapes else text
            return parse_value(plain, self.column.type, self._marks)
        except ValueError as error:
            advice = "; for NULL, leave out the quotes" if text != cell else ""
            message = f"column '{self.column.name}': {shown(text)} {error}{advice}"
            raise ValueError(message) from None

    def read_all(self, cells: Sequence[str]) -> Iterable[Value]:
        """Where cells repeat, read each once, which also lets equal values share their memory."""
        distinct = set(cells)
        values = {null: self.read(null) for null in self._nulls & distinct}
        distinct -= self._nulls
        if not values and len(distinct) > len(cells) // 2:
            return self._read_values(cells)
        others = list(distinct)
        values.update(zip(others, self._read_values(others), strict=True))
        return map(values.__getitem__, cells)

    def _read_values(self, cells: Sequence[str]) -> Sequence[Value]:
        joined = QUOTED.join(cells) + QUOTED
        is_free = self._keeps_spaces and not self.column.type.is_carried
        if is_free and not (self._has_escapes and "\\" in joined):
            limit = self.column.type.length
            fits = limit is None or max(map(len, cells), default=0) <= limit
            if fits and joined.count(QUOTED) == len(cells):
                return cells
        elif self._shortcut and self._is_plain(joined, self._shortcut.pattern):
            with suppress(ValueError):
                return list(self._shortcut.read(cells))
        return [self.read(cell) for cell in cells]

    def _is_plain(self, joined: str, pattern: str) -> bool:
        if not re.fullmatch(f"(?:{pattern}{QUOTED})*+", joined, re.ASCII):
            return False
        may_be_thousands = self.column.type.is_number and _THREE_DECIMALS.search(joined)
        return not may_be_thousands or self._marks.settle(".") == "."


def typed_rows(columns: Sequence[Column], rows: Sequence[tuple[str | None, ...]]) -> list[Row]:
    """Read rows whose values PostgreSQL has cast to text."""
    if not (columns and rows):
        return list(rows)
    return list(zip(*map(_typed_cells, columns, zip(*rows, strict=True)), strict=True))


def _typed_cells(column: Column, cells: Sequence[str | None]) -> Iterator[Value]:
    def read(text: str) -> Value:
        try:
            return parse_value(text, column.type)
        except ValueError:
            # Such as an infinite date, whose column only PostgreSQL holds.
            return text

    # To a `CellReader`, empty text is NULL.
    texts = [text for text in set(cells) if text]
    try:
        values = list(CellReader(column, "", POINT).read_all(texts))
    except ValueError:
        values = list(map(read, texts))
    by_text: dict[str | None, Value] = {None: None, "": read("")}
    by_text.update(zip(texts, values, strict=True))
    return map(by_text.__getitem__, cells)


def holds_text(column: Column) -> bool:
    """Say whether any cell at all could be a value of the column."""
    return column.type.is_text or column.type.is_carried or column.type.kind is Kind.UNKNOWN


def _shortcut(sql_type: SqlType) -> _Shortcut | None:
    if sql_type.is_integer:
        safe_digits = len(str(1 << INTEGER_BITS[sql_type.kind] - 1)) - 1
        return _Shortcut(rf"-?\d{{1,{safe_digits}}}+", lambda cells: map(int, cells))
    if sql_type.is_float:
        return _Shortcut(r"-?\d{1,30}+(?:\.\d{1,30}+)?", lambda cells: map(float, cells))
    if sql_type.kind is Kind.DECIMAL:
        return _decimal_shortcut(sql_type.precision, sql_type.scale or 0)
    if sql_type.kind is Kind.DATE:
        return _Shortcut(_ISO_DATE, lambda cells: map(date.fromisoformat, cells))
    if sql_type.kind not in (Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        return None
    digits = min(6, 6 if sql_type.precision is None else sql_type.precision)
    pattern = rf"{_ISO_DATE}[ T](?:[01]\d|2[0-3]):\d\d:\d\d"
    pattern += rf"(?:\.\d{{1,{digits}}})?" if digits else ""
    if sql_type.kind is Kind.TIMESTAMP:
        return _Shortcut(pattern, lambda cells: map(datetime.fromisoformat, cells))
    return _Shortcut(
        pattern + r"(?:Z|\+00(?::00)?)?",
        lambda cells: (datetime.fromisoformat(cell).replace(tzinfo=UTC) for cell in cells),
    )


def _decimal_shortcut(precision: int | None, scale: int) -> _Shortcut | None:
    if precision is None:
        return _Shortcut(r"-?\d{1,99}+(?:\.\d{1,99}+)?", lambda cells: map(Decimal, cells))
    if not 0 <= scale < precision <= _WIDE.prec:
        return None
    unit = Decimal(1).scaleb(-scale)
    return _Shortcut(
        rf"-?\d{{1,{precision - scale}}}+(?:\.\d{{0,{scale}}}+)?",
        lambda cells: map(_WIDE.quantize, map(Decimal, cells), repeat(unit)),
    )
