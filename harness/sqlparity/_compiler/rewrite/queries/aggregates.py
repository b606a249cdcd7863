"""What aggregates, group keys and window functions may hold, and where they may stand."""

from collections.abc import Iterable, Iterator

from sqlglot import exp

from sqlparity._compiler.annotations import BORROWS
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate, unsorted
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.grouping import has_grouping_sets
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.trees import group_keys

_ARGUMENT_LISTS = (
    exp.Distinct | exp.Order | exp.Ordered | exp.Filter | exp.Where | exp.WithinGroup | exp.Window
)


def arguments(call: exp.Expr) -> Iterator[exp.Expr]:
    """Yield the values that an aggregate reads from each row."""
    for part in call.iter_expressions():
        is_the_call = part.arg_key == "this" and part is scopes.bare_call(call)
        if isinstance(part, _ARGUMENT_LISTS) or (is_the_call and is_aggregate(part)):
            yield from arguments(part)
        else:
            yield part


def calls_of(select: exp.Select, *names: str) -> list[exp.Expr]:
    calls = scopes.aggregates_of(select)
    return [call for call in calls if call_name(scopes.bare_call(call)) in names]


def filter_of(call: exp.Expr) -> list[exp.Expr]:
    return [call.expression.this] if isinstance(call, exp.Filter) else []


def refuse_unless_repeatable(calls: list[exp.Expr], select: exp.Select, context: Context) -> None:
    if has_grouping_sets(select):
        name = call_name(scopes.bare_call(calls[0]))
        context.refuse(
            calls[0],
            f"{context.product} cannot compute this {name} over grouping sets",
            "write a GROUP BY for each set, and join them with UNION ALL",
        )
    refuse_random(calls, context)


def refuse_random(calls: list[exp.Expr], context: Context) -> None:
    for call in filter(is_volatile, calls):
        name = call_name(scopes.bare_call(call))
        does = f"would draw the random argument of {name} more than once"
        context.refuse_random(call, does, "it")


@needing(exp.Distinct)
@rule("distinct-aggregate", "this aggregate takes no DISTINCT, so repeats are filtered", exp.Select)
def filter_repeats(select: exp.Select, context: Context) -> exp.Expr | None:
    calls = [call for call in scopes.aggregates_of(select) if _lacks_distinct(call, context)]
    if not calls:
        return None
    refuse_unless_repeatable(calls, select, context)
    numberings = []
    for call in calls:
        distinct = _distinct_of(call)
        value = distinct.expressions[0]
        fields = value.expressions if isinstance(value, exp.Tuple) else [value]
        partition = [*group_keys(select), *fields, *filter_of(call)]
        numberings.append(build.over("row_number", partition))
        _drop_distinct(distinct)
    layer = layers.below_groups(select, context)
    for call, numbering in zip(calls, numberings, strict=True):
        is_first = build.equals(layer.expose(numbering, "copy_num"), 1)
        condition = exp.Where(this=build.all_of([*filter_of(call), is_first]))
        call.replace(annotate(exp.Filter(this=scopes.bare_call(call).copy(), expression=condition)))
    return select


def _distinct_of(call: exp.Expr) -> exp.Expr:
    return unsorted(next(iter(scopes.bare_call(call).expressions), call))


def _lacks_distinct(call: exp.Expr, context: Context) -> bool:
    distinct = _distinct_of(call)
    if not isinstance(distinct, exp.Distinct):
        return False
    name = call_name(scopes.bare_call(call))
    if name == "count":
        return isinstance(distinct.expressions[0], exp.Tuple)
    is_lob = context.dialect.storage.has_large_objects and is_long(call)
    return name == "string_agg" and (is_lob or not context.dialect.queries.has_distinct_string_agg)


def _drop_distinct(distinct: exp.Expr) -> None:
    values = distinct.expressions
    if isinstance(values[0], exp.Tuple):
        values = [exp.Star()]
    holder = distinct.parent
    if isinstance(holder, exp.Order):
        holder.set("this", values[-1])
        values, holder = [*values[:-1], holder], holder.parent
    if holder is not None:
        holder.set("expressions", [*values, *holder.expressions[1:]])


@rule("outer-aggregate", "an aggregate is computed before the subquery that uses it", exp.Select)
def compute_before_subqueries(select: exp.Select, context: Context) -> exp.Expr | None:
    def any_in_subquery(calls: Iterable[exp.Expr]) -> bool:
        return any(call.parent_select is not select for call in calls)

    if BORROWS.is_on(select) or not any(map(scopes.has_subquery, scopes.result_nodes(select))):
        return None
    if any_in_subquery(scopes.aggregates_of(select)):
        layers.above_groups(select, context)
    elif not any_in_subquery(scopes.windows_of(select)):
        return None
    if any_in_subquery(scopes.windows_of(select)):
        layers.above_windows(select, context)
    return select


@rule("subquery-in-aggregate", "a subquery may not stand in this aggregate or key", exp.Select)
def compute_before_grouping(select: exp.Select, context: Context) -> exp.Expr | None:
    uses = scopes.uses_of_keys(select)
    keys = [key for key in group_keys(select) if _is_barred_key(key, uses.get(key, []), select)]
    values = []
    if not context.dialect.queries.allows_subquery_in_aggregate:
        tables = scopes.source_names(select)
        values = [
            value
            for call in scopes.aggregates_of(select)
            for value in arguments(call)
            if scopes.has_subquery(value)
            or any(column.table not in tables for column in scopes.outer_columns(value))
        ]
    if not keys and not values:
        return None
    layers.below_groups(select, context, values, keys)
    return select


def _is_barred_key(key: exp.Expr, uses: list[exp.Expr], select: exp.Select) -> bool:
    """Tell whether a lowered key is a constant, holds a subquery or is used inside one."""
    if isinstance(key, exp.Column):
        return False
    if scopes.has_subquery(key) or not scopes.outer_columns(key):
        return True
    return any(use.parent_select is not select for use in uses)
