"""Dates, timestamps and intervals. A DATE has a time of day, to the second."""

from dataclasses import replace
from fractions import Fraction

from sqlparity._core.types import Kind
from sqlparity._translator.common.text import Sql, case, chain, sql
from sqlparity._translator.common.values import SourceType, Value, computed
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, types
from sqlparity._translator.oracle.values.conversions import as_date, as_local, as_moment, as_numeric
from sqlparity._translator.oracle.values.functions import numbers
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, date, family, known

DAY = 86400
_SECONDS = {"day": DAY, "hour": 3600, "minute": 60, "second": 1}
_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
# sqlrf/ROUND-and-TRUNC-Date-Functions.html. A week of the territory America starts on Sunday.
_UNITS = {
    model: unit
    for unit, models in {
        "year": "SYYYY YYYY YEAR SYEAR YYY YY Y RRRR RR",
        "quarter": "Q",
        "month": "MONTH MON MM RM",
        "week": "IW",
        "sunday": "DAY DY D",
        "WW": "WW",
        "W": "W",
        "day": "DDD DD J",
        "hour": "HH HH12 HH24",
        "minute": "MI",
    }.items()
    for model in models.split()
}
_WEEKS = {
    "sunday": "date_trunc('week', {0} + INTERVAL '1 day') - INTERVAL '1 day'",
    "WW": "date_trunc('day', {0}) - mod(extract(doy FROM {0}) - 1, 7) * INTERVAL '1 day'",
    "W": "date_trunc('day', {0}) - mod(extract(day FROM {0}) - 1, 7) * INTERVAL '1 day'",
}
# What moves a date into the next unit just if it rounds up.
_HALVES = {
    "year": "{} + INTERVAL '6 months'",
    "quarter": "{} - INTERVAL '15 days' + INTERVAL '2 months'",
    "month": "{} - INTERVAL '15 days' + INTERVAL '1 month'",
    "week": "{} + INTERVAL '84 hours'",
    "sunday": "{} + INTERVAL '84 hours'",
    "day": "{} + INTERVAL '12 hours'",
    "hour": "{} + INTERVAL '30 minutes'",
    "minute": "{} + INTERVAL '30 seconds'",
}
_MONTHS_APART = (
    "(extract(year FROM {0}) - extract(year FROM {1})) * 12"
    " + extract(month FROM {0}) - extract(month FROM {1})"
)
_PART_OF_MONTH = (
    "extract(epoch FROM ({0} - date_trunc('month', {0})) - ({1} - date_trunc('month', {1})))"
    f" / {31 * DAY}"
)


def _times(count: Value, unit: str) -> Sql:
    if isinstance(count.constant, int):
        return Sql(f"INTERVAL '{count} {unit}{'s' * (abs(count.constant) != 1)}'")
    return sql(f"{{}} * INTERVAL '1 {unit}'", count)


def moved(site: Site, start: Value, sign: str, count: Value, days: Fraction) -> Value:
    """Add `count` times so many days, to the nearest second. The result is always a DATE."""
    start, seconds = as_date(site, start), days * DAY
    if count.constant is not None:
        seconds = Fraction(round(seconds * Fraction(str(count.constant))))
        count = constants.number(1)
    unit = next((name for name, length in _SECONDS.items() if seconds % length == 0), "")
    if not unit or not types.is_whole(count):
        site.needs_digits(count)
        factor = f"{{}} * {seconds.numerator}" + f".0 / {seconds.denominator}" * (not unit)
        count, unit = as_numeric(site, count).wrapped(f"round({factor})"), "second"
    elif (times := int(seconds) // _SECONDS[unit]) != 1:
        scaled = constants.number(times)
        count = scaled if count.constant else numbers.arithmetic(site, count, "*", scaled)
    starts = "day" * (unit == "day" and bool(known(start).starts))
    return date(f"{{}} {sign} {{}}", start, count.written(_times(count, unit)), starts=starts)


def shifted(site: Site, start: Value, sign: str, interval: Value) -> Value:
    """Add an interval. Oracle raises where a month lacks the day, and PostgreSQL takes its last."""
    start = as_moment(site, start)
    is_months = family(interval) is Family.MONTHS
    if is_months and known(start).starts != "month":
        site.assume(assumptions.MONTH_ENDS, start)
    is_date, has_fraction = start.type.name == "date", interval.type.scale != 0 and not is_months
    template = f"{{}} {sign} {{}}"
    if is_date and has_fraction:
        template = f"date_trunc('second', {template})"
    type_ = replace(known(start), starts=known(start).starts * is_months)
    type_ = type_ if is_date else replace(type_, precision=9)
    return computed(template, start, interval, type=type_, held=start.held.bare)


def difference(site: Site, end: Value, start: Value, times: int = 1) -> Value:
    """Two DATEs are days apart, which may be scaled `times` a divisor of a day's seconds."""
    end, start = as_moment(site, end), as_moment(site, start)
    if end.columns or start.columns or end.parameters or start.parameters:
        site.assume(assumptions.GREGORIAN, end, start)
    if {end.type.name, start.type.name} != {"date"}:
        return between(end, start)
    if known(end).starts and known(start).starts and times == 1:
        type_ = types.number_type(10**7 - 1, 0)
        return computed("{}::date - {}::date", end, start, type=type_, held=types.INT)
    template = "extract(epoch FROM {} - {})" + f" / {DAY // times}" * (times != DAY)
    # Even the seconds are inexact in Oracle, which multiplies a rounded fraction of a day.
    return computed(template, end, start, type=types.INEXACT, held=types.NUMERIC)


def between(end: Value, start: Value) -> Value:
    return computed("{} - {}", end, start, type=SourceType(types.DAYS), held=types.INTERVAL)


def truncated(site: Site, value: Value, model: Value | None = None) -> Value:
    """TRUNC and ROUND."""
    written = site.written(model, "unit").upper().strip() if model else "DD"
    unit, value = _UNITS.get(written), constants.unrounded(as_local(site, value))
    if not unit or (site.name == "ROUND" and unit not in _HALVES):
        raise site.refuse(f"{site.name} to the unit {written}")
    if site.name == "ROUND":
        value = value.wrapped(_HALVES[unit])
    starts = "month" if unit in ("year", "quarter", "month") else "day"
    template = _WEEKS.get(unit, f"date_trunc('{unit}', {{}})")
    return date(template, value, starts=starts * (unit not in ("hour", "minute")))


def _ends_month(value: Value) -> Sql:
    return sql("extract(day FROM {} + INTERVAL '1 day') = 1", value)


def add_months(_: Site, value: Value, count: Value) -> Value:
    """The last day of a month goes to the last day of the other."""
    months = count.written(_times(count, "month"))
    result = date("{} + {}", value, months, starts=known(value).starts)
    if known(value).starts == "month":
        return result
    last = sql("{} + INTERVAL '1 day' + {} - INTERVAL '1 day'", value, months)
    return result.written(case([(_ends_month(value), last)], result))


def last_day(_: Site, value: Value) -> Value:
    template = "date_trunc('month', {0}) + INTERVAL '1 month' - INTERVAL '1 day'"
    if known(value).starts:
        return date(template, value, starts="day")
    return date(template + " + ({0} - date_trunc('day', {0}))", value)


def next_day(site: Site, value: Value, weekday: Value) -> Value:
    name = site.written(weekday, "weekday").upper()[:3]
    if name not in _WEEKDAYS:
        raise site.refuse(f"the weekday {weekday}", "write its English name")
    ahead = f"mod({_WEEKDAYS.index(name) + 6} - extract(dow FROM {{0}}), 7) + 1"
    starts = "day" * bool(known(value).starts)
    return date(f"{{0}} + ({ahead}) * INTERVAL '1 day'", value, starts=starts)


def months_between(_: Site, end: Value, start: Value) -> Value:
    """The rest counts in months of 31 days, unless the days are the same or both the last."""
    whole = computed(
        _MONTHS_APART, end, start, type=types.number_type(10**6, 0), held=types.NUMERIC
    )
    if known(end).starts == known(start).starts == "month":
        return whole
    tests = (
        sql("extract(day FROM {}) = extract(day FROM {})", end, start),
        chain("AND", [_ends_month(end), _ends_month(start)]),
    )
    rest = case([(each, Sql("0")) for each in tests], sql(_PART_OF_MONTH, end, start))
    return replace(whole.wrapped("{}\n+ {}", rest), type=types.INEXACT)


def extracted(site: Site) -> Value:
    """Oracle reads a value with a time zone in UTC, and keeps an interval's hours below 24."""
    field, value = site.node.this.name.lower(), site.value("expression")
    if value.type.name == "date" and field in _SECONDS and field != "day":
        raise site.invalid(f"EXTRACT takes no {field.upper()} from a DATE")
    if family(value) is Family.DAYS:
        value = value.wrapped("justify_hours({})")
    elif family(value) is not Family.MONTHS:
        value = as_moment(site, value if field == "second" else constants.unrounded(value))
        value = in_utc(site, value) if value.held.kind is Kind.TIMESTAMPTZ else value
    least = 0 if family(value) is Family.MOMENT and field != "year" else None
    most = 10**9 - 1 if family(value) is not Family.MOMENT else 9999 if field == "year" else 99
    type_ = types.number_type(most, types.FRACTION_DIGITS * (field == "second"), least)
    return computed(f"extract({field} FROM {{}})", value, type=type_, held=types.NUMERIC)


def in_utc(site: Site, value: Value) -> Value:
    return as_local(site, replace(value, type=replace(known(value), zone="'UTC'")))


def counted_interval(site: Site, count: Value, unit: Value) -> Value:
    """NUMTODSINTERVAL and NUMTOYMINTERVAL."""
    name, is_days = site.written(unit, "unit").lower().strip(), site.name == "NUMTODSINTERVAL"
    if name not in (_SECONDS if is_days else ("year", "month")):
        raise site.invalid(f"{site.name} has no unit {unit}")
    if not is_days and not types.is_whole(count):
        count, name = count.wrapped("round({} * 12)" if name == "year" else "round({})"), "month"
    scale = 0 if types.is_whole(count) else None
    type_ = SourceType(types.DAYS if is_days else types.MONTHS, scale=scale)
    return replace(count.written(_times(count, name)), type=type_, held=types.INTERVAL)


def written_interval(site: Site, value: Value) -> Value:
    """TO_DSINTERVAL and TO_YMINTERVAL."""
    units = list(_SECONDS) if site.name == "TO_DSINTERVAL" else ["year", "month"]
    return constants.interval(site, site.written(value, "text of an interval"), units)
