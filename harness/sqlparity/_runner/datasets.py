"""A topic's tables with one case's rows, and how they get into a session."""

from __future__ import annotations

from collections.abc import Sequence

from sqlparity._core.errors import EngineError, Location, NotModelledError
from sqlparity._core.sessions import Limits, Session
from sqlparity._core.tables import Table
from sqlparity._core.types import Row
from sqlparity._runner.programs import Program, SchemaProgram
from sqlparity._runner.steps import run_steps
from sqlparity._suite.model import TableRows


class Dataset:
    """Rows from files (parents first), then those of `data.sql`."""

    def __init__(
        self,
        schema: SchemaProgram,
        tables: Sequence[TableRows] = (),
        inserts: Program | None = None,
    ) -> None:
        self.schema = schema
        self.inserts = inserts
        self._tables = {given.table: given for given in tables}

    def load_into(self, session: Session, limits: Limits) -> None:
        """Create and fill the tables in an empty scratch space."""
        target = session.info.target
        run_steps(session, self.schema.compiled(target), limits)
        for given in self._tables.values():
            if not given.rows:
                continue
            try:
                session.load(
                    self.schema.destination(given.table, given.columns, target), given.rows
                )
            except (EngineError, NotModelledError) as error:
                error.location = Location(str(given.path or given.table))
                raise
        if self.inserts:
            run_steps(session, self.inserts.compiled(target), limits)

    def written_rows(self, table: Table) -> Sequence[Row] | None:
        """Return a table's whole rows, or `None` if it takes a database to work them out."""
        if self.inserts or self.schema.outline.inserts_rows:
            return None
        given = self._tables.get(table.name)
        if given is None:
            return []
        names = tuple(column.name for column in table.columns)
        if given.columns == names:
            return given.rows
        if len(given.columns) < len(names):
            return None
        order = [given.columns.index(name) for name in names]
        return [tuple(row[i] for i in order) for row in given.rows]
