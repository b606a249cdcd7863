"""A scratch space's life: claimed, created, used, dropped, and swept up if its owner was killed."""

import re
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from typing import Generic, TypeVar

from sqlparity._core.applied import Applied, Migrations
from sqlparity._core.errors import (
    CannotRunError,
    ConnectionLostError,
    EngineError,
    LimitError,
    SqlParityError,
)
from sqlparity._core.sessions import (
    Bind,
    Destination,
    FaultyUnit,
    Limits,
    Response,
    ResultSet,
    ServerInfo,
    rows_of,
)
from sqlparity._core.types import Row
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.freezing import frozen, frozen_definitions
from sqlparity._engines.limits import HOUSEKEEPING

# 29 characters, within Oracle's oldest limit.
_SCRATCH_NAME = re.compile(r"sqlparity_(?P<run_id>[0-9a-f]{8})_[0-9a-f]{10}")
_BUSY_SECONDS = 5
_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2
_T = TypeVar("_T")


class ScratchSpaceError(CannotRunError):
    """The server is there but gave no scratch space, which it may yet do if asked again."""


class Wire(ABC):
    """One connection through a driver, in autocommit."""

    is_open = True
    # Whether it commits only when the vendor's own client would.
    as_client = False

    @abstractmethod
    def run(self, sql: str, binds: Sequence[Bind], limits: Limits) -> Response:
        """Run a statement. Binds that it does not use are ignored."""

    @abstractmethod
    def roll_back(self) -> bool:
        """Undo an open transaction, and say whether there was one."""

    @abstractmethod
    def close(self) -> None:
        """Disconnect."""

    def rows(self, sql: str) -> list[Row]:
        """Run a statement of our own."""
        return rows_of(self.run(sql, (), HOUSEKEEPING).last)


W = TypeVar("W", bound=Wire, covariant=True)


class Link(ABC, Generic[W]):
    """Work in a scratch space, on a connection that is replaced whenever we must hang up on it.

    After that, `end_work` makes sure that the server stops.
    """

    def __init__(self, endpoint: Endpoint, end_work: Callable[[], None] = lambda: None) -> None:
        self._end_work = end_work
        self._endpoint = endpoint
        self._wire = self._connect()

    @abstractmethod
    def _connect(self) -> W:
        """Log in, and pin the session's settings."""

    @abstractmethod
    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        """Insert at least one row."""

    @abstractmethod
    def empty(self) -> None:
        """Drop everything in the scratch space."""

    def respond(self, sql: str, binds: Sequence[Bind], limits: Limits) -> Response:
        """Run one statement."""
        return self._send(sql, binds, limits)

    def roll_back(self) -> bool:
        """Undo an open transaction, and say whether there was one."""
        return self._wire.roll_back()

    def faulty_units(self) -> Sequence[FaultyUnit]:
        """Most servers store nothing that does not compile."""
        return ()

    def act_as_client(self) -> None:
        """Commit only when the vendor's own client would."""
        self._wire.as_client = True

    def rows(self, sql: str) -> list[Row]:
        """Run a statement of our own."""
        return rows_of(self._send(sql, (), HOUSEKEEPING).last)

    def close(self) -> None:
        """Disconnect."""
        self._wire.close()

    def _send(self, sql: str, binds: Sequence[Bind], limits: Limits) -> Response:
        try:
            return self._wire.run(sql, binds, limits)
        except EngineError:
            if not self._wire.is_open:
                self._end_work()
                as_client, self._wire = self._wire.as_client, self._connect()
                self._wire.as_client = as_client
            raise


class Host(ABC):
    """The given login's connection to a server, which makes and removes scratch spaces."""

    info: ServerInfo
    _wire: Wire | Link[Wire]

    @abstractmethod
    def claim(self, name: str) -> None:
        """Mark a name as in use, on the server, for as long as this connection lives."""

    @abstractmethod
    def is_claimed(self, name: str) -> bool:
        """Tell whether any connection, from any machine, holds a claim on the name."""

    @abstractmethod
    def create(self, name: str) -> Link[Wire]:
        """Make a scratch space and connect to it with as few rights as can be arranged."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Remove whatever exists of a scratch space, ending any work in it."""

    @abstractmethod
    def names(self) -> list[str]:
        """List, in lower case, the names on the server that may be scratch spaces."""

    @abstractmethod
    def admit_scripts(self, name: str) -> None:
        """Fit a scratch space for people's own scripts, or raise `CannotRunError`."""

    def close(self) -> None:
        """Disconnect, which gives up any claim."""
        self._wire.close()


class ApplyingHost(Host):
    """A server of the source, which can apply a schema's own files beside a scratch space."""

    @abstractmethod
    def read(self, name: str, migrations: Migrations) -> Applied:
        """Say what the files make, or raise `InvalidSqlError`."""

    @abstractmethod
    def prepare(self, name: str, migrations: Migrations) -> None:
        """Apply the files for a later `install`, or raise `CannotRunError`."""

    @abstractmethod
    def install(self, name: str, migrations: Migrations) -> Link[Wire]:
        """Connect to all that the files make, with empty tables."""


class ScratchSession:
    """A `Session` on a real server. It takes over `host`."""

    def __init__(self, host: Host, endpoint: Endpoint) -> None:
        name = f"sqlparity_{endpoint.run_id}_{secrets.token_hex(5)}"
        self.info, self.endpoint = host.info, endpoint
        self._host, self._name = host, name
        self._now: datetime | None = None
        with ExitStack() as cleanup:
            cleanup.callback(host.close)
            cleanup.callback(_drop_if_possible, host, name)
            try:
                host.claim(name)
                self._link = self._own_link = host.create(name)
            except EngineError as error:
                raise ScratchSpaceError(f"cannot make a scratch space: {error}") from None
            cleanup.callback(self._link.close)
            cleanup.callback(self._uninstall)
            self._cleanup = cleanup.pop_all()

    def respond(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> Response:
        if "\0" in sql:
            # C drivers would stop reading there, and run half of the statement.
            raise EngineError("the statement contains a NUL character")
        if self._now:
            sql = frozen(sql, self.info.target, self._now)
        return self._link.respond(sql, binds, limits or Limits())

    def freeze(self, now: datetime) -> None:
        self._now = now

    def execute(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> ResultSet | None:
        return self.respond(sql, binds, limits).last

    def admit_scripts(self) -> None:
        """Raise `CannotRunError` unless a lack of rights would keep any SQL in here."""
        self._host.admit_scripts(self._name)

    def act_as_client(self) -> None:
        self.admit_scripts()
        self._link.act_as_client()

    def roll_back(self) -> bool:
        return self._link.roll_back()

    def faulty_units(self) -> Sequence[FaultyUnit]:
        return self._link.faulty_units()

    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        if rows:
            self._link.load(destination, rows)

    def read(self, migrations: Migrations) -> Applied:
        """Say what a schema's files make, or raise `InvalidSqlError`."""
        assert isinstance(self._host, ApplyingHost)
        try:
            return self._host.read(self._name, migrations)
        except LimitError:
            raise
        except EngineError as error:
            raise CannotRunError(f"cannot read the schema from PostgreSQL: {error}") from None

    def prepare(self, migrations: Migrations) -> None:
        """Raise `CannotRunError` if `install` would, but go on working where we are."""
        with self._applying() as host:
            host.prepare(self._name, migrations)

    def install(self, migrations: Migrations) -> None:
        """Until the next `reset`, work on all that a schema's files make, with empty tables."""
        self._uninstall()
        with self._applying() as host:
            self._link = host.install(self._name, migrations)
            if self._now:
                self._freeze_definitions(self._now)

    @contextmanager
    def _applying(self) -> Iterator[ApplyingHost]:
        assert isinstance(self._host, ApplyingHost)
        try:
            yield self._host
        except EngineError as error:
            raise CannotRunError(f"cannot make a database for the schema: {error}") from None

    def _freeze_definitions(self, now: datetime) -> None:
        """Make again what reads the clock, since these definitions did not pass through us."""
        for sql in frozen_definitions(self._link.rows, self.info.target, now):
            # What cannot be made again keeps the real time, and so shows as a difference.
            with suppress(EngineError):
                self._link.rows(sql)

    def _uninstall(self) -> None:
        if self._link is not self._own_link:
            self._link.close()
            self._link = self._own_link

    def reset(self) -> None:
        self._uninstall()
        try:
            self._link.empty()
        except EngineError as error:
            raise ConnectionLostError(f"cannot empty the scratch space: {error}") from None

    def close(self) -> None:
        self._cleanup.close()


def sweep(host: Host) -> None:
    """Drop the scratch spaces that nobody claims."""
    for name in host.names():
        if _SCRATCH_NAME.fullmatch(name) and not host.is_claimed(name):
            _drop_if_possible(host, name)


def drop_spaces_of(host: Host, run_id: str) -> None:
    """Drop what is left of a finished run, even if the server has not yet seen a worker die."""
    for name in host.names():
        match = _SCRATCH_NAME.fullmatch(name)
        if match and match["run_id"] == run_id:
            _drop_if_possible(host, name)


def drop_in_any_order(drops: Sequence[str], run: Callable[[str], object]) -> None:
    """Run `DROP` statements, going round again for those that a dependent object held up."""
    while drops:
        failures = {}
        for drop in drops:
            try:
                run(drop)
            except EngineError as error:
                failures[drop] = error
        if len(failures) == len(drops):
            raise failures[drops[0]]
        drops = list(failures)


def retry_while_busy(
    action: Callable[[], _T], busy_codes: Collection[str], seconds: float = _BUSY_SECONDS
) -> _T:
    """Repeat an action, ever less often, while it fails with one of the given error codes."""
    deadline, pause = time.monotonic() + seconds, _PAUSE_SECONDS
    while True:
        try:
            return action()
        except EngineError as error:
            if error.code not in busy_codes or time.monotonic() > deadline:
                raise
        time.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)


def new_password() -> str:
    """Return a password that meets the usual complexity rules and needs no escaping."""
    return f"Sp_{secrets.token_hex(11)}_9Z"


def _drop_if_possible(host: Host, name: str) -> None:
    # The server may be gone, or the space another login's. A later sweep tries again.
    with suppress(SqlParityError):
        host.drop(name)
