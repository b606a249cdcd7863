"""The files that `transpile` writes for a native topic."""

from dataclasses import replace
from functools import cached_property, partial

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.long_values import with_long_columns
from sqlparity._runner.compiling.programs import SchemaProgram, compiler
from sqlparity._runner.compiling.schemas import schema_of
from sqlparity._runner.translating.ports import PortedTopic
from sqlparity._suite.model import Query, Topic
from sqlparity._suite.native.queries import parameters_of
from sqlparity._suite.scripts.queries import query_text
from sqlparity._suite.topics.migrations import schema_files
from sqlparity._translator.results import Translation


class PortFiles:
    """The source's own dialect gets the source as it is. Methods raise `RefusalError`."""

    def __init__(self, topic: Topic, settings: PortSettings, cache: CompileCache) -> None:
        self._topic, self._settings, self._cache = topic, settings, cache
        self._ported = PortedTopic(topic, settings, cache)

    def tables(self, target: Target) -> Compiled:
        """Return the schema, with the rows that its scripts insert."""
        if target is self._topic.source:
            return Compiled(target, (), "\n".join(file.text for file in schema_files(self._topic)))
        if self._topic.port_schema:
            return self._schema.transpiled(target)
        if target is SOURCE:
            return Compiled(SOURCE, self._whole.statements, self._whole.text)
        return compiler.assuming(self._schema.transpiled(target), self._whole.assumptions)

    def refusals(self, target: Target) -> tuple[RefusalError, ...]:
        """Return why the schema goes without some of its objects and statements."""
        is_written = target is self._topic.source or self._topic.port_schema
        return () if is_written else self._whole.refusals

    def query(self, query: Query, target: Target) -> Compiled:
        if target is self._topic.source:
            return Compiled(target, (), query.section.text if query.section else query_text(query))
        parameters = parameters_of(self._topic, query)
        if target is SOURCE and target not in query.handwritten:
            made = self._ported.translated.query(query, parameters)
            return Compiled(SOURCE, made.script.steps, made.text)
        port = self._ported.port(query, parameters, target, self._schema)
        return compiler.assuming(port.compiled, port.assumptions)

    @cached_property
    def _whole(self) -> Translation:
        return self._ported.translated.translator.whole()

    @cached_property
    def _schema(self) -> SchemaProgram:
        """It has the rows, since they decide which columns are long."""
        if self._topic.port_schema:
            return self._ported.schema()
        file = replace(self._ported.translated.structure, text=self._whole.text)
        return with_long_columns(partial(schema_of, [file], cache=self._cache), self._settings, ())
