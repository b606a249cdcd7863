"""The one cursor: a position among the tokens of a text, which every parser moves forward."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import ClassVar, TypeVar

from sqlparity._core.errors import Location, SqlParityError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token

T = TypeVar("T")

_DEPTHS = {"(": 1, "[": 1, "CASE": 1, ")": -1, "]": -1, "END": -1}


class Cursor(ABC):
    """A phrase is upper-case keywords or symbols, with spaces between: `ON DELETE`, `WITH (`."""

    target: ClassVar[Target]

    def __init__(self, source: SourceText) -> None:
        self.source = source
        self.tokens = tuple(tokens(source.text, self.target))
        self.position = 0
        self._words = [token.word for token in self.tokens]

    @abstractmethod
    def unexpected(self, expected: str = "") -> SqlParityError:
        """Make the dialect's error for the next token, which does not belong here."""

    @property
    def done(self) -> bool:
        return self.position >= len(self.tokens)

    @property
    def token(self) -> Token:
        """The next token, or the last one at the end."""
        return self.tokens[self.position if self.position < len(self.tokens) else -1]

    @property
    def place(self) -> Location:
        return self.source.locate(self.token.start)

    def peek(self, ahead: int = 0) -> str:
        """Return the word of a token; nothing if it is quoted, or if there is none."""
        index = self.position + ahead
        return self._words[index] if 0 <= index < len(self._words) else ""

    def at(self, *phrases: str) -> str:
        """Return the first of the phrases that comes next, or nothing."""
        word = self._words[self.position] if self.position < len(self._words) else ""
        for phrase in phrases:
            if word and word in phrase:
                if phrase == word:
                    return phrase
                words = phrase.split()
                if self._words[self.position : self.position + len(words)] == words:
                    return phrase
        return ""

    def take(self, *phrases: str) -> str:
        """Step over the first of the phrases that comes next and return it, or return nothing."""
        if phrase := self.at(*phrases):
            self.position += phrase.count(" ") + 1
        return phrase

    def expect(self, *phrases: str) -> str:
        """Step over one of the phrases, which must come next."""
        if taken := self.take(*phrases):
            return taken
        raise self.unexpected(" or ".join(phrases))

    def advance(self) -> Token:
        """Step over the next token, whatever it is."""
        if self.position >= len(self.tokens):
            raise self.unexpected()
        self.position += 1
        return self.tokens[self.position - 1]

    def finish(self) -> None:
        """Insist that nothing is left."""
        if not self.done:
            raise self.unexpected()

    def integer(self) -> int:
        """Read a whole number with its sign."""
        sign = -1 if self.take("-", "+") == "-" else 1
        if not re.fullmatch(r"\d+(_\d+)*", self.peek()):
            raise self.unexpected("a whole number")
        return sign * int(self.advance().text)

    def separated(self, item: Callable[[], T]) -> tuple[T, ...]:
        """Read one or more items with commas between them."""
        items = [item()]
        while self.take(","):
            items.append(item())
        return tuple(items)

    def enclosed(self, inside: Callable[[], T]) -> T:
        """Read something in parentheses."""
        self.expect("(")
        found = inside()
        self.expect(")")
        return found

    def listed(self, item: Callable[[], T]) -> tuple[T, ...]:
        """Read one or more items in parentheses."""
        return self.enclosed(lambda: self.separated(item))

    def skip(self, stops: Collection[str] = ()) -> None:
        """Move to a stop word outside brackets and CASE, or to the `)` that closes this level."""
        depth = 0
        while not self.done and (depth > 0 or (self.peek() not in stops and self.peek() != ")")):
            depth += _DEPTHS.get(self.peek(), 0)
            self.position += 1
