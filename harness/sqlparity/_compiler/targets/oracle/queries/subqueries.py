"""Where Oracle limits a subquery or a list."""

from sqlglot import exp

from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.sharing import share

_LONGEST_LIST = 1000


@rule(
    "subquery-beside-aggregate", "Oracle takes such a subquery for an ungrouped value", exp.Select
)
def group_before_subqueries(select: exp.Select, context: Context) -> exp.Expr | None:
    clauses = scopes.clause_nodes(select, ("expressions", "order"))
    if not any(map(scopes.has_subquery, clauses)) or not scopes.is_grouped(select):
        return None
    aggregates = set(map(id, scopes.aggregates_of(select)))
    nodes = (n for clause in clauses for n in clause.dfs(prune=lambda n: id(n) in aggregates))
    if not any(isinstance(node, exp.Select) for node in nodes):
        return None
    layers.above_groups(select, context)
    return select


@rule("long-in-list", "an IN list holds at most 1000 items in Oracle", exp.In)
def split_long_list(node: exp.In, context: Context) -> exp.Expr | None:
    items = node.expressions
    if len(items) <= _LONGEST_LIST:
        return None
    subject = share(node.this)
    return build.any_of(
        exp.In(this=subject.copy(), expressions=items[start : start + _LONGEST_LIST])
        for start in range(0, len(items), _LONGEST_LIST)
    )
