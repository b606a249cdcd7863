"""A whole query: its WITH, its set operators and its row limit."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Relation
from sqlparity._translator.common.expressions import settled
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.selects import QUERY_CLAUSES, ordered, select
from sqlparity._translator.common.sources import alias_of, named
from sqlparity._translator.common.text import enclosed
from sqlparity._translator.common.values import merged


def query(node: exp.Expr, outer: Scope) -> Query:
    scope = outer.inner()
    tables, is_recursive = common_tables(node, scope)
    result = scope.context.dialect.clauses.limited(_body(node, scope), node, scope)
    if not tables:
        return result
    is_recursive |= result.is_recursive
    return replace(result, with_=(*tables, *result.with_), is_recursive=is_recursive)


def common_tables(node: exp.Expr, scope: Scope) -> tuple[tuple[str, ...], bool]:
    """Add the tables of a node's WITH to a scope. Return each, and whether one is recursive."""
    tables = []
    for table in node.args["with_"].expressions if node.args.get("with_") else ():
        scope.context.only(table, "this", "alias")
        name, names = alias_of(table, scope)
        body = named(settled(scope.query(table.this), table, scope), names, table, scope)
        relation = Relation(name, port_name(name), list(body.columns), kind="common table")
        scope.tables[scope.context.dialect.key(name)] = relation
        tables.append(f"{spelt(relation.port)} AS {enclosed(body.text)}")
    return tuple(tables), False


def limited(result: Query, node: exp.Expr, scope: Scope) -> Query:
    """Add the TOP, OFFSET or FETCH that a node may have."""
    ending = []
    if limit := node.args.get("limit"):
        count = limit.args.get("count") or limit.expression
        ending.append(f"LIMIT {scope.value(count) if count else 1}")
    if offset := node.args.get("offset"):
        ending.append(f"OFFSET {scope.value(offset.expression)}")
    return replace(result, ending=(*result.ending, *ending))


def _body(node: exp.Expr, scope: Scope) -> Query:
    match node:
        case exp.Select():
            return select(node, scope)
        case exp.Subquery():
            scope.context.only(node, "this", *QUERY_CLAUSES)
            return ordered(scope.query(node.this), node, scope)
        case exp.SetOperation():
            scope.context.only(node, "this", "expression", "distinct", *QUERY_CLAUSES)
            return ordered(_set_operation(node, scope), node, scope)
    raise scope.context.refuse(node, f"{node.key.upper()} is not translated")


def _set_operation(node: exp.SetOperation, scope: Scope) -> Query:
    branches = [scope.query(node.this), scope.query(node.expression)]
    operator = node.key.upper() + " ALL" * (not node.args.get("distinct"))
    values = [merged(each) for each in zip(*(it.values for it in branches), strict=True)]
    columns = branches[0].with_values(values).columns
    return Query(columns, operator=operator, branches=tuple(branches))
