"""The statements of a schema's script that read or write rows, and the triggers in their way."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.schema.definitions import RELATIONS, Action, Definition, Field
from sqlparity._translator.common.schema.drafts import Draft, refusing
from sqlparity._translator.common.schema.sequences import identity_sequence, numbering
from sqlparity._translator.common.scopes import Scope


def fired(triggers: Iterable[Definition]) -> dict[Definition, dict[str, str]]:
    """Name a trigger that each verb fires on each table, also by way of foreign keys' actions."""
    found: dict[Definition, dict[str, str]] = {}
    waiting = [(it.subject, verb, it.name) for it in triggers for verb in it.events]
    for table, verb, name in waiting:
        if not isinstance(table, Definition) or verb in found.setdefault(table, {}):
            continue
        found[table][verb] = name
        for rule in table.rules:
            if isinstance(node := rule.node, tree.Reference) and rule.is_enabled:
                cascades = node.on_delete == "CASCADE" and verb == "DELETE"
                if cascades or (node.on_delete.startswith("SET") and verb == "UPDATE"):
                    waiting.append((rule.parent, "DELETE", name))
                if node.on_update not in ("", "NO ACTION") and verb == "UPDATE":
                    waiting.append((rule.parent, "UPDATE", name))
    return found


def translated(action: Action, drafts: Mapping[Definition, Draft], scope: Scope) -> list[Statement]:
    """Translate a statement for the tables as the script leaves them. It changes the catalog."""
    context, origin, triggers = scope.context, action.origin, fired(action.triggers)
    context.location, context.catalog.session = origin.statement.place, dict(origin.settings)
    if action.refusal:
        raise action.refusal
    _check_others(action, drafts, context)
    for table in [action.table] if action.table else drafts:
        if table.key in context.catalog.relations and table.kind in ("table", "view"):
            relation = _at_the_time(drafts[table], action, context)
            context.catalog.relations[table.key] = replace(
                relation, triggers=triggers.get(table, {})
            )
    call = Call(origin.source.text, origin.source.origin)
    with refusing(context.location):
        return scope.rules.clauses.script([(call, [origin.statement])], scope)


def _check_others(action: Action, tables: Collection[Definition], context: Context) -> None:
    """Refuse a statement that would meet other tables, columns or keys than it did."""
    made = action.origin.statement
    if not isinstance(made, tree.QueryOrWrite):
        return
    with refusing(made.place):
        node = made.body.read()
    name = context.dialect.name
    read = (each for each in node.find_all(exp.Table) if each.find_ancestor(exp.From, exp.Join))
    keys = {context.key(name(each.args.get("db")), name(each.this)) for each in read}
    if not isinstance(node, exp.Insert) and _has_late_cascade(action.table, tables):
        reason = "this may cascade along a foreign key that is added after all rows"
        raise context.refuse(made, reason, "put that key in its CREATE TABLE")
    for table in (it for it in tables if it.key in keys and it.kind in RELATIONS):
        changed_at = table.reshaped_at if node.find(exp.Star) else table.rewritten_at
        if max(table.made_at, changed_at) > action.made_at:
            raise _altered(table, context)


def _has_late_cascade(parent: Definition | None, tables: Iterable[Definition]) -> bool:
    return any(
        {rule.node.on_delete, rule.node.on_update} - {"", "NO ACTION"}
        for table in tables
        for rule in table.rules
        if isinstance(rule.node, tree.Reference) and rule.follows_rows and rule.parent is parent
    )


def _altered(table: Definition, context: Context) -> RefusalError:
    reason = f"'{table.name}' is altered after this statement, which no longer fits it"
    return context.refuse(context.location, reason, "put the changes in its CREATE TABLE")


def _at_the_time(draft: Draft, action: Action, context: Context) -> Relation:
    """What only guards writes does not keep out the rows that the source took."""
    table, relation = draft.definition, replace(draft.relation, write_refusal=None)
    if relation.refusal or table.kind != "table":
        return draft.relation
    pairs = [*zip(table.columns, relation.columns, strict=True)]
    later = [field for field, _ in pairs if field.made_at > action.made_at]
    if table.rewritten_at > action.made_at or not all(map(_fills_alike, later)):
        return replace(relation, refusal=_altered(table, context))
    columns = [_column_then(draft, *pair, action) for pair in pairs if pair[0] not in later]
    return replace(relation, columns=columns, is_whole=relation.is_whole and not later)


def _fills_alike(field: Field) -> bool:
    """Whether the rows that an added column met got what they get if an INSERT leaves it out."""
    is_plain = field.formula or field.required == bool(field.default)
    return bool(is_plain) and not field.identity and field.default_at <= field.made_at


def _column_then(draft: Draft, field: Field, column: Column, action: Action) -> Column:
    column = replace(column, write_refusal=None)
    if field.default_at > action.made_at:
        reason = f"the default of '{field.name}' is changed after this statement"
        error: RefusalError = draft.context.refuse(field.span.place, reason, "give it a value")
        return replace(column, default_refusal=error)
    is_given = field.identity and action.takes_identity
    return replace(column, generated="default identity") if is_given else column


def restarts(draft: Draft, action: Action) -> list[Statement]:
    """Have an identity go on from the rows that were given their own numbers."""
    made = []
    for field, column in zip(draft.definition.columns, draft.relation.columns, strict=True):
        if field.identity and not column.refusal:
            said, name = numbering(field.identity.options), spelt(column.port)
            last, test = ("max", ">=") if said.get("INCREMENT BY", 1) > 0 else ("min", "<=")
            sequence = identity_sequence(draft.relation, column)
            number = f"{last}({name})"
            counted = number if column.value.held.is_integer else f"CAST({number} AS bigint)"
            text = (
                f"SELECT setval({sequence}, {counted})\nFROM {draft.name}\n"
                f"HAVING {number} {test} {said.get('START WITH', 1)}"
            )
            made.append(Statement(text, action.origin.statement.place))
    return made
