"""Values and conditions, as far as the dialects agree on them."""

from collections.abc import Hashable, Iterable

from sqlglot import exp

from sqlparity._simulator.common import operands
from sqlparity._simulator.common.catalog import T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.growth import FENCE, LONG
from sqlparity._simulator.common.nodes import Node, not_modelled, unwrapped
from sqlparity._simulator.common.scopes import Clause, Scope, Value

COMPARISONS: dict[type[Node], str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
CONDITIONS = (
    *COMPARISONS,
    *(exp.And, exp.Or, exp.Not, exp.Is, exp.In, exp.Between, exp.Exists, exp.Like, exp.Escape),
    exp.NullSafeNEQ,
)
_PLAIN_EXISTS = 4


def value(node: Node, scope: Scope[T]) -> Value[T]:
    """Translate an expression that must be a value."""
    return operands.translated(_value, unwrapped(node), scope)


def _value(node: Node, scope: Scope[T]) -> Value[T]:
    may_be_a_key = type(node) in scope.groups.key_kinds and scope.clause.sees_groups
    if may_be_a_key and (key := scope.groups.keys.get(fingerprint(node, scope))):
        return key.value
    if own := scope.rules.value(node, scope):
        return own
    if isinstance(node, CONDITIONS):
        raise scope.rules.fault(Fault.PREDICATE_AS_VALUE, node, node.key.upper())
    if isinstance(node, exp.Column) and not node.is_star:
        return column_in_clause(*scope.find_column(node), node)
    if isinstance(node, exp.Subquery):
        return subquery(node, scope)
    raise not_modelled(f"{node.key.upper()} as a value", node)


def subquery(node: Node, scope: Scope[T]) -> Value[T]:
    """Translate a query that stands for one value."""
    sql, column = _single_column(node, scope)
    return Value(f"(SELECT {column.sql} FROM {sql})", column.type)


def values(nodes: Iterable[Node], scope: Scope[T]) -> list[Value[T]]:
    """Translate expressions in their order."""
    return [value(node, scope) for node in nodes]


def column_in_clause(owner: Scope[T], column: Value[T], node: Node) -> Value[T]:
    """Return a column as the clause being read sees it, which may be after grouping."""
    if not owner.clause.sees_groups:
        return column
    if key := owner.groups.keys.get(column.sql):
        return key.value
    owner.groups.loose.append((node, owner.clause))
    return column


def fingerprint(node: Node, scope: Scope[T]) -> Hashable:
    """Return something that is equal for two spellings of one expression."""
    node = unwrapped(node)
    if isinstance(node, exp.Query):
        return node
    if isinstance(node, exp.Column) and not node.is_star:
        found = scope.try_column(node)
        return found[1].sql if found else scope.key_of(node.this)
    is_exact = isinstance(node, exp.Literal | exp.National)
    parts = []
    for part, content in sorted(node.args.items()):
        for item in content if isinstance(content, list) else [content]:
            if isinstance(item, exp.Expr):
                parts.append((part, fingerprint(item, scope)))
            elif item:
                parts.append((part, item if is_exact else str(item).upper()))
    return node.key, tuple(parts)


def predicate(node: Node, scope: Scope[T]) -> str:
    """Translate an expression that must be a condition."""
    return operands.translated(_predicate, unwrapped(node), scope)


def _predicate(node: Node, scope: Scope[T]) -> str:
    if own := scope.rules.predicate(node, scope):
        return own
    if isinstance(node, exp.And | exp.Or):
        tests = [predicate(operand, scope) for operand in node.flatten(unnest=False)]
        return "(" + f" {node.key.upper()} ".join(tests) + ")"
    if type(node) in COMPARISONS:
        return _comparison(node, scope)
    match node:
        case exp.Not():
            return f"(NOT {predicate(node.this, scope)})"
        case exp.Is():
            return f"({value(node.this, scope).sql} IS NULL)"
        case exp.NullSafeNEQ():
            left, right = values((node.this, node.expression), scope)
            return compare(left, "IS DISTINCT FROM", right, node, scope)
        case exp.In():
            return _membership(node, scope)
        case exp.Between():
            subject = value(node.this, scope)
            low = compare(subject, ">=", value(node.args["low"], scope), node, scope)
            high = compare(subject, "<=", value(node.args["high"], scope), node, scope)
            return f"({low} AND {high})"
        case exp.Exists():
            return _exists(node, scope)
    value(node, scope)
    raise scope.rules.fault(Fault.VALUE_AS_PREDICATE, node)


def condition(node: Node | None, scope: Scope[T]) -> str:
    """Translate what chooses rows before any grouping, as `WHERE` does. None chooses them all."""
    with scope.reading(Clause.WHERE):
        return predicate(node, scope) if node else "true"


def compare(left: Value[T], operator: str, right: Value[T], node: Node, scope: Scope[T]) -> str:
    """Compare two values as the dialect does."""
    left_sql, right_sql = scope.rules.comparable(left, right, node)
    return f"({left_sql} {operator} {right_sql})"


def _comparison(node: Node, scope: Scope[T]) -> str:
    operator, left = COMPARISONS[type(node)], value(node.this, scope)
    if isinstance(node.expression, exp.Any | exp.All):
        quantified = f"{operator} {node.expression.key.upper()}"
        return _against_rows(left, quantified, node.expression.this, node, scope)
    return compare(left, operator, value(node.expression, scope), node, scope)


def _exists(node: exp.Exists, scope: Scope[T]) -> str:
    """PostgreSQL may plan a plain `EXISTS` in two ways, and so all that is within it twice."""
    sql, depth, around = scope.rules.query(node.this, scope).sql, 0, node
    while outer := around.find_ancestor(exp.Exists):
        depth, around = depth + 1, outer
    return f"EXISTS ({sql})" if depth < _PLAIN_EXISTS else f"EXISTS (SELECT FROM ({sql}) q {FENCE})"


def _membership(node: exp.In, scope: Scope[T]) -> str:
    subject = value(node.this, scope)
    if rows := node.args.get("query"):
        return _against_rows(subject, "IN", rows, node, scope)
    # Each item is compared on its own, so the subject may be converted in several ways.
    lists: dict[tuple[str, int], list[str]] = {}
    is_long = scope.context.growth.weight(subject.sql) > LONG
    for number, item in enumerate(node.expressions, 1):
        left, right = scope.rules.comparable(subject, value(item, scope), node)
        # PostgreSQL copies the subject for each item that reads a column. This shows those copies.
        apart = number if is_long and item.find(exp.Column) else 0
        lists.setdefault((left, apart), []).append(right)
    tests = [f"{left} IN ({', '.join(items)})" for (left, _), items in lists.items()]
    return f"({' OR '.join(tests)})"


def _against_rows(left: Value[T], operator: str, rows: Node, node: Node, scope: Scope[T]) -> str:
    sql, column = _single_column(rows, scope)
    left_sql, right_sql = scope.rules.comparable(left, column, node)
    return f"({left_sql} {operator} (SELECT {right_sql} FROM {sql}))"


def _single_column(node: Node, scope: Scope[T]) -> tuple[str, Value[T]]:
    """Return a subquery as a `FROM` item, and its only column."""
    rows = scope.rules.query(node, scope)
    if len(rows.columns) != 1:
        raise scope.rules.fault(Fault.SUBQUERY_WIDTH, node)
    alias = scope.context.new_alias()
    return f"({rows.sql}) {alias}", Value(f"{alias}.c1", rows.columns[0].type)
