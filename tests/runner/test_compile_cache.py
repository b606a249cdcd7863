import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sqlparity._runner.compiling.compile_cache import CompileCache, _code_files
from tests.support.suites import SHOP, run_suite


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "sqlparity._runner.compiling.compile_cache.cache_dir", lambda: tmp_path / "cache"
    )
    return tmp_path / "cache"


def fetch(computed):
    with closing(CompileCache()) as cache:
        return cache.get(b"key", lambda: computed)


def test_a_value_outlives_its_process(folder):
    assert [fetch("first"), fetch("second")] == ["first", "first"]


def test_a_corrupt_file_is_replaced(folder):
    fetch("first")
    (file,) = folder.glob("compiled/*.sqlite")
    file.write_bytes(b"not a database" * 500)
    assert [fetch("second"), fetch("third"), fetch("fourth")] == ["second", "third", "third"]


def test_a_corrupt_entry_is_not_believed(folder):
    fetch("first")
    (file,) = folder.glob("compiled/*.sqlite")
    with closing(sqlite3.connect(file)) as database, database:
        (value,) = database.execute("SELECT value FROM entries").fetchone()
        database.execute("UPDATE entries SET value = ?", (value.replace(b"first", b"worst"),))
    assert fetch("second") == "second"


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("a file where the folder should be")
    assert [fetch("first"), fetch("second")] == ["first", "second"]


def test_the_version_covers_all_that_computes_a_stored_value():
    code = """
import pkgutil, sys, sqlparity._runner.compiling.programs, sqlparity._compiler, sqlparity._simulator
for package in (sqlparity._compiler, sqlparity._simulator):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        __import__(module.name)
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("sqlparity.")), sep="\\n")
"""
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    covered = set(map(Path, _code_files()))
    left_out = {"/".join(path.parts[-2:]) for path in set(map(Path, imported)) - covered}
    # Importing any module of a package runs these, but they compute nothing.
    assert left_out == {"sqlparity/_api.py", "_runner/__init__.py"}
    assert any(path.suffix == ".sql" for path in covered)


def test_neither_a_verdict_nor_a_stale_schema_is_cached(folder, tmp_path):
    suite = tmp_path / "suite"
    files = {
        "queries/shop/listing.sql": "SELECT shelf / 2 AS half FROM items WHERE id = 2",
        "fixtures/shop/few/listing.expected.csv": "half\n0\n",
    }
    assert run_suite(suite, SHOP | files, "oracle").exit_status == 0
    schema = SHOP["queries/shop/schema.sql"].replace("shelf INT", "shelf NUMERIC(5, 1)")
    (result,) = run_suite(suite, {"queries/shop/schema.sql": schema}, "oracle").results
    assert (result.status, float(result.difference.extra[0][0])) == ("fail", 0.5)
