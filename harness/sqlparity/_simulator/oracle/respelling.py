"""Oracle's special forms, respelt so that a neutral parser keeps all that they say.

Most become calls whose names start with `#`, which no unquoted name can. So `DATE '2024-01-31'` is
parsed as `#DATE('2024-01-31')`, and `CAST(x AS NUMBER(5))` as `#CAST(x, 'NUMBER ( 5 )')`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common.tokens import Cursor, place_of, token_like, word
from sqlparity._simulator.oracle import words
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.lexicon import LEXICON, is_name, stored_name

Tokens = list[Token]

_FIELDS = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
_NILADIC = (
    *("ROWNUM", "LEVEL", "CONNECT_BY_ISLEAF", "SYSDATE", "SYSTIMESTAMP", "CURRENT_DATE"),
    *("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "BINARY_DOUBLE_NAN", "BINARY_DOUBLE_INFINITY"),
    *("BINARY_FLOAT_NAN", "BINARY_FLOAT_INFINITY"),
)
_MODELLED_SYS_FUNCTIONS = ("SYS_CONNECT_BY_PATH", "SYS_EXTRACT_UTC", "SYS_GUID")
# These are not reserved, so each is a keyword only before one of the words beside it.
_KEYWORD_BEFORE = {
    **dict.fromkeys(("LEFT", "RIGHT", "FULL"), ("JOIN", "OUTER")),
    **dict.fromkeys(("OUTER", "CROSS"), ("JOIN", "APPLY")),
    **dict.fromkeys(("APPLY", "LATERAL", "USING", "OVER", "PIVOT", "ROLLUP", "CUBE"), ("(",)),
    "INNER": ("JOIN",),
    "NATURAL": ("JOIN", "INNER", "LEFT", "RIGHT", "FULL"),
    "UNPIVOT": ("(", "INCLUDE", "EXCLUDE"),
}
_NEVER_AFTER_A_KEYWORD = (",", ")", ".", "=", "FROM", "AS", "WHERE")
_BEFORE_AN_OPERAND = (
    *("", "(", ",", ".", "+", "-", "*", "/", "||", "=", "<", ">", "<=", ">=", "<>", "!=", "AS"),
    *("SELECT", "WHERE", "AND", "OR", "ORDER BY", "GROUP BY", "PARTITION BY", "WHEN", "THEN"),
)


def respelt(tokens: Sequence[Token]) -> Tokens:
    """Return the tokens of a query or an expression, ready for the parser."""
    cursor, out = Cursor(tokens, LEXICON), Tokens()
    while not cursor.is_done:
        token = cursor.take()
        text = word(token)
        if text in _FORMS and _FORMS[text](token, cursor, out):
            continue
        if token.token_type is TokenType.VAR and cursor.peek() == "(":
            _refuse_unmodelled_function(token)
        if token.token_type is TokenType.NUMBER and text[-1] in "DF":
            out += _call(token, f"#BINARY {text[-1]}", _text(token, text[:-1]))
        elif token.token_type is TokenType.JOIN_MARKER:
            out += _call(token, "#OUTER", _pop_column(token, out))
        elif text in _KEYWORD_BEFORE and cursor.peek() in _KEYWORD_BEFORE[text]:
            out.append(token_like(token, TokenType[text], text))
        else:
            out.append(token)
    return out


def _refuse_unmodelled_function(token: Token) -> None:
    name = word(token)
    is_builtin = name.startswith(words.UNMODELLED_FUNCTION_PREFIXES)
    if name in words.UNMODELLED_FUNCTIONS or (is_builtin and name not in _MODELLED_SYS_FUNCTIONS):
        raise NotModelledError(f"the function {name}", place_of(token))


def _call(at: Token, name: str, *arguments: Tokens) -> Tokens:
    tokens = [token_like(at, TokenType.VAR, name), token_like(at, TokenType.L_PAREN, "(")]
    for number, argument in enumerate(arguments):
        tokens += [token_like(at, TokenType.COMMA, ","), *argument] if number else argument
    return [*tokens, token_like(at, TokenType.R_PAREN, ")")]


def _text(at: Token, text: str) -> Tokens:
    return [token_like(at, TokenType.STRING, text)]


def _last(out: Tokens, back: int = 1) -> str:
    return (word(out[-back]) or "'") if len(out) >= back else ""


def _pop_column(at: Token, out: Tokens) -> Tokens:
    if not out or not is_name(out[-1]):
        raise ora(936, at, "(+) must follow a column")
    size = 3 if _last(out, 2) == "." else 1
    column, out[-size:] = out[-size:], []
    return column


def _opening(out: Tokens) -> int:
    """Return the index of the `(` that the last token closes."""
    depth = 0
    for index in reversed(range(len(out))):
        depth += (word(out[index]) == ")") - (word(out[index]) == "(")
        if depth == 0:
            return index
    return 0


def _mark_call(out: Tokens, mark: str) -> None:
    """Add words to the name of the call that has just ended."""
    index = max(_opening(out) - 1, 0)
    out[index] = token_like(out[index], TokenType.VAR, f"{out[index].text} {mark}")


def _keyword(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if word(token) == "END":
        is_keyword = _last(out) not in _BEFORE_AN_OPERAND
    else:
        is_keyword = _last(out) not in (".", "AS") and cursor.peek() not in _NEVER_AFTER_A_KEYWORD
    if is_keyword:
        out.append(token_like(token, TokenType[word(token)], token.text))
    return is_keyword


def _join(token: Token, cursor: Cursor, out: Tokens) -> bool:
    """Name the kind of a bare `JOIN`, which the parser would not tell from a comma."""
    if _last(out) not in ("INNER", "OUTER", "CROSS", "LEFT", "RIGHT", "FULL", *_BEFORE_AN_OPERAND):
        out.append(token_like(token, TokenType.INNER, "INNER"))
    return _keyword(token, cursor, out)


def _infix_keyword(token: Token, cursor: Cursor, out: Tokens) -> bool:
    follows_an_operand = _last(out) not in _BEFORE_AN_OPERAND or _last(out, 2) == "OVER"
    return follows_an_operand and _keyword(token, cursor, out)


def _some(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if cursor.peek() != "(":
        return False
    quantifier = "ALL" if word(token) == "ALL" else "ANY"
    if _last(out) in ("UNION", "SELECT", "(", "INTERSECT", "MINUS"):
        return False
    if cursor.peek(1) in ("SELECT", "WITH"):
        out.append(token_like(token, TokenType[quantifier], quantifier))
    else:
        out.append(token_like(token, TokenType.VAR, f"#{quantifier}"))
    return True


def _niladic(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if _last(out) in (".", "AS"):
        return False
    if cursor.peek() == "(":
        raise NotModelledError(f"{word(token)} with a precision", place_of(token))
    out += _call(token, f"#{word(token)}")
    return True


def _rowid(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if _last(out) == "AS":
        return False
    table = ""
    if _last(out) == "." and _last(out, 2):
        table = stored_name(out[-2])
        del out[-2:]
    out += _call(token, "#ROWID", _text(token, table))
    return True


def _bind(token: Token, cursor: Cursor, out: Tokens) -> bool:
    name = cursor.take()
    if not (is_name(name) or word(name).isdigit()) or word(name) in words.RESERVED:
        raise ora(1745, name, name.text)
    out += _call(token, "#BIND", _text(token, name.text))
    return True


def _datetime_literal(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if cursor.is_done or cursor.token.token_type is not TokenType.STRING:
        return False
    arguments = [[cursor.take()]]
    if word(token) == "INTERVAL":
        fields = _interval_field(token, cursor)
        if cursor.accept("TO"):
            fields += " TO " + _interval_field(token, cursor)
        arguments.append(_text(token, fields))
    out += _call(token, f"#{word(token)}", *arguments)
    return True


def _interval_field(at: Token, cursor: Cursor) -> str:
    if cursor.peek() not in _FIELDS:
        raise ora(30089, at)
    field = word(cursor.take())
    if cursor.peek() == "(":
        field += f"({''.join(map(word, cursor.parenthesised()))})"
    return field


def _cast(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if cursor.peek() != "(":
        return False
    inside = Cursor(cursor.parenthesised(), LEXICON)
    operand = respelt(inside.until("AS"))
    if not operand or not inside.accept("AS"):
        raise ora(905, token, "CAST needs AS")
    spelling = " ".join(map(word, inside.until(",")))
    if not inside.is_done:
        raise NotModelledError("CAST with a format", place_of(token))
    out += _call(token, "#CAST", operand, _text(token, spelling))
    return True


def _extract(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if cursor.peek() != "(":
        return False
    inside = Cursor(cursor.parenthesised(), LEXICON)
    field = word(inside.take())
    if inside.peek() != "FROM" or field.startswith("TIMEZONE_"):
        raise NotModelledError("EXTRACT of XML or of a time zone", place_of(token))
    if field not in _FIELDS:
        raise ora(907, token, f"EXTRACT has no field {field}")
    inside.take()
    out += _call(token, "#EXTRACT", _text(token, field), respelt(inside.until()))
    return True


def _trim(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if cursor.peek() != "(":
        return False
    inside = Cursor(cursor.parenthesised(), LEXICON)
    side = word(inside.take()) if inside.peek() in ("LEADING", "TRAILING", "BOTH") else "BOTH"
    character, source = Tokens(), respelt(inside.until("FROM", ","))
    if inside.accept("FROM"):
        character, source = source, respelt(inside.until(","))
    if not inside.is_done:
        raise ora(907, inside.token, "TRIM takes no list of arguments")
    out += _call(token, "#TRIM", _text(token, side), character or _text(token, " "), source)
    return True


def _package_member(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if _last(out) == "DBMS_RANDOM" and cursor.accept("VALUE"):
        name = token_like(out.pop(), TokenType.VAR, "#RANDOM")
        out += [name] if cursor.peek() == "(" else _call(name, name.text)
        return True
    if cursor.peek(1) == "(" or _last(out).startswith(("DBMS_", "UTL_")):
        raise NotModelledError(f"{_last(out)}.{cursor.peek()}", place_of(token))
    return False


def _hierarchical_operator(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if _last(out) in ("AS", "."):
        return False
    operand = [] if cursor.peek() == "(" else [cursor.take()]
    while cursor.peek() == ".":
        operand += [cursor.take(), cursor.take()]
    if cursor.peek() == "(":
        operand += [cursor.take(), *cursor.until(), cursor.take()]
    out += _call(token, f"#{word(token)}", respelt(operand))
    return True


def _null_treatment(token: Token, cursor: Cursor, out: Tokens) -> bool:
    if not cursor.accept("NULLS"):
        return False
    if cursor.peek() == ")":
        out.append(cursor.take())
    if word(token) == "IGNORE":
        _mark_call(out, "IGNORE NULLS")
    return True


def _keep(token: Token, cursor: Cursor, out: Tokens) -> bool:
    """Put `KEEP FIRST` in the function's name, and its order in `WITHIN GROUP`."""
    if _last(out) != ")" or cursor.peek(2) not in ("FIRST", "LAST"):
        return False
    cursor.expect("(", "DENSE_RANK")
    _mark_call(out, f"KEEP {word(cursor.take())}")
    out += [token_like(token, TokenType.VAR, "WITHIN"), *_call(token, "GROUP")[:-1]]
    return True


def _on_overflow_error(token: Token, cursor: Cursor, out: Tokens) -> bool:
    return cursor.accept("OVERFLOW", "ERROR")


def _row_limit(token: Token, cursor: Cursor, out: Tokens) -> bool:
    """Give `LIMIT #LIMIT(offset, count, 'ONLY')`, or with 'TIES', or 'ALL' for no `FETCH`."""
    is_offset = word(token) == "OFFSET"
    if _last(out) in _BEFORE_AN_OPERAND or not _starts_a_row_limit(is_offset, cursor):
        return False
    offset, count = ([token_like(token, TokenType.NUMBER, digit)] for digit in "01")
    ending = "ALL"
    if is_offset:
        offset = _row_count(cursor)
    if not is_offset or cursor.accept("FETCH"):
        cursor.take()
        count = _row_count(cursor) or count
        ending = "TIES" if cursor.accept("WITH", "TIES") else "ONLY"
        if ending == "ONLY" and not cursor.accept("ONLY"):
            raise ora(905, token, "FETCH ends in ONLY or WITH TIES")
    if cursor.peek() not in ("", ")"):
        raise ora(933, cursor.token, f"at {cursor.token.text}")
    out.append(token_like(token, TokenType.LIMIT, "LIMIT"))
    out += _call(token, "#LIMIT", offset, count, _text(token, ending))
    return True


def _starts_a_row_limit(is_offset: bool, cursor: Cursor) -> bool:
    if is_offset:
        return not cursor.is_done and cursor.peek() not in _NEVER_AFTER_A_KEYWORD
    return cursor.peek() in ("FIRST", "NEXT")


def _row_count(cursor: Cursor) -> Tokens:
    count = cursor.until("ROW", "ROWS", "PERCENT")
    if cursor.peek() == "PERCENT":
        raise NotModelledError("FETCH with PERCENT", place_of(cursor.token))
    if not (cursor.accept("ROW") or cursor.accept("ROWS")):
        raise ora(905, cursor.token, "ROWS must follow the number of rows")
    return respelt(count)


def _search_or_cycle(token: Token, cursor: Cursor, out: Tokens) -> bool:
    """Make the clause a CTE of its own, after the one that it belongs to.

    It becomes `, #CYCLE AS (SELECT mark, 'Y', 'N' FROM #CYCLE ORDER BY columns)`.
    """
    if _last(out) != ")" or _last(out, len(out) - _opening(out) + 1) != "AS":
        return False
    name = f"#{word(token)}"
    if word(token) == "SEARCH":
        name += f" {word(cursor.take())}"
        cursor.expect("FIRST", "BY")
    columns = cursor.until("SET")
    cursor.expect("SET")
    comma, items = token_like(token, TokenType.COMMA, ","), [cursor.take()]
    for keyword in ("TO", "DEFAULT") if word(token) == "CYCLE" else ():
        cursor.expect(keyword)
        items += [comma, cursor.take()]
    head, opening, closing = _call(token, name)
    out += [comma, head, token_like(token, TokenType.ALIAS, "AS"), opening]
    out += [token_like(token, TokenType.SELECT, "SELECT"), *items]
    out += [token_like(token, TokenType.FROM, "FROM"), head]
    out += [token_like(token, TokenType.ORDER_BY, "ORDER BY"), *columns, closing]
    return True


def _order_siblings(token: Token, cursor: Cursor, out: Tokens) -> bool:
    out += [token_like(token, TokenType.ORDER_BY, "ORDER BY"), *_call(token, "#SIBLINGS")]
    out.append(token_like(token, TokenType.COMMA, ","))
    return True


def _newer_or_foreign(token: Token, cursor: Cursor, out: Tokens) -> bool:
    """Reject words that the parser would take for an alias, or not expect at all."""
    text, following = word(token), cursor.peek()
    if text == "RECURSIVE" and _last(out) == "WITH" and following not in ("AS", "("):
        raise ora(905, token, "WITH takes no RECURSIVE")
    if text == "EXCEPT" and following in ("SELECT", "ALL", "DISTINCT", "("):
        raise ora(933, token, "19c has MINUS, not EXCEPT")
    if text == "OVER" and _last(out) == ")" and following not in ("(", *_NEVER_AFTER_A_KEYWORD):
        raise ora(906, token, "19c has no named windows")
    if text == "FILTER" and (following, cursor.peek(1)) == ("(", "WHERE"):
        raise ora(923, token, "19c has no FILTER")
    return False


_FORMS: dict[str, Callable[[Token, Cursor, Tokens], bool]] = {
    **dict.fromkeys(("CASE", "WHEN", "END"), _keyword),
    **dict.fromkeys(("ESCAPE", "RANGE"), _infix_keyword),
    **dict.fromkeys(("ANY", "SOME", "ALL"), _some),
    **dict.fromkeys(_NILADIC, _niladic),
    **dict.fromkeys(("DATE", "TIMESTAMP", "INTERVAL"), _datetime_literal),
    **dict.fromkeys(("PRIOR", "CONNECT_BY_ROOT"), _hierarchical_operator),
    **dict.fromkeys(("IGNORE", "RESPECT"), _null_treatment),
    **dict.fromkeys(("OFFSET", "FETCH"), _row_limit),
    **dict.fromkeys(("SEARCH", "CYCLE"), _search_or_cycle),
    **dict.fromkeys(("RECURSIVE", "EXCEPT", "FILTER", "OVER"), _newer_or_foreign),
    ":": _bind,
    ".": _package_member,
    "ROWID": _rowid,
    "CAST": _cast,
    "EXTRACT": _extract,
    "TRIM": _trim,
    "JOIN": _join,
    "KEEP": _keep,
    "ORDER SIBLINGS BY": _order_siblings,
    "ON": _on_overflow_error,
}
