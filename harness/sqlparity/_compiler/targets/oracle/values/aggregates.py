"""Aggregates on Oracle."""

from sqlglot import exp

from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.types.calls import arguments
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.templates import cast
from sqlparity._compiler.rewrite.values.aggregates import SPREADS, aggregate, in_order, separator_of
from sqlparity._core.types import Kind


@rule("real-statistic", "it would keep single precision", "avg", *SPREADS)
def real_statistic(node: exp.Expr, _: Context) -> exp.Expr | None:
    value = arguments(node)[0]
    if type_of(value).kind is not Kind.REAL:
        return None
    return aggregate(node.name.upper(), node, cast(value, "BINARY_DOUBLE"))


@rule("string-agg", "its name, order and longest result differ", "string_agg")
def string_agg(node: exp.Expr, context: Context) -> exp.Expr:
    separator = separator_of(node, context) or exp.Literal.string("")
    joined = aggregate("LISTAGG", node)
    joined.append("expressions", separator)
    return in_order(joined, node)
