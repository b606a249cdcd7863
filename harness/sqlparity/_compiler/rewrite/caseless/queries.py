"""Sorts, groups and set operations of text under an ICU collation."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.collated import collation_of, is_caseless
from sqlparity._compiler.annotations import IMPLIED_KEY, Annotation
from sqlparity._compiler.collations import ALL_LETTERS, Rules, derived_from
from sqlparity._compiler.facts import facts, has_facts, with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.items import select_outputs
from sqlparity._compiler.frontend.types.calls import call, call_name
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.caseless import values
from sqlparity._compiler.rewrite.caseless.keys import as_binary, equality_key, order_key
from sqlparity._compiler.rewrite.caseless.values import NAME, WHY
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import (
    GROUPING_SETS,
    branches,
    column_of,
    copy_tree,
    derived,
    group_keys,
    names_output,
    outputs,
    table_of,
)
from sqlparity._syntax.queries.walks import all_nodes, children, nodes_of

# On a set operation: for each column, whether its own operands make it ignore case.
_CASELESS_COLUMNS = Annotation[tuple[bool, ...]]("caseless_columns")


@rule("", "")
def _note_collations(tree: exp.Expr, _: Context) -> None:
    """Note what the operands say now, before any rule has changed them."""
    for node in all_nodes(tree):
        changes_case = isinstance(node, exp.ILike) or call_name(node) in ("lower", "upper")
        if changes_case and collation_of(children(node)).is_icu:
            ALL_LETTERS.set(node, True)
    for query in nodes_of(tree, exp.SetOperation):
        columns = zip(*(select.expressions for select in branches(query)), strict=True)
        found = (derived_from(facts(each.this).collation for each in column) for column in columns)
        _CASELESS_COLUMNS.set(query, tuple(each.is_caseless for each in found))


@rule(NAME, WHY, exp.SetOperation)
def _combine(query: exp.SetOperation, context: Context) -> exp.Expr | None:
    """Leave the matching and the sorting to a SELECT."""
    is_distinct, is_union = bool(query.args.get("distinct")), isinstance(query, exp.Union)
    matches = any(_CASELESS_COLUMNS.of(query)) and (is_distinct or not is_union)
    if not (matches or _has_icu_keys(query)):
        return None
    if matches and not is_distinct:
        reason = f"{query.key.upper()} ALL of text whose case is ignored is not ported"
        context.refuse(query, reason, 'compare lower() of it under COLLATE "C"')
    cte = query.parent
    if matches and isinstance(cte, exp.CTE) and scopes.references_to(cte, query):
        reason = "a recursive UNION of text whose case is ignored is not ported"
        context.refuse(query, reason, "use UNION ALL")
    alias = context.fresh("combined")
    select = select_outputs(query if is_union or not matches else query.this, alias)
    build.move_clauses(query, select, ["with_", *scopes.SORT_CLAUSES])
    if not matches:
        return select
    select.set("distinct", exp.Distinct())
    query.set("distinct", False)
    if not is_union:
        other = context.fresh("other")
        pairs = zip(select.expressions, outputs(query.expression), strict=True)
        same = (build.same(copy_tree(own.this), column_of(other, its)) for own, its in pairs)
        partners = build.select_from(derived(query.expression, other), [build.one()])
        build.add_condition(partners, build.all_of(same))
        found = exp.Exists(this=partners)
        build.add_condition(select, exp.Not(this=found) if isinstance(query, exp.Except) else found)
    return select


def _has_icu_keys(owner: exp.Expr) -> bool:
    return any(collation_of([key.this]).is_icu for key in scopes.sort_keys(owner))


@rule(NAME, WHY, exp.Select)
def _group_for_distinct(select: exp.Select, context: Context) -> exp.Expr | None:
    distinct = select.args.get("distinct")
    if not distinct or distinct.args.get("on"):
        return None
    if not any(is_caseless(each.this) for each in select.expressions):
        return None
    select.set("distinct", None)
    tables = scopes.source_names(select)
    is_plain = all(table_of(each.this) in tables for each in select.expressions)
    if scopes.is_grouped(select) or not is_plain:
        layers.above_outputs(select, context)
    keys = dict.fromkeys(each.this for each in select.expressions)
    select.set("group", exp.Group(expressions=list(map(copy_tree, keys))))
    return select


@rule(NAME, WHY, exp.Select)
def _spell_out_keys(select: exp.Select, context: Context) -> exp.Expr | None:
    """Give ORDER BY and DISTINCT ON values that can be copied, in place of the outputs' names."""
    distinct = select.args.get("distinct")
    on = distinct and distinct.args.get("on")

    def keys() -> list[exp.Expr]:
        found = [*(each.this for each in scopes.sort_keys(select)), *(on.expressions if on else ())]
        return [key for key in found if collation_of([key]).is_icu]

    if not keys():
        return None
    behind = [scopes.key_value(select, key) for key in keys()]
    if on and any(map(is_volatile, behind)):
        context.refuse_random(select, "would compute this random text twice", "it")
    if not on and (distinct or any(v.find(exp.Select) or is_volatile(v) for v in behind)):
        layers.above_outputs(select, context)
    for key in filter(names_output, keys()):
        key.replace(copy_tree(scopes.key_value(select, key)))
    if on:
        for key in list(filter(is_caseless, on.expressions)):
            # ORDER BY starts with these keys, and will have both forms of each.
            on.append("expressions", order_key(copy_tree(key)))
            build.wrap(key, equality_key)
    return select


@rule(NAME, WHY, exp.Order)
def _sort_by_keys(order: exp.Order, _: Context) -> exp.Expr | None:
    """Sort by letters, then by accents, and then with small letters first if case counts."""
    if not any(collation_of([each.this]).is_icu for each in order.expressions):
        return None
    keys = []
    for written in order.expressions:
        collation, first = collation_of([written.this]), copy_tree(written)
        keys.append(first)
        if collation.is_icu:
            build.wrap(first.this, order_key)
            keys.append(copy_tree(written))
            build.wrap(keys[-1].this, equality_key)
        if collation.rules is Rules.ICU:
            written.set("desc", not written.args.get("desc"))
            as_binary(written.this)
            keys.append(written)
    order.set("expressions", keys)
    return order


@rule(NAME, WHY, exp.Select)
def _group_by_keys(select: exp.Select, _: Context) -> exp.Expr | None:
    """Group in lower case. A group is shown in the least of its spellings."""
    keys = group_keys(select)
    caseless = [key for key in keys if is_caseless(key) and not IMPLIED_KEY.is_on(key)]
    if not caseless:
        return None
    aggregates = [each for each in scopes.aggregates_of(select) if call_name(each) != "grouping"]
    skipped, wanted = set(map(id, aggregates)), set(caseless)
    uses = [u for clause in scopes.result_nodes(select) for u in _uses(clause, set(keys), skipped)]
    has_sets = any(isinstance(each, GROUPING_SETS) for each in select.args["group"].expressions)
    for use in (each for each in uses if each in wanted):
        if call_name(use.parent) == "grouping":
            build.wrap(use, equality_key)
        else:
            build.wrap(use, lambda key: _spelling(key, has_sets))
    for key in caseless:
        build.wrap(key, equality_key)
    return select


def _uses(node: exp.Expr, keys: set[exp.Expr], skipped: set[int]) -> Iterator[exp.Expr]:
    if has_facts(node) and node in keys:
        yield node
    elif id(node) not in skipped and not isinstance(node, exp.Column):
        for child in children(node):
            yield from _uses(child, keys, skipped)


def _spelling(key: exp.Expr, may_be_left_out: bool) -> exp.Expr:
    least = with_facts_of(call("min", key), key)
    if not may_be_left_out:
        return least
    is_grouped = build.equals(call("grouping", equality_key(copy_tree(key))), 0)
    return with_facts_of(annotate(build.case((is_grouped, least))), key, nullable=True)


# Each writes what those after it take further. Groups come last, since their `min` is binary.
ICU_RULES = (
    *(_note_collations, _combine, _group_for_distinct, _spell_out_keys),
    *(values.compare_keys, values.null_if_equal, values.match_by_keys, _sort_by_keys),
    *(values.extreme_by_keys, _group_by_keys),
)
