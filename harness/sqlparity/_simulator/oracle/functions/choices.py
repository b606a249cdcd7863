"""`CASE` and the functions that choose among their arguments (sqlrf/CASE-Expressions.html)."""

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.nodes import not_modelled
from sqlparity._simulator.oracle import types
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.expressions.operators import blank_padded
from sqlparity._simulator.oracle.functions.calls import MANY, Call, Function
from sqlparity._simulator.oracle.types import Kind, Scope, Value, conversions
from sqlparity._simulator.oracle.types.conversions import refuse_lobs, unified

_NULL = Value("NULL::text", types.NULL)
_MAX_DECODE_ARGUMENTS = 255


def case(node: exp.Case, scope: Scope) -> Value:
    """Translate a simple or searched `CASE`."""
    branches = node.args["ifs"]
    subject = ""
    if node.this is None:
        tests = [expressions.predicate(branch.this, scope) for branch in branches]
    else:
        compared = [expressions.value(n, scope) for n in (node.this, *(b.this for b in branches))]
        subject, *tests = _comparands(compared, node)
    outcomes = [*(branch.args["true"] for branch in branches), node.args.get("default")]
    values = [_NULL if item is None else expressions.value(item, scope) for item in outcomes]
    results, result_type = unified(values, node)
    return Value(_case(subject, tests, results), result_type)


def _comparands(values: list[Value], node: exp.Expr) -> list[str]:
    refuse_lobs(values, node)
    operands, _ = unified(values, node)
    subject, *others = values
    if subject.type.kind is not Kind.CHAR:
        return operands
    pairs = [blank_padded(subject, other, is_equality=True) for other in others]
    if all(pair is None or pair[0] == subject.sql for pair in pairs):
        return operands
    if any(other.type.kind is Kind.VARCHAR2 for other in others):
        raise not_modelled("CASE that compares CHAR with CHAR and VARCHAR2", node)
    return [f"rtrim({operand})" for operand in operands]


def _case(subject: str, tests: list[str], results: list[str]) -> str:
    arms = " ".join(f"WHEN {t} THEN {r}" for t, r in zip(tests, results, strict=False))
    return f"CASE {subject} {arms} ELSE {results[-1]} END"


def _decode(call: Call) -> Value:
    subject, *rest = call.arguments
    default = rest.pop() if len(rest) % 2 else _NULL
    searches, outcomes = rest[::2], [*rest[1::2], default]
    # A bare NULL as the first search or the first result counts as text.
    first_search, first_outcome = (_typed(values[0], call) for values in (searches, outcomes))
    (_, *compared), _ = conversions.like_the_first([first_search, subject, *searches], call.node)
    refuse_lobs([subject], call.node)
    results, result_type = conversions.like_the_first([first_outcome, *outcomes[1:]], call.node)
    if all(search.literal for search in searches):
        return Value(_case(compared[0], compared[1:], results), result_type)
    # Arrays hold two NULLs to be equal, and the subject is still computed once.
    boxed = [f"ARRAY[{operand}]" for operand in compared]
    return Value(_case(boxed[0], boxed[1:], results), result_type)


def _typed(value: Value, call: Call) -> Value:
    is_bare = value.type.kind is Kind.NULL
    return conversions.convert(value, types.VARCHAR2, call.node) if is_bare else value


def _nvl(call: Call) -> Value:
    operands, result = conversions.like_the_first(call.arguments, call.node)
    return Value(f"coalesce({', '.join(operands)})", result)


def _nvl2(call: Call) -> Value:
    outcomes = [_typed(call.arguments[1], call), call.arguments[2]]
    results, result_type = conversions.like_the_first(outcomes, call.node)
    return Value(_case("", [f"{call.arguments[0].sql} IS NOT NULL"], results), result_type)


def _coalesce(call: Call) -> Value:
    operands, result = unified(call.arguments, call.node)
    return Value(f"coalesce({', '.join(operands)})", result)


def _nullif(call: Call) -> Value:
    left, right = call.arguments
    if left.type.kind is Kind.NULL:
        raise ora(932, call.node, "expected - got CHAR")
    refuse_lobs((left, right), call.node)
    padded = blank_padded(left, right, is_equality=True)
    if padded and padded[0] != left.sql:
        return Value(f"ora.nullif_padded({left.sql}, {right.sql})", left.type)
    operands, common = unified([left, right], call.node)
    result = left.type.computed() if common.kind is left.type.kind else common
    return Value(f"nullif({', '.join(operands)})", result)


def _extreme(call: Call) -> Value:
    refuse_lobs(call.arguments, call.node)
    operands, result = conversions.like_the_first(call.arguments, call.node)
    sql = operands[0]
    for operand in operands[1:]:
        sql = f"ora.{call.name}_of({sql}, {operand})"
    return Value(sql, result)


FUNCTIONS = {
    **dict.fromkeys(("GREATEST", "LEAST"), Function(1, MANY, _extreme)),
    "COALESCE": Function(2, MANY, _coalesce),
    "DECODE": Function(3, _MAX_DECODE_ARGUMENTS, _decode),
    "NULLIF": Function(2, 2, _nullif),
    "NVL": Function(2, 2, _nvl),
    "NVL2": Function(3, 3, _nvl2),
}
