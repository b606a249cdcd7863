"""INSERT, into one table or into several."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.layout import continued
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.text import Sql, clause, listed
from sqlparity._translator.common.values import Value
from sqlparity._translator.common.writes import targets
from sqlparity._translator.common.writes.indirect import exposed
from sqlparity._translator.common.writes.targets import Write, name_node

# Marks a VALUES whose rows were written as separate inserts.
ROWS_APART = "rows apart"


def insert(node: exp.Expr, scope: Scope) -> Write:
    if limit := node.args.get("limit"):
        raise scope.context.refuse(limit, "INSERT TOP is not translated", "put TOP in its SELECT")
    scope.context.only(node, "this", "expression", "default", "returning", "with_")
    given = node.expression
    table, names = destination(node.this, scope)
    if node.args.get("returning") and targets.named(node.this.find(exp.Table), scope).definition:
        raise scope.context.refuse(node, "OUTPUT is not translated in an INSERT into a view")
    if not given:
        columns_for(table, [], 0, node, scope)
        clauses = [f"INSERT INTO {spelt(table.port_schema, table.port)} DEFAULT VALUES"]
    elif isinstance(given, exp.Values):
        columns = columns_for(table, names, len(given.expressions[0].expressions), node, scope)
        clauses = [_opening(table, columns), clause("VALUES", rows(given, columns, scope))]
    else:
        clauses = insert_query(node.this, scope.query(given), scope)
    return Write(clauses, scope.inner(targets.image("inserted", table.columns, "")))


def destination(node: exp.Expr, scope: Scope) -> tuple[Relation, list[exp.Expr]]:
    """Return the table after INTO, and the names of the columns that are listed with it."""
    table, names = (node.this, node.expressions) if isinstance(node, exp.Schema) else (node, [])
    found = targets.named(table, scope)
    if found.definition and not found.triggers.get("INSERT"):
        names = names or [name_node(each.name) for each in found.columns]
        behind = exposed(exp.Subquery(this=found.definition.copy()), names, scope)
        found, names = behind.table, [name_node(each.name) for each in behind.columns]
    return targets.writable(found, table, scope, "INSERT"), names


def insert_query(into: exp.Expr, query: Query, scope: Scope) -> list[str]:
    """Write the INSERT of a query's rows."""
    table, names = destination(into, scope)
    columns = columns_for(table, names, len(query.columns), into, scope)

    def convert(position: int, value: Value) -> Value:
        return _inserted(value, columns[position], into, scope)

    if query.distinct or query.branches:
        # PostgreSQL settles the types of such a query before it looks at the columns.
        rules = scope.rules.values
        query = query.converted(
            lambda n, it: rules.settled(convert(n, it) if it.is_null else it, into, scope)
        )
    return [_opening(table, columns), query.converted(convert).text]


def columns_for(
    table: Relation, names: Sequence[exp.Expr], width: int, node: exp.Expr, scope: Scope
) -> list[Column]:
    """Return the columns that so many values go in. All others get their defaults."""
    columns = [targets.column_named(table.columns, each, scope) for each in names]
    if width and not names:
        given = [each for each in table.columns if each.generated not in ("identity", "formula")]
        columns = table.columns if width == len(table.columns) else given
    if width != len(columns):
        raise scope.context.invalid(node, f"{width} values are given for {len(columns)} columns")
    filled = {each.name for each in columns}
    for column in table.columns:
        if column.name not in filled:
            targets.require_default(column, node, scope)
    return columns


def rows(node: exp.Expr, columns: Sequence[Column], scope: Scope) -> list[Sql]:
    """Translate a VALUES, or one row. The cells of a column take a common type, as in a UNION."""
    given = node.expressions if isinstance(node, exp.Values) else [node]
    for row in given:
        if len(row.expressions) != len(columns):
            message = f"{len(row.expressions)} values are given for {len(columns)} columns"
            raise scope.context.invalid(row, message)
    cells = zip(*(row.expressions for row in given), strict=True)
    is_apart = bool(node.meta_get(ROWS_APART))
    made = (_cells(*each, scope, is_apart=is_apart) for each in zip(cells, columns, strict=True))
    listings = (listed(row) for row in zip(*made, strict=True))
    return [replace(it, remark=remark(row)) for it, row in zip(listings, given, strict=True)]


def _cells(nodes: Sequence[exp.Expr], column: Column, scope: Scope, *, is_apart: bool) -> list[Sql]:
    values = [scope.value(each) for each in nodes if not targets.is_default(each)]
    if not is_apart and len({each.type.name for each in values if not each.is_null}) > 1:
        values = scope.rules.values.unified(values, nodes[0], scope)
    waiting = iter(values)
    return [
        targets.cell(each, column, scope)
        if targets.is_default(each)
        else _inserted(next(waiting), column, each, scope)
        for each in nodes
    ]


def column_list(columns: Sequence[Column]) -> Sql:
    return listed([Sql(spelt(each.port)) for each in columns])


def _opening(table: Relation, columns: Sequence[Column]) -> str:
    return continued(
        f"INSERT INTO {spelt(table.port_schema, table.port)}", column_list(columns).text
    )


def _inserted(value: Value, column: Column, node: exp.Expr, scope: Scope) -> Value:
    value = targets.stored(value, column, node, scope)
    if not column.replaces_null or not value.nullable:
        return value
    targets.require_default(column, node, scope)
    return value.wrapped("COALESCE({}, {})", column.default or "NULL")
