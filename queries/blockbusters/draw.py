"""Tiles and groups as boards, for the HTML report."""

from typing import Any

LARGEST_SIDE = 40


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    if name == "board":
        return {name: [[tile or "" for tile in row[1:]] for row in rows]}
    if name not in ("tiles", "groups") or not rows:
        return None
    marks = {(row, col): str(mark) for row, col, mark in rows}
    height, width = (max(numbers) for numbers in zip(*marks, strict=True))
    if max(height, width) > LARGEST_SIDE:
        return None
    columns = range(1, width + 1)
    return {name: [[marks.get((r, c), "") for c in columns] for r in range(1, height + 1)]}
