"""Tic-tac-toe on strings, searching forwards from the empty board."""

from functools import cache

EMPTY = "-" * 9
ROWS = [slice(0, 3), slice(3, 6), slice(6, 9)]
COLUMNS = [slice(0, 9, 3), slice(1, 9, 3), slice(2, 9, 3)]
DIAGONALS = [slice(0, 9, 4), slice(2, 7, 2)]


def endgames() -> list[tuple[str, str, str]]:
    finished = []
    games = [("", EMPTY)]
    while games:
        moves, board = games.pop()
        if replies := _replies(board):
            games += [(moves + cell, later) for cell, later in replies.items()]
        else:
            finished.append((moves, board, _winner(board) or "D"))
    return finished


def forced_win(board: str) -> str:
    if board not in _reachable():
        return "INVALID"
    for moves in range(6):
        for player in "XO":
            if _wins_within(board, player, moves):
                return f"{player}{moves}"
    return "D"


def positions() -> list[tuple[str, str]]:
    return [(board, forced_win(board)) for board in sorted(_reachable())]


@cache
def _winner(board: str) -> str | None:
    lines = [board[line] for line in ROWS + COLUMNS + DIAGONALS]
    return next((player for player in "XO" if player * 3 in lines), None)


def _to_move(board: str) -> str:
    return "X" if board.count("X") == board.count("O") else "O"


@cache
def _replies(board: str) -> dict[str, str]:
    """Return the board after each legal move, by the number of the cell played."""
    if _winner(board):
        return {}
    free = [index for index, mark in enumerate(board) if mark == "-"]
    return {str(index + 1): board[:index] + _to_move(board) + board[index + 1 :] for index in free}


@cache
def _reachable() -> set[str]:
    found, boards = set(), {EMPTY}
    while boards:
        found |= boards
        boards = {later for board in boards for later in _replies(board).values()}
    return found


@cache
def _wins_within(board: str, player: str, moves: int) -> bool:
    replies = _replies(board).values()
    if not replies or moves == 0:
        return _winner(board) == player
    if _to_move(board) == player:
        return any(_wins_within(later, player, moves - 1) for later in replies)
    return all(_wins_within(later, player, moves) for later in replies)
