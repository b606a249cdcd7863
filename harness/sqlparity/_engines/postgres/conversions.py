"""Between PostgreSQL's type identifiers and ours."""

from collections.abc import Sequence
from functools import cache

from psycopg import postgres
from psycopg.sql import quote

from sqlparity._core.sessions import Bind
from sqlparity._core.targets import Target
from sqlparity._core.types import Kind, SqlType, array_of
from sqlparity._engines.binds import placeholders

_TYPES = {
    **{kind.value: kind for kind in Kind if kind not in (Kind.CHAR, Kind.ARRAY, Kind.UNKNOWN)},
    "bpchar": Kind.CHAR,
    "varchar": Kind.TEXT,
    "name": Kind.TEXT,
}
_KINDS = {postgres.types[name].oid: kind for name, kind in _TYPES.items()}
ELEMENT_OIDS = {
    postgres.types[oid].array_oid: oid for oid, kind in _KINDS.items() if kind is not Kind.BIT
}
_HEADER_BYTES = 4
_LONGEST_VARCHAR = 10_485_760


@cache
def column_type(oid: int, modifier: int) -> SqlType:
    """Decode the type of a result column. A negative modifier means no length or precision."""
    if oid == postgres.types["varchar"].array_oid and modifier < 0:
        # It has no operator with text[], and only a length keeps it from being spelt so.
        return array_of(SqlType(Kind.TEXT, _LONGEST_VARCHAR))
    if oid in ELEMENT_OIDS:
        return array_of(column_type(ELEMENT_OIDS[oid], modifier))
    kind = _KINDS.get(oid, Kind.UNKNOWN)
    if modifier < 0:
        return SqlType(kind)
    if kind in (Kind.TEXT, Kind.CHAR):
        return SqlType(kind, length=modifier - _HEADER_BYTES)
    if kind is Kind.BIT:
        return SqlType(kind, length=modifier)
    if kind is Kind.DECIMAL:
        precision, scale_bits = divmod(modifier - _HEADER_BYTES, 1 << 16)
        # The scale is a signed number of 11 bits.
        return SqlType(kind, precision=precision, scale=(scale_bits ^ 1024) - 1024)
    if kind in (Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        return SqlType(kind, precision=modifier)
    return SqlType(kind)


def with_placeholders(sql: str, binds: Sequence[Bind]) -> str:
    """Put a server-side parameter in place of each use of a bind, numbering `binds` from 1."""
    return _with(sql, binds, [f"${number}" for number in range(1, len(binds) + 1)])


def with_values(sql: str, binds: Sequence[Bind]) -> str:
    """Put a literal in place of each use of a bind, for SQL that cannot have parameters."""
    return _with(sql, binds, [f"({quote(bind.value)})" for bind in binds])


def _with(sql: str, binds: Sequence[Bind], values: Sequence[str]) -> str:
    spellings = {b.name.lower(): _typed(value, b) for b, value in zip(binds, values, strict=True)}
    pieces, position = [], 0
    for name, token in placeholders(sql, Target.POSTGRES) if binds else ():
        pieces += [sql[position : token.start], spellings.get(name, token.text)]
        position = token.end
    return "".join([*pieces, sql[position:]])


def _typed(value: str, bind: Bind) -> str:
    """Give a parameter or a literal the bind's type, even when its value is NULL."""
    if enum := bind.type.enum_spelling:
        return f"({value}::{enum})"
    # Text does not become an enum unasked.
    if bind.type.kind is Kind.UNKNOWN or (bind.type.element or bind.type).labels:
        return f"({value})"
    # A bare `char` would cut the value to one character.
    name = "bpchar" if bind.type == SqlType(Kind.CHAR) else str(bind.type)
    return f"({value}::{name})"
