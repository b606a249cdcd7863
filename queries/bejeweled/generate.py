"""Boards for `sqlparity fuzz`. Few kinds of token make runs and cascades common."""

from collections.abc import Sequence
from itertools import product

from hypothesis import strategies as st

from .reference import STEPS, directed_moves

Rows = Sequence[tuple[object, ...]]
Example = tuple[dict[str, Rows], dict[str, object]]

SIDES = st.sampled_from([3, 4, 5, 2, 1])
TOKENS = st.integers(1, 3)
CELLS = st.sampled_from([1, 2, 3, 1, 2, 3, None])


def cases(query: str) -> st.SearchStrategy[Example]:
    return _wide_boards() if query == "from_wide" else _grids(with_swap=query == "swap")


@st.composite
def _wide_boards(draw: st.DrawFn) -> Example:
    lines = draw(st.lists(st.lists(CELLS, min_size=9, max_size=9), max_size=5))
    return {"bejeweled": [(row, *line) for row, line in enumerate(lines, 1)]}, {}


@st.composite
def _grids(draw: st.DrawFn, with_swap: bool) -> Example:
    cells = list(product(range(1, draw(SIDES) + 1), range(1, draw(SIDES) + 1)))
    grid = [(*cell, draw(CELLS)) for cell in cells]
    if not with_swap:
        return {"grid": grid}, {}
    waiting = draw(st.dictionaries(st.tuples(SIDES, st.integers(0, 9)), TOKENS, max_size=20))
    refill = [(*place, value) for place, value in waiting.items()]
    # A swap picked at random is seldom valid, so most are picked from the moves.
    swaps = [(move[:2], move[3]) for move in directed_moves(grid)]
    if not swaps or draw(st.integers(0, 3)) == 3:
        swaps = list(product(cells, STEPS))
    (row, col), direction = draw(st.sampled_from(swaps))
    return {"grid": grid, "refill": refill}, {"row": row, "col": col, "direction": direction}
