"""Games for `sqlparity fuzz`: crowded, overlapping, and on boards small enough to wrap."""

from hypothesis import strategies as st

Example = tuple[dict[str, list[tuple[object, ...]]], dict[str, object]]

GAMES = st.sampled_from([1, 4])
COORDINATES = st.integers(-1, 4)
SIDES = st.none() | st.integers(1, 5)
OWNERS = st.sampled_from(["ann", "Ann", "o'neil"])
PATTERNS = ["blob", "Blob"]
PLACE = {"pattern": st.sampled_from([*PATTERNS, "unknown"]), "x": COORDINATES, "y": COORDINATES}
PARAMETERS: dict[str, dict[str, st.SearchStrategy[object]]] = {
    "evolve": {
        "generations": st.integers(0, 6),
        "width": SIDES,
        "height": SIDES,
        "wrap": st.booleans(),
    },
    "place": {**PLACE},
    "new_game": {"owner": OWNERS},
    "game_from_pattern": {"owner": OWNERS, **PLACE},
    "next_generation": {"game": GAMES},
    "print_game": {"game": GAMES},
}


def cases(query: str) -> st.SearchStrategy[Example]:
    games = st.tuples(st.integers(1, 5), OWNERS, st.integers(0, 9))
    tables = {
        "cells": _cells(GAMES),
        "games": st.lists(games, unique_by=lambda game: game[0]),
        "patterns": st.just([(name,) for name in PATTERNS]),
        "pattern_cells": _cells(st.sampled_from(PATTERNS)),
    }
    parameters = PARAMETERS.get(query, {})
    return st.tuples(st.fixed_dictionaries(tables), st.fixed_dictionaries(parameters))


def _cells(holders: st.SearchStrategy[object]) -> st.SearchStrategy[list[tuple[object, ...]]]:
    cells: st.SearchStrategy[tuple[object, ...]] = st.tuples(holders, COORDINATES, COORDINATES)
    return st.lists(cells, unique=True, max_size=30) | st.lists(cells, unique=True, min_size=15)
