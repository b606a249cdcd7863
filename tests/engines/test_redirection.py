"""What a real server is sent of a script that expects databases or users of its own."""

import pytest

from sqlparity._core.errors import CannotRunError, Location
from sqlparity._core.source_text import SourceText
from sqlparity._engines.native_registry import NATIVES

OPENING = {"tsql": "USE [Shop]", "oracle": "CREATE USER shop IDENTIFIED BY x"}


def sent(dialect, text):
    notes = []
    redirection = NATIVES[dialect].redirection(notes.append)
    redirection.applied(SourceText(OPENING[dialect], Location("a.sql")))
    assert "is not sent to a real server" in notes[0].message
    applied = redirection.applied(SourceText(text, Location("b.sql")))
    assert applied.count("\n") == text.count("\n")
    return " ".join(applied.replace("WHILE 1 = 0 BREAK", "~").split())


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("USE master SELECT 1", "~ SELECT 1"),
        ("IF 1 = 1\n DROP DATABASE IF EXISTS a, b\nELSE PRINT 1", "IF 1 = 1 ~ ELSE PRINT 1"),
        ("CREATE DATABASE a ON (NAME = a)\nLOG ON (NAME = b) CREATE TABLE t", "~ CREATE TABLE t"),
        ("ALTER DATABASE a SET SINGLE_USER WITH ROLLBACK IMMEDIATE SET @a = 1", "~ SET @a = 1"),
        (
            "CREATE DATABASE a COLLATE Thai_BIN",
            "BEGIN ALTER DATABASE CURRENT COLLATE THAI_BIN; END",
        ),
        ("EXEC (N'CREATE DATABASE a ON (FILENAME = ''' + @d + ''')') PRINT 1", "~ PRINT 1"),
        ("EXEC sp_executesql N'USE other; SELECT ''a'''", "EXEC sp_executesql N'~; SELECT ''a'''"),
        ("EXEC ('DROP DATABASE a; DELETE t')", "EXEC (N'~; DELETE t')"),
        ("EXEC msdb.dbo.sp_delete_database_backuphistory N'a' PRINT 1", "~ PRINT 1"),
        ("exec [master].dbo.[sp_dboption] 'a', 'b', 'true' PRINT 1", "~ PRINT 1"),
        ("GRANT SELECT, EXEC ON t TO u WITH GRANT OPTION SELECT 1", "~ SELECT 1"),
        ("CREATE LOGIN u WITH PASSWORD = 'x'; SELECT 1", "~; SELECT 1"),
        ("SELECT DB_NAME() FROM shop.dbo.t, [Shop]..u", "SELECT N'Shop' FROM dbo.t, dbo.u"),
        ("SELECT OBJECT_ID('Shop.dbo.t')", "SELECT OBJECT_ID(N'dbo.t')"),
        ("SELECT 1 FROM t CROSS APPLY t.doc.nodes('/a') n (a)", None),
        ("SELECT shop.id, [use] FROM shop OPTION (USE HINT ('x'))", None),
        ("SELECT 1 FROM master.dbo.sysdatabases, tempdb.sys.objects -- USE x", None),
    ],
)
def test_tsql_stays_in_the_scratch_database(text, wanted):
    assert sent("tsql", text) == (wanted or text)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("DROP USER shop\nCASCADE", "BEGIN COMMIT; END;"),
        ("ALTER SESSION SET CURRENT_SCHEMA = other", "BEGIN NULL; END;"),
        ('SELECT shop.s.NEXTVAL FROM "SHOP".t shop2', "SELECT s.NEXTVAL FROM t shop2"),
        ("SELECT shop.id FROM shop.t shop", "SELECT shop.id FROM t shop"),
        ("CREATE PUBLIC SYNONYM s FOR shop.t", "CREATE SYNONYM s FOR t"),
        (
            "BEGIN EXECUTE IMMEDIATE 'DROP USER x'; END;",
            "BEGIN EXECUTE IMMEDIATE 'BEGIN COMMIT; END;'; END;",
        ),
        ("BEGIN SELECT a INTO r.a FROM sys.dual; IF x.EXISTS(1) THEN p.q; END IF; END;", None),
        ("SELECT * FROM tools.split('a'), TABLE(tools.split('b'))", None),
    ],
)
def test_oracle_stays_in_the_scratch_schema(text, wanted):
    assert sent("oracle", text) == (wanted or text)


@pytest.mark.parametrize(
    ("dialect", "entering"),
    [("tsql", "USE shop"), ("oracle", "ALTER SESSION SET CURRENT_SCHEMA = shop")],
)
def test_entering_the_scripts_own_space_loses_no_work(dialect, entering):
    redirection = NATIVES[dialect].redirection(lambda note: None)
    for text, path in ((entering, "a.sql"), ("DROP USER shop", "b.sql")):
        redirection.applied(SourceText(text, Location(path)))
    assert [note.location.path for note in redirection.lost_work] == ["b.sql"]


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("tsql", "DELETE FROM payroll.dbo.t"),
        ("tsql", "UPDATE [payroll]..t SET a = 1"),
        ("tsql", "DROP TABLE master.dbo.t"),
        ("tsql", "SELECT 1 FROM far.shop.dbo.t"),
        ("tsql", "EXEC ('DROP TABLE payroll.dbo.t')"),
        ("tsql", "EXEC master..xp_cmdshell 'dir'"),
        ("tsql", "RESTORE DATABASE shop FROM DISK = 'x'"),
        ("tsql", "DROP TABLE ##shared"),
        ("oracle", "DELETE FROM payroll.t"),
        ("oracle", "INSERT INTO payroll.t (a) VALUES (1)"),
        ("oracle", "SELECT 1 FROM t@far"),
        ("oracle", "BEGIN EXECUTE IMMEDIATE q'[DELETE FROM payroll.t]'; END;"),
        ("oracle", "ALTER SYSTEM FLUSH SHARED_POOL"),
    ],
)
def test_what_reaches_further_is_not_sent(dialect, text):
    with pytest.raises(CannotRunError, match=r"b\.sql:1:\d+: .* reaches outside the scratch space"):
        sent(dialect, text)
