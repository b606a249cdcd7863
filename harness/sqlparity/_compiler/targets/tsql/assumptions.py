"""Where SQL Server needs an assumption."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis import constructs
from sqlparity._compiler.analysis.assumptions import arrays, extremes, finders, json, time
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse
from sqlparity._compiler.analysis.keys import compared_columns, fields_of, matched_by, sorted_by
from sqlparity._compiler.analysis.ranges import range_of
from sqlparity._compiler.dialect.facts import AssumptionFinders
from sqlparity._compiler.facts import Digits, facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.constants import number_of, text_of
from sqlparity._compiler.frontend.types.datatypes import NUMERIC
from sqlparity._compiler.frontend.types.digits import BARE, digits_of
from sqlparity._compiler.frontend.types.operators import fit_of
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.regexps.searches import function_of
from sqlparity._compiler.targets.tsql.types import LONGEST_SIZED_TEXT
from sqlparity._compiler.targets.tsql.values.collation import searched
from sqlparity._compiler.targets.tsql.values.marks import is_too_short_to_pad, marked_behind
from sqlparity._core.tables import Column
from sqlparity._core.types import Kind

_COUNTING = ("length", "substr", "left", "right", "strpos", "lpad", "rpad", "reverse", "overlay")
_NEAR = 0.01
_NEARLY_ONE = f"value <> 1 AND abs(value - 1) < {_NEAR}"
_HAS_PAIR = r"value ~ '[\U00010000-\U0010FFFF]'"
# A quotient needs this many significant digits to be within the tolerance.
_COMPARED_DIGITS = 10
# Of 38 digits, a difference takes one and an INT factor eleven. A product keeps six decimals.
_IN_BUCKETS = Digits(20, 6)


def _text(node: exp.Expr) -> Iterator[AssumptionUse]:
    matched, ordered = _padded(node)
    for text in filter(constructs.is_text, [*matched, *ordered]):
        if type_of(text).kind is Kind.TEXT:
            yield from _trailing_spaces(text)
    for text in filter(constructs.is_text, [*matched, *ordered, *searched(node)]):
        if facts(text).columns:
            yield AssumptionUse(names.BINARY_COLLATION, text, stored=False)
    for value in (*matched, *ordered):
        if has_facts(value) and type_of(value).kind is Kind.BYTEA:
            breach = "encode(value, 'hex') LIKE '%00'"
            yield AssumptionUse(names.ZERO_BYTES, value, breach=breach)
    for text in filter(constructs.is_text, ordered):
        if _is_from_outside(text):
            yield AssumptionUse(names.CONTROL_CHARACTERS, text)
    for text in filter(constructs.is_text, [*ordered, *_counted(node)]):
        if _is_from_outside(text) or _has_a_pair(text):
            yield AssumptionUse(names.SURROGATE_PAIRS, text, breach=_HAS_PAIR)
    if call_name(node) == "chr" and has_facts(node):
        yield AssumptionUse(names.SURROGATE_PAIRS, node, stored=False, breach=_HAS_PAIR)


def _padded(node: exp.Expr) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """List the values that a node tests for equality, and those that it orders, as if padded."""
    if isinstance(node, exp.Select | exp.SetOperation):
        return matched_by(node), sorted_by(node)
    operands = fields_of(constructs.compared(node))
    if operands and compared_query(node):
        operands += compared_columns(node)
    if isinstance(node, constructs.ORDERINGS) or call_name(node) in constructs.EXTREMES:
        return [], operands
    texts = list(filter(constructs.is_text, operands))
    is_row = isinstance(node.this, exp.Tuple)
    is_exact = not is_row and (marked_behind(node) or is_too_short_to_pad(texts))
    return [] if is_exact else operands, []


def _trailing_spaces(text: exp.Expr) -> Iterator[AssumptionUse]:
    is_trimmed = call_name(text) in ("btrim", "rtrim") or (
        isinstance(text, exp.Cast) and type_of(text.this).kind is not Kind.TEXT
    )
    if facts(text).may_end_in_space or (_is_from_outside(text) and not is_trimmed):
        breach = "value LIKE '% '" if facts(text).may_end_in_space else None
        yield AssumptionUse(names.TRAILING_SPACES, text, breach=breach)


def _counted(node: exp.Expr) -> list[exp.Expr]:
    """List the texts whose characters a node counts."""
    name = function_of(node) or constructs.usual_name(node)
    if name in _COUNTING or name in ("ascii", "initcap"):
        return arguments(node)
    if name in ("translate", "btrim", "ltrim", "rtrim"):
        return arguments(node)[1:]
    if isinstance(node, exp.Like | exp.ILike) and "_" in (text_of(node.expression) or "_"):
        return [node.this]
    is_cut = isinstance(node, exp.Cast) and has_facts(node) and type_of(node).length is not None
    return [node.this] if is_cut else []


def _is_from_outside(text: exp.Expr) -> bool:
    is_printed = isinstance(text, exp.Cast) and not type_of(text.this).is_text
    return not is_printed and bool(facts(text).columns or facts(text).parameters)


def _has_a_pair(text: exp.Expr) -> bool:
    literals = text.find_all(exp.Literal)
    return any(names.breaks(names.SURROGATE_PAIRS, literal.name) for literal in literals)


def _is_wider(node: exp.Expr) -> bool:
    """LEN and CHARINDEX of an NVARCHAR(MAX) are BIGINT, and most functions of a SMALLINT INT."""
    if isinstance(node, exp.Cast) or type_of(node).kind is Kind.BIGINT:
        return False
    called = map(constructs.usual_name, node.find_all(exp.Anonymous))
    is_small = type_of(node).kind is Kind.SMALLINT
    return any(is_small or name in ("length", "strpos") for name in called)


def _float_parameter(node: exp.Expr) -> Iterator[AssumptionUse]:
    if isinstance(node, exp.Placeholder) and type_of(node).is_float:
        yield AssumptionUse(names.NUMBER_RANGE, node)


def _float_error(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where a function of numerics, computed in floats, magnifies their error."""
    if not has_facts(node) or type_of(node).kind is not Kind.DECIMAL:
        return
    name = constructs.usual_name(node)
    if isinstance(node, exp.Pow) or name == "power":
        _, exponent = node.iter_expressions()
        if range_of(exponent).largest > names.LARGEST_EXPONENT:
            breach = f"abs(value::numeric) > {names.LARGEST_EXPONENT}"
            yield AssumptionUse(names.FLOAT_ERROR, exponent, False, breach)
    for value in node.expressions if name in ("ln", "log") else ():
        held = range_of(value)
        if not type_of(value).is_integer and held.low < 1 + _NEAR and held.high > 1 - _NEAR:
            yield AssumptionUse(names.FLOAT_ERROR, value, False, _NEARLY_ONE)


def _precision(node: exp.Expr) -> Iterator[AssumptionUse]:
    if not has_facts(node) or type_of(node).kind is not Kind.DECIMAL or facts(node).floating:
        return
    digits = digits_of(facts(node))
    if isinstance(node, constructs.ARITHMETIC):
        yield from _narrowed_arithmetic(node)
    elif isinstance(node, exp.Column | exp.Placeholder | exp.Cast) and digits == BARE:
        yield _fitting(node, digits, stored=not isinstance(node, exp.Cast))
    elif isinstance(node, exp.Cast) and type_of(node.this).kind is Kind.DECIMAL:
        if type_of(node).precision is None and digits_of(facts(node.this)).whole > digits.whole:
            yield _fitting(node, digits)
    elif call_name(node) == "avg" and not isinstance(node.parent, exp.Window | exp.Filter):
        smallest = digits_of(facts(arguments(node)[0])).scale + _COMPARED_DIGITS
        if smallest > digits.scale:
            yield _fitting(node, digits)


def _buckets(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield the numerics of a `width_bucket` whose distance, times the count, may lose digits."""
    values = node.expressions[:3] if call_name(node) == "width_bucket" else []
    exact = [each for each in values if type_of(each).kind is Kind.DECIMAL]
    sizes = [digits_of(facts(each)) for each in exact]
    needed = max((it.whole for it in sizes), default=0) + max((it.scale for it in sizes), default=0)
    if needed > _IN_BUCKETS.whole + _IN_BUCKETS.scale:
        yield from (_fitting(each, _IN_BUCKETS) for each in exact)


def _narrowed_arithmetic(node: exp.Expr) -> Iterator[AssumptionUse]:
    fit = fit_of(type(node), node.this, node.expression)
    if fit is None:
        return
    left, right = digits_of(facts(node.this)), digits_of(facts(node.expression))
    for operand, has, gets in ((node.this, left, fit.left), (node.expression, right, fit.right)):
        if gets.whole < has.whole and number_of(operand) is None:
            yield AssumptionUse(names.PRECISION, operand, False, f"abs(value) >= 1e{gets.whole}")
    smallest = left.scale + right.whole + _COMPARED_DIGITS
    needed = smallest if isinstance(node, exp.Div) else left.scale + right.scale
    if isinstance(node, exp.Mul | exp.Div) and needed > fit.result.scale:
        yield _fitting(node, fit.result)


def _fitting(value: exp.Expr, digits: Digits, stored: bool = False) -> AssumptionUse:
    lost = f"value <> round(value, {digits.scale})"
    if facts(value).inexact:
        lost += f" AND abs(value) < 1e{_COMPARED_DIGITS - digits.scale}"
    breach = f"abs(value) >= 1e{digits.whole} OR {lost}"
    return AssumptionUse(names.PRECISION, value, stored, breach)


def _column(column: Column, is_key: bool) -> Iterator[str]:
    if column.type.kind is Kind.TEXT and is_key:
        yield names.TRAILING_SPACES
    # A varchar is made twice as wide, as far as it can be.
    length = column.type.length or 0
    if column.type.kind is Kind.CHAR or length <= LONGEST_SIZED_TEXT < 2 * length:
        yield names.SURROGATE_PAIRS
    if column.type == NUMERIC:
        yield names.PRECISION
    if column.type.is_float:
        yield names.NUMBER_RANGE
    if column.type.kind is Kind.INTERVAL:
        yield names.INTERVAL_MONTHS


ASSUMPTIONS = AssumptionFinders(
    always=(extremes.integer_range(_is_wider), extremes.row_offset),
    text=(
        _text,
        finders.value_text,
        finders.pattern_escape,
        finders.interval_text,
        finders.enum_labels,
    ),
    fractions=(
        finders.rounding,
        finders.trailing_zeros,
        finders.single_precision,
        _float_parameter,
        _float_error,
        extremes.number_range("2.3e-308", "1.79e308"),
        _precision,
        _buckets,
    ),
    dates=(
        finders.date_text,
        finders.running_clock,
        extremes.date_range,
        time.zone_rules(*names.WINDOWS_ZONE_YEARS),
    ),
    lengths_of_time=(time.held_intervals, time.end_of_day),
    carried=(
        *(json.spelling, json.repeated_keys, json.numbers, json.depth),
        finders.array_elements,
        arrays.shape,
        arrays.float_range("2.3e-308", "1.79e308"),
        finders.enum_labels,
    ),
    column=_column,
    statements={
        names.ZONE_RULES: "Windows has IANA's rules for the time zone, and no time in it is before"
        f" {names.WINDOWS_ZONE_YEARS[0]}; MSK starts in 2012."
    },
)
