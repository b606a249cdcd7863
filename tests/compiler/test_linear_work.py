"""The compiler's work grows no faster than a query. It is counted in calls, and never timed."""

import cProfile
import pstats

import pytest
from sqlglot import exp, parse_one

from sqlparity._compiler import api
from sqlparity._compiler.trees import put
from sqlparity._core.targets import Target
from sqlparity._suite.scripts.reading import parse_script
from tests.support.parity import analysis_of, catalog_of

SETUP = "CREATE TABLE t (id int PRIMARY KEY, a int, b int, s text)"


def listed(template, count, joint=", "):
    return joint.join(template.format(n=n, before=n - 1) for n in range(1, count + 1))


SHAPES = {
    "outputs": lambda n: f"SELECT {listed('a', n)} FROM t",
    "inexact outputs": lambda n: (
        f"SELECT * FROM (SELECT {listed('a / 3.0 AS c{n}', n)} FROM t) AS x"
    ),
    "group keys": lambda n: f"SELECT {listed('a + {n}', n)} FROM t GROUP BY {listed('a + {n}', n)}",
    "list of texts": lambda n: f"SELECT a FROM t WHERE s IN ({listed(repr('x{n}'), 4 * n)})",
    "union": lambda n: listed("SELECT {n}, 'x'", n, " UNION "),
}


def calls_to_compile(sql, setup=SETUP):
    script, catalog = parse_script(sql, "query.sql"), catalog_of(setup)
    with cProfile.Profile() as profile:
        analysis = api.analyse(script, catalog)
        for target in Target:
            api.compile_script(analysis, target)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("shape", SHAPES)
def test_each_further_part_of_a_query_costs_about_the_same(shape):
    calls_to_compile(SHAPES[shape](2))  # Fills the caches.
    small, middle, large = (calls_to_compile(SHAPES[shape](n)) for n in (5, 20, 35))
    assert large - middle < 1.05 * (middle - small)


def test_a_column_that_each_cte_reads_twice_is_followed_once():
    later = listed("c{n} AS (SELECT a + a AS a FROM c{before})", 19)
    sql = f"WITH c0 AS (SELECT a FROM t), {later} SELECT a FROM c19"
    assert calls_to_compile(sql) < 2**19


@pytest.mark.parametrize("value", ["a", "(SELECT array_agg(a) FROM t)"])
def test_a_column_that_each_cte_unites_with_itself_is_followed_once(value):
    later = listed("c{n} AS (SELECT a FROM c{before} UNION ALL SELECT a FROM c{before})", 19)
    sql = f"WITH c0 AS (SELECT {value} AS a FROM t), {later} SELECT a FROM c19"
    assert calls_to_compile(sql) < 2**21


def test_a_view_that_many_paths_reach_is_ported_once():
    query = "SELECT a FROM v{before} UNION ALL SELECT a FROM w{before}"
    later = listed(f"CREATE VIEW v{{n}} AS {query}; CREATE VIEW w{{n}} AS {query}", 16, ";")
    first = "CREATE VIEW v0 AS SELECT a FROM t; CREATE VIEW w0 AS SELECT b AS a FROM t"
    assert calls_to_compile("SELECT a FROM v16", f"{SETUP}; {first}; {later}") < 2**20


def test_an_inexact_column_is_followed_into_a_write():
    def rounding(source):
        sql = f"WITH w AS ({source}) SELECT third FROM w"
        return analysis_of(sql, SETUP).shape.columns[0].rounding

    written = rounding("UPDATE t SET a = 1 RETURNING b / 3.0 AS third")
    assert written == rounding("SELECT b / 3.0 AS third FROM t")


def test_an_item_that_is_put_in_a_list_has_its_place_and_changes_what_the_tree_equals():
    tree, item = parse_one("SELECT f(1, 2, 3)"), exp.Literal.number(9)
    call = tree.expressions[0]
    assert tree == parse_one("SELECT f(1, 2, 3)")
    put(item, call, "expressions", 1)
    assert tree == parse_one("SELECT f(1, 9, 3)")
    assert (item.parent, item.arg_key, item.index) == (call, "expressions", 1)
