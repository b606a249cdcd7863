"""Runs that go wrong, as real processes."""

import signal
import socket
import subprocess
import time

import psutil
import pytest

from tests.support.suites import COMMAND, SHOP, cli, environment, results_in, run_suite, write_files

ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT 1 - n FROM r) SELECT COUNT(*) FROM r"
RUNAWAY = """\
    -- repeat while (SELECT 1 FROM items) max 1000000
    UPDATE items SET shelf = shelf;
    -- end repeat
    SELECT 1
"""


def test_whatever_hangs_ends_at_its_deadline_and_the_run_goes_on(tmp_path):
    files = {
        "queries/shop/a_endless.sql": ENDLESS,
        "queries/shop/b_runaway.sql": RUNAWAY,
        "queries/shop/c_hanging.sql": "SELECT 1",
        "queries/shop/reference.py": """\
            def c_hanging():
                return 9 ** 9 ** 9
            def listing(items):
                return [item[:3] for item in items]
        """,
    }
    *hung, listing = run_suite(tmp_path, SHOP | files, timeout=2).results
    assert [result.status for result in hung] == ["error"] * 3
    assert all("timed out" in result.message for result in hung)
    assert listing.status == "pass"


def test_a_result_too_large_to_hold_is_stopped(tmp_path):
    files = {"queries/shop/a_large.sql": "SELECT n FROM generate_series(1, 5000) AS s(n)"}
    large, listing = run_suite(tmp_path, SHOP | files, max_rows=1000).results
    assert (large.status, listing.status) == ("error", "pass")
    assert "1,000" in large.message


def test_an_unreachable_server_is_not_run_and_its_password_stays_secret(tmp_path):
    write_files(tmp_path, SHOP)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"me:s3cr%40t@127.0.0.1:{reserved.getsockname()[1]}/db"
        engines = ["postgres", f"tsql=mssql://{address}", f"oracle=oracle://{address}"]
        reports = ["--json=r.json", "--junit=r.xml", "--html=r.html"]
        done = cli("run", *(f"--engine={e}" for e in engines), *reports, cwd=tmp_path)
    assert done.returncode == 3
    verdicts = [(r["status"], r["evidence"]) for r in results_in(tmp_path / "r.json")]
    assert verdicts == [("pass", "executed"), ("not_run", None), ("not_run", None)]
    written = "".join(path.read_text() for path in tmp_path.glob("r.*"))
    assert "s3cr" not in done.stdout + done.stderr + written


@pytest.fixture
def stuck_run(tmp_path):
    """A run with two workers, one of them in an endless query, and all the processes it made."""
    files = {
        "queries/stuck/a_quick.sql": "SELECT 1",
        "queries/stuck/b_endless.sql": ENDLESS,
        "queries/stuck/c_later.sql": "SELECT 2",
        "queries/stuck/reference.py": """\
            from pathlib import Path
            def b_endless():
                Path("reached").touch()
                return 0
        """,
    }
    write_files(tmp_path, SHOP | files)
    command = [*COMMAND, "run", "--engine=postgres", "-j2", "--json=r.json"]
    run = subprocess.Popen(command, cwd=tmp_path, env=environment(), stdout=subprocess.DEVNULL)
    wait_until((tmp_path / "reached").exists)
    time.sleep(0.5)
    family = psutil.Process(run.pid).children(recursive=True)
    yield run, family
    run.kill()
    run.wait()
    for process in alive(family):
        process.kill()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def alive(processes):
    def lives(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(lives, processes))


def stuck_statuses(folder):
    return [r["status"] for r in results_in(folder / "r.json") if r["query"].startswith("stuck/")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_writes_its_report_and_leaves_no_process(stuck_run, tmp_path, number):
    run, family = stuck_run
    assert any(process.name() == "postgres" for process in alive(family))
    run.send_signal(number)
    assert run.wait(60) == 130
    assert stuck_statuses(tmp_path) == ["pass", "not_run", "not_run"]
    wait_until(lambda: not alive(family), 10)


def test_when_the_server_dies_no_case_is_lost_or_passed(stuck_run, tmp_path):
    run, family = stuck_run
    for process in alive(family):
        if process.name() == "postgres":
            process.kill()
    assert run.wait(60) == 3
    assert stuck_statuses(tmp_path) == ["pass", "not_run", "not_run"]


def test_when_a_worker_dies_its_remaining_cases_are_not_run(stuck_run, tmp_path):
    run, _ = stuck_run
    for worker in alive(psutil.Process(run.pid).children()):
        if worker.name() != "postgres" and worker.children() and "run" in worker.cmdline():
            worker.kill()
    assert run.wait(60) == 3
    assert stuck_statuses(tmp_path) == ["pass", "not_run", "not_run"]


def test_after_kill_9_nothing_outlives_the_next_run(stuck_run, tmp_path):
    run, family = stuck_run
    run.kill()
    wait_until(lambda: all(p.name() == "postgres" for p in alive(family)), 10)
    assert cli("run", "-k", "shop", "--engine=postgres", cwd=tmp_path).returncode == 0
    wait_until(lambda: not alive(family), 10)
