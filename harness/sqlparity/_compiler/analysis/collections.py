"""Which rows and elements come in an order that the ports keep. For the rest, any is right."""

import re
from itertools import filterfalse
from typing import TypeGuard

from sqlglot import exp

from sqlparity._compiler.analysis.origins import Origins
from sqlparity._compiler.frontend.types.arrays import written_value
from sqlparity._compiler.frontend.types.calls import arguments, call_name, is_distinct, sort_keys
from sqlparity._compiler.frontend.types.constants import number_of
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.frontend.types.signatures import COLLECTORS
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.queries.sorting import lone_source
from sqlparity._compiler.trees import from_items, has_any
from sqlparity._syntax.queries.walks import nodes_of, own_nodes

# Ends the search in a recursive query.
_MOST_STEPS = 20


def is_in_any_order(values: list[exp.Expr], origins: Origins) -> bool:
    """Say whether a column that takes these values has arrays, none of which has an order."""
    has_arrays = False
    for _ in range(_MOST_STEPS + 1):
        # Many paths may lead to one value.
        found = {id(it): it for it in (each.unalias().unnest() for each in values)}
        values = []
        for value in filterfalse(_is_empty, found.values()):
            if _collects_in_any_order(value):
                has_arrays = True
            elif choices := _choices(value, origins):
                values += choices
            else:
                return False
    return has_arrays and not values


def _is_empty(value: exp.Expr) -> bool:
    return isinstance(value, exp.Null) or written_value(value) in ("{}", "[]", [])


def _collects_in_any_order(value: exp.Expr) -> bool:
    if call_name(value) in COLLECTORS:
        is_sorted = bool(sort_keys(value)) or is_distinct(value)
        select = value.parent_select
        return not (is_sorted or (select and reads_in_order(select)))
    query = value.expressions[0] if isinstance(value, exp.Array) else None
    return isinstance(query, exp.Query) and not _gives_in_order(query)


def reads_in_order(select: exp.Select) -> bool:
    """Tell whether a SELECT reads nothing, or one function or query whose rows have an order."""
    items = from_items(select)
    if len(items) != 1:
        return not items
    if source := lone_source(select):
        return _gives_in_order(source)
    call = items[0].this
    if call_name(call) == "generate_series":
        return is_descending(call) is not None
    return returns_rows(call)


def _gives_in_order(query: exp.Expr) -> bool:
    return has_any(query, "order") or (passes_order_on(query) and reads_in_order(query))


def passes_order_on(query: exp.Expr) -> TypeGuard[exp.Select]:
    """Tell whether a query gives a row for each that it reads, as they come."""
    if not isinstance(query, exp.Select) or has_any(query, "order", "distinct"):
        return False
    calls = [node for each in query.expressions for node in own_nodes(each) if returns_rows(node)]
    series = (each for each in calls if call_name(each) == "generate_series")
    is_nested = any(returns_rows(inner) for each in calls for inner in list(own_nodes(each))[1:])
    if calls and (from_items(query) or is_nested or None in map(is_descending, series)):
        return False
    return not (scopes.is_grouped(query) or scopes.windows_of(query))


def is_descending(series: exp.Expr) -> bool | None:
    """Tell the direction of a `generate_series`, if its step shows it."""
    step = series.expressions[2] if series.expressions[2:] else exp.Literal.number(1)
    if (number := number_of(step)) is not None:
        return number < 0
    # An interval, which goes back if it has a minus or "ago".
    literals = [each.name.lower() for each in nodes_of(step, exp.Literal)]
    is_plain = len(literals) == 1 and not step.find(exp.Binary, exp.Neg, exp.Case, exp.Anonymous)
    return False if is_plain and not re.search("-|ago", literals[0]) else None


def _choices(value: exp.Expr, origins: Origins) -> list[exp.Expr]:
    if isinstance(value, exp.Column | exp.Query):
        return origins.definitions_of(value)
    if isinstance(value, exp.Case):
        results = [*(each.args["true"] for each in value.args["ifs"]), value.args.get("default")]
        return list(filter(None, results))
    if isinstance(value, exp.Cast | exp.Filter):
        return [value.this]
    if call_name(value) in ("array_remove", "array_replace", "to_json", "to_jsonb"):
        return value.expressions[:1]
    return arguments(value) if call_name(value) == "coalesce" else []
