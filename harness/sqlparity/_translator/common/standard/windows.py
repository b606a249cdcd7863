"""Sort keys, and the windows that have them."""

from sqlglot import exp

from sqlparity._translator.common.layout import fits
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.text import enclosed, sql
from sqlparity._translator.common.values import Value

_DAY = "interval '1 day'"


def direction(node: exp.Expr, key: Value) -> str:
    """Spell a key's direction, and the source's place for NULL where PostgreSQL's differs."""
    is_descending, is_first = (bool(node.args.get(name)) for name in ("desc", "nulls_first"))
    nulls = " NULLS FIRST" if is_first else " NULLS LAST"
    return " DESC" * is_descending + nulls * (key.nullable and is_first != is_descending)


def sort_keys(order: exp.Expr, scope: Scope) -> list[str]:
    """Translate the keys of an ORDER BY in a window or an aggregate."""
    scope.context.only(order, "expressions")
    rules = scope.rules.values
    keys = ((rules.sort_key(scope.value(it.this), it, scope), it) for it in order.expressions)
    return [key.text + direction(node, key) for key, node in keys]


def group_key(node: exp.Expr, scope: Scope) -> Value:
    return scope.rules.values.group_key(scope.value(node), node, scope)


def over(window: exp.Expr, scope: Scope) -> str:
    """Translate all of a window but its function, as `OVER (...)`."""
    scope.context.only(window, "this", "partition_by", "order", "spec")
    parts = []
    if keys := window.args.get("partition_by"):
        parts.append(f"PARTITION BY {', '.join(group_key(key, scope).text for key in keys)}")
    if order := window.args.get("order"):
        parts.append(f"ORDER BY {', '.join(sort_keys(order, scope))}")
    if frame := window.args.get("spec"):
        scope.context.only(frame, "kind", "start", "start_side", "end", "end_side")
        edges = [_edge(window, edge, scope) for edge in ("start", "end") if frame.args.get(edge)]
        parts.append(f"{frame.args['kind']} {'BETWEEN ' * (len(edges) - 1)}{' AND '.join(edges)}")
    line = " ".join(parts)
    return "OVER " + enclosed(line if fits(line) else "\n".join(parts))


def _edge(window: exp.Expr, edge: str, scope: Scope) -> str:
    frame, order = window.args["spec"], window.args.get("order")
    bound, side = frame.args[edge], frame.args.get(f"{edge}_side")
    if isinstance(bound, str):
        return f"{bound} {side}" if side else bound
    distance = scope.value(bound)
    if frame.args["kind"] == "RANGE" and order and distance.held.is_number:
        key = scope.value(order.expressions[0].this)
        if not key.held.is_number:
            return f"{sql('{} * {}', distance, _DAY)} {side}"
        if key.held.is_integer and not distance.held.is_integer:
            reason = "PostgreSQL has no RANGE of a fraction over whole numbers"
            raise scope.context.refuse(bound, reason, "cast the sort key to a decimal type")
    return f"{distance} {side}"
