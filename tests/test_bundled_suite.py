"""The seven games, as a user gets them."""

import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path

import pytest

from sqlparity._core.scripts import statements_of
from sqlparity._core.targets import Target
from sqlparity._runner.compiling.library import Library
from sqlparity._runner.planning.transpiling import transpile_suite
from sqlparity._suite.discovery import read_suite
from sqlparity._vendor.parsers import vendor_errors
from tests.support.suites import cli, results_in

ROOT = Path(__file__).parents[1]
GAMES = ["bejeweled", "blackjack", "blockbusters", "chess", "life", "poker", "tictactoe"]
ONLY_SLOW = ["poker/frequencies"]


@pytest.mark.parametrize("form", [(), ("--routines",)], ids=["plain", "routines"])
@pytest.mark.parametrize("game", GAMES)
def test_every_query_passes_on_every_target(tmp_path, game, form):
    done = cli("run", *form, "-k", f"{game}/", "-j1", "--json=r.json", cwd=tmp_path, timeout=900)
    assert done.returncode == 0, done.stdout
    results = results_in(tmp_path / "r.json")
    assert {(r["target"], r["evidence"], r["status"]) for r in results} == {
        ("postgres", "executed", "pass"),
        ("tsql", "simulated", "pass"),
        ("oracle", "simulated", "pass"),
    }
    compared = [result for result in results if "as the case expects" not in result["message"]]
    assert all(result["expected_from"].startswith("the reference") for result in compared)
    sources = {f"{game}/{path.stem}" for path in ROOT.glob(f"queries/{game}/*.sql")}
    assert {result["query"] for result in results} == sources - {f"{game}/schema", *ONLY_SLOW}


@pytest.mark.parametrize("target", [Target.TSQL, Target.ORACLE])
def test_the_vendors_parser_accepts_every_emitted_statement(target, vendor_parsers):
    outputs = list(transpile_suite(Library(), read_suite(ROOT), [target]))
    assert sorted(Counter(output.path.parent.name for output in outputs)) == GAMES
    texts = {s.text for output in outputs for s in statements_of(output.outcome.steps)}
    assert [(text, errors) for text in texts if (errors := vendor_errors(target, text))] == []


def test_the_wheel_carries_the_games_the_starter_and_the_page(tmp_path):
    site = tmp_path / "site"
    uv = shutil.which("uv", path=sysconfig.get_path("scripts"))
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = [uv, "pip", "install", "--offline", "--no-deps", "--python", sys.executable]
    subprocess.run([*install, "--target", site, wheel], check=True)

    def installed(*arguments):
        return cli(*arguments, cwd=tmp_path, PYTHONPATH=str(site))

    assert str(site / "sqlparity/_bundled") in installed("query", "absent/query").stderr
    assert installed("run", "-k", "blockbusters/board", "--html=r.html").returncode == 0
    assert 'class="board"' in (tmp_path / "r.html").read_text()
    assert installed("init", "mine").returncode == installed("run", "mine").returncode == 0
