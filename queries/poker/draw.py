"""Hands and the shuffled deck as rows of cards, for the HTML report."""

from collections import defaultdict
from typing import Any

SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    if name not in ("cards", "shuffle") or not rows:
        return None
    lines = defaultdict(list)
    for number, rank, suit in sorted(rows):
        line = number if name == "cards" else (number - 1) // 13
        lines[line].append(rank + SUITS[suit])
    if name == "shuffle":
        return {"deck": list(lines.values())}
    return {"hands": [[str(hand), *cards] for hand, cards in lines.items()]}
