"""Questions about the source's trees that need no scope."""

from collections.abc import Iterator

from sqlglot import exp


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def operands(node: exp.Expr, kind: type[exp.Expr]) -> Iterator[exp.Expr]:
    """Yield the operands of a chain of one operator, however long."""
    waiting = [node]
    while waiting:
        if type(node := bare(waiting.pop())) is kind:
            waiting += [node.expression, node.this]
        else:
            yield node


def is_star(node: exp.Expr) -> bool:
    """sqlglot would say so of a subquery too."""
    return isinstance(node.this if isinstance(node, exp.Column) else node, exp.Star)
