"""Ports in each command and report, and on each mix of hand-written and translated parts."""

import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from sqlparity._cli.main import app
from sqlparity._report.github import step_summary, workflow_commands
from sqlparity._report.html import html_report
from sqlparity._report.json_report import json_report, read_report
from sqlparity._report.junit import junit_report
from tests.cli.test_watch import watching
from tests.support.suites import environment, write_files

SCHEMA = """
CREATE TABLE Kilns (Code varchar(4) PRIMARY KEY, Lit date, Heat int)
GO
CREATE PROCEDURE Cool AS UPDATE Kilns SET Heat = 0
GO
INSERT Kilns VALUES ('a ', '2022-03-04', 900), ('B', NULL, 40)
"""
PORT_SCHEMA = 'CREATE TABLE "Kilns" (code text PRIMARY KEY, lit date, heat int)'
HOT = "SELECT Heat FROM Kilns WHERE Lit = @day"
HOT_PORT = 'SELECT heat FROM "Kilns" WHERE lit = :day'
DAY = {"case.toml": 'params = [{ day = "2022-03-04" }]'}


@pytest.fixture
def root(tmp_path, port_files):
    return write_files(tmp_path, port_files("tsql", SCHEMA, PORT_SCHEMA, [(HOT, HOT_PORT)], DAY))


@pytest.mark.parametrize(("port_schema", "table"), [(PORT_SCHEMA, '"Kilns"'), (None, "kilns")])
def test_each_mix_reaches_the_third_target(run_files, port_files, port_schema, table):
    pairs = [
        (HOT, HOT_PORT.replace('"Kilns"', table)),
        ("UPDATE Kilns SET Heat = Heat / 7 WHERE Code = 'b'", None),
        ("EXEC Cool", None),
    ]
    files = port_files("tsql", SCHEMA, port_schema, pairs, DAY)
    files["queries/t/q2.oracle.sql"] = f"UPDATE {table} SET heat = 0"
    report = run_files(files, "postgres", "tsql", "oracle")
    statuses = [result.status for result in report.results]
    assert statuses == [*["pass"] * 6, "refused", "pass", "pass"], report.results
    assert not any(result.warnings for result in report.results if result.target == "tsql")


def test_only_translations_get_the_views_that_a_hand_written_schema_lacks(prove):
    schema = f"{SCHEMA}GO\nCREATE VIEW Hot AS SELECT Heat FROM Kilns WHERE Heat > 99"
    checks = [
        ("SELECT * FROM Hot", None, "pass our translation of that"),
        ("SELECT * FROM Hot", "TABLE hot", "error 42P01"),
    ]
    prove("tsql", schema, PORT_SCHEMA, checks)
    prove("tsql", schema, PORT_SCHEMA, checks[:1], target="oracle")


def test_a_procedure_may_be_added_to_the_schema_that_transpile_wrote(prove, tmp_path):
    source = write_files(tmp_path, {"kilns.sql": SCHEMA}) / "kilns.sql"
    written = CliRunner().invoke(app, ["transpile", str(source), "--from=tsql", "--to=postgres"])
    assert "INSERT INTO kilns" in written.stdout, written.output
    procedure = "CREATE PROCEDURE cool() LANGUAGE sql AS 'UPDATE kilns SET heat = 0'"
    checks = [("EXEC Cool", "CALL cool()", "pass"), ("SELECT * FROM Kilns", None, "pass")]
    prove("tsql", SCHEMA, written.stdout + procedure, checks)


def test_a_run_with_no_native_topic_imports_nothing_of_ports(tmp_path):
    root = write_files(tmp_path, {"queries/t/q.sql": "SELECT 1 AS n"})
    command = [sys.executable, "-Ximporttime", "-msqlparity", "run", "--engine=postgres", "-j1"]
    done = subprocess.run(command, cwd=root, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0 and "sqlparity._runner.planning" in done.stderr
    assert not re.findall(
        r"sqlparity\.(?:_translator|_runner\.(?:ports|translating))\S*", done.stderr
    )


def test_a_broken_assumption_warns_and_then_explains(prove):
    checks = [
        ("SELECT Heat FROM Kilns WHERE Code = 'b'", None, 'pass agree, but.*"trailing spaces"'),
        ("SELECT Heat FROM Kilns WHERE Code = 'a'", None, 'fail assumption "trailing spaces"'),
        ("SELECT Heat FROM Kilns", None, "pass"),
    ]
    checks.append(("UPDATE Slots SET N = N + 1", None, 'fail 23505.*assumption "key order"'))
    slots = "CREATE TABLE Slots (N int PRIMARY KEY) INSERT Slots VALUES (1), (2)"
    report = prove("tsql", SCHEMA + slots, None, checks)
    names = [", ".join(result.broken_assumptions) for result in report.results]
    assert names == ["trailing spaces", "trailing spaces", "", "key order"]


def test_expected_files_come_first_and_the_source_says_the_rest(prove):
    both, cool = "SELECT 1 AS n; SELECT Heat FROM Kilns", "UPDATE Kilns SET Heat = 1"
    checks = [
        (both, 'SELECT 1; SELECT heat + 1 FROM "Kilns"', "pass source itself differs"),
        (both, 'SELECT 1; SELECT heat FROM "Kilns"', "fail from the expected file"),
        (both, 'SELECT 2; SELECT heat + 1 FROM "Kilns"', "fail ^set 1 .* from the source"),
        (cool, 'UPDATE "Kilns" SET heat = 2', "pass source itself differs"),
        (cool, 'UPDATE "Kilns" SET heat = 2, lit = NULL', "fail from the source"),
        (cool, 'UPDATE "Kilns" SET heat = 3', "known on purpose"),
    ]
    case = {f"q{n}.expected.csv": "Heat\n901\n41" for n in range(3)}
    case |= {f"q{n}.Kilns.expected.csv": "Heat\n2\n2" for n in (3, 4)}
    case["case.toml"] = 'known = [{ query = "q5", target = "postgres", reason = "on purpose" }]'
    prove("tsql", SCHEMA, PORT_SCHEMA, checks, case)


def test_every_report_says_that_the_expected_side_was_simulated(root, run_files):
    report = run_files({}, "postgres")
    (root / "saved.json").write_text(json_report(report))
    (result,) = json.loads(json_report(report))["results"]
    assert result["expected_from"] == "the source on tsql (simulated)"
    for each in (report, read_report(root / "saved.json")):
        texts = [write(each) for write in (json_report, junit_report, html_report, step_summary)]
        for text in (*texts, "".join(workflow_commands(each))):
            assert "expected side was simulated" in text and "--engine tsql=URL" in text


def test_pytest_proves_and_says_so(root):
    command = [sys.executable, "-m", "pytest", "--sqlparity-engine=postgres", "-pno:cacheprovider"]
    done = subprocess.run(command, cwd=root, env=environment(), capture_output=True, text=True)
    assert "1 passed" in done.stdout and "--sqlparity-engine tsql=URL" in done.stdout, done.stdout


def test_query_gives_the_ports_rows(root, monkeypatch):
    monkeypatch.chdir(
        write_files(root, {"queries/t/q0.postgres.sql": f"{HOT_PORT} UNION SELECT 1"})
    )
    done = CliRunner().invoke(app, "query t/q0 --case=c --engine=postgres --format=csv")
    assert sorted(done.stdout.split()) == ["1", "900", "heat"], done.output


def test_watch_follows_a_port_and_its_schema(root):
    schema = "queries/t/schema.postgres.sql"
    with watching(root, "--engine=postgres") as after:
        after({}, 0, "t/q0 postgres pass")
        after({schema: PORT_SCHEMA.replace("heat int", "heat text")}, 1, "t/q0 postgres fail")
