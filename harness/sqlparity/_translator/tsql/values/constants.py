"""Constants, and their conversions, which are worked out here rather than left to PostgreSQL."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta, timezone
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from math import floor

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.text import Binding, Sql, sql, string
from sqlparity._translator.common.values import BOOLEAN, UNKNOWN, SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.collations import PLAIN
from sqlparity._translator.tsql.values.date_text import DAY_ZERO, Reading, read_date_text
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import Family, family, held_as

WHOLE_TEXT = r"[+-]?[0-9]+"
DECIMAL_TEXT = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
FLOAT_TEXT = DECIMAL_TEXT + "(?:[eE][+-]?[0-9]+)?"
UUID_TEXT = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_NUMBER_TEXTS = {Family.BIT: WHOLE_TEXT, Family.INTEGER: WHOLE_TEXT, Family.FLOAT: FLOAT_TEXT}
_WIDE = Context(prec=4 * types.MOST_DIGITS, rounding=ROUND_HALF_UP)
_YEARS = {"datetime": range(1753, 10000), "smalldatetime": range(1900, 2080)}
_TICK = Fraction(1, 300)
_DAY = 86400


def literal(at: Site) -> Value:
    node = at.node
    if isinstance(node, exp.HexString):
        digits = node.name.zfill(len(node.name) + len(node.name) % 2)
        type_ = SourceType("binary", len(digits) // 2)
        return at.make(type_, "{}::bytea", string(f"\\x{digits}"))
    if isinstance(node, exp.National) or node.is_string:
        # A backslash at the end of a line joins it to the next.
        content = re.sub(r"\\\r?\n", "", node.name)
        result = text(content, types.NVARCHAR if isinstance(node, exp.National) else types.VARCHAR)
        if not types.is_unicode(result.type) and assumptions.CODE_PAGE.is_broken_by(content):
            raise at.refuse("this text has characters that varchar lacks", "write N before it")
        return result
    if "e" in node.name.lower():
        written = node.name + "0" * (not node.name[-1].isdigit())
        return at.make(types.FLOAT, "{}::double precision", Sql(written))
    whole, point, fraction = node.name.partition(".")
    precision = max(len(whole.lstrip("0")) + len(fraction), 1)
    if precision > types.MOST_DIGITS:
        raise at.invalid(f"a number has at most {types.MOST_DIGITS} digits")
    if not point and int(whole) <= types.RANGES["int"][1]:
        return number(int(whole), replace(types.INT, precision=precision))
    return number(Decimal(node.name), types.decimal(precision, len(fraction)))


def text(content: str, type_: SourceType = types.VARCHAR) -> Value:
    is_plain = content.lower() == content.upper() and content.isascii() and content[-1:] != " "
    length = max(len(content), 1) if len(content) <= types.longest(type_) else None
    type_ = replace(type_, length=length, collation=PLAIN * is_plain)
    return Value(string(content).text, type=type_, held=UNKNOWN, nullable=False, constant=content)


def known(value: Value, content: str) -> Value:
    """Note the content of text that is made of constants, such as a pattern of LIKE."""
    return replace(value, constant=content) if len(content) <= types.longest(value.type) else value


def number(amount: int | Decimal, type_: SourceType = types.INT) -> Value:
    """Write a number so that PostgreSQL holds it in an integer only if the source does."""
    written = f"{Decimal(amount):f}"
    if family(type_) is Family.BIT:
        written, held = str(bool(amount)).upper(), BOOLEAN
    elif family(type_) is Family.INTEGER:
        held = SqlType(Kind.INT if abs(int(amount)) < 2**31 else Kind.BIGINT)
    else:
        written, held = written + ".0" * ("." not in written), SqlType(Kind.DECIMAL)
    binding = Binding.SIGN if written[0] == "-" else Binding.ATOM
    return Value(written, binding, type=type_, held=held, nullable=False, constant=amount)


def as_number(value: Value, target: SourceType) -> Value:
    """Convert a constant to a bit or a number. It is `ValueError` where the source raises."""
    wanted = family(target)
    amount = (
        _read_number(value.constant, wanted)
        if isinstance(value.constant, str)
        else Decimal(value.constant or 0)
    )
    if wanted is Family.BIT:
        return number(int(amount != 0), target)
    if wanted is Family.FLOAT:
        written = Sql(f"{amount}", Binding.SIGN if amount.is_signed() else Binding.ATOM)
        result = value.written(sql("{}::{}", written, str(held_as(target))))
        return replace(result, type=target, held=held_as(target), ignores_case=False)
    if wanted is Family.INTEGER:
        is_rounded = family(value.type) is Family.MONEY
        whole = int(_WIDE.to_integral_value(amount) if is_rounded else amount)
        least, most = types.RANGES[target.name]
        if not least <= whole <= most:
            raise ValueError(f"{whole} is out of range for {target.name}")
        return number(whole, target)
    scale = types.digits(target)[1]
    limit = types.limit_of(target)
    rounded = _WIDE.quantize(max(min(amount, limit), -limit), Decimal(1).scaleb(-scale))
    if rounded.copy_abs() >= limit:
        raise ValueError(f"{amount} is out of range for {target.name}")
    return number(amount if rounded == amount else rounded, target)


def as_uuid(content: str) -> str:
    if found := re.match(rf"({UUID_TEXT})|\{{({UUID_TEXT})\}}", content):
        return (found[1] or found[2]).lower()
    raise ValueError("this text is not a uniqueidentifier")


def as_moment(value: Value, target: SourceType, at: Site, *, day_first: bool = False) -> str:
    """Spell a constant as PostgreSQL reads the date or time. It is `ValueError` if it is none."""
    if isinstance(value.constant, str):
        reading = read_date_text(value.constant, day_first=day_first)
        if reading is None:
            raise at.refuse(f"the form of the date {value} is not known", "write it as YYYYMMDD")
        if target.name in _YEARS and (reading.decimals > 3 or reading.offset):
            raise ValueError(f"{target.name} takes no offset, and three decimals of a second")
    else:
        reading = Reading(DAY_ZERO, Fraction(value.constant or 0) * _DAY, 0, None)
    with suppress(OverflowError):
        moment = datetime.combine(reading.day, time()) + _clock(reading, target, at)
        if moment.year in _YEARS.get(target.name, [moment.year]):
            return _spelt(moment, target, reading.offset)
    raise ValueError(f"this date is out of range for {target.name}")


def stored_date(digits: str, target: SourceType) -> Value | None:
    """Read a date as old versions of SSMS script it: its stored bytes, in hexadecimal."""
    half, start = len(digits) // 2, datetime.combine(DAY_ZERO, time())
    if (target.name, len(digits)) not in (("datetime", 16), ("smalldatetime", 8)):
        return None
    is_fine = target.name == "datetime"
    days = int.from_bytes(bytes.fromhex(digits[:half]), signed=is_fine)
    seconds = int(digits[half:], 16) * (_TICK if is_fine else 60)
    with suppress(OverflowError):
        moment = start + timedelta(days, milliseconds=round(seconds * 1000))
        return text(moment.isoformat(" ", "milliseconds")) if seconds < _DAY else None
    return None


def _read_number(content: str, wanted: Family) -> Decimal:
    content = content.strip(" ").lower()
    if wanted is Family.BIT and content in ("true", "false"):
        return Decimal(content == "true")
    if wanted is Family.MONEY:
        content = re.sub("[$£€¥,]", "", content)
    if content in ("", "+", "-") and wanted is not Family.DECIMAL:
        return Decimal(0)
    if not re.fullmatch(_NUMBER_TEXTS.get(wanted, DECIMAL_TEXT), content):
        raise ValueError("this text is not such a number")
    return Decimal(content)


def _clock(reading: Reading, target: SourceType, at: Site) -> timedelta:
    seconds = reading.seconds
    if target.name == "date":
        return timedelta()
    if target.name in _YEARS:
        seconds = _rounded(seconds, _TICK)
    step = Fraction(
        60 if target.name == "smalldatetime" else 1, 10 ** types.decimals_of_second(target)
    )
    seconds = _rounded(seconds, step)
    if target.name == "time":
        seconds = min(seconds, _DAY - step)
    if (seconds * 10**6).denominator > 1:
        at.assume(assumptions.MICROSECONDS)
    return timedelta(microseconds=floor(seconds * 10**6))


def _rounded(seconds: Fraction, step: Fraction) -> Fraction:
    return floor(seconds / step + Fraction(1, 2)) * step


def _spelt(moment: datetime, target: SourceType, offset: timedelta | None) -> str:
    if target.name == "datetimeoffset":
        return moment.replace(tzinfo=timezone(offset or timedelta())).isoformat(" ")
    clock = moment.time().isoformat()
    clock = clock.rstrip("0") if moment.microsecond else clock
    if target.name == "time":
        return clock
    return f"{moment.date()} {clock}" if moment.time() != time() else f"{moment.date()}"
