"""Aggregate functions, over a group or over a window (sqlrf/Aggregate-Functions.html)."""

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions, grouping
from sqlparity._simulator.common.nodes import Node, call_name, not_modelled
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.oracle import types
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.functions import json_building, ordered_sets
from sqlparity._simulator.oracle.functions.calls import MANY, Call, check_arity
from sqlparity._simulator.oracle.functions.ordered_sets import Gather, Written, without_repeats
from sqlparity._simulator.oracle.types import Kind, Scope, Type, Value
from sqlparity._simulator.oracle.types.conversions import convert, refuse_lobs
from sqlparity._syntax.oracle.calls import JOINED_CLOB, JOINED_TEXT

_SPREADS = ("STDDEV", "STDDEV_POP", "STDDEV_SAMP", "VARIANCE", "VAR_POP", "VAR_SAMP")
_PLAIN = ("COUNT", "SUM", "AVG", "MIN", "MAX", *_SPREADS)
_TAKE_DISTINCT = ("COUNT", "SUM", "AVG", "MIN", "MAX", "LISTAGG", "STDDEV", "VARIANCE")
_PERCENTILES = ("PERCENTILE_CONT", "PERCENTILE_DISC")
_REGRESSIONS = ("SLOPE", "INTERCEPT", "COUNT", "R2", "AVGX", "AVGY", "SXX", "SYY", "SXY")
_OF_PAIRS = ("CORR", "COVAR_POP", "COVAR_SAMP", *(f"REGR_{name}" for name in _REGRESSIONS))
_HYPOTHETICAL = ("RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST")
_CHOOSING = ("ANY_VALUE", "STATS_MODE")
_GROUPINGS = ("GROUPING", "GROUPING_ID")
_ARITY = {
    **dict.fromkeys(
        (*_PLAIN, *_PERCENTILES, *_CHOOSING, "MEDIAN", *json_building.AGGREGATES), (1, 1)
    ),
    **dict.fromkeys(_OF_PAIRS, (2, 2)),
    **dict.fromkeys((JOINED_CLOB, JOINED_TEXT), (1, MANY)),
    "LISTAGG": (1, 2),
}


def is_aggregate(name: str) -> bool:
    """Tell whether a call's name is that of an aggregate."""
    return name in _ARITY or name in _GROUPINGS


def gathers_groups(node: Node) -> bool:
    """Tell whether a node calls an aggregate that has no `OVER`."""
    whole = node.parent if isinstance(node.parent, exp.WithinGroup) else node
    is_windowed = isinstance(whole.parent, exp.Window) and whole.arg_key == "this"
    is_hypothetical = whole is not node and call_name(node) in _HYPOTHETICAL
    return (is_aggregate(call_name(node)) or is_hypothetical) and not is_windowed


def aggregate(node: Node, scope: Scope) -> Value:
    """Translate an aggregate over the groups of a select."""
    written = Written(node)
    if written.name in _GROUPINGS:
        return Value(f"{grouping.grouping_bits(written.arguments, scope)}::numeric", types.COUNT)
    if written.name in _HYPOTHETICAL and written.order is not None and not written.keep:
        _check_place(node, scope)
        return ordered_sets.hypothetical_rank(written, written.order.expressions, scope)
    if written.name not in _ARITY:
        if written.order is not None:
            raise not_modelled(f"{written.name} with WITHIN GROUP or KEEP", node)
        raise ora(30484, node, written.name)
    if any(map(_holds_an_aggregate, filter(None, (*written.arguments, written.order)))):
        return _over_the_groups(written, scope)
    _check_place(node, scope)
    with scope.reading(Clause.AGGREGATE):
        return translate(written, lambda *call: scope.groups.output(_call(*call)), scope)


def _check_place(node: Node, scope: Scope) -> None:
    owners = grouping.column_owners(node, scope)
    if owners and scope not in owners:
        # The standard gives it to the outer query, and the manual does not say that Oracle does.
        raise not_modelled("an aggregate that reads only columns of an outer query", node)
    grouping.aggregate_owner(node, scope)


def _call(name: str, arguments: str, order: str) -> str:
    return f"{name}({arguments} {order})"


def _holds_an_aggregate(node: Node) -> bool:
    parts = node.walk(prune=lambda part: isinstance(part, exp.Query | exp.Window))
    return any(is_aggregate(call_name(part)) for part in parts)


def _over_the_groups(written: Written, scope: Scope) -> Value:
    """Translate the outer of two nested aggregates, which gathers the groups themselves."""
    select = written.node.parent_select
    if scope.clause is not Clause.SELECT or select is None:
        raise ora(935 if scope.clause.sees_groups else 934, written.node)
    if not select.args.get("group"):
        raise ora(978, written.node)
    result = translate(written, _call, scope)
    # In the subquery that names an operand, this call would gather that subquery's one row.
    scope.may_bind_operands = False
    return result


def translate(written: Written, gather: Gather, scope: Scope) -> Value:
    """Translate an aggregate, given the way to gather its rows."""
    name, node = written.name, written.node
    if name in json_building.AGGREGATES:
        return json_building.aggregate(node, gather, scope)
    check_arity(name, len(written.arguments), *_ARITY[name], node)
    if written.distinct and name not in _TAKE_DISTINCT:
        raise not_modelled(f"{name} with DISTINCT", node)
    if name == "COUNT" and isinstance(written.arguments[0], exp.Star):
        arguments = [Value("1", types.COUNT)]
    else:
        arguments = expressions.values(written.arguments, scope)
    call = Call(name, node, arguments)
    if name == "LISTAGG":
        return ordered_sets.listagg(written, call, gather, scope)
    if name in (JOINED_CLOB, JOINED_TEXT):
        return ordered_sets.text_of_elements(written, call, gather, scope)
    refuse_lobs(arguments, node)
    if name in _PERCENTILES or name == "MEDIAN":
        return ordered_sets.percentile(written, call, gather, scope)
    if written.order is not None and not written.keep:
        raise ora(923, node, f"{name} takes no WITHIN GROUP")
    if name in _OF_PAIRS:
        return _of_pairs(call, gather)
    # The library's `_in` functions aggregate an array.
    if written.keep:
        kept = _kept(written, gather, scope)
        return _plain(call, lambda function, sql: f"ora.{function}_in({kept(sql)})")
    if written.distinct and isinstance(node.parent, exp.Window):
        return _plain(call, lambda name, sql: f"ora.{name}_in({without_repeats(sql, gather)})")
    prefix = "DISTINCT " if written.distinct else ""
    return _plain(call, lambda function, sql: gather(function, prefix + sql, ""))


def _plain(call: Call, apply: Callable[[str, str], str]) -> Value:
    if call.name == "COUNT":
        return Value(f"{apply('count', call.arguments[0].sql)}::numeric", types.COUNT)
    if call.name in _CHOOSING:
        values = apply("array_agg", call.arguments[0].sql)
        return Value(f"ora.{call.name}({values})", call.arguments[0].type.computed())
    if call.name in ("MIN", "MAX"):
        return Value(apply(call.name, call.arguments[0].sql), call.arguments[0].type.computed())
    [number] = call.numbers()
    is_decimal, result = number.type.kind is Kind.NUMBER, Type(number.type.kind)
    if call.name in _SPREADS:
        return Value(_spread(call.name, number, apply), result)
    if not is_decimal:
        return Value(f"{apply(call.name, number.sql)}::{result.postgres}", result)
    total = apply("sum", number.sql)
    if call.name == "AVG":
        return Value(f"ora.divide({total}, {apply('count', number.sql)}::numeric)", result)
    if number.type.is_whole:
        return Value(total, types.WHOLE)
    return Value(f"ora.fit({total})", replace(result, scale=number.type.scale))


def _spread(name: str, number: Value, apply: Callable[[str, str], str]) -> str:
    is_decimal = number.type.kind is Kind.NUMBER
    sql = apply(name, f"ora.widen({number.sql})" if is_decimal else number.sql)
    if name in ("STDDEV", "VARIANCE"):  # These two are 0 for one row.
        sql = f"CASE WHEN {apply('count', number.sql)} = 1 THEN 0 ELSE {sql} END"
    return f"ora.fit({sql})" if is_decimal else f"{sql}::{number.type.postgres}"


def _of_pairs(call: Call, gather: Gather) -> Value:
    """These are computed in double precision, so a `NUMBER` is right to 15 digits only."""
    numbers = call.numbers()
    operands = ", ".join(convert(number, types.DOUBLE, call.node).sql for number in numbers)
    result = types.COUNT if call.name == "REGR_COUNT" else Type(numbers[0].type.kind)
    return Value(f"{gather(call.name, operands, '')}::{result.postgres}", result)


def _kept(written: Written, gather: Gather, scope: Scope) -> Callable[[str], str]:
    """sqlrf/FIRST.html"""
    if written.order is None or written.distinct or written.name in (*_SPREADS, *_CHOOSING):
        raise not_modelled(f"this form of {written.name} with KEEP", written.node)
    order = grouping.sort_items(written.order, scope)
    keys = [expressions.value(item.this, scope) for item in written.order.expressions]
    ranks, is_last = gather("array_agg", row_key(keys), order), written.keep == "LAST"
    return lambda sql: f"ora.keep({gather('array_agg', sql, order)}, {ranks}, {is_last})"


def row_key(values: list[Value]) -> str:
    """Return text that is equal for equal rows, NULLs included."""
    cells = [f"trim_scale({v.sql})" if v.type.kind is Kind.NUMBER else v.sql for v in values]
    return f"ROW({', '.join(cells)})::text"
