"""Expressions: constants, variables, operators, `CASE`, `COLLATE` and calls."""

from __future__ import annotations

import math
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.syntax import Node, not_modelled, quoted, unwrapped
from sqlparity._simulator.tsql import operators
from sqlparity._simulator.tsql.characters import as_units
from sqlparity._simulator.tsql.collations import Label, collation_named
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions import dispatch, logic
from sqlparity._simulator.tsql.types import (
    FLOAT,
    INT,
    MAX,
    MAX_PRECISION,
    NULL,
    Scope,
    Type,
    Value,
)


def value(node: Node, scope: Scope) -> Value | None:
    """Translate anything but a column or a subquery."""
    if isinstance(node, exp.Column):
        return _variable(node, scope)
    if type(node) in operators.SYMBOLS:
        return operators.binary(node, scope)
    match node:
        case exp.Literal() | exp.National() | exp.HexString() | exp.Null():
            return _constant(node)
        case exp.Anonymous() | exp.Window() | exp.WithinGroup():
            return dispatch.call(node, scope)
        case exp.Case():
            return logic.case(node, scope)
        case exp.Neg():
            return operators.negation(node, scope)
        case exp.BitwiseNot():
            return operators.complement(node, scope)
        case exp.Collate():
            return _collated(node, scope)
        case exp.Tuple() | exp.Star() | exp.Alias() | exp.Distinct() | exp.Select():
            raise reject(102, "incorrect syntax where a single value is expected", node)
    return None


def is_variable(node: Node) -> bool:
    """Tell whether a node is `@name`, which the parser reads as a column."""
    return (
        isinstance(node, exp.Column)
        and node.name.startswith("@")
        and not node.table
        and not node.this.quoted
    )


def _variable(node: exp.Column, scope: Scope) -> Value | None:
    if not is_variable(node):
        return None
    if node.name.startswith("@@"):
        raise not_modelled(node.name, node)
    if found := scope.context.binds.get(node.name.lower()):
        return found
    raise reject(137, f"the variable {node.name} is not declared", node)


def _constant(node: Node) -> Value:
    """A whole number too large for `int` is a `numeric`, not a `bigint`."""
    if isinstance(node, exp.Null):
        return Value("NULL::integer", NULL)
    text = node.name
    if isinstance(node, exp.HexString):
        digits = "0" * (len(text[2:]) % 2) + text[2:]
        return Value(f"'\\x{digits}'::bytea", Type("varbinary", max(len(digits) // 2, 1)))
    if isinstance(node, exp.National) or node.is_string:
        return _string(text, is_unicode=isinstance(node, exp.National))
    if "e" in text.lower():
        if math.isinf(float(text)):
            raise reject(168, f"{text} is too large for a float", node)
        return Value(f"'{text}'::float8", FLOAT, text)
    whole, point, fraction = text.partition(".")
    if not point and int(text) < 2**31:
        return Value(str(int(text)), INT, str(int(text)))
    precision = max(len(whole.lstrip("0")) + len(fraction), 1)
    if precision > MAX_PRECISION:
        raise reject(1007, f"{text} has more than {MAX_PRECISION} digits", node)
    return Value(f"'{text}'::numeric", Type("numeric", precision, len(fraction)), text)


def _string(text: str, *, is_unicode: bool) -> Value:
    # A backslash at the end of a line continues the string.
    units = as_units(text.replace("\\\r\n", "").replace("\\\n", ""))
    sql = f"{quoted(units)}::text"
    text_type = Type("nvarchar" if is_unicode else "varchar", max(len(units), 1))
    if text_type.size > text_type.longest:
        text_type = replace(text_type, size=MAX)
    if not is_unicode and not units.isascii():
        sql = f"tsql.to_code_page({sql})"
    return Value(sql, text_type, units)


def _collated(node: exp.Collate, scope: Scope) -> Value:
    operand, name = expressions.value(node.this, scope), node.expression
    if not isinstance(name, exp.Var | exp.Column) or (name.find(exp.Identifier) or name).args.get(
        "quoted"
    ):
        raise reject(102, "incorrect syntax: a collation's name is not quoted", node)
    if isinstance(unwrapped(node.this), exp.Collate):
        raise reject(445, "an expression cannot have two COLLATE clauses", node)
    if not operand.type.is_text:
        raise reject(447, f"COLLATE does not apply to {operand.type.name}", node)
    collation = collation_named(name.name, Label.EXPLICIT, node)
    return replace(operand, type=replace(operand.type, collation=collation))
