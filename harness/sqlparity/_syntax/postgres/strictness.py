"""Rejects what sqlglot would read although PostgreSQL does not, where the tree cannot show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot.parsers.postgres import PostgresParser
from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import RefusalError, did_you_mean
from sqlparity._syntax.postgres.phrases import LAST_WORDS, PARTNERS, UNFINISHED, expected_after
from sqlparity._syntax.postgres.sqlglot_text import (
    CLOSERS,
    MAX_NESTING,
    OPENERS,
    STRINGS,
    SqlglotText,
    word_of,
)
from sqlparity._syntax.postgres.types import TYPE_NAMES

SET_OPERATORS = frozenset({"UNION", "INTERSECT", "EXCEPT"})
CLAUSES = {
    "SELECT": 1,
    "FROM": 2,
    "WHERE": 3,
    "GROUP BY": 4,
    "HAVING": 5,
    "WINDOW": 6,
    "ORDER BY": 7,
    "LIMIT": 8,
    "OFFSET": 8,
    "FETCH": 8,
}
ENDS = frozenset({",", ")", "]", ";", *SET_OPERATORS, *CLAUSES} - {"SELECT"})
_AFTER_A_LABEL = ENDS - {")"} | {"INTO"}
_NEED_MORE = frozenset(
    {",", "WHERE", "GROUP BY", "HAVING", "ORDER BY", "LIMIT", "OFFSET", "ON", "PARTITION BY"}
)
_VALUE_ENDS = frozenset({TokenType.VAR, TokenType.IDENTIFIER, TokenType.NUMBER, TokenType.R_PAREN})
_FOREIGN_SIGNS = {"==": "write =", "??": "write COALESCE"}
_FOREIGN_OPERATORS = frozenset({"RLIKE", "REGEXP", "GLOB", "XOR"})


@dataclass
class _Level:
    """What is open inside one pair of brackets."""

    is_cast: bool = False
    clause: int = 0
    joins_without_condition: int = 0
    join: Token | None = None
    clauses: set[str] = field(default_factory=set)
    # Each word that waits for one of its partners.
    waiting: list[tuple[Token, tuple[str, ...]]] = field(default_factory=list)


def check_grammar(text: SqlglotText, tokens: Sequence[Token]) -> None:
    """Raise a syntax error for stray commas, clauses out of order, and other dialects' habits."""
    words = keywords(tokens)
    levels = [_Level()]
    cases = 0
    for index, token in enumerate(tokens):
        before, word, after = words[index - 1], words[index], words[index + 1]
        _check_neighbours(text, tokens, index, (before, word, after))
        if word in LAST_WORDS and not _may_be_label(levels[-1], words, index):
            _check_phrase(text, tokens, words, index, levels[-1])
        if before == "::" or (before == "AS" and levels[-1].is_cast):
            _check_type(text, token)
        if word == "," and levels[-1].clause == CLAUSES["LIMIT"]:
            raise text.syntax_error(token, "write LIMIT count OFFSET start")
        cases += (word == "CASE") - (word == "END")
        if cases > MAX_NESTING:
            message = f"CASE nests more than {MAX_NESTING} deep; list the branches in one CASE"
            raise RefusalError(message, text.place(token))
        if token.token_type in OPENERS:
            levels.append(_Level(is_cast=before == "CAST"))
        elif token.token_type in CLOSERS:
            _close(text, levels.pop())
        elif word == "JOIN":
            is_free = not {"CROSS", "NATURAL"}.isdisjoint(_join_words(words, index))
            levels[-1].joins_without_condition += not is_free
            levels[-1].join = token
        else:
            _advance(text, levels[-1], token, before, word)
    _close(text, levels.pop())


def keywords(tokens: Sequence[Token]) -> list[str]:
    """List the words, blanking those that are only names here; `;` stands for both ends."""
    words = [*map(word_of, tokens), ";"]
    for index in range(1, len(tokens)):
        is_label = words[index - 1] == "AS" and words[index + 1] in ENDS
        if words[index].isalpha() and (words[index - 1] in (".", ":") or is_label):
            words[index] = ""
    return words


def _join_words(words: list[str], index: int) -> list[str]:
    start = index
    while words[start - 1] in ("CROSS", "NATURAL", "LEFT", "RIGHT", "FULL", "INNER", "OUTER"):
        start -= 1
    return words[start:index]


def _check_neighbours(
    text: SqlglotText, tokens: Sequence[Token], index: int, words: tuple[str, str, str]
) -> None:
    before, word, after = words
    token = tokens[index]
    if word in _FOREIGN_SIGNS:
        raise text.syntax_error(token, _FOREIGN_SIGNS[word])
    if (word in _NEED_MORE and after in ENDS) or (word == "AS" and after in (",", ")", ";")):
        raise text.syntax_error(token, "something must follow it")
    if word == "AS" and tokens[index + 1].token_type in STRINGS:
        raise text.syntax_error(tokens[index + 1], "a name takes double quotes")
    if word == "," and before in ("(", "[", "SELECT", "DISTINCT", ";"):
        raise text.syntax_error(token, "nothing comes before the comma")
    if word == "FROM" and before in (";", "(", *SET_OPERATORS) and not _is_trim(tokens, index):
        raise text.syntax_error(token, "a query starts with SELECT")
    if (word, after) == ("(", ")") and before in ("IN", "USING"):
        raise text.syntax_error(token, "the list is empty")
    if word in _FOREIGN_OPERATORS and after == "" and tokens[index + 1].token_type in STRINGS:
        raise text.syntax_error(token)
    if token.token_type is TokenType.STRING and index and _follows_string(tokens, index):
        raise text.syntax_error(token, "join strings with ||")
    if word == "TOP" and before in ("SELECT", "DISTINCT") and after.isdecimal():
        raise text.syntax_error(token, "write LIMIT after the query")


def _may_be_label(level: _Level, words: list[str], index: int) -> bool:
    """Nearly any keyword may name an output column, even without AS, and FILTER a table."""
    if level.clause == CLAUSES["FROM"] and words[index - 1] == "FILTER":
        return True
    is_last = words[index + 1] in _AFTER_A_LABEL
    return level.clause <= CLAUSES["SELECT"] and (is_last or words[index - 1] == "AS")


def _check_phrase(
    text: SqlglotText, tokens: Sequence[Token], words: list[str], index: int, level: _Level
) -> None:
    token, before, word, after = tokens[index], words[index - 1], words[index], words[index + 1]
    if expected := expected_after(words, index):
        following = tokens[min(index + 1, len(tokens) - 1)]
        raise text.syntax_error(following, f"expected {' or '.join(expected[:3])}")
    is_last = after in ENDS and level.clause > CLAUSES["SELECT"]
    if word in UNFINISHED and is_last and before != "USING":
        raise text.syntax_error(token, "something must follow it")
    if word in ("ASC", "DESC") and CLAUSES["SELECT"] < level.clause < CLAUSES["ORDER BY"]:
        raise text.syntax_error(token, "it belongs in ORDER BY")
    if word == "NOT" and after in ("NULL", "IS") and tokens[index - 1].token_type in _VALUE_ENDS:
        raise text.syntax_error(token, "write IS NOT NULL")
    phrases = (word, f"{before} {word}", f"{words[max(index - 2, -1)]} {before} {word}")
    if level.waiting and not set(phrases).isdisjoint(level.waiting[-1][1]):
        level.waiting.pop()
    level.waiting += [(token, PARTNERS[each]) for each in phrases if each in PARTNERS]


def _follows_string(tokens: Sequence[Token], index: int) -> bool:
    """Only a line break lets one string continue another."""
    earlier = tokens[index - 1]
    is_on_line = earlier.line + earlier.text.count("\n") == tokens[index].line
    return earlier.token_type is TokenType.STRING and is_on_line


def _check_type(text: SqlglotText, token: Token) -> None:
    """sqlglot knows the types of every dialect."""
    name = token.text.lower()
    is_known = token.token_type in PostgresParser.TYPE_TOKENS
    # The compiler takes a regclass only as the name of a sequence.
    if is_known and name not in TYPE_NAMES and name != "regclass":
        hint = did_you_mean(name, TYPE_NAMES)
        message = f"PostgreSQL has no type '{name}' that a query may use{hint}"
        raise RefusalError(message, text.place(token))


def _is_trim(tokens: Sequence[Token], index: int) -> bool:
    return index >= 2 and word_of(tokens[index - 2]) == "TRIM"


def _advance(text: SqlglotText, level: _Level, token: Token, before: str, word: str) -> None:
    if word in ("ON", "USING") and level.joins_without_condition:
        level.joins_without_condition -= 1
    elif word in ("UPDATE", "DELETE") and before in (";", "(", ")"):
        level.clause = CLAUSES["SELECT"]
    elif word in SET_OPERATORS or word in ("CONFLICT", "RETURNING"):
        if level.clause >= CLAUSES["ORDER BY"] and word in SET_OPERATORS:
            raise text.syntax_error(token, "put the query before it in parentheses")
        level.clause, level.clauses = 0, set()
    elif word == "SELECT" or (
        word in CLAUSES and level.clause and not _is_other_from(before, word)
    ):
        if CLAUSES[word] < level.clause:
            raise text.syntax_error(token, "this clause belongs earlier, or a ; is missing")
        if word in level.clauses:
            raise text.syntax_error(token, "this clause is given twice, or a ; is missing")
        level.clause = CLAUSES[word]
        level.clauses.add(word)


def _is_other_from(before: str, word: str) -> bool:
    return word == "FROM" and before in ("DISTINCT", "ROWS")


def _close(text: SqlglotText, level: _Level) -> None:
    for token, partners in level.waiting:
        raise text.syntax_error(token, f"expected {partners[0]}")
    if level.join and level.joins_without_condition:
        raise text.syntax_error(level.join, "expected ON or USING")
