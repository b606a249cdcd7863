"""The `FROM` clause."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import Column, Relation, T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.nodes import Node, not_modelled, only
from sqlparity._simulator.common.scopes import Clause, Query, Scope, Source

# Translates `USING` and `NATURAL`, given the right side and both scopes.
_ByName = Callable[[exp.Join, str, Scope[T], Scope[T]], str]


def from_items(
    first: Node,
    joins: Sequence[exp.Join],
    scope: Scope[T],
    join_by_name: _ByName[T] | None = None,
    is_nested: bool = False,
) -> str:
    """Add the sources to `scope`, and return PostgreSQL's list of them."""
    # A join's condition sees only the tables since the last comma.
    since_comma = scope.beside()
    sql = _item(first, since_comma, scope)
    commas = set() if is_nested else set(_as_good_as_commas(joins, scope))
    for number, join in enumerate(joins):
        if join_by_name and (join.args.get("using") or join.method):
            right = _item(join.this, since_comma, scope)
            sql += " " + join_by_name(join, right, since_comma, scope)
            continue
        only(join, "this", "on", "side", "kind")
        is_apply = join.this.args.get("cross_apply") is not None
        if number in commas:
            sql += ", " + _item(join.this, since_comma, scope)
            continue
        if is_apply or join.side or join.kind or join.args.get("on"):
            sql += " " + _join(join, since_comma, scope)
            continue
        since_comma = scope.beside()
        if isinstance(join.this, exp.Lateral):
            since_comma.sources += scope.sources
        sql += ", " + _item(join.this, since_comma, scope)
    return sql


def _as_good_as_commas(joins: Sequence[exp.Join], scope: Scope[T]) -> Iterator[int]:
    """Number the cross joins across which no later join reaches.

    The vendors choose the order of all joins. Past eight, PostgreSQL does so only among commas.
    """
    needed: set[str | None] = set()
    for number, join in reversed(list(enumerate(joins))):
        if join.side in ("RIGHT", "FULL") or join.method or join.args.get("using"):
            return
        if test := join.args.get("on"):
            tables = (each.args.get("table") for each in test.find_all(exp.Column, exp.Dot))
            needed.update(table and scope.key_of(table) for table in tables)
        if isinstance(name := (join.this.args.get("alias") or join.this).this, exp.Identifier):
            needed.discard(scope.key_of(name))
        if join.kind == "CROSS" and not needed and join.this.args.get("cross_apply") is None:
            yield number


def _join(join: exp.Join, visible: Scope[T], scope: Scope[T]) -> str:
    known = len(visible.sources)
    right = _item(join.this, visible, scope)
    if join.this.args.get("cross_apply") is False:
        return f"LEFT JOIN {right} ON true"
    if join.kind == "CROSS" or join.this.args.get("cross_apply"):
        return f"CROSS JOIN {right}"
    test = expressions.predicate(join.args["on"], visible)
    if join.side == "FULL":
        # PostgreSQL needs an equality between the two sides. This one always holds.
        test = f"({test}) AND {_zero(visible.sources[:known])} = {_zero(visible.sources[known:])}"
    return f"{join.side} JOIN {right} ON {test}"


def _zero(side: Sequence[Source[T]]) -> str:
    cells = (f"{each.alias}.{column.sql}" for each in side for column in each.relation.columns)
    return f"0 * num_nulls({next(cells)})"


def _item(node: Node, visible: Scope[T], scope: Scope[T]) -> str:
    if joins := node.args.get("joins"):
        nested, first = scope.beside(), node.copy()
        first.set("joins", None)
        sql, added = f"({from_items(first, joins, nested, is_nested=True)})", nested.sources
    elif _is_parenthesised_join(node):
        only(node, "this")
        nested = scope.beside()
        sql, added = _item(node.this, scope.beside(), nested), nested.sources
    else:
        lateral = "LATERAL " if isinstance(node, exp.Lateral) else ""
        source = read_source(node, visible if lateral else scope.beside())
        sql, added = lateral + source.sql, [source]
    for source in added:
        scope.add(source, node)
        visible.sources.append(source)
    return sql


def _is_parenthesised_join(node: Node) -> bool:
    if not isinstance(node, exp.Subquery):
        return False
    inside = node.this
    if isinstance(inside, exp.Subquery):
        return bool(inside.args.get("joins") or inside.alias) or _is_parenthesised_join(inside)
    return isinstance(inside, exp.Table) or (
        isinstance(inside, exp.Values) and bool(inside.args.get("joins"))
    )


def read_source(node: Node, scope: Scope[T]) -> Source[T]:
    """Translate one table or subquery, which may refer to what `scope` sees."""
    if own := scope.rules.table(node, scope):
        return own if isinstance(own, Source) else _derived(*own, scope)
    if isinstance(node, exp.Table):
        return _named(node, scope)
    body = node.this if isinstance(node, exp.Lateral) else node
    alias = node.args.get("alias") or body.args.get("alias")
    if isinstance(body, exp.Subquery):
        only(body, "this", "alias")
        body = body.this
    elif not isinstance(body, exp.Values):
        raise not_modelled(f"{body.key.upper()} as a table", node)
    rows = values(body, scope) if isinstance(body, exp.Values) else scope.rules.query(body, scope)
    key = scope.key_of(alias.this) if alias and alias.this else ""
    return _derived(key, as_table(rows, alias, scope), scope)


def _derived(key: str, rows: Query[T], scope: Scope[T]) -> Source[T]:
    return Source(key, scope.context.new_alias(), Relation(key, f"({rows.sql})", rows.columns))


def _named(node: exp.Table, scope: Scope[T]) -> Source[T]:
    only(node, "this", "alias")
    if not isinstance(node.this, exp.Identifier):
        raise not_modelled(f"the table function {node.this.name}", node)
    alias = node.args.get("alias")
    if alias and alias.columns:
        raise scope.rules.fault(Fault.SYNTAX, alias, "(")
    relation = scope.find_relation(scope.key_of(node.this))
    if relation is None:
        raise scope.rules.fault(Fault.UNKNOWN_TABLE, node, node.name)
    key = scope.key_of(alias.this) if alias else relation.key
    return Source(key, scope.context.new_alias(), relation)


def as_table(rows: Query[T], alias: exp.TableAlias | None, scope: Scope[T]) -> Query[T]:
    """Give a query's columns the names and types under which an outer query reads them."""
    names = [column.name for column in rows.columns]
    if alias and alias.columns:
        if len(alias.columns) < len(names):
            raise scope.rules.fault(Fault.TOO_FEW_COLUMN_NAMES, alias, alias.name)
        if len(alias.columns) > len(names):
            raise scope.rules.fault(Fault.TOO_MANY_COLUMN_NAMES, alias, alias.name)
        names = [scope.rules.spell(name) for name in alias.columns]
    columns = tuple(
        replace(column, name=name, type=scope.rules.column_type(column.type))
        for column, name in zip(rows.columns, names, strict=True)
    )
    return Query(rows.sql, columns)


def values(node: exp.Values, scope: Scope[T]) -> Query[T]:
    """Translate `VALUES`, whose columns each take the common type of their cells."""
    only(node, "expressions", "alias")
    if len({len(row.expressions) for row in node.expressions}) > 1:
        raise scope.rules.fault(Fault.UNEVEN_VALUES, node)
    inner = scope.inner()
    inner.clause = Clause.VALUES
    rows = [expressions.values(row.expressions, inner) for row in node.expressions]
    types = [scope.rules.common_type(cells, node) for cells in zip(*rows, strict=True)]
    converted = (
        ", ".join(scope.rules.convert(*pair, node).sql for pair in zip(row, types, strict=True))
        for row in rows
    )
    # PostgreSQL takes a single row for a select list.
    weights = [scope.context.growth.weight(cell.sql) * (len(rows) == 1) for cell in rows[0]]
    columns = tuple(Column("", t, f"c{n + 1}", weight=weights[n]) for n, t in enumerate(types))
    names = ", ".join(column.sql for column in columns)
    return Query(f"SELECT * FROM (VALUES ({'), ('.join(converted)})) v ({names})", columns).fenced()
