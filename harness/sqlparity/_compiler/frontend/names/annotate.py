"""Types the values of a tree whose columns are resolved."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import ENUM_LABELS, Node
from sqlparity._compiler.facts import (
    Facts,
    facts,
    has_facts,
    labels_of,
    with_any_facts_of,
    with_facts,
)
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate
from sqlparity._compiler.frontend.types.infer import infer
from sqlparity._compiler.frontend.types.signatures import CONDITIONALS, SIGNATURES
from sqlparity._compiler.trees import facts_in, has_any, outputs
from sqlparity._syntax.queries.walks import children, own_nodes

_NAMES = (exp.Identifier, exp.Var, exp.Star, exp.DataType, exp.TableAlias)
_STRUCTURE = (
    *(exp.Select, exp.SetOperation, exp.With, exp.CTE, exp.From, exp.Join, exp.Table, exp.Lateral),
    *(exp.Values, exp.Where, exp.Having, exp.Group, exp.Rollup, exp.Cube, exp.GroupingSets),
    *(exp.Distinct, exp.Order, exp.Ordered, exp.Limit, exp.Offset, exp.Fetch, exp.LimitOptions),
    *(exp.WindowSpec, exp.If, exp.Any, exp.All, exp.IntervalSpan, exp.Slice, exp.Kwarg),
)
_HOLDS_LISTS = (exp.Values, exp.Group, exp.Rollup, exp.Cube, exp.GroupingSets)
_HOLDS_TABLES = (exp.From, exp.Join, exp.Lateral, exp.CTE, exp.SetOperation, exp.Any, exp.All)
_KEEP_AN_ARGUMENT = {*CONDITIONALS, *(name for name in SIGNATURES if "> same" in SIGNATURES[name])}


def annotate(node: Node) -> Node:
    """Give facts to every value under `node` that has none yet, and return the node."""
    if has_facts(node) or isinstance(node, _NAMES):
        return node
    for child in children(node):
        annotate(child)
    if isinstance(node, exp.Alias | exp.Paren):
        return with_any_facts_of(node, node.this)
    if isinstance(node, exp.Subquery):
        return with_facts(node, _scalar_subquery(node.this)) if _is_value(node) else node
    if isinstance(node, _STRUCTURE) or _is_list(node):
        return node
    known = infer(node)
    if isinstance(node, exp.Exists | exp.In) and is_volatile(node):
        known = replace(known, volatile=True)
    if known.type.is_text and (labels := _enum_labels(node)):
        known = replace(known, labels=labels)
    return with_facts(node, known)


def is_volatile(tree: exp.Expr) -> bool:
    """Tell whether anything in a tree may give another value when it is evaluated again."""
    return any(known.volatile for known in facts_in(tree))


def is_grouped_aggregate(node: exp.Expr) -> bool:
    """Tell an aggregate of the group from one that has OVER."""
    if not is_aggregate(node):
        return False
    node = whole_aggregate(node)
    return not (isinstance(node.parent, exp.Window) and node.arg_key == "this")


def whole_aggregate(call: exp.Expr) -> exp.Expr:
    """Return a call with its FILTER and WITHIN GROUP, but not its OVER."""
    while isinstance(call.parent, exp.Filter | exp.WithinGroup) and call.arg_key == "this":
        call = call.parent
    return call


def _is_value(subquery: exp.Subquery) -> bool:
    is_table = subquery.args.get("alias") or isinstance(subquery.parent, _HOLDS_TABLES)
    return not is_table and subquery.arg_key != "query"


def _is_list(node: exp.Expr) -> bool:
    is_held = isinstance(node.parent, _HOLDS_LISTS) or node.arg_key == "on"
    return is_held and isinstance(node, exp.Tuple)


def _scalar_subquery(query: exp.Expr) -> Facts:
    known = facts(outputs(query)[0])
    nullable = known.nullable or not has_one_row(query)
    collation = known.collation.implicit
    return replace(known, nullable=nullable, volatile=is_volatile(query), collation=collation)


def has_one_row(query: exp.Expr) -> bool:
    """Tell whether a query of one column aggregates all its rows into one."""
    if not isinstance(query, exp.Select) or has_any(query, "group", "having", "limit", "offset"):
        return False
    return any(map(is_grouped_aggregate, own_nodes(query.expressions[0])))


def _enum_labels(node: exp.Expr) -> tuple[str, ...]:
    if isinstance(node, exp.Cast):
        return ENUM_LABELS.get(node.to) or ()
    if isinstance(node, exp.Case):
        parts = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
    elif isinstance(node, exp.Window | exp.Filter):
        parts = [node.this]
    elif call_name(node) in _KEEP_AN_ARGUMENT:
        parts = node.expressions
    else:
        return ()
    return labels_of(parts)
