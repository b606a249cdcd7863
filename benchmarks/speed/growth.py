"""Ten times the work on three targets, which may cost ten times as much and no more."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Line, Setting, first_runs, tenfold
from benchmarks.speed import suites


def queries(setting: Setting) -> Iterator[Line]:
    def suite(root: Path, count: int) -> Path:
        sql = "SELECT name, SUM(price) + {0} AS total FROM t WHERE id % 7 <= {0} GROUP BY name"
        return suites.of_queries(root, map(sql.format, range(count)))

    return _growth("queries", suite, setting.folder, setting.scaled(1000))


def tables(setting: Setting) -> Iterator[Line]:
    return _growth("tables", suites.of_tables, setting.folder, max(20, setting.scaled(1000)))


def migrations(setting: Setting) -> Iterator[Line]:
    count = max(100, setting.scaled(1000))
    return _growth("migrations", suites.of_migrations, setting.folder, count)


def nesting(setting: Setting) -> Iterator[Line]:
    def deep(root: Path, depth: int) -> Path:
        return suites.of_queries(
            root, [f"SELECT {'right(' * depth}name{', id + 1)' * depth} FROM t"]
        )

    def wide(root: Path, width: int) -> Path:
        names = ", ".join(f"c{n}" for n in range(width))
        steps = ", ".join(f"right(c{n} || c{(n + 1) % width}, n + 2)" for n in range(width))
        sql = f"""
            WITH RECURSIVE r (n, {names}) AS (
                SELECT 1{", name" * width} FROM t UNION ALL SELECT n + 1, {steps} FROM r WHERE n < 4
            ) SELECT * FROM r
        """
        return suites.of_queries(root, [sql])

    yield from _growth("depth of right()", deep, setting.folder / "deep", 10)
    yield from _growth("width of a recursion", wide, setting.folder / "wide", 40)


def _growth(
    what: str, suite: Callable[[Path, int], Path], folder: Path, count: int
) -> Iterator[Line]:
    small, large = (first_runs(suite(folder / str(n), n), times=2) for n in (count // 10, count))
    yield tenfold(f"ten times the {what}, up to {count:,}, empty cache", small[0], large[0])
    yield tenfold("the same again", small[1], large[1])
