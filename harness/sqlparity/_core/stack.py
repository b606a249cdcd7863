"""Room on Python's stack for deeply nested SQL."""

import sys

_STACK_FRAMES = 20_000


def make_room() -> None:
    """Raise Python's recursion limit: sqlglot takes some thirty frames for each parenthesis."""
    if sys.getrecursionlimit() < _STACK_FRAMES:
        sys.setrecursionlimit(_STACK_FRAMES)
