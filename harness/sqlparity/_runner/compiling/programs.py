"""The compiler as the runner uses it: analysed once for all targets, and only on a cache miss."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Self, TypeVar

from sqlparity._core.cache import digest
from sqlparity._core.compiled import Assumption, Compiled, OrderCheck
from sqlparity._core.errors import InvalidSqlError, Location, Note
from sqlparity._core.loading import Upkeep
from sqlparity._core.scripts import Script, Step
from sqlparity._core.sessions import Destination, Limits, Session
from sqlparity._core.shapes import OutcomeShape, ResultShape
from sqlparity._core.tables import LongColumns, Table
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._engines.connect import connect
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.provisioning.private import private_server
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.parts import Parts
from sqlparity._runner.memo import Memo, attempt, unwrap
from sqlparity._runner.steps import run_steps
from sqlparity._suite.fixtures import parents_first
from sqlparity._suite.model import TableRows


class _DeferredCompiler:
    """Imports the compiler at its first use, which a run that is all in the cache never reaches."""

    def __getattr__(self, name: str) -> object:
        return getattr(import_module("sqlparity._compiler.api"), name)


if TYPE_CHECKING:
    from sqlparity._compiler import api

    compiler = api
else:
    compiler = _DeferredCompiler()

T = TypeVar("T")

# A simulator translates a query anew whenever a table is added, which only a large schema repays.
MOST_TABLES_MADE_AT_ONCE = 20


@dataclass(frozen=True)
class SchemaOutline:
    """What the runner needs to know of a schema."""

    tables: tuple[Table, ...]
    notes: tuple[Note, ...]
    inserts_rows: bool


@dataclass(frozen=True)
class QueryOutline:
    """What the runner needs to know of a script."""

    shape: ResultShape | None
    writes: bool
    warnings: tuple[Note, ...]
    outcome: OutcomeShape

    @property
    def is_one_select(self) -> bool:
        """Whether the rows of its last statement are all of its outcome."""
        return self.shape is not None and len(self.outcome.sets) == 1 and not self.outcome.changes


class _Cached:
    def __init__(self, key: bytes, cache: CompileCache) -> None:
        self.key = key
        self.cache = cache
        self._memo = Memo()

    def emitting(self, compiled: Compiled) -> Self:
        """Return a copy that gives this SQL for its target, and has the same outline."""
        other = copy(self)
        other._memo = Memo()
        other._memo.get(compiled.target, lambda: compiled)
        return other

    def _stored(self, name: object, compute: Callable[[], T]) -> T:
        def through_cache() -> T:
            return unwrap(self.cache.get(digest(self.key, name), lambda: attempt(compute)))

        return self._memo.get(name, through_cache)


class SchemaProgram(_Cached):
    """A schema that the compiler reads by itself, or no tables at all. `note` says why it does."""

    is_applied = False

    def __init__(
        self,
        script: Script | None,
        settings: PortSettings,
        cache: CompileCache,
        note: Note | None = None,
    ) -> None:
        super().__init__(digest("schema", script, settings, note), cache)
        self.script = script
        self.settings = settings
        self._notes = (note,) if note else ()

    @cached_property
    def rows(self) -> tuple[TableRows, ...]:
        """What is loaded before any case's rows. A script inserts its own."""
        return ()

    @contextmanager
    def scratch(self) -> Iterator[Session]:
        """Lend a session on the private PostgreSQL, with the schema's objects in it.

        It stays open until the cache is closed.
        """

        def open_on(server: Endpoint) -> Session:
            session = self.cache.cleanup.enter_context(closing(connect(server)))
            self.cache.cleanup.callback(self._memo.clear)
            self.create_in(session, Limits())
            return session

        server = private_server(self.cache.cleanup, self.settings.locale)
        yield self._memo.get(server, partial(open_on, server))

    def is_whole(self) -> bool:
        """Say whether the compiler has taken in all that the script says."""
        return self._stored("is whole", lambda: self.catalog.is_whole)

    @property
    def long_columns(self) -> LongColumns:
        def study() -> LongColumns:
            assert self.catalog.origin
            return compiler.long_columns(self.catalog.origin)

        return self._stored("long columns", study)

    def create_in(self, session: Session, limits: Limits) -> None:
        """Make the schema's objects in an empty scratch space. `rows` are still to be loaded."""
        run_steps(session, self.compiled(session.info.target), limits)

    def upkeep(self, target: Target) -> Upkeep:
        return self._stored(("upkeep", target), lambda: compiler.upkeep(self.catalog, target))

    def parts(self, target: Target) -> Parts | None:
        """Return the schema in parts, unless the target is to be given it whole."""
        if len(self.outline.tables) <= MOST_TABLES_MADE_AT_ONCE or target is SOURCE:
            return None
        if not (compiled := self.compiled(target)).subjects:
            return None
        return self._memo.get(("parts", target), lambda: Parts(compiled, self.upkeep(target)))

    @property
    def note_on_parts(self) -> Note:
        message = (
            f"of over {MOST_TABLES_MADE_AT_ONCE} tables, only PostgreSQL is sure to get all: on "
            "other targets, the DDL of those that no query or row needs may not have been run"
        )
        return Note(message, Location(self.script.path) if self.script else None)

    def table_names(self) -> list[str]:
        """List them without porting the schema, as its outline must."""
        return self._stored("table names", lambda: [t.name for t in self.catalog.definitions])

    @cached_property
    def parents_first(self) -> list[Table]:
        return parents_first(self.outline.tables)

    @property
    def catalog(self) -> compiler.Schema:
        return self._memo.get("catalog", self._read_catalog)

    @property
    def outline(self) -> SchemaOutline:
        def summarise() -> SchemaOutline:
            catalog = self.catalog
            ports = (attempt(partial(self.compiled, t)) for t in Target if t is not SOURCE)
            left_out = (note for p in ports if isinstance(p, Compiled) for note in p.left_out)
            notes = (*self._notes, *catalog.notes, *left_out)
            return SchemaOutline(tuple(catalog.tables), notes, catalog.inserts_rows)

        return self._stored("outline", summarise)

    def compiled(self, target: Target) -> Compiled:
        return self._stored(target, lambda: compiler.compile_schema(self.catalog, target))

    def transpiled(self, target: Target) -> Compiled:
        """Return the schema as a user would install it, with its own rows."""
        return self.compiled(target)

    def destination(self, table: str, columns: Sequence[str], target: Target) -> Destination:
        key = (table, tuple(columns), target)
        return self._stored(key, lambda: compiler.destination(self.catalog, *key))

    def _read_catalog(self) -> compiler.Schema:
        return compiler.read_catalog(self.script, self.settings)


class Program(_Cached):
    """A source script, read against a schema or against what an earlier program left."""

    def __init__(self, script: Script, context: SchemaProgram | Program) -> None:
        super().__init__(digest(context.key, script), context.cache)
        self.script = script
        self._context = context
        self._analysed = False

    @property
    def analysis(self) -> compiler.Analysis:
        # Oldest first, because a long chain of programs would overflow the stack.
        chain = [self]
        while isinstance(earlier := chain[-1]._context, Program) and not earlier._analysed:
            chain.append(earlier)
        return [program._analyse() for program in reversed(chain)][-1]

    @property
    def catalog(self) -> compiler.Catalog:
        """The tables and views that exist once this program has run."""
        return self.analysis.catalog_after

    @property
    def outline(self) -> QueryOutline:
        def summarise() -> QueryOutline:
            analysis = self.analysis
            return QueryOutline(
                analysis.shape, analysis.writes, analysis.warnings, analysis.outcome
            )

        return self._stored("outline", summarise)

    @property
    def long_columns(self) -> LongColumns:
        return self._stored("long columns", lambda: compiler.long_columns(self.analysis))

    @property
    def aims(self) -> compiler.Aims:
        return self._stored("aims", lambda: compiler.aims(self.analysis))

    def result_shape(self) -> ResultShape:
        """Return the shape of the last set of rows, which has no columns if there is none."""
        if not self.script.steps:
            raise InvalidSqlError("this query holds no statement", Location(self.script.path, 1))
        return self.outline.outcome.last_set or ResultShape(())

    def compiled(self, target: Target) -> Compiled:
        return self._stored(target, lambda: compiler.compile_script(self.analysis, target))

    def routine(self, topic: str, query: str, target: Target) -> Compiled:
        """Return the script that installs this program. Its last step is a call."""
        script, context, key = self.script, self._context, (topic, query, target)
        return self._stored(key, lambda: compiler.compile_routine(script, context.catalog, *key))

    def breach_check(self, assumption: Assumption) -> tuple[Step, ...] | None:
        """Return PostgreSQL steps that raise if a computed value breaks `assumption`."""
        compute = partial(compiler.compile_breach_check, self.analysis, assumption)
        return self._memo.get(("breach", assumption.name), compute)

    def order_check(self, source_raises: bool) -> OrderCheck | None:
        """Return the assumption about evaluation order, with PostgreSQL steps that test it."""
        return compiler.compile_order_check(self.analysis, source_raises)

    def _analyse(self) -> compiler.Analysis:
        script, context = self.script, self._context
        analysis = self._memo.get("analysis", lambda: compiler.analyse(script, context.catalog))
        self._analysed = True
        return analysis
