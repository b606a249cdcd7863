"""A session that speaks a vendor's dialect, and runs it on the local PostgreSQL."""

from collections.abc import Sequence
from datetime import datetime

from sqlparity._core.cache import digest
from sqlparity._core.errors import CannotRunError, EngineError
from sqlparity._core.sessions import (
    Bind,
    Destination,
    FaultyUnit,
    Hosting,
    Limits,
    Response,
    ResultSet,
    ServerInfo,
    Session,
)
from sqlparity._core.targets import Evidence, Target
from sqlparity._core.types import Row
from sqlparity._simulator.common.model import Dialect
from sqlparity._simulator.common.running import Runner
from sqlparity._simulator.dialects import dialect_of, runner_class
from sqlparity._simulator.translations import Store, Translations
from sqlparity._syntax.carried.values import held_bind, held_rows

_STAGING = "sqlparity_staging"


def simulate(
    target: Target, postgres: Hosting, store: Store | None = None, version: int | None = None
) -> Session:
    """Take over a session on the local PostgreSQL, which is closed along with the new one."""
    dialect = dialect_of(target, version)
    translations = Translations(dialect, store)
    try:
        postgres.install_once(dialect.schema, translations.library())
        return _SimulatedSession(dialect, translations, postgres)
    except EngineError as error:
        postgres.close()
        raise CannotRunError(f"cannot install the {dialect.product}: {error}") from error


class _SimulatedSession:
    def __init__(self, dialect: Dialect, translations: Translations, postgres: Hosting) -> None:
        self._dialect = dialect
        self.info = ServerInfo(
            dialect.target, Evidence.SIMULATED, dialect.product, "", dialect.version
        )
        self._translations = translations
        self._postgres = postgres
        self._runner = self._new_runner()
        postgres.answer_calls(lambda call: self._runner.answer(call))

    def respond(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> Response:
        binds = [self._dialect.prepare_bind(held_bind(bind)) for bind in binds]
        return self._runner.respond(sql, binds, limits)

    def execute(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> ResultSet | None:
        return self.respond(sql, binds, limits).last

    def freeze(self, now: datetime) -> None:
        # Beneath the model, whose translations then hold for any instant.
        self._postgres.freeze(now)

    def act_as_client(self) -> None:
        self._runner.as_client = True

    def use_indexes(self, uses: bool) -> None:
        self._postgres.execute(f"SET enable_indexscan = {uses}; SET enable_indexonlyscan = {uses}")

    def roll_back(self) -> bool:
        return self._runner.roll_back()

    def faulty_units(self) -> Sequence[FaultyUnit]:
        return self._runner.faulty_units()

    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        if not rows:
            return
        destination, rows = held_rows(destination, rows)
        names = tuple(f"c{number}" for number in range(1, len(destination.types) + 1))
        # Making a table costs more than filling it, so there is one for each list of types.
        table = f"{_STAGING}_{digest(destination.types).hex()[:16]}"
        staging = Destination(table, names, destination.types, needs_statistics=False)
        actions = self._translations.load(destination, staging, self._runner.catalog)
        columns = ", ".join(f"{n} {t}" for n, t in zip(names, staging.types, strict=True))
        self._postgres.execute(
            f"CREATE TEMP TABLE IF NOT EXISTS {table} ({columns}); DELETE FROM {table}"
        )
        self._postgres.load(staging, rows)
        self._runner.run(actions, (), None)

    def reset(self) -> None:
        self._runner.close()
        self._postgres.reset()
        self._runner = self._new_runner()

    def close(self) -> None:
        self._runner.close()
        self._postgres.close()

    def _new_runner(self) -> Runner:
        return runner_class(self._dialect.target)(self._postgres, self._translations)
