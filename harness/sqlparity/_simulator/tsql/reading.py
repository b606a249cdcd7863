"""From the tokens of a query, change or expression to a tree that says what was written.

T-SQL's irregular forms are first respelt as ordinary calls, which sqlglot's neutral parser reads.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common.syntax import Node, Precedence, parse
from sqlparity._simulator.common.tokens import Cursor, place_of, token_like, word
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.grammar import check_grammar, take_name
from sqlparity._simulator.tsql.vocabulary import LEXICON, RESERVED, unexpected, words

# From "Operator precedence": the bitwise operators are level with addition.
_BINDING: Precedence = {
    exp.Collate: 3,
    **dict.fromkeys((exp.Mul, exp.Div, exp.Mod), 2),
    **dict.fromkeys((exp.Add, exp.Sub, exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseXor), 1),
}
_SOFT_KEYWORDS = words(
    "WITHIN GROUP CURRENT UNBOUNDED PRECEDING FOLLOWING TIES ONLY MATCHED BY SOURCE TARGET"
)
_RESERVED_FUNCTIONS = words("LEFT RIGHT COALESCE NULLIF CONVERT TRY_CONVERT")
_TAKE_ALL = words("COUNT COUNT_BIG SUM AVG MIN MAX STDEV STDEVP VAR VARP")
_TAKE_A_DATE_PART = words("DATEADD DATEDIFF DATEDIFF_BIG DATENAME DATEPART")
_RESERVED_IN_PHRASES = {("WITHIN", "GROUP"), ("MATCHED", "BY")}
_LOCK_HINTS = words("""
    NOLOCK READUNCOMMITTED READCOMMITTED REPEATABLEREAD SERIALIZABLE HOLDLOCK ROWLOCK PAGLOCK
    TABLOCK TABLOCKX UPDLOCK XLOCK
""")
_VALUE_ENDS = (
    *(TokenType.VAR, TokenType.IDENTIFIER, TokenType.NUMBER, TokenType.R_PAREN, TokenType.END),
    *(TokenType.STRING, TokenType.NATIONAL_STRING, TokenType.NULL, TokenType.ALIAS),
)
_UNITS = {"ROW": TokenType.ROW, "ROWS": TokenType.ROWS, "RANGE": TokenType.RANGE}
# The tokens that may need respelling or be out of place; '' is anything quoted.
_IRREGULAR = {
    *(RESERVED - LEXICON.keywords.keys()),
    *_UNITS,
    *words("( OFFSET FETCH WITH NEXT FOR LEFT RIGHT ROLLUP CUBE APPLY USING OUTPUT"),
    "",
}


def read(tokens: Sequence[Token]) -> Node:
    """Parse a query, a change or an expression."""
    regular = _Respeller(tokens).respell()
    check_grammar(regular)
    return parse(regular, LEXICON, _SOFT_KEYWORDS, _BINDING)


def take_type(cursor: Cursor) -> Token:
    """Take the name of a type, and return it as one string token such as `decimal(9,2)`."""
    first = cursor.take()
    spelling = first.text
    while cursor.peek() in ("PRECISION", "VARYING", "CHAR", "CHARACTER"):
        spelling += " " + cursor.take().text
    if cursor.peek() == "(":
        sizes = " ".join(token.text for token in cursor.parenthesised())
        spelling += f"({sizes.replace(' , ', ',')})"
    return token_like(first, TokenType.STRING, spelling.lower())


class _Respeller:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._cursor = Cursor(tokens, LEXICON)
        self._out: list[Token] = []

    def respell(self) -> list[Token]:
        self._level(self._cursor)
        self._cursor.expect_end()
        return self._out

    def _level(self, cursor: Cursor, *stops: str) -> None:
        """Respell up to a stop or the `)` that closes this level."""
        is_sorted = False
        while not cursor.is_done and (current := cursor.peek()) != ")" and current not in stops:
            is_sorted = is_sorted or current == "ORDER BY"
            if current not in _IRREGULAR:
                self._out.append(cursor.take())
            elif current == "(":
                self._parenthesised(cursor)
            elif current == "OFFSET" and is_sorted and self._ends_sort_key():
                self._paging(cursor)
            elif current == "FETCH":
                raise reject(153, "FETCH needs ORDER BY and OFFSET before it", cursor.token)
            elif current == "WITH" and cursor.peek(1) == "(":
                _skip_table_hints(cursor)
            else:
                self._out += self._word(cursor)

    def _before(self) -> str:
        return word(self._out[-1]) if self._out else ""

    def _ends_sort_key(self) -> bool:
        return self._out[-1].token_type in _VALUE_ENDS or self._before() in ("ASC", "DESC")

    def _keep(self, cursor: Cursor, expected: str, token_type: TokenType | None = None) -> None:
        token = cursor.token
        cursor.expect(expected)
        self._out.append(token_like(token, token_type, token.text) if token_type else token)

    def _parenthesised(self, cursor: Cursor) -> None:
        owner = self._before()
        self._keep(cursor, "(")
        if owner in ("CAST", "TRY_CAST"):
            self._level(cursor, "AS", ",")
            self._keep(cursor, "AS", TokenType.COMMA)
            self._out[-1].text = ","
            self._out.append(take_type(cursor))
        elif owner in ("CONVERT", "TRY_CONVERT"):
            self._out.append(take_type(cursor))
            self._level(cursor)
        elif owner in _TAKE_A_DATE_PART and cursor.peek(1) == ",":
            self._out.append(_date_part(cursor.take()))
            self._level(cursor)
        elif owner == "TRIM":
            self._trim(cursor)
        else:
            if owner in _TAKE_ALL:
                cursor.accept("ALL")
            self._level(cursor)
        self._keep(cursor, ")")

    def _trim(self, cursor: Cursor) -> None:
        self._level(cursor, "FROM", ",")
        if cursor.peek() == ",":
            raise reject(174, "TRIM takes 1 argument", cursor.token)
        if cursor.peek() == "FROM":
            self._out.append(token_like(cursor.take(), TokenType.COMMA, ","))
            self._level(cursor, ",")

    def _paging(self, cursor: Cursor) -> None:
        self._keep(cursor, "OFFSET", TokenType.OFFSET)
        self._row_count(cursor)
        if cursor.peek() == "FETCH":
            self._keep(cursor, "FETCH")
            self._keep(cursor, "FIRST" if cursor.peek() == "FIRST" else "NEXT", TokenType.NEXT)
            self._row_count(cursor)
            self._keep(cursor, "ONLY")

    def _row_count(self, cursor: Cursor) -> None:
        if cursor.peek() in ("ROW", "ROWS"):
            raise cursor.unexpected()
        self._out.append(token_like(cursor.token, TokenType.L_PAREN, "("))
        self._level(cursor, "ROW", "ROWS")
        self._out.append(token_like(cursor.token, TokenType.R_PAREN, ")"))
        self._keep(cursor, "ROW" if cursor.peek() == "ROW" else "ROWS", TokenType.ROWS)

    def _word(self, cursor: Cursor) -> Iterator[Token]:
        if cursor.accept("NEXT", "VALUE", "FOR"):
            name = take_name(cursor)
            yield from _call(name, "NEXT VALUE FOR", token_like(name, TokenType.STRING, name.text))
            return
        token, current = cursor.token, cursor.peek()
        cursor.take()
        if current == "CURRENT_TIMESTAMP":
            yield from _call(token, "GETDATE")
        elif token_type := self._type_in_context(token, cursor):
            yield token_like(token, token_type, token.text)
        elif self._is_misplaced(token, cursor):
            raise unexpected(token)
        else:
            yield token

    def _type_in_context(self, token: Token, cursor: Cursor) -> TokenType | None:
        before, current, following = self._before(), word(token), cursor.peek()
        if token.token_type is TokenType.STRING:
            is_alias = bool(self._out) and self._out[-1].token_type in _VALUE_ENDS
            follows_top = before == "TIES" or "TOP" in map(word, self._out[-4:-1])
            return TokenType.IDENTIFIER if is_alias and not follows_top else None
        if current in _RESERVED_FUNCTIONS and following == "(":
            return TokenType.VAR
        if current in ("ROLLUP", "CUBE") and (following == "(" or before == "WITH"):
            return TokenType[current]
        if current == "APPLY" and before in ("CROSS", "OUTER"):
            return TokenType.APPLY
        if current == "USING" and any(word(seen) == "MERGE" for seen in self._out):
            return TokenType.USING
        starts_frame = following in ("BETWEEN", "UNBOUNDED", "CURRENT") or (
            cursor.peek(1) in ("PRECEDING", "FOLLOWING")
        )
        if current in _UNITS and (before == "CURRENT" or starts_frame):
            return _UNITS[current]
        return None

    def _is_misplaced(self, token: Token, cursor: Cursor) -> bool:
        current = word(token)
        if current == "OUTPUT" and cursor.peek() in ("INSERTED", "DELETED"):
            return True
        if current == "FOR":
            return cursor.peek(1) not in ("IN", ".")
        is_phrase = (self._before(), current) in _RESERVED_IN_PHRASES or (
            (current, cursor.peek()) == ("CURRENT", "ROW")
        )
        return token.token_type is TokenType.VAR and current in RESERVED and not is_phrase


def _date_part(token: Token) -> Token:
    """Left as a name, `day` would be taken for a column."""
    if token.token_type not in (TokenType.VAR, TokenType.IDENTIFIER) or token.text[:1] == "@":
        raise reject(1023, "a date part is a bare word", token)
    return token_like(token, TokenType.STRING, token.text.lower())


def _call(place: Token, name: str, *arguments: Token) -> Iterator[Token]:
    yield token_like(place, TokenType.VAR, name)
    yield token_like(place, TokenType.L_PAREN, "(")
    yield from arguments
    yield token_like(place, TokenType.R_PAREN, ")")


def _skip_table_hints(cursor: Cursor) -> None:
    """Locks make no difference to a lone session."""
    cursor.expect("WITH")
    for hint in cursor.items():
        if hint.peek() not in _LOCK_HINTS:
            raise NotModelledError(f"the table hint {hint.peek()}", place_of(hint.token))
