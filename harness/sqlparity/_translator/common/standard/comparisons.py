"""The standard conditions. A dialect says only how to make their operands comparable."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._translator.common.nodes import bare, operands
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.expressions import described, subquery
from sqlparity._translator.common.text import Binding, Sql, chain, listed
from sqlparity._translator.common.values import (
    BOOLEAN,
    CONDITION,
    Value,
    derived,
    predicate,
)

_SIGNS: dict[type, str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.NullSafeEQ: "IS NOT DISTINCT FROM",
    exp.NullSafeNEQ: "IS DISTINCT FROM",
}


def condition(node: exp.Expr, scope: Scope) -> Value:
    match node:
        case exp.And() | exp.Or():
            return joined(node.key.upper(), [*map(scope.condition, operands(node, type(node)))])
        case exp.Not():
            return _negated(bare(node.this), scope)
        case exp.Exists():
            return predicate("EXISTS {}", scope.query(node.this).subquery, nullable=False)
        case exp.Is(expression=exp.Null()):
            return predicate("{} IS NULL", scope.value(node.this), nullable=False)
        case exp.In():
            return _membership(node, "IN", scope)
        case exp.Between():
            return _between(node, "BETWEEN", scope)
        case _ if type(node) in _SIGNS:
            return _comparison(node, _SIGNS[type(node)], scope)
    raise scope.context.refuse(node, f"{described(node)} is not translated as a condition")


def joined(operator: str, parts: Sequence[Value]) -> Value:
    """Join conditions with AND or OR."""
    return replace(
        derived(chain(operator, parts), parts, CONDITION, BOOLEAN), remark=parts[0].remark
    )


def compared(left: Value, sign: str, right: Value, node: exp.Expr, scope: Scope) -> Value:
    """Compare two values as the source does."""
    left, right = scope.rules.values.comparable([left, right], node, scope)
    return predicate(f"{{}} {sign} {{}}", left, right, nullable=False if "IS" in sign else None)


def _negated(test: exp.Expr, scope: Scope) -> Value:
    match test:
        case exp.Is(expression=exp.Null()):
            return predicate("{} IS NOT NULL", scope.value(test.this), nullable=False)
        case exp.In():
            return _membership(test, "NOT IN", scope)
        case exp.Between():
            return _between(test, "NOT BETWEEN", scope)
    return predicate("NOT {}", scope.condition(test))


def _comparison(node: exp.Expr, sign: str, scope: Scope) -> Value:
    left, right = bare(node.this), bare(node.expression)
    if isinstance(right, exp.Any | exp.All):
        if isinstance(right.this, exp.Tuple):
            subject, *rows = (_cells(each, scope) for each in (left, *right.this.expressions))
            tests = [_with_rows(subject, sign, [each], left, scope) for each in rows]
            return joined("OR" if isinstance(right, exp.Any) else "AND", tests)
        return _with_query(left, f"{sign} {right.key.upper()}", right.this, scope)
    if isinstance(left, exp.Tuple):
        if isinstance(right, exp.Subquery):
            return _with_query(left, sign, right, scope)
        return _with_rows(_cells(left, scope), sign, [_cells(right, scope)], left, scope)
    return compared(scope.value(left), sign, scope.value(right), node, scope)


def _between(node: exp.Expr, words: str, scope: Scope) -> Value:
    scope.context.only(node, "this", "low", "high")
    values = [scope.value(node.args[part]) for part in ("this", "low", "high")]
    try:
        subject, low, high = scope.rules.values.comparable(values, node, scope)
    except RefusalError:
        # The two comparisons may each need the subject in another form.
        tests = zip((">=", "<="), values[1:], strict=True)
        both = joined("AND", [compared(values[0], *each, node, scope) for each in tests])
        return predicate("NOT {}", both) if words.startswith("NOT") else both
    if low.binding is not Binding.ATOM and any(it in low.text for it in (" COLLATE ", " AT TIME ")):
        # PostgreSQL's grammar has neither between BETWEEN and AND.
        low = replace(low, binding=Binding.NONE)
    return predicate(f"{{}} {words} {{}} AND {{}}", subject, low, high)


def _membership(node: exp.Expr, words: str, scope: Scope) -> Value:
    scope.context.only(node, "this", "expressions", "query", "field")
    if query := node.args.get("query"):
        return _with_query(bare(node.this), words, query, scope)
    left, items = bare(node.this), node.expressions or [node.args["field"]]
    subject, *rows = (_cells(each, scope) for each in (left, *items))
    try:
        return _with_rows(subject, words, rows, left, scope)
    except RefusalError:
        # As for BETWEEN.
        either = joined("OR", [_with_rows(subject, "=", [each], left, scope) for each in rows])
        return predicate("NOT {}", either) if words.startswith("NOT") else either


def _with_rows(
    left: list[Value], sign: str, rows: list[list[Value]], node: exp.Expr, scope: Scope
) -> Value:
    if any(len(row) != len(left) for row in rows):
        raise scope.context.invalid(node, "these lists have different numbers of values")
    rules = scope.rules.values
    columns = [rules.comparable(each, node, scope) for each in zip(left, *rows, strict=True)]
    subject, *others = (_row(each) for each in zip(*columns, strict=True))
    right = listed(others) if sign.endswith("IN") else others[0]
    return predicate(f"{{}} {sign} {{}}", subject, right)


def _with_query(left: exp.Expr, sign: str, right: exp.Expr, scope: Scope) -> Value:
    given, rules = _cells(left, scope), scope.rules.values
    cells = list(given)

    def convert(position: int, output: Value) -> Value:
        output = rules.settled(output, right, scope)
        cells[position], output = rules.comparable([given[position], output], left, scope)
        return rules.settled(output, right, scope)

    query = subquery(right, scope, len(given)).converted(convert)
    return predicate(f"{{}} {sign} {{}}", _row(cells), query.subquery, nullable=True)


def _cells(node: exp.Expr, scope: Scope) -> list[Value]:
    node = bare(node)
    return [*map(scope.value, node.expressions if isinstance(node, exp.Tuple) else [node])]


def _row(cells: Sequence[Value]) -> Value:
    row: Sql = listed(cells)
    return cells[0] if len(cells) == 1 else derived(row, cells, CONDITION, BOOLEAN)
