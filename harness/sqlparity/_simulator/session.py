"""A session that speaks a vendor's dialect, and runs it on the local PostgreSQL."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from sqlparity._core.errors import CannotRunError, EngineError, LimitError
from sqlparity._core.sessions import Bind, Destination, Limits, ResultSet, ServerInfo, Session
from sqlparity._core.targets import Evidence, Target
from sqlparity._core.types import Row
from sqlparity._simulator.common.catalog import Catalog
from sqlparity._simulator.common.model import Action, Model, model_of, translate

T = TypeVar("T")

_STAGING = "sqlparity_staging"


def simulate(target: Target, postgres: Session) -> Session:
    """Take over a session on the local PostgreSQL, which is closed along with the new one."""
    model = model_of(target)
    try:
        postgres.execute(_installation(model))
    except EngineError as error:
        postgres.close()
        raise CannotRunError(f"cannot install the {model.product}: {error}") from error
    return _SimulatedSession(target, model, postgres)


def _installation(model: Model[T]) -> str:
    """Return a statement that creates the model's helper functions once for each server."""
    return f"""DO $install$ BEGIN
        PERFORM pg_advisory_xact_lock({zlib.crc32(model.schema.encode())});
        IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '{model.schema}') THEN
            CREATE SCHEMA {model.schema};
            {model.library()}
        END IF;
    END $install$"""


class _SimulatedSession(Generic[T]):
    def __init__(self, target: Target, model: Model[T], postgres: Session) -> None:
        self.info = ServerInfo(target, Evidence.SIMULATED, model.product, "")
        self._model = model
        self._postgres = postgres
        self._catalog: Catalog[T] = Catalog()

    def execute(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> ResultSet | None:
        binds = [self._model.prepare_bind(bind) for bind in binds]
        types = tuple((bind.name, bind.type) for bind in binds)
        try:
            actions = translate(self._model, sql, types, self._catalog)
        except (EngineError, CannotRunError) as error:
            # A place within the text means nothing without the file that only the caller knows.
            error.location = None
            raise
        return self._run(actions, binds, limits)

    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        if not rows:
            return
        names = tuple(f"c{number}" for number in range(1, len(destination.types) + 1))
        staging = Destination(_STAGING, names, destination.types)
        actions = self._model.plan_load(destination, staging, self._catalog)
        columns = ", ".join(f"{n} {t}" for n, t in zip(names, staging.types, strict=True))
        self._postgres.execute(f"CREATE UNLOGGED TABLE {_STAGING} ({columns})")
        try:
            self._postgres.load(staging, rows)
            self._run(actions, (), None)
        finally:
            with suppress(CannotRunError):
                self._postgres.execute(f"DROP TABLE {_STAGING}")

    def reset(self) -> None:
        self._postgres.reset()
        self._catalog = Catalog()

    def close(self) -> None:
        self._postgres.close()

    def _run(
        self, actions: Sequence[Action[T]], binds: Sequence[Bind], limits: Limits | None
    ) -> ResultSet | None:
        answer = None
        for action in actions:
            try:
                result = self._postgres.execute(action.sql, binds, limits)
            except LimitError:
                raise
            except EngineError as error:
                raise self._model.explain(error) from error
            self._catalog = action.catalog or self._catalog
            if result is not None and action.columns is not None:
                answer = ResultSet(action.columns, self._model.present(result.rows))
        return answer
