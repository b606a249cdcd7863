"""Writing a long operand once, however often its function or operator needs it.

A translation may freely repeat its operands. If it has repeated a long one, it is made again with a
name in that operand's place. The name is a CTE's, which PostgreSQL works out only when it is read,
so an operand that `CASE` passes over still raises no error.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar, cast

from sqlglot import exp

from sqlparity._core.sessions import ASK
from sqlparity._simulator.common.catalog import T
from sqlparity._simulator.common.growth import LONG, copies_in
from sqlparity._simulator.common.nodes import Node, own_parts
from sqlparity._simulator.common.scopes import Clause, Operands, Scope, Value

# A value, or the SQL of a condition.
R = TypeVar("R", bound=Value[Any] | str)

_BINDING = "(WITH operand"
# Each copy of such a call is a new draw, as on a server. A subquery could make one for all rows.
_VOLATILE = ("random(", "gen_random_uuid(", "ora.random_", "nextval(", "currval(", ASK)


def translated(translate: Callable[[Node, Scope[T]], R], node: Node, scope: Scope[T]) -> R:
    """Translate an expression, and note it as an operand of the one around it."""
    key, siblings = (id(node), translate), scope.operands
    if siblings and siblings.are_given and key in siblings.found:
        given: R = siblings.found[key][1]
        return given if _is_plain(given) else translate(node, scope)
    own = scope.operands = Operands()
    try:
        result = translate(node, scope)
        if len(_sql(result)) > 2 * LONG and (repeated := _repeated(_sql(result), own)):
            if _is_plain(result) and _can_bind(_sql(result), node, scope):
                result = _bound(repeated, own, lambda: translate(node, scope))
            else:
                scope.context.growth.allow(repeated, node)
    finally:
        scope.operands = siblings
    if siblings:
        siblings.found[key] = node, result
        if not _is_plain(result):
            # What has several texts, as a time in a zone does, leaves its operands to its reader.
            siblings.found.update(own.found)
    return result


def has_binding(sql: str) -> bool:
    """Tell whether an operand has been given a name, which takes a subquery."""
    return _BINDING in sql


@contextmanager
def left_unbound(scope: Scope[T]) -> Iterator[None]:
    """Translate for a place where PostgreSQL takes no subquery."""
    scope.may_bind_operands = False
    try:
        yield
    finally:
        scope.may_bind_operands = True


def _repeated(sql: str, operands: Operands) -> dict[str, int]:
    return copies_in(sql, [_sql(each) for _, each in operands.found.values() if _is_plain(each)])


def _can_bind(sql: str, node: Node, scope: Scope[T]) -> bool:
    if not scope.may_bind_operands or any(call in sql for call in _VOLATILE):
        return False
    if scope.clause is Clause.ORDER_BY and "OVER (" in sql:
        return False  # An alias may stand for a window function.
    return not any(isinstance(part, exp.Window) for part in own_parts(node))


def _bound(repeated: dict[str, int], operands: Operands, translate: Callable[[], R]) -> R:
    names = {sql: f"operand{number}" for number, sql in enumerate(repeated, 1)}
    for key, (node, operand) in operands.found.items():
        if name := names.get(_sql(operand)):
            operands.found[key] = node, _with_sql(operand, f"(SELECT v FROM {name})")
    operands.are_given = True
    result = translate()
    tables = (f"{name} AS MATERIALIZED (SELECT {sql} AS v)" for sql, name in names.items())
    return _with_sql(result, f"(WITH {', '.join(tables)} SELECT {_sql(result)})")


def _is_plain(result: Value[Any] | str) -> bool:
    return type(result) in (Value, str)


def _sql(result: Value[Any] | str) -> str:
    return result if isinstance(result, str) else result.sql


def _with_sql(result: R, sql: str) -> R:
    return cast("R", replace(result, sql=sql) if isinstance(result, Value) else sql)
