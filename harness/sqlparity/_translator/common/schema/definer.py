"""Translates the definitions within one query, which alone then knows what they make."""

from copy import copy
from dataclasses import replace
from functools import cached_property

from sqlparity._core.scripts import Statement
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.schema.definitions import RELATIONS, Definition, Field
from sqlparity._translator.common.schema.drafts import Draft
from sqlparity._translator.common.schema.writer import Writer


class Definer:
    def __init__(self, schema: Writer, context: Context) -> None:
        self._schema, self._context = schema, context

    @cached_property
    def _writer(self) -> Writer:
        replay = copy(self._schema.replay)
        replay.objects, replay.places = dict(replay.objects), []
        return self._schema.branch(replay, self._context)

    def __call__(self, statement: tree.Statement, call: Call, context: Context) -> list[Statement]:
        replay = self._writer.replay
        self._forget_dropped()
        replay.begin(statement, call.source)
        known = {*replay.objects.values()}
        match statement:
            case tree.CreateIndex():
                return self._made(self._indexed(statement))
            case tree.CreateTable(query=None):
                is_temporary = statement.temporary or statement.name.text.startswith("#")
                replay.begin(statement := replace(statement, temporary=is_temporary), call.source)
                replay.create_table(statement)
            case tree.CreateView() | tree.CreateSequence() if not replay.find(statement.name):
                replay.apply(statement)
            case _:
                raise context.refuse(statement, "this definition is translated only in a schema")
        (draft,) = self._writer.write(it for it in replay.objects.values() if it not in known)
        return self._made(draft)

    def _forget_dropped(self) -> None:
        writer = self._writer
        for found in writer.replay.of_kind(*RELATIONS):
            if found.key not in self._context.catalog.relations:
                del writer.replay.objects["", found.key]
                relation = writer.drafts.pop(found).relation
                writer.names[relation.port_schema] -= {relation.port}

    def _indexed(self, index: tree.CreateIndex) -> Draft:
        """The table may be one that only the catalog knows, such as that of a SELECT INTO."""
        replay, context = self._writer.replay, self._context
        key = replay.key_of(index.table)
        relation = context.catalog.relations.get(key)
        if not relation or relation.refusal or relation.kind != "table":
            raise context.refuse(index, f"'{index.table.text}' is no translated table")
        names = (each.name for each in relation.columns)
        columns = [Field(name, context.dialect.key(name), index.span, None) for name in names]
        table = Definition("table", key, "", relation.name, "", replay.origin, 0, columns)
        own = replace(relation, columns=[*relation.columns], keys=[])
        draft = Draft(table, own, context, self._writer.rules, self._writer.names)
        self._writer.constraints.attempt(draft, replay.add_rule(table, index, None))
        return draft

    def _made(self, draft: Draft) -> list[Statement]:
        if refusal := draft.relation.refusal or next(iter(draft.left_out), None):
            raise refusal
        self._context.inherit([*draft.context.assumptions.values()])
        self._context.uses_collation |= draft.context.uses_collation
        return [*draft.statements, *draft.indexes, *draft.last]
