"""The poker reference, against the published frequencies and the statistics of a fair deal."""

import random
from collections import Counter
from itertools import combinations, pairwise, product

import pytest

from queries.poker import draw, reference

DECK = list(product("23456789TJQKA", "cdhs"))


def test_the_nine_frequencies_and_7462_strengths():
    rows = reference.frequencies()
    assert {category: hands for category, hands, _ in rows} == {
        "straight flush": 40,
        "four of a kind": 624,
        "full house": 3_744,
        "flush": 5_108,
        "straight": 10_200,
        "three of a kind": 54_912,
        "two pair": 123_552,
        "pair": 1_098_240,
        "high card": 1_302_540,
    }
    assert sum(strengths for _, _, strengths in rows) == 7_462


@pytest.mark.parametrize("deck", [DECK, DECK[:16] + DECK[-4:], DECK[::2]])
def test_seven_cards_rank_as_their_best_five(deck):
    chance = random.Random(1)
    for _ in range(100):
        seven = chance.sample(deck, 7)
        hands = enumerate([seven, *combinations(seven, 5)])
        cards = [(number, *card) for number, hand in hands for card in hand]
        whole, *fives = (place for _, _, place in reference.rank_hands(cards))
        assert whole == min(fives)


def test_consecutive_seeds_look_like_fair_shuffles():
    decks = [[card[1:] for card in reference.shuffle(seed)] for seed in range(-1000, 1000)]
    assert all(sorted(deck) == sorted(DECK) for deck in decks)
    assert len(set(map(tuple, decks))) == len(decks)
    places = Counter(place for deck in decks for place in enumerate(deck))
    neighbours = Counter(pair for deck in decks for pair in pairwise(deck))
    expected = len(decks) / 52
    for counts in (places, neighbours):
        chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
        # With about 2,600 degrees of freedom, its standard deviation is 72.
        assert 2_300 < chi_squared < 2_950


def test_a_showdown_pays_out_the_whole_pot():
    for seed in range(100):
        shares = [share for _, _, share in reference.showdown(seed, 9)]
        assert len(shares) == 9
        assert sum(shares) == pytest.approx(1)


def test_cards_are_drawn_with_their_suits():
    assert draw.draw("cards", [(7, "A", "s"), (7, "2", "h")]) == {"hands": [["7", "2♥", "A♠"]]}
    assert [len(line) for line in draw.draw("shuffle", reference.shuffle(1))["deck"]] == [13] * 4
