"""Blackjack as a dealer runs it: one player after another, with a split as a recursive call."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

RANKS = "A23456789TJQK"
ODDS: dict[str, Decimal | int] = {
    "blackjack": Decimal("1.5"),
    "win": 1,
    "push": 0,
    "lose": -1,
    "bust": -1,
}


class EmptyShoeError(Exception):
    """The round needs a card that the shoe does not have."""


@dataclass
class Hand:
    cards: str
    stake: Decimal = Decimal(0)
    was_split: bool = False

    @property
    def total(self) -> int:
        return self._count()[0]

    @property
    def soft(self) -> bool:
        return self._count()[1] > 0

    @property
    def natural(self) -> bool:
        return sorted(map(_points, self.cards)) == [10, 11] and not self.was_split

    def _count(self) -> tuple[int, int]:
        """Count aces as 11, then lower them one by one. Return the total and those still high."""
        total, high_aces = sum(map(_points, self.cards)), self.cards.count("A")
        while total > 21 and high_aces:
            total, high_aces = total - 10, high_aces - 1
        return total, high_aces


def hand_values(cards: list[tuple[int, int, str]]) -> list[tuple[int, int, bool, bool, bool]]:
    hands: dict[int, Hand] = defaultdict(lambda: Hand(""))
    for number, _, rank in sorted(cards):
        hands[number].cards += rank
    return [(n, hand.total, hand.soft, hand.natural, hand.total > 21) for n, hand in hands.items()]


def shuffle(seed: int, decks: int) -> list[tuple[int, str]]:
    # SQL's remainder has the sign of the seed.
    offset = abs(seed) % 1_000_000_007 * (-1 if seed < 0 else 1)
    keys = dict.fromkeys(range(1, 52 * decks + 1), seed)
    for _ in range(6):
        keys = {
            n: (key * key + n * 1_103_515_245 + offset) % (2**31 - 1) for n, key in keys.items()
        }
    return list(enumerate((RANKS[n % 13] for n in sorted(keys, key=keys.__getitem__)), 1))


def play_round(
    shoe: list[tuple[int, str]],
    bets: list[tuple[int, Decimal]],
    actions: list[tuple[int, int, str]],
    hit_soft_17: bool,
) -> list[tuple[object, ...]]:
    pile = deque(rank for _, rank in sorted(shoe))
    seats = {player: Hand("", stake) for player, stake in sorted(bets)}
    dealer = Hand("")
    played: dict[int, list[Hand]] = {}
    try:
        for hand in [*seats.values(), dealer] * 2:
            _draw(hand, pile)
        for player, hand in seats.items():
            said = (action for who, _, action in sorted(actions) if who == player)
            played[player] = [hand] if dealer.natural else _play(hand, said, pile)
        if any(h.total <= 21 and not h.natural for hands in played.values() for h in hands):
            while dealer.total < (18 if hit_soft_17 and dealer.soft else 17):
                _draw(dealer, pile)
    except EmptyShoeError:
        return []
    return [
        (player, number, *_shown(hand), *_shown(dealer), hand.stake, *_settle(hand, dealer))
        for player, hands in played.items()
        for number, hand in enumerate(hands, 1)
    ]


def _play(hand: Hand, said: Iterator[str], pile: deque[str]) -> list[Hand]:
    if hand.was_split:
        _draw(hand, pile)
        if hand.cards.startswith("A"):
            return [hand]
    while hand.total < 21 and (action := next(said, "stand")) != "stand":
        if action == "hit":
            _draw(hand, pile)
        elif action == "double" and len(hand.cards) == 2:
            hand.stake *= 2
            _draw(hand, pile)
            break
        elif action == "split" and [*map(_points, hand.cards[1:])] == [_points(hand.cards[0])]:
            halves = [Hand(card, hand.stake, was_split=True) for card in hand.cards]
            return [finished for half in halves for finished in _play(half, said, pile)]
    return [hand]


def _draw(hand: Hand, pile: deque[str]) -> None:
    if not pile:
        raise EmptyShoeError
    hand.cards += pile.popleft()


def _points(rank: str) -> int:
    return int(rank) if rank.isdigit() else 11 if rank == "A" else 10


def _shown(hand: Hand) -> tuple[str, int]:
    return " ".join(hand.cards), hand.total


def _settle(hand: Hand, dealer: Hand) -> tuple[str, Decimal]:
    mine, theirs = ((h.total <= 21, h.natural, h.total) for h in (hand, dealer))
    if hand.total > 21:
        outcome = "bust"
    elif mine > theirs:
        outcome = "blackjack" if hand.natural else "win"
    else:
        outcome = "push" if mine == theirs else "lose"
    return outcome, hand.stake * ODDS[outcome]
