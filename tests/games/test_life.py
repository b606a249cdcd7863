"""The Life reference, against the published behaviour of well-known patterns."""

import csv
from pathlib import Path

from queries.life import draw, reference
from tests.support.suites import run_suite

ROOT = Path(__file__).parents[2]
PATTERNS = ROOT / "fixtures/life/zoo/pattern_cells.csv"


def start(pattern, x=0, y=0):
    _, *rows = csv.reader(PATTERNS.read_text().splitlines())
    offsets = [(name, int(across), int(down)) for name, across, down in rows]
    return [(1, *cell) for cell in reference.place(offsets, pattern, x, y)]


def evolve(cells, generations, width=None, height=None, wrap=False):
    return reference.evolve(cells, generations, width, height, wrap)


def test_the_r_pentomino_settles_at_generation_1103_with_116_cells():
    cells = evolve(start("r-pentomino"), 1102)
    populations = [len(evolve(cells, more)) for more in range(6)]
    assert populations[0] != 116
    assert populations[1:] == [116] * 5


def test_diehard_vanishes_at_generation_130():
    assert evolve(start("diehard"), 129) != []
    assert evolve(start("diehard"), 130) == []


def test_the_gosper_gun_has_period_30_and_fires_a_glider_each_time():
    gun = start("gosper gun")
    assert [n for n in range(1, 61) if set(gun) <= set(evolve(gun, n))] == [30, 60]
    assert len(evolve(gun, 60)) == 36 + 2 * 5


def test_a_glider_moves_diagonally_and_comes_round_a_torus():
    glider = start("glider", 1, 1)
    assert evolve(glider, 4) == start("glider", 2, 2)
    assert evolve(glider, 4 * 30, width=6, height=5, wrap=True) == glider


def test_a_glider_becomes_a_block_in_a_corner():
    assert evolve(start("glider", 1, 1), 40, width=6, height=6) == start("block", 5, 5)


def test_births_and_deaths_make_the_next_generation():
    cells = start("gosper gun")
    kept = set(cells) - set(reference.deaths(cells))
    assert kept | set(reference.births(cells)) == set(evolve(cells, 1))


def test_each_game_is_drawn_in_its_own_box():
    assert draw.draw("evolve", [(1, -1, 5), (1, 1, 5), (2, 0, 0)]) == {
        "game 1, from (-1, 5)": [["●", "", "●"]],
        "game 2, from (0, 0)": [["●"]],
    }


def test_next_generation_leaves_other_games_alone(tmp_path):
    source = ROOT / "queries/life"
    afterwards = "SELECT game, generation, COUNT(*) AS n FROM games JOIN cells USING (game)"
    files = {
        "queries/life/schema.sql": (source / "schema.sql").read_text(),
        "queries/life/step.sql": (source / "next_generation.sql").read_text()
        + f"{afterwards} GROUP BY game, generation",
        "fixtures/life/two/case.toml": "params = [{ game = 1 }]",
        "fixtures/life/two/games.csv": "game,owner,generation\n1,ann,4\n2,bob,7\n",
        "fixtures/life/two/cells.csv": "game,x,y\n1,0,0\n1,0,1\n1,1,0\n2,0,0\n",
        "fixtures/life/two/step.expected.csv": "game,generation,n\n1,5,4\n2,7,1\n",
    }
    (result,) = run_suite(tmp_path, files).results
    assert result.status == "pass", result.message
