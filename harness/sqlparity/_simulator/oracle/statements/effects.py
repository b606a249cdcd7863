"""What a write does to each table, which is what its triggers go by."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.oracle.procedural.steps.terms import Sql
from sqlparity._simulator.oracle.procedural.steps.transactions import Commit, WholeBlock
from sqlparity._simulator.oracle.procedural.triggers.steps.events import Effect
from sqlparity._simulator.oracle.procedural.triggers.steps.running import FiringWrite
from sqlparity._simulator.oracle.statements import targets
from sqlparity._simulator.oracle.statements.storage import (
    Action,
    Catalog,
    Relation,
    Table,
    Trigger,
    View,
    acting_on_deletion,
    triggers_on,
)
from sqlparity._simulator.oracle.types import Scope


def of_write(node: Node, scope: Scope) -> tuple[Effect, ...]:
    """Return the effects of a write that is known to be valid, each table's event once."""
    merged: dict[tuple[str, str], Effect] = {}
    for effect in _effects(node, scope):
        first = merged.setdefault((effect.subject, effect.event), effect)
        columns = tuple(sorted({*first.columns, *effect.columns}))
        if columns != first.columns:
            merged[effect.subject, effect.event] = replace(first, columns=columns)
    return tuple(merged.values())


def actions(
    statements: Sequence[str], effects: tuple[Effect, ...], catalog: Catalog
) -> list[Action]:
    """Return what runs a write that a client sends: any checks, and then what does it."""
    *checks, sql = statements
    if not any(isinstance(entry, Trigger) for entry in catalog.entries):
        return [Action(each, counts=True) for each in statements]
    return [Action("", counts=True, program=FiringWrite(Sql(sql), checks, effects=effects))]


def loading(sql: str, table: Relation, catalog: Catalog) -> Action:
    """Return what runs the insert of a load, which leaves no transaction open."""
    if not any(trigger.enabled for trigger in triggers_on(table.key, catalog)):
        return Action(sql)
    write = FiringWrite(Sql(sql), effects=(Effect(table.sql, "INSERT"),))
    return Action("", program=WholeBlock([write, Commit()]))


def _effects(node: Node, scope: Scope) -> Iterator[Effect]:
    if isinstance(node, exp.MultitableInserts):
        for part in node.expressions:
            yield Effect(targets.table_to_write(part.this.this.this, "INSERT", scope).sql, "INSERT")
        return
    table = targets.target(node.this.this if isinstance(node, exp.Insert) else node.this, scope)
    parts = [node]
    if isinstance(node, exp.Merge):
        arms = sorted(node.args["whens"].expressions, key=lambda arm: arm.args["matched"])
        parts = [arm.args["then"] for arm in arms]
    for part in parts:
        yield _direct(part, table.relation, scope)
        deletes_too = part is not node and part.args.get("where")
        if deletes_too:
            _check_merged_deletion(table.relation, part, scope.context.catalog)
        if deletes_too or isinstance(part, exp.Delete):
            yield from _cascaded(table.relation, scope.context.catalog)


def _direct(part: Node, table: Relation, scope: Scope) -> Effect:
    items = part.expressions if isinstance(part, exp.Update) else ()
    names = {scope.key_of(c.this) for item in items for c in item.this.expressions or [item.this]}
    values = part.expression if isinstance(part, exp.Insert) else None
    return Effect(
        table.key if isinstance(table, View) else table.sql,
        part.key.upper(),
        tuple(column.sql for column in table.columns if column.name in names),
        is_view=isinstance(table, View),
        is_lone=isinstance(values, exp.Values) and not values.expressions[1:],
    )


def _check_merged_deletion(table: Relation, update: Node, catalog: Catalog) -> None:
    """Oracle updates a row and then deletes it, where the model only deletes it."""
    if any(t.enabled and t.events != ("INSERT",) for t in triggers_on(table.key, catalog)):
        raise not_modelled("the triggers that DELETE WHERE fires in a MERGE", update)


def _cascaded(first: Relation, catalog: Catalog) -> Iterator[Effect]:
    emptied = [first] if isinstance(first, Table) else []
    seen, acting = {first.sql}, acting_on_deletion(catalog)
    for table in emptied:
        for child, key in acting.get(table.sql, ()):
            if key.on_delete == "SET NULL":
                yield Effect(child.sql, "UPDATE", key.columns, is_indirect=True)
            elif child.sql not in seen:
                seen.add(child.sql)
                emptied.append(child)
                yield Effect(child.sql, "DELETE", is_indirect=True)
