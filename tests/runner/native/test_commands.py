"""What each command makes of a native topic."""

import re

import pytest
from typer.testing import CliRunner

from sqlparity._cli.main import app
from tests.cli.test_watch import watching
from tests.support.suites import write_files

QUERY = "-- Who has this key.\nSELECT Name FROM Customers WHERE ID = @id"
CASE = {"case.toml": "params = [{ id = 5 }]", "who.expected.csv": "Name\nAda\n"}


@pytest.fixture
def root(tmp_path, shop_files):
    ports = {"who.postgres.sql": "SELECT 'Ada' AS name", "schema.postgres.sql": ""}
    return write_files(tmp_path, shop_files("tsql", {"who": QUERY, **ports}, CASE))


def test_there_are_no_routines_of_ours_to_run(root, run_files):
    report = run_files({}, "postgres", "tsql", routines=True)
    assert [result.status for result in report.results] == ["not_run", "not_run"]


def test_there_are_no_mutants_of_it(root):
    done = CliRunner().invoke(app, ["mutate", "-j1", str(root)])
    assert done.exit_code == 3 and "is written in tsql" in " ".join(done.output.split())


@pytest.mark.parametrize(
    ("dialect", "sql", "status", "finding"),
    [
        ("tsql", "DROP TABLE gone\nGO\nSELECT Name FROM Customers WHERE ID = :id", 0, "0 errors"),
        ("tsql", "SELECT 1\nGO\n!! dir", 2, "q.sql:3:1: error: .*!! would run a program"),
        ("tsql", "SELECT 1\nGO\nSELECT nome FROM Customers", 1, "q.sql:3:8: error: .*Msg 207"),
        ("tsql", "IF 1 = 0 DROP TABLE [Order Lines]\nGO\nDELETE [Order Lines]", 3, "q.sql:3:"),
        ("tsql", "SELECT * FROM OPENQUERY(far, 'x')", 3, "not checked: not modelled"),
        ("oracle", "VAR n NUMBER\nEXEC SELECT MAX(id) INTO :n FROM customers", 0, "0 errors"),
        ("oracle", "BEGIN\n  DELETE nowhere;\nEND;", 1, r"q.sql:2:\d+: error: .*ORA-06550"),
        ("oracle", "EXEC EXECUTE IMMEDIATE 'CREATE TABLE t (n INT)'\nDELETE t;", 3, "only running"),
    ],
)
def test_check_claims_only_the_errors_that_are_certain(
    tmp_path, shop_files, dialect, sql, status, finding
):
    case = {"case.toml": "params = [{ id = 5 }]"} if ":id" in sql else {}
    write_files(tmp_path, shop_files(dialect, {"q": sql}, case))
    done = CliRunner().invoke(app, ["check", str(tmp_path), f"--to={dialect}"])
    assert done.exit_code == status and re.search(finding, done.output), done.output


def test_query_lists_and_runs_on_the_topics_own_engine(root, monkeypatch):
    monkeypatch.chdir(root)
    assert "shop/who(id)\n    Who has this key." in CliRunner().invoke(app, ["query"]).stdout
    done = CliRunner().invoke(app, "query shop/who --case=few --param=id=7 --format=csv")
    assert done.stdout.split() == ["Name", "bo"] and "simulated" in done.stderr


def test_watch_follows_an_included_file_whatever_its_name(tmp_path):
    files = {
        "sqlparity.toml": '[topics.t]\nsource = "tsql"',
        "queries/t/schema.sql": ":r db/answer.vw",
        "queries/t/q.sql": "SELECT n FROM answer",
        "fixtures/t/c/q.expected.csv": "n\n1",
    }
    with watching(write_files(tmp_path, files), "--engine=tsql") as after:
        after({}, 2, "t/q tsql error")
        after({"db/answer.vw": "CREATE VIEW answer AS SELECT 1 AS n"}, 0, "t/q tsql pass")
        after({"db/answer.vw": "CREATE VIEW answer AS SELECT 2 AS n"}, 1, "t/q tsql fail")
