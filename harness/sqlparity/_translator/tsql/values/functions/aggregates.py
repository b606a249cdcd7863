"""The aggregates whose type or rounding is T-SQL's own. Each may have a window."""

from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from sqlparity._translator.common.scopes import embedded
from sqlparity._translator.common.standard.windows import over, sort_keys
from sqlparity._translator.common.text import sql
from sqlparity._translator.common.values import SourceType, Value, derived
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import collations, operators, types
from sqlparity._translator.tsql.values.conversions import as_text, converted
from sqlparity._translator.tsql.values.functions.numbers import promoted
from sqlparity._translator.tsql.values.sites import Site
from sqlparity._translator.tsql.values.types import BIGINT, FLOAT, MOST_DIGITS, Family, family

_SPREADS = {"STDEV": "stddev_samp", "STDEVP": "stddev_pop", "VAR": "var_samp", "VARP": "var_pop"}
NAMES = ("SUM", "AVG", "STRING_AGG", *_SPREADS)
# A mean is cut off. So many more decimals keep it from rounding up, for a million rows.
_SPARE_DIGITS = 6
PERCENTILES = ("PERCENTILE_CONT", "PERCENTILE_DISC")


def aggregate(around: exp.Expr, at: Site) -> Value:
    """Translate the call at a site. `around` is its window or WITHIN GROUP, or the call itself."""
    if at.name == "STRING_AGG":
        return _joined(around, at)
    distinct = next((it for it in at.node.expressions if isinstance(it, exp.Distinct)), None)
    is_distinct, arguments = bool(distinct), (distinct or at.node).expressions
    if len(arguments) != 1 or isinstance(around, exp.WithinGroup):
        raise at.invalid(f"{at.name} cannot be used in this way")
    given = at.scope.value(arguments[0])
    if family(given.type) not in types.NUMBERS:
        raise at.invalid(f"{at.name} does not take {given.type.name}")
    window = f" {over(around, at.scope)}" if isinstance(around, exp.Window) else ""
    is_float = at.name in _SPREADS or family(given.type) is Family.FLOAT
    value = converted(given, FLOAT, at) if is_float else given

    def call(name: str, type_: SourceType, argument: Value = value) -> Value:
        text = sql("{}({}{}){}", name, "DISTINCT " * is_distinct, argument, window)
        return derived(text, [value], type_, types.held_as(type_).bare, nullable=True)

    if is_float:
        return call(_SPREADS.get(at.name, at.name.lower()), FLOAT)
    type_ = promoted(value, at).type
    if family(type_) is Family.INTEGER:
        # PostgreSQL adds up in a wider type, where the source overflows, for a mean too.
        total = types.cast(call("sum", type_), type_)
        count = call("count", BIGINT)
        return (
            total if at.name == "SUM" else at.make(type_, "{} / {}", total, count, held=count.held)
        )
    whole, scale = types.digits(value.type)
    if family(type_) is Family.MONEY:
        at.assume(assumptions.VALUE_RANGE, value)
    elif type_ != types.DECIMAL:
        scale = scale if at.name == "SUM" else max(scale, operators.LEAST_DECIMALS)
        type_ = types.decimal(MOST_DIGITS, scale)
    if at.name == "SUM":
        return call("sum", type_)
    if (needed := scale + _SPARE_DIGITS) > operators.sure_decimals(whole):
        value = types.cast(value, types.decimal(whole + needed, needed))
    return call("avg", type_, value).wrapped("trunc({}, {})", scale)


def percentile(window: exp.Expr, at: Site) -> Value:
    """PostgreSQL has none over a window, so it is picked from an array of the sorted values."""
    ordering, fraction = window.this, at.arguments[0]
    if not isinstance(ordering, exp.WithinGroup) or len(ordering.expression.expressions) != 1:
        raise at.invalid(f"{at.name} needs WITHIN GROUP with one key, and OVER")
    if not isinstance(fraction.constant, int | Decimal) or not 0 <= fraction.constant <= 1:
        raise at.refuse("this fraction is not a constant from 0 to 1", "write it out")
    key = ordering.expression.expressions[0]
    value, whole = at.scope.value(key.this), window.copy()
    nulls_last = exp.Ordered(this=embedded(value), desc=key.args.get("desc"), nulls_first=False)
    whole.set("order", exp.Order(expressions=[nulls_last]))
    edges = {"start_side": "PRECEDING", "end_side": "FOLLOWING"}
    whole.set("spec", exp.WindowSpec(kind="ROWS", start="UNBOUNDED", end="UNBOUNDED", **edges))
    count = sql("count({}) {}", value, over(window, at.scope))
    if at.name == "PERCENTILE_DISC":
        template = "(array_agg({}) {})[greatest(ceiling({} * {}), 1)]"
        return at.make(
            value.type, template, value, over(whole, at.scope), fraction, count, nullable=True
        )
    values = sql("(array_agg({}) {})", converted(value, FLOAT, at), over(whole, at.scope))
    place = sql("1 + {} * ({} - 1)", fraction, count)
    template = "{0}[floor({1})] * (1 - mod({1}, 1))\n+ {0}[ceiling({1})] * mod({1}, 1)"
    return at.make(FLOAT, template, value.written(values), place, nullable=True)


def _joined(around: exp.Expr, at: Site) -> Value:
    if len(at.node.expressions) != 2 or isinstance(around, exp.Window):
        raise at.invalid("STRING_AGG takes two arguments, and no window")
    text, separator = (as_text(each, at) for each in at.arguments)
    type_ = collations.altered(text.type)
    if family(at.arguments[0].type) is not Family.TEXT:
        type_ = replace(type_, name="nvarchar")
    if type_.length:
        type_ = replace(type_, length=types.longest(type_))
        at.assume(assumptions.TEXT_LENGTH)
    order = sort_keys(around.expression, at.scope) if isinstance(around, exp.WithinGroup) else []
    ending = f" ORDER BY {', '.join(order)}" * bool(order)
    return at.make(type_, "string_agg({}, {}{})", text, separator, ending, nullable=True)
