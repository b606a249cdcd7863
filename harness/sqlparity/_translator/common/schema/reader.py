"""A schema's script as PostgreSQL: its structure, its objects, and the whole with its rows."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlparity._core.errors import Location, Note, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import ClientScript
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.schema import actions
from sqlparity._translator.common.schema.definer import Definer
from sqlparity._translator.common.schema.definitions import Action
from sqlparity._translator.common.schema.drafts import Draft
from sqlparity._translator.common.schema.remarks import Remarks
from sqlparity._translator.common.schema.replay import Replay
from sqlparity._translator.common.schema.writer import Writer
from sqlparity._translator.common.scopes import Rules, Scope
from sqlparity._translator.common.scripts import translation
from sqlparity._translator.common.text import commented
from sqlparity._translator.common.values import CREATE_COLLATION
from sqlparity._translator.results import (
    PortRelation,
    SchemaObject,
    TranslatedSchema,
    Translation,
)

# A statement, or a remark on what is not there.
Part = Statement | Note
# No file stands in for one statement of a schema.
_LATER = "do it by hand after loading"


class Reader:
    """Fills the context's catalog. `written` are the relations of a hand-written schema."""

    def __init__(
        self,
        context: Context,
        rules: Rules,
        replay: Replay,
        script: ClientScript,
        written: Sequence[PortRelation] | None,
    ) -> None:
        self._context, self._replay, catalog = context, replay, context.catalog
        replay.run(script)
        catalog.own_schemas |= replay.own_schemas
        catalog.own_databases |= replay.databases
        catalog.session = dict(replay.settings)
        if replay.collation:
            context.settings = replace(context.settings, tsql_collation=replay.collation)
        self._remarks = Remarks(script, replay)
        self._writer = Writer(replay, context, rules, self._remarks, written)
        self._drafts = self._writer.write(replay.objects.values())
        enabled = [each for each in replay.of_kind("trigger") if each.is_enabled]
        fired = actions.fired(enabled)
        for draft in self._drafts:
            draft.relation.triggers = fired.get(draft.definition, {})
        self._made = [draft for draft in self._drafts if draft.statements or draft.last]
        catalog.has_collation = any(draft.context.uses_collation for draft in self._made)
        structure = self._file(self._drafts, [], context.fresh())
        objects = tuple(each for draft in self._drafts for each in _objects(draft))
        own = (note for draft in self._made for note in draft.notes)
        notes = (*script.notes, *replay.notes, *own, *map(_passed, replay.passed.items()))
        self.translated = TranslatedSchema(structure, objects, notes)

    def whole(self) -> Translation:
        """Rows come after all definitions, but before the constraints that followed them."""
        context, rows, refused = self._context.fresh(), list[Part](), {}
        for action in self._replay.actions:
            try:
                rows += self._acted(action, context)
            except RefusalError as error:
                message = re.sub(r"write (it|this port) by hand.*", _LATER, error.message)
                refused[action] = RefusalError(message, error.location)
                rows.append(Note(f"Refused: {message}", action.origin.statement.place))
        writes = [action for action in refused if not action.keeps_rows]
        whole = (
            self._without(writes, rows, context)
            if writes
            else self._file(self._drafts, rows, context)
        )
        return replace(whole, refusals=(*whole.refusals, *refused.values()))

    def _without(self, writes: list[Action], rows: list[Part], context: Context) -> Translation:
        """Write the tables anew, so that the other rows load without those of refused writes."""
        replay, rules = self._replay, self._writer.rules
        tables = dict.fromkeys(action.table for action in writes)
        lacking = replay.of_kind("table") if None in tables else [*filter(None, tables)]
        writer = Writer(replay, self._context.fresh(), rules, self._remarks, None, lacking)
        whole = self._file(writer.write(replay.objects.values()), rows, context)
        names = "any table" if None in tables else ", ".join(each.title for each in lacking)
        warning = commented(
            f"Incomplete: rows of {names} may be missing or differ, for the statements marked "
            f"Refused below ({len(writes)}). Constraints that rely on those rows are NOT VALID."
        )
        return replace(whole, text=f"{warning}\n\n{whole.text}")

    def _acted(self, action: Action, context: Context) -> list[Statement]:
        """What was done to a table that is then dropped needs no doing."""
        drafts, table, origin = self._writer.drafts, action.table, action.origin
        if table and table not in drafts:
            return []
        if table and action.restarts:
            return [] if drafts[table].relation.refusal else actions.restarts(drafts[table], action)
        self._replay.check_settings(origin.settings, origin.text, origin.statement.place)
        return actions.translated(action, drafts, Scope(context, self._writer.rules))

    def prepare(self, context: Context, script: ClientScript) -> None:
        """Ready a query's context, or refuse the query if the schema's settings bear on it."""
        for call in script.calls:
            self._replay.check_settings(self._replay.settings, call.text, call.location)
        context.define = Definer(self._writer, context)

    def _file(self, drafts: Sequence[Draft], rows: list[Part], context: Context) -> Translation:
        after_rows = (each for draft in drafts for each in draft.after_rows)
        parts = [*_definitions(drafts), *rows, *after_rows]
        for draft in self._made:
            context.inherit(draft.context.assumptions.values())
        places = {it.relation.port_schema: it.definition.place for it in reversed(self._made)}
        opening = [
            Statement(f"CREATE SCHEMA IF NOT EXISTS {spelt(name)}", place)
            for name, place in sorted(places.items())
            if name
        ]
        if context.catalog.has_collation or context.uses_collation:
            opening.insert(0, Statement(CREATE_COLLATION, parts[0].location or context.location))
        statements, remarks, seen = opening, "", set()
        for part in parts:
            if isinstance(part, Note):
                remarks += commented(_portable(part)) + "\n\n"
            else:
                is_first = part.location not in seen
                text = self._remarks.above(part.text, part.location) if is_first else part.text
                statements.append(replace(part, text=remarks + text))
                seen.add(part.location)
                below = self._remarks.below.get(part.location) if is_first else None
                remarks = f"{below}\n" if below else ""
        file = translation(statements, context)
        refusals = tuple(each for draft in self._drafts for each in _refusals(draft))
        return replace(file, text=f"{file.text}\n{remarks}".strip() + "\n", refusals=refusals)


def _portable(note: Note) -> str:
    """Name a file without its folder, which depends on where the command was run."""
    folder = os.path.dirname(note.location.path) if note.location else ""
    return str(note).replace(folder + os.sep, "") if folder else str(note)


def _refusals(draft: Draft) -> list[RefusalError]:
    return [draft.relation.refusal] if draft.relation.refusal else draft.left_out


def _definitions(drafts: Sequence[Draft]) -> Iterator[Part]:
    for draft in drafts:
        found, refusal = draft.definition, draft.relation.refusal
        for each in [Note(it.message, it.location) for it in _refusals(draft)] + draft.notes:
            subject = (
                "" if f"'{found.title}'" in each.message else f"the {found.kind} {found.title}: "
            )
            yield Note("Refused: " * bool(refusal) + subject + each.message, each.location)
        yield from () if draft.relation.refusal else (*draft.statements, *draft.indexes)
    yield from (each for draft in drafts if not draft.relation.refusal for each in draft.last)


def _objects(draft: Draft) -> Iterator[SchemaObject]:
    found, refusal = draft.definition, draft.relation.refusal
    assumptions = () if refusal else tuple(draft.context.assumptions.values())
    left_out = () if refusal else tuple(Note(it.message, it.location) for it in draft.left_out)
    yield SchemaObject(
        found.kind, found.title, found.place, assumptions, refusal, left_out, found.written
    )
    for rule in found.rules:
        if isinstance(rule.node, tree.CreateIndex):
            missing = refusal or draft.refused_rules.get(rule)
            name = f"{found.title}.{rule.name}"
            yield SchemaObject("index", name, rule.node.place, (), missing, (), rule.name)


def _passed(passed: tuple[str, list[Location]]) -> Note:
    opening, places = passed
    times = f" ({len(places)} times)" * (len(places) > 1)
    return Note(f"{opening} is passed over{times}", places[0])
