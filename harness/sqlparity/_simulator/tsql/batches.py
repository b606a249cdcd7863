"""Cutting a batch into statements, between which T-SQL needs no semicolon."""

from __future__ import annotations

from collections.abc import Sequence

from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common.tokens import place_of, tokenize, word
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.vocabulary import LEXICON, words

_LONGEST_NAME = 128
_NAMES = (TokenType.VAR, TokenType.IDENTIFIER)
_VERBS = words("SELECT INSERT UPDATE DELETE MERGE")
_STARTERS = _VERBS | words("CREATE ALTER DROP TRUNCATE DECLARE SET IF")
# After one of these, a statement cannot have ended.
_UNFINISHED = words("UNION ALL EXCEPT INTERSECT AS THEN ON OR , . =")
_BEFORE_A_TABLE = words("INTO INSERT TABLE VIEW REFERENCES ON")


def statements(text: str) -> list[list[Token]]:
    """Return the tokens of each statement."""
    found: list[list[Token]] = [[]]
    outer: list[str] = []
    depth = 0
    for token in _without_default_schema(tokenize(text, LEXICON)):
        current = word(token)
        if len(token.text) > _LONGEST_NAME and token.token_type in _NAMES:
            raise reject(103, f"a name is longer than {_LONGEST_NAME} characters", token)
        if depth == 0 and (
            current == ";" or (current in _STARTERS and _starts_anew(current, outer))
        ):
            found.append([])
            outer = []
        if depth == 0 and current == ";":
            continue
        found[-1].append(token)
        depth += (current == "(") - (current == ")")
        if depth == 0:
            outer.append(current)
    return [tokens for tokens in found if tokens]


def _starts_anew(current: str, outer: Sequence[str]) -> bool:
    """Tell whether a word ends the statement whose words outside parentheses are `outer`."""
    if not outer:
        return False
    if current == "IF":
        return outer[-1] not in ("TABLE", "VIEW", "INDEX", "SEQUENCE")
    if outer[0] == "IF":
        return "DROP" in outer
    if outer[0] == "SET":
        return outer[-1] != "="
    if outer[-1] in _UNFINISHED:
        return False
    verbs = [seen for seen in outer if seen in _VERBS or seen == "VALUES"]
    if current == "SET":
        awaits_set = verbs[-1:] == ["UPDATE"] and "SET" not in outer
        return not awaits_set and outer[-1] not in ("UPDATE", "DELETE")
    if current == "SELECT" and "VIEW" in outer[:4] and not verbs:
        return outer[0] == "DROP"
    if current in ("ALTER", "DROP"):
        return not (outer[0] == "ALTER" and len(outer) == 3)
    return not (outer[0] == "WITH" and not verbs) and not (
        current == "SELECT" and verbs == ["INSERT"]
    )


def _without_default_schema(tokens: Sequence[Token]) -> list[Token]:
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        follows_name = token.token_type is TokenType.DOT and len(kept) > 1
        if not follows_name or kept[-1].text.lower() != "dbo" or word(kept[-2]) == ".":
            kept.append(token)
            continue
        kept.pop()
        is_call = [word(following) for following in tokens[index + 2 : index + 3]] == ["("]
        if is_call and word(kept[-1]) not in _BEFORE_A_TABLE:
            raise NotModelledError("a user-defined function", place_of(token))
    return kept
