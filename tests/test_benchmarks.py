import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.measuring import command
from tests.support.suites import environment


def test_portability_counts_each_outcome_and_fails_on_one_that_is_unexplained(tmp_path):
    setup = ["CREATE TABLE t (n INT, s VARCHAR(3))", "INSERT INTO t VALUES (7, '')"]
    queries = {"half": "SELECT n / 2 FROM t", "blank": "SELECT s FROM t", "slip": "SELECT m FROM t"}
    lines = [json.dumps({"id": name, "setup": setup, "sql": sql}) for name, sql in queries.items()]
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    arguments = ["-m", "benchmarks.portability", tmp_path / "cases.jsonl", "--engine=oracle"]
    root = Path(__file__).parents[1]
    done = subprocess.run(
        [sys.executable, *arguments], cwd=root, env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    assert "oracle simulated, sqlparity: of 3, 1 fail, 1 pass, 1 refused" in done.stdout
    assert "blank names the assumption empty string" in done.stdout
    assert "wrong rows: blank half" in done.stdout


def holding(megabytes):
    return [sys.executable, "-c", f"print(len(b'x' * ({megabytes} << 20)))"]


def test_a_commands_memory_is_not_that_of_the_process_that_measures_it():
    ballast = b"x" * (200 << 20)
    assert command(holding(0)).megabytes < 50 < command(holding(50)).megabytes < len(ballast) >> 20


def test_a_command_that_fails_has_no_time():
    with pytest.raises(SystemExit, match=r"means nothing:\nwhy"):
        command([sys.executable, "-c", "print('wh' + 'y'); raise SystemExit(3)"])
