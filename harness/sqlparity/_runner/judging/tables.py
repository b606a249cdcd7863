"""What the schema's tables hold before and after a query."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlparity._compare.common_rows import without_common_rows
from sqlparity._compare.rows import have_same_rows, normalise_rows
from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import RefusalError
from sqlparity._core.ordering import reachable
from sqlparity._core.sessions import Destination, Limits, Session
from sqlparity._core.shapes import ResultColumn
from sqlparity._core.tables import Column, Table
from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.compiling.parts import words_in, words_of
from sqlparity._runner.compiling.programs import SchemaProgram
from sqlparity._runner.workers.traces import surely_empty


@dataclass(frozen=True)
class BeforeAndAfter:
    """One table on one engine, in the `columns` that the engine holds of it."""

    columns: tuple[Column, ...]
    before: Sequence[Row]
    after: Sequence[Row]

    @cached_property
    def is_changed(self) -> bool:
        if self.before == self.after:
            return False
        columns = [ResultColumn(column.name, column.type) for column in self.columns]
        sides = without_common_rows(self.before, self.after)
        return not have_same_rows(*(normalise_rows(rows, columns) for rows in sides))

    def only(self, names: Collection[str]) -> "BeforeAndAfter":
        """Leave out the columns that are not named."""
        kept = [index for index, column in enumerate(self.columns) if column.name in names]
        if len(kept) == len(self.columns):
            return self
        before, after = (projected(rows, kept) for rows in (self.before, self.after))
        return BeforeAndAfter(tuple(self.columns[index] for index in kept), before, after)


def projected(rows: Sequence[Row], indexes: Sequence[int]) -> list[Row]:
    """Return some of the cells of each row."""
    return [tuple(row[index] for index in indexes) for row in rows]


class TableWatch:
    """Reads tables when it is made, and again when asked for their `contents`.

    `known` has the rows that earlier watches found in the same data on the same engine.
    """

    def __init__(
        self,
        session: Session,
        schema: SchemaProgram,
        tables: Iterable[Table],
        limits: Limits,
        known: dict[str, Sequence[Row]],
    ) -> None:
        self._session, self._upkeep = session, schema.upkeep(session.info.target)
        # A limit on the rows of a query is none on those of a table.
        self._limits = Limits(limits.seconds, may_spool=True)
        places = ((table, _place_of(table, schema, session.info.target)) for table in tables)
        self._places = {table.name: (table, place) for table, place in places if place}
        known |= self._read([name for name in self._places if name not in known])
        self._before = known

    def contents(self, port: Compiled) -> dict[str, BeforeAndAfter]:
        """After a port that may have taken a column away, even an empty table is read."""
        read = self._read if words_of(port.steps).isdisjoint(("alter", "drop")) else self._selected
        return {
            name: BeforeAndAfter(_held(*self._places[name]), self._before[name], after)
            for name, after in read(list(self._places)).items()
        }

    def _read(self, names: Sequence[str]) -> dict[str, Sequence[Row]]:
        empty = surely_empty(self._session, self._upkeep, self._limits) if len(names) > 1 else set()
        found = self._selected([name for name in names if name not in empty])
        return {name: found.get(name, []) for name in names}

    def _selected(self, names: Sequence[str]) -> dict[str, Sequence[Row]]:
        places = [self._places[name][1] for name in names]
        selects = [f"SELECT {', '.join(p.columns) or '1 AS one'} FROM {p.table}" for p in places]
        if selects and SERVERS[self._session.info.target].takes_batches:
            selects = [";\n".join(selects)]
        responses = (self._session.respond(sql, limits=self._limits) for sql in selects)
        results = (result for response in responses for result in response.results)
        return {
            name: result.rows if place.columns else [()] * len(result.rows)
            for name, place, result in zip(names, places, results, strict=True)
        }


def _place_of(table: Table, schema: SchemaProgram, target: Target) -> Destination | None:
    try:
        return schema.destination(table.name, table.column_names, target)
    except RefusalError:
        return None


def _held(table: Table, place: Destination) -> tuple[Column, ...]:
    kept = range(len(table.columns)) if place.positions is None else place.positions
    return tuple(table.columns[index] for index in kept)


def within_reach(port: Compiled, schema: SchemaProgram) -> set[str]:
    """Name the tables that a port of ours can change: those in its text, and their descendants.

    This asks nothing of the compiler's own account of the port. Our schemas for other targets have
    no routine or trigger that could go further.
    """
    words, children = words_of(port.steps), defaultdict(list)
    for table in schema.outline.tables:
        for key in table.foreign_keys:
            children[key.parent].append(table.name)
    spelt = schema.upkeep(port.target).tables
    named = (name for name in spelt if words_in((spelt[name],)) <= words)
    return reachable(named, children.__getitem__)
