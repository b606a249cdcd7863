"""Walks over sqlglot's trees.

sqlglot's own cost a generator for each node, which would be most of the compiler's time. These
return lists, and do not enter a column: its names are half the nodes of a usual tree.
"""

from typing import TypeVar

from sqlglot import exp
from sqlglot.expressions import Expr

Node = TypeVar("Node", bound=exp.Expr)

_LEAVES = frozenset({exp.Column, exp.Identifier, exp.Literal})


def children(node: exp.Expr) -> list[exp.Expr]:
    """List the nodes directly under a node."""
    return _with_children([], node)


def _with_children(nodes: list[exp.Expr], parent: exp.Expr) -> list[exp.Expr]:
    for value in filter(None, parent.args.values()):
        if type(value) is list:
            for item in value:
                if isinstance(item, Expr):
                    nodes.append(item)
        elif isinstance(value, Expr):
            nodes.append(value)
    return nodes


def all_nodes(tree: exp.Expr) -> list[exp.Expr]:
    """List a node and its descendants, level by level."""
    nodes = [tree]
    for node in nodes:
        if type(node) not in _LEAVES:
            _with_children(nodes, node)
    return nodes


def own_nodes(tree: exp.Expr) -> list[exp.Expr]:
    """List a node and its descendants, level by level, without entering the queries inside it."""
    nodes = [tree]
    for node in nodes:
        if type(node) not in _LEAVES and (node is tree or not isinstance(node, exp.Query)):
            _with_children(nodes, node)
    return nodes


def top_down(tree: exp.Expr) -> list[exp.Expr]:
    """List every node before its children, left to right."""
    nodes, stack = [], [tree]
    while stack:
        node = stack.pop()
        nodes.append(node)
        if type(node) not in _LEAVES:
            stack += _with_children([], node)[::-1]
    return nodes


def bottom_up(tree: exp.Expr, *, enter_columns: bool = False) -> list[exp.Expr]:
    """List every node after its children, left to right."""
    leaves = _LEAVES - {exp.Column} if enter_columns else _LEAVES
    nodes, stack = [], [tree]
    while stack:
        node = stack.pop()
        nodes.append(node)
        if type(node) not in leaves:
            _with_children(stack, node)
    nodes.reverse()
    return nodes


def nodes_of(tree: exp.Expr, *kinds: type[Node]) -> list[Node]:
    """List the nodes of some classes in a tree, level by level."""
    return [node for node in all_nodes(tree) if isinstance(node, kinds)]
