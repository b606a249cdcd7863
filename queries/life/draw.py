"""Each game or pattern as a board, for the HTML report."""

from collections import defaultdict
from typing import Any

BY_GAME = ("cells", "births", "deaths", "evolve", "game_from_pattern")
LARGEST_SIDE = 60


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    worlds: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for row in rows:
        if name in BY_GAME and row[-1] is not None:
            worlds[f"game {row[0]}"].add(row[-2:])
        elif name == "pattern_cells":
            worlds[row[0]].add(row[-2:])
        elif name in ("place", "next_generation"):
            worlds[name].add(row[-2:])
    boards = {}
    for title, live in worlds.items():
        xs, ys = (range(min(numbers), max(numbers) + 1) for numbers in zip(*live, strict=True))
        if max(len(xs), len(ys)) <= LARGEST_SIDE:
            cells = [["●" if (x, y) in live else "" for x in xs] for y in ys]
            boards[f"{title}, from ({xs[0]}, {ys[0]})"] = cells
    return boards or None
