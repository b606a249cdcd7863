"""Comparisons and extremes of text whose case is ignored."""

from collections.abc import Callable

from sqlglot import exp

from sqlparity._compiler.analysis.collated import (
    compared_together,
    is_caseless,
    is_ordering,
    queries_compared,
)
from sqlparity._compiler.analysis.constructs import EQUALITIES, EXTREMES, ORDERINGS, whole_call
from sqlparity._compiler.facts import facts, type_of, update_facts, with_facts, with_facts_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.caseless.keys import as_binary, as_text, equality_key, order_key
from sqlparity._compiler.rewrite.queries import layers
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import copy_tree, has_any
from sqlparity._core.types import Kind, SqlType

NAME, WHY = "caseless-text", "the collation ignores case, and the target's text is binary"
_LARGEST_COPIED = 1000


@rule(NAME, WHY, *EQUALITIES, *ORDERINGS, exp.Case)
def compare_keys(node: exp.Expr, context: Context) -> exp.Expr | None:
    if not any(is_caseless(*values) for values in compared_together(node)):
        return None
    for query in (each.this for each in queries_compared(node)):
        # Only what the query returns may change, and not which rows it keeps.
        if not isinstance(query, exp.Select) or has_any(query, "order", "distinct"):
            build.wrap(query, lambda inner: layers.select_all(inner, context.fresh("compared")))
    key = order_key if is_ordering(node) else equality_key
    for values in compared_together(node):
        for value in values if is_caseless(*values) else ():
            _change(value, key)
    return node


def _change(value: exp.Expr, key: Callable[[exp.Expr], exp.Expr]) -> None:
    changed = build.wrap(value.unalias(), key)
    if isinstance(value, exp.Alias):
        with_facts_of(value, changed)


@rule(NAME, WHY, "nullif")
def null_if_equal(node: exp.Expr, context: Context) -> exp.Expr | None:
    value, other = node.expressions
    if not is_caseless(value, other):
        return None
    if other.is_string and other.name.lower() == other.name.upper():
        return None
    _require_repeatable(node, context)
    test = build.typed(exp.EQ(this=equality_key(copy_tree(value)), expression=equality_key(other)))
    null = with_facts_of(exp.Null(), node)
    return with_facts_of(build.case((test, null), otherwise=value), node)


@rule(NAME, WHY, exp.Window, exp.Distinct)
def match_by_keys(node: exp.Expr, _: Context) -> exp.Expr | None:
    """Take PARTITION BY and count(DISTINCT)."""
    is_counted = call_name(node.parent) == "count"
    keys = node.args.get("partition_by") or (node.expressions if is_counted else [])
    changed = [build.wrap(key, equality_key) for key in list(keys) if is_caseless(key)]
    return node if changed else None


@rule(NAME, WHY, *EXTREMES, exp.Filter, exp.Window)
def extreme_by_keys(node: exp.Expr, context: Context) -> exp.Expr | None:
    """Put each text behind its key and a space, and take it out of the extreme one again."""
    call = node
    while isinstance(call, exp.Filter | exp.Window):
        call = call.this
    if call_name(call) not in EXTREMES or whole_call(call) is not node or not is_caseless(node):
        return None
    _require_repeatable(node, context)
    known, given = facts(node), arguments(call)
    sizes = {type_of(each) for each in given}
    if known.type.kind is Kind.CHAR and (len(sizes) > 1 or not type_of(given[0]).length):
        context.refuse(node, "the padding of these chars would be lost", "cast them to text")
    tagged = [build.wrap(each, _behind_its_key) for each in given]
    part: exp.Expr | None = call
    while part and part is not node.parent:
        longest = None if len(tagged) > 1 else facts(tagged[0]).longest
        part = as_binary(update_facts(part, type=TEXT, longest=longest)).parent
    space = build.called("strpos", copy_tree(node), build.constant(" "))
    start = build.typed(exp.Add(this=space, expression=build.constant(1)))
    text = build.called("substr", copy_tree(node), start)
    if known.type.kind is Kind.CHAR:
        text = build.cast_to(text, SqlType(Kind.CHAR, sizes.pop().length))
    return with_facts(text, known, type=type_of(text))


def _behind_its_key(value: exp.Expr) -> exp.Expr:
    text = as_text(value)
    key = build.joined(order_key(copy_tree(text)), build.constant(" "))
    return as_binary(build.joined(key, text))


def _require_repeatable(node: exp.Expr, context: Context) -> None:
    """The rules copy their operands, so each that is nested in another would double the text."""
    if facts(node).volatile:
        context.refuse_random(node, "would compute this random text twice", "it")
    if sum(1 for _ in node.walk()) > _LARGEST_COPIED:
        reason = "this caseless text is too large to compute twice"
        context.refuse(node, reason, "compute it in a subquery of FROM")
