"""Bejeweled by really making each swap and scanning the board for runs."""

from collections import defaultdict, deque
from collections.abc import Iterator

Cell = tuple[int, int]
Board = dict[Cell, int]
Grid = list[tuple[int, int, int | None]]
Move = tuple[int, int, int, str, int, int]

STEPS = {"down": (1, 0), "left": (0, -1), "right": (0, 1), "up": (-1, 0)}


def moves(grid: Grid) -> list[tuple[int, int, int]]:
    return sorted({move[:3] for move in directed_moves(grid)})


def directed_moves(grid: Grid) -> list[Move]:
    board = _board(grid)
    return [
        (*cell, board[cell], direction, *target)
        for cell in sorted(board)
        for direction in STEPS
        if _lands_in_run(board, cell, target := _beside(cell, direction))
    ]


def from_wide(bejeweled: list[tuple[int, ...]]) -> list[tuple[int, int, int]]:
    return moves([(row, *token) for row, *values in bejeweled for token in enumerate(values, 1)])


def hint(grid: Grid) -> list[Move]:
    board = _board(grid)

    def cleared(move: Move) -> int:
        return len(_in_runs(_exchanged(board, move[:2], move[4:])))

    # The sort is stable, and the moves are already in the order that breaks ties.
    return sorted(directed_moves(grid), key=cleared, reverse=True)[:1]


def swap(
    grid: Grid, refill: list[tuple[int, int, int]], row: int, col: int, direction: str
) -> list[tuple[int, int, int, int]]:
    board, cleared = _board(grid), 0
    cell = (row, col)
    target = _beside(cell, direction)
    if _lands_in_run(board, cell, target) or _lands_in_run(board, target, cell):
        board = _exchanged(board, cell, target)
        height, width = max(token[0] for token in grid), max(token[1] for token in grid)
        waiting: dict[int, deque[int]] = defaultdict(deque)
        for column, _, value in sorted(refill):
            waiting[column].append(value)
        while vanishing := _in_runs(board):
            cleared += len(vanishing)
            board = {cell: value for cell, value in board.items() if cell not in vanishing}
            for column in range(1, width + 1):
                _settle(board, column, height, waiting[column])
    return [(*cell, value, cleared) for cell, value in sorted(board.items())]


def _board(grid: Grid) -> Board:
    return {(row, col): value for row, col, value in grid if value is not None}


def _beside(cell: Cell, direction: str) -> Cell:
    down, across = STEPS.get(direction, (0, 0))
    return cell[0] + down, cell[1] + across


def _exchanged(board: Board, one: Cell, other: Cell) -> Board:
    return board | {one: board[other], other: board[one]}


def _lands_in_run(board: Board, cell: Cell, target: Cell) -> bool:
    if cell not in board or target not in board or board[cell] == board[target]:
        return False
    return _is_in_run(_exchanged(board, cell, target), target)


def _in_runs(board: Board) -> set[Cell]:
    return {cell for cell in board if _is_in_run(board, cell)}


def _is_in_run(board: Board, cell: Cell) -> bool:
    return any(
        len([*_equal_tokens(board, cell, back), cell, *_equal_tokens(board, cell, forth)]) >= 3
        for back, forth in [("left", "right"), ("up", "down")]
    )


def _equal_tokens(board: Board, start: Cell, direction: str) -> Iterator[Cell]:
    cell = start
    while board.get(cell := _beside(cell, direction)) == board[start]:
        yield cell


def _settle(board: Board, col: int, height: int, waiting: deque[int]) -> None:
    """Let one column fall, and top it up while tokens are waiting."""
    upwards = [(row, col) for row in range(height, 0, -1)]
    stack = [board.pop(cell) for cell in upwards if cell in board]
    while waiting and len(stack) < height:
        stack.append(waiting.popleft())
    board.update(zip(upwards, stack, strict=False))
