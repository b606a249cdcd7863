"""`CAST`, `CONVERT` and their `TRY_` forms."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.tsql.functions.calls import Call
from sqlparity._simulator.tsql.types import Family, Scope, Value
from sqlparity._simulator.tsql.types.conversions import Conversion, convert
from sqlparity._simulator.tsql.types.declarations import type_named


def cast(node: exp.Cast | exp.Convert, scope: Scope) -> Value:
    """Translate an explicit conversion."""
    is_cast = isinstance(node, exp.Cast)
    parts = ("to", "this") if is_cast else ("this", "expression", "style")
    call = Call("CONVERT", node, [node.args[part] for part in parts if node.args[part]], scope)
    value, target = call.value(1), type_named(call.arguments[0], node, in_cast=True)
    if value.type.is_text and target.is_text:
        target = replace(target, collation=value.type.collation)
    style = call.constant(2) if call.has(2) else None
    if value.type == target and target.family is not Family.BINARY:
        return Value(f"{value.sql}::{target.storage}", target)
    how = Conversion(node, explicit=True, lenient=node.args["safe"], style=style)
    return convert(value, target, how)
