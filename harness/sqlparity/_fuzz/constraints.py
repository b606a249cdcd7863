"""Holds generated values to a table's constraints."""

from collections.abc import Sequence

from sqlparity._core.errors import EngineError
from sqlparity._core.sessions import Bind
from sqlparity._core.tables import Column
from sqlparity._core.types import Row
from sqlparity._runner.workers.workspace import LoadedSession


def satisfies(
    source: LoadedSession, checks: Sequence[str], columns: Sequence[Column], row: Row
) -> bool:
    """Ask PostgreSQL whether some columns' values satisfy CHECK predicates."""
    if not checks:
        return True
    names = ['"' + column.name.replace('"', '""') + '"' for column in columns]
    values = ", ".join(f":v{n} AS {name}" for n, name in enumerate(names))
    holds = " AND ".join(f"({check}\n) IS NOT FALSE" for check in checks)
    sql = f"SELECT 1 FROM (SELECT {values}) AS candidate WHERE {holds}"
    binds = [Bind(f"v{n}", column.type, row[n]) for n, column in enumerate(columns)]
    session = source.connect()
    try:
        found = session.execute(sql, binds)
    except EngineError:
        return False
    return bool(found and found.rows)
