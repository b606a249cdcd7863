"""Refusing hand-written SQL that names or changes anything outside the scratch space.

This reads tokens, so it also works on procedural code that sqlglot cannot parse. It is there to
explain mistakes; what enforces the boundary is the scratch login's lack of rights.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._engines.facts import Boundary
from sqlparity._engines.registry import SERVERS
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind

_BEFORE_OBJECT = re.compile(
    "join|apply|into|insert|update|delete|merge|table|view|sequence|procedure|proc|function|"
    "trigger|type|domain|package|references|truncate|exists|only|exec|execute|call"
)
_STARTS_QUERY = re.compile("select|delete|update|merge")
_ENDS_TABLE_LIST = re.compile(
    "where|group|order|having|window|union|intersect|except|minus|set|returning|connect|start|"
    "limit|offset|fetch|for|option|when|values|loop|declare|print|;"
)
_DEEPEST_CODE = 4


class _Escape(NamedTuple):
    offset: int
    reason: str


@dataclass
class _Level:
    """What has been seen at one depth of parentheses."""

    is_query: bool = False
    in_table_list: bool = False


def check_confined(statement: Statement, target: Target) -> None:
    """Raise `RefusalError` at the first place where a statement leaves the scratch space."""
    escape = min(_escapes(statement.text, target, depth=0), default=None)
    if escape:
        raise RefusalError(
            f"{escape.reason}; a suite may use only its own objects, by their plain names",
            SourceText(statement.text, statement.location).locate(escape.offset),
        )


def _escapes(sql: str, target: Target, depth: int) -> Iterator[_Escape]:
    code = list(tokens(sql, target))
    words = [_spelling(token) for token in code]
    boundary = SERVERS[target].boundary
    for index in _matches(rf"(?<= )(?:{'|'.join(boundary.forbidden)})(?= )", words):
        token = code[index]
        yield _Escape(token.start, f"{token.text} here reaches outside the scratch space")
    yield from _foreign_names(code, words, boundary)
    for index in _matches(boundary.runs_text, words):
        yield from _escapes_in_text(code[index:], target, depth)


def _spelling(token: Token) -> str:
    """Return the token as `Boundary` patterns see it: one word, in lower case."""
    if token.kind is TokenKind.STRING:
        return "'.'" if "." in token.text else "''"
    text = token.text[1:-1] if token.kind is TokenKind.QUOTED else token.text
    return re.sub(r"\s", "_", text.lower())


def _matches(pattern: str, words: Sequence[str]) -> Iterator[int]:
    """Yield the index of the word at which each match of a `Boundary` pattern starts."""
    text = f"; {' '.join(words)} ; "
    for match in re.finditer(pattern, text):
        yield min(text.count(" ", 0, match.start()) - 1, len(words) - 1)


def _escapes_in_text(code: Sequence[Token], target: Target, depth: int) -> Iterator[_Escape]:
    """Check dynamic SQL or a routine's body, which is possible only if it is a single string."""
    text, *following = code[:2]
    is_whole = not following or not following[0].text.startswith(("+", "|"))
    if text.kind is not TokenKind.STRING or not is_whole or depth == _DEEPEST_CODE:
        yield _Escape(text.start, "SQL that is built at run time cannot be checked")
        return
    start, content = _string_content(text.text)
    for offset, reason in _escapes(content, target, depth + 1):
        yield _Escape(text.start + start + offset, reason)


def _string_content(literal: str) -> tuple[int, str]:
    if literal.startswith("$"):
        tag = literal.index("$", 1) + 1
        return tag, literal[tag:-tag]
    start = literal.index("'") + 1
    if "q" in literal[:start].lower():
        return start + 1, literal[start + 1 : -2]
    return start, literal[start:-1].replace("''", "'")


def _foreign_names(
    code: Sequence[Token], words: Sequence[str], boundary: Boundary
) -> Iterator[_Escape]:
    """Find `a.b` where `a` is a schema or a database, and not a table, alias or variable."""
    around = ["", *words, "", "", ""]
    undotted = {
        word for index, word in enumerate(words) if "." not in (around[index], around[index + 2])
    }
    objects = set(_object_positions(words))
    for index, token in enumerate(code):
        before, first, dot, second, after = around[index : index + 5]
        if token.kind not in (TokenKind.WORD, TokenKind.QUOTED) or before == ".":
            continue
        name = f"{first}.{second}" if dot == "." else first
        if dot == ".":
            is_local = first in undotted and index not in objects and "." not in (second, after)
            is_foreign = not is_local and not re.fullmatch(boundary.own_names, name)
        else:
            is_foreign = (
                index in objects and dot != "(" and bool(re.fullmatch(boundary.catalogs, name))
            )
        if is_foreign:
            yield _Escape(token.start, f"{name.rstrip('.')} is outside the scratch space")


def _object_positions(words: Sequence[str]) -> Iterator[int]:
    """Yield the indexes at which the name of a table or another object would stand."""
    levels = [_Level()]
    expects_object = False
    for index, word in enumerate(words):
        if expects_object:
            yield index
        level, before = levels[-1], words[index - 1] if index else ""
        if word == "(":
            expects_object = expects_object and level.in_table_list
            levels.append(_Level(in_table_list=expects_object))
            continue
        if word == ")" and len(levels) > 1:
            levels.pop()
        elif _STARTS_QUERY.fullmatch(word):
            level.is_query, level.in_table_list = True, False
        elif _ENDS_TABLE_LIST.fullmatch(word):
            level.in_table_list = False
        # Not the FROM of EXTRACT, SUBSTRING or IS DISTINCT FROM.
        starts_list = word in ("from", "using") and level.is_query and before != "distinct"
        level.in_table_list |= starts_list
        continues_list = word == "," and level.in_table_list
        is_keyword = before != "." and bool(_BEFORE_OBJECT.fullmatch(word))
        expects_object = starts_list or continues_list or is_keyword
