"""Between text, numbers and dates (sqlrf/Data-Type-Comparison-Rules.html)."""

import re
from dataclasses import replace
from decimal import Decimal

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.text import Sql, case, sql, string
from sqlparity._translator.common.values import SourceType, Value, computed, raising
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import constants, date_formats, types
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import Family, family, known

_USUAL_FORMATS = {"date": "DD-MON-RR", "timestamp": "DD-MON-RR HH.MI.SSXFF AM"}
NUMBER = re.compile(r" *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})? *")
_NUMBER_WIDTH = 40
_LONGEST_MASK = 16
# PostgreSQL reads two digits as a year from 1970 on. These years lie a century from Oracle's.
_CENTURIES = {"RR": ("50 AND 69", "-"), "YY": ("70 AND 99", "+")}


def _typed(value: Value, name: str, held: SqlType) -> Value:
    """Give a type to NULL, or to a parameter that has none."""
    return computed(f"{{}}::{held}", value, type=SourceType(name), held=held)


def as_number(site: Site, value: Value) -> Value:
    match family(value):
        case Family.NUMBER:
            return value
        case Family.UNTYPED:
            return _typed(value, "number", types.NUMERIC)
        case Family.TEXT if isinstance(value.constant, str) and NUMBER.fullmatch(value.constant):
            return constants.read_number(site, value.constant)
        case Family.TEXT:
            site.assume(assumptions.NUMBER_TEXT, value)
            # PostgreSQL would try a cast of a constant even in a branch that is never taken.
            held = value if value.constant is None else Sql(f"(SELECT {value})")
            return _typed(value.written(held), "number", types.NUMERIC)
    raise site.invalid(f"a number is needed here, and this is {family(value)}")


def as_numeric(site: Site, value: Value) -> Value:
    """Return a number of which PostgreSQL's functions make no float."""
    value = as_number(site, value)
    if value.held.kind is Kind.DECIMAL:
        return value
    if isinstance(value.constant, int):
        return replace(value.written(Sql(f"{value}.0", value.binding)), held=types.NUMERIC)
    return replace(value.wrapped("{}::numeric"), held=types.NUMERIC)


def as_whole(site: Site, value: Value) -> Value:
    """Drop the fraction of a count or a position."""
    value = as_number(site, value)
    if isinstance(value.constant, Decimal):
        return constants.number(int(value.constant))
    site.needs_digits(value)
    type_ = types.number_type(types.bound(value), 0, known(value).least)
    return value if types.is_whole(value) else replace(value.wrapped("trunc({})"), type=type_)


def as_integer(site: Site, value: Value) -> Value:
    """The same, in the type that PostgreSQL's functions take."""
    value = as_whole(site, value)
    if value.held.kind in (Kind.SMALLINT, Kind.INT):
        return value
    return replace(value.wrapped("{}::integer"), held=types.INT)


def as_ordinal(site: Site, value: Value) -> Value:
    """The same, for which match is meant, or where a search starts. Oracle raises below 1."""
    value = as_integer(site, value)
    if types.is_at_least(value, 1):
        return value
    return raising(value, sql("{} < 1", value), "argument is out of range")


def as_text(site: Site, value: Value) -> Value:
    """Return text that keeps all its characters, which PostgreSQL's char does not."""
    match family(value):
        case Family.TEXT if value.held.kind is Kind.CHAR:
            if value.type.counts_bytes and not types.is_ascii(value):
                site.assume(assumptions.ASCII_TEXT, value)
            return replace(value.wrapped("rpad({}, {})", value.type.length or 1), held=types.TEXT)
        case Family.TEXT:
            return value
        case Family.UNTYPED if value.is_null:
            return replace(value, type=SourceType("varchar2", 0), held=types.TEXT)
        case Family.UNTYPED:
            return types.never_empty(types.text("{}", value))
        case Family.NUMBER if not value.held.is_float:
            return _digits(site, value)
        case Family.MOMENT if value.type.name in _USUAL_FORMATS:
            return printed(site, value, usual_format(site, value.type.name))
        case Family.RAW:
            return types.text("upper(encode({}, 'hex'))", value)
    raise site.refuse(f"{value.type.name.upper()} as text", "print a NUMBER, a DATE or a TIMESTAMP")


def prints_alike(value: Value) -> bool:
    """Tell a number whose text is the same in both databases."""
    is_exact = family(value) is Family.NUMBER and not value.held.is_float
    return is_exact and types.is_whole(value) and not value.held.scale


def _digits(site: Site, value: Value) -> Value:
    """Oracle prints no zero before the point, and none at the end of the decimals."""
    precision, scale = value.type.precision, value.type.scale
    site.needs_digits(value)
    if isinstance(value.constant, int | Decimal):
        written = value.text.rstrip("0") if "." in value.text else value.text
        return varying(constants.text(re.sub(r"^(-?)0\.", r"\1.", written)))
    if prints_alike(value):
        width = precision - (scale or 0) + 1 if precision else _NUMBER_WIDTH
        result = types.text("{}::text", value, within=width)
    elif precision and scale and _LONGEST_MASK >= precision >= scale > 0:
        mask = string(f"FM{'9' * max(precision - scale, 1)}.{'9' * scale}")
        result = types.text("rtrim(to_char({}, {}), '.')", value, mask, within=precision + 2)
    else:
        template = r"regexp_replace(trim_scale({})::text, '^(-?)0\.', '\1.')"
        result = types.text(template, value, within=_NUMBER_WIDTH)
    return replace(result, type=replace(known(result), is_trimmed=True, is_ascii=True))


def varying(value: Value) -> Value:
    """Make VARCHAR2 of a CHAR, so that it is compared with its padding."""
    if value.type.name != "char":
        return value
    return replace(value, type=replace(value.type, name="varchar2"))


def as_moment(site: Site, value: Value, name: str = "date") -> Value:
    """Return a date or a timestamp. Text is read as the type of that `name`."""
    match family(value):
        case Family.MOMENT if value.held.kind is Kind.DATE:
            return types.date("{}::timestamp", value, starts="day")
        case Family.MOMENT:
            return value
        case Family.UNTYPED:
            return _typed(value, "date" if name == "date" else "timestamp", types.TIMESTAMP)
        case Family.TEXT if name in _USUAL_FORMATS:
            return parsed(site, value, usual_format(site, name), name)
        case Family.TEXT:
            raise site.refuse(f"text as a {name.upper()}", "write a TIMESTAMP literal")
    raise site.invalid(f"a date is needed here, and this is {family(value)}")


def as_local(site: Site, value: Value) -> Value:
    """Return the date and time that a value shows in its own zone."""
    value = as_moment(site, value)
    if value.held.kind is not Kind.TIMESTAMPTZ:
        return value
    zone = known(value).zone
    if value.type.name == types.ZONED and not zone:
        site.assume(assumptions.TIME_ZONES, value)
    type_ = SourceType("date" if value.type.name == "date" else "timestamp")
    type_ = replace(type_, precision=value.type.precision)
    is_now = value.text == "CURRENT_TIMESTAMP" and zone == "'UTC'"
    template = "LOCALTIMESTAMP" if is_now else "{} AT TIME ZONE {}"
    return computed(template, value, zone or "'UTC'", type=type_, held=types.TIMESTAMP)


def as_date(site: Site, value: Value) -> Value:
    """Return a DATE, which has whole seconds."""
    value = as_local(site, value)
    if value.type.name == "date":
        return value
    is_whole = value.type.precision == 0 or known(value).starts
    template = "{}" if is_whole else "date_trunc('second', {})"
    return types.date(template, value, starts=known(value).starts)


def usual_format(site: Site, name: str) -> str:
    session = site.scope.context.catalog.session
    return session.get(f"NLS_{name.upper()}_FORMAT", _USUAL_FORMATS[name])


def _elements(site: Site, model: str, name: str) -> list[date_formats.Element]:
    elements = date_formats.elements_of(model)
    if name == "date" and any(each.name.startswith(("FF", "TZ")) for each in elements):
        raise site.invalid("the format of a DATE has no fraction of a second and no zone")
    return elements


def printed(site: Site, value: Value, model: str) -> Value:
    """Print a date or a timestamp in a format."""
    elements = _elements(site, model, value.type.name)
    names = {each.name for each in elements}
    if names & {"TZH", "TZM"} and known(value).zone not in ("", "'UTC'"):
        raise site.refuse("printing the offset of a zone other than UTC")
    digits = types.FRACTION_DIGITS if value.type.precision is None else value.type.precision
    spelt = string(date_formats.for_printing(elements, digits))
    width = sum(9 if each.name else len(each.written.encode()) for each in elements)
    width = len(model) if names <= {"", "YYYY", "MM", "DD", "HH24", "MI", "SS"} else width
    local = constants.unrounded(as_local(site, value))
    result = types.text("to_char({}, {})", local, spelt, within=width)
    result = replace(result, type=replace(known(result), is_ascii=model.isascii()))
    if "SSSSS" not in names:
        return result
    # PostgreSQL does not pad this one.
    if len(elements) > 1:
        raise site.refuse("SSSSS beside other elements", "print it by itself")
    return result.wrapped("lpad({}, 5, '0')")


def parsed(site: Site, value: Value, model: str, name: str) -> Value:
    """Read text in a format, as a `date` or a `timestamp`."""
    elements = _elements(site, model, name)
    if isinstance(value.constant, str) and date_formats.can_be_read(elements):
        if "FF" in model.upper() and re.search(r"[0-9]{7}", value.constant):
            site.assume(assumptions.MICROSECONDS)
        try:
            return constants.moment(site, date_formats.read(value.constant, elements), name)
        except ValueError:
            what = f"{value} as a date, which Oracle rejects under the format {model},"
            raise site.refuse(what, "write a DATE literal, or TO_DATE with its format") from None
    site.assume(assumptions.DATE_TEXT, value)
    result = _in_century(as_text(site, value), elements)
    return result if name == "date" else replace(result, type=SourceType(name, precision=9))


def _in_century(text: Value, elements: list[date_formats.Element]) -> Value:
    """Read a date. A year of two digits is given a century, and one of four keeps its own."""
    short, is_crowded = date_formats.short_year(elements)
    if not short:
        return _read(text, elements)
    result = _read(text, date_formats.with_year(elements, "YY"))
    years, sign = _CENTURIES[short]
    if is_crowded:
        year = sql("mod(extract(year FROM {}), 100)", result)
    else:
        year = sql("extract(year FROM {})", _read(text, date_formats.with_year(elements, "YYYY")))
    moved = sql(f"{{}} {sign} INTERVAL '100 years'", result)
    return result.written(case([(sql(f"{{}} BETWEEN {years}", year), moved)], result))


def _read(text: Value, elements: list[date_formats.Element]) -> Value:
    """Oracle takes a missing year or month from the clock."""
    fields = date_formats.fields_of(elements)
    if missing := "YYYY " * ("year" not in fields) + "MM " * ("month" not in fields):
        text = text.wrapped("to_char(LOCALTIMESTAMP, {1}) || {0}", string(missing))
    spelt = string(missing + date_formats.for_reading(elements))
    return types.date("to_timestamp({}, {})::timestamp", text, spelt)


def as_raw(site: Site, value: Value) -> Value:
    """Text is read as hexadecimal."""
    if family(value) in (Family.RAW, Family.UNTYPED):
        return value
    digits = as_text(site, value)
    size, rest = divmod(len(digits.constant), 2) if isinstance(digits.constant, str) else (None, 1)
    if rest:
        size, digits = None, digits.wrapped("lpad({0}, (length({0}) + 1) / 2 * 2, '0')")
    type_ = SourceType("raw", size)
    return computed("decode({}, 'hex')", digits, type=type_, held=SqlType(Kind.BYTEA))


def converted(site: Site, value: Value, like: Value) -> Value:
    """Convert a value, as Oracle does unasked, to the family of another. NULL stays bare."""
    wanted = family(like)
    if value.is_null or wanted is Family.UNTYPED:
        return value
    if wanted is Family.MOMENT:
        is_bare = family(value) is Family.MOMENT
        return value if is_bare else as_moment(site, value, like.type.name)
    if family(value) is wanted:
        return value
    if wanted in _CONVERSIONS:
        return _CONVERSIONS[wanted](site, value)
    if family(value) is Family.UNTYPED:
        return _typed(value, like.type.name, like.held)
    raise site.refuse(f"{family(value)} as {wanted}", "convert it with a function")


_CONVERSIONS = {Family.NUMBER: as_number, Family.TEXT: as_text, Family.RAW: as_raw}
