"""`DECLARE` and `SET`. A variable lives in a setting of the PostgreSQL session, '' being NULL."""

from __future__ import annotations

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import expressions, queries
from sqlparity._simulator.common.catalog import storage_name
from sqlparity._simulator.common.model import Action
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.common.syntax import Node, not_modelled
from sqlparity._simulator.common.tokens import Cursor, place_of, word
from sqlparity._simulator.tsql.conversions import implicitly
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.reading import read
from sqlparity._simulator.tsql.table_bodies import read_type
from sqlparity._simulator.tsql.types import Scope, Type, Value
from sqlparity._simulator.tsql.values import is_variable
from sqlparity._simulator.tsql.vocabulary import words

# Options that either are on already or change no answer.
_HARMLESS_ON = words("""
    NOCOUNT XACT_ABORT ANSI_NULLS ANSI_PADDING ANSI_WARNINGS ARITHABORT CONCAT_NULL_YIELDS_NULL
    QUOTED_IDENTIFIER
""")


def declare(cursor: Cursor, scope: Scope, declared: dict[str, Value]) -> Iterator[Action[Type]]:
    """Translate `DECLARE`, adding its variables to `declared`."""
    while True:
        name = cursor.take()
        key = name.text.lower()
        if not key.startswith("@"):
            raise NotModelledError("a cursor", place_of(name))
        if key in declared:
            raise reject(134, f"the variable {name.text} is declared twice", name)
        cursor.accept("AS")
        if cursor.peek() == "TABLE":
            raise NotModelledError("a table variable", place_of(name))
        value_type = read_type(cursor)
        initial = _expression(cursor, value_type, scope) if cursor.accept("=") else "NULL"
        yield Action(f"SELECT {_store(key, initial)}")
        stored = f"substr(NULLIF(current_setting({_setting(key)}), ''), 2)"
        declared[key] = Value(f"(SELECT {stored}::{value_type.storage})", value_type)
        if not cursor.accept(","):
            cursor.expect_end()
            return


def set_one(cursor: Cursor, scope: Scope) -> Iterator[Action[Type]]:
    """Translate `SET`, of a variable or of an option."""
    name = cursor.take()
    if name.text.startswith("@"):
        target = _type_of(name.text, name, scope)
        cursor.expect("=")
        yield Action(f"SELECT {_store(name.text, _expression(cursor, target, scope))}")
    elif word(name) not in _HARMLESS_ON or not cursor.accept("ON"):
        raise NotModelledError(f"SET {word(name)}", place_of(name))
    cursor.expect_end()


def is_assignment(node: Node) -> bool:
    """Tell whether a statement is `SELECT @a = ..., @b = ...`."""
    return isinstance(node, exp.Select) and all(
        isinstance(item, exp.EQ) and is_variable(item.this) for item in node.expressions or [node]
    )


def select_into(node: Node, scope: Scope) -> Action[Type]:
    """Translate a select that assigns variables. They keep the values of its last row, if any."""
    names = [item.this.name for item in node.expressions]
    node.set("expressions", [item.expression for item in node.expressions])
    rows = queries.query(node, scope)
    if any(_setting(name) in rows.sql for name in names):
        raise not_modelled("a select that reads a variable that it assigns", node)
    stores = [
        _store(name, implicitly(Value(c.sql, c.type), _type_of(name, node, scope), node).sql)
        for name, c in zip(names, rows.columns, strict=True)
    ]
    return Action(f"SELECT {', '.join(stores)} FROM ({rows.sql}) q")


def _type_of(name: str, place: Node | Token, scope: Scope) -> Type:
    variable = scope.context.binds.get(name.lower())
    if variable is None:
        raise reject(137, f"the variable {name} is not declared", place)
    if _setting(name) not in variable.sql:
        raise NotModelledError(f"assigning to the parameter {name}")
    return variable.type


def _expression(cursor: Cursor, target: Type, scope: Scope) -> str:
    """Unlike a column, a variable cuts text short without complaint."""
    tokens = cursor.until(",")
    if not tokens:
        raise cursor.unexpected()
    node = read(tokens)
    with scope.reading(Clause.SET):
        return implicitly(expressions.value(node, scope), target, node).sql


def _setting(name: str) -> str:
    return f"'tsql.{storage_name(name.lower())}'"


def _store(name: str, sql: str) -> str:
    return f"set_config({_setting(name)}, COALESCE('=' || {sql}::text, ''), false)"
