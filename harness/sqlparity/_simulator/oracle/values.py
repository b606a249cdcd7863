"""Expressions that give a value: each kind of node, and the function that translates it."""

from __future__ import annotations

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.common.syntax import Node, not_modelled, only, unwrapped
from sqlparity._simulator.oracle import (
    aggregates,
    analytics,
    choices,
    conversion_functions,
    date_functions,
    hierarchy,
    literals,
    number_functions,
    operators,
    regexps,
    text_functions,
    types,
)
from sqlparity._simulator.oracle.calls import Call, Function, check_arity
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.parsing import call_name
from sqlparity._simulator.oracle.pseudocolumns import PSEUDOCOLUMN
from sqlparity._simulator.oracle.types import Kind, Scope, Type, Value

_OPERATORS: dict[type[Node], str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}


def value(node: Node, scope: Scope) -> Value | None:
    """Translate an expression, or leave a plain column or a subquery to the caller."""
    if type(node) in _OPERATORS:
        left, right = (expressions.value(side, scope) for side in (node.this, node.expression))
        return operators.arithmetic(left, _OPERATORS[type(node)], right, node)
    match node:
        case exp.Column():
            return _select_alias(node, scope) if scope.clause is Clause.ORDER_BY else None
        case exp.Literal():
            return (literals.text if node.is_string else literals.number)(node.this, node)
        case exp.National():
            return literals.text(node.this, node, national=True)
        case exp.Null():
            return Value("NULL::text", types.NULL, "")
        case exp.Neg():
            return operators.negate(expressions.value(node.this, scope), node)
        case exp.DPipe():
            return operators.concatenate(_concatenated(node, scope), node)
        case exp.Case():
            return choices.case(node, scope)
        case exp.Window():
            return analytics.analytic(node, scope)
        case exp.WithinGroup():
            return aggregates.aggregate(node, scope)
        case exp.Anonymous():
            return _call(node, scope)
        case exp.Tuple() | exp.Alias() | exp.Concat():
            raise ora(907, node)
    return None


def _concatenated(node: Node, scope: Scope) -> list[Value]:
    """Return the operands of a chain, stopping at any part that may be a key of `GROUP BY`."""
    operands = [node.expression]
    while isinstance(node.this, exp.DPipe) and exp.DPipe not in scope.groups.key_kinds:
        node = node.this
        operands.append(node.expression)
    return [expressions.value(operand, scope) for operand in (node.this, *reversed(operands))]


def _select_alias(node: exp.Column, scope: Scope) -> Value | None:
    """Translate an alias within a sort key, where PostgreSQL would see only columns."""
    select = node.parent_select
    if node.table or node.is_star or select is None:
        return None
    key = scope.key_of(node.this)
    for item in select.expressions:
        if isinstance(item, exp.Alias) and scope.key_of(item.args["alias"]) == key:
            column = scope.try_column(node)
            with scope.reading(Clause.SELECT):
                if column and expressions.fingerprint(item.this, scope) != column[1].sql:
                    raise not_modelled(f"{key} as both an alias and a column in a sort key", node)
                return expressions.value(item.this, scope)
    return None


def _call(node: exp.Anonymous, scope: Scope) -> Value:
    only(node, "this", "expressions")
    name = call_name(node)
    if PSEUDOCOLUMN in node.meta:
        known: Value = node.meta[PSEUDOCOLUMN]
        return expressions.column_in_clause(scope, known, node)
    if name in FUNCTIONS:
        return _function(name, node, scope)
    if name == "#BIND":
        return _bind(node, scope)
    if name == "#ROWID":
        return _rowid(node, scope)
    if aggregates.is_aggregate(name) or analytics.is_analytic(name):
        return aggregates.aggregate(node, scope)
    if name in ("REGEXP_LIKE", "LNNVL"):
        raise scope.rules.fault(Fault.PREDICATE_AS_VALUE, node, name)
    if name in hierarchy.CALLS and not any(s.args.get("connect") for s in _selects_around(node)):
        raise ora(1788, node)
    if name.startswith("#") or name in hierarchy.CALLS:
        raise not_modelled(f"{name.lstrip('#').replace('OUTER', '(+)')} in this place", node)
    raise ora(904, node, f'"{name}"')


def _selects_around(node: Node) -> list[exp.Select]:
    select = node.parent_select
    return [select, *_selects_around(select)] if select else []


def _function(name: str, node: exp.Anonymous, scope: Scope) -> Value:
    function, arguments = FUNCTIONS[name], node.expressions
    check_arity(name, len(arguments), function.fewest, function.most, node)
    if any(isinstance(argument, exp.Distinct) for argument in arguments):
        raise ora(30482, node)
    if name in ("TRUNC", "FLOOR", "CEIL") and len(arguments) == 1:
        quotient = unwrapped(arguments[0])
        if isinstance(quotient, exp.Div) and exp.Div not in scope.groups.key_kinds:
            return _rounded_quotient(name, quotient, scope)
    return function.translate(Call(name, node, [expressions.value(a, scope) for a in arguments]))


def _rounded_quotient(name: str, node: exp.Div, scope: Scope) -> Value:
    dividend, divisor = (expressions.value(side, scope) for side in (node.this, node.expression))
    return number_functions.whole_quotient(name, dividend, divisor) or FUNCTIONS[name].translate(
        Call(name, node, [operators.arithmetic(dividend, "/", divisor, node)])
    )


def _round_or_trunc(call: Call) -> Value:
    if call.kind(0) in types.MOMENTS:
        return date_functions.round_or_trunc(call)
    return number_functions.round_or_trunc(call)


def _bind(node: exp.Anonymous, scope: Scope) -> Value:
    name = node.expressions[0].name
    bound = scope.context.binds.get(name.upper())
    if bound is None:
        raise ora(1008, node, f":{name}")
    return bound


def _rowid(node: exp.Anonymous, scope: Scope) -> Value:
    table = node.expressions[0].name
    for owner in scope.outwards():
        found = [source for source in owner.sources if table in ("", source.key)]
        if len(found) > 1:
            raise ora(918, node, "ROWID")
        if found and not found[0].relation.is_table:
            raise not_modelled("the ROWID of a view or a subquery", node)
        if found:
            rowid = Value(f"{found[0].alias}.ctid", Type(Kind.ROWID))
            return expressions.column_in_clause(owner, rowid, node)
    raise ora(904, node, f"{table}.ROWID")


FUNCTIONS = {
    **dict.fromkeys(("ROUND", "TRUNC"), Function(1, 2, _round_or_trunc)),
    **choices.FUNCTIONS,
    **conversion_functions.FUNCTIONS,
    **date_functions.FUNCTIONS,
    **number_functions.FUNCTIONS,
    **regexps.FUNCTIONS,
    **text_functions.FUNCTIONS,
}
