"""How large a statement may be. Within these limits the compiler cannot run out of stack."""

import sys

MAX_CHARACTERS = 2_000_000
MAX_NESTING = 100
MAX_DEPTH = 1_200

_STACK_FRAMES = 20_000


def make_room() -> None:
    """Raise Python's recursion limit: sqlglot takes some thirty frames for each parenthesis."""
    if sys.getrecursionlimit() < _STACK_FRAMES:
        sys.setrecursionlimit(_STACK_FRAMES)
