"""A SELECT that has (+), CONNECT BY, ROWNUM, DUAL's column or an aggregate of aggregates."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard import selects, sources
from sqlparity._translator.common.standard.sets import QUERY_CLAUSES
from sqlparity._translator.common.writes.targets import name_node
from sqlparity._translator.oracle.clauses import hierarchies, outer_joins, row_numbers
from sqlparity._translator.oracle.clauses.rows import Rows, aggregates, keeps_order, keywords


def select(given: exp.Select, scope: Scope) -> Query:
    if given.args.get("group") and any(aggregates(each)[1:] for each in aggregates(given)):
        return scope.query(_in_two_levels(given.copy()))
    is_own = given.args.get("connect") or keywords(given, "ROWNUM") or outer_joins.marked(given)
    if not is_own and not _reads_dummy(given):
        return selects.select(given, scope)
    node = given.copy()
    node.parent = given.parent
    is_set = isinstance(given.parent, exp.SetOperation | exp.Exists | exp.Any | exp.All)
    is_set |= isinstance(given.parent, exp.Subquery) and given.parent.arg_key == "query"
    is_sorted = keywords(node, "ROWNUM") or (keeps_order(node) and not is_set)
    rows = _rows(node, scope.inner(), is_sorted=bool(is_sorted))
    if keywords(node, "ROWNUM"):
        rows = row_numbers.numbered(node, rows)
    query = selects.select_from(rows.from_, node, rows.scope)
    query = replace(query, order=tuple(rows.order)) if keeps_order(node) else query
    return replace(query, with_=rows.with_, is_recursive=bool(rows.with_), ending=rows.ending)


def is_dual(node: exp.Expr) -> bool:
    return isinstance(node, exp.Table) and f"{node.db}.{node.name}".upper() in (".DUAL", "SYS.DUAL")


def _reads_dummy(node: exp.Expr) -> bool:
    if not node.args.get("from_") or not is_dual(node.args["from_"].this):
        return False
    is_named = any(each.name.upper() == "DUMMY" for each in node.find_all(exp.Column))
    return is_named or any(each.is_star for each in node.expressions)


def _rows(node: exp.Expr, scope: Scope, *, is_sorted: bool) -> Rows:
    first, joins = node.args["from_"].this, node.args.get("joins") or []
    connect, is_one_row = node.args.get("connect"), is_dual(first) and not _reads_dummy(node)
    if connect and is_one_row and not joins and (found := hierarchies.series(node, scope)):
        return found
    has_order = isinstance(first, exp.Subquery) and first.this.args.get("order")
    if has_order and not (joins or connect or first.args.get("pivots")):
        return row_numbers.sorted_rows(first, scope)
    if outer_joins.marked(node):
        rows = Rows(outer_joins.from_clause(node, scope), scope)
    else:
        rows = Rows(sources.from_clause(first, joins, scope), scope)
    return hierarchies.Hierarchy(node, rows, is_sorted=is_sorted).rows() if connect else rows


def _in_two_levels(node: exp.Expr) -> exp.Expr:
    """Write `MAX(COUNT(*)) ... GROUP BY` as an aggregate of a grouped subquery."""
    outer = exp.Select(expressions=node.args.pop("expressions"))
    for call in aggregates(outer):
        for argument in _arguments(call) if call.root() is outer else ():
            name = name_node(f"VALUE_{len(node.expressions) + 1}")
            argument.replace(exp.Column(this=name))
            node.append("expressions", exp.Alias(this=argument, alias=name.copy()))
    for clause in QUERY_CLAUSES:
        node.set(clause, None)
    outer.set("from_", exp.From(this=exp.Subquery(this=node)))
    return outer


def _arguments(call: exp.Expr) -> list[exp.Expr]:
    """List what an aggregate reads of each row, with the keys of its WITHIN GROUP or KEEP."""
    if isinstance(call, exp.WithinGroup):
        order = call.expression.find(exp.Order)
        return [*_arguments(call.this), *(each.this for each in order.expressions)]
    if isinstance(call.expressions[0], exp.Distinct):
        call = call.expressions[0]
    return [each for each in call.expressions if not isinstance(each, exp.Star | exp.Literal)]
