"""The tic-tac-toe reference, against the published counts."""

from collections import Counter

import pytest

from queries.tictactoe import draw, reference


def test_there_are_255168_games():
    games = reference.endgames()
    assert len({moves for moves, _, _ in games}) == 255_168
    assert Counter(winner for _, _, winner in games) == {"X": 131_184, "O": 77_904, "D": 46_080}
    assert len({board for _, board, _ in games}) == 958
    assert ("14253", "XXXOO----", "X") in games


def test_there_are_5478_positions():
    results = Counter(result for _, result in reference.positions())
    assert results.total() == 5_478
    assert [results[f"X{moves}"] for moves in range(4)] == [626, 1_890, 348, 72]
    assert [results[f"O{moves}"] for moves in range(4)] == [316, 976, 132, 50]
    assert results["D"] == 1_068


def test_a_mirror_image_has_the_same_result():
    for board, result in reference.positions():
        assert reference.forced_win(board[6:] + board[3:6] + board[:3]) == result


@pytest.mark.parametrize(
    ("board", "result"),
    [("-------OX", "X3"), ("---------", "D"), ("XXXOOO---", "INVALID"), ("XX-------", "INVALID")],
)
def test_forced_win(board, result):
    assert reference.forced_win(board) == result


def test_a_board_is_drawn_in_three_rows():
    drawn = draw.draw("positions", [("-------OX", "X3")])
    assert drawn == {"-------OX: X3": [["", "", ""], ["", "", ""], ["", "O", "X"]]}
