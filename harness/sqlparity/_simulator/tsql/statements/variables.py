"""`DECLARE` and `SET`. A variable lives in a setting of the PostgreSQL session, '' being NULL."""

from collections.abc import Iterator

from sqlparity._simulator.common import expressions, queries
from sqlparity._simulator.common.catalog import storage_name
from sqlparity._simulator.common.nodes import Node, Place, not_modelled
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.expressions import dispatch
from sqlparity._simulator.tsql.statements.trees import declared_type, tree
from sqlparity._simulator.tsql.types import Action, Scope, Type, Value
from sqlparity._simulator.tsql.types.conversions import implicitly
from sqlparity._syntax.statements import Assign, Declare, Expression, Unparsed


def declare(statement: Declare, scope: Scope) -> Iterator[Action]:
    """Translate `DECLARE`, adding its variables to the binds of the batch."""
    for variable in statement.variables:
        if isinstance(variable, Unparsed):
            kind = "a table variable" if variable.words.startswith("@") else "a cursor"
            raise not_modelled(kind, variable)
        key = variable.name.text.lower()
        if key in scope.context.binds:
            raise reject(134, f"the variable {variable.name.text} is declared twice", variable)
        value_type = declared_type(variable.type)
        initial = _expression(variable.value, value_type, scope) if variable.value else "NULL"
        yield Action(f"SELECT {_store(key, initial)}")
        stored = f"substr(NULLIF(current_setting({_setting(key)}), ''), 2)"
        scope.context.binds[key] = Value(f"(SELECT {stored}::{value_type.storage})", value_type)


def assign(statement: Assign, scope: Scope) -> Action:
    """Translate `SET` of a variable."""
    name = statement.name.text
    value = _expression(statement.value, _type_of(name, statement.name, scope), scope)
    return Action(f"SELECT {_store(name, value)}")


def select_into(node: Node, scope: Scope) -> Action:
    """Translate a select that assigns variables. They keep the values of its last row, if any."""
    names = [f"@{item.this.name}" for item in node.expressions]
    node.set("expressions", [item.expression for item in node.expressions])
    rows = queries.query(node, scope)
    if any(_setting(name) in rows.sql for name in names):
        raise not_modelled("a select that reads a variable that it assigns", node)
    stores = [
        _store(name, implicitly(value, _type_of(name, node, scope), node).sql)
        for name, value in zip(names, rows.values(), strict=True)
    ]
    return Action(f"SELECT {', '.join(stores)} FROM ({rows.sql}) q")


def _type_of(name: str, place: Place, scope: Scope) -> Type:
    found = dispatch.variable(name, place, scope)
    if _setting(name) not in found.sql:
        raise not_modelled(f"assigning to the parameter {name}")
    return found.type


def _expression(written: Expression, target: Type, scope: Scope) -> str:
    """Unlike a column, a variable cuts text short without complaint."""
    node = tree(written)
    with scope.reading(Clause.SET):
        return implicitly(expressions.value(node, scope), target, node).sql


def _setting(name: str) -> str:
    return f"'tsql.{storage_name(name.lower())}'"


def _store(name: str, sql: str) -> str:
    return f"set_config({_setting(name)}, COALESCE('=' || {sql}::text, ''), false)"
