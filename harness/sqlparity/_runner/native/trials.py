"""One native query on one case and one set of parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial

from sqlparity._core.errors import ConnectionLostError, EngineError, SqlParityError
from sqlparity._core.sessions import Bind, Limits, ResultSet, ServerInfo
from sqlparity._core.targets import Evidence, PortSettings
from sqlparity._core.types import Value
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.memo import Memo
from sqlparity._runner.native.databases import Database, NativeOutcome, Setup
from sqlparity._runner.native.tables import known_as
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.model import Case, Query, Topic
from sqlparity._suite.native.queries import NativeQuery, read_native_query
from sqlparity._syntax.clients.steps import ClientScript


class SetupError(SqlParityError):
    """The engine rejected the schema or the case's data, so that no query has run."""

    def __init__(self, cause: EngineError) -> None:
        message = f"the schema or the case's data fails: {cause.description}"
        super().__init__(message, cause.location)
        self.printed = cause.printed


@dataclass(frozen=True, eq=False)
class NativeTrial:
    """It runs on the engine of its topic's own dialect."""

    workspace: Workspace
    settings: PortSettings
    topic: Topic
    query: Query
    case: Case
    params: Mapping[str, Value]
    set_number: int
    # These run in the place of the query, and of the schema.
    variant: ClientScript | None = None
    schema_variant: ClientScript | None = None

    @cached_property
    def read(self) -> NativeQuery:
        return read_native_query(self.topic, self.query)

    @cached_property
    def memo(self) -> Memo:
        """What the source's own verdict shares with those on its ports."""
        return Memo()

    @property
    def script(self) -> ClientScript:
        return self.variant or self.read.script

    @property
    def has_ports(self) -> bool:
        """Whether the run holds any other target to this one's outcome."""
        return any(target is not self.topic.source for target in self.workspace.sessions)

    @property
    def server(self) -> ServerInfo:
        return self.workspace.session_of(self.topic.source).connect(self.settings).info

    @property
    def evidence(self) -> Evidence:
        return self.server.evidence

    @property
    def limits(self) -> Limits:
        return self.workspace.options.limits(self.case.slow)

    @property
    def now(self) -> datetime:
        return self.case.now or self.workspace.options.now

    @property
    def binds(self) -> dict[str, Bind]:
        types = {each.name: each.type for each in self.read.parameters(self.case)}
        return {name.lower(): Bind(name, types[name], v) for name, v in self.params.items()}

    def outcome(self, with_tables: bool = False) -> NativeOutcome:
        """Run the query on a database that no other has changed."""
        self.workspace.notes += self.read.script.notes
        loaded = self.workspace.session_of(self.topic.source)
        key = (self.topic.folder, self.topic.schema, self.case.folder, self.settings, self.now)
        try:
            # No other trial is to be given a variant of the schema.
            database = loaded.kept.get(self if self.schema_variant else key, self.new_database)
            try:
                return database.run(self.script, self.binds, with_tables, self.has_ports)
            finally:
                if not database.is_untouched:
                    loaded.kept.clear()
        except ConnectionLostError:
            loaded.close()
            raise

    def names_of(self, result: ResultSet) -> list[str]:
        """Name a result's columns as files and references know them. Some may have no name."""
        return list(map(partial(known_as, facts=NATIVES[self.topic.source]), result.columns))

    def new_database(self) -> Database:
        """Run the schema and the case's data in an empty scratch space."""
        workspace = self.workspace
        setup = Setup.of(self.topic, self.case)
        setup = replace(setup, schema=self.schema_variant or setup.schema)
        session = workspace.session_of(self.topic.source).for_client(self.settings, self.now)
        try:
            return Database(
                session,
                setup,
                self.settings,
                self.limits,
                workspace.notes,
                workspace.options.schema_timeout,
            )
        except EngineError as error:
            raise SetupError(error) from None
