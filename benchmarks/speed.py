"""Measures sqlparity beside each baseline, in one run, on Linux.

python -m benchmarks.speed [--select1 PATH/select1.test] [--rows N] [--queries N] [NAME]...
"""

import argparse
import logging
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import chess
import psycopg
import pytest
import sqlglot

from benchmarks.measuring import SQLPARITY, Line, best_of, command
from sqlparity._compare.rows import compare_rows
from sqlparity._core.sessions import Destination
from sqlparity._core.shapes import ResultColumn, ResultShape
from sqlparity._core.targets import Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.checks import Check
from sqlparity._runner.planning.plans import Plan, selected_checks
from sqlparity._runner.single_query import check_with, find_case, find_query
from sqlparity._runner.steps import run_steps
from sqlparity._runner.workers.engines import started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.discovery import bundled_suite_root, read_suite
from sqlparity._suite.sqllogictest.records import read_records
from sqlparity._suite.writing import write_rows
from tests.support.podman import IMAGE, private_podman

ON_POSTGRES = RunOptions(engines=("postgres",))
START_CONTAINER = f"""
import time
started = time.perf_counter()
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import LogMessageWaitStrategy
login = dict.fromkeys(("POSTGRES_USER", "POSTGRES_PASSWORD", "POSTGRES_DB"), "test")
ready = LogMessageWaitStrategy("ready to accept connections").with_poll_interval(0.05)
with DockerContainer({IMAGE!r}, env=login, ports=[5432]).waiting_for(ready):
    print(time.perf_counter() - started)
"""


def select1(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    if arguments.select1 is None:
        print("select1.test: NOT MEASURED; name the file with --select1")
        return
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    texts = [record.sql.text for record in read_records(arguments.select1)]
    baseline = best_of(
        2,
        lambda: [
            sqlglot.transpile(sql, "postgres", to) for sql in texts for to in map(str, Target)
        ],
    )
    run, cache = [*SQLPARITY, "run", arguments.select1], {"SQLPARITY_CACHE_DIR": str(folder)}
    yield Line("select1.test, empty cache", command(run, cache).seconds, baseline, 4)
    yield Line("select1.test again", best_of(2, lambda: command(run, cache)), baseline, 1)


def start(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    command([*SQLPARITY, "init", folder])
    seconds = best_of(3, lambda: command([*SQLPARITY, "run", folder, "-k", "basket_sizes"]))
    work = "process start to verdict, one query, three targets"
    try:
        with private_podman() as podman:
            timed = podman.inside(sys.executable, "-c", START_CONTAINER)
            starts = [
                float(subprocess.check_output(timed, env=podman.environment)) for _ in range(2)
            ]
    except pytest.skip.Exception as reason:
        yield Line(work, seconds, remark=f"baseline NOT MEASURED: {reason}")
    else:
        yield Line(work, seconds, min(starts), 0.5)


def emitted(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    seconds = {"emitted": 0.0, "written": 0.0}
    with _workspace() as workspace:
        for check in selected_checks(read_suite(bundled_suite_root()), ON_POSTGRES, Plan()):
            if check.query.name not in check.case.raises:
                for form in seconds:
                    seconds[form] += min(
                        _timed(workspace, check, form == "written") for _ in range(2)
                    )
    yield Line("emitted PostgreSQL for the games", seconds["emitted"], seconds["written"], 1.05)


def perft(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    def nodes(board: chess.Board, depth: int) -> int:
        if depth == 1:
            return board.legal_moves.count()
        total = 0
        for move in board.legal_moves:
            board.push(move)
            total += nodes(board, depth - 1)
            board.pop()
        return total

    write_rows(folder / "positions.csv", ["id", "fen"], [(1, chess.STARTING_FEN)])
    suite = read_suite(bundled_suite_root())
    topic, query = find_query(suite, "chess/perft")
    check = check_with(suite, topic, query, find_case(topic, None, folder), {"depth": 4})
    with _workspace() as workspace:
        assert check.trial(workspace).as_written().rows == [(1, nodes(chess.Board(), 4))]
        seconds = min(_timed(workspace, check) for _ in range(2))
    yield Line("chess perft to depth 4", seconds, best_of(3, lambda: nodes(chess.Board(), 4)), 10)


def rows(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    count = arguments.rows
    data = _rows(count)
    types = (SqlType(Kind.INT), SqlType(Kind.TEXT), SqlType(Kind.DECIMAL))
    shape = ResultShape(tuple(ResultColumn("", kind) for kind in types))
    create = "CREATE TEMP TABLE t (id INT, name TEXT, price NUMERIC)"
    with started_engines(ON_POSTGRES) as engines:
        endpoint = engines.source.endpoint
        assert endpoint

        def plain() -> None:
            login = {"user": endpoint.user, "dbname": endpoint.database, "port": endpoint.port}
            with psycopg.connect(host=endpoint.host, **login) as link, link.cursor() as cursor:
                cursor.execute(create)
                with cursor.copy("COPY t FROM STDIN") as copy:
                    for row in data:
                        copy.write_row(row)
                assert len(cursor.execute("SELECT * FROM t").fetchall()) == count

        def ours() -> None:
            with closing(engines.source.open()) as session:
                session.execute(create)
                session.load(Destination("t", ("id", "name", "price"), types), data)
                fetched = session.execute("SELECT * FROM t")
                # Reversed, because rows that arrive in the same order are a shortcut.
                assert fetched and compare_rows(data[::-1], fetched.rows, shape, 0) is None

        baseline = best_of(2, plain)
        yield Line(f"loading and comparing {count:,} rows", best_of(2, ours), baseline, 3)
    data.clear()
    small, large = (
        command([*SQLPARITY, "run", _row_suite(folder / str(n), n), "--engine=postgres"])
        for n in (count // 10, count)
    )
    memory = f"{large.megabytes:.0f} MB"
    yield Line(
        "the same by `run`, from a table and an expected CSV", large.seconds, baseline, 3, memory
    )
    yield Line(f"ten times the rows, up to {count:,}", large.seconds, small.seconds, 10)


def queries(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    usages = []
    for count in (arguments.queries // 10, arguments.queries):
        suite = _row_suite(folder / str(count), 20)
        for n in range(1, count):
            sql = f"SELECT name, SUM(price) + {n} AS total FROM t WHERE id % 7 < {n} GROUP BY name"
            (suite / f"queries/big/q{n}.sql").write_text(sql)
        usages.append(
            command([*SQLPARITY, "run", suite], {"SQLPARITY_CACHE_DIR": str(suite / "cache")})
        )
    small, large = usages
    memory = f"{small.megabytes:.0f} to {large.megabytes:.0f} MB"
    yield Line(f"ten times the queries, up to {count:,}", large.seconds, small.seconds, 10, memory)


def bundled(folder: Path, arguments: argparse.Namespace) -> Iterator[Line]:
    run = [*SQLPARITY, "run", bundled_suite_root()]
    seconds = command(run, {"SQLPARITY_CACHE_DIR": str(folder)}).seconds
    yield Line("the default bundled run, empty cache", seconds, remark="goal: about a minute")


@contextmanager
def _workspace() -> Iterator[Workspace]:
    with (
        started_engines(ON_POSTGRES) as engines,
        closing(Workspace(engines, ON_POSTGRES)) as workspace,
    ):
        yield workspace


def _timed(workspace: Workspace, check: Check, as_written: bool = False) -> float:
    """Time a query's statements alone, after its case is loaded."""
    trial = check.trial(workspace)
    script, compiled = trial.subject.program.script, trial.compiled(Target.POSTGRES)
    if as_written:
        compiled = replace(compiled, steps=script.steps)
    with workspace.source.holding(trial.dataset, trial.limits, writes=True) as session:
        return best_of(
            1, lambda: run_steps(session, compiled, trial.limits, script.parameters, check.params)
        )


def _rows(count: int) -> list[tuple[int, str, Decimal]]:
    return [(n, f"item {n % 9973}", Decimal(n % 100_000).scaleb(-2)) for n in range(count)]


def _row_suite(root: Path, count: int) -> Path:
    topic = root / "queries/big"
    topic.mkdir(parents=True)
    (topic / "schema.sql").write_text("CREATE TABLE t (id INT, name TEXT, price NUMERIC(9, 2))")
    (topic / "whole.sql").write_text("SELECT * FROM t")
    data = _rows(count)
    write_rows(root / "fixtures/big/all/t.csv", ["id", "name", "price"], data)
    write_rows(root / "fixtures/big/all/whole.expected.csv", ["id", "name", "price"], data[::-1])
    return root


# `rows` comes last, because a child's peak memory is never below that of this process.
BENCHMARKS: dict[str, Callable[[Path, argparse.Namespace], Iterator[Line]]] = {
    f.__name__: f for f in (select1, start, emitted, perft, queries, bundled, rows)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(BENCHMARKS)}")
    parser.add_argument("--select1", type=Path, help="select1.test of SQLite's sqllogictest suite")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the larger size in `rows`")
    parser.add_argument("--queries", type=int, default=1000, help="the larger size in `queries`")
    arguments = parser.parse_args()
    if min(arguments.rows, arguments.queries) < 10:
        parser.error("a size is at least 10, as a tenth of it is measured too")
    for name in set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {name}")
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for line in BENCHMARKS[name](Path(folder), arguments):
                print(line, flush=True)


if __name__ == "__main__":
    main()
