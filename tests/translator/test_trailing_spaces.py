"""T-SQL's keys of GROUP BY, DISTINCT and set operators, on text that ends in spaces."""

import pytest

# Spellings of one value come in the same order on both sides. 'cd ' has no other.
SCHEMA = """
CREATE TABLE tags (
  id int PRIMARY KEY, tag varchar(8), other nvarchar(8), fixed char(4), code varchar(8) UNIQUE,
  cased varchar(8) COLLATE Latin1_General_CS_AS
);
INSERT tags VALUES (1, 'ab', N'ef ', 'gh', 'k', 'x'), (2, 'ab  ', N'ef ', 'gh', 'l', 'x '),
  (3, 'cd ', N'ab ', 'ij', 'm', 'X '), (4, NULL, NULL, NULL, 'n ', NULL);
GO
CREATE VIEW kinds AS SELECT DISTINCT tag FROM tags
"""
EXACT = """
    SELECT tag, COUNT(*) FROM tags GROUP BY tag ORDER BY tag
    SELECT t.tag, COUNT(tag) FROM tags t GROUP BY (tag) HAVING tag <> 'x' AND LEN(tag) = 2
    SELECT COUNT(*) FROM (SELECT DISTINCT a FROM (VALUES ('a'), ('a ')) v (a)) d
    SELECT ISNULL(tag, '-'), COUNT(*) FROM tags GROUP BY ISNULL(tags.tag, '-')
    SELECT tag, GROUPING(tag), COUNT(*) FROM tags GROUP BY ROLLUP (tag)
    SELECT tag, RANK() OVER (ORDER BY tag), COUNT(*) OVER (PARTITION BY tag) FROM tags GROUP BY tag
    SELECT ISNULL(tag, 'not tagged '), COALESCE(tag, N'- '), COUNT(*) FROM tags GROUP BY tag
    SELECT ISNULL(tag, ''), ISNULL(other, 'x') FROM tags GROUP BY tag, other ORDER BY 1
    SELECT CASE WHEN GROUPING(tag) = 1 THEN 'all' ELSE tag END FROM tags GROUP BY ROLLUP (tag)
    SELECT CASE tag WHEN 'cd' THEN tag ELSE '?' END FROM (SELECT DISTINCT tag FROM tags) d
    SELECT id FROM tags WHERE code NOT IN ('k', 'n')
    SELECT DISTINCT tag, fixed FROM tags ORDER BY tag
    SELECT DISTINCT TOP 3 tag FROM tags ORDER BY tag DESC
    SELECT COUNT(*), SUM(n) FROM (SELECT DISTINCT tag, 1 AS n FROM tags) d WHERE tag IN ('ab', 'cd')
    WITH g AS (SELECT tag AS name, COUNT(*) AS n FROM tags GROUP BY tag) SELECT name, n * 2 FROM g
    SELECT d.*, t.id FROM (SELECT DISTINCT tag FROM tags) d JOIN tags t ON t.other = d.tag
    SELECT tag FROM tags WHERE id > 1 EXCEPT SELECT other FROM tags
    SELECT code FROM tags UNION SELECT tag FROM tags UNION SELECT UPPER(fixed) FROM tags ORDER BY 1
    SELECT COUNT(*) FROM (SELECT tag FROM tags UNION SELECT other FROM tags UNION SELECT 'cd') u
    SELECT NULL UNION SELECT NULL UNION SELECT RTRIM(code) FROM tags UNION SELECT tag FROM tags
    SELECT tag, fixed FROM tags GROUP BY GROUPING SETS ((tag, fixed), (fixed))
    SELECT COUNT(*) FROM (SELECT 'cd' AS tag INTERSECT SELECT tag FROM tags) u
"""
# Each would lose the space of 'cd ' if its key were cast.
ASSUMED = """
    SELECT tag + '|' FROM tags WHERE id > 2 GROUP BY tag
    SELECT LOWER(tag) + '|' FROM tags WHERE id > 2 GROUP BY LOWER(tags.tag)
    SELECT (SELECT t.tag + '|') FROM tags t WHERE id > 2 GROUP BY tag
    SELECT ISNULL(tag, '') + '|' FROM tags WHERE id > 2 GROUP BY tag
    SELECT COALESCE(LOWER(MIN(code)), tag) FROM tags WHERE id > 2 GROUP BY tag
    SELECT a + '|' FROM (SELECT ISNULL(tag, '') AS a FROM tags WHERE id > 2 GROUP BY tag) d
    SELECT MAX(tag) + '|' FROM tags
    SELECT b + '|' FROM (SELECT a AS b FROM (SELECT DISTINCT tag a FROM tags WHERE id > 2) x) y
    SELECT a + '|' FROM (SELECT DISTINCT tag FROM tags WHERE id > 2) x (a)
    SELECT a + '|' FROM (SELECT * FROM (SELECT DISTINCT tag FROM tags WHERE id > 2) x) y (a)
    SELECT tag + '|' FROM (SELECT tag FROM tags WHERE id = 3 UNION SELECT code FROM tags) u
    SELECT (SELECT DISTINCT tag FROM tags WHERE id = 3) + '|'
    SELECT LOWER(code) FROM tags UNION ALL SELECT DISTINCT tag FROM tags WHERE id = 3
    SELECT STRING_AGG(tag, '|') FROM (SELECT DISTINCT tag FROM tags WHERE id = 3) d
    SELECT a FROM (SELECT DISTINCT tag FROM tags WHERE id = 3) d CROSS APPLY (VALUES (tag)) v (a)
    DECLARE @t varchar(8); SELECT @t = tag FROM tags WHERE id = 3 GROUP BY tag; SELECT @t + '|'
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def assumes(pair, query):
    return "trailing spaces" in [each.name for each in pair.translate(query).assumptions]


@pytest.mark.parametrize("query", lines(EXACT))
def test_a_key_that_is_shown_or_compared_is_exact(tsql_pair, query):
    tsql_pair.using(SCHEMA).same(query)
    assert not assumes(tsql_pair, query)


@pytest.mark.parametrize("query", lines(ASSUMED))
def test_a_key_that_is_computed_with_keeps_its_spaces(tsql_pair, query):
    tsql_pair.using(SCHEMA).same(query)
    assert assumes(tsql_pair, query)


@pytest.mark.parametrize(
    "rest", ["* FROM kinds", "DISTINCT code FROM tags", "DISTINCT cased FROM tags"]
)
def test_a_view_an_index_or_minding_case_leaves_a_key_plain(tsql_pair, rest):
    query = f"SELECT {rest}"
    assert assumes(tsql_pair.using(SCHEMA), query)
    assert "bpchar" not in tsql_pair.translate(query).text + tsql_pair.translator.whole().text
