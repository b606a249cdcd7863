"""One SELECT: its outputs, its groups and its order."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.expressions import bare, conditions, fingerprint
from sqlparity._translator.common.forms import Query, output
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.sources import from_clause
from sqlparity._translator.common.text import Sql
from sqlparity._translator.common.windows import directed, group_key

QUERY_CLAUSES = ("with_", "order", "limit", "offset")
_CLAUSES = ("distinct", "expressions", "from_", "joins", "where", "group", "having")
_GROUPINGS = {exp.Rollup: "ROLLUP ", exp.Cube: "CUBE ", exp.GroupingSets: "GROUPING SETS "}


def select(node: exp.Select, outer: Scope) -> Query:
    """Translate a SELECT with its ORDER BY, but not its WITH or its row limit."""
    scope = outer.inner()
    first = node.args.get("from_")
    joins = node.args.get("joins") or []
    has_table = first and (joins or not _is_one_row(first.this, scope))
    return select_from(from_clause(first.this, joins, scope) if has_table else "", node, scope)


def select_from(from_: str, node: exp.Select, scope: Scope) -> Query:
    """The same, once the FROM is translated and its sources are in the scope."""
    context = scope.context
    context.only(node, *_CLAUSES, *QUERY_CLAUSES)
    where = conditions(node.args.get("where"), scope)
    group = _group(node.args.get("group"), scope)
    columns, items = outputs(node.expressions, scope)
    having = conditions(node.args.get("having"), scope)
    query = Query(columns, from_, where, group, having, stars=(columns, items))
    if node.args.get("distinct"):
        keys = [context.dialect.values.group_key(each, node, scope) for each in query.values]
        query = replace(query.with_values(keys), distinct=True)
    return ordered(query, node, scope)


def outputs(nodes: list[exp.Expr], scope: Scope) -> tuple[tuple[Column, ...], tuple[str, ...]]:
    """Translate a select list. Return its columns, and its items with their stars."""
    columns: list[Column] = []
    items: list[str] = []
    for node in nodes:
        found = list(_starred(node, scope)) if node.is_star else [_output(node, scope)]
        star = _star(node, scope) if node.is_star else ""
        columns += found
        items += [star] if star else map(output, found)
    return tuple(columns), tuple(items)


def ordered(query: Query, node: exp.Expr, scope: Scope) -> Query:
    """Add the ORDER BY that a node may have."""
    if not (order := node.args.get("order")):
        return query
    scope.context.only(order, "expressions")
    keys = []
    for each in order.expressions:
        position = _position(bare(each.this), query, scope)
        value = scope.value(each.this) if position is None else query.values[position]
        key = scope.context.dialect.values.sort_key(value, each, scope)
        text: Sql = key
        if position is not None and key.text == value.text:
            text = Sql(str(position + 1))
        keys.append(directed(text, each, nullable=key.nullable))
    return replace(query, order=tuple(keys))


def _position(node: exp.Expr, query: Query, scope: Scope) -> int | None:
    dialect = scope.context.dialect
    if node.is_int:
        return int(node.name) - 1
    if not isinstance(node, exp.Column) or node.table:
        return None
    wanted = dialect.key(dialect.name(node.this))
    return next((n for n, it in enumerate(query.columns) if dialect.key(it.name) == wanted), None)


def _is_one_row(node: exp.Expr, scope: Scope) -> bool:
    dialect = scope.context.dialect
    return isinstance(node, exp.Table) and dialect.name(node.this) == dialect.one_row_table != ""


def _output(node: exp.Expr, scope: Scope) -> Column:
    value = scope.value(node.unalias())
    if isinstance(node, exp.Alias):
        name = scope.context.dialect.name(node.args["alias"])
        return Column(name, port_name(name), value)
    if isinstance(node := bare(node), exp.Column) and (found := scope.find(node)):
        return Column(found[1].name, found[1].port, value)
    return Column("", "", value)


def _starred(node: exp.Expr, scope: Scope) -> Iterator[Column]:
    sources = scope.named(node) if isinstance(node, exp.Column) else scope.sources
    if not sources:
        raise scope.context.invalid(node, "this * has no table")
    for source in sources:
        for column in source.columns:
            yield Column(column.name, column.port, scope.read(source, column))


def _star(node: exp.Expr, scope: Scope) -> str:
    sources = scope.named(node) if isinstance(node, exp.Column) else scope.sources
    if any(each.relation and not each.relation.is_whole for each in sources):
        return ""
    return f"{spelt(sources[0].port)}.*" if isinstance(node, exp.Column) else "*"


def _group(node: exp.Expr | None, scope: Scope) -> tuple[str, ...]:
    if not node:
        return ()
    scope.context.only(node, "expressions")
    found = {}

    def key(each: exp.Expr, is_optional: bool) -> str:
        if type(each) in _GROUPINGS or isinstance(each, exp.Tuple):
            keys = (key(it, is_optional or type(each) in _GROUPINGS) for it in each.expressions)
            return f"{_GROUPINGS.get(type(each), '')}({', '.join(keys)})"
        value = group_key(each, scope)
        found[fingerprint(each, scope)] = replace(value, nullable=value.nullable or is_optional)
        return value.text

    keys = tuple(key(each, False) for each in node.expressions)
    scope.grouped = found
    return keys
