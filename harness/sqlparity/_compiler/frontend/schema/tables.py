"""Reads CREATE TABLE, ALTER TABLE and CREATE INDEX."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import Bound, ColumnDef, Index, TableDef
from sqlparity._compiler.facts import UNKNOWN
from sqlparity._compiler.frontend.names.bind import bind_column_value
from sqlparity._compiler.frontend.names.items import column_name, columns_of, stored_table
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source, name_of
from sqlparity._compiler.frontend.schema import actions, formulas
from sqlparity._compiler.frontend.schema.actions import Action, PassOver, Reader, unsupported
from sqlparity._compiler.frontend.schema.elements import TableBuilder
from sqlparity._compiler.trees import Names
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError
from sqlparity._syntax import statements as syntax

_TABLE_SETTINGS = (
    *("OWNER TO", "REPLICA IDENTITY", "CLUSTER ON", "SET", "RESET", "VALIDATE CONSTRAINT"),
    *("ENABLE", "DISABLE", "NO FORCE"),
)
_COLUMN_SETTINGS = ("SET STATISTICS", "SET STORAGE", "SET COMPRESSION", "SET (")


def create_table(reader: Reader, source: Source, written: syntax.CreateTable) -> Action:
    """Add a table to the catalog."""
    place, name, temporary = written.name.place, name_of(written.name), written.temporary
    existing = reader.catalog.relations.get(name)
    shadows = temporary and not (isinstance(existing, TableDef) and existing.temporary)
    if existing and written.if_absent and not shadows:
        return PassOver("CREATE TABLE IF NOT EXISTS")
    check_new_name(reader, name, place, shadows)
    table = TableDef(name, reader.catalog.stored_name(name), place, temporary)
    action = _table_with_columns(reader, source, written, table)
    if existing:
        reader.catalog = replace(reader.catalog, hidden={**reader.catalog.hidden, name: existing})
    reader.put(action.table)
    if written.if_absent and reader.loops:
        reason = "IF NOT EXISTS in a loop is only supported on PostgreSQL; create the table first"
        return actions.PostgresOnly(RefusalError(reason, place))
    return action


def check_new_name(reader: Reader, name: str, place: Location, may_exist: bool = False) -> None:
    """Insist that a name is free for a table or view."""
    if name in reader.catalog.relations and not may_exist:
        raise InvalidSqlError(f"'{name}' already exists", place)
    if name.startswith("pg_"):
        raise RefusalError(f"'{name}' could name a system catalog; choose another name", place)


def _table_with_columns(
    reader: Reader, source: Source, written: syntax.CreateTable, table: TableDef
) -> actions.CreateTable:
    for clause in written.clauses:
        if clause.starts("ON"):
            reason = "each statement commits, so ON COMMIT would lose the rows"
            raise unsupported(clause, reason, "remove it")
        if clause.starts("INHERITS", "PARTITION OF", "OF"):
            reason = "tables that share rows are not supported"
            raise unsupported(clause, reason, "use one plain table")
        source.replace(clause.span)
    if written.query:
        labels = tuple(_label(source, element) for element in written.elements)
        query = tree_of(source, written.query)
        bound = actions.bind_source(source, query, reader.binder(source, parameters=True), labels)
        return _table_of_query(table, bound, labels, written.with_data)
    if not written.elements:
        raise RefusalError("a table of no columns is not supported; add one", table.location)
    builder = TableBuilder(reader, source, table)
    for element in written.elements:
        builder.add(element)
    return actions.CreateTable(builder.finish())


def _label(source: Source, element: syntax.TableElement) -> str:
    if not isinstance(element, syntax.Column):
        raise source.error_at(element, "expected a name")
    return name_of(element.name)


def _table_of_query(
    table: TableDef, bound: Bound, labels: tuple[str, ...], with_data: bool
) -> actions.CreateTable:
    for name, _, known in columns_of(bound.tree, labels):
        if name in table.by_name:
            raise InvalidSqlError(f"column '{name}' is named twice", table.location)
        column = ColumnDef(name, known.type, table.location, str(known.type), labels=known.labels)
        table = table.with_column(replace(column, inexact=known.inexact))
    if not with_data:
        return actions.CreateTable(table)
    names = [column_name(table, name) for name in table.by_name]
    into = exp.Schema(this=stored_table(table), expressions=names)
    fill = replace(bound, tree=exp.Insert(this=into, expression=bound.tree))
    return actions.CreateTable(table, fill)


def alter_table(reader: Reader, source: Source, written: syntax.Alter) -> Action:
    """Change a table of the catalog."""
    place, name = written.name.place, name_of(written.name)
    changes = [each for each in written.changes if not _is_setting(each)]
    if not changes or (written.if_present and name not in reader.catalog.relations):
        return PassOver("ALTER TABLE")
    table = reader.catalog.table(name, place)
    match changes[0]:
        case syntax.Unparsed(value=syntax.Name() as partition) as change if change.starts("ATTACH"):
            problem = RefusalError(f"it is a partition; read '{name}' instead", place)
            reader.catalog = reader.catalog.with_relation(name_of(partition), problem)
            return PassOver("ATTACH PARTITION")
    builder = TableBuilder(reader, source, table, source.location)
    for each in changes:
        if isinstance(each, syntax.AlterColumn):
            column = builder.table.column(name_of(each.name), each.name.place)
            _alter_column(builder, each.change, column)
        elif isinstance(each, syntax.Unparsed) and not each.starts("ADD"):
            raise _unsupported_change(each)
        else:
            builder.add(each)
    reader.put(altered := builder.finish())
    only_references = replace(altered, references=table.references) == table
    if reader.is_schema or only_references:
        return actions.AlterTable(altered)
    reason = "ALTER TABLE in a query is only supported on PostgreSQL; create the table whole"
    return actions.PostgresOnly(RefusalError(reason, source.location))


def _is_setting(change: syntax.Node) -> bool:
    """Tell whether a change has no bearing on answers."""
    match change:
        case syntax.AlterColumn(change=syntax.Unparsed() as setting):
            return bool(setting.starts(*_COLUMN_SETTINGS))
        case syntax.Unparsed():
            return not change.starts("SET SCHEMA") and bool(change.starts(*_TABLE_SETTINGS))
    return False


def _alter_column(builder: TableBuilder, change: syntax.ColumnOption, column: ColumnDef) -> None:
    if isinstance(change, syntax.Nullability):
        builder.put(replace(column, nullable=change.allows_null))
    elif not isinstance(change, syntax.Unparsed):
        builder.apply(change, column)
    elif change.words == "DROP DEFAULT":
        builder.put(replace(column, default=None, counter=None))
    else:
        raise _unsupported_change(change)


def _unsupported_change(change: syntax.Node) -> RefusalError:
    instead = "create the table as it should end up"
    return unsupported(change, "this ALTER TABLE is not supported", instead)


def create_index(reader: Reader, source: Source, written: syntax.CreateIndex) -> Action:
    """Add an index to its table."""
    name = name_of(written.name) if written.name else ""
    table = reader.catalog.table(name_of(written.table), written.table.place)
    taken = [index.name for each in reader.catalog.definitions for index in each.indexes]
    if name in taken and written.if_absent:
        return PassOver("CREATE INDEX IF NOT EXISTS")
    if name in taken:
        raise InvalidSqlError(f"index '{name}' already exists", source.location)
    if written.method and name_of(written.method) not in ("btree", "hash"):
        return PassOver("a special index")
    columns = [_index_key(reader, source, key, table) for key in written.keys]
    for clause in written.clauses:
        source.replace(clause.span)
    if written.where:
        formulas.read_check(reader, source, written.where, table)
        columns.append("")
    name = name or Names(taken).fresh("_".join([table.name, *filter(None, columns), "idx"]))
    plain_columns = tuple(columns) if all(columns) else ()
    index = Index(name, plain_columns, written.unique, written.nulls_distinct)
    reader.put(replace(table, indexes=(*table.indexes, index)))
    return actions.CreateIndex(table, index)


def _index_key(reader: Reader, source: Source, key: syntax.IndexKey, table: TableDef) -> str:
    """Return the column that an index key is, or nothing if it is an expression."""
    if isinstance(key.value, syntax.Expression):
        bind_column_value(tree_of(source, key.value), UNKNOWN, table, reader.binder(source))
    if key.collation:
        reason = "an index with its own collation is not supported"
        raise unsupported(key.collation.name, reason, "remove COLLATE")
    if isinstance(key.value, syntax.Name):
        return table.column(name_of(key.value), key.place).name
    return ""
