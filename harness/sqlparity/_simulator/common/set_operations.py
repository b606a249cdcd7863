"""`UNION`, `EXCEPT`, `INTERSECT` and `DISTINCT`, under the dialect's idea of equal."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sqlglot import exp

from sqlparity._simulator.common.catalog import T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.nodes import Node
from sqlparity._simulator.common.scopes import Query, Scope, Value

_KEPT = {"EXCEPT": "max(side) = 1", "INTERSECT": "min(side) < max(side)"}


def branches(node: Node) -> list[tuple[str, Node]]:
    """Return a chain's queries in written order, each after its operator ('' for the first)."""
    found = []
    while isinstance(node, exp.SetOperation):
        operator = node.key.upper() + ("" if node.args.get("distinct") else " ALL")
        found.append((operator, node.expression))
        node = node.this
    return [("", node), *reversed(found)]


def combine(chain: Sequence[tuple[str, Query[T]]], node: Node, scope: Scope[T]) -> Query[T]:
    """Apply each operator to the rows so far and the query beside it."""
    result = chain[0][1]
    for operator, run in groupby(chain[1:], key=lambda branch: branch[0]):
        operands = [rows for _, rows in run]
        # A long run of unions stays flat.
        for batch in [operands] if operator.startswith("UNION") else [[r] for r in operands]:
            result = _apply(operator, [result, *batch], node, scope)
    return result


def _apply(operator: str, operands: Sequence[Query[T]], node: Node, scope: Scope[T]) -> Query[T]:
    if len({len(rows.columns) for rows in operands}) > 1:
        raise scope.rules.fault(Fault.UNEVEN_SET_OPERATION, node)
    alike = zip(*(rows.values() for rows in operands), strict=True)
    types = [scope.rules.common_type(cells, node) for cells in alike]
    columns = tuple(
        replace(column, type=types[n], weight=max(rows.columns[n].weight for rows in operands))
        for n, column in enumerate(operands[0].columns)
    )
    parts = [_converted(rows, types, node, scope) for rows in operands]
    if operator.startswith("UNION"):
        rows = Query(" UNION ALL ".join(f"({part})" for part in parts), columns)
        return rows if operator == "UNION ALL" else distinct(rows, node, scope)
    if operator.endswith(" ALL"):
        # Only Oracle has these, and its equality is PostgreSQL's.
        for cell in Query("", columns).values():
            scope.rules.equality_key(cell, node)
        return Query(f" {operator} ".join(f"({part})" for part in parts), columns)
    sides = (f"SELECT *, {side} AS side FROM ({part}) q" for side, part in enumerate(parts, 1))
    unique = distinct(Query(" UNION ALL ".join(sides), columns), node, scope)
    return Query(f"{unique.sql} HAVING {_KEPT[operator]}", columns)


def _converted(rows: Query[T], types: Sequence[T], node: Node, scope: Scope[T]) -> str:
    given = rows.values()
    cells = [scope.rules.convert(*pair, node) for pair in zip(given, types, strict=True)]
    if [cell.sql for cell in cells] == [cell.sql for cell in given]:
        return rows.sql
    return Query.selecting([("", cell) for cell in cells], f"FROM ({rows.sql}) q").sql


def distinct(rows: Query[T], node: Node, scope: Scope[T]) -> Query[T]:
    """Keep one row of each group that the dialect holds equal."""
    keys, outputs = [], []
    rows, alias = rows.fenced(), scope.context.new_alias()
    for column in rows.columns:
        cell = f"{alias}.{column.sql}"
        scope.context.growth.weights[cell] = column.weight
        keys.append(scope.rules.equality_key(Value(cell, column.type), node))
        least = scope.rules.least(Value(cell, column.type))
        outputs.append(cell if keys[-1] == cell else f"{least} AS {column.sql}")
    sql = f"SELECT {', '.join(outputs)} FROM ({rows.sql}) {alias} GROUP BY {', '.join(keys)}"
    return Query(sql, rows.columns)
