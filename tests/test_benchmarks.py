import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.measuring import all_passed, command
from tests.support.suites import environment, write_files


def benchmark(name, *arguments):
    words, root = (
        [sys.executable, "-m", f"benchmarks.{name}", *arguments],
        Path(__file__).parents[1],
    )
    return subprocess.run(words, cwd=root, env=environment(), capture_output=True, text=True)


def test_portability_counts_each_outcome_and_fails_on_one_that_is_unexplained(tmp_path):
    setup = ["CREATE TABLE t (n INT, s VARCHAR(3))", "INSERT INTO t VALUES (7, '')"]
    queries = {"half": "SELECT n / 2 FROM t", "blank": "SELECT s FROM t", "slip": "SELECT m FROM t"}
    lines = [json.dumps({"id": name, "setup": setup, "sql": sql}) for name, sql in queries.items()]
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    done = benchmark("portability", tmp_path / "cases.jsonl", "--engine=oracle")
    assert done.returncode == 1, done.stderr
    assert "oracle simulated, sqlparity: of 3, 1 fail, 1 pass, 1 refused" in done.stdout
    assert "blank names the assumption empty string" in done.stdout
    assert "wrong rows: blank half" in done.stdout


def test_cases_are_held_to_their_recorded_outcome(tmp_path):
    table = {"schema": "CREATE TABLE t (n INT)", "data": "INSERT INTO t VALUES (2147483647)"}
    cases = [
        {"id": "rows", "sql": "SELECT n / 2 FROM t", "expected": [[1073741823]]},
        {"id": "zero", "sql": "SELECT n % (n - n) FROM t", "error": "22012"},
        {"id": "wide", "sql": "SELECT n + 1 FROM t", "error": "22003"},
        {"id": "slip", "sql": "SELECT n FROM t", "expected": [[7]]},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(json.dumps(table | each) for each in cases))
    done = benchmark("cases", tmp_path / "cases.jsonl")
    assert done.returncode == 1, done.stderr
    assert [line.partition(":")[0] for line in done.stdout.splitlines()] == [
        "wide oracle names an assumption",
        "slip source not as recorded",
        "2 of 4 pass on every target",
    ]


def test_regression_counts_the_selects_that_are_valid_alone(tmp_path):
    (tmp_path / "some.sql").write_text(
        "\\set on\nSELECT 7 / 2;\nselect 'a;b',\n 1 % 0;\nSELECT * FROM tenk1;\n"
        "SELECT pg_sleep(1000);\nSELECT 'a' ~ '(?=b)';\nSELECT xmlcomment('a');\nSELECT 7 / 2;"
    )
    done = benchmark("regression", tmp_path, "--engine=oracle", "--jobs=1")
    assert done.returncode == 0, done.stderr
    assert [" ".join(line.split()) for line in done.stdout.splitlines()] == [
        *("oracle raises too 1", "oracle refused 1", "oracle same rows 1"),
        *("source accepted 3", "source refused 1"),
    ]


def holding(megabytes):
    return [sys.executable, "-c", f"print(len(b'x' * ({megabytes} << 20)))"]


def test_a_commands_memory_is_not_that_of_the_process_that_measures_it():
    ballast = b"x" * (200 << 20)
    assert command(holding(0)).megabytes < 50 < command(holding(50)).megabytes < len(ballast) >> 20


def test_a_command_that_fails_has_no_time():
    with pytest.raises(SystemExit, match=r"means nothing:\nwhy"):
        command([sys.executable, "-c", "print('wh' + 'y'); raise SystemExit(3)"])


@pytest.mark.parametrize("others", ["", ", 1 refused", ", 3 not run"])
def test_a_save_has_a_time_only_if_all_passed(others):
    assert all_passed(f"tsql: 2 passed; simulated\n6 passed{others} in 0.1 s\n") == (not others)


def test_a_small_speed_benchmark_gives_its_ratios():
    done = benchmark("speed", "dump", "--scale=0.0002")
    assert done.returncode == 0, done.stderr
    assert "a dump of 10 INSERTs" in done.stdout and done.stdout.count(" goal ") == 3


def test_applications_are_fuzzed_where_they_are_and_held_to_the_goal(tmp_path):
    files = {
        "migrations/001_users.up.sql": "CREATE TABLE users (id serial PRIMARY KEY, name text);",
        "queries/users.sql": """\
            -- name: Drop :exec
            DELETE FROM users WHERE id = $1;
            -- name: Like :many
            SELECT id FROM users WHERE name ~ $1;
        """,
    }
    write_files(tmp_path, files)
    done = benchmark("applications", tmp_path, "--engine=tsql", "--examples=8", "--jobs=1")
    assert done.returncode == 1, done.stderr
    assert "1 of 2 pass on every target with a row touched, 1 refused" in done.stdout
    assert "/Like on tsql: refused" in done.stdout
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == len(files)
