"""What each kind of statement does to the catalog, and which kinds are refused."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import Absent, Catalog, TableDef, ViewDef
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source, name_of
from sqlparity._compiler.frontend.schema import (
    actions,
    collations,
    indexes,
    objects,
    removals,
    tables,
    transactions,
)
from sqlparity._compiler.frontend.schema.actions import Action, PassOver, Reader, unsupported
from sqlparity._compiler.frontend.schema.unchecked import unchecked_by
from sqlparity._compiler.writes import inserts_of, only_adds, writes_in, written_table
from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._core.types import Kind
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.postgres.expressions import overridings
from sqlparity._syntax.postgres.parser import parse
from sqlparity._syntax.postgres.transactions import Transaction

_DEFINING = ("CREATE", "ALTER", "DROP")
# What a dump or a migration has around its tables.
_SURROUNDINGS = (
    *("SET", "RESET", "SELECT", "COMMENT", "GRANT", "REVOKE", "SECURITY", "BEGIN", "START"),
    *("COMMIT", "END", "ANALYZE", "VACUUM", "REFRESH", "\\", *_DEFINING),
)
_OWNERSHIP = ("OWNER TO", "OWNED BY")
_ALLOWED = "a query may use SELECT, INSERT, UPDATE, DELETE, MERGE, transactions, tables and views"
_INSTEAD = {
    "COPY": "put the rows in a CSV file of the case",
}


def read_statement(reader: Reader, source: Source) -> Action:
    """Apply one statement to the reader's catalog, and say what it does."""
    earlier = len(reader.notes)
    action = _action_if_any(reader, source, parse(source.parsed))
    reader.catalog = replace(reader.catalog, notes=tuple(reader.notes[earlier:]))
    return action


def _action_if_any(reader: Reader, source: Source, statement: syntax.Statement) -> Action:
    try:
        return _action(reader, source, statement)
    except RefusalError as error:
        error.location = error.location or source.location
        if not _can_do_without(statement, reader.catalog):
            raise
        what = "a statement"
        if added := _added_constraint(statement):
            what = f"constraint '{added.text}'"
            _note_absent(reader, statement, added)
        reader.leave_out(what, error)
        return PassOver("")


def _note_absent(reader: Reader, statement: syntax.Statement, name: syntax.Name) -> None:
    assert isinstance(statement, syntax.Alter)
    table = reader.catalog.relations.get("" if statement.name.owner else name_of(statement.name))
    if isinstance(table, TableDef):
        reader.put(
            replace(
                table,
                absent=(
                    *table.absent,
                    Absent(name_of(name), f"constraint '{name_of(name)}' of '{table.name}'"),
                ),
            )
        )


def _action(reader: Reader, source: Source, statement: syntax.Statement) -> Action:
    match statement:
        case syntax.QueryOrWrite():
            return _query_or_write(reader, source, statement)
        case syntax.CreateTable() | syntax.CreateView():
            return _relation(reader, source, statement)
        case syntax.CreateIndex():
            return indexes.create_index(reader, source, statement)
        case syntax.CreateDomain():
            return objects.create_domain(reader, source, statement)
        case syntax.CreateEnum():
            return objects.create_enum(reader, source, statement)
        case syntax.CreateSequence():
            return objects.create_sequence(reader, statement)
        case syntax.CreateCollation():
            return collations.create_collation(reader, statement)
        case syntax.Alter(kind="TABLE"):
            return tables.alter_table(reader, source, statement)
        case syntax.Drop(kind="INDEX"):
            return removals.drop_indexes(reader, source, statement)
        case syntax.Drop():
            return removals.drop_relations(reader, statement)
        case Transaction() if reader.is_schema:
            return PassOver(statement.verb)
        case Transaction():
            return transactions.control(reader, source, statement)
        case syntax.Truncate():
            return removals.truncate(reader, statement)
    return _not_run(reader, source, statement)


def _query_or_write(reader: Reader, source: Source, statement: syntax.QueryOrWrite) -> Action:
    if reader.is_schema and statement.verb == "SELECT":
        return PassOver("SELECT")
    binder = reader.binder(source, parameters=True)
    bound = actions.bind_source(source, tree_of(source, statement.body), binder)
    unchecked: list[str] = []
    for write in writes_in(bound.tree):
        table = written_table(write)
        _check_write(write, table, source)
        reader.filled.add(table.location)
        reader.may_have_cascaded |= not only_adds(write)
        for column in (each for each in table.columns if each.name in binder.made_inexact):
            if column.type.kind is Kind.DECIMAL and column.type.precision is None:
                table = table.with_column(replace(column, inexact=True))
        reader.put(table)
        unchecked += () if reader.is_schema else unchecked_by(write, table)
    return replace(bound, unchecked=tuple(dict.fromkeys(unchecked)))


def _check_write(write: exp.Expr, table: TableDef, source: Source) -> None:
    """Hold a write to the constraints that need no data."""
    conflict = write.args.get("conflict")
    if conflict and any(each.is_key for each in table.absent):
        reason = f"ON CONFLICT could turn on a constraint of '{table.name}' that is left out"
        raise RefusalError(f"{reason}; use WHERE NOT EXISTS", source.location)
    for name in (name for insert in inserts_of(write) for name in insert.this.expressions):
        counter = table.by_name[name.name].counter
        if counter and counter.always and not overridings(source.tokens):
            message = f"column '{name.name}' is GENERATED ALWAYS, so it takes no value"
            raise InvalidSqlError(message, source.location)


def _relation(
    reader: Reader, source: Source, statement: syntax.CreateTable | syntax.CreateView
) -> Action:
    """A table or view that a schema cannot have refuses only the queries that read it."""
    name = reader.name_of(statement.name)
    try:
        if isinstance(statement, syntax.CreateView):
            return objects.create_view(reader, source, statement)
        return tables.create_table(reader, source, statement)
    except RefusalError as error:
        return _without_relation(reader, name, error)


def _without_relation(reader: Reader, name: str, error: RefusalError) -> Action:
    reader.leave_out(f"'{name}'", error)
    reader.catalog = reader.catalog.with_entry(name, error)
    return PassOver("")


def _not_run(reader: Reader, source: Source, statement: syntax.Statement) -> Action:
    """Deal with a statement that no target runs."""
    match statement:
        case syntax.Unparsed(value=syntax.Name() as name):
            return _other_object(reader, statement, name)
        case syntax.Unparsed():
            words = statement.words.split(" ")[: 2 if statement.starts(*_DEFINING) else 1]
            return _pass_over(reader, statement, *words)
        case syntax.Alter(changes=[syntax.Unparsed() as first, *_]) if first.starts(*_OWNERSHIP):
            return _pass_over(reader, statement, "ALTER", statement.kind)
        case syntax.Alter():
            culprit = statement.changes[0] if statement.changes else statement.name
            instead = "create it as it should end up"
            raise unsupported(culprit, "this ALTER is not supported", instead)
        case syntax.CreateTrigger():
            if reader.is_schema:
                objects.note_trigger(reader, statement)
            return _pass_over(reader, statement, "CREATE", statement.kind)
    raise source.error_at(statement)


def _other_object(reader: Reader, statement: syntax.Unparsed, name: syntax.Name) -> Action:
    """Refuse a composite type, or the readers of a relation such as a materialized view."""
    if statement.starts("TYPE"):
        raise unsupported(name, "of the user's own types only enums are supported", "use columns")
    kind = " ".join(statement.words.lower().split()[:2])
    error = unsupported(name, f"a {kind} is not supported", "use a table or a plain view")
    return _without_relation(reader, name_of(name), error)


def _pass_over(reader: Reader, statement: syntax.Statement, verb: str, *kind: str) -> Action:
    """Pass over what may surround the tables of a schema, and refuse the rest."""
    what = " ".join([verb, *kind])
    if reader.is_schema and verb in _SURROUNDINGS:
        return PassOver(what)
    raise unsupported(statement, f"{what} is not supported", _INSTEAD.get(verb, _ALLOWED))


def _can_do_without(statement: syntax.Statement, catalog: Catalog) -> bool:
    """Tell whether a refused statement leaves the usable tables and types as they are."""
    match statement:
        case syntax.Alter() if _added_constraint(statement):
            return True
        case syntax.Alter(name=written) | syntax.Drop(names=[written, *_]):
            name = "" if written.owner else name_of(written)
            is_usable = isinstance(catalog.relations.get(name), TableDef | ViewDef)
            return not (is_usable or name in catalog.types or name in catalog.sequences)
        case syntax.Unparsed():
            return statement.value is not None
    return not isinstance(statement, syntax.QueryOrWrite | syntax.Truncate | Transaction)


def _added_constraint(statement: syntax.Statement) -> syntax.Name | None:
    """Return the name of the constraint that an ALTER TABLE starts by adding."""
    match statement:
        case syntax.Alter(changes=[first, *_]) if isinstance(first, syntax.Constraint):
            return first.name
    return None
