"""The one lexer. It never raises: what is not closed becomes a token that says so."""

import re
from collections.abc import Iterator
from functools import cache

from sqlparity._core.targets import Target
from sqlparity._syntax.oracle import lexicon as oracle
from sqlparity._syntax.postgres import lexicon as postgres
from sqlparity._syntax.tokens import Token, TokenKind
from sqlparity._syntax.tsql import lexicon as tsql

LEXICONS = {
    Target.POSTGRES: postgres.LEXICON,
    Target.TSQL: tsql.LEXICON,
    Target.ORACLE: oracle.LEXICON,
}

_KINDS: dict[str | None, TokenKind] = {kind.value: kind for kind in TokenKind}
_COMMENT_EDGE = re.compile(r"/\*|\*/")


def scan(sql: str, target: Target, *, is_script: bool = False, start: int = 0) -> Iterator[Token]:
    """Yield everything but white space, from the offset `start` on."""
    pattern = _pattern(target, is_script)
    while True:
        for match in pattern.finditer(sql, start):
            if (text := match[0]) == "/*":
                break
            yield Token(_KINDS[match.lastgroup], text, match.start())
        else:
            return
        start = _comment_end(sql, match.end(), LEXICONS[target].nests_comments)
        if not start:
            yield Token(TokenKind.UNCLOSED, "/*", match.start())
            return
        yield Token(TokenKind.COMMENT, sql[match.start() : start], match.start())


def tokens(sql: str, target: Target) -> Iterator[Token]:
    """Yield everything but white space and comments."""
    if "--" not in sql and "/*" not in sql:
        return scan(sql, target)
    return (token for token in scan(sql, target) if token.kind is not TokenKind.COMMENT)


def first_word(text: str, dialect: Target) -> str:
    """Return the word with which a statement opens, in upper case."""
    return next((token.word for token in tokens(text, dialect)), "")


def nested_tokens(sql: str, target: Target) -> Iterator[tuple[Token, int]]:
    """Yield each token with the number of parentheses around it."""
    depth = 0
    for token in tokens(sql, target):
        depth -= token.text == ")"
        yield token, depth
        depth += token.text == "("


@cache
def _pattern(target: Target, is_script: bool) -> re.Pattern[str]:
    lexicon = LEXICONS[target]
    of_scripts = ("batch_end", "client_command", "plain_insert") if is_script else ()
    kinds = (*of_scripts, "string", "quoted", "unclosed", "bind", "word", "number")
    groups = "|".join(f"(?P<{kind}>{getattr(lexicon, kind)})" for kind in kinds)
    pattern = rf"(?P<comment>--[^\r\n]*|/\*)|{groups}|(?P<symbol>{lexicon.symbol}|\S)"
    # White space is passed by at once, except where a client's line may start with it.
    opening = r"(?=\S|^)" if is_script else r"(?=\S)"
    return re.compile(f"{opening}(?:{pattern})", re.MULTILINE | re.DOTALL)


def _comment_end(sql: str, start: int, nests: bool) -> int:
    """Return the offset after the comment, or 0 if it has no end."""
    if not nests:
        return 0 if (end := sql.find("*/", start)) < 0 else end + 2
    depth = 1
    for edge in _COMMENT_EDGE.finditer(sql, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return 0
