"""The statements that loading needs besides its rows, as far as targets write them alike."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator

from sqlparity._compiler.catalog import Catalog, ColumnDef, Counter, TableDef, ViewDef
from sqlparity._compiler.ddl import foreign_keys
from sqlparity._compiler.ddl.tables import TableWriter
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.target import TargetDef
from sqlparity._core.loading import Frame, Pause, Restart, Upkeep


class UpkeepWriter(ABC):
    """Writes the `Upkeep` of a schema. Each target's subclass has its own syntax."""

    def __init__(self, catalog: Catalog, target: TargetDef) -> None:
        self.catalog = catalog
        self.spelling = target.dialect.spelling
        self.tables = {table.name: self.spelling.table(table) for table in catalog.definitions}
        self._target = target

    @abstractmethod
    def upkeep(self) -> Upkeep:
        """Put it all together."""

    @abstractmethod
    def restart(self, counter: Counter) -> Frame:
        """Spell the statement that moves a sequence."""

    def restart_column(self, table: TableDef, column: ColumnDef, counter: Counter) -> Frame | None:
        """Spell the same for a column's numbers, if the next one can be chosen."""
        return self.restart(counter)

    def has_sequence(self, counter: Counter) -> bool:
        """Say whether the target has a sequence on which no column draws."""
        assert self._target.table_writer
        made = self._target.table_writer.sequence(counter, self._target.dialect)
        return bool(counter.stored) and made.kind is not StatementKind.REMARK

    def restarts(self) -> tuple[Restart, ...]:
        """Describe each sequence."""
        counters: dict[str, Counter] = {}
        columns: dict[str, list[tuple[str, str]]] = defaultdict(list)
        frames: dict[str, dict[Frame, None]] = defaultdict(dict)
        for table in self.catalog.definitions:
            for column in table.columns:
                counter = column.counter
                if counter and (frame := self.restart_column(table, column, counter)):
                    counters[counter.name] = counter
                    columns[counter.name].append((table.name, column.name))
                    frames[counter.name][frame] = None
        for name, counter in self.catalog.sequences.items():
            if name not in counters and self.has_sequence(counter):
                counters[name], frames[name] = counter, {self.restart(counter): None}
        return tuple(
            Restart(n, c.start, c.step, c.lowest, c.highest, (*columns[n],), (*frames[n],))
            for n, c in counters.items()
        )

    def ported(self) -> Upkeep:
        """Return the upkeep of tables that we wrote ourselves, and that have no triggers."""
        found = (each for each in self.catalog.relations.values() if isinstance(each, ViewDef))
        views = {self.spelling.name(view.stored): view.name for view in found}
        owners = (*views.items(), *self._names_of_tables())
        return Upkeep(self.tables, self.restarts(), (*self._foreign_keys(),), (*views,), owners)

    def table_writer(self, table: TableDef) -> TableWriter:
        """Return what wrote a table's DDL."""
        assert self._target.table_writer
        translator = Translator(self._target.dialect, self._target.rules)
        return self._target.table_writer(table, self.catalog, translator)

    def _names_of_tables(self) -> Iterator[tuple[str, str]]:
        for table in self.catalog.definitions:
            yield self.tables[table.name], table.name
            yield from ((self.spelling.name(each), table.name) for each in table.stored_parts)

    def _foreign_keys(self) -> Iterator[Pause]:
        for table in self.catalog.definitions:
            writer = self.table_writer(table)
            for reference in table.references:
                if not foreign_keys.stored_names(writer.draft, reference):
                    continue
                clauses = foreign_keys.clauses(writer.draft, reference).sql
                yield Pause(
                    table.name,
                    reference.key.parent,
                    tuple(each.text for each in writer.drop_constraint(reference)),
                    tuple(f"ALTER TABLE {writer.draft.name} ADD {each}" for each in clauses),
                    cascades=bool(reference.on_delete or reference.on_update),
                )
