"""What `ROWNUM` and `CONNECT BY` share: both compute extra columns for a select's rows."""

from collections.abc import Collection
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node, call_name, unwrapped
from sqlparity._simulator.oracle.types import Scope, Source

_OPERATORS: dict[type, str] = {exp.Prior: "PRIOR", exp.ConnectByRoot: "CONNECT_BY_ROOT"}
_CLOSED = (exp.Column, exp.Literal, exp.Query, exp.Join, exp.Connect)


def pseudocolumn(node: Node | None) -> str:
    """Return the name of a word such as `ROWNUM`, or of an operator of hierarchies; else ''."""
    if isinstance(node, exp.Var):
        return node.name
    name = call_name(node)
    return name if name == "SYS_CONNECT_BY_PATH" else _OPERATORS.get(type(node), "")


def uses_of(node: Node, names: Collection[str]) -> list[Node]:
    """Return the outermost uses of these pseudocolumns, outside subqueries and joins."""
    found, pending = [], [node]
    for part in pending:
        if pseudocolumn(part) in names:
            found.append(part)
        elif part is node or not isinstance(part, _CLOSED):
            pending.extend(part.iter_expressions())
    return found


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
