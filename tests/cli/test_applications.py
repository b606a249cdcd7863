"""Every command on an application's own files: migrations, and a file of named queries."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sqlparity._cli.main import app
from sqlparity._engines.provisioning.private import sharing
from sqlparity._runner.planning.checks import checks_of
from sqlparity._suite.discovery import read_suite
from tests.support.suites import cli, environment, run_suite, write_files

ALL = ("postgres", "tsql", "oracle")
QUERIES = """\
-- name: ByOwner :many
-- The accounts of one owner.
SELECT id FROM accounts WHERE owner = $1 ORDER BY id LIMIT $2;

-- name: Richer :many
SELECT id FROM accounts
WHERE balance > @from AND (sqlc.narg(kind) IS NULL OR kind = sqlc.narg(kind));
"""
BANK = {
    "sqlparity.toml": '[topics.bank]\nschema = ["db/migrations"]\nqueries = ["db/queries"]\n',
    "db/migrations/2_kinds.sql": "CREATE TYPE kind AS ENUM ('own', 'joint');",
    "db/migrations/10_accounts.sql": """\
        -- +goose Up
        CREATE TABLE accounts (id INT PRIMARY KEY, owner VARCHAR(9), balance INT, kind kind);
        -- +goose Down
        DROP TABLE accounts;
    """,
    "db/queries/account.sql": QUERIES,
}
CASE = {
    "fixtures/bank/few/accounts.csv": """\
        id,owner,balance,kind
        1,al,5,own
        2,al,9,joint
        3,al,9,own
    """,
    "fixtures/bank/few/case.toml": """\
        [params_for]
        ByOwner = [{ 1 = "al", 2 = 2 }]
        Richer = [{ from = 5 }, { from = 5, kind = "own" }]
    """,
    "fixtures/bank/few/ByOwner.expected.csv": "id\n1\n2\n",
    "fixtures/bank/few/Richer.1.expected.csv": "id\n2\n3\n",
    "fixtures/bank/few/Richer.2.expected.csv": "id\n3\n",
}
UNPORTABLE = "-- name: Hashed :one\nSELECT ?::int, to_tsvector(owner) FROM accounts;\n"


@pytest.fixture
def root(tmp_path, monkeypatch, local_endpoint):
    # With the same relative paths, the tests share what is compiled.
    monkeypatch.chdir(write_files(tmp_path, BANK | CASE))
    with sharing(local_endpoint):
        yield Path()


def invoke(line):
    """Run a command in this process, which has its server and its imports already."""
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def statuses(report):
    return {(result.query, result.status.value) for result in report.results}


def test_named_queries_are_made_into_routines_of_their_own_names(root):
    report = run_suite(root, {}, routines=True)
    assert statuses(report) == {("bank/ByOwner", "pass"), ("bank/Richer", "pass")}
    done = invoke("transpile db/queries/account.sql --to=tsql --as=routine")
    assert re.search(r"FUNCTION \S*bank_byowner\s*\(\s*@p_1 ", done.stdout), done.stdout


def test_named_queries_pass_on_every_target(root):
    report = run_suite(root, {}, *ALL)
    assert statuses(report) == {("bank/ByOwner", "pass"), ("bank/Richer", "pass")}
    assert len(report.results) == 9 and report.results[0].params == {"1": "al", "2": 2}


def test_an_invalid_query_costs_only_itself(root):
    broken = "-- name: Open :one\nSELECT 'a;\n-- name: Typo :one\nSELECT nme FROM accounts;\n"
    report = run_suite(root, {"db/queries/account.sql": broken + QUERIES})
    places = {
        r.query: f"{r.location.line}:{r.location.column}" for r in report.results if r.message
    }
    assert places == {"bank/Open": "2:8", "bank/Typo": "4:8"}
    assert {("bank/ByOwner", "pass"), ("bank/Richer", "pass")} < statuses(report)


def test_with_no_case_run_is_not_green_and_names_fuzz_but_check_needs_no_values(root):
    shutil.rmtree(root / "fixtures")
    report = run_suite(root, {})
    assert statuses(report) == {("bank/ByOwner", "not_run"), ("bank/Richer", "not_run")}
    assert "`sqlparity fuzz " in report.results[0].message and report.exit_status
    assert invoke("check").exit_code == 0


def test_another_source_dialect_passes_only_as_a_port_held_to_its_source(tmp_path):
    files = {"sqlparity.toml": '[topics.t]\nsource = "tsql"', "queries/t/q.sql": "SELECT 1 AS a"}
    (result,) = run_suite(tmp_path, files).results
    assert (result.status, result.expected_from) == ("pass", "the source on tsql (simulated)")
    assert cli("transpile", ".", "--out=sql", cwd=tmp_path).returncode == 0
    assert "SELECT 1 AS a" in (tmp_path / "sql/postgres/t/q.sql").read_text()


def test_a_hand_written_port_takes_positional_parameters_and_is_compared(root):
    ports = {
        "db/queries/account.tsql.sql": "-- name: ByOwner :many\n"
        "SELECT TOP (:2) id FROM accounts WHERE owner = :1 ORDER BY id;\n",
        "queries/bank/ByOwner.oracle.sql": "SELECT id FROM accounts WHERE owner = :1 AND id > :2",
    }
    report = run_suite(root, ports, "tsql", "oracle", pattern="ByOwner")
    assert [result.status for result in report.results] == ["pass", "fail"]
    assert invoke("transpile . --out=sql --to=tsql").exit_code == 0
    written = "1 is @p_1, 2 is @p_2.\nSELECT TOP (@p_2) id FROM accounts WHERE owner = @p_1 ORDER"
    assert written in (root / "sql/tsql/bank/account.sql").read_text()


def test_a_port_for_postgres_names_the_tables_as_the_source_does(root):
    sql = "SELECT id FROM billing.items, public.accounts WHERE ip << $1 ORDER BY id"
    files = {
        "db/migrations/11.sql": "CREATE SCHEMA billing; CREATE TABLE billing.items (ip inet);",
        "fixtures/bank/ips/accounts.csv": "id\n1\n",
        "fixtures/bank/ips/billing.items.csv": "ip\n10.0.0.1\n",
        "fixtures/bank/ips/case.toml": "queries = ['near']\nparams = [{ 1 = '10.0.0.0/8' }]",
        "fixtures/bank/ips/near.expected.csv": "id\n1\n",
        "db/queries/near.sql": sql,
        "db/queries/near.postgres.sql": sql.replace("$1", "$1::inet"),
    }
    assert statuses(run_suite(root, files, pattern="ips")) == {("bank/near", "pass")}


def test_a_reference_takes_positional_parameters_by_their_bound_names(root):
    code = "def ByOwner(accounts, p_1, p_2):\n    return [a.id for a in accounts if a.owner == p_1]"
    (root / "fixtures/bank/few/ByOwner.expected.csv").unlink()
    report = run_suite(root, {"queries/bank/reference.py": code}, pattern="ByOwner")
    assert statuses(report) == {("bank/ByOwner", "fail")} and not report.notes
    report = run_suite(root, {"queries/bank/reference.py": f"{code}[:p_2]"}, pattern="ByOwner")
    assert statuses(report) == {("bank/ByOwner", "pass")}


def test_transpile_writes_named_queries_that_are_read_back_as_ports(root):
    write_files(root, {"db/queries/account.sql": QUERIES + UNPORTABLE})
    done = cli("transpile", ".", "--out=sql", "--to=tsql", "--to=oracle", cwd=root)
    assert done.returncode == 1 and "[tsql; Hashed is left out]" in done.stderr
    text = (root / "sql/tsql/bank/account.sql").read_text()
    assert re.findall(r"(?m)^(?:-- name:.*|GO)$", text) == [
        *("GO", "-- name: ByOwner :many", "GO", "-- name: Richer :many", "GO")
    ]
    assert "-- Absent: Hashed is not in this file: db/queries/account.sql:9:16:" in text
    assert "parameters, 1 is @p_1, 2 is @p_2." in text
    for target in ("tsql", "oracle"):
        shutil.copy(
            root / f"sql/{target}/bank/account.sql", root / f"db/queries/account.{target}.sql"
        )
    report = run_suite(root, {"db/queries/account.sql": QUERIES}, "tsql", "oracle")
    assert [result.status for result in report.results] == ["pass"] * 6 and not report.problems


def test_one_listed_file_is_read_with_its_topics_schema(root):
    write_files(root, {"db/queries/more.sql": UNPORTABLE})
    done = cli("transpile", "account.sql", "--to=postgres", cwd=root / "db/queries")
    assert done.returncode == 0 and "WHERE owner = $1 ORDER BY id LIMIT $2;" in done.stdout
    assert invoke("check db/queries/account.sql").exit_code == 0
    done = invoke("check db/queries/more.sql")
    assert done.exit_code == 1 and "db/queries/more.sql:2:16: error" in done.stdout


def test_transpile_writes_nothing_among_the_applications_files(root):
    done = cli("transpile", ".", "--out=db/queries/out", cwd=root)
    assert done.returncode == 2 and not (root / "db/queries/out").exists()


def test_query_lists_and_runs_named_queries(root):
    assert "bank/ByOwner(1, 2)\n    The accounts of one owner." in invoke("query").stdout
    done = cli("query", "bank/ByOwner", "--case=few", "--param", "2=1", "--format=csv", cwd=root)
    assert done.stdout == "id\n1\n"


def test_mutate_gives_the_users_own_column(root):
    cases = {"fixtures/bank/few/case.toml": "params = [{ 1 = 'al', 2 = 2, from = 6 }]"}
    (root / "fixtures/bank/few/Richer.2.expected.csv").unlink()
    survivors = cli("mutate", "-j1", "-k", "Richer", cwd=write_files(root, cases)).stdout
    assert "db/queries/account.sql:7:15" in survivors and "account.sql:7:60" in survivors


def test_a_save_makes_stale_only_what_reads_the_file(root):
    suite = read_suite(write_files(root, {"db/queries/one.sql": "SELECT 1 AS a"}))
    checks = checks_of(suite, suite.topics[0])

    def stale(name):
        return {check.query.name for check in checks if check.depends_on(root.resolve() / name)}

    assert stale("db/queries/one.sql") == {"one"}
    assert stale("db/migrations/2_kinds.sql") == {"ByOwner", "Richer", "one"}
    assert stale("db/other.sql") == stale("main.go") == set()


@pytest.mark.parametrize(
    ("arguments", "total"),
    [(". -v", " 3 passed"), ("db/queries/account.sql --co", " 3 tests collected")],
)
def test_pytest_collects_each_named_query_once(root, arguments, total):
    command = [sys.executable, "-m", "pytest", "--sqlparity-engine=postgres", *arguments.split()]
    done = subprocess.run(command, cwd=root, env=environment(), capture_output=True, text=True)
    assert "ByOwner[few-postgres]" in done.stdout and total in done.stdout


def test_a_query_can_be_passed_over_by_its_exact_name(tmp_path):
    refused = "-- name: ByOwn :many\nSELECT id FROM accounts WHERE owner ~ '(?=a)';\n"
    write_files(tmp_path, BANK | CASE | {"db/queries/account.sql": refused + QUERIES})
    transpile = ("transpile", ".", "--out=sql", "--to=tsql")
    assert cli(*transpile, cwd=tmp_path).returncode == 1
    assert cli(*transpile, "-k", "not bank/ByOwn[*]", cwd=tmp_path).returncode == 0
    written = (tmp_path / "sql/tsql/bank/account.sql").read_text()
    assert re.findall(r"-- name: (\w+)", written) == ["ByOwner", "Richer"]
    report = run_suite(tmp_path, {}, "postgres", pattern="not ByOwn")
    assert "-k leaves out bank/ByOwn, bank/ByOwner" in map(str, report.notes)


def test_a_port_outside_its_topics_folder_is_a_problem(tmp_path):
    suite = read_suite(write_files(tmp_path, BANK | {"queries/account.tsql.sql": "SELECT 1"}))
    assert [each.message for each in suite.problems] == [
        "is not read here; it belongs in queries/TOPIC/"
    ]
