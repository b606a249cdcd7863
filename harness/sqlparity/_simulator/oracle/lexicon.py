"""Cutting Oracle's text into tokens (sqlrf/Literals.html and the naming rules)."""

from __future__ import annotations

import re

from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import EngineError, NotModelledError, SqlParityError
from sqlparity._simulator.common.tokens import SYMBOLS, Lexicon, token_like, tokenize
from sqlparity._simulator.oracle.errors import ora

_MAX_NAME_BYTES = 128

# A literal in alternative quotes is cut as a `hex`, which Oracle does not have otherwise.
_PATTERN = re.compile(
    r"""
      (?P<skip>     \s+ | --[^\n]* | /\*.*?\*/ )
    | (?P<hex>      Q'(?: \[.*?\] | \{.*?\} | \(.*?\) | <.*?> | (?P<mark>\S).*?(?P=mark) )' )
    | (?P<national> N'(?:[^']|'')*+' )
    | (?P<string>   '(?:[^']|'')*+' )
    | (?P<quoted>   "[^"\0]+" )
    | (?P<number>   (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:E[+-]?[0-9]+)? (?:[DF]\b)? )
    | (?P<word>     (?: (?:GROUP|ORDER(?:\s+SIBLINGS)?|PARTITION|CONNECT)\s+BY
                      | START\s+WITH | GROUPING\s+SETS ) \b
                    | [^\W\d_][\w$\#]* )
    | (?P<symbol>   \(\s*\+\s*\) | \|\| | <> | [!^<>]= | [-(),.+*/=<>:@] )
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_STRAY_SYMBOLS = {"'": 1756, ";": 933, "|": 996}
_HAS_OWN_SYMBOLS = re.compile(r"\b(DIMENSION\s+BY|MATCH_RECOGNIZE)\b", re.IGNORECASE)
_RESERVED_KEYWORDS = """
    ALL AND ANY ASC BETWEEN DESC DISTINCT ELSE EXISTS FOR FROM HAVING IN INTERSECT IS LIKE NOT NULL
    ON OR ROW ROWS SELECT THEN UNION WHERE WITH
"""
_KEYWORDS = {
    **SYMBOLS,
    **{name: TokenType[name] for name in _RESERVED_KEYWORDS.split()},
    "^=": TokenType.NEQ,
    "||": TokenType.DPIPE,
    ":": TokenType.COLON,
    "@": TokenType.PARAMETER,
    **dict.fromkeys(("(+)", "( +)", "(+ )", "( + )"), TokenType.JOIN_MARKER),
    "AS": TokenType.ALIAS,
    "MINUS": TokenType.EXCEPT,
    "UNIQUE": TokenType.DISTINCT,
    "GROUP BY": TokenType.GROUP_BY,
    "ORDER BY": TokenType.ORDER_BY,
    "ORDER SIBLINGS BY": TokenType.ORDER_SIBLINGS_BY,
    "PARTITION BY": TokenType.PARTITION_BY,
    "CONNECT BY": TokenType.CONNECT_BY,
    "START WITH": TokenType.START_WITH,
    "GROUPING SETS": TokenType.GROUPING_SETS,
}


def _unexpected(token: Token) -> SqlParityError:
    if token.token_type is TokenType.UNKNOWN:
        return ora(_STRAY_SYMBOLS.get(token.text, 911), token, token.text)
    return ora(933, token, f"at {token.text}")


LEXICON = Lexicon(_PATTERN, _KEYWORDS, _unexpected)


def read_tokens(text: str) -> list[Token]:
    """Return the tokens of one statement."""
    try:
        tokens = tokenize(text, LEXICON)
    except EngineError:
        if clause := _HAS_OWN_SYMBOLS.search(text):
            raise NotModelledError(clause[0].upper()) from None
        raise
    for index, token in enumerate(tokens):
        if token.token_type is TokenType.HEX_STRING:
            tokens[index] = token_like(token, TokenType.STRING, token.text[3:-2])
        elif is_name(token) and len(token.text.encode(errors="replace")) > _MAX_NAME_BYTES:
            raise ora(972, token)
    return tokens


def is_name(token: Token) -> bool:
    """Tell whether a token is a quoted name, or a word that is no keyword of queries."""
    return token.token_type in (TokenType.VAR, TokenType.IDENTIFIER)


def stored_name(token: Token) -> str:
    """Return a name as Oracle stores it."""
    return token.text if token.token_type is TokenType.IDENTIFIER else token.text.upper()
