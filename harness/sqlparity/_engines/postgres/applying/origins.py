"""Which statement of the user's made each object. PostgreSQL numbers objects as it makes them."""

from bisect import bisect_left
from functools import cache, cached_property

from sqlparity._core.applied import Command
from sqlparity._core.errors import Location
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._engines.postgres.applying.surroundings import OWN_SCHEMA
from sqlparity._engines.postgres.applying.wording import stored
from sqlparity._engines.postgres.wire import PostgresWire
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import TokenKind

_CATALOGS = ("class", "type", "proc", "constraint", "attrdef", "trigger", "rewrite", "policy")
_MAXIMA = ", ".join(f"(SELECT pg_catalog.max(oid) FROM pg_catalog.pg_{each})" for each in _CATALOGS)
_NEWEST = f"{OWN_SCHEMA}.newest_object()"
# PL/pgSQL keeps the plan, which takes longer to make than to run.
_DEFINITION = f"""
CREATE FUNCTION {_NEWEST} RETURNS bigint LANGUAGE plpgsql
AS $$ BEGIN RETURN greatest({_MAXIMA}); END $$
"""


class Origins:
    """Watches the statements as they run."""

    def __init__(self, wire: PostgresWire) -> None:
        wire.rows(_DEFINITION)
        self._wire = wire
        self._commands = [Command("", Location("schema"))]
        self._newest = [0]
        self._names = cache(self._names_in)

    def record(self, command: Command) -> None:
        """Put down whatever is new to this statement."""
        [(newest,)] = self._wire.rows(f"SELECT {_NEWEST}")
        self._commands.append(command)
        self._newest.append(max(int(str(newest)), self._newest[-1]))

    def of(self, oid: int, name: str = "") -> Location:
        """Return the place of an object: that of its name, if its statement has it."""
        number = self._maker(oid)
        return self._names(number).get(name) or self._commands[number].location

    def of_column(self, table_oid: int, table: str, column: str) -> Location:
        """Columns have no number, so take the first statement that names one with its table."""
        maker = self._maker(table_oid)
        if column in self._names(maker):
            return self._names(maker)[column]
        rarer = min((self._mentions.get(name, []) for name in (table, column)), key=len)
        for number in rarer[bisect_left(rarer, maker) :]:
            if column in (names := self._names(number)) and table in names:
                return names[column]
        return self.of(table_oid, table)

    @cached_property
    def _mentions(self) -> dict[str, list[int]]:
        """The numbers of the statements that have each name, once all of them have run."""
        mentions: dict[str, list[int]] = {}
        for number in range(len(self._commands)):
            for name in self._names(number):
                mentions.setdefault(name, []).append(number)
        return mentions

    def _maker(self, oid: int) -> int:
        return min(bisect_left(self._newest, oid), len(self._commands) - 1)

    def _names_in(self, number: int) -> dict[str, Location]:
        command = self._commands[number]
        source, kinds = (
            SourceText(command.text, command.location),
            (TokenKind.WORD, TokenKind.QUOTED),
        )
        names = [each for each in tokens(command.text, Target.POSTGRES) if each.kind in kinds]
        return {stored(each): source.locate(each.start) for each in reversed(names)}
