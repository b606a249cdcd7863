"""Tokens for sqlglot's parser, cut by the vendor's rules.

sqlglot's own tokenizers know the keywords of every database. Here a word is a keyword only if the
dialect lists it, so that `LIMIT` or `TRUE` means no more than it does to the vendor.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import Location, NotModelledError, SqlParityError

# Deeper, sqlglot's own limit would be taken for the vendor's syntax error.
_MOST_PARENTHESES = 400

SYMBOLS = {
    "(": TokenType.L_PAREN,
    ")": TokenType.R_PAREN,
    ",": TokenType.COMMA,
    ".": TokenType.DOT,
    ";": TokenType.SEMICOLON,
    "+": TokenType.PLUS,
    "-": TokenType.DASH,
    "*": TokenType.STAR,
    "/": TokenType.SLASH,
    "=": TokenType.EQ,
    "<>": TokenType.NEQ,
    "!=": TokenType.NEQ,
    "<": TokenType.LT,
    "<=": TokenType.LTE,
    ">": TokenType.GT,
    ">=": TokenType.GTE,
}
_QUOTED = {
    "string": TokenType.STRING,
    "national": TokenType.NATIONAL_STRING,
    "quoted": TokenType.IDENTIFIER,
}
_QUOTED_TYPES = tuple(_QUOTED.values())
_BARE = {"number": TokenType.NUMBER, "hex": TokenType.HEX_STRING, "word": TokenType.VAR}


@dataclass(frozen=True)
class Lexicon:
    """How a dialect's text falls into tokens.

    `pattern` has a named group for each kind of token: skip, string, national, quoted, number,
    hex, word and symbol. `keywords` types upper-case words and symbols; a keyword of several
    words must be one match. `unexpected` makes the error for a token that cannot stand there.
    """

    pattern: re.Pattern[str]
    keywords: Mapping[str, TokenType]
    unexpected: Callable[[Token], SqlParityError]


def tokenize(text: str, lexicon: Lexicon) -> list[Token]:
    """Cut `text` into tokens, whose `line` and `col` are those of their first character."""
    tokens = []
    offset, line, line_start, depth = 0, 1, 0, 0
    while offset < len(text):
        match = lexicon.pattern.match(text, offset)
        spelling = match.group() if match else text[offset]
        end = offset + len(spelling)
        kind = match.lastgroup if match else None
        if kind != "skip":
            token_type, content = _classify(kind, spelling, lexicon)
            token = Token(token_type, content, line, offset - line_start + 1, offset, end - 1)
            if token_type is TokenType.UNKNOWN:
                raise lexicon.unexpected(token)
            depth += (token_type is TokenType.L_PAREN) - (token_type is TokenType.R_PAREN)
            if depth > _MOST_PARENTHESES:
                raise NotModelledError("SQL nested this deeply", place_of(token))
            tokens.append(token)
        if "\n" in spelling:
            line += spelling.count("\n")
            line_start = offset + spelling.rindex("\n") + 1
        offset = end
    return tokens


def _classify(kind: str | None, spelling: str, lexicon: Lexicon) -> tuple[TokenType, str]:
    if kind in _QUOTED:
        quote = spelling[-1]
        inside = spelling[2 if kind == "national" else 1 : -1]
        return _QUOTED[kind], inside.replace(quote * 2, quote)
    if kind in ("word", "symbol"):
        spelling = " ".join(spelling.split())
        if keyword := lexicon.keywords.get(spelling.upper()):
            return keyword, spelling
    return _BARE.get(kind or "", TokenType.UNKNOWN), spelling


def word(token: Token) -> str:
    """Return a keyword, symbol or bare name in upper case, and nothing for anything quoted."""
    return "" if token.token_type in _QUOTED_TYPES else token.text.upper()


def token_like(token: Token, token_type: TokenType, text: str) -> Token:
    """Make a token in the place of another."""
    return Token(token_type, text, token.line, token.col, token.start, token.end)


def place_of(token: Token) -> Location:
    """Return where a token stands within its statement."""
    return Location("", token.line, token.col)


class Cursor:
    """Reads tokens in order, for the statements and clauses that are parsed by hand."""

    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self._tokens = tokens
        self._words = [word(token) for token in tokens]
        self._lexicon = lexicon
        self._index = 0

    @property
    def is_done(self) -> bool:
        return self._index >= len(self._tokens)

    @property
    def token(self) -> Token:
        """The next token, or the last one at the end."""
        return self._tokens[min(self._index, len(self._tokens) - 1)]

    def peek(self, ahead: int = 0) -> str:
        index = self._index + ahead
        return self._words[index] if index < len(self._words) else ""

    def unexpected(self) -> SqlParityError:
        return self._lexicon.unexpected(self.token)

    def take(self) -> Token:
        if self.is_done:
            raise self.unexpected()
        self._index += 1
        return self._tokens[self._index - 1]

    def accept(self, *words: str) -> bool:
        """Step over these words if they all come next."""
        if tuple(self._words[self._index : self._index + len(words)]) != words:
            return False
        self._index += len(words)
        return True

    def expect(self, *words: str) -> None:
        for expected in words:
            if not self.accept(expected):
                raise self.unexpected()

    def expect_end(self) -> None:
        if not self.is_done:
            raise self.unexpected()

    def until(self, *stops: str) -> list[Token]:
        """Take tokens up to a stop outside parentheses and `CASE`, or an unmatched `)`."""
        start, depth = self._index, 0
        for current in self._words[start:]:
            if depth == 0 and (current in stops or current == ")"):
                break
            depth += (current in ("(", "CASE")) - (current in (")", "END"))
            self._index += 1
        return list(self._tokens[start : self._index])

    def parenthesised(self) -> list[Token]:
        """Take `( ... )` and return what is inside, which may not be empty."""
        self.expect("(")
        inside = self.until()
        if not inside:
            raise self.unexpected()
        self.expect(")")
        return inside

    def items(self) -> list[Cursor]:
        """Take `(a, b, ...)` and return a cursor for each item."""
        self.expect("(")
        items = []
        while tokens := self.until(","):
            items.append(Cursor(tokens, self._lexicon))
            if self.accept(")"):
                return items
            self.expect(",")
        raise self.unexpected()
