"""What SQL Server's aggregates may not hold."""

from sqlglot import exp

from sqlparity._compiler.facts import with_any_facts_of
from sqlparity._compiler.frontend.types.calls import is_aggregate, sort_keys
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.aggregates import arguments, calls_of, refuse_random
from sqlparity._compiler.rewrite.queries.grouping import has_grouping_sets
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.trees import group_keys, named


@needing("string_agg")
@rule("one-string-order", "SQL Server's STRING_AGGs in one SELECT must sort alike", exp.Select)
def separate_string_aggs(select: exp.Select, context: Context) -> exp.Expr | None:
    """Give each string_agg that sorts unlike the first a subquery over its group's rows.

    Over grouping sets, where SQL Server has no STRING_AGG, every one gets such a subquery.
    """
    calls = calls_of(select, "string_agg")
    orders = [sort_keys(scopes.bare_call(call)) for call in calls]
    first = next(filter(None, orders), None)
    odd = [call for call, order in zip(calls, orders, strict=True) if order and order != first]
    has_sets = has_grouping_sets(select)
    if not (odd := calls if has_sets else odd):
        return None
    refuse_random(odd, context)
    layer = layers.below_groups(select, context, keys=group_keys(select))
    rows = layers.name_rows(select, layer, context)
    for call in odd:
        peer = context.fresh("peer")
        result = named(scopes.repoint(call.copy(), layer.alias, peer), "result")
        group = build.select_from(build.cte_reference(rows, peer), [result])
        for key in dict.fromkeys(group_keys(select)):
            tests = [build.same(scopes.repoint(key.copy(), layer.alias, peer), key.copy())]
            if has_sets:
                is_left_out = build.call("grouping", key.copy())
                tests.append(build.equals(is_left_out, 1))
            build.add_condition(group, build.any_of(tests))
        call.replace(with_any_facts_of(exp.Subquery(this=group), call))
    return select


@needing(exp.Window)
@rule("subquery-in-aggregate", "a subquery may not stand in this aggregate or key", exp.Select)
def compute_before_windows(select: exp.Select, context: Context) -> exp.Expr | None:
    values = [
        value
        for window in scopes.windows_of(select)
        if is_aggregate(scopes.bare_call(window))
        for value in arguments(window.this)
        if scopes.has_subquery(value)
    ]
    if not values:
        return None
    layers.above_groups(select, context, values)
    return select
