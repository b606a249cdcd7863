"""Care for finished text, which must know where its strings and comments are.

This is the only place where the compiler lexes what it has printed, and it learns nothing here of
what a statement means. A tree would not do: the text also holds the user's comments, source that
runs as written, and a routine's own statements.
"""

import re
from collections.abc import Callable
from functools import partial

from sqlparity._compiler.dialect import Dialect
from sqlparity._core.errors import RefusalError
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind

_LINE_START = re.compile(r"\n(?!\n)")


def respelt(
    sql: str,
    dialect: Dialect,
    token: Callable[[Token], str] = lambda token: token.text,
    gap: Callable[[str], str] = str,
) -> str:
    """Rewrite each token, and each stretch of space and comments between tokens."""
    parts, end = [], 0
    for each in tokens(sql, dialect.target):
        parts += [gap(sql[end : each.start]), token(each)]
        end = each.end
    return "".join([*parts, gap(sql[end:])])


def indented(sql: str, dialect: Dialect) -> str:
    """Move SQL one level to the right."""
    return "  " + respelt(sql, dialect, gap=partial(_LINE_START.sub, "\n  "))


def on_one_line(sql: str, dialect: Dialect) -> str:
    """Put a space for each stretch of space and comments."""
    return respelt(sql, dialect, gap=lambda gap: gap and " ").strip()


def between_comments(sql: str, dialect: Dialect) -> tuple[str, str, str]:
    """Return the comments above a statement, the statement, and the comments after it."""
    if "--" not in sql and "/*" not in sql:
        return "", sql, ""
    found = list(tokens(sql, dialect.target))
    start, end = found[0].start, found[-1].end
    return sql[:start], sql[start:end], sql[end:]


def for_client(script: str, dialect: Dialect) -> str:
    """Keep the target's own client from acting on text that is meant for the server."""
    client = dialect.spelling.client
    if client is None:
        return script
    hazard = client.hazard

    def in_token(token: Token) -> str:
        if not hazard.search(token.text):
            return token.text
        if token.kind is not TokenKind.STRING:
            raise RefusalError(f"the client would act on part of the name {token.text}; rename it")
        return f"({hazard.sub(client.string_joint, token.text)})"

    def in_gap(comments: str) -> str:
        # A semicolon that ends a comment ends no statement.
        return hazard.sub(lambda at: "" if comments.endswith(";", 0, at.start()) else "~", comments)

    safe = respelt(script, dialect, in_token, in_gap).rstrip()
    return f"{client.settings}\n\n{safe.removesuffix(client.ending)}{client.ending}\n"
