"""One connection to PostgreSQL.

Statements go through psycopg's libpq layer, because a cursor can neither give up at a deadline
of ours nor stop fetching a result that is too large.
"""

import selectors
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.conninfo import make_conninfo
from psycopg.pq import ExecStatus, TransactionStatus
from psycopg.pq.abc import PGresult

from sqlparity._core.errors import CannotRunError, EngineError, LimitError, keeping_printed
from sqlparity._core.sessions import Answer, Bind, Limits, Response, ResultSet
from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._engines.binds import used_binds
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.limits import (
    CONNECT_SECONDS,
    GRACE_SECONDS,
    ROWS_PER_FETCH,
)
from sqlparity._engines.postgres.calls import Calls
from sqlparity._engines.postgres.conversions import column_type, with_placeholders
from sqlparity._engines.postgres.errors import lost, server_error
from sqlparity._engines.postgres.loading import RowLoader, adapters
from sqlparity._engines.scratch import Wire
from sqlparity._syntax.spooled import SpooledRows

_SETTINGS = """
SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET IntervalStyle = 'postgres';
SET standard_conforming_strings = on; SET extra_float_digits = 1; SET bytea_output = 'hex';
SET transform_null_equals = off; SET client_min_messages = notice; SET jit = off;
SET lc_numeric = 'C'; SET lc_time = 'C'; SET lc_monetary = 'C'; SET synchronous_commit = off;
SET statement_timeout = 0; SET lock_timeout = '10s'
"""
# These need PostgreSQL 14, and the first cannot be set on every operating system.
_OPTIONAL_SETTINGS = ("client_connection_check_interval = '1s'", "idle_session_timeout = 0")
_COPYING = (ExecStatus.COPY_IN, ExecStatus.COPY_OUT, ExecStatus.COPY_BOTH)
_COMPLETE = (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK)
_LONGEST_WAIT_SECONDS = 3600
# The default one costs three more system calls for each statement.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_WRITES = (b"INSERT", b"UPDATE", b"DELETE", b"MERGE")


class PostgresWire(Wire):
    """A connection whose unqualified names are those of `schema`, acting as `role` if given."""

    def __init__(self, endpoint: Endpoint, schema: str, role: str) -> None:
        self._connection = _log_in(endpoint)
        self._printed: list[str] = []
        self._connection.add_notice_handler(self._notice)
        self._calls = Calls(self._await_call, partial(PostgresWire, endpoint, schema, role))
        self._place = f"SET search_path = {schema}{f'; SET ROLE {role}' if role else ''}"
        self.pin_settings()

    def pin_settings(self) -> None:
        """Give the session the settings under which source SQL is defined, and no others."""
        self.rows(f"RESET ALL; {_SETTINGS}; {self._place}")
        for setting in _OPTIONAL_SETTINGS:
            with suppress(EngineError):
                self.rows(f"SET {setting}")

    def run(self, sql: str, binds: Sequence[Bind], limits: Limits) -> Response:
        if self._calls.is_answering:
            with self._translated_errors():
                return self._calls.run(sql, binds, limits)
        self._printed.clear()
        with keeping_printed(self._printed), self._calls.outermost(), self._translated_errors():
            self._send(sql, used_binds(sql, Target.POSTGRES, binds))
            try:
                return self._receive(limits)
            except BaseException:
                self._stop_statement()
                raise

    def answer_calls(self, answer: Answer) -> None:
        """Say who answers when a statement calls Python."""
        self._calls.answer = answer

    def copy_in(self, command: str, rows: Sequence[Row]) -> None:
        """Run a `COPY ... FROM STDIN`."""
        with (
            self._translated_errors(),
            self._connection.cursor() as cursor,
            cursor.copy(command.encode()) as copy,
        ):
            if isinstance(rows, SpooledRows):
                for block in rows.spool.blocks():
                    copy.write(block)
            else:
                for row in rows:
                    copy.write_row(row)

    def copy_text(self, command: str, data: str, limits: Limits) -> None:
        """Run a `COPY ... FROM STDIN` of a dump, with its lines of data."""
        self.rows(f"SET LOCAL statement_timeout = '{limits.seconds}s'")
        with (
            self._translated_errors(),
            self._connection.cursor() as cursor,
            cursor.copy(command.encode()) as copy,
        ):
            copy.write(data)

    def roll_back(self) -> bool:
        with self._translated_errors():
            was_open = self._connection.pgconn.transaction_status != TransactionStatus.IDLE
            self._connection.rollback()
        return was_open

    def send_off(self, sql: str) -> None:
        """Send a statement whose answer nobody will read."""
        with self._translated_errors():
            self._connection.pgconn.nonblocking = 0
            self._send(sql, ())

    def close(self) -> None:
        self.is_open = False
        self._connection.close()
        self._calls.close()

    def _send(self, sql: str, binds: Sequence[Bind]) -> None:
        libpq = self._connection.pgconn
        command = with_placeholders(sql, binds).encode()
        if binds:
            values = [bind.value for bind in binds]
            formats = [PyFormat.TEXT] * len(values)
            libpq.send_query_params(
                command, Transformer(self._connection).dump_sequence(values, formats)
            )
        else:
            libpq.send_query(command)
        if psycopg.capabilities.has_stream_chunked():
            libpq.set_chunked_rows_mode(ROWS_PER_FETCH)
        else:
            libpq.set_single_row_mode()

    def _receive(self, limits: Limits) -> Response:
        loader = RowLoader(self._connection, limits)
        results = []
        changed, completed = None, 0
        for result in self._results(limits):
            if result is None:
                self._calls.answer_next()
                continue
            if result.status == ExecStatus.FATAL_ERROR:
                raise server_error(result, completed)
            completed += result.status in _COMPLETE
            if result.status in _COPYING:
                raise EngineError("COPY to or from the client cannot be run as a statement")
            if result.ntuples:
                loader.add(result)
            if result.status == ExecStatus.TUPLES_OK:
                results.append(_result_set(result, loader.finish()))
                loader = RowLoader(self._connection, limits)
            if tag := result.command_status:
                changed = result.command_tuples if tag.startswith(_WRITES) else None
        return Response(tuple(results), changed, tuple(self._printed))

    def _results(self, limits: Limits) -> Iterator[PGresult | None]:
        """Yield a statement's results, and None whenever it has spoken as part of a call."""
        libpq = self._connection.pgconn
        deadline = time.monotonic() + limits.seconds
        with _Selector() as selector:
            socket = selector.register(libpq.socket, selectors.EVENT_READ).fd
            while (remaining := deadline - time.monotonic()) > 0:
                unsent = libpq.flush()
                is_busy = unsent or libpq.is_busy()
                # A result that is ready came before the call.
                if self._calls.heard and is_busy:
                    yield None
                elif is_busy:
                    writable = selectors.EVENT_WRITE if unsent else 0
                    selector.modify(socket, selectors.EVENT_READ | writable)
                    selector.select(min(remaining, _LONGEST_WAIT_SECONDS))
                    libpq.consume_input()
                elif (result := libpq.get_result()) is not None:
                    yield result
                else:
                    return
        raise limits.timed_out()

    def _await_call(self, limits: Limits) -> None:
        if result := next(self._results(limits)):
            raise server_error(result)

    def _notice(self, notice: psycopg.errors.Diagnostic) -> None:
        # The server's own remarks, as on `DROP ... IF EXISTS`, come from other functions.
        if not self._calls.overhear(notice) and notice.source_function == "exec_stmt_raise":
            self._printed.append(notice.message_primary or "")

    def _stop_statement(self) -> None:
        """Bring the connection back to rest. If the server does not obey, hang up."""
        with suppress(psycopg.Error, LimitError):
            if self._is_at_rest(seconds=0.05):
                return
            self._connection.cancel_safe(timeout=GRACE_SECONDS)
            if self._is_at_rest(GRACE_SECONDS):
                return
        self.close()

    def _is_at_rest(self, seconds: float) -> bool:
        with suppress(LimitError):
            for result in self._results(Limits(seconds)):
                self._calls.heard.clear()
                if result and result.status in _COPYING:
                    return False
        return self._connection.pgconn.transaction_status != TransactionStatus.ACTIVE

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise EngineError(f"text that is not valid Unicode: {error}") from None
        except psycopg.Error as error:
            message = error.diag.message_primary or " ".join(str(error).split())
            if self._connection.closed and not isinstance(error, psycopg.DataError):
                raise lost(message) from None
            if error.pgresult:
                raise server_error(error.pgresult) from None
            raise EngineError(message, code=error.sqlstate or "") from None


def _log_in(endpoint: Endpoint) -> psycopg.Connection[Row]:
    login = {
        "host": endpoint.host,
        "port": endpoint.port,
        "user": endpoint.user,
        "password": endpoint.password,
        "dbname": endpoint.database,
    }
    settings = {
        "connect_timeout": CONNECT_SECONDS,
        "application_name": "sqlparity",
        **dict(endpoint.options),
        **{key: value for key, value in login.items() if value},
        "client_encoding": "UTF8",
    }
    try:
        return psycopg.connect(make_conninfo("", **settings), autocommit=True, context=adapters())
    except psycopg.ProgrammingError:
        # libpq's message quotes the option, which may be the tail of an unescaped password.
        reason = "the URL has an option or a value that libpq does not accept"
    except (psycopg.Error, UnicodeError) as error:
        reason = endpoint.without_secrets(str(error).partition("\n")[0])
    raise CannotRunError(f"cannot connect to PostgreSQL at {endpoint}: {reason}")


def _result_set(result: PGresult, rows: Sequence[Row]) -> ResultSet:
    columns = range(result.nfields)
    names = tuple((result.fname(column) or b"").decode() for column in columns)
    types = tuple(column_type(result.ftype(column), result.fmod(column)) for column in columns)
    return ResultSet(names, rows, types)
