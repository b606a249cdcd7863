"""How far right answers can lie apart, from the arithmetic that makes each column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._compiler.analysis.origins import Origins
from sqlparity._compiler.analysis.ranges import range_of
from sqlparity._compiler.facts import facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.constants import number_of
from sqlparity._compiler.frontend.types.digits import digits_of
from sqlparity._compiler.trees import branches
from sqlparity._core.shapes import ACCUMULATED, LARGEST_RESIDUE, Rounding
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import nodes_of

# Two units in the last place of a double.
_FLOAT_STEP = 2.0**-51
# PostgreSQL gives a quotient at least 16 digits after its first. The other targets keep more, or
# else a fixed number of decimals.
_QUOTIENT_STEP = 1e-16
# PostgreSQL keeps 15 digits of a double that becomes a numeric.
_CONVERSION_STEP = 1e-14
# Numerics add exactly, so only the errors of the terms accumulate.
_ACCUMULATED_NUMERIC = replace(ACCUMULATED, relative=1e-15)
# These magnify the rounding of their argument: exp(700) by 700, and ln(1.001) by its smallness.
_ELEMENTARY = Rounding(relative=1e-13, absolute=1e-15)

# What is left of terms that should have come to nothing, as a fraction of them.
_RESIDUE = 1e-15
_MOST_DIGITS = 300  # A double holds this power of ten.

_CHOOSING = {
    *("abs", "min", "max", "coalesce", "nullif", "greatest", "least", "trim_scale"),
    *("lag", "lead", "first_value", "last_value", "nth_value"),
}
_ONE_STEP = {"sqrt", "degrees", "radians", "pi", "percent_rank", "cume_dist"}
_ELEMENTARY_FUNCTIONS = {"ln", "log", "log10", "exp", "cbrt", "sin", "cos", "atan", "atan2"}


@dataclass(frozen=True)
class _Estimate:
    """A value's rounding, and how large it is: `size`, or `gain` times the stored values."""

    rounding: Rounding
    size: float = 0.0
    gain: float = 0.0


def roundings_of(query: exp.Expr, origins: Origins) -> list[Rounding]:
    """Return the rounding of each column of a bound query."""
    estimator = _Estimator(origins)
    columns = zip(*(select.expressions for select in branches(query)), strict=True)
    found = (_widest([estimator.of(each) for each in column]).rounding for column in columns)
    return [replace(each, residue=min(each.residue, LARGEST_RESIDUE)) for each in found]


class _Estimator:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._estimates: dict[int, _Estimate] = {}

    def of(self, node: exp.Expr) -> _Estimate:
        if id(node) not in self._estimates:
            # What a recursive query finds when it comes back to this value.
            self._estimates[id(node)] = _Estimate(ACCUMULATED)
            self._estimates[id(node)] = self._estimate(node)
        return self._estimates[id(node)]

    def _estimate(self, node: exp.Expr) -> _Estimate:
        if isinstance(node, exp.Alias | exp.Paren | exp.Window | exp.Filter):
            return self.of(node.this)
        if not has_facts(node):
            return _Estimate(ACCUMULATED)
        known = facts(node)
        if not known.type.is_number:
            return _Estimate(ACCUMULATED if known.type.kind is Kind.UNKNOWN else Rounding())
        if not known.inexact:
            constant = number_of(node.this if isinstance(node, exp.Cast) else node)
            step = _FLOAT_STEP if known.type.is_float else 0.0
            if constant is not None:
                return _Estimate(Rounding(step), min(abs(float(constant)), 10.0**_MOST_DIGITS))
            return _Estimate(Rounding(step), gain=0.0 if nodes_of(node, exp.Mul, exp.Div) else 1.0)
        operands = self._operands(node)
        found = _computed(node, operands, [self.of(each) for each in operands])
        if not _is_fixed_point(node):
            return replace(found, rounding=found.rounding.plus(relative=_FLOAT_STEP))
        # A fixed-point type cuts off the rest.
        return replace(
            found, rounding=found.rounding.plus(absolute=10.0 ** -digits_of(known).scale)
        )

    def _operands(self, node: exp.Expr) -> list[exp.Expr]:
        if isinstance(node, exp.Column):
            return self._origins.definitions_of(node)
        if isinstance(node, exp.Subquery):
            return [select.expressions[0] for select in branches(node.this)]
        if isinstance(node, exp.Case):
            results = [*(each.args["true"] for each in node.args["ifs"]), node.args.get("default")]
            return [each for each in results if each]
        return (
            arguments(node) if call_name(node) else list(filter(has_facts, node.iter_expressions()))
        )


def _computed(node: exp.Expr, operands: Sequence[exp.Expr], given: list[_Estimate]) -> _Estimate:
    name, known, widest = call_name(node), facts(node), _widest(given)
    if isinstance(node, exp.Mul | exp.Div):
        return _scaled(node, *given)
    is_choice = isinstance(node, exp.Column | exp.Subquery | exp.Case | exp.Neg | exp.Pos)
    if given and (is_choice or name in _CHOOSING):
        return widest
    if isinstance(node, exp.Cast):
        is_narrowed = type_of(node.this).is_float and not known.type.is_float
        step = _CONVERSION_STEP if is_narrowed else 0.0
        return replace(widest, rounding=widest.rounding.plus(relative=step))
    if name == "avg" and widest.rounding == Rounding():
        return replace(widest, rounding=Rounding(_QUOTIENT_STEP))
    if name in _ONE_STEP and not widest.rounding.absolute:
        return _Estimate(widest.rounding.plus(relative=_FLOAT_STEP))
    if name in _ELEMENTARY_FUNCTIONS and not any(facts(each).inexact for each in operands):
        return _Estimate(_ELEMENTARY)
    least = _ACCUMULATED_NUMERIC if _is_fixed_point(node) else ACCUMULATED
    rounding = widest.rounding.or_wider(least)
    if isinstance(node, exp.Add | exp.Sub) and len(given) == 2:
        rounding = _added(node, *given).or_wider(replace(widest.rounding, absolute=0.0))
    elif name not in ("sum", "avg"):
        return _Estimate(replace(rounding, residue=0.0, residue_of_data=0.0))
    residues = Rounding(residue=widest.size * _RESIDUE, residue_of_data=widest.gain * _RESIDUE)
    return replace(widest, rounding=rounding.or_wider(residues))


def _added(node: exp.Add | exp.Sub, left: _Estimate, right: _Estimate) -> Rounding:
    """Neither term is larger than the result and the other term together."""
    first, second = left.rounding, right.rounding
    relative = first.relative + second.relative
    cancelled = min(_largest(node.this, left), _largest(node.expression, right))
    absolute = first.absolute + second.absolute + _times(relative, cancelled)
    return Rounding(max(first.relative, second.relative), min(absolute, ACCUMULATED.absolute))


def _scaled(node: exp.Mul | exp.Div, left: _Estimate, right: _Estimate) -> _Estimate:
    """Relative errors add up. An absolute one grows with whatever it is multiplied by."""
    first, second = left.rounding, right.rounding
    relative = first.relative + second.relative + _QUOTIENT_STEP
    if isinstance(node, exp.Mul):
        grown = _times(first.absolute, _largest(node.expression, right))
        grown += _times(second.absolute, _largest(node.this, left))
    else:
        smallest = _smallest(node.expression, right)
        grown = _times(first.absolute, 1 / smallest)
        # A divisor that was cut off at a fixed decimal has the fewer digits, the smaller it is.
        if (lost := second.absolute / smallest) <= ACCUMULATED.relative:
            relative += lost
        else:
            grown = float("inf")
    scaled, factor = _constant_factor(node, left, right)
    rounding = Rounding(
        relative,
        min(grown, ACCUMULATED.absolute),
        _times(scaled.rounding.residue, factor),
        _times(scaled.rounding.residue_of_data, factor),
    )
    return _Estimate(rounding, _times(scaled.size, factor), _times(scaled.gain, factor))


def _constant_factor(node: exp.Expr, left: _Estimate, right: _Estimate) -> tuple[_Estimate, float]:
    """Return an operand and the constant that scales it. Without one, its size is unknown: 0."""
    if right.size and not right.gain:
        return left, right.size if isinstance(node, exp.Mul) else 1 / right.size
    return right, left.size if isinstance(node, exp.Mul) and not left.gain else 0.0


def _times(error: float, factor: float) -> float:
    return error * factor if error and factor else 0.0


def _is_fixed_point(node: exp.Expr) -> bool:
    return not (type_of(node).is_float or facts(node).floating)


def _is_exact(node: exp.Expr) -> bool:
    return not facts(node).inexact and not type_of(node).is_float


def _largest(node: exp.Expr, estimate: _Estimate) -> float:
    if not (has_facts(node) and type_of(node).is_number):
        return float("inf")
    if estimate.size and not facts(node).inexact:
        return estimate.size
    if not _is_exact(node):
        return float("inf")
    return 10.0 ** min(digits_of(facts(node)).whole, _MOST_DIGITS)


def _smallest(node: exp.Expr, estimate: _Estimate) -> float:
    """Return how near a divisor can come to zero."""
    if _is_exact(node):
        return estimate.size or 10.0 ** -min(digits_of(facts(node)).scale, _MOST_DIGITS)
    span, vast = range_of(node), 10.0**_MOST_DIGITS
    return float(min(max(span.low, -span.high, 1 / vast), vast))


def _widest(estimates: Sequence[_Estimate]) -> _Estimate:
    rounding = Rounding()
    for each in estimates:
        rounding = rounding.or_wider(each.rounding)
    size = max((each.size for each in estimates), default=0.0)
    return _Estimate(rounding, size, max((each.gain for each in estimates), default=0.0))
