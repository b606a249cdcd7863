"""Where the parts of a query stand in its text, which sqlglot's tree does not say."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from sqlparity._syntax.postgres.definitions import Definitions
from sqlparity._syntax.postgres.sqlglot_text import CLOSERS, OPENERS, SqlglotText
from sqlparity._syntax.postgres.strictness import CLAUSES, ENDS, SET_OPERATORS, keywords
from sqlparity._syntax.statements import Span
from sqlparity._syntax.tokens import latest

_AFTER_COLUMNS = ("FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER")
# After one of these, a word such as FROM starts no clause.
_NEVER_LAST = ("DISTINCT", "AS", ".", "WITHIN")
_NOT_ALIASES = ENDS | {"JOIN", "CROSS", "NATURAL", "LEFT", "RIGHT", "FULL", "INNER", "ON", "USING"}
_VERBS = ("SELECT", "UPDATE", "DELETE")
_AFTER_A_SORT_KEY = (",", "LIMIT", "OFFSET", "FETCH", "FOR")


def columns_and_sort_keys(text: SqlglotText) -> tuple[Span, tuple[Span, ...]] | None:
    """Find the select list of a sorted query, and each sort key without its direction."""
    cursor = Definitions(text)
    words = [token.word for token in cursor.tokens]
    depths = list(accumulate((word == "(") - (word == ")") for word in words))
    selects = [(depths[index], -index) for index, word in enumerate(words) if word == "SELECT"]
    if not selects:
        return None
    depth, negated = min(selects)
    cursor.position = -negated
    _skip_clause(cursor, _AFTER_COLUMNS)
    columns = cursor.since(-negated)
    orders = (index for index in range(len(words)) if words[index : index + 2] == ["ORDER", "BY"])
    cursor.position = max(index for index in orders if depths[index] <= depth) + 2
    return columns, cursor.separated(lambda: _sort_key(cursor))


def _skip_clause(cursor: Definitions, stops: Sequence[str]) -> None:
    cursor.skip(stops)
    while cursor.peek(-1) in _NEVER_LAST and cursor.peek().isalpha():
        cursor.advance()
        cursor.skip(stops)


def _sort_key(cursor: Definitions) -> Span:
    start = cursor.position
    _skip_clause(cursor, _AFTER_A_SORT_KEY)
    last = cursor.position - 1 - 2 * (cursor.peek(-2) == "NULLS")
    last -= cursor.tokens[last].word in ("ASC", "DESC")
    return cursor.since(start)._replace(end=cursor.tokens[last].end)


def unnamed_subqueries(text: SqlglotText) -> Iterator[tuple[int, int]]:
    """Yield a number for each subquery in FROM that has no alias, and the offset of its end."""
    tokens = text.tokens
    words = keywords(tokens)
    in_from = [False]
    needs_alias: list[bool] = []
    for index, token in enumerate(tokens):
        word, before = words[index], words[index - 1]
        if token.token_type in OPENERS:
            is_item = in_from[-1] and before in ("FROM", "JOIN", ",", "LATERAL", "USING", "(")
            is_query = _starts_query(words, index)
            needs_alias.append(is_item and is_query)
            in_from.append(is_item and not is_query)
        elif token.token_type in CLOSERS:
            in_from.pop()
            if needs_alias.pop() and words[index + 1] in _NOT_ALIASES:
                yield index, token.end + 1
        elif word in ("FROM", "USING"):
            # The FROM of a call such as EXTRACT has no verb before it.
            in_from[-1] |= before != "DISTINCT" and bool(latest(_VERBS, words[:index]))
        elif word in CLAUSES or word in SET_OPERATORS:
            in_from[-1] = False


def _starts_query(words: list[str], index: int) -> bool:
    """Tell whether the parenthesis at `index` holds a query rather than a join."""
    if words[index + 1] != "(":
        return words[index + 1] in ("SELECT", "WITH", "VALUES", "TABLE")
    depth, end = 1, index + 2
    while depth:
        depth += (words[end] == "(") - (words[end] == ")")
        end += 1
    return words[end] in ENDS and _starts_query(words, index + 1)
