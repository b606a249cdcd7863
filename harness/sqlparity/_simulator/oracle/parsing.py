"""From tokens to a tree, for a query or an expression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._simulator.common import syntax
from sqlparity._simulator.common.syntax import Node
from sqlparity._simulator.common.tokens import Cursor, token_like, word
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.grammar import check_grammar, refuse_unmodelled, syntax_error
from sqlparity._simulator.oracle.lexicon import LEXICON, is_name
from sqlparity._simulator.oracle.respelling import respelt
from sqlparity._simulator.oracle.words import RESERVED

ADDED_COLUMNS = "search and cycle clauses"
SIBLING_ORDER = "order siblings by"

_SELECT_ALL_FROM = ((TokenType.SELECT, "SELECT"), (TokenType.STAR, "*"), (TokenType.FROM, "FROM"))
_SET_ASIDE = ("#CYCLE", "#SEARCH", "#SIBLINGS", "#ROWNUM", "#OUTER")
_SOFT_KEYWORDS = frozenset(
    ("NULLS", "FIRST", "LAST", "WITHIN", "GROUP", "UNBOUNDED", "PRECEDING", "FOLLOWING")
) | {"CURRENT", "NOCYCLE", "INCLUDE", "EXCLUDE"}
# sqlrf/About-SQL-Operators.html: concatenation ranks with addition.
_BINDING: syntax.Precedence = {exp.Mul: 2, exp.Div: 2, exp.Add: 1, exp.Sub: 1, exp.DPipe: 1}
# sqlglot's neutral dialect, with two of Oracle's habits set on an instance of our own.
_DIALECT = Dialect()
vars(_DIALECT).update(
    NULL_ORDERING="nulls_are_large", INTERSECT_BINDS_TIGHTER_THAN_UNION_AND_EXCEPT=False
)


def parse(tokens: Sequence[Token]) -> Node:
    """Parse a query or an expression."""
    if not tokens:
        raise ora(936)
    refuse_unmodelled(tokens)
    plain = respelt(tokens)
    check_grammar(plain)
    lexicon = replace(LEXICON, unexpected=partial(syntax_error, plain))
    tree = syntax.parse(_start_with_split(plain), lexicon, _SOFT_KEYWORDS, _BINDING, _DIALECT)
    if any(token.text.startswith(_SET_ASIDE) for token in plain):
        _set_aside(tree)
    return tree


def _start_with_split(tokens: Sequence[Token]) -> list[Token]:
    split = []
    for token in tokens:
        if token.token_type is TokenType.START_WITH:
            split.append(token_like(token, TokenType.BEGIN, "START"))
            token = token_like(token, TokenType.WITH, "WITH")
        split.append(token)
    return split


def parse_table(tokens: Sequence[Token]) -> Node:
    """Parse a table or a subquery, with its alias."""
    if not tokens:
        raise ora(903)
    opening = [token_like(tokens[0], kind, text) for kind, text in _SELECT_ALL_FROM]
    select = parse([*opening, *tokens])
    syntax.only(select, "expressions", "from_")
    table: Node = select.args["from_"].this
    return table


def _set_aside(tree: Node) -> None:
    """Move the clauses that only Oracle has to the `meta` of what they belong to.

    A select's `meta` also gets the names of its rare calls, so that most selects need no search.
    """
    for table in list(tree.find_all(exp.CTE)):
        if table.alias.startswith(_SET_ASIDE) and table.parent and table.index:
            owner = table.parent.expressions[table.index - 1]
            owner.meta.setdefault(ADDED_COLUMNS, []).append(table.pop())
    for call in list(tree.find_all(exp.Anonymous)):
        if call.name not in _SET_ASIDE or not (select := call.parent_select):
            continue
        select.meta[call.name] = True
        if call.name == "#SIBLINGS" and call.parent:
            call.parent.pop()
            select.meta[SIBLING_ORDER] = select.args["order"].pop()


def take_name(cursor: Cursor, error: int = 904) -> exp.Identifier:
    """Take the name of a column, or of something else whose absence is another `error`."""
    token = cursor.token
    if cursor.is_done or not is_name(token) or word(token) in RESERVED:
        raise ora(error, token, token.text)
    cursor.take()
    name = exp.Identifier(this=token.text, quoted=token.token_type is TokenType.IDENTIFIER)
    name.update_positions(token)
    return name


def take_table_name(cursor: Cursor) -> exp.Identifier:
    """Take the name of a table or view of the session's own schema."""
    name = take_name(cursor, 903)
    if cursor.peek() in (".", "@"):
        raise syntax.not_modelled("objects of another schema or database", name)
    return name


def take_names(cursor: Cursor) -> list[exp.Identifier]:
    """Take a list of columns in parentheses, if one comes next."""
    names = []
    for item in cursor.items() if cursor.peek() == "(" else ():
        names.append(take_name(item))
        if not item.is_done:
            raise ora(907, item.token, f"at {item.token.text}")
    return names


def call_name(node: Node | None) -> str:
    """Return the name of the function that a node calls, or '' if it is no call."""
    if not isinstance(node, exp.Anonymous):
        return ""
    return node.name if isinstance(node.this, exp.Identifier) else node.name.upper()
