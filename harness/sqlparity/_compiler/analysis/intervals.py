"""What can be said of an interval from the source alone: how it is made, and how it is read."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import ORDERINGS, counted_unit
from sqlparity._compiler.facts import facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.constants import number_of, text_of
from sqlparity._compiler.frontend.types.digits import digits_of
from sqlparity._compiler.frontend.types.fields import TIME_FIELDS, field_name
from sqlparity._compiler.trees import group_keys
from sqlparity._core.types import Kind
from sqlparity._syntax.intervals import Duration, read_duration
from sqlparity._syntax.queries.walks import own_nodes

ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg)
MAKING_MONTHS = ("age", "justify_days", "justify_interval")
FUNCTIONS = (*MAKING_MONTHS, "justify_hours", "date_trunc")
_BY_LENGTH = (*ORDERINGS, exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Is)


def is_interval(node: exp.Expr | None) -> bool:
    """Tell whether a node is a value of type interval."""
    return node is not None and has_facts(node) and type_of(node).kind is Kind.INTERVAL


def is_difference(node: exp.Expr) -> bool:
    """Tell whether a node is one timestamp, or one time of day, less another."""
    return isinstance(node, exp.Sub) and is_interval(node) and not is_interval(node.this)


def constant_duration(node: exp.Expr) -> Duration | None:
    """Return the value of an interval literal."""
    text, unit = text_of(node.this), node.args.get("unit")
    if text is None or not isinstance(node, exp.Interval | exp.Cast):
        return None
    if unit is None:
        return read_duration(text)
    fields = tuple(word.name.lower() for word in unit.find_all(exp.Var))
    # sqlglot takes the unit out of a text such as '5 weeks'.
    if len(fields) == 1 and (node.args.get("fraction_in_string") or text.lstrip("+-").isdigit()):
        return read_duration(f"{text} {fields[0]}")
    return read_duration(text, fields)


def is_formula(node: exp.Expr) -> bool:
    """Tell an interval whose months, days and time follow from its operands."""
    is_computed = isinstance(node, ARITHMETIC) or call_name(node) in FUNCTIONS
    is_known = is_computed or constant_duration(node) is not None
    return is_known and is_interval(node) and not is_difference(node)


def interval_operands(node: exp.Expr) -> list[exp.Expr]:
    """List the operands that are intervals."""
    return list(filter(is_interval, node.iter_expressions()))


def has_written_months(node: exp.Expr) -> bool:
    """Tell whether a formula is made of a constant that has months or years."""
    if duration := constant_duration(node):
        return bool(duration.months)
    if isinstance(node, exp.Mul) and any(number_of(n) == 0 for n in node.iter_expressions()):
        return False
    return is_formula(node) and any(map(has_written_months, interval_operands(node)))


def is_only_measured(interval: exp.Expr) -> bool:
    """Tell whether an interval is just compared or sorted, which counts 30 days to a month."""
    parent = interval.parent
    if isinstance(parent, exp.Ordered):
        return not isinstance(parent.parent and parent.parent.parent, exp.WithinGroup)
    return parent is not None and isinstance(parent, _BY_LENGTH) and has_facts(parent)


def is_whole(factor: exp.Expr) -> bool:
    """Tell whether a number can have no fraction."""
    known = facts(factor)
    return not (known.type.is_float or known.floating or digits_of(known).scale)


def is_scaling(node: exp.Expr) -> bool:
    """Tell whether an interval is divided, or multiplied by what may have a fraction."""
    if not (isinstance(node, exp.Mul | exp.Div) and is_interval(node)):
        return False
    factor, _ = sorted([node.this, node.expression], key=is_interval)
    return not _is_constant(node) and (isinstance(node, exp.Div) or not is_whole(factor))


def _is_constant(node: exp.Expr) -> bool:
    if not is_interval(node):
        value = number_of(node)
        return value is not None and (value != 0 or not isinstance(node.parent, exp.Div))
    if isinstance(node, ARITHMETIC):
        return all(map(_is_constant, node.iter_expressions()))
    return constant_duration(node) is not None


def reads_days_apart(node: exp.Expr) -> bool:
    """Tell whether a node makes something else of '1 day' than of '24 hours'."""
    name = call_name(node)
    if isinstance(node, exp.Extract) or (name in ("date_part", "date_trunc") and node.expressions):
        field = node.expressions[0] if name else node.this
        return field_name(field.name) in ("day", *TIME_FIELDS)
    return name in ("avg", "justify_days") or is_scaling(node)


def unsplit_values(interval: exp.Expr) -> Iterator[exp.Expr]:
    """Yield the values in an interval whose whole days PostgreSQL may keep among their hours."""
    inner = interval
    while isinstance(inner, exp.Window | exp.Filter):
        inner = inner.this
    name = call_name(inner)
    if is_difference(inner) or name in ("justify_hours", "justify_interval") or counted_unit(inner):
        return
    if is_formula(inner) or name in ("sum", "avg", "make_interval"):
        for operand in filter(is_interval, arguments(inner) or inner.iter_expressions()):
            yield from unsplit_values(operand)
        if not _may_become_a_column(interval, is_aggregate=name in ("sum", "avg")):
            return
    yield interval


def _may_become_a_column(interval: exp.Expr, is_aggregate: bool) -> bool:
    """Tell whether a value may be computed by itself, and so be held before it is read."""
    select = interval.find_ancestor(exp.Select)
    if select is None:
        return False
    layered = (exp.Window, exp.WithinGroup, exp.Subquery)
    is_layered = any(isinstance(node, layered) and has_facts(node) for node in own_nodes(select))
    return (is_aggregate and is_layered) or interval in group_keys(select)
