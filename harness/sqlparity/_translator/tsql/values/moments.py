"""Conversions to and from dates and times."""

from dataclasses import replace

from sqlparity._core.types import Kind
from sqlparity._translator.common.text import string
from sqlparity._translator.common.values import SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.date_formats import reading_form
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import (
    DATETIME,
    DATETIME2,
    NUMBERS,
    Family,
    cast,
    counts_days,
    decimals_of_second,
    family,
    held_as,
)

DAY_ZERO = "TIMESTAMP '1900-01-01'"
# A `datetime` counts in ticks of 1/300 s.
_TO_TICKS = (
    "(TIMESTAMP 'epoch' + floor(extract(epoch FROM {}) * 300 + 0.5) / 300 * interval '1 second')"
    "::timestamp(3)"
)
_ROOM_FOR_A_FRACTION = len("00:00:00.000")


def days(value: Value, at: Site) -> Value:
    at.assume(assumptions.DATETIME_THIRDS, value)
    return at.make(types.DECIMAL, f"extract(epoch FROM {{}} - {DAY_ZERO}) / 86400", value)


def assume_range(value: Value, at: Site) -> None:
    """PostgreSQL has dates that the source has not, but none is near the clock's."""
    if value.columns or value.parameters:
        at.assume(assumptions.VALUE_RANGE, value)


def local(value: Value, at: Site) -> Value:
    """Return a value whose own date and time of day can be read."""
    if value.type.name == "datetimeoffset":
        instead = "say AT TIME ZONE just here, or keep the offset in a column of its own"
        raise at.refuse("PostgreSQL does not keep the offset of a datetimeoffset", instead)
    return value


def converted(
    value: Value, target: SourceType, at: Site, style: int | None = None, *, loose: bool = False
) -> Value:
    given = family(value.type)
    if given is Family.TEXT:
        value = _of_text(value, target, at, style)
    elif given in NUMBERS and counts_days(target):
        is_whole = given is Family.INTEGER
        type_ = target if is_whole else DATETIME2
        at.assume(assumptions.VALUE_RANGE, value)
        value = at.make(type_, DAY_ZERO + " + {} * interval '1 day'", value)
    elif given is Family.BINARY:
        raise at.refuse(f"these bytes as a {target.name} are not translated", "write it as text")
    elif given is not Family.MOMENT or {value.type.name, target.name} == {"date", "time"}:
        raise at.invalid(f"{value.type.name} cannot be converted to {target.name}")
    if target.name != "datetimeoffset":
        local(value, at)
    if value.type.name == "time" and target.name != "time":
        value = at.make(replace(value.type, name="datetime2"), "DATE '1900-01-01' + {}", value)
    if counts_days(target):
        return _to_old(value, target, at, loose=loose)
    return _to_new(value, target, at, loose=loose)


def _of_text(value: Value, target: SourceType, at: Site, style: int | None) -> Value:
    at.assume(assumptions.DATE_TEXT, value)
    read = target if target.name in ("date", "time", "datetimeoffset") else DATETIME2
    if read == DATETIME2 and (value.type.length or _ROOM_FOR_A_FRACTION) < _ROOM_FOR_A_FRACTION:
        read = replace(read, precision=0)
    blank = "'00:00'" if target.name == "time" else "'1900-01-01'"
    template = f"{{0}}::{held_as(read)}"
    if form := reading_form(style, at):
        template = f"to_timestamp({{0}}, {{1}})::{held_as(read)}"
    template = f"CASE WHEN rtrim({{0}}) = '' THEN {blank} ELSE {template} END"
    return at.make(read, template, value, string(f"{form} HH24:MI:SS.US"))


def _to_old(value: Value, target: SourceType, at: Site, *, loose: bool) -> Value:
    """Convert to `datetime` or `smalldatetime`."""
    given = value.type
    if given.name not in (target.name, "smalldatetime"):
        assume_range(value, at)
    if given.name == "date":
        return replace(value, type=target) if loose else at.make(target, "{}::timestamp", value)
    if target.name == "smalldatetime" and given.name != target.name:
        # A finer type is rounded to a tick first, which may add half of one.
        half = string("30 seconds" if given == DATETIME else "30.001667 seconds")
        return at.make(target, "date_trunc('minute', {} + interval {})", value, half)
    if counts_days(given) or decimals_of_second(given) <= 2:
        return replace(value, type=target)
    return at.make(target, _TO_TICKS, value)


def _to_new(value: Value, target: SourceType, at: Site, *, loose: bool) -> Value:
    """Convert to `date`, `time`, `datetime2` or `datetimeoffset`."""
    held, decimals = held_as(target), decimals_of_second(target)
    if value.type == DATETIME and decimals >= 3:
        at.assume(assumptions.DATETIME_THIRDS, value)
    if held.kind is Kind.TIMESTAMPTZ and value.type.name != target.name:
        value = at.make(
            replace(target, precision=decimals_of_second(value.type)),
            "{}::timestamp AT TIME ZONE 'UTC'",
            value,
        )
    is_rounded = target.name != "date" and min(decimals_of_second(value.type), 6) > decimals
    is_widened = loose and held.kind is Kind.TIMESTAMP
    if not is_rounded and (value.held.kind is held.kind or is_widened):
        return replace(value, type=target)
    result = cast(value, target)
    if is_rounded and target.name == "time":
        # PostgreSQL would round up to 24:00.
        last = string("23:59:59" + f".{'9' * decimals}" * bool(decimals))
        return at.make(target, "CASE {0} WHEN '24:00' THEN {1} ELSE {0} END", result, last)
    return result
