"""`USING`, `NATURAL` and the operator `(+)` (sqlrf/Joins.html)."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import EngineError
from sqlparity._simulator.common import expressions, grouping, sources
from sqlparity._simulator.common.catalog import Column, Relation
from sqlparity._simulator.common.nodes import Node, call_name, not_modelled, own_parts, unwrapped
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.queries.partitioned_joins import join_by_partitions
from sqlparity._simulator.oracle.types import Scope, Source, Value
from sqlparity._simulator.oracle.types.conversions import unified


def join_by_name(join: exp.Join, right_sql: str, visible: Scope, scope: Scope) -> str:
    """Translate `USING` or `NATURAL`. Shared columns move to a source of their own, in front."""
    if join.expressions:
        return join_by_partitions(join, right_sql, visible, scope)
    if join.this.args.get("joins") or isinstance(join.this.this, exp.Table):
        raise not_modelled("USING or NATURAL with a join in parentheses", join)
    *left, right = joined = list(visible.sources)
    names = [scope.key_of(name) for name in join.args.get("using") or ()]
    if join.method:
        on_the_right = {column.name for column in right.relation.columns}
        on_the_left = [column.name for source in left for column in source.relation.columns]
        names = [name for name in on_the_left if name in on_the_right]
    tests, cells, columns = [], [], []
    for number, name in enumerate(names, 1):
        pair = [_only_column(side, name, join) for side in (left, [right])]
        tests.append(expressions.compare(pair[0], "=", pair[1], exp.EQ(), scope))
        (first, second), shared_type = unified(pair, join)
        cell = {"RIGHT": second, "FULL": f"coalesce({first}, {second})"}.get(join.side, first)
        cells.append(f"{cell} AS c{number}")
        columns.append(Column(name, shared_type, f"c{number}"))
    shared = Source("", scope.context.new_alias(), Relation("", "", tuple(columns)))
    visible.sources[:] = [shared, *(_without(source, names) for source in joined)]
    scope.sources[-len(joined) :] = visible.sources
    return (
        f"{join.side} JOIN {right_sql} ON {' AND '.join(tests) or 'true'} "
        f"CROSS JOIN LATERAL (SELECT {', '.join(cells)}) {shared.alias}"
    )


def _only_column(side: Sequence[Source], name: str, node: Node) -> Value:
    found = [s.value_of(c) for s in side for c in s.relation.columns if c.name == name]
    if len(found) != 1:
        raise ora(918 if found else 904, node, name)
    return found[0]


def _without(source: Source, names: Sequence[str]) -> Source:
    kept = tuple(column for column in source.relation.columns if column.name not in names)
    return replace(source, relation=replace(source.relation, columns=kept))


def marks_in(node: Node) -> list[exp.Column]:
    """Return the columns with `(+)` in a condition, those of its subqueries aside."""
    return [c for c in own_parts(node) if isinstance(c, exp.Column) and "join_mark" in c.args]


def outer_joined(select: exp.Select, conditions: Sequence[Node], scope: Scope) -> str:
    """Return the `FROM` list of a select, where each of `conditions` holds a `(+)`."""
    joins = select.args.get("joins") or []
    for join in joins:
        if join.kind or join.side or join.method or join.args.get("on") or join.args.get("using"):
            raise ora(25156, join)
        if isinstance(join.this, exp.Lateral) and not _stands_alone(join.this, scope):
            raise not_modelled("(+) beside LATERAL or APPLY", join)
    for item in (select.args["from_"].this, *(join.this for join in joins)):
        scope.add(sources.read_source(item, scope.beside()), item)
    tests: dict[str, list[str]] = {source.alias: [] for source in scope.sources}
    needs: dict[str, set[str]] = {source.alias: set() for source in scope.sources}
    for condition in conditions:
        optional, others, sql = _outer_condition(condition, scope)
        tests[optional].append(sql)
        needs[optional] |= others
    if any(tests[alias] and not needs[alias] for alias in tests):
        raise not_modelled("(+) that joins a table to no other", select)
    return _in_order_of_need(tests, needs, select, scope)


def _stands_alone(item: exp.Lateral, scope: Scope) -> bool:
    """Tell whether it is TABLE of a collection that needs none of the tables beside it."""
    if call_name(item.this) != "TABLE" or item.args.get("cross_apply") is not None:
        return False
    try:
        sources.read_source(item.copy(), scope.beside())
    except EngineError:
        return False
    return True


def _in_order_of_need(
    tests: dict[str, list[str]], needs: dict[str, set[str]], select: Node, scope: Scope
) -> str:
    linked = {alias for alias in tests if tests[alias]}.union(*needs.values())
    sql, done, waiting = "", set[str](), [each for each in scope.sources if each.alias in linked]
    while waiting:
        source = next((source for source in waiting if needs[source.alias] <= done), None)
        if source is None:
            raise ora(1416, select)
        if tests[source.alias]:
            sql += f" LEFT JOIN {source.sql} ON {' AND '.join(tests[source.alias])}"
        else:
            sql += f" CROSS JOIN {source.sql}" if sql else source.sql
        done.add(source.alias)
        waiting.remove(source)
    # After a comma, PostgreSQL is free to join a table where its conditions suit.
    return ", ".join([sql, *(each.sql for each in scope.sources if each.alias not in linked)])


def _outer_condition(condition: Node, scope: Scope) -> tuple[str, set[str], str]:
    """Return the alias of a condition's optional table, those of the others, and its SQL."""
    if condition.find(exp.Or):
        raise ora(1719, condition)
    if condition.find(exp.Query):
        raise not_modelled("(+) beside a subquery", condition)
    plain = exp.Paren(this=unwrapped(condition).copy())
    marked = marks_in(plain)
    for column in marked:
        column.set("join_mark", None)
    optional = {_alias_of(column, scope) for column in marked}
    unmarked = [c for c in plain.find_all(exp.Column) if not any(c is mark for mark in marked)]
    others = {_alias_of(c, scope) for c in unmarked if scope in grouping.column_owners(c, scope)}
    if len(optional) > 1:
        raise ora(1468, condition)
    if optional & others or not optional <= {source.alias for source in scope.sources}:
        raise not_modelled("(+) on a table that the condition also reads without it", condition)
    return optional.pop(), others, expressions.condition(plain, scope)


def _alias_of(column: exp.Column, scope: Scope) -> str:
    return scope.find_column(column)[1].sql.partition(".")[0]
