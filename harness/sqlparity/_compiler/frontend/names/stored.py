"""Binds what a write stores: a SET list, or the rows of an INSERT.

Each value is converted to its column's type, and none is the keyword DEFAULT.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.annotations import NAME
from sqlparity._compiler.catalog import Bound, ColumnDef, TableDef
from sqlparity._compiler.facts import Facts, facts, type_of, with_facts
from sqlparity._compiler.frontend.inlining.triggers import after_triggers, fired_by
from sqlparity._compiler.frontend.json.syntax import assigned_key, with_member
from sqlparity._compiler.frontend.names import items
from sqlparity._compiler.frontend.names.expressions import bind_row_value
from sqlparity._compiler.frontend.names.queries import bind_untyped_query, unify_columns
from sqlparity._compiler.frontend.names.scopes import Item, Scope
from sqlparity._compiler.frontend.names.sequences import DRAWS_ON
from sqlparity._compiler.frontend.types.calls import is_aggregate
from sqlparity._compiler.frontend.types.coercion import assign, is_untyped
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.frontend.types.sizes import let_grow
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import invalid, location, refusal, refused_at
from sqlparity._compiler.trees import copy_tree, has_any, identifier, named, outputs, table_alias
from sqlparity._core.applied import TriggerDef
from sqlparity._core.errors import RefusalError
from sqlparity._syntax.queries.walks import own_nodes


def assigned_names(statement: exp.Expr) -> list[str]:
    """Name the columns of a SET list that is not bound yet."""
    return [name.name for name, _ in _assignments(statement.copy(), None)]


def bind_assignments(
    statement: exp.Expr, table: TableDef, target: Item, scope: Scope, also_set: Sequence[str] = ()
) -> None:
    """Bind the SET list of an UPDATE, a DO UPDATE or a MERGE, and add what triggers assign.

    A trigger's UPDATE OF counts the columns that are `also_set` by another action of a MERGE.
    """
    pairs = _assignments(statement, target.name)
    if not pairs:
        raise invalid(statement, "syntax error: expected SET column = value")
    row = {}
    for column, (_, written) in zip(_columns(table, [n for n, _ in pairs]), pairs, strict=True):
        if _is_default(written) and column.generated and len(pairs) > 1:
            continue
        if _is_default(written):
            value = default_value(column, written, scope)
        else:
            value = _stored(bind_row_value(written, scope, "SET"), column, scope)
        if len(pairs) > len(statement.expressions) and facts(value).volatile:
            scope.binder.postgres_only(value, "a volatile row assignment", "assign one by one")
        row[column.name] = value
    triggers = fired_by(
        table, "UPDATE", scope.binder.location, [*(n.name for n, _ in pairs), *also_set]
    )
    assignments = [
        exp.EQ(this=exp.Column(this=items.column_name(table, name)), expression=value)
        for name, value in after_triggers(row, triggers, table, target, scope.binder).items()
    ]
    statement.set("expressions", assignments)


def bind_inserted(
    source: exp.Expr | None,
    listed: Sequence[exp.Expr],
    table: TableDef,
    place: exp.Expr,
    scope: Scope,
) -> tuple[exp.Expr, list[ColumnDef]]:
    """Bind VALUES or a query for the `listed` columns. No `source` means DEFAULT VALUES."""
    columns = _columns(table, listed) or list(table.columns)
    if source is None:
        columns, source = [], exp.Values(expressions=[exp.Tuple()])
    elif isinstance(source, exp.Values) and not has_any(source, "order", "limit"):
        columns = _bind_rows(source, columns, bool(listed), scope)
    else:
        source, columns = _bind_source_query(source, columns, bool(listed), scope)
    given = {column.name for column in columns}
    for column in table.columns:
        if column.name not in given and column.default and not column.counter:
            _usable_default(column, place, scope)
    if triggers := fired_by(table, "INSERT", scope.binder.location):
        return _with_triggers(source, columns, triggers, table, scope)
    return source, columns


def _with_triggers(
    source: exp.Expr,
    columns: list[ColumnDef],
    triggers: list[TriggerDef],
    table: TableDef,
    scope: Scope,
) -> tuple[exp.Expr, list[ColumnDef]]:
    """Give the inserted rows what triggers make of them, with the columns that those add."""
    if isinstance(source, exp.Values):
        lists = source.expressions
    else:
        if not _may_change_projections(source):
            source = items.select_outputs(source, scope.binder.aliases.fresh("inserted"))
        lists = [source]
    names = [column.name for column in columns]
    omitted = {
        column.name: default_value(column, source, scope)
        for column in table.columns
        if column not in columns and not (column.counter or column.generated)
    }
    rows = []
    for each in lists:
        given = {name: value.unalias() for name, value in zip(names, each.expressions, strict=True)}
        rows.append(after_triggers({**omitted, **given}, triggers, table, None, scope.binder))
    changed = (name for row in rows for name in row if row[name] is not omitted.get(name))
    names = list(dict.fromkeys([*names, *changed]))
    for each, row in zip(lists, rows, strict=True):
        cells = [
            copy_tree(row[n]) if n in row else default_value(table.by_name[n], each, scope)
            for n in names
        ]
        if isinstance(each, exp.Select):
            cells = list(map(named, cells, map(Names().fresh, names)))
            for cell, name in zip(cells, names, strict=True):
                NAME.set(cell, name)
        each.set("expressions", cells)
    return source, [table.by_name[name] for name in names]


def _may_change_projections(query: exp.Expr) -> bool:
    """Tell whether a query would have the same rows, whatever it selected."""
    if not isinstance(query, exp.Select) or has_any(query, "distinct", "order"):
        return False
    parts = (part for each in query.expressions for part in own_nodes(each))
    return not any(is_aggregate(part) or returns_rows(part) for part in parts)


def default_value(column: ColumnDef, node: exp.Expr, scope: Scope) -> exp.Expr:
    """Return what DEFAULT, written at `node`, stands for."""
    if column.counter or column.generated:
        feature = f"this use of the generated value of '{column.name}'"
        scope.binder.postgres_only(node, feature, "leave the column out of the statement")
    if column.default and not column.counter and (default := _usable_default(column, node, scope)):
        what, binder = f"the default of '{column.name}'", scope.binder
        binder.limits += [refused_at(binder.location, what, each) for each in default.postgres_only]
        value: exp.Expr = default.tree.this.copy()
        return value
    return with_facts(exp.Null(), Facts(column.type))


def _assignments(statement: exp.Expr, table: str | None) -> list[tuple[exp.Expr, exp.Expr]]:
    """List each column with its value. All the keys that are set in one `jsonb` make one value."""
    pairs = []
    documents: dict[str, tuple[exp.Expr, exp.Expr]] = {}
    for written in statement.expressions:
        if (key := assigned_key(written)) is None:
            pairs += _single_assignments(written)
            continue
        name = written.this.this
        stored = exp.Column(this=name.this.copy(), table=table and identifier(table))
        _, document = documents.get(name.name, (name, stored))
        documents[name.name] = name, with_member(document, key, written.expression)
    return [*pairs, *documents.values()]


def _single_assignments(written: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    if not isinstance(written, exp.EQ):
        raise invalid(written, "syntax error: expected column = value")
    left, right = written.this, written.expression
    names = left.expressions if isinstance(left, exp.Tuple) else [left]
    for name in names:
        if isinstance(name, exp.Bracket):
            raise refusal(name, "SET of a subscript is not supported", "set the whole column")
        if not isinstance(name, exp.Column) or name.table:
            raise invalid(name, "SET takes the bare name of a column")
    if isinstance(right, exp.Tuple) and len(right.expressions) == len(names):
        return list(zip(names, right.expressions, strict=True))
    if not isinstance(left, exp.Tuple):
        return [(left, right)]
    if not isinstance(right, exp.Subquery):
        raise invalid(right, f"expected {len(names)} values")
    row = exp.Subquery(this=right.this, alias=table_alias("assigned", [n.name for n in names]))
    selects = (exp.Select(expressions=[n.copy()], from_=exp.From(this=row.copy())) for n in names)
    return [(name, exp.Subquery(this=select)) for name, select in zip(names, selects, strict=True)]


def _columns(table: TableDef, names: Sequence[exp.Expr]) -> list[ColumnDef]:
    columns: dict[str, ColumnDef] = {}
    for name in names:
        if name.name in columns:
            raise invalid(name, f"column '{name.name}' is given twice")
        columns[name.name] = table.column(name.name, location(name))
    return list(columns.values())


def _is_default(node: exp.Expr) -> bool:
    if isinstance(node, exp.Column):
        return node.name == "default" and not node.table and not node.this.quoted
    return isinstance(node, exp.Var) and node.name.upper() == "DEFAULT"


def _draws_own_number(node: exp.Expr, column: ColumnDef) -> bool:
    drawn = DRAWS_ON.get(node)
    return bool(
        drawn and column.counter and not column.counter.always and drawn.name == column.counter.name
    )


def _usable_default(column: ColumnDef, node: exp.Expr, scope: Scope) -> Bound | None:
    """Return nothing for one that we cannot read, if PostgreSQL has it all the same."""
    bound = column.default.bound if column.default else None
    if isinstance(bound, Bound):
        return bound
    message = f"the default of '{column.name}' cannot be used ({bound}); give the column a value"
    error = RefusalError(message, location(node))
    if scope.binder.catalog.extras is None:
        raise error
    scope.binder.limits.append(error)
    return None


def _stored(value: exp.Expr, column: ColumnDef, scope: Scope) -> exp.Expr:
    if column.generated:
        raise invalid(value, f"column '{column.name}' is generated, so it cannot be written")
    if facts(value).inexact:
        scope.binder.made_inexact.add(column.name)
    stored = assign(value, replace(column.type, is_long=False))
    if column.type.is_long:
        let_grow(stored)
    return stored


def _first_columns(
    columns: list[ColumnDef], values: Sequence[exp.Expr], is_listed: bool, node: exp.Expr
) -> list[ColumnDef]:
    if not values or len(values) > len(columns) or (is_listed and len(values) < len(columns)):
        raise invalid(node, f"INSERT has {len(values)} value(s) for {len(columns)} column(s)")
    return columns[: len(values)]


def _bind_rows(
    values: exp.Expr, columns: list[ColumnDef], is_listed: bool, scope: Scope
) -> list[ColumnDef]:
    rows = values.expressions
    columns = _first_columns(columns, rows[0].expressions, is_listed, rows[0])
    for row in rows:
        _first_columns(columns, row.expressions, True, row)
    kept = [
        i
        for i in range(len(columns))
        if not all(
            _is_default(r.expressions[i]) or _draws_own_number(r.expressions[i], columns[i])
            for r in rows
        )
    ]
    for row in rows:
        bound = [
            default_value(columns[i], row, scope)
            if _is_default(row.expressions[i])
            else _stored(bind_row_value(row.expressions[i], scope, "VALUES"), columns[i], scope)
            for i in kept
        ]
        row.set("expressions", bound)
    return [columns[index] for index in kept]


def _bind_source_query(
    written: exp.Expr, columns: list[ColumnDef], is_listed: bool, scope: Scope
) -> tuple[exp.Expr, list[ColumnDef]]:
    query = bind_untyped_query(written, scope, [column.name for column in columns])
    columns = _first_columns(columns, outputs(query), is_listed, query)
    if not isinstance(query, exp.Select):
        unify_columns(query)
    pairs = list(zip(outputs(query), columns, strict=True))
    for projection, column in pairs:
        if is_untyped(projection):
            assign(projection, column.type)
    # Rows must be told apart and sorted before their values are converted.
    is_plain = isinstance(query, exp.Select) and not has_any(query, "distinct", "order")
    if not is_plain and any(type_of(each).kind is not column.type.kind for each, column in pairs):
        query = items.select_outputs(query, scope.binder.aliases.fresh("inserted"))
    for projection, column in zip(outputs(query), columns, strict=True):
        _stored(projection, column, scope)
    return query, columns
