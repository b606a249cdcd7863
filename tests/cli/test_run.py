import json
import shlex
from xml.etree import ElementTree

import pytest

from tests.support.suites import SHOP, cli, results_in, write_files

WRONG = {"queries/shop/listing.tsql.sql": "SELECT id, UPPER(name), price FROM items ORDER BY id"}


def test_a_run_shows_its_grid_and_evidence_and_keeps_the_json_contract(tmp_path):
    done = cli("run", "--json", "out/r.json", cwd=write_files(tmp_path, SHOP))
    assert done.returncode == 0
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["shop/listing", *["pass", "1/1"] * 3] in lines
    assert "postgres: 1 passed; executed on PostgreSQL" in done.stdout
    assert "oracle: 1 passed; simulated by our model" in done.stdout
    assert "\x1b" not in done.stdout
    report = json.loads((tmp_path / "out/r.json").read_text())
    first = report["results"][0]
    assert report["version"] == 1
    assert {"query", "case", "target", "evidence", "status", "message", "seconds"} <= set(first)
    assert first["server_version"].startswith("PostgreSQL 1")


def test_a_failure_shows_rows_sql_and_a_command_that_repeats_it(tmp_path):
    suite = write_files(tmp_path / "my suite", SHOP | WRONG)
    done = cli("run", suite.name, cwd=tmp_path)
    assert done.returncode == 1
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["expected", "2", "'jam'", "0.50"] in lines and ["got", "2", "'JAM'", "0.50"] in lines
    assert "UPPER(name)" in done.stdout
    command = shlex.split(done.stdout.split("Repeat it: sqlparity")[1].splitlines()[0])
    assert cli(*command, "--json=r.json", cwd=tmp_path).returncode == 1
    assert [(r["target"], r["status"]) for r in results_in(tmp_path / "r.json")] == [
        ("tsql", "fail")
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-k", "nothing"], "nothing ran"),
        (["--engine", "orcale"], "did you mean 'oracle'?"),
        (["--engine", "tsql", "--engine", "tsql=container"], "choose one"),
        (["--shard", "3/2"], "K from 1 to N"),
        (["absent"], "absent: no such file"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    done = cli("run", *arguments, cwd=write_files(tmp_path, SHOP))
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize("command", [["run"], ["fuzz"], ["query", "shop/listing"]])
def test_a_bad_engine_in_the_settings_has_its_place(tmp_path, command):
    write_files(tmp_path, SHOP | {"sqlparity.toml": 'timeout = 5\nengines = ["x"]'})
    assert "sqlparity.toml:2:1: unknown target 'x'" in cli(*command, cwd=tmp_path).stderr
    done = cli(*command, cwd=tmp_path, SQLPARITY_ENGINES="tsql=mssql://sa:hunter2@")
    assert done.stderr.startswith("error: SQLPARITY_ENGINES: ") and "hunter2" not in done.stderr


def test_slow_cases_are_counted_as_left_out(tmp_path):
    write_files(tmp_path, SHOP | {"fixtures/shop/huge/case.toml": "slow = true"})
    done = cli("run", "--engine=postgres", cwd=tmp_path)
    assert "1 passed in" in done.stdout and "1 slow case left out" in done.stdout
    assert "2 passed in" in cli("run", "--engine=postgres", "--slow", cwd=tmp_path).stdout


def test_shards_cover_a_run_once_and_merge_only_when_all_are_there(tmp_path):
    queries = {f"queries/shop/q{n}.sql": f"SELECT {n}" for n in range(8)}
    write_files(tmp_path, SHOP | WRONG | queries)
    for k in (1, 2):
        cli("run", "--engine=tsql", f"--shard={k}/2", f"--json={k}.json", cwd=tmp_path)
        assert 0 < len(results_in(tmp_path / f"{k}.json")) < 9
    merged = cli("merge", "1.json", "2.json", "--json=all.json", "--junit=all.xml", cwd=tmp_path)
    assert merged.returncode == 1 and "'JAM'" in merged.stdout
    assert len({result["query"] for result in results_in(tmp_path / "all.json")}) == 9
    junit = ElementTree.parse(tmp_path / "all.xml").getroot()
    assert (junit.get("tests"), junit.get("failures")) == ("9", "1")
    partial = cli("merge", "1.json", cwd=tmp_path)
    assert partial.returncode == 2 and "shard 2/2" in partial.stdout


def test_github_actions_gets_annotations_and_a_summary(tmp_path):
    write_files(tmp_path, SHOP | WRONG)
    done = cli("run", cwd=tmp_path, GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY="summary.md")
    stop, *_, resume, annotation = done.stdout.splitlines()
    assert resume == f"::{stop.removeprefix('::stop-commands::')}::"
    assert annotation.startswith("::error ") and "file=queries/shop/listing.tsql.sql" in annotation
    assert "| pass 1/1 | **fail 1/1** | pass 1/1 |" in (tmp_path / "summary.md").read_text()


def test_init_makes_a_passing_suite_and_overwrites_nothing(tmp_path):
    assert cli("init", "new suite", cwd=tmp_path).returncode == 0
    assert cli("run", "new suite", cwd=tmp_path).returncode == 0
    schema = tmp_path / "new suite/queries/example/schema.sql"
    schema.write_text("-- mine")
    assert "kept" in cli("init", "new suite", cwd=tmp_path).stdout
    assert schema.read_text() == "-- mine"


def test_completion_offers_the_commands():
    done = cli(_SQLPARITY_COMPLETE="complete_bash", COMP_WORDS="sqlparity tr", COMP_CWORD="1")
    assert done.stdout.split() == ["transpile"]


@pytest.mark.parametrize("command", ["run", "conformance"])
def test_a_url_in_the_wrong_place_does_not_show_its_password(command):
    done = cli(command, "--engine", "tsql", "mssql://sa:hunter2@localhost/shop")
    assert done.returncode == 2 and "TARGET=URL" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("arguments", [("run", "full"), ("transpile", "--out=sql", "--check")])
def test_a_suite_with_no_query_is_no_pass(tmp_path, arguments):
    write_files(tmp_path / "full", SHOP)
    (tmp_path / "hollow/queries").mkdir(parents=True)
    done = cli(*arguments, "hollow", cwd=tmp_path)
    assert done.returncode == 2 and "hollow: no query was found" in done.stderr


def test_the_games_do_not_pass_for_a_folders_own_suite(tmp_path):
    done = cli("run", "-k", "^tictactoe/forced_win", "--engine=postgres", "-j1", cwd=tmp_path)
    assert "this folder is no suite, so these are the bundled games" in done.stdout
