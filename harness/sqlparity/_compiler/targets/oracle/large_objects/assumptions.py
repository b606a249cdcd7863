"""What a port assumes of a large object."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler import breaches as names
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse
from sqlparity._compiler.analysis.constructs import usual_name
from sqlparity._compiler.analysis.keys import matched_by, sorted_by
from sqlparity._compiler.analysis.origins import Origins
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.facts import has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.targets.oracle.large_objects import uses
from sqlparity._compiler.trees import group_keys
from sqlparity._core.types import LONGEST_SHORT, SHORT_CHARACTERS, Kind
from sqlparity._syntax.queries.walks import nodes_of

_COUNTING = ("length", "substr", "left", "right", "strpos", "overlay", "lpad", "rpad")
_HAS_PAIR = r"value ~ '[\U00010000-\U0010FFFF]'"
_IS_CUT = f"octet_length(value) > {SHORT_CHARACTERS}"


def long_values(node: exp.Expr) -> Iterator[AssumptionUse]:
    """Yield each long value that is a key, is taken to be short, or has its characters counted."""
    if isinstance(node, exp.Select | exp.SetOperation):
        yield from _keys(node)
    elif has_facts(node):
        yield from map(_fits, uses.narrowed_operands(node))
        if uses.is_picked_whole(node):
            yield _differs_early(arguments(node)[0])
        # One beginning compares with a shorter text as the whole does.
        if len(cut := uses.cut_operands(node)) > 1:
            yield from (AssumptionUse(names.LONG_KEYS, each, False, _IS_CUT) for each in cut)
        if (counted := _counted(node)) and is_long(counted) and type_of(counted).is_text:
            yield AssumptionUse(names.SURROGATE_PAIRS, counted, stored=False, breach=_HAS_PAIR)


def _keys(query: exp.Expr) -> Iterator[AssumptionUse]:
    grouped = set(map(id, group_keys(query)))
    for key in filter(uses.is_long_scalar, (*sorted_by(query), *matched_by(query))):
        if id(key) not in grouped:
            is_narrowed = isinstance(query, exp.Intersect | exp.Except)
            yield _fits(key) if is_narrowed else _differs_early(key)
        elif not uses.deciding_table(key, query):
            yield _differs_early(key) if uses.is_grouped_whole(key) else _fits(key)


def _fits(value: exp.Expr) -> AssumptionUse:
    most = LONGEST_SHORT // 2 if type_of(value).kind is Kind.BYTEA else LONGEST_SHORT
    breach = f"octet_length(value) > {most}"
    return AssumptionUse(names.TEXT_LENGTH, value, stored=False, breach=breach)


def _differs_early(key: exp.Expr) -> AssumptionUse:
    is_stored = _is_stored(key)
    return AssumptionUse(names.LONG_KEYS, key, is_stored, None if is_stored else _IS_CUT)


def _is_stored(value: exp.Expr) -> bool:
    """Tell a copy of a column from what is computed, or is an element of one."""
    tables = filter(None, map(TABLE.get, nodes_of(value.root(), exp.Table)))
    plain = {(t.name, c.name) for t in tables for c in t.columns if not c.type.is_carried}
    return Origins().copied_column(value) in plain


def _counted(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.Like | exp.ILike):
        return node.this if "_" in (text_of(node.expression) or "_") else None
    if isinstance(node, exp.Cast):
        return node.this if type_of(node).length else None
    return arguments(node)[0] if usual_name(node) in _COUNTING else None
