"""Measures sqlparity beside each baseline, in one run, on Linux.

python -m benchmarks.speed [--select1 PATH/select1.test] [--scale FRACTION] [NAME]...
"""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Line, Setting
from benchmarks.speed.games import bundled, emitted, perft
from benchmarks.speed.growth import migrations, nesting, queries, tables
from benchmarks.speed.loading import dump, rows
from benchmarks.speed.porting import select1
from benchmarks.speed.starting import start

BENCHMARKS: dict[str, Callable[[Setting], Iterator[Line]]] = {
    each.__name__: each
    for each in (
        *(start, select1, rows, dump),
        *(queries, tables, migrations, nesting),
        *(emitted, perft, bundled),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(BENCHMARKS)}")
    parser.add_argument("--select1", type=Path, help="select1.test of SQLite's sqllogictest suite")
    parser.add_argument(
        "--scale",
        type=float,
        default=1.0,
        help="multiplies the numbers of rows, queries, tables and migrations",
    )
    arguments = parser.parse_args()
    if not arguments.scale > 0:
        parser.error("the scale is above 0")
    for name in set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {name}")
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for line in BENCHMARKS[name](Setting(Path(folder), arguments.scale, arguments.select1)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
