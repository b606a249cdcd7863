"""A batch or a body as it is read from start to end, with the variables that it has so far."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlparity._core.errors import EngineError, NotModelledError
from sqlparity._simulator.common.model import source_of
from sqlparity._simulator.common.nodes import not_modelled
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.objects import SchemaObject, fold
from sqlparity._simulator.tsql.procedural.readings import Reading, reading_of
from sqlparity._simulator.tsql.procedural.steps.requests import Body, Code, Surroundings, Variable
from sqlparity._simulator.tsql.procedural.structure import check_structure
from sqlparity._simulator.tsql.procedural.subjects import DEFINITIONS, ROUTINES, table_created_by
from sqlparity._simulator.tsql.types import Catalog
from sqlparity._simulator.tsql.types.xml_paths import VARIABLE
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.statements import Name, Span, Statement
from sqlparity._syntax.tokens import Token, TokenKind, words
from sqlparity._syntax.tsql.errors import vendor_error
from sqlparity._syntax.tsql.lexicon import is_quoted_string
from sqlparity._syntax.tsql.parser import Parser
from sqlparity._syntax.tsql.routines import CreateFunction
from sqlparity._syntax.tsql.statements import CreateProcedure, DeclareTable, walk

_BEFORE_TABLES = words("FROM JOIN INTO INSERT UPDATE DELETE MERGE USING")
_LARGE_TYPES = words("text ntext image")
_AFTER_TARGETS = words("= += -= *= /= %= &= |= ^= OUT OUTPUT")
_BEFORE_CONDITIONS = words("WHERE AND OR NOT ON WHEN HAVING IF WHILE (")


class Batch:
    """A variable is in sight from its declaration to the end of the text, whatever is run."""

    def __init__(self, code: Code, catalog: Catalog, version: int) -> None:
        self.code, self.catalog, self.version = code, catalog, version
        is_off = ("QUOTED_IDENTIFIER", "OFF") in code.surroundings.options
        self._parser = Parser(source_of(code.text), version, quotes_strings=is_off)
        self.statements: Sequence[Statement] = tuple(self._parser.statements())
        if isinstance(code, Body):
            routine = self.statements[0]
            assert isinstance(routine, ROUTINES), "a body's text is its definition"
            self.statements = routine.body
        self._check_quotes()
        check_structure(self.statements, is_routine=isinstance(code, Body))
        self._created = {fold(table_created_by(each)) for each in walk(self.statements)} - {""}
        self.variables = {variable.name: variable for variable in code.surroundings.variables}
        if any(variable.sent for variable in self.variables.values()):
            self._copy_assigned()

    def _copy_assigned(self) -> None:
        """Judge by the words around each, since a copy too many only costs time."""
        tokens = self._parser.tokens
        for before, token, after in zip(tokens, tokens[1:], (*tokens[2:], tokens[0]), strict=False):
            variable = self.variables.get(token.text.lower())
            is_target = after.word in _AFTER_TARGETS and before.word not in _BEFORE_CONDITIONS
            if variable and variable.sent and (is_target or before.word == "INTO"):
                self.variables[variable.name] = replace(variable, is_copied=True)

    def _check_quotes(self) -> None:
        """The catalog keeps a definition's text, but not how to read its quotes."""
        for statement in walk(self.statements):
            if _is_kept_as_text(statement) and self._quotes(statement.span):
                raise not_modelled("a definition with a string in double quotes", statement)

    def _quotes(self, span: Span) -> bool:
        return self._parser.may_quote_strings and any(map(is_quoted_string, self._tokens_in(span)))

    def text_of(self, span: Span) -> str:
        return self.code.text[span.start : span.end]

    def surroundings_of(self, span: Span) -> Surroundings:
        written = [token.text for _, token in self._variables_in(span)]
        names = sorted({name.lower() for name in written + VARIABLE.findall(self.text_of(span))})
        named = tuple(self.variables[name] for name in names if name in self.variables)
        return replace(
            self.code.surroundings, variables=named, has_quoted_strings=self._quotes(span)
        )

    def reading(self, span: Span) -> Reading:
        return reading_of(self.code.text, self.surroundings_of(span), self.catalog, self.version)

    def check_variables(self, span: Span, others: Sequence[Name] = ()) -> None:
        """Reject a variable that is not declared. The `others` are a procedure's parameters."""
        starts = {name.span.start for name in others}
        for before, token in self._variables_in(span):
            if token.text.lower() not in self.variables and token.start not in starts:
                number = 1087 if before in _BEFORE_TABLES else 137
                place = self._parser.source.locate(token.start)
                raise vendor_error(number, f"the variable {token.text} is not declared", place)

    def awaits_a_table(self, span: Span) -> bool:
        """Tell whether a statement names a table that this batch or its caller is yet to create."""
        names = {fold(token.name) for token in self._tokens_in(span)}
        awaited = {name for name in names if name.startswith("#")} | (names & self._created)
        known = (entry.name for entry in self.catalog.entries if isinstance(entry, SchemaObject))
        return bool(awaited - set(map(fold, known)))

    def _tokens_in(self, span: Span) -> Sequence[Token]:
        tokens = self._parser.tokens
        first, end = (bisect_left(tokens, at, key=lambda t: t.start) for at in span[:2])
        return tokens[first:end]

    def _variables_in(self, span: Span) -> Iterator[tuple[str, Token]]:
        """Yield each with the word before it."""
        before = ""
        for token in self._tokens_in(span) if "@" in self.text_of(span) else ():
            if token.kind is TokenKind.BIND and not token.text.startswith("@@"):
                yield before, token
            before = token.word

    def declare(self, statement: Statement) -> None:
        """Add the variables that a statement declares, if it does."""
        if isinstance(statement, DeclareTable):
            self._add(statement.name, f"TABLE {self.text_of(statement.definition)}")
        elif isinstance(statement, syntax.Declare):
            declared = [each for each in statement.variables if isinstance(each, syntax.Variable)]
            # A value cannot use another variable of the same statement.
            for value in filter(None, (variable.value for variable in declared)):
                self.check_variables(value.span)
            for variable in declared:
                written = self.text_of(variable.type.span)
                if written.strip("[]").lower() in _LARGE_TYPES:
                    raise reject(2739, f"a variable cannot be of type {written}", variable)
                self._add(variable.name, written)

    def _add(self, name: Name, written: str) -> None:
        key = name.text.lower()
        if key.startswith("@@"):
            raise not_modelled("a variable whose name starts with @@", name)
        if key in self.variables:
            raise reject(134, f"the variable {name.text} is declared twice", name)
        self.variables[key] = Variable(key, written)
        try:
            with suppress(NotModelledError):
                self.reading(name.span)
        except EngineError as error:
            error.location = name.place
            raise


def _is_kept_as_text(statement: Statement) -> bool:
    """A routine's body is too, but with its options."""
    if isinstance(statement, CreateFunction):
        return statement.query is not None
    is_definition = isinstance(statement, (*DEFINITIONS, DeclareTable))
    return is_definition and not isinstance(statement, CreateProcedure)
