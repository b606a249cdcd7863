"""The usual traps of a migration. One is named only where the rows show it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from sqlparity._compare.rows import have_same_rows
from sqlparity._core.results import Difference
from sqlparity._core.types import Row
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.parts import Part

LETTER_CASE, TRAILING_SPACES = "letter case", "trailing spaces"
EMPTY_STRINGS, INTEGER_DIVISION, NULL_ORDER = "empty strings", "integer division", "NULL order"

_NUMBERS = (int, float, Decimal)


def traps_behind(original: Original, part: Part, difference: Difference) -> list[str]:
    """Say which traps a difference may be due to, each with what shows that."""
    pairs = zip(difference.missing, difference.extra, difference.paired, strict=False)
    cells = [(expected[i], got[i]) for expected, got, apart in pairs for i in apart]
    found = dict(reversed([trap for pair in cells for trap in _in_cells(original, *pair)]))
    if have_same_rows(part.sides.expected, part.sides.actual):
        found = dict(_in_order(original, part))
    elif not found:
        found = dict(_at_the_cut(part, difference)) or dict(_in_data(original))
    return [f"likely trap: {name} ({sign})" for name, sign in found.items()]


def _in_cells(original: Original, expected: Any, got: Any) -> Iterator[tuple[str, str]]:
    sign = f"the source has {_shown(expected)} and the port {_shown(got)}"
    if {expected, got} == {"", None}:
        yield EMPTY_STRINGS, sign
    elif isinstance(expected, str) and isinstance(got, str):
        if expected.rstrip(" ") == got.rstrip(" "):
            yield TRAILING_SPACES, sign
        elif expected.lower() == got.lower():
            yield LETTER_CASE, sign
    elif isinstance(expected, _NUMBERS) and isinstance(got, _NUMBERS):
        divides = not original.reached.words.isdisjoint({"/", "/=", "AVG"})
        whole, other = sorted((expected, got), key=abs)
        if divides and math.isfinite(other) and whole == math.trunc(other) != other:
            yield INTEGER_DIVISION, sign


def _in_order(original: Original, part: Part) -> Iterator[tuple[str, str]]:
    expected, actual, ordering = part.sides.expected, part.sides.actual, part.order.ordering
    keys = ordering.columns if ordering and ordering.columns else range(len(expected[0]))

    def sorted_by(rows: Sequence[Row], is_kept: Callable[[Any], bool]) -> list[Row]:
        found = (tuple(row[index] for index in keys) for row in rows)
        return [row for row in found if all(map(is_kept, row))]

    def is_given(value: object) -> bool:
        return value is not None

    if sorted_by(expected, is_given) == sorted_by(actual, is_given):
        yield NULL_ORDER, "only the rows with a NULL are out of place"
    elif original.ignores_case:
        one, other = next(pair for pair in zip(expected, actual, strict=True) if pair[0] != pair[1])
        for first, second in ((one[index], other[index]) for index in keys):
            is_text = isinstance(first, str) and isinstance(second, str)
            if is_text and (first < second) != (first.lower() < second.lower()):  # type: ignore
                yield LETTER_CASE, f"the source sorts {first!r} before {second!r}"


def _at_the_cut(part: Part, difference: Difference) -> Iterator[tuple[str, str]]:
    """Where the rows are cut short, NULLs that sort elsewhere bring other rows."""
    ordering = part.sides.shape.ordering
    if ordering and ordering.columns and difference.missing_count == difference.extra_count:
        key, rows = ordering.columns[0], (difference.missing, difference.extra)
        one, other = ({row[key] is None for row in side} for side in rows)
        is_same_row = any(len(apart) == 1 < len(rows[0][0]) for apart in difference.paired)
        if {*one, *other} == {True, False} and one.isdisjoint(other) and not is_same_row:
            yield NULL_ORDER, "only one side has rows that are sorted by a NULL"


def _in_data(original: Original) -> Iterator[tuple[str, str]]:
    """Look for text that only the source takes for equal, or for NULL."""
    stored, given = original.stored_texts, original.given_texts
    texts = sorted(stored | given)
    ignores_case = any(table.stored[i].ignores_case for table, i in original.text_columns)
    if ignores_case and (pair := _twins(texts, str.lower) or _like_twins(stored, given)):
        yield LETTER_CASE, "the source takes {!r} and {!r} for the same".format(*pair)
    if original.ignores_trailing_spaces:
        if pair := _twins(texts, lambda text: text.rstrip(" "), stored):
            yield TRAILING_SPACES, "the source takes {!r} and {!r} for the same".format(*pair)
        elif "LEN" in original.reached.words and (ends := [t for t in texts if t.endswith(" ")]):
            yield TRAILING_SPACES, f"LEN does not count those of {ends[0]!r}"
    elif "" in given:
        yield EMPTY_STRINGS, "the source takes '' for NULL"


def _twins(
    texts: Sequence[str], key: Callable[[str], str], stored: set[str] | None = None
) -> tuple[str, str] | None:
    seen: dict[str, str] = {}
    for text in texts:
        other = seen.setdefault(key(text), text)
        if other != text and (stored is None or {other, text} & stored):
            return other, text
    return None


def _like_twins(stored: set[str], given: set[str]) -> tuple[str, str] | None:
    for pattern in sorted(each for each in given if "%" in each):
        regex = ".*".join(re.escape(part).replace("_", ".") for part in pattern.split("%")[:4])
        for text in sorted(stored):
            if re.fullmatch(regex, text, re.IGNORECASE) and not re.fullmatch(regex, text):
                return pattern, text
    return None


def _shown(value: object) -> str:
    return "NULL" if value is None else repr(value[:40]) if isinstance(value, str) else str(value)
