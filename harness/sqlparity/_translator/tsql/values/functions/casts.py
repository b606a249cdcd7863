"""The functions that convert. The TRY_ forms first test what PostgreSQL would raise for."""

import re
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.text import Sql, call, case, chain, sql, string
from sqlparity._translator.common.values import NULL, SourceType, Value
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import (
    constants,
    conversions,
    date_formats,
    moments,
    number_formats,
    types,
)
from sqlparity._translator.tsql.values.collations import deterministic
from sqlparity._translator.tsql.values.conversions import converted, of_constant
from sqlparity._translator.tsql.values.date_formats import reading_form
from sqlparity._translator.tsql.values.sites import Function, Site
from sqlparity._translator.tsql.values.types import NUMBERS, Family, family

_USUAL_LENGTH = 30
_DIGITS_OF_A_FLOAT = 15
_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,7})?)?"
_YEARS = {
    **dict.fromkeys(("date", "datetime2"), r"(?!0000)\d{4}"),
    "datetime": r"(?:175[3-9]|17[6-9]\d|1[89]\d\d|[2-9]\d{3})",
    "smalldatetime": r"(?:19\d\d|20[0-7]\d)",
}
# What any type of number reads: a float, or money, which may be just a sign.
_ANY_AMOUNT = (
    rf"^ *({constants.DECIMAL_TEXT}[eEdD][+-]?[0-9]+"
    r"|(?=[^ ])([+-]?[$£€¥]?|[$£€¥][+-])[0-9,]*\.?[0-9,]*) *$"
)


def cast(at: Site) -> Value:
    node, style = at.node, at.node.args.get("style")
    is_cast = isinstance(node, exp.Cast)
    given = node.this if is_cast else node.expression
    target = types.read_type(
        node.args["to" if is_cast else "this"], _USUAL_LENGTH, at.scope.context
    )
    stored = constants.stored_date(given.name, target) if isinstance(given, exp.HexString) else None
    value = stored or at.scope.value(given)
    if style and not isinstance(style := at.scope.value(style).constant, int):
        raise at.refuse("this style is not a constant", "choose among conversions with CASE")
    return (_tried if node.args.get("safe") else converted)(value, target, at, style)


def _tried(value: Value, target: SourceType, at: Site, style: int | None = None) -> Value:
    wanted, given = family(target), family(value.type)
    try:
        if value.constant is not None and (found := of_constant(value, target, at, style)):
            return found
    except ValueError:
        return converted(NULL, target, at)
    result, has_star = converted(value, target, at, style), conversions.becomes_star(value, target)
    if given is Family.TEXT and wanted is Family.MOMENT:
        test = chain("OR", [sql("rtrim({}) = ''", value), _is_date_text(value, target, style, at)])
    elif given is Family.TEXT and wanted is not Family.TEXT:
        test = _is_readable(value, target, at)
    elif given in NUMBERS and wanted in types.EXACT:
        test = _is_within(value, target)
    elif given in NUMBERS and wanted is Family.TEXT and target.length and not has_star:
        text = converted(value, types.VARCHAR, at, style)
        test = sql("length({}) <= {}", text, target.length)
    else:
        return result
    at.repeatable(value)
    return replace(result.written(case([(test, result)])), nullable=True)


def _is_within(value: Value, target: SourceType) -> Sql:
    if family(value.type) is Family.FLOAT:
        value = value.wrapped("{}::numeric")
    if family(target) is not Family.INTEGER:
        limit = constants.number(types.limit_of(target))
        return sql("abs(round({}, {})) < {}", value, types.digits(target)[1], limit)
    if family(value.type) in (Family.DECIMAL, Family.FLOAT, Family.MONEY):
        value = value.wrapped("round({})" if family(value.type) is Family.MONEY else "trunc({})")
    return sql("{} BETWEEN {} AND {}", value, *types.RANGES[target.name])


def _is_readable(value: Value, target: SourceType, at: Site) -> Sql:
    wanted, text = family(target), deterministic([value])[0]
    if wanted is Family.UUID:
        return sql("{} ~ {}", text, string(f"^{constants.UUID_TEXT}"))
    if wanted is Family.BIT:
        return sql("{} ~* {}", text, string(f"^ *(true|false|{constants.WHOLE_TEXT})? *$"))
    if wanted is Family.FLOAT:
        at.assume(assumptions.VALUE_RANGE, value)
        return sql("{} ~ {}", text, string(f"^ *({constants.FLOAT_TEXT})? *$"))
    if wanted is Family.MONEY:
        text = text.wrapped("translate({}, '$£€¥,', '')")
    form = constants.WHOLE_TEXT if wanted is Family.INTEGER else constants.DECIMAL_TEXT
    amount = at.make(types.BIGINT, "substring({} FROM {})::numeric", text, string(f"^ *{form} *$"))
    test = _is_within(amount, target)
    return test if wanted is Family.DECIMAL else sql("rtrim({}) = '' OR {}", text, test)


def _is_date_text(value: Value, target: SourceType, style: int | None, at: Site) -> Sql:
    """Before PostgreSQL 16, only a JSON path tests a date without raising."""
    own = re.sub("[/.]", "-", reading_form(style, at))
    if target.name not in _YEARS or (own and "YYYY" not in own):
        raise at.refuse(f"PostgreSQL cannot test whether text is such a {target.name}", "use CAST")
    at.assume(assumptions.DATE_TEXT, value)
    forms = [own] if own else [*date_formats.separated_forms(style, target), "YYYYMMDD"]
    fields = {
        "YYYY": _YEARS[target.name],
        "MMDD": r"\d{4}",
        "MM": r"\d\d?",
        "DD": r"\d\d?",
        "-": "[-/.]",
    }
    shapes = (re.sub("|".join(fields), lambda it: fields[it[0]], each) for each in forms)
    regex = string(f"^ *({'|'.join(shapes)})(?:[ T]{_CLOCK})? *$")
    day = sql("translate(substring({} FROM {}), '/.', '--')", deterministic([value])[0], regex)
    path = " || ".join(f'exists(@.datetime("{each}"))' for each in forms)
    return call("jsonb_path_exists", [sql("to_jsonb({})", day), string(f"$ ? ({path})")])


def _is_numeric(at: Site) -> Value:
    value = at.arguments[0]
    if family(value.type) is Family.TEXT:
        at.assume(assumptions.NUMBER_TEXT, value)
        return _flag(sql("{} ~ {}", deterministic([value])[0], string(_ANY_AMOUNT)), value, at)
    if family(value.type) not in (*NUMBERS, Family.BIT):
        return constants.number(0)
    return _flag(sql("{} IS NOT NULL", value), value, at)


def _is_date(at: Site) -> Value:
    text = conversions.as_text(at.arguments[0], at)
    if not isinstance(text.constant, str):
        return _flag(_is_date_text(text, types.DATETIME, None, at), text, at)
    is_read = text.constant.strip() and not _tried(text, types.DATETIME, at).nullable
    return constants.number(int(bool(is_read)))


def _str(at: Site) -> Value:
    value, *sizes = at.arguments
    length = sizes[0].constant if sizes else 10
    decimals = sizes[1].constant if sizes[1:] else 0
    if not isinstance(length, int) or not isinstance(decimals, int) or min(length, decimals) < 0:
        raise at.refuse("the sizes of STR are not constant counts", "write them out")
    # The number becomes a float, in which only a tie of whole numbers stays one.
    whole, scale = types.digits(value.type)
    is_kept = not decimals or scale <= decimals
    if family(value.type) not in types.EXACT or not is_kept or whole > _DIGITS_OF_A_FLOAT:
        value = number_formats.exactly(converted(value, types.FLOAT, at))
    return number_formats.right_aligned(value, length, min(decimals, _DIGITS_OF_A_FLOAT + 1), at)


def _format(at: Site) -> Value:
    value, pattern, *culture = at.arguments
    if not isinstance(pattern.constant, str) or not pattern.constant:
        raise at.refuse("this format is not a constant", "choose among constant ones with CASE")
    if culture and str(culture[0].constant).lower() != "en-us":
        raise at.refuse("only the culture en-US is translated", "spell out the format")
    if family(value.type) is Family.MOMENT:
        return date_formats.formatted(moments.local(value, at), pattern.constant, at)
    if family(value.type) not in NUMBERS:
        raise at.invalid(f"FORMAT does not take {value.type.name}")
    return number_formats.formatted(value, pattern.constant, at)


def _flag(test: Sql, value: Value, at: Site) -> Value:
    return at.make(types.INT, "CASE WHEN {} THEN 1 ELSE 0 END", value.written(test), nullable=False)


FUNCTIONS: dict[str, Function] = {
    "ISNUMERIC": (1, 1, _is_numeric),
    "STR": (1, 3, _str),
    "FORMAT": (2, 3, _format),
    "ISDATE": (1, 1, _is_date),
}
