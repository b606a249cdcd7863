"""How soon the suite of `init` has a verdict on three targets: from a start, and from a save."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median

import pytest

from benchmarks.measuring import SQLPARITY, Line, Setting, all_passed, command, environment
from tests.support.podman import IMAGE, private_podman

_ROUNDS = 7
_START_CONTAINER = f"""
import time
started = time.perf_counter()
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import LogMessageWaitStrategy
login = dict.fromkeys(("POSTGRES_USER", "POSTGRES_PASSWORD", "POSTGRES_DB"), "test")
ready = LogMessageWaitStrategy("ready to accept connections").with_poll_interval(0.05)
with DockerContainer({IMAGE!r}, env=login, ports=[5432]).waiting_for(ready):
    print(time.perf_counter() - started)
"""


def start(setting: Setting) -> Iterator[Line]:
    suite, cache = setting.folder / "suite", {"SQLPARITY_CACHE_DIR": str(setting.folder / "cache")}
    suite.mkdir()
    run, imports = [*SQLPARITY, "run", suite], [sys.executable, "-c", "import psycopg, sqlglot"]
    command([*SQLPARITY, "init", suite])
    command(run, cache)
    pairs = [(command(run, cache).seconds, command(imports).seconds) for _ in range(_ROUNDS)]
    started, imported = map(median, zip(*pairs, strict=True))
    saved = median(_saves(suite, cache))
    try:
        container, remark = median(_container_starts()), ""
    except pytest.skip.Exception as reason:
        container, remark = None, f"baseline NOT MEASURED: {reason}"
    yield Line("process start to verdict, beside a container", started, container, 0.5, remark)
    yield Line("the same, beside importing psycopg and sqlglot", started, imported, 2)
    yield Line("a save under --watch to verdict, beside a container", saved, container, 0.1, remark)


def _container_starts() -> Iterator[float]:
    with private_podman() as podman:
        timed = podman.inside(sys.executable, "-c", _START_CONTAINER)
        for _ in range(3):
            yield float(subprocess.check_output(timed, env=environment(podman.environment)))


def _saves(suite: Path, cache: dict[str, str]) -> Iterator[float]:
    """Time edits of a query, each to SQL that no cache has seen."""
    query = suite / "queries/example/recent_orders.sql"
    original = query.read_text()
    assert "' of '" in original
    with subprocess.Popen(
        [*SQLPARITY, "run", str(suite), "--watch"],
        env=environment(cache),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as watch:
        try:
            assert watch.stdout
            _next_verdict(watch.stdout)
            for edit in range(_ROUNDS):
                time.sleep(0.5)
                started = time.perf_counter()
                query.write_text(original.replace("' of '", f"' of {edit} '"))
                said = _next_verdict(watch.stdout)
                if "ran again" not in said or not all_passed(said):
                    raise SystemExit(f"a save did not pass, so its time means nothing:\n{said}")
                yield time.perf_counter() - started
        finally:
            watch.send_signal(signal.SIGINT)


def _next_verdict(output: Iterable[str]) -> str:
    said = ""
    for line in output:
        if line.startswith("Watching for changes"):
            return said
        said += line
    raise SystemExit(f"--watch ended:\n{said}")
