"""Asks PostgreSQL for the types of the parameters that a query does not declare."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from sqlparity._core.cache import digest
from sqlparity._core.errors import EngineError, InvalidSqlError, RefusalError, ServerFaultError
from sqlparity._core.scripts import (
    Parameter,
    Script,
    Statement,
    Step,
    map_statements,
    statements_of,
)
from sqlparity._core.sessions import Session, rows_of
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Kind, SqlType, array_of
from sqlparity._engines.binds import placeholders
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.compiling.programs import SchemaProgram
from sqlparity._suite.scripts.placeholders import Edit, edited
from sqlparity._syntax.lexer import nested_tokens, tokens
from sqlparity._syntax.tokens import Token, words

_PREPARABLE = words("SELECT VALUES TABLE WITH INSERT UPDATE DELETE MERGE (")
_DEFINING = re.compile(r"(CREATE|ALTER|DROP) (\w+ )*(TABLE|VIEW) ")
_TEXT = SqlType(Kind.TEXT)
_UNDETERMINED, _AMBIGUOUS = "42P18", "42P08"
_NEEDS_A_TYPE = (_UNDETERMINED, _AMBIGUOUS, "42725", "42804")
_PARAMETER_TYPES = """
SELECT unnest(parameter_types)::oid::int8 FROM pg_prepared_statements WHERE name = 'inferring'
"""
_TYPE_FACTS = """
SELECT format_type(oid, -1), typbasetype::int8,
       CASE typcategory WHEN 'A' THEN typelem::int8 END,
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
FROM pg_type AS t WHERE oid = {}
"""


def with_types(script: Script, schema: SchemaProgram) -> Script:
    """Give each inferred parameter its type. No server is needed where there is none to infer."""
    if not any(parameter.is_inferred for parameter in script.parameters):
        return script

    def infer() -> Script | Exception:
        steps = script.steps if schema.is_applied else map_statements(script.steps, _unprefixed)
        with schema.scratch() as session:
            session.execute("BEGIN")
            try:
                inference = _Inference(session, script.parameters)
                parameters = inference.of(steps)
                cast = map_statements(script.steps, inference.with_casts)
                return replace(script, steps=cast, parameters=parameters)
            except RefusalError as error:
                # Only what the content decides may be kept: a server's fault is raised.
                return error
            finally:
                session.roll_back()

    typed = schema.cache.get(digest(schema.key, script, "parameters"), infer)
    if isinstance(typed, Exception):
        raise typed
    return typed


class _Inference:
    """Goes through one script, in a transaction that is never committed."""

    def __init__(self, session: Session, parameters: Sequence[Parameter]) -> None:
        self._session = session
        self._parameters = {parameter.name.lower(): parameter for parameter in parameters}
        # PostgreSQL's names for the types that we lack. Such a parameter is given as text.
        self._casts: dict[str, str] = {}

    def of(self, steps: Sequence[Step]) -> tuple[Parameter, ...]:
        for statement in statements_of(steps):
            if not self._untyped():
                break
            outer = [token for token, depth in nested_tokens(statement.text, SOURCE) if depth <= 0]
            if (start := _start_of_query(outer)) is not None:
                self._learn(statement, start)
            # Later statements may read what this one makes.
            if _DEFINING.match(" ".join(token.word for token in outer[:6])) and self._untyped():
                self._define(statement, outer)
        for parameter in self._untyped():
            message = f"PostgreSQL cannot infer the type of parameter '{parameter.name}'"
            raise InvalidSqlError(f"{message}; {_how_to_declare(parameter)}", parameter.location)
        return tuple(self._parameters.values())

    def with_casts(self, statement: Statement) -> Statement:
        edits = [
            Edit(token.start, token.end, f"({token.text}::{self._casts[name]})")
            for name, token in placeholders(statement.text, SOURCE)
            if name in self._casts
        ]
        return edited(statement, edits)

    def _untyped(self) -> list[Parameter]:
        return [each for each in self._parameters.values() if each.type.kind is Kind.UNKNOWN]

    def _learn(self, statement: Statement, start: int) -> None:
        untyped = {parameter.name.lower() for parameter in self._untyped()}
        uses = [(name, t) for name, t in placeholders(statement.text, SOURCE) if name in untyped]
        # The uses that share a number: first as a driver would have it, and then each by itself,
        # since `:x IS NULL OR a = :x` fails at its first use, which says nothing of the type.
        names = dict.fromkeys(name for name, _ in uses)
        groups = [[token for other, token in uses if other == name] for name in names]
        while groups and (error := self._prepare(statement, start, groups)):
            blamed = re.search(r"\$(\d+)", error.message)
            if error.code in (_UNDETERMINED, _AMBIGUOUS) and any(len(g) > 1 for g in groups):
                groups = [[token] for group in groups for token in group]
            elif error.code == _UNDETERMINED and blamed:
                del groups[int(blamed[1]) - 1]
            else:
                raise self._invalid(error, list(names))
        if groups:
            oids = self._rows(_PARAMETER_TYPES)
            self._session.execute("DEALLOCATE inferring")
            for group, (oid,) in zip(groups, oids, strict=True):
                self._settle(group[0].text[1:].lower(), oid)

    def _prepare(
        self, statement: Statement, start: int, groups: Sequence[Sequence[Token]]
    ) -> EngineError | None:
        numbers = {token: number for number, group in enumerate(groups, 1) for token in group}
        edits = [Edit(0, start, "PREPARE inferring AS "), *self._stand_ins(statement, numbers)]
        return self._try(edited(statement, edits))

    def _define(self, statement: Statement, outer: Sequence[Token]) -> None:
        defining = edited(statement, list(self._stand_ins(statement, {})))
        is_table = any(token.word == "TABLE" for token in outer[:4])
        if is_table and _start_of_query(outer) and outer[-1].word != "DATA":
            defining = replace(defining, text=f"{defining.text}\nWITH NO DATA")
        if error := self._try(defining):
            raise self._invalid(error, [])

    def _stand_ins(self, statement: Statement, numbers: Mapping[Token, int]) -> Iterator[Edit]:
        for name, token in placeholders(statement.text, SOURCE):
            known = self._parameters[name].type
            if token in numbers:
                yield Edit(token.start, token.end, f"${numbers[token]}")
            elif known.kind is Kind.UNKNOWN or (known.element or known).labels:
                yield Edit(token.start, token.end, "(NULL)")
            else:
                yield Edit(token.start, token.end, f"(NULL::{self._casts.get(name, known)})")

    def _try(self, statement: Statement) -> EngineError | None:
        # The driver is loaded only once a server is needed.
        from sqlparity._engines.postgres.errors import RejectedError

        self._session.execute("SAVEPOINT inferring")
        try:
            self._session.execute(statement.text)
        except RejectedError as error:
            if SERVERS[SOURCE].errors.blames_server(error):
                raise ServerFaultError(f"a fault of the server: {error.coded_message}") from None
            self._session.execute("ROLLBACK TO inferring")
            error.location = statement.source.locate(max(error.position - 1, 0))
            return error
        return None

    def _invalid(self, error: EngineError, names: Sequence[str]) -> InvalidSqlError:
        message = error.message
        if names and error.code in _NEEDS_A_TYPE and "unknown" in message:
            message += f"; {_how_to_declare(self._parameters[names[0]])}"
        return InvalidSqlError(message, error.location)

    def _settle(self, name: str, oid: object) -> None:
        """Take a use's type. Text, which PostgreSQL falls back on, yields to any other."""
        parameter = self._parameters[name]
        if name in self._casts or parameter.type not in (SqlType(Kind.UNKNOWN), _TEXT):
            return
        if (found := self._type(oid)).kind is Kind.UNKNOWN:
            ((spelling, *_),) = self._rows(_TYPE_FACTS.format(oid))
            # sqlglot reads only the short name.
            found, self._casts[name] = _TEXT, str(spelling).replace("bit varying", "varbit")
        self._parameters[name] = replace(parameter, type=found)

    def _type(self, oid: object) -> SqlType:
        from sqlparity._engines.postgres.conversions import column_type

        assert isinstance(oid, int)
        if (builtin := column_type(oid, -1)).kind is not Kind.UNKNOWN:
            return builtin
        ((name, base, element, labels),) = self._rows(_TYPE_FACTS.format(oid))
        if base:
            return self._type(base)
        if element:
            return array_of(self._type(element))
        if isinstance(labels, list) and labels:
            enum = "" if "." in str(name) else str(name)
            return SqlType(Kind.TEXT, labels=tuple(labels), enum=enum)
        return builtin

    def _rows(self, sql: str) -> Sequence[Sequence[object]]:
        return rows_of(self._session.execute(sql))


def _unprefixed(statement: Statement) -> Statement:
    """Drop `public.`, which is not the name of the scratch space, unless a table is called so."""
    pairs = pairwise(tokens(f"{statement.text}\n;", SOURCE))
    named = [(a, b) for a, b in pairs if a.word == "PUBLIC" or a.text == '"public"']
    if any(after.text != "." for _, after in named):
        return statement
    return edited(statement, [Edit(name.start, dot.end, "") for name, dot in named])


def _start_of_query(outer: Sequence[Token]) -> int | None:
    """Return where the part that can be prepared starts: all of it, or that after a table's AS."""
    if outer[0].word in _PREPARABLE:
        return outer[0].start
    pairs = pairwise(outer) if outer[0].word == "CREATE" else ()
    return next((b.start for a, b in pairs if a.word == "AS" and b.word in _PREPARABLE), None)


def _how_to_declare(parameter: Parameter) -> str:
    return f"cast it, or add a line such as '-- param {parameter.name} INTEGER' above the statement"
