"""FOR UPDATE, which Oracle takes only at the end of a whole query of plain rows."""

from sqlglot import exp

from sqlparity._compiler.analysis.dependencies import Dependencies
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.ddl.storage import is_held
from sqlparity._compiler.frontend.names.items import table_item
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.locks import LOCK, IfLocked
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.trees import from_items, has_any
from sqlparity._syntax.queries.walks import nodes_of

_WAITS = {IfLocked.WAIT: None, IfLocked.SKIP: False, IfLocked.FAIL: True}


def locks_by_itself(select: exp.Expr) -> bool:
    """Tell whether a query is a whole statement over one table, with no limit that matters."""
    is_plain = select.parent is None and not has_any(select, "joins", "with_", "offset")
    return is_plain and (not select.args.get("limit") or _has_idle_limit(select))


def _has_idle_limit(select: exp.Expr) -> bool:
    """Tell a LIMIT of 1 or more on a query that looks for one key."""
    limit, (item,) = select.args["limit"], from_items(select)
    if not isinstance(limit, exp.Limit) or (integer_of(limit.expression) or 0) < 1:
        return False
    table = TABLE.of(item)
    key = [f.value for f in table_item(table, "", item.alias).fields if f.name in table.primary_key]
    return bool(key) and Dependencies(select).decide(select, [], key)


@rule("", "", exp.Select)
def drop_idle_limit(select: exp.Select, context: Context) -> exp.Expr | None:
    if not select.args.get("limit") or not any(map(LOCK.is_on, from_items(select))):
        return None
    assert _has_idle_limit(select), "any other limit has been pinned"
    select.set("limit", None)
    return select


@needing_node(LOCK.is_on)
@rule("for-update", "Oracle has one kind of row lock, and names a column to choose its table")
def spell_lock(tree: exp.Expr, context: Context) -> exp.Expr | None:
    locked = list(filter(LOCK.is_on, nodes_of(tree, exp.Table)))
    if not locked:
        return None
    item, items = locked[0], from_items(tree) if isinstance(tree, exp.Select) else []
    if len(locked) > 1 or not any(each is item for each in items):
        reason = "Oracle needs a subquery for this query, and cannot lock rows inside one"
        context.refuse(item, reason, "lock the rows by a plainer query before it")
    fields = table_item(TABLE.of(item), "", item.alias).fields
    held = (f.value for f in fields if f.definition and is_held(f.definition, context.dialect))
    chosen = [next(held)] if len(items) > 1 else []
    wait = _WAITS[LOCK.of(item).if_locked]
    tree.set("locks", [exp.Lock(update=True, expressions=chosen, wait=wait)])
    return tree
