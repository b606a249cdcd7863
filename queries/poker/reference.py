"""Poker as a player reads a hand: look for each category in turn, from the best down."""

from collections import Counter, defaultdict
from itertools import combinations_with_replacement, product
from math import comb, prod

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CATEGORIES = [
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
]
STRAIGHTS = [("A" + RANKS)[low : low + 5] for low in range(10)]
MOST_PLAYERS = 22

Card = tuple[str, str]
Strength = tuple[int, tuple[int, ...]]


def rank_hands(cards: list[tuple[int, str, str]]) -> list[tuple[int, str, int]]:
    hands = defaultdict(list)
    for hand, rank, suit in sorted(cards):
        hands[hand].append((rank, suit))
    strengths = {hand: _strength(held) for hand, held in hands.items() if 5 <= len(held) <= 7}
    best_first = sorted(set(strengths.values()), reverse=True)
    places = {strength: place for place, strength in enumerate(best_first, 1)}
    return [(hand, CATEGORIES[value[0]], places[value]) for hand, value in strengths.items()]


def shuffle(seed: int) -> list[tuple[int, str, str]]:
    deck = list(product(RANKS, SUITS))
    order = sorted(range(len(deck)), key=lambda card: _sort_key(seed, card))
    return [(position, *deck[card]) for position, card in enumerate(order, 1)]


def showdown(seed: int, players: int) -> list[tuple[int, str, float]]:
    if players > MOST_PLAYERS:
        return []
    deck = iter([(rank, suit) for _, rank, suit in shuffle(seed)])
    hands: dict[int, list[Card]] = {player: [] for player in range(1, players + 1)}
    for hand in [*hands.values()] * 2:
        hand.append(next(deck))
    board = []
    for count in (3, 1, 1):
        next(deck)
        board += [next(deck) for _ in range(count)]
    ranked = rank_hands(
        [(player, *card) for player, hand in hands.items() for card in hand + board]
    )
    winners = sum(place == 1 for *_, place in ranked)
    return [(player, category, (place == 1) / winners) for player, category, place in ranked]


def frequencies() -> list[tuple[str, int, int]]:
    """Count the ways to give suits to each choice of ranks, without dealing them."""
    hands: Counter[Strength] = Counter()
    for ranks in combinations_with_replacement(RANKS, 5):
        ways = prod(comb(len(SUITS), copies) for copies in Counter(ranks).values())
        flushes = len(SUITS) if len(set(ranks)) == 5 else 0
        for suits, count in [("ccccc", flushes), ("cdhsc", ways - flushes)]:
            if count:
                hands[_strength(list(zip(ranks, suits, strict=True)))] += count
    counts = defaultdict(list)
    for (tier, _), count in sorted(hands.items(), reverse=True):
        counts[CATEGORIES[tier]].append(count)
    return [(category, sum(each), len(each)) for category, each in counts.items()]


def _strength(cards: list[Card]) -> Strength:
    category, deciders = _read(cards)
    return CATEGORIES.index(category), tuple(RANKS.index(rank) for rank in deciders)


def _read(cards: list[Card]) -> tuple[str, str]:
    """Return the best category, and the ranks that decide between two hands of it."""
    cards = sorted(cards, key=lambda card: RANKS.index(card[0]), reverse=True)
    ranks = "".join(rank for rank, _ in cards)
    flush = max(("".join(rank for rank, suit in cards if suit == s) for s in SUITS), key=len)
    (first, most), (second, next_most) = Counter(ranks).most_common(2)
    rest = ranks.replace(first, "")
    if top := _top_of_straight(flush):
        return "straight flush", top
    if most == 4:
        return "four of a kind", first + rest[0]
    if most == 3 and next_most >= 2:
        return "full house", first + second
    if len(flush) >= 5:
        return "flush", flush[:5]
    if top := _top_of_straight(ranks):
        return "straight", top
    if most == 3:
        return "three of a kind", first + rest[:2]
    if next_most == 2:
        return "two pair", first + second + rest.replace(second, "")[0]
    if most == 2:
        return "pair", first + rest[:3]
    return "high card", ranks[:5]


def _top_of_straight(ranks: str) -> str | None:
    return next((run[-1] for run in reversed(STRAIGHTS) if set(run) <= set(ranks)), None)


def _sort_key(seed: int, card: int) -> int:
    # SQL's remainder has the sign of the seed.
    remainder = seed % (1_000_000_007 if seed >= 0 else -1_000_000_007)
    key = seed
    for _ in range(6):
        key = (key**2 + (card + 1) * 1_103_515_245 + remainder) % (2**31 - 1)
    return key
