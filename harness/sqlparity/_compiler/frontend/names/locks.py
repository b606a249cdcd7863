"""Binds FOR UPDATE and its kin, which become a `LOCK` on each table that they cover."""

from sqlglot import exp

from sqlparity._compiler.annotations import READS_CTE
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.frontend.names.annotate import is_grouped_aggregate
from sqlparity._compiler.frontend.names.scopes import Scope
from sqlparity._compiler.locks import LOCK, IfLocked, Lock
from sqlparity._compiler.places import invalid
from sqlparity._compiler.trees import from_items, has_any
from sqlparity._core.errors import did_you_mean
from sqlparity._syntax.queries.walks import own_nodes

_IF_LOCKED = {None: IfLocked.WAIT, False: IfLocked.SKIP, True: IfLocked.FAIL}


def bind_locks(select: exp.Expr, scope: Scope) -> None:
    """Bind the locking clauses of a SELECT that is otherwise bound."""
    aliases = {item.name: item.alias for item in scope.items}
    for clause in select.args.pop("locks", None) or ():
        if isinstance(wait := clause.args.get("wait"), exp.Expr):
            raise invalid(wait, "syntax error: a lock takes NOWAIT or SKIP LOCKED, and no time")
        for name in (each for each in clause.expressions if each.name not in aliases):
            raise invalid(
                name, f"no table '{name.name}' is in FROM{did_you_mean(name.name, aliases)}"
            )
        chosen = {aliases[name.name] for name in clause.expressions}
        _lock(select, Lock(bool(clause.args.get("update")), _IF_LOCKED[wait]), chosen, scope)


def _lock(query: exp.Expr, lock: Lock, chosen: set[str], scope: Scope) -> None:
    is_merging = not isinstance(query, exp.Select) or has_any(query, "distinct", "group", "having")
    if is_merging or any(
        isinstance(node, exp.Window) or is_grouped_aggregate(node) for node in own_nodes(query)
    ):
        raise invalid(query, "rows cannot be locked in a query that merges, groups or numbers them")
    for item in from_items(query):
        if chosen and item.alias not in chosen:
            continue
        if TABLE.is_on(item):
            LOCK.set(item, _stricter(lock, LOCK.get(item) or lock))
        elif isinstance(item, exp.Subquery) and not has_any(query, "where", "limit", "joins"):
            _lock(item.this, lock, set(), scope)
        elif isinstance(item, exp.Subquery | exp.Lateral) or _is_view(item):
            feature = "locking rows through a view or a subquery"
            scope.binder.postgres_only(item, feature, "name the tables to lock after OF")


def _is_view(item: exp.Expr) -> bool:
    return isinstance(item.this, exp.Identifier) and not READS_CTE.get(item)


def _stricter(one: Lock, other: Lock) -> Lock:
    if_locked = max(one.if_locked, other.if_locked, key=lambda each: each.value)
    return Lock(one.exclusive or other.exclusive, if_locked)
