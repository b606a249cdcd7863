"""What a script makes and names, as far as its words show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import dropwhile
from typing import Self

from sqlparity._core.targets import Target
from sqlparity._syntax.clients.steps import ClientScript
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind, words

# What these name need not exist until they run.
_CODE = words("PROC PROCEDURE PACKAGE TRIGGER")
_KINDS = _CODE | words("TABLE VIEW FUNCTION INDEX SEQUENCE TYPE SYNONYM SCHEMA")
_DEFINING = words("CREATE ALTER DROP")
_VERBS = _DEFINING | words("SELECT INSERT")
# As in CREATE OR REPLACE FORCE EDITIONABLE VIEW.
_MOST_WORDS_BEFORE_A_KIND = 5
_LONGEST_HEADING = 12
_BEFORE_A_NAME = words("IF NOT EXISTS BODY")
# The body of a package or a type is an object of its own, which needs the other.
_BODY = " BODY"
_OF_ROWS = re.compile(r"data|seed|popul|load", re.IGNORECASE)


class Role(Enum):
    """What a script is for. Those of a schema come in the order in which they apply."""

    DEFINITIONS = auto()
    ROWS = auto()
    CODE = auto()
    QUERY = auto()
    REMOVAL = auto()
    NOTHING = auto()


@dataclass
class Outline:
    """Names are in upper case. `makes` has each with its schema, and gives its kind."""

    makes: dict[tuple[str, str], str] = field(default_factory=dict)
    mentions: set[str] = field(default_factory=set)
    verbs: list[str] = field(default_factory=list)
    database: str = ""
    has_parameters: bool = False
    is_empty: bool = True

    @classmethod
    def of(cls, script: ClientScript, source: Target) -> Self:
        outline = cls(is_empty=all(call.is_implied for call in script.calls))
        for call in script.calls:
            outline._read(list(tokens(call.text, source)))
        return outline

    @property
    def tables(self) -> set[tuple[str, str]]:
        return {name for name, kind in self.makes.items() if kind == "TABLE"}

    def role(self, file_name: str) -> Role:
        kinds, verbs = set(self.makes.values()), set(self.verbs)
        if self.is_empty:
            return Role.NOTHING
        if kinds - _CODE or (not kinds and verbs & {"ALTER", "COMMENT"} and "DROP" not in verbs):
            return Role.DEFINITIONS
        if kinds:
            return Role.CODE
        if "DROP" in verbs and "CREATE" not in verbs and "INSERT" not in verbs:
            return Role.REMOVAL
        is_bulk = self.verbs.count("INSERT") > 1 or _OF_ROWS.search(file_name)
        is_rows = is_bulk and "INSERT" in verbs and "SELECT" not in verbs
        return Role.ROWS if is_rows and not self.has_parameters else Role.QUERY

    def _read(self, code: Sequence[Token]) -> None:
        has_query = any(token.word == "SELECT" for token in code)
        for index, token in enumerate(code):
            following = code[index + 1 : index + _LONGEST_HEADING]
            # A column may well be called as a table is that refers to its own.
            is_column = not has_query and code[index - 1].text in ("(", ",")
            if token.kind in (TokenKind.WORD, TokenKind.QUOTED) and not is_column:
                self.mentions.add(token.name.upper())
            self.has_parameters |= token.kind is TokenKind.BIND
            if token.word in _DEFINING and _leaves_no_trace(following):
                continue
            if _is_verb(token, following):
                self.verbs.append(token.word)
            if token.word == "USE" and following and following[0].name.upper() != "MASTER":
                self.database = following[0].name
            if token.word == "DROP" and following and following[0].word == "TABLE":
                # One that a script makes only for its own work is no part of a schema.
                self.makes.pop((_object_named(following) or ("", "", ""))[1:], None)
            if token.word == "CREATE" and (named := _object_named(following)):
                kind, schema, name = named
                self.makes[schema, name] = kind
                self.mentions.add(name.removesuffix(_BODY))
                if kind in _CODE:
                    return


def _object_named(code: Sequence[Token]) -> tuple[str, str, str] | None:
    """Return the kind, schema and name that the words after a CREATE or a DROP give."""
    heading = [token.word for token in code[:_MOST_WORDS_BEFORE_A_KIND]]
    kind = next(filter(_KINDS.__contains__, heading), "")
    after = [token.name.upper() for token in code[heading.index(kind) + 1 :]] if kind else []
    parts = list(dropwhile(_BEFORE_A_NAME.__contains__, after))
    schema = ""
    while parts[1:2] == ["."]:
        schema, parts = parts[0], parts[2:]
    return (kind, schema, parts[0] + (_BODY if after[0] == "BODY" else "")) if parts else None


def _is_verb(token: Token, following: Sequence[Token]) -> bool:
    next_word = following[0].word if following else ""
    if token.word == "DROP":
        return next_word not in ("COLUMN", "CONSTRAINT", "(")
    return token.word in _VERBS or (token.word, next_word) == ("COMMENT", "ON")


def _leaves_no_trace(code: Sequence[Token]) -> bool:
    """Say whether the words after a verb name the session, or a temporary table."""
    heading = code[:_MOST_WORDS_BEFORE_A_KIND]
    return any(token.word == "SESSION" or token.name.startswith("#") for token in heading)
