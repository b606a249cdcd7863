"""Standard SELECT, which both dialects share."""

import pytest

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator import breaches
from sqlparity._translator.breaches import is_broken
from sqlparity._translator.common.assumptions import AssumptionKind

ROWS = """
INSERT INTO sheds VALUES (1, 'North', 40);
INSERT INTO sheds VALUES (2, 'south', NULL);
INSERT INTO sheds VALUES (3, 'West', 10);
INSERT INTO tools VALUES (10, 1, NULL, 'rake', 4.50, 2);
INSERT INTO tools VALUES (11, 1, 10, 'Rake', 6.25, NULL);
INSERT INTO tools VALUES (12, 2, 10, 'axe', NULL, 1);
INSERT INTO tools VALUES (13, NULL, 12, 'Hoe', 3.00, 2);
INSERT INTO tools VALUES (14, 2, NULL, NULL, 9.75, 5);
"""
SCHEMA = f"""
CREATE TABLE sheds (shed int PRIMARY KEY, label varchar(10) NOT NULL, area int);
CREATE TABLE tools (
  tool int PRIMARY KEY, shed int, part_of int, kind varchar(10), price decimal(6,2), qty smallint
);
{ROWS}"""

SORTED = [
    "SELECT tool FROM tools ORDER BY price",
    "SELECT tool FROM tools ORDER BY price DESC",
    "SELECT tool, qty FROM tools ORDER BY 2, 1 DESC",
    "SELECT tool AS price, price AS tool FROM tools ORDER BY tool",
    "SELECT -tool AS price FROM tools t ORDER BY t.price",
    "SELECT CAST(-tool AS decimal(5,1)), qty FROM tools ORDER BY tool",
    "SELECT tool, CAST(tool AS varchar(5)) FROM tools ORDER BY tool DESC",
    "SELECT -tool AS tool FROM tools t ORDER BY CAST(t.tool AS int)",
    "SELECT tool FROM tools ORDER BY kind, tool",
    "SELECT s.shed, t.tool FROM sheds s LEFT JOIN tools t ON t.shed = s.shed ORDER BY t.tool",
    "SELECT s.shed, t.tool FROM sheds s RIGHT JOIN tools t ON t.shed = s.shed ORDER BY s.shed, 2",
    "SELECT s.shed, t.tool FROM sheds s FULL JOIN tools t ON t.shed = s.shed ORDER BY 1, 2",
    "SELECT s.shed, p.tool FROM sheds s LEFT JOIN (tools t JOIN tools p ON p.tool = t.part_of)"
    " ON t.shed = s.shed ORDER BY p.tool, s.shed",
    "SELECT s.shed, x.tool FROM sheds s"
    " OUTER APPLY (SELECT tool FROM tools t WHERE t.shed = s.shed) x ORDER BY x.tool",
    "SELECT shed, count(*) FROM sheds GROUP BY ROLLUP (shed) ORDER BY shed",
    "SELECT shed + 1, count(*) FROM sheds GROUP BY CUBE (shed + 1) ORDER BY shed + 1",
    "SELECT shed, qty, grouping(qty), count(*) FROM tools"
    " GROUP BY GROUPING SETS ((shed, qty), (shed), ()) ORDER BY 4, 1, 2, 3",
    "SELECT DISTINCT t.qty FROM tools t ORDER BY t.qty DESC",
    "SELECT DISTINCT qty * 2 FROM tools ORDER BY qty * 2",
    "SELECT shed FROM sheds UNION SELECT qty FROM tools ORDER BY shed",
    "SELECT label FROM sheds UNION ALL SELECT 'east' FROM sheds ORDER BY 1 DESC",
    "SELECT shed, (SELECT max(tool) FROM tools WHERE shed = s.shed) m FROM sheds s ORDER BY m",
    "SELECT tool FROM tools ORDER BY qty, tool OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY",
    "SELECT tool, row_number() OVER (PARTITION BY shed ORDER BY price) FROM tools ORDER BY 1",
    "SELECT tool, lag(price, 1, 0) OVER (ORDER BY tool), ntile(2) OVER (ORDER BY qty, tool),"
    " last_value(kind) OVER (ORDER BY tool ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)"
    " FROM tools ORDER BY 1",
]
UNSORTED = [
    "SELECT s.shed, tool FROM sheds s FULL JOIN tools t ON area > 10 * qty OR t.shed = s.shed + 2",
    "SELECT s.shed, tool FROM sheds s FULL JOIN tools t ON t.qty = 2",
    "SELECT area FROM (sheds s JOIN tools t ON t.shed = s.shed) JOIN tools p ON p.tool = t.part_of",
    "SELECT * FROM sheds, tools WHERE sheds.shed = tools.shed",
    "SELECT t.*, label FROM tools t JOIN sheds s ON s.shed = t.shed AND area > 20",
    "SELECT * FROM (SELECT shed, count(*) n FROM tools GROUP BY shed HAVING count(*) > 1) g",
    "SELECT label FROM sheds s WHERE NOT EXISTS (SELECT * FROM tools WHERE shed = s.shed)",
    "SELECT tool FROM tools WHERE shed NOT IN (SELECT part_of FROM tools)",
    "SELECT tool FROM tools WHERE kind IN (SELECT DISTINCT kind FROM tools WHERE tool = 10)",
    "SELECT tool FROM tools WHERE price >= ALL (SELECT price FROM tools WHERE shed = 1)",
    "SELECT tool FROM tools WHERE NOT (qty = 2 OR price > 5) OR qty NOT BETWEEN 1 AND 2",
    "SELECT tool FROM tools WHERE kind BETWEEN 'b' AND 'rake' AND (qty IS NULL OR qty = 2)",
    "SELECT CASE kind WHEN 'rake' THEN price WHEN 'axe' THEN 1 END, NULLIF(qty, 2.0),"
    " COALESCE(price, qty, 0) FROM tools",
    "SELECT count(DISTINCT kind), count(kind), min(kind), max(price) FROM tools",
    "SELECT count(*) FROM (SELECT DISTINCT kind FROM tools) k",
    "SELECT count(*) FROM (SELECT 'a' x FROM sheds UNION SELECT 'A' FROM sheds) k",
    "SELECT NULL FROM sheds UNION ALL SELECT NULL FROM sheds UNION ALL SELECT area FROM sheds",
    "SELECT DISTINCT NULL FROM sheds UNION ALL SELECT area FROM sheds",
    "SELECT shed FROM sheds UNION SELECT qty FROM tools INTERSECT SELECT shed FROM tools",
    "SELECT qty FROM tools UNION ALL (SELECT shed FROM sheds UNION SELECT price FROM tools)",
    "SELECT shed FROM sheds s WHERE EXISTS"
    " (SELECT * FROM tools t WHERE t.shed = s.shed GROUP BY qty HAVING count(*) > 0)",
    "SELECT * FROM (SELECT CASE WHEN qty = 2 THEN 'a' ELSE 'b' END k FROM tools) q GROUP BY k",
    "SELECT (SELECT count(*) FROM tools WHERE qty < xmax) FROM (SELECT shed xmax FROM sheds) q",
    "SELECT shed, sum(count(*)) OVER (), max(qty) FROM tools GROUP BY shed",
    "SELECT (SELECT * FROM (SELECT max(qty) m FROM tools) t) AS most FROM sheds",
    "SELECT shed FROM sheds WHERE EXISTS (SELECT t.* FROM tools t GROUP BY qty)",
    "WITH a (x, y) AS (SELECT shed, area FROM sheds), b AS (SELECT x FROM a WHERE y > 5)"
    " SELECT * FROM a JOIN b ON a.x = b.x",
    "WITH up (tool, lvl) AS (SELECT tool, 0 FROM tools WHERE part_of IS NULL UNION ALL"
    " SELECT t.tool, lvl + 1 FROM tools t JOIN up ON t.part_of = up.tool) SELECT * FROM up",
]


@pytest.fixture(params=["tsql_pair", "oracle_pair"])
def pair(request):
    return request.getfixturevalue(request.param).using(SCHEMA)


@pytest.fixture
def tsql(tsql_pair):
    return tsql_pair.using(SCHEMA)


@pytest.fixture
def oracle(oracle_pair):
    return oracle_pair.using(SCHEMA)


@pytest.mark.parametrize("query", SORTED)
def test_rows_come_in_the_sources_order(pair, query):
    assert pair.same(query, ordered=True)


@pytest.mark.parametrize("query", UNSORTED)
def test_rows_agree(pair, query):
    pair.same(query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM (VALUES (1, NULL, 'a'), (2.5, NULL, 'B')) v (n, z, t) ORDER BY t DESC",
        "SELECT tool, x FROM tools CROSS APPLY (VALUES (qty), (shed)) v (x) ORDER BY tool, x",
        "SELECT x FROM (SELECT TOP 2 tool, price FROM tools ORDER BY price DESC) q (price, x)"
        " ORDER BY price",
        "SELECT area + 1 FROM sheds UNION SELECT qty FROM tools ORDER BY area + 1",
        "SELECT tool AS [a b], -tool AS a_b FROM tools ORDER BY a_b",
        "SELECT [a b], a_b FROM (SELECT 1 AS [a b], 2 AS a_b) q",
        "SELECT (SELECT a_b FROM (SELECT 1 AS [a b]) i) FROM (SELECT 2 AS a_b) o",
        "WITH tools AS (SELECT 1 AS tool) SELECT count(*) FROM dbo.tools, tools t WHERE t.tool = 1",
        "SELECT -tool AS tool FROM tools ORDER BY CAST(tool AS int)",
        "SELECT 1 WHERE EXISTS (SELECT *)",
        "SELECT dbo.sheds.label FROM sheds ORDER BY dbo.sheds.area",
        "SELECT count(*) FROM tools GROUP BY CASE WHEN tool = 10 THEN 'a' ELSE 'A' END",
        "SELECT count(*) FROM sheds a, tools t JOIN tools p ON p.tool = t.part_of",
        "WITH w AS (SELECT tool, CAST(kind AS varchar(50)) AS trail, CAST(1 AS decimal(9,2)) AS n"
        " FROM tools WHERE tool = 10 UNION ALL SELECT t.tool, CAST(trail + '/' + t.kind AS"
        " varchar(50)), CAST(n * t.price AS decimal(9,2)) FROM w JOIN tools t"
        " ON t.part_of = w.tool) SELECT * FROM w ORDER BY n, tool",
        "WITH n AS (SELECT 1 AS i UNION ALL SELECT i * 2 FROM n WHERE i < 4"
        " UNION ALL SELECT i * 3 FROM n WHERE i < 3) SELECT i FROM n ORDER BY i",
    ],
)
def test_forms_that_only_tsql_has(tsql, query):
    assert tsql.same(query, ordered=True)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM sheds JOIN tools USING (shed) ORDER BY tool",
        "SELECT shed, tool FROM sheds FULL JOIN tools USING (shed) ORDER BY shed DESC, tool",
        "SELECT * FROM sheds NATURAL RIGHT JOIN tools ORDER BY tool",
        "SELECT shed, count(*) FROM sheds JOIN tools USING (shed) JOIN sheds b USING (shed)"
        " GROUP BY shed ORDER BY 1",
        "SELECT tool n FROM tools ORDER BY -n",
        "SELECT shed, sum(qty) qty FROM tools GROUP BY shed ORDER BY sum(qty), 1",
        "SELECT tool FROM tools WHERE CAST(kind AS char(5)) IN ('axe', kind)"
        " AND CAST(kind AS char(5)) NOT BETWEEN 'b' AND kind",
        "SELECT tool FROM tools ORDER BY NULL, 'x', price NULLS FIRST",
        "SELECT count(*) FROM tools GROUP BY 1, 'a'",
        "SELECT tool FROM tools WHERE (shed, qty) IN ((1, 2), (2, 5)) ORDER BY 1",
        "SELECT tool FROM tools WHERE (shed, qty) IN (SELECT shed, 2 FROM sheds) ORDER BY 1",
        "SELECT tool FROM tools WHERE qty > ANY (1, 4) AND tool <> ALL (10, 11) ORDER BY 1",
        'SELECT "a", a FROM (SELECT 1 "a", 2 a FROM dual)',
        "SELECT count(*) OVER (ORDER BY DATE '2024-01-01' + tool RANGE 1 PRECEDING) FROM tools"
        " ORDER BY tool",
        "WITH w (tool, trail, n) AS (SELECT tool, kind, 1 FROM tools WHERE tool = 10 UNION ALL"
        " SELECT t.tool, trail || '/' || t.kind, n * t.price / 4 FROM w JOIN tools t"
        " ON t.part_of = w.tool) SELECT * FROM w ORDER BY n, tool",
        "WITH w (tool, kind) AS (SELECT tool, kind FROM tools WHERE part_of IS NULL UNION ALL"
        " SELECT t.tool, t.kind FROM w JOIN tools t ON t.part_of = w.tool)"
        " SEARCH DEPTH FIRST BY kind SET place SELECT * FROM w ORDER BY place",
        "WITH w (n, k) AS (SELECT 1, 'x' FROM dual UNION ALL SELECT shed, label FROM w, sheds"
        " WHERE shed = 4 - n) CYCLE n, k SET again TO 1 DEFAULT 0 SELECT * FROM w ORDER BY 3, 1, 2",
        "WITH w (n) AS (SELECT 1 FROM dual UNION ALL SELECT mod(n + 1, 3) FROM w)"
        " SEARCH BREADTH FIRST BY n SET place CYCLE n SET again TO 'Y' DEFAULT 'N'"
        " SELECT * FROM w ORDER BY place",
    ],
)
def test_forms_that_only_oracle_has(oracle, query):
    assert oracle.same(query, ordered=True)


def test_oracle_sorts_distinct_rows_by_an_expression_of_them(oracle):
    query = "SELECT DISTINCT t.qty, shed s FROM tools t ORDER BY -nvl(qty, 3), -s"
    assert oracle.rows(query) == [(5, 2), (None, 1), (2, 1), (2, None), (1, 2)]


@pytest.mark.parametrize("keys", ["ROLLUP (qty)", "()", "GROUPING SETS (qty, ())"])
def test_no_rows_have_no_grand_total(pair, keys):
    assert pair.rows(f"SELECT count(*) FROM tools WHERE tool < 0 GROUP BY {keys}") == []


@pytest.mark.parametrize(
    "value", ["(SELECT tool FROM tools)", "lag(area, -shed) OVER (ORDER BY shed)"]
)
def test_an_error_of_the_data_stays_one(pair, value):
    pair.both_raise(f"SELECT {value} FROM sheds")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT lable FROM sheds", "1:8: there is no column 'lable'; did you mean"),
        ("SELECT 1 FROM shds", "1:15: the schema has no table or view"),
        ("SELECT 1 FROM sheds, tools\nWHERE shed = 1", "2:7: the column 'shed' is ambiguous"),
        ("SELECT x.shed FROM sheds", "1:8: no table here is called 'x'"),
        ("SELECT shed FROM sheds ORDER BY 2", "1:33: the query has no column number 2"),
        ("SELECT (SELECT * FROM sheds) FROM sheds", "has 3 columns, and needs 1"),
        ("SELECT * FROM sheds UNION SELECT * FROM tools", "different numbers of columns"),
        ("SELECT DISTINCT shed FROM tools ORDER BY qty", "1:42: under DISTINCT"),
        ("SELECT 1 FROM tools GROUP BY CUBE (qty, 0)", "1:41: PostgreSQL mishandles a constant"),
        ("WITH a (n) AS (SELECT n FROM a) SELECT * FROM a", "reads itself"),
        ("SELECT count(*), label FROM sheds", "1:18: the column 'label' is neither in GROUP BY"),
        ("SELECT 1 FROM sheds GROUP BY shed HAVING area > 1", "1:42: the column 'area' is neither"),
        ("SELECT FROM sheds", "query.sql:1:8: "),
        ("SELECT 1 FROM sheds WHERE " + "NOT " * 600 + "1 = 1", "the limit of 500 levels"),
        ("SELECT " + "- " * 12_000 + "area FROM sheds", "the limit of 500 levels"),
        ("SELECT " + "t.*, " * 300 + "1 FROM tools t", "limit of 1,664"),
    ],
    ids=lambda each: each[:40],
)
def test_a_refusal_names_its_place_and_cause(pair, query, expected):
    assert expected in pair.refusal(query)


def test_a_subquery_cannot_read_a_key_that_gains_a_collation(tsql):
    query = "SELECT (SELECT k + '.') FROM (VALUES ('a'), ('A')) v (k) GROUP BY k"
    assert "1:16: a subquery reads a key of GROUP BY" in tsql.refusal(query)


COUNTING = "WITH n AS (SELECT 1 i UNION ALL SELECT i + 1 FROM n WHERE i < {}) SELECT * FROM n {}"


@pytest.mark.parametrize(("levels", "hint"), [(100, ""), (3, "OPTION (MAXRECURSION 3)")])
def test_a_recursion_raises_just_past_the_sources_limit(tsql, levels, hint):
    assert len(tsql.same(COUNTING.format(levels + 1, hint))) == levels + 1
    tsql.both_raise(COUNTING.format(levels + 2, hint))


def test_a_recursion_without_a_limit_counts_no_levels(tsql):
    query = COUNTING.format(150, "OPTION (MAXRECURSION 0)")
    assert len(tsql.same(query)) == 150
    assert "level" not in tsql.translate(query).text


def test_the_users_text_stays_text(pair):
    name, text = "{0} :a %s ? $1 -- it's \\ é", "{} '' :a %(b)s \\n\n-- /*"
    query = f"""SELECT q."{name}" FROM (SELECT '{text}' AS "{name}" FROM sheds /* ' :a */) q"""
    assert pair.same(query) == [(text.replace("''", "'"),)] * 3


def test_long_expressions_are_broken_into_lines(pair):
    total = " + ".join(f"COALESCE(t.price, s.area, {number})" for number in range(8))
    query = (
        f"SELECT abs({total}), CASE WHEN {total} > 1 THEN {total} END,"
        f" sum({total}) OVER (PARTITION BY s.shed, s.area, t.qty ORDER BY t.price, t.tool)"
        f" FROM tools t JOIN sheds s ON s.shed = t.shed WHERE {total} > 0"
    )
    assert pair.same(query)
    assert max(map(len, pair.translate(query).text.splitlines())) <= 100


def test_long_chains_are_within_the_limits(tsql):
    tests = " OR ".join(f"tool = {number}" for number in range(1200))
    assert tsql.rows(f"SELECT count(*) FROM tools WHERE {tests}") == [(5,)]
    branches = " UNION ALL ".join(f"SELECT {number} AS n" for number in range(600))
    assert tsql.rows(f"SELECT count(*) FROM ({branches}) q") == [(600,)]


def test_null_order_is_said_only_where_a_key_may_be_null(tsql):
    text = tsql.translate("SELECT * FROM sheds ORDER BY shed, area DESC").text
    assert text == "SELECT *\nFROM sheds\nORDER BY shed, area DESC NULLS LAST;\n"


def test_comments_stay_above_what_they_are_about(pair):
    source = """
/* Tools in
   use. */
SELECT t.tool, -- its number
  -- repeat 3
  s.area
FROM tools t
-- Not every tool has one.
LEFT JOIN sheds s ON s.shed = t.shed
WHERE t.qty > 0 -- in stock
  /* and priced */ AND t.price > 0;
-- The second.
SELECT shed FROM sheds;
"""
    expected = """\
-- Tools in
-- use.
SELECT
  -- its number
  t.tool,
  -- > repeat 3
  s.area
FROM tools AS t
-- Not every tool has one.
LEFT JOIN sheds AS s ON s.shed = t.shed
-- in stock
WHERE t.qty > 0
  -- and priced
  AND t.price > 0;

-- The second.
SELECT shed
FROM sheds;
"""
    assert pair.translate(source).text == expected


def test_comments_stay_in_cases_branches_and_after_the_end(tsql):
    source = """
-- Check.
SELECT CASE
    -- big
    WHEN area > 20 THEN 1
    ELSE 2 -- small
  END
FROM sheds -- Check.
WHERE (area > 1 OR area IS NULL) -- either
  AND shed > 0
UNION ALL
-- total
SELECT 3;
-- The end.
"""
    expected = """\
-- Check.
SELECT
  CASE
    -- big
    WHEN area > 20 THEN 1
    -- small
    ELSE 2
  END
-- Check.
FROM sheds
-- either
WHERE (area > 1 OR area IS NULL) AND shed > 0
UNION ALL
-- total
SELECT 3;

-- The end.
"""
    assert tsql.translate(source).text == expected


def test_no_two_kinds_of_assumption_share_a_name():
    modules = (breaches.common, breaches.tsql, breaches.oracle)
    kinds = {it for each in modules for it in vars(each).values() if type(it) is AssumptionKind}
    assert kinds == set(breaches.KINDS.values())


def test_the_header_names_assumptions_and_parameters(tsql):
    query = "SELECT kind + 's', count(*) FROM tools WHERE qty > @param_least GROUP BY kind"
    made = tsql.translate(query, least=(SqlType(Kind.INT), 1))
    assert made.text.startswith("-- Assumption (trailing spaces): ")
    assert "\n-- param least INTEGER\n" in made.text
    [assumption] = made.assumptions
    assert assumption.columns == {("tools", "kind")}
    assert is_broken(assumption, ["rake", "axe "])
    assert not is_broken(assumption, ["rake", None])
