"""The table that a write changes, and what keeps it from being changed."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import queries
from sqlparity._simulator.common.nodes import not_modelled
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.statements import relations, updatable_views
from sqlparity._simulator.oracle.statements.storage import (
    Catalog,
    Column,
    Relation,
    StoredSequence,
    Table,
    Unmodelled,
    View,
    acting_on_deletion,
    check_no_unmodelled_children,
    stored_as,
    triggers_on,
)
from sqlparity._simulator.oracle.types import Scope, Source
from sqlparity._syntax.oracle.writes import RESTRICTION


def target(node: exp.Table | exp.Subquery, scope: Scope) -> Source:
    """Return the table or view that a write names, or that it spells out."""
    write = node.find_ancestor(exp.Insert, exp.Update, exp.Delete, exp.Merge)
    assert write
    if isinstance(node, exp.Subquery):
        columns = queries.query(node.this.copy(), scope.beside()).columns
        view = View("", "", columns, restriction=node.meta.get(RESTRICTION, ""))
        return _through(view, node.this.copy(), node, write, scope.beside())
    stored, key = relations.stored(node, scope), _key(node, scope)
    if not isinstance(stored, View):
        return Source(
            key, scope.context.new_alias(), table_to_write(node, write.key.upper(), scope)
        )
    check_no_unmodelled_trigger(stored, scope.context.catalog)
    rows = relations.view_rows(stored, node, scope)
    view = replace(stored, sql=f"({rows.sql})", columns=rows.columns)
    if _is_instead(view, write, scope.context.catalog):
        return Source(key, scope.context.new_alias(), view)
    inside = relations.ViewScope(scope, view.key)
    return _through(view, relations.view_query(view, scope), node, write, inside)


def _through(view: View, query: exp.Expr, node: exp.Expr, write: exp.Expr, inside: Scope) -> Source:
    if view.restriction == "WITH READ ONLY":
        raise ora(42399, node)
    shown = updatable_views.shown(view, query.unnest(), write, inside)
    _check_writable(shown.relation, write.key.upper(), node, inside.context.catalog)
    if shown.test and (isinstance(write, exp.Merge) or write.args.get("returning")):
        raise not_modelled("MERGE or RETURNING through a view WITH CHECK OPTION", node)
    return replace(shown, key=_key(node, inside))


def _is_instead(view: View, write: exp.Expr, catalog: Catalog) -> bool:
    """Tell whether a trigger does the work of a write to a view."""
    events = {event for t in triggers_on(view.key, catalog) if t.enabled for event in t.events}
    if events and (isinstance(write, exp.Merge) or view.restriction == "WITH READ ONLY"):
        raise not_modelled("INSTEAD OF triggers in a MERGE, or of a view that is READ ONLY", write)
    if write.key.upper() in events and write.args.get("returning"):
        raise ora(22816, write)
    return write.key.upper() in events


def _key(node: exp.Expr, scope: Scope) -> str:
    if node.alias:
        return scope.key_of(node.args["alias"].this)
    return scope.key_of(node.this) if isinstance(node, exp.Table) else ""


def checking(written: Source, row: str) -> str:
    """Return what must end an insert or an update, where PostgreSQL calls the new row `row`."""
    return written.checking(row) if isinstance(written, updatable_views.ViewTarget) else ""


def stability(written: Source, rows: str) -> list[str]:
    """Return what raises if an update of the `FROM` clause `rows` would meet a row twice."""
    may_repeat = isinstance(written, updatable_views.ViewTarget) and written.may_repeat
    return [repetition(written, rows)] if may_repeat else []


def repetition(written: Source, rows: str) -> str:
    return f"SELECT ora.fail(30926) {rows} GROUP BY {written.alias}.ctid HAVING count(*) > 1"


def table_to_write(node: exp.Table, verb: str, scope: Scope) -> Relation:
    """Return the table that a name stands for, if it may be changed."""
    relation = relations.stored(node, scope)
    _check_writable(relation, verb, node, scope.context.catalog)
    return relation


def _check_writable(relation: Relation, verb: str, node: exp.Expr, catalog: Catalog) -> None:
    check_no_unmodelled_trigger(relation, catalog)
    if isinstance(relation, StoredSequence):
        raise ora(2201, node)
    if not isinstance(relation, Table):
        raise not_modelled("changing rows through this view", node)
    if relation.is_read_only:
        raise ora(12081, node, relation.key)
    if verb == "DELETE":
        _check_deletion(relation, catalog)
    else:
        _check_parents(relation, catalog)


def check_update(table: Relation, columns: Sequence[Column], scope: Scope) -> None:
    """Give no verdict on new values that only what is not modelled could judge."""
    if not isinstance(table, Table):
        return
    changed = {column.sql for column in columns}
    if any(key.is_key and changed & {*key.columns} for key in table.declared):
        check_no_unmodelled_children(table, scope.context.catalog)
    if changed & {*table.partitioned_by} and not table.moves_rows:
        raise not_modelled("updating the key of a partition without ROW MOVEMENT")


def check_no_unmodelled_trigger(relation: Relation, catalog: Catalog) -> None:
    """Give no verdict on what depends on a trigger that is set aside."""
    for entry in catalog.entries:
        if isinstance(entry, Unmodelled) and (entry.kind, entry.subject) == (
            "TRIGGER",
            relation.key,
        ):
            raise not_modelled(entry.reason)


def _check_parents(table: Table, catalog: Catalog) -> None:
    for key in (each for each in table.declared if each.parent and each.enabled):
        if isinstance(parent := stored_as(key.parent, catalog), Unmodelled):
            raise not_modelled(parent.reason)


def _check_deletion(table: Table, catalog: Catalog) -> None:
    set_aside = Catalog(tuple(each for each in catalog.entries if isinstance(each, Unmodelled)))
    for reached in cascade(table, catalog) if set_aside.entries else ():
        check_no_unmodelled_children(reached, set_aside)
        check_no_unmodelled_trigger(reached, set_aside)


def cascade(first: Table, catalog: Catalog) -> list[Table]:
    """Return a table, and those that a deletion from it may change."""
    reached, seen, acting = [first], {first.sql}, acting_on_deletion(catalog)
    for table in reached:
        for child, _ in acting.get(table.sql, ()):
            if child.sql not in seen:
                seen.add(child.sql)
                reached.append(child)
    return reached


class ChangeScope(Scope):
    """It stands around all of a write, for the sake of the functions that this calls.

    A table does not count as changing while it is given one row of VALUES.
    """

    def __init__(self, parent: Scope, write: exp.Expr) -> None:
        super().__init__(parent.context, parent)
        self.is_of_one_row = isinstance(write.expression, exp.Values) and write.key == "insert"
        named = write.this.find(exp.Table, exp.Subquery) if write.this else None
        self.table = named if isinstance(named, exp.Table) else None
