"""A whole query: its WITH, its body and its row limit."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query, common_table
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.standard.recursion import reads, recursive_tables
from sqlparity._translator.common.standard.sets import (
    QUERY_CLAUSES,
    set_operation,
)
from sqlparity._translator.common.standard.sorting import ordered
from sqlparity._translator.common.standard.sources import alias_of, named


def query(node: exp.Expr, outer: Scope) -> Query:
    scope = outer.inner()
    tables, is_recursive = common_tables(node, scope)
    result = scope.rules.clauses.limited(_body(node, scope), node, scope)
    if not tables:
        return result
    is_recursive |= result.is_recursive
    return replace(result, with_=(*tables, *result.with_), is_recursive=is_recursive)


def _body(node: exp.Expr, scope: Scope) -> Query:
    match node:
        case exp.Select():
            return scope.rules.clauses.select(node, scope)
        case exp.Subquery():
            scope.context.only(node, "this", *QUERY_CLAUSES)
            return ordered(scope.query(node.this), node, scope)
        case exp.SetOperation():
            return ordered(set_operation(node, scope), node, scope)
    raise scope.context.refuse(node, f"{node.key.upper()} is not translated")


def common_tables(node: exp.Expr, scope: Scope) -> tuple[tuple[str, ...], bool]:
    """Add the tables of a node's WITH to a scope. Return each, and whether one is recursive."""
    context, tables, is_recursive = scope.context, [], False
    for table in node.args["with_"].expressions if node.args.get("with_") else ():
        context.only(table, "this", "alias", "key_expressions")
        name, names = alias_of(table, scope)
        key = context.dialect.key(name)
        if key in scope.tables:
            raise context.invalid(table, f"this WITH has two tables called '{name}'")
        relation = Relation(name, scope.table_port(name), kind="common table")
        if reads(table.this, key, scope):
            scope.tables[key], is_recursive = relation, True
            tables += recursive_tables(table, relation, scope)
            continue
        context.only(table, "this", "alias")
        body = named(settled(scope.query(table.this), table, scope), names, table, scope)
        scope.tables[key], relation.columns = relation, list(body.columns)
        tables.append(remark(table) + common_table(spelt(relation.port), [body.text]))
    return tuple(tables), is_recursive
