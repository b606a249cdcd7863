"""Where each target's SQL will run. Engines are plain data, so worker processes can share them."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from sqlparity._core.errors import CannotRunError, UsageError
from sqlparity._core.sessions import Session
from sqlparity._core.targets import SOURCE, PortSettings, Target, version_setting
from sqlparity._engines.connect import connect, load_driver
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.provisioning.private import sharing
from sqlparity._engines.provisioning.servers import LOCAL, Servers
from sqlparity._engines.provisioning.specs import EngineSpec
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.options import RunOptions


@dataclass(frozen=True)
class Engine:
    """A server for a target, or the reason why there is none."""

    target: Target
    endpoint: Endpoint | None = None
    simulated: bool = False
    unavailable: str = ""

    def open(
        self, cache: CompileCache | None = None, version: int | None = None, locale: str = "C"
    ) -> Session:
        """Connect to a new scratch space. It is for ports to `version`, by default the oldest.

        Only PostgreSQL itself has the `locale`. A simulator's is always C.
        """
        if self.endpoint is None:
            raise CannotRunError(self.unavailable)
        if not self.simulated:
            return connect(replace(self.endpoint, version=version, locale=locale))
        from sqlparity._engines.postgres.hosting import HostingSession
        from sqlparity._simulator.session import simulate

        postgres = HostingSession(self.endpoint)
        try:
            return simulate(self.target, postgres, cache, version)
        except BaseException:
            postgres.close()
            raise


@dataclass(frozen=True)
class Engines:
    """An engine for each target, and the PostgreSQL that runs the source as written."""

    targets: Mapping[Target, Engine]
    source: Engine


@contextmanager
def started_engines(options: RunOptions, for_one_run: bool = False) -> Iterator[Engines]:
    """Start the servers that the options ask for side by side, and stop them afterwards."""
    specs = options.specs()
    # A native topic's dialect that is no target is simulated all the same.
    simulated = [spec.target for spec in specs if spec.is_simulated]
    simulated += options.native_dialects - {spec.target for spec in specs}
    uses_local = bool(simulated) or any(spec.is_bare for spec in specs)
    with Servers(options.accept_mssql_eula) as servers:
        with ThreadPoolExecutor(len(specs) + 1) as threads:
            start = partial(_engine, servers, for_one_run)
            pending = {spec.target: threads.submit(start, spec) for spec in specs}
            source = pending.get(SOURCE)
            if source is None or uses_local:
                source = threads.submit(start, LOCAL)
            # Imported while the servers start, and inherited by every forked worker.
            if uses_local:
                load_driver(LOCAL.target)
            if simulated:
                _ready_simulators(simulated, options.newest, source, threads)
        targets = {target: engine.result() for target, engine in pending.items()}
        for engine in targets.values():
            _require_version(engine, options.newest.version_of(engine.target))
        with sharing(source.result().endpoint):
            yield Engines(targets, source.result())


def _ready_simulators(
    targets: Sequence[Target], settings: PortSettings, local: Future[Engine], threads: Executor
) -> None:
    """Have the server install their libraries once it is up, while their runners are imported."""
    from sqlparity._engines.postgres.hosting import begin_to_install
    from sqlparity._simulator.dialects import dialect_of, runner_class
    from sqlparity._simulator.translations import Translations

    dialects = [dialect_of(target, settings.version_of(target)) for target in targets]
    with closing(CompileCache()) as cache:
        libraries = {each.schema: Translations(each, cache).library() for each in dialects}

    def install() -> None:
        if endpoint := local.result().endpoint:
            for schema, library in libraries.items():
                begin_to_install(endpoint, schema, library)

    installing = threads.submit(install)
    for target in targets:
        runner_class(target)
    installing.result()


def _require_version(engine: Engine, version: int) -> None:
    server = engine.endpoint and engine.endpoint.server
    if server and server.release and server.release < version:
        raise UsageError(
            f"{version_setting(engine.target)} is {version}, but the server at {engine.endpoint}"
            f" takes only the SQL of version {server.release} ({server.version});"
            " docs/versions.md says how that is told"
        )


def _engine(servers: Servers, for_one_run: bool, spec: EngineSpec) -> Engine:
    try:
        endpoint = replace(servers.endpoint(spec), is_short_lived=for_one_run and spec.is_bare)
        return Engine(spec.target, endpoint, spec.is_simulated)
    except CannotRunError as error:
        return Engine(spec.target, unavailable=str(error))
