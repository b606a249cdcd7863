"""`CONNECT BY` (sqlrf/Hierarchical-Queries.html)."""

from __future__ import annotations

from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._simulator.common import expressions, grouping
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.common.syntax import Node, not_modelled, unwrapped
from sqlparity._simulator.oracle import types
from sqlparity._simulator.oracle.aggregates import row_key
from sqlparity._simulator.oracle.calls import check_arity
from sqlparity._simulator.oracle.conversions import convert
from sqlparity._simulator.oracle.operators import concatenate
from sqlparity._simulator.oracle.parsing import SIBLING_ORDER, call_name
from sqlparity._simulator.oracle.pseudocolumns import PSEUDOCOLUMN, calls_of, flatten
from sqlparity._simulator.oracle.types import Scope, Type, Value

CALLS = ("#LEVEL", "#PRIOR", "#CONNECT_BY_ROOT", "#CONNECT_BY_ISLEAF", "SYS_CONNECT_BY_PATH")


@dataclass(frozen=True)
class _Carried:
    """A column that the recursion keeps: its SQL in a root, and in a child."""

    name: str
    in_root: str
    in_child: str


def connect(select: exp.Select, listed: str, scope: Scope) -> str:
    """Return the `FROM` item that gives the hierarchy of the rows in `listed`, in its order."""
    if last := _last_level(select, scope):
        alias = scope.context.new_alias()
        for call in calls_of(select, ("#LEVEL",)):
            call.meta[PSEUDOCOLUMN] = Value(f"{alias}.level::numeric", types.COUNT)
        return f"{listed}, generate_series(1, greatest({last}, 1)::bigint) {alias} (level)"
    is_joined_in_where = any(not join.args.get("on") for join in select.args.get("joins") or ())
    if is_joined_in_where and select.args.get("where"):
        raise not_modelled("CONNECT BY with a join in WHERE", select)
    return _Hierarchy(select, listed, scope).sql()


def _last_level(select: exp.Select, scope: Scope) -> str | None:
    """Return the count in `FROM dual CONNECT BY LEVEL <= count`, which needs no recursion."""
    clause = select.args["connect"]
    condition = unwrapped(clause.args["connect"])
    is_dual = [source.relation.key for source in scope.sources] == ["DUAL"]
    if not is_dual or clause.args.get("start") or not isinstance(condition, exp.LT | exp.LTE):
        return None
    others = calls_of(select, CALLS[1:]) + calls_of(condition.expression, CALLS)
    if call_name(condition.this) not in ("#LEVEL", "#ROWNUM") or others:
        return None
    with scope.reading(Clause.WHERE):
        bound = convert(expressions.value(condition.expression, scope), types.NUMBER, condition)
    return f"floor({bound.sql})" if isinstance(condition, exp.LTE) else f"ceil({bound.sql}) - 1"


class _Hierarchy:
    """A recursive query in which `child` is a row of the select, and `parent` the row above it."""

    def __init__(self, select: exp.Select, listed: str, scope: Scope) -> None:
        self._select, self._scope = select, scope
        self._child, self._parent, self._tree = (scope.context.new_alias() for _ in range(3))
        self._base = f"(SELECT {', '.join(flatten(scope, self._child))} FROM {listed})"
        self._above = scope.beside()
        self._above.sources = [replace(source, alias=self._parent) for source in scope.sources]
        self._carried: list[_Carried] = []

    def sql(self) -> str:
        clause, parent, child = self._select.args["connect"], self._parent, self._child
        start, _ = self._condition(clause.args.get("start"), "1::numeric")
        link, priors = self._condition(clause.args["connect"], f"({parent}.level + 1)")
        self._carry_position()
        if priors:
            link = self._guard_against_loops(link, priors, bool(clause.args.get("nocycle")))
        for call in calls_of(self._select, CALLS):
            call.meta[PSEUDOCOLUMN] = self._pseudocolumn(call)
        names = ", ".join(f"{column.in_root} AS {column.name}" for column in self._carried)
        cells = ", ".join(column.in_child for column in self._carried)
        return (
            f"(WITH RECURSIVE {self._tree} AS ("
            f"SELECT {child}.*, {names} FROM {self._base} {child} WHERE {start} UNION ALL "
            f"SELECT {child}.*, {cells} FROM {self._tree} {parent}, {self._base} {child} "
            f"WHERE {link}) "
            "SELECT *, coalesce(lead(level) OVER (ORDER BY trail) <= level, true) AS is_leaf "
            f"FROM {self._tree} ORDER BY trail) {child}"
        )

    def _condition(self, condition: Node | None, level: str) -> tuple[str, list[Value]]:
        """Return a condition's SQL, and what its `PRIOR` operands are in the child."""
        if condition is None:
            return "true", []
        priors = []
        for call in calls_of(condition, ("#LEVEL", "#PRIOR")):
            call.meta[PSEUDOCOLUMN] = Value(level, types.COUNT)
            if call_name(call) == "#PRIOR":
                call.meta[PSEUDOCOLUMN] = expressions.value(call.expressions[0], self._above)
                priors.append(expressions.value(call.expressions[0], self._scope))
        with self._scope.reading(Clause.WHERE):
            return expressions.predicate(condition, self._scope), priors

    def _carry_position(self) -> None:
        order = self._select.meta.get(SIBLING_ORDER)
        place = f"row_number() OVER ({grouping.sort_items(order, self._scope) if order else ''})"
        self._carried += [
            _Carried("level", "1::numeric", f"{self._parent}.level + 1"),
            _Carried("trail", f"ARRAY[{place}]", f"{self._parent}.trail || {place}"),
        ]

    def _guard_against_loops(self, link: str, priors: list[Value], skips_loops: bool) -> str:
        key, seen = row_key(priors), f"{self._parent}.seen"
        if skips_loops:
            link += f" AND {key} <> ALL ({seen})"
        self._carried.append(_Carried("seen", f"ARRAY[{key}]", f"ora.visit({seen}, {key}, 1436)"))
        return link

    def _pseudocolumn(self, call: Node) -> Value:
        name, column = call_name(call), f"k{len(self._carried)}"
        if name == "#LEVEL":
            return Value(f"{self._child}.level", types.COUNT)
        if name == "#CONNECT_BY_ISLEAF":
            return Value(f"{self._child}.is_leaf::integer::numeric", types.COUNT)
        own, *rest = (expressions.value(item, self._scope) for item in call.expressions)
        inherited = f"{self._parent}.{column}"
        result: Type = own.type.computed()
        if name == "#CONNECT_BY_ROOT":
            self._carried.append(_Carried(column, own.sql, inherited))
        elif name == "#PRIOR":
            above = expressions.value(call.expressions[0], self._above)
            self._carried.append(_Carried(column, f"NULL::{result.postgres}", above.sql))
        else:
            check_arity(name, len(rest) + 1, 2, 2, call)
            step, result = concatenate([rest[0], own], call), types.VARCHAR2
            path = concatenate([Value(inherited, result), step], call)
            self._carried.append(_Carried(column, step.sql, path.sql))
        return Value(f"{self._child}.{column}", result)
