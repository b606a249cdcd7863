"""The names and constants that occur in SQL text."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, takewhile

from sqlparity._core.scripts import Script, Statement, statements_of
from sqlparity._core.targets import SOURCE
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import TokenKind

_NAMES = (TokenKind.WORD, TokenKind.QUOTED)
_BEFORE_A_STAR = ("select", "distinct", "all", ",", ".", ")")


@dataclass(frozen=True)
class Vocabulary:
    """What some SQL names, in the order first met. Words are in lower case."""

    words: frozenset[str]
    numbers: tuple[Decimal, ...]
    strings: tuple[str, ...]
    every_column: bool


def vocabulary_of(texts: Iterable[str]) -> Vocabulary:
    """Gather the names and constants of some source SQL."""
    found = [token for text in texts for token in tokens(text, SOURCE)]
    words = (t.text.strip('"').lower() for t in found if t.kind in _NAMES)
    numbers = (Decimal(t.text) for t in found if t.kind is TokenKind.NUMBER)
    strings = (t.text[1:-1].replace("''", "'") for t in found if t.text.startswith("'"))
    every_column = any(
        token.text.lower() == "natural"
        or (token.text == "*" and before.text.lower() in _BEFORE_A_STAR)
        for before, token in pairwise(found)
    )
    return Vocabulary(
        frozenset(words), tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(strings)), every_column
    )


def view_name(statement: Statement) -> str | None:
    """Return, in lower case, the name of the view that a statement of a schema defines."""
    words = [token.text.lower() for token in tokens(statement.text, SOURCE)]
    heading = list(takewhile(lambda word: word not in ("as", "with", "("), words))
    return heading[-1].strip('"') if heading[:1] == ["create"] and "view" in heading[1:-1] else None


def views_reached(statements: Iterable[Statement], schema: Script | None) -> list[Statement]:
    """Return the schema's views that the statements name, directly or through other views."""
    words = set(vocabulary_of(statement.text for statement in statements).words)
    views = []
    for statement in reversed(list(statements_of(schema.steps if schema else ()))):
        if view_name(statement) in words:
            views.append(statement)
            words |= vocabulary_of([statement.text]).words
    return views
