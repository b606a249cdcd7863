"""Finding the function that a call names."""

from __future__ import annotations

from sqlglot import exp

from sqlparity._simulator.common.syntax import Node, not_modelled, only
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions import aggregates, dates, logic, numbers, text, windows
from sqlparity._simulator.tsql.functions.calls import AGGREGATES, Call, check_arity
from sqlparity._simulator.tsql.types import Scope, Value
from sqlparity._simulator.tsql.vocabulary import UNMODELLED_FUNCTIONS

_SCALARS = {**logic.FUNCTIONS, **numbers.FUNCTIONS, **text.FUNCTIONS, **dates.FUNCTIONS}


def call(node: Node, scope: Scope) -> Value:
    """Translate a call along with its `WITHIN GROUP` and `OVER` clauses."""
    window = node if isinstance(node, exp.Window) else None
    inner = node.this if window else node
    order = inner.expression if isinstance(inner, exp.WithinGroup) else None
    inner = inner.this if order else inner
    if not isinstance(inner, exp.Anonymous) or not isinstance(inner.this, str):
        raise not_modelled("this kind of call", node)
    only(inner, "this", "expressions")
    this = Call(inner.name.upper(), inner, list(inner.expressions), scope)
    if this.name in AGGREGATES:
        return aggregates.aggregate(this, order, window)
    if this.name in windows.NAMES:
        return windows.analytic(this, order, window)
    function = _SCALARS.get(this.name)
    if function is None:
        if this.name in UNMODELLED_FUNCTIONS:
            raise not_modelled(f"the function {this.name}", node)
        raise reject(195, f"'{inner.name}' is not a built-in function of SQL Server 2019", node)
    if window or order:
        raise reject(4113 if window else 10757, f"{this.name} is not an aggregate", node)
    check_arity(this, function.fewest, function.most or function.fewest)
    return function.build(this)
