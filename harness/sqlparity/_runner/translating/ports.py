"""A native topic in PostgreSQL: hand-written where there are such files, and else translated."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from typing import Any, cast

from sqlparity._core.compiled import Assumption, Compiled
from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Parameter, Script
from sqlparity._core.sessions import Limits
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._engines.connect import connect
from sqlparity._engines.provisioning.private import private_server
from sqlparity._runner.compiling.applied_schemas import AppliedSchema
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.handwritten import read_handwritten
from sqlparity._runner.compiling.long_values import typed_program, with_long_columns
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.compiling.schemas import schema_of
from sqlparity._runner.memo import Memo
from sqlparity._runner.translating.topics import TranslatedTopic
from sqlparity._suite.model import Query, TableRows, Topic
from sqlparity._suite.scripts.commands import read_commands
from sqlparity._suite.topics.migrations import port_schema_files
from sqlparity._translator.results import PortColumn, PortRelation

_COLUMNS = """
SELECT CASE WHEN pg_table_is_visible(c.oid) THEN '' ELSE nspname END, relname, attname,
       coalesce(nullif(typbasetype, 0), atttypid)::int8, greatest(atttypmod, typtypmod),
       typname = 'citext', coalesce(NOT collisdeterministic, false)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_collation k ON k.oid = attcollation
WHERE relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition
  AND nspname !~ '^(pg_|information_schema$)'
ORDER BY c.oid, attnum
"""


@dataclass(frozen=True)
class Port:
    """A query's SQL for one target, with the `parameters` that it binds.

    A translation has its `assumptions` about the source's rows. One that the compiler has taken
    on from PostgreSQL has its `program`.
    """

    compiled: Compiled
    parameters: Sequence[Parameter]
    is_handwritten: bool
    assumptions: tuple[Assumption, ...] = ()
    program: Program | None = None


class PortedTopic:
    """Each part is read, translated or compiled once. Methods raise `RefusalError`."""

    def __init__(self, topic: Topic, settings: PortSettings, cache: CompileCache) -> None:
        self._topic, self._settings, self._cache = topic, settings, cache
        self._memo = Memo()

    @cached_property
    def translated(self) -> TranslatedTopic:
        return TranslatedTopic(self._topic, self._settings, self.relations)

    @cached_property
    def relations(self) -> Sequence[PortRelation] | None:
        """The tables and views of the hand-written schema, as PostgreSQL describes them."""
        if not self._topic.port_schema:
            return None
        schema = self._schema_under(False, self._settings)
        return self._cache.get(schema.key + b"relations", partial(_relations_of, schema))

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        """What the schema asks of the rows, if it is a translation."""
        is_ours = not self._topic.port_schema
        return self.translated.translator.schema.structure.assumptions if is_ours else ()

    def schema(
        self,
        copied: Callable[[SchemaProgram], Iterable[TableRows]] = lambda schema: (),
        query: Query | None = None,
    ) -> SchemaProgram:
        """Return the tables, with room on every target for the rows that will be `copied`.

        Translations also get the views and sequences that a hand-written schema lacks. A
        hand-written `query` does not, lest it pass on what only we have made.
        """
        under = partial(self._schema_under, self.is_completed_for(query))
        return with_long_columns(under, self._settings, (), copied=copied)

    def is_completed_for(self, query: Query | None) -> bool:
        """Say whether we add to a hand-written schema for a query, or else for any."""
        queries = [query] if query else self._topic.queries
        if not self._topic.port_schema or all(SOURCE in each.handwritten for each in queries):
            return False
        return bool(self.translated.translator.schema.structure.statements)

    def added_for(self, query: Query) -> list[str]:
        """Name the views and sequences that we add to a hand-written schema for a query."""
        if not self.is_completed_for(query):
            return []
        own, whole = (self._schema_under(each, self._settings).catalog for each in (False, True))
        return sorted({*whole.relations, *whole.sequences} - {*own.relations, *own.sequences})

    def port(
        self, query: Query, parameters: Sequence[Parameter], target: Target, schema: SchemaProgram
    ) -> Port:
        """Return a target's own file, or else what the PostgreSQL port comes to there."""
        key = (query.path, query.section, tuple(parameters), target, schema.key)
        return self._memo.get(key, partial(self._port, query, parameters, target, schema))

    def _port(
        self, query: Query, parameters: Sequence[Parameter], target: Target, schema: SchemaProgram
    ) -> Port:
        if path := query.handwritten.get(target):
            source = Script(str(query.path), (), tuple(parameters), query.topic, query.name)
            compiled = read_handwritten(path, target, source, schema, may_set_path=True)
            return Port(compiled, parameters, True)
        if target is SOURCE:
            made = self.translated.query(query, parameters)
            compiled = Compiled(SOURCE, made.script.steps, made.text)
            return Port(compiled, parameters, False, made.assumptions)
        first = self.port(query, parameters, SOURCE, schema)
        typed = tuple(_for_compiler(each, first.is_handwritten) for each in parameters)
        path = query.handwritten.get(SOURCE, query.path)
        script = Script(str(path), first.compiled.steps, typed, query.topic, query.name)
        try:
            program = typed_program(script, schema, ())
            program.result_shape()
            compiled = program.compiled(target)
        except RefusalError as error:
            if first.is_handwritten:
                raise
            reason = f"its translation into {SOURCE} is not ported to {target}: {error.message}"
            raise RefusalError(reason, error.location) from None
        return Port(compiled, program.script.parameters, False, first.assumptions, program)

    def _schema_under(self, is_completed: bool, settings: PortSettings) -> SchemaProgram:
        def read() -> SchemaProgram:
            files = port_schema_files(self._topic)
            files += (self.translated.structure,) if is_completed or not files else ()
            # Only a database of its own has `public`, and takes rows past an unproven constraint.
            if not self._topic.port_schema and "NOT VALID" not in files[0].text:
                return schema_of(files, settings, self._cache)
            return AppliedSchema(files, tuple(map(read_commands, files)), settings, self._cache)

        return self._memo.get((is_completed, settings), read)


def is_untyped(parameter: Parameter) -> bool:
    """Tell a parameter that is text only for want of a declaration, and so may spell any type."""
    return parameter.is_inferred and parameter.type.is_text


def _for_compiler(parameter: Parameter, is_handwritten: bool) -> Parameter:
    if parameter.type.kind is Kind.UNKNOWN or (is_handwritten and is_untyped(parameter)):
        return replace(parameter, type=SqlType(Kind.UNKNOWN))
    return replace(parameter, is_inferred=False)


def _relations_of(schema: SchemaProgram) -> list[PortRelation]:
    from sqlparity._engines.postgres.conversions import column_type

    def column(row: Sequence[Any]) -> PortColumn:
        name, oid, modifier, is_citext, is_blind = row[2:]
        sql_type = SqlType(Kind.TEXT) if is_citext else column_type(oid, modifier)
        return PortColumn(name, sql_type, is_citext or is_blind, is_citext)

    # `schema.scratch()` would stay open, and a suite may have more topics than a server has slots.
    with closing(connect(private_server(schema.cache.cleanup, schema.settings.locale))) as session:
        schema.create_in(session, Limits())
        (found,) = session.respond(_COLUMNS).results
    return [
        PortRelation(*cast(tuple[str, str], names), tuple(map(column, rows)))
        for names, rows in groupby(found.rows, lambda row: row[:2])
    ]
