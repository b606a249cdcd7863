"""Life on sets of cells, counting each cell's neighbours as the rules are usually told."""

from collections import Counter, defaultdict
from itertools import product

Cell = tuple[int, int]
Cells = list[tuple[int, int, int]]
Games = list[tuple[int, str, int]]
PatternCells = list[tuple[str, int, int]]

AROUND = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


class Board:
    """A plane, which is endless in each direction that has no size."""

    def __init__(self, width: int | None = None, height: int | None = None, wrap: bool = False):
        self.width, self.height, self.wrap = width, height, wrap

    def fit(self, cells: list[Cell]) -> list[Cell]:
        """Wrap the cells that are off the board, or drop them."""
        if self.width is None and self.height is None:
            return cells
        fitted = [(self._fit(x, self.width), self._fit(y, self.height)) for x, y in cells]
        return [(x, y) for x, y in fitted if x is not None and y is not None]

    def step(self, live: set[Cell]) -> set[Cell]:
        counts = Counter(self.fit([(x + dx, y + dy) for x, y in live for dx, dy in AROUND]))
        return {cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in live)}

    def _fit(self, coordinate: int, size: int | None) -> int | None:
        if size is None or 1 <= coordinate <= size:
            return coordinate
        return (coordinate % size or size) if self.wrap else None


def births(cells: Cells) -> Cells:
    return _rows({game: Board().step(live) - live for game, live in _by_game(cells).items()})


def deaths(cells: Cells) -> Cells:
    return _rows({game: live - Board().step(live) for game, live in _by_game(cells).items()})


def evolve(
    cells: Cells, generations: int, width: int | None, height: int | None, wrap: bool
) -> Cells:
    board = Board(width, height, wrap)
    worlds = {game: set(board.fit(list(live))) for game, live in _by_game(cells).items()}
    for _ in range(generations):
        worlds = {game: board.step(live) for game, live in worlds.items()}
    return _rows(worlds)


def place(pattern_cells: PatternCells, pattern: str, x: int, y: int) -> list[Cell]:
    return _in_reading_order({(x + i, y + j) for name, i, j in pattern_cells if name == pattern})


def render(cells: Cells, game: int | None) -> list[tuple[int, int, str]]:
    games = sorted(_by_game(cells)) if game is None else [game]
    return [line for each in games for line in print_game(cells, each)]


def print_game(cells: Cells, game: int) -> list[tuple[int, int, str]]:
    live = _by_game(cells)[game]
    if not live:
        return []
    xs, ys = (range(min(numbers), max(numbers) + 1) for numbers in zip(*live, strict=True))
    return [(game, y, "".join("#" if (x, y) in live else "." for x in xs)) for y in ys]


def new_game(cells: Cells, games: Games, owner: str) -> Games:
    return [(_free_number(cells, games), owner, 0)]


def game_from_pattern(
    cells: Cells,
    games: Games,
    patterns: list[tuple[str]],
    pattern_cells: PatternCells,
    owner: str,
    pattern: str,
    x: int,
    y: int,
) -> list[tuple[int, str, int | None, int | None]]:
    if (pattern,) not in patterns:
        return []
    game = _free_number(cells, games)
    placed = place(pattern_cells, pattern, x, y)
    if not placed:
        return [(game, owner, None, None)]
    return [(game, owner, *cell) for cell in placed]


def next_generation(cells: Cells, games: Games, game: int) -> list[tuple[int | None, int, int]]:
    generation = next((count + 1 for number, _, count in games if number == game), None)
    return [(generation, *cell) for cell in _in_reading_order(Board().step(_by_game(cells)[game]))]


def _free_number(cells: Cells, games: Games) -> int:
    return max((row[0] for row in [*cells, *games]), default=0) + 1


def _by_game(cells: Cells) -> defaultdict[int, set[Cell]]:
    worlds: defaultdict[int, set[Cell]] = defaultdict(set)
    for game, x, y in cells:
        worlds[game].add((x, y))
    return worlds


def _in_reading_order(live: set[Cell]) -> list[Cell]:
    return sorted(live, key=lambda cell: cell[::-1])


def _rows(worlds: dict[int, set[Cell]]) -> Cells:
    return [(game, *cell) for game in sorted(worlds) for cell in _in_reading_order(worlds[game])]
