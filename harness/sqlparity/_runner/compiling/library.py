"""Programs by topic and query, each read and compiled once."""

from functools import partial
from pathlib import Path

from sqlparity._core.errors import CannotRunError, SuiteError
from sqlparity._core.scripts import Script
from sqlparity._core.targets import SOURCE, PortSettings
from sqlparity._runner.compiling.applied_schemas import Server
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.long_values import typed_program, with_long_columns
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.compiling.schemas import schema_of
from sqlparity._runner.memo import Memo, attempt
from sqlparity._suite.model import Case, Query, Topic
from sqlparity._suite.scripts.queries import read_query
from sqlparity._suite.topics.migrations import schema_files


class Library:
    """What one process has read so far."""

    def __init__(self) -> None:
        self.cache = CompileCache()
        self._programs = Memo()
        self._cases: dict[tuple[str, Path], tuple[Case, ...]] = {}
        self._schemas: dict[Path, SchemaProgram] = {}

    def schema(self, topic: Topic, settings: PortSettings, server: Server = None) -> SchemaProgram:
        def read() -> SchemaProgram:
            self._cases |= {(query.topic, query.path): topic.cases for query in topic.all_queries}
            scripts = (attempt(partial(read_query, query)) for query in topic.all_queries)
            uses = [(each, topic.cases) for each in scripts if isinstance(each, Script)]
            plain = partial(schema_of, schema_files(topic), cache=self.cache, server=server)
            schema = with_long_columns(plain, settings, uses, topic)
            # Sessions keep their tables for as long as the schema is the same object.
            if self._schemas.setdefault(topic.folder, schema).key != schema.key:
                self._schemas[topic.folder] = schema
            return self._schemas[topic.folder]

        if topic.is_native:
            raise not_compilable(topic)
        require_usable(topic)
        return self._programs.get((topic.folder, topic.schema, settings), read)

    def program(self, query: Query, schema: SchemaProgram) -> Program:
        key = (query.path, query.section, schema.key)
        cases = self._cases.get((query.topic, query.path), ())
        return self._programs.get(key, lambda: typed_program(read_query(query), schema, cases))

    def long_values(self, topic: Topic, query: Query, settings: PortSettings) -> object:
        """Return what the other files of a topic decide about a query: what in it is long."""
        schema = self.schema(topic, settings)
        parameters = self.program(query, schema).script.parameters
        columns = [column for column, _ in schema.settings.long_columns]
        return columns, [each.name for each in parameters if each.type.is_long]

    def forget_files(self) -> None:
        """Have each file read again when it is next needed."""
        self._programs.clear()
        self._cases.clear()
        self.cache.cleanup.close()

    def close(self) -> None:
        self.cache.close()


def not_compilable(topic: Topic) -> CannotRunError:
    """Say why a native topic is not for a command that needs the compiler."""
    return CannotRunError(
        f"the topic '{topic.name}' is written in {topic.source}, and this takes only {SOURCE}"
        " source; `sqlparity run` runs it as it is"
    )


def require_usable(topic: Topic) -> None:
    """Raise what stops all of a topic's queries, if anything does."""
    if topic.problem:
        raise SuiteError(topic.problem.message, topic.problem.location)
