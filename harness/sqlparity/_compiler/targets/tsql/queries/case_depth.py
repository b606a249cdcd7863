"""SQL Server lets CASE nest only ten deep, and lowering adds levels of its own."""

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.rewrite import conditions
from sqlparity._compiler.rewrite.queries import hoisting
from sqlparity._compiler.rewrite.rules import Construct, Context, needing, rule
from sqlparity._compiler.trees import column_of
from sqlparity._syntax.queries.walks import bottom_up, children

_DEEPEST = 10
# The functions are CASEs in disguise.
_CASES: frozenset[Construct] = frozenset({exp.Case, "NULLIF", "COALESCE"})


@needing(*_CASES)
@rule("shallow-case", "SQL Server nests CASE at most ten deep")
def limit_case_depth(tree: exp.Expr, context: Context) -> exp.Expr | None:
    if not _too_deep(tree):
        return None
    for node in bottom_up(tree):
        if isinstance(node, exp.Case):
            _absorb_else(node)
    while deep := _too_deep(tree):
        _move_out(deep, context)
    return tree


def _too_deep(tree: exp.Expr) -> list[exp.Expr]:
    """Return a chain of nested CASEs that is too long, outermost first, if there is one."""
    stack: list[tuple[exp.Expr, list[exp.Expr]]] = [(tree, [])]
    while stack:
        node, chain = stack.pop()
        if construct_of(node) in _CASES:
            chain = [*chain, node]
            if len(chain) > _DEEPEST:
                return chain
        stack += [(child, chain) for child in children(node)]
    return []


def _absorb_else(outer: exp.Case) -> None:
    """Make the branches of a CASE in ELSE into further branches of the one around it."""
    inner = outer.args.get("default")
    if isinstance(inner, exp.Case) and outer.this is None and inner.this is None:
        outer.set("ifs", [*outer.args["ifs"], *inner.args["ifs"]])
        outer.set("default", inner.args.get("default"))


def _move_out(chain: list[exp.Expr], context: Context) -> None:
    """Compute the middle of the chain first, only for the rows that would have reached it."""
    outer, inner = chain[0], chain[len(chain) // 2]
    steps = [] if is_volatile(outer) else _steps_down(outer, inner)
    if not steps or not hoisting.can_bind(outer, context):
        context.refuse(
            outer,
            "SQL Server nests CASE at most ten deep, and this expression needs more",
            "compute its inner part as a column of a subquery in FROM",
        )
    alias = context.fresh("once")
    inner.replace(column_of(alias, inner, "x"))
    exits = [each for step in steps for each in conditions.exits_before(step)]
    hoisting.bind(outer, conditions.unless(exits, inner), alias, context)


def _steps_down(outer: exp.Expr, inner: exp.Expr) -> list[exp.Expr]:
    """List the nodes below `outer` down to `inner`; none if a query or aggregate is between."""
    if not any(node is outer for node in hoisting.enclosing_values(inner)):
        return []
    steps = []
    node: exp.Expr | None = inner
    while node is not None and node is not outer:
        if isinstance(node, exp.Select):
            return []
        steps.append(node)
        node = node.parent
    return steps[::-1]
