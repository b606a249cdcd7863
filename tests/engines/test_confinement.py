import pytest

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.targets import Target
from sqlparity._engines.confinement import check_confined

POSTGRES, TSQL, ORACLE = Target


def check(sql, target):
    check_confined(Statement(sql, Location("q.sql", 3, 5)), target)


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
