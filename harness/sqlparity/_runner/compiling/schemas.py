"""Who reads a schema's files: the compiler alone, or else PostgreSQL."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from sqlparity._core.applied import Command
from sqlparity._core.errors import (
    CannotRunError,
    InvalidRowsError,
    InvalidSqlError,
    Location,
    Note,
    RefusalError,
    SqlParityError,
)
from sqlparity._core.scripts import Repeat, SchemaFile, Script, Statement, statements_of
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._engines.scratch import ScratchSession
from sqlparity._runner.compiling.applied_schemas import AppliedSchema, Server
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.dumps import may_store_time, without_plain_inserts
from sqlparity._runner.compiling.long_values import typed_program, with_long_columns
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.memo import attempt
from sqlparity._suite.model import Case, ParameterSet
from sqlparity._suite.scripts.commands import read_commands
from sqlparity._suite.scripts.queries import parse_query
from sqlparity._suite.scripts.reading import parse_script
from sqlparity._suite.topics.listing import is_numbered
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.postgres.dumps import has_many_rows, is_plain_insert

_SLOW_FOR_THE_CLOCK = (
    "its many rows may take a value from the clock, so they are compiled one by one, which is slow;"
    " give them those values, or number the file, as in 001_schema.sql"
)
_FOR_PLAIN_NAMES = (
    "the schema is read without PostgreSQL, so that its tables keep their plain names"
)
_ROUTINE = re.compile(r"CREATE (OR REPLACE )?(FUNCTION|PROCEDURE|TRIGGER)\b")


def schema_of(
    files: Sequence[SchemaFile], settings: PortSettings, cache: CompileCache, server: Server = None
) -> SchemaProgram:
    """Read a schema whose files apply in the order given."""
    if not files:
        return SchemaProgram(None, settings, cache)
    if len(files) == 1 and not is_numbered(Path(files[0].path)):
        return _one_file(files[0], settings, cache, server)
    return AppliedSchema(files, tuple(map(read_commands, files)), settings, cache, server)


def schema_of_text(
    text: str, settings: PortSettings, cache: CompileCache, server: Server = None
) -> SchemaProgram:
    """Read a schema that is in no file."""
    return schema_of([SchemaFile("<schema>", text)], settings, cache, server)


def program_of_text(
    sql: str,
    schema: str,
    settings: PortSettings,
    cache: CompileCache,
    server: Server = None,
    given: ParameterSet | None = None,
) -> tuple[SchemaProgram, Program]:
    """Read a query and its schema that are in no file. Its parameters will be those `given`."""
    script, cases = parse_query(sql, "<sql>"), [Case("", params=(given,) if given else ())]
    read = partial(schema_of_text, schema, cache=cache, server=server)
    tables = with_long_columns(read, settings, [(script, cases)])
    return tables, typed_program(script, tables, cases)


def _one_file(
    file: SchemaFile, settings: PortSettings, cache: CompileCache, server: Server
) -> SchemaProgram:
    """What the compiler can read of a lone file runs with no server, and on any."""
    script = attempt(lambda: parse_script(file.text, file.path))
    if isinstance(script, SqlParityError):
        with _clearer_than(script):
            return AppliedSchema([file], (read_commands(file),), settings, cache, server)
    if any(isinstance(step, Repeat) for step in script.steps):
        return SchemaProgram(script, settings, cache)
    return _ParsedFile(file, script, settings, cache, server, has_many_rows(file.text)).schema()


@dataclass(frozen=True)
class _ParsedFile:
    """A lone file that either reader may take. If it `is_dump`, PostgreSQL takes its rows."""

    file: SchemaFile
    script: Script
    settings: PortSettings
    cache: CompileCache
    server: Server
    is_dump: bool

    def schema(self) -> SchemaProgram:
        script = without_plain_inserts(self.script) if self.is_dump else self.script
        own = SchemaProgram(script, self.settings, self.cache)
        # The compiler never takes in a routine, so its reading matters only if PostgreSQL's fails.
        if any(map(_defines_routine, statements_of(script.steps))):
            with suppress(SqlParityError):
                if (applied := _prepared(self._by_postgres(), self.server)).is_all_in_public:
                    return applied
        return self._choose(own)

    def _choose(self, own: SchemaProgram) -> SchemaProgram:
        """Keep the compiler's `own` reading if that leaves nothing to PostgreSQL."""
        is_whole = attempt(own.is_whole)
        if isinstance(is_whole, SqlParityError):
            with _clearer_than(is_whole):
                return self._by_postgres()
        if is_whole and self.is_dump and may_store_time(self.script, own):
            # Each case has its own time, and PostgreSQL would apply the file once for all of them.
            with_rows = self._by_compiler(Note(_SLOW_FOR_THE_CLOCK, Location(self.file.path)))
            return replace(self, is_dump=False)._choose(with_rows)
        if is_whole and not self.is_dump and not _has_rows_that_only_postgres_makes(own):
            return own
        return self._by_postgres_if_possible(own, is_whole)

    def _by_postgres_if_possible(self, own: SchemaProgram, is_whole: bool) -> SchemaProgram:
        try:
            applied = _prepared(self._by_postgres(), self.server)
        except (CannotRunError, InvalidSqlError) as error:
            if self.is_dump and isinstance(error, InvalidRowsError):
                raise
            if self.is_dump and is_whole:
                return self._by_compiler()
            message = f"the schema is read without PostgreSQL, so only in part: {error.message}"
            return self._by_compiler(Note(message, error.location))
        if applied.has_elsewhere(own.table_names()):
            return self._by_compiler(Note(_FOR_PLAIN_NAMES, Location(self.file.path)))
        return applied

    def _by_compiler(self, note: Note | None = None) -> SchemaProgram:
        return SchemaProgram(self.script, self.settings, self.cache, note)

    def _by_postgres(self) -> AppliedSchema:
        # The script has the statements of what the file includes.
        migrations = (_commands_of(self.script),)
        # Rows that a lone file has as `INSERT`s are not left out for being many.
        return AppliedSchema(
            [self.file],
            migrations,
            self.settings,
            self.cache,
            self.server,
            transpiles_all_rows=self.is_dump,
        )


def _defines_routine(statement: Statement) -> bool:
    opening = " ".join(token.word for token in islice(tokens(statement.text, SOURCE), 4))
    return bool(_ROUTINE.match(opening))


def _prepared(applied: AppliedSchema, server: Server) -> AppliedSchema:
    # A server that cannot be reached is no reason to give other targets less.
    if server and isinstance(session := attempt(server), ScratchSession):
        session.prepare(applied.migrations)
    return applied


def _has_rows_that_only_postgres_makes(schema: SchemaProgram) -> bool:
    if schema.settings.long_columns and schema.long_columns.is_doubtful:
        return True
    ports = (attempt(partial(schema.compiled, target)) for target in Target)
    return schema.outline.inserts_rows and any(isinstance(port, RefusalError) for port in ports)


def _commands_of(script: Script) -> tuple[Command, ...]:
    def without_comments(statement: Statement) -> Iterator[Command]:
        if is_plain_insert(statement.text) and not statement.text.startswith("--"):
            yield Command(statement.text, statement.location)
            return
        for command in read_commands(SchemaFile(script.path, statement.text)):
            line, column = command.location.line, command.location.column
            yield replace(command, location=statement.location.advanced(line, column))

    return tuple(chain.from_iterable(map(without_comments, statements_of(script.steps))))


@contextmanager
def _clearer_than(ours: SqlParityError) -> Iterator[None]:
    """If PostgreSQL cannot read a file either, choose between our reason and its own."""
    try:
        yield
    except CannotRunError as theirs:
        message = f"{ours.message} (no PostgreSQL could apply it: {theirs})"
        raise type(ours)(message, ours.location) from None
    except InvalidSqlError as theirs:
        here, there = ours.location, theirs.location
        if isinstance(ours, InvalidSqlError) and here and there and here.line == there.line:
            raise InvalidSqlError(f"{ours.message} ({theirs.message})", here) from None
        raise
