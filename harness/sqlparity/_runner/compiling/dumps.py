"""Scripts with too many rows for the compiler, which leaves those to PostgreSQL."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError, SqlParityError
from sqlparity._core.scripts import Script, Statement, Step, statements_of
from sqlparity._core.tables import LongColumns
from sqlparity._core.targets import SOURCE, Target
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._syntax.postgres.dumps import has_many_rows, head_of, is_plain_insert, without_public


def inserts_program(script: Script, schema: SchemaProgram) -> Program:
    """Return the program of a case's `data.sql`."""
    flat = [s for s in script.steps if isinstance(s, Statement) and s.location.path == script.path]
    if len(flat) == len(script.steps) and has_many_rows("\n".join(each.text for each in flat)):
        return _ManyInserts(script.path, flat, schema)
    return Program(script, schema)


class _ManyInserts(Program):
    """The compiler sees the first plain insert into each table, and whatever is no such insert.

    So only PostgreSQL can run it, and the other targets get a copy of the rows that it makes.
    """

    def __init__(self, path: str, statements: Sequence[Statement], schema: SchemaProgram) -> None:
        seen, compiled, self._unseen = set[str](), list[Statement](), list[Statement]()
        for statement in statements:
            if (head := head_of(statement.text)) and head in seen:
                self._unseen.append(Statement(without_public(statement.text), statement.location))
            else:
                seen.add(head)
                compiled.append(statement)
        super().__init__(Script(path, tuple(compiled)), schema)

    @property
    def long_columns(self) -> LongColumns:
        return replace(super().long_columns, is_doubtful=True)

    def compiled(self, target: Target) -> Compiled:
        if target is not SOURCE:
            message = "only PostgreSQL loads a file of so many rows, and it could not"
            raise RefusalError(message, Location(self.script.path))
        return self._whole

    @cached_property
    def _whole(self) -> Compiled:
        part = super().compiled(SOURCE)
        steps = sorted([*statements_of(part.steps), *self._unseen], key=_place)
        return replace(part, steps=tuple(steps), text=";\n".join(each.text for each in steps))


def without_plain_inserts(script: Script) -> Script:
    return replace(script, steps=tuple(step for step in script.steps if not _is_plain(step)))


def is_about_plain_insert(error: SqlParityError, script: Script) -> bool:
    """Say whether PostgreSQL has rejected a row, which no other reader could mend."""
    if not (isinstance(error, InvalidSqlError) and (place := error.location)):
        return False
    in_file = (each for each in statements_of(script.steps) if each.location.path == place.path)
    started = [each for each in in_file if _place(each) <= (place.line, place.column)]
    return bool(started) and _is_plain(started[-1])


def _place(statement: Statement) -> tuple[int, int]:
    return statement.location.line, statement.location.column


def _is_plain(step: Step) -> bool:
    return isinstance(step, Statement) and is_plain_insert(step.text)
