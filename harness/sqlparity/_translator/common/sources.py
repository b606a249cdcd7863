"""FROM: tables, subqueries, VALUES and joins."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.expressions import conditions, settled
from sqlparity._translator.common.forms import Query, filter_clause
from sqlparity._translator.common.names import port_names, spelt
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.text import clause, enclosed, fits, indented
from sqlparity._translator.common.values import merged


def from_clause(first: exp.Expr, joins: Sequence[exp.Expr], scope: Scope) -> str:
    """Add the items of a FROM to a scope, and return what follows that word."""
    start = len(scope.sources)
    text = _item(first, scope)
    for join in joins:
        scope.context.only(join, "this", "side", "kind", "on")
        middle, right = len(scope.sources), _item(join.this, scope)
        text += _joined(join, right, scope)
        side = join.text("side")
        if side in ("RIGHT", "FULL"):
            scope.sources[start:middle] = map(Source.optional, scope.sources[start:middle])
        if side in ("LEFT", "FULL") or join.this.args.get("cross_apply") is False:
            scope.sources[middle:] = map(Source.optional, scope.sources[middle:])
    return text


def source(node: exp.Expr, scope: Scope) -> Source:
    """Translate a table, a subquery or VALUES, without the joins that it may hold."""
    context, around = scope.context, replace(scope, sources=[], grouped={})
    match node:
        case exp.Table(this=exp.Identifier()):
            context.only(node, "this", "db", "catalog", "alias", "joins")
            return table_source(relation(node, scope), node, scope)
        case exp.Subquery():
            context.only(node, "this", "alias", "joins")
            return query_source(around.query(node.this), node, scope)
        case exp.Lateral(this=exp.Subquery()):
            context.only(node, "this", "alias", "cross_apply", "joins")
            found = query_source(scope.query(node.this), node, scope)
            return replace(found, text=f"LATERAL {found.text}")
        case exp.Values():
            context.only(node, "expressions", "alias", "joins")
            return _values_source(node, node, around)
        case exp.Lateral(this=exp.Values()):
            found = _values_source(node.this, node, scope)
            return replace(found, text=f"LATERAL {found.text}")
    raise context.refuse(node, f"{node.this.name or 'this'} is not translated as a table")


def relation(table: exp.Table, scope: Scope) -> Relation:
    """Find a common table, or else a table or view of the schema."""
    dialect = scope.context.dialect
    key = dialect.key(dialect.name(table.this))
    for level in () if table.db else scope.levels():
        if key in level.tables:
            return level.tables[key]
    return scope.context.relation(table)


def table_source(table: Relation, node: exp.Expr, scope: Scope) -> Source:
    """Make the source for a relation, under the alias that `node` may have."""
    alias, _ = alias_of(node, scope)
    port = scope.alias(alias or table.port)
    text = spelt(table.port_schema, table.port) + f" AS {spelt(port)}" * (port != table.port)
    name = alias or scope.context.dialect.name(node.this)
    return Source(name, port, tuple(table.columns), text, table)


def query_source(query: Query, node: exp.Expr, scope: Scope) -> Source:
    """Make the source for a query, under the alias and column names that `node` may have."""
    alias, names = alias_of(node, scope)
    query = named(settled(query, node, scope), names, node, scope)
    port = scope.alias(alias or "q")
    return Source(alias, port, query.columns, f"{query.subquery} AS {spelt(port)}")


def alias_of(node: exp.Expr, scope: Scope) -> tuple[str, list[str]]:
    """Return the names that a node gives to a table and to its columns."""
    alias, name = node.args.get("alias"), scope.context.dialect.name
    return (name(alias.this), [name(it) for it in alias.columns]) if alias else ("", [])


def named(query: Query, names: Sequence[str], node: exp.Expr, scope: Scope) -> Query:
    """Give a query the column names that are listed for it, if any are."""
    if names and len(names) != len(query.columns):
        message = f"{len(names)} names are given for {len(query.columns)} columns"
        raise scope.context.invalid(node, message)
    return query.renamed(names)


def _values_source(values: exp.Expr, node: exp.Expr, scope: Scope) -> Source:
    alias, names = alias_of(node, scope)
    rules = scope.context.dialect.values
    rows = [[scope.value(cell) for cell in row.expressions] for row in values.expressions]
    if any(len(row) != len(names) for row in rows):
        raise scope.context.invalid(node, "each row of VALUES needs one value for each name")
    cells = [rules.unified(each, node, scope) for each in zip(*rows, strict=True)]
    cells = [[rules.settled(first, node, scope), *rest] for first, *rest in cells]
    ports, port = port_names(names), scope.alias(alias)
    texts = (f"({', '.join(map(str, row))})" for row in zip(*cells, strict=True))
    text = f"{enclosed(clause('VALUES', texts))} AS {spelt(port)} ({', '.join(map(spelt, ports))})"
    return Source(alias, port, tuple(map(Column, names, ports, map(merged, cells))), text)


def _item(node: exp.Expr, scope: Scope) -> str:
    if joins := node.args.get("joins"):
        node.set("joins", None)
        text = from_clause(node, joins, scope)
        node.set("joins", joins)
        return enclosed(text)
    if isinstance(node, exp.Subquery) and not node.alias and _is_joined(node.this):
        return _item(node.this, scope)
    scope.sources.append(scope.context.dialect.clauses.source(node, scope))
    return scope.sources[-1].text


def _is_joined(node: exp.Expr) -> bool:
    """Tell the inside of `(a JOIN b ON c)` from a query."""
    if isinstance(node, exp.Subquery):
        return bool(node.alias or node.args.get("joins")) or _is_joined(node.this)
    return not isinstance(node, exp.Query)


def _joined(join: exp.Expr, right: str, scope: Scope) -> str:
    applies = join.this.args.get("cross_apply")
    if applies is False:
        return f"\nLEFT JOIN {right} ON true"
    if applies or join.text("kind") == "CROSS":
        return f"\nCROSS JOIN {right}"
    if not join.args.get("on"):
        return f", {right}"
    opening = f"{join.text('side')} JOIN {right}".lstrip()
    on = filter_clause("ON", conditions(join.args["on"], scope))
    is_short = fits(f"{opening.rpartition(chr(10))[2]} {on}")
    return f"\n{opening} {on}" if is_short else f"\n{opening}\n{indented(on)}"
