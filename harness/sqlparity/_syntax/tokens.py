"""The pieces of SQL text, and how a dialect describes its own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

STRING = r"'(?:[^']++|'')*+'"
QUOTED_NAME = r'"(?:[^"]++|"")*+"'
# `1..9` is a range, not two fractions.
NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
LINE_END = r"(?=[ \t]*(?:--[^\n]*)?$)"


def words(text: str) -> frozenset[str]:
    """Return the words of a text as a set."""
    return frozenset(text.split())


def latest(sought: Collection[str], before: Sequence[str]) -> str:
    """Return the last word that is sought, at the level of parentheses at which `before` ends."""
    depth = 0
    for word in reversed(before):
        depth += (word == ")") - (word == "(")
        if depth < 0 or (depth == 0 and word in sought):
            return word if depth == 0 else ""
    return ""


class TokenKind(StrEnum):
    """`QUOTED` is a quoted name, and `UNCLOSED` a quote or `/*` that has no partner.

    Only a script has the last three. Two are meant for the client: `GO`, `/`, and psql's commands.
    The third is a whole `INSERT` of constants, in which nothing can end a statement.
    """

    WORD = "word"
    QUOTED = "quoted"
    STRING = "string"
    NUMBER = "number"
    BIND = "bind"
    SYMBOL = "symbol"
    COMMENT = "comment"
    UNCLOSED = "unclosed"
    BATCH_END = "batch_end"
    CLIENT_COMMAND = "client_command"
    PLAIN_INSERT = "plain_insert"


# Looking up a member of an enum takes longer than the test for which it is wanted.
_IN_QUOTES = frozenset((TokenKind.STRING, TokenKind.QUOTED))


class Token(NamedTuple):
    """A piece of SQL as written, and its offset."""

    kind: TokenKind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def word(self) -> str:
        """The text in upper case; nothing for what is in quotes, which is never a keyword."""
        return "" if self.kind in _IN_QUOTES else self.text.upper()

    @property
    def name(self) -> str:
        """The name that a word or a quoted name spells, in the case in which it is written."""
        if self.kind is not TokenKind.QUOTED:
            return self.text
        return self.text[1:-1].replace(self.text[-1] * 2, self.text[-1])


@dataclass(frozen=True)
class Lexicon:
    """A dialect's pattern for each kind of token. Any other character is a symbol of its own."""

    word: str
    quoted: str
    string: str
    number: str
    bind: str
    symbol: str
    unclosed: str
    batch_end: str
    client_command: str = "(?!)"
    plain_insert: str = "(?!)"
    nests_comments: bool = True
