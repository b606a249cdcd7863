"""A schema's script as PostgreSQL: its structure, its objects, and the whole with its rows."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from sqlparity._core.errors import Location, Note, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call, ClientScript
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.schema import actions
from sqlparity._translator.common.schema.ports import Port
from sqlparity._translator.common.schema.remarks import Remarks
from sqlparity._translator.common.schema.replay import Replay
from sqlparity._translator.common.schema.writer import Writer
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


class Reader:
    """Fills the context's catalog. `written` are the relations of a hand-written schema."""

    def __init__(
        self,
        context: Context,
        replay: Replay,
        script: ClientScript,
        written: Sequence[PortRelation] | None,
    ) -> None:
        self._context, self._replay, catalog = context, replay, context.catalog
        replay.run(script)
        catalog.own_schemas |= replay.own_schemas
        catalog.own_databases |= replay.databases
        catalog.session = dict(replay.settings)
        self._remarks = Remarks(script, replay)
        self._writer = Writer(replay, context, self._remarks, written)
        self._ports = self._writer.write(replay.objects.values())
        enabled = [each for each in replay.of_kind("trigger") if each.is_enabled]
        for table, triggers in actions.fired(enabled).items():
            self._writer.ports[table].relation.triggers = triggers
        catalog.has_collation = any(
            it.context.uses_collation for it in self._ports if it.statements
        )
        structure = self._file([*_definitions(self._ports), *self._after_rows()], context.fresh())
        objects = tuple(each for port in self._ports for each in _objects(port))
        notes = (*script.notes, *replay.notes, *map(_passed, replay.passed.items()))
        self.translated = TranslatedSchema(structure, objects, notes)

    def whole(self) -> Translation:
        """Rows come after all definitions, but before the constraints that followed them."""
        context, ports = self._context.fresh(), self._writer.ports
        parts, refusals = [*_definitions(self._ports)], list[RefusalError]()
        incomplete = set()
        for action in self._replay.actions:
            origin = action.origin
            if action.table and action.table not in ports:
                continue
            try:
                if action.restarts and action.table:
                    parts += actions.restarts(ports[action.table], action)
                else:
                    self._replay.check_settings(
                        origin.settings, origin.text, origin.statement.place
                    )
                    parts += actions.translated(action, ports, context)
            except RefusalError as error:
                refusals.append(error)
                incomplete.add(action.table)
                parts.append(Note(f"Refused: {error.message}", origin.statement.place))
        whole = self._file([*parts, *self._after_rows()], context)
        return replace(whole, refusals=(*whole.refusals, *refusals))

    def prepare(self, context: Context, script: ClientScript) -> None:
        """Ready a query's context, or refuse the query if the schema's settings bear on it."""
        for call in script.calls:
            self._replay.check_settings(self._replay.settings, call.text, call.location)
        context.dialect = replace(context.dialect, define=_Definer(self._replay, self._writer))

    def _after_rows(self) -> Iterator[Statement]:
        return (each for port in self._ports for each in port.after_rows)

    def _file(self, parts: list[Part], context: Context) -> Translation:
        made = [port for port in self._ports if port.statements]
        for port in made:
            context.inherit(port.context.assumptions.values())
        places = {it.relation.port_schema: it.definition.place for it in reversed(made)}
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
                remarks += commented(str(part)) + "\n"
            else:
                is_first = part.location not in seen
                text = self._remarks.above(part.text, part.location) if is_first else part.text
                statements.append(replace(part, text=remarks + text))
                seen.add(part.location)
                remarks = ""
        file = translation(statements, context)
        refusals = tuple(filter(None, (port.relation.refusal for port in self._ports)))
        return replace(file, text=file.text + f"\n{remarks}" * bool(remarks), refusals=refusals)


class _Definer:
    """Translates the definitions within one query, which then knows what they make."""

    def __init__(self, replay: Replay, writer: Writer) -> None:
        self._schema = replay, writer
        self._own: tuple[Replay, Writer] | None = None

    def __call__(self, statement: tree.Statement, call: Call, context: Context) -> list[Statement]:
        replay, writer = self._own = self._own or self._branch(context)
        known = {*replay.objects.values()}
        if isinstance(statement, tree.CreateIndex):
            replay.begin(statement, call.source)
            table = replay.existing(statement.table, "table")
            return writer.add_index(table, replay, statement, context)
        if isinstance(statement, tree.CreateTable):
            is_temporary = statement.temporary or statement.name.text.startswith("#")
            replay.begin(statement := replace(statement, temporary=is_temporary), call.source)
            replay.create_table(statement)
        elif isinstance(statement, tree.CreateView | tree.CreateSequence):
            replay.follow(statement, call.source)
        else:
            raise context.refuse(statement, "this definition is translated only in a schema")
        ports = writer.write(each for each in replay.objects.values() if each not in known)
        for port in ports:
            if refusal := port.relation.refusal:
                raise refusal
            for note in port.left_out:
                raise RefusalError(note.message, note.location)
            context.inherit(port.context.assumptions.values())
            context.uses_collation |= port.context.uses_collation
        return [each for each in _definitions(ports) if isinstance(each, Statement)]

    def _branch(self, context: Context) -> tuple[Replay, Writer]:
        replay = copy(self._schema[0])
        replay.objects, replay.actions = dict(replay.objects), []
        return replay, self._schema[1].branch(replay, context)


def _definitions(ports: Sequence[Port]) -> Iterator[Part]:
    for port in ports:
        found, refusal = port.definition, port.relation.refusal
        if refusal:
            yield Note(f"Refused: the {found.kind} {found.title}: {refusal.message}", found.place)
            continue
        yield from (Note(f"{found.title}: {it.message}", it.location) for it in port.left_out)
        yield from (*port.statements, *port.indexes)
    yield from (each for port in ports if not port.relation.refusal for each in port.last)


def _objects(port: Port) -> Iterator[SchemaObject]:
    found, refusal = port.definition, port.relation.refusal
    assumptions = () if refusal else tuple(port.context.assumptions.values())
    left_out = () if refusal else tuple(port.left_out)
    yield SchemaObject(
        found.kind, found.title, found.place, assumptions, refusal, left_out, found.written
    )
    for rule in found.rules:
        if isinstance(rule.node, tree.CreateIndex):
            missing = port.refused_rules.get(rule) or refusal
            name = f"{found.title}.{rule.name}"
            yield SchemaObject("index", name, rule.node.place, (), missing, (), rule.name)


def _passed(passed: tuple[str, list[Location]]) -> Note:
    opening, places = passed
    times = f" ({len(places)} times)" * (len(places) > 1)
    return Note(f"{opening} is passed over{times}", places[0])
