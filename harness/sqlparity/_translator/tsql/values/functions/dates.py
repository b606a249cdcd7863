"""The functions of dates and times."""

import re
from collections.abc import Container
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.values import SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import constants, moments, types
from sqlparity._translator.tsql.values.conversions import as_integer, converted
from sqlparity._translator.tsql.values.operators import interval
from sqlparity._translator.tsql.values.sites import Function, Site
from sqlparity._translator.tsql.values.types import DATE, DATETIME, DATETIME2, INT, Family, family

_PARTS = {
    spelling: spellings.split()[0]
    for spellings in (
        *("year yy yyyy", "quarter qq q", "month mm m", "dayofyear dy y", "day dd d"),
        *("week wk ww", "weekday dw w", "iso_week isowk isoww", "hour hh", "minute mi n"),
        *("second ss s", "millisecond ms", "microsecond mcs"),
    )
    for spelling in spellings.split()
}
_OF_THE_CLOCK = ("hour", "minute", "second", "millisecond", "microsecond")
_STEPS = {
    "quarter": ("month", 3),
    "week": ("day", 7),
    "dayofyear": ("day", 1),
    "weekday": ("day", 1),
    **{part: (part, 1) for part in ("year", "month", "day", *_OF_THE_CLOCK)},
}
# Each with its most digits. DOW is the days since the week began.
_FIELDS = {
    "year": ("extract(year FROM {0})::integer", 4),
    **{it: (f"extract({it} FROM {{0}})::integer", 2) for it in ("month", "day", "hour", "minute")},
    "quarter": ("extract(quarter FROM {0})::integer", 1),
    "dayofyear": ("extract(doy FROM {0})::integer", 3),
    "weekday": ("DOW + 1", 1),
    "week": ("(extract(doy FROM {0})::integer - DOW + 12) / 7", 2),
    "iso_week": ("extract(week FROM {0})::integer", 2),
    "second": ("floor(extract(second FROM {0}))::integer", 2),
    "millisecond": ("floor(extract(milliseconds FROM {0}))::integer % 1000", 3),
    "microsecond": ("extract(microseconds FROM {0})::integer % 1000000", 6),
}
_YEARS = "extract(year FROM {1}) - extract(year FROM {0})"
_ELAPSED = {"hour": " / 3600", "minute": " / 60", "second": ""}
_ELAPSED |= {"millisecond": " * 1000", "microsecond": " * 1000000"}
# DATEDIFF counts the boundaries that lie between two moments.
_BOUNDARIES = {
    "year": _YEARS,
    **{
        unit: f"({_YEARS}) * {count}\n+ extract({unit} FROM {{1}}) - extract({unit} FROM {{0}})"
        for unit, count in (("quarter", 4), ("month", 12))
    },
    **{
        unit: f"extract(epoch FROM date_trunc('{unit}', {{1}}) - date_trunc('{unit}', {{0}})){by}"
        for unit, by in _ELAPSED.items()
    },
}
_TRUNCATED = ("year", "quarter", "month", "day", "hour", "minute")
_WITH_OFFSET = SourceType("datetimeoffset", precision=7)
FIRST_WEEKDAY = "@datefirst"
_NAME = SourceType("nvarchar", 30)
_WEEKS = "({1} - {0} - extract(dow FROM {1})::integer + extract(dow FROM {0})::integer) / 7"
CLOCKS = {
    "GETDATE": (DATETIME, "LOCALTIMESTAMP(3)"),
    "GETUTCDATE": (DATETIME, "CURRENT_TIMESTAMP(3) AT TIME ZONE 'UTC'"),
    "SYSDATETIME": (DATETIME2, "LOCALTIMESTAMP"),
    "SYSUTCDATETIME": (DATETIME2, "CURRENT_TIMESTAMP AT TIME ZONE 'UTC'"),
    "SYSDATETIMEOFFSET": (_WITH_OFFSET, "CURRENT_TIMESTAMP"),
}


def now(at: Site) -> Value:
    return at.make(*CLOCKS.get(at.name, CLOCKS["GETDATE"]))


def first_weekday(at: Site) -> int:
    """Return @@DATEFIRST, which is 1 for Monday."""
    if given := at.scope.context.variables.get(FIRST_WEEKDAY):
        return int(given.text)
    at.assume(assumptions.FIRST_WEEKDAY)
    return 7


def _part(known: Container[str], at: Site) -> str:
    written = at.node.expressions[0].name.lower()
    if (part := _PARTS.get(written, "")) not in known:
        raise at.refuse(f"{written} in {at.name} is not translated")
    return part


def _moment(value: Value, of_text: SourceType, at: Site) -> Value:
    if family(value.type) is Family.MOMENT:
        return value
    if value.is_undeclared:
        return converted(value, replace(DATETIME2, precision=6), at)
    return converted(value, of_text if family(value.type) is Family.TEXT else DATETIME, at)


def _check_has(value: Value, part: str, at: Site) -> None:
    lacks = {"date": part in _OF_THE_CLOCK, "time": part not in _OF_THE_CLOCK}
    if lacks.get(value.type.name):
        raise at.invalid(f"a {value.type.name} has no {part}")


def _add(at: Site) -> Value:
    part = _part(_STEPS, at)
    if start := _start_of(part, at):
        return start
    count, value = as_integer(at.arguments[0], at), _moment(at.arguments[1], DATETIME, at)
    _check_has(value, part, at)
    (unit, times), sign = _STEPS[part], "+"
    if isinstance(count.constant, int) and count.constant < 0:
        count, sign = constants.number(-count.constant), "-"
    if unit in ("year", "month"):
        moments.local(value, at)
    if value.type == DATE and unit == "day":
        days = count if times == 1 else count.wrapped("{} * 7")
        days = constants.number(count.constant * times) if isinstance(count.constant, int) else days
        result = at.make(DATE, f"{{}} {sign} {{}}", value, days)
    else:
        result = at.make(value.type, f"{{}} {sign} {{}}", value, interval(count, unit, at, times))
    moments.assume_range(result, at)
    # A step that is finer than the type is rounded away. A datetime holds every hundredth.
    decimals = {"second": 0, "millisecond": 3, "microsecond": 6}.get(unit, -1)
    kept = {"datetime": 2, "smalldatetime": -1}.get(value.type.name, value.type.precision or 0)
    if decimals > kept:
        if value.type == DATETIME:
            at.assume(assumptions.DATETIME_THIRDS, value)
        finer = DATETIME2 if types.counts_days(value.type) else replace(value.type, precision=7)
        return converted(replace(result, type=finer), value.type, at)
    return types.cast(result, DATE) if value.type == DATE and unit != "day" else result


def _start_of(part: str, at: Site) -> Value | None:
    """Read `DATEADD(month, DATEDIFF(month, 0, x), 0)`, the old way to truncate."""
    inner, origin = map(bare, at.node.expressions[1:])
    is_difference = isinstance(inner, exp.Anonymous) and inner.name.upper() == "DATEDIFF"
    if not is_difference or len(inner.expressions) != 3 or at.scope.grouped:
        return None
    unit, start, end = inner.expressions
    is_from_zero = all(each.is_int and each.name == "0" for each in (origin, start))
    if not is_from_zero or _PARTS.get(unit.name.lower()) != part or part not in _TRUNCATED:
        return None
    return at.make(DATETIME, f"date_trunc('{part}', {{}})", _instant(at.scope.value(end), at))


def _instant(value: Value, at: Site) -> Value:
    """Return a timestamp, which is in UTC if the value has an offset."""
    has_offset = re.search(r"[-+]\d\d:\d\d *$", str(value.constant))
    value = _moment(value, _WITH_OFFSET if has_offset else DATETIME2, at)
    if value.type.name == "datetimeoffset":
        return at.make(DATETIME2, "{} AT TIME ZONE 'UTC'", value)
    return converted(value, DATETIME2, at) if value.type.name in ("date", "time") else value


def _difference(at: Site) -> Value:
    part = _part(_STEPS, at)
    type_ = types.BIGINT if at.name.endswith("BIG") else INT
    if part not in _BOUNDARIES:
        days = [_day(each, at) for each in at.arguments]
        return converted(at.make(INT, _WEEKS if part == "week" else "{1} - {0}", *days), type_, at)
    is_of_days = part not in _OF_THE_CLOCK
    ends = [it if it.type == DATE and is_of_days else _instant(it, at) for it in at.arguments]
    if part in ("millisecond", "microsecond"):
        for each in (it for it in ends if it.type == DATETIME):
            at.assume(assumptions.DATETIME_THIRDS, each)
    return types.cast(at.make(type_, _BOUNDARIES[part], *ends), type_)


def _day(value: Value, at: Site) -> Value:
    if value.constant == 0:
        # Both are 1900-01-01, but only text converts to a date.
        value = constants.text("")
    is_bare = value.type == DATE or (isinstance(value.constant, str) and ":" not in value.constant)
    return converted(value if is_bare else _instant(value, at), DATE, at)


def _field(at: Site) -> Value:
    part = _part(_FIELDS, at) if at.name.startswith("DATE") else at.name.lower()
    value = moments.local(_moment(at.arguments[0], DATETIME2, at), at)
    _check_has(value, part, at)
    if at.name == "DATENAME" and part in ("month", "weekday"):
        form = "'FMMonth'" if part == "month" else "'FMDay'"
        return at.make(_NAME, "to_char({}, {})", value, form)
    if part == "microsecond" and value.type == DATETIME:
        at.assume(assumptions.DATETIME_THIRDS, value)
    template, width = _FIELDS[part]
    if "DOW" in template:
        shift, day = 7 - first_weekday(at), "extract(dow FROM {0})::integer"
        template = template.replace("DOW", f"({day} + {shift}) % 7" if shift else day)
    field = at.make(replace(INT, length=width), template, value)
    return converted(field, _NAME, at) if at.name == "DATENAME" else field


def _truncate(at: Site) -> Value:
    part = _part((*_TRUNCATED, "week", "iso_week", "second"), at)
    value = moments.local(_moment(at.arguments[0], DATETIME2, at), at)
    _check_has(value, part, at)
    template = f"date_trunc('{part.removeprefix('iso_')}', {{}})"
    if part == "week" and (shift := (1 - first_weekday(at)) % 7):
        template = f"date_trunc('week', {{}} + interval '{shift} day') - interval '{shift} day'"
    result = at.make(value.type, template, _instant(value, at))
    return types.cast(result, value.type) if value.type.name in ("date", "time") else result


def _end_of_month(at: Site) -> Value:
    value = _instant(moments.local(_moment(at.arguments[0], DATE, at), at), at)
    months = as_integer(at.arguments[1], at) if at.arguments[1:] else constants.number(0)
    following = months.wrapped("{} + 1")
    if isinstance(months.constant, int):
        following = constants.number(months.constant + 1)
    if at.arguments[1:]:
        moments.assume_range(value, at)
    step = interval(following, "month", at)
    return at.make(DATE, "(date_trunc('month', {}) + {})::date - 1", value, step)


def _of_parts(at: Site) -> Value:
    parts = [as_integer(each, at) for each in at.arguments]
    at.assume(assumptions.VALUE_RANGE, parts[0])
    if at.name == "DATEFROMPARTS":
        return at.make(DATE, "make_date({})", parts)
    decimals = 3 if at.name == "DATETIMEFROMPARTS" else parts.pop().constant
    if not isinstance(decimals, int):
        raise at.invalid(f"the precision of {at.name} must be a constant")
    *fields, seconds, fraction = parts
    if fraction.constant != 0:
        seconds = at.make(INT, f"{{}} + {{}} * 1e-{decimals}", seconds, fraction)
    if at.name == "TIMEFROMPARTS":
        return at.make(SourceType("time", precision=decimals), "make_time({})", [*fields, seconds])
    type_ = DATETIME if at.name == "DATETIMEFROMPARTS" else replace(DATETIME2, precision=decimals)
    made = replace(DATETIME2, precision=decimals * (fraction.constant != 0))
    return converted(at.make(made, "make_timestamp({})", [*fields, seconds]), type_, at)


FUNCTIONS: dict[str, Function] = {
    "DATEADD": (3, 3, _add),
    "DATETRUNC": (2, 2, _truncate),
    "EOMONTH": (1, 2, _end_of_month),
    "DATEFROMPARTS": (3, 3, _of_parts),
    "DATETIMEFROMPARTS": (7, 7, _of_parts),
    "DATETIME2FROMPARTS": (8, 8, _of_parts),
    "TIMEFROMPARTS": (5, 5, _of_parts),
    **dict.fromkeys(CLOCKS, (0, 0, now)),
    **dict.fromkeys(("DATEDIFF", "DATEDIFF_BIG"), (3, 3, _difference)),
    **dict.fromkeys(("DATEPART", "DATENAME"), (2, 2, _field)),
    **dict.fromkeys(("YEAR", "MONTH", "DAY"), (1, 1, _field)),
}
