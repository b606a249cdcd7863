"""What a client sends to Oracle at once: a SQL statement, or a PL/SQL block."""

from collections.abc import Callable, Iterator

from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import VERSIONS
from sqlparity._syntax import statements as tree
from sqlparity._syntax.oracle.definitions import DEFINING_VERBS
from sqlparity._syntax.oracle.errors import SYNTAX_MESSAGES, vendor_error
from sqlparity._syntax.oracle.scanning.directives import selected
from sqlparity._syntax.oracle.triggers import Triggers
from sqlparity._syntax.oracle.words import UNREAD_STATEMENTS
from sqlparity._syntax.procedural import SetConstraints
from sqlparity._syntax.queries.statements import QUERIES_AND_WRITES
from sqlparity._syntax.statements import Name, Statement
from sqlparity._syntax.tokens import TokenKind, words

_MAX_NAME_BYTES = 128
_SYMBOLS = words("( ) , . + - * / = < > : @ || <> != ^= <= >= => := << >> ..")
_SYMBOLS_OF_BLOCKS = words("; % $ ~=")
_STRAY_SYMBOLS = {"'": 1756, ";": 933, "|": 996}
_LOCK_MODES = (
    "ROW SHARE",
    "ROW EXCLUSIVE",
    "SHARE UPDATE",
    "SHARE ROW EXCLUSIVE",
    "SHARE",
    "EXCLUSIVE",
)
_HAVE_OWN_SYMBOLS = (
    "DIMENSION",
    "MATCH_RECOGNIZE",
    "FUNCTION",
    "PROCEDURE",
    "GRAPH_TABLE",
    "NESTED",
)


class LockTable(Statement):
    tables: tuple[Name, ...]
    mode: str


class Parser(Triggers):
    def __init__(self, source: SourceText, version: int | None = None) -> None:
        super().__init__(selected(source, version or VERSIONS[self.target][0]), version)

    def statements(self) -> Iterator[Statement]:
        if self.done:
            raise vendor_error(900, SYNTAX_MESSAGES[900], None)
        if self.in_block:
            block = self.or_all_unread(self._whole_block)
            if isinstance(block, tree.Block) and self.peek(-1) != ";":
                raise self.mistake(6550, "a block ends in a semicolon")
            yield block
        elif self.at("COMMIT", "ROLLBACK", "SAVEPOINT", "SET", "LOCK"):
            yield self.or_unparsed(self._control, self.rest)
        elif about_a_unit := self.trigger_statement() or self.unit_statement():
            yield about_a_unit
        elif self.at(*UNREAD_STATEMENTS):
            yield self.rest(0)
        else:
            # This comes last because PL/SQL has symbols that are mistakes in SQL.
            yield self.sql_statement()

    def sql_statement(self) -> Statement:
        self._check_tokens(_SYMBOLS)
        statement = self.definition() if self.at(*DEFINING_VERBS) else self._query_or_write()
        self.finish()
        return statement

    def _check_tokens(self, symbols: frozenset[str]) -> None:
        """sqlrf/Database-Object-Names-and-Qualifiers.html"""
        seen = set()
        for index, token in enumerate(self.tokens):
            kind, text, _ = token
            if text in seen:
                continue
            seen.add(text)
            if kind is TokenKind.WORD or kind is TokenKind.QUOTED:
                if len(token.name.encode(errors="replace")) > _MAX_NAME_BYTES:
                    raise self.mistake(972, token=token)
                is_stray = text[0] == "_" or text == '""' or '"' in text[1:-1] or "\0" in text
            else:
                is_stray = kind in (TokenKind.SYMBOL, TokenKind.UNCLOSED) and text not in symbols
            if is_stray and text == "[" and self._words[max(index - 2, 0)] == ".":
                raise self.not_read("an array step of JSON's dot notation", token)
            if is_stray:
                report = self.error if set(self._words) & set(_HAVE_OWN_SYMBOLS) else self.mistake
                raise report(_STRAY_SYMBOLS.get(text[-1], 911), text, token)

    def _query_or_write(self) -> tree.QueryOrWrite:
        if (verb := self.peek()) not in QUERIES_AND_WRITES:
            raise self.mistake(900)
        body = self.part(self.query_or_write)
        return tree.QueryOrWrite(body.span, verb, body)

    def _whole_block(self) -> tree.Block:
        self._check_tokens(_SYMBOLS | _SYMBOLS_OF_BLOCKS)
        block = self.block()
        self.take(";")
        self.finish()
        return block

    def _control(self) -> Statement:
        statement: Statement
        if self.at("SET CONSTRAINTS", "SET CONSTRAINT"):
            statement = self._set_constraints()
        else:
            statement = (
                self._lock_table(0) if self.take("LOCK TABLE") else self.transaction_control()
            )
        self.finish()
        return statement

    def statement_readers(self) -> dict[str, Callable[[int], Statement]]:
        return {**super().statement_readers(), "LOCK TABLE": self._lock_table}

    def _lock_table(self, start: int) -> LockTable:
        """With one session, how long it would wait makes no difference."""
        tables, _ = self.separated(self.name), self.expect("IN")
        mode, _ = self.expect(*_LOCK_MODES), self.expect("MODE")
        if self.take("NOWAIT", "WAIT") == "WAIT":
            self.integer()
        return LockTable(self.since(start), tables, mode)

    def _set_constraints(self) -> SetConstraints:
        self.expect("SET CONSTRAINTS", "SET CONSTRAINT")
        names = () if self.take("ALL") else self.separated(self.name)
        is_deferred = self.expect("DEFERRED", "IMMEDIATE") == "DEFERRED"
        return SetConstraints(self.since(0), names, is_deferred)
