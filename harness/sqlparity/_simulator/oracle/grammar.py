"""Syntax that sqlglot's parser would let through, and the number that each mistake gets.

Oracle names a syntax error after what it expected next, so the number depends on the clause.
The grammar is that of sqlrf/SELECT.html and its diagrams.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot.tokenizer_core import Token

from sqlparity._core.errors import EngineError, NotModelledError
from sqlparity._simulator.common.tokens import place_of, word
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.lexicon import is_name
from sqlparity._simulator.oracle.words import UNMODELLED_PHRASES

_CLAUSE_RANKS = {
    "WITH": 0,
    "SELECT": 1,
    "FROM": 2,
    "WHERE": 3,
    "START WITH": 4,
    "CONNECT BY": 4,
    "GROUP BY": 5,
    "HAVING": 5,
    "ORDER BY": 6,
}
_SET_OPERATORS = ("UNION", "INTERSECT", "MINUS")
_COMPARISONS = ("=", "<>", "!=", "^=", "<", "<=", ">", ">=")
_NEED_AN_OPERAND = frozenset(
    (*_COMPARISONS, *_CLAUSE_RANKS, ",", "+", "-", "/", "||", "AND", "OR", "NOT", "THEN", "ELSE")
) | {"DISTINCT", "PARTITION BY", "ON"}
_END = "\0"
_NOT_OPERANDS = (frozenset(_CLAUSE_RANKS) - {"SELECT", "WITH"}) | {
    *(*_SET_OPERATORS, *_COMPARISONS, ",", ")", "AND", "OR", "ON", "THEN", "ELSE", "AS", _END)
}
_WATCHED = _NEED_AN_OPERAND | _NOT_OPERANDS | {"IS", "VALUES", "ILIKE", "SIMILAR", "*"}
_PHRASES = [phrase.split() for phrase in UNMODELLED_PHRASES]
_PHRASES_BY_START = {first: [p for p in _PHRASES if p[0] == first] for first, *_ in _PHRASES}


@dataclass
class _Level:
    """What is open within one pair of parentheses, or outside them all."""

    is_nested: bool
    clause: str = ""


def refuse_unmodelled(tokens: Sequence[Token]) -> None:
    """Give no verdict on valid syntax that the parser would take for a mistake."""
    words = [word(token) for token in tokens]
    for index, current in enumerate(words):
        for phrase in _PHRASES_BY_START.get(current, ()):
            is_a_name = index > 0 and words[index - 1] in ("AS", ":") and len(phrase) == 1
            if words[index : index + len(phrase)] == phrase and not is_a_name:
                raise NotModelledError(" ".join(phrase), place_of(tokens[index]))


def check_grammar(tokens: Sequence[Token]) -> None:
    """Reject what Oracle's grammar lacks. The forms that `respelling` reads are gone by now."""
    words = [*map(word, tokens), _END, _END]
    for index, level in _levels(words):
        if words[index] not in _WATCHED:
            continue
        if number := _clause_fault(words, index, level) or _word_fault(words, index, level):
            raise ora(number, tokens[min(index, len(tokens) - 1)], _hint(words, index))
        if words[index] == "AS" and level.clause == "SELECT":
            alias = tokens[min(index + 1, len(tokens) - 1)]
            if not is_name(alias):
                raise ora(923, alias, f"{alias.text} cannot be an alias")


def syntax_error(tokens: Sequence[Token], culprit: Token) -> EngineError:
    """Make the error for a token at which the parser gave up."""
    words = [*map(word, tokens), _END]
    for index, level in _levels(words):
        if index < len(tokens) and tokens[index].start == culprit.start:
            return ora(_out_of_place(level), culprit, f"at {culprit.text}")
    return ora(933, culprit, f"at {culprit.text}")


def _levels(words: Sequence[str]) -> Iterator[tuple[int, _Level]]:
    """Yield each word's index, with its level as it stood before the word."""
    levels = [_Level(is_nested=False)]
    for index, current in enumerate(words[: words.index(_END) + 1]):
        yield index, levels[-1]
        if current == "(":
            levels.append(_Level(is_nested=True))
        elif current == ")" and len(levels) > 1:
            levels.pop()
        elif current in _CLAUSE_RANKS:
            levels[-1].clause = current
        elif current in _SET_OPERATORS:
            levels[-1].clause = "WITH"


def _out_of_place(level: _Level) -> int:
    if level.clause == "SELECT":
        return 923
    return 907 if level.is_nested else 933


def _clause_fault(words: Sequence[str], index: int, level: _Level) -> int | None:
    current, rank = words[index], _CLAUSE_RANKS.get(level.clause, -1)
    ends_the_select = current in (")", _END, *_SET_OPERATORS)
    if level.clause == "SELECT" and (ends_the_select or _CLAUSE_RANKS.get(current, 0) > 2):
        return 923
    if current == "WITH" and level.clause:
        return 928 if level.clause == "WITH" else _out_of_place(level)
    if current == "FROM" and level.clause != "SELECT":
        return _out_of_place(level)
    if current == level.clause != "" or _CLAUSE_RANKS.get(current, rank) < rank:
        return _out_of_place(level)
    if current in _SET_OPERATORS and level.clause == "ORDER BY":
        return _out_of_place(level)
    return 907 if current == _END and level.is_nested else None


def _word_fault(words: Sequence[str], index: int, level: _Level) -> int | None:
    previous = words[index - 1] if index else ""
    current, following = words[index], words[index + 1]
    if current in _NEED_AN_OPERAND and following in _NOT_OPERANDS:
        return 903 if level.clause == "FROM" or current == "FROM" else 936
    match current:
        case "AS" if level.clause not in ("SELECT", "WITH") and not _may_be_a_pivot(level):
            return _out_of_place(level)
        case "IS" if "NULL" not in (following, words[index + 2] if following == "NOT" else ""):
            return 908
        case "NOT" if following == "NULL" and previous != "IS":
            return 920
        case "UNION" | "INTERSECT" | "MINUS" if following not in ("SELECT", "(", "WITH"):
            return None if (current, following) == ("UNION", "ALL") else 928
        case "VALUES" if previous == "(":
            return 903
        case "ILIKE" | "SIMILAR" if following == "" or following == "TO":
            return 920
        case "*" if level.clause == "SELECT" and _is_star_among_items(previous, following):
            return 936 if previous == "," else 923
    return None


def _may_be_a_pivot(level: _Level) -> bool:
    return level.is_nested and not level.clause


def _is_star_among_items(previous: str, following: str) -> bool:
    return previous == "," or (previous in ("SELECT", "DISTINCT", "ALL") and following != "FROM")


def _hint(words: Sequence[str], index: int) -> str:
    if words[index] == _END:
        return "at the end"
    return f"at {' '.join(words[index : index + 2]).strip(_END + ' ')}"
