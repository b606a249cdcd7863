"""What a query's answer looks like, as far as comparing it goes."""

from dataclasses import dataclass

from sqlparity._core.types import SqlType


@dataclass(frozen=True)
class ResultColumn:
    """A column as PostgreSQL names and types it. `inexact` marks quotients and their offspring."""

    name: str
    type: SqlType
    inexact: bool = False


@dataclass(frozen=True)
class Ordering:
    """An outer `ORDER BY`, described so that ties can be found.

    When every sort key is an output column, `columns` holds their indexes. Otherwise `keyed_sql`
    is a PostgreSQL `SELECT` of the same rows in the same order, with the keys as extra columns.
    """

    columns: tuple[int, ...] = ()
    keyed_sql: str | None = None


@dataclass(frozen=True)
class ResultShape:
    """The columns and order of a query's last `SELECT`."""

    columns: tuple[ResultColumn, ...]
    ordering: Ordering | None = None

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)
