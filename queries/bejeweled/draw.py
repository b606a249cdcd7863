"""Tokens and moves as boards, for the HTML report."""

from collections import defaultdict
from typing import Any

ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
LARGEST_SIDE = 40


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    if name == "refill" or not rows:
        return None
    if name == "bejeweled":
        rows = [(row, *token) for row, *values in rows for token in enumerate(values, 1)]
    marks: dict[tuple[int, int], str] = defaultdict(str)
    for row, col, value, *rest in rows:
        marks[row, col] = marks[row, col] or ("" if value is None else str(value))
        if name in ("directed_moves", "hint"):
            marks[row, col] += ARROWS[rest[0]]
    lines, columns = (range(1, max(numbers) + 1) for numbers in zip(*marks, strict=True))
    if max(len(lines), len(columns)) > LARGEST_SIDE:
        return None
    return {name: [[marks[row, col] for col in columns] for row in lines]}
