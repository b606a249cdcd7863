"""`CREATE`, `ALTER`, `DROP` and `TRUNCATE`, each with a page such as sqlrf/CREATE-TABLE.html."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import queries
from sqlparity._simulator.common.catalog import storage_name
from sqlparity._simulator.common.syntax import Node, not_modelled
from sqlparity._simulator.common.tokens import Cursor, place_of, word
from sqlparity._simulator.oracle import types
from sqlparity._simulator.oracle.columns import Definition, add_column, read_definition
from sqlparity._simulator.oracle.constraints import (
    STARTERS,
    TableChange,
    index_label,
    read_constraint,
)
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.parsing import parse, take_name, take_names, take_table_name
from sqlparity._simulator.oracle.storage import Catalog, Relation, Table
from sqlparity._simulator.oracle.types import Kind, Query, Scope, Type

# PostgreSQL's statements, and the catalog once they have run.
Outcome = tuple[str, Catalog]


def create(cursor: Cursor, scope: Scope) -> Outcome:
    """Translate what follows `CREATE`."""
    if cursor.accept("TABLE"):
        return _create_table(cursor, scope, is_temporary=False)
    if cursor.accept("GLOBAL", "TEMPORARY", "TABLE"):
        return _create_table(cursor, scope, is_temporary=True)
    if cursor.peek() in ("TEMPORARY", "TEMP", "UNLOGGED", "DOMAIN"):
        raise ora(901, cursor.token)
    is_unique = cursor.accept("UNIQUE")
    if cursor.accept("INDEX"):
        return _create_index(cursor, scope, is_unique)
    replaces = cursor.accept("OR", "REPLACE")
    if cursor.accept("VIEW"):
        return _create_view(cursor, scope, replaces)
    raise NotModelledError(f"CREATE {cursor.peek()}", place_of(cursor.token))


def _new_name(cursor: Cursor, scope: Scope, replaces_a_view: bool = False) -> str:
    if cursor.peek() == "IF" and cursor.peek(1) == "NOT":
        raise ora(922, cursor.token, "19c has no IF NOT EXISTS")
    name = take_table_name(cursor)
    key = scope.key_of(name)
    existing = scope.context.catalog.get(key)
    if existing and (existing.is_table or not replaces_a_view):
        raise ora(955, name, key)
    return key


def _create_table(cursor: Cursor, scope: Scope, is_temporary: bool) -> Outcome:
    key = _new_name(cursor, scope)
    items = cursor.items() if cursor.peek() == "(" else []
    # Each statement is its own transaction, so rows that last until a commit are never seen.
    is_transient = is_temporary and not cursor.accept("ON", "COMMIT", "PRESERVE", "ROWS")
    if is_transient:
        cursor.accept("ON", "COMMIT", "DELETE", "ROWS")
    table = Table(key, storage_name(key), (), is_table=True)
    change = TableChange(table, scope, scope.context.catalog)
    change.statements.append(
        f"CREATE TEMPORARY TABLE {table.sql} () ON COMMIT DELETE ROWS"
        if is_transient
        else f"CREATE UNLOGGED TABLE {table.sql} ()"
    )
    if cursor.accept("AS"):
        _fill_from_query(change, items, parse(cursor.until()))
    elif not items:
        raise ora(922 if not cursor.is_done else 906, cursor.token)
    else:
        _add_items(change, items)
    if not cursor.is_done:
        raise NotModelledError(f"the table option {cursor.peek()}", place_of(cursor.token))
    return change.finished()


def _add_items(change: TableChange, items: Sequence[Cursor]) -> None:
    definitions, constraints = [], []
    for item in items:
        if _starts_a_constraint(item):
            constraints.append(read_constraint(item))
            if not item.is_done:
                raise ora(907, item.token, f"at {item.token.text}")
        else:
            definitions.append(read_definition(item))
            constraints += definitions[-1].constraints
    for definition in definitions:
        add_column(change, definition)
    change.constrain(constraints)


def _starts_a_constraint(item: Cursor) -> bool:
    if item.peek() in ("PRIMARY", "FOREIGN"):
        return item.peek(1) == "KEY"
    return item.peek() in STARTERS and item.peek() != "REFERENCES"


def _fill_from_query(change: TableChange, items: Sequence[Cursor], node: Node) -> None:
    names = [take_name(item) for item in items]
    if not all(item.is_done for item in items):
        raise not_modelled("types or constraints in CREATE TABLE AS", node)
    rows = _named(queries.query(node, change.scope), names, node, change.scope)
    for column in rows.columns:
        name = exp.to_identifier(column.name, quoted=True)
        add_column(change, Definition(name, _stored_type(column.type, node)))
    listed = ", ".join(column.sql for column in change.table.columns)
    change.statements.append(f"INSERT INTO {change.table.sql} ({listed}) {rows.sql}")


def _stored_type(given: Type, node: Node) -> Type:
    if given.kind is Kind.NULL or (given.kind in types.TEXTS and given.size == 0):
        raise ora(1723, node)
    if given.kind is Kind.ROWID:
        raise not_modelled("storing a ROWID", node)
    return types.NUMBER if given.kind is Kind.NUMBER and not given.declared else given


def _named(rows: Query, names: Sequence[Node], node: Node, scope: Scope) -> Query:
    """Give a query's columns the names under which they are kept."""
    if names and len(names) != len(rows.columns):
        raise ora(1730, node)
    keys = [scope.key_of(name) for name in names] or [column.name for column in rows.columns]
    if "" in keys:
        raise ora(998, node)
    if len(set(keys)) < len(keys):
        raise ora(957, node)
    pairs = zip(rows.columns, keys, strict=True)
    return Query(rows.sql, tuple(replace(column, name=key) for column, key in pairs))


def _create_view(cursor: Cursor, scope: Scope, replaces: bool) -> Outcome:
    """A view is kept as the text of its query, so PostgreSQL knows nothing of it."""
    key, names = _new_name(cursor, scope, replaces), take_names(cursor)
    cursor.expect("AS")
    node = parse(cursor.until())
    cursor.expect_end()
    rows = _named(queries.query(node, scope), names, node, scope)
    columns = tuple(replace(c, type=scope.rules.column_type(c.type)) for c in rows.columns)
    parents = tuple(scope.key_of(table.this) for table in node.find_all(exp.Table))
    view = Relation(key, f"({rows.sql})", columns, parents=parents)
    return "SELECT", _without(scope.context.catalog, key).with_relation(view)


def _without(catalog: Catalog, key: str) -> Catalog:
    """Remove a relation. Views that read it lose their columns, which marks them as unusable."""
    catalog = catalog.without(key)
    for other in catalog.relations:
        if key in other.parents:
            others = tuple(parent for parent in other.parents if parent != key)
            if not other.is_table:
                catalog, other = _without(catalog, other.key), replace(other, columns=())
            catalog = catalog.with_relation(replace(other, parents=others))
    return catalog


def _existing_table(cursor: Cursor, scope: Scope) -> Table:
    if cursor.peek() == "IF" and cursor.peek(1) == "EXISTS":
        raise ora(933, cursor.token, "19c has no IF EXISTS")
    name = take_table_name(cursor)
    table = scope.context.catalog.get(scope.key_of(name))
    if not isinstance(table, Table):
        raise ora(942, name, name.name)
    return table


def _create_index(cursor: Cursor, scope: Scope, is_unique: bool) -> Outcome:
    name = take_table_name(cursor)
    key, catalog = scope.key_of(name), scope.context.catalog
    if _index_named(key, catalog):
        raise ora(955, name, key)
    cursor.expect("ON")
    change = TableChange(_existing_table(cursor, scope), scope, catalog)
    keys = []
    for item in cursor.items():
        keys.append(change.row_value(parse(item.until("ASC", "DESC"))))
        if item.accept("DESC"):  # Oracle takes a descending key for an expression.
            keys[-1] = replace(keys[-1], sql=f"({keys[-1].sql})")
        item.accept("ASC")
        item.expect_end()
    if not cursor.is_done:
        raise NotModelledError(f"the index option {cursor.peek()}", place_of(cursor.token))
    change.add_index(key, keys, is_unique, name)
    return change.finished()


def _index_named(key: str, catalog: Catalog) -> tuple[Table, tuple[str, ...]] | None:
    tables = [relation for relation in catalog.relations if isinstance(relation, Table)]
    return next(((t, keys) for t in tables for name, keys in t.indexed if name == key), None)


def alter(cursor: Cursor, scope: Scope) -> Outcome:
    """Translate what follows `ALTER`, which may only add to a table."""
    if not cursor.accept("TABLE"):
        raise NotModelledError(f"ALTER {cursor.peek()}", place_of(cursor.token))
    change = TableChange(_existing_table(cursor, scope), scope, scope.context.catalog)
    if not cursor.accept("ADD"):
        raise NotModelledError(f"ALTER TABLE with {cursor.peek()}", place_of(cursor.token))
    _add_items(change, cursor.items() if cursor.peek() == "(" else [cursor])
    cursor.expect_end()
    return change.finished()


def drop(cursor: Cursor, scope: Scope) -> Outcome:
    """Translate what follows `DROP`."""
    token, catalog = cursor.take(), scope.context.catalog
    if word(token) == "TABLE":
        table = _existing_table(cursor, scope)
        if not cursor.accept("CASCADE", "CONSTRAINTS") and _is_a_parent(table, catalog):
            raise ora(2449, token)
        cursor.accept("PURGE")
        outcome = f"DROP TABLE {table.sql} CASCADE", _without(catalog, table.key)
    elif word(token) in ("VIEW", "INDEX"):
        if cursor.peek() == "IF" and cursor.peek(1) == "EXISTS":
            raise ora(933, cursor.token, "19c has no IF EXISTS")
        key = scope.key_of(take_table_name(cursor))
        outcome = (_drop_view if word(token) == "VIEW" else _drop_index)(key, token, catalog)
    else:
        raise NotModelledError(f"DROP {word(token)}", place_of(token))
    cursor.expect_end()
    return outcome


def _is_a_parent(table: Table, catalog: Catalog) -> bool:
    children = [other for other in catalog.relations if other.is_table and other is not table]
    return any(table.key in child.parents for child in children)


def _drop_view(key: str, token: Token, catalog: Catalog) -> Outcome:
    view = catalog.get(key)
    if view is None or view.is_table:
        raise ora(942, token, key)
    return "SELECT", _without(catalog, key)


def _drop_index(key: str, token: Token, catalog: Catalog) -> Outcome:
    found = _index_named(key, catalog)
    if found is None:
        raise ora(1418, token, key)
    table, keys = found
    label, kept = index_label(table, keys), tuple(i for i in table.indexed if i[0] != key)
    sql = (
        f"ALTER TABLE {table.sql} DROP CONSTRAINT IF EXISTS {label}; DROP INDEX IF EXISTS {label}_i"
    )
    return sql, catalog.with_relation(replace(table, indexed=kept))


def truncate(cursor: Cursor, scope: Scope) -> Outcome:
    """Translate what follows `TRUNCATE`."""
    cursor.expect("TABLE")
    table, catalog = _existing_table(cursor, scope), scope.context.catalog
    if not cursor.is_done:
        raise NotModelledError(f"TRUNCATE with {cursor.peek()}", place_of(cursor.token))
    children = [t for t in catalog.relations if t.is_table and table.key in t.parents]
    if not children:
        return f"TRUNCATE {table.sql}", catalog
    checks = [
        f"SELECT ora.unknown('TRUNCATE of a table whose children have rows') FROM {child.sql}; "
        for child in children
        if child is not table
    ]
    return f"{''.join(checks)}DELETE FROM {table.sql}", catalog
