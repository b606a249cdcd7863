"""Where the ICU collation of a text decides something, and the uses of one that no rule ports."""

from collections.abc import Iterable, Iterator, Sequence

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import (
    EXTREMES,
    ORDERINGS,
    compared,
    is_text,
    usual_name,
)
from sqlparity._compiler.analysis.keys import fields_of, matched_by, sorted_by
from sqlparity._compiler.collations import Collation, Rules, derived_from
from sqlparity._compiler.facts import Facts, facts, has_facts, type_of
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.trees import branches, is_assignment
from sqlparity._syntax.queries.walks import top_down

# What these give does not depend on the collation, or `rewrite/caseless/` writes them out.
_PORTED = """
ascii bit_length btrim coalesce concat concat_ws convert_to count decode first_value format greatest
grouping lag last_value lead least left length lower lpad ltrim max md5 min nth_value nullif
num_nonnulls num_nulls octet_length overlay repeat reverse right rpad rtrim string_agg substr
to_char to_date to_json to_jsonb to_number to_timestamp translate upper json_agg jsonb_agg
json_build_array jsonb_build_array json_build_object jsonb_build_object
"""
_PORTED_CALLS = frozenset(_PORTED.split())
# These search by bytes under a collation that minds case.
_SEARCHES = ("strpos", "replace", "split_part", "starts_with")
_REGEXPS = (exp.SimilarTo, exp.RegexpLike, exp.RegexpILike)
_BINARY = 'add COLLATE "C", with lower() or ILIKE to ignore case'


def has_icu_text(values: Iterable[Facts]) -> bool:
    """Tell whether any of the values is under an ICU collation."""
    return any(known.collation.is_icu for known in values)


def collation_of(values: Iterable[exp.Expr]) -> Collation:
    """Return the collation of an operation on values, some of which may be a query's columns."""
    return derived_from(_as_operand(each) for each in values if has_facts(each))


def _as_operand(value: exp.Expr) -> Collation:
    """A COLLATE has no more force than a column's in a subquery, or as the subject of CASE."""
    is_subject = isinstance(value.parent, exp.Case) and value.arg_key == "this"
    collation = facts(value).collation
    return collation.implicit if is_subject or isinstance(value, exp.Alias) else collation


def is_caseless(*values: exp.Expr) -> bool:
    """Tell whether values are compared without regard to case."""
    return collation_of(values).is_caseless


def is_ordering(node: exp.Expr) -> bool:
    """Tell a comparison that needs the order of its operands."""
    return isinstance(node, ORDERINGS) or call_name(node) in EXTREMES


def queries_compared(node: exp.Expr) -> list[exp.Expr]:
    """List the query whose rows a comparison looks at, if it has one."""
    sides = (each for each in (node.this, node.expression) if isinstance(each, exp.Subquery))
    rows: list[exp.Expr] = [each for each in sides if len(each.selects) > 1]
    return [query] if (query := compared_query(node)) else rows


def compared_together(node: exp.Expr) -> list[Sequence[exp.Expr]]:
    """List the operands of a comparison, field by field. A query's are its projections."""
    if not (values := compared(node)) or is_assignment(node):
        return []
    queries = queries_compared(node)
    rows = [fields_of([each]) for each in values if not any(each is query for query in queries)]
    rows += [select.expressions for query in queries for select in branches(query)]
    return list(zip(*rows, strict=False))


def keys_of(node: exp.Expr) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """List the texts that a query groups or tells apart, and those that it sorts."""
    if not isinstance(node, exp.Select | exp.SetOperation):
        return [], []
    return list(filter(is_text, matched_by(node))), list(filter(is_text, sorted_by(node)))


def unported_uses(tree: exp.Expr) -> Iterator[tuple[exp.Expr, str, str]]:
    """Yield each use that must be refused, with the reason and what to write instead."""
    for node in top_down(tree):
        matched, ordered = keys_of(node)
        columns = compared_together(node)
        for values in (*columns, *([key] for key in (*matched, *ordered))):
            if collation_of(values).rules is Rules.MIXED:
                yield values[0], "texts of different collations meet here", "add a COLLATE"
        for first, *others in columns:
            is_in_pairs = call_name(node) not in EXTREMES and not queries_compared(node)
            if is_in_pairs and len({is_caseless(first, other) for other in others}) > 1:
                yield node, "these comparisons differ in collation", "give the first a COLLATE"
            if is_ordering(node) and collation_of([first, *others]).rules is Rules.ICU:
                yield node, "an ICU collation that minds case is ported only in ORDER BY", _BINARY
        if what := _unported_operation(node):
            yield node, f"{what} is not ported under an ICU collation", _BINARY


def _unported_operation(node: exp.Expr) -> str:
    if isinstance(node, exp.WithinGroup):
        keys = (each.this for each in node.expression.expressions)
        return "WITHIN GROUP" * any(collation_of([key]).is_icu for key in keys)
    if isinstance(node, exp.Distinct):
        is_counted = call_name(node.parent) in ("count", "min", "max")
        return "DISTINCT in an aggregate" * (is_caseless(*node.expressions) and not is_counted)
    if not has_facts(node):
        return ""
    name = usual_name(node)
    operands = arguments(node) if name else list(node.iter_expressions())
    if isinstance(node, exp.Array) and isinstance(operands and operands[0], exp.Query):
        operands = branches(operands[0])[0].expressions
    collation = collation_of(operands)
    if not collation.is_icu:
        return ""
    if type_of(node).element or any(type_of(e).is_carried for e in operands if has_facts(e)):
        return "an array or JSON" * (name not in _PORTED_CALLS)
    if isinstance(node, _REGEXPS) or (name == "substr" and is_text(operands[1])):
        return "a regular expression"
    if isinstance(node, exp.Like | exp.ILike) or name in _SEARCHES:
        return (name or node.key.upper()) * (collation.rules is not Rules.ICU)
    if name in ("lower", "upper") and collation.rules is Rules.MIXED:
        return f"{name}() of texts of different collations"

    return f"{name}()" * bool(name and name not in _PORTED_CALLS)
