"""Signs and rounding: a numeric's half goes away from zero, and a float's to the even neighbour."""

from sqlglot import exp

from sqlparity._compiler.facts import facts, type_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.templates import render, templates


@rule("unary-sign", "a sign is needless, or would start a comment", exp.Pos, exp.Neg)
def sign(node: exp.Expr, _: Context) -> exp.Expr:
    if isinstance(node, exp.Pos):
        operand: exp.Expr = node.this
        return operand
    return node.this.this if isinstance(node.this, exp.Neg) else node


def half_to_even(value: exp.Expr) -> exp.Expr:
    """Round a lowered float to a whole number."""
    if call_name(value) in ("FLOOR", "CEIL", "CEILING", "TRUNC"):
        return value
    if facts(value).volatile:
        # It can be read only once, and a random number is never a half.
        return render("FLOOR(:x + 0.5)", x=value)
    # The first term steps up at 1.5, 3.5 and so on, and the second just after 0.5 and 2.5.
    return render("FLOOR((:x + 0.5) / 2) - FLOOR((0.5 - :x) / 2)", x=value)


@rule("round-float", "a half would not go to the even neighbour", "round")
def round_float(node: exp.Expr, _: Context) -> exp.Expr | None:
    return half_to_even(node.expressions[0]) if type_of(node).is_float else None


width_bucket = templates(
    "width-bucket",
    "it is missing, or differs at the edges",
    {
        "width_bucket": "CASE WHEN :b < :c AND :a < :b OR :b > :c AND :a > :b THEN 0 + 0 * :d"
        " WHEN :b < :c AND :a >= :c OR :b > :c AND :a <= :c THEN :d + 1"
        " ELSE FLOOR((:a - :b) * :d / (:c - :b) + 1) END"
    },
)
trim_scale = templates("trim-scale", "only the value is compared", {"trim_scale": ":a"})
