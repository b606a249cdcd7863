"""AT TIME ZONE and its kin. PostgreSQL keeps only the instant, so its zone must be used at once."""

import re
from dataclasses import replace

from sqlglot import exp
from tzlocal.windows_tz import win_tz

from sqlparity._translator.common.text import Sql, sql, string
from sqlparity._translator.common.values import Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.sites import Function, Site

_ZONES = {name.lower(): region for name, region in win_tz.items()} | {"utc": "UTC"}
_READ_LOCAL_TIME = ("DATEPART", "DATENAME", "YEAR", "MONTH", "DAY", "EOMONTH", "FORMAT")
_LOCAL_TYPES = ("date", "time", "datetime", "datetime2", "smalldatetime")


def at_time_zone(at: Site) -> Value:
    value, name = (at.scope.value(at.node.args[each]) for each in ("this", "zone"))
    if not (region := _ZONES.get(str(name.constant).lower())):
        raise at.refuse("this is not the constant name of a zone of Windows", "write one out")
    if region != "UTC":
        at.assume(assumptions.ZONE_RULES)
    return _in_zone(value, string(region), at, is_local=value.type.name != "datetimeoffset")


def _at_offset(at: Site) -> Value:
    value, offset = at.arguments
    known = offset.constant
    if not isinstance(known, int) and not re.fullmatch(r"[-+]\d\d:\d\d", str(known)):
        raise at.refuse("this offset is not a constant such as '+02:00'", "write it out")
    if at.name == "TODATETIMEOFFSET" and value.type.name == "datetimeoffset":
        raise at.refuse("PostgreSQL does not keep the offset of a datetimeoffset")
    zone = sql("interval {}", string(f"{known} minutes" if isinstance(known, int) else str(known)))
    if at.name == "SWITCHOFFSET" and value.type.name != "datetimeoffset":
        value = at.make(replace(value.type, name="datetimeoffset"), "{} AT TIME ZONE 'UTC'", value)
    return _in_zone(value, zone, at, is_local=at.name == "TODATETIMEOFFSET")


def _in_zone(value: Value, zone: Sql, at: Site, *, is_local: bool) -> Value:
    if "datetime" not in value.type.name:
        raise at.refuse(f"a zone for {value.type.name} is not translated", "cast it to datetime2")
    type_ = replace(types.DATETIME2, precision=types.decimals_of_second(value.type))
    instant = replace(type_, name="datetimeoffset")
    value = at.make(instant, "{} AT TIME ZONE {}" if is_local else "{}", value, zone)
    return at.make(type_, "{} AT TIME ZONE {}", value, zone) if _is_read_locally(at.node) else value


def _is_read_locally(node: exp.Expr) -> bool:
    reader = node.parent
    while isinstance(reader, exp.Paren):
        reader = reader.parent
    if isinstance(reader, exp.Cast | exp.Convert):
        return (reader.args.get("to") or reader.this).args["kind"] in _LOCAL_TYPES
    return isinstance(reader, exp.Anonymous) and reader.name.upper() in _READ_LOCAL_TIME


FUNCTIONS: dict[str, Function] = dict.fromkeys(
    ("SWITCHOFFSET", "TODATETIMEOFFSET"), (2, 2, _at_offset)
)
