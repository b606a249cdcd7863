"""Suites of a given size, each in a new folder."""

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from sqlparity._suite.writing import write_rows
from tests.support.suites import write_files

ITEM_COLUMNS = ("id", "name", "price")
_ITEMS = "CREATE TABLE t (id INT, name TEXT, price NUMERIC(9, 2));\n"


def items(count: int) -> list[tuple[int, str, Decimal]]:
    return [(n, f"item {n % 9973}", Decimal(n % 100_000).scaleb(-2)) for n in range(count)]


def of_rows(root: Path, count: int) -> Path:
    """A table's rows, and the same as the expected rows of a query, in another order."""
    of_queries(root, ["SELECT * FROM t"], count)
    write_rows(root / "fixtures/big/all/q0.expected.csv", ITEM_COLUMNS, items(count)[::-1])
    return root


def of_queries(root: Path, queries: Iterable[str], rows: int = 20) -> Path:
    files = {f"queries/big/q{n}.sql": sql for n, sql in enumerate(queries)}
    write_files(root, {"queries/big/schema.sql": _ITEMS, **files})
    write_rows(root / "fixtures/big/all/t.csv", ITEM_COLUMNS, items(rows))
    return root


def of_inserts(root: Path, count: int) -> Path:
    """A schema as `pg_dump --inserts` lays it out, and a query that needs all its rows."""
    rows = items(count)
    inserts = (f"INSERT INTO public.t VALUES ({n}, '{s}', {p});\n" for n, s, p in rows)
    key = "ALTER TABLE ONLY public.t ADD CONSTRAINT t_pkey PRIMARY KEY (id);\n"
    files = {
        "queries/big/schema.sql": "".join([_ITEMS.replace(" t ", " public.t "), *inserts, key]),
        "queries/big/totals.sql": "SELECT count(*) AS n, sum(price) AS total FROM t",
        "fixtures/big/all/totals.expected.csv": f"n,total\n{count},{sum(p for *_, p in rows)}\n",
    }
    write_files(root, files)
    return root


def of_tables(root: Path, count: int) -> Path:
    """One file of tables, and a query that joins two of them."""
    return _with_one_query(root, {"db/schema.sql": "".join(map(_table, range(count)))})


def of_migrations(root: Path, count: int) -> Path:
    """Every fifth file makes a table, and the others each add a column to an older one."""
    files = {
        f"db/{n:05}_change.sql": f"ALTER TABLE t{n // 10} ADD COLUMN c{n % 10} INT DEFAULT {n};"
        if n % 5
        else _table(n // 5)
        for n in range(count)
    }
    return _with_one_query(root, files)


def _table(number: int) -> str:
    return f"""
        CREATE TABLE t{number} (
            id SERIAL PRIMARY KEY,
            parent INT REFERENCES t{number // 2} (id),
            name VARCHAR(40) NOT NULL UNIQUE,
            amount NUMERIC(9, 2) DEFAULT 0 CHECK (amount >= 0)
        );
        CREATE INDEX t{number}_parent ON t{number} (parent);
    """


def _with_one_query(root: Path, schema: dict[str, str]) -> Path:
    files = {
        "sqlparity.toml": '[topics.big]\nschema = ["db"]\nqueries = ["join.sql"]\n',
        "join.sql": "SELECT a.name, b.amount FROM t0 a JOIN t1 b ON b.parent = a.id",
        "fixtures/big/all/t0.csv": "id,name\n1,first\n",
        "fixtures/big/all/t1.csv": "id,parent,name,amount\n1,1,second,2.50\n",
        "fixtures/big/all/join.expected.csv": "name,amount\nfirst,2.50\n",
    }
    write_files(root, schema | files)
    return root
