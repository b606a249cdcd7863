"""A `char` of no one length, such as a `char(n)` beside a constant in a UNION or a COALESCE.

Oracle holds it as a VARCHAR2, whose trailing spaces count. PostgreSQL's never do.
"""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import EQUALITIES, ORDERINGS, compared
from sqlparity._compiler.analysis.keys import fields_of, matched_by, sorted_by
from sqlparity._compiler.facts import has_facts, type_of, with_facts_of
from sqlparity._compiler.frontend.types.calls import call, call_name
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.rewrite.build import wrap
from sqlparity._compiler.rewrite.queries.scopes import result_nodes
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.rewrite.templates import render, render_strict
from sqlparity._compiler.trees import branches, group_keys
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes

_WHY = "the padding of a char of no one length would be compared"
_UNPADDED = "unpadded"
# What these give does not depend on the padding of an operand.
_BLIND_NODES = (*EQUALITIES, *ORDERINGS, exp.Is, exp.Cast, exp.Case, exp.Window, exp.Tuple)
_BLIND_CALLS = ("count", "length", "char_length", "grouping")


def _is_unsized(node: exp.Expr) -> bool:
    """An output has the type of its whole column, in all branches of a set operation."""
    held = node.parent if isinstance(node.parent, exp.Alias) and _is_char(node.parent) else node
    return _is_char(held) and type_of(held).length is None


@needing_node(_is_unsized)
@rule("char-padding", _WHY)
def trim_keys(tree: exp.Expr, context: Context) -> exp.Expr | None:
    nodes = all_nodes(tree)
    keys = {id(key): key for node in nodes for key in _keys(node) if not isinstance(key, exp.Null)}
    if not keys:
        return None
    # A column of a subquery may be one that is trimmed inside it.
    passed_on = (n for n in nodes if isinstance(n, exp.Column | exp.Subquery) and _is_unsized(n))
    for value in filter(_shows_padding, (*keys.values(), *passed_on)):
        reason = "Oracle must trim a char of mixed lengths to compare it, and its padding is read"
        context.refuse(value, reason, "cast it to text, or all of its values to one char(n)")
    for key in keys.values():
        wrap(key, lambda text: with_facts_of(call(_UNPADDED, text), text, may_be_empty=False))
    return tree


@rule("blank-char", "an empty string is NULL, and to a char a space is the same", exp.Literal)
def space_for_empty(node: exp.Literal, _: Context) -> exp.Expr | None:
    if node.name or not _is_char(node) or not node.parent:
        return None
    is_compared = isinstance(node.parent, EQUALITIES) or (
        call_name(node.parent) == "nullif" and node.index == 1
    )
    space = exp.Literal.string(" ")
    return with_facts_of(space, node, longest=1, may_be_empty=False) if is_compared else None


@rule("", "", _UNPADDED)
def trim(node: exp.Expr, _: Context) -> exp.Expr:
    """A blank value keeps one space, since it would otherwise be NULL."""
    text = node.expressions[0]
    if text.is_string:
        return exp.Literal.string(text.name.rstrip(" ") or " ")
    return render_strict("NVL(RTRIM(:x), ' ')", x=text)


@rule("char-padding", _WHY, "nullif")
def null_if_equal(node: exp.Expr, _: Context) -> exp.Expr | None:
    value, other = node.expressions
    if not (_is_mixed(value) or _is_mixed(other)):
        return None
    is_equal = "RTRIM('.' || :a) = NVL2(:b, RTRIM('.' || :b), NULL)"
    return render(f"CASE WHEN {is_equal} THEN NULL ELSE :a END", a=value, b=other)


def _keys(node: exp.Expr) -> Iterator[exp.Expr]:
    """Yield the values that a node would compare with their padding."""
    if isinstance(node, exp.Select | exp.SetOperation):
        yield from filter(_is_unsized, (*matched_by(node), *sorted_by(node)))
        # A group's key is repeated in the later clauses, and in their subqueries.
        grouped = [*filter(_is_unsized, group_keys(node))]
        for clause in result_nodes(node) if grouped else ():
            yield from (each for each in all_nodes(clause) if each in grouped)
    elif isinstance(node, exp.Case) and any(map(_is_mixed, compared(node))):
        yield from compared(node)
    elif isinstance(node, EQUALITIES + ORDERINGS) and (query := compared_query(node)):
        rows = ([each.unalias() for each in select.expressions] for select in branches(query))
        for column in zip(fields_of([node.this]), *rows, strict=False):
            yield from column if _is_char(column[0]) and any(map(_is_unsized, column)) else ()


def _is_char(node: exp.Expr | None) -> bool:
    return node is not None and has_facts(node) and type_of(node).kind is Kind.CHAR


def _is_mixed(node: exp.Expr) -> bool:
    return _is_unsized(node) and not isinstance(node, exp.Literal | exp.Null)


def _shows_padding(value: exp.Expr) -> bool:
    """Tell a value that is given to LIKE, `concat` or any other reader of its trailing spaces."""
    reader = value.parent
    while reader and not isinstance(reader, exp.Query | exp.Ordered):
        if has_facts(reader) and not _is_char(reader):
            return not (isinstance(reader, _BLIND_NODES) or call_name(reader) in _BLIND_CALLS)
        reader = reader.parent
    return False
