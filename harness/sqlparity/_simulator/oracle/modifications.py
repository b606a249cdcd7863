"""`INSERT`, `UPDATE`, `DELETE` and `MERGE`, each with a page such as sqlrf/MERGE.html."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import changes, expressions, queries, sources
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.common.syntax import Node, not_modelled, unwrapped
from sqlparity._simulator.common.tokens import Cursor, place_of
from sqlparity._simulator.oracle.conversions import stored
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.lexicon import LEXICON, is_name
from sqlparity._simulator.oracle.parsing import (
    parse,
    parse_table,
    take_name,
    take_names,
    take_table_name,
)
from sqlparity._simulator.oracle.rows import chosen_rows
from sqlparity._simulator.oracle.storage import Column, Relation, StoredColumn, Table
from sqlparity._simulator.oracle.types import Query, Scope, Source, Type, Value
from sqlparity._simulator.oracle.words import RESERVED

_QUERY_STARTS = ("SELECT", "WITH", "(")
_ENDINGS = ("RETURNING", "RETURN", "LOG")
_NEXT = ("WHEN", "DELETE")
_Row = changes.Assignments[Type]


def _target(cursor: Cursor, scope: Scope) -> Source:
    if cursor.peek() == "(":
        raise NotModelledError("changing rows through a subquery", place_of(cursor.token))
    table = changes.target_table(take_table_name(cursor), scope)
    key, following = table.key, cursor.peek()
    is_keyword = following in RESERVED or following in ("USING", "WHEN", *_ENDINGS)
    if not cursor.is_done and is_name(cursor.token) and not is_keyword:
        key = scope.key_of(take_name(cursor))
    return Source(key, scope.context.new_alias(), table)


def _finish(cursor: Cursor) -> None:
    if cursor.peek() in _ENDINGS:
        raise NotModelledError(f"{cursor.peek()} after a change", place_of(cursor.token))
    cursor.expect_end()


def columns_to_write(table: Relation, names: Sequence[Node], scope: Scope) -> list[Column]:
    """Return the columns to insert into, which are all of them if none is named."""
    names = names or [exp.to_identifier(column.name, quoted=True) for column in table.columns]
    writable = tuple(replace(column, generated=False) for column in table.columns)
    return changes.target_columns(replace(table, columns=writable), names, scope)


def _listed_columns(cursor: Cursor, target: Source, scope: Scope) -> list[Column]:
    """Take the list of columns of an insert, if it has one."""
    has_list = cursor.peek() == "(" and cursor.peek(1) not in _QUERY_STARTS
    names = []
    for item in cursor.items() if has_list else ():
        names.append(_target_column(item, target, scope))
        item.expect_end()
    return columns_to_write(target.relation, names, scope)


def _refuse_generated(
    table: Relation, written: Sequence[Column], node: Node, is_update: bool
) -> None:
    names = {column.name for column in written}
    for column in table.columns:
        if column.generated and column.name in names:
            is_virtual = isinstance(column, StoredColumn) and column.is_virtual
            on_insert, on_update = (54013, 54017) if is_virtual else (32795, 32796)
            raise ora(on_update if is_update else on_insert, node, column.name)


def _cell(cursor: Cursor, *stops: str) -> Node:
    return exp.var(changes.DEFAULT) if cursor.accept("DEFAULT") else parse(cursor.until(*stops))


def _values(cursor: Cursor, table: Relation, columns: Sequence[Column], scope: Scope) -> _Row:
    cells = []
    for item in cursor.items():
        cells.append(_cell(item))
        item.expect_end()
        if not scope.sources and not cells[-1].find(exp.Query) and cells[-1].find(exp.Column):
            raise ora(984, cells[-1])
    with scope.reading(Clause.VALUES):
        row = changes.assignments(columns, cells, cells[0], scope)
    _refuse_generated(table, [c for c, sql in row if sql != changes.DEFAULT], cells[0], False)
    return row


def _chosen(cursor: Cursor, target: Source, scope: Scope) -> str:
    """Take the `WHERE` of an update or a deletion, if it has one."""
    if not cursor.accept("WHERE"):
        return "true"
    return chosen_rows(parse(cursor.until(*_ENDINGS)), target, scope)


def _condition(cursor: Cursor, scope: Scope) -> str:
    """Take the `WHERE` of one part of a merge, if it has one."""
    if not cursor.accept("WHERE"):
        return "true"
    with scope.reading(Clause.WHERE):
        return expressions.predicate(parse(cursor.until(*_NEXT, *_ENDINGS)), scope)


def insert(cursor: Cursor, scope: Scope) -> list[str]:
    """Translate what follows `INSERT`."""
    if cursor.peek() in ("ALL", "FIRST", "WHEN"):
        return [_insert_into_several(cursor, scope)]
    cursor.expect("INTO")
    target = _target(cursor, scope)
    table = target.relation
    columns = _listed_columns(cursor, target, scope)
    if cursor.accept("VALUES"):
        sql = changes.insert_row(table, _values(cursor, table, columns, scope))
    elif cursor.peek() in _QUERY_STARTS:
        node = parse(cursor.until())
        sql = insert_rows(table, columns, queries.query(node, scope), node, scope)
    else:
        raise ora(926, cursor.token)
    _finish(cursor)
    return [sql]


def insert_rows(
    table: Relation, columns: Sequence[Column], rows: Query, node: Node, scope: Scope
) -> str:
    """Insert the rows of a query."""
    _refuse_generated(table, columns, node, is_update=False)
    return changes.insert_query(table, columns, rows, node, scope)


def _insert_into_several(cursor: Cursor, scope: Scope) -> str:
    takes_the_first = cursor.accept("FIRST")
    cursor.accept("ALL")
    clauses = cursor.until("SELECT", "WITH")
    rows = sources.as_table(queries.query(parse(cursor.until()), scope), None, scope)
    cursor.expect_end()
    alias, cursor = scope.context.new_alias(), Cursor(clauses, LEXICON)
    scope.sources.append(Source("", alias, Relation("", alias, rows.columns)))
    steps, earlier, test = [f"{alias} AS MATERIALIZED ({rows.sql})"], ["false"], "true"
    while not cursor.is_done:
        none_held = f"({' OR '.join(earlier)}) IS NOT TRUE"
        if cursor.accept("WHEN"):
            earlier.append(expressions.predicate(parse(cursor.until("THEN")), scope))
            test = f"{earlier[-1]} AND {none_held}" if takes_the_first else earlier[-1]
            cursor.expect("THEN")
        elif cursor.accept("ELSE"):
            test = none_held
        sql = _insert_into_one(cursor, rows, f"FROM {alias} WHERE {test}", scope)
        steps.append(f"{scope.context.new_alias()} AS ({sql})")
    return f"WITH {', '.join(steps)} SELECT"


def _insert_into_one(cursor: Cursor, rows: Query, chosen: str, scope: Scope) -> str:
    cursor.expect("INTO")
    name = take_table_name(cursor)
    table = changes.target_table(name, scope)
    columns = columns_to_write(table, take_names(cursor), scope)
    if cursor.accept("VALUES"):
        return changes.insert_row(table, _values(cursor, table, columns, scope), chosen)
    return insert_rows(table, columns, Query(f"SELECT * {chosen}", rows.columns), name, scope)


def update(cursor: Cursor, scope: Scope) -> list[str]:
    """Translate what follows `UPDATE`."""
    target = _target(cursor, scope)
    scope.sources.append(target)
    row = _settings(cursor, target, scope, "FROM")
    rows = f"FROM {target.relation.sql} {target.alias} WHERE {_chosen(cursor, target, scope)}"
    _finish(cursor)
    return [changes.update_rows(target, row, rows)]


def _settings(cursor: Cursor, target: Source, scope: Scope, *stops: str) -> _Row:
    cursor.expect("SET")
    names: list[Node] = []
    cells: list[Value | None] = []
    while not names or cursor.accept(","):
        listed = cursor.items() if cursor.peek() == "(" else [cursor]
        names += [_target_column(item, target, scope) for item in listed]
        cursor.expect("=")
        node = _cell(cursor, ",", "WHERE", *stops, *_ENDINGS)
        with scope.reading(Clause.SET):
            cells += _new_values(node, len(listed), scope)
    table, columns = target.relation, columns_to_write(target.relation, names, scope)
    _refuse_generated(table, columns, names[0], is_update=True)
    return [
        (c, _updated(table, c, cell, names[0], scope))
        for c, cell in zip(columns, cells, strict=True)
    ]


def _target_column(cursor: Cursor, target: Source, scope: Scope) -> Node:
    name = take_name(cursor, 1747)
    if not cursor.accept("."):
        return name
    if scope.key_of(name) != target.key:
        raise ora(904, name, name.name)
    return take_name(cursor, 1747)


def _new_values(node: Node, count: int, scope: Scope) -> list[Value | None]:
    """Return a value for each column on the left of one `=`; `None` stands for its default."""
    if count == 1:
        return [None if changes.is_default(node) else expressions.value(node, scope)]
    if not isinstance(unwrapped(node), exp.Subquery):
        raise ora(1767, node)
    rows = queries.query(unwrapped(node), scope)
    if len(rows.columns) != count:
        raise ora(913 if len(rows.columns) > count else 947, node)
    return [Value(f"(SELECT q.{c.sql} FROM ({rows.sql}) q)", c.type) for c in rows.columns]


def _updated(table: Relation, column: Column, value: Value | None, node: Node, scope: Scope) -> str:
    if value is None:
        return changes.DEFAULT
    is_referenced = isinstance(table, Table) and column.name in table.referenced_columns
    if is_referenced and value.literal is None:
        # PostgreSQL would check such a key after each row, not after the statement.
        raise not_modelled("computing new values for a key that a foreign key refers to", node)
    sql = stored(value, column.type, node)
    return sql if column.nullable else f"ora.not_null({sql})"


def delete(cursor: Cursor, scope: Scope) -> list[str]:
    """Translate what follows `DELETE`."""
    cursor.accept("FROM")
    target = _target(cursor, scope)
    scope.sources.append(target)
    condition = _chosen(cursor, target, scope)
    _finish(cursor)
    return [f"DELETE FROM {target.relation.sql} {target.alias} WHERE {condition}"]


def merge(cursor: Cursor, scope: Scope) -> list[str]:
    """Translate what follows `MERGE` into one statement, so that both parts see the old rows."""
    cursor.expect("INTO")
    target = _target(cursor, scope)
    cursor.expect("USING")
    item = parse_table(cursor.until("ON"))
    source = sources.read_source(item, scope.beside())
    scope.rules.check_source(source, item, scope)
    unmatched = scope.beside()
    scope.sources, unmatched.sources = [target, source], [source]
    cursor.expect("ON")
    if cursor.peek() != "(":
        raise ora(969, cursor.token)
    link = parse(cursor.parenthesised())
    on = expressions.predicate(link, scope)
    stored_rows = f"{target.relation.sql} {target.alias}"
    given = f"{source.relation.sql} {source.alias}"
    checks: list[str] = []
    steps: dict[str, str] = {}
    while not steps or cursor.peek() == "WHEN":
        if "update" not in steps and cursor.accept("WHEN", "MATCHED", "THEN", "UPDATE"):
            row = _merged_settings(cursor, target, link, scope)
            pairs = f"FROM {given}, {stored_rows} WHERE {on} AND {_condition(cursor, scope)}"
            checks.append(
                f"SELECT ora.fail(30926) {pairs} GROUP BY {target.alias}.ctid HAVING count(*) > 1"
            )
            steps["update"] = changes.update_rows(target, row, pairs)
        elif "insert" not in steps and cursor.accept("WHEN", "NOT", "MATCHED", "THEN", "INSERT"):
            row = _merged_values(cursor, target, unmatched)
            absent = f"NOT EXISTS (SELECT FROM {stored_rows} WHERE {on})"
            rows = f"FROM {given} WHERE {absent} AND {_condition(cursor, unmatched)}"
            steps["insert"] = changes.insert_row(target.relation, row, rows)
        else:
            raise ora(905, cursor.token, f"at {cursor.token.text}")
    if cursor.peek() == "DELETE":
        raise NotModelledError("DELETE in MERGE", place_of(cursor.token))
    _finish(cursor)
    return [*checks, f"WITH {', '.join(f'to_{k} AS ({sql})' for k, sql in steps.items())} SELECT"]


def _merged_settings(cursor: Cursor, target: Source, link: Node, scope: Scope) -> _Row:
    row = _settings(cursor, target, scope, *_NEXT)
    found = [scope.try_column(c) for c in link.find_all(exp.Column) if not c.is_star]
    joined = {pair[1].sql for pair in found if pair}
    for column, _ in row:
        if target.value_of(column).sql in joined:
            raise ora(38104, link, column.name)
    return row


def _merged_values(cursor: Cursor, target: Source, scope: Scope) -> _Row:
    columns = _listed_columns(cursor, target, scope)
    cursor.expect("VALUES")
    return _values(cursor, target.relation, columns, scope)
