"""Functions of times that are others in disguise."""

import re
from collections.abc import Callable
from typing import Any

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.analysis.intervals import constant_duration, is_interval
from sqlparity._compiler.facts import facts, has_facts, is_nullable, type_of, with_facts_of
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.frontend.types.coercion import unify
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._compiler.rewrite.build import call, called, cast_to, constant, typed
from sqlparity._compiler.rewrite.operands import computing_once
from sqlparity._compiler.rewrite.rules import Construct, Context, rule
from sqlparity._compiler.rewrite.sharing import share
from sqlparity._compiler.rewrite.templates import lettered, render
from sqlparity._compiler.rewrite.values.time.products import measured, product
from sqlparity._compiler.rewrite.values.time.terms import LENGTH_OF
from sqlparity._core.types import Kind, SqlType

_TIME = SqlType(Kind.TIME)
# Not PostgreSQL's: our own function of the four ends of two periods.
_OVERLAPS = "periods_overlap"
_CLOCK_PATTERN = re.compile(r"(FM|HH24|HH12|HH|MI|SS|MS|US|AM|PM|[ :.-])+", re.IGNORECASE)


def _make_time(node: exp.Expr, _: Context) -> exp.Expr:
    any_day = map(constant, (2000, 1, 1))
    return cast_to(called("make_timestamp", *any_day, *node.expressions), _TIME)


def _time_of_interval(node: exp.Cast, _: Context) -> exp.Expr | None:
    if type_of(node).kind is not Kind.TIME or not is_interval(node.this):
        return None
    time = typed(exp.Add(this=cast_to(constant("00:00"), _TIME), expression=node.this))
    return time if type_of(node) == _TIME else cast_to(time, type_of(node))


def _to_char(node: exp.Expr, _: Context) -> exp.Expr | None:
    """PostgreSQL prints a time as an interval, whose clock reads as a timestamp's does."""
    value, pattern = node.expressions
    is_time = (
        is_interval(value) and isinstance(value, exp.Cast) and type_of(value.this).kind is Kind.TIME
    )
    if not is_time or not _CLOCK_PATTERN.fullmatch(text_of(pattern) or ""):
        return None
    any_day = cast_to(constant("2000-01-01"), SqlType(Kind.DATE))
    return called("to_char", typed(exp.Add(this=any_day, expression=value.this)), pattern)


def _date_bin(node: exp.Expr, context: Context) -> exp.Expr:
    stride, moment, origin = node.expressions
    length = constant_duration(stride)
    if not length or length.months or length.span <= 0 or facts(node).volatile:
        reason = "date_bin is ported for a constant stride of days or less, above zero"
        context.refuse(node, reason, "write such a stride, or use date_trunc")

    def in_stride(value: exp.Expr) -> exp.Expr:
        return typed(exp.Mod(this=value, expression=constant(length.span)))

    since = in_stride(measured(LENGTH_OF, typed(exp.Sub(this=moment.copy(), expression=origin))))
    # The remainder is negative before the origin.
    excess = in_stride(typed(exp.Add(this=since, expression=constant(length.span))))
    return typed(exp.Sub(this=moment, expression=product(excess, "microsecond")))


def _overlaps(node: exp.Expr, context: Context) -> exp.Expr:
    """Give each period two ends of one type."""
    pairs = [node.this.expressions, node.expression.expressions]
    if any(len(pair) != 2 for pair in pairs) or is_volatile(node):
        context.refuse(node, "OVERLAPS is ported for two pairs of times", "compare their ends")
    for start, end in pairs:
        if is_interval(end):
            end.replace(typed(exp.Add(this=start.copy(), expression=end.copy())))
    ends = call(_OVERLAPS, *node.this.expressions, *node.expression.expressions)
    if unify(list(ends.expressions)).type.kind not in (*MOMENTS, Kind.TIME):
        context.refuse(node, "OVERLAPS is ported for two pairs of times", "cast their ends")
    return with_facts_of(ends, node, nullable=any(map(is_nullable, ends.expressions)))


@rule("overlaps", "there is no OVERLAPS", _OVERLAPS)
def overlaps(node: exp.Expr, _: Context) -> exp.Expr:
    """Write the standard's formula, in which an end that is NULL may not matter."""
    ends, times = [], [share(each) for each in node.expressions]
    for a, b in (times[:2], times[2:]):
        # If only one time is known, it is the start.
        start = f"CASE WHEN :b < :a{' OR :a IS NULL' * is_nullable(a)} THEN :b ELSE :a END"
        end = "CASE WHEN :b < :a THEN :a WHEN :a <= :b THEN :b END"
        ends += [render(each, a=a.copy(), b=b.copy()) for each in (start, end)]
    template = ":a = :c OR :a > :c AND :a < :d OR :c > :a AND :c < :b"
    if is_nullable(node):
        template = (
            ":a = :c AND :b = :b AND :d = :d"
            " OR :a > :c AND (:a < :d OR :b < :d) OR :c > :a AND (:c < :b OR :d < :b)"
        )
    return render(template, **lettered(ends))


_RESPELT: dict[Construct, Callable[[Any, Context], exp.Expr | None]] = {
    exp.Cast: _time_of_interval,
    exp.Overlaps: _overlaps,
    exp.Localtime: lambda node, _: cast_to(typed(exp.Localtimestamp(**node.args)), _TIME),
    "make_time": _make_time,
    "to_char": _to_char,
    "date_bin": _date_bin,
}


@computing_once
@rule("time-synonyms", "", *_RESPELT)
def respell(node: exp.Expr, context: Context) -> exp.Expr | None:
    """Leave fewer functions of times to be lowered."""
    is_typed = has_facts(node) and type_of(node).kind is not Kind.UNKNOWN
    rewrite = _RESPELT.get(construct_of(node)) if is_typed else None
    return rewrite(node, context) if rewrite else None
