"""PL/pgSQL. A function may write here, so only a script with no answer is a procedure."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.ported import Ported, Sql
from sqlparity._compiler.printing.lexical import respelt
from sqlparity._compiler.printing.scripts import quoted
from sqlparity._compiler.routines.forms import Form
from sqlparity._compiler.routines.writer import RoutineWriter, own_variable
from sqlparity._core.errors import Location
from sqlparity._core.types import Kind, SqlType, Value
from sqlparity._syntax.lexer import tokens

# Source SQL means what it does in UTC. Working tables have no statistics, which sets off the JIT.
_SETTINGS = """\
SET TimeZone = 'UTC'
SET DateStyle = 'ISO, MDY'
SET jit = off
SET plan_cache_mode = force_custom_plan"""


class PostgresRoutineWriter(RoutineWriter):
    """Statements stay as the user wrote them. Each call creates and drops its working tables."""

    _result = own_variable("answer")

    def install(self) -> list[Sql]:
        name = self.spelling.name(self.name)
        kind = "PROCEDURE" if self.form is Form.PROCEDURE else "FUNCTION"
        source = self._source()
        tag = f"${Names(source.split('$')).fresh('routine')}$"
        lines = [
            f"CREATE {kind} {name}({self.signature()})",
            self._returns(),
            f"LANGUAGE plpgsql\n{_SETTINGS}\nAS {tag}\n{source}\n{tag}",
        ]
        # CREATE OR REPLACE would keep a routine with other parameters, and fail on other columns.
        return [Sql(f"DROP ROUTINE IF EXISTS {name}"), Sql("\n".join(filter(None, lines)))]

    def call(self, arguments: Iterable[str]) -> str:
        start = {Form.SCALAR: "SELECT", Form.TABLE: "SELECT * FROM", Form.PROCEDURE: "CALL"}
        return f"{start[self.form]} {self.spelling.name(self.name)}({', '.join(arguments)});"

    def constant(self, value: Value, place: Location) -> str:
        match value:
            case int():
                return str(value).upper()
            case bytes():
                return f"'\\x{value.hex()}'"
            case timedelta():
                return f"'{value.days} days {value.seconds}.{value.microseconds:06} seconds'"
        return quoted(str(value))

    def names_in(self, statement: Ported) -> Iterable[str]:
        return (token.name for token in tokens(_as_written(statement), self.dialect.target))

    def code(self, statement: Ported, renames: Mapping[str, str]) -> str:
        source = _as_written(statement)
        return respelt(source, self.dialect, lambda t: renames.get(t.text.lower(), t.text))

    def answer(self, statement: Ported) -> str:
        heading, query = self.parts(statement)
        if self.form is Form.SCALAR:
            return f"{heading}{self._result} := (\n{self.block([query])}\n);"
        # RETURN QUERY wants the very types that are declared, and takes no varchar for text.
        types = {f"c{n}": self._bare(c.type) for n, c in enumerate(self.columns.values(), 1)}
        casts = ", ".join(f"answer.{name}::{spelling}" for name, spelling in types.items())
        source = f"(\n{self.block([query])}\n) AS answer ({', '.join(types)})"
        return f"{heading}RETURN QUERY SELECT {casts} FROM {source};"

    def loop(self, condition: str, body: Iterable[str]) -> str:
        replanning = "DISCARD PLANS; -- they were made for the tables' earlier sizes"
        statements = self.block([replanning, *body], "\n\n")
        return f"WHILE {condition} LOOP\n{statements}\nEND LOOP;"

    def leave_unless(self, condition: Ported) -> str:
        _, query = self.parts(condition)
        return f"EXIT WHEN NOT EXISTS (\n{self.block([query])}\n);"

    def fail_if(self, condition: str, message: str) -> str:
        raising = f"RAISE program_limit_exceeded USING MESSAGE = {quoted(message)};"
        return f"IF {condition} THEN\n  {raising}\nEND IF;"

    def spelt(self, source: SqlType, place: Location | None = None) -> str:
        if source.enum_spelling:
            return source.enum_spelling
        # A bare `char` holds one character.
        return "bpchar" if source == SqlType(Kind.CHAR) else super().spelt(source, place)

    def _bare(self, source: SqlType) -> str:
        return self.spelt(source.bare)

    def _returns(self) -> str:
        types = {name.replace('"', '""'): self._bare(c.type) for name, c in self.columns.items()}
        if self.form is not Form.TABLE:
            return "".join(f"RETURNS {spelling}" for spelling in types.values())
        # More words are reserved here than for a table's columns, `row` among them.
        listed = ", ".join(f'"{name}" {spelling}' for name, spelling in types.items())
        return f"RETURNS TABLE ({listed})"

    def _source(self) -> str:
        declarations = self.parameter_variables()
        statements = [*self.body(), self._clean_up()]
        declarations += [f"{counter} bigint;" for counter in self.counters]
        if self.form is Form.SCALAR:
            (column,) = self.columns.values()
            declarations.append(f"{self._result} {self._bare(column.type)};")
            statements.append(f"RETURN {self._result};")
        declaring = f"DECLARE\n{self.block(declarations)}\n" if declarations else ""
        body = self.block(statements, "\n\n")
        return f"#variable_conflict use_column\n{declaring}BEGIN\n{body}\nEND"

    def _clean_up(self) -> str:
        earlier = {table.location for table in self.catalog.definitions}
        left = self.analysis.catalog_after.definitions
        names = [t.name for t in left if t.temporary and t.location not in earlier]
        listed = ", ".join(f"pg_temp.{self.spelling.name(name)}" for name in names)
        return f"DROP TABLE IF EXISTS {listed};" if names else ""


def _as_written(statement: Ported) -> str:
    assert isinstance(statement.content, Sql)
    return statement.content.text
