"""The result of each call: its type from the signatures, and what more can be said of it."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import VOLATILE
from sqlparity._compiler.collations import derived_from
from sqlparity._compiler.facts import UNKNOWN, Facts, facts, has_facts, is_opaque, type_of
from sqlparity._compiler.frontend.types import coercion, signatures
from sqlparity._compiler.frontend.types.bounds import with_bounds, with_search_bounds
from sqlparity._compiler.frontend.types.calls import arguments, is_aggregate, is_window_function
from sqlparity._compiler.frontend.types.datatypes import BIGINT, DOUBLE, INT
from sqlparity._compiler.frontend.types.derived import computed, one_of
from sqlparity._compiler.frontend.types.overloads import choose
from sqlparity._compiler.places import invalid
from sqlparity._compiler.trees import GROUPING_SETS
from sqlparity._core.types import Kind, SqlType

_NEVER_NULL = {
    *("concat", "num_nulls", "num_nonnulls", "grouping", "count", "regr_count"),
    *("row_number", "rank", "dense_rank", "percent_rank", "cume_dist"),
}
_NULL_ONLY_WITHOUT_VALUES = {
    *("sum", "avg", "min", "max", "bool_and", "bool_or", "every", "string_agg"),
    *("bit_and", "bit_or", "bit_xor", "first_value", "last_value"),
}
_MAY_FIND_NOTHING = ("regexp_", "array_", "json", "cardinality", "unnest")


def function(node: exp.Anonymous) -> Facts:
    """Describe a call, and convert its arguments to what the function takes."""
    name, given = node.name, arguments(node)
    if not all(map(has_facts, given)):
        return Facts(SqlType(Kind.INTERVAL) if name == "make_interval" else UNKNOWN)
    if name in signatures.CHOICES and given:
        return replace(coercion.unify(given), nullable=all(facts(each).nullable for each in given))
    if name == "nullif" and len(given) == 2:
        return _nullif(node)
    if name in ("lag", "lead") and len(given) == 3:
        coercion.coerce(given[1], INT)
        return coercion.unify([given[0], given[2]])
    if isinstance(node.parent, exp.WithinGroup) and name in signatures.WINDOW_FUNCTIONS:
        return Facts(DOUBLE if name in ("percent_rank", "cume_dist") else BIGINT)
    known = with_search_bounds(node, apply_signature(node, name, given))
    if name in signatures.VOLATILE_FUNCTIONS:
        VOLATILE.set(node, True)
    volatile = known.volatile or name in signatures.VOLATILE_FUNCTIONS
    return replace(known, nullable=_is_nullable(node, known), volatile=volatile)


def apply_signature(node: exp.Expr, name: str, given: Sequence[exp.Expr]) -> Facts:
    """Describe the result of a function for these arguments, as if it were strict."""
    if name in signatures.CONDITIONALS:
        raise invalid(node, f"{name} has the wrong number of arguments")
    if name not in signatures.SIGNATURES:
        return Facts(UNKNOWN)
    kinds = tuple(type_of(each).kind for each in given)
    overload = choose(signatures.SIGNATURES[name], kinds)
    if overload is None:
        if any(is_opaque(type_of(each)) and not coercion.is_untyped(each) for each in given):
            return Facts(UNKNOWN)
        if name == "timezone" and kinds[1:] == (Kind.TIME,):
            return Facts(UNKNOWN)  # It gives a timetz.
        raise invalid(node, f"there is no function {name}({', '.join(kinds)}); add a cast")
    converted = [
        coercion.coerce(each, SqlType(wanted)) if wanted else coercion.settle(each)
        for each, wanted in zip(given, overload.parameters, strict=True)
    ]
    if overload.result is None:
        first = facts(converted[0])
        return one_of(first.type.bare, [first])
    known = computed(SqlType(overload.result), [facts(each) for each in converted])
    return with_bounds(name, converted, known)


def within_group(node: exp.WithinGroup) -> Facts:
    """Describe an ordered-set aggregate, whose values are those of its ORDER BY."""
    name, key = node.this.name, node.expression.expressions[0].this
    if name in ("percentile_disc", "mode"):
        return replace(one_of(type_of(key).bare, [facts(key)]), nullable=True)
    if name == "percentile_cont" and type_of(key).is_number:
        return replace(computed(DOUBLE, [facts(key)]), nullable=True, inexact=True)
    return facts(node.this) if name in signatures.WINDOW_FUNCTIONS else Facts(type_of(key))


def _nullif(node: exp.Anonymous) -> Facts:
    coercion.make_comparable(arguments(node))
    first, second = arguments(node)
    if type_of(first).is_number and not type_of(first).is_float:
        wider = type_of(second)
        if wider.is_float or (wider.kind is Kind.DECIMAL and type_of(first).is_integer):
            return replace(coercion.unify([first, second]), nullable=True)
    may_be_empty = facts(first).may_be_empty and not (second.is_string and not second.name)
    collation = derived_from(facts(each).collation for each in (first, second))
    return replace(facts(first), nullable=True, may_be_empty=may_be_empty, collation=collation)


def _is_nullable(node: exp.Anonymous, strict: Facts) -> bool:
    name = node.name
    if name in _NEVER_NULL:
        return False
    if name in ("concat_ws", "ntile"):
        return facts(arguments(node)[0]).nullable
    if name in _NULL_ONLY_WITHOUT_VALUES:
        return facts(arguments(node)[0]).nullable or not _always_has_rows(node)
    if name in ("regexp_like", "regexp_replace", "regexp_count", "regexp_instr"):
        return strict.nullable
    if is_aggregate(node) or is_window_function(node) or name.startswith(_MAY_FIND_NOTHING):
        return True
    return strict.nullable or (name == "substring" and type_of(arguments(node)[1]).is_text)


def _always_has_rows(node: exp.Anonymous) -> bool:
    if isinstance(node.parent, exp.Filter):
        return False
    if isinstance(node.parent, exp.Window) and node.arg_key == "this":
        return not node.parent.args.get("spec")
    select = node.find_ancestor(exp.Select)
    group = select.args.get("group") if select else None
    return bool(group and group.expressions and not group.find(*GROUPING_SETS))
