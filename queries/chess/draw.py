"""Positions as boards, with White at the bottom, for the HTML report."""

from typing import Any

from . import rules

FIGURES = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    if name in ("positions", "new_game"):
        return {f"position {game}": _board(fen) for game, fen in rows} or None
    if name in ("play", "move"):
        last = {row[0]: row for row in sorted(rows)}
        return {
            f"game {game}, ply {ply}: {status}": _board(fen)
            for game, ply, fen, status in last.values()
        } or None
    return None


def _board(fen: str) -> list[list[str]]:
    board = rules.read_fen(fen).board
    return [[FIGURES.get(board.get((x, y), ""), "") for x in range(1, 9)] for y in range(8, 0, -1)]
