"""The container path, through testcontainers and a real Podman."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import holder
from tests.support.podman import IMAGE, Podman, private_podman

pytestmark = pytest.mark.xdist_group("podman")
SPEC = f"postgres=container:{IMAGE}"
SQLPARITY = str(Path(sys.executable).with_name("sqlparity"))


@pytest.fixture(scope="module")
def podman():
    with private_podman() as service:
        yield service


def run(podman, *command):
    return subprocess.run(
        podman.inside(*command), env=podman.environment, capture_output=True, text=True, timeout=300
    )


def holding(podman, spec=SPEC):
    command = podman.inside(*holder.command(spec, holder.ENDLESS))
    return holder.holding(command, env=podman.environment)


def test_a_game_runs_on_a_container_which_is_then_removed(podman, tmp_path):
    report = tmp_path / "report.json"
    finished = run(
        podman, SQLPARITY, "run", "-k", "blockbusters", "--engine", SPEC, "--json", report
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    results = json.loads(report.read_text())["results"]
    assert {(result["status"], result["evidence"]) for result in results} == {("pass", "executed")}
    assert podman.containers() == set()


def test_a_killed_runs_container_is_cleared_but_never_a_live_runs(podman):
    with holding(podman) as (killed, _):
        abandoned = podman.containers()
        with holding(podman) as (live, _):
            in_use = podman.containers() - abandoned
            assert len(abandoned) == len(in_use) == 1
            assert abandoned <= podman.containers()
            killed.kill()
            killed.wait()
            assert run(podman, *holder.command(SPEC)).returncode == 0
            assert podman.containers() == in_use
            live.send_signal(signal.SIGTERM)
            live.wait()
    assert podman.containers() == set()


def test_a_kept_container_serves_later_runs_until_it_is_taken_down(podman):
    started = run(podman, SQLPARITY, "up", "--engine", SPEC)
    assert started.returncode == 0, started.stderr
    [kept] = podman.containers()
    assert run(podman, SQLPARITY, "up", "--engine", SPEC).returncode == 0
    with holding(podman, SPEC) as (_, endpoint):
        assert podman.containers() == {kept}
    assert endpoint.password not in started.stdout + started.stderr
    assert podman.containers() == {kept}
    assert SPEC in run(podman, SQLPARITY, "down").stdout
    assert podman.containers() == set()


def test_sql_server_is_not_started_without_consent_to_its_licence(podman):
    finished = run(podman, *holder.command(f"tsql=container:{IMAGE}"))
    assert "CannotRunError: SQL Server's container needs you to accept" in finished.stderr
    assert podman.containers() == set()


def test_a_container_that_stops_is_reported_with_its_log_and_removed(podman):
    # Given Oracle's variables, this image fails as it starts.
    finished = run(podman, *holder.command(f"oracle=container:{IMAGE}"))
    assert "CannotRunError: the container for oracle stopped" in finished.stderr
    assert "initdb" in finished.stderr
    assert podman.containers() == set()


def test_without_a_daemon_nothing_runs(tmp_path):
    environment = Podman(tmp_path, pid=0).environment
    finished = subprocess.run(holder.command(SPEC), env=environment, capture_output=True, text=True)
    assert "CannotRunError: cannot reach Docker or Podman" in finished.stderr
