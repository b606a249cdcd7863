"""Every failure that users see as a message rather than a traceback."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

# What a message quotes of the user's. An apostrophe within a word opens nothing.
QUOTED = re.compile(r"(?<!\w)'[^']*'|\"[^\"]*\"")


@dataclass(frozen=True)
class Location:
    """A place in a file. Lines and columns count from 1; 0 means unknown."""

    path: str
    line: int = 0
    column: int = 0

    @classmethod
    def of(cls, place: Location | Path) -> Location:
        """Return a place, for which a path means the whole file."""
        return cls(str(place)) if isinstance(place, Path) else place

    def __str__(self) -> str:
        numbers = [n for n in (self.line, self.column) if n] if self.line else []
        return ":".join([self.path, *map(str, numbers)])

    def advanced(self, line: int, column: int) -> Location:
        """Return where a line and column of a text that starts here are in the file."""
        margin = (self.column or 1) - 1 if line == 1 else 0
        return Location(self.path, (self.line or 1) + line - 1, column + margin)


@dataclass(frozen=True)
class Note:
    """A remark that does not stop anything."""

    message: str
    location: Location | None = None

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class SqlParityError(Exception):
    """Base of the errors that sqlparity raises on purpose.

    An engine knows no file, but may give the place `within` the text that it was sent, and
    the lines that were `printed` on the way.
    """

    within: Location | None = None
    printed: tuple[str, ...] = ()

    def __init__(self, message: str, location: Location | Path | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = Location.of(location) if location else None

    def __str__(self) -> str:
        return str(Note(self.message, self.location))


class UsageError(SqlParityError):
    """A bad argument or setting."""


class SuiteError(SqlParityError):
    """A suite file that cannot be read as it stands."""


class RefusalError(SqlParityError):
    """SQL that cannot be given the same answer on a target; the message says how to rewrite it."""


class InvalidSqlError(RefusalError):
    """Source that PostgreSQL itself would reject: bad syntax, an unknown name, clashing types."""


class InvalidRowsError(InvalidSqlError):
    """Rows of a schema's files that PostgreSQL has rejected, which no other reader could mend."""


class EngineError(SqlParityError):
    """A server or the simulator rejected a statement.

    `code` is the vendor's own: `22012`, `Msg 8134` or `ORA-01476`. An engine that ran the rest of
    a batch after this error gives the errors that came `later`, even if there were none. One
    that can tell says which routine and line it was `raised_in`, and the error that a handler had
    `caught` before it raised this one.
    """

    later: tuple[EngineError, ...] | None = None
    raised_in: tuple[str, int] | None = None
    caught: EngineError | None = None
    # What the server adds, such as the key at fault.
    detail = ""

    def __init__(self, message: str, location: Location | None = None, code: str = "") -> None:
        super().__init__(message, location)
        self.code = code

    @property
    def coded_message(self) -> str:
        return f"{self.code}: {self.message}" if self.code else self.message

    @property
    def description(self) -> str:
        where = " (in {}, line {})".format(*self.raised_in) if self.raised_in else ""
        return self.coded_message + where

    def __str__(self) -> str:
        return str(Note(self.description, self.location))


class StoredInvalidError(EngineError):
    """A unit was stored though it does not compile, which its vendor's client only warns of."""


class DataError(EngineError):
    """A query ended in an error that its data caused, which is an outcome as rows are."""


class LimitError(EngineError):
    """Work was stopped at a deadline, a row limit or a loop's cap."""


class CannotRunError(SqlParityError):
    """Nothing can be said about the query on this target, so the result is `not_run`."""


class NoValuesError(CannotRunError):
    """A query has parameters, and its topic has no case that could give them values."""


class NotModelledError(CannotRunError):
    """The simulator does not know a construct. The message names it."""

    def __str__(self) -> str:
        return str(Note(f"not modelled: {self.message}", self.location))


class SetAsideError(NotModelledError):
    """A definition, or a change to a table, is not modelled, and the rest of its batch has run.

    The simulator gives no verdict on whatever uses that object, so a schema's script may go on.
    """


class ServerFaultError(CannotRunError):
    """The server gave up for a reason of its own, such as a full disk or a deadlock."""


class ConnectionLostError(CannotRunError):
    """The server went away; the session is unusable."""


@contextmanager
def keeping_printed(lines: Sequence[str]) -> Iterator[None]:
    """Give an error the lines as they are when it comes, ahead of those that it has."""
    try:
        yield
    except SqlParityError as error:
        error.printed = (*lines, *error.printed)
        raise


def without_advice(message: str) -> str:
    """Leave out a refusal's way round, which follows a semicolon that is not in quotes."""
    return re.sub(rf"(?s)({QUOTED.pattern})|; .*", r"\1", message)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return the end of a message that suggests the nearest choice, or nothing."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
