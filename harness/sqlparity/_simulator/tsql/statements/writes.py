"""`INSERT`, `UPDATE` and `DELETE`, and what they share with `MERGE`."""

from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common import queries, sources, writes
from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.expressions.conditions import equality_key
from sqlparity._simulator.tsql.objects import FailedLoad, fold
from sqlparity._simulator.tsql.procedural.steps.actions import RowAction
from sqlparity._simulator.tsql.procedural.steps.asking import asks
from sqlparity._simulator.tsql.procedural.triggers.entries import has_triggers
from sqlparity._simulator.tsql.statements import (
    composition,
    insertions,
    lineage,
    merges,
    relations,
    sequences,
    targets,
)
from sqlparity._simulator.tsql.statements.changes import Change, settings, write_limit
from sqlparity._simulator.tsql.statements.definitions import entries
from sqlparity._simulator.tsql.statements.definitions.entries import Stored, Table
from sqlparity._simulator.tsql.statements.output import CHANGED, Carried, Image, Output
from sqlparity._simulator.tsql.statements.targets import Target
from sqlparity._simulator.tsql.types import Action, Catalog, Scope, Type
from sqlparity._syntax.queries.walks import nodes_of

_UNCHECKED, _NEW_ROWS = "unchecked", "new_rows"


@dataclass(frozen=True)
class _Write:
    """A write as a `statement` of its own, if it can be one, and as CTEs that `output` reads."""

    statement: str
    definitions: list[str]
    output: Output


def change(node: Node, scope: Scope) -> Action:
    """Translate a statement that changes rows. A table that lacks some of its load is set aside."""
    loaded = _loaded_table(node, scope)
    try:
        action = _change(node, scope)
    except NotModelledError as error:
        if loaded is None:
            raise
        return failed_load(loaded, error, scope.context.catalog)
    return replace(action, loads=loaded.key) if loaded else action


def plan_failed_load(request: FailedLoad, catalog: Catalog, version: int) -> list[Action]:
    table = entries.definition_of(catalog.entry(request.key))
    assert table, "it was being loaded"
    return [failed_load(table, NotModelledError(request.reason), catalog)]


def _loaded_table(node: Node, scope: Scope) -> Stored | None:
    """Return the table into which an `INSERT` puts constants, and does nothing else."""
    if not isinstance(node, exp.Insert) or not isinstance(node.expression, exp.Values):
        return None
    if nodes_of(node, exp.Parameter, exp.Query, exp.NextValueFor, exp.Returning):
        return None
    key = relations.key_named(_named(node), scope)
    return entries.definition_of(scope.context.catalog.entry(key))


def failed_load(table: Stored, error: NotModelledError, catalog: Catalog) -> Action:
    """Set a table aside, unless a trigger would have changed others."""
    if has_triggers(table.key, catalog) or not table.is_table:
        raise error
    if catalog.entry(table.key) is table:
        return Action(
            "", catalog.with_entry(entries.set_aside(table, error.message)), set_aside=error.message
        )
    return Action("", set_aside=error.message)


def written_table(node: Node, scope: Scope) -> Table:
    """Return the table whose rows a write changes, whether it names that or a view of it."""
    write = node.copy()
    if write.args.get("with_"):
        scope = queries.with_clause(write.copy(), scope)[1]
    return targets.open_target(target_item(write, scope), write, scope).table


def _change(node: Node, scope: Scope) -> RowAction[Catalog]:
    prefix, scope = queries.with_clause(node.copy() if node.args.get("with_") else node, scope)
    own = [prefix.removeprefix("WITH ")] if prefix else []
    if nested := composition.nested_in(node):
        composition.check_composable(node, relations.relation_named(_named(node), scope), scope)
        inner, scope = _write(nested.copy(), scope), scope.inner()
        composition.read_from(nested, inner.output, scope)
        prefix = f"WITH {', '.join([*own, *inner.definitions])}"
    write = _write(node, scope)
    if write.statement and not write.output.is_written:
        return RowAction(f"{prefix} {write.statement}", counts=True)
    sql, names = write.output.ending([*own, *write.definitions])
    return RowAction(sql, columns=names, counts=True)


def _write(node: Node, scope: Scope) -> _Write:
    if isinstance(node, exp.Merge):
        return _Write("", *merges.merge(node, scope))
    translate = _insert if isinstance(node, exp.Insert) else _update_or_delete
    return translate(node, scope.inner())


def _named(write: Node) -> Node:
    table: Node = write.this
    return table.this if isinstance(table, exp.Schema) else table


def joined_in(write: Node) -> Node | None:
    clause = write.args.get("from_")
    return clause.this if clause else write.args.get("using")


def target_item(write: Node, scope: Scope) -> Node:
    """Return the item of a write's `FROM` that it changes, or else the table that it names."""
    table = _named(write)
    if not isinstance(write, exp.Update | exp.Delete):
        return table
    items = list(lineage.leaves(joined_in(write)))
    if not table.args.get("db"):
        for item in (
            each for each in items if relations.exposed_key(each, scope) == fold(table.name)
        ):
            return item
    key = relations.key_named(table, scope)
    named = (each for each in items if isinstance(each.this, exp.Identifier))
    found = [each for each in named if relations.key_named(each, scope) == key]
    found = [each for each in found if not each.alias] or found
    if len(found) > 1:
        raise reject(8154, f"the table '{table.name}' is ambiguous", table)
    return found[0] if found else table


def _insert(node: Node, scope: Scope) -> _Write:
    item = _named(node)
    opened = targets.open_target(item, node, scope)
    target = insertions.into(opened.relation, node.this, scope)
    checking = _checking(item, node, opened, scope)
    body = node.expression
    defaulted = [c for c in opened.table.columns if all(c.sql != t.sql for t in target.columns)]
    if node.args.get("limit") and not isinstance(body, exp.Query):
        raise not_modelled("INSERT TOP with VALUES", node)
    if body is None:
        if target.needs_identity:
            raise insertions.no_identity(node)
        sequences.check_defaults(node, opened.table.columns)
        sql = writes.insert_row(target.table, [])
    elif isinstance(body, exp.Values):
        sql = insertions.insert_values(target, body, scope)
        for row in body.expressions:
            cells = zip(target.columns, row.expressions, strict=True)
            sequences.check_defaults(row, defaulted + [c for c, v in cells if writes.is_default(v)])
    else:
        sequences.check_defaults(body, defaulted)
        rows = queries.query(body.pop(), scope)
        if limit := write_limit(node, rows.sql, scope):
            rows = replace(rows, sql=f"SELECT * FROM ({rows.sql}) q {limit}")
        if asks(rows.sql):
            # A function sees the table as it was, so all rows are worked out first.
            spool = f"WITH spool AS MATERIALIZED ({rows.sql}) SELECT * FROM spool"
            rows = replace(rows, sql=f"{spool} WHERE (SELECT count(*) FROM spool) >= 0")
        sql = insertions.insert_query(target, rows, node, scope)
    output = Output(node, target.table, (), scope)
    carried = [*output.carried, *checking.carried]
    returned = "".join(f", {each.column.sql} AS {each.name}" for each in carried)
    definitions = [f"{checking.name} AS ({sql} RETURNING 1{returned})", *checking.definitions]
    return _Write("" if checking.definitions else sql, definitions, output)


def _update_or_delete(node: Node, scope: Scope) -> _Write:
    item, joined = target_item(node, scope), joined_in(node)
    target = targets.open_target(item, node, scope)
    checking = _checking(item, node, target, scope)
    items = []
    if joined is not None:
        first = joined.copy()
        items.append(sources.from_items(first, first.args.pop("joins", None) or (), scope))
    if item is node.this:
        items.append(sources.from_items(item, (), scope))
    rows = f"FROM {', '.join(items)} {queries.where_clause(node, scope) or 'WHERE true'}"
    row_id = f"{target.alias}.ctid"
    chosen = f"SELECT DISTINCT {row_id} {rows} AND {row_id} IS NOT NULL"
    if limit := write_limit(node, chosen, scope):
        rows += f" AND {row_id} = ANY (ARRAY({chosen} ORDER BY 1 {limit}))"
    row = settings(node, target, scope) if isinstance(node, exp.Update) else ()
    sequences.check_defaults(node, [column for column, sql in row if sql == writes.DEFAULT])
    rows += _keys_keep_apart(target, row, rows, scope)
    made = Change(node.key.upper(), target, rows, scope.sources, row)
    others = [source for source in scope.sources if source is not target]
    output = Output(node, target.relation, others, scope)
    definitions = made.definitions(checking.name, [*output.carried, *checking.carried])
    statement = "" if checking.definitions else made.statement()
    return _Write(statement, [*definitions, *checking.definitions], output)


def _keys_keep_apart(target: Target, row: writes.Assignments[Type], rows: str, scope: Scope) -> str:
    """PostgreSQL tests a key that is referred to row by row, so no row may take another's."""
    new = {column.sql: sql for column, sql in row if sql != writes.DEFAULT}
    references = entries.references_to(target.table.key, scope.context.catalog) if new else ()
    shown, tests = {column.sql: column for column in target.relation.columns}, ""
    for key in dict.fromkeys(part.columns for _, part in references):
        if new.keys() & key and shown.keys() >= set(key):
            old = [target.value_of(shown[sql]) for sql in key]
            moved = [
                replace(value, sql=new.get(sql, value.sql))
                for sql, value in zip(key, old, strict=True)
            ]
            before, after = (
                ", ".join(equality_key(v, exp.Null()) for v in each) for each in (old, moved)
            )
            changing = f"{rows} AND ({before}) <> ({after})"
            taken = f"(SELECT {before} {changing} INTERSECT SELECT {after} {changing}) q"
            failure = "tsql.fail(0, 'keys that a foreign key refers to changing places', q::text)"
            tests += f" AND (SELECT count({failure}) FROM {taken}) = 0"
    return tests


@dataclass(frozen=True)
class _Checking:
    """The CTEs of `WITH CHECK OPTION`. They read the `carried` of a write that is called `name`."""

    name: str = CHANGED
    carried: tuple[Carried, ...] = ()
    definitions: tuple[str, ...] = ()


def _checking(item: Node, write: Node, target: Target, scope: Scope) -> _Checking:
    if not target.checked or isinstance(write, exp.Delete):
        return _Checking()
    carried = tuple(Carried(f"new{c.sql}", Image.AFTER, c) for c in target.table.columns)
    cells = ", ".join(f"{each.name} AS {each.column.sql}" for each in carried)
    cells += ", row_number() OVER () AS ctid"
    shown = targets.checked_rows(item, write, _NEW_ROWS, scope)
    failure = "tsql.fail(550, 'a row would not be in a view that has WITH CHECK OPTION', ctid)"
    outside = f"FROM {_NEW_ROWS} WHERE ctid NOT IN (SELECT ctid FROM {shown} q WHERE ctid > 0)"
    definitions = (
        f"{_NEW_ROWS} AS MATERIALIZED (SELECT {cells} FROM {_UNCHECKED})",
        f"{CHANGED} AS (SELECT * FROM {_UNCHECKED} WHERE (SELECT count({failure}) {outside}) = 0)",
    )
    return _Checking(_UNCHECKED, carried, definitions)
