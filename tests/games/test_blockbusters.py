"""The Blockbusters reference, against properties that hold whatever the method."""

import random
from itertools import product

import pytest

from queries.blockbusters import draw, reference


def random_tiles(seed, height, width, owners):
    choose = random.Random(seed).choice
    cells = product(range(1, height + 1), range(1, width + 1))
    return [(*cell, owner) for cell in cells if (owner := choose(owners)) != "-"]


@pytest.mark.parametrize(("height", "width"), [(1, 1), (4, 5), (5, 4), (7, 7)])
def test_a_full_board_of_hexagons_has_exactly_one_winner(height, width):
    for seed in range(100):
        tiles = random_tiles(seed, height, width, "VH")
        down = reference.is_completed(tiles, "V", height, "hex")
        assert down != reference.is_completed(tiles, "H", width, "hex")


def test_on_hexagons_only_a_finished_opponent_blocks():
    for seed in range(200):
        tiles = random_tiles(seed, 4, 5, "-VHH")
        blocked = reference.is_blocked(tiles, "V", 4, 5, "hex")
        assert blocked == reference.is_completed(tiles, "H", 5, "hex")


def test_a_chequered_board_of_squares_blocks_both_players():
    tiles = [(row, col, "VH"[(row + col) % 2]) for row, col in product((1, 2, 3), repeat=2)]
    assert reference.is_blocked(tiles, "V", 3, 3, "square")
    assert reference.is_blocked(tiles, "H", 3, 3, "square")


def test_even_columns_sit_lower():
    assert reference.groups([(1, 2, "V"), (2, 1, "V")], "V", "hex") == [(1, 2, 1), (2, 1, 1)]
    assert reference.groups([(1, 1, "V"), (2, 2, "V")], "V", "hex") == [(1, 1, 1), (2, 2, 2)]


def test_a_player_has_finished_when_one_group_touches_both_sides():
    for seed in range(200):
        tiles = random_tiles(seed, 5, 5, "-VVVH")
        groups = reference.groups(tiles, "V", "square")
        top, bottom = ({grp for row, _, grp in groups if row == side} for side in (1, 5))
        assert reference.is_completed(tiles, "V", 5, "square") == bool(top & bottom)


def test_tiles_are_drawn_in_their_places():
    assert draw.draw("tiles", [(1, 2, "V"), (2, 1, "H")]) == {"tiles": [["", "V"], ["H", ""]]}
    assert draw.draw("is_completed", [(True,)]) is None
