"""Aggregates and window functions."""

from collections.abc import Callable

from sqlglot import exp

from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.types.calls import arguments, call, is_distinct, sort_keys
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.rewrite.rules import Context, Rule, rule
from sqlparity._compiler.rewrite.templates import kept, nest, render
from sqlparity._core.types import INTEGER_BITS

SPREADS = ("stddev_samp", "stddev_pop", "var_samp", "var_pop")
REGRESSIONS = (
    *("regr_count", "regr_avgx", "regr_avgy", "regr_sxx", "regr_syy", "regr_sxy", "regr_slope"),
    *("regr_intercept", "regr_r2", "covar_pop", "covar_samp", "corr"),
)


def aggregate(name: str, source: exp.Expr, value: exp.Expr | None = None) -> exp.Expr:
    """Call the target's aggregate as the source does, on another value if one is given."""
    value = value or [*arguments(source), exp.Star()][0]
    return call(name, exp.Distinct(expressions=[value]) if is_distinct(source) else value)


@rule("", "", "count", "sum", "avg", "min", "max", *SPREADS)
def plain(node: exp.Expr, _: Context) -> exp.Expr:
    return aggregate(node.name.upper(), node)


@rule("boolean-aggregate", "there is no such aggregate", "bool_and", "bool_or")
def of_booleans(node: exp.Expr, _: Context) -> exp.Expr:
    return call("MIN" if node.name == "bool_and" else "MAX", arguments(node)[0])


def of_bits(masked: str, mask: Callable[[int], str] = str) -> Rule:
    """Make the rule that aggregates each bit by itself. `masked` is `:x` AND the bit's `:mask`."""

    def one_bit(name: str, weight: int) -> str:
        if name == "bit_xor":
            return nest(f"SUM(({masked}) / :mask) % 2 * :mask", mask=mask(weight))
        extreme = "MAX" if (name == "bit_or") == (weight > 0) else "MIN"
        return nest(f"{extreme}({masked})", mask=mask(weight))

    @rule("bit-aggregate", "there is no such aggregate", "bit_and", "bit_or", "bit_xor")
    def bit_by_bit(node: exp.Expr, _: Context) -> exp.Expr | None:
        if node.name == "bit_xor" and is_distinct(node):
            return None
        bits = INTEGER_BITS[type_of(node).kind]
        weights = [2**bit for bit in range(bits - 1)] + [-(2 ** (bits - 1))]
        terms = [one_bit(node.name, weight) for weight in weights]
        while terms[1:]:
            terms = [f"({a} + {b})" for a, b in zip(terms[::2], terms[1::2], strict=True)]
        return render(terms[0], x=arguments(node)[0])

    return bit_by_bit


def separator_of(node: exp.Expr, context: Context) -> exp.Expr | None:
    """Return the separator of `string_agg`, which must be constant; None if it is NULL."""
    separator = arguments(node)[1]
    if text_of(separator) is None and separator.find(exp.Column, exp.Var):
        reason = f"{context.product} needs a constant separator"
        context.refuse(node, reason, "join it to the value, and use '' as the separator")
    is_null = isinstance(separator, exp.Cast) and isinstance(separator.this, exp.Null)
    return None if is_null else separator


def in_order(lowered: exp.Expr, source: exp.Expr) -> exp.Expr:
    """Give a lowered aggregate the ORDER BY that is among the source's arguments."""
    order = exp.Order(expressions=sort_keys(source))
    return exp.WithinGroup(this=lowered, expression=order) if order.expressions else lowered


@rule("", "", *REGRESSIONS)
def refuse_distinct_pairs(node: exp.Expr, context: Context) -> None:
    if is_distinct(node):
        reason = f"{node.name} takes no DISTINCT on {context.product}"
        context.refuse(node, reason, "select the distinct rows in a subquery")


@rule("offset-row", "the offset cannot be negative", "lag", "lead")
def offset_row(node: exp.Expr, _: Context) -> exp.Expr:
    others = node.expressions[1:]
    offset = integer_of(others[0]) if others else 1
    if offset is None or offset >= 0:
        return kept(node)
    others[0].replace(exp.Literal.number(-offset))
    return call("LEAD" if node.name == "lag" else "LAG", *node.expressions)


@rule("", "", "rank", "dense_rank", "percent_rank", "cume_dist")
def rank(node: exp.Expr, context: Context) -> exp.Expr:
    if node.expressions:
        reason = f"{node.name}() WITHIN GROUP is not ported to {context.product}"
        context.refuse(node, reason, "count the rows that sort before the value")
    return kept(node)
