"""The least and the greatest that a number can be, so that ports test only what can go wrong."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from operator import add, mul, sub, truediv

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import ARITHMETIC, construct_of, usual_name
from sqlparity._compiler.facts import facts, is_nullable, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.constants import number_of, read_number, text_of
from sqlparity._compiler.frontend.types.derived import longest_text
from sqlparity._compiler.frontend.types.fields import field_name
from sqlparity._core.types import INTEGER_BITS, Kind, SqlType

Number = int | Fraction

# Beyond every float.
_HUGE = 10**400
_LONGEST_TEXT = 2**30
_MOST_ROWS = 2**40
_LATEST_YEAR = 6_000_000
_REAL_ERROR = Fraction(1, 2**23)
COUNTS = ("count", "row_number", "rank", "dense_rank")


@dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, both included."""

    low: Number = -_HUGE
    high: Number = _HUGE

    def __contains__(self, number: Number) -> bool:
        return self.low <= number <= self.high

    def covers(self, other: "Range") -> bool:
        return other.low in self and other.high in self

    @property
    def largest(self) -> Number:
        """The greatest distance from zero."""
        return max(-self.low, self.high)

    @property
    def is_bounded(self) -> bool:
        return self.largest < _HUGE


NOT_NEGATIVE = Range(low=0)
POSITIVE = Range(low=Fraction(1, _HUGE))
_FIXED = {
    **dict.fromkeys(("sign", "sin", "cos"), Range(-1, 1)),
    **dict.fromkeys(COUNTS, Range(0, _MOST_ROWS)),
    "random": Range(0, 1),
    "pi": Range(3, 4),
    "ascii": Range(0, 0x10FFFF),
    "sqrt": NOT_NEGATIVE,
    "exp": NOT_NEGATIVE,
}
_FIELDS = {"year": _LATEST_YEAR, "isoyear": _LATEST_YEAR, "microsecond": 60_000_000}
_SMALL_FIELDS = ("quarter", "month", "week", "day", "doy", "dow", "isodow", "hour", "minute")
_OPERATORS: dict[object, Callable[[Number, Number], Number]] = {
    exp.Add: add,
    exp.Sub: sub,
    exp.Mul: mul,
}


@cache
def range_of_type(held: SqlType) -> Range:
    """Return what a type can hold."""
    if held.is_integer:
        half = 2 ** (INTEGER_BITS[held.kind] - 1)
        return Range(-half, half - 1)
    if held.kind is Kind.DECIMAL and held.precision is not None:
        limit = Fraction(10) ** (held.precision - (held.scale or 0))
        return Range(-limit, limit)
    return Range(0, 1) if held.kind is Kind.BOOLEAN else Range()


def range_of(node: exp.Expr) -> Range:
    """Return what a typed value of the source can be, if it does not raise."""
    held, computed = range_of_type(type_of(node)), _computed(node)
    return Range(max(held.low, computed.low), min(held.high, computed.high)) if computed else held


def may_overflow(node: exp.Expr) -> bool:
    """Tell whether an operator or a cast may compute a number that its type cannot hold."""
    return not range_of_type(type_of(node)).covers(_computed(node) or Range())


def may_be_zero(node: exp.Expr) -> bool:
    """Tell whether a number may be 0."""
    if call_name(node) == "nullif" and not is_nullable(other := node.expressions[1]):
        return range_of(other) != Range(0, 0) and may_be_zero(node.expressions[0])
    if isinstance(node, exp.Cast) and type_of(node).is_float and type_of(node.this).is_number:
        return may_be_zero(node.this)
    return 0 in range_of(node)


def _spanning(numbers: Iterable[Number]) -> Range:
    listed = list(numbers)
    return Range(max(-_HUGE, min(*listed, _HUGE)), min(_HUGE, max(*listed, -_HUGE)))


def _only(constant: Decimal) -> Range:
    # Arithmetic on fractions is many times slower than on integers.
    exact = Fraction(constant)
    return _spanning([exact.numerator if exact.denominator == 1 else exact])


def _computed(node: exp.Expr) -> Range | None:
    if isinstance(node, exp.Column):
        return None
    if (constant := number_of(node)) is not None:
        return _only(constant)
    if isinstance(node, exp.Cast):
        return _cast(node)
    if isinstance(node, exp.Window | exp.Filter):
        return range_of(node.this)
    if isinstance(node, exp.Case):
        results = [*(when.args["true"] for when in node.args["ifs"]), node.args.get("default")]
        return _chosen("case", list(filter(None, results)))
    if isinstance(node, exp.Extract):
        return _field(field_name(node.this.name), type_of(node.expression))
    if isinstance(node, exp.Neg):
        operand = range_of(node.this)
        return Range(-operand.high, -operand.low)
    if isinstance(node, (*ARITHMETIC, exp.BitwiseAnd)) and type_of(node.this).is_number:
        return _operator(construct_of(node), node.this, node.expression)
    name = usual_name(node)
    return _call(name, arguments(node)) if name else None


def _cast(node: exp.Cast) -> Range | None:
    given, wanted = facts(node.this), type_of(node)
    if not wanted.is_number:
        return None
    if (constant := read_number(text_of(node.this) or "")) is not None:
        operand = _only(constant)
    elif not given.type.is_text:
        operand = range_of(node.this)
    elif wanted.is_integer and (length := longest_text(given)) is not None:
        limit = 10 ** min(length, INTEGER_BITS[Kind.BIGINT]) - 1
        return Range(-limit, limit)
    else:
        return None
    if wanted.is_float and operand.largest > 1:
        errors = (1 - _REAL_ERROR, 1 + _REAL_ERROR)
        return _spanning(end * error for end in (operand.low, operand.high) for error in errors)
    return _rounded(operand) if wanted.is_integer or wanted.precision else operand


def _rounded(operand: Range) -> Range:
    return Range(math.floor(operand.low), math.ceil(operand.high))


def _field(name: str, source: SqlType) -> Range | None:
    if source.kind is Kind.INTERVAL:
        return None
    if name in _SMALL_FIELDS:
        return Range(0, 366)
    limit = _FIELDS.get(name, _LATEST_YEAR if name in ("second", "millisecond") else None)
    return Range(-limit, limit) if limit else None


def _operator(operator: object, left: exp.Expr, right: exp.Expr) -> Range | None:
    a, b = range_of(left), range_of(right)
    if operator in _OPERATORS:
        whole = _corners(_OPERATORS[operator], a, [b.low, b.high])
        return (
            Range(max(whole.low, 0), whole.high) if operator is exp.Mul and left == right else whole
        )
    if operator is exp.Div and (type_of(right).is_integer or 0 not in b):
        divisors = [Fraction(each) for each in (b.low, -1, 1, b.high) if each and each in b]
        return _rounded(_corners(truediv, a, divisors)) if divisors and a.is_bounded else None
    if operator is exp.Mod:
        return Range(-b.largest if a.low < 0 else 0, b.largest)
    masks = [each.high for each in (a, b) if each.low >= 0]
    return Range(0, min(masks)) if operator is exp.BitwiseAnd and masks else None


def _corners(operator: Callable[[Number, Number], Number], a: Range, b: Iterable[Number]) -> Range:
    return _spanning(operator(x, y) for x, y in product((a.low, a.high), b))


def _call(name: str, given: list[exp.Expr]) -> Range | None:
    if name in ("length", "strpos"):
        return Range(0, (longest_text(facts(given[0])) or _LONGEST_TEXT) + 1)
    if name == "abs":
        return Range(0, range_of(given[0]).largest)
    if name == "mod":
        return _operator(exp.Mod, *given)
    if name == "power" and (number_of(given[1]) or 1) % 2 == 0:
        return NOT_NEGATIVE
    if name in ("round", "trunc", "ceil", "floor") and not given[1:]:
        return _rounded(range_of(given[0]))
    if name == "width_bucket":
        return Range(0, max(range_of(given[-1]).high, 0) + 1)
    if name in ("min", "max", "nullif"):
        return range_of(given[0])
    if name in ("coalesce", "greatest", "least"):
        return _chosen(name, given)
    return _FIXED.get(name)


def _chosen(name: str, given: list[exp.Expr]) -> Range | None:
    """`greatest` is no less than an argument that is never NULL, and `least` no more."""
    ranges = [(range_of(it), is_nullable(it)) for it in given if not isinstance(it, exp.Null)]
    if not ranges:
        return None
    either = _spanning(end for each, _ in ranges for end in (each.low, each.high))
    certain = [either, *(each for each, nullable in ranges if not nullable)]
    low = max(each.low for each in certain) if name == "greatest" else either.low
    return Range(low, min(each.high for each in certain) if name == "least" else either.high)
