"""A list grows with the rows that it collects, so one that is only returned is long."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.annotations import READS_CTE
from sqlparity._compiler.facts import has_facts, type_of, update_facts
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.trees import branches, items_in, names_output
from sqlparity._core.types import LONGEST_SHORT
from sqlparity._syntax.queries.walks import nodes_of


class _UsedError(Exception):
    """A list is compared, sorted, stored or taken apart."""


def let_returned_lists_grow(statement: exp.Expr) -> None:
    """Make those JSON and array aggregates long, with each value that holds one on its way out."""
    for node in nodes_of(statement, exp.Anonymous, exp.Array):
        if _collects_rows(node) and _is_carried(node):
            try:
                holders = list(_holders(node, set()))
            except _UsedError:
                continue
            for each in holders:
                update_facts(each, size=LONGEST_SHORT + 1)


def _collects_rows(node: exp.Expr) -> bool:
    if isinstance(node, exp.Array):
        return any(isinstance(each, exp.Select | exp.SetOperation) for each in node.expressions)
    return node.name.endswith("_agg")


def _is_carried(node: exp.Expr) -> bool:
    return has_facts(node) and type_of(node).is_carried


def _holders(value: exp.Expr, seen: set[int]) -> Iterator[exp.Expr]:
    if id(value) in seen:
        return
    seen.add(id(value))
    yield value
    user = value.parent
    is_result = isinstance(user, exp.If) and value.arg_key == "true"
    if user and (is_result or (isinstance(user, exp.Order) and value.arg_key == "this")):
        user = user.parent
    elif isinstance(user, exp.If | exp.Case) and value.arg_key == "this":
        raise _UsedError
    if isinstance(user, exp.Alias):
        yield from _holders_of_output(user, seen)
    elif user and _is_carried(user) and not isinstance(user, exp.Window):
        yield from _holders(user, seen)
    elif not (isinstance(user, exp.Is) or (user and call_name(user) and type_of(user).is_integer)):
        raise _UsedError


def _holders_of_output(output: exp.Alias, seen: set[int]) -> Iterator[exp.Expr]:
    query = output.parent
    if isinstance(query, exp.Returning) and query.parent is query.root():
        yield output
        return
    if not isinstance(query, exp.Select):
        raise _UsedError
    _require_unsorted(query, output.alias)
    while isinstance(query.parent, exp.SetOperation):
        query = query.parent
        _require_unsorted(query, output.alias)
    yield from (branch.expressions[output.index or 0] for branch in branches(query))
    if query.parent:
        for reader in _readers(query.parent, output.alias):
            yield from _holders(reader, seen)


def _require_unsorted(query: exp.Expr, name: str) -> None:
    distinct = query.args.get("distinct")
    on = distinct.args.get("on") if isinstance(distinct, exp.Distinct) else None
    keys = [*(each.this for each in items_in(query, "order")), *(on.expressions if on else ())]
    is_matched = (distinct and not on) or isinstance(query, exp.Intersect | exp.Except)
    if is_matched or any(names_output(key) and key.name == name for key in keys):
        raise _UsedError


def _readers(owner: exp.Expr, name: str) -> list[exp.Expr]:
    """List the values that read a column of the query in `owner`."""
    if _is_carried(owner):
        return [owner]
    statement = owner.root()
    owner = owner.parent if isinstance(owner.parent, exp.Lateral) else owner
    aliases = {owner.alias}
    if isinstance(owner, exp.CTE):
        reads = (each for each in nodes_of(statement, exp.Table) if READS_CTE.get(each))
        tables = [each for each in reads if each.name == owner.alias]
        if any(each in tables for each in nodes_of(owner, exp.Table)):
            raise _UsedError
        aliases = {each.alias_or_name for each in tables}
    elif not (isinstance(owner, exp.Subquery | exp.Lateral) and owner.alias):
        raise _UsedError
    return [it for it in nodes_of(statement, exp.Column) if it.table in aliases and it.name == name]
