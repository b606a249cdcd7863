"""The dialect rules that need no database."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from sqlparity._core.errors import EngineError, NotModelledError, SqlParityError
from sqlparity._core.scripts import Statement
from sqlparity._core.sessions import Bind
from sqlparity._core.targets import Target
from sqlparity._simulator.common.catalog import Catalog
from sqlparity._simulator.common.model import Dialect, translate
from sqlparity._simulator.dialects import dialect_of
from sqlparity._syntax.carried.values import held_bind


def dialect_errors(
    target: Target,
    statements: Sequence[Statement],
    schema: Sequence[Statement],
    binds: Sequence[Bind],
    version: int | None = None,
) -> list[SqlParityError]:
    """Return what the vendor would reject and what is not modelled, once `schema` has run."""
    dialect = dialect_of(target, version)
    sent = map(held_bind, binds)
    types = tuple((bind.name, bind.type) for bind in map(dialect.prepare_bind, sent))
    if not (schema or binds):
        # These may be a schema, which its queries will come back for.
        schema, statements = statements, ()
    sound, catalog = _sound_start(dialect, tuple(each.text for each in schema))
    errors: list[SqlParityError] = []
    for statement in (*schema[sound:], *statements):
        try:
            actions = translate(dialect, statement.text, types, catalog)
        except (EngineError, NotModelledError) as error:
            # Emitted text is in no file: it has only the place of the statement that it came from.
            within, error.location = error.location, statement.location
            if within and statement.location.path.endswith(f".{target}.sql"):
                error.location = statement.location.advanced(within.line, within.column)
            errors.append(error)
            if _may_define_a_table(statement):
                break
            continue
        for action in actions:
            catalog = action.catalog or catalog
            if action.set_aside:
                errors.append(NotModelledError(action.set_aside, statement.location))
    return errors


@lru_cache(maxsize=8)
def _sound_start(dialect: Dialect, schema: tuple[str, ...]) -> tuple[int, Catalog[Any]]:
    """Count a schema's statements up to its first fault, and say what they make."""
    sound, catalog = 0, Catalog[Any]()
    with suppress(EngineError, NotModelledError):
        for text in schema:
            actions = translate(dialect, text, (), catalog)
            if any(action.set_aside for action in actions):
                break
            for action in actions:
                catalog = action.catalog or catalog
            sound += 1
    return sound, catalog


def _may_define_a_table(statement: Statement) -> bool:
    """Tell whether later statements might be blamed for this one's failure."""
    words = set(statement.text.upper().split())
    selects_into = "INTO" in words and words.isdisjoint(("INSERT", "MERGE"))
    return selects_into or "CREATE" in words or "ALTER" in words
