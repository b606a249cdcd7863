"""Brings rows from two type systems to one form. The expected side has no types but its values.

A value of another kind is left as it is, so that `'11'` never becomes 11, nor `''` NULL.
"""

import re
import struct
from collections.abc import Container, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlparity._compare.cells import normaliser
from sqlparity._compare.sides import Sides
from sqlparity._core.shapes import ACCUMULATED, ResultColumn, ResultShape, Rounding
from sqlparity._core.types import Kind, Row, SqlType, Value, shortest_real

Cells = Sequence[Any]

# A decimal with more places than these is taken for a quotient, whose last digits may differ.
_MOST_EXACT_PLACES = 12
# PostgreSQL gives a quotient 16 digits or more, and Oracle 38. SQL Server may stop at 13 places.
_OF_QUOTIENTS = 1e-14
_MOST_QUOTIENT_PLACES = 16
# What is left of an exact number after a division and a multiplication.
_OF_LAST_DIGITS = Rounding(relative=1e-15, residue=1e-16)
# In a number with more digits than these, that much could be one of its own.
_MOST_SAFE_DIGITS = 14
# How text says yes and no.
_FLAGS = [(s(yes), s(no)) for yes, no in ("YN", "TF", "10") for s in (str.upper, str.lower)]
_KINDS = {
    datetime: Kind.TIMESTAMP,
    time: Kind.TIME,
    timedelta: Kind.INTERVAL,
    UUID: Kind.UUID,
    bool: Kind.BOOLEAN,
    float: Kind.DOUBLE,
    Decimal: Kind.DECIMAL,
    int: Kind.BIGINT,
    str: Kind.TEXT,
}
# A datetime counts in 1/300 s, which drivers give as milliseconds.
_TICKS = {3333: 3000, 6666: 7000, 6667: 7000}
_MONEY = re.compile(r"-?\$[\d,]+\.\d\d")


def aligned(
    names: Sequence[str],
    expected: Sequence[Row],
    actual: Sequence[Row],
    types: Sequence[SqlType] | None,
    padded: Container[Value] = (),
    has_flags: bool = False,
) -> Sides:
    """Return both sides, normalised, with their shape. The `types` are those of the actual rows.

    `padded` are the values that the expected side stores in a char(n), with their padding.
    If it `has_flags`, its text such as `Y` and `N` may stand for the other side's booleans.
    """
    columns, ours, theirs = [], [], []
    for index, name in enumerate(names):
        given = types[index] if types else SqlType(Kind.UNKNOWN)
        left: Cells = [row[index] for row in expected]
        right: Cells = [row[index] for row in actual]
        if has_flags and given.kind is Kind.BOOLEAN:
            left = _as_booleans(left)
        common = _common_type(left, right, given, padded)
        right = [_as_meant(value, given, common.kind) for value in right]
        if common.kind is Kind.DOUBLE and (given.kind is Kind.REAL or _are_widened(left)):
            left, right = (list(map(narrowed, cells)) for cells in (left, right))
        if common.kind is Kind.TIMESTAMP:
            left, right = _in_milliseconds(left, right), _in_milliseconds(right, left)
        rounding = _rounding(left, right, given)
        columns.append(ResultColumn(name, common, bool(rounding), rounding or ACCUMULATED))
        ours.append(map(normaliser(common), left))
        theirs.append(map(normaliser(common), right))
    rows = (list(zip(*side, strict=True)) for side in (ours, theirs))
    return Sides(ResultShape(tuple(columns)), next(rows), next(rows))


def has_many_places(value: object) -> bool:
    """Tell a number whose last digits depend on who worked it out."""
    if isinstance(value, Decimal):
        return len(_digits(value)[1]) > _MOST_EXACT_PLACES
    return isinstance(value, float)


def _digits(value: object) -> tuple[str, str]:
    """Return those before and after the point, of an exact number."""
    if not isinstance(value, int | Decimal):
        return "", ""
    whole, _, fraction = f"{Decimal(value):f}".partition(".")
    return whole.lstrip("-0"), fraction.rstrip("0")


def _as_booleans(cells: Cells) -> Cells:
    for yes, no in _FLAGS:
        if all(each in (yes, no, None) for each in cells):
            return [each and each == yes for each in cells]
    return cells


def narrowed(value: Value) -> Value:
    """A driver gives the four-byte 0.1 as 0.10000000149011612."""
    return shortest_real(value) if isinstance(value, float) and _fits_real(value) else value


def _fits_real(number: float) -> bool:
    return abs(number) < 3.4e38 and struct.unpack("f", struct.pack("f", number))[0] == number


def _are_widened(cells: Cells) -> bool:
    floats = [each for each in cells if isinstance(each, float)]
    return all(map(_fits_real, floats)) and any(narrowed(each) != each for each in floats)


def _as_meant(value: object, given: SqlType, kind: Kind) -> object:
    """PostgreSQL's own `money` and `bit` come as text."""
    if not isinstance(value, str):
        return value
    if given.kind is Kind.BIT and value in ("0", "1"):
        return value == "1"
    is_money = given.kind is Kind.UNKNOWN and kind is not Kind.TEXT and _MONEY.fullmatch(value)
    return Decimal(re.sub("[$,]", "", value)) if is_money else value


def _common_type(left: Cells, right: Cells, given: SqlType, padded: Container[Value]) -> SqlType:
    classes = set(map(type, left))
    kinds = (kind for each, kind in _KINDS.items() if any(issubclass(c, each) for c in classes))
    kind = next(kinds, Kind.UNKNOWN)
    if given.is_json or given.kind is Kind.UUID:
        return given.bare
    if kind is Kind.TEXT and _is_padded(left, right, given, padded):
        return SqlType(Kind.CHAR)
    if kind is Kind.UNKNOWN and any(isinstance(each, datetime) for each in right):
        return SqlType(Kind.DATE)
    if kind is Kind.BIGINT and any(isinstance(each, float | Decimal) for each in right):
        return SqlType(Kind.DECIMAL)
    return SqlType(kind)


def _is_padded(left: Cells, right: Cells, given: SqlType, padded: Container[Value]) -> bool:
    """Tell the padding of a char(n) from spaces that are part of a value."""
    texts = {each for each in left if isinstance(each, str)}
    if not (spaced := [each for each in texts if each.endswith(" ")]):
        return False
    is_stored, lengths = all(each in padded for each in spaced), set(map(len, texts))
    if given.kind is Kind.CHAR:
        return is_stored or lengths == {given.length}
    return is_stored and not any(isinstance(each, str) and each.endswith(" ") for each in right)


def _in_milliseconds(cells: Cells, others: Cells) -> Cells:
    """Respell thirds of a hundredth, where the other side has only milliseconds."""
    if any(isinstance(each, datetime) and each.microsecond % 1000 for each in others):
        return cells

    def respelt(moment: datetime) -> datetime:
        hundredths, rest = divmod(moment.microsecond, 10_000)
        return moment.replace(microsecond=hundredths * 10_000 + _TICKS.get(rest, rest))

    return [respelt(each) if isinstance(each, datetime) else each for each in cells]


def _rounding(left: Cells, right: Cells, given: SqlType) -> Rounding | None:
    if any(isinstance(each, float) for each in left):
        return ACCUMULATED
    if given.kind is Kind.DECIMAL and given.precision:
        return None
    if any(map(has_many_places, left)):
        places = min(max(len(_digits(each)[1]) for each in left), _MOST_QUOTIENT_PLACES)
        return Rounding(relative=_OF_QUOTIENTS, residue=10.0**-places)
    if not any(map(has_many_places, right)):
        return None
    is_long = any(len("".join(_digits(each))) > _MOST_SAFE_DIGITS for each in left)
    return None if is_long else _OF_LAST_DIGITS
