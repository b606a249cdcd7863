"""A schema that PostgreSQL has applied, as a program."""

import functools
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from sqlparity._core.applied import Applied, AppliedTable, Migrations
from sqlparity._core.cache import digest
from sqlparity._core.compiled import Compiled
from sqlparity._core.scripts import SchemaFile, Script, Statement
from sqlparity._core.sessions import Limits, Session
from sqlparity._core.tables import Table
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._engines.connect import connect
from sqlparity._engines.provisioning.private import private_server
from sqlparity._engines.scratch import ScratchSession
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.programs import SchemaProgram, compiler
from sqlparity._runner.memo import attempt
from sqlparity._suite.csv.cells import typed_rows
from sqlparity._suite.model import TableRows

# What PostgreSQL has made of some files, and a key for that: their rows may be random.
_Reading = tuple[bytes, Applied]
# Gives the session on which a run's PostgreSQL target is to hold a schema.
Server = Callable[[], Session] | None

MOST_ROWS_TRANSPILED = 10_000
_SERVER = "SELECT version(), array_agg(name::text ORDER BY name) FROM pg_available_extensions"


class AppliedSchema(SchemaProgram):
    """The source runs on what the files make. Other targets get what its catalog says of that."""

    is_applied = True

    def __init__(
        self,
        files: Sequence[SchemaFile],
        migrations: Migrations,
        settings: PortSettings,
        cache: CompileCache,
        server: Server = None,
        *,
        transpiles_all_rows: bool = False,
    ) -> None:
        self._transpiles_all_rows = transpiles_all_rows
        self._files, self.migrations = files, migrations
        reading, self._applied = _applied(migrations, settings.locale, cache, server)
        script = Script(files[0].path, tuple(each.statement for each in self._applied.definitions))
        super().__init__(script, settings, cache)
        self.key = digest(self.key, reading)

    @cached_property
    def rows(self) -> tuple[TableRows, ...]:
        tables = ((table, self._applied.tables[table.name]) for table in self.parents_first)
        return self._stored("rows", lambda: tuple(_typed(t, f) for t, f in tables if f.rows))

    @property
    def is_all_in_public(self) -> bool:
        return not self._applied.schemas

    def has_elsewhere(self, tables: Sequence[str]) -> bool:
        """Say whether a search path has put any of these tables in another schema than `public`."""
        known = self._applied.tables.keys() | self._applied.unusable.keys()
        bare = {name.partition(".")[2] for name in known}
        return any(name in bare and name not in known for name in tables)

    def create_in(self, session: Session, limits: Limits) -> None:
        if session.info.target is not SOURCE:
            return super().create_in(session, limits)
        assert isinstance(session, ScratchSession)
        return session.install(self.migrations)

    def compiled(self, target: Target) -> Compiled:
        if target is SOURCE:
            return self._as_written
        return super().compiled(target)

    def transpiled(self, target: Target) -> Compiled:
        count = sum(len(table.rows) for table in self._applied.tables.values())
        if target is SOURCE or not count:
            return self.compiled(target)
        if count > MOST_ROWS_TRANSPILED and not self._transpiles_all_rows:
            compiled = self.compiled(target)
            remark = f"-- Left out: the {count:,} rows that the schema's files insert or copy.\n"
            return replace(compiled, text=remark + compiled.text)
        return compiler.compile_schema(self._with_rows, target)

    @cached_property
    def _with_rows(self) -> "compiler.Schema":
        return compiler.read_applied(self._applied, self.settings, with_rows=True)

    @cached_property
    def _as_written(self) -> Compiled:
        """Its steps are there to be read. They cannot be run without the data of COPY."""
        steps = (Statement(c.text, c.location) for commands in self.migrations for c in commands)
        return Compiled(SOURCE, tuple(steps), "\n\n".join(map(_ended, self._files)))

    def _read_catalog(self) -> "compiler.Schema":
        return compiler.read_applied(self._applied, self.settings)


def _applied(migrations: Migrations, locale: str, cache: CompileCache, server: Server) -> _Reading:
    """Ask the private server, unless it has answered before and lacked nothing then."""
    key = digest("applied", migrations, locale, os.environ.get("SQLPARITY_POSTGRES_BIN"))

    def read(session: ScratchSession) -> _Reading:
        # Where the run's own session will do, it need not apply the files a second time.
        if server and isinstance(own := attempt(server), ScratchSession):
            is_alike = own.endpoint.private and own.endpoint.locale == locale
            session = own if is_alike else session
        applied = session.read(migrations)
        return digest(key, applied), applied

    @functools.cache
    def ask() -> _Reading:
        with closing(connect(private_server(cache.cleanup, locale))) as session:
            return cache.get(digest(key, session.execute(_SERVER)), partial(read, session))

    return cache.get(key, lambda: ask() if ask()[1].is_whole else None) or ask()


def _ended(file: SchemaFile) -> str:
    """A migration's last statement needs no semicolon until another file follows."""
    text = file.text.strip("\n")
    return text if text.rstrip().endswith((";", "\\.")) else f"{text}\n;"


def _typed(table: Table, given: AppliedTable) -> TableRows:
    by_name = {column.name: column for column in table.columns}
    rows = typed_rows([by_name[name] for name in given.columns], given.rows)
    return TableRows(table.name, given.columns, rows, Path(given.location.path))
