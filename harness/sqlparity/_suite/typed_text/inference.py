"""The type that some values have, where nothing declares one."""

import math
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from struct import pack, unpack
from uuid import UUID

from sqlparity._core.types import Kind, SqlType, shortest_real

# Of several, the last holds the others.
_KINDS: dict[type, Kind] = {
    bool: Kind.BOOLEAN,
    int: Kind.INT,
    Decimal: Kind.DECIMAL,
    float: Kind.DOUBLE,
    date: Kind.DATE,
    datetime: Kind.TIMESTAMP,
    time: Kind.TIME,
    timedelta: Kind.INTERVAL,
    UUID: Kind.UUID,
    bytes: Kind.BYTEA,
}
_LARGEST_INT, _LARGEST_BIGINT, _LARGEST_REAL = 2**31 - 1, 2**63 - 1, 3.4e38
_MOST_DIGITS = 15


def type_of_values(values: Iterable[object]) -> SqlType:
    """Text goes with any other type, as it can spell one. With no value the type is unknown."""
    given = [value for value in values if value is not None]
    classes = set(map(type, given))
    kinds = [kind for each, kind in _KINDS.items() if each in classes]
    if not kinds:
        return SqlType(Kind.TEXT if any(isinstance(v, str) for v in given) else Kind.UNKNOWN)
    if kinds[-1] is Kind.INT:
        # An integer type goes one further below zero than above.
        largest = max(max(value, -value - 1) for value in given if isinstance(value, int))
        wide = Kind.BIGINT if largest <= _LARGEST_BIGINT else Kind.DECIMAL
        return SqlType(Kind.INT if largest <= _LARGEST_INT else wide)
    if kinds[-1] is Kind.DOUBLE and _are_widened([v for v in given if isinstance(v, float)]):
        return SqlType(Kind.REAL)
    has_zone = any(isinstance(value, datetime) and value.tzinfo for value in given)
    return SqlType(Kind.TIMESTAMPTZ if has_zone else kinds[-1])


def _are_widened(numbers: list[float]) -> bool:
    """A driver gives the four-byte 0.1 as 0.10000000149011612."""
    finite = [number for number in numbers if math.isfinite(number)]
    fit = all(abs(n) < _LARGEST_REAL and unpack("f", pack("f", n))[0] == n for n in finite)
    return fit and any(len(repr(n)) > _MOST_DIGITS and shortest_real(n) != n for n in finite)
