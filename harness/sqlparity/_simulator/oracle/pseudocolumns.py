"""What `ROWNUM` and `CONNECT BY` share: both compute extra columns for a select's rows."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common.syntax import Node, unwrapped
from sqlparity._simulator.oracle.parsing import call_name
from sqlparity._simulator.oracle.types import Scope, Source

# Where a call's node keeps the value that its select has worked out for it.
PSEUDOCOLUMN = "pseudocolumn"


def calls_of(node: Node, names: Collection[str]) -> list[Node]:
    """Return the outermost calls of these functions in a node, outside its subqueries and joins."""

    def is_boundary(part: Node) -> bool:
        is_elsewhere = isinstance(part, exp.Query | exp.Join | exp.Connect)
        return part is not node and (is_elsewhere or call_name(part) in names)

    return [part for part in node.walk(prune=is_boundary) if call_name(part) in names]


def conjuncts(condition: Node) -> list[Node]:
    """Split a condition at each `AND`."""
    found, pending = [], [condition]
    while pending:
        part = unwrapped(pending.pop())
        if isinstance(part, exp.And):
            pending += [part.expression, part.this]
        else:
            found.append(part)
    return found


def flatten(scope: Scope, alias: str) -> list[str]:
    """Return select items for all the columns in scope, which are then read from `alias`."""
    cells: list[str] = []
    for index, source in enumerate(scope.sources):
        columns = []
        for column in source.relation.columns:
            columns.append(replace(column, sql=f"f{len(cells)}"))
            cells.append(f"{source.value_of(column).sql} AS {columns[-1].sql}")
        relation = replace(source.relation, columns=tuple(columns), is_table=False)
        scope.sources[index] = Source(source.key, alias, relation)
    return cells
