"""T-SQL's types: their precedence, their digits, and what holds each in PostgreSQL.

An integer has no size, so its type may carry what is known of one value: `precision` is the digits
of a constant, and `length` the most characters of a field such as MONTH.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from enum import Enum, auto

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.native_types import TSQL_KINDS
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.values import UNKNOWN, UNTYPED, SourceType, Value

MOST_DIGITS = 38
MOST_DECIMALS_OF_SECOND = 6

BIT, INT, BIGINT = SourceType("bit"), SourceType("int"), SourceType("bigint")
FLOAT, MONEY, DATE = SourceType("float"), SourceType("money"), SourceType("date")
DATETIME, DATETIME2 = SourceType("datetime"), SourceType("datetime2", precision=7)
VARCHAR, NVARCHAR = SourceType("varchar"), SourceType("nvarchar")
TEXT_PARAMETER = SourceType("nvarchar", 4000)
# Also the type of a parameter that has the digits of whichever value it is given.
DECIMAL = SourceType("decimal")


class Family(Enum):
    BIT = auto()
    INTEGER = auto()
    MONEY = auto()
    DECIMAL = auto()
    FLOAT = auto()
    TEXT = auto()
    MOMENT = auto()
    UUID = auto()
    BINARY = auto()
    OTHER = auto()


EXACT = (Family.INTEGER, Family.MONEY, Family.DECIMAL)
NUMBERS = (*EXACT, Family.FLOAT)
# From "Data type precedence", lowest first.
_FAMILIES = {
    name: family
    for family, names in (
        (Family.BINARY, "binary varbinary"),
        (Family.TEXT, "char varchar nchar nvarchar"),
        (Family.UUID, "uniqueidentifier"),
        (Family.BINARY, "image"),
        (Family.TEXT, "text ntext"),
        (Family.BIT, "bit"),
        (Family.INTEGER, "tinyint smallint int bigint"),
        (Family.MONEY, "smallmoney money"),
        (Family.DECIMAL, "decimal"),
        (Family.FLOAT, "real float"),
        (Family.MOMENT, "time date smalldatetime datetime datetime2 datetimeoffset"),
        (Family.OTHER, "xml"),
    )
    for name in names.split()
}
_PRECEDENCE = [UNTYPED.name, *_FAMILIES]
_SYNONYMS = {
    synonym: name
    for name, synonyms in {
        "int": "integer",
        "decimal": "numeric,dec",
        "float": "double precision",
        "char": "character",
        "varchar": "char varying,character varying",
        "nchar": "national char,national character",
        "nvarchar": "national char varying,national character varying,nchar varying",
        "ntext": "national text",
        "varbinary": "binary varying",
    }.items()
    for synonym in synonyms.split(",")
}
RANGES = {
    "bit": (0, 1),
    "tinyint": (0, 255),
    **{
        name: (-(2**bits), 2**bits - 1)
        for name, bits in (("smallint", 15), ("int", 31), ("bigint", 63))
    },
}
_MONEY_DIGITS = {"money": (19, 4), "smallmoney": (10, 4)}
_DECIMALS_OF_SECOND = {"datetime": 3, "smalldatetime": 0}
SIZED = ("char", "varchar", "nchar", "nvarchar", "binary", "varbinary")
_MOST_BITS_OF_REAL = 24


def family(type_: SourceType) -> Family:
    return _FAMILIES.get(type_.name, Family.OTHER)


def is_unicode(type_: SourceType) -> bool:
    return type_.name in ("nchar", "nvarchar", "ntext")


def is_padded(type_: SourceType) -> bool:
    return type_.name in ("char", "nchar")


def counts_days(type_: SourceType) -> bool:
    """Tell the two old types of date, which are also a number of days from 1900."""
    return type_.name in ("datetime", "smalldatetime")


def longest(type_: SourceType) -> int:
    """Return the most characters of a type that is not `max`."""
    return 4000 if is_unicode(type_) else 8000


def varying(type_: SourceType) -> SourceType:
    return replace(type_, name="nvarchar" if is_unicode(type_) else "varchar")


def decimal(precision: int, scale: int) -> SourceType:
    return SourceType("decimal", precision=precision, scale=scale)


def read_type(written: exp.Expr, usual_length: int, context: Context) -> SourceType:
    """Read a type as DDL or a cast spells it. The two differ in the length that it has unsaid."""
    name = _SYNONYMS.get(written.args["kind"], written.args["kind"])
    if name == "sysname":
        return SourceType("nvarchar", 128)
    if name not in _FAMILIES:
        raise context.refuse(written, f"the type {name} has no counterpart in PostgreSQL")
    sizes = [int(each.name) if each.is_int else None for each in written.expressions]
    first = sizes[0] if sizes else None
    if name in SIZED:
        if first == 0 or (first or 0) > longest(SourceType(name)):
            raise context.invalid(written, f"{name} cannot have the length {first}")
        return SourceType(name, first if sizes else usual_length)
    if name == "decimal":
        precision, scale = first or 18, (sizes[1] or 0) if sizes[1:] else 0
        if not scale <= precision <= MOST_DIGITS:
            raise context.invalid(written, f"there is no decimal({precision}, {scale})")
        return decimal(precision, scale)
    if name in ("time", "datetime2", "datetimeoffset"):
        return SourceType(name, precision=7 if first is None else first)
    return SourceType("real" if name == "float" and (first or 53) <= _MOST_BITS_OF_REAL else name)


def held_as(type_: SourceType) -> SqlType:
    """Return the type that stands for it in PostgreSQL."""
    if type_.name not in TSQL_KINDS:
        return UNKNOWN
    kind = TSQL_KINDS[type_.name]
    match family(type_):
        case Family.TEXT:
            return SqlType(kind, type_.length)
        case Family.MONEY | Family.DECIMAL:
            precision, scale = _MONEY_DIGITS.get(type_.name, (type_.precision, type_.scale))
            return SqlType(kind, precision=precision, scale=scale)
        case Family.MOMENT if (decimals := decimals_of_second(type_)) < MOST_DECIMALS_OF_SECOND:
            return SqlType(kind, precision=None if kind is Kind.DATE else decimals)
    return SqlType(kind)


def guessed(value: Value, beside: SourceType) -> Value:
    """Give an undeclared parameter the kind of a type, but no size that could round or cut it."""
    if value.is_undeclared and family(beside) in (Family.DECIMAL, Family.MONEY):
        return replace(value, type=DECIMAL, held=held_as(DECIMAL))
    if value.is_undeclared and family(beside) is Family.TEXT:
        return replace(value, type=TEXT_PARAMETER)
    return value


def cast(value: Value, target: SourceType) -> Value:
    """Leave a conversion to PostgreSQL's own cast."""
    held = held_as(target)
    result = value.wrapped("{}::{}", str(held))
    return replace(result, type=target, held=held, ignores_case=value.ignores_case and held.is_text)


def decimals_of_second(type_: SourceType) -> int:
    return _DECIMALS_OF_SECOND.get(type_.name, type_.precision or 0)


def digits(type_: SourceType) -> tuple[int, int]:
    """Return the digits of an exact number before and after its point."""
    if type_.name in RANGES:
        return len(str(RANGES[type_.name][1])), 0
    precision, scale = _MONEY_DIGITS.get(type_.name, (type_.precision, type_.scale))
    return (
        (MOST_DIGITS, MOST_DIGITS) if precision is None else (precision - (scale or 0), scale or 0)
    )


def limit_of(type_: SourceType) -> Decimal:
    """Return the least amount that is too large for a decimal or for money."""
    bits = {"money": 63, "smallmoney": 31}.get(type_.name)
    return Decimal(2**bits).scaleb(-4) if bits else Decimal(10 ** digits(type_)[0])


def digits_of(value: Value) -> tuple[int, int]:
    """The same for a value: beside a decimal, a whole constant has only its own digits."""
    if value.type.name == "int" and value.type.precision and value.constant is not None:
        return value.type.precision, 0
    return digits(value.type)


def highest(types: Sequence[SourceType]) -> SourceType:
    return max(types, key=lambda each: _PRECEDENCE.index(each.name))


def common_type(values: Sequence[Value]) -> SourceType:
    """Return the type of a CASE or a UNION of these values, without its collation."""
    first = highest([each.type for each in values])
    alike = [each.type for each in values if family(each.type) is family(first)]
    match family(first):
        case Family.DECIMAL if DECIMAL not in alike:
            sizes = [digits_of(it) for it in values if family(it.type) in (*EXACT, Family.BIT)]
            whole, scale = map(max, zip(*sizes, strict=True))
            scale = min(scale, MOST_DIGITS - whole)
            return decimal(whole + scale, scale)
        case Family.DECIMAL:
            return DECIMAL
        case Family.TEXT | Family.BINARY:
            lengths = [each.length or 0 for each in alike]
            if all(lengths):
                return SourceType(first.name, max(lengths))
            return SourceType((varying(first) if is_padded(first) else first).name)
        case Family.MOMENT if first.precision is not None:
            return replace(first, precision=max(map(decimals_of_second, alike)))
    return SourceType(first.name)
