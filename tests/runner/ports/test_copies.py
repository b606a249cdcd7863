"""The copy of the source's rows, and the files in which a port's schema may be."""

from sqlparity._suite.discovery import read_suite
from tests.support.suites import write_files


def same(sql, verdict):
    return sql, sql, verdict


def test_what_the_copy_cannot_carry_fails_only_where_it_could_matter(prove):
    schema = """
        CREATE TABLE fares (id int PRIMARY KEY, price money, zone varchar(9), version rowversion)
        CREATE TABLE stops (name varchar(20))
        CREATE TABLE lines (name varchar(20))
        GO
        CREATE VIEW dear AS SELECT id FROM fares WHERE price > 1
        GO
        INSERT fares (id, price, zone) VALUES (1, 2.345, 'inner')
        INSERT stops VALUES ('Long Meadow')
        INSERT lines VALUES ('red')
    """
    port = """
        CREATE TABLE fares (id int PRIMARY KEY, price numeric(9,2));
        CREATE TABLE stops (name varchar(4));
        CREATE VIEW dear AS SELECT id FROM fares WHERE price > 1;
    """
    checks = [
        same("SELECT id FROM fares", "pass"),
        same(
            "SELECT id FROM dear", "fail agree, but.*'price' of 'fares' changes the copied values"
        ),
        ("SELECT id FROM fares WHERE zone > ''", "SELECT 1", "fail no column for 'zone'"),
        same("SELECT 1 FROM stops WHERE name = 'x'", "fail 'stops' rejects.*too long"),
        (
            "SELECT 1 FROM lines WHERE name = 'x'",
            "SELECT 1 WHERE false",
            "fail no table for 'lines'",
        ),
    ]
    report = prove("tsql", schema, port, checks)
    assert sum("[postgres] the port" in note.message for note in report.notes) == 4


def test_rows_go_in_past_triggers_cycles_and_namesakes(prove):
    schema = """
        CREATE SCHEMA old
        GO
        CREATE TABLE Teams (ID int PRIMARY KEY, Captain int)
        CREATE TABLE old.Teams (ID int CHECK (ID > 0))
        CREATE TABLE Players (ID int PRIMARY KEY, Team int REFERENCES Teams, [Shirt No] int)
        INSERT Teams VALUES (1, 5) INSERT Players VALUES (5, 1, 9) INSERT old.Teams VALUES (3)
    """
    port = """
        CREATE SCHEMA old;
        CREATE TABLE old.teams (id int);
        ALTER TABLE old.teams ADD CHECK (id > 5) NOT VALID;
        CREATE TABLE teams (id int PRIMARY KEY, captain int);
        CREATE TABLE players (shirt_no int, id int PRIMARY KEY, team int REFERENCES teams);
        ALTER TABLE teams ADD FOREIGN KEY (captain) REFERENCES players;
        CREATE FUNCTION zero() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN NEW.shirt_no = 0; RETURN NEW; END $$;
        CREATE TRIGGER zero BEFORE INSERT ON players FOR EACH ROW EXECUTE FUNCTION zero();
        CREATE TABLE own (n int);
        INSERT INTO own VALUES (1);
    """
    checks = [
        ("SELECT [Shirt No] FROM Players", "SELECT shirt_no * n FROM players, own", "pass"),
        (
            "DELETE old.Teams DELETE Players",
            "DELETE FROM old.teams; CREATE TEMP TABLE players (LIKE players)",
            "fail table 'Players'",
        ),
        same("SELECT a.id, b.id FROM teams a, old.teams b", "pass"),
        same("INSERT INTO players (id, team) VALUES (6, 1)", "fail table 'Players' afterwards"),
    ]
    prove("tsql", schema, port, checks)


def test_names_that_are_alike_and_flags_that_became_booleans(prove):
    schema = """
        CREATE TABLE "a" ("n" INT, n INT, sold CHAR(1));
        CREATE TABLE a (n INT);
        CREATE TABLE sales_1 (n INT);
        INSERT INTO "a" VALUES (1, 2, 'Y');
        INSERT INTO a VALUES (3);
        INSERT INTO sales_1 VALUES (4);
    """
    port = """
        CREATE TABLE "A" (n int);
        CREATE TABLE a ("N" int, n int, sold boolean);
        CREATE TABLE sales_2 (n int);
    """
    both = 'SELECT x."n", x.n, y.n FROM "a" x, a y'
    checks = [
        (both, 'SELECT x.n, x."N", y.n FROM a x, "A" y', "pass"),
        ('SELECT sold FROM "a"', "SELECT sold FROM a", "pass"),
        ('SELECT sold FROM "a"', "SELECT NOT sold FROM a", "fail"),
        ("SELECT 'Y' FROM dual", "SELECT true", "fail"),
        ("SELECT n FROM sales_1", "TABLE sales_2", "fail no table for 'sales_1'"),
    ]
    prove("oracle", schema, port, checks)
    prove("oracle", schema, None, [(both, None, "pass")])


def test_our_schema_takes_unchecked_rows_and_says_why_it_rejects_others(prove):
    schema = """
        CREATE TABLE reefs (name varchar(9) PRIMARY KEY, depth int, outline geography)
        CREATE TABLE dives (reef varchar(9) REFERENCES reefs)
        INSERT reefs (name, depth) VALUES ('Elbow', -1) INSERT dives VALUES ('Elbow ')
        ALTER TABLE reefs WITH NOCHECK ADD CHECK (depth > 0)
    """
    checks = [
        ("SELECT depth FROM reefs", None, "pass"),
        ("UPDATE reefs SET depth = 9", None, "pass 'outline' of 'reefs' could not be read"),
        ("SELECT COUNT(*) FROM dives", None, "fail rejects.*assumption .trailing spaces"),
    ]
    prove("tsql", schema, None, checks)


def test_a_ports_schema_is_never_a_query_or_part_of_the_sources(tmp_path):
    settings = """
        [topics.a]
        source = "tsql"
        schema = ["a"]
        queries = ["asked"]
        port_schema = ["a/pg", "more/*.sql"]
        [topics.b]
        source = "oracle"
        schema = ["b/schema.sql"]
        queries = ["b"]
    """
    names = "a/all a/pg/10 a/pg/2 a/pg/2.down more/x asked/q b/schema b/schema.postgres b/q"
    files = {f"{name}.sql": "SELECT 1" for name in names.split()}
    suite = read_suite(write_files(tmp_path, {"sqlparity.toml": settings, **files}))
    found = [[[p.stem for p in each] for each in (t.schema, t.port_schema)] for t in suite.topics]
    assert found == [[["all"], ["2", "10", "x"]], [["schema"], ["schema.postgres"]]]
    assert [topic.query_names for topic in suite.topics] == [("q",), ("q",)]
    assert not suite.problems
