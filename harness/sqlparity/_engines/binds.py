"""Finding where a statement uses its parameters."""

from collections.abc import Sequence
from functools import lru_cache

from sqlparity._core.sessions import Bind
from sqlparity._core.targets import Target
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind


def used_binds(sql: str, target: Target, binds: Sequence[Bind]) -> list[Bind]:
    """Return the binds that the statement names outside strings and comments."""
    if not binds:
        return []
    names = {name for name, _ in placeholders(sql, target)}
    return [bind for bind in binds if bind.name.lower() in names]


@lru_cache(maxsize=256)
def placeholders(sql: str, target: Target) -> tuple[tuple[str, Token], ...]:
    """Return each use of a parameter, with its name in lower case."""
    return tuple((t.text[1:].lower(), t) for t in tokens(sql, target) if t.kind is TokenKind.BIND)
