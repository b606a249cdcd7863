"""Putting shared operands back: as copies where that is short, and otherwise computed once.

An operand is computed once by a subquery right where it is used,
`(SELECT ... FROM (VALUES (operand)) AS v(x))`, so a CASE or WHERE that guarded it still does. Where
a guard was itself copied, the subquery encloses all the copies, so the operand repeats its test.
"""

from collections import defaultdict
from collections.abc import Sequence, Set

from sqlglot import exp

from sqlparity._compiler.annotations import BORROWS, Annotation
from sqlparity._compiler.facts import with_any_facts_of
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.frontend.types.calls import is_aggregate
from sqlparity._compiler.rewrite import build, conditions, sharing
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.queries.recursion import in_recursive_member
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.trees import (
    column_of,
    copy_tree,
    derived,
    is_assignment,
    named,
    table_alias,
)
from sqlparity._syntax.queries.walks import top_down

NAME = "compute-once"
WHY = "a long operand that is needed several times gets a name"
# On such a subquery.
BINDS = Annotation[bool]("binds_operand")

_READABLE_COPIED_NODES = 80
# A join, with the tests that guard it, is harder to read than a subquery.
_READABLE_BESIDE_JOIN = 300
_MOST_COPIED_NODES = 10_000
_MOST_ZONE_CONVERSIONS = 2

_STATEMENTS = (exp.Query, exp.Insert, exp.Update, exp.Delete, exp.Merge)


@needing(exp.Var)
@rule(NAME, WHY)
def hoist_shared_operands(tree: exp.Expr, context: Context) -> exp.Expr | None:
    uses: dict[sharing.SharedOperand, list[exp.Expr]] = defaultdict(list)
    has_bound = False

    def note_uses(node: exp.Expr) -> int:
        nodes = top_down(node)
        for stand_in in nodes:
            if operand := sharing.shared_operand(stand_in):
                uses[operand].append(stand_in)
        return len(nodes)

    distinct = total = note_uses(tree)
    # Outermost first, because its copies are further uses of the operands inside it.
    while height := max((each.height for each in uses), default=0):
        for operand in [each for each in uses if each.height == height]:
            stand_ins = uses.pop(operand)
            if len(stand_ins) > 1 and is_volatile(operand.value):
                does = "needs this random value twice, and may draw it anew each time"
                context.refuse_random(operand.value, does, "it")
            distinct += sharing.size_of(operand.value)
            for together in _by_expression(stand_ins, operand.tables):
                context.limit_growth(operand.value, distinct, total)
                if _stays_copied(operand.value, together, context):
                    total += sum(note_uses(it.replace(copy_tree(operand.value))) for it in together)
                    continue
                around = _smallest_around(together, operand.tables)
                exits = _common_exits(together, around)
                value = conditions.unless(exits, copy_tree(operand.value))
                # One name hides another within it, so only what is guarded alike may share one.
                alias = context.alias_for(value if exits else together[0])
                for use in together:
                    use.replace(column_of(alias, operand.value, "x"))
                total += note_uses(value)
                bind(around, value, alias, context)
                has_bound = True
    return tree if has_bound else None


def _stays_copied(value: exp.Expr, stand_ins: Sequence[exp.Expr], context: Context) -> bool:
    added = (len(stand_ins) - 1) * sharing.size_of(value)
    if allows_subquery(stand_ins[0], context):
        converts_often = len(stand_ins) > _MOST_ZONE_CONVERSIONS and value.find(exp.AtTimeZone)
        is_costly = converts_often or scopes.has_subquery(value)
        return not added or (added <= _READABLE_COPIED_NODES and not is_costly)
    if added > _READABLE_BESIDE_JOIN and can_bind(stand_ins[0], context):
        return False
    if added > _MOST_COPIED_NODES:
        context.refuse(
            value,
            f"this expression grows too long for {context.product}, which allows no subquery "
            "here to compute its parts once",
            "nest fewer functions, or compute the inner ones in a LATERAL join",
        )
    return True


def allows_subquery(node: exp.Expr, context: Context) -> bool:
    if not context.dialect.queries.allows_subquery_in_recursion and in_recursive_member(node):
        return False
    return node.find_ancestor(*_STATEMENTS) is not None


def can_bind(node: exp.Expr, context: Context) -> bool:
    """Tell whether `bind` may be used here. A target may have to make a join of its subquery."""
    if allows_subquery(node, context):
        return True
    select = node.parent_select
    while select and (binder := binder_of(select)):
        select = binder.parent_select
    if select is None or BORROWS.is_on(select):
        return False
    joins = [each for each in select.args.get("joins") or () if not each.side]
    tests = [*scopes.clause_nodes(select, ["where"]), *(it.args.get("on") for it in joins)]
    while node.parent is not None and node.parent is not select and node.arg_key != "on":
        node = node.parent
    # The join repeats the tests that lead to the operand, so none may be random.
    is_placed = node.arg_key == "expressions" or any(node is each for each in tests)
    return is_placed and not any(map(is_volatile, filter(None, [node, *tests])))


def binder_of(select: exp.Expr) -> exp.Expr | None:
    """Return the subquery that computes an operand once, given a SELECT that is a part of it."""
    holder = select.parent
    if holder and holder.alias and (around := holder.parent_select):
        holder = around.parent
    return holder if holder and BINDS.is_on(holder) else None


def bind(around: exp.Expr, value: exp.Expr, alias: str, context: Context) -> None:
    """Evaluate `around` in a subquery where the column `x` of `alias` holds `value`."""
    source: exp.Expr
    if context.dialect.queries.has_values_in_from:
        row = exp.Tuple(expressions=[value])
        source = exp.Values(expressions=[row], alias=table_alias(alias, ["x"]))
    else:
        one_row = build.select_from(None, [named(value, "x")])
        source = derived(sharing.borrowing(one_row), alias)

    def as_condition(body: exp.Expr) -> exp.Expr:
        select = build.select_from(source, [named(build.number(1), "x")])
        select.set("where", exp.Where(this=body))
        test = exp.Exists(this=sharing.borrowing(select))
        BINDS.set(test, True)
        return test

    if not conditions.is_condition(around):
        build.wrap(around, lambda body: value_from(source, body))
        return
    while isinstance(around.parent, exp.Not):
        around = around.parent
    if len(conditions.negations(around)) % 2:
        # EXISTS makes NULL false, but below a NOT it must count as true.
        build.wrap(around, lambda body: exp.Not(this=as_condition(exp.Not(this=body))))
    else:
        build.wrap(around, as_condition)


def value_from(source: exp.Expr, body: exp.Expr) -> exp.Expr:
    """Make the subquery of a value that reads an operand from a table of one row."""
    select = build.select_from(source, [named(body, "x")])
    subquery = with_any_facts_of(exp.Subquery(this=sharing.borrowing(select)), body)
    BINDS.set(subquery, True)
    return subquery


def _by_expression(stand_ins: Sequence[exp.Expr], tables: Set[str]) -> list[list[exp.Expr]]:
    groups: dict[int, list[exp.Expr]] = defaultdict(list)
    for stand_in in stand_ins:
        groups[id(enclosing_values(stand_in, tables)[-1])].append(stand_in)
    return list(groups.values())


def _smallest_around(uses: Sequence[exp.Expr], tables: Set[str]) -> exp.Expr:
    first, *others = (enclosing_values(each, tables) for each in uses)
    around_others = [set(map(id, path)) for path in others]
    return next(node for node in first if all(id(node) in around for around in around_others))


def _common_exits(uses: Sequence[exp.Expr], around: exp.Expr) -> list[exp.Expr]:
    """List the conditions within `around` under which none of the uses is reached."""
    common = _exits_within(uses[0], around)
    for use in uses[1:]:
        if common:
            own = set(_exits_within(use, around))
            common = [each for each in common if each in own]
    return common


def _exits_within(node: exp.Expr, around: exp.Expr) -> list[exp.Expr]:
    """List the exits on the way down to a node that can be tested before `around` instead.

    Those of `around` itself come from the rule that shared the operand, and not from the source.
    """
    exits: list[exp.Expr] = []
    while node is not around and (parent := node.parent) and parent is not around:
        if isinstance(parent, exp.Select):
            inner = scopes.source_names(parent)
            exits = [each for each in exits if sharing.tables_of(each).isdisjoint(inner)]
        exits = [*conditions.exits_before(node), *exits]
        node = parent
    return [each for each in exits if not is_volatile(each)]


def enclosing_values(node: exp.Expr, tables: Set[str] = frozenset()) -> list[exp.Expr]:
    """List a node and the values and conditions around it that are evaluated for the same row.

    None is outside a helper subquery that has one of `tables` in its FROM.
    """
    path = [node]
    while (parent := node.parent) is not None:
        if _is_scalar(parent):
            node = parent
        elif (helper := _evaluator(node)) and BORROWS.is_on(helper) and helper.parent:
            if not tables.isdisjoint(scopes.source_names(helper)):
                break
            node = helper.parent
        else:
            break
        if node.alias or isinstance(node, exp.If | exp.Tuple | exp.Interval):
            continue
        if not sharing.STAYS_IN_PLACE.is_on(node):
            path.append(node)
    return path


def _is_scalar(node: exp.Expr) -> bool:
    if isinstance(node, exp.Window) or is_aggregate(node):
        return False
    is_source = isinstance(node.parent, exp.Table)
    scalar = exp.Condition | exp.AtTimeZone | exp.Interval
    return isinstance(node, scalar) and not is_assignment(node) and not is_source


def _evaluator(node: exp.Expr) -> exp.Expr | None:
    """Return the nearest SELECT around a node, unless an aggregate or a window comes first."""
    around = node.parent
    while around is not None and not isinstance(around, exp.Select):
        if isinstance(around, exp.Window | exp.WithinGroup) or is_aggregate(around):
            return None
        around = around.parent
    return around
