import pytest

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.targets import Target
from sqlparity._engines.confinement import check_confined

POSTGRES, TSQL, ORACLE = Target


def check(sql, target, schemas=()):
    check_confined(Statement(sql, Location("q.sql", 3, 5)), target, schemas=schemas)


def test_only_the_schemas_that_a_suite_made_may_be_named():
    check(
        'SELECT billing.items.id FROM billing.items, "Old Bills".items',
        POSTGRES,
        ["billing", "Old Bills"],
    )
    check(
        """SELECT nextval('billing.ids'), nextval('"Old Bills".ids')""",
        POSTGRES,
        ["billing", "Old Bills"],
    )
    for name in ("billings.items", "other.billing.items", "pg_catalog.pg_class"):
        with pytest.raises(RefusalError, match="outside the scratch space"):
            check(f"SELECT 1 FROM {name}", POSTGRES, ["billing"])


@pytest.mark.parametrize("target", Target)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT t.a, u.* FROM t, other u JOIN v ON v.a = u.a WHERE t.a IN (SELECT x.a FROM t x)",
        "SELECT EXTRACT(YEAR FROM t.d), t.a IS DISTINCT FROM t.b FROM t ORDER BY t.a, t.b",
        "SELECT 'DROP DATABASE x', 1.5, .5 FROM t -- FROM secret.t\n/* USE master */",
        "SELECT t.type, t.role, t.copy FROM (SELECT * FROM s) t GROUP BY t.type, t.role",
        "SELECT a FROM (t JOIN u ON COALESCE(t.a, u.a) = u.b)",
        "UPDATE t SET role = t.b, c = t.d WHERE EXISTS (SELECT 1 FROM u WHERE u.a = t.a)",
        "MERGE INTO t USING s ON (t.a = s.a) WHEN NOT MATCHED THEN INSERT (t.a) VALUES (s.a)",
        'WITH "Big c" AS (SELECT 1 a FROM t) SELECT "Big c".a FROM "Big c"',
        "",
    ],
)
def test_ordinary_sql_is_allowed(sql, target):
    check(sql, target)


@pytest.mark.parametrize(
    ("target", "sql"),
    [
        (POSTGRES, "INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = excluded.b"),
        (POSTGRES, "DO $$ BEGIN DELETE FROM t WHERE t.a = 1; END $$"),
        (POSTGRES, "SELECT pg_sleep(1), pg_catalog.upper('a'), pg_typeof(1)"),
        (TSQL, "SELECT dbo.f(a) INTO #t FROM [dbo].[t] OPTION (USE HINT ('x'))"),
        (TSQL, "DECLARE @r INT; EXEC @r = dbo.p @size = 3"),
        (TSQL, "EXEC sp_executesql N'SELECT t.a FROM t'"),
        (TSQL, "IF OBJECT_ID('tempdb..#t') IS NOT NULL DROP TABLE #t"),
        (ORACLE, "SELECT s.NEXTVAL FROM sys.dual"),
        (ORACLE, "DECLARE c SYS_REFCURSOR; BEGIN p(c); DBMS_SQL.RETURN_RESULT(c); END;"),
        (ORACLE, "BEGIN EXECUTE IMMEDIATE 'DROP TABLE t PURGE'; END;"),
        (ORACLE, "BEGIN FOR r IN (SELECT a FROM t) LOOP p(r.a); END LOOP; END;"),
    ],
)
def test_a_dialects_own_idioms_are_allowed(target, sql):
    check(sql, target)


@pytest.mark.parametrize("target", Target)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM payroll.salaries",
        "SELECT * FROM payroll.salaries payroll",
        'SELECT * FROM t payroll, "payroll" . /* */ salaries',
        "SELECT * FROM t payroll JOIN u ON 1 = 1, payroll.salaries",
        "SELECT (SELECT MAX(a) FROM payroll.salaries) payroll FROM t",
        "SELECT payroll.raise(1) FROM t",
        "INSERT INTO payroll.salaries VALUES (1)",
        "DROP TABLE IF EXISTS payroll.salaries",
        "CREATE INDEX i ON payroll.salaries (a)",
        "DROP DATABASE payroll",
        "CREATE USER someone",
        "GRANT SELECT ON t TO someone",
    ],
)
def test_other_schemas_and_the_server_itself_are_refused(sql, target):
    with pytest.raises(RefusalError, match="outside the scratch space"):
        check(sql, target)


@pytest.mark.parametrize(
    ("target", "sql"),
    [
        (POSTGRES, "SET search_path = payroll"),
        (POSTGRES, "SELECT set_config('search_path', 'payroll', false)"),
        (POSTGRES, "RESET ROLE"),
        (POSTGRES, "COPY t TO '/tmp/t'"),
        (POSTGRES, "SELECT * FROM pg_authid"),
        (POSTGRES, "SELECT * FROM public.t"),
        (POSTGRES, "SELECT nextval('payroll.ids')"),
        (POSTGRES, "SELECT setval('old.ids', 1)"),
        (POSTGRES, "SELECT setval(pg_get_serial_sequence('payroll.slips', 'id'), 1)"),
        (POSTGRES, "ALTER TABLE t SET SCHEMA payroll"),
        (POSTGRES, "DO $x$ BEGIN DELETE FROM payroll.salaries; END $x$"),
        (POSTGRES, "DO $$ BEGIN EXECUTE 'DROP ' || 'TABLE t'; END $$"),
        (POSTGRES, "CREATE FUNCTION f() RETURNS int AS 'SELECT a FROM payroll.t' LANGUAGE sql"),
        (TSQL, "SELECT 1 USE payroll"),
        (TSQL, "SELECT * FROM payroll..salaries"),
        (TSQL, "SELECT * FROM [payroll].dbo.salaries"),
        (TSQL, "SELECT 1 a INTO ##shared"),
        (TSQL, "EXEC (@sql)"),
        (TSQL, "EXEC ('DELETE FROM payroll.dbo.salaries')"),
        (ORACLE, "SELECT * FROM salaries@payroll"),
        (ORACLE, "SELECT * FROM v$session"),
        (ORACLE, "ALTER SESSION SET CURRENT_SCHEMA = payroll"),
        (ORACLE, "BEGIN EXECUTE IMMEDIATE q'[DROP USER payroll]'; END;"),
        (ORACLE, "BEGIN UTL_FILE.FREMOVE('a', 'b'); END;"),
    ],
)
def test_a_dialects_own_ways_out_are_refused(target, sql):
    with pytest.raises(RefusalError):
        check(sql, target)


@pytest.mark.parametrize(
    ("sql", "place"), [("SELECT * FROM x.t", "q.sql:3:19"), ("SELECT *\n FROM x.t", "q.sql:4:7")]
)
def test_a_refusal_names_the_place_and_the_object(sql, place):
    with pytest.raises(RefusalError, match=f"^{place}: x.t is outside"):
        check(sql, TSQL)


COMMAND_WORDS = (
    "bulk use grant revoke deny backup restore dbcc kill shutdown reconfigure setuser openrowset "
    "exec execute copy load reset import checkpoint audit purge flashback schema role container "
    "owner language user from where join set begin then do xp_total sp_executesql current_schema "
    "search_path @ ; . ( ##"
)
NAME_PLACES = [
    "SELECT {0}, t.{0}, t.a AS {0}, MAX(t.a) {0} FROM t WHERE {0} = 1 ORDER BY {0}",
    "SELECT CASE WHEN {0} > 0 THEN {0} ELSE {0} END AS a FROM t JOIN u ON {0} = u.a",
    "SELECT {0} FROM t",
    "UPDATE t SET {0} = 1, a = {0}",
    "INSERT INTO t ({0}, a) SELECT a, {0} FROM u",
    "CREATE TABLE t ({0} INT, a INT CHECK ({0} > 0))",
    "ALTER TABLE t ADD {0} INT",
    "ALTER TABLE t DROP {0}",
    "ALTER TABLE t DROP COLUMN {0}",
    "ALTER TABLE t RENAME COLUMN {0} TO a",
]


def refusals(statements, target):
    for sql in statements:
        try:
            check(sql, target)
        except RefusalError:
            yield sql


@pytest.mark.parametrize(("target", "quotes"), [*((t, '""') for t in Target), (TSQL, "[]")])
def test_a_quoted_name_is_no_command(target, quotes):
    names = [quotes[0] + word + quotes[1] for word in COMMAND_WORDS.split()]
    statements = [place.format(name) for place in NAME_PLACES for name in names]
    tables = ["SELECT {0}.a, t.b FROM {0}, t", "CREATE TABLE {0} (a INT)", "INSERT INTO {0} (a) b"]
    statements += [place.format(name) for place in tables for name in names if "#" not in name]
    assert list(refusals(statements, target)) == []


@pytest.mark.parametrize(
    ("target", "columns"),
    [
        (POSTGRES, "copy load reset import checkpoint discard schema search_path role owner event"),
        (POSTGRES, "language"),
        (TSQL, "xp_total role login language"),
        (ORACLE, "purge flashback container current_schema profile"),
    ],
)
def test_an_ordinary_column_is_no_command(target, columns):
    statements = [place.format(name) for place in NAME_PLACES for name in columns.split()]
    assert list(refusals(statements, target)) == []


def test_a_column_named_execute_runs_no_text():
    check("SELECT execute, t.execute FROM t WHERE execute = 'DROP DATABASE x'", POSTGRES)


def test_a_parameter_is_no_command_but_what_follows_a_label_is():
    check_confined(Statement("SELECT :Bulk, :use", Location("q.sql")), TSQL, ["bulk", "use"])
    with pytest.raises(RefusalError):
        check_confined(Statement("here:USE payroll", Location("q.sql")), TSQL, ["bulk"])


@pytest.mark.parametrize(
    ("target", "statements"),
    [
        (
            TSQL,
            [
                "BULK INSERT [bulk] FROM 'f'",
                "SELECT [bulk] FROM t BULK INSERT t FROM 'f'",
                "SELECT * FROM t, OPENROWSET(BULK 'f', SINGLE_BLOB) b",
                "SELECT CASE WHEN a = 1 THEN 1 END IF 1 = 1 SELECT 1 ELSE SHUTDOWN",
                "SELECT 1 SET NOCOUNT ON USE payroll",
                "SELECT 1 EXEC [xp_cmdshell] 'dir'",
                "SELECT 1 EXEC @r = [dbo].[xp_cmdshell] 'dir'",
                "INSERT INTO t (a) EXECUTE dbo.xp_cmdshell 'dir'",
                "[xp_cmdshell] 'dir'",
                "EXEC [dbo].[sp_configure] 'a', 1",
                "EXEC [sp_executesql] @sql",
                "EXEC sys.[sp_executesql] N'USE payroll'",
                "SELECT a FROM t, [##shared]",
                "SELECT a FROM dbo.[##shared]",
                "SELECT 1 DROP TABLE a, [##shared]",
                "UPDATE TOP (1) [##shared] SET a = 1",
                "ALTER TABLE t ADD a INT DROP DATABASE [payroll]",
                "SELECT * FROM t [where], payroll.salaries, u payroll",
            ],
        ),
        (
            POSTGRES,
            [
                'SET "search_path" = payroll',
                'SET LOCAL "role" TO someone',
                "SELECT \"set_config\"('a', 'b', false)",
                "SELECT 1, pg_catalog.\"nextval\"('payroll.ids')",
                "SELECT (\"dblink\"('a', 'b'))",
                "CREATE FUNCTION f() RETURNS int LANGUAGE \"c\" AS 'lib'",
                "CREATE FUNCTION update() RETURNS int SET search_path = payroll RETURN 1",
                'DO LANGUAGE "plpgsql" $$ BEGIN RESET ROLE; END $$',
                "DO $$ BEGIN CASE WHEN true THEN RESET ROLE; END CASE; END $$",
                "DO $$ BEGIN IF CASE WHEN a THEN b END THEN LOAD 'x'; END IF; END $$",
                "DO $$ BEGIN FOR r IN SELECT 1 LOOP SET search_path = x; END LOOP; END $$",
                "DO $$ BEGIN UPDATE t SET a = 1; SET SCHEMA 'x'; END $$",
                "ALTER TABLE t ADD a INT REFERENCES u ON UPDATE CASCADE, OWNER TO someone",
                'ALTER TABLE "rename" OWNER TO someone',
            ],
        ),
        (
            ORACLE,
            [
                'ALTER SESSION SET "CURRENT_SCHEMA" = payroll',
                "ALTER SESSION SET NLS_SORT = BINARY CURRENT_SCHEMA = payroll",
                "ALTER SESSION SET CONTAINER = other",
                'BEGIN "DBMS_SQL"."PARSE"(c, s, 1); END;',
                'SELECT a, f@"payroll"(1) FROM t',
                "BEGIN IF a THEN EXECUTE IMMEDIATE 'PURGE RECYCLEBIN'; END IF; END;",
            ],
        ),
    ],
)
def test_a_real_command_is_refused_among_names_and_however_it_is_quoted(target, statements):
    assert list(refusals(statements, target)) == statements


def test_no_statement_hides_the_command_that_follows_it_without_a_semicolon():
    before = [
        *(place.format("[a]") for place in NAME_PLACES),
        *("SELECT *", "DROP TABLE t", "TRUNCATE TABLE t", "DELETE t", "DECLARE @a INT = 1"),
        *("SET NOCOUNT ON", "IF (a = 1)", "IF a = 1 SELECT CASE WHEN b = 1 THEN 1 END ELSE"),
        *("CREATE TRIGGER g ON t AFTER INSERT, UPDATE AS", "INSERT INTO t DEFAULT VALUES", "here:"),
    ]
    commands = ["USE payroll", "DROP DATABASE payroll", "ALTER LOGIN sa DISABLE", "SHUTDOWN"]
    commands += ["BULK INSERT t FROM 'f'", "EXEC xp_cmdshell 'dir'", "EXECUTE (@sql)"]
    commands += ["EXEC sp_executesql @sql", "EXEC @name", "DROP TABLE [##shared]"]
    statements = [f"{first} {second}" for first in before for second in commands]
    assert list(refusals(statements, TSQL)) == statements
