"""A topic's tables with one case's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from math import isfinite

from sqlparity._core.loading import Restart
from sqlparity._core.randomness import may_draw
from sqlparity._core.tables import Table
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Row
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._suite.model import TableRows
from sqlparity._syntax.spooled import values_in


@dataclass(frozen=True)
class Copy:
    """Every table's rows, and each sequence's next number, once PostgreSQL had loaded a case."""

    tables: tuple[TableRows, ...]
    positions: Mapping[str, int]


@dataclass(eq=False)
class Dataset:
    """The rows that the schema brings, then those from files, then those of `data.sql`.

    `now` is the time on every engine, if the case has its own. A `copy` stands for the rows of
    the schema and of `data.sql`, and for any files that were loaded with them.
    """

    schema: SchemaProgram
    tables: Sequence[TableRows] = ()
    inserts: Program | None = None
    now: datetime | None = None
    copy: Copy | None = None

    @cached_property
    def draws(self) -> bool:
        """Whether making these rows may take random values."""
        outline, inserts = self.schema.outline, self.inserts
        scripts = (inserts, self.schema if outline.inserts_rows else None)
        if any(may_draw(script.compiled(SOURCE).text) for script in scripts if script):
            return True
        given = {rows.table: rows.columns for rows in self.tables if rows.rows}
        return any(
            inserts
            or outline.inserts_rows
            or column.name not in given.get(table.name, [column.name])
            for table in outline.tables
            for column in table.columns
            if column.default and may_draw(column.default)
        )

    @cached_property
    def batches(self) -> Mapping[str, Sequence[TableRows]]:
        """What is loaded into each table that gets any rows, parents first."""
        found = {table.name: list[TableRows]() for table in self.schema.parents_first}
        for given in (*(self.copy.tables if self.copy else self.schema.rows), *self.tables):
            if given.rows:
                found[given.table].append(given)
        return {name: batches for name, batches in found.items() if batches}

    def position(self, restart: Restart, before: TableRows | None = None) -> int:
        """Return a sequence's next number once the rows, or those `before` some, are loaded."""
        position, furthest = restart.start, max if restart.step > 0 else min
        if self.copy:
            position = restart.past(position, self.copy.positions[restart.sequence] - restart.step)
        numbered = filter(dict(restart.columns).__contains__, self.batches)
        for given in (given for name in numbered for given in self.batches[name]):
            if given is before:
                break
            for column in (column for table, column in restart.columns if table == given.table):
                if column not in given.columns:
                    position = restart.past(
                        position, position + (len(given.rows) - 1) * restart.step
                    )
                elif (key := furthest(_keys(given, column), default=None)) is not None:
                    position = restart.past(position, key)
        return position

    def written_rows(self, table: Table) -> Sequence[Row] | None:
        """Return a table's whole rows, or `None` if it takes a database to work them out."""
        batches = self.batches.get(table.name, ())
        if not self.copy and (self.inserts or self.schema.outline.inserts_rows):
            return None
        if not all(_is_whole(given, table) for given in batches):
            return None
        if len(batches) == 1:
            return _in_order(batches[0], table.column_names)
        return [row for given in batches for row in _in_order(given, table.column_names)]


def _keys(given: TableRows, column: str) -> Iterator[int]:
    values = values_in(given.rows, given.columns.index(column))
    return (key for key in map(whole_number, values) if key is not None)


def whole_number(value: object) -> int | None:
    """Return the whole part of a key, if it is a finite number."""
    return int(value) if isinstance(value, int | float | Decimal) and isfinite(value) else None


def _is_whole(given: TableRows, table: Table) -> bool:
    return all(column.name in given.columns and not column.generated for column in table.columns)


def _in_order(given: TableRows, columns: tuple[str, ...]) -> Sequence[Row]:
    if given.columns == columns:
        return given.rows
    order = [given.columns.index(name) for name in columns]
    return [tuple(row[i] for i in order) for row in given.rows]
