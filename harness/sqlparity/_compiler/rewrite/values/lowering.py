"""The pass that lowers every value of a statement, operands first.

The operands that a rule sees are lowered already, and keep the facts of their source. It returns
None to leave the value to the next rule, the node itself if the target takes it as it is, or else
its replacement. What no rule takes is refused.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.analysis.keys import GROUP_KEY, mark_group_keys
from sqlparity._compiler.annotations import VOLATILE, Annotation
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import (
    facts,
    has_facts,
    is_nullable,
    type_of,
    with_facts,
    with_facts_of,
)
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate, is_window_function
from sqlparity._compiler.places import location, own_location, placed_at, refusal
from sqlparity._compiler.rewrite.build import wrap
from sqlparity._compiler.rewrite.conditions import wants_predicate
from sqlparity._compiler.rewrite.queries.scopes import is_windowed
from sqlparity._compiler.rewrite.rules import Construct, Context, Rule
from sqlparity._compiler.rewrite.values.booleans import as_predicate, as_value
from sqlparity._compiler.rewrite.values.time.terms import is_left_to_parent
from sqlparity._compiler.trees import rewritten
from sqlparity._core.compiled import FiredRule
from sqlparity._core.errors import RefusalError
from sqlparity._core.types import Kind, SqlType

_ALWAYS_HELD = (exp.Column, exp.Literal, exp.Null, exp.Subquery)
_FINISHED = Annotation[bool]("finished_aggregate")


class Guards:
    """Tests that a target plans on the source, and places as it is lowered. By default, none."""

    def __init__(self, tree: exp.Expr) -> None: ...

    def around(self, source: exp.Expr, lowered: exp.Expr) -> exp.Expr:
        """Put a lowered node inside its test, if it needs one."""
        return lowered

    def as_leaf(self, source: exp.Expr, value: exp.Expr) -> exp.Expr:
        """Have a lowered value tested, if a node around it needs that."""
        return value


def lower_values(lowering: Iterable[Rule], guards: type[Guards] = Guards) -> Rule:
    """Make the rule that gives each value to the first of these rules that takes it."""
    return Rule("values", "", (), _Lowering(lowering, guards))


class _Lowering:
    def __init__(self, rules: Iterable[Rule], guards: type[Guards]) -> None:
        self._guards = guards
        self._rules: dict[Construct, list[Rule]] = defaultdict(list)
        for each in rules:
            # Not `constructs`: a rule that takes a class does not vouch for its subclasses.
            for construct in each.on:
                self._rules[construct].append(each)

    def __call__(self, tree: exp.Expr, context: Context) -> exp.Expr:
        mark_group_keys(tree)
        return rewritten(tree, partial(self._in_its_place, self._guards(tree), context))

    def _in_its_place(self, guards: Guards, context: Context, node: exp.Expr) -> exp.Expr:
        if not _is_lowered_alone(node):
            return node
        is_tested, is_key = wants_predicate(node), GROUP_KEY.is_on(node)
        form_for, is_truth = context.dialect.values.boolean_form, type_of(node).kind is Kind.BOOLEAN
        as_placed = form_for(node) if form_for and is_truth else None
        lowered = guards.around(node, self._lower(node, context))
        if as_placed:
            lowered = with_facts_of(as_placed(lowered), lowered)
        elif is_truth:
            lowered = _as_wanted(lowered, is_tested, is_key, context)
        return guards.as_leaf(node, lowered)

    def _lower(self, node: exp.Expr, context: Context) -> exp.Expr:
        if isinstance(node, exp.Window):
            return self._window(node, context)
        aggregates = is_aggregate(node)
        lowered = self._apply(node, context)
        if aggregates:
            _unfinished_calls(lowered)
        return lowered

    def _apply(self, node: exp.Expr, context: Context) -> exp.Expr:
        known = facts(node)
        _check_type(node, context)
        place = None
        for each in self._rules.get(construct_of(node), ()):
            is_first = each.why and each.name not in context.rules
            place = place or (location(node) if is_first else None)
            lowered = each.rewrite(node, context)
            if lowered is None:
                continue
            if lowered is not node:
                placed_at(lowered, own_location(node))
                if VOLATILE.get(node):
                    VOLATILE.set(lowered, True)
                lowered.add_comments(node.pop_comments())
                if is_first:
                    context.rules[each.name] = FiredRule(each.name, each.why, place)
            return with_facts(lowered, known)
        raise _unportable(node, context)

    def _window(self, window: exp.Window, context: Context) -> exp.Expr:
        """Lower a window's function, and give the window to each aggregate that it becomes."""
        function = window.this
        if isinstance(function, exp.WithinGroup):
            return window
        holder = exp.Tuple(expressions=[self._apply(function, context)])
        window.set("this", None)
        for each in _unfinished_calls(holder):
            whole = each.parent if isinstance(each.parent, exp.WithinGroup) else each
            wrap(whole, lambda call: _over(call, window))
        lowered: exp.Expr = holder.expressions[0].pop()
        return with_facts_of(lowered, window)


def _over(function: exp.Expr, window: exp.Window) -> exp.Expr:
    copy = window.copy()
    copy.set("this", function)
    return copy


def _unfinished_calls(lowered: exp.Expr) -> list[exp.Expr]:
    """List the aggregates that the last lowering made, and not those among its operands."""
    calls = [
        node
        for node in lowered.walk(prune=lambda inner: isinstance(inner, exp.Query))
        if (is_aggregate(node) or is_window_function(node)) and not _FINISHED.get(node)
    ]
    for node in calls:
        _FINISHED.set(node, True)
    return calls


def _is_lowered_alone(node: exp.Expr) -> bool:
    """Tell whether a node is a value that is not lowered as a part of its parent."""
    if not has_facts(node) or isinstance(node, exp.Alias) or isinstance(node.parent, exp.Interval):
        return False
    if type_of(node).kind is Kind.INTERVAL and is_left_to_parent(node):
        return False
    if isinstance(node.parent, exp.Is):
        return node.arg_key == "this"
    return not (is_windowed(node) and isinstance(node, exp.Anonymous))


def _check_type(node: exp.Expr, context: Context) -> None:
    kind = type_of(node).kind
    if isinstance(node, exp.Tuple):
        # The rules of `queries/rows.py` have written out every row that can be.
        context.refuse(node, f"{context.product} has no row values", "use its fields one by one")
    if isinstance(node, _ALWAYS_HELD):
        return
    if kind is Kind.UNKNOWN and not isinstance(node, exp.Cast):
        raise _unportable(node, context)
    if not _is_held(kind, context.dialect):
        name = "of this value" if kind is Kind.UNKNOWN else kind
        reason = f"{context.product} has no equivalent of the type {name}"
        context.refuse(node, reason, "use a number, text, a date or a timestamp")


@cache
def _is_held(kind: Kind, dialect: Dialect) -> bool:
    return dialect.column_type(SqlType(kind)) is not None


def _unportable(node: exp.Expr, context: Context) -> RefusalError:
    what = f"this use of {node.name}()" if call_name(node) else "this expression"
    reason = f"{context.product} has no exact equivalent of {what}"
    return refusal(node, reason, "say it with the constructs in docs/constructs.md")


def _as_wanted(lowered: exp.Expr, is_tested: bool, is_key: bool, context: Context) -> exp.Expr:
    result = lowered
    if is_key or not is_tested:
        result = as_value(result, is_nullable(lowered))
    if is_tested:
        result = as_predicate(result)
    if result is not lowered:
        context.fired("boolean", "a predicate is not a value, nor a value a predicate", lowered)
    return with_facts_of(result, lowered)
