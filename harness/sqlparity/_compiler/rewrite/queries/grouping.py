"""GROUP BY and HAVING, grouping sets included."""

from functools import reduce
from itertools import product

from sqlglot import exp

from sqlparity._compiler.facts import type_of, update_facts
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.trees import GROUPING_SETS, derived, group_keys
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes

_MULTIPLE_SETS = exp.Rollup | exp.Cube | exp.GroupingSets
_ON_NO_ROWS = {"count": 0, "regr_count": 0, "grouping": 1}


def has_grouping_sets(select: exp.Expr) -> bool:
    group = select.args.get("group")
    return group is not None and any(isinstance(each, _MULTIPLE_SETS) for each in group.expressions)


@rule("plain-group-keys", "a group key may not be repeated or parenthesised", exp.Select)
def flatten_keys(select: exp.Select, context: Context) -> exp.Expr | None:
    group = select.args.get("group")
    if not group:
        return None
    before = group.copy()
    if not has_grouping_sets(select):
        group.set("expressions", list(dict.fromkeys(group_keys(select))))
    elif group.args.get("all") is False or _has_odd_sets(group):
        _write_out_sets(group)
    group.set("all", None)
    if not group.expressions:
        select.set("group", None)
        if not select.args.get("having") and not scopes.aggregates_of(select):
            select.set("having", exp.Having(this=annotate(exp.true())))
    return select if group != before else None


def _has_odd_sets(group: exp.Group) -> bool:
    nested = (inner for sets in group.find_all(exp.GroupingSets) for inner in sets.expressions)
    return any(isinstance(each, exp.Tuple) for each in group.expressions) or any(
        isinstance(each, exp.GroupingSets) for each in nested
    )


def _write_out_sets(group: exp.Group) -> None:
    sets = [list(dict.fromkeys(keys)) for keys in _sets(group)]
    if group.args.get("all") is False:
        sets = list({frozenset(keys): keys for keys in sets}.values())
    rows = [exp.Tuple(expressions=build.copies(keys)) for keys in sets]
    group.set("expressions", [exp.GroupingSets(expressions=rows)])


def _sets(node: exp.Expr) -> list[list[exp.Expr]]:
    """List the sets of keys that a part of GROUP BY stands for."""
    if not isinstance(node, (exp.Group, *GROUPING_SETS)):
        return [[node]]
    parts = [_sets(part) for part in node.expressions]
    if isinstance(node, exp.GroupingSets):
        return [keys for part in parts for keys in part]
    if isinstance(node, exp.Rollup):
        lengths = range(len(parts), -1, -1)
        return [[key for part in parts[:length] for key in part[0]] for length in lengths]
    if isinstance(node, exp.Cube):
        parts = [[*part, []] for part in parts]
    return [[key for keys in choice for key in keys] for choice in product(*parts)]


@needing("grouping")
@rule("grouping-bits", "GROUPING takes one argument, and needs grouping sets", exp.Select)
def split_grouping_calls(select: exp.Select, context: Context) -> exp.Expr | None:
    calls = [each for each in scopes.aggregates_of(select) if call_name(each) == "grouping"]
    if not has_grouping_sets(select):
        for call in calls:
            call.replace(annotate(build.number(0)))
        return select if calls else None
    wide = [call for call in calls if len(call.expressions) > 1]
    for call in wide:
        bits: list[exp.Expr] = [build.call("grouping", key) for key in call.expressions]
        call.replace(annotate(reduce(_append_bit, bits)))
    return select if wide else None


def _append_bit(bits: exp.Expr, bit: exp.Expr) -> exp.Expr:
    return exp.Add(this=exp.Mul(this=bits, expression=build.number(2)), expression=bit)


@rule(
    "computed-group-keys", "the target would not recognise this key, so it gets a name", exp.Select
)
def name_computed_keys(select: exp.Select, context: Context) -> exp.Expr | None:
    uses = scopes.uses_of_keys(select)
    keys = [key for key in group_keys(select) if _needs_name(key, uses.get(key, []), select)]
    if not keys:
        return None
    layers.below_groups(select, context, keys=keys)
    return select


def _needs_name(key: exp.Expr, uses: list[exp.Expr], select: exp.Select) -> bool:
    tables = scopes.source_names(select)
    if isinstance(key, exp.Column):
        return key.table not in tables
    columns = scopes.outer_columns(key)
    if not columns or any(column.table not in tables for column in columns):
        return True
    if key.find(exp.Select, exp.Placeholder) or is_volatile(key):
        return True
    # This may become a subquery.
    if any(call_name(node) == "initcap" for node in key.walk()):
        return True
    # Lowering may write the key differently as a part of something larger.
    return type_of(key).kind is Kind.BOOLEAN or any(not _stands_alone(use, select) for use in uses)


def _stands_alone(value: exp.Expr, select: exp.Select) -> bool:
    return isinstance(value.parent, exp.Alias) and value.parent.parent is select


@rule("single-group", "HAVING alone does not make one group of all rows", exp.Select)
def force_single_group(select: exp.Select, context: Context) -> exp.Expr | None:
    if select.args.get("group"):
        return None
    aggregates = scopes.aggregates_of(select)
    if not aggregates and not select.args.get("having"):
        return None
    outputs = {id(node) for output in select.expressions for node in all_nodes(output)}
    if any(id(call) in outputs for call in aggregates):
        return None
    layer = layers.above_groups(select, context)
    if not aggregates:
        layer.expose(annotate(build.call("count", exp.Star())), "row_count")
    return select


@rule("grand-total", "only PostgreSQL gives the grand total's row for no input", exp.Select)
def keep_grand_total(select: exp.Select, context: Context) -> exp.Expr | None:
    totals = _sets(select.args["group"]).count([]) if has_grouping_sets(select) else 0
    if not totals:
        return None
    if totals > 1:
        context.refuse(
            select.args["group"],
            f"these grouping sets give the grand total {totals} times",
            "write GROUP BY DISTINCT, or list each set once",
        )
    layer = layers.above_groups(select, context)
    computed = {each.alias: call_name(scopes.bare_call(each)) for each in layer.select.expressions}
    for column in [each for each in select.find_all(exp.Column) if each.table == layer.alias]:
        update_facts(column, nullable=True)
        if (empty := _ON_NO_ROWS.get(computed[column.name])) is not None:
            column.replace(annotate(build.call("coalesce", column.copy(), build.number(empty))))
    one_row = build.select_from(None, [build.one()])
    join = exp.Join(this=select.args["from_"].this, side="LEFT", on=annotate(exp.true()))
    select.set("from_", exp.From(this=derived(one_row, context.fresh("always"))))
    select.set("joins", [join])
    return select
