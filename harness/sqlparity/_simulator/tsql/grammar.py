"""Syntax that sqlglot's parser lets through and SQL Server does not."""

from __future__ import annotations

from collections.abc import Sequence

from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common.tokens import Cursor, place_of, word
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.vocabulary import LEXICON, RESERVED, unexpected, words

_CLAUSE_ORDER = ("SELECT", "FROM", "WHERE", "GROUP BY", "HAVING", "ORDER BY")
_SET_OPERATORS = words("UNION EXCEPT INTERSECT")
_OPERATORS = words("+ - / % & | ^ = <> != < <= > >= AND OR")
_WANTS_OPERAND = {*_OPERATORS, *_CLAUSE_ORDER, "PARTITION BY", *words(", ON WHEN THEN ELSE SET")}
_NO_OPERAND = {
    *(_OPERATORS - {"+", "-"}),
    *_CLAUSE_ORDER,
    *_SET_OPERATORS,
    *words(", ) END THEN ELSE WHEN AS FOR JOIN ON INNER OUTER CROSS"),
}
_FOLLOWERS = {
    "IS": words("NULL NOT"),
    "CROSS": words("JOIN APPLY"),
    "OUTER": words("JOIN APPLY"),
    "IN": words("("),
    "EXISTS": words("("),
    "ANY": words("("),
    "SOME": words("("),
    "OVER": words("("),
    "VALUES": words("( WHEN"),
}
_AFTER_AS = (TokenType.VAR, TokenType.IDENTIFIER, TokenType.L_PAREN)
_JOIN_HINTS = words("HASH LOOP MERGE REMOTE")
_RESTRICTS_THE_NEXT = {
    *(*_WANTS_OPERAND, *_FOLLOWERS, *_SET_OPERATORS, *_JOIN_HINTS),
    *words("( NOT DISTINCT AS AT ."),
}


def check_grammar(tokens: Sequence[Token]) -> None:
    """Reject a query, change or expression that only a lenient parser would read."""
    spellings = [word(token) for token in tokens]
    if spellings[-1] in _WANTS_OPERAND or spellings[-1] in ("AS", ".", "WITH"):
        raise unexpected(tokens[-1])
    for index in range(1, len(tokens)):
        if spellings[index - 1] in _RESTRICTS_THE_NEXT:
            _check_pair(spellings[max(index - 2, 0) : index + 1], tokens[index])
    _check_clauses(tokens, spellings)
    _check_joins(tokens, spellings)
    if spellings.count("WHEN") != spellings.count("THEN"):
        raise reject(102, "incorrect syntax: a WHEN has no THEN", tokens[0])
    if spellings.count("BETWEEN") > spellings.count("AND"):
        raise reject(102, "incorrect syntax: a BETWEEN has no AND", tokens[0])
    if spellings[0] == "WITH":
        _check_common_tables(Cursor(tokens[1:], LEXICON))


def _check_pair(recent: Sequence[str], token: Token) -> None:
    before, current = recent[-2:]
    followers = _FOLLOWERS.get(before)
    if (
        (before in _WANTS_OPERAND and current in _NO_OPERAND)
        or (followers is not None and current not in followers)
        or (before == "(" and current in (",", "WITH"))
        or (before == "NOT" and (recent[0] == "IS") != (current == "NULL"))
        or (before in _SET_OPERATORS and current == "DISTINCT")
        or (before == "DISTINCT" and current == "ON")
        or (before in ("AS", ".") and current in RESERVED)
        or (before == "AS" and token.token_type not in _AFTER_AS)
    ):
        raise unexpected(token)
    if current == "ALL" and before in ("EXCEPT", "INTERSECT"):
        raise reject(324, f"there is no {before} ALL", token)
    if (before, current) in (("GROUP BY", "ALL"), ("AT", "TIME"), (".", ".")) or (
        before in _JOIN_HINTS and current == "JOIN" and recent[0] in RESERVED - {"AS", "FROM"}
    ):
        raise NotModelledError(f"{before} {current}", place_of(token))


def _check_clauses(tokens: Sequence[Token], spellings: Sequence[str]) -> None:
    """Check that clauses come in order, at each level of parentheses."""
    reached = [-1]
    for index, current in enumerate(spellings):
        if current == "(":
            reached.append(-1)
        elif current == ")":
            if len(reached) == 1:
                raise unexpected(tokens[index])
            reached.pop()
        elif current in _SET_OPERATORS:
            _check_set_operator(tokens[index], reached)
            reached[-1] = -1
        elif current in _CLAUSE_ORDER:
            rank = _CLAUSE_ORDER.index(current)
            is_orphan = reached[-1] < 0 and current not in ("SELECT", "ORDER BY")
            if rank <= reached[-1] or is_orphan:
                raise unexpected(tokens[index])
            reached[-1] = rank
        elif current in ("UPDATE", "DELETE"):
            reached[-1] = 0
        elif current in ("JOIN", "APPLY") and reached[-1] > 1 and spellings[index - 1] in RESERVED:
            raise unexpected(tokens[index])
    if len(reached) > 1:
        raise unexpected(tokens[-1])


def _check_set_operator(token: Token, reached: Sequence[int]) -> None:
    if reached[-1] != _CLAUSE_ORDER.index("ORDER BY"):
        return
    if len(reached) == 1:
        raise unexpected(token)
    raise NotModelledError("ORDER BY before a set operator in a subquery", place_of(token))


def _check_joins(tokens: Sequence[Token], spellings: Sequence[str]) -> None:
    """The parser reads a `JOIN` without `ON` as a cross join."""
    joins = [
        n for n, seen in enumerate(spellings) if seen == "JOIN" and spellings[n - 1] != "CROSS"
    ]
    if joins and len(joins) + ("MERGE" in spellings) > spellings.count("ON"):
        raise reject(102, "incorrect syntax: a JOIN has no ON", tokens[joins[-1]])


def _check_common_tables(cursor: Cursor) -> None:
    """The parser does without the `AS`."""
    while True:
        take_name(cursor)
        if cursor.peek() == "(":
            cursor.parenthesised()
        cursor.expect("AS")
        cursor.parenthesised()
        if not cursor.accept(","):
            return


def take_name(cursor: Cursor) -> Token:
    """Take a name that has no schema."""
    token = cursor.token
    if token.token_type not in (TokenType.VAR, TokenType.IDENTIFIER) or word(token) in RESERVED:
        raise unexpected(token)
    cursor.take()
    if cursor.peek() == ".":
        raise NotModelledError("a schema other than dbo", place_of(token))
    return token
