"""`CREATE`, `ALTER`, `DROP` and `TRUNCATE`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import queries
from sqlparity._simulator.common.catalog import Catalog, Column, Relation, storage_name
from sqlparity._simulator.common.model import Action
from sqlparity._simulator.common.tokens import Cursor, place_of
from sqlparity._simulator.tsql.collations import Label
from sqlparity._simulator.tsql.constraints import (
    Table,
    TableChange,
    index_name,
    skip_clustering,
    take_columns,
)
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions.logic import sequence_key
from sqlparity._simulator.tsql.grammar import take_name
from sqlparity._simulator.tsql.reading import read
from sqlparity._simulator.tsql.table_bodies import (
    add_to_table,
    read_type,
    stored_type,
    take_integer,
)
from sqlparity._simulator.tsql.types import BIGINT, INTEGER_RANGES, Query, Scope, Type
from sqlparity._simulator.tsql.vocabulary import LEXICON

NOTHING = "SELECT"
# A view lives only in the catalog. Once a table of its own is dropped, it reads this instead.
_STALE_VIEW = "(SELECT tsql.fail(0, 'a view whose table was dropped', 0))"


def define(cursor: Cursor, scope: Scope) -> Action[Type]:
    """Translate a statement that changes the schema."""
    start = cursor.token
    if cursor.accept("IF"):
        return _drop_if_present(cursor, scope)
    if cursor.accept("CREATE", "TABLE"):
        action = _create_table(cursor, scope)
    elif cursor.accept("CREATE", "VIEW"):
        action = _create_view(_new_name(cursor, scope), cursor, scope)
    elif cursor.accept("CREATE", "OR", "ALTER", "VIEW"):
        action = _create_view(_replaceable_name(cursor, scope), cursor, scope)
    elif cursor.accept("CREATE", "SEQUENCE"):
        action = _create_sequence(cursor, scope)
    elif cursor.peek() == "CREATE" and "INDEX" in map(cursor.peek, (1, 2, 3)):
        action = _create_index(cursor, scope)
    elif cursor.accept("ALTER", "TABLE"):
        action = _alter_table(cursor, scope)
    elif cursor.accept("TRUNCATE"):
        action = _truncate(cursor, scope)
    elif cursor.accept("DROP", "INDEX"):
        action = _drop_index(cursor, scope)
    elif cursor.peek() == "DROP" and cursor.peek(1) in ("TABLE", "VIEW", "SEQUENCE"):
        action = _drop(cursor, scope)
    else:
        raise _unknown_statement(cursor, start)
    if cursor.peek() in ("WITH", "ON"):
        raise NotModelledError("options of storage", place_of(cursor.token))
    cursor.expect_end()
    return action


def _drop_if_present(cursor: Cursor, scope: Scope) -> Action[Type]:
    """Model the one use of `IF` that scripts commonly begin with."""
    unknown = NotModelledError("IF, other than to drop a table that exists", place_of(cursor.token))
    if not cursor.accept("OBJECT_ID"):
        raise unknown
    name, *kind = (token.text.lower() for token in cursor.parenthesised())
    if kind not in ([], [",", "u"]) or not cursor.accept("IS", "NOT", "NULL"):
        raise unknown
    # A temporary table is found only through tempdb.
    parts = re.fullmatch(r"tempdb\.(?:dbo)?\.(#\w+)|(?:dbo\.)?(\w+)", re.sub(r"[][]", "", name))
    if not parts or (cursor.peek(), cursor.peek(1)) != ("DROP", "TABLE"):
        raise unknown
    return (
        define(cursor, scope)
        if scope.context.catalog.get(parts[1] or parts[2])
        else Action(NOTHING)
    )


def _unknown_statement(cursor: Cursor, start: Token) -> Exception:
    if cursor.peek(1) in ("TEMP", "TEMPORARY", "UNLOGGED", "DOMAIN"):
        return reject(343, f"there is no kind of object called {cursor.peek(1)}", start)
    if cursor.peek(2) == "REPLACE":
        return reject(102, "incorrect syntax near 'REPLACE'", start)
    return NotModelledError(f"{cursor.peek()} {cursor.peek(1)}", place_of(start))


def _together(statements: Sequence[str], catalog: Catalog[Type]) -> Action[Type]:
    """Return one action that either does all these things or none."""
    if not statements:
        return Action(NOTHING, catalog)
    return Action(f"DO $together$ BEGIN {'; '.join(statements)}; END $together$", catalog)


def _new_name(cursor: Cursor, scope: Scope) -> Token:
    if cursor.peek() == "IF":
        raise reject(156, "incorrect syntax near the keyword 'IF'", cursor.token)
    name = take_name(cursor)
    check_is_new(name.text, scope, name)
    return name


def check_is_new(name: str, scope: Scope, place: Token | exp.Expr) -> None:
    """Reject a name that an object has already."""
    catalog = scope.context.catalog
    if catalog.get(name.lower()) or catalog.get(sequence_key(name)):
        raise reject(2714, f"there is already an object called '{name}'", place)


def _replaceable_name(cursor: Cursor, scope: Scope) -> Token:
    name = take_name(cursor)
    existing = scope.context.catalog.get(name.text.lower())
    if existing and existing.is_table:
        raise reject(2010, f"'{name.text}' is not a view", name)
    if existing and any(
        existing.sql in r.sql for r in scope.context.catalog.without(existing.key).relations
    ):
        raise NotModelledError("altering a view that another reads", place_of(name))
    return name


def _existing_table(cursor: Cursor, scope: Scope, missing: int) -> Table:
    name = take_name(cursor)
    table = scope.context.catalog.get(name.text.lower())
    if table is None:
        raise reject(missing, f"there is no table '{name.text}'", name)
    if not table.is_table:
        raise NotModelledError("this statement on a view", place_of(name))
    return table


def _applied(change: TableChange, scope: Scope, *first: str) -> Action[Type]:
    catalog = scope.context.catalog.with_relation(change.table)
    return _together([*first, *change.statements], catalog)


def _create_table(cursor: Cursor, scope: Scope) -> Action[Type]:
    key = _new_name(cursor, scope).text.lower()
    table: Table = Relation(key, storage_name(key), (), is_table=True)
    if cursor.peek() != "(":
        raise cursor.unexpected()
    return _applied(
        add_to_table(table, cursor.items(), scope), scope, f"CREATE TABLE {table.sql} ()"
    )


def _alter_table(cursor: Cursor, scope: Scope) -> Action[Type]:
    table = _existing_table(cursor, scope, 4902)
    cursor.accept("WITH", "CHECK")
    if not cursor.accept("ADD"):
        raise NotModelledError(f"ALTER TABLE with {cursor.peek()}", place_of(cursor.token))
    items = []
    while tokens := cursor.until(","):
        items.append(Cursor(tokens, LEXICON))
        cursor.accept(",")
    return _applied(add_to_table(table, items, scope), scope)


def _create_index(cursor: Cursor, scope: Scope) -> Action[Type]:
    cursor.expect("CREATE")
    is_unique = cursor.accept("UNIQUE")
    skip_clustering(cursor)
    if not cursor.accept("INDEX"):
        raise NotModelledError(f"a {cursor.peek()} index", place_of(cursor.token))
    name = take_name(cursor)
    cursor.expect("ON")
    change = TableChange(_existing_table(cursor, scope, 1088), scope)
    columns = take_columns(cursor)
    if cursor.accept("INCLUDE"):
        change.columns(take_columns(cursor))
    where = cursor.until("WITH", "ON") if cursor.accept("WHERE") else []
    change.add_index(name, columns, where, is_unique=is_unique)
    return _applied(change, scope)


def _create_sequence(cursor: Cursor, scope: Scope) -> Action[Type]:
    key = sequence_key(_new_name(cursor, scope).text)
    number = read_type(cursor) if cursor.accept("AS") else BIGINT
    start = f" START {take_integer(cursor)}" if cursor.accept("START", "WITH") else ""
    step = take_integer(cursor) if cursor.accept("INCREMENT", "BY") else 1
    if number.name not in INTEGER_RANGES or not cursor.is_done:
        raise NotModelledError("a sequence with these options", place_of(cursor.token))
    low, high = INTEGER_RANGES[number.name]
    sequence = Relation(key, storage_name(key), (Column("", number, ""),))
    sql = f"CREATE SEQUENCE {sequence.sql}{start} INCREMENT {step} MINVALUE {low} MAXVALUE {high}"
    return Action(sql, scope.context.catalog.with_relation(sequence))


def _create_view(name: Token, cursor: Cursor, scope: Scope) -> Action[Type]:
    names = [token.text for token in take_columns(cursor)] if cursor.peek() == "(" else []
    cursor.accept("WITH", "SCHEMABINDING")
    cursor.expect("AS")
    body = read([cursor.take(), *cursor.until()] if cursor.peek() != "(" else cursor.until())
    temporary = any(table.name.startswith("#") for table in body.find_all(exp.Table))
    if name.text.startswith("#") or temporary:
        raise reject(4508 if temporary else 4103, "a view cannot be or use a temporary table", name)
    if body.args.get("order") and not (body.args.get("limit") or body.args.get("offset")):
        raise reject(1033, "ORDER BY in a view needs TOP or OFFSET", body.args["order"])
    rows = queries.query(body, scope)
    if names and len(names) != len(rows.columns):
        number = 8158 if len(names) < len(rows.columns) else 8159
        raise reject(number, "the view and its column list differ in width", name)
    columns = kept_columns(rows, names, (4511, 4506), scope, name)
    view = Relation(name.text.lower(), f"({rows.sql})", columns)
    return Action(NOTHING, scope.context.catalog.with_relation(view))


def kept_columns(
    rows: Query,
    names: Sequence[str],
    numbers: tuple[int, int],
    scope: Scope,
    place: Token | exp.Expr,
) -> tuple[Column[Type], ...]:
    """Return the columns of a stored query. `numbers` are for a missing and a repeated name."""
    names = names or [column.name for column in rows.columns]
    if "" in names:
        raise reject(numbers[0], f"column {names.index('') + 1} has no name", place)
    if len({name.lower() for name in names}) < len(names):
        raise reject(numbers[1], "two columns have one name", place)
    if any(column.type.collation.label is Label.NO_COLLATION for column in rows.columns):
        raise reject(451, "a column has no collation, because two of its own conflict", place)
    return tuple(
        replace(column, name=name, type=stored_type(scope.rules.column_type(column.type)))
        for column, name in zip(rows.columns, names, strict=True)
    )


def _is_referenced(table: Table, catalog: Catalog[Type]) -> bool:
    return any(table.key in other.parents for other in catalog.without(table.key).relations)


def _truncate(cursor: Cursor, scope: Scope) -> Action[Type]:
    cursor.expect("TABLE")
    place = cursor.token
    table = _existing_table(cursor, scope, 4701)
    if _is_referenced(table, scope.context.catalog):
        raise reject(4712, "a table that a foreign key refers to cannot be truncated", place)
    return Action(f"TRUNCATE {table.sql} RESTART IDENTITY")


def _drop_index(cursor: Cursor, scope: Scope) -> Action[Type]:
    may_be_absent = cursor.accept("IF", "EXISTS")
    name = take_name(cursor)
    if not cursor.accept("ON"):
        raise reject(159, "DROP INDEX needs the name of the table", name)
    table = _existing_table(cursor, scope, 3701)
    if name.text.lower() not in table.indexes:
        if may_be_absent:
            return Action(NOTHING)
        raise reject(3701, f"there is no index '{name.text}'", name)
    stored = index_name(table, name.text)
    table = replace(table, indexes=tuple(key for key in table.indexes if key != name.text.lower()))
    statements = (
        f"ALTER TABLE {table.sql} DROP CONSTRAINT IF EXISTS {stored}",
        f"DROP INDEX IF EXISTS {stored}",
    )
    return _together(statements, scope.context.catalog.with_relation(table))


def _drop(cursor: Cursor, scope: Scope) -> Action[Type]:
    cursor.expect("DROP")
    kind = cursor.take().text.upper()
    may_be_absent = cursor.accept("IF", "EXISTS")
    catalog, statements = scope.context.catalog, []
    while True:
        name = take_name(cursor)
        relation = catalog.get(sequence_key(name.text) if kind == "SEQUENCE" else name.text.lower())
        if relation is not None:
            catalog = _without(relation, kind, catalog, name)
            statements += [] if kind == "VIEW" else [f"DROP {kind} {relation.sql}"]
        elif not may_be_absent:
            raise reject(3701, f"there is no {kind.lower()} '{name.text}'", name)
        if not cursor.accept(","):
            return _together(statements, catalog)


def _without(relation: Table, kind: str, catalog: Catalog[Type], place: Token) -> Catalog[Type]:
    if relation.is_table != (kind == "TABLE"):
        raise reject(3705, f"'{place.text}' is not a {kind.lower()}", place)
    if _is_referenced(relation, catalog):
        raise reject(3726, f"a foreign key refers to '{place.text}'", place)
    return Catalog(
        tuple(
            replace(other, sql=_STALE_VIEW)
            if relation.sql in other.sql and other.sql[0] == "("
            else other
            for other in catalog.without(relation.key).relations
        )
    )
