"""Many rows, from CSV files and from a dump, beside PostgreSQL's own clients."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg.conninfo import make_conninfo

from benchmarks.measuring import Line, Setting, best_of, command, first_runs, tenfold
from benchmarks.speed import suites
from sqlparity._engines.provisioning.local.binaries import find_binaries
from sqlparity._engines.provisioning.local.server import local_server

_MOST_MEGABYTES = 250


def rows(setting: Setting) -> Iterator[Line]:
    count = setting.scaled(1_000_000)
    baseline = _copy_and_fetch(count)
    small, large = (
        min(first_runs(suites.of_rows(setting.folder / str(n), n), "--engine=postgres", times=3))
        for n in (count // 10, count)
    )
    yield Line(f"{count:,} rows by `run`, beside COPY and fetch", large.seconds, baseline, 2)
    yield Line("its largest process", large.megabytes, _MOST_MEGABYTES, 1, unit="MB")
    yield tenfold(f"ten times the rows, up to {count:,}", small, large)
    [small], [large] = (first_runs(setting.folder / str(n)) for n in (count // 10, count))
    yield tenfold("the same on three targets, empty cache", small, large)


def dump(setting: Setting) -> Iterator[Line]:
    count = setting.scaled(50_000)
    suite = suites.of_inserts(setting.folder / "large", count)
    psql = [find_binaries().folder / "psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    with _server() as address:
        loads = [*psql, "-c", "DROP TABLE IF EXISTS t", "-f", suite / "queries/big/schema.sql"]
        baseline = min(command([*loads, address]) for _ in range(2)).seconds
    first, again = first_runs(suite, times=2)
    yield Line(f"a dump of {count:,} INSERTs, empty cache, beside psql", first.seconds, baseline, 3)
    yield Line("the same again", again.seconds, baseline, 3)
    [small] = first_runs(suites.of_inserts(setting.folder / "small", count // 10))
    yield tenfold(f"ten times the INSERTs, up to {count:,}", small, first)


def _copy_and_fetch(count: int) -> float:
    items = suites.items(count)

    def work() -> None:
        with psycopg.connect(address) as link, link.cursor() as cursor:
            cursor.execute("CREATE TEMP TABLE t (id INT, name TEXT, price NUMERIC)")
            with cursor.copy("COPY t FROM STDIN") as copy:
                for row in items:
                    copy.write_row(row)
            assert len(cursor.execute("SELECT * FROM t").fetchall()) == count

    with _server() as address:
        return best_of(3, work)


@contextmanager
def _server() -> Iterator[str]:
    """Yield the address of a server like the one that a run starts."""
    with local_server() as at:
        yield make_conninfo(host=at.host, port=at.port, user=at.user, dbname=at.database)
