"""The one splitter: a script as the statements that a client would send one by one.

Like the lexer, it never raises. What a script may not hold is for its reader to say.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import scan
from sqlparity._syntax.open_statement import OpenStatement
from sqlparity._syntax.oracle.boundaries import OracleStatement
from sqlparity._syntax.postgres.boundaries import PostgresStatement
from sqlparity._syntax.tokens import Token, TokenKind
from sqlparity._syntax.tsql.boundaries import TsqlStatement

BOUNDARIES: dict[Target, type[OpenStatement]] = {
    Target.POSTGRES: PostgresStatement,
    Target.TSQL: TsqlStatement,
    Target.ORACLE: OracleStatement,
}
_NOT_A_LINE_END = re.compile(r"[^\n]")


class Piece(NamedTuple):
    """A statement with its comments and no terminator, and the offset at which it starts."""

    text: str
    start: int
    runs_to_batch_end: bool


@dataclass(slots=True)
class _Span:
    start: int
    end: int
    runs_to_batch_end: bool = False


def split(script: str, dialect: Target) -> list[Piece]:
    """Return a script's statements."""
    splitter = Splitter(script, dialect)
    for token in scan(script, dialect, is_script=True):
        splitter.take(token)
    return splitter.finish()


def script_of(pieces: Iterable[str], dialect: Target) -> str:
    """Return a script that the vendor's own client would send as these pieces."""
    return "".join(f"{piece}\n{BOUNDARIES[dialect].sending_line}\n" for piece in pieces)


class Splitter:
    """Takes a script's tokens one at a time, so that a reader can keep some for itself."""

    def __init__(self, script: str, dialect: Target) -> None:
        self._script = script
        self._new_statement = BOUNDARIES[dialect]
        self._spans: list[_Span] = []
        self._open: _Span | None = None
        self._blanked: list[str] = []
        self._blanked_to = 0
        self.statement = self._new_statement()

    @property
    def count(self) -> int:
        """How many statements have ended."""
        return len(self._spans)

    def take(self, token: Token) -> None:
        """Take the next token."""
        kind, statement = token.kind, self.statement
        if kind is TokenKind.COMMENT:
            self._take_comment(token)
        elif kind is TokenKind.CLIENT_COMMAND:
            self.blank(token.start, token.end)
        elif self.ends_batch(token):
            self.blank(token.start, token.end)
            self.end_statement()
        elif token.text == ";" and statement.ends_at_semicolon(self._script, token.end):
            if statement.keeps_its_semicolon:
                self._extend(token)
            else:
                self.blank(token.start, token.end)
            self.end_statement()
        else:
            self._extend(token)
            statement.feed(token.word)
            if not self._spans:
                self._pass_over_usual_setting()

    def ends_batch(self, token: Token) -> bool:
        """Inside parentheses, a line with `GO` or `/` is a name or a division."""
        return token.kind is TokenKind.BATCH_END and not self.statement.parentheses

    def blank(self, start: int, end: int) -> None:
        """Put spaces in place of what is not for the server, so that offsets still hold."""
        spaces = _NOT_A_LINE_END.sub(" ", self._script[start:end])
        self._blanked += [self._script[self._blanked_to : start], spaces]
        self._blanked_to = end

    def end_statement(self) -> None:
        """End the open statement. Comments alone wait for the next one."""
        if self._open and self.statement.has_code:
            self._open.runs_to_batch_end = self.statement.runs_to_batch_end
            self._spans.append(self._open)
            self._open, self.statement = None, self._new_statement()

    def finish(self) -> list[Piece]:
        """Return the statements. The last one takes the comments that end the script."""
        self.end_statement()
        if self._open and self._spans:
            self._spans[-1].end = self._open.end
        text = "".join(self._blanked) + self._script[self._blanked_to :]
        return [
            Piece(text[span.start : span.end].rstrip(), span.start, span.runs_to_batch_end)
            for span in self._spans
        ]

    def starts_line(self, token: Token) -> bool:
        position = token.start
        while position and self._script[position - 1] in " \t":
            position -= 1
        return position == 0 or self._script[position - 1] == "\n"

    def _pass_over_usual_setting(self) -> None:
        """Only a script's first statements are sure to find the settings as they usually are."""
        if self._open and " ".join(self.statement.opening) in self.statement.usual_settings:
            self._open, self.statement = None, self._new_statement()

    def _take_comment(self, token: Token) -> None:
        if not self._open and self._spans and not self.starts_line(token):
            self._spans[-1].end = token.end
        else:
            self._extend(token)

    def _extend(self, token: Token) -> None:
        if self._open:
            self._open.end = token.end
        else:
            self._open = _Span(token.start, token.end)
