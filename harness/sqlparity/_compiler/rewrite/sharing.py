"""Operands that a lowering needs more than once.

`share` gives a stand-in that is cheap to copy. Once the values are lowered, `hoisting.py` puts the
operand back: as copies where that is short, and otherwise computed once under a name.
"""

from __future__ import annotations

from dataclasses import dataclass

from sqlglot import exp

from sqlparity._compiler.annotations import BORROWS, Annotation, copy_annotations
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.rewrite.queries.scopes import outer_columns
from sqlparity._syntax.queries.walks import all_nodes

_OPERAND: Annotation[SharedOperand] = Annotation("shared_operand")
# On a lowered value that is read where it stands, and so is never that of a helper subquery.
STAYS_IN_PLACE = Annotation[bool]("stays_in_place")
_ALWAYS_COPIED_NODES = 8


@dataclass(frozen=True, eq=False)
class SharedOperand:
    """What the copies of one stand-in have in common.

    `height` exceeds that of those inside it, and `tables` are the aliases that any of them reads.
    """

    value: exp.Expr
    height: int
    tables: frozenset[str]

    def __deepcopy__(self, memo: object) -> SharedOperand:
        return self


def share(operand: exp.Expr) -> exp.Expr:
    """Return a node that means the same as a lowered value, and may be copied any number of times.

    It has the operand's annotations. A short operand stands for itself.
    """
    is_short = size_of(operand) <= _ALWAYS_COPIED_NODES
    if is_short and not operand.find(exp.Select, exp.AtTimeZone) and not is_volatile(operand):
        return operand
    # Equal operands get equal stand-ins, so that an output column still equals its GROUP BY key.
    stand_in = exp.Var(this=f"shared_{abs(hash(operand))}")
    copy_annotations(operand, stand_in)
    height = 1 + max((each.height for each in _operands_in(operand)), default=0)
    _OPERAND.set(stand_in, SharedOperand(operand, height, tables_of(operand)))
    return stand_in


def tables_of(value: exp.Expr) -> frozenset[str]:
    """Return the aliases that a value reads, itself or through its stand-ins."""
    own = frozenset(column.table for column in outer_columns(value))
    return own.union(*(each.tables for each in _operands_in(value)))


def _operands_in(value: exp.Expr) -> list[SharedOperand]:
    return list(filter(None, map(shared_operand, all_nodes(value))))


def shared_operand(node: exp.Expr) -> SharedOperand | None:
    """Return what a node stands for, if it is a stand-in."""
    return _OPERAND.get(node) if isinstance(node, exp.Var) else None


def borrowing(select: exp.Select) -> exp.Select:
    """Mark a helper subquery whose FROM holds operands of the query around it.

    Aggregates and window functions among them still belong to that query.
    """
    BORROWS.set(select, True)
    return select


def size_of(node: exp.Expr) -> int:
    """Count the nodes of a tree, and each name as one."""
    return sum(not isinstance(part, exp.Identifier) for part in all_nodes(node))
