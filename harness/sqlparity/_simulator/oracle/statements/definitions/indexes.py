"""Indexes, and the keys that use them (sqlrf/CREATE-INDEX.html, sqlrf/constraint.html)."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common.catalog import Entry
from sqlparity._simulator.common.nodes import Node, Place, not_modelled, opening, unwrapped
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.objects import Synonym, object_key, spelled
from sqlparity._simulator.oracle.statements.definitions.changes import (
    TableChange,
    normalised,
    table_not_view,
)
from sqlparity._simulator.oracle.statements.storage import (
    Action,
    Catalog,
    Constraint,
    Index,
    Table,
    has_tables_aside,
    tables_having,
)
from sqlparity._simulator.oracle.statements.trees import tree
from sqlparity._simulator.oracle.types import LOBS, TEXTS, Kind, Scope, Type, Value
from sqlparity._simulator.oracle.types.conversions import refuse_longs
from sqlparity._syntax.oracle.schema.nodes import Rename, UsingIndex
from sqlparity._syntax.oracle.words import NEWER
from sqlparity._syntax.statements import CreateIndex, Expression, IndexKey, Name

_MOST_KEY_COLUMNS = 32
# In blocks of 8 kB, the usual size.
_KEY_BYTES = 6398


def aside_key(name: str) -> str:
    """Return the key of an index that is set aside. Indexes have names of their own."""
    return f'INDEX"{name}'


def index_named(name: str, known: Catalog) -> tuple[Table, Index] | None:
    known.find(aside_key(name), Entry)
    holders = tables_having(name, known)
    return next(((t, i) for t in holders for i in t.indexed if i.name == name), None)


def existing_index(name: Name, scope: Scope) -> tuple[Table, Index]:
    catalog = scope.context.catalog
    if found := index_named(object_key(name, scope), catalog):
        return found
    if has_tables_aside(catalog):
        raise not_modelled(f"{name.text}, which may be an index of a table that is set aside", name)
    raise ora(1418, name, name.text)


def create(statement: CreateIndex, scope: Scope) -> Action:
    assert statement.name, "Oracle names every index"
    if index_named(object_key(statement.name, scope), scope.context.catalog):
        raise ora(955, statement.name, statement.name.text)
    if scope.context.catalog.find(object_key(statement.table, scope), Synonym):
        raise not_modelled("an index on a synonym", statement.table)
    change = TableChange(table_not_view(statement.table, scope), scope)
    change.statements += change.table.when_unused
    _define(change, statement)
    return change.finished()


def _define(change: TableChange, statement: CreateIndex, *, for_key: bool = False) -> Index:
    assert statement.name
    for clause in statement.clauses:
        if not clause.starts("BITMAP", "LOCAL", "GLOBAL", "INVISIBLE"):
            raise not_modelled(f"the index option {opening(clause)}", clause)
    nodes = [_key_node(key) for key in statement.keys]
    keys = [_key(change, *pair) for pair in zip(nodes, statement.keys, strict=True)]
    listed = tuple(key.sql for key in keys)
    columns = [sql for sql in listed if sql.isidentifier()]
    if len(set(columns)) < len(columns):
        raise ora(957, statement.name)
    reads = tuple(sql for node in nodes for sql in change.columns_read(node))
    is_bitmap = _check_clauses(statement, listed, change.table)
    name = object_key(statement.name, change.scope)
    index = Index(name, listed, reads, statement.unique, is_bitmap, for_key)
    _add(change, index, [key.type for key in keys], statement.name)
    return index


def _key_node(key: IndexKey) -> Node:
    assert isinstance(key.value, Expression), "even a column is read as an expression"
    return tree(key.value)


def _key(change: TableChange, node: Node, key: IndexKey) -> Value:
    """A key may be a virtual column, but neither its expression nor one that reads it."""
    value = change.row_value(node)
    if not isinstance(unwrapped(node), exp.Column):
        if any(column.formula == normalised(node) for column in change.table.columns):
            if change.scope.context.version >= NEWER:
                raise not_modelled("an index on the expression of a virtual column", node)
            raise ora(54018, node)
        if any(change.table.column(sql).is_virtual for sql in change.columns_read(node)):
            raise ora(54034, node)
    # Oracle takes a descending key for an expression.
    return replace(value, sql=f"({value.sql})") if key.descending else value


def _check_clauses(statement: CreateIndex, keys: Sequence[str], table: Table) -> bool:
    """Say whether the index is a bitmap."""
    for clause in statement.clauses:
        if clause.starts("INVISIBLE") and any(index.keys == keys for index in table.indexed):
            raise not_modelled("an invisible index on columns that have one", clause)
        if clause.starts("LOCAL") and not table.partitioned_by:
            raise ora(14016, clause)
        if clause.starts("LOCAL") and statement.unique and not {*table.partitioned_by} <= {*keys}:
            raise not_modelled("a local unique index without the partitions' columns", clause)
    return any(clause.starts("BITMAP") for clause in statement.clauses)


def _add(change: TableChange, index: Index, types: Sequence[Type], place: Place) -> None:
    if index_named(index.name, change.catalog):
        raise ora(955, place, index.name)
    refuse_longs(types)
    if any(each.kind in LOBS for each in types):
        raise ora(2329 if index.belongs_to_key else 2327, place)
    if index.belongs_to_key and any(each.kind is Kind.UTC_TIMESTAMP for each in types):
        raise ora(2329, place)
    if len(types) > _MOST_KEY_COLUMNS:
        raise ora(1793, place)
    if sum(each.max_bytes for each in types if each.kind in TEXTS and each.size) > _KEY_BYTES:
        raise ora(1450, place)
    for other in change.table.indexed:
        if other.keys == index.keys:
            if index.belongs_to_key or other.is_bitmap != index.is_bitmap:
                raise not_modelled("two kinds of index on the same columns", place)
            raise ora(1408, place)
    change.table = replace(change.table, indexed=(*change.table.indexed, index))


def index_for(change: TableChange, key: Constraint, using: UsingIndex | None, place: Place) -> str:
    """Return the name of the index that enforces a key, which is made if none will do."""
    if using and using.definition:
        candidates = [_define(change, using.definition, for_key=True)]
    elif using and isinstance(using.value, Name):
        name = object_key(using.value, change.scope)
        if not index_named(name, change.catalog):
            raise ora(1418, using.value, name)
        candidates = [index for index in change.table.indexed if index.name == name]
    else:
        candidates = list(change.table.indexed)
    if index := next((each for each in candidates if _can_enforce(each, key)), None):
        return index.name
    if using and (using.definition or using.value):
        raise ora(14196, using)
    index = Index(key.name, key.columns, key.columns, not key.deferrable, belongs_to_key=True)
    _add(change, index, [change.table.column(sql).type for sql in key.columns], place)
    return index.name


def _can_enforce(index: Index, key: Constraint) -> bool:
    leading = index.keys if index.is_unique else index.keys[: len(key.columns)]
    is_barred = index.is_bitmap or (index.is_unique and key.deferrable)
    return {*leading} == {*key.columns} and not is_barred


def release(change: TableChange, key: Constraint, said: Sequence[str]) -> None:
    """A key that is dropped or disabled takes with it the unique index that was made for it."""
    kept = []
    for index in change.table.indexed:
        is_own = index.belongs_to_key and index.is_unique and "KEEP INDEX" not in said
        if index.name != key.index:
            kept.append(index)
        elif not is_own and "DROP INDEX" not in said:
            kept.append(replace(index, belongs_to_key=False))
    change.table = replace(change.table, indexed=tuple(kept))


def drop(name: Name, scope: Scope) -> Action:
    table, index = existing_index(name, scope)
    if any(constraint.index == index.name for constraint in table.declared):
        raise ora(2429, name)
    change = TableChange(table, scope)
    change.statements += table.when_unused
    change.table = replace(table, indexed=tuple(i for i in table.indexed if i is not index))
    return change.finished()


def rename(statement: Rename, scope: Scope) -> Action:
    (table, index), name = existing_index(statement.name, scope), spelled(statement.new_name)
    if index_named(name, scope.context.catalog):
        raise ora(955, statement.new_name, name)
    indexed = tuple(replace(i, name=name) if i is index else i for i in table.indexed)
    declared = tuple(replace(c, index=name) if c.index == index.name else c for c in table.declared)
    renamed = replace(table, indexed=indexed, declared=declared)
    return Action("SELECT", scope.context.catalog.with_entry(renamed))
