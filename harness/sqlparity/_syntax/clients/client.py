"""What the clients have in common: variables, includes, and what to do after an error."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from sqlparity._core.errors import Location, Note, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.source_text import SourceText
from sqlparity._syntax.clients.steps import ClientScript, ClientStep, OnError
from sqlparity._syntax.tokens import Token

MAX_NESTING = 20
MAX_INCLUDES = 1000
MAX_VALUE_LENGTH = 32_767
_LINE_BREAK = re.compile(r"\r?\n")

# Takes a name as a script spells it, the place where it does, and whether the client would look
# beside that script first. Returns the file.
Opener = Callable[[str, Location, bool], SourceText]


def no_files(name: str, place: Location, is_beside: bool) -> SourceText:
    """Stand in for the `Opener` of a script that is in no file."""
    raise RefusalError(f"a script that is in no file cannot include {name}", place)


class Client(ABC):
    """One session of a client. Its variables and settings last from one file to the next."""

    def __init__(self, open_file: Opener = no_files) -> None:
        self._open_file = open_file
        self._values: dict[str, str] = {}
        self._on_error = OnError.UNSAID
        self._steps: list[ClientStep] = []
        self._notes: dict[str, Note] = {}
        self._unsent: list[Statement] = []
        self._nesting = self._includes = 0
        self._has_left = False

    def read(self, source: SourceText) -> ClientScript:
        """Raise `RefusalError` for a command that has no one meaning away from the real client."""
        self._steps, self._notes, self._unsent, self._has_left = [], {}, [], False
        self._read_file(source)
        self._finish(source)
        return ClientScript(tuple(self._steps), tuple(self._notes.values()), tuple(self._unsent))

    @abstractmethod
    def _read_file(self, source: SourceText) -> None:
        """Take in a file, up to its end or until the script has left the client."""

    @abstractmethod
    def _finish(self, source: SourceText) -> None:
        """Do what the client does at the end of the outermost file."""

    def _include(self, name: str, place: Location, is_beside: bool) -> None:
        self._includes += 1
        if self._nesting == MAX_NESTING:
            raise RefusalError(f"includes nest deeper than the limit of {MAX_NESTING}", place)
        if self._includes > MAX_INCLUDES:
            raise RefusalError(f"more includes than the limit of {MAX_INCLUDES:,}", place)
        self._nesting += 1
        self._read_file(self._open_file(name, place, is_beside))
        self._nesting -= 1

    def _define(self, name: str, value: str, place: Location) -> None:
        if len(value) > MAX_VALUE_LENGTH:
            limit = f"the limit of {MAX_VALUE_LENGTH:,} characters"
            raise RefusalError(f"the value of {name} is longer than {limit}", place)
        self._values[name.upper()] = value

    def _leave(self, command: str, rest: str, place: Location) -> None:
        self._has_left = True
        if rest.strip() or self._nesting:
            self._note(f"{command} ends the script here, so nothing after it is run", place)

    def _note(self, message: str, place: Location) -> None:
        """Make each remark once, where it first applies."""
        self._notes.setdefault(message, Note(message, place))


def never_closed(token: Token, source: SourceText) -> RefusalError:
    """Describe a quote or a comment that would swallow the rest of the file."""
    what = "comment" if token.text == "/*" else token.text
    return RefusalError(f"this {what} is never closed", source.locate(token.start))


def host_command(command: str, place: Location) -> RefusalError:
    return RefusalError(f"{command} would run a program, which is never done; remove it", place)


def line_end(text: str, position: int) -> int:
    """Return the offset of the line break at or after a position, or else of the text's end."""
    found = _LINE_BREAK.search(text, position)
    return found.start() if found else len(text)


def starts_line(text: str, position: int) -> bool:
    while position and text[position - 1] in " \t":
        position -= 1
    return position == 0 or text[position - 1] == "\n"
