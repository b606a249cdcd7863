"""The protocol that every engine speaks, real or simulated."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Protocol, Self, runtime_checkable

from sqlparity._core.errors import LimitError, Location
from sqlparity._core.targets import Evidence, Target
from sqlparity._core.types import Kind, Row, SqlType, Value, is_long_value


@dataclass(frozen=True)
class Limits:
    """What one statement may use before it is stopped with a `LimitError`.

    Where the `seconds` are what is left of a longer time, that is `allowed`. Where a result
    will only be read in order, an engine `may_spool` its rows instead of giving a list.
    """

    seconds: float = 300.0
    rows: int = 5_000_000
    bytes: int = 1 << 30
    allowed: float | None = field(default=None, compare=False)
    may_spool: bool = False

    def with_left(self, seconds: float) -> Self:
        return replace(self, seconds=seconds, allowed=self.allowed or self.seconds)

    def timed_out(self) -> LimitError:
        """Return the error for work that was stopped at its deadline."""
        seconds = self.allowed or self.seconds
        return LimitError(f"timed out: stopped at the time limit of {seconds:g} s")


@dataclass(frozen=True)
class Bind:
    """A value for `:name` in PostgreSQL and Oracle text, or for `@name` in T-SQL."""

    name: str
    type: SqlType
    value: Value


def sized_bind(bind: Bind) -> Bind:
    """Return a bind whose type is long if it must be sent as a large object.

    A port makes a CLOB of any text that needs to be one, but cannot do so for bytes.
    """
    if bind.type.is_long and bind.type.kind is Kind.BYTEA:
        return replace(bind, value=bind.value or None)
    return replace(bind, type=replace(bind.type, is_long=is_long_value(bind.value)))


@dataclass(frozen=True)
class Destination:
    """A table and columns to load, spelt and quoted as the target's SQL would have them.

    Where the target lacks some of the columns asked for, `positions` are those of the rest.
    """

    table: str
    columns: tuple[str, ...]
    types: tuple[SqlType, ...]
    positions: tuple[int, ...] | None = None
    needs_statistics: bool = True


@dataclass(frozen=True)
class ResultSet:
    """Rows as the driver gives them. Only PostgreSQL reports `types`.

    In a script, `location` is that of the statement which returned them.
    """

    columns: tuple[str, ...]
    rows: Sequence[Row]
    types: tuple[SqlType, ...] | None = None
    location: Location | None = field(default=None, compare=False)


def rows_of(result: ResultSet | None) -> list[Row]:
    """List what a statement returned, which may be no set of rows at all."""
    return list(result.rows) if result else []


@dataclass(frozen=True)
class Response:
    """All that a statement, batch or block gave back.

    `changed` is the driver's count for the last statement, where it has one. `printed` has the
    lines of `PRINT`, `DBMS_OUTPUT` and `RAISE NOTICE`.
    """

    results: tuple[ResultSet, ...] = ()
    changed: int | None = None
    printed: tuple[str, ...] = ()

    @property
    def last(self) -> ResultSet | None:
        return self.results[-1] if self.results else None


@dataclass(frozen=True)
class FaultyUnit:
    """A stored unit that does not compile, or, unless that `is_certain`, that is not understood.

    `kind` is a phrase such as PACKAGE BODY. The fault lies `within` the text that made the unit.
    """

    kind: str
    name: str
    reason: str
    within: Location | None = None
    is_certain: bool = True

    def __str__(self) -> str:
        verdict = "does not compile" if self.is_certain else "is not checked"
        return f"the {self.kind.lower()} {self.name} {verdict}: {self.reason}"


@dataclass(frozen=True)
class ServerInfo:
    """What answers for a target.

    `product` is a short name such as `PostgreSQL`, `Babelfish` or `model of SQL Server 2019`.
    `version` is a real server's own version string. `release` is the newest version whose SQL it
    takes, as a setting would name it, where the target has such a setting.
    """

    target: Target
    evidence: Evidence
    product: str
    version: str
    release: int | None = None


def in_order(servers: Iterable[ServerInfo], targets: Iterable[Target]) -> tuple[ServerInfo, ...]:
    """List servers by target, and last those that only ran a native topic's source.

    One target has several where suites simulate different versions.
    """
    by_version = sorted(servers, key=lambda server: (server.product, server.version))
    order = dict.fromkeys([*targets, *Target])
    return tuple(server for target in order for server in by_version if server.target is target)


class Session(Protocol):
    """A connection to a private scratch space, in autocommit.

    Methods raise `EngineError` when a statement is rejected, after which the session is still
    usable, and `CannotRunError` when there is no verdict to give.
    """

    @property
    def info(self) -> ServerInfo:
        """Describe the server."""

    def respond(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> Response:
        """Run one statement, batch or block; binds that it does not use are ignored."""

    def execute(
        self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None
    ) -> ResultSet | None:
        """Do as `respond` does, and return only the last set of rows."""

    def freeze(self, now: datetime) -> None:
        """Have all later SQL read this instant as the time, in the definitions it makes as well."""

    def act_as_client(self) -> None:
        """Get ready for scripts as the vendor's own client would send them.

        Where that client has no autocommit, as SQL*Plus has none, nothing is committed from now on
        until a statement does so. A script may leave more behind on a real server than `reset`
        removes, so there this lasts until `close`.
        """

    def roll_back(self) -> bool:
        """Undo a transaction that a statement left open, and say whether there was one."""

    def faulty_units(self) -> Sequence[FaultyUnit]:
        """List what is stored but would not compile now. No transaction may be open."""

    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        """Insert rows of source-typed values in bulk. Constraints and defaults apply."""

    def reset(self) -> None:
        """Empty the scratch space: tables, temporary tables, views, domains and routines."""

    def close(self) -> None:
        """Remove the scratch space and disconnect. Safe to call twice."""


@runtime_checkable
class Simulated(Protocol):
    """What only a simulator's session can be told."""

    def use_indexes(self, uses: bool) -> None:
        """Without them, a table's rows are met in the order in which they were loaded."""


# The function by which a statement on a `Hosting` session calls Python, from text to text.
ASK = "sqlparity_calls.ask"
Answer = Callable[[str], str | None]


class Hosting(Session, Protocol):
    """A session on the local PostgreSQL, for a simulator to run on."""

    def install_once(self, schema: str, ddl: str) -> None:
        """Create a schema that all sessions share, and what it holds, unless it is there."""

    def answer_calls(self, answer: Answer) -> None:
        """Have `answer` work out each call of `ASK`. What it raises, the statement raises.

        Meanwhile it may use this session. Such statements run within the one that called, and
        see its work so far. Each is atomic, and may make calls in its turn. Savepoints work and
        last as long as the call, but the transaction cannot end. Only the last rows come back,
        with no names or types, and a value other than text, a number or a boolean comes as text.
        """

    def twin(self) -> Self:
        """Open another session on the same scratch space. Closing it removes nothing."""
