"""Arrays as columns, parameters and results. Each construct has samples in the table too."""

from pathlib import Path

import pytest

from sqlparity._compare.rows import compare_rows
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.targets.registry import DIALECTS
from sqlparity._core.errors import RefusalError
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import Target
from sqlparity._runner.judging.verdicts import judge
from tests.support.parity import analysis_of, compiled

SCHEMA = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
ARRAYS = [
    *("tags", "ns", "moods", "docs", "flags", "days"),
    *("moments", "instants", "ids", "blobs", "prices", "sizes"),
]
QUERIES = [
    f"SELECT id, {', '.join(f'unnest({each})' for each in ARRAYS)} FROM t",
    f"SELECT id, {', '.join(f'{each}[:2] || {each}[1]' for each in ARRAYS)} FROM t",
    "SELECT id, 'a' = ANY (tags), mo = ANY (moods), n > ALL (ns), s NOT ILIKE ALL (tags) FROM t",
    "SELECT 1, id FROM t WHERE NOT n = ANY (ns) UNION SELECT 2, id FROM t WHERE n <> ALL (ns)"
    " UNION SELECT 3, id FROM t WHERE NOT n <> ALL (ns) UNION SELECT 4, id FROM t"
    " WHERE NOT tags && '{z}' UNION SELECT 5, id FROM t WHERE NOT ns @> '{}'",
    "SELECT id, ns = '{}', ns <> '{}', tags @> '{\"a \"}' IS NULL, prices = '{1.5,-2.0}' FROM t",
    "SELECT unnest(tags) AS tag, count(*) FROM t GROUP BY 1",
    "SELECT unnest(string_to_array(unnest(tags), ' ')) FROM t",
    "SELECT id, x.* FROM t LEFT JOIN unnest(ns, tags) WITH ORDINALITY AS x ON TRUE",
    "SELECT ns[1], count(*) FROM t GROUP BY ns[1] ORDER BY ns[1]",
    "SELECT (array_agg(s ORDER BY id))[2], 2 = ANY (array_agg(n)) FROM t",
    "SELECT array_agg(doc) OVER (ORDER BY id), generate_subscripts(ns, 1) FROM t",
    "SELECT array_agg(n) FROM t WHERE FALSE",
    "SELECT array_agg(id) FROM (SELECT id FROM t ORDER BY id DESC) AS sorted",
    "SELECT ARRAY(SELECT unnest(tags)), ARRAY(SELECT unnest(ns) EXCEPT SELECT 2 ORDER BY 1) FROM t",
    "SELECT string_to_array(s, 'n'), string_to_array(s, NULL), string_to_array(s, '\"') FROM t",
    "SELECT moods::text[]::mood[], prices::int[], ARRAY[n, s]::text[], mo || moods FROM t",
    "SELECT id, part FROM t, string_to_table(s, ',', 'a') AS part",
    "SELECT nullif(unnest('{\"\\\\x\",\"\\\\x01\"}'::bytea[]), '')",
    "SELECT id FROM t ORDER BY tags DESC",
    "SELECT (ARRAY[jsonb_build_array(id), coalesce(doc, jsonb_build_array(n))])[1] FROM t",
    "WITH RECURSIVE r (id, path) AS (SELECT 1, ARRAY[1] UNION ALL SELECT t.id, path || t.id"
    " FROM r JOIN t ON t.id < 4 AND t.id <> ALL (path)) SELECT * FROM r ORDER BY path",
    "SELECT id, tags, count(*) FROM t GROUP BY id, tags",
    "UPDATE t SET tags = array_remove(tags, 'a') || s, docs = array_append(docs, doc) RETURNING *",
    "UPDATE w SET tags = (SELECT array_agg(s) FROM t WHERE id IN (2, 3))",
    "DELETE FROM w USING unnest('{1}'::int[]) AS x WHERE x = w.n",
    "WITH d AS (DELETE FROM t WHERE id = 1 RETURNING *) SELECT * FROM t UNION SELECT * FROM d",
    "MERGE INTO w USING unnest('{1,7}'::int[]) AS x ON x = w.id WHEN MATCHED THEN DELETE",
]
IN_ORDER = [
    "SELECT ARRAY(SELECT id FROM (SELECT id FROM t ORDER BY id DESC) AS sorted)",
    "SELECT ARRAY(SELECT generate_series(3, 1, -1))",
    "SELECT array_agg(d) FROM generate_series(TIMESTAMP '2024-01-01', '2024-01-03', '1 day') AS d",
    "SELECT array_agg(x) FROM (SELECT unnest('{3,1,2}'::int[]) AS x) AS s WHERE x > 1",
    "SELECT (SELECT array_agg(x) FROM unnest(ns, tags) AS u (x, y)) FROM t",
    "WITH batch AS (SELECT unnest('{3,1}'::int[]) AS n, unnest('{z}'::text[]) AS s)"
    " INSERT INTO w (n, s) SELECT * FROM batch RETURNING id, n",
    "INSERT INTO w (n) SELECT id FROM t ORDER BY id DESC RETURNING id, n",
]
PARAMETERS = "-- param ns INT[]\n-- param texts TEXT[]\n"
WITH_PARAMETERS = [
    "SELECT id FROM t WHERE id = ANY (:ns) ORDER BY array_position(:ns, id)",
    "INSERT INTO w (n, s, key) SELECT unnest(:ns), unnest(:texts), unnest(:texts)::bytea",
    "INSERT INTO w (s, n) SELECT * FROM unnest(:texts, :ns) ON CONFLICT (s) DO NOTHING",
    "UPDATE w SET s = x.s FROM (SELECT unnest(:ns) AS n, unnest(:texts) AS s) x WHERE x.n = w.n",
]
REFUSED = {
    "SELECT ('[0:1]={5,6}'::int[])[1]": "one dimension that start at 1",
    "SELECT ns[1][1] FROM t": "a second dimension",
    "SELECT ARRAY[ns, ns] FROM t": "an array of arrays",
    "SELECT array_agg(n / 3.0) FROM t": "round it first",
    "UPDATE t SET ns[1] = 0": "SET of a subscript",
    "SELECT moods @> '{happy}' FROM t": "not a label",
    "SELECT random() = ANY (sizes) FROM t": "random",
    "SELECT unnest(ns), generate_series(1, 2) FROM t": "side by side with generate_series",
    "SELECT DISTINCT ON (n) unnest(ns) FROM t": "before or after DISTINCT ON",
    "SELECT id FROM t ORDER BY unnest(ns)": "returns rows",
    f"SELECT {'array_remove(' * 65}ns{', 1)' * 65} FROM t": "nest too deeply",
    "SELECT DISTINCT n, tags FROM t": "DISTINCT on an array",
    "SELECT id, ns FROM t UNION SELECT a.id, b.ns FROM t a, t b": "DISTINCT on an array",
    "WITH u AS (UPDATE t SET ns = '{}' RETURNING id, ns) SELECT id, ns FROM t"
    " UNION SELECT * FROM u": "DISTINCT on an array",
}
# Where a port differs: the assumption, and the value of the parameter `a`.
BREACHES = [
    (Target.TSQL, "trailing spaces", "TEXT[]", '{"a "}', "SELECT id FROM t WHERE s = ANY (:a)"),
    (Target.ORACLE, "empty string", "TEXT[]", '{"",a}', "SELECT :a[1:2]"),
    (Target.TSQL, "number range", "FLOAT8[]", "{NaN}", "SELECT unnest(:a)"),
    (Target.ORACLE, "number range", "FLOAT8[]", "{1e300}", "SELECT unnest(:a)"),
    (Target.TSQL, "array shape", "INT[]", "{{1,2},{3,4}}", "SELECT cardinality(:a)"),
    (Target.ORACLE, "array shape", "INT[]", "[0:1]={5,6}", "SELECT :a[1]"),
    (Target.ORACLE, "bytea text", "TEXT", r"a\\b", "SELECT :a::bytea, mo = 'sad'::mood FROM t"),
    (Target.TSQL, "bytea text", "TEXT", r"a\\b", "SELECT :a::bytea"),
]


@pytest.mark.parametrize("sql", QUERIES)
def test_columns(parity, target, sql):
    parity.check(sql, target, SCHEMA)


@pytest.mark.parametrize("sql", WITH_PARAMETERS)
def test_parameters(parity, target, sql):
    for ns, texts in [("{2,NULL,1}", r'{é😀,"\\x00fF"}'), ("{}", None)]:
        parity.check(PARAMETERS + sql, target, SCHEMA, {"ns": ns, "texts": texts})


def test_a_caller_may_spell_an_array_as_it_likes(parity, target):
    spelt = '\r\n[ "\\u0061" ,\tnull ]\n'
    sql = (
        "-- param a TEXT[]\nSELECT :a || tags, 'a' = ANY (:a), :a = '{a,NULL}' FROM t WHERE id = 3"
    )
    expected = parity.rows(sql, Target.POSTGRES, SCHEMA, {"a": "{a,NULL}"})
    [step] = compiled(sql, target, SCHEMA).steps
    parity.rows("SELECT 1", target, SCHEMA)
    text = step.text.replace("@a", f"N'{spelt}'").replace(":a", f"'{spelt}'")
    actual = parity.session(target).execute(text).rows
    assert compare_rows(expected, actual, analysis_of(sql, SCHEMA).shape) is None


def test_postgres_can_run_the_tree_that_a_breach_is_looked_for_in(parity):
    sql = (
        "SELECT ('{1}'::int[])[1], (ns || ns)[:2], 2 = ANY (ns || 1), (ns && ns) = (ns @> ns),"
        " s NOT LIKE ALL (tags) FROM t, unnest(ns, tags) WITH ORDINALITY ORDER BY id"
    )
    tree = analysis_of(sql, SCHEMA).statements[0].action.tree.copy()
    printed = print_tree(tree, DIALECTS[Target.POSTGRES])
    expected = parity.rows(sql, Target.POSTGRES, SCHEMA)
    assert parity.session(Target.POSTGRES).execute(printed).rows == expected


def test_a_list_of_keys_is_a_plain_in(target):
    port = compiled("-- param ids INT[]\nSELECT n FROM t WHERE id = ANY (:ids)", target, SCHEMA)
    text = " ".join(port.steps[0].text.split())
    assert "WHERE t.id IN (" in text
    assert text.count("SELECT") == 2


@pytest.mark.parametrize(("sql", "reason"), REFUSED.items(), ids=range(len(REFUSED)))
def test_refusals(target, sql, reason):
    with pytest.raises(RefusalError, match=reason):
        compiled(sql, target, SCHEMA)


@pytest.mark.parametrize(("on", "name", "declared", "value", "sql"), BREACHES)
def test_a_breach_in_an_element_is_named(parity, on, name, declared, value, sql):
    trial = parity.trial(f"-- param a {declared}\n{sql}", SCHEMA, {"a": value})
    result = judge(trial, Result("given", "", on, Status.NOT_RUN))
    assert result.status in (Status.FAIL, Status.ERROR)
    assert result.broken_assumptions == (name,)


@pytest.mark.parametrize(
    ("collected", "is_open"),
    [
        ("array_agg(n) FROM t", True),
        ("COALESCE(a, '{}') FROM (SELECT array_agg(n) FILTER (WHERE n > 0) AS a FROM t) s", True),
        ("ARRAY(SELECT n FROM t)", True),
        ("ARRAY(SELECT DISTINCT unnest(ns)) FROM t", True),
        ("ARRAY(SELECT x FROM unnest(ns) AS x GROUP BY x) FROM t", True),
        ("array_agg(g) FROM t, generate_series(1, 3) AS g", True),
        ("ARRAY(SELECT generate_series(1, 3, n)) FROM t", True),
        ("array_agg(n ORDER BY id) FROM t", False),
        ("array_agg(DISTINCT n) FROM t", False),
        ("array_agg(n) FROM (SELECT n FROM t ORDER BY id) s", False),
        ("ARRAY(SELECT unnest(ns)) FROM t", False),
        ("array_agg(n) FROM t UNION ALL SELECT ns FROM t", False),
    ],
)
def test_elements_may_come_in_any_order_only_if_none_is_asked_for(collected, is_open):
    shape = analysis_of(f"SELECT {collected}", SCHEMA).shape
    assert (compare_rows([("{1,2,2}",)], [("[2,1,2]",)], shape) is None) == is_open
    assert compare_rows([("{1,2,2}",)], [("[2,1,1]",)], shape) is not None


@pytest.mark.parametrize("sql", IN_ORDER)
def test_a_port_asks_for_the_order_that_postgres_gives_unasked(parity, target, sql):
    parity.check(sql, target, SCHEMA)
    shape = analysis_of(sql, SCHEMA).shape
    assert shape is None or not shape.columns[0].in_any_order
    # The simulators would keep the order by luck.
    assert "ORDER BY" in compiled(sql, target, SCHEMA).text


def test_a_port_must_give_each_json_element_as_a_string():
    shape, expected = analysis_of("SELECT docs FROM t", SCHEMA).shape, [('{"{\\"a\\": 1}"}',)]
    assert compare_rows(expected, [('["{\\"a\\":1}"]',)], shape) is None
    assert compare_rows(expected, [('[{"a":1}]',)], shape) is not None
