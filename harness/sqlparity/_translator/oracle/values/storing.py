"""Making a value fit a type: on assignment, and in CAST."""

from dataclasses import replace
from decimal import Decimal

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.text import Sql, sql, string
from sqlparity._translator.common.values import Value, raising
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.conversions import (
    as_date,
    as_local,
    as_numeric,
    as_text,
    converted,
)
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family, known

_TOO_LONG = "value too large for column"


def assigned(site: Site, value: Value, column: Value) -> Value:
    """Do what PostgreSQL would not do by itself when it stores a value."""
    if value.is_null:
        return value
    value = converted(site, value, column)
    match family(column):
        case Family.NUMBER if column.held.kind is Kind.BOOLEAN:
            return value.wrapped("{} <> 0")
        case Family.NUMBER:
            return _rounded(site, value, column)
        case Family.TEXT:
            return _stored_text(site, value, column)
        case Family.RAW if (most := column.type.length) and (value.type.length or most + 1) > most:
            return raising(value, sql("length({}) > {}", value, most), _TOO_LONG)
        case Family.MOMENT:
            return _moment(site, value, column)
        case Family.DAYS | Family.MONTHS:
            site.assume(assumptions.INTERVAL_DIGITS, value)
    return value


def cast(site: Site) -> Value:
    """sqlrf/CAST.html"""
    target = types.declared(site.node.args["to"], "", site.scope.context)
    given = site.value("this")
    value = converted(site, given, target)
    match family(target):
        case _ if value.is_null:
            pass
        case Family.TEXT:
            return _cast_text(site, given, target)
        case Family.MOMENT if target.type.name == "date":
            return as_date(site, value)
        case Family.MOMENT:
            value = _moment(site, value, target)
        case Family.DAYS | Family.MONTHS:
            site.assume(assumptions.INTERVAL_DIGITS, value)
        case Family.NUMBER if not target.held.is_float:
            value = _rounded(site, value, target)
            sizes = (value.held.precision, value.held.scale)
            if value.held.precision and sizes == (target.type.precision, target.type.scale):
                return replace(value, type=target.type)
    is_alike = value.held.kind is target.held.kind and target.held.precision is None
    result = value if is_alike else value.wrapped(f"{{}}::{target.held}")
    is_inexact = known(value).is_inexact and target.type.scale is None
    zone = known(value).zone * (target.type.name == types.ZONED)
    type_ = replace(known(target), is_inexact=is_inexact, zone=zone)
    return replace(result, type=type_, held=target.held)


def _rounded(site: Site, value: Value, target: Value) -> Value:
    """An integer type rounds as NUMBER does, but is wider than the precision."""
    precision, scale = target.type.precision, target.type.scale or 0
    if digits := known(target).digits:
        if value.type.precision and value.type.precision <= digits:
            return value
        mask = string(f"9.{'9' * (digits - 1)}EEEE")
        return as_numeric(site, value).wrapped("to_char({}, {})::numeric", mask)
    if precision is None:
        return value
    site.needs_digits(value)
    if scale < 0:
        value = value.wrapped("round({}::numeric, {})", scale)
    limit = Decimal(10) ** (precision - scale)
    if scale > precision:
        return raising(value, sql(f"abs(round({{}}, {scale})) >= {limit:f}", value), "too large")
    exact = SqlType(Kind.DECIMAL, precision=precision - min(scale, 0), scale=max(scale, 0))
    most = types.bound(value)
    is_checked = (target.held.precision, target.held.scale) == (exact.precision, exact.scale)
    has_room = most is not None and most < limit and not value.held.is_float and scale >= 0
    if is_checked or (has_room and (target.held.is_integer or types.is_whole(value))):
        return value
    return replace(value.wrapped(f"{{}}::{exact}"), held=exact)


def _fits(text: Value, target: Value) -> bool:
    room, length = target.type.length, text.type.length
    if target.type.counts_bytes:
        length = types.size(text)
    elif isinstance(text.constant, str):
        length = len(text.constant)
    return room is None or (length is not None and length <= room)


def _stored_text(site: Site, value: Value, column: Value) -> Value:
    if value.held.kind is Kind.CHAR and column.held.kind is not Kind.CHAR:
        value = as_text(site, value)
    if value.type.name == "clob" and column.type.name != "clob":
        value = types.never_empty(value)
    if _fits(value, column):
        return value
    if value.constant is not None:
        return raising(value, Sql("TRUE"), _TOO_LONG)
    site.assume(assumptions.STORED_TEXT, value)
    return value


def _cast_text(site: Site, given: Value, target: Value) -> Value:
    """Text is cut to the length; anything else must fit."""
    value, room = as_text(site, given), target.type.length
    if room and not _fits(value, target):
        if family(given) is not Family.TEXT:
            value = raising(value, sql("length({}) > {}", value, room), "value out of range")
        elif target.type.counts_bytes and not types.is_ascii(value):
            site.assume(assumptions.ASCII_TEXT, value)
    return replace(value.wrapped(f"{{}}::{target.held}"), type=target.type, held=target.held)


def _moment(site: Site, value: Value, target: Value) -> Value:
    """PostgreSQL would round to a DATE's seconds, and convert in the session's zone."""
    if target.type.name == "date":
        return as_date(site, value)
    return as_local(site, value) if target.type.name == "timestamp" else value


def rezoned(site: Site, value: Value, zone: Value, *, is_local: bool) -> Value:
    """Show a timestamp in a zone. One that `is_local` is a time there, as for FROM_TZ."""
    spelt = constants.zone_of(site, site.written(zone, "time zone"))
    if is_local or value.held.kind is not Kind.TIMESTAMPTZ:
        value = value.wrapped("{} AT TIME ZONE {}", spelt if is_local else "'UTC'")
    type_ = types.Known(types.ZONED, precision=value.type.precision, zone=spelt)
    return replace(value, type=type_, held=SqlType(Kind.TIMESTAMPTZ))
