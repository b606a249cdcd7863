import pytest

from sqlparity._compiler.facts import is_nullable
from sqlparity._compiler.trees import group_keys, outputs
from sqlparity._core.errors import EngineError, InvalidSqlError
from sqlparity._core.targets import Target
from tests.support.parity import analysis_of

SETUP = """
CREATE TABLE t (id INT PRIMARY KEY, g INT NOT NULL, n INT, s VARCHAR(9));
CREATE TABLE u (id BIGINT NOT NULL, v INT NOT NULL);
CREATE TABLE w (id NUMERIC(4, 1), z INT);
INSERT INTO t VALUES (1, 1, 7, 'a'), (2, 1, -8, 'b'), (3, 2, NULL, NULL), (4, 2, 2, 'c');
INSERT INTO u VALUES (1, 10), (2, 20), (2, 21), (5, 50);
INSERT INTO w VALUES (2, 1), (5, 2), (6.5, 3);
CREATE VIEW big (key, total) AS SELECT id, sum(v) FROM u GROUP BY id ORDER BY 2;
CREATE VIEW counted AS
WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 150) SELECT n FROM c
"""

QUERIES = [
    "SELECT * FROM t JOIN u USING (id)",
    "SELECT *, t.id, u.* FROM t FULL JOIN u USING (id)",
    "SELECT * FROM t RIGHT JOIN u USING (id) FULL JOIN w USING (id) ORDER BY id, v",
    "SELECT * FROM t NATURAL LEFT JOIN u",
    "SELECT * FROM t NATURAL JOIN (SELECT 1 AS other) o",
    "SELECT t.id, u.id, w.id FROM t, u RIGHT JOIN w ON u.id = w.id",
    "SELECT t.id, z FROM t LEFT JOIN (u JOIN w ON u.id = w.id) ON u.id = t.id",
    "SELECT t.id, z FROM t LEFT JOIN u JOIN w ON u.id = w.id ON u.id = t.id",
    "SELECT j.v, j.id FROM (t JOIN u USING (id)) j",
    "SELECT t.id, v FROM t LEFT JOIN ((VALUES (1), (2)) x (k) JOIN u ON u.id = k) ON k = t.id",
    "SELECT a, b, n FROM t AS x (a, b)",
    "SELECT * FROM (SELECT id, id, g AS id FROM t) q",
    "SELECT * FROM (SELECT 1, 2) p, (VALUES (3, 'a')) q",
    'SELECT id AS "A", g AS a, n AS "a b", s AS "select" FROM t ORDER BY "A" DESC',
    "SELECT g AS id, id AS g FROM t ORDER BY id DESC, g",
    "SELECT -id AS id FROM t ORDER BY id + 0",
    "SELECT id % 2 AS g, count(*) FROM t GROUP BY id % 2, g",
    "SELECT id % 2 AS parity, count(*) FROM t GROUP BY parity ORDER BY 1",
    "SELECT t.id, s, n, count(v) FROM t LEFT JOIN u ON u.id = t.id GROUP BY t.id ORDER BY g, 1",
    "SELECT g, g > 1, sum(id) FROM t GROUP BY ROLLUP (g) ORDER BY g",
    "SELECT (SELECT max(v) FROM u WHERE u.id = t.g) AS m, count(*) FROM t GROUP BY m",
    "SELECT (SELECT count(*) FROM t WHERE id < 3), (SELECT max(t.id) FROM t) FROM t",
    "SELECT id FROM t WHERE EXISTS (SELECT * FROM u WHERE id = g)",
    "SELECT id, d FROM t, LATERAL (SELECT v + n AS d FROM u WHERE u.id = t.id) l",
    "SELECT id, i FROM t, generate_series(1, g) AS i",
    "WITH t AS (SELECT id + 10 AS id FROM t) SELECT id FROM t",
    "WITH c AS (SELECT 1 AS a) SELECT * FROM c, (WITH c AS (SELECT a + 1 AS a FROM c) TABLE c) d",
    "WITH c (x) AS (SELECT id, g FROM t) SELECT x, g FROM c",
    "WITH dual AS (SELECT 1 AS a) SELECT a, (SELECT 2) FROM dual",
    "WITH RECURSIVE a AS (SELECT n FROM b), b (n) AS (VALUES (1) UNION ALL "
    "SELECT n + 1 FROM b WHERE n < 3) SELECT * FROM a",
    "WITH RECURSIVE r (n, m) AS (SELECT 1, 1 UNION ALL SELECT n + 1, nullif(m, 1) FROM r "
    "WHERE n < 3) SELECT m, n FROM r ORDER BY m, n",
    "SELECT id FROM t UNION SELECT id FROM u INTERSECT SELECT id FROM w ORDER BY id DESC",
    "(SELECT id FROM t UNION SELECT id FROM u) INTERSECT SELECT id FROM w",
    "SELECT id FROM t EXCEPT (SELECT id FROM u EXCEPT SELECT 1)",
    "SELECT g FROM t UNION ALL SELECT NULL ORDER BY 1",
    "((SELECT id FROM t) ORDER BY id DESC) LIMIT 2",
    "VALUES (2, 'b'), (1, NULL) ORDER BY column2",
    "SELECT id FROM t ORDER BY id OFFSET 1 ROW FETCH NEXT ROW ONLY",
    "SELECT id FROM t ORDER BY id LIMIT ALL",
    "SELECT sum(n) OVER b, count(*) OVER a FROM t "
    "WINDOW a AS (PARTITION BY g), b AS (a ORDER BY id)",
    "SELECT key, total FROM big WHERE total > 10",
    "SELECT max(n) FROM counted",
    "SELECT 1, 'a', NULL, true, 1::bigint, s::text, CAST(1 AS numeric), DATE '2020-01-02' FROM t",
    "SELECT CASE WHEN n > 0 THEN 1 END, CASE WHEN n > 0 THEN 1 ELSE id END, coalesce(n, 0) FROM t",
    "SELECT trim(s), position('a' IN s), substring(s FROM 1), (id), -id, EXISTS (SELECT 1) FROM t",
    "SELECT (SELECT v FROM u WHERE id = 5), extract(year FROM DATE '2020-01-02'), n + 0.5e0 FROM t",
]


@pytest.mark.parametrize("sql", QUERIES)
def test_names_mean_what_they_do_in_postgres(parity, target, sql):
    parity.check(sql, target, SETUP)


@pytest.mark.parametrize("sql", QUERIES)
def test_columns_are_described_as_postgres_gives_them(parity, sql):
    parity.rows("SELECT 1", Target.POSTGRES, SETUP)
    result = parity.session(Target.POSTGRES).execute(sql)
    analysis = analysis_of(sql, SETUP)
    described = [(column.name, column.type.kind) for column in analysis.shape.columns]
    assert described == [(n, t.kind) for n, t in zip(result.columns, result.types, strict=True)]
    for index, column in enumerate(outputs(analysis.statements[-1].query.tree)):
        assert is_nullable(column) or all(row[index] is not None for row in result.rows)


@pytest.mark.parametrize(
    ("sql", "nullable"),
    [
        ("SELECT t.id, v FROM t JOIN u ON true", [False, False]),
        ("SELECT t.id, v FROM t LEFT JOIN u ON true", [False, True]),
        ("SELECT id, t.id, v FROM t FULL JOIN u USING (id)", [False, True, True]),
        ("SELECT id, g + 1, count(*) FROM t GROUP BY id, ROLLUP (g)", [False, True, False]),
        ("SELECT (SELECT count(*) FROM u), (SELECT v FROM u)", [False, True]),
        ("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) TABLE r", [False]),
    ],
)
def test_nullability_is_no_wider_than_it_must_be(sql, nullable):
    query = analysis_of(sql, SETUP).statements[-1].query.tree
    assert [is_nullable(column) for column in outputs(query)] == nullable


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT id FROM t, u", "ambiguous"),
        ("SELECT t.id FROM t x", "no table 't'"),
        ("SELECT 1 FROM t, t", "named twice"),
        ("SELECT 1 FROM t, u JOIN w ON t.id = w.id", "no table 't'"),
        ("SELECT 1 FROM t, (SELECT t.id) q", "no table 't'"),
        ("SELECT 1 FROM t JOIN u USING (v)", "exactly one column 'v'"),
        ('SELECT "ID" FROM t', "did you mean 'id'"),
        ("SELECT id AS k FROM t WHERE k = 1", "unknown column 'k'"),
        ("SELECT id AS k FROM t ORDER BY k + 1", "unknown column 'k'"),
        ("SELECT id AS k, g AS k FROM t ORDER BY k", "ambiguous"),
        ("SELECT id FROM t ORDER BY 2", "not the position"),
        ("SELECT DISTINCT g FROM t ORDER BY id", "must be an output column"),
        ("SELECT DISTINCT ON (g) id FROM t ORDER BY id", "must start with"),
        ("SELECT n FROM t GROUP BY g", "'n' must be in GROUP BY"),
        ("SELECT n, count(*) FROM t", "'n' must be in GROUP BY"),
        ("SELECT (SELECT n) FROM t GROUP BY g", "'n' must be in GROUP BY"),
        ("SELECT n FROM t GROUP BY ROLLUP (id)", "'n' must be in GROUP BY"),
        ("SELECT 1 FROM t WHERE count(*) > 1", "not allowed in WHERE"),
        ("SELECT count(*) FROM t GROUP BY 1", "not allowed in GROUP BY"),
        ("SELECT sum(max(n)) FROM t", "cannot hold another"),
        ("SELECT 1 FROM t WHERE rank() OVER () = 1", "window function is not allowed"),
        ("SELECT rank() OVER nope FROM t", "unknown window"),
        ("SELECT percentile_cont(0.5) FROM t", "needs a WITHIN GROUP"),
        ("SELECT mode() OVER () FROM t", "needs a WITHIN GROUP"),
        ("SELECT 1 FROM t WHERE n", "boolean"),
        ("SELECT (SELECT id, g FROM t)", "1 column"),
        ("SELECT 1 UNION SELECT 1, 2", "1 and 2 columns"),
        ("SELECT id FROM t UNION SELECT 1 ORDER BY id + 1", "only output names"),
        ("SELECT * FROM t x (a, b, c, d, e)", "5 names"),
        ("VALUES (1), (1, 2)", "same number"),
        ("WITH c AS (SELECT 1), c AS (SELECT 2) SELECT 1", "defined twice"),
        ("WITH c AS (SELECT * FROM c) SELECT 1", "unknown table 'c'"),
        ("WITH RECURSIVE c AS (SELECT * FROM c) SELECT 1", "only after a first SELECT"),
        ("WITH RECURSIVE c (n) AS (SELECT 1 UNION SELECT n + 0.5 FROM c) TABLE c", "cast it"),
        ("SELECT id FROM t LIMIT n", "unknown column 'n'"),
        ("INSERT INTO t (id, nope) VALUES (1, 2)", "no column 'nope'"),
        ("INSERT INTO t (id, g) VALUES (1)", "1 value"),
        ("INSERT INTO t (id, g) VALUES (9, true)", "type integer"),
        ("INSERT INTO u VALUES (1, 2) ON CONFLICT (id) DO NOTHING", "no unique key"),
        ("UPDATE t SET n = 1, n = 2", "given twice"),
        ("UPDATE t SET t.n = 1", "bare name"),
    ],
)
def test_mistakes_are_explained(parity, sql, message):
    parity.rows("SELECT 1", Target.POSTGRES, SETUP)
    with pytest.raises(EngineError):
        parity.session(Target.POSTGRES).execute(sql)
    with pytest.raises(InvalidSqlError, match=message) as caught:
        analysis_of(sql, SETUP)
    assert caught.value.location.column


def test_group_keys_are_listed_from_left_to_right_through_grouping_sets():
    sql = "SELECT count(*) FROM t GROUP BY ROLLUP ((id, g), n + 1), s, GROUPING SETS ((), (g))"
    keys = group_keys(analysis_of(sql, SETUP).statements[0].query.tree)
    assert [key.sql() for key in keys] == ["t.id", "t.g", "t.n + 1", "t.s", "t.g"]
