"""Just enough of each dialect's lexer to tell code from strings, quoted names and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlparity._core.targets import Target

_PLAIN_STRING = r"'[^']*(?:''[^']*)*'"
_DOUBLE_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_COMMENT_EDGE = re.compile(r"/\*|\*/")


def _pattern(*, string: str, quoted: str, bind: str, word: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<comment>--[^\r\n]*)|(?P<block>/\*)|(?P<string>{string}|{_PLAIN_STRING})"
        rf"|(?P<quoted>{quoted})|(?P<bind>{bind})|(?P<word>{word})"
        r"|(?P<number>\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)|(?P<symbol>::|\S)",
        re.DOTALL,
    )


_PATTERNS = {
    Target.POSTGRES: _pattern(
        string=r"[eE]'(?:[^'\\]|\\.|'')*'|(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)",
        quoted=_DOUBLE_QUOTED,
        bind=r":[^\W\d]\w*",
        word=r"[^\W\d][\w$]*",
    ),
    Target.TSQL: _pattern(
        string=f"[nN]{_PLAIN_STRING}",
        quoted=rf"{_DOUBLE_QUOTED}|\[[^\]]*(?:\]\][^\]]*)*\]",
        bind=r"@[\w@#$]+",
        word=r"(?:[^\W\d]|#)[\w@#$]*",
    ),
    Target.ORACLE: _pattern(
        string=r"[nN]?[qQ]'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|(?P<mark>[^\s\[{(<]).*?(?P=mark))'",
        quoted=_DOUBLE_QUOTED,
        bind=r":[^\W\d][\w#$]*",
        word=r"[^\W\d][\w#$]*",
    ),
}


class Token(NamedTuple):
    """A piece of SQL. `kind` is string, quoted, bind, word, number or symbol."""

    kind: str
    text: str
    start: int


def tokens(sql: str, target: Target) -> Iterator[Token]:
    """Yield everything but white space and comments."""
    position = 0
    while match := _PATTERNS[target].search(sql, position):
        position = match.end()
        if match.lastgroup == "block":
            position = _comment_end(sql, position, nests=target is not Target.ORACLE)
        elif match.lastgroup != "comment":
            yield Token(str(match.lastgroup), match.group(), match.start())


def nested_tokens(sql: str, target: Target) -> Iterator[tuple[Token, int]]:
    """Yield each token with the number of parentheses around it."""
    depth = 0
    for token in tokens(sql, target):
        depth -= token.text == ")"
        yield token, depth
        depth += token.text == "("


def _comment_end(sql: str, start: int, nests: bool) -> int:
    if not nests:
        end = sql.find("*/", start)
        return len(sql) if end < 0 else end + 2
    depth = 1
    for edge in _COMMENT_EDGE.finditer(sql, start):
        depth += 1 if edge.group() == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(sql)
