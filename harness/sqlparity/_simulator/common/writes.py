"""The parts of `INSERT`, `UPDATE`, `DELETE` and `MERGE` that the dialects share."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import Column, Relation, T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.common.scopes import Query, Scope, Source

Assignments = Sequence[tuple[Column[T], str]]
DEFAULT = "DEFAULT"


def target_table(name: Node, scope: Scope[T]) -> Relation[T]:
    """Return the table that a change names."""
    relation = scope.find_relation(scope.key_of(name))
    if relation is None:
        raise scope.rules.fault(Fault.UNKNOWN_TABLE, name, name.name)
    if not relation.is_table:
        raise not_modelled("changing rows through a view or a CTE", name)
    return relation


def target_columns(table: Relation[T], names: Sequence[Node], scope: Scope[T]) -> list[Column[T]]:
    """Return the named columns of a table, or all that can be written if none is named."""
    if not names:
        return [column for column in table.columns if not column.generated]
    by_key = {scope.rules.fold(column.name): column for column in table.columns}
    columns = {}
    for name in names:
        column = by_key.get(key := scope.key_of(name))
        if column is None:
            raise scope.rules.fault(Fault.UNKNOWN_COLUMN, name, name.name)
        if key in columns:
            raise scope.rules.fault(Fault.REPEATED_TARGET_COLUMN, name, name.name)
        if column.generated:
            raise scope.rules.fault(Fault.GENERATED_TARGET_COLUMN, name, name.name)
        columns[key] = column
    return list(columns.values())


def is_default(node: Node) -> bool:
    """Tell whether a cell is the keyword `DEFAULT`."""
    return isinstance(node, exp.Var) and node.name == DEFAULT


def assignments(
    columns: Sequence[Column[T]], cells: Sequence[Node], node: Node, scope: Scope[T]
) -> Assignments[T]:
    """Pair columns with the SQL of what is stored in them."""
    _check_width(len(cells), columns, node, scope)
    return [
        (column, DEFAULT if is_default(cell) else _stored(cell, column, scope))
        for column, cell in zip(columns, cells, strict=True)
    ]


def _stored(cell: Node, column: Column[T], scope: Scope[T]) -> str:
    return scope.rules.assign(expressions.value(cell, scope), column, cell)


def _check_width(width: int, columns: Sequence[Column[T]], node: Node, scope: Scope[T]) -> None:
    if width != len(columns):
        fault = Fault.TOO_FEW_VALUES if width < len(columns) else Fault.TOO_MANY_VALUES
        raise scope.rules.fault(fault, node)


def insert_row(table: Relation[T], row: Assignments[T], rows: str = "") -> str:
    """Insert a row, or one for each row of the `FROM` clause `rows`."""
    given = [(column.sql, sql) for column, sql in row if sql != DEFAULT]
    names = f"({', '.join(name for name, _ in given)})" if given else ""
    return f"INSERT INTO {table.sql} {names} SELECT {', '.join(sql for _, sql in given)} {rows}"


def insert_query(
    table: Relation[T], columns: Sequence[Column[T]], rows: Query[T], node: Node, scope: Scope[T]
) -> str:
    """Insert the rows of a query."""
    _check_width(len(rows.columns), columns, node, scope)
    pairs = zip(columns, rows.values("q."), strict=True)
    row = [(column, scope.rules.assign(value, column, node)) for column, value in pairs]
    return insert_row(table, row, f"FROM ({rows.sql}) q")


def update_rows(target: Source[T], row: Assignments[T], rows: str) -> str:
    """Update the rows of `target` that appear in `rows`, a `FROM` clause that includes it."""
    cells = "".join(f", {sql} AS {column.sql}" for column, sql in row if sql != DEFAULT)
    settings = ", ".join(
        f"{column.sql} = {DEFAULT if sql == DEFAULT else f'q.{column.sql}'}" for column, sql in row
    )
    return (
        f"UPDATE {target.relation.sql} stored SET {settings} "
        f"FROM (SELECT {target.alias}.ctid AS row_id{cells} {rows}) q WHERE stored.ctid = q.row_id"
    )


def delete_rows(target: Source[T], rows: str) -> str:
    """Delete the rows of `target` that appear in `rows`, a `FROM` clause that includes it."""
    return f"DELETE FROM {target.relation.sql} WHERE ctid IN (SELECT {target.alias}.ctid {rows})"
