"""Scripts as the tools save them, and what is set aside of them."""

import pytest

from sqlparity._core.errors import EngineError, NotModelledError, SetAsideError
from sqlparity._core.targets import Target
from sqlparity._syntax.clients.registry import as_sent

SAVED = r"""
USE [master]
GO
IF DB_ID(N'Ferry') IS NOT NULL DROP DATABASE [Ferry]
GO
CREATE DATABASE [Ferry] ON PRIMARY (NAME = N'Ferry', FILENAME = N'D:\Ferry.mdf', SIZE = 8192KB)
GO
ALTER DATABASE [Ferry] SET RECOVERY SIMPLE WITH NO_WAIT
GO
USE [Ferry]
GO
IF NOT EXISTS (SELECT * FROM sys.schemas WHERE name = N'port') EXEC('CREATE SCHEMA [port]')
CREATE ROLE [crew]
CREATE TABLE [port].[Berth] (
    [Id] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL,
    [Notes] [ntext] NULL,
    CONSTRAINT [PK_Berth] PRIMARY KEY CLUSTERED ([Id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY],
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
SET IDENTITY_INSERT [port].[Berth] ON
INSERT [Ferry].[port].[Berth] ([Id]) VALUES (7)
SET IDENTITY_INSERT [port].[Berth] OFF
GRANT SELECT, UPDATE ON [port].[Berth] TO [crew] WITH GRANT OPTION
UPDATE STATISTICS [port].[Berth] WITH FULLSCAN
"""
FAMILY = """
CREATE TABLE pier (id int PRIMARY KEY) INSERT pier VALUES (1)
CREATE TABLE boat (id int PRIMARY KEY, pier int REFERENCES pier)
CREATE TABLE oar (boat int REFERENCES boat)
CREATE TABLE gull (id int)
"""


@pytest.fixture
def tsql(shared_tsql):
    shared_tsql.reset()
    return shared_tsql


def rows(session, sql):
    return list(session.execute(sql).rows)


def test_a_saved_script_runs_and_runs_again(tsql):
    for piece in as_sent(f"{SAVED}GO\n{SAVED}", Target.TSQL):
        tsql.execute(piece.text)
    assert rows(tsql, "SELECT DB_NAME(), port.Berth.Id FROM port.Berth") == [("Ferry", 7)]


def test_another_database_gives_no_verdict(tsql):
    tsql.execute("CREATE TABLE gull (id int) CREATE DATABASE other")
    with pytest.raises(NotModelledError, match="another database"):
        tsql.execute("SELECT * FROM other.dbo.gull")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT COUNT(*) FROM boat",
        "INSERT oar VALUES (1)",
        "DELETE pier",
    ],
)
def test_a_failed_load_costs_all_that_its_rows_would_decide(tsql, sql):
    tsql.execute(FAMILY)
    with pytest.raises(SetAsideError, match="BULK INSERT"):
        tsql.execute("BULK INSERT boat FROM 'boats.csv' WITH (FIRSTROW = 2) INSERT gull VALUES (5)")
    with pytest.raises(NotModelledError, match="BULK INSERT"):
        tsql.execute(sql)
    known = "SELECT gull.id, pier.id, COL_LENGTH('boat', 'pier') FROM gull, pier"
    assert rows(tsql, known) == [(5, 1, 4)]


def test_a_load_that_fails_while_it_runs_sets_its_table_aside(tsql):
    tsql.execute("CREATE TABLE flag (sign varchar(3)) CREATE TABLE gull (sign varchar(3))")
    with pytest.raises(SetAsideError, match="varchar form"):
        tsql.execute("INSERT flag VALUES (N'\u2691') INSERT gull VALUES (N'a\ufffd')")
    assert rows(tsql, "SELECT sign FROM gull") == [("a?",)]
    with pytest.raises(NotModelledError, match="the table flag"):
        tsql.execute("SELECT COUNT(*) FROM flag")


def test_a_table_that_was_set_aside_can_be_made_anew(tsql):
    tsql.execute("CREATE TABLE gull (id int)")
    with pytest.raises(SetAsideError):
        tsql.execute("INSERT gull VALUES (DIFFERENCE('a', CERTENCODED(1)))")
    tsql.execute("IF OBJECT_ID('gull', 'U') IS NOT NULL DROP TABLE gull CREATE TABLE gull (n int)")
    assert rows(tsql, "SELECT COUNT(n) FROM gull") == [(0,)]


def test_a_column_that_is_not_modelled_costs_only_its_users(tsql):
    tsql.execute("CREATE TABLE buoy (id int, place geography) INSERT buoy (id) VALUES (1)")
    assert rows(tsql, "SELECT id FROM buoy") == [(1,)]
    for sql in ("SELECT * FROM buoy", "UPDATE buoy SET place = 'POINT(1 2)'"):
        with pytest.raises(NotModelledError, match="geography"):
            tsql.execute(sql)


def test_a_check_that_is_not_modelled_bars_writes_while_it_is_on(tsql):
    with pytest.raises(SetAsideError):
        tsql.execute("CREATE TABLE buoy (id int CONSTRAINT afloat CHECK (CERT_ID('a') > id))")
    with pytest.raises(NotModelledError, match="afloat"):
        tsql.execute("INSERT buoy SELECT 1")
    tsql.execute("ALTER TABLE buoy NOCHECK CONSTRAINT afloat INSERT buoy SELECT 1")
    assert rows(tsql, "SELECT id FROM buoy") == [(1,)]


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        ("CREATE VIEW v AS WITH XMLNAMESPACES ('u' AS n) SELECT 1 AS a", "SELECT * FROM v"),
        (
            "CREATE TABLE v (a int) WITH (SYSTEM_VERSIONING = ON (HISTORY_TABLE = dbo.past))",
            "SELECT * FROM past",
        ),
        ("CREATE TABLE v (a int) AS NODE", "SELECT COL_LENGTH('v', 'a')"),
    ],
)
def test_an_object_that_is_set_aside_exists(tsql, definition, use):
    with pytest.raises(SetAsideError):
        tsql.execute(definition)
    assert rows(tsql, "SELECT COUNT(*) FROM sys.objects WHERE name = 'v'") == [(1,)]
    with pytest.raises(NotModelledError):
        tsql.execute(use)
    with pytest.raises(EngineError, match="2714"):
        tsql.execute("CREATE TABLE v (a int)")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT create_date FROM sys.tables",
        "SELECT * FROM sys.tables",
        "SELECT COUNT(*) FROM sys.objects",
        "SELECT COUNT(*) FROM sys.partitions",
        "SELECT object_id FROM sys.tables",
        "SELECT OBJECT_ID('gull')",
        "SELECT DB_NAME()",
        "SELECT COLUMN_DEFAULT FROM INFORMATION_SCHEMA.COLUMNS",
    ],
)
def test_the_catalog_makes_nothing_up(tsql, sql):
    tsql.execute("CREATE TABLE gull (id int DEFAULT 1)")
    with pytest.raises(NotModelledError):
        tsql.execute(sql)


def test_keys_that_are_referred_to_do_not_change_places(tsql):
    tsql.execute(f"{FAMILY} INSERT pier VALUES (2) UPDATE pier SET id += 2")
    with pytest.raises(NotModelledError, match="changing places"):
        tsql.execute("UPDATE pier SET id += 1")


def test_odd_names_stay_text(tsql):
    name = "[it's ]]$together$ {0} :x]"
    tsql.execute(
        f"CREATE TABLE {name} ({name} varchar(20) DEFAULT '$together$', b AS {name} + '''')"
    )
    tsql.execute(f"INSERT {name} DEFAULT VALUES")
    found = f"SELECT b, (SELECT name FROM sys.tables) FROM {name}"
    assert rows(tsql, found) == [("$together$'", "it's ]$together$ {0} :x")]
