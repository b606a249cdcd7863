"""The parts of a statement, without what is written but makes no difference to a lone session."""

from functools import lru_cache

from sqlglot import exp

from sqlparity._simulator.common.model import source_of
from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.objects import DBO, ObjectName, fold
from sqlparity._simulator.tsql.statements.definitions.entries import UserType, type_key
from sqlparity._simulator.tsql.statements.hints import take_hints
from sqlparity._simulator.tsql.types import Catalog, Scope, Type
from sqlparity._simulator.tsql.types.collations import Label
from sqlparity._simulator.tsql.types.declarations import type_named
from sqlparity._syntax.queries.walks import nodes_of
from sqlparity._syntax.statements import Expression, Name, TableElement
from sqlparity._syntax.tsql.parser import Parser


def tree(expression: Expression) -> Node:
    """Return a query, a write or a value without its locks, and its columns without schemas."""
    root = expression.read()
    parts = nodes_of(root, exp.Column, exp.WithTableHint, exp.Table)
    for node in parts:
        if isinstance(node, exp.WithTableHint):
            take_hints(node)
        elif isinstance(node, exp.Column) and node.args.get("db"):
            _drop_schema(node, root)
    for table in parts:
        if isinstance(table, exp.Table) and isinstance(table.this, exp.Parameter):
            _name_variable(table)
    return root


def _drop_schema(column: Node, root: Node) -> None:
    """A column's schema adds nothing if all the statement's tables of that name are in it."""
    named = (t for t in root.find_all(exp.Table) if fold(t.name) == fold(column.text("table")))
    schemas = {fold(table.text("db") or DBO) for table in named if not table.alias}
    if schemas <= {fold(column.text("db") or DBO)}:
        column.set("db", None)
        column.set("catalog", None)


def reader(text: str, version: int) -> Parser:
    """Return a parser for a part of a definition that the catalog keeps as text."""
    return Parser(source_of(text), version)


def query_in(text: str, version: int) -> Node:
    return _parsed_query(text, version).copy()


@lru_cache(maxsize=256)
def _parsed_query(text: str, version: int) -> Node:
    parser = reader(text, version)
    return tree(parser.part(parser.query))


def _name_variable(table: exp.Table) -> None:
    """A table variable is found as any table is, under a name that has its `@`."""
    if isinstance(table.parent, exp.Into | exp.NextValueFor):
        raise reject(102, f"incorrect syntax near '@{table.this.name}'", table)
    name = exp.Identifier(this=f"@{table.this.name}", quoted=True)
    name.meta.update(table.this.meta)
    table.set("this", name)


def object_name(written: Name | Node) -> ObjectName:
    """Return the parts of the name of a definition, or of an `exp.Table`."""
    if not isinstance(written, Name):
        return ObjectName(written.name, written.text("db"), written.text("catalog"))
    parts, part = [written.text], written
    while part.owner:
        part = part.owner
        parts.append(part.text)
    if len(parts) > 4:
        raise reject(117, "a name has at most four parts", written)
    return ObjectName(*parts)


def user_type(written: Expression, catalog: Catalog) -> UserType | None:
    node = written.read()
    return catalog.find(type_key(node.text("schema"), node.text("kind")), UserType)


def declared_type(written: Expression, catalog: Catalog) -> Type:
    """Return the type of a column, a variable or a sequence, or the base of an alias type."""
    node, alias = written.read(), user_type(written, catalog)
    if node.args.get("collection"):
        raise not_modelled("xml of a schema collection", node)
    if alias and node.expressions:
        raise reject(2716, f"{alias.name} takes no length", node)
    if alias:
        if alias.base is None:
            raise not_modelled(alias.unread or f"the table type {alias.name} in this place", node)
        return alias.base
    if node.text("schema"):
        raise reject(2715, f"there is no type {node.text('schema')}.{node.text('kind')}", node)
    return type_named(node, node, in_cast=False)


def table_type(written: Expression, catalog: Catalog) -> tuple[TableElement, ...] | None:
    """Return the elements of a table type, if that is what is written."""
    found = user_type(written, catalog)
    if found is None or not found.text:
        return None
    parser = Parser(source_of(found.text))
    return parser.listed(parser.table_element)


def stored_type(value_type: Type, scope: Scope) -> Type:
    """Return a type as a column of a table or a view has it."""
    kept = scope.rules.column_type(value_type.stored)
    return kept.labelled(Label.IMPLICIT) if kept.is_text else kept
