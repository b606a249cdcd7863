"""Ordering things that depend on each other."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def in_order_of_need(items: Iterable[T], needs: Callable[[T, T], bool]) -> list[T]:
    """Put each item after those that it needs. Otherwise, and in a cycle, keep their order."""
    waiting, ordered = list(items), []

    def is_ready(item: T) -> bool:
        return not any(other is not item and needs(item, other) for other in waiting)

    while waiting:
        ordered.append(waiting.pop(next((n for n, it in enumerate(waiting) if is_ready(it)), 0)))
    return ordered


def reachable(start: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    """Return some items, their neighbours, those of these, and so on."""
    found = set(start)
    waiting = list(found)
    while waiting:
        more = set(neighbours(waiting.pop())) - found
        found |= more
        waiting += more
    return found
