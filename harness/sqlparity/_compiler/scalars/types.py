"""Each target's spelling of a source type.

A `timestamptz` is held as a plain timestamp in UTC, and a boolean as 1 or 0.
"""

from __future__ import annotations

from functools import lru_cache

from sqlglot import exp

from sqlparity._compiler.annotations import Digits, Facts
from sqlparity._compiler.trees import native_type
from sqlparity._compiler.typing.digits import MAX_DIGITS, digits_of
from sqlparity._core.targets import Target
from sqlparity._core.types import Kind, SqlType

BINARY_COLLATION = "Latin1_General_100_BIN2"
LONGEST_SIZED_TEXT = 4000

_LONGEST_ORACLE_CHAR = 2000
_PLAIN = {
    Target.TSQL: {
        Kind.BOOLEAN: "BIT",
        Kind.SMALLINT: "SMALLINT",
        Kind.INT: "INT",
        Kind.BIGINT: "BIGINT",
        Kind.REAL: "REAL",
        Kind.DOUBLE: "FLOAT",
        Kind.DATE: "DATE",
        Kind.UUID: "UNIQUEIDENTIFIER",
        Kind.BYTEA: "VARBINARY(MAX)",
    },
    Target.ORACLE: {
        Kind.BOOLEAN: "NUMBER(1)",
        Kind.SMALLINT: "NUMBER(5)",
        Kind.INT: "NUMBER(10)",
        Kind.BIGINT: "NUMBER(19)",
        Kind.REAL: "BINARY_FLOAT",
        Kind.DOUBLE: "BINARY_DOUBLE",
        Kind.DATE: "DATE",
        Kind.UUID: "VARCHAR2(36 CHAR)",
        Kind.BYTEA: "RAW(2000)",
    },
}


@lru_cache(maxsize=256)
def column_type(source: SqlType, target: Target) -> str | None:
    """Spell a type for a column or a cast; None if the target has nothing that holds it."""
    if target is Target.POSTGRES:
        return str(source)
    is_tsql = target is Target.TSQL
    if source.is_text:
        return _tsql_text(source) if is_tsql else _oracle_text(source)
    if source.kind is Kind.DECIMAL:
        if source.precision is None:
            return decimal_type(digits_of(Facts(source))) if is_tsql else "NUMBER"
        if not (source.scale or 0) <= source.precision <= MAX_DIGITS:
            return None
        return f"{'NUMERIC' if is_tsql else 'NUMBER'}({source.precision}, {source.scale or 0})"
    fraction = 6 if source.precision is None else source.precision
    if source.kind in (Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        return f"{'DATETIME2' if is_tsql else 'TIMESTAMP'}({fraction})"
    if source.kind is Kind.TIME:
        return f"TIME({fraction})" if is_tsql else None
    return _PLAIN[target].get(source.kind)


def decimal_type(digits: Digits) -> str:
    """Spell the SQL Server type that has these digits."""
    # The same type as DECIMAL, but Babelfish does not round from one DECIMAL to another.
    return f"NUMERIC({max(digits.whole + digits.scale, 1)}, {digits.scale})"


def numeric_type(value: Facts) -> str:
    """Spell the SQL Server type that holds a numeric."""
    return "FLOAT" if value.floating else decimal_type(digits_of(value))


def cast(value: exp.Expr, spelling: str) -> exp.Expr:
    """Cast a lowered value to a type in the target's spelling."""
    return exp.Cast(this=value, to=native_type(spelling))


def collated(value: exp.Expr) -> exp.Expr:
    """Make SQL Server compare a lowered text by its code units."""
    if isinstance(value, exp.Collate):
        return value
    return exp.Collate(this=value, expression=exp.Var(this=BINARY_COLLATION))


def _tsql_text(source: SqlType) -> str | None:
    if source.length is None or source.length > LONGEST_SIZED_TEXT:
        return None if source.kind is Kind.CHAR and source.length else "NVARCHAR(MAX)"
    return f"{'NCHAR' if source.kind is Kind.CHAR else 'NVARCHAR'}({source.length})"


def _oracle_text(source: SqlType) -> str | None:
    if source.kind is Kind.CHAR and source.length:
        return f"CHAR({source.length} CHAR)" if source.length <= _LONGEST_ORACLE_CHAR else None
    return f"VARCHAR2({min(source.length or LONGEST_SIZED_TEXT, LONGEST_SIZED_TEXT)} CHAR)"
