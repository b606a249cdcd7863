"""Where a predicate stands, which decides whether false and NULL must be told apart."""

from sqlglot import exp

_LOGIC = exp.And | exp.Or | exp.Not
_TESTING = _LOGIC | exp.Where | exp.Having | exp.CheckColumnConstraint


def wants_predicate(node: exp.Expr) -> bool:
    """Tell whether a node stands where the target needs a predicate."""
    parent = node.parent
    if isinstance(parent, exp.If):
        return node.arg_key == "this" and not (parent.parent and parent.parent.this)
    if isinstance(parent, exp.Is):
        return node.arg_key == "this" and isinstance(parent.expression, exp.Boolean)
    return isinstance(parent, _TESTING) or node.arg_key in ("on", "condition")


def is_condition(node: exp.Expr) -> bool:
    """Tell whether a node stands, under AND, OR and NOT only, where all that counts is truth."""
    while isinstance(node.parent, _LOGIC):
        node = node.parent
    return wants_predicate(node) and not isinstance(node.parent, exp.Is | exp.CheckColumnConstraint)


def only_filters(node: exp.Expr) -> bool:
    """Tell whether false and unknown have the same effect where a predicate stands."""
    return is_condition(node) and not negations(node)


def negations(node: exp.Expr) -> list[exp.Expr]:
    """List the NOTs above a condition, innermost first."""
    found: list[exp.Expr] = []
    while isinstance(node.parent, _LOGIC):
        node = node.parent
        found += [node] if isinstance(node, exp.Not) else []
    return found
