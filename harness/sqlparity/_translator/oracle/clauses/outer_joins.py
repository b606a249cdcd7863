"""Joins that are marked with (+) in WHERE."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._syntax.queries.walks import own_nodes
from sqlparity._translator.common.forms import filter_clause
from sqlparity._translator.common.layout import fits, indented
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.text import Sql
from sqlparity._translator.oracle.clauses.rows import put_conditions, tables_read, take_conditions


def marked(node: exp.Expr) -> list[exp.Column]:
    return [it for it in own_nodes(node) if isinstance(it, exp.Column) and it.args.get("join_mark")]


def from_clause(node: exp.Expr, scope: Scope) -> str:
    """Move each marked condition to the LEFT JOIN of its table, which follows all that it reads."""
    joins = node.args.get("joins") or []
    if any(join.args.get(it) for join in joins for it in ("on", "using", "kind", "method")):
        raise scope.context.invalid(node, "(+) cannot be in a query that has JOIN")
    sources.from_clause(node.args["from_"].this, joins, scope)
    tests: dict[int, list[exp.Expr]] = {}
    needs: dict[int, set[int]] = {}
    rest = []
    for test in take_conditions(node):
        optional = {it for each in marked(test) for it in tables_read(each, scope)}
        if len(optional) > 1:
            raise scope.context.invalid(test, "(+) marks two tables in one condition")
        for column in marked(test):
            column.set("join_mark", None)
        for position in optional:
            tests.setdefault(position, []).append(test)
            others = tables_read(test, scope) - optional
            needs.setdefault(position, set()).update(others)
        rest += [] if optional else [test]
    # A mark makes no outer join of a table that is joined to no other.
    for position in [each for each, others in needs.items() if not others]:
        rest += tests.pop(position)
    put_conditions(node, rest)
    lines = []
    for position in _in_order(needs, node, scope):
        if position in tests:
            on = [scope.condition(each) for each in tests[position]]
            scope.sources[position] = scope.sources[position].optional()
            lines.append(_left_join(scope.sources[position].text, on))
        else:
            lines.append("CROSS JOIN " * bool(lines) + scope.sources[position].text)
    return "\n".join(lines)


def _in_order(needs: dict[int, set[int]], node: exp.Expr, scope: Scope) -> list[int]:
    order: list[int] = []
    waiting = list(range(len(scope.sources)))
    while waiting:
        ready = next((each for each in waiting if needs.get(each, set()) <= {*order}), None)
        if ready is None:
            raise scope.context.invalid(node, "two tables are outer-joined to each other")
        order.append(ready)
        waiting.remove(ready)
    if order != sorted(order):
        # PostgreSQL's own star would now give the columns in another order.
        scope.sources.append(Source("", "", ()))
    return order


def _left_join(table: str, tests: Sequence[Sql]) -> str:
    opening, on = f"LEFT JOIN {table}", filter_clause("ON", tests)
    return f"{opening} {on}" if fits(f"{opening} {on}") else f"{opening}\n{indented(on)}"
