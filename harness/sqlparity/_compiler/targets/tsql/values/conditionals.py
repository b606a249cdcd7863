"""Choosing among values on SQL Server."""

from sqlglot import exp

from sqlparity._compiler.facts import facts, type_of
from sqlparity._compiler.frontend.types.calls import call
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.targets.tsql.values.casts import as_type_of
from sqlparity._compiler.targets.tsql.values.text import national
from sqlparity._core.types import Kind


@rule("", "", exp.Case, exp.Between, exp.In, "coalesce", "nullif")
def refuse_repeated_volatile(node: exp.Expr, context: Context) -> None:
    repeated = node.expressions[:-1] if isinstance(node, exp.Anonymous) else [node.this]
    if any(each is not None and facts(each).volatile for each in repeated):
        reason = "SQL Server would evaluate this volatile expression more than once"
        context.refuse(node, reason, "store its value in a table first")


@rule("nullif-type", "NULLIF has the type of its first argument", "nullif")
def nullif_number(node: exp.Expr, _: Context) -> exp.Expr | None:
    value, other = node.expressions
    if type_of(node).kind is not Kind.DECIMAL or not type_of(value).is_integer:
        return None
    return call("NULLIF", as_type_of(node, value), other)


@rule("nullif-text", "on Babelfish the result would not be Unicode", "nullif")
def nullif_text(node: exp.Expr, _: Context) -> exp.Expr | None:
    if type_of(node).kind is not Kind.TEXT or facts(node).volatile:
        return None
    return national(call("NULLIF", *node.expressions), node)
