"""`GROUP BY`, and the places where aggregates and window functions may stand.

A grouped select becomes two: an inner one computes the keys and aggregates, and the outer one reads
them as columns. So it is the dialect's rules that decide what counts as grouped, not PostgreSQL's.
"""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.nodes import Node, own_parts, unwrapped
from sqlparity._simulator.common.scopes import Clause, GroupKey, Scope, Value

_SETS: dict[type[Node], str] = {
    exp.Rollup: "ROLLUP",
    exp.Cube: "CUBE",
    exp.GroupingSets: "GROUPING SETS",
    exp.Tuple: "",
}
_UNGROUPED = {
    Clause.SELECT: Fault.UNGROUPED_IN_SELECT,
    Clause.HAVING: Fault.UNGROUPED_IN_HAVING,
    Clause.ORDER_BY: Fault.UNGROUPED_IN_ORDER_BY,
}


def group_by(node: exp.Group, scope: Scope[T]) -> str:
    """Record the keys in `scope.groups`, and return PostgreSQL's clause."""
    with scope.reading(Clause.GROUP_BY):
        clause = "GROUP BY " + ", ".join(_group_item(item, scope) for item in node.expressions)
    # Of no rows, only PostgreSQL makes a grand total.
    has_sets = any(type(unwrapped(item)) in _SETS for item in node.expressions)
    return clause + " HAVING count(*) > 0" * has_sets


def _group_item(node: Node, scope: Scope[T]) -> str:
    node = unwrapped(node)
    if type(node) in _SETS:
        items = ", ".join(_group_item(item, scope) for item in node.expressions)
        return f"{_SETS[type(node)]} ({items})"
    mark = expressions.fingerprint(node, scope)
    if mark not in scope.groups.keys:
        key = never_a_position(expressions.value(node, scope))
        sql = scope.rules.equality_key(key, node)
        # Of several spellings that count as equal, the vendor may return any.
        least = scope.rules.least(key)
        shown = sql if sql == key.sql else f"CASE WHEN GROUPING({sql}) = 0 THEN {least} END"
        scope.groups.keys[mark] = GroupKey(sql, Value(scope.groups.output(shown), key.type))
        scope.groups.key_kinds.add(type(node))
    return scope.groups.keys[mark].sql


def never_a_position(key: Value[T]) -> Value[T]:
    """Keep PostgreSQL from reading a constant key as the number of a column."""
    return key if key.literal is None else Value(f"COALESCE({key.sql})", key.type)


def grouped(rows: str, clause: str, scope: Scope[T]) -> str:
    """Return the `FROM` clause that gives the groups of `rows`."""
    for node, place in scope.groups.loose:
        raise scope.rules.fault(_UNGROUPED[place], node, node.name)
    outputs = ", ".join(f"{sql} AS {name}" for sql, name in scope.groups.outputs.items())
    return f"FROM (SELECT {outputs} {rows} {clause or 'GROUP BY ()'}) {scope.groups.alias}"


def aggregate_owner(node: Node, scope: Scope[T]) -> Scope[T]:
    """Return the scope whose rows an aggregate gathers: the innermost that its columns are of.

    Translate the arguments in it under `Clause.AGGREGATE`, then pass the call to `groups.output`.
    """
    owners = column_owners(node, scope)
    owner = next((outer for outer in scope.outwards() if outer in owners), scope)
    if not owner.clause.sees_groups:
        raise scope.rules.fault(Fault.MISPLACED_AGGREGATE, node, owner.clause.value)
    return owner


def column_owners(node: Node, scope: Scope[T]) -> list[Scope[T]]:
    """Return the scope of each column in an expression, subqueries aside."""
    columns = [c for c in own_parts(node) if isinstance(c, exp.Column) and not c.is_star]
    return [found[0] for found in map(scope.try_column, columns) if found]


def grouping_bits(arguments: Sequence[Node], scope: Scope[T]) -> str:
    """Translate `GROUPING` or `GROUPING_ID`."""
    keys = []
    for argument in arguments:
        key = scope.groups.keys.get(expressions.fingerprint(argument, scope))
        if key is None or not scope.clause.sees_groups:
            raise scope.rules.fault(Fault.NOT_A_GROUP_KEY, argument, argument.name)
        keys.append(key.sql)
    return scope.groups.output(f"GROUPING({', '.join(keys)})")


def sort_items(order: Node, scope: Scope[T]) -> str:
    """Translate the `ORDER BY` of a window or an aggregate, where no alias is in sight."""
    return "ORDER BY " + ", ".join(
        scope.rules.sort_item(expressions.value(item.this, scope), item)
        for item in order.expressions
    )


def window(node: exp.Window, scope: Scope[T]) -> str:
    """Translate an `OVER` clause. The dialect checks which frames it allows."""
    if scope.clause not in (Clause.SELECT, Clause.ORDER_BY):
        raise scope.rules.fault(Fault.MISPLACED_WINDOW, node, scope.clause.value)
    parts = []
    if partition := node.args.get("partition_by"):
        keys = [scope.rules.equality_key(expressions.value(key, scope), key) for key in partition]
        parts.append(f"PARTITION BY {', '.join(keys)}")
    if order := node.args.get("order"):
        parts.append(sort_items(order, scope))
    if frame := node.args.get("spec"):
        start, end = (_frame_edge(frame, edge, scope) for edge in ("start", "end"))
        parts.append(f"{frame.args['kind']} BETWEEN {start} AND {end}")
    return f"OVER ({' '.join(parts)})"


def _frame_edge(frame: Node, edge: str, scope: Scope[T]) -> str:
    distance = frame.args.get(edge) or "CURRENT ROW"
    if not isinstance(distance, str):
        distance = expressions.value(distance, scope).sql
    return f"{distance} {frame.args.get(f'{edge}_side') or ''}"
