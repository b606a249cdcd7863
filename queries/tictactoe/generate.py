"""Boards for `sqlparity fuzz`: some played in turn, some marked at random, and some malformed."""

from hypothesis import strategies as st

Example = tuple[dict[str, list[tuple[object, ...]]], dict[str, object]]


def cases(query: str) -> st.SearchStrategy[Example]:
    if query != "forced_win":
        return st.just(({}, {}))
    boards = st.one_of(
        st.lists(st.integers(0, 8), unique=True).map(_played),
        st.text("-XO", min_size=9, max_size=9),
        st.text("-XOx", min_size=1, max_size=10),
    )
    return boards.map(lambda board: ({}, {"board": board}))


def _played(cells: list[int]) -> str:
    marks = {cell: "XO"[turn % 2] for turn, cell in enumerate(cells)}
    return "".join(marks.get(cell, "-") for cell in range(9))
