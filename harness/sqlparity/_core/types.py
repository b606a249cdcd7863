"""Source SQL's types, which are PostgreSQL's, and the Python values that stand for them."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Self
from uuid import UUID

Value = (
    bool | int | Decimal | float | str | bytes | date | datetime | time | timedelta | UUID | None
)
Row = tuple[Value, ...]


class Kind(StrEnum):
    """A type without its length or precision, spelt as PostgreSQL accepts it."""

    BOOLEAN = "boolean"
    SMALLINT = "smallint"
    INT = "integer"
    BIGINT = "bigint"
    DECIMAL = "numeric"
    REAL = "real"
    DOUBLE = "double precision"
    CHAR = "char"
    TEXT = "text"
    DATE = "date"
    TIME = "time"
    TIMESTAMP = "timestamp"
    TIMESTAMPTZ = "timestamptz"
    INTERVAL = "interval"
    UUID = "uuid"
    BYTEA = "bytea"
    UNKNOWN = "unknown"


INTEGER_BITS = {Kind.SMALLINT: 16, Kind.INT: 32, Kind.BIGINT: 64}


@dataclass(frozen=True)
class SqlType:
    """A type. `TEXT` with a length is `varchar(length)`; `None` means unbounded or default."""

    kind: Kind
    length: int | None = None
    precision: int | None = None
    scale: int | None = None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def is_integer(self) -> bool:
        return self.kind in INTEGER_BITS

    @property
    def is_float(self) -> bool:
        return self.kind in (Kind.REAL, Kind.DOUBLE)

    @property
    def is_number(self) -> bool:
        return self.is_integer or self.is_float or self.kind is Kind.DECIMAL

    @property
    def is_text(self) -> bool:
        return self.kind in (Kind.TEXT, Kind.CHAR)

    def __str__(self) -> str:
        if self.length is not None:
            return f"{'varchar' if self.kind is Kind.TEXT else self.kind}({self.length})"
        if self.precision is None:
            return self.kind.value
        if self.kind is Kind.DECIMAL:
            return f"numeric({self.precision},{self.scale or 0})"
        return f"{self.kind}({self.precision})"


def plain(value: object) -> str:
    """Spell a value as PostgreSQL's clients do, with no quotes."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes | memoryview):
        return f"\\x{value.hex()}"
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
