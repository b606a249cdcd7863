"""Keywords that sqlglot takes as optional, or more than once, although PostgreSQL does not."""

from collections.abc import Sequence
from itertools import chain

_AFTER_A_KEY = (
    ", ) ; LIMIT OFFSET FETCH FOR ROWS RANGE GROUPS ON RETURNING WITH UNION INTERSECT EXCEPT"
)
_TESTED = "NULL TRUE FALSE UNKNOWN DISTINCT DOCUMENT NORMALIZED NFC NFD NFKC NFKD JSON"

# By the last words read, all that may come next.
_FOLLOWERS = {
    "ASC": f"NULLS {_AFTER_A_KEY}",
    "DESC": f"NULLS {_AFTER_A_KEY}",
    "NULLS FIRST": _AFTER_A_KEY,
    "NULLS LAST": _AFTER_A_KEY,
    "IS": f"NOT {_TESTED}",
    "IS NOT": _TESTED,
    "IS DISTINCT": "FROM",
    "FETCH": "FIRST NEXT",
    "GROUP": "( ) BY",
    "ORDER": "BY",
    "DO": "NOTHING UPDATE",
    "DO UPDATE": "SET",
    ") FILTER (": "WHERE",
    "; INSERT": "INTO",
}
_FOLLOWERS_BY_WORDS = {tuple(key.split()): each.split() for key, each in _FOLLOWERS.items()}
_LONGEST_PHRASE = 3
# By the last words read, the phrases of which one must come later inside the same brackets.
PARTNERS = {
    "BETWEEN": ("AND",),
    "WHEN": ("THEN",),
    "FETCH": ("ROW ONLY", "ROWS ONLY", "ROW WITH", "ROWS WITH"),
    "ON CONFLICT (": ("DO",),
    "; WITH": ("AS",),
    "( WITH": ("AS",),
}
# None of these can end a clause, not even as the alias of a table.
UNFINISHED = frozenset(
    {"AND", "ANY", "BOTH", "CASE", "CAST", "COLLATE", "ELSE", "FOR", "FROM", "IN", "INTO", "JOIN"}
    | {"LATERAL", "LEADING", "LIKE", "NOT", "OR", "THEN", "TRAILING", "USING", "WHEN", "WITH"}
    | {"=", "<>", "<", "<=", ">", ">=", "+", "-", "/", "||"}
)
# No other word ends a phrase of these tables.
LAST_WORDS = frozenset(
    phrase.split()[-1] for phrase in chain(_FOLLOWERS, PARTNERS, UNFINISHED, *PARTNERS.values())
)


def expected_after(words: Sequence[str], index: int) -> list[str]:
    """List what should follow a word, if something else does. Otherwise list nothing."""
    for length in range(1, _LONGEST_PHRASE + 1):
        phrase = tuple(words[index - back] for back in reversed(range(length)) if back <= index + 1)
        if (allowed := _FOLLOWERS_BY_WORDS.get(phrase)) and words[index + 1] not in allowed:
            return allowed
    return []
