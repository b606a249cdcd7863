"""Blockbusters by flood fill, with neighbours found from where the tiles lie on the page."""

from collections.abc import Iterator
from itertools import product

Cell = tuple[int, int]
Tiles = list[tuple[int, int, str]]


def is_completed(tiles: Tiles, player: str, size: int, shape: str) -> bool:
    return _crosses(_owned(tiles, player), player, size, shape)


def groups(tiles: Tiles, player: str, shape: str) -> list[tuple[int, int, int]]:
    owned = _owned(tiles, player)
    numbers: dict[Cell, int] = {}
    found = 0
    for cell in sorted(owned):
        if cell not in numbers:
            found += 1
            numbers |= dict.fromkeys(_flood({cell}, owned, shape), found)
    return [(*cell, number) for cell, number in sorted(numbers.items())]


def is_blocked(tiles: Tiles, player: str, size: int, breadth: int, shape: str) -> bool:
    height, width = (size, breadth) if player == "V" else (breadth, size)
    cells = set(product(range(1, height + 1), range(1, width + 1)))
    opponent = "H" if player == "V" else "V"
    return not _crosses(cells - _owned(tiles, opponent), player, size, shape)


def board(tiles: Tiles) -> list[tuple[int | str | None, ...]]:
    owners = {(row, col): player for row, col, player in tiles}
    return [(row, *(owners.get((row, col)) for col in range(1, 6))) for row in range(1, 6)]


def _owned(tiles: Tiles, player: str) -> set[Cell]:
    return {(row, col) for row, col, owner in tiles if owner == player}


def _crosses(cells: set[Cell], player: str, size: int, shape: str) -> bool:
    axis = 0 if player == "V" else 1
    start = {cell for cell in cells if cell[axis] == 1}
    return any(cell[axis] == size for cell in _flood(start, cells, shape))


def _flood(start: set[Cell], allowed: set[Cell], shape: str) -> set[Cell]:
    reached, frontier = set(start), list(start)
    while frontier:
        for cell in _neighbours(frontier.pop(), shape):
            if cell in allowed and cell not in reached:
                reached.add(cell)
                frontier.append(cell)
    return reached


def _neighbours(cell: Cell, shape: str) -> Iterator[Cell]:
    """Yield the cells above and below, and those beside it that overlap it in height."""
    row, col = cell
    yield from [(row - 1, col), (row + 1, col)]
    for beside in product((row - 1, row, row + 1), (col - 1, col + 1)):
        if abs(_top_edge(beside, shape) - _top_edge(cell, shape)) < 1:
            yield beside


def _top_edge(cell: Cell, shape: str) -> float:
    row, col = cell
    return row + 0.5 if shape == "hex" and col % 2 == 0 else row
