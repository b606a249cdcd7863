"""Text under the ICU collation that ignores case, as a port of a T-SQL schema has it."""

import re

import pytest

from sqlparity._compiler import breaches
from sqlparity._core.errors import EngineError, InvalidSqlError, RefusalError
from sqlparity._core.targets import Target
from sqlparity._runner.judging.caveats import broken_assumptions
from tests.support.parity import analysis_of, catalog_of, compiled

COLLATION = """CREATE COLLATION IF NOT EXISTS nocase
  (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"""
SETUP = f"""{COLLATION}
CREATE TABLE port (
  code char(4) COLLATE nocase PRIMARY KEY,
  name varchar(20) COLLATE nocase UNIQUE,
  kind varchar(10) COLLATE nocase CHECK (kind IN ('Sea', 'River')));
CREATE TABLE ship (
  id int PRIMARY KEY, name varchar(20) COLLATE nocase, flag text, sign text COLLATE "C",
  home char(4) COLLATE nocase REFERENCES port ON DELETE CASCADE);
INSERT INTO port VALUES ('AAR', 'Århus', 'SEA'), ('bas', 'basel', 'river'), ('Cork', 'Cork', 'sea'),
  ('ZEE', NULL, NULL);
INSERT INTO ship VALUES (1, 'Zéphyr', 'dk', 'a', 'aar'), (2, 'ZÉPHYR', 'DK', 'B', 'AAR'),
  (3, 'cork', 'Cork', 'b', 'BAS'), (4, 'a_b', 'ie', NULL, NULL), (5, 'a-b', NULL, 'c', 'cork'),
  (6, NULL, 'sea', 'C', 'CORK'), (7, 'A1', 'ie', 'd', 'bas'), (8, 'a b', 'ch', 'e', 'Aar'),
  (9, 'Éa', 'ch', 'f', 'zee');
CREATE VIEW named AS SELECT id, name || '!' AS cry FROM ship;
"""
SAME_ROWS = [
    "SELECT id FROM ship WHERE name = 'zéphyr' OR rtrim(name) IN ('CORK', NULL) OR home = 'Zee '",
    "SELECT id, name <> flag, name IS DISTINCT FROM 'a1', flag = 'DK' COLLATE nocase FROM ship",
    "SELECT id, name < 'b', name BETWEEN 'A-' AND 'F', home >= 'B' FROM ship",
    "SELECT id, CASE name WHEN 'CORK' THEN 1 END, nullif(name, 'a1'), nullif(flag, name) FROM ship",
    """SELECT id, name COLLATE "C" = 'cork', name COLLATE "C" < 'a' FROM ship""",
    "SELECT s.id, p.name FROM ship s LEFT JOIN port p ON p.code = s.home",
    "SELECT id FROM ship JOIN port USING (name)",
    "SELECT id FROM named WHERE cry = 'CORK!' OR coalesce(left(cry, 1), 'x') = 'z'",
    "WITH c AS (SELECT id, upper(name) AS n FROM ship) SELECT id, n FROM c WHERE n = 'zéphyr'",
    "SELECT id FROM ship WHERE flag IN (SELECT kind FROM port UNION ALL SELECT name FROM port)",
    "SELECT id FROM ship WHERE name IN (SELECT flag FROM ship ORDER BY 1 LIMIT 2)",
    "SELECT id FROM ship WHERE (name, 1) IN (SELECT name, 1 FROM port)",
    "SELECT id FROM ship WHERE name > ALL (SELECT name FROM port WHERE name IS NOT NULL)",
    "SELECT id FROM ship WHERE flag = (SELECT name FROM port WHERE code = 'cork')",
    "SELECT id FROM ship WHERE name = ANY (ARRAY['CORK', 'a1'])",
    "SELECT lower(name), count(*) FROM ship GROUP BY name HAVING name <> 'A1' ORDER BY name",
    "SELECT upper(home), grouping(home), count(*) FROM ship GROUP BY ROLLUP (home)",
    "SELECT (SELECT count(*) FROM port WHERE code = home), count(*) FROM ship GROUP BY home",
    "SELECT p.code, p.name, count(*) FROM port p JOIN ship ON home = code GROUP BY p.code",
    "SELECT count(*) FROM (SELECT DISTINCT name, length(flag) FROM ship) d",
    "SELECT DISTINCT name FROM port ORDER BY name DESC",
    "SELECT DISTINCT ON (home) id FROM ship ORDER BY home, id DESC",
    "SELECT count(DISTINCT name), count(DISTINCT home), count(DISTINCT flag) FROM ship",
    "SELECT lower(n) FROM (SELECT flag AS n FROM ship UNION SELECT kind FROM port) u",
    "SELECT name FROM port EXCEPT SELECT name FROM ship ORDER BY 1",
    "SELECT name FROM port INTERSECT SELECT flag FROM ship",
    "(SELECT flag FROM ship EXCEPT SELECT 'DK') UNION ALL SELECT name FROM port ORDER BY 1",
    "SELECT id, name FROM ship ORDER BY name",
    "SELECT id, (SELECT name FROM port WHERE code = home) AS n FROM ship ORDER BY n, id",
    "SELECT count(*) FROM (SELECT DISTINCT name, 1, count(*) OVER () FROM ship) d",
    "SELECT id FROM ship ORDER BY home DESC, id LIMIT 4",
    'SELECT id FROM ship ORDER BY sign COLLATE "und-x-icu"',
    "SELECT id, count(*) OVER (PARTITION BY home), rank() OVER (ORDER BY name) FROM ship",
    "SELECT string_agg(name, ',' ORDER BY name, id) FROM ship",
    "SELECT min(name), max(name), max(code), min(name) FILTER (WHERE kind = 'river') FROM port",
    "SELECT code, min(name) OVER (PARTITION BY kind), greatest(name, 'B') FROM port",
    """SELECT id, name COLLATE "und-x-icu" ILIKE 'zé%', name COLLATE "C" ILIKE 'zé%' FROM ship""",
    """SELECT id, strpos(lower(name) COLLATE "C", 'é'), lower(name COLLATE "C") FROM ship""",
    "UPDATE ship SET name = upper(name) WHERE home = 'aar'",
    "INSERT INTO port (code) VALUES ('new'), ('NEW'), ('aar') ON CONFLICT (code) DO NOTHING",
    "DELETE FROM port WHERE name = 'ÅRHUS'",
    "INSERT INTO port VALUES ('zee', 'Zeebrugge', 'SEA') ON CONFLICT (code)"
    " DO UPDATE SET name = excluded.name, kind = excluded.kind",
]


@pytest.mark.parametrize("sql", SAME_ROWS)
def test_the_outcome_is_the_same(parity, target, sql):
    parity.check(sql, target, SETUP)


def test_a_query_may_make_the_collation(parity, target):
    parity.check(f"{COLLATION} SELECT 'É' COLLATE nocase = 'é', 'É' = 'é'", target)


@pytest.mark.parametrize("row", ["'aar', 'x', 'sea'", "'x', 'BASEL', 'sea'", "'x', 'x', 'lake'"])
def test_keys_and_checks_ignore_case(parity, target, row):
    with pytest.raises(EngineError, match=r"Msg (2601|547)|ORA-(00001|02290)"):
        parity.rows(f"INSERT INTO port VALUES ({row})", target, SETUP)


def test_a_write_names_the_foreign_key_that_the_target_lacks(target):
    port = compiled("UPDATE ship SET home = 'none'", target, SETUP)
    assert "ship_home_fkey" in {each.name: each.text for each in port.assumptions}["constraints"]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT name LIKE 'a%' FROM ship", "LIKE is not ported"),
        ("SELECT strpos(flag, name) FROM ship", "strpos is not ported"),
        ("SELECT name ~ 'a' FROM ship", "a regular expression"),
        ("SELECT initcap(name) FROM ship", r"initcap\(\)"),
        ("SELECT array_agg(name) FROM ship", "an array"),
        ("SELECT string_agg(DISTINCT name, ',') FROM ship", "DISTINCT in an aggregate"),
        ("SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY name) FROM ship", "WITHIN GROUP"),
        ("SELECT name = sign FROM ship", "different collations"),
        ("""SELECT CASE flag COLLATE "C" WHEN name THEN 1 END FROM ship""", "different collations"),
        ("SELECT flag BETWEEN name AND 'x' FROM ship", "differ in collation"),
        ("""SELECT flag COLLATE "und-x-icu" < 'b' FROM ship""", "only in ORDER BY"),
        ("SELECT name FROM ship EXCEPT ALL SELECT name FROM port", "EXCEPT ALL"),
        (
            "WITH RECURSIVE r AS (SELECT name FROM ship UNION SELECT name FROM r) TABLE r",
            "recursive UNION",
        ),
        ("CREATE COLLATION c (provider = icu, locale = 'sv')", "this collation is not supported"),
    ],
)
def test_other_uses_are_refused(target, sql, reason):
    with pytest.raises(RefusalError, match=reason) as raised:
        compiled(sql, target, SETUP)
    assert raised.value.location.line == 1


@pytest.mark.parametrize("key", ['a COLLATE "C"', '(rtrim(a)) COLLATE "C"'])
def test_a_unique_index_that_minds_case_is_not_made_to_ignore_it(key):
    setup = f"{COLLATION} CREATE TABLE t (a text COLLATE nocase); CREATE UNIQUE INDEX ON t ({key})"
    assert not catalog_of(setup).relations["t"].indexes
    assert catalog_of(setup.replace(' COLLATE "C"', "")).relations["t"].indexes


def test_another_collation_of_the_same_name_is_not_taken_for_it():
    other = COLLATION.replace("level2", "level1")
    setup = f"{other} {COLLATION} CREATE TABLE t (a text COLLATE nocase)"
    with pytest.raises(RefusalError, match="has the collation nocase"):
        analysis_of("SELECT a FROM t", setup)
    with pytest.raises(InvalidSqlError, match="already exists"):
        catalog_of(COLLATION + COLLATION.replace("IF NOT EXISTS", ""))


def test_the_spelling_of_a_group_is_one_of_several_right_answers():
    [warning] = analysis_of("SELECT DISTINCT name FROM ship", SETUP).warnings
    assert "differ only in case" in warning.message
    assert not analysis_of("SELECT count(*) FROM ship GROUP BY name", SETUP).warnings


@pytest.mark.parametrize(
    ("sql", "broken"),
    [
        ("SELECT id FROM ship WHERE name = 'x' ORDER BY name", []),
        ("SELECT id FROM ship WHERE name || chr(178) = 'a12'", ["ICU characters"]),
        ("SELECT upper(name || 'ß') FROM ship", ["ICU characters"]),
        ("SELECT id FROM ship ORDER BY name || 'æ'", ["ICU order"]),
        ("SELECT id FROM ship WHERE name > 'zephyr'", ["ICU order"]),
    ],
)
def test_a_breach_is_named(parity, sql, broken):
    found = broken_assumptions(parity.trial(sql, SETUP), Target.ORACLE, thorough=True)
    assert [each.name for each in found] == broken


def test_icu_tells_apart_all_that_lower_does(parity):
    plain = re.findall(f"[{breaches.ICU_PLAIN}]", "".join(map(chr, range(1, 0x2100))))
    texts = [*plain, *(a + b for a in plain if a.isascii() for b in plain if b.isascii())]
    listed = ", ".join(f"(U&'{''.join(f'{chr(92)}{ord(c):04x}' for c in t)}')" for t in texts)
    session = parity.session(Target.POSTGRES)
    session.execute(COLLATION)
    counted = f"SELECT count(DISTINCT t COLLATE nocase) FROM (VALUES {listed}) v (t)"
    assert session.execute(counted).rows == [(len({each.lower() for each in texts}),)]


def test_the_order_of_each_character_is_icus(parity, target):
    known = re.findall(f"[{breaches.ICU_SORTED}]", "".join(map(chr, range(0x180))))
    rows = ", ".join(f"({n}, $q${each}{n % 10}{n}$q$)" for n, each in enumerate(known))
    query = f"SELECT n FROM (VALUES {rows}) v (n, t) ORDER BY t COLLATE nocase"
    parity.check(query, target, SETUP)
