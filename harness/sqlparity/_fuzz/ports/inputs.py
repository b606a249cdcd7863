"""Hypothesis strategies for a native query's tables and parameters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from hypothesis import strategies as st

from sqlparity._core.scripts import Parameter
from sqlparity._core.tables import Column
from sqlparity._core.types import Value
from sqlparity._fuzz.inputs import Input, Phase, phases_of
from sqlparity._fuzz.pools import Mood
from sqlparity._fuzz.ports.code import inserted_into, limits_in, terms_of, vocabulary_in
from sqlparity._fuzz.ports.meetings import Meetings
from sqlparity._fuzz.ports.parameters import ParameterValues
from sqlparity._fuzz.ports.rows import SourceChecks, SourceMaker
from sqlparity._fuzz.ports.source import Source
from sqlparity._fuzz.rows import Drawn, draw_tables
from sqlparity._runner.native.reach import Code
from sqlparity._suite.native.queries import BIND_PREFIX, NativeQuery

# Among so many tables, some parent would nearly always be empty, and the whole join with it.
_LONG_JOIN = 4


class PortInputs:
    """Draws for the tables that `code` names, their parents, and the children of a delete."""

    def __init__(
        self,
        source: Source,
        query: NativeQuery,
        code: Code,
        ports: Sequence[str],
        writes: bool,
        is_held: Callable[[str, Column, Value], bool],
    ) -> None:
        self._source, self._code = source, code
        self._vocabulary = vocabulary = vocabulary_in(code, ports)
        named = [n for n, table in source.stored.items() if table.bare.lower() in vocabulary.words]
        parents = self._with_parents(named)
        children = [
            name
            for name in (source.stored if writes and {"delete", "merge"} & vocabulary.words else ())
            if any(key.parent in named for key in source.described(name).foreign_keys)
        ]
        order = source.tables.in_order_of_loading(self._with_parents([*named, *children]))
        tables = [source.described(name) for name in order]
        filled = {
            table.bare.lower(): [c.name for c in table.columns if c.name not in table.identities]
            for table in tables
        }
        self._meetings = Meetings(
            terms_of(code, source.declared, filled),
            {column.name.lower() for table in tables for column in table.columns},
            source.declared.parameters,
        )
        for key in (key for table in tables for key in table.foreign_keys):
            for own, theirs in zip(key.columns, key.parent_columns, strict=True):
                self._meetings.refer(own.lower(), theirs.lower())
        inserted = inserted_into(code)
        referred_to = {key.parent for name in named for key in source.described(name).foreign_keys}
        self.makers = {
            table.name: SourceMaker(
                table=table,
                constraints=SourceChecks(source, table, table.bare.lower() in inserted),
                vocabulary=vocabulary,
                brought=source.records(source.brought, table.name),
                is_named=table.name in named,
                is_parent=table.name in parents or table.name not in children,
                # A parent that nothing reads has enough if the schema gives it some.
                gets_rows=table.name in (*named, *children) or not source.brought.rows_of(table),
                may_be_written=writes,
                fewest_rows=int(len(named) >= _LONG_JOIN and table.name in referred_to),
                meetings=self._meetings,
                is_held=partial(is_held, table.name),
            )
            for table in tables
        }
        for maker in self.makers.values():
            maker.aim(self.makers)
        self._named = [maker for maker in self.makers.values() if maker.is_named]
        self.parameters = {each.name: self._values(each) for each in (*query.named, *query.free)}

    def phases(self, budget: int) -> list[Phase]:
        to_come = self._source.parents_to_come(list(self.makers))

        @st.composite
        def inputs(draw: st.DrawFn, mood: Mood, crowd: int) -> list[Input]:
            # A key to a later table is NULL if it may be, which spares turning it off for the load.
            drawn: Drawn = {name: [] for name in self.makers if name not in to_come}
            tables = draw_tables(draw, self.makers, drawn, mood, bool(to_come), crowd)
            return [
                Input(tables, {n: p.draw(draw, drawn, mood) for n, p in self.parameters.items()})
            ]

        phases = phases_of(inputs, budget, 1, [limit + 1 for limit in limits_in(self._code)])
        return [replace(phase, prunes=True) for phase in phases]

    def _values(self, parameter: Parameter) -> ParameterValues:
        dialect = self._source.tables.dialect
        # One that is declared may stand in the code as a variable.
        names = (dialect.sigil + start + parameter.name.lower() for start in (BIND_PREFIX, ""))
        name = next((name for name in names if name in self._vocabulary.words), "")
        return ParameterValues(
            parameter, name, self._named, self._meetings, self._vocabulary, dialect
        )

    def _with_parents(self, names: Sequence[str]) -> list[str]:
        found = list(names)
        for name in found:
            keys = self._source.described(name).foreign_keys
            parents = dict.fromkeys(key.parent for key in keys)
            found += [each for each in parents if each in self._source.stored and each not in found]
        return found
