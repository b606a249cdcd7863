"""Products, quotients and sums of intervals, respelt as whole numbers of days and microseconds."""

from functools import reduce

from sqlglot import exp

from sqlparity._compiler.analysis import intervals
from sqlparity._compiler.analysis.constructs import counted_unit
from sqlparity._compiler.analysis.intervals import is_interval
from sqlparity._compiler.analysis.ranges import may_be_zero
from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.facts import facts, has_facts, type_of, update_facts, with_facts_of
from sqlparity._compiler.frontend.types.calls import arguments, call, call_name, is_distinct
from sqlparity._compiler.frontend.types.coercion import coerce
from sqlparity._compiler.frontend.types.datatypes import BIGINT, DOUBLE, INT
from sqlparity._compiler.rewrite.build import (
    all_of,
    called,
    cast_to,
    constant,
    equals,
    is_null,
    typed,
    wrap,
)
from sqlparity._compiler.rewrite.operands import computing_once
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.rewrite.values.errors import checked
from sqlparity._compiler.rewrite.values.time.terms import (
    DAYS_OF,
    INTERVAL_OF,
    LENGTH_OF,
    OVER,
    TIME_OF,
    TIMES,
)
from sqlparity._syntax.intervals import DAY, SECOND

# On a quotient whose dividend is NULL where its divisor is zero.
_AVERAGE = Annotation[bool]("average")
_BY_ZERO = "division by zero"
_MAKE_INTERVAL = ("years", "months", "weeks", "days", "hours", "mins", "secs")


@rule("interval-synonyms", "", exp.Cast, "make_interval", "avg", exp.Window, exp.Filter)
def respell(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Say `(n || ' days')::interval` and `make_interval` as products, and `avg` as a quotient."""
    if not is_interval(node):
        return None
    if call_name(node) == "make_interval":
        named = [
            (each.this.name, each.expression) if isinstance(each, exp.Kwarg) else (unit, each)
            for unit, each in zip(_MAKE_INTERVAL, node.expressions or [constant(0)], strict=False)
        ]
        return reduce(_sum, [product(count, unit) for unit, count in named])
    if counted := counted_unit(node):
        count, unit = counted
        return product(cast_to(count, INT) if type_of(count).is_text else count, unit)
    if _aggregate(node) == "avg":
        average = typed(exp.Div(this=_again(node, "sum"), expression=_again(node, "count")))
        _AVERAGE.set(average, True)
        return average
    return node.this if isinstance(node, exp.Cast) and is_interval(node.this) else None


@needing_node(is_interval)
@computing_once
@rule("interval-fraction", "an interval is multiplied only by a whole number", exp.Mul, exp.Div)
def scale(node: exp.Expr, context: Context) -> exp.Expr | None:
    """Say a fraction of a unit as whole smaller ones, rounded as PostgreSQL rounds it."""
    if not intervals.is_scaling(node):
        return None
    factor, interval = sorted([node.this, node.expression], key=is_interval)
    each = intervals.constant_duration(interval) if isinstance(node, exp.Mul) else None
    may_fail = may_be_zero(factor) and not _AVERAGE.is_on(node)
    is_random, factor = facts(node).volatile, coerce(factor, DOUBLE)
    if each and not (each.months or each.days):
        return product(cast_to(_times(factor, each.microseconds), BIGINT), "microsecond")
    if each and not (each.microseconds or (each.months and each.days) or is_random):
        count = _times(factor, each.months or each.days)
        return _months(count) if each.months else _days(count)
    if is_random or _may_have_months(interval):
        return None
    if isinstance(node, exp.Div) and may_fail:
        is_known = exp.Not(this=is_null(interval.copy()))
        factor = checked(factor, all_of([equals(factor.copy(), 0), is_known]), _BY_ZERO, context)
    parts = [cast_to(part, DOUBLE) for part in _days_and_time(interval, context)]
    return with_facts_of(call(TIMES if isinstance(node, exp.Mul) else OVER, *parts, factor), node)


@rule("interval-sum", "intervals are summed as numbers", "sum", exp.Window, exp.Filter)
def add_up(node: exp.Expr, context: Context) -> exp.Expr | None:
    if not is_interval(node) or _aggregate(node) != "sum":
        return None
    reader = node.parent
    while reader and intervals.is_formula(reader) and not intervals.reads_days_apart(reader):
        reader = reader.parent
    if reader and (intervals.reads_days_apart(reader) or call_name(reader) in (DAYS_OF, TIME_OF)):
        return with_facts_of(call(INTERVAL_OF, *_days_and_time(node, context)), node)
    return product(_again(node, "sum", LENGTH_OF), "microsecond")


def _may_have_months(interval: exp.Expr) -> bool:
    calls = map(call_name, interval.walk(prune=lambda node: not intervals.is_formula(node)))
    return intervals.has_written_months(interval) or bool({*calls} & {*intervals.MAKING_MONTHS})


def _days_and_time(interval: exp.Expr, context: Context) -> list[exp.Expr]:
    if _aggregate(interval) != "sum":
        return [measured(part, interval.copy()) for part in (DAYS_OF, TIME_OF)]
    if not is_distinct(_call_in(interval)):
        return [_again(interval, "sum", part) for part in (DAYS_OF, TIME_OF)]
    each = arguments(_call_in(interval))[0]
    if intervals.is_formula(each) and not intervals.constant_duration(each):
        reason = f"{context.product} cannot keep the days and hours of distinct intervals apart"
        context.refuse(interval, reason, "select the distinct intervals in a subquery")
    # Lengths stay distinct when their days are added to them.
    lengths, with_days = (_again(interval, "sum", LENGTH_OF) for _ in range(2))
    wrap(arguments(_call_in(with_days))[0], lambda it: _sum(it, measured(DAYS_OF, each.copy())))
    days = typed(exp.Sub(this=with_days, expression=lengths.copy()))
    in_days = typed(exp.Mul(this=days.copy(), expression=constant(DAY)))
    return [days, typed(exp.Sub(this=lengths, expression=in_days))]


def _call_in(node: exp.Expr) -> exp.Expr:
    return _call_in(node.this) if isinstance(node, exp.Window | exp.Filter) else node


def _aggregate(node: exp.Expr) -> str:
    """Return the name of a call that has all its clauses."""
    has_more = isinstance(node.parent, exp.Window | exp.Filter) and node.arg_key == "this"
    return "" if has_more else call_name(_call_in(node))


def _again(aggregate: exp.Expr, name: str, part: str = "") -> exp.Expr:
    """Copy an aggregate with its clauses, as another or as that of a part of its interval."""
    copy = aggregate.copy()
    inner = _call_in(copy)
    inner.set("this", name)
    if part:
        wrap(arguments(inner)[0], lambda interval: measured(part, interval))
    node: exp.Expr | None = inner if part or name == "count" else None
    while node is not None and has_facts(node):
        node = update_facts(node, type=BIGINT).parent
    return copy


def measured(part: str, interval: exp.Expr) -> exp.Expr:
    """Call one of our own functions of an interval."""
    return with_facts_of(call(part, interval), interval, type=BIGINT)


def product(count: exp.Expr, unit: str) -> exp.Expr:
    """Make the interval of so many units."""
    one = typed(exp.Interval(this=constant(f"1 {unit}")))
    return typed(exp.Mul(this=count, expression=one))


def _months(count: exp.Expr) -> exp.Expr:
    """What is left of a month counts 30 days to one, to six decimals."""
    whole, rest = _split(count)
    millionths = cast_to(cast_to(_times(_times(rest, 30), 10**6), BIGINT), DOUBLE)
    days = typed(exp.Div(this=millionths, expression=_double(10**6)))
    return _sum(product(whole, "month"), _days(days))


def _days(count: exp.Expr) -> exp.Expr:
    whole, rest = _split(count)
    time = cast_to(_times(_times(rest, DAY // SECOND), SECOND), BIGINT)
    return _sum(product(whole, "day"), product(time, "microsecond"))


def _split(count: exp.Expr) -> tuple[exp.Expr, exp.Expr]:
    """Return the whole units in a float, and the fraction that is left."""
    whole = called("trunc", count.copy())
    return cast_to(whole, INT), typed(exp.Sub(this=count.copy(), expression=whole.copy()))


def _sum(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    return typed(exp.Add(this=left, expression=right))


def _times(value: exp.Expr, size: int) -> exp.Expr:
    return value if size == 1 else typed(exp.Mul(this=value, expression=_double(size)))


def _double(value: int) -> exp.Expr:
    return cast_to(constant(str(value)), DOUBLE)
