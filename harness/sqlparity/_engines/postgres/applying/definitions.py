"""The catalog as the statements that would make it afresh, each with its place in the files."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import count

from sqlparity._core.applied import Definition, Traced
from sqlparity._core.errors import Location
from sqlparity._core.scripts import Statement
from sqlparity._engines.postgres.applying import partitions
from sqlparity._engines.postgres.applying.catalog import Catalog, Entry
from sqlparity._engines.postgres.applying.origins import Origins
from sqlparity._engines.postgres.applying.wording import quoted

# Other names for a random UUID: those of uuid-ossp, pgcrypto and PostgreSQL 18.
_RANDOM_UUID = re.compile(r"(?:\w+\.)?(?:uuid_generate_v4|gen_random_uuid|uuidv4)\(\)")
ORDERED_UUID = "uuidv7()"
_IDENTITIES = {"a": "ALWAYS", "d": "BY DEFAULT"}


class Definer:
    """`starts` has the next value of each sequence. Text stands in for the `lacking` types."""

    def __init__(
        self,
        catalog: Catalog,
        origins: Origins,
        starts: Mapping[int, int],
        lacking: Collection[str],
    ) -> None:
        self._catalog = catalog
        self._origins = origins
        self._starts = starts
        self._lacking = lacking
        self._numbers = count(1)

    def definitions(self) -> Iterator[Definition]:
        """Yield them so that each comes after all that it names."""
        catalog, place = self._catalog, self._origins.of
        for each in catalog.collations:
            text = f"CREATE COLLATION {each.definition}"
            yield self._define(each, text, place(each.oid, each.name))
        for each in (each for each in catalog.types if each.name not in self._lacking):
            yield self._define(each, f"CREATE {each.definition}", place(each.oid, each.bare))
        for each in (each for each in catalog.sequences if not each.identity_table):
            text = f"CREATE SEQUENCE {each.spelt} AS {each.type} {self._options(each)}"
            yield self._define(each, text, place(each.oid, each.bare))
        for table in catalog.tables.values():
            yield from self._table(table)
        yield from self._constraints("pucx")
        for index in (each for each in catalog.indexes if each.table in catalog.tables):
            table = catalog.tables[index.table]
            yield self._define(table, index.definition, place(index.oid, index.name))
        yield from self._constraints("f")
        reads = {oid: view.reads for oid, view in catalog.views.items()}
        for view in filter(None, map(catalog.views.get, TopologicalSorter(reads).static_order())):
            text = f"CREATE VIEW {view.spelt} ({view.labels}) AS {view.query}"
            yield self._define(view, text, place(view.oid, view.bare))

    def _table(self, table: Entry) -> Iterator[Definition]:
        origins, columns = self._origins, self._catalog.columns[table.oid]
        place = origins.of(table.oid, table.bare)
        lines, elements = [place], [self._column(table, column) for column in columns]
        for column, text in zip(columns, elements, strict=True):
            lines += [origins.of_column(table.oid, table.bare, column.name)] * (
                text.count("\n") + 1
            )
        listed = ",\n".join(elements)
        yield self._define(table, f"CREATE TABLE {table.spelt} (\n{listed})", place, lines)
        for column in (each for each in columns if each.formula and not each.is_generated):
            is_uuid = _RANDOM_UUID.fullmatch(column.formula) or column.formula == ORDERED_UUID
            default = "gen_random_uuid()" if is_uuid else column.formula
            text = f"ALTER TABLE {table.spelt} ALTER COLUMN {column.spelt} SET DEFAULT {default}"
            yield self._define(table, text, origins.of(column.formula_oid, column.name))
        if bounds := partitions.check_of(table, self._catalog):
            name = quoted(f"{table.bare[:40]}_partitions")
            text = f"ALTER TABLE {table.spelt} ADD CONSTRAINT {name} CHECK ({bounds})"
            yield self._define(table, text, place)

    def _column(self, table: Entry, column: Entry) -> str:
        is_lacking = column.type.removesuffix("[]") in self._lacking
        parts = [
            column.spelt,
            quoted(f"{column.type} of an extension") if is_lacking else column.type,
        ]
        if column.collation:
            parts.append(f"COLLATE {column.collation}")
        if column.is_generated:
            parts.append(f"GENERATED ALWAYS AS ({column.formula}) STORED")
        for each in self._catalog.sequences if column.identity else ():
            if (each.identity_table, each.identity_column) == (table.oid, column.number):
                options = f"SEQUENCE NAME {each.spelt} {self._options(each)}"
                parts.append(f"GENERATED {_IDENTITIES[column.identity]} AS IDENTITY ({options})")
        return " ".join([*parts, *["NOT NULL"] * column.required])

    def _options(self, sequence: Entry) -> str:
        return (
            f"START WITH {self._starts[sequence.oid]} INCREMENT BY {sequence.step}"
            f" MINVALUE {sequence.lowest} MAXVALUE {sequence.highest}{' CYCLE' * sequence.cycles}"
        )

    def _constraints(self, kinds: str) -> Iterator[Definition]:
        for each in self._catalog.constraints:
            if each.kind in kinds and (table := self._catalog.tables.get(each.table)):
                text = f"ALTER TABLE {table.spelt} ADD CONSTRAINT {each.spelt} {each.definition}"
                yield self._define(table, text, self._origins.of(each.oid, each.name))

    def _define(
        self, subject: Entry, text: str, place: Location, lines: Sequence[Location] = ()
    ) -> Definition:
        traced = Traced(place.path, place.line, place.column, next(self._numbers), tuple(lines))
        return Definition(subject.name, Statement(text, traced))
