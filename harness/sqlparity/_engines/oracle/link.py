"""Work in one Oracle user's schema."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sqlparity._core.errors import EngineError
from sqlparity._core.sessions import Bind, Destination, Limits, ResultSet
from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._engines.binds import used_binds
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.oracle.wire import Wire
from sqlparity._engines.scratch import drop_in_any_order

# The vendor's own defaults: an ISO date format would hide SQL that leans on the session's format.
_SETTINGS = (
    "ALTER SESSION SET NLS_LANGUAGE = AMERICAN NLS_TERRITORY = AMERICA",
    "ALTER SESSION SET NLS_DATE_LANGUAGE = AMERICAN NLS_CALENDAR = GREGORIAN"
    " NLS_DATE_FORMAT = 'DD-MON-RR' NLS_TIMESTAMP_FORMAT = 'DD-MON-RR HH.MI.SSXFF AM'"
    " NLS_NUMERIC_CHARACTERS = '.,' NLS_SORT = BINARY NLS_COMP = BINARY"
    " NLS_LENGTH_SEMANTICS = BYTE",
    "ALTER SESSION SET TIME_ZONE = '+00:00'",
)
_ROWS_PER_INSERT = 10_000
# A temporary table cannot be dropped while this session has used it, until it is truncated.
# An identity column's sequence, and other generated objects, go with their owners.
_DROPS = """
SELECT 0, 'TRUNCATE TABLE "' || table_name || '"' FROM user_tables WHERE temporary = 'Y'
UNION ALL
SELECT 1, 'DROP TABLE "' || table_name || '"' FROM user_private_temp_tables
UNION ALL
SELECT 2, 'DROP ' || object_type || ' "' || object_name || '"'
          || DECODE(object_type, 'TABLE', ' CASCADE CONSTRAINTS PURGE', 'TYPE', ' FORCE')
FROM user_objects
WHERE object_type IN ('TABLE', 'VIEW', 'SEQUENCE', 'PROCEDURE', 'FUNCTION', 'PACKAGE', 'TYPE')
  AND generated = 'N' AND subobject_name IS NULL
  AND object_name NOT LIKE 'BIN$%' AND object_name NOT LIKE 'SYS\\_PLSQL\\_%' ESCAPE '\\'
ORDER BY 1
"""


class OracleLink:
    """A `Link`. After it gives up on a connection, `end_work` makes sure that the server stops."""

    def __init__(self, endpoint: Endpoint, end_work: Callable[[], None]) -> None:
        self._endpoint = endpoint
        self._end_work = end_work
        self._open()

    def execute(self, sql: str, binds: Sequence[Bind], limits: Limits) -> ResultSet | None:
        try:
            # The driver rejects a bind that the statement does not use.
            return self._wire.run(sql, used_binds(sql, Target.ORACLE, binds), limits)
        except EngineError:
            if not self._wire.is_open:
                self._end_work()
                self._open()
            raise

    def load(self, destination: Destination, rows: Sequence[Row]) -> None:
        places = ", ".join(f":{number + 1}" for number in range(len(destination.columns)))
        insert = (
            f"INSERT INTO {destination.table} ({', '.join(destination.columns)}) VALUES ({places})"
        )
        for start in range(0, len(rows), _ROWS_PER_INSERT):
            self._wire.run_for_each(
                insert, destination.types, rows[start : start + _ROWS_PER_INSERT]
            )

    def empty(self) -> None:
        drop_in_any_order([str(drop) for _, drop in self._wire.rows(_DROPS)], self._wire.rows)
        self._pin_settings()

    def close(self) -> None:
        self._wire.close()

    def _open(self) -> None:
        self._wire = Wire(self._endpoint)
        self._pin_settings()

    def _pin_settings(self) -> None:
        for setting in _SETTINGS:
            self._wire.rows(setting)
