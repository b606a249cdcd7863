"""Checks what a grouped SELECT reads, and accounts for the NULLs of grouping sets."""

from sqlglot import exp

from sqlparity._compiler.annotations import IMPLIED_KEY, NAME
from sqlparity._compiler.facts import has_facts, update_facts
from sqlparity._compiler.frontend.names.annotate import is_grouped_aggregate, whole_aggregate
from sqlparity._compiler.frontend.names.expressions import is_outer_aggregate
from sqlparity._compiler.frontend.names.scopes import Scope
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.places import invalid
from sqlparity._compiler.trees import group_keys, table_of, tables_in
from sqlparity._syntax.queries.walks import children, own_nodes

_AFTER_GROUPING = ("having", "order", "distinct")


def check_grouping(select: exp.Select, scope: Scope) -> None:
    """Insist that, once rows are grouped, columns are read through keys or aggregates."""
    clauses = [*select.expressions, *filter(None, map(select.args.get, _AFTER_GROUPING))]
    group = select.args.get("group")
    has_aggregate = _check_aggregates(clauses, scope)
    if not (has_aggregate or group or select.args.get("having")):
        return
    keys = set(group_keys(select))
    aliases = scope.aliases
    for clause in clauses:
        for column in _ungrouped(clause, select, keys, aliases):
            if column in keys:
                continue
            if not group or not _follows_from_key(column, group, scope):
                name = NAME.get(column) or column.name
                raise invalid(column, f"'{name}' must be in GROUP BY, or inside an aggregate")
            # Only PostgreSQL knows that the primary key decides the other columns.
            group.append("expressions", column.copy())
            IMPLIED_KEY.set(group.expressions[-1], True)
            keys.add(column)
    if group and (optional := keys - set(group.expressions)):
        for clause in (*clauses, group):
            _mark_nullable(clause, optional)


def _check_aggregates(clauses: list[exp.Expr], scope: Scope) -> bool:
    """Tell whether the SELECT has an aggregate of its own, and insist that they do not nest."""
    found = False
    for clause in clauses:
        for call in filter(is_grouped_aggregate, own_nodes(clause)):
            if is_outer_aggregate(whole_aggregate(call), scope):
                if not _is_of_grouped_query(whole_aggregate(call), scope):
                    feature = "an aggregate of an outer query's columns"
                    scope.binder.postgres_only(call, feature, "compute it in that query")
                continue
            found = True
            for inner in own_nodes(call)[1:]:
                if isinstance(inner, exp.Window) or is_grouped_aggregate(inner):
                    raise invalid(inner, "an aggregate cannot hold another, or a window function")
    return found


def _is_of_grouped_query(call: exp.Expr, scope: Scope) -> bool:
    tables = tables_in(call)
    return next((level.is_grouped for level in scope.levels() if tables & level.aliases), False)


def _is_whole_aggregate(node: exp.Expr) -> bool:
    while isinstance(node, exp.Filter | exp.WithinGroup):
        node = node.this
    return is_grouped_aggregate(node)


def _ungrouped(
    node: exp.Expr, select: exp.Select, keys: set[exp.Expr], aliases: set[str]
) -> list[exp.Column]:
    """List the columns of this level that are read outside keys and aggregates."""
    if node in keys:
        return []
    if isinstance(node, exp.Column):
        return [node] if node.table in aliases else []
    if _is_whole_aggregate(node) and (node.parent_select is select or tables_in(node) <= aliases):
        return []
    return [c for child in children(node) for c in _ungrouped(child, select, keys, aliases)]


def _follows_from_key(column: exp.Column, group: exp.Expr, scope: Scope) -> bool:
    table = next(item.table for item in scope.items if item.alias == column.table)
    grouped = {key.name for key in group.expressions if table_of(key) == column.table}
    return bool(table and table.primary_key and grouped.issuperset(table.primary_key))


def _mark_nullable(node: exp.Expr, keys: set[exp.Expr]) -> bool:
    """Mark each key that some grouping set leaves out, and all that is computed from it."""
    if _is_whole_aggregate(node) or call_name(node) == "grouping":
        return False
    inside = [_mark_nullable(child, keys) for child in node.iter_expressions()]
    is_affected = any(inside) or node in keys
    if is_affected and has_facts(node):
        update_facts(node, nullable=True)
    return is_affected
