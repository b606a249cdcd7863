"""A session for a simulator to run on: its statements can call Python, and it can have a twin."""

from contextlib import ExitStack, closing, suppress
from copy import copy
from datetime import datetime
from typing import Self
from weakref import WeakSet

from sqlparity._core.errors import CannotRunError, EngineError
from sqlparity._core.sessions import Answer
from sqlparity._engines.connect import open_host
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.postgres.calls import installation
from sqlparity._engines.postgres.scratch import PostgresLink
from sqlparity._engines.postgres.wire import PostgresWire
from sqlparity._engines.scratch import ScratchSession


class HostingSession(ScratchSession):
    """The `Hosting` session of the local PostgreSQL."""

    _link: PostgresLink

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(open_host(endpoint), endpoint)
        self._twins: WeakSet[HostingSession] = WeakSet()

    def freeze(self, now: datetime) -> None:
        super().freeze(now)
        for twin in self._twins:
            twin.freeze(now)

    def install_once(self, schema: str, ddl: str) -> None:
        if not self._link.rows(_finding(schema)):
            self._link.rows(_installing(schema, ddl))

    def answer_calls(self, answer: Answer) -> None:
        self.install_once("sqlparity_calls", installation())
        self._link.answer_calls(answer)

    def twin(self) -> Self:
        twin = copy(self)
        twin._link = twin._own_link = self._link.twin()
        twin._cleanup = ExitStack()
        twin._cleanup.callback(twin._link.close)
        twin._twins = WeakSet()
        self._twins.add(twin)
        return twin


def begin_to_install(endpoint: Endpoint, schema: str, ddl: str) -> None:
    """Give `install_once` a head start. It waits for this, and meets any fault again itself."""
    with (
        suppress(CannotRunError, EngineError),
        closing(PostgresWire(endpoint, "public", "")) as wire,
    ):
        wire.send_off(_installing(schema, ddl))


def _finding(schema: str) -> str:
    return f"SELECT 1 FROM pg_namespace WHERE nspname = '{schema}'"


def _installing(schema: str, ddl: str) -> str:
    # A function's body is read when it is first called, and a run calls few of them.
    return f"""DO $install$ BEGIN
        PERFORM pg_advisory_xact_lock(hashtext('{schema}'));
        IF NOT EXISTS ({_finding(schema)}) THEN
            SET LOCAL check_function_bodies = off;
            CREATE SCHEMA {schema};
            {ddl}
        END IF;
    END $install$"""
