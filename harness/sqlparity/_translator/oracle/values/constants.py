"""Oracle's constants, and its clocks (sqlrf/Literals.html)."""

import re
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from fractions import Fraction

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.text import Binding, Sql, string
from sqlparity._translator.common.values import BOOLEAN, NULL, SourceType, Value, computed
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import types
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Known

_ZONED = SqlType(Kind.TIMESTAMPTZ)
_SECOND = ("date_trunc('second', LOCALTIMESTAMP)", SourceType("date"), types.TIMESTAMP)
_NOW = ("CURRENT_TIMESTAMP", Known(types.ZONED, precision=6, zone="'UTC'"), _ZONED)
_CLOCKS = {
    "SYSDATE": _SECOND,
    "CURRENT_DATE": _SECOND,
    "SYSTIMESTAMP": _NOW,
    "CURRENT_TIMESTAMP": _NOW,
    "LOCALTIMESTAMP": ("LOCALTIMESTAMP", SourceType("timestamp", precision=6), types.TIMESTAMP),
}
_MOMENT = re.compile(
    r"\s*(\d{1,4})-(\d\d?)-(\d\d?)(?:\s+(\d\d?):(\d\d?):(\d\d?)(?:\.(\d{1,6})0*)?)?"
    r"\s*([-+]\d\d?:\d\d|UTC|[A-Z]\w+/[\w/]+)?\s*"
)
_UNITS = ("year", "month", "day", "hour", "minute", "second")
_LITERAL_DIGITS = 9
_LARGEST_EXPONENT = 125
_MOST_DIGITS = 40


def translated(site: Site) -> Value | None:
    """Translate a node, if it is a constant or a clock."""
    match node := site.node:
        case exp.Literal() if node.is_number:
            return read_number(site, node.name)
        case exp.Literal() | exp.National():
            return text(node.name)
        case exp.Boolean():
            return computed(node.sql(), type=SourceType("boolean"), held=BOOLEAN)
        case exp.Introducer():
            name = "binary_double" if node.name == "D" else "binary_float"
            return types.floating(site.value("expression"), name)
        case exp.DateStrToDate() | exp.TimeStrToTime():
            return _read_moment(site)
        case exp.Interval():
            return _read_interval(site)
        case exp.Var() if node.name in _CLOCKS:
            template, type_, held = _CLOCKS[node.name]
            return computed(template, type=type_, held=held)
    return None


def number(value: int | Decimal) -> Value:
    """Write a number, as an integer if it is whole."""
    written = f"{value:f}" if value != int(value) else str(int(value))
    scale = len(written.partition(".")[2])
    exact = value if scale else int(value)
    type_ = types.number_type(abs(int(value)), scale, least=int(value) - (value < int(value)))
    held = types.NUMERIC if scale else types.holder(max(abs(int(value)), 2**15))
    binding = Binding.SIGN if value < 0 else Binding.ATOM
    return Value(written, binding, type=type_, held=held, nullable=False, constant=exact)


def text(value: str) -> Value:
    """Write text, which compares as a CHAR does."""
    if not value:
        return NULL
    type_ = Known("char", len(value), is_trimmed=value[-1] != " ")
    type_ = replace(type_, counts_bytes=value.isascii(), is_ascii=value.isascii())
    return Value(string(value).text, type=type_, held=types.TEXT, nullable=False, constant=value)


def moment(site: Site, value: datetime, name: str) -> Value:
    if assumptions.GREGORIAN.is_broken_by(value):
        site.assume(assumptions.GREGORIAN)
    is_midnight = value.time() == time()
    starts = ("month" if value.day == 1 else "day") * is_midnight
    type_ = Known(name, precision=None if name == "date" else _LITERAL_DIGITS, starts=starts)
    written = value.date().isoformat() if is_midnight else value.isoformat(" ")
    return Value(f"TIMESTAMP '{written}'", type=type_, held=types.TIMESTAMP, nullable=False)


def unrounded(value: Value) -> Value:
    """Return the clock as it is, for a reader that drops its fraction anyway."""
    return value.written(Sql("LOCALTIMESTAMP")) if value.text == _SECOND[0] else value


def read_number(site: Site, written: str) -> Value:
    value = Decimal(written)
    digits = "".join(map(str, value.as_tuple().digits)).strip("0")
    if abs(value.adjusted()) > _LARGEST_EXPONENT or len(digits) > _MOST_DIGITS:
        raise site.refuse(f"the number {written}, which Oracle cannot hold,", "shorten it")
    return number(value)


def _read_moment(site: Site) -> Value:
    """Read a DATE or a TIMESTAMP literal."""
    written = site.node.this.name
    refusal = site.refuse(f"the date {written!r}", "write a valid one, with at most 6 decimals")
    if not (found := _MOMENT.fullmatch(written)):
        raise refusal
    year, month, day, hour, minute, second = (int(each or 0) for each in found.groups()[:6])
    try:
        value = datetime(year, month, day, hour, minute, second, int(f"{found[7] or 0:0<6}"))
    except ValueError:
        raise refusal from None
    if not (zone := found[8]):
        is_date = isinstance(site.node, exp.DateStrToDate)
        return moment(site, value, "date" if is_date else "timestamp")
    type_ = Known(types.ZONED, precision=_LITERAL_DIGITS, zone=zone_of(site, zone))
    return computed("TIMESTAMPTZ {}", string(f"{value} {zone}"), type=type_, held=_ZONED)


def zone_of(site: Site, name: str) -> str:
    """Spell a zone. As text, an offset would count westwards in PostgreSQL."""
    if re.fullmatch(r"[-+]?\d\d?:\d\d", name):
        return f"INTERVAL '{name}'"
    if not re.fullmatch(r"UTC|GMT|\w+/[\w/+-]+", name, re.IGNORECASE):
        raise site.refuse(f"the time zone {name!r}", "name a region, such as Europe/Berlin")
    return string(name).text


def _read_interval(site: Site) -> Value:
    units = re.findall("[a-z]{3,}", site.node.text("unit").lower())
    units = list(_UNITS[_UNITS.index(units[0]) : _UNITS.index(units[-1]) + 1])
    return interval(site, site.node.this.name, units)


def interval(site: Site, written: str, units: list[str]) -> Value:
    """Read the text of an interval, whose one sign is that of every field."""
    found = re.fullmatch(r"\s*([-+]?)(\d+(?:[-: ]\d+)*(?:\.\d{1,6})?)\s*", written)
    counts = [Decimal(each) for each in re.split("[-: ]", found[2])] if found else []
    if not found or len(counts) != len(units) or ("." in written and units[-1] != "second"):
        raise site.refuse(f"the interval {written!r}", "write each of its fields")
    sign = "-" * (found[1] == "-")
    pairs = zip(counts, units, strict=True)
    parts = " ".join(f"{sign}{n} {unit}{'s' * (n != 1)}" for n, unit in pairs if n) or "0"
    name = types.MONTHS if units[0] in _UNITS[:2] else types.DAYS
    type_ = SourceType(name, scale=len(found[2].partition(".")[2]))
    return Value(f"INTERVAL '{parts}'", type=type_, held=types.INTERVAL, nullable=False)


def fraction(node: exp.Expr) -> Fraction | None:
    """Work out a product or quotient of plain constants, such as `1 / 24 / 60`."""
    node = bare(node)
    if isinstance(node, exp.Literal):
        return Fraction(node.name) if re.fullmatch(r"\d{0,9}\.?\d{1,9}", node.name) else None
    if not isinstance(node, exp.Mul | exp.Div) or not (right := fraction(node.expression)):
        return None
    left = fraction(node.this)
    return left and (left * right if isinstance(node, exp.Mul) else left / right)
