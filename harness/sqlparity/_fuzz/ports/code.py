"""What the words of native code show: its constants, and which names and values meet.

This only aims the search, so it reads tokens: code that no parser of ours takes is fuzzed too.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise

from sqlparity._core.targets import SOURCE, Target
from sqlparity._engines.native import phrase, string_content
from sqlparity._runner.compiling.vocabulary import Vocabulary
from sqlparity._runner.native.reach import Code
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind, words

_NAMES = (TokenKind.WORD, TokenKind.QUOTED, TokenKind.BIND)
_CLAUSES = words(
    "; SELECT FROM JOIN ON WHERE AND OR BY HAVING SET VALUES INTO WITH UNION EXCEPT INTERSECT MINUS"
    " INSERT UPDATE DELETE MERGE USING IF ELSIF WHILE BEGIN LOOP DECLARE RETURN EXEC EXECUTE AS"
    " GROUP ORDER CONNECT START OVER"
)
_BEFORE_A_STAR = words("SELECT DISTINCT ALL PERCENT TIES , . )")
_NAME = r"(?:\S+ \. )*\S+"
_ROUTINE = re.compile(rf"\w+ {_NAME}")
_TABLE = re.compile(rf"(?:CREATE|ALTER) (?:GLOBAL TEMPORARY )?TABLE (?:IF NOT EXISTS )?{_NAME}")
_INSERT = re.compile(rf"INSERT (?:INTO )?{_NAME}")
_LIMIT = re.compile(
    r"\b(?:TOP(?: \()?|FIRST|NEXT|OFFSET|ROWNUM (?:<=?|=)) (\d+)\b(?! (?:\) )?PERC)"
)
_IS_SQL = re.compile(r"\b(?:FROM|INTO|UPDATE|WHERE|JOIN)\s", re.IGNORECASE)
_LONGEST_OPENING = 12
_CHANGES_MORE_THAN_ROWS = re.compile(
    r"\b(?:(?:CREATE|ALTER|DROP) (?!TABLE (?:IF EXISTS )?#\w|(?:\w+ ){0,3}TRIGGER)|IMMEDIATE|SP_\w"
    r"|EXEC(?:UTE)? (?=[(@])(?!\S+ =)|DBCC|(?:EN|DIS)ABLE |DBMS_(?!OUTPUT|LOB)|IDENTITY_INSERT)"
)
# Within a routine, these end with it.
_CHANGES_THE_SESSION = re.compile(r" #\w|\b(?:CURSOR|USE|SET (?!NOCOUNT)\w+ [\w?])")
_END = Token(TokenKind.SYMBOL, ";", 0)


class Declared:
    """What a schema's text says: the `checks` by table, and the `formals` by routine."""

    def __init__(self, calls: Iterable[Call], target: Target) -> None:
        self.checks: defaultdict[str, list[str]] = defaultdict(list)
        self.formals: dict[str, list[Code]] = {}
        for call in calls:
            if re.search(r"\b(?:CHECK|PROC|PROCEDURE|FUNCTION)\b", call.text, re.IGNORECASE):
                self._learn(call.text, list(tokens(call.text, target)))
        self.formals.pop("", None)
        self.parameters = {key_of(name) for each in self.formals.values() for (name,) in each}

    def _learn(self, text: str, code: Code) -> None:
        table = ""
        for index, token in enumerate(code):
            if token.word in ("CREATE", "ALTER"):
                table, _ = _named(_TABLE, code, index)
            elif token.word in ("PROC", "PROCEDURE", "FUNCTION"):
                name, end = _named(_ROUTINE, code, index)
                self.formals[name] = self.formals.get(name) or [x[:1] for x in _list_at(code, end)]
            elif token.word == "CHECK" and table:
                start = index + (4 if phrase(code[index + 1 : index + 2]) == "NOT" else 1)
                if phrase(code[start : start + 1]) == "(" and (found := _list_at(code, start)):
                    self.checks[table].append(text[found[0][0].start : found[-1][-1].end])


def with_built_sql(code: Code, target: Target) -> Code:
    """Add the code of the strings that seem to be SQL."""
    built = filter(_IS_SQL.search, map(string_content, code))
    return [*code, *(token for text in built for token in (_END, *tokens(text, target)))]


def changes_more_than_rows(own: Code, reached: Code) -> bool:
    """Say whether a query may leave what only a new database is sure to be rid of."""
    in_session = _CHANGES_THE_SESSION.search(phrase(own))
    return bool(in_session or _CHANGES_MORE_THAN_ROWS.search(phrase(reached)))


def limits_in(code: Code) -> list[int]:
    """Find the constants of `TOP`, `FETCH`, `OFFSET` and `ROWNUM`."""
    return list(map(int, _LIMIT.findall(phrase(code))))


def inserted_into(code: Code) -> set[str]:
    return {_named(_INSERT, code, n)[0] for n, token in enumerate(code) if token.word == "INSERT"}


def terms_of(code: Code, declared: Declared, columns: Mapping[str, Sequence[str]]) -> list[Code]:
    """Cut code into what meets: a condition, an assignment, or a value and the name it is for.

    `columns` are those that an `INSERT` with no list would fill, by table.
    """
    found = list(_terms(code, declared))
    for index, token in enumerate(code):
        if token.word == "INSERT":
            found += _inserted(code, index, columns)
        elif formals := declared.formals.get(key_of(token)):
            found += _paired(formals, _list_at(code, index + 1))
    return found


def names_in(code: Code) -> list[str]:
    """List the names in order, without their qualifiers."""
    return [key_of(a) for a, b in pairwise([*code, _END]) if key_of(a) and b.text != "."]


def key_of(token: Token) -> str:
    """Return a name in lower case, and nothing for any other token."""
    return token.name.lower() if token.kind in _NAMES else ""


def vocabulary_in(code: Iterable[Token], ports: Iterable[str] = ()) -> Vocabulary:
    """Gather the names and constants of some code, and the constants of its PostgreSQL ports."""
    own = list(code)
    both = [*own, *(token for text in ports for token in tokens(text, SOURCE))]
    numbers = (
        Decimal(token.text.rstrip("dDfF").lstrip("$")) * (-1 if before.text == "-" else 1)
        for before, token in pairwise([_END, *both])
        if token.kind is TokenKind.NUMBER and re.fullmatch(r"\$?[\d.]+[dDfF]?", token.text)
    )
    has_star = any(b.text == "*" and a.word in _BEFORE_A_STAR for a, b in pairwise(own))
    return Vocabulary(
        frozenset(map(key_of, own)),
        tuple(dict.fromkeys(numbers)),
        tuple(dict.fromkeys(filter(None, map(string_content, both)))),
        has_star or any(token.word in ("NATURAL", "ROWTYPE", "PIVOT") for token in own),
    )


def _named(pattern: re.Pattern[str], code: Code, start: int) -> tuple[str, int]:
    """Return the name with which an opening ends, and the place after it."""
    found = pattern.match(phrase(code[start : start + _LONGEST_OPENING]))
    end = start + found[0].count(" ") + 1 if found else len(code)
    return key_of(code[end - 1]) if found else "", end


def _terms(code: Code, declared: Declared) -> Iterator[Code]:
    """Cut code at the words that open a clause, and at commas, except in a built-in's brackets."""
    start, depth, is_between = 0, 0, False
    for index, token in enumerate([*code, _END]):
        depth += (token.text == "(") - (token.text == ")")
        before = code[max(0, index - 2) : index]
        if token.word == "AND" and is_between:
            is_between = False
        elif token.word == "SELECT" and phrase(before) in ("IN (", "= ("):
            continue
        elif token.word in _CLAUSES or (token.text == "," and depth <= 0):
            yield code[start:index]
            start, depth = index + 1, 0
        elif token.text == "(" and _opens_a_list(code[index - 1 : index + 3], declared):
            depth = 0
        is_between |= token.word == "BETWEEN"


def _opens_a_list(around: Code, declared: Declared) -> bool:
    """Tell the bracket, second among some tokens, of values, of arguments or of parameters."""
    before, _, first, second = [*around, *[_END] * 4][:4]
    declares = key_of(first) in declared.parameters and second.kind is TokenKind.WORD
    return before.word == "VALUES" or key_of(before) in declared.formals or declares


def _list_at(code: Code, start: int) -> list[Code]:
    """Split a list in brackets, or one that runs up to the next clause."""
    is_bracketed = phrase(code[start : start + 1]) == "("
    items: list[list[Token]] = [[]]
    depth = 0
    for token in code[start + is_bracketed :]:
        depth += (token.text == "(") - (token.text == ")")
        if depth < 0 or not (depth or is_bracketed or token.word not in _CLAUSES):
            break
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _paired(names: Sequence[Code], values: Sequence[Code]) -> Iterator[Code]:
    """Give each value its name, unless it has one: `@id = 7`, `id => 7`."""
    for name, value in zip(names, values, strict=False):
        yield value if phrase(value[1:2]) in ("=", "=>") else [*name, *value]


def _inserted(code: Code, index: int, columns: Mapping[str, Sequence[str]]) -> Iterator[Code]:
    table, start = _named(_INSERT, code, index)
    names: list[Code] = [[Token(TokenKind.WORD, name, 0)] for name in columns.get(table, ())]
    if phrase(code[start : start + 1]) == "(":
        names = _list_at(code, start)
    values = (n for n in range(start, len(code)) if code[n].word in ("VALUES", "SELECT"))
    return _paired(names, _list_at(code, next(values, len(code)) + 1))
