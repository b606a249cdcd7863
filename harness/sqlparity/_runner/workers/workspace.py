"""What one process keeps between checks: sessions, compiled programs and the current case."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime

from sqlparity._core.errors import (
    CannotRunError,
    ConnectionLostError,
    Note,
    SqlParityError,
)
from sqlparity._core.results import Result
from sqlparity._core.sessions import Limits, ServerInfo, Session
from sqlparity._core.targets import DEFAULT_SETTINGS, LOCALES, SOURCE, PortSettings, Target
from sqlparity._engines.scratch import ScratchSpaceError
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.dumps import inserts_program
from sqlparity._runner.compiling.library import Library
from sqlparity._runner.compiling.parts import ReachedRelations
from sqlparity._runner.compiling.programs import SchemaProgram
from sqlparity._runner.memo import Latest, Memo
from sqlparity._runner.options import RunOptions
from sqlparity._runner.references.calls import References
from sqlparity._runner.workers.contents import Contents
from sqlparity._runner.workers.copies import copied, needs_copy
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._runner.workers.engines import Engine, Engines
from sqlparity._suite.fixtures import read_case_data
from sqlparity._suite.model import Case, Topic


class Workspace:
    """A session for each target, and one on which the source runs as written."""

    def __init__(self, engines: Engines, options: RunOptions) -> None:
        self.options = options
        self.library = Library()
        self.references = References()
        natives = (each for each in Target if each is not SOURCE)
        simulators = {t: replace(engines.source, target=t, simulated=True) for t in natives}
        self._engines = {**simulators, **engines.targets}
        # The source shares its session with a target that has the same engine.
        distinct = dict.fromkeys([*self._engines.values(), engines.source])
        self._by_engine = {
            each: LoadedSession(each, self.library.cache, options.now) for each in distinct
        }
        self.sessions = {target: self._by_engine[each] for target, each in engines.targets.items()}
        self.source = self._by_engine[engines.source]
        self.notes: list[Note] = []
        self.unplanned: list[Result] = []
        self.latest_trial = Latest()
        self.latest_dataset = Latest()
        self.latest_contents = Latest()
        self.ported_topics = Memo()

    def session_of(self, dialect: Target) -> "LoadedSession":
        """Return the session for a native topic's own scripts, which may be no target's."""
        return self._by_engine[self._engines[dialect]]

    @property
    def servers(self) -> tuple[ServerInfo, ...]:
        """Describe those that have answered for a target, or for a native topic."""
        infos = (self._by_engine[each].info for each in self._engines.values())
        return tuple(filter(None, infos))

    def dataset(self, topic: Topic, case: Case, schema: SchemaProgram) -> Dataset:
        """Return a case's rows, read once for as long as that case is the current one."""

        def read() -> Dataset:
            # Under pytest there are no jobs, but only cases.
            self.try_again()
            data = read_case_data(case, topic, schema.outline.tables)
            self.notes += [*schema.outline.notes, *data.notes]
            inserts = inserts_program(data.inserts, schema) if data.inserts else None
            dataset = Dataset(schema, data.tables, inserts, case.now)
            return self.copy_of(dataset, case) if needs_copy(dataset, self.sessions) else dataset

        return self.latest_dataset.get((schema.key, topic.folder, case.name, case.folder), read)

    def copy_of(self, dataset: Dataset, case: Case) -> Dataset:
        """Have PostgreSQL load a dataset for all. If it cannot, each trial will say why."""
        limits = self.options.limits(case.slow)
        with suppress(SqlParityError), self.source.holding(dataset, limits) as session:
            return copied(dataset, session, limits)
        return dataset

    def forget_files(self, keeps_rows: bool) -> None:
        """Forget all that came of users' files, but for a case's rows if it `keeps_rows`."""
        self.library.forget_files()
        self.references.start_afresh()
        for memo in (self.latest_trial, self.latest_contents, self.ported_topics):
            memo.clear()
        for loaded in self._by_engine.values():
            loaded.kept.clear()
        if not keeps_rows:
            self.latest_dataset.clear()

    def try_again(self) -> None:
        """Let each server that gave no scratch space be asked once more."""
        for loaded in self._by_engine.values():
            loaded.try_again()

    def close(self) -> None:
        """Remove every scratch space and end the reference process."""
        with ExitStack() as stack:
            stack.callback(self.library.close)
            stack.callback(self.references.close)
            for loaded in self._by_engine.values():
                stack.callback(loaded.close)


class LoadedSession:
    """A scratch space, opened when first needed, that remembers which rows it holds.

    While it is `for_client`, whoever has filled it says what it holds, in `kept`.
    """

    def __init__(self, engine: Engine, cache: CompileCache, now: datetime) -> None:
        self._time_of_run = self._now = now
        self._cache = cache
        self._engine = engine
        self._session: Session | None = None
        self._unreachable: CannotRunError | None = None
        self._contents: Contents | None = None
        self._is_empty = True
        self._version = DEFAULT_SETTINGS.version_of(engine.target)
        self._locale = LOCALES[0]
        self._is_for_client = False
        self.kept = Latest()
        self.info: ServerInfo | None = None

    @contextmanager
    def holding(
        self,
        dataset: Dataset,
        limits: Limits,
        writes: bool = False,
        reach: ReachedRelations | None = None,
    ) -> Iterator[Session]:
        """Lend the session with just this data in it. What `writes` change is put back later.

        It may lack the tables and views beyond a `reach`, which is one from `reach_of`.
        """
        if self._is_for_client:
            self.close()
        session = self.connect(dataset.schema.settings)
        if (now := dataset.now or self._time_of_run) != self._now:
            # Defaults and functions keep the time at which they were made.
            self._now, self._contents = now, None
            session.freeze(now)
        try:
            contents = self._load(session, dataset, limits, reach)
            yield contents.for_writing(dataset) if writes else session
        except ConnectionLostError:
            self.close()
            raise

    def for_client(self, settings: PortSettings, now: datetime) -> Session:
        """Return the session with nothing in it, ready for scripts in its own dialect."""
        if not (self._is_empty or self._engine.simulated):
            # Only a new scratch space is sure to be rid of all that a script may have made or set.
            self.close()
        session = self.connect(settings)
        if not self._is_empty:
            session.reset()
        self._is_empty, self._is_for_client, self._contents, self._now = False, True, None, now
        session.freeze(now)
        session.act_as_client()
        return session

    def _load(
        self, session: Session, dataset: Dataset, limits: Limits, reach: ReachedRelations | None
    ) -> Contents:
        if not (self._contents and self._contents.can_hold(dataset, reach)):
            self._contents = None
            if not self._is_empty:
                session.reset()
            self._is_empty = False
            self._contents = Contents(session, dataset.schema, limits)
        self._contents.hold(dataset, limits, reach)
        return self._contents

    def close(self) -> None:
        """Remove the scratch space."""
        session, self._session, self._contents = self._session, None, None
        self._is_empty, self._is_for_client = True, False
        self.kept.clear()
        if session is not None:
            with suppress(SqlParityError):
                session.close()

    def try_again(self) -> None:
        """Forget a failure to open the session, unless the server could not even be reached."""
        if isinstance(self._unreachable, ScratchSpaceError):
            self._unreachable = None
            self.kept.clear()

    def connect(self, settings: PortSettings | None = None) -> Session:
        """Return the session, opening it if need be, with the version or locale of the settings."""
        version = settings.version_of(self._engine.target) if settings else self._version
        locale = settings.locale if settings and self._engine.target is SOURCE else self._locale
        if (version, locale) != (self._version, self._locale):
            self.close()
            self.try_again()
        self._version, self._locale = version, locale
        # Waiting out a connection time-out for every remaining case would help nobody.
        if self._unreachable:
            raise self._unreachable.with_traceback(None)
        if self._session is None:
            try:
                self._session = self._engine.open(self._cache, version, locale)
            except CannotRunError as error:
                self._unreachable = error
                raise
            self.info = self._session.info
            self._session.freeze(self._now)
        return self._session
