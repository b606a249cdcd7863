"""Runs a port on the copied rows, and takes down what it did."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import DataError, EngineError
from sqlparity._core.scripts import Statement, map_statements, statements_of
from sqlparity._core.sessions import Bind, Limits, Response, ResultSet, Session
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Kind, Row, SqlType, Value
from sqlparity._engines.native import as_string
from sqlparity._engines.postgres.applying.wording import quoted
from sqlparity._engines.postgres.conversions import with_values
from sqlparity._engines.postgres.errors import RejectedError
from sqlparity._runner.compiling.handwritten import may_write
from sqlparity._runner.judging.blame import telling_data_errors, telling_faults
from sqlparity._runner.judging.outcomes import Outcome
from sqlparity._runner.judging.running import check_nothing_is_undone_too_late
from sqlparity._runner.ports.copying import PortCopy
from sqlparity._runner.steps import respond_to_steps
from sqlparity._runner.translating.ports import Port, is_untyped
from sqlparity._runner.workers.workspace import LoadedSession
from sqlparity._suite.names import loosely
from sqlparity._suite.scripts.placeholders import Edit, edited
from sqlparity._syntax.lexer import first_word, tokens

_ROUTINE = re.compile(r"\b(?:FUNCTION|PROCEDURE)\b", re.IGNORECASE)
_PATH = re.compile(r"\bsearch_path\b", re.IGNORECASE)
_TEMPORARY = re.compile(r"\bTEMP(?:ORARY)?\s+(?:TABLE|VIEW)\b", re.IGNORECASE)
_GIVING_CURSORS = """
SELECT proname FROM pg_proc
WHERE oid >= 16384 AND 'refcursor'::regtype = ANY (proallargtypes || prorettype)
"""
_OPEN_CURSORS = "SELECT name FROM pg_cursors WHERE name <> ''"
_TABLES = """
SELECT relname, oid::regclass::text FROM pg_class
WHERE oid >= 16384 AND relkind IN ('r', 'p') AND relpersistence <> 't'
"""
_UNTYPED = SqlType(Kind.UNKNOWN)
_BODY = re.compile(r"(\$\w*\$)(.*)\1", re.DOTALL)
_INNERMOST = re.compile(r"^PL/pgSQL function ([^(\n]+?)(?:\(.*\))? line (\d+)", re.MULTILINE)
_NO_SUCH_OBJECT = ("42P01", "42703")


@dataclass(frozen=True)
class PortOutcome:
    """The `tables` afterwards go by the source's names, and have no rows once they are gone.

    `cursors` has the rows of each that the port opened, or `None` if it fetched them itself.
    `created` are the tables that stand for those which the source's query has defined.
    """

    given: Outcome
    tables: Mapping[str, list[Row] | None]
    cursors: Mapping[Value, ResultSet | None] = field(default_factory=dict)
    created: Mapping[str, ResultSet] = field(default_factory=dict)


@dataclass(frozen=True)
class PortRunner:
    """A port with its rows and parameters."""

    port: Port
    copy: PortCopy
    params: Mapping[str, Value]
    limits: Limits

    def run(self, loaded: LoadedSession, created: Sequence[str] = ()) -> PortOutcome:
        """An error of the data is an outcome, and any other is raised."""
        target, writes = self.port.compiled.target, self._may_write
        check_nothing_is_undone_too_late(self.port.compiled)
        with telling_faults(target), loaded.holding(self.copy.dataset, self.limits, writes) as on:
            cursors: dict[Value, ResultSet | None] = {}
            path = self._mentions(_PATH) and on.respond("SHOW search_path").results[0].rows[0][0]
            try:
                with telling_data_errors(target), _telling_raised_errors():
                    given = self._outcome(self._respond(on, cursors))
            except DataError as error:
                given = Outcome(error=error, printed=error.printed)
            if not writes:
                return PortOutcome(given, self.copy.rows)
            given = replace(given, left_open=on.roll_back() and not given.error)
            # Nothing that the port has left in its session may hide the tables.
            if path:
                on.execute(f"SET search_path = {path!s}")
            if self._mentions(_TEMPORARY):
                on.execute("DISCARD TEMP")
            tables = {name: self._rows_after(on, name) for name in self.copy.tables}
            made = dict(self._created(on, created)) if created and target is SOURCE else {}
        return PortOutcome(given, tables, cursors, made)

    @property
    def _may_write(self) -> bool:
        port, schema = self.port, self.copy.dataset.schema
        if port.program:
            return port.program.outline.writes
        # Where the schema's own functions exist, a SELECT can write by calling one.
        has_routines = schema.is_applied and _ROUTINE.search(schema.compiled(SOURCE).text)
        return bool(has_routines) or may_write(port.compiled)

    def _mentions(self, pattern: re.Pattern[str]) -> bool:
        """Say whether a port in PostgreSQL has some words in its own text."""
        return self.port.compiled.target is SOURCE and bool(pattern.search(self.port.compiled.text))

    def _outcome(self, response: Response) -> Outcome:
        if self.port.program:
            return Outcome.of(response, self.port.program.outline.outcome)
        return Outcome(response.results, response.changed, response.printed)

    def _respond(self, session: Session, cursors: dict[Value, ResultSet | None]) -> Response:
        port, parameters = self.port.compiled, self.port.parameters
        respond = partial(respond_to_steps, session, limits=self.limits, values=self.params)
        if not (self.port.is_handwritten and port.target is SOURCE):
            return respond(port, parameters=parameters)
        port = self._with_literals(port)
        if not (self._may_write and _gives_cursors(session, port)):
            return respond(port, parameters=parameters)
        # A cursor lasts only as long as its transaction, which a client would begin for it.
        starts = {first_word(each.text, SOURCE): each for each in statements_of(port.steps)}
        steps = port.steps[:-1] if port.steps[-1] is starts.get("COMMIT") else port.steps
        session.execute("BEGIN")
        response = respond(replace(port, steps=steps), parameters=parameters)
        for (name,) in session.respond(_OPEN_CURSORS).results[0].rows:
            fetch = f"FETCH ALL FROM {quoted(str(name))}"
            cursors[name] = None if "FETCH" in starts else session.execute(fetch, (), self.limits)
        session.execute("COMMIT")
        return response

    def _with_literals(self, port: Compiled) -> Compiled:
        """Write out text of no declared type, which takes that of its place as in the source.

        A DO block takes no parameters, so there all are written out.
        """
        binds = [
            Bind(each.name, _UNTYPED if is_untyped(each) else each.type, self.params[each.name])
            for each in self.port.parameters
        ]

        def filled(statement: Statement) -> Statement:
            text = statement.text
            if binds and first_word(text, SOURCE) == "DO" and (body := _BODY.search(text)):
                code = as_string(with_values(body[2], binds))
                return edited(statement, [Edit(*body.span(), code)])
            return replace(
                statement, text=with_values(text, [b for b in binds if b.type is _UNTYPED])
            )

        return replace(port, steps=map_statements(port.steps, filled))

    def _rows_after(self, session: Session, name: str) -> list[Row] | None:
        try:
            return self.copy.tables[name].read(session, self.limits)
        except EngineError as error:
            if error.code not in _NO_SUCH_OBJECT:
                raise
            return None

    def _created(self, session: Session, names: Sequence[str]) -> Iterator[tuple[str, ResultSet]]:
        spelt = {loosely(str(name)): own for name, own in session.respond(_TABLES).results[0].rows}
        for name in names:
            if own := spelt.get(loosely(name)):
                yield name, session.respond(f"TABLE {own!s}", (), self.limits).results[0]


@contextmanager
def _telling_raised_errors() -> Iterator[None]:
    """What a port's RAISE says is an outcome, whichever SQLSTATE it has chosen.

    Any error is told in which routine it arose.
    """
    try:
        yield
    except RejectedError as error:
        if routine := _INNERMOST.search(error.context):
            error.raised_in = routine[1].replace("inline_code_block", "DO"), int(routine[2])
        # A handler may pass on the code of a mistake in the SQL.
        if not error.is_raised or error.code.startswith("42"):
            raise
        blamed = DataError(error.message, error.location, error.code)
        blamed.printed, blamed.raised_in = error.printed, error.raised_in
        raise blamed from None


def _gives_cursors(session: Session, port: Compiled) -> bool:
    named = {
        t.name.lower() for each in statements_of(port.steps) for t in tokens(each.text, SOURCE)
    }
    routines = session.respond(_GIVING_CURSORS).results[0].rows
    return any(str(name).lower() in named for (name,) in routines)
