"""Brings each driver's spelling of a value to one form, by the source column's type.

A value of the wrong kind is left as it is, so that `'11'` never becomes equal to 11.
"""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any
from uuid import UUID

from sqlparity._core.shapes import HALF_A_CENT, LARGEST_WITH_CENTS, WIDEST_RELATIVE, Rounding
from sqlparity._core.types import INTEGER_BITS, Json, Kind, Row, SqlType, Value, shortest_real
from sqlparity._syntax.carried.array_text import split_bounds
from sqlparity._syntax.carried.json_text import read_json, write_json
from sqlparity._syntax.carried.values import held_text
from sqlparity._syntax.intervals import Interval
from sqlparity._syntax.spooled import SpooledRows

Normaliser = Callable[[Any], Any]

_NUMBERS = (int, float, Decimal)
_ALWAYS_HASHABLE = frozenset({str, int, type(None)})
_FEWEST_ROUNDED_DECIMALS = 2
_FEWEST_TRUNCATED_DECIMALS = 4
# Containers compare by identity first, so one shared object makes NaN equal to itself.
_NAN = float("nan")


def normaliser(column_type: SqlType, in_any_order: bool = False) -> Normaliser:
    """Return the function that gives a column's values their one hashable form."""
    if column_type.is_carried:
        return partial(_sorted_array if in_any_order else _carried, column_type.bare)
    return _NORMALISERS.get(column_type.kind, _hashable)


def with_null_for_empty(rows: Sequence[Row], types: Sequence[SqlType]) -> Sequence[Row]:
    """Put NULL for each empty text, as Oracle does. The padding of a char is no part of it."""

    def held(value: Value, column_type: SqlType) -> Value:
        return None if column_type.is_text and normaliser(column_type)(value) == "" else value

    if isinstance(rows, SpooledRows) and len(rows.fields) == len(types):
        return rows.converted(f"held as {types}", [partial(held, column_type=t) for t in types])
    return [(*map(held, row, types), *row[len(types) :]) for row in rows]


def is_close(expected: object, actual: object, rounding: Rounding) -> bool:
    """Say whether two numbers lie within a column's rounding of each other."""
    if not (measured := _gap_and_size(expected, actual)):
        return False
    gap, size = measured
    if gap <= rounding.residue:
        return True
    if gap >= Decimal(str(HALF_A_CENT)) and size < LARGEST_WITH_CENTS:
        return False
    absolute = min(Decimal(rounding.absolute), Decimal(WIDEST_RELATIVE) * size)
    return gap <= max(Decimal(rounding.relative) * size, absolute)


def is_within(expected: object, actual: object, tolerance: float) -> bool:
    """Say whether two numbers differ by no more than a fraction of the larger."""
    measured = _gap_and_size(expected, actual)
    return measured is not None and measured[0] <= Decimal(tolerance) * measured[1]


def is_cut_from(written: object, actual: object, is_computed: bool) -> bool:
    """Say whether a number, with the decimals that it was written with, is another cut short.

    Only a value that `is_computed`, as a quotient is, can have digits without end. Others are not
    truncated, nor are they cut in a float, which may have lost its last zeros.
    """
    if not (isinstance(actual, _NUMBERS) and is_within(written, actual, WIDEST_RELATIVE)):
        return False
    is_spelt, number = isinstance(written, Decimal), Decimal(str(written))
    decimals = -int(number.as_tuple().exponent)
    unit, lost = Decimal(1).scaleb(-decimals), abs(Decimal(str(actual))) - abs(number)
    if (is_spelt or is_computed) and decimals >= _FEWEST_ROUNDED_DECIMALS and abs(lost) <= unit / 2:
        return True
    return is_spelt and is_computed and decimals >= _FEWEST_TRUNCATED_DECIMALS and 0 <= lost < unit


def _gap_and_size(expected: object, actual: object) -> tuple[Decimal, Decimal] | None:
    if not (isinstance(expected, _NUMBERS) and isinstance(actual, _NUMBERS)):
        return None
    left, right = Decimal(expected), Decimal(actual)
    if not (left.is_finite() and right.is_finite()):
        return None
    return abs(left - right), max(abs(left), abs(right))


def _hashable(value: object) -> object:
    if type(value) in _ALWAYS_HASHABLE:
        return value
    if isinstance(value, _NUMBERS):
        return value if value == value else _NAN
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    if isinstance(value, dict):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    return value


def _boolean(value: object) -> object:
    return bool(value) if isinstance(value, _NUMBERS) and value in (0, 1) else _hashable(value)


def _integer(value: object) -> object:
    if type(value) is int:
        return value
    if isinstance(value, float | Decimal) and math.isfinite(value) and value == int(value):
        return int(value)
    return _hashable(value)


def _decimal(value: object) -> object:
    # The shortest spelling of a float is the decimal that it was made from.
    return _hashable(Decimal(repr(value)) if isinstance(value, float) else value)


def _double(value: object) -> object:
    return _hashable(float(Decimal(value)) if isinstance(value, (int, Decimal)) else value)


def _real(value: object) -> object:
    # Drivers widen the same four bytes to different doubles: 0.1, or 0.10000000149.
    widened = _double(value)
    if not isinstance(widened, float) or not math.isfinite(widened):
        return widened
    try:
        return shortest_real(widened)
    except OverflowError:
        return widened


def _char(value: object) -> object:
    # The padding of char(n) is not part of its value in PostgreSQL.
    return value.rstrip(" ") if isinstance(value, str) else _hashable(value)


def _date(value: object) -> object:
    moment = _timestamp(value)
    if isinstance(moment, datetime) and moment.time() == time():
        return moment.date()
    return moment


def _timestamp(value: object) -> object:
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    return datetime.combine(value, time()) if isinstance(value, date) else _hashable(value)


def _time(value: object) -> object:
    # Oracle has no time of day, and holds one as an interval since midnight.
    if isinstance(value, timedelta) and timedelta() <= value < timedelta(days=1):
        return (datetime.min + value).time()
    return _hashable(value)


def _interval(value: object) -> object:
    # SQL Server has no interval, and holds one as its microseconds.
    if type(value) is int and abs(value) < 2**63:
        value = timedelta(microseconds=value)
    return Interval.of(value) if isinstance(value, timedelta) else _hashable(value)


def _uuid(value: object) -> object:
    try:
        if isinstance(value, str):
            return UUID(value)
        if isinstance(value, bytes):
            return UUID(bytes=value)
    except ValueError:
        pass
    return _hashable(value)


def _carried(column_type: SqlType, value: object) -> object:
    try:
        if column_type.element and column_type.element.is_json and _has_bare_json(value):
            return value
        return None if value is None else held_text(value, column_type)
    except ValueError:
        return _hashable(value)


def _has_bare_json(array: object) -> bool:
    """A case may give an element as JSON itself, but a port must give it as a string of that."""
    if not (isinstance(array, str) and split_bounds(array)[1].lstrip().startswith("[")):
        return False
    items = [read_json(array)]
    for each in items:
        items += each if isinstance(each, list) else []
    return not all(each is None or isinstance(each, str | list) for each in items)


def _sorted_array(column_type: SqlType, value: object) -> object:
    text = _carried(column_type, value)
    is_array = isinstance(text, Json) and text.startswith("[")
    return write_json(sorted(read_json(str(text)), key=write_json)) if is_array else text


_NORMALISERS: dict[Kind, Normaliser] = {
    Kind.BOOLEAN: _boolean,
    **dict.fromkeys(INTEGER_BITS, _integer),
    Kind.DECIMAL: _decimal,
    Kind.REAL: _real,
    Kind.DOUBLE: _double,
    Kind.CHAR: _char,
    Kind.DATE: _date,
    Kind.TIME: _time,
    Kind.TIMESTAMP: _timestamp,
    Kind.TIMESTAMPTZ: _timestamp,
    Kind.INTERVAL: _interval,
    Kind.UUID: _uuid,
}
