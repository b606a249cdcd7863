"""Boards for `sqlparity fuzz`: any rectangle, with tiles that may lie beyond `:size`."""

from itertools import product

from hypothesis import strategies as st

Example = tuple[dict[str, list[tuple[object, ...]]], dict[str, object]]

SIDES = st.integers(1, 6)
PARAMETERS = {
    "board": (),
    "groups": ("player", "shape"),
    "is_completed": ("player", "size", "shape"),
    "is_blocked": ("player", "size", "breadth", "shape"),
}
VALUES: dict[str, st.SearchStrategy[object]] = {
    "player": st.sampled_from("VH"),
    "size": SIDES,
    "breadth": SIDES,
    "shape": st.sampled_from(["square", "hex"]),
}


def cases(query: str) -> st.SearchStrategy[Example]:
    parameters = st.fixed_dictionaries({name: VALUES[name] for name in PARAMETERS[query]})
    return st.tuples(st.fixed_dictionaries({"tiles": _tiles()}), parameters)


@st.composite
def _tiles(draw: st.DrawFn) -> list[tuple[object, ...]]:
    cells = product(range(1, draw(SIDES) + 1), range(1, draw(SIDES) + 1))
    # Even odds seldom give a path, so some boards favour one player.
    owners = st.sampled_from(draw(st.sampled_from(["-VH", "-VVVH", "-VHHH"])))
    return [(*cell, owner) for cell in cells if (owner := draw(owners)) != "-"]
