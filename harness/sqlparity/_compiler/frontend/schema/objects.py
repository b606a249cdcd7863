"""Reads the definitions of views, domains, enums, sequences and triggers."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.catalog import TABLE, ColumnDef, TableDef, TypeDef, ViewDef
from sqlparity._compiler.frontend.names.items import columns_of, select_outputs
from sqlparity._compiler.frontend.parsing.parse import tree_of
from sqlparity._compiler.frontend.parsing.source import Source, name_of, names_of
from sqlparity._compiler.frontend.schema import actions, formulas
from sqlparity._compiler.frontend.schema.actions import Action, Reader, unsupported
from sqlparity._compiler.frontend.schema.naming import claim_relation_name
from sqlparity._compiler.frontend.schema.tables import check_new_name
from sqlparity._compiler.frontend.types.datatypes import TEXT, data_type
from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._core.types import Kind
from sqlparity._syntax import statements as syntax


def create_view(reader: Reader, source: Source, statement: syntax.CreateView) -> Action:
    """Add a view to the catalog."""
    place, name, labels = (
        statement.name.place,
        reader.name_of(statement.name),
        names_of(statement.columns),
    )
    existing = reader.catalog.relations.get(name)
    check_new_name(reader, name, place, statement.replaces and not isinstance(existing, TableDef))
    for clause in statement.clauses:
        source.replace(clause.span)
    written, binder = tree_of(source, statement.query), reader.binder(source)
    query = actions.bind_source(source, written.copy(), binder, labels).tree
    names = [outer for outer, _, _ in columns_of(query, labels)]
    if len(set(names)) < len(names):
        raise InvalidSqlError(f"view '{name}' has two columns of one name; give an alias", place)
    if query.args.get("order"):
        # A view has no order, and as a subquery its ORDER BY is kept only where it picks rows.
        query = select_outputs(query, binder.aliases.fresh(name))
    # SQL Server has no temporary views, and lifts its recursion limit only for a whole statement.
    is_recursive = any(clause.args.get("recursive") for clause in query.find_all(exp.With))
    is_temporary = statement.temporary or any(t.temporary for t in tables_read(query))
    template = (written, reader.catalog) if is_temporary or is_recursive else None
    replaced = existing if isinstance(existing, ViewDef) else None
    stored = replaced.stored if replaced else claim_relation_name(reader, name)
    if (extras := reader.catalog.extras) and name in extras.materialized_views:
        reason = "a materialized view is only supported on PostgreSQL; use a table or a plain view"
        binder.limits.insert(0, RefusalError(reason, source.location))
    view = ViewDef(name, stored, binder.finish(query), labels, template)
    reader.put(view)
    return actions.CreateView(view, replaced)


def tables_read(tree: exp.Expr) -> list[TableDef]:
    """List the tables that a bound tree names."""
    return list(filter(None, (TABLE.get(node) for node in tree.find_all(exp.Table))))


def create_domain(reader: Reader, source: Source, written: syntax.CreateDomain) -> Action:
    """Add a domain to the catalog."""
    place, name = written.name.place, reader.name_of(written.name)
    domain = formulas.read_type(reader, source, written.type)
    value = ColumnDef("value", formulas.type_under(domain), place)
    row = TableDef(name, name, place, columns=(value,))
    for option in written.options:
        match option:
            case syntax.Default():
                default = formulas.read_value(reader, source, option.value, value.type, None)
                domain = replace(domain, default=default)
            case syntax.Check(condition=condition):
                formulas.read_check(reader, source, condition, row, f"a check of domain '{name}'")
                check = formulas.around_value(source, condition.span)
                names = (*domain.check_names, name_of(option.name) if option.name else "")
                domain = replace(domain, checks=(*domain.checks, check), check_names=names)
            case syntax.Collation():
                collated = formulas.read_collation(reader, source, option, value)
                if collated.problem or collated.collation.is_icu:
                    reason = "a domain with an ICU collation is not supported"
                    raise collated.problem or unsupported(option, reason, "give it to the columns")
            case syntax.Nullability():
                domain = replace(domain, nullable=domain.nullable and option.allows_null)
            case _:
                raise source.error_at(option, "expected NOT NULL or NULL")
    return _define_type(reader, written, domain)


def create_enum(reader: Reader, source: Source, written: syntax.CreateEnum) -> Action:
    """Add an enum to the catalog, as text with a check."""
    listed = " IS NULL"
    if labels := written.labels:
        listed = f" IN ({source.postgres_text(labels[0].span.start, labels[-1].span.end)})"
    checks = ((written.name.place, ("", listed)),)
    texts = tuple(tree_of(source, label).name for label in labels)
    enum = TypeDef(data_type(TEXT), checks=checks, labels=texts, check_names=("",))
    return _define_type(reader, written, enum)


def _define_type(
    reader: Reader, written: syntax.CreateDomain | syntax.CreateEnum, definition: TypeDef
) -> Action:
    if (name := reader.name_of(written.name)) in reader.catalog.types:
        raise InvalidSqlError(f"type '{name}' already exists", written.place)
    reader.catalog = replace(reader.catalog, types={**reader.catalog.types, name: definition})
    return actions.PostgresOnly()


def create_sequence(reader: Reader, written: syntax.CreateSequence) -> Action:
    """Add a sequence to the catalog, unless it has one of that name."""
    counter = formulas.counter_of(reader.name_of(written.name), Kind.BIGINT, written.options)
    reader.catalog = reader.catalog.with_sequence(counter)
    return actions.PostgresOnly()


def note_trigger(reader: Reader, written: syntax.CreateTrigger) -> None:
    """Mark the table of a trigger or rule, so that what would set it off is refused."""
    table = reader.catalog.relations.get(name_of(written.table))
    if isinstance(table, TableDef):
        reason = f"{' and '.join(sorted(written.events)) or 'what sets it off'} will be refused"
        error = RefusalError(reason, written.place)
        reader.leave_out(f"a {written.kind.lower()} on '{table.name}'", error)
        reader.put(replace(table, triggers=table.triggers | written.events))
