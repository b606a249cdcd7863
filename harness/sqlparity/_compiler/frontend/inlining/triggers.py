"""The triggers that a write fires. One that only assigns to the new row becomes part of the write.

Any other is left to PostgreSQL, and the other targets refuse the write.
"""

from collections.abc import Collection
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import Catalog, TableDef
from sqlparity._compiler.facts import facts
from sqlparity._compiler.frontend.inlining.pieces import apart, choice, moved_to
from sqlparity._compiler.frontend.inlining.rows import Firing, Row, may_overflow
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.names.scopes import Binder, Item
from sqlparity._compiler.frontend.types.calls import call
from sqlparity._compiler.identifiers import quoted_name
from sqlparity._compiler.trees import copy_tree
from sqlparity._compiler.writes import DELETE, deletes, references_reached, written_table
from sqlparity._core.applied import TriggerDef
from sqlparity._core.errors import Location, RefusalError, without_advice
from sqlparity._syntax.postgres import bodies

_INSTEAD = "add a hand-written file for this target, which does that work as well"
_RETURN_NEW = (bodies.Return("NEW"),)


def fired_by(
    table: TableDef, event: str, place: Location, columns: Collection[str] = ()
) -> list[TriggerDef]:
    """List the triggers and rules of an event in their order. An UPDATE sets these `columns`."""
    if event in table.triggers and not table.trigger_defs:
        reason = f"a trigger or rule acts on {event} of '{table.name}', and those are not run"
        raise RefusalError(f"{reason} unless PostgreSQL has applied the schema", place)
    # Setting a column counts as setting those that are generated from it.
    derived = [c.name for c in table.columns if c.generated and {*c.generated.columns} & {*columns}]
    return [
        each
        for each in table.trigger_defs
        if each.enabled and event in each.events
        if event != "UPDATE" or not each.columns or {*each.columns} & {*columns, *derived}
    ]


def after_triggers(
    row: Row, triggers: list[TriggerDef], table: TableDef, old: Item | None, binder: Binder
) -> Row:
    """Return a row as triggers leave it. A value that they do not touch stays the same object."""
    for trigger in triggers:
        try:
            with apart(binder, binder.location) as inner:
                firing = Firing(table, old, replace(inner, is_definition=True))
                after = firing.returned(_statements(trigger, binder.catalog), row)
                finished = {n: _finished(v, row.get(n), n, firing) for n, v in after.items()}
            row = finished
        except RefusalError as error:
            _leave_to_postgres(
                trigger, table, f"cannot be ported: {without_advice(error.message)}", binder
            )
    return row


def refuse_reactions(write: exp.Expr, binder: Binder) -> None:
    """Note the triggers that fire on deleted rows, or on rows that a foreign key changes."""
    table, place = written_table(write), binder.location
    for trigger in fired_by(table, "DELETE", place) if deletes(write) else ():
        _leave_to_postgres(trigger, table, "cannot be ported: it acts on DELETE", binder)
    for child, reference, action in references_reached(write, binder.catalog):
        event = "DELETE" if action == DELETE else "UPDATE"
        for trigger in fired_by(child, event, place, reference.key.columns) if action else ():
            _leave_to_postgres(trigger, child, "would be fired by a foreign key's action", binder)


def trigger_refusal(
    trigger: TriggerDef, table: TableDef, why: str, place: Location
) -> RefusalError:
    """Make the error with which the other targets refuse a write."""
    kind = "trigger" if trigger.timing != "RULE" else "rule"
    return RefusalError(f"the {kind} '{trigger.name}' of '{table.name}' {why}; {_INSTEAD}", place)


def _leave_to_postgres(trigger: TriggerDef, table: TableDef, why: str, binder: Binder) -> None:
    binder.limits.append(trigger_refusal(trigger, table, why, binder.location))


def _statements(trigger: TriggerDef, catalog: Catalog) -> bodies.Body:
    if trigger.timing != "BEFORE" or not trigger.for_each_row or not trigger.function:
        raise RefusalError("it is no BEFORE trigger for each row of the whole table")
    own = [each for each in catalog.functions.get(trigger.function, ()) if not each.arguments]
    body: bodies.Body
    if own and own[0].is_plain:
        body = bodies.read_body(own[0].body, own[0].language)
    elif (
        not own
        and trigger.function.rpartition(".")[2] == "moddatetime"
        and len(trigger.arguments) == 1
    ):
        stamping = bodies.Assign(f"NEW.{quoted_name(trigger.arguments[0])}", "now()")
        on_insert = (bodies.Other("moddatetime on INSERT"),)
        body = (bodies.If("TG_OP = 'UPDATE'", (stamping,), on_insert), *_RETURN_NEW)
    else:
        raise RefusalError(f"it runs {trigger.function}()")
    return (bodies.If(trigger.when, body, _RETURN_NEW),) if trigger.when else body


def _finished(value: exp.Expr, before: exp.Expr | None, name: str, firing: Firing) -> exp.Expr:
    """A text that is too long raises before any trigger could shorten it, so it stays as it is."""
    if value is before:
        return value
    column = firing.table.by_name[name]
    if before is not None and may_overflow(before, column) and not isinstance(before, exp.Null):
        if is_volatile(before):
            raise RefusalError(f"it replaces a volatile value of '{name}' that may be too long")
        length = call("length", call("rtrim", copy_tree(before)))
        is_long = annotate(exp.GT(this=length, expression=exp.Literal.number(column.type.length)))
        value = choice(is_long, copy_tree(before), value)
    if facts(value).inexact:
        firing.binder.made_inexact.add(name)
    return moved_to(value, firing.binder.location)
