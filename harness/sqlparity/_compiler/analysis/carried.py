"""JSON and arrays, which other targets hold as JSON text.

That text is right only while it is passed on whole: equal values may be spelt differently, and
sort in another order. So a use is refused unless it passes the value on, or `_PORTED` knows it.
"""

from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.analysis.keys import compared_columns, fields_of, matched_by, sorted_by
from sqlparity._compiler.analysis.repeats import decided_keys
from sqlparity._compiler.annotations import IMPLIED_KEY
from sqlparity._compiler.facts import UNKNOWN, has_facts, type_of
from sqlparity._compiler.frontend.json import operations as json
from sqlparity._compiler.frontend.types.array_operations import is_primitive
from sqlparity._compiler.frontend.types.arrays import converts_unchanged, written_value
from sqlparity._compiler.frontend.types.calls import call_name, is_distinct
from sqlparity._compiler.trees import Contents
from sqlparity._syntax.queries.walks import top_down

# Each tells the nodes that some rules have been written for. Those rules must rewrite or refuse
# every such node on every target, or a general rule would take its operands for plain text.
_PORTED: tuple[Callable[[exp.Expr], bool], ...] = (is_primitive, json.is_ported)
_KEYED = (exp.Select, exp.SetOperation)
_USES: dict[type, str] = {
    exp.Cast: "a cast of",
    exp.Tuple: "a row with",
    **dict.fromkeys((exp.Alias, exp.Case), "mixing another type with"),
}


def is_carried(node: exp.Expr) -> bool:
    """Tell whether a node is a JSON value or an array."""
    return has_facts(node) and type_of(node).is_carried


def operations_on_carried(
    contents: Contents, ported: Sequence[Callable[[exp.Expr], bool]] = _PORTED
) -> Iterator[tuple[exp.Expr, str]]:
    """Yield and name what a bound tree does with JSON and arrays, that no rule ports."""
    for array in contents.of(exp.Array):
        if not is_carried(array):
            yield array, "an array of arrays or of this type"
    for bracket in contents.of(exp.Bracket):
        if isinstance(bracket.this, exp.Bracket | exp.Subquery) and type_of(bracket) == UNKNOWN:
            yield bracket, "a subscript of a second dimension"
    for quantifier in contents.of(exp.Any, exp.All):
        if not isinstance(quantifier.this, exp.Query | exp.Values):
            yield quantifier, "ANY or ALL of such an array"
    if not any(known.type.is_carried for known in contents.facts):
        return
    for node in top_down(contents.tree):
        if has_facts(node) and any(is_ported(node) for is_ported in ported):
            continue
        for value, use in _operands(node):
            if is_carried(value):
                noun = "JSON" if type_of(value).is_json else "an array"
                yield value, use.format(noun)
        if isinstance(node, exp.Cast) and is_carried(node) and not _changes_nothing(node):
            yield node, f"a cast of {type_of(node.this).bare} to {type_of(node).bare}"


def _operands(node: exp.Expr) -> Iterator[tuple[exp.Expr, str]]:
    """Yield the values that a node looks into, each with a name for that."""
    if isinstance(node, _KEYED):
        keys = list(filter(is_carried, fields_of(matched_by(node))))
        decided = set(map(id, decided_keys(node))) if keys else set()
        keys = [key for key in keys if not IMPLIED_KEY.is_on(key) and id(key) not in decided]
        yield from ((key, "grouping or DISTINCT on {}") for key in keys)
        yield from ((key, "sorting by {}") for key in sorted_by(node))
    if not has_facts(node) or isinstance(node, exp.Subquery):
        return
    if isinstance(node, exp.Case) and node.this:
        yield node.this, "comparing {}"
    if isinstance(node, exp.Predicate) and not isinstance(node, exp.Is | exp.Exists):
        compared = [*node.iter_expressions(), *compared_columns(node)]
        yield from ((each, "comparing {}") for each in compared)
    elif not _passes_on(node):
        what = f"{node.name}() of" if call_name(node) else _USES.get(type(node), "an operator on")
        yield from ((each, f"{what} {{}}") for each in _values_in(node))


def _values_in(node: exp.Expr) -> Iterator[exp.Expr]:
    """Yield a value's operands, through the DISTINCT, ORDER BY or WHEN that may hold them."""
    for each in node.iter_expressions():
        if has_facts(each):
            yield each
        elif not isinstance(each, exp.Query):
            yield from _values_in(each)


def _passes_on(node: exp.Expr) -> bool:
    if isinstance(node, exp.Is):
        return isinstance(node.expression, exp.Null)
    if call_name(node) == "count":
        return not is_distinct(node)
    chooses = isinstance(node, exp.Alias | exp.Case | exp.Cast) or call_name(node) == "coalesce"
    return chooses and is_carried(node)


def _changes_nothing(cast: exp.Cast) -> bool:
    is_constant = isinstance(cast.this, exp.Null) or written_value(cast.this) is not None
    is_untyped = is_constant and not is_carried(cast.this)
    return is_untyped or converts_unchanged(type_of(cast.this), type_of(cast))
