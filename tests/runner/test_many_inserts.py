"""Scripts of too many rows for the compiler give what small ones do."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from sqlparity._core.applied import Command
from sqlparity._core.errors import InvalidRowsError, Location
from sqlparity._core.results import Status
from sqlparity._core.scripts import SchemaFile
from sqlparity._core.targets import PortSettings, Target
from sqlparity._engines.postgres.applying.origins import Origins
from sqlparity._engines.postgres.wire import PostgresWire
from sqlparity._runner.compiling import applied_schemas, schemas
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.dumps import may_store_time, without_plain_inserts
from sqlparity._runner.compiling.programs import SchemaProgram
from sqlparity._suite.scripts.commands import read_commands
from sqlparity._suite.scripts.reading import parse_script
from sqlparity._syntax.postgres.dumps import MANY_ROWS
from tests.support.suites import cli, run_suite, write_files

COUNT = MANY_ROWS + 100
TABLE = 'CREATE TABLE public."limit" (id SERIAL PRIMARY KEY, n INT UNIQUE, s TEXT);\n'
INSERTS = [f"INSERT INTO public.limit (n, s) VALUES ({n}, 'a;''{n}');\n" for n in range(COUNT)]
QUERY = """SELECT count(*) AS n, max(id) AS id, min(s) AS s FROM "limit" WHERE id = n + 1"""
SCHEMA, DATA = "queries/a/schema.sql", "fixtures/a/all/data.sql"


def suite(file, inserts):
    answer = f"n,id,s\n{COUNT},{COUNT},a;'0\n"
    files = {SCHEMA: TABLE, "queries/a/q.sql": QUERY, "fixtures/a/all/q.expected.csv": answer}
    return files | {file: files.get(file, "-- rows\n") + "".join(inserts)}


@pytest.mark.parametrize("file", [SCHEMA, DATA])
def test_every_target_has_the_rows_in_the_order_given(tmp_path, file):
    inserts = [*INSERTS]
    inserts[7] = """INSERT INTO "limit" (n, s) VALUES (3 + 4, E'b\\';'); -- not plain\n"""
    report = run_suite(tmp_path, suite(file, inserts), "postgres", "tsql", "oracle")
    assert [result.status for result in report.results] == [Status.PASS] * 3


@pytest.mark.parametrize("file", [SCHEMA, DATA])
@pytest.mark.parametrize(
    ("values", "cause"), [("(5, 'again')", "duplicate key"), ("('five', '')", "five")]
)
def test_a_rejected_row_is_named_by_its_own_line(tmp_path, file, values, cause):
    inserts = [*INSERTS]
    inserts[COUNT - 20] = f"INSERT INTO public.limit (n, s) VALUES {values};\n"
    report = run_suite(tmp_path, suite(file, inserts), "postgres", "tsql")
    assert Status.PASS not in [result.status for result in report.results]
    assert cause in report.results[0].message
    assert report.results[0].location.line == COUNT - 18


def test_a_dump_takes_few_round_trips(tmp_path, monkeypatch):
    sent, run = [], PostgresWire.run
    monkeypatch.setattr(
        PostgresWire, "run", lambda wire, sql, *rest: sent.append(sql) or run(wire, sql, *rest)
    )
    assert run_suite(tmp_path, suite(SCHEMA, INSERTS)).exit_status == 0
    assert 0 < sum(sql.startswith("INSERT INTO public") for sql in sent) <= 2


def test_a_constraint_that_the_rows_break_is_named_without_compiling_them():
    late = 'SET lock_timeout = 0;\nALTER TABLE "limit" ADD CHECK (n < 7);'
    with closing(CompileCache()) as cache, pytest.raises(InvalidRowsError) as raised:
        schemas.schema_of_text(TABLE + "".join(INSERTS) + late, PortSettings(), cache)
    assert raised.value.location.line == COUNT + 3


TIMED = "CREATE TABLE t (n INT, at TIMESTAMP DEFAULT now(), m INT GENERATED ALWAYS AS (n) STORED);"
WITH_TIMES = "\n-- rows\n" + "INSERT INTO t VALUES (0, '2001-02-03', DEFAULT);\n" * COUNT


@pytest.mark.parametrize(
    "last",
    [
        "INSERT INTO t VALUES (1)",
        "INSERT INTO t VALUES (2, NULL), (1, default)",
        "INSERT INTO t VALUES (2, NULL), (1, now())",
        "INSERT INTO t SELECT 1, now()",
    ],
)
def test_rows_that_take_the_time_are_not_made_once_for_all_cases(last):
    script = parse_script(TIMED + WITH_TIMES + last, "schema.sql")
    with closing(CompileCache()) as cache:
        rest = SchemaProgram(without_plain_inserts(script), PortSettings(), cache)
        assert may_store_time(script, rest)


def test_a_dump_that_gives_its_times_is_left_to_postgres():
    with closing(CompileCache()) as cache:
        assert schemas.schema_of_text(TIMED + WITH_TIMES, PortSettings(), cache).is_applied


def test_the_rows_of_a_schema_have_the_time_of_the_case(tmp_path):
    rows = ", ".join(["(1)"] * COUNT)
    files = {
        SCHEMA: f"{TIMED} INSERT INTO t (n) VALUES {rows}",
        "queries/a/q.sql": "SELECT DISTINCT at FROM t",
        "fixtures/a/all/case.toml": "now = 2024-03-14T12:00:00Z",
        "fixtures/a/all/q.expected.csv": "at\n2024-03-14 12:00:00\n",
    }
    report = run_suite(tmp_path, files)
    assert [result.status for result in report.results] == [Status.PASS]
    assert any("compiled one by one" in note.message for note in report.notes)


def test_a_case_loads_each_row_of_a_dump_once_however_it_is_spelt(tmp_path):
    rows = ", ".join(f"({n}, 'a;''{n}')" for n in range(COUNT - 1))
    insert = 'INSERT INTO "public"."limit" ("n", "s") VALUES {} ON CONFLICT DO NOTHING; -- end\n'
    inserts = [insert.format(rows), "--\n", insert.format(f"({COUNT - 1}, NULL), (0, '')")]
    report = run_suite(tmp_path, suite(DATA, inserts), "postgres", "tsql")
    assert [result.status for result in report.results] == [Status.PASS] * 2


def test_a_column_is_placed_where_it_was_added_to_its_own_table():
    texts = ["CREATE TABLE a (n INT)", "CREATE TABLE b (late INT)", "ALTER TABLE a\nADD late INT"]
    # The first answer is to the statement with which it sets itself up.
    newest = iter([None, 10, 20, 20])
    origins = Origins(SimpleNamespace(rows=lambda _: [(next(newest),)]))
    for number, text in enumerate(texts):
        origins.record(Command(text, Location(str(number), 1, 1)))
    assert origins.of_column(10, "a", "late") == Location("2", 2, 5)
    assert origins.of_column(20, "b", "late") == Location("1", 1, 17)
    assert origins.of_column(10, "a", "unnamed") == Location("0", 1, 14)


def test_a_new_label_costs_no_keys(tmp_path):
    files = {
        "sqlparity.toml": '[topics.a]\nschema = ["db"]\nqueries = ["q.sql"]',
        "db/1.sql": "CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (id SERIAL, m mood);",
        "db/2.sql": """
            ALTER TYPE mood ADD VALUE 'glad';
            INSERT INTO t (m) VALUES ('sad'); INSERT INTO t (m) VALUES ('glad');
        """,
        "q.sql": "SELECT id FROM t",
        "fixtures/a/all/q.expected.csv": "id\n1\n2\n",
    }
    assert [result.status for result in run_suite(tmp_path, files).results] == [Status.PASS]


def test_a_long_value_among_the_rows_makes_its_column_long(tmp_path):
    inserts = [*INSERTS, f"INSERT INTO public.limit (n, s) VALUES (-1, '{'z' * 5000}');"]
    longest = {
        "queries/a/q.sql": 'SELECT max(length(s)) AS n FROM "limit"',
        "fixtures/a/all/q.expected.csv": "n\n5000\n",
    }
    [result] = run_suite(tmp_path, suite(DATA, inserts) | longest, "oracle").results
    assert result.status is Status.PASS, result.message


def test_transpile_keeps_all_rows_of_a_lone_file(monkeypatch):
    monkeypatch.setattr(applied_schemas, "MOST_ROWS_TRANSPILED", 10)
    with closing(CompileCache()) as cache:
        schema = schemas.schema_of_text(TABLE + "".join(INSERTS), PortSettings(), cache)
        assert schema.is_applied
        assert schema.transpiled(Target.TSQL).text.count("a;''") == COUNT


def test_a_dump_is_read_with_no_server_too(tmp_path):
    rows = ", ".join(f"({n})" for n in range(COUNT))
    write_files(tmp_path, suite(SCHEMA, [f'INSERT INTO "limit" (n) VALUES {rows}']))
    done = cli("check", cwd=tmp_path, SQLPARITY_POSTGRES_BIN=str(tmp_path / "absent"))
    assert done.returncode == 0 and "in part" not in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("INSERT INTO t VALUES ('a;b', -1.5e3, NULL);insert into t values(1),(2);", 2),
        ("INSERT INTO t VALUES (E'\\';'); INSERT INTO t VALUES (1 /* ; */) -- ;\n;", 2),
        ("INSERT INTO t VALUES (1)\nGO\nINSERT INTO t VALUES (2), ($$;$$) RETURNING ';'", 2),
        ("CREATE PROCEDURE p() BEGIN ATOMIC INSERT INTO t VALUES (1); END; SELECT 1", 2),
        ("SELECT $$INSERT INTO t VALUES (1);$$; -- INSERT INTO t VALUES (1);", 1),
    ],
)
def test_plain_inserts_end_where_other_statements_do(script, count):
    assert len(read_commands(SchemaFile("dump.sql", script))) == count
