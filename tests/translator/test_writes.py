"""Writes, in the parts that both dialects share."""

import pytest

SCHEMA = """
CREATE TABLE bins (bin int PRIMARY KEY, qty int, seen date);
CREATE TABLE picks (bin int, qty int);
INSERT INTO bins VALUES (1, 5, NULL);
INSERT INTO bins VALUES (2, 0, NULL);
INSERT INTO picks VALUES (1, 2);
"""


@pytest.fixture
def tsql(tsql_pair):
    yield tsql_pair.using(SCHEMA)
    tsql_pair.changed()


def test_an_on_does_not_see_the_tables_after_it(tsql):
    query = """
UPDATE b SET qty = 9 FROM bins b JOIN (SELECT 1 AS one) o ON qty > one JOIN picks p ON p.qty = 2;
SELECT bin, qty FROM bins ORDER BY bin"""
    assert tsql.same(query, ordered=True) == [(1, 9), (2, 0)]


def test_an_update_through_a_query_returns_that_querys_columns(tsql):
    query = """
WITH next AS (SELECT TOP 1 qty AS n, bin FROM bins ORDER BY qty)
UPDATE next SET n = n + 7 OUTPUT inserted.*, deleted.n"""
    assert tsql.same(query) == [(7, 2, 0)]
    assert "shows just its table's" in tsql.refusal(query.replace("bin FROM", "1 AS one FROM"))


def test_a_query_with_a_subquery_of_a_star_can_be_written_through(tsql):
    query = """
WITH q AS (SELECT (SELECT * FROM (SELECT 4 AS n) f) AS four, qty, bin FROM bins)
UPDATE q SET qty = four;
SELECT bin, qty FROM bins ORDER BY bin"""
    assert tsql.same(query, ordered=True) == [(1, 4), (2, 4)]


def test_a_copy_may_have_a_column_named_like_a_system_column(tsql):
    assert tsql.same("SELECT max(qty) AS xmax INTO #m FROM bins; SELECT xmax FROM #m") == [(5,)]


def test_a_copy_keeps_no_fact_that_a_write_can_change(oracle_pair):
    query = """
CREATE TABLE days AS SELECT TRUNC(DATE '2024-01-01' + bin) AS d FROM bins WHERE bin = 1;
UPDATE days SET d = d + 1 / 2;
SELECT TRUNC(d) - d, TRUNC(d) FROM days;
"""
    assert oracle_pair.using(SCHEMA).same(query)[0][0] == -0.5
    oracle_pair.changed()


def test_a_merge_that_deletes_assumes_one_match_and_keeps_its_comments(tsql_pair):
    source = """
MERGE bins b USING picks p ON p.bin = b.bin
-- emptied
WHEN MATCHED AND b.qty = p.qty THEN DELETE
WHEN MATCHED THEN UPDATE SET qty = 1, -- one left
  seen = NULL;"""
    made = tsql_pair.using(SCHEMA).translate(source)
    assert [each.name for each in made.assumptions] == ["one match"]
    assert "-- emptied\nWHEN MATCHED AND" in made.text
    assert "-- one left\n    qty = 1," in made.text
