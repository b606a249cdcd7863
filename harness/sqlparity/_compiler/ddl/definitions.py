"""The tables of one script on one target: which state of each to write, and when its indexes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sqlglot import exp

from sqlparity._compiler.analysis.scripts import Analysed, Analysis
from sqlparity._compiler.catalog import Catalog, Check, Index, Relation, TableDef
from sqlparity._compiler.ddl.omissions import Omission, remark
from sqlparity._compiler.ddl.references import references_to
from sqlparity._compiler.ddl.tables import TableWriter
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.ported import Sql
from sqlparity._compiler.writes import only_adds, writes_in, written_table
from sqlparity._core.errors import Location, RefusalError


class ScriptTables:
    """A table that the script creates is written as it ends up, since keys decide its types."""

    def __init__(self, analysis: Analysis, kind: type[TableWriter], translator: Translator) -> None:
        self._analysis = analysis
        self._kind = kind
        self._translator = translator
        self._writers: list[TableWriter] = []
        self._consulted: dict[int, TableWriter] = {}

    @property
    def left_out(self) -> list[Omission]:
        """What the tables that were written so far go without."""
        return [each for writer in self._writers for each in writer.left_out]

    def create(self, table: TableDef, catalog: Catalog) -> list[Sql]:
        """Make a table, with the indexes that cannot wait until it has rows."""
        statements = self._kept(self.writer(table, catalog)).create()
        for each in self._analysis.statements if self._is_sealed(table) else ():
            match each.action:
                case actions.CreateIndex(owner, index) if owner.location == table.location:
                    if not self._obstacle(owner, index):
                        writer = self._kept(self.writer(owner, each.catalog))
                        statements += writer.create_index(index)
        return statements

    def alter(self, action: actions.AlterTable, each: Analysed) -> Iterator[Sql]:
        """Drop constraints that an earlier script made, and add foreign keys."""
        for constraint in action.dropped:
            yield from self.writer(action.table, each.catalog).drop_constraint(constraint)
        for reference in self._final.get(action.table.location, action.table).references:
            if reference.added == each.source.location:
                writer = self._kept(self.writer(action.table, each.catalog))
                yield from writer.add_foreign_key(reference)

    def create_index(self, table: TableDef, index: Index, catalog: Catalog) -> list[Sql]:
        """Make an index, unless it was made with its table."""
        if not self._is_sealed(table):
            return self._kept(self.writer(table, catalog)).create_index(index)
        if not (obstacle := self._obstacle(table, index)):
            return []
        reason = f"a temporary table's index is made before its first row, and {obstacle}"
        if index.unique:
            product = self._translator.dialect.product
            raise RefusalError(f"on {product}, {reason}; use a permanent table", index.location)
        return [remark(f"index '{index.name}': {reason}")]

    def drop_index(self, table: TableDef, index: Index, catalog: Catalog) -> list[Sql]:
        """Remove an index, if the target has it and can."""
        if not self._is_sealed(table):
            return self.writer(table, catalog).indexes.drop(index)
        if index.unique:
            reason = f"{self._translator.dialect.product} cannot drop a temporary table's index"
            raise RefusalError(f"{reason}; drop the table instead")
        return []

    def unguarded(self, write: exp.Expr, catalog: Catalog) -> list[Omission]:
        """List the constraints that the target lacks, and that could reject a write."""
        table = written_table(write)
        found = [] if isinstance(write, exp.Delete) else self._consult(table, catalog).unguarded
        children = () if only_adds(write) else references_to(catalog, table.name)
        for child, reference in children:
            lacking = self._consult(child, catalog).unguarded
            found = [*found, *(each for each in lacking if each.location == reference.location)]
        return found

    def kept_checks(self, table: TableDef, catalog: Catalog) -> tuple[Check, ...]:
        """List the checks that the target's table has."""
        return self._consult(table, catalog).kept_checks

    def writer(self, table: TableDef, catalog: Catalog) -> TableWriter:
        """Return the writer of a table, with the indexes that it has at this point."""
        final = self._final
        if self._only_defines:
            catalog = replace(catalog, relations=self._final_relations)
        else:
            known = {each.name: final.get(each.location, each) for each in catalog.definitions}
            catalog = replace(
                catalog, relations={**catalog.relations, **self._final_by_name, **known}
            )
        table = replace(final.get(table.location, table), indexes=table.indexes)
        return self._kind(table, catalog, self._translator)

    @cached_property
    def _final(self) -> dict[Location, TableDef]:
        done = (each.action for each in self._analysis.statements)
        places = (each.table.location for each in done if isinstance(each, actions.CreateTable))
        return {place: self._analysis.tables[place] for place in places}

    @cached_property
    def _final_by_name(self) -> dict[str, TableDef]:
        return {each.name: each for each in self._final.values()}

    @cached_property
    def _final_relations(self) -> dict[str, Relation]:
        return {**self._analysis.catalog_after.relations, **self._final_by_name}

    @cached_property
    def _only_defines(self) -> bool:
        """Whether every table is made by this script, and is the only one ever to have its name."""
        names = self._final_by_name.keys()
        others = self._analysis.tables.keys() - self._final.keys()
        done = (each.action for each in self._analysis.statements)
        drops = any(isinstance(each, actions.Drop) and each != actions.Drop() for each in done)
        return len(names) == len(self._final) and not others and not drops

    def _kept(self, writer: TableWriter) -> TableWriter:
        self._writers.append(writer)
        return writer

    def _consult(self, table: TableDef, catalog: Catalog) -> TableWriter:
        if id(table) not in self._consulted:
            # Apart, since what the table assumes is not assumed by the write.
            translator = Translator(self._translator.dialect, self._translator.phases)
            self._consulted[id(table)] = self._kind(table, catalog, translator)
        return self._consulted[id(table)]

    def _is_sealed(self, table: TableDef) -> bool:
        return table.temporary and not self._kind.indexes_used_temporary_tables

    def _obstacle(self, table: TableDef, index: Index) -> str:
        """Say why an index cannot be there for all of its table's life, or nothing if it can."""
        if table.location not in self._final:
            return "this table is made elsewhere"
        is_made = False
        for each in self._analysis.statements:
            match each.action:
                case actions.CreateIndex(_, made):
                    is_made |= made is index
                case actions.Drop(indexes=dropped) if any(gone is index for _, gone in dropped):
                    return "this one is dropped again"
            if index.unique and not is_made and _removes_rows(each, table):
                return "until now this one need not hold"
        return ""


def _removes_rows(each: Analysed, table: TableDef) -> bool:
    if isinstance(each.action, actions.Truncate):
        return any(emptied.location == table.location for emptied in each.action.tables)
    writes = writes_in(each.bound.tree) if each.bound else ()
    return any(written_table(w).location == table.location and not only_adds(w) for w in writes)
