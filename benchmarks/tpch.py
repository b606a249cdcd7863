"""Checks the 22 TPC-H queries on each target, with queries and data from DuckDB's package.

python -m benchmarks.tpch [--scale 0.01] [options of `sqlparity run`]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from sqlparity._suite.writing import write_rows

# Without these, each correlated subquery reads all of lineitem once for every outer row.
INDEXES = (
    "lineitem (l_partkey, l_suppkey)",
    "lineitem (l_orderkey)",
    "orders (o_custkey)",
    "partsupp (ps_partkey)",
)


def write_suite(root: Path, scale: float) -> None:
    source = duckdb.connect(config={"autoinstall_known_extensions": False})
    source.execute("SET enable_progress_bar = false")
    source.execute(f"CALL dbgen(sf = {scale})")
    queries = root / "queries/tpch"
    queries.mkdir(parents=True)
    for number, sql in source.execute("SELECT query_nr, query FROM tpch_queries()").fetchall():
        (queries / f"q{number:02}.sql").write_text(sql)
    tables = dict(source.execute("SELECT table_name, sql FROM duckdb_tables()").fetchall())
    indexes = [f"CREATE INDEX index_{n} ON {columns};" for n, columns in enumerate(INDEXES)]
    (queries / "schema.sql").write_text("\n".join([*tables.values(), *indexes]))
    for table in tables:
        rows = source.execute(f"SELECT * FROM {table}")
        names = [column[0] for column in rows.description]
        write_rows(root / f"fixtures/tpch/generated/{table}.csv", names, rows.fetchall())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=0.01)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        write_suite(Path(folder), arguments.scale)
        return subprocess.call([sys.executable, "-m", "sqlparity", "run", folder, *options])


if __name__ == "__main__":
    sys.exit(main())
