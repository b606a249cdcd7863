"""Oracle 19c as a `Model`: its statements, and the helper functions that they call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import NotModelledError
from sqlparity._core.sessions import Destination
from sqlparity._simulator.common import changes, queries
from sqlparity._simulator.common.model import Action, BindTypes
from sqlparity._simulator.common.scopes import Context
from sqlparity._simulator.common.tokens import Cursor, word
from sqlparity._simulator.oracle import definitions, errors, literals, modifications
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.lexicon import LEXICON, read_tokens
from sqlparity._simulator.oracle.parsing import parse, take_name, take_table_name
from sqlparity._simulator.oracle.rules import DUAL, OracleRules
from sqlparity._simulator.oracle.storage import Catalog, Column
from sqlparity._simulator.oracle.types import Kind, Query, Scope, Type, Value
from sqlparity._simulator.oracle.words import OTHER_STATEMENT

_RULES = OracleRules()
_DEFINITIONS: dict[str, Callable[[Cursor, Scope], definitions.Outcome]] = {
    "CREATE": definitions.create,
    "ALTER": definitions.alter,
    "DROP": definitions.drop,
    "TRUNCATE": definitions.truncate,
}
_MODIFICATIONS: dict[str, Callable[[Cursor, Scope], list[str]]] = {
    "INSERT": modifications.insert,
    "UPDATE": modifications.update,
    "DELETE": modifications.delete,
    "MERGE": modifications.merge,
}
# Latin, Greek and Cyrillic, where Oracle's mapping of case is taken to be Unicode's simple one.
_FIRST_LETTER_BEYOND_ASCII, _LAST_CYRILLIC_LETTER = 0xC0, 0x45F


class OracleModel:
    """The `Model` of Oracle Database 19c, in AL32UTF8 with the settings that the adapter pins."""

    explain = staticmethod(errors.explain)

    def library(self) -> str:
        return _library()

    def translate(self, text: str, binds: BindTypes, catalog: Catalog) -> Sequence[Action[Type]]:
        tokens = _statement_tokens(text)
        cursor, first = Cursor(tokens, LEXICON), word(tokens[0])
        if first in _DEFINITIONS:
            if bind := next((t for t in tokens if t.token_type is TokenType.COLON), None):
                raise ora(1027, bind)
            cursor.take()
            return [Action(*_DEFINITIONS[first](cursor, _scope(catalog, ())))]
        scope = _scope(catalog, binds)
        if first in _MODIFICATIONS:
            cursor.take()
            return [Action(sql) for sql in _MODIFICATIONS[first](cursor, scope.inner())]
        if first not in ("SELECT", "WITH", "("):
            raise ora(900, tokens[0])
        return [_answer(queries.query(parse(tokens), scope))]

    def plan_load(
        self, destination: Destination, staging: Destination, catalog: Catalog
    ) -> Sequence[Action[Type]]:
        scope = _scope(catalog, ())
        name = take_table_name(_cursor(destination.table))
        table = changes.target_table(name, scope)
        names = [take_name(_cursor(column)) for column in destination.columns]
        sent = [literals.sent(*pair) for pair in zip(staging.columns, staging.types, strict=True)]
        cells = ", ".join(f"{value.sql} AS c{n}" for n, value in enumerate(sent, 1))
        given = tuple(Column("", value.type, f"c{n}") for n, value in enumerate(sent, 1))
        rows = Query(f"SELECT {cells} FROM {staging.table}", given)
        columns = modifications.columns_to_write(table, names, scope)
        sql = modifications.insert_rows(table, columns, rows, name, scope)
        return [Action(sql), Action(f"ANALYZE {table.sql}")]


def _cursor(text: str) -> Cursor:
    return Cursor(read_tokens(text), LEXICON)


def _statement_tokens(text: str) -> list[Token]:
    # This comes first because PL/SQL has symbols that are mistakes in SQL.
    if other := OTHER_STATEMENT.match(text):
        raise NotModelledError(f"the statement {' '.join(other[1].upper().split())}")
    tokens = read_tokens(text)
    if not tokens:
        raise ora(900)
    return tokens


def _scope(catalog: Catalog, binds: BindTypes) -> Scope:
    sent = {name.upper(): literals.sent(f":{name}", sql_type) for name, sql_type in binds}
    scope = Scope(Context(_RULES, catalog, sent))
    if catalog.get(DUAL.key) is None:
        scope.common_tables[DUAL.key] = DUAL
    return scope


def _answer(rows: Query) -> Action[Type]:
    cells = [_presented(Value(f"q.{column.sql}", column.type)) for column in rows.columns]
    names = tuple(column.name for column in rows.columns)
    return Action(f"SELECT {', '.join(cells)} FROM ({rows.sql}) q", columns=names)


def _presented(value: Value) -> str:
    """Return a column as the driver would give it."""
    match value.type.kind:
        case Kind.MONTHS | Kind.ROWID:
            raise NotModelledError(f"fetching a value of the type {value.type.kind.value}")
        case Kind.NUMBER:
            return f"trim_scale({value.sql})"
        case Kind.FLOAT:
            return f"{value.sql}::float8"
    return value.sql


@cache
def _library() -> str:
    files = sorted(Path(__file__).with_name("library").glob("*.sql"))
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    letters = map(chr, range(_FIRST_LETTER_BEYOND_ASCII, _LAST_CYRILLIC_LETTER + 1))
    small = [c for c in letters if c.upper() != c and c.upper().lower() == c]
    capitals = [letter.upper() for letter in small]
    regular = {*small, *capitals, "ß"}
    others = (c for c in map(chr, range(0x80, 0x10000)) if c.swapcase() != c and c not in regular)
    return (
        text.replace("{small_letters}", "".join(small))
        .replace("{capital_letters}", "".join(capitals))
        .replace("{irregular_letters}", f"[{''.join(others)}]")
    )


MODEL = OracleModel()
