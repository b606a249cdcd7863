"""Oracle's types, what PostgreSQL holds each in, and what is known of a computed value."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from math import ceil, log10

from sqlglot import exp

from sqlparity._core.types import INTEGER_BITS, Kind, SqlType
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.text import Operand
from sqlparity._translator.common.values import SourceType, Value, computed
from sqlparity._translator.oracle import assumptions


@dataclass(frozen=True)
class Known(SourceType):
    """A type, with facts that spare a wrapper or call for an assumption.

    A number is at `least` something, and `is_inexact` if PostgreSQL has fewer of its digits. A
    FLOAT keeps only so many `digits`. Text that `is_trimmed` never ends in a space. A date `starts`
    a `day` or a `month`. A `zone` is the SQL for the region in which a timestamp is shown.
    """

    least: int | None = None
    is_inexact: bool = False
    digits: int | None = None
    is_trimmed: bool = False
    is_ascii: bool = False
    starts: str = ""
    zone: str = ""


class Family(StrEnum):
    """Types that compare with each other as they are."""

    NUMBER = "a number"
    TEXT = "text"
    MOMENT = "a date"
    DAYS = "an interval of days"
    MONTHS = "an interval of months"
    RAW = "bytes"
    BOOLEAN = "a boolean"
    UNTYPED = "NULL"


NUMERIC, INT, BIGINT = SqlType(Kind.DECIMAL), SqlType(Kind.INT), SqlType(Kind.BIGINT)
TEXT, TIMESTAMP, INTERVAL = SqlType(Kind.TEXT), SqlType(Kind.TIMESTAMP), SqlType(Kind.INTERVAL)
DOUBLE = SqlType(Kind.DOUBLE)
ZONED, LOCAL = "timestamp with time zone", "timestamp with local time zone"
DAYS, MONTHS = "interval day to second", "interval year to month"
FRACTION_DIGITS = 6
# No query reads a million million rows.
COUNT = Known("number", precision=12, scale=0, least=0)
RANK = replace(COUNT, least=1)
INEXACT = Known("number", is_inexact=True)

_FAMILIES = {
    **dict.fromkeys(("number", "binary_float", "binary_double"), Family.NUMBER),
    **dict.fromkeys(("char", "varchar2", "clob"), Family.TEXT),
    **dict.fromkeys(("date", "timestamp", ZONED, LOCAL), Family.MOMENT),
    DAYS: Family.DAYS,
    MONTHS: Family.MONTHS,
    **dict.fromkeys(("raw", "blob"), Family.RAW),
    "boolean": Family.BOOLEAN,
}
_SYNONYMS = {
    **dict.fromkeys(("numeric", "decimal", "dec", "integer", "int", "smallint"), "whole"),
    **dict.fromkeys(("float", "double precision", "real"), "float"),
    **dict.fromkeys(("varchar", "char varying", "character varying"), "varchar2"),
    **dict.fromkeys(("nchar varying", "national character varying"), "nvarchar2"),
    **dict.fromkeys(("national char", "national character"), "nchar"),
    **dict.fromkeys(("nclob", "long"), "clob"),
    "long raw": "raw",
    "national char varying": "nvarchar2",
    "character": "char",
    "bool": "boolean",
}
_UNSIZED = {
    "binary_float": SqlType(Kind.REAL),
    "binary_double": DOUBLE,
    "clob": TEXT,
    "date": SqlType(Kind.TIMESTAMP, precision=0),
    DAYS: INTERVAL,
    MONTHS: INTERVAL,
    "boolean": SqlType(Kind.BOOLEAN),
}
_MOST_DIGITS = 38
_REAL_BITS, _FLOAT_BITS = 63, 126
_SIZES = re.compile(r" \( ([^)]*) \)")


def declared(written: exp.Expr, collation: str, context: Context) -> Value:
    """Return the facts of a column of some type, or refuse one that PostgreSQL lacks."""
    spelling = written.text("kind").lower()
    name = _SIZES.sub("", spelling)
    name = _SYNONYMS.get(name, name)
    inside = "".join(_SIZES.findall(spelling)[:1]).replace("*", str(_MOST_DIGITS))
    sizes = [int(each) for each in re.findall(r"-?\d+", inside.replace("- ", "-"))]
    if collation.upper() not in ("", "BINARY", "USING_NLS_COMP"):
        raise context.refuse(written, f"the collation {collation} is not translated")
    is_unsized = name.endswith("varchar2") and not sizes
    if is_unsized or (sizes[:1] == [0] and name in ("number", "whole", "varchar2", "char")):
        raise context.invalid(written, f"{name.upper()} needs a size above 0")
    if name in ("number", "whole", "float"):
        type_, held = _number(name, sizes if spelling != "number ( * )" else [])
        bits = _REAL_BITS if spelling == "real" else next(iter(sizes), _FLOAT_BITS)
        if name == "float" and bits < _FLOAT_BITS:
            type_ = Known("number", digits=ceil(bits * log10(2)))
    elif name in ("char", "varchar2", "nchar", "nvarchar2"):
        usual = context.catalog.session.get("NLS_LENGTH_SEMANTICS", "byte").lower()
        unit = inside.split()[-1] if inside.endswith(("byte", "char")) else usual
        length, is_bytes = sizes[0] if sizes else 1, unit == "byte" and not name.startswith("n")
        type_ = SourceType(name.removeprefix("n"), length, counts_bytes=is_bytes)
        held = SqlType(Kind.CHAR if name.endswith("char") else Kind.TEXT, length)
    elif name in ("timestamp", ZONED, LOCAL):
        digits = sizes[0] if sizes else FRACTION_DIGITS
        kind = Kind.TIMESTAMP if name == "timestamp" else Kind.TIMESTAMPTZ
        type_ = SourceType(name, precision=digits)
        held = SqlType(kind, precision=digits if digits < FRACTION_DIGITS else None)
        if digits > FRACTION_DIGITS:
            context.assume(assumptions.MICROSECONDS, written)
    elif name in ("raw", "blob"):
        type_, held = SourceType(name, next(iter(sizes), None)), SqlType(Kind.BYTEA)
    elif name in _UNSIZED:
        type_, held = SourceType(name), _UNSIZED[name]
    else:
        raise context.refuse(written, f"PostgreSQL has no type like {name.upper()}")
    return Value("", type=type_, held=held)


def _number(name: str, sizes: list[int]) -> tuple[SourceType, SqlType]:
    if name == "float" or (name == "number" and not sizes):
        return SourceType("number"), NUMERIC
    precision, scale = (*(sizes or [_MOST_DIGITS]), 0)[:2]
    # PostgreSQL 14 takes no scale below 0 or above the precision, so `assigned` sees to those.
    digits = max(precision, scale) - min(scale, 0)
    held = SqlType(Kind.DECIMAL, precision=digits, scale=max(scale, 0))
    if scale <= 0 and (narrowest := holder(10**digits)).is_integer:
        held = narrowest
    return SourceType("number", precision=precision, scale=scale), held


def holder(bound: int | None) -> SqlType:
    """Return the narrowest type for whole numbers of up to some size."""
    kinds = (kind for kind, bits in INTEGER_BITS.items() if bound and bound < 2 ** (bits - 1))
    return SqlType(next(kinds, Kind.DECIMAL))


def family(value: Value) -> Family:
    return _FAMILIES.get(value.type.name, Family.UNTYPED)


def known(value: Value) -> Known:
    return value.type if isinstance(value.type, Known) else Known(**vars(value.type))


def is_whole(value: Value) -> bool:
    return value.held.is_integer or (value.type.scale is not None and value.type.scale <= 0)


def is_at_least(value: Value, least: int) -> bool:
    found = known(value).least
    return found is not None and found >= least


def is_ascii(value: Value) -> bool:
    """Tell text in which each character is one byte."""
    is_one_byte = value.type.length == 1 and value.type.counts_bytes
    return value.is_null or is_one_byte or known(value).is_ascii


def bound(value: Value) -> int | None:
    """Return a size that a number never exceeds."""
    if isinstance(value.constant, int | Decimal):
        return ceil(abs(Fraction(value.constant)))
    precision, scale = value.type.precision, value.type.scale or 0
    bounds = [2 ** (INTEGER_BITS[value.held.kind] - 1)] if value.held.is_integer else []
    bounds += [] if precision is None else [10 ** max(precision - scale, 0) - (scale <= 0)]
    return min(bounds, default=None)


def size(value: Value) -> int | None:
    """Return the most bytes of a text."""
    if isinstance(value.constant, str):
        return len(value.constant.encode())
    return value.type.length and value.type.length * (1 if value.type.counts_bytes else 4)


def number_type(most: int | None, scale: int | None, least: int | None = None) -> Known:
    """Return the type of numbers that are never larger than `most`."""
    is_bounded = most is not None and scale is not None and most < 10**_MOST_DIGITS
    precision = len(str(most)) + (scale or 0) if is_bounded else None
    return Known("number", precision=precision, scale=scale, least=least)


def number(template: str, *operands: Operand, type: Known, held: SqlType = NUMERIC) -> Value:
    """Compute a number, which is inexact if an operand is."""
    is_inexact = any(isinstance(it, Value) and known(it).is_inexact for it in operands)
    type = replace(type, is_inexact=type.is_inexact or is_inexact)
    return computed(template, *operands, type=type, held=held)


def floating(value: Value, name: str) -> Value:
    """Convert a number to the binary type of that name."""
    return computed(f"{{}}::{_UNSIZED[name]}", value, type=SourceType(name), held=_UNSIZED[name])


def place(template: str, *operands: Operand, held: SqlType = INT) -> Value:
    """Compute a length, or a place in a text."""
    return computed(template, *operands, type=number_type(10**8 - 1, 0, least=0), held=held)


def text(template: str, *operands: Operand, within: Value | int | None = None) -> Value:
    """Compute text that is no longer than another, or has at most so many bytes."""
    type_ = SourceType("varchar2", within if isinstance(within, int) else None, counts_bytes=True)
    if isinstance(within, Value):
        name = "clob" if within.type.name == "clob" else "varchar2"
        type_ = SourceType(name, within.type.length, counts_bytes=within.type.counts_bytes)
    return computed(template, *operands, type=type_, held=TEXT)


def never_empty(value: Value) -> Value:
    """Oracle has NULL for text that comes out empty."""
    return replace(value.wrapped("NULLIF({}, '')"), nullable=True)


def date(template: str, *operands: Operand, starts: str = "") -> Value:
    return computed(template, *operands, type=Known("date", starts=starts), held=TIMESTAMP)
