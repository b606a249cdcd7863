"""Scripts with too many rows for the compiler, which leaves those to PostgreSQL."""

from dataclasses import replace

from sqlparity._core.errors import InvalidSqlError, SqlParityError
from sqlparity._core.scripts import Script, Statement, Step, statements_of
from sqlparity._syntax.postgres.dumps import is_plain_insert


def without_plain_inserts(script: Script) -> Script:
    return replace(script, steps=tuple(step for step in script.steps if not _is_plain(step)))


def is_about_plain_insert(error: SqlParityError, script: Script) -> bool:
    """Say whether PostgreSQL has rejected a row, which no other reader could mend."""
    if not (isinstance(error, InvalidSqlError) and (place := error.location)):
        return False
    started = [
        each
        for each in statements_of(script.steps)
        if each.location.path == place.path
        and (each.location.line, each.location.column) <= (place.line, place.column)
    ]
    return bool(started) and _is_plain(started[-1])


def _is_plain(step: Step) -> bool:
    return isinstance(step, Statement) and is_plain_insert(step.text)
