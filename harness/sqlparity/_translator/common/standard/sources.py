"""FROM: tables, subqueries, VALUES and joins."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query, filter_clause
from sqlparity._translator.common.layout import fits, indented
from sqlparity._translator.common.names import port_names, spelt
from sqlparity._translator.common.nodes import operands
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard.calls import coalesced
from sqlparity._translator.common.standard.comparisons import compared
from sqlparity._translator.common.standard.expressions import conditions, settled
from sqlparity._translator.common.text import Sql, clause, enclosed, sql
from sqlparity._translator.common.values import merged


def from_clause(first: exp.Expr, joins: Sequence[exp.Expr], scope: Scope) -> str:
    """Add the items of a FROM to a scope, and return what follows that word."""
    start = len(scope.sources)
    text = _item(first, scope, is_first=True)
    for join in joins:
        scope.context.only(join, "this", "side", "kind", "on", "using", "method")
        middle, right = len(scope.sources), _item(join.this, scope)
        sides = scope.sources[start:middle], scope.sources[middle:]
        if _is_comma(join):
            start, text = middle, text + _after_comma(text, right, remark(join))
        else:
            words, scope.sources[start:] = _joined(join, right, *sides, scope)
            text += f"\n{remark(join)}{words}"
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
    rules = scope.rules.values
    rows = [[scope.value(cell) for cell in row.expressions] for row in values.expressions]
    if any(len(row) != len(names) for row in rows):
        raise scope.context.invalid(node, "each row of VALUES needs one value for each name")
    cells = [rules.unified(each, node, scope) for each in zip(*rows, strict=True)]
    cells = [[rules.settled(first, node, scope), *rest] for first, *rest in cells]
    ports, port = port_names(names), scope.alias(alias)
    texts = (f"({', '.join(map(str, row))})" for row in zip(*cells, strict=True))
    text = f"{enclosed(clause('VALUES', texts))} AS {spelt(port)} ({', '.join(map(spelt, ports))})"
    return Source(alias, port, tuple(map(Column, names, ports, map(merged, cells))), text)


def _item(node: exp.Expr, scope: Scope, *, is_first: bool = False) -> str:
    """Joins are read from the left, so those that come first need no parentheses."""
    if joins := node.args.get("joins"):
        node.set("joins", None)
        text = from_clause(node, joins, scope)
        node.set("joins", joins)
        return text if is_first else enclosed(text)
    if isinstance(node, exp.Subquery) and not node.alias and _is_joined(node.this):
        scope.context.only(node, "this")
        return _item(node.this, scope, is_first=is_first)
    scope.sources.append(scope.rules.clauses.source(node, scope))
    return scope.sources[-1].text


def _is_joined(node: exp.Expr) -> bool:
    """Tell the inside of `(a JOIN b ON c)` from a query."""
    if isinstance(node, exp.Subquery):
        return bool(node.alias or node.args.get("joins")) or _is_joined(node.this)
    return not isinstance(node, exp.Query)


def _after_comma(text: str, item: str, comment: str) -> str:
    is_short = not comment and fits(f"{text}, {item}")
    return f", {item}" if is_short else ",\n" + indented(comment + item)


def _is_comma(join: exp.Expr) -> bool:
    is_apply = join.this.args.get("cross_apply") is not None
    return not (is_apply or any(map(join.args.get, ("on", "using", "kind", "method"))))


def _joined(
    join: exp.Expr, item: str, left: list[Source], right: list[Source], scope: Scope
) -> tuple[str, list[Source]]:
    """Write a join of an item, and return that with the sources as they are afterwards."""
    side, applies = join.text("side"), join.this.args.get("cross_apply")
    if applies is False:
        return f"LEFT JOIN {item} ON true", [*left, *map(Source.optional, right)]
    if applies or join.text("kind") == "CROSS":
        return f"CROSS JOIN {item}", [*left, *right]
    if join.text("method") not in ("", "NATURAL"):
        raise scope.context.refuse(join, "an outer join by partitions is not translated")
    shared: list[Source] = []
    if on := join.args.get("on"):
        inner = replace(scope, sources=[*left, *right])
        tests: list[Sql] = [*conditions(on, inner)]
        if side == "FULL" and not any(_links(it, left, inner) for it in operands(on, exp.And)):
            tests.append(_idle_equality(left[-1], right[-1], inner))
        test = filter_clause("ON", tests)
    else:
        test, columns = _using(join, left, right, scope)
        names = frozenset(column.name for column in columns)
        left, right = (
            [replace(it, merged=it.merged | names) for it in each] for each in (left, right)
        )
        shared = [Source("", "", columns)]
    left = [*map(Source.optional, left)] if side in ("RIGHT", "FULL") else left
    right = [*map(Source.optional, right)] if side in ("LEFT", "FULL") else right
    opening = f"{side} JOIN {item}".lstrip()
    is_short = fits(opening.rpartition("\n")[2] + test)
    return opening + (f" {test}" if is_short else f"\n{indented(test)}"), [*shared, *left, *right]


def _links(test: exp.Expr, left: Sequence[Source], scope: Scope) -> bool:
    """Tell an equality between the two sides of a join."""
    if not isinstance(test, exp.EQ) or test.find(exp.Query):
        return False
    found = ([*map(scope.find, it.find_all(exp.Column))] for it in (test.this, test.expression))
    sides = [{any(it[0] is source for source in left) for it in each if it} for each in found]
    return sides in ([{True}, {False}], [{False}, {True}])


def _idle_equality(left: Source, right: Source, scope: Scope) -> Sql:
    columns = (next(it for it in each.columns if not it.refusal) for each in (left, right))
    values = (
        scope.read(*each, qualified=True) for each in zip((left, right), columns, strict=True)
    )
    test = sql("0 * ({} IS NULL)::integer = 0 * ({} IS NULL)::integer", *values)
    return replace(
        test, remark="-- Always true: a FULL JOIN needs an equality between its sides.\n"
    )


def _using(
    join: exp.Expr, left: list[Source], right: list[Source], scope: Scope
) -> tuple[str, tuple[Column, ...]]:
    """Write USING or NATURAL, or else the ON that it stands for. Return its columns too."""
    sides = [Scope(scope.context, scope.rules, sources=each) for each in (left, right)]
    columns, tests, is_plain = [], [], True
    for name in join.args.get("using") or _common_names(left, right):
        node = exp.Column(this=name.copy())
        found = [each.resolve(node) for each in sides]
        values = [scope.used(*each, name, qualified=True) for each in found]
        tests.append(compared(values[0], "=", values[1], name, scope))
        is_plain &= tests[-1].text == f"{values[0]} = {values[1]}"
        is_plain &= found[0][1].port == found[1][1].port and bool(found[0][0].port)
        value = values[join.text("side") == "RIGHT"]
        if join.text("side") == "FULL":
            either = coalesced([replace(each, nullable=True) for each in values], name, scope)
            value = replace(either, nullable=any(each.nullable for each in values))
        columns.append(Column(found[0][1].name, found[0][1].port, value))
    if not is_plain or not columns:
        return filter_clause("ON", tests or [Sql("true")]), tuple(columns)
    return f"USING ({', '.join(spelt(column.port) for column in columns)})", tuple(columns)


def _common_names(left: Sequence[Source], right: Sequence[Source]) -> list[exp.Identifier]:
    ours, theirs = (
        [it.name for source in side for it in source.columns if it.name not in source.merged]
        for side in (left, right)
    )
    return [exp.Identifier(this=name, quoted=True) for name in ours if name and name in theirs]
