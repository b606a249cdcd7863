"""Hands as rows of cards, for the HTML report."""

from itertools import groupby
from typing import Any


def draw(name: str, rows: list[Any]) -> dict[str, list[list[str]]] | None:
    if name == "cards" and rows:
        hands = groupby(sorted(rows), key=lambda card: card[0])
        return {f"hand {hand}": [[card[2] for card in cards]] for hand, cards in hands}
    if name == "play_round" and rows:
        boards = {"dealer": [rows[0][4].split()]}
        for player, hand, cards, *_, outcome, _payout in rows:
            boards[f"player {player}, hand {hand}: {outcome}"] = [cards.split()]
        return boards
    return None
