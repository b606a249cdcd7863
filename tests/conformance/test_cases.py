"""`sqlparity conformance --cases` and `--record`, with PostgreSQL as the real server."""

import json
import socket
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from unittest.mock import Mock
from uuid import UUID

import pytest
from typer.testing import CliRunner

from sqlparity._cli.main import app
from sqlparity._conformance.cases.cells import read_like, spelt
from sqlparity._conformance.cases.files import Case, misspelt_keys, read_cases
from sqlparity._conformance.cases.recording import question_of
from sqlparity._conformance.cases.replaying import replay
from sqlparity._conformance.comparing import rows_difference
from sqlparity._conformance.reading import Probe
from sqlparity._core.errors import SuiteError
from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import Evidence, Target
from sqlparity._syntax.clients.registry import as_sent
from tests.support.servers import url_of
from tests.support.suites import cli

TABLE = {
    "dialect": "tsql",
    "schema": "CREATE TABLE t (n int PRIMARY KEY)\nGO\nCREATE VIEW v AS SELECT n FROM t",
    "data": "INSERT t VALUES (1), (2)",
}
DOWNWARDS = "SELECT n FROM v ORDER BY n DESC"
UNKNOWN = "SELECT * FROM OPENQUERY(elsewhere, 'SELECT 1')"
EMPTIED = {"table": "t", "columns": ["n"], "rows": []}
VERDICTS = {
    "any order": ({"sql": DOWNWARDS, "expected": [[1], [2]]}, "right"),
    "in order": ({"sql": DOWNWARDS, "expected": [[1], [2]], "ordered": True}, "wrong"),
    "a row short": ({"sql": DOWNWARDS, "expected": [[1]]}, "wrong"),
    "last rows": ({"sql": "SELECT 1\nGO\nSELECT 2\nGO\nDELETE t", "expected": [[2]]}, "right"),
    "the error": ({"sql": "INSERT t VALUES (1)", "error": "2627"}, "right"),
    "another error": ({"sql": "INSERT t VALUES (1)", "error": 2601}, "wrong"),
    "a missed error": ({"sql": "INSERT t VALUES (3)", "error": 2627}, "wrong"),
    "a false error": ({"sql": "SELECT 1 / 0", "expected": [], "not_modelled_ok": True}, "wrong"),
    "an early error": ({"data": "SELECT 1 / 0", "sql": "SELECT 1 / 0", "error": 8134}, "wrong"),
    "the lines": ({"sql": "PRINT ' a '; PRINT ''", "printed": ["a"]}, "right"),
    "other lines": ({"sql": "PRINT 'a'", "printed": []}, "wrong"),
    "lines, then an error": (
        {"sql": "PRINT 1; SELECT 1 / 0", "error": 8134, "printed": ["1"]},
        "right",
    ),
    "a number as text": ({"sql": "SELECT 1", "expected": [["1"]]}, "wrong"),
    "a decimal as text": ({"sql": "SELECT 1.0", "expected": [["1"]]}, "right"),
    "a big one as text": (
        {"sql": f"SELECT CAST({2**60} AS bigint)", "expected": [[str(2**60)]]},
        "right",
    ),
    "no set": ({"sql": "DECLARE @n int", "expected": []}, "wrong"),
    "no set, as recorded": ({"sql": "DECLARE @n int", "expected": [], "columns": []}, "right"),
    "an empty set": ({"sql": "SELECT n FROM t WHERE n = 0", "expected": []}, "right"),
    "the table": ({"sql": "DELETE t", "after": EMPTIED}, "right"),
    "another table": ({"sql": "DELETE t WHERE n = 1", "after": EMPTIED}, "wrong"),
    "unknown": ({"sql": UNKNOWN, "expected": [[1]]}, "not_modelled"),
    "may be unknown": ({"sql": UNKNOWN, "expected": [[1]], "not_modelled_ok": True}, "right"),
    "some version": ({"sql": "SELECT LEAST(1, 2)", "expected": [[1]]}, "right"),
    "that version": ({"sql": "SELECT LEAST(1, 2)", "expected": [[1]], "version": 2019}, "wrong"),
    "wrong in the one version that answers": (
        {
            "dialect": "oracle",
            "schema": "CREATE TABLE u (n INT CONSTRAINT one UNIQUE);",
            "data": "INSERT INTO u VALUES (1);",
            "sql": "BEGIN INSERT INTO u VALUES (1);"
            " EXCEPTION WHEN OTHERS THEN DBMS_OUTPUT.PUT_LINE(SQLERRM); END;",
            "printed": ["no"],
        },
        "wrong",
    ),
    "oracle": (
        {
            "dialect": "oracle",
            "schema": "",
            "data": "",
            "sql": "SELECT 1/0 FROM dual;",
            "error": "ORA-01476",
        },
        "right",
    ),
}


def saved(path, *cases):
    path.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
    return str(path)


def conformance(*arguments):
    return CliRunner().invoke(app, ["conformance", *map(str, arguments)])


def test_each_case_gets_its_verdict(tmp_path):
    cases = [{**TABLE, "id": name, **case} for name, (case, _) in VERDICTS.items()]
    report = tmp_path / "report.json"
    done = conformance("--cases", saved(tmp_path / "c.jsonl", *cases), "--json", report)
    results = json.loads(report.read_text())["results"]
    assert {each["id"]: each["verdict"] for each in results} == {
        name: verdict for name, (_, verdict) in VERDICTS.items()
    }
    assert {each["evidence"] for each in results} == {"simulated"}
    assert done.exit_code == 1
    assert "no real server ran" in done.output
    assert "wrong: a row short: expected (1), got (2), (1)" in done.output
    assert "26 cases: 13 right, 12 wrong, 1 not modelled" in done.output


def test_what_is_not_modelled_is_no_pass(tmp_path):
    cases = [{**TABLE, "id": name, **case} for name, (case, _) in VERDICTS.items()]
    assert (
        conformance("--cases", saved(tmp_path / "c.jsonl", *cases), "-k", "unknown").exit_code == 3
    )


def test_what_a_server_answered_is_recorded_and_replays(tmp_path):
    values = "1.50, 0.1::float8, 'é', true, '\\x00ff'::bytea, date '2024-02-29', NULL"
    after = {"table": "t", "columns": ["n"]}
    questions = saved(
        tmp_path / "questions.jsonl",
        {"id": "values", "sql": f"SELECT {values}", "error": "22012", "note": "kept"},
        {"id": "error", "sql": "SELECT 1 / 0"},
        {
            "id": "table",
            "schema": "CREATE TABLE t (n int)",
            "sql": "INSERT INTO t VALUES (4)",
            "after": after,
        },
    )
    answers = tmp_path / "answers.jsonl"
    assert conformance("--cases", questions, "--record", answers).exit_code == 0
    first, second, third = map(json.loads, answers.read_text().splitlines())
    assert first["expected"] == [["1.50", 0.1, "é", True, "0x00ff", "2024-02-29", None]]
    assert (first["note"], "error" in first) == ("kept", False)
    assert first["source"].startswith("executed on PostgreSQL")
    assert (second["error"], third["after"]["rows"]) == ("22012", [[4]])
    done = conformance("--cases", answers)
    assert (done.exit_code, "3 cases: 3 right" in done.output) == (0, True)


def test_no_case_runs_with_the_rights_of_the_users_own_login(tmp_path, postgres, local_endpoint):
    postgres.execute("CREATE ROLE recorder LOGIN; GRANT CREATE ON DATABASE postgres TO recorder")
    cases = saved(tmp_path / "c.jsonl", {"id": "a", "sql": "SELECT 1", "expected": [[1]]})
    done = conformance("--cases", cases, f"--engine=postgres={url_of(local_endpoint, 'recorder')}")
    assert done.exit_code == 3 and "all the rights of" in done.output, done.output


def test_a_lost_connection_costs_only_its_case(tmp_path):
    cases = [
        {"id": "a", "sql": "SELECT pg_terminate_backend(pg_backend_pid())", "expected": []},
        {"id": "b", "sql": "SELECT 1", "expected": [[1]]},
    ]
    done = conformance("--cases", saved(tmp_path / "c.jsonl", *cases))
    assert "1 right, 0 wrong, 0 not modelled, 1 not run" in done.output


@pytest.mark.parametrize(
    ("scripts", "reason"),
    [
        ({"schema": "DROP DATABASE shop"}, "its schema is about databases or users"),
        ({"after": EMPTIED | {"table": "shop.dbo.t"}}, "in its after, shop.dbo.t reaches outside"),
    ],
)
def test_a_real_server_is_sent_nothing_of_a_case_that_leaves_its_scratch_space(scripts, reason):
    server = Mock(info=ServerInfo(Target.TSQL, Evidence.EXECUTED, "mock", ""))
    result = replay(Case({**TABLE, "id": "a", "sql": "SELECT 1", **scripts}), [server])
    assert (result.verdict, server.method_calls) == ("not_run", []) and reason in result.detail


@pytest.mark.parametrize("target", [Target.TSQL, Target.ORACLE])
def test_a_probe_is_recorded_as_the_pieces_that_were_sent(target):
    setup = ("CREATE TABLE t (n INT)", "BEGIN INSERT INTO t VALUES (1); END;")
    case = question_of(Probe("topic/one", "SELECT n FROM t", "", setup), target)
    assert [piece.text.strip() for piece in as_sent(case.entry["schema"], target)] == list(setup)


def test_an_unreachable_server_gives_no_verdict_and_no_record(tmp_path):
    cases = saved(tmp_path / "c.jsonl", {"id": "a", "dialect": "oracle", "sql": "x", "error": "1"})
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        engine = f"oracle=oracle://me:pw@127.0.0.1:{unused.getsockname()[1]}/service"
        judged = conformance("--cases", cases, "--engine", engine)
        recorded = conformance("--record", tmp_path / "new", "--engine", engine, "-k", "nulls/")
    assert (judged.exit_code, recorded.exit_code) == (3, 3)
    assert "0 right, 0 wrong, 0 not modelled, 1 not run" in judged.output
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--record new", "needs a real server"),
        ("--cases CASES --record new", "needs a real server"),
        ("--cases CASES --json CASES", "holds the cases"),
        ("--cases CASES --engine oracle", "the cases are for tsql"),
        ("--cases CASES -k b", "no case's id"),
        ("--json new", "goes with --cases"),
    ],
)
def test_options_that_do_not_go_together(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "CASES", {**TABLE, "id": "a", "sql": "SELECT 1", "expected": [[1]]})
    assert message in str(conformance(*arguments.split()).exception)


def test_a_bad_file_is_a_usage_error(tmp_path):
    done = cli("conformance", "--cases", str(tmp_path / "missing.jsonl"))
    assert (done.returncode, "cannot be read" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b",}', r":3:12: not JSON"),
        ("[]", "a case is a JSON object"),
        ('{"id": "a", "sql": "x", "error": 1}', "an earlier case has the id 'a'"),
        ('{"id": "b", "error": 1}', "has no 'sql'"),
        ('{"id": "b", "sql": "x"}', "has none of expected"),
        ('{"id": "b", "sql": "x", "expected": [1]}', "'expected' must be a list of rows"),
        ('{"id": "b", "sql": "x", "expected": [[1]], "error": 1}', "not both"),
        ('{"id": "b", "sql": "x", "dialect": "mysql"}', "'dialect' must be one of"),
        ('{"id": "b", "sql": "x", "after": {"table": "t"}}', "'after' must be"),
        ('{"id": "b", "sql": "x", "dialect": "tsql", "version": 2017}', "one of 2019, 2022"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "c.jsonl"
    path.write_text(f'{{"id": "a", "sql": "x", "error": 1}}\n\n{line}\n', encoding="utf-16")
    with pytest.raises(SuiteError, match=message) as raised:
        read_cases(path)
    assert raised.value.location.line == 3


@pytest.mark.parametrize(
    ("value", "same", "other"),
    [
        (Decimal("1.50"), ["1.5", 1.5], ["1.51", "x", "sNaN", None]),
        (7, [7.0], [8, "7", "7.5"]),
        ("7", [], [7, "7 ", "07"]),
        (True, [1], [0, 2]),
        (0.1, ["0.1"], [0.1001]),
        (b"\x00\xff", ["0x00FF", "\\x00ff"], ["0x00"]),
        (UUID(int=10), [str(UUID(int=10)).upper()], [str(UUID(int=11))]),
        (date(2024, 2, 29), ["2024-02-29T00:00:00.000Z"], ["2024-02-29T00:00:01"]),
        (datetime(2024, 2, 29), ["2024-02-29"], ["2024-02-29 00:00:00.001"]),
        (datetime(2024, 7, 1, 10, tzinfo=UTC), ["2024-07-01T12:00+02:00"], ["2024-07-01T12:00Z"]),
        (time(1, 2, 3), ["1970-01-01T01:02:03.000Z"], ["01:02"]),
        (timedelta(days=1, seconds=5), [], ["1 day"]),
    ],
)
def test_a_cell_is_read_as_its_column_has_it(value, same, other):
    def matches(cell):
        return not rows_difference(read_like([[cell]], [(value,)]), [(value,)], ordered=True)

    assert [cell for cell in [spelt(value), *same, *other] if matches(cell)] == [
        spelt(value),
        *same,
    ]


def test_a_key_that_is_nearly_known_gets_one_warning():
    cases = [Case({"id": name, "Orderd": True, "note": "", "port_schema": ""}) for name in "ab"]
    assert list(map(str, misspelt_keys(cases))) == [
        "the key 'Orderd' is ignored; did you mean 'ordered'?"
    ]
