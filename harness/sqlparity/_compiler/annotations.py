"""What is known about each node of a bound tree. It lives in `node.meta`, so copies keep it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from sqlglot import exp

from sqlparity._core.errors import InvalidSqlError, Location, RefusalError
from sqlparity._core.types import Kind, SqlType

Node = TypeVar("Node", bound=exp.Expr)

UNKNOWN = SqlType(Kind.UNKNOWN)


@dataclass(frozen=True)
class Digits:
    """The room an exact number takes. `fixed` if PostgreSQL always prints `scale` decimals."""

    whole: int
    scale: int
    fixed: bool = True


@dataclass(frozen=True)
class Facts:
    """A value as PostgreSQL sees it.

    `columns` (table, column) and `parameters` are where it comes from, through any subquery.
    `volatile` is true if evaluating the expression again may give another value.

    A computed numeric has `digits`, or is `floating` if no fixed scale can hold it. Computed text
    has at most `longest` characters, and `may_be_empty` or `may_end_in_space` even if no stored
    text does.
    `labels` are those of its enum type, in their order.
    """

    type: SqlType
    nullable: bool = True
    inexact: bool = False
    volatile: bool = False
    columns: frozenset[tuple[str, str]] = frozenset()
    parameters: frozenset[str] = frozenset()
    digits: Digits | None = None
    floating: bool = False
    longest: int | None = None
    may_be_empty: bool = False
    may_end_in_space: bool = False
    labels: tuple[str, ...] = ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def has_facts(node: exp.Expr) -> bool:
    """Tell whether the node is a value that has been typed."""
    return node.meta_get("facts") is not None


def facts(node: exp.Expr) -> Facts:
    """Return what is known of a value."""
    known: Facts = node.meta["facts"]
    return known


def type_of(node: exp.Expr) -> SqlType:
    """Return a value's PostgreSQL type."""
    return facts(node).type


def is_nullable(node: exp.Expr) -> bool:
    """Tell whether a value may be NULL."""
    return facts(node).nullable


def with_facts(node: Node, known: Facts, **changes: Any) -> Node:
    """Attach `known`, with any changes, and return the node."""
    node.meta["facts"] = replace(known, **changes) if changes else known
    return node


def location(node: exp.Expr) -> Location | None:
    """Return where the node starts in the source, or else the nearest thing around it."""
    around: exp.Expr | None = node
    while around is not None:
        for inner in around.dfs():
            if path := inner.meta_get("path"):
                return Location(path, inner.meta["line"], inner.meta["col"])
        around = around.parent
    return None


def placed_at(node: Node, place: Location | None) -> Node:
    """Give the node a place in the source, and return it."""
    if place:
        node.meta.update(path=place.path, line=place.line, col=place.column)
    return node


def invalid(node: exp.Expr, message: str) -> InvalidSqlError:
    """Make the error for source that PostgreSQL would reject."""
    return InvalidSqlError(message, location(node))


def refusal(node: exp.Expr, reason: str, instead: str) -> RefusalError:
    """Make the error for valid source that we cannot run; `instead` says how to rewrite it."""
    return RefusalError(f"{reason}; {instead}", location(node))
