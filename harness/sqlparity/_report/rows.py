"""A query's rows as `sqlparity query` prints them."""

from collections.abc import Iterator, Sequence
from itertools import count

from sqlparity._core.shapes import ResultColumn
from sqlparity._core.types import Row, plain
from sqlparity._report.spelling import json_value, printable


def json_lines(columns: Sequence[ResultColumn], rows: Sequence[Row]) -> Iterator[str]:
    """Yield an array with an object a row. A repeated name gets `_2`, so that no value is lost."""
    keys: list[str] = []
    names = {column.name for column in columns}
    for column in columns:
        spare = (key for n in count(2) if (key := f"{column.name}_{n}") not in {*names, *keys})
        keys.append(next(spare) if column.name in keys else column.name)
    yield "["
    for number, row in enumerate(rows, 1):
        comma = "," if number < len(rows) else ""
        yield f"  {json_value(dict(zip(keys, row, strict=True)))}{comma}"
    yield "]"


def table_lines(columns: Sequence[ResultColumn], rows: Sequence[Row]) -> Iterator[str]:
    """Yield aligned columns, with numbers to the right."""
    cells = [[_one_line(column.name) for column in columns]]
    cells += [[_one_line(plain(value)) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    aligners = [str.rjust if column.type.is_number else str.ljust for column in columns]
    for row in cells:
        parts = zip(aligners, row, widths, strict=True)
        yield "  ".join(align(text, width) for align, text, width in parts).rstrip()


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
