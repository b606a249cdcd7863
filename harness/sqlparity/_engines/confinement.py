"""Refusing hand-written SQL that names or changes anything outside the scratch space.

This reads tokens, so it also works on procedural code that sqlglot cannot parse. It is there to
explain mistakes; what enforces the boundary is the scratch login's lack of rights.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import SOURCE, Target
from sqlparity._engines.facts import Boundary
from sqlparity._engines.registry import SERVERS
from sqlparity._engines.token_roles import object_positions, plain_names
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind

_CALL = re.compile(r"\S+ [(.]")
_SEARCH_PATH = re.compile(r"set(?: local| session)? search_path (?:to|=) (.+)")
_DEEPEST_CODE = 4


class _Escape(NamedTuple):
    offset: int
    reason: str


def check_confined(
    statement: Statement,
    target: Target,
    parameters: Collection[str] = (),
    schemas: Collection[str] = (),
) -> None:
    """Raise `RefusalError` at the first place where a statement leaves the scratch space.

    `parameters` are the names that will be bound where the statement has `:name`. `schemas`
    are those within the scratch space, where that is a whole database.
    """
    bound = {f":{name.lower()}" for name in parameters}
    boundary = SERVERS[target].boundary
    own = frozenset(map(_as_word, schemas))
    names = (rf"{re.escape(schema)}\..*" for schema in own)
    boundary = replace(boundary, own_names="|".join([boundary.own_names, *names]), schemas=own)
    escape = min(_escapes(statement.text, target, boundary, depth=0, bound=bound), default=None)
    if escape:
        raise RefusalError(
            f"{escape.reason}; a suite may use only its own objects, by their plain names",
            SourceText(statement.text, statement.location).locate(escape.offset),
        )


def searches_only(statement: Statement, schemas: Collection[str]) -> bool:
    """Tell a `SET search_path` of PostgreSQL's that names no schema but these."""
    spelt = (token.text.strip("'\"") for token in tokens(statement.text, SOURCE))
    found = _SEARCH_PATH.fullmatch(" ".join(spelt).lower())
    own = {*map(str.lower, schemas), "pg_catalog", "pg_temp", "$user"}
    return bool(schemas and found and own.issuperset(found[1].split(" , ")))


def _escapes(
    sql: str, target: Target, boundary: Boundary, depth: int, bound: Collection[str] = ()
) -> Iterator[_Escape]:
    code = list(tokens(sql, target))
    names = [_spelling(token, boundary) for token in code]
    words = [
        f'"{name}"' if _is_no_keyword(code, index, bound) else name
        for index, name in enumerate(names)
    ]
    objects = set(object_positions(words))
    plain = set(plain_names(words, names, objects))
    commands = [f'"{name}"' if index in plain else name for index, name in enumerate(names)]
    forbidden = rf"(?<= )(?:{'|'.join(boundary.forbidden)})(?= )"
    # A function is the same one however its name is written.
    calls = (index for index, found in _matches(forbidden, names) if _CALL.match(found))
    for index in chain(calls, (index for index, _ in _matches(forbidden, commands))):
        token = code[index]
        yield _Escape(token.start, f"{token.text} here reaches outside the scratch space")
    yield from _foreign_names(code, names, objects, boundary)
    for index, _ in _matches(boundary.runs_text, commands):
        yield from _escapes_in_text(code[index:], target, boundary, depth)


def _spelling(token: Token, boundary: Boundary) -> str:
    """Return the token as `Boundary` patterns see it: one word, in lower case."""
    if token.kind is TokenKind.STRING:
        schema, dot, _ = token.text[1:].replace('"', "").rpartition(".")
        return "'.'" if dot and _as_word(schema) not in boundary.schemas else "''"
    if token.kind is TokenKind.QUOTED:
        return _as_word(token.name)
    return token.text.lower()


def _as_word(name: str) -> str:
    return re.sub(r"[^\w#$]", "_", name.lower())


def _is_no_keyword(code: Sequence[Token], index: int, bound: Collection[str]) -> bool:
    token = code[index]
    if token.kind is not TokenKind.WORD or not index:
        return token.kind is TokenKind.QUOTED
    before = code[index - 1]
    is_parameter = before.end == token.start and before.text + token.text.lower() in bound
    return is_parameter or before.text == "."


def _matches(pattern: str, words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each match of a `Boundary` pattern, after the index of the word at which it starts."""
    text = f"; {' '.join(words)} ; "
    for match in re.finditer(pattern, text):
        yield min(text.count(" ", 0, match.start()) - 1, len(words) - 1), match[0]


def _escapes_in_text(
    code: Sequence[Token], target: Target, boundary: Boundary, depth: int
) -> Iterator[_Escape]:
    """Check dynamic SQL or a routine's body, which is possible only if it is a single string."""
    text, *following = code[:2]
    is_whole = not following or not following[0].text.startswith(("+", "|"))
    if text.kind is not TokenKind.STRING or not is_whole or depth == _DEEPEST_CODE:
        yield _Escape(text.start, "SQL that is built at run time cannot be checked")
        return
    start, content = _string_content(text.text)
    for offset, reason in _escapes(content, target, boundary, depth + 1):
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
    code: Sequence[Token], words: Sequence[str], objects: Collection[int], boundary: Boundary
) -> Iterator[_Escape]:
    """Find `a.b` where `a` is a schema or a database, and not a table, alias or variable."""
    around = ["", *words, "", "", ""]
    undotted = {
        word for index, word in enumerate(words) if "." not in (around[index], around[index + 2])
    }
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
