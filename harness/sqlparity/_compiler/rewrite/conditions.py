"""Where a predicate stands, and the conditions that keep a value from being computed.

The place of a predicate decides whether false and NULL must be told apart.
"""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.trees import copy_tree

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


def exits_before(step: exp.Expr) -> list[exp.Expr]:
    """List the conditions, in order, under which its parent never evaluates this node."""
    parent = step.parent
    if isinstance(parent, exp.Case) and step.arg_key != "this":
        return [test_of(branch) for branch in parent.args["ifs"][: step.index]]
    if isinstance(parent, exp.If) and step.arg_key == "true":
        missed = build.case((test_of(parent), build.number(0)), otherwise=build.number(1))
        return [build.equals(missed, 1)]
    if isinstance(parent, exp.Connector) and step.arg_key == "expression":
        left = copy_tree(parent.this)
        return [exp.Not(this=left) if isinstance(parent, exp.And) else left]
    if parent and construct_of(parent) == "COALESCE":
        earlier = parent.expressions[: step.index]
        return [exp.Not(this=build.is_null(value.copy())) for value in earlier]
    return []


def test_of(branch: exp.Expr) -> exp.Expr:
    """Return a copy of the condition on which a CASE takes a branch."""
    test: exp.Expr = branch.this.copy()
    subject = branch.parent.this if branch.parent else None
    return test if subject is None else exp.EQ(this=subject.copy(), expression=test)


def unless(exits: Sequence[exp.Expr], value: exp.Expr) -> exp.Expr:
    """Make a value NULL, and leave it uncomputed, where one of the conditions holds."""
    return build.case(*((each, exp.Null()) for each in exits), otherwise=value) if exits else value
