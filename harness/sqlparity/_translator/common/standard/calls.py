"""CASE, and the functions that every dialect has and that only choose, count or rank."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.layout import continued
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard import expressions
from sqlparity._translator.common.standard.windows import over
from sqlparity._translator.common.text import Sql, call, case, sql
from sqlparity._translator.common.values import NULL, Value, computed, derived, merged, raising

_INT, _BIGINT, _DOUBLE = SqlType(Kind.INT), SqlType(Kind.BIGINT), SqlType(Kind.DOUBLE)


def value(node: exp.Expr, scope: Scope) -> Value:
    match node:
        case exp.Case():
            return _case(node, scope)
        case exp.Window():
            function = scope.value(node.this)
            return function.written(Sql(continued(function.text, over(node, scope))))
        case exp.Anonymous() if (name := node.name.lower()) in _FUNCTIONS:
            least, most, translate = _FUNCTIONS[name]
            if not least <= len(node.expressions) <= most:
                message = f"{name.upper()} does not take {len(node.expressions)} arguments"
                raise scope.context.invalid(node, message)
            return translate(name, node, scope)
    return expressions.value(node, scope)


def chosen(
    tests: Sequence[Sql],
    results: Sequence[Value],
    node: exp.Expr,
    scope: Scope,
    subject: Sql | None = None,
) -> Value:
    """Make a CASE. It has an ELSE if there is one more result than tests."""
    results = scope.rules.values.unified(results, node, scope)
    default = results[-1] if len(results) > len(tests) else NULL
    default = replace(default, remark=remark(node.args.get("default")))
    text = case(zip(tests, results, strict=False), None if default.is_null else default, subject)
    facts = merged(results)
    return replace(facts.written(text), nullable=facts.nullable or default.is_null)


def coalesced(values: Sequence[Value], node: exp.Expr, scope: Scope) -> Value:
    values = scope.rules.values.unified(values, node, scope)
    result = merged(values).written(call("COALESCE", values))
    return replace(result, nullable=all(each.nullable for each in values))


def _case(node: exp.Case, scope: Scope) -> Value:
    branches, default = node.args["ifs"], node.args.get("default")
    nodes = [*(each.args["true"] for each in branches), *([default] if default else [])]
    results = [scope.value(each) for each in nodes]
    subject = None
    if node.this:
        values = [scope.value(each.this) for each in (node, *branches)]
        subject, *tests = scope.rules.values.comparable(values, node, scope)
    else:
        tests = [scope.condition(each.this) for each in branches]
    tests = [replace(it, remark=remark(each)) for it, each in zip(tests, branches, strict=True)]
    return chosen(tests, results, node, scope, subject)


def _arguments(node: exp.Expr, scope: Scope) -> list[Value]:
    return [scope.value(each) for each in node.expressions]


def _coalesce(_: str, node: exp.Expr, scope: Scope) -> Value:
    return coalesced(_arguments(node, scope), node, scope)


def _nullif(_: str, node: exp.Expr, scope: Scope) -> Value:
    given = _arguments(node, scope)
    left, right = scope.rules.values.comparable(given, node, scope)
    # PostgreSQL's NULLIF gives its first operand in the type in which it compared them.
    is_wider = left.held.kind is Kind.DECIMAL and right.held.is_integer
    is_alike = left.held.is_integer and right.held.is_integer
    keeps_type = is_wider or is_alike or right.held.kind in (left.held.kind, Kind.UNKNOWN)
    if left.text == given[0].text and keeps_type:
        return derived(call("NULLIF", [left, right]), [left, right], left.type, left.held, True)
    text = case([(sql("{} = {}", left, right), NULL)], given[0])
    return replace(given[0].written(text), nullable=True)


def _aggregated(node: exp.Expr, scope: Scope) -> tuple[Value, bool]:
    """Return an aggregate's only argument, and whether it says DISTINCT."""
    argument = node.expressions[0]
    if not isinstance(argument, exp.Distinct):
        return scope.value(argument), False
    if len(argument.expressions) > 1:
        raise scope.context.invalid(node, "DISTINCT takes one value here")
    return scope.value(argument.expressions[0]), True


def _count(_: str, node: exp.Expr, scope: Scope) -> Value:
    rules, text = scope.rules.values, Sql("count(*)")
    if not isinstance(node.expressions[0], exp.Star):
        counted, is_distinct = _aggregated(node, scope)
        if is_distinct and isinstance(node.parent, exp.Window) and node.arg_key == "this":
            instead = "count in a grouped subquery, and join that"
            raise scope.context.refuse(node, "PostgreSQL has no DISTINCT in a window", instead)
        if is_distinct:
            counted = rules.comparable([counted, counted], node, scope)[0]
        text = sql("count(DISTINCT {})" if is_distinct else "count({})", counted)
    return derived(text, (), rules.count_type, _BIGINT)


def _extreme(name: str, node: exp.Expr, scope: Scope) -> Value:
    rules = scope.rules.values
    key = rules.group_key(rules.settled(_aggregated(node, scope)[0], node, scope), node, scope)
    if key.held.kind in (Kind.UUID, Kind.BYTEA):
        reason = f"PostgreSQL has no {name.upper()} of {key.held}"
        raise scope.context.refuse(node, reason, "convert the value to text first")
    if key.held.kind is Kind.BOOLEAN:
        name = "bool_and" if name == "min" else "bool_or"
    return replace(key.written(call(name, [key])), nullable=True)


def _rank(name: str, node: exp.Expr, scope: Scope) -> Value:
    rules, arguments = scope.rules.values, _arguments(node, scope)
    text = call(name, [_integer(each) for each in arguments])
    if name in ("percent_rank", "cume_dist"):
        return derived(text, (), rules.fraction_type, _DOUBLE)
    return derived(text, arguments, rules.rank_type, _INT if arguments else _BIGINT)


def _grouping(_: str, node: exp.Expr, scope: Scope) -> Value:
    text = call("GROUPING", _arguments(node, scope))
    return derived(text, (), scope.rules.values.count_type, _INT)


def _of_another_row(name: str, node: exp.Expr, scope: Scope) -> Value:
    rules = scope.rules.values
    first, *rest = _arguments(node, scope)
    result = first = rules.settled(first, node, scope)
    if len(rest) == 2:
        first, rest[1] = rules.unified([first, rest[1]], node, scope)
        is_integer = first.held.is_integer and result.held.is_integer
        is_kept = first.type.name == result.type.name or (
            first.held.is_text and result.held.is_text
        )
        if not is_integer and not is_kept:
            reason = f"the default of {name.upper()} is of another type than its value"
            raise scope.context.refuse(node, reason, "cast the default")
        result = merged([first, rest[1]])
    arguments = [first, *map(_offset, rest[:1]), *rest[1:]]
    return replace(result.written(call(name, arguments)), nullable=True)


def _offset(count: Value) -> Value:
    """PostgreSQL would look the other way."""
    count = _integer(count)
    if isinstance(count.constant, int) and count.constant >= 0:
        return count
    return raising(count, sql("{} < 0", count), "an offset is negative")


def _integer(count: Value) -> Value:
    if count.held.kind in (Kind.SMALLINT, Kind.INT) or isinstance(count.constant, int):
        return count
    template = "trunc({})::integer" if count.held.kind is Kind.DECIMAL else "{}::integer"
    return computed(template, count, type=count.type, held=_INT)


_RANKS = ("row_number", "rank", "dense_rank", "percent_rank", "cume_dist")
# The least and the most arguments of each.
_FUNCTIONS: dict[str, tuple[int, int, Callable[[str, exp.Expr, Scope], Value]]] = {
    "coalesce": (2, sys.maxsize, _coalesce),
    "nullif": (2, 2, _nullif),
    "count": (1, 1, _count),
    "grouping": (1, 1, _grouping),
    "grouping_id": (1, 31, _grouping),
    "ntile": (1, 1, _rank),
    "nth_value": (2, 2, _of_another_row),
    **dict.fromkeys(("min", "max"), (1, 1, _extreme)),
    **dict.fromkeys(_RANKS, (0, 0, _rank)),
    **dict.fromkeys(("lag", "lead"), (1, 3, _of_another_row)),
    **dict.fromkeys(("first_value", "last_value"), (1, 1, _of_another_row)),
}
