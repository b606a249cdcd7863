"""What a client sends to Oracle at once: a SQL statement, or a PL/SQL block."""

from collections.abc import Iterator

from sqlparity._syntax import statements as tree
from sqlparity._syntax.oracle.definitions import Definitions
from sqlparity._syntax.oracle.errors import SYNTAX_MESSAGES, vendor_error
from sqlparity._syntax.oracle.words import UNREAD_STATEMENTS
from sqlparity._syntax.queries.statements import DEFINITIONS, QUERIES_AND_WRITES
from sqlparity._syntax.statements import Name, Statement, Unparsed
from sqlparity._syntax.tokens import TokenKind, words

_MAX_NAME_BYTES = 128
_SYMBOLS = words("( ) , . + - * / = < > : @ || <> != ^= <= >= => := << >> ..")
_STRAY_SYMBOLS = {"'": 1756, ";": 933, "|": 996}
_HAVE_OWN_SYMBOLS = ("DIMENSION", "MATCH_RECOGNIZE")
_NOT_VARIABLES = ("CURSOR", "TYPE", "SUBTYPE", "PRAGMA")
_CLOSED_BY_END = words("BEGIN CASE IF LOOP")


class Parser(Definitions):
    def statements(self) -> Iterator[Statement]:
        if self.done:
            raise vendor_error(900, SYNTAX_MESSAGES[900], None)
        if self.at("BEGIN", "DECLARE"):
            yield self.or_unparsed(self._whole_block, self.rest)
        elif self.at(*UNREAD_STATEMENTS):
            yield self.rest(0)
        else:
            # This comes last because PL/SQL has symbols that are mistakes in SQL.
            self._check_tokens()
            is_definition = self.at(*DEFINITIONS)
            statement = self.definition() if is_definition else self._query_or_write()
            self.finish()
            yield statement

    def _check_tokens(self) -> None:
        """sqlrf/Database-Object-Names-and-Qualifiers.html"""
        for token in self.tokens:
            kind, text = token.kind, token.text
            if kind is TokenKind.WORD or kind is TokenKind.QUOTED:
                if len(token.name.encode(errors="replace")) > _MAX_NAME_BYTES:
                    raise self.mistake(972, token=token)
                is_stray = text[0] == "_" or text == '""' or '"' in text[1:-1] or "\0" in text
            else:
                is_stray = kind in (TokenKind.SYMBOL, TokenKind.UNCLOSED) and text not in _SYMBOLS
            if is_stray:
                report = self.error if set(self._words) & set(_HAVE_OWN_SYMBOLS) else self.mistake
                raise report(_STRAY_SYMBOLS.get(text[-1], 911), text, token)

    def _query_or_write(self) -> tree.QueryOrWrite:
        if (verb := self.peek()) not in QUERIES_AND_WRITES:
            raise self.mistake(900)
        body = self.part(self.query_or_write)
        return tree.QueryOrWrite(body.span, verb, body)

    def _whole_block(self) -> tree.Block:
        block = self._block()
        self.take(";")
        self.finish()
        return block

    def _block(self) -> tree.Block:
        start, declarations, handlers = self.position, [], []
        declares = self.take("DECLARE")
        while declares and not self.at("BEGIN"):
            if self.at("PROCEDURE", "FUNCTION"):
                raise self.not_read("a routine that a block declares")
            declarations.append(self.or_unparsed(self._variable, self._up_to_semicolon))
            self.expect(";")
        self.expect("BEGIN")
        body = self._body()
        if self.take("EXCEPTION"):
            while self.at("WHEN"):
                handlers.append(self._handler())
        self.expect("END")
        return tree.Block(self.since(start), body, tuple(declarations), tuple(handlers))

    def _variable(self) -> tree.Variable:
        if self.at(*_NOT_VARIABLES) or self.peek(1) in ("CONSTANT", "EXCEPTION", ";"):
            raise self.not_read("this kind of declaration")
        start, name = self.position, self.name()
        declared = self.part(lambda: self.data_type(";", ":=", "DEFAULT", "NOT"))
        value = self.value() if self.take(":=", "DEFAULT") else None
        self._expect_semicolon_next()
        return tree.Variable(self.since(start), name, declared, value)

    def _handler(self) -> tree.Handler:
        start, errors = self.position, list[Name]()
        if not self.take("WHEN OTHERS"):
            while self.take("OR" if errors else "WHEN"):
                errors.append(self.name())
        self.expect("THEN")
        body = self._body()
        return tree.Handler(self.since(start), tuple(errors), body)

    def _body(self) -> tuple[Statement, ...]:
        statements = []
        while not self.at("END", "EXCEPTION", "WHEN", "ELSIF", "ELSE"):
            statements.append(self.or_unparsed(self._nested, self._up_to_semicolon))
            self.expect(";")
        return tuple(statements)

    def _nested(self) -> Statement:
        start = self.position
        statement: Statement
        if self.at("BEGIN", "DECLARE"):
            statement = self._block()
        elif self.at("IF"):
            statement = self._if()
            self.expect("END IF")
        elif self.take("WHILE"):
            condition, _, body = self.value(), self.expect("LOOP"), self._body()
            self.expect("END LOOP")
            statement = tree.While(self.since(start), condition, body)
        elif self.peek(1) == ":=":
            name, _, value = self.name(), self.advance(), self.value()
            statement = tree.Assign(self.since(start), name, value)
        else:
            statement = self._query_or_write()
        self._expect_semicolon_next()
        return statement

    def _if(self) -> tree.If:
        start = self.position
        self.expect("IF", "ELSIF")
        condition, _, body = self.value(), self.expect("THEN"), self._body()
        otherwise = (self._if(),) if self.at("ELSIF") else self._body() if self.take("ELSE") else ()
        return tree.If(self.since(start), condition, body, otherwise)

    def _expect_semicolon_next(self) -> None:
        if not self.at(";"):
            raise self.unexpected()

    def _up_to_semicolon(self, start: int) -> Unparsed:
        """Step over a statement that is not known, and over those inside it."""
        if self.at("DECLARE", ";"):
            raise self.unexpected()
        depth = 0
        while depth > 0 or not self.at(";"):
            follows_end, word = self.peek(-1) == "END", self.advance().word
            depth += (word in _CLOSED_BY_END and not follows_end) - (word == "END")
        return self.unparsed(start)
