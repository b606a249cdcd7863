"""Scripts with too many rows for the compiler, which leaves those to PostgreSQL."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Script, Statement, Step, statements_of
from sqlparity._core.tables import LongColumns
from sqlparity._core.targets import SOURCE, Target
from sqlparity._engines.freezing import frozen, reads_clock
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._syntax.postgres.dumps import (
    has_many_rows,
    is_plain_insert,
    read_insert,
    without_public,
)

_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


def inserts_program(script: Script, schema: SchemaProgram) -> Program:
    """Return the program of a case's `data.sql`."""
    flat = [s for s in script.steps if isinstance(s, Statement) and s.location.path == script.path]
    if len(flat) == len(script.steps) and has_many_rows("\n".join(each.text for each in flat)):
        return _ManyInserts(script.path, flat, schema)
    return Program(script, schema)


class _ManyInserts(Program):
    """The compiler sees one row for each table, and whatever does more than insert constants.

    So only PostgreSQL can run it, and the other targets get a copy of the rows that it makes.
    """

    def __init__(self, path: str, statements: Sequence[Statement], schema: SchemaProgram) -> None:
        heads, compiled, self._unseen = set[str](), list[Statement](), list[Statement]()
        for statement in statements:
            if not (insert := read_insert(statement.text)):
                compiled.append(statement)
                continue
            self._unseen.append(Statement(without_public(statement.text), statement.location))
            if insert.head not in heads:
                heads.add(insert.head)
                compiled.append(Statement(insert.with_first_row, statement.location))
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
        part, places = super().compiled(SOURCE), set(map(_place, self._unseen))
        others = (each for each in statements_of(part.steps) if _place(each) not in places)
        steps = sorted([*others, *self._unseen], key=_place)
        return replace(part, steps=tuple(steps), text=";\n".join(each.text for each in steps))


def without_plain_inserts(script: Script) -> Script:
    return replace(script, steps=tuple(step for step in script.steps if not _is_plain(step)))


def may_store_time(script: Script, rest: SchemaProgram) -> bool:
    """Say whether a schema's rows may hold the time. `rest` is it `without_plain_inserts`."""
    texts = [each.text for each in statements_of(script.steps)]
    if not reads_clock("\n".join(texts), SOURCE):
        return False
    inserts = {text: read_insert(text) for text in texts}
    others = [text for text, insert in inserts.items() if not insert]
    if all(frozen(text, SOURCE, _ANY_TIME) == text for text in others):
        return False
    if rest.outline.inserts_rows or any(map(is_plain_insert, others)):
        return True
    widths = {t.name: sum(not c.generated for c in t.columns) for t in rest.outline.tables}
    widest = max(widths.values(), default=0)
    return not all(i.gives_values(widths.get(i.table, widest)) for i in inserts.values() if i)


def _place(statement: Statement) -> tuple[int, int]:
    return statement.location.line, statement.location.column


def _is_plain(step: Step) -> bool:
    return isinstance(step, Statement) and is_plain_insert(step.text)
