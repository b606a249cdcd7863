"""Oracle's own clauses and writes give the rows that the simulator gives."""

import pytest

from sqlparity._core.types import Kind, SqlType

INT = SqlType(Kind.INT)
SCHEMA = """
CREATE TABLE crews (id NUMBER(4) PRIMARY KEY, name VARCHAR2(10) NOT NULL, port VARCHAR2(10));
CREATE TABLE hands (
  id NUMBER(4) PRIMARY KEY, name VARCHAR2(10), boss NUMBER(4), crew NUMBER(4), pay NUMBER(6,2)
);
CREATE TABLE hops (a NUMBER(2), b NUMBER(2));
CREATE TABLE stock (id NUMBER(4) PRIMARY KEY, qty NUMBER(4), note VARCHAR2(5) DEFAULT 'new');
CREATE TABLE notes (id NUMBER(4), text VARCHAR2(10) DEFAULT ON NULL 'none');
CREATE TABLE watched (id NUMBER(4));
CREATE VIEW low_stock AS SELECT id AS item, qty FROM stock WHERE qty < 10;
INSERT ALL
  INTO crews VALUES (1, 'deck', 'Hull') INTO crews VALUES (2, 'galley', NULL)
  INTO crews VALUES (3, 'engine', 'Leith')
SELECT * FROM dual;
INSERT ALL
  INTO hands VALUES (1, 'Ysolde', NULL, 1, 90) INTO hands VALUES (2, 'Tam', 1, 1, 50.5)
  INTO hands VALUES (3, 'Bea', 1, 2, 50.5) INTO hands VALUES (4, 'Ode', 2, NULL, 20)
  INTO hands VALUES (5, NULL, 3, 2, NULL) INTO hands VALUES (6, 'Ash', 2, 1, 31)
SELECT * FROM dual;
INSERT ALL INTO hops VALUES (1, 2) INTO hops VALUES (2, 3) INTO hops VALUES (3, 1)
  INTO hops VALUES (3, 4) SELECT * FROM dual;
CREATE TRIGGER on_watched BEFORE DELETE ON watched BEGIN NULL; END;
/
"""
FRESH = """
DELETE FROM notes;
DELETE FROM stock;
INSERT INTO stock (id, qty) SELECT id, id * 4 FROM hands WHERE id < 5;
"""
TREE = "START WITH boss IS NULL CONNECT BY PRIOR id = boss"
BY_PAY = "(SELECT name FROM hands WHERE pay > 0 ORDER BY pay DESC, id)"


@pytest.fixture
def pair(oracle_pair):
    return oracle_pair.using(SCHEMA)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM dual",
        "SELECT c.id, d.dummy FROM crews c, dual d",
        "SELECT * FROM hands h, crews c WHERE h.crew(+) = c.id AND h.pay(+) > 50",
        "SELECT c.id, h.id FROM crews c, hands h WHERE crew(+) = c.id AND pay > 50",
        "SELECT c.id FROM crews c, hands h WHERE h.crew(+) = c.id AND h.id IS NULL",
        "SELECT h.id, b.name, c.port || '!' FROM crews c, hands b, hands h"
        " WHERE c.id(+) = b.crew AND b.id(+) = h.boss",
        "SELECT h.id, c.id, x.a FROM hands h, hops x, crews c"
        " WHERE c.id(+) = h.crew AND c.id(+) = x.a AND x.b = h.id",
        "SELECT COUNT(*) FROM hands WHERE ROWNUM <= 4",
        "SELECT COUNT(*), MAX(ROWNUM) FROM hands h, crews c WHERE c.id = h.crew AND ROWNUM < 3.5",
        "SELECT id FROM hands WHERE ROWNUM > 1",
        "SELECT id FROM hands WHERE ROWNUM = 2",
        "SELECT id FROM hands WHERE ROWNUM BETWEEN 2 AND 4",
        "SELECT id FROM hands WHERE ROWNUM >= 1",
        "SELECT c.id FROM crews c WHERE EXISTS"
        " (SELECT 1 FROM hands WHERE crew = c.id AND ROWNUM = 1)",
        f"SELECT CEIL(ROWNUM / 2), MIN(name) FROM {BY_PAY} GROUP BY CEIL(ROWNUM / 2)",
        "SELECT id FROM hands MINUS SELECT boss FROM hands",
        "SELECT id FROM hands ORDER BY pay DESC NULLS LAST FETCH FIRST 2 ROWS WITH TIES",
        "SELECT MAX(COUNT(*)), AVG(SUM(pay)) + 1 FROM hands GROUP BY crew",
        "SELECT MAX(crew) KEEP (DENSE_RANK LAST ORDER BY COUNT(*)), COUNT(DISTINCT COUNT(*)),"
        " LISTAGG(SUM(id), '/') WITHIN GROUP (ORDER BY crew) FROM hands GROUP BY crew",
        "SELECT id FROM hands WHERE id = 2 FOR UPDATE",
        "SELECT LEVEL, ROWNUM * 2 FROM dual CONNECT BY LEVEL <= 3",
        "SELECT LEVEL FROM dual CONNECT BY LEVEL < 0",
        "SELECT * FROM TABLE(sys.odcivarchar2list('a', '', 0.5)) WHERE LNNVL(column_value = 'a ')",
        "SELECT c.id, n.column_value FROM crews c, TABLE(CAST(MULTISET("
        "SELECT LEVEL FROM dual CONNECT BY LEVEL <= c.id) AS sys.odcinumberlist)) n",
        "SELECT LEVEL FROM dual WHERE LEVEL > 1 CONNECT BY LEVEL <= (SELECT MAX(id) FROM crews)",
        "SELECT SUBSTR('abc', LEVEL, 1) FROM dual CONNECT BY SUBSTR('abc', LEVEL, 1) IS NOT NULL",
        "SELECT id, LEVEL FROM crews"
        " CONNECT BY LEVEL <= id AND PRIOR id = id AND PRIOR SYS_GUID() IS NOT NULL",
        f"SELECT id, SYS_CONNECT_BY_PATH(name, '/') FROM hands WHERE id <> 2 {TREE}",
        f"SELECT id, PRIOR name, CONNECT_BY_ROOT name, CONNECT_BY_ISLEAF FROM hands {TREE}",
        f"SELECT id, CONNECT_BY_ISLEAF FROM hands {TREE} AND LEVEL <= 2",
        f"SELECT LEVEL, COUNT(*), SUM(pay) FROM hands {TREE} GROUP BY LEVEL",
        "SELECT * FROM hands START WITH id = 4 CONNECT BY id = PRIOR boss",
        "SELECT CONNECT_BY_ROOT id, id FROM hands CONNECT BY PRIOR id = boss",
        "SELECT h.id, c.name, LEVEL FROM hands h JOIN crews c ON c.id = h.crew WHERE c.id = 2"
        " START WITH h.boss IS NULL CONNECT BY PRIOR h.id = h.boss",
        "SELECT a, b, LEVEL, CONNECT_BY_ISLEAF FROM hops"
        " START WITH a = 1 CONNECT BY NOCYCLE PRIOR b = a",
        "SELECT a, b FROM hops START WITH a = 1 CONNECT BY NOCYCLE PRIOR b = a AND PRIOR a <> b",
        "SELECT name FROM crews CONNECT BY NOCYCLE PRIOR name > name OR PRIOR port = 'Hull'",
        "ALTER SESSION SET NLS_DATE_FORMAT = 'YYYY/MM';\nSELECT TO_CHAR(SYSDATE) FROM dual",
        "SELECT t.id, (SELECT SUM(pay) FROM hands START WITH id = t.id"
        " CONNECT BY PRIOR id = boss) FROM hands t",
        "SELECT * FROM (SELECT boss, crew, pay FROM hands)"
        " PIVOT (SUM(pay) AS paid, COUNT(*) AS n FOR crew IN (1 AS deck, 2))",
        """SELECT "'Tam'", id FROM hands PIVOT (MAX(pay) FOR name IN ('Tam'))""",
        "SELECT * FROM crews UNPIVOT (said FOR what IN (name, port AS 'home'))",
        "SELECT * FROM hands UNPIVOT INCLUDE NULLS (n FOR what IN (boss, crew))",
    ],
)
def test_a_query_gives_the_same_rows(pair, query):
    pair.same(query)


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT * FROM {BY_PAY} WHERE ROWNUM <= 3",
        f"SELECT ROWNUM, name FROM {BY_PAY} WHERE name <> 'Tam' AND 3 > ROWNUM",
        f"SELECT name FROM {BY_PAY} WHERE ROWNUM <= 3 ORDER BY name",
        f"SELECT * FROM (SELECT a.*, ROWNUM rn FROM {BY_PAY} a WHERE ROWNUM <= 4)"
        " WHERE rn > 2 ORDER BY rn",
        "SELECT id FROM hands ORDER BY id OFFSET 1.9 ROWS FETCH NEXT 2.9 ROWS ONLY",
        "SELECT id FROM hands ORDER BY id FETCH FIRST 20 PERCENT ROWS ONLY",
        f"SELECT LPAD(' ', LEVEL) || id FROM hands {TREE} ORDER SIBLINGS BY name",
        f"SELECT id, pay FROM hands {TREE} ORDER SIBLINGS BY pay DESC, id",
    ],
)
def test_a_query_gives_the_same_rows_in_order(pair, query):
    assert pair.same(query, ordered=True)


@pytest.mark.parametrize("number", [None, -1, 0, 2])
@pytest.mark.parametrize(
    "query",
    [
        f"SELECT * FROM {BY_PAY} WHERE ROWNUM < :param_n",
        "SELECT LEVEL FROM dual CONNECT BY LEVEL <= :param_n",
        "SELECT id FROM hands ORDER BY id FETCH FIRST :param_n ROWS ONLY",
        "SELECT id FROM hands ORDER BY id OFFSET :param_n ROWS",
    ],
)
def test_a_limit_may_be_any_number_or_null(pair, query, number):
    pair.same(query, ordered=True, n=(INT, number))


def test_the_joins_of_where_come_before_a_hierarchy_and_its_filters_after(pair):
    rows = pair.rows(
        "SELECT h.id, LEVEL lv FROM hands h, crews c WHERE c.id = h.crew AND c.id = 1 AND h.id > 1"
        " START WITH h.boss IS NULL CONNECT BY PRIOR h.id = h.boss ORDER BY lv"
    )
    assert rows == [(2, 2), (6, 3)]


def test_a_hierarchy_with_no_order_has_each_parent_above_its_own_children(pair):
    rows = pair.rows(f"SELECT id, boss, LEVEL FROM hands {TREE}")
    path = []
    for key, boss, level in rows:
        path[int(level) - 1 :] = [key]
        assert [None, *path][-2] == boss
    assert len(rows) == 6


@pytest.mark.parametrize(
    "write",
    [
        "INSERT INTO stock VALUES (9, 2.6, DEFAULT)",
        "INSERT INTO notes SELECT id, name FROM hands",
        "UPDATE stock s SET qty = (SELECT pay FROM hands h WHERE h.id = s.id + 2)",
        "UPDATE stock s SET (qty, note) = (SELECT NULL, port FROM crews WHERE id = s.id)",
        "UPDATE (SELECT s.qty, h.pay FROM stock s JOIN hands h ON h.id = s.id) SET qty = pay",
        "UPDATE low_stock SET qty = qty + item",
        "DELETE low_stock WHERE item > 1",
        "DELETE FROM stock WHERE qty = 8 AND ROWNUM <= 1",
        "INSERT INTO notes SELECT crew, 'x' FROM hands;\n"
        "DELETE FROM notes WHERE ROWID NOT IN (SELECT MIN(ROWID) FROM notes GROUP BY id)",
        "INSERT INTO notes SELECT crew, 'x' FROM hands;\n"
        "DELETE FROM notes a WHERE a.ROWID > (SELECT MIN(b.ROWID) FROM notes b WHERE b.id = a.id)",
        "MERGE INTO stock s USING hands h ON (h.id = s.id)"
        " WHEN MATCHED THEN UPDATE SET s.qty = s.qty + h.pay WHERE h.id > 1 DELETE WHERE qty = 59"
        " WHEN NOT MATCHED THEN INSERT (s.id, qty) VALUES (h.id, pay) WHERE pay > 0",
        "MERGE INTO stock USING dual ON (id = 7) WHEN NOT MATCHED THEN INSERT (id) VALUES (7)",
        "INSERT ALL WHEN pay > 30 THEN INTO notes VALUES (id, name)"
        " WHEN pay > 60 THEN INTO stock (id) VALUES (id + 10)"
        " ELSE INTO notes (id) VALUES (-id) SELECT id, name, pay FROM hands",
        "INSERT ALL INTO notes VALUES (1, 2) INTO notes VALUES (2, 'x') SELECT 1 FROM dual",
        "INSERT FIRST WHEN id > 4 THEN INTO notes WHEN id > 2 THEN INTO notes VALUES (0, name)"
        " SELECT id, name FROM hands",
        "DELETE FROM stock WHERE ROWID IN (SELECT ROWID FROM stock WHERE qty = 8 AND ROWNUM < 9)",
        "DECLARE\n n NUMBER(2) := 2.4; who hands.name%TYPE; strict CONSTANT PLS_INTEGER := 7;"
        " id NUMBER;\nBEGIN\n SELECT name, pay INTO who, id FROM hands WHERE id = n;\n"
        " n := n + strict / 2;\n UPDATE stock SET qty = n WHERE id > 2 AND ROWNUM <= n;\n"
        " INSERT INTO notes VALUES (id, who || '$$') RETURNING id + 1 INTO n;\n"
        " INSERT INTO notes (id) VALUES (n);\n DBMS_OUTPUT.PUT_LINE(n);\n COMMIT;\nEND;\n/\n"
        "COMMIT",
        "CREATE TABLE kept AS SELECT id, name FROM crews;\nUPDATE kept SET id = -id;\n"
        "INSERT INTO notes SELECT * FROM kept;\nDROP TABLE kept",
        "BEGIN\n UPDATE stock SET qty = 0;\n SAVEPOINT s;\n DELETE FROM stock;\n"
        " ROLLBACK TO s;\n COMMIT;\nEND;\n/\nTRUNCATE TABLE notes",
    ],
)
def test_a_write_leaves_the_same_rows(pair, write):
    pair.same(f"{FRESH}{write};\nSELECT * FROM stock;\nSELECT * FROM notes;")


def test_an_update_numbers_the_rows_that_it_picks(pair):
    script = f"{FRESH}UPDATE stock s SET qty = ROWNUM WHERE s.id > 1;\nSELECT qty FROM stock;"
    assert sorted(pair.rows(script)) == [(1,), (2,), (3,), (4,)]


@pytest.mark.parametrize("test", ["id = 0", "id > 0"])
def test_a_variable_takes_its_value_from_just_one_row(pair, test):
    pair.both_raise(f"DECLARE n NUMBER; BEGIN SELECT id INTO n FROM hands WHERE {test}; END;\n/")


def test_a_rollback_undoes_all_since_the_last_commit(pair):
    script = f"{FRESH}COMMIT;\nDELETE FROM stock;\nROLLBACK;\nSELECT COUNT(*) FROM stock;"
    assert pair.rows(script) == [(4,)]


def test_leaving_the_client_with_a_rollback_undoes_the_script(pair):
    made = pair.translate("DELETE FROM stock;\nEXIT ROLLBACK")
    assert [each.text for each in made.statements] == ["BEGIN", "DELETE FROM stock", "ROLLBACK"]


@pytest.mark.parametrize(("column", "is_named"), [("name", True), ("id", False)])
def test_a_path_of_text_is_assumed_not_to_hold_its_separator(pair, column, is_named):
    made = pair.translate(f"SELECT SYS_CONNECT_BY_PATH({column}, '/') FROM hands {TREE}")
    assert ("plain paths" in [each.name for each in made.assumptions]) is is_named


def test_a_loop_in_a_hierarchy_is_an_error(pair):
    pair.both_raise("SELECT a FROM hops START WITH a = 1 CONNECT BY PRIOR b = a")


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("DELETE FROM watched", "trigger 'ON_WATCHED'"),
        ("SELECT id FROM hands WHERE ROWNUM < id", "compared with a fixed number"),
        ("SELECT id FROM hands WHERE ROWNUM < 2 OR id = 3", "compared with a fixed number"),
        ("SELECT * FROM crews UNPIVOT (a FOR b IN ('name'))", "UNPIVOT takes columns"),
        ("SELECT ROWID FROM hands", "ROWID is translated only"),
        ("BEGIN IF 1 = 1 THEN NULL; END IF; END;\n/", "IF is not translated"),
        ("DECLARE n NUMBER; BEGIN COMMIT; n := 1; END;\n/", "ending a transaction amid"),
        ("DECLARE n NUMBER := :param_n; BEGIN NULL; END;\n/", "binds no parameter"),
        ("DECLARE h hands%ROWTYPE; BEGIN NULL; END;\n/", "a variable of this type"),
        ("BEGIN tidy_up(1); END;\n/", "procedure 'tidy_up'"),
        ("BEGIN NULL; EXCEPTION WHEN OTHERS THEN NULL; END;\n/", "a handler of errors"),
    ],
)
def test_what_has_no_translation_is_refused_by_name(pair, script, says):
    assert says in pair.refusal(script)


@pytest.mark.parametrize("manner", ["NOWAIT", "SKIP LOCKED"])
def test_a_lock_that_does_not_wait_stays_one(pair, manner):
    query = f"SELECT id FROM hands FOR UPDATE {manner}"
    pair.same(query)
    assert f"FOR UPDATE {manner};" in pair.translate(query).text
