"""The Bejeweled reference, against the classic grid and properties of any cascade."""

import random
from collections import Counter

from queries.bejeweled import draw, reference

CLASSIC = (
    "852868991 386493696 289343749 194579956 762979968 529658689 442595869 599377626 232796629"
)


def grid_of(picture):
    lines = enumerate(picture.split(), 1)
    return [(r, c, int(v)) for r, line in lines for c, v in enumerate(line, 1) if v != "."]


def test_the_classic_grid_has_its_known_moves():
    moves = reference.directed_moves(grid_of(CLASSIC))
    assert [(row, col, direction) for row, col, _, direction, *_ in moves] == [
        (1, 1, "right"),
        (3, 9, "left"),
        (5, 4, "right"),
        (6, 2, "right"),
        (6, 5, "down"),
        (6, 7, "down"),
        (6, 7, "right"),
        (7, 7, "up"),
        (7, 8, "down"),
        (7, 8, "left"),
        (9, 4, "up"),
        (9, 9, "up"),
    ]
    assert len(reference.moves(grid_of(CLASSIC))) == 10


def test_swapping_equal_tokens_is_no_move():
    assert reference.moves(grid_of("1111")) == []


def test_a_hint_counts_the_runs_of_both_tokens():
    assert reference.hint(grid_of("3343 .... 1121 ..12 ..12"))[0][:4] == (3, 3, 2, "right")


def test_the_first_refill_lands_lowest():
    after = reference.swap(grid_of("1 2 1 1"), [(1, 9, 8), (1, 3, 7)], 1, 1, "down")
    assert after == [(2, 1, 8, 3), (3, 1, 7, 3), (4, 1, 2, 3)]


def test_a_cascade_loses_no_token_and_leaves_no_run():
    chance = random.Random(1)
    for _ in range(50):
        grid = grid_of(" ".join("".join(chance.choices("123", k=6)) for _ in range(5)))
        row, col, _, direction, *_ = chance.choice(reference.directed_moves(grid))
        after = reference.swap(grid, [], row, col, direction)
        assert len(after) + after[0][3] == len(grid)
        assert Counter(token[2] for token in after) < Counter(token[2] for token in grid)
        board = {(r, c): value for r, c, value, _ in after}
        for (r, c), value in board.items():
            assert r == 5 or (r + 1, c) in board
            assert not value == board.get((r, c + 1)) == board.get((r, c + 2))
            assert not value == board.get((r + 1, c)) == board.get((r + 2, c))


def test_moves_are_drawn_as_arrows():
    moves = [(1, 2, 7, "down", 2, 2), (1, 2, 7, "left", 1, 1)]
    assert draw.draw("directed_moves", moves) == {"directed_moves": [["", "7↓←"]]}
    assert draw.draw("bejeweled", [(1, 4, None, 5)]) == {"bejeweled": [["4", "", "5"]]}
