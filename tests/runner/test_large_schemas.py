"""A target gets only the part of a large schema that is needed, and no verdict shows it."""

import pytest

from sqlparity._core.results import Status
from sqlparity._core.scripts import SchemaFile
from sqlparity._core.targets import PortSettings, Target
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.programs import MOST_TABLES_MADE_AT_ONCE, Program
from sqlparity._runner.compiling.schemas import schema_of
from sqlparity._runner.workers.contents import reach_of
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._simulator.session import _SimulatedSession
from sqlparity._suite.model import TableRows
from sqlparity._suite.scripts.reading import parse_script

SPARE = "".join(f"CREATE TABLE spare{n} (id INT);\n" for n in range(MOST_TABLES_MADE_AT_ONCE))
SHOP = f"""{SPARE}
CREATE SEQUENCE tickets;
CREATE TABLE shops (id SERIAL PRIMARY KEY, name VARCHAR(9) NOT NULL);
CREATE TABLE orders (id INT PRIMARY KEY, shop INT REFERENCES shops ON DELETE CASCADE);
CREATE TABLE lines (id INT PRIMARY KEY, sale INT);
CREATE TABLE remarks (id INT PRIMARY KEY, line INT REFERENCES lines);
ALTER TABLE lines ADD FOREIGN KEY (sale) REFERENCES orders;
CREATE TABLE "odd one" (n INT DEFAULT nextval('tickets'));
CREATE TABLE "+" (n INT);
CREATE TABLE queue (n INT DEFAULT nextval('tickets'));
CREATE VIEW sales AS SELECT id FROM orders;
CREATE VIEW first_sales AS SELECT id FROM sales WHERE id < 9;
"""


@pytest.fixture(scope="module")
def cache():
    cache = CompileCache()
    yield cache
    cache.close()


def reached(cache, target, sql, schema=SHOP, rows=(), inserts=None):
    tables = schema_of([SchemaFile("schema.sql", schema)], PortSettings(), cache)
    dataset = Dataset(tables, rows, inserts and Program(parse_script(inserts, "d.sql"), tables))
    reach = reach_of(
        dataset, target, [Program(parse_script(sql, "q.sql"), tables).compiled(target)]
    )
    # A name with no word in it cannot be looked for.
    return reach and reach.relations - {"", "+"}


@pytest.mark.parametrize("target", [Target.TSQL, Target.ORACLE])
@pytest.mark.parametrize(
    ("sql", "names"),
    [
        ("SELECT id FROM shops", {"shops"}),
        ("INSERT INTO shops (name) VALUES ('a')", {"shops"}),
        ("SELECT id FROM lines", {"lines", "orders", "shops"}),
        ("SELECT id FROM first_sales", {"first_sales", "sales", "orders", "shops"}),
        ("DELETE FROM shops", {"shops", "orders", "lines"}),
        ('SELECT n FROM "odd one"', {"odd one", "queue"}),
    ],
)
def test_what_a_query_reaches(cache, target, sql, names):
    assert reached(cache, target, sql) == names


def test_a_table_is_needed_however_it_gets_rows(cache):
    seeded, rows = f"{SHOP} INSERT INTO spare1 VALUES (1);", [TableRows("spare2", ("id",), [(1,)])]
    found = reached(cache, Target.TSQL, "SELECT 1", seeded, rows, "INSERT INTO spare3 VALUES (1)")
    assert found == {"spare1", "spare2", "spare3"}


@pytest.mark.parametrize(
    ("schema", "target"),
    [
        (SHOP, Target.POSTGRES),
        (SPARE, Target.TSQL),
        (f"{SHOP} DROP TABLE spare1;", Target.TSQL),
    ],
    ids=["the source", "a small schema", "one that drops"],
)
def test_what_is_made_whole(cache, schema, target):
    assert reached(cache, target, "SELECT 1", schema) is None


@pytest.fixture
def sent(monkeypatch):
    statements, respond = [], _SimulatedSession.respond

    def noting(session, sql, *others, **options):
        statements.append(sql)
        return respond(session, sql, *others, **options)

    monkeypatch.setattr(_SimulatedSession, "respond", noting)
    return statements


def test_each_table_is_made_once_when_a_query_needs_it(run_files, sent):
    files = {
        "queries/t/schema.sql": SHOP,
        "queries/t/a.sql": "INSERT INTO shops (name) VALUES ('b')",
        "queries/t/b.sql": "SELECT id FROM first_sales",
        "queries/t/c.sql": "SELECT nextval('shops_id_seq') AS n FROM \"+\"",
        "queries/t/d.sql": "DELETE FROM shops",
        "fixtures/t/one/shops.csv": "id,name\n7,a\n",
        "fixtures/t/two/data.sql": """
            INSERT INTO shops VALUES (1, 'a');
            INSERT INTO orders VALUES (1, 1);
            INSERT INTO lines VALUES (1, 1);
        """,
        "fixtures/t/two/case.toml": 'raises = ["d"]',
    }
    report = run_files(files, "tsql", jobs=1)
    assert [each.status for each in report.results] == [Status.PASS] * 8
    made = [sql.split()[2] for sql in sent if sql.startswith("CREATE TABLE")]
    assert made == ["shops", "[+]", "orders", "lines"]
    assert sum("may not have been run" in note.message for note in report.notes) == 1


def test_a_row_that_a_target_rejects_fails_a_query_that_does_not_read_it(run_files):
    files = {
        "queries/t/schema.sql": SHOP,
        "queries/t/a.sql": "SELECT id FROM spare1",
        "fixtures/t/one/shops.csv": 'id,name\n7,""\n',
    }
    [result] = run_files(files, "oracle", jobs=1).results
    assert result.status is Status.ERROR
    assert "ORA-01400" in result.message


def test_ddl_that_a_target_rejects_fails_just_the_queries_that_need_it(run_files, monkeypatch):
    respond = _SimulatedSession.respond

    def spoiling(session, sql, *others, **options):
        return respond(session, sql.replace("TABLE lines (", "TABLE lines (("), *others, **options)

    monkeypatch.setattr(_SimulatedSession, "respond", spoiling)
    files = {
        "queries/t/schema.sql": SHOP,
        "queries/t/a.sql": "SELECT id FROM shops",
        "queries/t/b.sql": "DELETE FROM shops",
        "queries/t/c.sql": "SELECT shops.id FROM shops LEFT JOIN orders ON shop = shops.id",
        "fixtures/t/one/shops.csv": "id,name\n7,a\n",
    }
    results = run_files(files, "tsql", jobs=1).results
    assert [each.status is Status.PASS for each in results] == [True, False, True]


def test_a_hand_written_port_gets_every_table(run_files, sent):
    files = {
        "queries/t/schema.sql": SHOP,
        "queries/t/a.sql": "SELECT 1 AS n",
        "queries/t/a.tsql.sql": "SELECT count(OBJECT_ID('spa' + 're7')) AS n",
    }
    report = run_files(files, "tsql", jobs=1)
    assert [each.status for each in report.results] == [Status.PASS]
    assert not any("may not have been run" in note.message for note in report.notes)


def test_a_cascade_meets_foreign_keys_in_the_schemas_order_whatever_ran_before(run_files, sent):
    files = {
        "queries/t/schema.sql": f"""{SPARE}
            CREATE TABLE shops (id INT PRIMARY KEY);
            CREATE TABLE orders (shop INT REFERENCES shops ON DELETE CASCADE);
            CREATE TABLE tills (shop INT REFERENCES shops);
        """,
        "queries/t/a.sql": "SELECT shop FROM tills",
        "queries/t/b.sql": "DELETE FROM shops",
    }
    assert {each.status for each in run_files(files, "oracle", jobs=1).results} == {Status.PASS}
    made = [sql.split()[2] for sql in sent if sql.startswith("CREATE TABLE")]
    assert made == ["shops", "tills", "shops", "orders", "tills"]


@pytest.mark.parametrize(
    ("dialect", "view"), [("tsql", "sys.columns"), ("oracle", "user_tab_cols")]
)
def test_a_native_topics_tables_are_described_at_once(run_files, sent, dialect, view):
    files = {
        "sqlparity.toml": f'[topics.t]\nsource = "{dialect}"',
        "queries/t/schema.sql": f"{SPARE} CREATE TABLE shops (name VARCHAR(9), id INT);",
        "queries/t/a.sql": "UPDATE shops SET id = id + 1;",
        "fixtures/t/one/data.sql": "INSERT INTO shops VALUES ('a', 1);",
        "fixtures/t/one/a.shops.expected.csv": "name,id\na,2\n",
    }
    [result] = run_files(files, dialect, jobs=1).results
    assert result.status is Status.PASS
    assert 0 < sum(view in sql for sql in sent) < 5


def test_what_a_trigger_writes_to_an_empty_table_is_seen_and_put_back(run_files):
    files = {
        "queries/t/schema.sql": f"""{SPARE}
            CREATE TABLE log (n INT) PARTITION BY RANGE (n);
            CREATE TABLE log_rest PARTITION OF log DEFAULT;
            CREATE FUNCTION noting() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN INSERT INTO spare2 VALUES (1); INSERT INTO log VALUES (1); RETURN NEW; END $$;
            CREATE TRIGGER noting AFTER INSERT ON spare1 FOR EACH ROW EXECUTE FUNCTION noting();
        """,
        "queries/t/a.sql": "INSERT INTO spare1 VALUES (1)",
        "queries/t/b.sql": "SELECT id FROM spare2 UNION ALL SELECT n FROM log",
    }
    write, read = run_files(files, "postgres", jobs=1).results
    assert set(write.changed_tables) == {"spare1", "spare2", "log"}
    assert (read.status, read.row_count) == (Status.PASS, 0)
