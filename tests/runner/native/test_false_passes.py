"""Scripts that would look well though something in them is broken, or has not run."""

import re

import pytest
from typer.testing import CliRunner

from sqlparity._cli.main import app
from sqlparity._core.errors import LimitError, Location, RefusalError
from sqlparity._core.sessions import Limits
from sqlparity._core.source_text import SourceText
from sqlparity._simulator.common.steps import Deadline
from sqlparity._syntax.clients.sqlplus import SqlPlus

BROKEN = "CREATE OR REPLACE PROCEDURE p IS\nBEGIN\n  DELETE FROM later;\nEND;\n/\n"
UNKNOWN = "CREATE PROCEDURE u IS BEGIN UTL_MAIL.SEND('a', 'b'); END;\n/\n"
UNITS = [
    "CREATE PROCEDURE p IS BEGIN NULL; END;",
    "CREATE TYPE t AS OBJECT (n NUMBER);",
    "CREATE PACKAGE k IS PROCEDURE a; FUNCTION b RETURN NUMBER; END k;",
    """CREATE PACKAGE BODY k IS CURSOR c IS SELECT CASE WHEN 1 = 1 THEN 2 END n FROM dual;
       PROCEDURE a; PROCEDURE a IS PROCEDURE b IS BEGIN NULL; END; BEGIN b; END a;
       BEGIN BEGIN a; END; DELETE FROM t; END;""",
    """CREATE TRIGGER g FOR UPDATE ON t COMPOUND TRIGGER
       BEFORE STATEMENT IS BEGIN NULL; END BEFORE STATEMENT;
       AFTER STATEMENT IS BEGIN NULL; END AFTER STATEMENT; END;""",
    "CREATE TYPE BODY t AS MEMBER PROCEDURE a IS BEGIN NULL; END; MEMBER PROCEDURE b IS BEGIN NULL;"
    " END; END;",
    """DECLARE n INT; BEGIN IF n = 1 THEN LOOP EXIT; END LOOP; END IF;
       CASE n WHEN 1 THEN NULL; END CASE; DECLARE m INT; BEGIN NULL; END; COMMIT; END;""",
]


def suite(dialect, schema, query, case=""):
    return {
        "sqlparity.toml": f'[topics.t]\nsource = "{dialect}"',
        "queries/t/schema.sql": schema,
        "queries/t/q.sql": query,
        "fixtures/t/c/case.toml": case,
    }


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("rest", ["DELETE FROM t;", "EXEC p", "BEGIN NULL; END;\n/"])
def test_a_forgotten_slash_is_an_error_where_the_next_statement_starts(unit, rest):
    def read(text):
        return SqlPlus().read(SourceText(text, Location("s.sql")))

    assert read(f"{unit} -- Done.\n/\n{rest}").calls[0].text == unit
    with pytest.raises(RefusalError, match="a line with only /") as raised:
        read(f"{unit}\n{rest}")
    assert raised.value.location == Location("s.sql", unit.count("\n") + 2, 1)


def test_a_query_answers_for_the_units_that_it_leaves(shop):
    queries = {
        "broken": BROKEN,
        "mended": f"{BROKEN}CREATE TABLE later (n INT);",
        "unknown": UNKNOWN,
        "item": "CREATE PACKAGE k IS PROCEDURE a; END;\n/\nCREATE PACKAGE BODY k IS"
        " PROCEDURE a IS BEGIN UTL_MAIL.SEND('a', 'b'); END; END;",
        "trigger": "CREATE TRIGGER g AFTER DELETE ON customers BEGIN nothing; END;",
        "dynamic": "EXEC EXECUTE IMMEDIATE 'CREATE PROCEDURE p IS BEGIN nothing; END;'",
    }
    results = shop("oracle", queries)
    assert {name: result.status for name, result in results.items()} == {
        **dict.fromkeys(("broken", "trigger", "dynamic"), "error"),
        **dict.fromkeys(("unknown", "item"), "not_run"),
        "mended": "pass",
    }
    assert re.search(r"broken.sql:3:\d+: ORA-24344: the procedure P", results["broken"].message)


@pytest.mark.parametrize(
    ("schema", "is_invalid"),
    [
        (BROKEN, True),
        (f"{BROKEN}CREATE TABLE later (n INT);", False),
        (f"CREATE TABLE later (n INT); {BROKEN}DROP TABLE later;", True),
    ],
)
def test_a_schema_is_judged_by_its_end(tmp_path, run_files, schema, is_invalid):
    report = run_files(suite("oracle", schema, "SELECT 1 FROM dual"), "oracle")
    checked = CliRunner().invoke(app, ["check", str(tmp_path), "--to=oracle"])
    [result], finding = report.results, r"schema.sql:3:.*the procedure P does not compile"
    assert (result.status, report.notes, checked.exit_code) == ("pass", (), int(is_invalid))
    assert bool(re.search(finding, result.warnings[-1])) == is_invalid
    assert bool(re.search(finding, checked.output)) == is_invalid


def test_a_unit_that_is_not_understood_is_not_checked(tmp_path, run_files):
    [note] = run_files(suite("oracle", UNKNOWN, "SELECT 1 FROM dual"), "oracle").notes
    checked = CliRunner().invoke(app, ["check", str(tmp_path), "--to=oracle"])
    assert "schema.sql:1:1: the procedure U is not checked" in str(note)
    assert checked.exit_code == 3 and "not checked: the procedure U" in checked.output


def test_only_an_exit_with_success_passes(shop):
    setting = "VAR rc NUMBER\nEXEC :rc := {}\nEXIT :rc"
    good = ["EXIT", "QUIT 0;", "exit success rollback", "EXIT SQL.SQLCODE", setting.format(0)]
    bad = ["EXIT FAILURE", "QUIT WARNING COMMIT", "DEFINE rc = 2\nEXIT &rc", setting.format(3)]
    bad.append("DROP TABLE gone;\nEXIT SQL.SQLCODE")
    queries = {f"q{n}": f"SELECT 1 FROM dual;\n{end}" for n, end in enumerate(good + bad)}
    results = list(shop("oracle", queries).values())
    assert [each.status for each in results] == ["pass"] * len(good) + ["error"] * len(bad)
    assert all("exits with the status" in each.message for each in results[len(good) :])
    assert shop("tsql", {"q0": "SELECT 1\nEXIT(SELECT 2)"})["q0"].bad_suite


RETHROWING = {
    "tsql": "BEGIN TRY {} END TRY BEGIN CATCH RAISERROR('no sale', 16, 1) END CATCH",
    "oracle": "BEGIN EXECUTE IMMEDIATE '{}';"
    " EXCEPTION WHEN OTHERS THEN RAISE_APPLICATION_ERROR(-20001, 'no sale'); END;",
}


@pytest.mark.parametrize(
    ("dialect", "typo", "code"),
    [("tsql", "EXEC nosuch", 50000), ("oracle", "DELETE nosuch", '"ORA-20001"')],
)
def test_raises_may_name_its_error_and_is_not_met_by_a_typo(shop, dialect, typo, code):
    meant = RETHROWING[dialect].format("UPDATE Customers SET Name = NULL")
    queries = dict.fromkeys(("bare", "named", "number", "text"), meant)
    case = f"""raises = [
        "bare", "typo", {{ query = "named", error = {code}, message = "sale" }},
        {{ query = "number", error = 547 }}, {{ query = "text", message = "refund" }},
    ]"""
    results = shop(
        dialect, {**queries, "typo": RETHROWING[dialect].format(typo)}, {"case.toml": case}
    )
    assert [name for name, each in results.items() if each.status == "pass"] == ["bare", "named"]
    assert "no sale" in results["bare"].raised
    assert "for a mistake in the code" in results["typo"].message
    assert "`raises` expects the error 547" in results["number"].message


def test_a_typo_that_is_raised_after_its_catch_is_found(shop):
    query = """DECLARE @m nvarchar(999)
        BEGIN TRY EXEC nosuch END TRY BEGIN CATCH SET @m = ERROR_MESSAGE() END CATCH
        RAISERROR(@m, 16, 1)"""
    [result] = shop("tsql", {"q": query}, {"case.toml": 'raises = ["q"]'}).values()
    assert result.status == "error" and ".;" not in result.message


@pytest.mark.parametrize(
    "entry",
    ['{ query = "q", error = "many" }', "{ error = 1 }", '{ query = "q", text = "a" }', "1"],
)
def test_a_bad_entry_of_raises_is_a_fault_of_the_suite(run_files, entry):
    [result] = run_files(suite("tsql", "", "SELECT 1", f"raises = [{entry}]"), "tsql").results
    assert result.bad_suite and "case.toml:1" in result.message


@pytest.mark.parametrize(
    ("dialect", "schema", "query", "where"),
    [
        ("tsql", "CREATE PROC p AS\nPRINT 'b'\nSELECT 1 / 0", "PRINT 'a'\nGO\nEXEC p", "p"),
        (
            "oracle",
            "CREATE PROCEDURE p IS n INT; BEGIN\nDBMS_OUTPUT.PUT_LINE('b');\nn := 1 / 0; END;",
            "EXEC DBMS_OUTPUT.PUT_LINE('a')\nEXEC p",
            "P",
        ),
    ],
)
def test_an_error_keeps_its_lines_and_names_its_routine(run_files, dialect, schema, query, where):
    [result] = run_files(suite(dialect, schema, query), dialect).results
    assert result.printed == ("a", "b") and f"(in {where}, line 3)" in result.message


def test_a_timeout_names_the_whole_limit():
    error = Deadline(Deadline(Limits(1500)).left()).left().timed_out()
    assert isinstance(error, LimitError) and str(error).endswith("limit of 1500 s")


def test_one_engine_serves_as_the_source_of_one_topic_and_a_target_of_another(run_files):
    files = {
        "sqlparity.toml": '[topics.a]\nsource = "tsql"\n[topics.data]\nsource = "oracle"',
        "queries/a/q.sql": "SELECT 1",
        "queries/data/q.sql": "SELECT 1 FROM dual",
    }
    assert [result.status for result in run_files(files, "tsql", "oracle").results] == ["pass"] * 4


@pytest.mark.parametrize("kind", ["SECURITY POLICY", "EXTERNAL TABLE"])
def test_what_is_not_modelled_has_its_whole_name(shop, kind):
    assert f"CREATE {kind}" in shop("tsql", {"q": f"CREATE {kind} x"})["q"].message


@pytest.mark.parametrize(
    ("unit", "compiling"),
    [
        (BROKEN, "ALTER PROCEDURE p COMPILE"),
        (
            "CREATE PACKAGE k IS PROCEDURE a; END;\n/\n"
            "CREATE PACKAGE BODY k IS PROCEDURE a IS BEGIN DELETE FROM later; END; END;\n/\n",
            "ALTER PACKAGE k COMPILE",
        ),
    ],
)
def test_a_query_answers_for_a_unit_that_it_compiles_again(run_files, unit, compiling):
    schema = f"CREATE TABLE later (n NUMBER);\n{unit}"
    files = suite("oracle", schema, f"DROP TABLE later;\n{compiling};")
    [result] = run_files(files, "oracle").results
    assert (result.status, result.location.line) == ("error", 2)
    assert "does not compile" in result.message


def test_a_mistake_is_seen_behind_an_exception_that_leaves_a_dynamic_block(run_files):
    query = """BEGIN EXECUTE IMMEDIATE 'DECLARE e EXCEPTION; BEGIN
        EXECUTE IMMEDIATE ''DELETE FROM missing'';
        EXCEPTION WHEN OTHERS THEN RAISE e; END;'; END;"""
    [result] = run_files(suite("oracle", "", query, 'raises = ["q"]'), "oracle").results
    assert result.status == "error"
    assert "ORA-00942" in result.message
