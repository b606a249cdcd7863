"""Where binding starts: for a statement, or for a formula of a table."""

from collections.abc import Mapping

from sqlglot import exp

from sqlparity._compiler.catalog import Bound, Catalog, TableDef
from sqlparity._compiler.frontend.inlining.preparing import prepare_calls
from sqlparity._compiler.frontend.names.expressions import QUERIES, bind_condition, bind_row_value
from sqlparity._compiler.frontend.names.features import note_features
from sqlparity._compiler.frontend.names.items import table_item
from sqlparity._compiler.frontend.names.queries import bind_query
from sqlparity._compiler.frontend.names.returned_lists import let_returned_lists_grow
from sqlparity._compiler.frontend.names.scopes import Binder, Scope
from sqlparity._compiler.frontend.names.sequences import bind_sequence_calls
from sqlparity._compiler.frontend.names.writes import bind_write
from sqlparity._compiler.frontend.types.coercion import assign
from sqlparity._compiler.places import invalid
from sqlparity._compiler.trees import WRITES
from sqlparity._core.errors import Location
from sqlparity._core.types import SqlType

# Oracle's own table, which its queries without FROM must still be able to name.
_DUAL = "dual"


def new_binder(catalog: Catalog, parameters: Mapping[str, SqlType], place: Location) -> Binder:
    """Start on one statement."""
    return Binder(catalog, parameters, place, bind_query, bind_write)


def reserve_relation_names(binder: Binder) -> None:
    """Keep CTEs from hiding a table. A table's formulas have none, and need not pay for this."""
    for name in (_DUAL, *binder.catalog.relations):
        binder.cte_names.fresh(name)


def bind_statement(tree: exp.Expr, binder: Binder, labels: tuple[str, ...] = ()) -> Bound:
    """Bind a query or a write. `labels` rename a query's first columns."""
    reserve_relation_names(binder)
    note_features(tree, binder)
    bind_sequence_calls(tree, binder)
    prepare_calls(tree, binder)
    scope = Scope(binder)
    bound = bind_write(tree, scope) if isinstance(tree, WRITES) else bind_query(tree, scope, labels)
    let_returned_lists_grow(bound)
    return binder.finish(bound)


def bind_check(tree: exp.Expr, table: TableDef, binder: Binder) -> Bound:
    """Bind a predicate on one row of a table."""
    predicate = bind_condition(tree, _row_scope(tree, table, binder), "a constraint")
    return binder.finish(exp.CheckColumnConstraint(this=predicate))


def bind_column_value(
    tree: exp.Expr, wanted: SqlType, table: TableDef | None, binder: Binder
) -> Bound:
    """Bind a default, or a value that is computed from a row of `table`."""
    value = bind_row_value(tree, _row_scope(tree, table, binder), "a definition")
    return binder.finish(exp.DefaultColumnConstraint(this=assign(value, wanted)))


def _row_scope(tree: exp.Expr, table: TableDef | None, binder: Binder) -> Scope:
    if subquery := tree.find(*QUERIES):
        raise invalid(subquery, "a subquery is not allowed in a definition")
    note_features(tree, binder)
    binder.is_definition = True
    items = [table_item(table, table.name, table.name)] if table else []
    return Scope(binder, None, items, [field for item in items for field in item.fields])
