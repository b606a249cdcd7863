"""A parameter's default as a constant of each target."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from sqlparity._compiler.routines.clients import HAZARDS
from sqlparity._compiler.routines.text import quoted
from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Parameter
from sqlparity._core.targets import Target
from sqlparity._core.types import Value


def default_of(parameter: Parameter, target: Target) -> str:
    """Spell the default. One that is another parameter is NULL until the routine starts."""
    value = None if parameter.default_from else parameter.default
    if value is None:
        return "NULL"
    if target is Target.POSTGRES:
        return _for_postgres(value)
    if isinstance(value, float | Decimal) and not Decimal(value).is_finite():
        raise RefusalError(f"{value} cannot be a default here; use a number", parameter.location)
    if isinstance(value, int | float | Decimal):
        return str(int(value) if isinstance(value, bool) else value)
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    if target is Target.ORACLE:
        return _for_oracle(value)
    if HAZARDS[target].search(str(value)):
        reason = "sqlcmd would act on part of this default; make the parameter required"
        raise RefusalError(reason, parameter.location)
    return f"0x{value.hex()}" if isinstance(value, bytes) else f"N{quoted(str(value))}"


def _for_postgres(value: Value) -> str:
    match value:
        case int():
            return str(value).upper()
        case bytes():
            return f"'\\x{value.hex()}'"
        case timedelta():
            return f"'{value.days} days {value.seconds}.{value.microseconds:06} seconds'"
    return quoted(str(value))


def _for_oracle(value: Value) -> str:
    match value:
        case bytes():
            return f"HEXTORAW('{value.hex()}')"
        case datetime():
            return f"TIMESTAMP '{value}'"
        case date():
            return f"DATE '{value}'"
    return quoted(str(value))
