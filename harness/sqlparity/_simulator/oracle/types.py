"""Oracle's data types, and how they are written (sqlrf/Data-Types.html)."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum

from sqlparity._simulator.common import scopes
from sqlparity._simulator.common.syntax import Node, not_modelled
from sqlparity._simulator.oracle.errors import ora

MAX_TEXT_BYTES = 4000
MAX_DIGITS = 38
_MAX_FIXED_BYTES = 2000
_BYTES_IN_A_CHARACTER = 4


class Kind(Enum):
    """A type without its sizes. `NULL` is that of the bare keyword."""

    NULL = "NULL"
    NUMBER = "NUMBER"
    FLOAT = "BINARY_FLOAT"
    DOUBLE = "BINARY_DOUBLE"
    CHAR = "CHAR"
    VARCHAR2 = "VARCHAR2"
    CLOB = "CLOB"
    DATE = "DATE"
    TIMESTAMP = "TIMESTAMP"
    UTC_TIMESTAMP = "TIMESTAMP WITH TIME ZONE"
    DAYS = "INTERVAL DAY TO SECOND"
    MONTHS = "INTERVAL YEAR TO MONTH"
    RAW = "RAW"
    ROWID = "ROWID"


# Each in rising order of precedence.
NUMBERS = (Kind.NUMBER, Kind.FLOAT, Kind.DOUBLE)
TEXTS = (Kind.CHAR, Kind.VARCHAR2)
MOMENTS = (Kind.DATE, Kind.TIMESTAMP, Kind.UTC_TIMESTAMP)
INTERVALS = (Kind.DAYS, Kind.MONTHS)

_POSTGRES = {
    Kind.NUMBER: "numeric",
    Kind.FLOAT: "float4",
    Kind.DOUBLE: "float8",
    Kind.RAW: "bytea",
    Kind.ROWID: "tid",
    **dict.fromkeys((Kind.NULL, Kind.CLOB, *TEXTS), "text"),
    **dict.fromkeys(MOMENTS, "timestamp"),
    **dict.fromkeys(INTERVALS, "interval"),
}


@dataclass(frozen=True)
class Type:
    """A type, with bounds where they are known.

    `size` is a text's length, or a number's digits before the point; `scale` counts the digits
    after the point, of a number or of seconds. A number's bounds are `declared` if Oracle enforces
    them, and otherwise only what the model has worked out.
    """

    kind: Kind
    size: int | None = None
    scale: int | None = None
    declared: bool = False
    in_characters: bool = False
    national: bool = False

    @property
    def postgres(self) -> str:
        return _POSTGRES[self.kind]

    @property
    def family(self) -> tuple[Kind, ...]:
        """The kinds that may stand beside this one in `CASE` or a set operation."""
        return next((f for f in (NUMBERS, TEXTS, MOMENTS) if self.kind in f), (self.kind,))

    @property
    def is_whole(self) -> bool:
        return self.kind is Kind.NUMBER and self.scale == 0

    @property
    def max_bytes(self) -> int:
        if self.size is None:
            return MAX_TEXT_BYTES
        return min(MAX_TEXT_BYTES, self.size * (_BYTES_IN_A_CHARACTER if self.in_characters else 1))

    def computed(self) -> Type:
        """Return the type of a value that is worked out from one of this type."""
        return replace(self, declared=False) if self.declared else self


Value = scopes.Value[Type]
Scope = scopes.Scope[Type]
Query = scopes.Query[Type]
Source = scopes.Source[Type]

NULL = Type(Kind.NULL)
NUMBER = Type(Kind.NUMBER)
WHOLE = Type(Kind.NUMBER, scale=0)
COUNT = Type(Kind.NUMBER, 12, 0)
FLOAT = Type(Kind.FLOAT)
DOUBLE = Type(Kind.DOUBLE)
VARCHAR2 = Type(Kind.VARCHAR2)
DATE = Type(Kind.DATE)
TIMESTAMP = Type(Kind.TIMESTAMP, scale=9)
UTC_TIMESTAMP = Type(Kind.UTC_TIMESTAMP, scale=6)
DAYS = Type(Kind.DAYS)
MONTHS = Type(Kind.MONTHS)
RAW = Type(Kind.RAW)

_PLAIN = {
    "DATE": DATE,
    "BINARY_DOUBLE": DOUBLE,
    "BINARY_FLOAT": FLOAT,
    "CLOB": Type(Kind.CLOB),
    "NUMBER": NUMBER,
    **dict.fromkeys(
        ("INTEGER", "INT", "SMALLINT", "NUMERIC", "DECIMAL", "DEC"),
        Type(Kind.NUMBER, MAX_DIGITS, 0, declared=True),
    ),
    # FLOAT(126) is a decimal of 38 digits, not a binary type.
    **dict.fromkeys(("FLOAT", "DOUBLE PRECISION", "FLOAT ( 126 )"), NUMBER),
}
_DECIMAL = re.compile(r"(?:NUMBER|NUMERIC|DECIMAL|DEC) \( (\d+|\*)(?: , (\d+))? \)")
_TEXT = re.compile(
    r"(N?)(VARCHAR2|(?<!N)VARCHAR|CHAR(?:ACTER)?(?: VARYING)?)(?: \( (\d+)(?: (BYTE|CHAR))? \))?"
)
_TIMESTAMP = re.compile(r"TIMESTAMP(?: \( (\d) \))?( WITH TIME ZONE)?")
_DAYS = re.compile(r"INTERVAL DAY(?: \( (\d) \))? TO SECOND(?: \( [6-9] \))?")
_RAW = re.compile(r"RAW \( (\d+) \)")
_UNMODELLED = re.compile(
    r"(BLOB|NCLOB|BFILE|LONG|U?ROWID|REAL|FLOAT|XMLTYPE|NATIONAL|INTERVAL (DAY|YEAR)|SYS)\b"
    r"|TIMESTAMP.* LOCAL |NUMBER \( \S+ , -"
)


def read_type(spelling: str, place: Node | None = None) -> Type:
    """Read a type from its tokens, in upper case with a space between each two."""
    if spelling in _PLAIN:
        return _PLAIN[spelling]
    if match := _DECIMAL.fullmatch(spelling):
        return _decimal(match[1], match[2], place)
    if match := _TEXT.fullmatch(spelling):
        return _text(match, place)
    if match := _TIMESTAMP.fullmatch(spelling):
        return Type(Kind.UTC_TIMESTAMP if match[2] else Kind.TIMESTAMP, scale=int(match[1] or 6))
    if match := _DAYS.fullmatch(spelling):
        return Type(Kind.DAYS, int(match[1] or 2))
    if match := _RAW.fullmatch(spelling):
        return Type(Kind.RAW, _length(match[1], _MAX_FIXED_BYTES, place))
    if _UNMODELLED.match(spelling):
        raise not_modelled(f"the type {spelling}", place)
    raise ora(906 if spelling == "RAW" else 902, place, spelling)


def _decimal(precision: str, scale: str | None, place: Node | None) -> Type:
    if precision == "*" and scale is None:
        return NUMBER
    digits, places = MAX_DIGITS if precision == "*" else int(precision), int(scale or 0)
    if not 1 <= digits <= MAX_DIGITS:
        raise ora(1727, place)
    if places > digits:
        raise not_modelled("a scale above the precision", place)
    return Type(Kind.NUMBER, digits - places, places, declared=True)


def _text(match: re.Match[str], place: Node | None) -> Type:
    national, name, length, unit = match.groups()
    varies = "VAR" in name
    if varies and not length:
        raise ora(906, place, f"{name} needs a length")
    limit = (MAX_TEXT_BYTES if varies else _MAX_FIXED_BYTES) // (2 if national else 1)
    return Type(
        Kind.VARCHAR2 if varies else Kind.CHAR,
        _length(length or "1", limit, place),
        in_characters=bool(national) or unit == "CHAR",
        national=bool(national),
    )


def _length(digits: str, limit: int, place: Node | None) -> int:
    if not 0 < int(digits) <= limit:
        raise ora(910 if int(digits) else 1723, place)
    return int(digits)
