"""Each run meets its own case's rows and sequence positions, whatever ran before it."""

from contextlib import closing

import pytest

from sqlparity._core.errors import EngineError
from sqlparity._core.results import Status
from sqlparity._core.scripts import SchemaFile
from sqlparity._core.sessions import Limits
from sqlparity._core.targets import PortSettings, Target
from sqlparity._runner.compiling.programs import Program
from sqlparity._runner.compiling.schemas import schema_of
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._runner.workers.engines import started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.model import TableRows
from sqlparity._suite.scripts.reading import parse_script
from tests.support.suites import run_suite

FAMILY = """
CREATE TABLE parents (id SERIAL PRIMARY KEY, n INT);
CREATE TABLE kids (id INT PRIMARY KEY, parent INT REFERENCES parents ON DELETE CASCADE);
CREATE TABLE others (id INT PRIMARY KEY);
CREATE VIEW some_others AS SELECT id FROM others;
"""
PARENTS = TableRows("parents", ("id", "n"), [(7, 0), (3, 0)])
KIDS = TableRows("kids", ("id", "parent"), [(1, 7), (2, 3)])
OTHERS = TableRows("others", ("id",), [(1,), (2,)])
NEW_PARENT = "INSERT INTO parents (n) VALUES (99)"
NEW_KEY = "SELECT id FROM parents WHERE n = 99"


class Bench:
    """One target's session, with a record of what was loaded into it."""

    def __init__(self, workspace, target, monkeypatch):
        self.target, self.loads, self.resets = target, [], 0
        self._cache, self._loaded = workspace.library.cache, workspace.sessions[target]
        session = self._loaded.connect()
        load, reset = session.load, session.reset

        def counted_load(destination, rows):
            self.loads.append(destination.table.lower())
            load(destination, rows)

        def counted_reset():
            self.resets += 1
            reset()

        monkeypatch.setattr(session, "load", counted_load)
        monkeypatch.setattr(session, "reset", counted_reset)

    def dataset(self, sql, *tables, inserts=None):
        schema = schema_of([SchemaFile("schema.sql", sql)], PortSettings(), self._cache)
        return Dataset(schema, tables, inserts and Program(parse_script(inserts, "d.sql"), schema))

    def run(self, dataset, *statements, writes=True):
        with self._loaded.holding(dataset, Limits(), writes) as session:
            self.loads, self.resets, self.work = [], 0, (self.loads, self.resets)
            *_, last = [session.execute(sql) for sql in statements]
        return last and sorted(last.rows)


@pytest.fixture(scope="module")
def workspace():
    options = RunOptions(engines=("postgres", "tsql", "oracle"))
    with started_engines(options) as engines, closing(Workspace(engines, options)) as space:
        yield space


@pytest.fixture(params=Target)
def bench(request, workspace, monkeypatch):
    return Bench(workspace, request.param, monkeypatch)


@pytest.fixture
def source(workspace, monkeypatch):
    return Bench(workspace, Target.POSTGRES, monkeypatch)


@pytest.mark.parametrize(
    ("tables", "inserts", "key"),
    [
        ((), None, 1),
        ((PARENTS,), None, 8),
        ((TableRows("parents", ("n",), [(1,), (2,)]),), None, 3),
        ((PARENTS,), "INSERT INTO parents (n) VALUES (1)", 9),
        ((PARENTS,), "INSERT INTO parents (id, n) VALUES (40, 1)", 41),
        ((TableRows("parents", ("id",), [(-5,)]),), None, 1),
    ],
)
def test_a_sequence_stands_past_the_loaded_keys_before_each_write(bench, tables, inserts, key):
    dataset = bench.dataset(FAMILY, *tables, inserts=inserts)
    assert [bench.run(dataset, NEW_PARENT, NEW_KEY) for _ in range(2)] == [[(key,)]] * 2


def test_a_sequence_moves_back_for_a_case_with_smaller_keys(bench):
    first = bench.dataset(FAMILY, PARENTS)
    second = Dataset(first.schema, [TableRows("parents", ("id",), [(1,)])])
    assert [bench.run(each, NEW_PARENT, NEW_KEY) for each in (first, second)] == [[(8,)], [(2,)]]


def test_a_sequence_keeps_its_step_and_direction(bench):
    identity = "GENERATED ALWAYS AS IDENTITY (START WITH -1 INCREMENT BY -10)"
    dataset = bench.dataset(
        f"CREATE TABLE parents (id INT {identity}, n INT)",
        TableRows("parents", ("id",), [(-4,), (-30,)]),
    )
    assert bench.run(dataset, NEW_PARENT, NEW_PARENT, NEW_KEY) == [(-50,), (-40,)]


def test_a_generated_column_is_worked_out_whatever_its_file_says(bench):
    dataset = bench.dataset(
        "CREATE TABLE t (a INT, twice INT GENERATED ALWAYS AS (a * 2) STORED)",
        TableRows("t", ("twice", "a"), [(0, 4)]),
    )
    assert bench.run(dataset, "SELECT a, twice FROM t") == [(4, 8)]
    assert dataset.written_rows(dataset.schema.outline.tables[0]) is None


def test_only_what_a_write_reached_is_loaded_again(bench):
    dataset = bench.dataset(FAMILY, PARENTS, KIDS, OTHERS)
    assert bench.run(dataset, "DELETE FROM parents WHERE id = 7", "SELECT id FROM kids") == [(2,)]
    assert bench.run(dataset, "SELECT id FROM kids") == [(1,), (2,)]
    assert bench.work == (["parents", "kids"], 0)
    bench.run(dataset, "SELECT id FROM others")
    assert bench.work == ([], 0)


def test_a_large_table_stays_while_its_parent_is_loaded_again_and_keeps_its_foreign_key(bench):
    kids = TableRows("kids", ("id", "parent"), [(n, 7) for n in range(1200)])
    dataset = bench.dataset(FAMILY.replace("ON DELETE CASCADE", ""), PARENTS, kids)
    bench.run(dataset, "UPDATE parents SET n = 5")
    assert bench.run(dataset, "SELECT SUM(n), (SELECT COUNT(*) FROM kids) FROM parents") == [
        (0, 1200)
    ]
    assert bench.work == (["parents"], 0)
    with pytest.raises(EngineError):
        bench.run(dataset, "INSERT INTO kids (id, parent) VALUES (-1, 55)")
    bench.run(dataset, "DELETE FROM kids WHERE id = 1")
    assert bench.run(dataset, "SELECT COUNT(*) FROM kids") == [(1200,)]
    assert bench.work == (["kids"], 0)


def test_what_a_run_defines_is_gone_for_the_next(bench):
    dataset = bench.dataset(FAMILY, OTHERS)
    for _ in range(2):
        bench.run(dataset, "CREATE TABLE more (a INT)", "DROP VIEW some_others")
    assert bench.run(dataset, "SELECT id FROM some_others") == [(1,), (2,)]


SESSION_STATE = """
SELECT current_setting('TimeZone'), current_setting('array_nulls'),
       current_setting('transaction_read_only'), (SELECT count(*) FROM pg_prepared_statements)
"""


@pytest.mark.parametrize(
    "statement",
    [
        "SET TIME ZONE 'Asia/Tokyo'",
        "SET \"TimeZone\" = 'Asia/Tokyo'",
        "SET array_nulls = off",
        "SET default_transaction_read_only = on",
        "PREPARE one AS SELECT 1",
    ],
)
def test_what_a_run_sets_is_gone_for_the_next(source, statement):
    dataset, usual = source.dataset(FAMILY), [("UTC", "on", "off", 0)]
    assert source.run(dataset, statement, SESSION_STATE) != usual
    assert source.run(dataset, SESSION_STATE) == usual


def test_what_a_schemas_own_function_sets_is_gone_for_the_next_run(tmp_path):
    files = {
        "queries/zones/schema.sql": """CREATE TABLE t (id INT);
            CREATE FUNCTION move() RETURNS int LANGUAGE plpgsql AS $$
            BEGIN SET TIME ZONE 'Asia/Tokyo'; RETURN 1; END $$;""",
        "queries/zones/a.sql": "SELECT move() AS n",
        "queries/zones/b.sql": "SELECT CAST(TIMESTAMPTZ '2024-01-01 23:00Z' AS date) AS day",
        "fixtures/zones/one/b.expected.csv": "day\n2024-01-01\n",
    }
    report = run_suite(tmp_path, files, "postgres", jobs=1)
    assert [result.status for result in report.results] == [Status.PASS] * 2


def test_foreign_keys_in_a_cycle_are_loaded_and_still_hold(bench):
    schema = """
        CREATE TABLE stores (id INT PRIMARY KEY, manager INT NOT NULL);
        CREATE TABLE staff (id INT PRIMARY KEY, store INT NOT NULL REFERENCES stores,
                            boss INT REFERENCES staff);
        ALTER TABLE stores ADD FOREIGN KEY (manager) REFERENCES staff;
    """
    staff = TableRows(
        "staff", ("id", "store", "boss"), [(n, 1, min(n + 1, 299)) for n in range(300)]
    )
    dataset = bench.dataset(schema, TableRows("stores", ("id", "manager"), [(1, 2)]), staff)
    with pytest.raises(EngineError):
        bench.run(dataset, "UPDATE staff SET boss = 3", "UPDATE stores SET manager = 500")
    assert bench.run(dataset, "SELECT MAX(boss) FROM staff") == [(299,)]
    assert bench.work[1] == 0
    orphan = TableRows("stores", ("id", "manager"), [(1, 500)], "stores.csv")
    with pytest.raises(EngineError, match=r"stores\.csv"):
        bench.run(Dataset(dataset.schema, [orphan, staff]), "SELECT id FROM stores")


def test_a_write_through_a_view_and_an_open_transaction_are_undone(source):
    dataset = source.dataset(FAMILY, OTHERS)
    source.run(dataset, "DELETE FROM some_others WHERE id = 1", "BEGIN", "DELETE FROM others")
    assert source.run(dataset, "SELECT id FROM others") == [(1,), (2,)]


def test_a_rejected_row_leaves_nothing_behind_and_costs_no_new_schema(bench):
    good = bench.dataset(FAMILY, PARENTS)
    bench.run(good, "SELECT id FROM parents")
    with pytest.raises(EngineError):
        twice = TableRows("others", ("id",), [(1,), (1,)])
        bench.run(Dataset(good.schema, [PARENTS, KIDS, twice]), "SELECT id FROM others")
    counts = "SELECT COUNT(*) FROM kids UNION ALL SELECT COUNT(*) FROM others"
    assert (bench.run(good, counts), bench.work[1]) == ([(0,), (0,)], 0)


def test_a_sequence_of_its_own_is_put_back(bench):
    dataset = bench.dataset("CREATE SEQUENCE s START 5; CREATE TABLE t (n BIGINT)")
    draw = Program(parse_script("INSERT INTO t VALUES (nextval('s'))", "q.sql"), dataset.schema)
    port = [statement.text for statement in draw.compiled(bench.target).steps]
    assert [bench.run(dataset, *port, "SELECT n FROM t") for _ in range(2)] == [[(5,)]] * 2
    assert bench.work[1] == 0


AUDITED = """
CREATE TABLE log (id SERIAL PRIMARY KEY, n INT);
CREATE TABLE parents (id SERIAL PRIMARY KEY, n INT) PARTITION BY RANGE (id);
CREATE TABLE all_parents PARTITION OF parents DEFAULT;
INSERT INTO parents VALUES (20, 1);
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql
  AS $$ BEGIN EXECUTE 'INSERT INTO l' || 'og (n) VALUES (1)'; RETURN NULL; END $$;
CREATE TRIGGER audit AFTER INSERT OR DELETE ON parents FOR EACH ROW EXECUTE FUNCTION audit();
CREATE RULE keep AS ON DELETE TO log DO INSTEAD NOTHING;
"""


def test_the_schemas_rows_come_before_the_cases_on_every_target(bench):
    dataset = bench.dataset(AUDITED, PARENTS)
    for _ in range(2):
        keys = bench.run(dataset, NEW_PARENT, "SELECT id FROM parents")
        assert keys == [(3,), (7,), (20,), (21,)]


def test_loading_fires_no_trigger_or_rule_and_what_a_trigger_wrote_is_put_back(source):
    dataset = source.dataset(AUDITED, PARENTS)
    for _ in range(2):
        assert source.run(dataset, NEW_PARENT, "DELETE FROM log", "SELECT id FROM log") == [(1,)]
    assert source.work == (["parents", "parents"], 0)


ONLY_POSTGRES_LOADS = {
    "json": ("", "INSERT INTO t (doc) VALUES (jsonb_build_object('a', 1))", 2),
    "setval": ("", "INSERT INTO t DEFAULT VALUES; SELECT setval('t_id_seq', 40)", 41),
    "random": ("", "INSERT INTO t (n) VALUES (random() * 1e9)", 2),
    "schema": ("INSERT INTO t (doc) VALUES (jsonb_build_object('a', 1));", "", 2),
    "random schema": ("INSERT INTO t (n) VALUES (random() * 1e9);", "", 2),
}


@pytest.mark.parametrize("name", ONLY_POSTGRES_LOADS)
def test_rows_that_only_postgres_can_make_are_copied_to_every_target(tmp_path, name):
    in_schema, in_case, key = ONLY_POSTGRES_LOADS[name]
    files = {
        "queries/t/schema.sql": f"CREATE TABLE t (id SERIAL, n INT, doc JSONB); {in_schema}",
        "queries/t/add.sql": "INSERT INTO t (n) VALUES (0); SELECT max(id) AS id FROM t",
        "queries/t/listing.sql": "SELECT id, n, doc FROM t",
        "fixtures/t/c/add.expected.csv": f"id\n{key}",
    }
    files |= {"fixtures/t/c/data.sql": in_case} if in_case else {}
    results = run_suite(tmp_path, files, *Target).results
    assert [(r.status, r.row_count) for r in results] == [("pass", 1)] * 6, results


def test_so_are_rows_that_take_a_default_which_a_target_lacks(tmp_path):
    files = {
        "queries/t/schema.sql": "CREATE TABLE t (id INT, code TEXT NOT NULL DEFAULT md5('x'))",
        "queries/t/listing.sql": "SELECT id, code FROM t",
        "fixtures/t/c/t.csv": "id\n1\n",
    }
    results = run_suite(tmp_path, files, *Target).results
    assert [(r.status, r.row_count) for r in results] == [("pass", 1)] * 3, results


@pytest.mark.parametrize("count", [9, 60_000])
def test_a_row_of_a_file_that_postgres_rejects_is_named_by_its_key(tmp_path, count):
    rows = "".join(f"{n},a name of some length\n" for n in [*range(count), 7])
    files = {
        "queries/a/schema.sql": "CREATE TABLE t (id INT PRIMARY KEY, name TEXT)",
        "queries/a/q.sql": "SELECT count(*) FROM t",
        "fixtures/a/all/t.csv": f"id,name\n{rows}",
    }
    [result] = run_suite(tmp_path, files, "postgres").results
    assert result.status is Status.ERROR
    assert "t.csv" in result.message and result.message.count("Key (id)=(7)") == 1
