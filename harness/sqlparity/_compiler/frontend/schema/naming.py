"""The names of relations and of the parts of tables: PostgreSQL's, and those on other targets.

PostgreSQL lets two tables have constraints of one name. SQL Server and Oracle do not, and SQL
Server keeps them among its tables, ignoring case. So no stored name is like another in the schema.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, filterfalse
from typing import TypeVar

from sqlparity._compiler.catalog import Catalog, Check, Counter, Key, Reference, TableDef
from sqlparity._compiler.frontend.schema.actions import Reader
from sqlparity._compiler.identifiers import QualifiedName, first_free, parts_of, permanent_name

_Part = TypeVar("_Part", Key, Check, Reference, Counter)

_POSTGRES_BYTES = 63
# The other targets take 128, and a suffix may follow.
_STORED_BYTES = 110


def claim_relation_name(reader: Reader, name: str) -> str:
    """Choose the stored name of a table or view. In a schema, a table's parts give way to it."""
    catalog, stored = reader.catalog, reader.catalog.stored_name(name)
    if not reader.is_schema:
        return first_free(stored, partial(_is_taken, catalog, None))
    for table in catalog.visible_having(stored):
        if stored.casefold() in table.stored_parts:
            reader.put(_giving_way(catalog, table, stored))
    return stored


def _giving_way(catalog: Catalog, table: TableDef, name: str) -> TableDef:
    def moved(part: _Part) -> _Part:
        if part.stored.casefold() != name.casefold():
            return part
        return replace(part, stored=stored_part_name(catalog, table, part.stored))

    return replace(
        table,
        columns=tuple(replace(c, counter=c.counter and moved(c.counter)) for c in table.columns),
        keys=tuple(map(moved, table.keys)),
        checks=tuple(map(moved, table.checks)),
        references=tuple(map(moved, table.references)),
    )


def stored_part_name(catalog: Catalog, table: TableDef, name: str) -> str:
    """Keep the name of a constraint, index or sequence if it is free, or put its table's first."""
    is_taken, name = partial(_is_taken, catalog, table), permanent_name(name)
    return first_free(_prefixed(table, name), is_taken) if is_taken(name) else name


def with_sequence_names(catalog: Catalog, table: TableDef) -> TableDef:
    """Name the sequence of each column that has a new one."""
    for column in table.columns:
        if column.counter and not column.counter.stored:
            name = f"{_cut(f'{table.stored}_{column.name}', _STORED_BYTES)}_seq"
            stored = first_free(name, partial(_is_taken, catalog, table))
            table = table.with_column(
                replace(column, counter=replace(column.counter, stored=stored))
            )
    return table


def sequences_alone(catalog: Catalog) -> dict[str, Counter]:
    """Name each sequence that no column draws on."""
    drawn_on = {name for table in catalog.all_tables for name in table.sequence_names}
    named: dict[str, Counter] = {}
    taken = set[str]()

    def is_taken(name: str) -> bool:
        return name.casefold() in taken or _is_taken(catalog, None, name)

    for name, counter in reversed(list(catalog.sequences.items())):
        if name not in drawn_on:
            named[name] = replace(counter, stored=first_free(permanent_name(name), is_taken))
            taken.add(named[name].stored.casefold())
    return named


def default_name(catalog: Catalog, table: TableDef, columns: Sequence[str], label: str) -> str:
    """Make the name that PostgreSQL gives where none is written, such as `users_email_key`."""
    relations = catalog.relations if label in ("pkey", "key", "idx") else ()
    names = (_fitted(table.name, "_".join(columns), f"{label}{n or ''}") for n in count())
    return next(
        name
        for name in names
        if name not in relations
        and not any(name in each.constraint_names for each in (table, *catalog.tables_having(name)))
    )


def sequence_name(catalog: Catalog, table: TableDef, column: str) -> str:
    """Make the name that PostgreSQL gives the sequence of a serial or identity column."""
    *schema, bare = parts_of(table.name)

    def is_taken(name: str) -> bool:
        is_drawn_on = any(name in t.sequence_names for t in (table, *catalog.tables_having(name)))
        return is_drawn_on or name in catalog.relations or name in catalog.sequences

    names = (_fitted(bare, column, f"seq{n or ''}") for n in count())
    in_schema = (QualifiedName.of(schema[0], name) if schema else name for name in names)
    return next(filterfalse(is_taken, in_schema))


def _is_taken(catalog: Catalog, table: TableDef | None, name: str) -> bool:
    """`table` is one that is being read, and so is newer than the catalog."""
    folded = name.casefold()
    if table and (folded == table.stored.casefold() or folded in table.stored_parts):
        return True
    is_part = any(folded in each.stored_parts for each in catalog.tables_having(name))
    return is_part or catalog.has_stored(name)


def _fitted(table: str, columns: str, label: str) -> str:
    """Shorten whichever of the first two parts is longer, until the whole is short enough."""
    first, second = len(table.encode()), len(columns.encode())
    room = _POSTGRES_BYTES - len(label) - 1 - bool(columns)
    while first + second > room:
        first, second = (first - 1, second) if first > second else (first, second - 1)
    return "_".join(filter(None, (_cut(table, first), _cut(columns, second), label)))


def _prefixed(table: TableDef, name: str) -> str:
    return _cut(f"{table.stored}_{name}", _STORED_BYTES)


def _cut(name: str, size: int) -> str:
    return name.encode()[:size].decode(errors="ignore")
