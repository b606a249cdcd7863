"""A batch, statement by statement."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import queries
from sqlparity._simulator.common.catalog import Catalog, Relation, storage_name
from sqlparity._simulator.common.model import Action
from sqlparity._simulator.common.scopes import Context
from sqlparity._simulator.common.set_operations import branches
from sqlparity._simulator.common.syntax import Node, only
from sqlparity._simulator.common.tokens import Cursor, place_of, word
from sqlparity._simulator.tsql import batches, changes, definitions, variables
from sqlparity._simulator.tsql.collations import Label
from sqlparity._simulator.tsql.driver import presented
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.reading import read
from sqlparity._simulator.tsql.recursion import DEFAULT_CAP
from sqlparity._simulator.tsql.rules import TsqlRules
from sqlparity._simulator.tsql.table_bodies import take_integer
from sqlparity._simulator.tsql.types import Scope, Type, Value
from sqlparity._simulator.tsql.vocabulary import LEXICON, words

_LARGEST_CAP = 32767
_ROW_STATEMENTS = words("SELECT WITH ( INSERT UPDATE DELETE MERGE")
_HARMLESS_HINTS = words("RECOMPILE MAXDOP FORCE OPTIMIZE FAST")


def translate_batch(
    text: str, binds: Mapping[str, Value], catalog: Catalog[Type]
) -> list[Action[Type]]:
    """Translate each statement against the catalog and variables that those before it leave."""
    declared, actions = dict(binds), []
    statements = batches.statements(text)
    for tokens in statements:
        if "VIEW" in map(word, tokens[1:4]) and word(tokens[0]) == "CREATE" and statements[1:]:
            raise reject(111, "CREATE VIEW must be alone in its batch", tokens[0])
        body, cap = _without_options(tokens)
        scope = Scope(Context(TsqlRules(cap), catalog, declared))
        for action in _statement(body, scope, declared):
            actions.append(action)
            catalog = action.catalog or catalog
    return actions


def _statement(
    tokens: Sequence[Token], scope: Scope, declared: dict[str, Value]
) -> Iterator[Action[Type]]:
    cursor = Cursor(tokens, LEXICON)
    if cursor.peek() in _ROW_STATEMENTS:
        yield _row_statement(read(_with_plain_verb(tokens)), scope)
    elif cursor.peek() in ("CREATE", "ALTER", "DROP", "TRUNCATE", "IF"):
        yield definitions.define(cursor, scope)
    elif cursor.accept("DECLARE"):
        yield from variables.declare(cursor, scope, declared)
    elif cursor.accept("SET"):
        yield from variables.set_one(cursor, scope)
    elif cursor.peek() == "VALUES":
        raise cursor.unexpected()
    else:
        raise NotModelledError(f"the statement {cursor.token.text}", place_of(cursor.token))


def _without_options(tokens: Sequence[Token]) -> tuple[Sequence[Token], int]:
    """Take off a closing `OPTION` clause, and return the recursion cap that it leaves."""
    if word(tokens[-1]) != ")":
        return tokens, DEFAULT_CAP
    cursor = Cursor(tokens, LEXICON)
    body, cap = cursor.until("OPTION"), DEFAULT_CAP
    if not body or word(body[0]) not in _ROW_STATEMENTS or not cursor.accept("OPTION"):
        return tokens, cap
    for hint in cursor.items():
        if hint.accept("MAXRECURSION"):
            cap = take_integer(hint)
            if not 0 <= cap <= _LARGEST_CAP:
                raise reject(310, f"MAXRECURSION is from 0 to {_LARGEST_CAP}", hint.token)
            hint.expect_end()
        elif hint.peek() not in _HARMLESS_HINTS:
            raise NotModelledError(f"the query hint {hint.peek()}", place_of(hint.token))
    cursor.expect_end()
    return body, cap


def _with_plain_verb(tokens: Sequence[Token]) -> Sequence[Token]:
    """Drop the optional `FROM` of `DELETE FROM`, so that any other `FROM` is a list of tables."""
    if word(tokens[0]) == "SELECT":
        return tokens
    for index, pair in enumerate(pairwise(map(word, tokens))):
        if pair[0] in ("INSERT", "UPDATE", "DELETE", "MERGE") and pair[1] == "TOP":
            raise NotModelledError(" ".join(pair), place_of(tokens[index]))
        if pair == ("DELETE", "FROM"):
            return [*tokens[: index + 1], *tokens[index + 2 :]]
    return tokens


def _row_statement(node: Node, scope: Scope) -> Action[Type]:
    if isinstance(node, exp.Insert | exp.Update | exp.Delete | exp.Merge):
        return Action(changes.change(node, scope))
    if not isinstance(node, exp.Query):
        raise reject(102, "incorrect syntax: this is not a statement", node)
    if variables.is_assignment(node):
        return variables.select_into(node, scope)
    if into := branches(node)[0][1].args.get("into"):
        return _select_into(into.pop(), node, scope)
    rows = queries.query(node, scope)
    if any(column.type.collation.label is Label.NO_COLLATION for column in rows.columns):
        raise reject(451, "a column has no collation, because two of its own conflict", node)
    cells = ", ".join(presented(Value(column.sql, column.type)) for column in rows.columns)
    names = tuple(column.name for column in rows.columns)
    return Action(f"SELECT {cells} FROM ({rows.sql}) q", columns=names)


def _select_into(into: Node, query: Node, scope: Scope) -> Action[Type]:
    only(into, "this")
    only(into.this, "this")
    key = scope.key_of(into.this.this)
    definitions.check_is_new(key, scope, into)
    rows = queries.query(query, scope)
    kept = definitions.kept_columns(rows, (), (1038, 2705), scope, into)
    columns = tuple(replace(column, sql=storage_name(column.name.lower())) for column in kept)
    cells = ", ".join(
        f"{old.sql}::{new.type.storage} AS {new.sql}"
        for old, new in zip(kept, columns, strict=True)
    )
    table = Relation(key, storage_name(key), columns, is_table=True)
    sql = f"CREATE TABLE {table.sql} AS SELECT {cells} FROM ({rows.sql}) q"
    return Action(sql, scope.context.catalog.with_relation(table))
