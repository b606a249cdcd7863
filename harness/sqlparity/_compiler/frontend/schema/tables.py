"""Reads CREATE TABLE and ALTER TABLE."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import (
    TABLE,
    Absent,
    Bound,
    ColumnDef,
    Constraint,
    Key,
    Reference,
    TableDef,
    TypeDef,
)
from sqlparity._compiler.facts import Facts
from sqlparity._compiler.frontend.names.items import column_name, columns_of, stored_table
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source, name_of
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.frontend.schema.actions import Action, PassOver, Reader, unsupported
from sqlparity._compiler.frontend.schema.elements import TableBuilder
from sqlparity._compiler.frontend.schema.naming import claim_relation_name
from sqlparity._compiler.trees import branches
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError, did_you_mean
from sqlparity._syntax import statements as syntax

_TABLE_SETTINGS = (
    *("OWNER TO", "REPLICA IDENTITY", "CLUSTER ON", "SET", "RESET", "VALIDATE CONSTRAINT"),
    *("ENABLE", "DISABLE", "NO FORCE"),
)
_COLUMN_SETTINGS = ("SET STATISTICS", "SET STORAGE", "SET COMPRESSION", "SET (")


def create_table(reader: Reader, source: Source, written: syntax.CreateTable) -> Action:
    """Add a table to the catalog."""
    place, name, temporary = written.name.place, reader.name_of(written.name), written.temporary
    existing = reader.catalog.relations.get(name)
    shadows = temporary and not (isinstance(existing, TableDef) and existing.temporary)
    if existing and written.if_absent and not shadows:
        return PassOver("CREATE TABLE IF NOT EXISTS")
    check_new_name(reader, name, place, shadows)
    table = TableDef(name, claim_relation_name(reader, name), place, temporary)
    table = replace(table, allows_empty_text=reader.catalog.settings.allows_empty_text)
    reader.created.add(place)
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
        if clause.starts("PARTITION BY") and reader.is_schema:
            error = RefusalError("it takes rows that fit no partition too", clause.place)
            reader.leave_out(what := f"the partitioning of '{table.name}'", error)
            table = replace(table, absent=(Absent("", what),))
        source.replace(clause.span)
    if written.query:
        labels = tuple(_label(source, element) for element in written.elements)
        query = tree_of(source, written.query)
        bound = actions.bind_source(source, query, reader.binder(source, parameters=True), labels)
        reader.filled.add(table.location)
        return _table_of_query(reader, source, table, bound, labels, written.with_data)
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
    reader: Reader,
    source: Source,
    table: TableDef,
    bound: Bound,
    labels: tuple[str, ...],
    with_data: bool,
) -> actions.CreateTable:
    builder = TableBuilder(reader, source, table)
    outputs = zip(columns_of(bound.tree, labels), branches(bound.tree)[0].expressions, strict=True)
    for (name, _, known), output in outputs:
        if name in builder.table.by_name:
            raise InvalidSqlError(f"column '{name}' is named twice", table.location)
        column = ColumnDef(name, known.type, table.location, str(known.type), labels=known.labels)
        column = replace(column, collation=known.collation.implicit)
        domain = _type_kept(reader, bound.tree, output.unalias(), known)
        nullable = domain.nullable if domain else True
        builder.add_column(replace(column, inexact=known.inexact, domain=domain, nullable=nullable))
    table = builder.finish()
    if not with_data:
        return actions.CreateTable(table)
    names = [column_name(table, name) for name in table.by_name]
    into = exp.Schema(this=stored_table(table), expressions=names)
    fill = replace(bound, tree=exp.Insert(this=into, expression=bound.tree))
    return actions.CreateTable(table, fill)


def _type_kept(reader: Reader, query: exp.Expr, value: exp.Expr, known: Facts) -> TypeDef | None:
    """Return the enum of a selected value, or the domain of a table's column selected as it is."""
    if known.labels:
        enums = reader.catalog.types.values()
        return next((each for each in enums if each.labels == known.labels), None)
    if not isinstance(value, exp.Column) or not isinstance(query, exp.Select):
        return None
    tables = (TABLE.get(node) for node in query.find_all(exp.Table) if node.alias == value.table)
    table = next(tables, None)
    return table.by_name[value.name].domain if table else None


def alter_table(reader: Reader, source: Source, written: syntax.Alter) -> Action:
    """Change a table of the catalog."""
    place, name = written.name.place, reader.name_of(written.name)
    changes = [each for each in written.changes if not _is_setting(each)]
    if isinstance(known := reader.catalog.relations.get(name), TableDef):
        _check_validated(known, written)
    if not changes or (written.if_present and name not in reader.catalog.relations):
        return PassOver("ALTER TABLE")
    table = reader.catalog.table(name, place)
    match changes[0]:
        case syntax.Unparsed(value=syntax.Name() as partition) as change if change.starts("ATTACH"):
            problem = RefusalError(f"it is a partition; read '{name}' instead", place)
            reader.catalog = reader.catalog.with_entry(name_of(partition), problem)
            return PassOver("ATTACH PARTITION")
    builder = TableBuilder(reader, source, table, source.location)
    dropped: list[Constraint] = []
    # PostgreSQL drops before it adds, whatever the order in which they are written.
    for each in sorted(changes, key=lambda change: not isinstance(change, syntax.DropPart)):
        if isinstance(each, syntax.DropPart):
            dropped += _constraint_to_drop(reader, source, builder.table, each)
            builder.table = builder.table.without(name_of(each.name))
        elif isinstance(each, syntax.AlterColumn):
            column = builder.table.column(name_of(each.name), each.name.place)
            _alter_column(builder, each.change, column)
        elif isinstance(each, syntax.Unparsed) and not each.starts("ADD"):
            raise _unsupported_change(each)
        else:
            builder.add(each)
    reader.put(altered := builder.finish())
    # Whether a target has one action depends on all the others, as they are when its table is made.
    has_action = any(isinstance(c, Reference) and (c.on_delete or c.on_update) for c in dropped)
    if has_action and (
        not reader.is_schema or (reader.may_have_cascaded and reader.may_have_rows(table))
    ):
        reason = "dropping a foreign key whose action may be in use is only supported on PostgreSQL"
        return actions.PostgresOnly(RefusalError(f"{reason}; create the table without it", place))
    if reader.is_schema:
        return actions.AlterTable(altered)
    # Other targets make this script's tables as they end up, and name nothing in a temporary one.
    can_drop = reader.is_late_for(table) and not table.temporary and not reader.loops
    # An index with expressions may lean on a key, to tell its rows apart.
    if any(isinstance(each, Key) for each in dropped):
        can_drop &= all(each.columns for each in table.unique_indexes)
    # Other targets have only the first of two foreign keys between the same columns.
    links = [each.key for each in table.references]
    can_drop &= all(links.count(each.key) < 2 for each in dropped if isinstance(each, Reference))
    is_simple = all(isinstance(each, syntax.Reference | syntax.DropPart) for each in changes)
    if is_simple and (can_drop or not dropped):
        return actions.AlterTable(altered, tuple(dropped))
    reason = "ALTER TABLE in a query is only supported on PostgreSQL; create the table whole"
    return actions.PostgresOnly(RefusalError(reason, source.location))


def _check_validated(table: TableDef, written: syntax.Alter) -> None:
    for change in written.changes:
        match change:
            case syntax.Unparsed(value=syntax.Name() as name) if change.starts("VALIDATE"):
                _named_constraints(table, name)


def _named_constraints(table: TableDef, written: syntax.Name) -> list[Constraint]:
    """Find the constraint of a name. There is none if it was left out everywhere."""
    name = name_of(written)
    names = [*(each.name for each in table.constraints), *(each.name for each in table.absent)]
    if name not in names:
        message = f"'{table.name}' has no constraint '{name}'{did_you_mean(name, names)}"
        raise InvalidSqlError(message, written.place)
    return [each for each in table.constraints if each.name == name]


def _constraint_to_drop(
    reader: Reader, source: Source, table: TableDef, written: syntax.DropPart
) -> list[Constraint]:
    found = [each for each in table.constraints if each.name == name_of(written.name)]
    if not written.if_present and not _named_constraints(table, written.name):
        source.edit(written.name.span.start, written.name.span.start, "IF EXISTS ")
    for key in (each for each in found if isinstance(each, Key) and not each.repeats):
        others = (each for each in reader.catalog.definitions if each.name != table.name)
        references = (reference for each in (table, *others) for reference in each.references)
        for reference in (each for each in references if each.key.parent == table.name):
            if set(reference.key.parent_columns) == set(key.columns):
                kind = RefusalError if written.cascades else InvalidSqlError
                raise kind(f"'{reference.name}' depends on this key; drop it first", written.place)
    return found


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
        type_allows_null = column.domain is None or column.domain.nullable
        builder.put(replace(column, nullable=change.allows_null and type_allows_null))
    elif not isinstance(change, syntax.Unparsed):
        builder.apply(change, column)
    elif change.words == "DROP DEFAULT":
        builder.put(replace(column, default=None, counter=None))
    else:
        raise _unsupported_change(change)


def _unsupported_change(change: syntax.Node) -> RefusalError:
    instead = "create the table as it should end up"
    return unsupported(change, "this ALTER TABLE is not supported", instead)
