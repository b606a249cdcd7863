"""Operands that are computed once in a recursive member, which may hold no subquery.

Each becomes a CROSS APPLY. That is computed for every row, so a CASE in it tests a *gate*: a column
that is 1 just for the rows that would have reached the operand through WHERE, CASE, AND and OR.
"""

from collections.abc import Callable
from functools import cache, partial

from sqlglot import exp

from sqlparity._compiler.annotations import BORROWS
from sqlparity._compiler.rewrite import build, conditions
from sqlparity._compiler.rewrite.queries import hoisting, scopes
from sqlparity._compiler.rewrite.queries.recursion import recursive_rule
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.targets.tsql.queries.case_depth import limit_case_depth
from sqlparity._compiler.trees import column_of, copy_tree, derived, named, table_alias
from sqlparity._syntax.queries.walks import all_nodes, children, nodes_of

# Joins a gate when it is first needed, and returns its column, or None if every row passes.
_Gate = Callable[[], exp.Expr | None]


@recursive_rule(hoisting.NAME, hoisting.WHY)
def join_operands(cte: exp.CTE, context: Context) -> exp.Expr | None:
    member = cte.this.expression
    if not _has_operand(member):
        return None
    while _has_operand(member):
        for select in [each for each in nodes_of(member, exp.Select) if not BORROWS.is_on(each)]:
            _Joiner(select, context).join_all()
        # A gate adds a level of CASE, which may take another operand to undo.
        limit_case_depth.rewrite(member, context)
    return cte


def _always_open() -> None:
    return None


def _has_operand(node: exp.Expr) -> bool:
    return any(map(hoisting.BINDS.is_on, all_nodes(node)))


class _Joiner:
    """Visits the values of one SELECT in the order in which they are computed."""

    def __init__(self, select: exp.Select, context: Context) -> None:
        self._select, self._context = select, context

    def join_all(self) -> None:
        gate: _Gate = _always_open
        for join in list(self._select.args.get("joins") or ()):
            if join.side or not (on := join.args.get("on")):
                continue
            if _has_operand(on):
                tests = [it.this for it in scopes.clause_nodes(self._select, ["where"])]
                self._select.set("where", exp.Where(this=build.all_of([on.pop(), *tests])))
                join.set("kind", "CROSS")
            else:
                gate = cache(partial(self._passing, on, gate))
        if where := self._select.args.get("where"):
            self._visit(where.this, gate)
            gate = cache(partial(self._passing, where.this, gate))
        for output in self._select.expressions:
            self._visit(output, gate)

    def _visit(self, node: exp.Expr, gate: _Gate) -> None:
        if hoisting.BINDS.is_on(node):
            self._join_operand(node, gate)
        elif not isinstance(node, exp.Query):
            for child in sorted(children(node), key=_turn):
                self._visit(child, cache(partial(self._reaching, child, gate)))

    def _join_operand(self, subquery: exp.Expr, gate: _Gate) -> None:
        select = subquery.this
        source = select.args["from_"].this
        row = source.expressions[0] if isinstance(source, exp.Values) else source.this
        self._visit(row.expressions[0], gate)
        column = self._joined(row.expressions[0].unalias(), gate(), "operand")
        holder = select.args.get("where") or select.expressions[0]
        scopes.repoint(holder, source.alias, column.table)
        self._visit(subquery.replace(holder.this), gate)

    def _reaching(self, node: exp.Expr, gate: _Gate) -> exp.Expr | None:
        """Join the gate of a value, given that of its parent."""
        parent = node.parent
        if isinstance(parent, exp.If) and node.arg_key == "true":
            return self._passing(conditions.test_of(parent), gate)
        if isinstance(parent, exp.And) and node is parent.right and conditions.only_filters(parent):
            return self._passing(parent.this, gate)
        if not (exits := conditions.exits_before(node)):
            return gate()
        passes = build.case(*((it, build.number(0)) for it in exits), otherwise=build.number(1))
        return self._joined(passes, gate(), "reached")

    def _passing(self, test: exp.Expr, gate: _Gate) -> exp.Expr:
        return self._joined(build.case((copy_tree(test), build.number(1))), gate(), "reached")

    def _joined(self, value: exp.Expr, gate: exp.Expr | None, stem: str) -> exp.Column:
        if not self._select.args.get("from_"):
            one_row = derived(build.select_from(None, [build.one()]), self._context.fresh("one"))
            self._select.set("from_", exp.From(this=one_row))
        gated = build.case((build.equals(copy_tree(gate), 1), value)) if gate else value
        query, alias = build.select_from(None, [named(gated, "x")]), self._context.fresh(stem)
        source = exp.Lateral(
            this=exp.Subquery(this=query), cross_apply=True, alias=table_alias(alias)
        )
        self._select.append("joins", exp.Join(this=source))
        return column_of(alias, value, "x")


def _turn(node: exp.Expr) -> int:
    """A node's arguments are not always stored in the order in which they are written."""
    return {"this": 0, "default": 2}.get(node.arg_key or "", 1)
