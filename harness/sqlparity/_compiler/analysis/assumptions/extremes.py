"""Finders of where a value may leave the range that a target and PostgreSQL have in common."""

from collections.abc import Callable, Iterator
from functools import partial

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse, Finder
from sqlparity._compiler.analysis.constructs import usual_name, whole_call
from sqlparity._compiler.analysis.ranges import may_overflow, range_of
from sqlparity._compiler.facts import has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name, is_aggregate
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.frontend.types.fields import field_name
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._core.types import Kind, SqlType

_OPERATORS = (exp.Add, exp.Sub, exp.Mul, exp.Div)
_GROWING = ("abs", "width_bucket")
_STEEP = ("exp", "power", "cot")
_PICKING = ("min", "max", "count", "percentile_disc")
_MAKING_DATES = ("make_date", "make_timestamp", "make_timestamptz", "date_bin", "date_trunc")
# Within these, the distance of two floats times any count of buckets is a float too.
_BEYOND_BUCKETS = "value <> 0 AND abs(value) NOT BETWEEN 1e-290 AND 1e290"
_ROOT_OF_DOUBLES, _ROOT_OF_REALS = 10**150, 10**19
_OUTSIDE_YEARS = "extract(year FROM value) NOT BETWEEN 1 AND 9999"


def integer_range(goes_on: Callable[[exp.Expr], bool]) -> Finder:
    """Make the finder of overflows, in the operators and casts for which the target `goes_on`."""

    def find(node: exp.Expr) -> Iterator[AssumptionUse]:
        is_computed = (
            isinstance(node, (*_OPERATORS, exp.Neg, exp.Cast)) or call_name(node) in _GROWING
        )
        if not (is_computed and has_facts(node) and type_of(node).is_integer):
            return
        is_in_days = isinstance(node, exp.Sub) and type_of(node.this).kind is Kind.DATE
        if not is_in_days and goes_on(node) and may_overflow(node):
            yield AssumptionUse(names.INTEGER_RANGE, node, stored=False)

    return find


def number_range(least: str, greatest: str) -> Finder:
    """Make the finder of infinities, NaNs and overflows, given the sizes of a target's numerics."""
    beyond_numerics = f"value <> 0 AND abs(value) NOT BETWEEN {least} AND {greatest}"

    def find(node: exp.Expr) -> Iterator[AssumptionUse]:
        if has_facts(node) and _may_be_extreme(node):
            is_numeric = type_of(node).kind is Kind.DECIMAL or isinstance(node, exp.Cast)
            breach = beyond_numerics if is_numeric else "NOT abs(value) < 'Infinity'"
            yield AssumptionUse(names.NUMBER_RANGE, whole_call(node), False, breach)
        for each in node.expressions if call_name(node) == "width_bucket" else ():
            if type_of(each).is_float and _is_far_from_one(each, type_of(each)):
                yield AssumptionUse(names.NUMBER_RANGE, each, False, _BEYOND_BUCKETS)

    return find


def _may_be_extreme(node: exp.Expr) -> bool:
    result, name = type_of(node), usual_name(node)
    if not result.is_number or result.is_integer:
        return False
    is_far = partial(_is_far_from_one, result=result)
    if isinstance(node, exp.Cast):
        given = type_of(node.this)
        if given.is_text:
            return text_of(node.this) is None
        is_narrowed = result.kind is not Kind.DOUBLE and given.kind is not result.kind
        return is_narrowed and (given.is_float or result.is_float) and is_far(node.this)
    if isinstance(node, exp.Pow) or name in _STEEP:
        return True
    if isinstance(node, _OPERATORS) or name in ("degrees", "radians"):
        return result.is_float and any(map(is_far, node.iter_expressions()))
    is_summed = is_aggregate(node) and name not in _PICKING
    return is_summed and result.is_float and any(map(is_far, arguments(node)))


def _is_far_from_one(value: exp.Expr, result: SqlType) -> bool:
    """Tell whether a value may be of a size whose square a float result could not hold."""
    limit = _ROOT_OF_DOUBLES if result.kind is Kind.DOUBLE else _ROOT_OF_REALS
    size = range_of(value).largest
    return size > limit or 0 < size * limit < 1


def date_range(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where a date is computed that may be beyond the years that targets have."""
    if not has_facts(node) or type_of(node).kind not in MOMENTS:
        return
    name = call_name(node)
    if name == "date_trunc" and field_name(text_of(node.expressions[0]) or "") != "decade":
        return
    is_from_epoch = name == "to_timestamp" and not node.expressions[1:]
    if isinstance(node, exp.Add | exp.Sub) or name in _MAKING_DATES or is_from_epoch:
        yield AssumptionUse(names.DATE_RANGE, node, False, _OUTSIDE_YEARS)


def row_offset(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where `lag` or `lead` may look the other way. A constant offset is turned round."""
    for offset in node.expressions[1:2] if call_name(node) in ("lag", "lead") else ():
        if integer_of(offset) is None and range_of(offset).low < 0:
            yield AssumptionUse(names.ROW_OFFSET, offset, False, "value < 0")
