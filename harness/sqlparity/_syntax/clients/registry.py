"""The client of each dialect that has one of its own."""

from collections.abc import Sequence

from sqlparity._core.errors import Location, NotModelledError, RefusalError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax.clients.client import Client
from sqlparity._syntax.clients.sqlcmd import Sqlcmd
from sqlparity._syntax.clients.sqlplus import SqlPlus
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.splitter import Piece, split

CLIENTS: dict[Target, type[Client]] = {Target.TSQL: Sqlcmd, Target.ORACLE: SqlPlus}


def as_sent(script: str, dialect: Target) -> Sequence[Piece | Call]:
    """Return what the vendor's own client sends at once: whole batches, or single statements."""
    return calls_in(script, dialect) if dialect in CLIENTS else split(script, dialect)


def calls_in(script: str, dialect: Target) -> list[Call]:
    """Return the calls that a text spells out, for a session that commits each by itself."""
    try:
        calls = CLIENTS[dialect]().read(SourceText(script, Location("script"))).calls
    except RefusalError as error:
        raise NotModelledError(error.message, error.location) from None
    if any(call.variables for call in calls):
        raise NotModelledError("a client's variables outside a suite")
    return [call for call in calls if not call.is_implied for _ in range(call.times)]
