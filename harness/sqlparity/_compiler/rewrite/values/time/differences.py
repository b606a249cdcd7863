"""The difference of two timestamps, carried as microseconds to where it is measured or compared."""

from sqlglot import exp

from sqlparity._compiler.facts import has_facts, update_facts, with_facts_of
from sqlparity._compiler.frontend.types.calls import call, call_name
from sqlparity._compiler.frontend.types.datatypes import BIGINT
from sqlparity._compiler.rewrite.build import wrap
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.rewrite.values.time import intervals
from sqlparity._compiler.trees import names_output

_PICK_ONE = ("min", "max", "first_value", "last_value")


@rule("carry-difference", "an interval is not a value, so its microseconds stand in", exp.Sub)
def carry(node: exp.Sub, _: Context) -> exp.Expr | None:
    """Let a difference pass through a subquery's column, MIN, MAX, COUNT or IS NULL."""
    return node if intervals.is_difference(node) and _pass_on(node) else None


def _pass_on(difference: exp.Expr) -> bool:
    holder = difference.parent
    readers: list[exp.Expr] | None = None
    if isinstance(holder, exp.Is) or call_name(holder) == "count":
        readers = []
    elif holder and call_name(holder) in _PICK_ONE:
        while holder.arg_key == "this" and isinstance(holder.parent, exp.Filter | exp.Window):
            holder = _as_count(holder).parent or holder
        readers = [holder]
    elif isinstance(holder, exp.Alias) and (readers := _readers(holder)) is not None:
        keys = [key.this for key in scopes.sort_keys(holder.parent or holder)]
        for each in (holder, *(k for k in keys if names_output(k) and k.name == holder.alias)):
            _as_count(each)
    if readers is None:
        return False
    wrap(difference, lambda it: with_facts_of(call(intervals.MICROSECONDS, it), it, type=BIGINT))
    for reader in readers:
        _pass_on(wrap(_as_count(reader), intervals.elapsed))
    return True


def _as_count(node: exp.Expr) -> exp.Expr:
    return update_facts(node, type=BIGINT)


def _readers(output: exp.Alias) -> list[exp.Expr] | None:
    """List what reads a column of a subquery or CTE, or None if it has other uses."""
    source = output.parent and output.parent.parent
    if isinstance(source, exp.CTE):
        tables = {table.alias for table in scopes.references_to(source, source.root())}
    elif isinstance(source, exp.Subquery) and has_facts(source):
        return [source]
    elif isinstance(source, exp.Subquery) and isinstance(source.parent, exp.Lateral):
        tables = {source.parent.alias}
    elif isinstance(source, exp.Subquery) and source.alias:
        tables = {source.alias}
    else:
        return None
    columns = source.root().find_all(exp.Column)
    return [each for each in columns if each.table in tables and each.name == output.alias]


@rule("", "", intervals.MICROSECONDS)
def microseconds(node: exp.Expr, context: Context) -> exp.Expr:
    return intervals.span(node.expressions[0], context)
