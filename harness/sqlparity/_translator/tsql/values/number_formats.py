"""Numbers as text: by a cast, by STR and by FORMAT."""

import re
from dataclasses import replace

from sqlparity._core.types import Kind
from sqlparity._translator.common.text import Sql, case, sql, string
from sqlparity._translator.common.values import SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.collations import PLAIN
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import Family, family

_SIX_DIGITS = "to_char({0}, '9.99999EEEE')"
_FLOAT_TEXT = (
    "CASE\n"
    "  WHEN {0} = 0 OR abs({0}) >= 0.00009999995 AND abs({0}) < 999999.5\n"
    f"  THEN trim_scale({_SIX_DIGITS}::numeric)::text\n"
    rf"  ELSE regexp_replace(ltrim({_SIX_DIGITS}), '\.?0*(e.)(..)$', '\10\2')"
    "\nEND"
)
_FLOAT_WIDTH = 13
_MOST_FORMATTED = 20
_STANDARD = {"N": "#,##0{}", "F": "0{}", "C": "$#,##0{}", "P": "#,##0{}%"}
_CUSTOM = re.compile(r"(\$?)([#,]*[0,]*)(?<!,)(?:\.(0*)(#*))?( ?%)?")


def exactly(value: Value, target: SourceType = types.DECIMAL) -> Value:
    """Convert a float to a numeric by all its digits, as SQL Server does.

    A cast keeps 6 digits of a real and 15 of a double, and so takes 2.675 for a tie.
    """
    is_real = value.held.kind is Kind.REAL
    wider = "{}::double precision" if is_real else "to_char({}, '9.99999999999999999999EEEE')"
    return types.cast(value.wrapped(wider), target)


def cast_text(value: Value, style: int | None, at: Site) -> Value:
    """Write a number as CAST and CONVERT do. The type's length is the most that it may need."""
    kind = family(value.type)
    if kind is Family.FLOAT:
        if style:
            raise at.refuse(f"the style {style} of a float is not translated", "use STR")
        at.assume(assumptions.VALUE_RANGE, value)
        return at.make(SourceType("varchar", _FLOAT_WIDTH), _FLOAT_TEXT, value)
    whole, scale = types.digits_of(value)
    template = "{}::text"
    if value.type == types.DECIMAL:
        template, whole, scale = "trim_scale({})::text", types.MOST_DIGITS, 1
    elif kind is Family.MONEY and style == 1:
        template, whole, scale = "to_char({}, 'FM999,999,999,999,990.00')", whole + 4, 2
    elif kind is not Family.INTEGER:
        scale = 2 if kind is Family.MONEY and style not in (2, 126) else scale
        is_shown = value.held.scale == scale and value.label
        template = template if is_shown else f"round({{}}, {scale})::text"
    width = value.type.length or (value.type.name != "tinyint") + whole + bool(scale) + scale
    return at.make(SourceType("varchar", width, collation=PLAIN), template, value)


def right_aligned(value: Value, length: int, decimals: int, at: Site) -> Value:
    """Translate STR, which gives up decimals, and then all digits, for lack of room."""
    at.repeatable(value)
    texts = [sql("round({}, {})::text", value, each) for each in range(decimals, -1, -1)]
    texts = [sql("{}::text", value)] if value.held.is_integer and not decimals else texts
    branches = [
        (sql("length({}) <= {}", it, length), sql("lpad({}, {})", it, length)) for it in texts
    ]
    stars = sql("repeat('*', {})", length)
    text = case([*branches, (sql("{} IS NOT NULL", value), stars)])
    type_ = SourceType("varchar", length, collation=PLAIN)
    return replace(value.written(text), type=type_, held=types.held_as(type_))


def formatted(value: Value, pattern: str, at: Site) -> Value:
    """Write a number as FORMAT does in American English."""
    custom = _custom(pattern, family(value.type) is Family.INTEGER)
    found = _CUSTOM.fullmatch(custom)
    if not found or not found[2]:
        raise at.refuse(f"the format '{pattern}' is not translated", "use N, F, C, P, D or #,0.")
    sign, before, fixed, optional, percent = (each or "" for each in found.groups())
    room = min(max(types.digits(value.type)[0], 1) + 2 * bool(percent), _MOST_FORMATTED)
    if room == _MOST_FORMATTED:
        at.assume(assumptions.VALUE_RANGE, value)
    amount: Sql = value
    if family(value.type) is Family.FLOAT:
        is_real = value.held.kind is Kind.REAL
        amount = sql("to_char({}, '9.999999EEEE')::numeric" if is_real else "{}::numeric", value)
    amount = sql("{} * 100", amount) if percent else amount
    whole = ("0" * before.count("0")).rjust(room, "9")
    whole = re.sub(r"\B(?=(...)+$)", ",", whole) if "," in before else whole
    decimals = fixed + "9" * len(optional)
    text = sql("to_char({}, {})", amount, string(f"FM{whole}{'.' * bool(decimals)}{decimals}"))
    if "0" not in before and not fixed:
        text = sql(r"regexp_replace({}, '^0\.?$|\.$', '')", text)
    elif optional and not fixed:
        text = sql("rtrim({}, '.')", text)
    if sign:
        text = sql(r"regexp_replace({}, '^-?', '\&$')", text)
    if pattern[0] in "Cc":
        text = sql(r"regexp_replace({}, '^-(.*)', '(\1)')", text)
    type_ = replace(types.NVARCHAR, length=4000, collation=PLAIN)
    text = sql("{} || {}", text, string(percent)) if percent else text
    return replace(value.written(text), type=type_, held=types.held_as(types.VARCHAR))


def _custom(pattern: str, is_integer: bool) -> str:
    """Return the custom pattern that a standard one, such as `N2`, stands for."""
    if not (found := re.fullmatch(r"([NFCPD])([0-9]{0,2})", pattern.upper())):
        return pattern
    if found[1] == "D":
        return "0" * max(int(found[2] or 1), 1) if is_integer else pattern
    return _STANDARD[found[1]].format("." + "0" * int(found[2] or 2))
