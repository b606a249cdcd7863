"""Finders of the assumptions that several targets need. Each target lists those that it does."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse
from sqlparity._compiler.analysis.carried import is_carried
from sqlparity._compiler.analysis.constructs import compared, counted_unit, whole_call
from sqlparity._compiler.analysis.origins import given_columns
from sqlparity._compiler.catalog import ColumnDef
from sqlparity._compiler.facts import facts, has_facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.arrays import may_not_fit
from sqlparity._compiler.frontend.types.calls import arguments, call, call_name
from sqlparity._compiler.frontend.types.constants import integer_of, text_of
from sqlparity._compiler.frontend.types.digits import digits_of
from sqlparity._compiler.frontend.types.overloads import MOMENTS
from sqlparity._compiler.trees import WRITES
from sqlparity._compiler.writes import assignments_of, inserts_of, written_table
from sqlparity._core.types import INTEGER_BITS, Kind

_NEAR = "1e-11 * greatest(abs(value), 1)"
_NEAR_OTHER = f"abs(value - other) < {_NEAR}"
_NEAR_AN_EDGE = "round(other) > 0 AND abs(other - round(other)) < 1e-11 * other"
_STEPS = {"round": 0.5, "trunc": 0, "floor": 0, "ceil": 0, "ceiling": 0}
_CLOCK = r"([01]\d|2[0-3]):\d\d(:[0-5]\d(\.\d{1,6})?)?"
_NOT_ISO = {
    **dict.fromkeys(MOMENTS, rf"value !~ '^\d{{4}}-\d\d-\d\d([ T]{_CLOCK})?$'"),
    Kind.TIME: f"value !~ '^{_CLOCK}$'",
}
_ODD_NUMBER = r"value ~* '[\t-\r]|\d_\d|^ *[+-]?0[xob]'"
_ONLY_POSTGRES_READS = {
    **dict.fromkeys((*INTEGER_BITS, Kind.REAL, Kind.DOUBLE), _ODD_NUMBER),
    Kind.DECIMAL: rf"{_ODD_NUMBER} OR value ~* '[\d.]e[+-]?\d'",
    Kind.BOOLEAN: r"value ~ '[\t-\r]'",
    Kind.BYTEA: r"value ~ '\\' AND value !~ '^\\x([\da-fA-F]{2})+$'",
    Kind.UUID: r"translate(value, '{}-', '') ~* '^[\da-f]{32}$'"
    " AND value !~ '^.{8}(-.{4}){4}.{8}$'",
}


def rounding(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where a last digit, which the target may compute otherwise, can change an answer."""
    if not has_facts(node):
        return
    is_comparison = type_of(node).kind is Kind.BOOLEAN
    first, *others = (compared(node) if is_comparison else []) or [node]
    if any(map(_has_drifted, [first, *others])):
        for other in others:
            yield AssumptionUse(names.ROUNDING, first, False, _NEAR_OTHER, other)
    if call_name(node) == "width_bucket":
        yield from _edge_of_bucket(node)
    if call_name(node) in _STEPS:
        value, *given = arguments(node)
        step, places = _STEPS[node.name], integer_of(given[0]) if given else 0
    elif isinstance(node, exp.Cast) and (type_of(node).is_integer or type_of(node).precision):
        value, step, places = node.this, 0.5, type_of(node).scale
    else:
        return
    if _has_drifted(value):
        scaled = f"(value * 1e{places or 0} + {step})"
        breach = f"abs({scaled} - round({scaled})) < {_NEAR}"
        yield AssumptionUse(names.ROUNDING, value, False, breach)


def _edge_of_bucket(node: exp.Expr) -> Iterator[AssumptionUse]:
    """PostgreSQL's own versions differ in the order of this arithmetic."""
    is_inexact = any(type_of(each).is_float or facts(each).inexact for each in node.expressions)
    if facts(node).volatile or not is_inexact:
        return
    value, low, high, count = (exp.cast(each, "DECIMAL") for each in node.expressions)
    width = call("nullif", high - low, exp.Literal.number(0))
    # Beyond the last bucket there is no edge.
    position = call("least", (value - low) * count / width, count + 0.5)
    yield AssumptionUse(names.ROUNDING, node, False, _NEAR_AN_EDGE, with_facts_of(position, node))


def _has_drifted(value: exp.Expr) -> bool:
    """Tell whether a number is inexact beyond one correctly rounded division."""
    known = facts(value)
    if not known.inexact or known.volatile:
        return False
    while isinstance(value, exp.Subquery | exp.Window | exp.Filter):
        value = value.selects[0].unalias() if isinstance(value, exp.Subquery) else value.this
    if known.floating or not (isinstance(value, exp.Div) or call_name(value) == "avg"):
        return True
    operands = arguments(value) or [value.this, value.expression]
    return known.type.is_float or any(facts(each).inexact for each in operands)


def trailing_zeros(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where a numeric with no fixed scale becomes text."""
    for value in _printed(node) if has_facts(node) else ():
        known = facts(value)
        if known.type.kind is Kind.DECIMAL and not known.inexact and not digits_of(known).fixed:
            breach = "scale(value) > min_scale(value)"
            yield AssumptionUse(names.TRAILING_ZEROS, value, stored=False, breach=breach)


def _printed(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.Cast) and type_of(node).is_text:
        return [node.this]
    return arguments(node) if call_name(node) in ("concat", "concat_ws", "format") else []


def date_text(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where text that is not a constant is read as a date."""
    if not has_facts(node):
        return
    breach = _NOT_ISO.get(type_of(node).kind) if isinstance(node, exp.Cast) else None
    if breach and _is_computed_text(node.this):
        yield AssumptionUse(names.DATE_TEXT, node.this, False, breach)
    elif call_name(node) in ("to_date", "to_timestamp") and _is_computed_text(node.expressions[0]):
        text, pattern = node.expressions
        breach = "upper(to_char(to_timestamp(value, other), other)) <> upper(value)"
        yield AssumptionUse(names.DATE_TEXT, text, False, breach, pattern)


def _is_computed_text(node: exp.Expr) -> bool:
    return type_of(node).is_text and text_of(node) is None


def value_text(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where text that is not a constant may be a value that only PostgreSQL reads."""
    is_read = isinstance(node, exp.Cast) and has_facts(node) and _is_computed_text(node.this)
    if is_read and (breach := _ONLY_POSTGRES_READS.get(type_of(node).kind)):
        name = names.BYTEA_TEXT if type_of(node).kind is Kind.BYTEA else names.VALUE_TEXT
        yield AssumptionUse(name, node.this, False, breach)


def pattern_escape(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield where a pattern may end in its escape, which raises only if the match gets there."""
    if not (isinstance(node, exp.Like | exp.ILike) and has_facts(node.expression)):
        return
    escape = node.parent.expression.name if isinstance(node.parent, exp.Escape) else "\\"
    pattern = last = node.expression
    while isinstance(last, exp.DPipe):
        last = last.expression
    if escape and (text_of(last) or escape).endswith(escape) and not _is_whole(pattern, escape):
        quoted = exp.Literal.string(escape).sql("postgres")
        breach = f"(length(value) - length(rtrim(value, {quoted}))) % 2 = 1"
        yield AssumptionUse(names.PATTERN_ESCAPE, pattern, False, breach)


def _is_whole(pattern: exp.Expr, escape: str) -> bool:
    text = text_of(pattern)
    return text is not None and (len(text) - len(text.rstrip(escape))) % 2 == 0


def enum_labels(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield each parameter that is an enum, or an array of them."""
    if isinstance(node, exp.Placeholder) and has_facts(node):
        element = type_of(node).element
        if element.labels if element else facts(node).labels:
            yield AssumptionUse(names.ENUM_LABELS, node, stored=False)


def running_clock(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield each reading of a clock that a target may read only once in a statement."""
    if call_name(node) == "clock_timestamp":
        yield AssumptionUse(names.RUNNING_CLOCK, node, stored=False)


def interval_text(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield the text `n` of each `(n || ' days')::interval`."""
    if (counted := counted_unit(node)) and type_of(counted[0]).is_text:
        breach = r"value !~ '^ *[+-]?\d{1,9} *$'"
        yield AssumptionUse(names.INTERVAL_TEXT, counted[0], False, breach)


def array_elements(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield each array that gets a type whose elements have a length or a precision."""
    is_converted = isinstance(node, exp.Cast) and is_carried(node.this)
    if is_converted and may_not_fit(type_of(node.this), type_of(node)):
        breach = "to_jsonb(value) <> to_jsonb(other)"
        yield AssumptionUse(names.ARRAY_ELEMENTS, node.this, False, breach, node)


def single_precision(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield each sum of reals."""
    if call_name(node) == "sum" and has_facts(node) and type_of(node).kind is Kind.REAL:
        total = whole_call(node)
        wide = total.copy()
        value = arguments(wide.find(exp.Anonymous) or wide)[0]
        value.replace(exp.cast(value.copy(), "double"))
        yield AssumptionUse(names.SINGLE_PRECISION, total, False, "value <> other::real", wide)


def stored_values(node: exp.Expr) -> list[tuple[ColumnDef, exp.Expr]]:
    """List what a write stores, and where. An action of a MERGE is listed with its statement."""
    if not isinstance(node, WRITES) or isinstance(node.parent, exp.When):
        return []
    stored = [(each.this.name, each.expression) for each in assignments_of(node)]
    for insert in inserts_of(node):
        columns = zip(insert.this.expressions, given_columns(insert.expression), strict=False)
        stored += [(name.name, value.unalias()) for name, values in columns for value in values]
    return [(written_table(node).by_name[name], value) for name, value in stored]
