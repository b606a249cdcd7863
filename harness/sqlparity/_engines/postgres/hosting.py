"""A session for a simulator to run on: its statements can call Python, and it can have a twin."""

from contextlib import ExitStack
from copy import copy
from datetime import datetime
from typing import Self
from weakref import WeakSet

from sqlparity._core.sessions import Answer
from sqlparity._engines.connect import open_host
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.postgres.calls import installation
from sqlparity._engines.postgres.scratch import PostgresLink
from sqlparity._engines.scratch import ScratchSession


class HostingSession(ScratchSession):
    """The `Hosting` session of the local PostgreSQL."""

    _link: PostgresLink

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(open_host(endpoint), endpoint.run_id)
        self._twins: WeakSet[HostingSession] = WeakSet()

    def freeze(self, now: datetime) -> None:
        super().freeze(now)
        for twin in self._twins:
            twin.freeze(now)

    def install_once(self, schema: str, ddl: str) -> None:
        installed = f"SELECT FROM pg_namespace WHERE nspname = '{schema}'"
        if self._link.rows(f"SELECT 1 WHERE EXISTS ({installed})"):
            return
        # A function's body is read when it is first called, and a run calls few of them.
        self._link.rows(
            f"""DO $install$ BEGIN
                PERFORM pg_advisory_xact_lock(hashtext('{schema}'));
                IF NOT EXISTS ({installed}) THEN
                    SET LOCAL check_function_bodies = off;
                    CREATE SCHEMA {schema};
                    {ddl}
                END IF;
            END $install$"""
        )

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
