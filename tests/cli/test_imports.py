"""Imports are most of a small run, so a command loads only what it uses."""

import subprocess
import sys

from tests.support.suites import environment

_LISTING = """
import atexit, sys
from sqlparity._cli.main import main
from sqlparity._downloads import store
# To stop a server that some killed run has left there would take psutil.
store.is_ours = lambda folder: not folder.name.startswith("sqlparity-pg-")
atexit.register(lambda: print(*sys.modules))
main()
"""
_UNUSED_BY_A_CACHED_RUN = (
    *("sqlglot", "pymssql", "oracledb", "testcontainers", "hypothesis", "jinja2", "watchfiles"),
    *("psutil", "rich.progress"),
    "sqlparity._compiler.api",
    "sqlparity._engines.native",
    "sqlparity._engines.postgres.applying.databases",
    "sqlparity._runner.native",
    "sqlparity._runner.ports",
    "sqlparity._simulator.oracle.model",
    "sqlparity._simulator.tsql.model",
    "sqlparity._simulator.tsql.procedural.answers",
    "sqlparity._syntax.clients",
    "sqlparity._translator",
)


def imported(folder, *arguments):
    command = [sys.executable, "-c", _LISTING, *arguments]
    output = subprocess.check_output(command, cwd=folder, env=environment(), text=True)
    return set(output.splitlines()[-1].split())


def test_help_needs_no_runner(tmp_path):
    modules = imported(tmp_path, "run", "--help")
    assert "sqlparity._cli.run" in modules
    assert not modules & {"sqlparity._runner", "sqlglot", "psycopg", "rich"}


def test_a_run_that_finds_all_in_the_cache_imports_no_translator_of_any_kind(tmp_path):
    imported(tmp_path, "init")
    imported(tmp_path, "run")
    modules = imported(tmp_path, "run")
    assert "sqlparity._simulator.session" in modules
    assert modules.intersection(_UNUSED_BY_A_CACHED_RUN) == set()
    modules = imported(tmp_path, "run", "--engine", "tsql")
    assert "sqlparity._simulator.oracle.procedural.steps" not in modules
