"""Numbers on Oracle, where an integer is a NUMBER like any other."""

from decimal import Decimal

from sqlglot import exp

from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.templates import cast, kept, render, templates
from sqlparity._core.types import INTEGER_BITS

_PI = "ACOS(CAST(-1 AS BINARY_DOUBLE))"
_EXPONENTS = range(-125, 125)


def extreme_float(value: Decimal) -> exp.Expr | None:
    """Make a float beyond the range of NUMBER, which is the type of a literal with no suffix."""
    return None if value.adjusted() in _EXPONENTS else exp.Var(this=f"({value:E}d)")


@rule("integer-division", "Oracle's / keeps the fraction", exp.Div)
def integer_division(node: exp.Div, _: Context) -> exp.Expr | None:
    if not type_of(node).is_integer:
        return None
    return render("TRUNC(:a / :b)", a=node.this, b=node.expression)


@rule("logarithm", "LOG has other arguments, and is less exact", "log")
def logarithm(node: exp.Expr, _: Context) -> exp.Expr:
    *base, x = node.expressions
    # Oracle's logarithm of 1000 falls short of 3 in the last digit.
    if type_of(node).is_float:
        return render("CAST(ROUND(LOG(10, CAST(:x AS NUMBER)), 30) AS BINARY_DOUBLE)", x=x)
    return render("ROUND(LOG(:base, :x), 30)", x=x, base=base[0] if base else 10)


@rule("random", "the function is in a package", "random")
def random(node: exp.Expr, _: Context) -> exp.Expr:
    return cast(exp.Var(this="DBMS_RANDOM.VALUE"), "BINARY_DOUBLE")


@rule("float-sign", "SIGN takes a float's zero as positive", "sign")
def float_sign(node: exp.Expr, _: Context) -> exp.Expr:
    if not type_of(node).is_float:
        return kept(node)
    sign = "CASE WHEN :x > 0 THEN 1 WHEN :x < 0 THEN -1 WHEN :x = 0 THEN 0 END"
    return render(f"CAST({sign} AS BINARY_DOUBLE)", x=node.expressions[0])


@rule("shift", "Oracle has no shift operators", exp.BitwiseLeftShift, exp.BitwiseRightShift)
def shift(node: exp.Expr, _: Context) -> exp.Expr:
    """A shift wraps, as does its count."""
    bits = INTEGER_BITS[type_of(node).kind]
    count, mask, half = integer_of(node.expression), max(bits, 32) - 1, 2 ** (bits - 1)
    factor = f"POWER(2, BITAND(:n, {mask}))" if count is None else 2 ** (count & mask)
    if isinstance(node, exp.BitwiseRightShift):
        return render(f"FLOOR(:x / {factor})", x=node.this, n=node.expression)
    wrapped = f"BITAND(:x * {factor} + {half}, {2**bits - 1}) - {half}"
    return render(wrapped, x=node.this, n=node.expression)


whole_quotient = templates("whole-quotient", "there is no DIV", {"div": "TRUNC(:a / :b)"})
bit_operators = templates(
    "bit-operators",
    "Oracle has only BITAND",
    {
        exp.BitwiseAnd: "BITAND(:a, :b)",
        exp.BitwiseOr: "-1 - BITAND(-1 - :a, -1 - :b)",
        exp.BitwiseXor: ":a + :b - 2 * BITAND(:a, :b)",
        exp.BitwiseNot: "-1 - :a",
    },
)
formulas = templates(
    "math-names",
    "the function is missing or has another name",
    {
        exp.Mod: "MOD(:a, :b)",
        "pi": _PI,
        "cot": "1 / TAN(:a)",
        "degrees": f":a / ({_PI} / 180)",
        "radians": f":a * ({_PI} / 180)",
        "cbrt": "SIGN(:a) * POWER(ABS(:a), 1 / 3)",
    },
)
