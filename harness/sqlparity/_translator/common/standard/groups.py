"""GROUP BY, and what a grouped query may read."""

from collections.abc import Hashable
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.nodes import is_aggregate
from sqlparity._translator.common.scopes import Scope, fingerprint
from sqlparity._translator.common.standard.expressions import is_constant
from sqlparity._translator.common.standard.sets import cast
from sqlparity._translator.common.standard.windows import group_key
from sqlparity._translator.common.values import TEXT, Value

_GROUPINGS: dict[type, str] = {
    exp.Rollup: "ROLLUP ",
    exp.Cube: "CUBE ",
    exp.GroupingSets: "GROUPING SETS ",
}


def grouped(node: exp.Expr | None, scope: Scope) -> tuple[str, ...]:
    """Translate the keys of a GROUP BY, and tell the scope of them."""
    if not node:
        return ()
    scope.context.only(node, "expressions")
    found: dict[Hashable, Value] = {}

    def key(each: exp.Expr, is_optional: bool) -> str:
        if type(each) in _GROUPINGS or isinstance(each, exp.Tuple):
            keys = (key(it, is_optional or type(each) in _GROUPINGS) for it in each.expressions)
            return f"{_GROUPINGS.get(type(each), '')}({', '.join(keys)})"
        value = group_key(each, scope)
        if is_optional and (is_constant(value, each) or not each.find(exp.Column, exp.Var)):
            reason = "PostgreSQL mishandles a constant in a grouping set"
            raise scope.context.refuse(each, reason, "write () for the grand total")
        if is_constant(value, each):
            return cast(value, TEXT if value.held.kind is Kind.UNKNOWN else value.held.bare).text
        found[fingerprint(each, scope)] = replace(value, nullable=value.nullable or is_optional)
        return value.text

    keys = tuple(key(each, False) for each in node.expressions)
    scope.grouped = found
    return keys


def require_grouped(select: exp.Expr, scope: Scope) -> None:
    """Reject a column that is read outside aggregates, and is in no key of a grouped query."""
    group, having = select.args.get("group"), select.args.get("having")
    parts = (each for each in (*select.expressions, having) if each)
    nodes = [it for each in parts for it in each.dfs(prune=_is_closed)]
    if not (group or having or any(map(is_aggregate, nodes))):
        return
    keys = {fingerprint(each, scope) for each in group.find_all(exp.Column)} if group else set()
    own = replace(scope, outer=None)
    for node in nodes:
        is_own = isinstance(node, exp.Column) and not is_star(node) and own.find(node)
        if is_own and fingerprint(node, scope) not in keys:
            message = f"the column '{node.name}' is neither in GROUP BY nor in an aggregate"
            raise scope.context.invalid(node, message)


def _is_closed(node: exp.Expr) -> bool:
    return isinstance(node, exp.Query) or is_aggregate(node)


def has_empty_set(key: exp.Expr) -> bool:
    if isinstance(key, exp.GroupingSets):
        return any(map(has_empty_set, key.expressions))
    return type(key) in _GROUPINGS or (isinstance(key, exp.Tuple) and not key.expressions)
