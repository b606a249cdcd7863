"""New tables: those that are defined, those that `SELECT INTO` makes, and table variables."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import queries
from sqlparity._simulator.common.nodes import Node, Place, call_name, locate, not_modelled, opening
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.objects import DBO, ObjectName, fold, new_key
from sqlparity._simulator.tsql.procedural.steps.actions import RowAction
from sqlparity._simulator.tsql.queries.checks import check_collations
from sqlparity._simulator.tsql.statements.definitions import entries, identities
from sqlparity._simulator.tsql.statements.definitions.columns import MOST_COLUMNS, add_to_table
from sqlparity._simulator.tsql.statements.definitions.constraints import TableChange
from sqlparity._simulator.tsql.statements.definitions.entries import Stored, TableColumn
from sqlparity._simulator.tsql.statements.lineage import inherited
from sqlparity._simulator.tsql.statements.trees import object_name, stored_type
from sqlparity._simulator.tsql.types import Action, Column, Query, Scope
from sqlparity._syntax import statements as syntax

_LONGEST_TEMPORARY_NAME = 116
_INERT_OPTIONS = ("DATA_COMPRESSION", "XML_COMPRESSION", "MEMORY_OPTIMIZED = OFF")


def blank_table(name: ObjectName, scope: Scope, place: Place) -> Stored:
    """Return a table with a name that is free, and with nothing else."""
    catalog = scope.context.catalog
    if name.name.startswith("#") and len(name.name) > _LONGEST_TEMPORARY_NAME:
        raise reject(193, f"a temporary name has at most {_LONGEST_TEMPORARY_NAME} letters", place)
    key = new_key(name, catalog, locate(place))
    sql = entries.unused_storage(key, catalog)
    return Stored(key, sql, (), is_table=True, name=name.name, schema=name.schema or DBO, kind="U")


def _created(name: ObjectName, scope: Scope, place: Place) -> TableChange:
    change = TableChange(blank_table(name, scope, place), scope)
    change.statements.append(f"CREATE TABLE {change.table.sql} ()")
    return change


def create_table(statement: syntax.CreateTable, scope: Scope) -> Action:
    change = _created(object_name(statement.name), scope, statement.name)
    for clause in (each for each in statement.clauses if not each.starts(*_INERT_OPTIONS)):
        raise not_modelled(f"a table with {opening(clause)}", clause)
    add_to_table(change, statement.elements)
    return change.action()


def table_variable(
    key: str, sql: str, elements: Sequence[syntax.Node], scope: Scope
) -> tuple[Stored, list[str]]:
    """Return a table variable that PostgreSQL calls `sql`, and what makes it."""
    for element in elements:
        for part in element.options if isinstance(element, syntax.Column) else (element,):
            if isinstance(part, syntax.Reference):
                raise reject(156, "incorrect syntax: a table variable has no foreign key", part)
            if isinstance(part, syntax.Key | syntax.Check) and part.name:
                raise reject(156, "incorrect syntax near the keyword 'CONSTRAINT'", part)
    change = TableChange(Stored(key, sql, (), is_table=True, name=key, schema="", kind="U"), scope)
    change.statements += [f"CREATE TEMP TABLE {sql} ({entries.PLACE_DEFINITION})"]
    add_to_table(change, elements)
    return change.table, change.statements


def kept_columns(
    rows: Query, names: Sequence[str], numbers: tuple[int, ...], scope: Scope, place: Place
) -> tuple[Column, ...]:
    """Return the columns of a stored query.

    `numbers` are for a missing name, a repeated name, and too many columns.
    """
    if len(rows.columns) > MOST_COLUMNS:
        raise reject(numbers[2], f"a table or view has at most {MOST_COLUMNS} columns", place)
    names = names or [column.name for column in rows.columns]
    if "" in names:
        raise reject(numbers[0], f"column {names.index('') + 1} has no name", place)
    if len({fold(name) for name in names}) < len(names):
        raise reject(numbers[1], "two columns have one name", place)
    check_collations(rows, place)
    return tuple(
        replace(column, name=name, type=stored_type(column.type, scope))
        for column, name in zip(rows.columns, names, strict=True)
    )


def select_into(into: Node, query: Node, scope: Scope) -> list[Action]:
    """From "SELECT - INTO clause": the table is made first, and stays if filling it fails."""
    change = _created(object_name(into.this), scope, into)
    numbered = _take_identity(query)
    unread = query.copy()
    rows = queries.query(query, scope)
    kept = kept_columns(rows, (), (1038, 2705, 1702), scope, into)
    given, cells = [], []
    for old, origin in zip(kept, inherited(unread, len(kept), scope, {}), strict=True):
        counter = numbered.get(fold(old.name))
        column = _add_selected(change, old, origin, counter, into)
        if counter is None:
            cell = f"{old.sql}::{old.type.storage}"
            given.append(column.sql)
            cells.append(entries.given(column, cell))
    names = f"({', '.join(given)})" if given else ""
    filling = (
        f"INSERT INTO {change.table.sql} {names} SELECT {', '.join(cells)} FROM ({rows.sql}) q"
    )
    return [change.action(), RowAction(filling, counts=True)]


def _take_identity(query: Node) -> dict[str, tuple[int, int]]:
    """Put a value of its type in place of `IDENTITY(type, seed, step)`. Return those, by name."""
    found = {}
    for item in query.expressions if isinstance(query, exp.Select) else ():
        if isinstance(item, exp.Alias) and call_name(call := item.this) == "IDENTITY":
            kind, *numbers = call.expressions
            seed, step = (int(each.name) for each in numbers) if numbers else (1, 1)
            found[fold(item.alias)] = seed, step
            call.replace(exp.Cast(this=exp.Null(), to=kind, safe=False))
    return found


def _add_selected(
    change: TableChange,
    selected: Column,
    origin: TableColumn,
    counter: tuple[int, int] | None,
    place: Place,
) -> TableColumn:
    table = change.table
    sql = entries.unused_name(fold(selected.name), (each.sql for each in table.columns))
    column = TableColumn(selected.name, selected.type, sql, number=len(table.columns) + 1)
    change.alter(f"ADD {sql} {column.type.storage}")
    if origin.counter:
        counter = origin.counter.seed, origin.counter.step
    if counter or not origin.nullable:
        column = replace(column, nullable=False)
        change.alter(f"ALTER {sql} SET NOT NULL")
    if counter:
        column = identities.counting(change, column, *counter, place)
    change.table = replace(table, columns=(*table.columns, column), last_column=column.number)
    return column
