"""The blackjack reference, against brute force and the known odds of the game."""

from collections import Counter
from decimal import Decimal
from itertools import combinations_with_replacement, product

import pytest

from queries.blackjack import draw, reference

WORTH = {"A": (1, 11)} | {str(n): (n,) for n in range(2, 10)} | dict.fromkeys("TJQK", (10,))


def value_of(ranks):
    return reference.hand_values([(1, *card) for card in enumerate(ranks)])[0][1:]


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_total_is_the_best_way_to_count_the_aces(size):
    for ranks in combinations_with_replacement(WORTH, size):
        sums = {sum(points) for points in product(*map(WORTH.get, ranks))}
        best = max((total for total in sums if total <= 21), default=min(sums))
        assert value_of(ranks) == (best, best > min(sums), size == 2 and best == 21, best > 21)


def test_a_shoe_holds_whole_decks():
    shoe = reference.shuffle(-5, 6)
    assert [position for position, _ in shoe] == list(range(1, 313))
    assert Counter(rank for _, rank in shoe) == dict.fromkeys(WORTH, 24)


def test_naturals_come_as_often_as_they_should():
    shoes = ([rank for _, rank in reference.shuffle(seed, 1)] for seed in range(500))
    naturals = [value_of(shoe[top : top + 2])[2] for shoe in shoes for top in range(0, 52, 2)]
    assert sum(naturals) / len(naturals) == pytest.approx(4 * 16 / 1326, abs=0.005)


def test_a_split_plays_the_first_hand_out_before_the_second():
    shoe = list(enumerate("8T87" + "3T" + "9"))
    actions = [(1, 1, "split"), (1, 2, "double"), (1, 3, "stand")]
    assert reference.play_round(shoe, [(1, Decimal(10))], actions, False) == [
        (1, 1, "8 3 T", 21, "T 7", 17, 20, "win", 20),
        (1, 2, "8 9", 17, "T 7", 17, 10, "push", 0),
    ]


def test_a_round_is_drawn_with_the_dealer_first():
    rows = reference.play_round(list(enumerate("A9K8")), [(4, Decimal(2))], [], False)
    assert list(draw.draw("play_round", rows).items()) == [
        ("dealer", [["9", "8"]]),
        ("player 4, hand 1: blackjack", [["A", "K"]]),
    ]
