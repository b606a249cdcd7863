"""Reads DROP and TRUNCATE."""

from dataclasses import replace

from sqlparity._compiler.catalog import Catalog, TableDef, ViewDef
from sqlparity._compiler.frontend.inlining.triggers import fired_by, trigger_refusal
from sqlparity._compiler.frontend.names.items import only_refusal
from sqlparity._compiler.frontend.parsing.source import Source, name_of, stored_name
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.frontend.schema.actions import Action, Drop, PassOver, PostgresOnly, Reader
from sqlparity._compiler.frontend.schema.objects import tables_read
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError
from sqlparity._core.ordering import in_order_of_need
from sqlparity._syntax import statements as syntax


def drop_relations(reader: Reader, written: syntax.Drop) -> Action:
    """Take tables or views out of the catalog."""
    catalog, place, names = reader.catalog, written.place, _places(reader, written.names)
    kind, if_present, cascades = written.kind, written.if_present, written.cascades
    absent = [name for name in names if if_present and name not in catalog.relations]
    found = [catalog.relation(name, at) for name, at in names.items() if name not in absent]
    for relation in found:
        if isinstance(relation, ViewDef) != (kind == "VIEW"):
            raise InvalidSqlError(f"'{relation.name}' is not a {kind.lower()}", place)
    tables = [each for each in found if isinstance(each, TableDef)]
    views = _with_dependent_views(catalog, found)
    children = [each for each in _children(catalog, tables) if each.name not in names]
    dropped = [*(table.name for table in tables), *(view.name for view in views)]
    for name in (*dropped, *(child.name for child in children)):
        if name not in names and not cascades:
            raise InvalidSqlError(f"'{name}' depends on what is dropped", place)
    reader.catalog = _without(catalog, set(dropped))
    if children or (if_present and reader.loops and kind == "VIEW"):
        reason = "this DROP is only supported on PostgreSQL; drop each thing that exists by name"
        return PostgresOnly(RefusalError(reason, place))
    if if_present and reader.loops:
        unsure = (*tables, *(TableDef(name, name, names[name]) for name in absent))
        return Drop(tuple(reversed(views)), unsure=unsure)
    return Drop(tuple(reversed(views)), _children_first(tables))


def drop_indexes(reader: Reader, source: Source, written: syntax.Drop) -> Action:
    """Take indexes off their tables."""
    for clause in written.clauses:
        source.replace(clause.span)
    dropped = []
    for name, place in _places(reader, written.names).items():
        pairs = [(t, i) for t in reader.catalog.definitions for i in t.indexes if i.name == name]
        lacking = [t for t in reader.catalog.definitions if any(a.name == name for a in t.absent)]
        if not pairs and not lacking and not written.if_present:
            raise InvalidSqlError(f"unknown index '{name}'", place)
        for table in lacking if not pairs else ():
            reader.put(table.without(name))
            if not written.if_present:
                source.edit(written.names[0].span.start, written.names[0].span.start, "IF EXISTS ")
        for table, index in pairs:
            reader.put(replace(table, indexes=tuple(i for i in table.indexes if i is not index)))
        dropped += pairs
    return Drop(indexes=tuple(dropped)) if dropped or reader.loops else PassOver("DROP INDEX")


def truncate(reader: Reader, written: syntax.Truncate) -> Action:
    """Find the tables that a TRUNCATE empties."""
    catalog, place = reader.catalog, written.place
    tables = [catalog.table(name, at) for name, at in _places(reader, written.names).items()]
    for table in (each for each in tables if written.says_only and each.has_partitions):
        raise only_refusal(table, place)
    while children := [each for each in _children(catalog, tables) if each not in tables]:
        if not written.cascades:
            raise InvalidSqlError(f"'{children[0].name}' refers to what is truncated", place)
        tables += children
    for table in tables:
        for trigger in fired_by(table, "TRUNCATE", place):
            why = "cannot be ported: it acts on TRUNCATE"
            return PostgresOnly(trigger_refusal(trigger, table, why, place))
    has_counter = any(column.counter for table in tables for column in table.columns)
    if written.restarts_identity and has_counter:
        reason = "RESTART IDENTITY is only supported on PostgreSQL; create the table again"
        return PostgresOnly(RefusalError(reason, place))
    return actions.Truncate(_children_first(tables))


def _places(reader: Reader, names: tuple[syntax.Name, ...]) -> dict[str, Location]:
    return {_name(reader, name): name.place for name in names}


def _name(reader: Reader, written: syntax.Name) -> str:
    """`pg_temp.t` is a temporary table or nothing, and never another of that name."""
    if not written.owner or name_of(written.owner) != "pg_temp":
        return reader.name_of(written)
    name = stored_name(written.text, written.quoted)
    table = reader.catalog.relations.get(name)
    is_temporary = table is None or (isinstance(table, TableDef) and table.temporary)
    return name if is_temporary else f"pg_temp.{name}"


def _refers_to(child: TableDef, parent: TableDef) -> bool:
    return any(reference.key.parent == parent.name for reference in child.references)


def _children(catalog: Catalog, parents: list[TableDef]) -> list[TableDef]:
    return [each for each in catalog.definitions if any(_refers_to(each, p) for p in parents)]


def _children_first(tables: list[TableDef]) -> tuple[TableDef, ...]:
    return tuple(in_order_of_need(tables, lambda table, other: _refers_to(other, table)))


def _with_dependent_views(catalog: Catalog, dropped: list[TableDef | ViewDef]) -> list[ViewDef]:
    stored = {each.stored for each in dropped}
    views = []
    for view in catalog.relations.values():
        if not isinstance(view, ViewDef):
            continue
        sources: list[TableDef | ViewDef] = [view, *view.bound.views, *tables_read(view.bound.tree)]
        if any(each.stored in stored for each in sources):
            views.append(view)
            stored.add(view.stored)
    return views


def _without(catalog: Catalog, names: set[str]) -> Catalog:
    relations = {name: each for name, each in catalog.relations.items() if name not in names}
    for name, table in relations.items():
        if isinstance(table, TableDef) and any(r.key.parent in names for r in table.references):
            kept = tuple(each for each in table.references if each.key.parent not in names)
            relations[name] = replace(table, references=kept)
    relations |= {name: each for name, each in catalog.hidden.items() if name in names}
    hidden = {name: each for name, each in catalog.hidden.items() if name not in names}
    return replace(catalog, relations=relations, hidden=hidden)
