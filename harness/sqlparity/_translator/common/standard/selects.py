"""One SELECT: its clauses in turn, and its outputs."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query, output
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard.expressions import conditions
from sqlparity._translator.common.standard.groups import grouped, has_empty_set, require_grouped
from sqlparity._translator.common.standard.sets import QUERY_CLAUSES
from sqlparity._translator.common.standard.sorting import ordered
from sqlparity._translator.common.standard.sources import from_clause
from sqlparity._translator.common.values import NULL, predicate

_MOST_COLUMNS = 1664
_CLAUSES = ("distinct", "expressions", "from_", "joins", "where", "group", "having")


def select(node: exp.Select, outer: Scope) -> Query:
    """Translate a SELECT with its ORDER BY, but not its WITH or its row limit."""
    scope = outer.inner()
    first = node.args.get("from_")
    joins = node.args.get("joins") or []
    if not first or (not joins and _is_one_row(first.this, scope)):
        return select_from("", node, scope)
    return select_from(from_clause(first.this, joins, scope), node, scope)


def select_from(from_: str, node: exp.Select, scope: Scope) -> Query:
    """The same, once the FROM is translated and its sources are in the scope."""
    context = scope.context
    context.only(node, *_CLAUSES, *QUERY_CLAUSES)
    where = conditions(node.args.get("where"), scope)
    group = grouped(node.args.get("group"), scope)
    columns, items = outputs(node.expressions, scope)
    having = conditions(node.args.get("having"), scope)
    require_grouped(node, scope)
    if group and all(map(has_empty_set, node.args["group"].expressions)):
        # Only PostgreSQL gives the grand total of no rows.
        having += (predicate("count(*) > 0"),)
    remarks = {part: remark(node.args.get(part)) for part in ("from_", "group")}
    remarks["select"] = remark(node)
    query = Query(columns, from_, where, group, having, stars=(columns, items), remarks=remarks)
    if node.args.get("distinct"):
        keys = [scope.rules.values.group_key(each, node, scope) for each in query.values]
        query = replace(query.with_values(keys), distinct=True)
    return ordered(query, node, scope)


def outputs(nodes: list[exp.Expr], scope: Scope) -> tuple[tuple[Column, ...], tuple[str, ...]]:
    """Translate a select list. Return its columns, and its items with their stars."""
    if _is_only_tested(nodes):
        return (Column("", "", NULL),), ("1",)
    columns: list[Column] = []
    items: list[str] = []
    for node in nodes:
        found = list(_starred(node, scope)) if is_star(node) else [_output(node, scope)]
        star = _star(node, scope) if is_star(node) else ""
        columns += found
        if len(columns) > _MOST_COLUMNS:
            reason = f"this query has more columns than PostgreSQL's limit of {_MOST_COLUMNS:,}"
            raise scope.context.refuse(node, reason, "select fewer")
        items += [remark(node) + star] if star else map(output, found)
    return tuple(columns), tuple(items)


def _is_only_tested(nodes: list[exp.Expr]) -> bool:
    """The star of an EXISTS reads no column, not even one that is refused."""
    select = nodes[0].parent if len(nodes) == 1 and is_star(nodes[0]) else None
    if select is None or not isinstance(select.parent, exp.Exists):
        return False
    return not any(map(select.args.get, ("distinct", "order")))


def _is_one_row(node: exp.Expr, scope: Scope) -> bool:
    dialect = scope.context.dialect
    return isinstance(node, exp.Table) and dialect.name(node.this) == dialect.one_row_table != ""


def _output(node: exp.Expr, scope: Scope) -> Column:
    value = replace(scope.value(node.unalias()), remark=remark(node))
    if isinstance(node, exp.Alias):
        name = scope.context.dialect.name(node.args["alias"])
        return Column(name, port_name(name), value)
    if isinstance(node := bare(node), exp.Column) and (found := scope.find(node)):
        return Column(found[1].name, found[1].port, value)
    return Column("", "", value)


def _sources(star: exp.Expr, scope: Scope) -> list[Source]:
    sources = scope.named(star) if isinstance(star, exp.Column) else scope.sources
    if not sources:
        raise scope.context.invalid(star, "this * has no table")
    return sources


def _starred(star: exp.Expr, scope: Scope) -> Iterator[Column]:
    is_qualified = isinstance(star, exp.Column)
    for source in _sources(star, scope):
        for column in source.columns:
            if is_qualified or column.name not in source.merged:
                value = scope.used(source, column, star, qualified=is_qualified)
                yield Column(column.name, column.port, value)


def _star(star: exp.Expr, scope: Scope) -> str:
    """Return PostgreSQL's own star, if that gives the same columns."""
    sources = _sources(star, scope)
    is_whole = all(
        it.port and it.text and (not it.relation or it.relation.is_whole) for it in sources
    )
    if scope.grouped or not is_whole:
        return ""
    return f"{spelt(sources[0].port)}.*" if isinstance(star, exp.Column) else "*"
