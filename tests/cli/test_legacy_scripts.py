"""`init`, `check --from` and `transpile --from` on scripts that have no settings."""

import tomllib

import pytest
from typer.testing import CliRunner

import sqlparity
from sqlparity._cli.main import app
from sqlparity._suite.applications.survey import survey
from tests.support.suites import cli, write_files

TABLE = "CREATE TABLE dbo.[Tool Bins] (BinID int PRIMARY KEY, Label nvarchar(9), Full1 bit)\nGO\n"
ROWS = "INSERT [Tool Bins] VALUES (1, N'Awls', 1)\nINSERT [Tool Bins] VALUES (2, N'saws', 0)\nGO\n"
VIEW = "CREATE VIEW [Awl Bins] AS SELECT BinID FROM [Tool Bins] WHERE Label = 'AWLS'\nGO\n"
PROCEDURE = "CREATE PROCEDURE dbo.EmptyBins AS DELETE [Tool Bins]\nGO\n"
ORACLE_TABLE = "CREATE TABLE bins (id NUMBER(4), label VARCHAR2(9));\n"


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(command, files=()):
        write_files(tmp_path, dict(files))
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return invoke


def topics_in(root, files):
    return tomllib.loads(survey(write_files(root, files)).settings_text())["topics"]


def test_a_script_gets_settings_and_a_query_for_each_view_whose_port_passes(invoke, tmp_path):
    script = TABLE + ROWS + VIEW + PROCEDURE
    assert invoke("init db/tools.sql", {"db/tools.sql": script}).exit_code == 0
    (query,) = tmp_path.glob("queries/*/*.sql")
    assert (query.name, query.read_text()) == ("awl_bins.sql", "SELECT * FROM [Awl Bins];\n")
    results = sqlparity.run(tmp_path).results
    assert [(each.target, each.status) for each in results] == [
        ("tsql", "pass"),
        ("postgres", "pass"),
    ]
    assert invoke("check").exit_code == 0


def test_with_no_view_and_no_query_the_tables_are_read(invoke, tmp_path):
    assert invoke("init", {"schema.sql": ORACLE_TABLE}).exit_code == 0
    assert [path.name for path in tmp_path.glob("queries/*/*")] == ["bins.sql"]


@pytest.mark.parametrize(
    ("files", "schema", "queries"),
    [
        (
            {"a_procs.sql": PROCEDURE, "b_views.sql": VIEW, "data.sql": ROWS, "tables.sql": TABLE}
            | {"drop.sql": "DROP TABLE [Tool Bins]", "q/add.sql": "INSERT [Tool Bins] VALUES (@a)"}
            | {"q/temp.sql": "CREATE TABLE #t (n int) SELECT n FROM #t DROP TABLE #t"},
            ["tables.sql", "b_views.sql", "data.sql", "a_procs.sql"],
            ["q/add.sql", "q/temp.sql"],
        ),
        ({"all.sql": ":r t.sql\n:r v.sql\n", "t.sql": TABLE, "v.sql": VIEW}, ["all.sql"], None),
        (
            {"t.sql": TABLE, "t_old.sql": TABLE, "schema.postgres.sql": "CREATE TABLE t ()"},
            ["t.sql"],
            None,
        ),
        (
            {"1.sql": TABLE, "2.sql": "DROP TABLE [Tool Bins]", "10.sql": TABLE},
            ["1.sql", "2.sql", "10.sql"],
            None,
        ),
        (
            {"main.sql": "CREATE USER u IDENTIFIED BY &pw;\n@@z_tables\n@@a_rows.sql"}
            | {"z_tables.sql": ORACLE_TABLE, "a_rows.sql": "COMMIT;", "extra.sql": "SELECT 1;"},
            ["z_tables.sql", "a_rows.sql"],
            None,
        ),
        (
            {"main.sql": "CREATE USER u IDENTIFIED BY &pw;\n@@t\n@sub/v.sql", "t.sql": ORACLE_TABLE}
            | {"sub/v.sql": "CREATE VIEW v AS SELECT id FROM bins;", "sub/q.sql": "SELECT 1;"},
            ["t.sql", "sub/v.sql"],
            ["sub/q.sql"],
        ),
        (
            {"t.sql": ORACLE_TABLE, "p.pks": "CREATE PACKAGE p AS END;\n/", "rows.tab": "1\t2"}
            | {"p.pkb": "CREATE PACKAGE BODY p AS END;\n/"}
            | {"work.sql": "CREATE TABLE w (n NUMBER(1));\nSELECT n FROM w;\nDROP TABLE w;"},
            ["t.sql", "p.pks", "p.pkb"],
            ["work.sql"],
        ),
        (
            {"a.sql": "CREATE VIEW Places AS SELECT ID FROM Site\nGO"}
            | {"b.sql": "CREATE TABLE Firm (ID int PRIMARY KEY, Site nvarchar(9))"}
            | {"c.sql": "CREATE TABLE Site (ID int, Firm int REFERENCES Firm)\nGO"},
            ["b.sql", "c.sql", "a.sql"],
            None,
        ),
    ],
)
def test_scripts_are_put_in_an_order_that_applies(tmp_path, files, schema, queries):
    (topic,) = topics_in(tmp_path, files).values()
    assert (topic["schema"], topic.get("queries")) == (schema, queries)


@pytest.mark.parametrize(("rows", "version"), [("(1, 'a')", 19), ("(1, UPPER('a')), (2, 'b')", 23)])
def test_a_script_is_read_at_a_version_that_it_fits(invoke, tmp_path, rows, version):
    files = {"t.sql": f"{ORACLE_TABLE}INSERT INTO bins VALUES {rows};"}
    assert invoke("transpile t.sql --from oracle --to postgres", files).exit_code == 0
    assert tomllib.loads(survey(tmp_path).settings_text())["oracle_version"] == version


def test_each_database_is_a_topic(tmp_path):
    files = {"a.sql": f"USE Shed\nGO\n{TABLE}", "b.sql": f"USE Barn\nGO\n{TABLE}"}
    topics = topics_in(tmp_path, files | {"c.sql": f"USE barn\nGO\n{VIEW}"})
    assert {name: topic["schema"] for name, topic in topics.items()} == {
        "shed": ["a.sql"],
        "barn": ["b.sql", "c.sql"],
    }


@pytest.mark.parametrize(
    "files",
    [
        {"db/schema.sql": "-- nvarchar\nCREATE TABLE t (a text DEFAULT 'VARCHAR2')"},
        {"db/schema.sql": 'CREATE TABLE t (clustered boolean, "nvarchar" text)'},
        {"db/schema.sql": "CREATE EXTENSION orafce;\nCREATE TABLE t (a varchar2(9))"},
        {"db/schema.sql": "CREATE TABLE t (a int)", "mssql/1.sql": TABLE, "mssql/2.sql": TABLE},
    ],
)
def test_a_repository_that_has_a_postgresql_schema_is_not_legacy(tmp_path, files):
    assert list(topics_in(tmp_path, files).values()) == [{"schema": ["db"]}]


def test_the_inventory_has_each_object_and_counts_first_causes(invoke):
    files = {
        "t.sql": TABLE + VIEW + PROCEDURE,
        "odd.sql": "CREATE VIEW Odd AS SELECT DIFFERENCE(Label, 'a') AS n FROM [Tool Bins]\nGO\n"
        "CREATE VIEW Odder AS SELECT n FROM Odd",
        "labels.sql": "SELECT BinID FROM [Tool Bins] WHERE Label = @label",
    }
    done = invoke("check --from tsql .", files)
    assert done.exit_code == 1
    for line in (
        "t.sql:1:1: note: [postgres] table 'Tool Bins' is translated",
        "view 'Awl Bins' is translated",
        "query 'labels' is assumed: \"parameter types\"",
        "error: [postgres] procedure 'EmptyBins' is refused",
    ):
        assert line in done.stdout
    causes = [line for line in done.stderr.splitlines() if " refused: " in line]
    assert causes[0].startswith("2 refused") and causes[0].endswith("(Odd, Odder)")
    assert "DIFFERENCE" in causes[0] and len(causes) == 2


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ""}, "no tsql schema or query was found"),
        ({"a.sql": ORACLE_TABLE, "b.sql": ORACLE_TABLE}, "seems to be oracle"),
        ({"a.sql": ORACLE_TABLE, "data.sql": ROWS}, "no tsql object or query was read"),
        ({"t.sql": TABLE, "u.sql": "!! dir"}, "u.sql:1:1: error"),
        ({"sqlparity.toml": '[topics.t]\nsource = "oracle"'}, "no topic is in tsql"),
    ],
)
def test_an_inventory_of_nothing_or_of_a_part_is_not_green(tmp_path, files, message):
    done = cli("check", "--from=tsql", cwd=write_files(tmp_path, files))
    assert done.returncode == 2 and message in done.stdout + done.stderr


def test_the_inventory_names_each_script_that_it_leaves_out(invoke):
    absent = {"build/v.sql": VIEW, "t.down.sql": "DROP VIEW v", "empty.sql": "", "t_old.sql": TABLE}
    done = invoke("check --from tsql .", absent | {"t.sql": TABLE})
    warned = {line.partition(":")[0] for line in done.stdout.splitlines() if "left out" in line}
    assert warned == {name.partition("/")[0] for name in absent}


def test_an_included_script_has_the_variables_of_its_installer(invoke):
    files = {"install.sql": "DEFINE n = 9\n@@a.sql", "a.sql": "CREATE TABLE t (a VARCHAR2(&n));"}
    assert invoke("check --from oracle .", files).exit_code == 0


def test_a_likely_mistake_in_the_options_is_named(invoke):
    files = {"db/t.sql": TABLE, "q.sql": "SELECT BinID FROM [Tool Bins]"}
    for path in ("db", "db/t.sql"):
        assert "give --from tsql" in invoke(f"check --from oracle {path}", files).stdout
    done = CliRunner().invoke(app, "transpile q.sql --from tsql --to postgres")
    assert "--schema FILE" in done.stderr
    with pytest.raises(sqlparity.RefusalError, match='pass source="tsql"'):
        sqlparity.transpile("SELECT TOP 1 1", "oracle")


def test_the_inventory_points_to_hand_written_ports(invoke):
    files = {"queries/t/schema.sql": TABLE + PROCEDURE, "queries/t/e.sql": "EXEC EmptyBins"}
    files |= {"queries/t/e.postgres.sql": "DELETE FROM tool_bins"}
    files |= {"sqlparity.toml": '[topics.t]\nsource = "tsql"'}
    assert (
        "e.postgres.sql:1:1: note: this hand-written" in invoke("check --from tsql", files).stdout
    )


def test_a_query_that_cannot_be_read_does_not_cut_the_inventory_short(invoke):
    files = {"queries/t/schema.sql": TABLE, "queries/t/a.sql": "", "queries/t/b.sql": "SELECT 1 n"}
    done = invoke("check --from tsql .", files)
    assert done.exit_code and "query 'b' is translated" in done.stdout


def test_a_port_that_is_written_among_the_scripts_is_not_taken_for_one_of_them(invoke):
    command = "transpile . --from tsql --to postgres --out new"
    assert invoke(command, {"t.sql": TABLE, "q.sql": "SELECT 1 n"}).exit_code == 0
    assert invoke(f"{command} --check").exit_code == 0
    with pytest.raises(sqlparity.SqlParityError, match="would be read as source"):
        invoke(f"{command} --to tsql")


def test_a_schema_is_written_with_its_rows_and_says_what_it_lacks(invoke):
    done = invoke("transpile t.sql --from tsql --to postgres", {"t.sql": TABLE + ROWS + PROCEDURE})
    assert done.exit_code == 1 and "EmptyBins" in done.stderr
    assert "CREATE TABLE tool_bins" in done.stdout and "(2, 'saws', FALSE)" in done.stdout


def test_what_is_written_for_a_folder_is_a_suite_that_passes(invoke, tmp_path):
    query = "SELECT BinID FROM [Awl Bins]"
    files = {"old/tools.sql": TABLE + ROWS + VIEW, "old/awls.sql": query}
    done = invoke("transpile old --from tsql --to postgres --to oracle --out new", files)
    assert done.exit_code == 0, done.output
    assert "NUMBER" in (tmp_path / "new/oracle/tools/schema.sql").read_text()
    (tmp_path / "new/postgres").rename(tmp_path / "new/queries")
    write_files(tmp_path, {"new/fixtures/tools/c/awls.expected.csv": "binid\n1\n"})
    assert sqlparity.run(tmp_path / "new", engines=["postgres"]).ok


def test_the_python_api_takes_a_source():
    query = "SELECT TOP 1 BinID / 2 AS half FROM [Tool Bins] WHERE BinID > @least ORDER BY BinID"
    ported = sqlparity.transpile(query, "postgres", schema=TABLE, source="tsql")
    assert "binid > :least" in ported and "LIMIT 1" in ported
    assert "TRUNC(" in sqlparity.transpile(query, "oracle", schema=TABLE, source="tsql")
    assert "label varchar(9)" in sqlparity.transpile(ORACLE_TABLE, "postgres", source="oracle")
    with pytest.raises(sqlparity.RefusalError, match=r"<sql>:3:1: .*EmptyBins"):
        sqlparity.transpile(TABLE + PROCEDURE, "postgres", source="tsql")
    with pytest.raises(sqlparity.SqlParityError, match="unknown source 'mysql'"):
        sqlparity.transpile("SELECT 1", "postgres", source="mysql")


def test_the_python_api_places_the_third_targets_refusal_at_its_statement():
    query = "\nSELECT BinID FROM [Tool Bins] WHERE ISNUMERIC(Label) = 1"
    with pytest.raises(sqlparity.RefusalError, match=r"^<sql>:2:1: "):
        sqlparity.transpile(query, "oracle", schema=TABLE, source="tsql")
