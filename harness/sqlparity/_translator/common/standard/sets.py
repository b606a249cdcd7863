"""UNION, INTERSECT and EXCEPT."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.values import BPCHAR, Value, merged

QUERY_CLAUSES = ("with_", "order", "limit", "offset")


def set_operation(node: exp.Expr, scope: Scope) -> Query:
    branches = [scope.query(each) for each in members(node, scope)]
    return combined(operator_of(node), branches, node, scope)


def operator_of(node: exp.Expr) -> str:
    return node.key.upper() + ("" if node.args.get("distinct") else " ALL")


def members(node: exp.Expr, scope: Scope) -> list[exp.Expr]:
    """Return the queries that a chain of one operator joins, however long it is."""
    found, left = [], node
    while operator_of(left) == operator_of(node):
        if left is not node and any(map(left.args.get, QUERY_CLAUSES)):
            break
        scope.context.only(left, "this", "expression", "distinct", *QUERY_CLAUSES)
        found.append(left.expression)
        left = left.this
    return [left, *reversed(found)]


def combined(operator: str, branches: Sequence[Query], node: exp.Expr, scope: Scope) -> Query:
    """Join queries with a set operator, each column in its common type."""
    if len({len(each.columns) for each in branches}) > 1:
        raise scope.context.invalid(
            node, f"the sides of {operator} have different numbers of columns"
        )
    rows = _aligned(operator, branches, node, scope)
    takers = [it if it.takes(row) else it.nested() for it, row in zip(branches, rows, strict=True)]
    if any(new is not old for new, old in zip(takers, branches, strict=True)):
        rows = _aligned(operator, takers, node, scope)
    branches = [each.with_values(row) for each, row in zip(takers, rows, strict=True)]
    columns = branches[0].with_values([merged(each) for each in zip(*rows, strict=True)]).columns
    return Query(columns, operator=operator, branches=tuple(branches))


def cast(value: Value, held: SqlType) -> Value:
    spelling = "bpchar" if held == BPCHAR else str(held)
    return replace(value.wrapped("{}::{}", spelling), held=held)


def _aligned(
    operator: str, branches: Sequence[Query], node: exp.Expr, scope: Scope
) -> list[tuple[Value, ...]]:
    rules, columns = scope.rules.values, []
    for given in zip(*(each.values for each in branches), strict=True):
        values = _typed(rules.unified(given, node, scope), branches)
        columns.append(values if operator == "UNION ALL" else _as_keys(values, node, scope))
    return list(zip(*columns, strict=True))


def _typed(values: Sequence[Value], branches: Sequence[Query]) -> list[Value]:
    """PostgreSQL makes text of a bare NULL that is sorted, or that first meets only another."""
    held = merged(values).held.bare
    if held.is_text or held.kind is Kind.UNKNOWN:
        return list(values)
    is_alone = [not each.is_plain for each in branches]
    is_alone[0] |= values[1].held.kind is Kind.UNKNOWN
    return [
        cast(value, held) if (alone or value.label) and value.held.kind is Kind.UNKNOWN else value
        for value, alone in zip(values, is_alone, strict=True)
    ]


def _as_keys(values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
    """The collation of one side serves for all."""
    keys, is_collated = [], any(each.ignores_case for each in values)
    for value in values:
        given = replace(value, ignores_case=True) if is_collated else value
        key = value if value.is_null else scope.rules.values.group_key(given, node, scope)
        keys.append(value if key.text == value.text else key)
        is_collated |= keys[-1].ignores_case
    if any(key.held == BPCHAR != value.held for key, value in zip(keys, values, strict=True)):
        # One side of `text` would make `text` of the others.
        return [it if it.held.kind is Kind.CHAR else cast(it, BPCHAR) for it in keys]
    return keys
