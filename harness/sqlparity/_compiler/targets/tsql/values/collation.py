"""Binary comparison of text on SQL Server.

Text that comes from a column of our tables is binary already. Literals, parameters and printed
numbers have the database's collation, and declared tables their own, so those are given COLLATE.
Every text column of a subquery is made binary inside it, which keeps the question local.
"""

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import ORDERINGS, compared, is_text
from sqlparity._compiler.analysis.keys import matched_by, occurrences, sorted_by
from sqlparity._compiler.annotations import READS_CTE
from sqlparity._compiler.facts import has_facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.rewrite.build import wrap
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.targets.tsql.types import collated, other_collation
from sqlparity._compiler.targets.tsql.values.seeks import add_plain_comparisons, follows_grouping
from sqlparity._compiler.trees import branches
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import bottom_up, nodes_of

_SEARCHING = ("strpos", "replace", "translate", "split_part", "starts_with", "upper", "lower")
_SORTED_OTHERWISE = (Kind.TEXT, Kind.CHAR, Kind.UUID)
_TRIMS = ("btrim", "ltrim", "rtrim")


def searched(node: exp.Expr) -> list[exp.Expr]:
    """List the texts whose collation decides what a node gives."""
    name = call_name(node)
    if isinstance(node, exp.Like | exp.ILike):
        operands = [node.this]
    elif name in _SEARCHING or (name in _TRIMS and node.expressions[1:]):
        operands = arguments(node)[:1]
    else:
        operands = compared(node)
    return [each for each in operands if is_text(each)]


def _is_sorted_otherwise(node: exp.Expr) -> bool:
    return has_facts(node) and type_of(node).kind in _SORTED_OTHERWISE


@needing_node(_is_sorted_otherwise)
@rule("binary-collation", "SQL Server would compare this text ignoring case")
def force_binary(tree: exp.Expr, context: Context) -> exp.Expr | None:
    """Add COLLATE wherever text that is not binary is compared, sorted or grouped."""
    before = len(nodes_of(tree, exp.Collate))
    if declared := other_collation(context.catalog.settings):
        for column in _table_columns(tree):
            if context.is_view or not _is_only_passed_on(column):
                _collate(column)
    for node in bottom_up(tree):
        operands = searched(node)
        if isinstance(node, exp.Like) and text_of(node.expression) is None:
            _collate_all([node.expression])
        if operands and not compared_query(node):
            _collate_each_pair(node, *operands)
        elif isinstance(node, exp.Values) and not isinstance(node.parent, exp.Insert):
            _collate_all(node.expressions[0].expressions)
        elif isinstance(node, exp.Select | exp.SetOperation):
            _collate_keys(node, context)
    if declared:
        add_plain_comparisons(tree, declared)
    return tree if len(nodes_of(tree, exp.Collate)) > before else None


def _collate_each_pair(node: exp.Expr, first: exp.Expr, *others: exp.Expr) -> None:
    """Each comparison finds its own collation, so one binary operand among many is not enough."""
    if call_name(node) in ("greatest", "least"):
        _collate_all([each for each in (first, *others) if not _is_binary(each)][:-1])
    elif not (others and all(map(_is_binary, others))):
        _collate_all([first])


def _collate_keys(query: exp.Expr, context: Context) -> None:
    keys = sorted_by(query)
    for key in keys:
        _require_ordered(key, key, context)
    keys += matched_by(query)
    if _is_read_by_a_query(query) or (context.is_view and query.parent is None):
        keys += [each.unalias() for each in branches(query)[0].expressions]
    loose = [key for key in keys if is_text(key) and not _is_binary(key)]
    computed = [key for key in loose if not isinstance(key, exp.Literal | exp.Null)]
    repeats = list(occurrences(query, computed)) if isinstance(query, exp.Select) else []
    _collate_all([*repeats, *loose])


@rule("", "", exp.Collate)
def collate_once(node: exp.Collate, _: Context) -> exp.Expr:
    """Its text may have been given COLLATE as it was lowered, and two clauses are an error."""
    if isinstance(node.this, exp.Collate):
        node.set("this", node.this.this)
    return node


@rule("", "", *ORDERINGS)
def refuse_uuid_order(node: exp.Expr, context: Context) -> None:
    _require_ordered(node.this, node, context)


def _require_ordered(value: exp.Expr, place: exp.Expr, context: Context) -> None:
    if type_of(value).kind is Kind.UUID:
        context.refuse(place, "SQL Server orders UUIDs by their last bytes", "cast them to text")


def _collate_all(values: list[exp.Expr]) -> None:
    for value in values:
        is_loose = is_text(value) and not _is_binary(value)
        if is_loose and not isinstance(value.parent, exp.Collate):
            _collate(value)


def _is_read_by_a_query(query: exp.Expr) -> bool:
    return isinstance(query.parent, exp.Subquery | exp.CTE | exp.Any | exp.All | exp.Lateral)


def _table_columns(tree: exp.Expr) -> list[exp.Expr]:
    stored = {table.alias_or_name for table in tree.find_all(exp.Table) if not READS_CTE.get(table)}
    return [
        column
        for column in tree.find_all(exp.Column)
        if is_text(column)
        and (column.table in stored if column.table else not column.find_ancestor(exp.Query))
        and not _is_assigned(column)
    ]


def _is_only_passed_on(column: exp.Expr) -> bool:
    """Tell a column that is tested for NULL, or returned without being compared."""
    select = column.parent.parent if isinstance(column.parent, exp.Alias) else None
    if isinstance(select, exp.Select) and select.parent is None:
        keys = (*sorted_by(select), *matched_by(select))
        return not select.args.get("group") and column not in keys
    is_tested = isinstance(column.parent, exp.Is) and not follows_grouping(column)
    return is_tested and isinstance(column.find_ancestor(exp.Where, exp.Query), exp.Where)


def _is_assigned(column: exp.Expr) -> bool:
    parent = column.parent
    return isinstance(parent, exp.EQ) and not has_facts(parent) and column.arg_key == "this"


def _collate(text: exp.Expr) -> None:
    wrap(text, lambda value: with_facts_of(collated(value), value))


def _is_binary(text: exp.Expr) -> bool:
    def is_opaque(node: exp.Expr) -> bool:
        is_test = node.arg_key == "this" and isinstance(node.parent, exp.If | exp.Case)
        is_key = isinstance(node, exp.Ordered) or node.arg_key == "partition_by"
        return node is not text and (is_test or is_key or (has_facts(node) and not is_text(node)))

    return any(
        isinstance(node, exp.Column | exp.Collate | exp.Subquery) and not is_opaque(node)
        for node in text.walk(prune=is_opaque)
    )
