"""Adding an interval to a date, a timestamp or a time of day."""

from dataclasses import replace
from datetime import date
from fractions import Fraction

from sqlglot import exp

from sqlparity._compiler.analysis.intervals import (
    constant_duration,
    has_written_months,
    is_interval,
)
from sqlparity._compiler.dialect.facts import DateSpelling
from sqlparity._compiler.facts import facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._compiler.rewrite.build import cast_to, constant, typed, wrap
from sqlparity._compiler.rewrite.operands import computing_once
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.rewrite.sharing import share
from sqlparity._compiler.rewrite.templates import cast, nest, render
from sqlparity._compiler.rewrite.values.time import terms
from sqlparity._compiler.rewrite.values.time.terms import MICROSECONDS_IN, Term
from sqlparity._core.types import Kind
from sqlparity._syntax.intervals import DAY, SECOND, Duration
from sqlparity._syntax.moments import read_moment

_IN_A_SECOND = {"second": 1, "millisecond": 1000, "microsecond": SECOND}


@rule("constant-moment", "a constant date and interval are added beforehand", exp.Add, exp.Sub)
def fold(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Say `DATE '2024-01-01' + INTERVAL '1 year'` as one literal."""
    if not (isinstance(node.this, exp.Cast) and is_interval(node.expression)):
        return None
    start = read_moment(text_of(node.this.this) or "", type_of(node.this))
    duration = constant_duration(node.expression)
    if not (isinstance(start, date) and duration and type_of(node.this).kind in MOMENTS):
        return None
    moment = duration.times(-1 if isinstance(node, exp.Sub) else 1).after(start)
    return cast_to(constant(str(moment)), type_of(node)) if moment else None


@needing_node(is_interval)
@computing_once
@rule("interval-choice", "months cannot be held, so each choice is added", exp.Add, exp.Sub)
def add_each_choice(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Say `t + CASE WHEN c THEN interval '1 month' END` as `CASE WHEN c THEN t + ... END`."""
    moment, choice = sorted([node.this, node.expression], key=is_interval)
    results: list[exp.Expr] = list(choice.expressions) if call_name(choice) == "coalesce" else []
    if isinstance(choice, exp.Case):
        results = [when.args["true"] for when in choice.args["ifs"]]
        results += filter(None, [choice.args.get("default")])
    if not any(map(has_written_months, results)) or is_interval(node) or facts(moment).volatile:
        return None
    for result in results:
        wrap(result, lambda it: typed(type(node)(this=moment.copy(), expression=it)))
    chosen: exp.Expr = with_facts_of(choice, node)
    return chosen


@rule("add-interval", "intervals and month ends differ", exp.Add, exp.Sub)
def add_interval(node: exp.Expr, context: Context) -> exp.Expr | None:
    moment: exp.Expr
    moment, interval = sorted([node.this, node.expression], key=is_interval)
    if not is_interval(interval):
        return None
    parts = terms.signed(terms.terms_of(interval, context), node)
    dates, kind = context.dialect.values.dates, type_of(moment).kind
    if kind is Kind.DATE:
        moment = cast(moment, dates.timestamp_type)
    if kind is Kind.TIME:
        parts = [replace(term, each=replace(term.each, months=0, days=0)) for term in parts]
    plain, counted = terms.held_apart(parts, dates)
    for unit, amounts in _by_unit(counted).items():
        most = sum(abs(term.each.microseconds) * term.most for term in amounts)
        # DATEADD takes an INT, and NUMTODSINTERVAL stops at as many seconds.
        is_wide = unit in _IN_A_SECOND and most > terms.LARGEST_INT
        amount = terms.total(amounts, lambda each: each.microseconds, dates, is_wide)
        if is_wide:
            moment = _add_in_steps(moment, unit, share(amount), kind is not Kind.TIME, dates)
        else:
            moment = render(dates.additions[unit], x=moment, n=amount)
    return terms.plus_held(moment, plain)


def _by_unit(parts: list[Term]) -> dict[str, list[Term]]:
    """Sort terms into the units in which they are added. Their `microseconds` then count it."""
    # Towards zero, or a multiple of -1 microsecond would be one of -1 second and 999,999.
    seconds = [int(Fraction(term.each.microseconds, SECOND)) * SECOND for term in parts]
    rests = [term.each.microseconds - whole for term, whole in zip(parts, seconds, strict=True)]
    # An amount may have to fit an INT, which holds only 35 minutes of microseconds.
    in_seconds = _in_one_unit(seconds, ("hour", "minute", "second"))
    sizes = {
        "month": [term.each.months for term in parts],
        "day": [term.each.days for term in parts],
        **in_seconds,
        **_in_one_unit(rests, ("millisecond", "microsecond")),
    }
    found: dict[str, list[Term]] = {}
    for place, term in enumerate(parts):
        # A term that adds nothing may still be NULL.
        units = [unit for unit in sizes if sizes[unit][place]]
        units = units or list(in_seconds) * bool(term.nulls)
        for unit in units:
            each = Duration(microseconds=sizes[unit][place])
            found.setdefault(unit, []).append(replace(term, each=each))
    return {unit: found[unit] for unit in sizes if unit in found}


def _in_one_unit(microseconds: list[int], units: tuple[str, ...]) -> dict[str, list[int]]:
    """Count in the largest unit that divides every amount. The last unit always does."""
    unit = next(it for it in units if not any(n % MICROSECONDS_IN[it] for n in microseconds))
    return {unit: [amount // MICROSECONDS_IN[unit] for amount in microseconds]}


def _add_in_steps(
    moment: exp.Expr, unit: str, amount: exp.Expr, has_days: bool, dates: DateSpelling
) -> exp.Expr:
    """Add an amount that is too large for one step as days, seconds and the rest."""
    second = _IN_A_SECOND[unit]
    day = dates.big_integer(second * DAY // SECOND)
    steps = {"day": nest(dates.whole_quotient, a=":n", b=day)} if has_days else {}
    if second > 1:
        steps["second"] = nest(dates.whole_quotient, a=f":n % {day}", b=second)
    steps[unit] = f":n % {second if second > 1 else day}"
    for name, step in steps.items():
        moment = render(nest(dates.additions[name], n=step), x=moment, n=amount.copy())
    return moment
