"""Percentiles and the mode, as plain aggregates over rows that are numbered first."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import aggregates, layers, scopes
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.rewrite.values.errors import kept_within
from sqlparity._compiler.trees import copy_tree, group_keys
from sqlparity._syntax.queries.walks import own_nodes


@dataclass(frozen=True)
class _Sorted:
    """The values of one call, NULL where its FILTER fails, and the keys of their groups."""

    value: exp.Expr
    desc: bool
    groups: list[exp.Expr]

    def first(self, condition: exp.Expr) -> exp.Expr:
        return self._extreme("max" if self.desc else "min", condition)

    def last(self, condition: exp.Expr) -> exp.Expr:
        return self._extreme("min" if self.desc else "max", condition)

    def _extreme(self, name: str, condition: exp.Expr) -> exp.Expr:
        return build.call(name, build.case((condition, copy_tree(self.value))))

    def position(self) -> exp.Expr:
        key = exp.Ordered(this=copy_tree(self.value), desc=self.desc or None, nulls_first=False)
        return build.over("row_number", self.groups, [key])

    def over_group(self, name: str, argument: exp.Expr, *more_keys: exp.Expr) -> exp.Expr:
        keys = build.copies([*self.groups, *more_keys])
        return exp.Window(
            this=build.call(name, copy_tree(argument)), partition_by=keys, over="OVER"
        )


@needing(exp.WithinGroup)
@rule("ordered-set", "the target has no such aggregate, so the rows are numbered", exp.Select)
def number_ordered_sets(select: exp.Select, context: Context) -> exp.Expr | None:
    calls = aggregates.calls_of(select, *_FORMULAS)
    calls = [call for call in calls if not _is_native(call, context)]
    if not calls:
        return None
    aggregates.refuse_unless_repeatable(calls, select, context)
    formulas = []
    for call in calls:
        key, function = _sort_key(call), scopes.bare_call(call)
        value = key.this
        for condition in aggregates.filter_of(call):
            value = annotate(build.case((condition, value)))
        values = _Sorted(value, bool(key.args.get("desc")), group_keys(select))
        message = "percentile value is not between 0 and 1"
        fractions = [kept_within(each, (0, 1), message, context) for each in function.expressions]
        formula = _FORMULAS[call_name(function)](values, *fractions)
        formulas.append(call.replace(annotate(formula)))
    # The mode has a window inside a window, and the inner one needs a layer of its own.
    for depth in (2, 1):
        windows = [w for each in formulas for w in _own_windows(each) if _depth(w) == depth]
        if windows:
            layers.below_groups(select, context, windows)
    return select


def _own_windows(formula: exp.Expr) -> list[exp.Window]:
    return [node for node in own_nodes(formula) if isinstance(node, exp.Window)]


def _depth(window: exp.Expr) -> int:
    return 2 if isinstance(window.find_ancestor(exp.Window, exp.Select), exp.Window) else 1


def _sort_key(call: exp.Expr) -> exp.Ordered:
    ordered_set = call.this if isinstance(call, exp.Filter) else call
    key: exp.Ordered = ordered_set.expression.expressions[0]
    return key


def _is_native(call: exp.Expr, context: Context) -> bool:
    is_percentile = call_name(scopes.bare_call(call)) != "mode"
    is_number = type_of(_sort_key(call).this).is_number
    return context.dialect.queries.has_percentile_aggregates and is_percentile and is_number


def _discrete(values: _Sorted, fraction: exp.Expr) -> exp.Expr:
    share = exp.Mul(this=fraction.copy(), expression=values.over_group("count", values.value))
    return values.first(exp.GTE(this=values.position(), expression=share))


def _continuous(values: _Sorted, fraction: exp.Expr) -> exp.Expr:
    """Interpolate between the values on either side of a point, counted from 0."""
    gaps = exp.Sub(this=values.over_group("count", values.value), expression=build.number(1))
    point = exp.Mul(this=fraction.copy(), expression=gaps)
    place = exp.Sub(this=values.position(), expression=build.number(1))
    before = values.last(exp.LTE(this=copy_tree(place), expression=copy_tree(point)))
    after = values.first(exp.GTE(this=place, expression=copy_tree(point)))
    part = exp.Sub(this=copy_tree(point), expression=build.call("floor", point))
    gap = exp.Sub(this=after, expression=copy_tree(before))
    return exp.Add(this=before, expression=exp.Mul(this=build.call("max", part), expression=gap))


def _mode(values: _Sorted) -> exp.Expr:
    frequency = values.over_group("count", values.value, values.value)
    return values.first(exp.EQ(this=frequency, expression=values.over_group("max", frequency)))


_FORMULAS: dict[str, Callable[..., exp.Expr]] = {
    "percentile_disc": _discrete,
    "percentile_cont": _continuous,
    "mode": _mode,
}
