"""Works out the constants that lowering leaves behind, such as the `2 - 1` of a template.

A fold changes no type, overflow or error. So it stays within what every target holds in an INT,
and drops nothing but constants. What reads a column is folded alike wherever it stands, since a
grouped query must repeat its keys.
"""

import operator
from collections.abc import Callable
from itertools import chain, compress
from typing import Any

from sqlglot import exp

from sqlparity._compiler.annotations import copy_annotations
from sqlparity._compiler.facts import has_facts, type_of
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import keeping_comments
from sqlparity._core.types import Kind

_LARGEST = 2**31 - 1
# A count of characters has room for this much more.
_SMALL = 2**16
_COUNTS = ("LEN", "LENGTH", "DATALENGTH", "CHARINDEX", "INSTR")
_FILTERED = (exp.Select, exp.Update, exp.Delete)
_ARITHMETIC: dict[type[exp.Expr], Callable[[int, int], int | None]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    # Only some targets drop a fraction.
    exp.Div: lambda a, b: a // b if b and a % b == 0 else None,
    exp.Mod: lambda a, b: a % b if a >= 0 and b > 0 else None,
}
_OF_NUMBERS = (*_ARITHMETIC, exp.Neg)
_COMPARISONS: dict[type[exp.Expr], tuple[Callable[[Any, Any], bool], type[exp.Expr]]] = {
    exp.EQ: (operator.eq, exp.NEQ),
    exp.NEQ: (operator.ne, exp.EQ),
    exp.LT: (operator.lt, exp.GTE),
    exp.GTE: (operator.ge, exp.LT),
    exp.GT: (operator.gt, exp.LTE),
    exp.LTE: (operator.le, exp.GT),
}


@rule("", "", *_ARITHMETIC, exp.And, exp.Or, exp.Not, exp.Case, "COALESCE", *_FILTERED)
def fold_constants(node: exp.Expr, _: Context) -> exp.Expr | None:
    folded: exp.Expr | None
    if isinstance(node, _FILTERED):
        where = node.args.get("where")
        if where and _truth(where.this):
            node.set("where", None)
            return node
        return None
    if isinstance(node, exp.Connector):
        folded = _connected(node)
    elif isinstance(node, exp.Not):
        folded = _negated(node.this)
    elif isinstance(node, exp.Anonymous):
        folded = _flattened(node)
    elif _may_fold(node) and _may_become_literal(node):
        folded = _chosen(node) if isinstance(node, exp.Case) else _computed(node)
    else:
        return None
    # A negative count or length that is a literal fails to compile, even where no row needs it.
    if folded is None or (_integer(folded) or 0) < 0:
        return None
    copy_annotations(node, folded, overwrite=False)
    return keeping_comments(node, folded)


def _integer(node: exp.Expr | None) -> int | None:
    if isinstance(node, exp.Neg):
        inner = _integer(node.this)
        return None if inner is None else -inner
    is_whole = isinstance(node, exp.Literal) and not node.is_string and node.name.isdecimal()
    return int(node.name) if node and is_whole and int(node.name) <= _LARGEST else None


def _may_fold(node: exp.Expr) -> bool:
    """Rule out most nodes by one operand, before their surroundings are searched."""
    operand = node.args["ifs"][0].args["true"] if isinstance(node, exp.Case) else node.expression
    return _integer(operand) is not None


def _may_become_literal(node: exp.Expr) -> bool:
    """A literal key is a position, and beside a numeric a literal has fewer digits than an INT."""
    while node.parent and type(node.parent) in _OF_NUMBERS and not node.find(exp.Column):
        if not all(map(_is_whole, node.parent.iter_expressions())):
            return False
        node = node.parent
    if node.find(exp.Column):
        return True
    holder = node.parent
    while holder and not has_facts(holder) and not isinstance(holder, exp.Query):
        holder = holder.parent
    is_numeric = holder and has_facts(holder) and type_of(holder).kind is Kind.DECIMAL
    return not is_numeric and not isinstance(node.parent, exp.Ordered | exp.Group)


def _is_whole(node: exp.Expr) -> bool:
    if has_facts(node):
        return type_of(node).is_integer
    if isinstance(node, exp.Case):
        return all(map(_is_whole, _results(node)))
    if type(node) in _OF_NUMBERS:
        return all(map(_is_whole, node.iter_expressions()))
    return _integer(node) is not None or _is_count(node)


def _is_count(node: exp.Expr) -> bool:
    return isinstance(node, exp.Anonymous) and node.name in _COUNTS


def _computed(node: exp.Expr) -> exp.Expr | None:
    left, right = _integer(node.this), _integer(node.expression)
    if right is None:
        return None
    if left is not None:
        result = _ARITHMETIC[type(node)](left, right)
        return None if result is None or abs(result) > _LARGEST else build.number(result)
    return _shifted_once(node) if isinstance(node, exp.Add | exp.Sub) else None


def _shifted_once(node: exp.Expr) -> exp.Expr | None:
    """Make `count + 1` of a template's `count - 1 + 2`."""
    inner = node.this
    if not isinstance(inner, exp.Add | exp.Sub) or has_facts(inner) or not _is_count(inner.this):
        return None
    shift = 0
    for each in (inner, node):
        step = _integer(each.expression)
        if step is None or abs(step) > _SMALL:
            return None
        shift += step if isinstance(each, exp.Add) else -step
    count: exp.Expr = inner.this
    moved = exp.Add if shift > 0 else exp.Sub
    return moved(this=count, expression=build.number(abs(shift))) if shift else count


def _flattened(call: exp.Anonymous) -> exp.Expr | None:
    """Make one COALESCE of nested ones, among integers, whose common type is then the same."""
    nested = [each for each in call.expressions if call_name(each) == call.name]
    if not nested or call.find(exp.Column) or not all(map(_is_whole, (call, *nested))):
        return None
    lists = (each.expressions if each in nested else [each] for each in call.expressions)
    return build.call(call.name, *chain.from_iterable(lists))


def _results(case: exp.Case) -> list[exp.Expr]:
    results = [*(branch.args["true"] for branch in case.args["ifs"]), case.args.get("default")]
    return [each for each in results if each]


def _chosen(case: exp.Case) -> exp.Expr | None:
    """Every result counts towards the type of a CASE, so they must all be of one."""
    truths = [_truth(branch.this) for branch in case.args["ifs"]]
    results = _results(case)
    if case.this or None in truths or None in map(_integer, results):
        return None
    return next(compress(results, [*truths, True]), None)


def _truth(test: exp.Expr) -> bool | None:
    """Return whether a test of constants holds; None for any other."""
    if type(test) not in _COMPARISONS:
        return None
    compare, _ = _COMPARISONS[type(test)]
    sides = [s.this if isinstance(s, exp.Collate) else s for s in (test.this, test.expression)]
    left, right = map(_integer, sides)
    if left is not None and right is not None:
        return compare(left, right)
    # How two different texts compare is for the target to say, and so is what an empty one is.
    text, other = map(text_of, sides)
    return compare(text, other) if text and text == other else None


def _as_test(truth: bool) -> exp.Expr:
    return build.equals(build.number(1), int(truth))


def _negated(test: exp.Expr) -> exp.Expr | None:
    if (truth := _truth(test)) is not None:
        return _as_test(not truth)
    if type(test) not in _COMPARISONS or isinstance(test.expression, exp.Any | exp.All):
        return None
    _, opposite = _COMPARISONS[type(test)]
    return keeping_comments(test, opposite(this=test.this, expression=test.expression))


def _connected(node: exp.Connector) -> exp.Expr | None:
    neutral = isinstance(node, exp.And)
    left, right = _truth(node.left), _truth(node.right)
    if left is neutral or right is neutral:
        return node.right if left is neutral else node.left
    return None if left is None or right is None else _as_test(not neutral)
