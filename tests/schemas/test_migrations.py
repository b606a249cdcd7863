"""How a schema's files are applied: what is accepted, what is refused, and where."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from sqlparity._core.applied import Argument
from sqlparity._core.errors import CannotRunError, InvalidSqlError, SuiteError
from sqlparity._core.results import Result, Status
from sqlparity._core.scripts import SchemaFile
from sqlparity._core.sessions import Limits
from sqlparity._core.targets import PortSettings, Target
from sqlparity._engines.connect import connect
from sqlparity._engines.postgres.hosting import HostingSession
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.schemas import schema_of
from sqlparity._runner.judging.trials import trial_of_text
from sqlparity._runner.judging.verdicts import judge
from sqlparity._runner.options import RunOptions
from sqlparity._runner.steps import run_steps
from sqlparity._runner.workers.engines import Engine, Engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._simulator.session import simulate
from tests.support.suites import cli, write_files

TABLE = "CREATE TABLE t (n INT PRIMARY KEY);"


def columns_of(schema):
    return {table.name: table.column_names for table in schema.outline.tables}


def rows_of(schema):
    return {given.table: given.rows for given in schema.rows}


def notes_of(schema):
    return "\n".join(map(str, schema.outline.notes))


@pytest.mark.parametrize(
    ("second", "place", "message"),
    [
        ("\nALTER TABLE nope ADD m INT", "2.sql:2:1", 'relation "nope" does not exist'),
        ("SELECT 1;\n CREATE TABLE u (\n  é integr)", "2.sql:3:5", 'type "integr" does not exist'),
        ("COPY t FROM stdin;\n1\n2\n1\n\\.\n", "2.sql:4", r"Key \(n\)=\(1\) already exists"),
        ("DO $$\nBEGIN\n  GRANT ALL\n  ON t TO x;\n  RAISE 'no';\nEND $$", "2.sql:5", "this: no"),
        ("GRANT SELECT ON nope TO app", "2.sql:1:1", 'relation "nope" does not exist'),
        ("ALTER TABLE t ADD m UUID REFERENCES auth.users", "2.sql:1:1", "a file that creates it"),
        ("COPY t FROM PROGRAM 'true'", "2.sql:1:1", "has no other rights"),
        ("RESET ROLE; SELECT pg_read_file('PG_VERSION')", "2.sql:1:13", "permission denied"),
        (
            "CREATE EXTENSION no_such; CREATE TABLE u (n INT DEFAULT its_function())",
            "2.sql:1:57",
            "if that comes from extension 'no_such', point SQLPARITY_POSTGRES_BIN",
        ),
    ],
)
def test_a_migration_that_fails_names_its_place_and_postgres_s_message(
    migrated, second, place, message
):
    with pytest.raises(InvalidSqlError, match=message) as caught:
        migrated(TABLE, second)
    assert str(caught.value.location) == place


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("COPY t FROM stdin;\n1\n", "1.sql:1:18: the data of this COPY has no line"),
        ("SELECT 1;\n\\! ls", r"1.sql:2:1: psql's \\! is not SQL"),
        ("SELECT 'a", "1.sql:1:8: this ' is never closed"),
    ],
)
def test_a_file_that_cannot_be_split_is_refused(migrated, text, message):
    with pytest.raises(SuiteError, match=message):
        migrated(text)


def test_roles_and_the_server_s_own_objects_stop_nothing_and_are_not_made(migrated, postgres):
    schema = migrated(
        """\
        CREATE ROLE app LOGIN; ALTER DATABASE shop SET timezone = 'Asia/Tokyo'; SET ROLE admin;
        \\connect shop
        SET a_setting_of_a_newer_version = 0; SET client_encoding = 'LATIN1';
        CREATE SCHEMA AUTHORIZATION joe; CREATE SCHEMA s AUTHORIZATION app;
        CREATE TABLE joe.t (n INT); ALTER TABLE joe.t ADD é INT, OWNER TO app;
        REVOKE ALL ON joe.t FROM CURRENT_USER; GRANT admin TO app;
        ALTER DEFAULT PRIVILEGES FOR ROLE admin GRANT SELECT ON TABLES TO app;
        DO $body$ BEGIN
          IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'web') THEN CREATE USER web; END IF;
          EXECUTE format('GRANT ALL ON joe.t TO %I', 'web');
          EXECUTE 'CREATE TABLE s.u (m INT)';
          ALTER TABLE s.u OWNER TO web;
          CREATE POLICY p ON s.u FOR SELECT TO web, "App" USING (m > 0);
          EXECUTE format('CREATE POLICY q ON %s TO web, anon USING (m::text > ''a'')', 's.u');
          EXECUTE $q$CREATE POLICY r ON s.u TO web$q$;
        END $body$;
        INSERT INTO joe.t VALUES (1, 2)"""
    )
    assert columns_of(schema) == {"joe.t": ("n", "é"), "s.u": ("m",)}
    assert rows_of(schema) == {"joe.t": [(1, 2)]}
    assert "passed over: CREATE ROLE, ALTER DATABASE, SET ROLE" in notes_of(schema)
    assert not postgres.execute("SELECT 1 FROM pg_roles WHERE rolname IN ('app', 'web')").rows


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE t RENAME COLUMN owner TO holder",
        "ALTER TABLE t RENAME owner TO holder",
        "DO $$ BEGIN ALTER TABLE t RENAME owner TO holder; END $$",
        "DO $$ BEGIN EXECUTE 'ALTER TABLE t RENAME owner TO holder'; END $$",
        "DO $$ BEGIN EXECUTE 'GRANT ALL ON t TO PUBLIC; ALTER TABLE t RENAME owner TO holder';"
        " EXECUTE 'GRANT ALL ON ' || 't' || ' TO web; REVOKE ALL ON t FROM web;'; END $$",
    ],
)
def test_a_change_that_only_looks_like_one_of_rights_is_made(migrated, change):
    assert columns_of(migrated("CREATE TABLE t (owner INT)", change)) == {"t": ("holder",)}


def test_files_are_accepted_as_a_tool_or_as_psql_would_run_them(migrated):
    schema = migrated(
        f"{TABLE} CREATE TYPE e AS ENUM ('a'); SELECT set_config('search_path', '', false)",
        """LOCK TABLE t; CREATE INDEX CONCURRENTLY ON t (n); -- repeat 3
        ALTER TYPE e ADD VALUE 'b'; ALTER TABLE t ADD v e DEFAULT 'b';
        BEGIN; INSERT INTO t VALUES (1); SAVEPOINT s; INSERT INTO t VALUES (2); ROLLBACK TO s; END;
        BEGIN; INSERT INTO t VALUES (3); ROLLBACK;
        CREATE TABLE child (n INT REFERENCES t, s TEXT); ALTER TABLE child DISABLE TRIGGER ALL;
        COPY child FROM stdin; -- before its parent
4\tit's; /* \\t\\\\.
\\.
        ALTER TABLE child ENABLE TRIGGER ALL; INSERT INTO t VALUES (4)""",
    )
    assert rows_of(schema) == {"t": [(1, "b"), (4, "b")], "child": [(4, "it's; /* \t\\.")]}


def test_what_the_server_lacks_costs_only_what_depends_on_it(migrated):
    schema = migrated(
        """CREATE EXTENSION IF NOT EXISTS shapes WITH SCHEMA public; CREATE EXTENSION file_fdw;
        CREATE EXTENSION moddatetime;
        CREATE TABLE t (
          id UUID DEFAULT uuidv7(), shape public.shape(3), name TEXT COLLATE "xx_XX", at TIMESTAMP,
          n INT, a INT GENERATED ALWAYS AS ((n + 1) * 2) VIRTUAL, b INT GENERATED ALWAYS AS (n)
        ) TABLESPACE fast;
        CREATE INDEX near ON t USING nearest (shape);
        CREATE VIEW areas AS SELECT area(shape) FROM t;
        CREATE TRIGGER touch BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION moddatetime(at);
        INSERT INTO t (shape, n) VALUES ('[1,2,3]', 4)"""
    )
    notes = notes_of(schema)
    for expected in (
        r"1.sql:1:1: extension 'shapes' is left out: this PostgreSQL \d+ lacks it",
        "extension 'file_fdw' is left out: it needs a superuser",
        "1.sql:7:9: 'near' is left out",
        "1.sql:8:9: 'areas' is left out: function area",
        "the type of 't.shape' is left out",
        "collation 'xx_XX'",
        "no order of time",
        "only the default tablespace",
    ):
        assert re.search(expected, notes), notes
    assert "moddatetime" not in notes
    assert [c.name for c in schema.outline.tables[0].columns if c.generated] == ["a", "b"]
    assert rows_of(schema)["t"][0][1:] == ("[1,2,3]", None, None, 4)


def test_each_part_has_the_place_of_the_statement_that_made_it(migrated):
    catalog = migrated(
        "CREATE TABLE old (\n  a INT);\nALTER TABLE old RENAME TO t",
        """ALTER TABLE t ADD b INT,
 ADD CONSTRAINT few CHECK (b < 3);
CREATE FUNCTION f(x INT, y TEXT DEFAULT 'a', OUT z INT) LANGUAGE sql STRICT STABLE AS 'SELECT x';
CREATE FUNCTION g() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER h BEFORE UPDATE OF b ON t FOR EACH ROW WHEN (new.b > 1)
EXECUTE FUNCTION g('u', '')""",
    ).catalog
    table = catalog.relations["t"]
    (function,), (trigger,) = catalog.functions["f"], table.trigger_defs
    parts = (*table.columns, *table.checks, function, trigger)
    places = ["1.sql:2:3", "2.sql:1:19", "2.sql:2:17", "2.sql:3:17", "2.sql:5:16"]
    assert [str(each.location) for each in parts] == places
    assert function.arguments == (Argument("x", "integer"), Argument("y", "text", "'a'::text"))
    assert function.outputs == (Argument("z", "integer"),)
    assert (function.strict, function.volatility, function.body) == (True, "stable", "SELECT x")
    assert (trigger.timing, trigger.events, trigger.columns) == ("BEFORE", {"UPDATE"}, ("b",))
    assert (trigger.when, trigger.function, trigger.arguments) == ("(new.b > 1)", "g", ("u", ""))


@pytest.mark.parametrize("target", [Target.TSQL, Target.ORACLE])
def test_a_transpiled_schema_has_the_rows_of_its_files(migrated, local_endpoint, target):
    schema = migrated(
        """CREATE TABLE kinds (id INT GENERATED ALWAYS AS IDENTITY, name TEXT, at POINT);
        INSERT INTO kinds (name) VALUES ('it''s'), (NULL);
        CREATE RULE never AS ON INSERT TO kinds DO INSTEAD NOTHING"""
    )
    with closing(simulate(target, HostingSession(local_endpoint))) as session:
        run_steps(session, schema.transpiled(target), Limits())
        session.execute("INSERT INTO kinds (name) VALUES ('new')")
        rows = session.execute("SELECT id, name FROM kinds ORDER BY id").rows
    assert rows == [(1, "it's"), (2, None), (3, "new")]


def test_too_many_rows_to_transpile_are_said_to_be_left_out(migrated):
    schema = migrated(TABLE, "INSERT INTO t SELECT generate_series(1, 10001)")
    assert schema.transpiled(Target.TSQL).text.startswith("-- Left out: the 10,001 rows")


def test_a_users_server_applies_files_only_in_a_database_and_keeps_nothing(
    migrated, local_endpoint, postgres
):
    schema = migrated("CREATE SCHEMA elsewhere; CREATE TABLE elsewhere.t (n INT)")
    postgres.execute(
        "CREATE ROLE maker LOGIN CREATEDB CREATEROLE; CREATE ROLE guest LOGIN;"
        " GRANT CREATE ON DATABASE postgres TO guest"
    )
    made = "SELECT datname::text FROM pg_database UNION ALL SELECT rolname FROM pg_roles ORDER BY 1"
    before = postgres.execute(made).rows
    try:
        with closing(connect(replace(local_endpoint, user="maker", private=False))) as session:
            schema.create_in(session, Limits())
            assert session.execute("SELECT count(*) FROM elsewhere.t").rows == [(0,)]
        with (
            closing(connect(replace(local_endpoint, user="guest", private=False))) as session,
            pytest.raises(CannotRunError, match="grant CREATEDB and CREATEROLE"),
        ):
            schema.create_in(session, Limits())
        assert postgres.execute(made).rows == before
        assert postgres.execute("SELECT to_regnamespace('elsewhere')").rows == [(None,)]
    finally:
        postgres.execute("DROP OWNED BY guest; DROP ROLE maker, guest")


@pytest.mark.parametrize("rights", ["", "CREATEDB"])
def test_a_lone_schema_runs_for_a_login_that_may_not_apply_it(local_endpoint, postgres, rights):
    schema = f"""{TABLE} INSERT INTO t VALUES (1);
    CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.n := 7; RETURN NEW; END';
    CREATE TRIGGER seven BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION f()"""
    postgres.execute(f"CREATE ROLE weak LOGIN {rights}; GRANT CREATE ON DATABASE postgres TO weak")
    theirs = Engine(Target.POSTGRES, replace(local_endpoint, user="weak", private=False))
    engines = Engines({Target.POSTGRES: theirs}, Engine(Target.POSTGRES, local_endpoint))
    blank = Result("given", "", Target.POSTGRES, Status.NOT_RUN)
    try:
        with closing(Workspace(engines, RunOptions())) as workspace:
            read, write = (
                trial_of_text(workspace, sql, schema, PortSettings(), expected=[(1,)])
                for sql in ("TABLE t", "UPDATE t SET n = 1 RETURNING n")
            )
            assert judge(read, blank).status is Status.PASS
            assert judge(write, blank).status is Status.REFUSED
            assert re.search("only in part: .* grant CREATEDB and", notes_of(read.dataset.schema))
    finally:
        postgres.execute("DROP OWNED BY weak; DROP ROLE weak")


def test_a_lone_schema_that_only_postgres_rejects_is_still_read():
    text = f"{TABLE}\nCREATE FUNCTION f() RETURNS INT AS nonsense"
    with closing(CompileCache()) as cache:
        schema = schema_of([SchemaFile("schema.sql", text)], PortSettings(), cache)
        assert columns_of(schema) == {"t": ("n",)}
        assert re.match(r"schema.sql:2:36: .* only in part: .* syntax error", notes_of(schema))


ROUTINE = "-- Name: one\ncreate or replace function one() RETURNS INT LANGUAGE sql AS 'SELECT 1';"


def test_a_lone_schema_with_a_routine_is_read_only_from_the_catalog(monkeypatch):
    monkeypatch.delattr("sqlparity._compiler.api.read_catalog")
    with closing(CompileCache()) as cache:
        schema = schema_of([SchemaFile("schema.sql", f"{ROUTINE} {TABLE}")], PortSettings(), cache)
        assert columns_of(schema) == {"t": ("n",)}


@pytest.mark.parametrize("routine", ["", ROUTINE])
def test_a_lone_schema_that_sets_a_search_path_keeps_its_plain_names(routine):
    text = f"CREATE SCHEMA app; SET search_path = app; {routine} {TABLE}"
    with closing(CompileCache()) as cache:
        schema = schema_of([SchemaFile("schema.sql", text)], PortSettings(), cache)
        assert columns_of(schema) == {"t": ("n",)}
        assert "keep their plain names" in notes_of(schema)


def test_children_are_partitions_unless_they_add_columns(migrated):
    schema = migrated(
        """CREATE DOMAIN few AS INT CHECK (VALUE < 9);
        CREATE TABLE log (n few); CREATE TABLE old_log (CHECK (n < 5)) INHERITS (log);
        CREATE TABLE base (n INT); CREATE TABLE users (m INT) INHERITS (base);
        INSERT INTO old_log VALUES (1); INSERT INTO users VALUES (2, 3)"""
    )
    assert rows_of(schema) == {"log": [(1,)], "users": [(2, 3)]}
    assert [each.formula.sql for each in schema.catalog.relations["log"].checks] == ['("n" < 9)']
    assert "'base' is left out: other tables inherit from it" in notes_of(schema)


def test_what_needs_no_server_is_transpiled_without_one(tmp_path):
    dump = f"SET lock_timeout = 0; {TABLE} GRANT ALL ON t TO app;"
    function = "CREATE FUNCTION f() RETURNS INT RETURN 1"
    schemas = {"plain": dump, "partial": dump + function, "altered": f"{dump} DO 'BEGIN END'"}
    files = {f"queries/{name}/schema.sql": text for name, text in schemas.items()}
    files |= {f"queries/{name}/all.sql": "TABLE t" for name in schemas}
    write_files(tmp_path, files)
    done = cli("check", cwd=tmp_path, SQLPARITY_POSTGRES_BIN=str(tmp_path))
    lacking = [line for line in done.stdout.splitlines() if "has no PostgreSQL" in line]
    assert [re.match(r"queries/(\w+)/\S+ (\w+)", line).groups() for line in lacking] == [
        ("altered", "error"),
        ("partial", "note"),
    ]


def test_postgres_is_asked_once_for_the_same_files(migrated):
    text = "CREATE TABLE t AS SELECT random() AS r"
    first, again, other = (rows_of(migrated(each)) for each in (text, text, f" {text}"))
    assert first == again != other


@pytest.mark.parametrize("path", ["schema.sql", "1.sql"])
@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("CREATE DATABASE d LOCALE_PROVIDER = libc LOCALE = 'en_US.UTF-8'", "en_US.*sorts.*upper"),
        ("CREATE DATABASE d LC_COLLATE 'de_DE' LC_CTYPE 'C'", r"de_DE.*before 'a'\)$"),
        ("CREATE DATABASE d LOCALE 'C.UTF-8'", "under C: upper"),
        ("""ALTER DATABASE d SET "TimeZone" TO 'Asia/Tokyo'""", "Asia/Tokyo.*midnight UTC"),
        ("ALTER ROLE app SET TIME ZONE -5", "'-5'.*midnight UTC"),
        ("DO $$ BEGIN EXECUTE 'ALTER DATABASE d SET timezone = ''CET'''; END $$", "'CET'"),
        ("CREATE DATABASE d LOCALE = 'C'", None),
        ("ALTER DATABASE d SET timezone = 'Etc/UTC'", None),
    ],
)
def test_another_locale_or_time_zone_has_a_note_of_its_own(path, statement, said):
    with closing(CompileCache()) as cache:
        schema = schema_of([SchemaFile(path, f"{TABLE}\n{statement};")], PortSettings(), cache)
        notes = [each for each in schema.outline.notes if "run and port under" in each.message]
    assert [each.location.line for each in notes] == [2] * bool(said)
    assert all(re.search(said, each.message) for each in notes)


def test_a_file_that_runs_out_of_locks_goes_on(tmp_path):
    # Each statement takes about half of the locks that the local server has room for.
    locks = "SELECT count(pg_advisory_xact_lock({}, n)) FROM generate_series(1, 30000) AS n;"
    files = {
        "sqlparity.toml": '[topics.a]\nschema = ["db"]\nqueries = ["q.sql"]',
        "db/1.sql": "".join(map(locks.format, range(6))) + "CREATE TABLE t AS SELECT 7 AS n",
        "q.sql": "SELECT n FROM t",
        "fixtures/a/all/q.expected.csv": "n\n7\n",
    }
    done = cli("run", "--engine=postgres", cwd=write_files(tmp_path, files))
    assert "1 passed" in done.stdout, done.stdout + done.stderr
