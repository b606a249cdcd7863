"""Renders rows as sqllogictest does, and says how they differ from a record's results."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain, zip_longest

from sqlparity._core.results import Difference
from sqlparity._core.types import Row, Value
from sqlparity._suite.sqllogictest.records import Hashed, QueryRecord, SortMode
from sqlparity._suite.typed_text.parsing import shown, to_text

_SHOWN_ROWS = 10
_BOOLEAN_SPELLINGS = (("false", "true"), ("f", "t"), ("False", "True"))
_SHORT_REAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,2})?")

_Cells = tuple[str, ...]


def render(record: QueryRecord, rows: Sequence[Row]) -> list[_Cells]:
    """Return rows of the record's width as text, sorted as it asks."""
    spell = _speller(record)
    return _arranged([tuple(map(spell, row, record.types)) for row in rows], record.sort)


def result_hash(record: QueryRecord, rows: Sequence[Row]) -> Hashed:
    """Return the hash that all queries of one label must share."""
    values = list(chain.from_iterable(render(record, rows)))
    text = "\n".join([*values, ""])
    return Hashed(len(values), hashlib.md5(text.encode(), usedforsecurity=False).hexdigest())


def difference(record: QueryRecord, rows: Sequence[Row]) -> Difference | None:
    """Compare rows with the record's results. Labels are left to the caller and `result_hash`."""
    width = len(record.types)
    if rows and len(rows[0]) != width:
        return Difference(f"the record has {width} columns, but the query returned {len(rows[0])}")
    if record.expected is None:
        return None
    if isinstance(record.expected, Hashed):
        found = result_hash(record, rows)
        summary = f"expected {record.expected}, but got {found}"
        return None if found == record.expected else Difference(summary)
    actual = render(record, rows)
    readings = _readings(record, record.expected)
    if actual in readings or _same_lines(actual, record.expected):
        return None
    return _explain(readings[0], actual)


def _speller(record: QueryRecord) -> Callable[[Value, str], str]:
    """Listed results may spell booleans as words, and keep the letters that a hash would lose."""
    listed = " ".join(record.expected) if isinstance(record.expected, tuple) else ""
    words = set(listed.split())
    booleans = next((pair for pair in _BOOLEAN_SPELLINGS if words.intersection(pair)), ("0", "1"))

    def spell(value: Value, letter: str) -> str:
        if type(value) is int and letter == "I":
            return str(value)
        if value is None:
            return "NULL"
        if isinstance(value, bool) and letter in "TB":
            return booleans[value]
        if isinstance(value, int | float | Decimal) and Decimal(value).is_finite():
            if letter == "I":
                return str(int(value))
            if letter == "R":
                return format(value if isinstance(value, float) else _as_real(value), ".3f")
        text = to_text(value)
        if not listed.isascii():
            return re.sub(r"[\x00-\x1f\x7f]", "@", text) or "(empty)"
        return re.sub(rb"[^ -~]", b"@", text.encode()).decode() or "(empty)"

    return spell


def _as_real(value: int | Decimal) -> float | Decimal:
    """Round as C's printf does a double, unless a double would lose digits that are shown."""
    return float(value) if -(10**12) < value < 10**12 else Decimal(value)


def _arranged(rows: list[_Cells], sort: SortMode) -> list[_Cells]:
    if sort is SortMode.VALUES:
        return [(value,) for value in sorted(chain.from_iterable(rows))]
    return sorted(rows) if sort is SortMode.ROWS else rows


def _readings(record: QueryRecord, lines: Sequence[str]) -> list[list[_Cells]]:
    """Return the rows that the lines can stand for: a row a line, or else a value a line."""
    width = len(record.types)
    layouts = [[tuple(lines[at : at + width]) for at in range(0, len(lines), width)]]
    by_row = [tuple(line.split("\t") if "\t" in line else line.split()) for line in lines]
    if width > 1 and all(len(row) == width for row in by_row):
        layouts.insert(0, by_row)
    if record.sort is not SortMode.VALUES:
        layouts = [[tuple(map(_padded, row, record.types)) for row in rows] for rows in layouts]
    return [_arranged(rows, record.sort) for rows in layouts]


def _padded(text: str, letter: str) -> str:
    return format(Decimal(text), ".3f") if letter == "R" and _SHORT_REAL.fullmatch(text) else text


def _same_lines(actual: list[_Cells], lines: Sequence[str]) -> bool:
    """Match a row a line where values hold spaces, so that the lines cannot be cut up."""
    return [" ".join(row) for row in actual] == list(lines)


def _explain(expected: list[_Cells], actual: list[_Cells]) -> Difference:
    missing = list((Counter(expected) - Counter(actual)).elements())
    extra = list((Counter(actual) - Counter(expected)).elements())
    if missing or extra:
        summary = f"{len(missing)} missing and {len(extra)} extra of {len(expected)} expected rows"
    else:
        pairs = enumerate(zip_longest(expected, actual), 1)
        number, (wanted, found) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
        summary = (
            f"the right rows in the wrong order: row {number} is {shown(' '.join(found))}, "
            f"not {shown(' '.join(wanted))}"
        )
    width = max(map(len, missing + extra), default=0)
    return Difference(
        summary,
        tuple(str(number) for number in range(1, width + 1)),
        tuple(row + ("",) * (width - len(row)) for row in missing[:_SHOWN_ROWS]),
        tuple(extra[:_SHOWN_ROWS]),
        len(missing),
        len(extra),
    )
