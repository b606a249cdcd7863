"""Rows that only PostgreSQL can make, or can make only once, copied for every target."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from sqlparity._core.errors import Location, RefusalError, SqlParityError
from sqlparity._core.scripts import Script, Statement
from sqlparity._core.sessions import Limits, Session
from sqlparity._core.tables import Table
from sqlparity._core.targets import SOURCE, Target
from sqlparity._core.types import Row
from sqlparity._runner.compiling.programs import Program
from sqlparity._runner.memo import attempt
from sqlparity._runner.workers.datasets import Copy, Dataset
from sqlparity._suite.csv.cells import typed_rows
from sqlparity._suite.model import TableRows


def needs_copy(dataset: Dataset, targets: Iterable[Target]) -> bool:
    """Say whether running a case's SQL on each target would not give them the same rows."""
    inserts = dataset.inserts
    programs = [*filter(None, [inserts]), *_defaults_taken(dataset)]
    ports = [attempt(partial(each.compiled, target)) for target in targets for each in programs]
    if inserts and isinstance(attempt(partial(inserts.compiled, SOURCE)), SqlParityError):
        return False
    if any(isinstance(port, RefusalError) for port in ports):
        return True
    if inserts and dataset.schema.settings.long_columns and inserts.long_columns.is_doubtful:
        return True
    return bool(inserts or dataset.schema.outline.inserts_rows) and dataset.draws


def _defaults_taken(dataset: Dataset) -> Iterator[Program]:
    """Yield a query of each default that the files leave to be worked out, but for keys."""
    schema = dataset.schema
    numbered = {column for each in schema.upkeep(SOURCE).restarts for column in each.columns}
    given = {rows.table: rows.columns for rows in dataset.tables if rows.rows}
    for table in (each for each in schema.outline.tables if each.name in given):
        for column in (each for each in table.columns if each.name not in given[table.name]):
            if (
                column.default
                and not column.generated
                and (table.name, column.name) not in numbered
            ):
                query = Statement(f"SELECT {column.default}", Location(table.name))
                yield Program(Script(table.name, (query,)), schema)


def copied(dataset: Dataset, source: Session, limits: Limits) -> Dataset:
    """Return the dataset as a session that holds it has it."""
    schema = dataset.schema

    def rows(query: str) -> list[Row]:
        # A limit on the rows of a query is none on those of a table.
        results = source.respond(query, limits=Limits(limits.seconds)).results if query else ()
        return [row for result in results for row in result.rows]

    def read(table: Table) -> TableRows:
        columns = [column for column in table.columns if not column.generated]
        names = tuple(column.name for column in columns)
        spelt = schema.destination(table.name, names, SOURCE)
        texts = ", ".join(f"CAST({name} AS text)" for name in spelt.columns)
        found = cast("list[tuple[str | None, ...]]", rows(f"SELECT {texts} FROM {spelt.table}"))
        return TableRows(table.name, names, typed_rows(columns, found))

    positions = rows(schema.upkeep(SOURCE).positions_query)
    copy = Copy(
        tuple(map(read, schema.parents_first)),
        {str(name): int(str(position)) for name, position in positions},
    )
    return replace(dataset, tables=(), copy=copy)
