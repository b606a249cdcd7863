"""What a query must keep to beyond its grammar, from "ORDER BY clause" and "GROUP BY"."""

from collections import Counter

from sqlglot import exp

from sqlparity._simulator.common import grouping
from sqlparity._simulator.common.nodes import Node, Place, not_modelled, own_parts, unwrapped
from sqlparity._simulator.common.set_operations import branches
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions.aggregates import is_aggregate
from sqlparity._simulator.tsql.functions.windows import is_constant
from sqlparity._simulator.tsql.statements.definitions.entries import Stored, View
from sqlparity._simulator.tsql.types import Query, Scope, Source
from sqlparity._simulator.tsql.types.collations import Label

_GROUPING_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple)


def check_query(node: Node, scope: Scope) -> None:
    """Reject a query that breaks a rule."""
    if node.args.get("with_") and node.parent is not None:
        raise reject(156, "incorrect syntax: WITH may only begin a statement", node.args["with_"])
    if isinstance(node, exp.Select):
        for item in filter(is_assignment, node.expressions):
            raise reject(141, "a select cannot both assign variables and return rows", item)
        _check_ordered_aggregates(node)
        if group := node.args.get("group"):
            _check_group_keys(group)
        if node.args.get("into"):
            raise reject(196, "INTO belongs in the first select of a statement", node.args["into"])
        if node.args.get("with_") and _is_bare(node):
            raise reject(422, "a common table expression is defined but not used", node)
    if node.args.get("order"):
        _check_order(node)


def is_assignment(item: Node) -> bool:
    """Tell whether an item of a select list is `@name = value`."""
    return isinstance(item, exp.EQ) and isinstance(item.this, exp.Parameter)


def _is_bare(select: exp.Select) -> bool:
    """Tell whether a select has nothing but values that need no rows."""
    has_clause = any(v for part, v in select.args.items() if part not in ("expressions", "with_"))
    parts = (part for item in select.expressions for part in item.walk())
    return not has_clause and not any(isinstance(p, exp.Query) or is_aggregate(p) for p in parts)


def _check_group_keys(node: Node) -> None:
    for key in map(unwrapped, node.expressions):
        if isinstance(key, _GROUPING_SETS):
            if isinstance(node, exp.Group) and isinstance(key, exp.Tuple) and key.expressions:
                raise reject(102, "incorrect syntax: GROUP BY takes no list in parentheses", key)
            if isinstance(key, exp.GroupingSets) and not isinstance(node, exp.Group):
                raise reject(102, "incorrect syntax: GROUPING SETS cannot be nested", key)
            _check_group_keys(key)
        elif any(isinstance(part, exp.Query) or is_aggregate(part) for part in key.walk()):
            raise reject(144, "GROUP BY cannot contain an aggregate or a subquery", key)
        elif not key.find(exp.Column):
            raise reject(164, "a GROUP BY expression must contain a column", key)


def check_keys_are_local(select: exp.Select, scope: Scope) -> None:
    """Reject grouping by something that is the same for all of a subquery's rows."""
    for key in select.args["group"].expressions if select.args.get("group") else ():
        owners = grouping.column_owners(key, scope)
        if owners and scope not in owners:
            raise reject(164, "a GROUP BY expression must use a column of its own query", key)


def _check_ordered_aggregates(select: exp.Select) -> None:
    orders = [
        [key.sql().lower() for key in part.expression.expressions]
        for item in select.expressions
        for part in own_parts(item)
        if isinstance(part, exp.WithinGroup) and not isinstance(part.parent, exp.Window)
    ]
    longest = max(orders, key=len, default=[])
    if any(order != longest[: len(order)] for order in orders):
        raise reject(8711, "the ordered aggregates of one query must agree in their order", select)


def _check_order(node: Node) -> None:
    order = node.args["order"]
    if _is_branch_of_statement(node):
        raise reject(156, "incorrect syntax: ORDER BY inside a set operation", order)
    is_limited = node.args.get("offset") or branches(node)[-1][1].args.get("limit")
    is_inner = node.parent is not None and not isinstance(node.parent, exp.ForClause)
    if is_inner and not is_limited:
        raise reject(1033, "ORDER BY in a subquery, CTE or view needs TOP or OFFSET", order)
    if is_inner and isinstance(node, exp.SetOperation):
        raise not_modelled("paging a set operation inside a subquery", order)
    keys = [unwrapped(item.this) for item in order.expressions]
    for key in keys:
        if isinstance(key, exp.Neg) and key.is_int:
            raise reject(108, f"the select list has no position -{key.this.name}", key)
        if is_constant(key) and not (isinstance(key, exp.Literal) and key.is_int):
            raise reject(408, "a sort key cannot be a constant", key)
        if isinstance(key, exp.Parameter):
            raise reject(1008, "a sort key cannot be a variable", key)
    names = Counter(_sorted_column(key, node) for key in keys)
    if any(name and count > 1 for name, count in names.items()):
        raise reject(169, "a column appears twice in ORDER BY", order)


def _sorted_column(key: Node, query: Node) -> str:
    """Return the name of the column that a sort key stands for, if it is a bare one."""
    if isinstance(key, exp.Literal) and key.is_int and isinstance(query, exp.Select):
        items = query.expressions[int(key.name) - 1 : int(key.name)]
        if not items or query.is_star or not isinstance(items[0], exp.Alias | exp.Column):
            return key.name
        return items[0].alias.lower() or _sorted_column(items[0], query)
    return f"{key.table}.{key.name}".lower().lstrip(".") if isinstance(key, exp.Column) else ""


def _is_branch_of_statement(node: Node) -> bool:
    is_branch = False
    while isinstance(node.parent, exp.Subquery | exp.SetOperation):
        node = node.parent
        is_branch = is_branch or isinstance(node, exp.SetOperation)
    return is_branch and node.parent is None


def check_collations(rows: Query, place: Place) -> None:
    """Reject a column without a collation in rows that are returned or stored."""
    if any(column.type.collation.label is Label.NO_COLLATION for column in rows.columns):
        raise reject(451, "a column has no collation, because two of its own conflict", place)


def check_source(source: Source, node: Node, scope: Scope) -> None:
    """Reject a table without a name of its own, or with a column that has none."""
    if not source.key:
        raise reject(102, "incorrect syntax: a derived table needs an alias", node)
    if not isinstance(node, exp.CTE) and any(other.key == source.key for other in scope.sources):
        raise reject(1011 if node.alias else 1013, f"two tables are called '{source.key}'", node)
    if "index" in node.meta:
        _check_index_hint(source, node)
    table, names = source.key, [column.name for column in source.relation.columns]
    if "" in names:
        raise reject(8155, f"column {names.index('') + 1} of '{table}' has no name", node)
    if len({name.lower() for name in names}) < len(names):
        raise reject(8156, f"'{table}' has two columns of one name", node)


def _check_index_hint(source: Source, node: Node) -> None:
    table, name = source.relation, node.meta["index"]
    if not isinstance(table, Stored) or isinstance(table, View) or name.isdecimal():
        raise not_modelled("an index hint by number, or on what is not a table", node)
    if (index := table.index(name)) is None:
        raise reject(308, f"the table has no index '{name}'", node)
    if index.filtered or index.is_disabled:
        raise not_modelled("a hint of an index that is filtered or disabled", node)
