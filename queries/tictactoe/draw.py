"""The first few boards of an answer, for the HTML report."""

from typing import Any

SHOWN = 6


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    if name == "positions":
        return {f"{board}: {result}": _cells(board) for board, result in rows[:SHOWN]}
    if name in ("endgames", "tictactoe"):
        return {f"{moves}: {winner}": _cells(board) for moves, board, winner in rows[:SHOWN]}
    return None


def _cells(board: str) -> list[list[str]]:
    return [[mark.strip("-") for mark in board[start : start + 3]] for start in (0, 3, 6)]
