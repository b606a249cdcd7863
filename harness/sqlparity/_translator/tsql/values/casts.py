"""CAST and CONVERT, and their TRY_ forms, which test what PostgreSQL would raise for."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.text import Sql, case, sql, string
from sqlparity._translator.common.values import NULL, UNTYPED, SourceType, Value
from sqlparity._translator.tsql.values import constants, conversions, moments, premises, types
from sqlparity._translator.tsql.values.collations import deterministic
from sqlparity._translator.tsql.values.conversions import converted
from sqlparity._translator.tsql.values.date_formats import reading_form
from sqlparity._translator.tsql.values.sites import Function, Site
from sqlparity._translator.tsql.values.types import NUMBERS, Family, family

_USUAL_LENGTH = 30
_CLOCKS = ("", " HH24:MI", " HH24:MI:SS", " HH24:MI:SS.US")
# What any type of number reads: a float, or money, which may be just a sign.
_ANY_AMOUNT = (
    rf"^ *({constants.DECIMAL_TEXT}[eEdD][+-]?[0-9]+"
    r"|(?=[^ ])([+-]?[$£€¥]?|[$£€¥][+-])[0-9,]*\.?[0-9,]*) *$"
)


def cast(at: Site) -> Value:
    node = at.node
    operand, written = (
        (node.this, node.args["to"]) if isinstance(node, exp.Cast) else (node.expression, node.this)
    )
    value, target = (
        at.scope.value(operand),
        types.read_type(written, _USUAL_LENGTH, at.scope.context),
    )
    style = None
    if node.args.get("style"):
        given = at.scope.value(node.args["style"]).constant
        if not isinstance(given, int):
            raise at.refuse("this style is not a constant", "choose among conversions with CASE")
        style = given
    return (_tried if node.args.get("safe") else converted)(value, target, at, style)


def _tried(value: Value, target: SourceType, at: Site, style: int | None = None) -> Value:
    wanted, given = family(target), family(value.type)
    try:
        if value.constant is not None and (
            found := conversions.of_constant(value, target, at, style)
        ):
            return found
    except ValueError:
        return converted(NULL, target, at)
    if given is Family.TEXT and wanted is Family.MOMENT:
        return _tried_moment(value, target, at, style)
    if value.type == UNTYPED or Family.MOMENT in (given, wanted):
        return converted(value, target, at, style)
    if given is Family.TEXT and wanted is not Family.TEXT:
        test = _is_readable(value, target, at)
    elif given in NUMBERS and wanted in types.EXACT:
        test = _is_within(value, target)
    elif given in NUMBERS and wanted is Family.TEXT and _may_be_too_long(value, target):
        text = converted(value, types.VARCHAR, at, style)
        test = sql("length({}) <= {}", text, target.length or 0)
    else:
        return converted(value, target, at, style)
    at.repeatable(value)
    result = converted(value, target, at, style)
    return replace(result.written(case([(test, result)])), nullable=True)


def _may_be_too_long(value: Value, target: SourceType) -> bool:
    has_star = value.type.name in ("tinyint", "smallint", "int") and not types.is_unicode(target)
    return target.length is not None and not has_star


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
        at.assume(premises.VALUE_RANGE, value)
        return sql("{} ~ {}", text, string(f"^ *({constants.FLOAT_TEXT})? *$"))
    if wanted is Family.MONEY:
        text = text.wrapped("translate({}, '$£€¥,', '')")
    form = constants.WHOLE_TEXT if wanted is Family.INTEGER else constants.DECIMAL_TEXT
    amount = at.make(types.BIGINT, "substring({} FROM {})::numeric", text, string(f"^ *{form} *$"))
    test = _is_within(amount, target)
    return test if wanted is Family.DECIMAL else sql("rtrim({}) = '' OR {}", text, test)


def _tried_moment(value: Value, target: SourceType, at: Site, style: int | None) -> Value:
    """Before PostgreSQL 16, only a JSON path reads a date without raising."""
    if target.name in ("time", "datetimeoffset"):
        raise at.refuse(f"PostgreSQL cannot test whether text is a {target.name}", "use CAST")
    at.assume(premises.DATE_TEXT, value)
    at.repeatable(value)
    own = reading_form(style, at)
    forms = [own] if own else ["YYYY-MM-DD", "MM/DD/YYYY"]
    forms = [*(day + clock for day in forms for clock in _CLOCKS), "YYYYMMDD"]
    forms += [] if own else [r"YYYY-MM-DD\"T\"HH24:MI:SS", r"YYYY-MM-DD\"T\"HH24:MI:SS.US"]
    paths = [string(f'$.datetime("{form}")') for form in forms]
    reads = (
        "(\n"
        "  SELECT min(jsonb_path_query_first(to_jsonb({}), path, silent => TRUE) #>> '{{}}')\n"
        "  FROM unnest(ARRAY[\n    {}\n  ]::jsonpath[]) AS path\n)::timestamp"
    )
    found = sql(reads, value.wrapped("trim({})"), ",\n    ".join(each.text for each in paths))
    text = case([(sql("rtrim({}) = ''", value), Sql(moments.DAY_ZERO))], found)
    moment = at.make(types.DATETIME2, "{}", value.written(text), nullable=True)
    return converted(moment, target, at)


def _is_numeric(at: Site) -> Value:
    value = at.arguments[0]
    if family(value.type) is Family.TEXT:
        at.assume(premises.NUMBER_TEXT, value)
        return _flag(sql("{} ~ {}", deterministic([value])[0], string(_ANY_AMOUNT)), value, at)
    if family(value.type) not in (*NUMBERS, Family.BIT):
        return constants.number(0)
    return _flag(sql("{} IS NOT NULL", value), value, at)


def _is_date(at: Site) -> Value:
    text = conversions.as_text(at.arguments[0], at)
    moment = _tried(text, types.DATETIME if text.constant else types.DATE, at)
    return _flag(sql("rtrim({}) <> '' AND {} >= '1753-01-01'", text, moment), text, at)


def _flag(test: Sql, value: Value, at: Site) -> Value:
    return at.make(types.INT, "CASE WHEN {} THEN 1 ELSE 0 END", value.written(test), nullable=False)


FUNCTIONS: dict[str, Function] = {
    "ISNUMERIC": (1, 1, _is_numeric),
    "ISDATE": (1, 1, _is_date),
}
