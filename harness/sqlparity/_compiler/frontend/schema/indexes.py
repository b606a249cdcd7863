"""Reads CREATE INDEX."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import Absent, Formula, Index, TableDef
from sqlparity._compiler.collations import BINARY_COLLATIONS
from sqlparity._compiler.facts import UNKNOWN, facts
from sqlparity._compiler.frontend.names.bind import bind_check, bind_column_value
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source, name_of
from sqlparity._compiler.frontend.schema import actions, naming
from sqlparity._compiler.frontend.schema.actions import Action, PassOver, Reader, unsupported
from sqlparity._compiler.frontend.schema.constraints import next_number
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._syntax import statements as syntax

_METHODS = ("btree", "hash")

_OWN_COLLATION = ("an index with its own collation is not supported", "remove COLLATE")


def create_index(reader: Reader, source: Source, written: syntax.CreateIndex) -> Action:
    """Add an index to its table."""
    catalog, name = reader.catalog, name_of(written.name) if written.name else ""
    table = catalog.table(reader.name_of(written.table), written.table.place)
    others = () if reader.is_valid else catalog.visible_having(name)
    if name and any(i.name == name for t in others for i in (*t.indexes, *t.keys)):
        if written.if_absent:
            return PassOver("CREATE INDEX IF NOT EXISTS")
        raise InvalidSqlError(f"index '{name}' already exists", source.location)
    what = f"{'unique ' * written.unique}index '{name}'" if name else "an index"
    what += f" of '{table.name}'"
    absent = Absent(name, what * written.unique, is_key=written.unique)
    without_it = replace(table, absent=(*table.absent, absent))
    if written.method and name_of(written.method) not in _METHODS:
        if written.unique:
            raise InvalidSqlError("only a btree index can be unique", written.method.place)
        reader.put(without_it)
        reason = f"it is USING {name_of(written.method)}, and is only there for speed"
        return PassOver("a special index", f"{what}: {reason}")
    try:
        index = _read(reader, source, written, table, name)
    except RefusalError as error:
        reader.leave_out(what, error)
        reader.put(without_it)
        return PassOver("")
    is_key = index.unique and index.columns and not reader.is_late_for(table)
    sized_for = (*table.sized_for, index.columns) if is_key else table.sized_for
    reader.put(replace(table, indexes=(*table.indexes, index), sized_for=sized_for))
    return actions.CreateIndex(table, index)


def _read(
    reader: Reader, source: Source, written: syntax.CreateIndex, table: TableDef, name: str
) -> Index:
    parts, labels = zip(*(_part(reader, source, key, table) for key in written.keys), strict=True)
    for key, part in zip(written.keys, parts, strict=True) if written.unique else ():
        own = table.by_name[part] if isinstance(part, str) else facts(part.bound.tree.this)
        if key.collation and own.collation.is_caseless:
            raise unsupported(key.collation.name, *_OWN_COLLATION)
    for clause in written.clauses:
        source.replace(clause.span)
    where = None
    if written.where:
        bound = bind_check(tree_of(source, written.where), table, reader.binder(source))
        where = Formula(source.text_of(written.where.span), bound)
    name = name or naming.default_name(reader.catalog, table, labels, "idx")
    return Index(
        name,
        naming.stored_part_name(reader.catalog, table, name),
        source.location,
        parts,
        written.unique,
        written.nulls_distinct,
        where,
        next_number(table),
        repeats=any(each.columns == parts for each in (*table.keys, *table.indexes)),
    )


def _part(
    reader: Reader, source: Source, key: syntax.IndexKey, table: TableDef
) -> tuple[str | Formula, str]:
    """Return the column or expression that an index key is, and its share of a default name."""
    if key.collation and name_of(key.collation.name) not in BINARY_COLLATIONS:
        raise unsupported(key.collation.name, *_OWN_COLLATION)
    if isinstance(key.value, syntax.Name):
        name = table.column(name_of(key.value), key.place).name
        return name, name
    bound = bind_column_value(tree_of(source, key.value), UNKNOWN, table, reader.binder(source))
    if isinstance(value := bound.tree.this, exp.Column):
        return value.name, value.name
    return Formula(source.text_of(key.value.span), bound), call_name(value) or "expr"
