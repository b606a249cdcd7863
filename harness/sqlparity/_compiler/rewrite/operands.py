"""Long operands of the rules that copy them before they are lowered, as `sharing.py` is for after.

Such a rule sees its operands as they are, and copies them freely. The copies of a long one then
become one column, `(SELECT ... FROM (SELECT operand AS x) AS once)`, which is still PostgreSQL.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.facts import Facts, facts, has_facts, type_of, with_facts
from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate
from sqlparity._compiler.frontend.types.signatures import COLLECTORS
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import aggregates, hoisting, layers, scopes
from sqlparity._compiler.rewrite.rules import Context, Rewrite, Rule, needing, rule
from sqlparity._compiler.rewrite.sharing import borrowing
from sqlparity._compiler.trees import column_of, derived, named
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes, children

_LONGEST_COPIED = 60
# The aggregates that every target has.
_PLAIN = COLLECTORS | {"count", "sum", "avg", "min", "max", "bool_and", "bool_or", "grouping"}
_APART = (exp.Query, exp.Alias, exp.Connector, exp.Window, exp.Filter, exp.WithinGroup)
# On an operand and so on its copies, while its rule runs.
_COPY_OF = Annotation[int]("copy_of")


def computing_once(base: Rule) -> Rule:
    """Make a rule like `base`, which leaves no copies of a long operand."""
    return replace(base, rewrite=partial(rewrite_once, base.rewrite, is_long_operand))


def is_long_operand(operand: exp.Expr) -> bool:
    return any(islice(operand.walk(), _LONGEST_COPIED, None))


def rewrite_once(
    rewrite: Rewrite, is_long: Callable[[exp.Expr], bool], node: exp.Expr, context: Context
) -> exp.Expr | None:
    """Rewrite a value, and compute once each long operand that the result has several times."""
    long = [it for it in _operands(node) if is_long(it)]
    around = _value_around(node) if long else None
    if around is None or not hoisting.can_bind(node, context):
        return rewrite(node, context)
    known = list(map(facts, long))
    for number, operand in enumerate(long):
        _COPY_OF.set(operand, number)
    result = rewrite(node, context)
    copies: list[list[exp.Expr]] = [[] for _ in long]
    for each in filter(_COPY_OF.is_on, all_nodes(result) if result else ()):
        copies[_COPY_OF.take(each)].append(each)
    for operand in filter(_COPY_OF.is_on, long):
        _COPY_OF.take(operand)
    if result is None or result is node:
        return result
    for alike, its_facts in zip(copies, known, strict=True):
        if len(alike) > 1 and all(each == alike[0] for each in alike):
            enclose = partial(hoisting.value_from, _in_one_row(alike, its_facts, context))
            if around is node:
                result = enclose(result)
            else:
                build.wrap(around, enclose)
    return result


@needing(exp.Subquery)
@rule(hoisting.NAME, hoisting.WHY, exp.Select)
def compute_arguments_first(select: exp.Select, context: Context) -> exp.Expr | None:
    """An aggregate may become several, and its argument may hold a query with another such."""
    values = [
        value
        for call in scopes.aggregates_of(select)
        if not isinstance(call, exp.Filter) and call_name(scopes.bare_call(call)) not in _PLAIN
        for value in aggregates.arguments(call.expression or call)
        if _is_movable(value) and scopes.has_subquery(value)
    ]
    if not values:
        return None
    layers.below_groups(select, context, values)
    return select


def _in_one_row(copies: list[exp.Expr], known: Facts, context: Context) -> exp.Expr:
    """Put a column in the place of each copy, and return the table that has it."""
    alias = context.alias_for(copies[0])
    context.fired(hoisting.NAME, hoisting.WHY, copies[0])
    for each in copies:
        each.replace(column_of(alias, each, "x"))
    # A rule may know more of one copy, as behind a test for NULL, than is true of the operand.
    value = with_facts(copies[0], known)
    return derived(borrowing(build.select_from(None, [named(value, "x")])), alias)


def _value_around(node: exp.Expr) -> exp.Expr | None:
    """Return the nearest value that a subquery can give, if it always computes the node."""
    if _fits_column(node):
        return node
    parent = node.parent
    is_reached = parent and has_facts(parent) and any(it is node for it in _always_computed(parent))
    return _value_around(parent) if parent and is_reached else None


def _operands(node: exp.Expr) -> Iterator[exp.Expr]:
    """Yield the outermost values that are computed whenever the node is, and fit in a column."""
    for part in _always_computed(node):
        yield from [part] if _is_movable(part) else _operands(part)


def _always_computed(node: exp.Expr) -> list[exp.Expr]:
    """List the children that are computed for the same row whenever the node is."""
    if isinstance(node, exp.Case):
        return [node.this] if node.this else []
    if isinstance(node, exp.In | exp.Between) or call_name(node) == "coalesce":
        return [node.this if isinstance(node, exp.Predicate) else node.expressions[0]]
    return [] if isinstance(node, _APART) or is_aggregate(node) else children(node)


def _fits_column(value: exp.Expr) -> bool:
    """A column would lose the months and days of an interval."""
    return has_facts(value) and type_of(value).kind not in (Kind.INTERVAL, Kind.UNKNOWN)


def _is_movable(value: exp.Expr) -> bool:
    """Where an empty text is NULL, only the operands of a function tell which it gave."""
    return _fits_column(value) and (
        isinstance(value, exp.Subquery) or not facts(value).may_be_empty
    )
