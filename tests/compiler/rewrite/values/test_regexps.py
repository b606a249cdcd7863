"""Regular expressions: by Oracle's functions, by SQL Server 2025's, and before that by LIKE."""

import re
from itertools import product
from random import Random

import pytest

from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import Target
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.engines import started_engines
from tests.property.compare import FAULTS, run_block
from tests.property.families.text import FAMILY
from tests.support.outcomes import AGREES
from tests.support.parity import compiled

TEXTS = [
    *("AB-1234", "ab", "ab ", "ab\n", "a\nb", "+4412", "joe@ex.com", "it's a_] \\ & ^", "😀"),
    *("  a foo é\t- b_% ", "http://www.a.org/x.jpg", "ſK", "É", "\v", None),
]


def table_of(texts):
    quoted = ("NULL" if text is None else "'" + text.replace("'", "''") + "'" for text in texts)
    rows = ", ".join(f"({n}, {text})" for n, text in enumerate(quoted))
    return f"CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(60)); INSERT INTO t VALUES {rows}"


def selecting(values):
    return f"SELECT id, {', '.join(f'{v} AS v{n}' for n, v in enumerate(values))} FROM t"


SETUP = table_of(TEXTS)
LIKES = [
    *("s ~ '^[A-Z]{2}-[0-9]{4}$'", "s ~* 'aB$'", "s !~ '^[a-z]+$'", "s !~* '[sk]|é'"),
    *(r"s ~ '^\+?[1-9]\d{1,14}$'", "s ~ '^[a-z][a-z0-9_]*$'", r"s ~ '\s'", r"s ~ '\.(jpg|png)$'"),
    *("s ~ '^[^@]+$'", "s ~ '[%_[]'", r"s ~ '[-^\\]'", "s ~ 'b +'", "s ~ 'a.*b'", "s ~ 't''s'"),
    *("s SIMILAR TO '%(b|d)%'", "s NOT SIMILAR TO '%a#_%' ESCAPE '#'", "s SIMILAR TO 'a.|ab'"),
    *("left(s, id - 1) ~ '^$'", "left(s, id - 1) !~ 'a'", "regexp_like(s, 'A[^x]B', 'in')"),
    *(r"s ~* '[^\x00-\x7F]'", "s ~ '[:-[]'", r"s ~* '\m(foo|ab)\M'", "s ~ ('^a' || chr(10))"),
]
SEARCHES = [
    r"s ~ '^[^@\s]+@[^@\s]+\.[a-z]{2,}$'",
    r"s ~ '[]^-]|^.$'",
    r"s ~ '[^\t\n\r -\uD7FF\uE000-\uFFFD\U00010000-\U0010FFFF]'",
    "regexp_replace(s, '[0-9]', '#')",
    r"regexp_replace(s, '\s+', '_', 'g')",
    r"regexp_replace(s || 'x', '^\s*|\s*$', '', 'g')",
    r"regexp_replace(s, '(\w+)@(\w+)', E'\\2 & \\1\n[\\&]\\7')",
    r"regexp_replace(s, '([%_])', '\\\1', 'g')",
    "regexp_replace(s, 'A|O', 'x', 1, 2, 'i') || '.'",
    "substring(s FROM '@(.+)$')",
    r"substring(s FROM '^(?:https?://)?(?:www\.)?([^/]+)')",
    "'.' || substring(s || 'x' FROM '[^/]*$')",
    r"(regexp_match(s, '(\d)(\d+?)'))[2]::int",
    "regexp_count(left(s, id - 1), '[a-z]+')",
    "regexp_instr(replace(s, '😀', ''), '(a)(b)', 1, 1, 1, 'i', 2)",
]


def test_like_says_simple_patterns_on_every_version(parity, target):
    parity.check(selecting(LIKES), target, SETUP)
    assert "REGEXP" not in compiled(selecting(LIKES), Target.TSQL, SETUP).text


def test_the_functions_find_what_postgresql_does(parity, target):
    parity.under(tsql_version=2025).check(selecting(LIKES + SEARCHES), target, SETUP)


def test_an_empty_text_has_an_empty_match_on_sql_server(parity):
    values = ["substring(s FROM 'a*')", "regexp_instr(s, '$')", "regexp_replace(s, '^', '>')"]
    parity.under(tsql_version=2025).check(selecting(values), Target.TSQL, table_of(["", "b", None]))


def test_a_text_is_split_at_each_match(parity, target):
    under, setup = parity.under(tsql_version=2025), table_of(["a, b,c", "d", ",e", None])
    under.check("SELECT regexp_split_to_array('1 2', ' ') AS parts", target, setup)
    under.check("SELECT id, regexp_split_to_array(s, ', *') AS parts FROM t", target, setup)
    under.check("SELECT id, word FROM t, regexp_split_to_table(s, '[;,] +') AS word", target, setup)


def test_a_search_may_be_a_key_of_grouping(parity, target):
    sql = (
        r"SELECT substring(s FROM '\w') AS a, count(*) AS n FROM t GROUP BY substring(s FROM '\w')"
    )
    parity.under(tsql_version=2025).check(sql, target, SETUP)


@pytest.mark.parametrize(("code", "raises"), [("'ab-c'", False), ("NULL", False), ("'ab '", True)])
def test_checks_and_domains_keep_their_patterns(parity, target, code, raises):
    setup = """CREATE DOMAIN slug AS TEXT CHECK (VALUE ~ '^[a-z-]+$');
        CREATE TABLE p (a slug, b VARCHAR(9) CHECK (b !~* '[^A-Z-]'))"""
    for column in "ab":
        outcome = parity.outcome(f"INSERT INTO p ({column}) VALUES ({code})", target, setup)
        assert bool(outcome.error) == raises


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("s ~ s", "pattern is not a constant"),
        ("regexp_replace(s, 'a', s)", "replacement is not a constant"),
        (r"s ~ '(a)\1'", "back-reference"),
        ("s ~ 'a(?=b)'", "lookahead"),
        (f"s ~ '{'(' * 51}a{')' * 51}'", "a pattern with groups nested over 50 deep is only"),
        ("s ~ 'a{2,1}'", "invalid at its character"),
        ("s ~ '(?n)^a'", "at each line"),
        ("regexp_like(s, 'a', 'g')", "the flag 'g'"),
        ("substring(s FROM 'a|ab')", "may not be its longest"),
        ("substring(s FROM 'a+?b+')", "may not be its shortest"),
        ("substring(s FROM '^(a|ab)b?$')", "fills otherwise"),
        ("substring(s FROM '(a)+')", "a group that repeats"),
        ("regexp_replace(s, 'x*', '-', 'g')", "after an empty match"),
        ("regexp_count(s, 'a', 0)", "have 0 for its start"),
        ("s ~ '(((){255}){255}){255}'", "repeating over 1000 times"),
        ("substring(s FROM '[ab]*a[ab]{20}')", "so many ways to match"),
        pytest.param(f"substring(s FROM '{'(a+)b' * 99}')", "so large a pattern", id="large"),
    ],
)
def test_what_has_no_equal_is_refused_at_its_pattern(target, value, reason):
    with pytest.raises(RefusalError, match=reason) as refused:
        compiled(f"SELECT\n{value} FROM t", target, SETUP, tsql_version=2025)
    assert refused.value.location.line == 2


def test_a_refusal_names_the_version_that_has_the_function():
    with pytest.raises(RefusalError, match="set tsql_version = 2025"):
        compiled("SELECT regexp_replace(s, 'a', 'b') FROM t", Target.TSQL, SETUP)


def test_a_formula_that_a_target_lacks_costs_only_its_column(parity, target):
    setup = """CREATE TABLE p (s TEXT,
        a TEXT GENERATED ALWAYS AS (regexp_replace(s, 'a', '')) STORED UNIQUE,
        b TEXT GENERATED ALWAYS AS (regexp_replace(s, 'b', '')) STORED CHECK (b <> 'x'));
        INSERT INTO p (s) VALUES ('ab')"""
    parity.check("SELECT s FROM p", target, setup)
    with pytest.raises(RefusalError, match=r"'b' cannot be used: in its formula, .* reg"):
        parity.compiled("SELECT b FROM p", target, setup)


@pytest.mark.parametrize("keys", ["(regexp_replace(s, 'a', ''))", "(id) WHERE s ~ 'a'"])
def test_no_index_has_a_regular_expression(target, keys):
    port = compiled(f"CREATE UNIQUE INDEX i ON t {keys}", target, SETUP, tsql_version=2025)
    assert "Left out on this target: unique index 'i'" in port.text


def test_no_match_in_a_long_text_is_null(parity):
    sql = "SELECT id, substring(s FROM 'b+') IS NULL AS a, substring(s FROM 'b+') AS b FROM p"
    setup = "CREATE TABLE p (id INT, s TEXT); INSERT INTO p VALUES (1, 'a'), (2, 'ab'), (3, NULL)"
    parity.under(oracle_long_columns=("p.s",)).check(sql, Target.ORACLE, setup)


def test_a_check_that_is_left_out_names_the_version_that_has_it():
    port = compiled("CREATE TABLE p (s TEXT CHECK (s ~ '^a+b+$'))", Target.TSQL, "")
    assert re.search("Left out on this target: check .* before 2025", port.text)


@pytest.mark.parametrize(("pattern", "counts"), [("^.{2}$", True), ("^[^@]+$", False)])
def test_like_assumes_no_surrogate_pair_only_where_it_counts(pattern, counts):
    port = compiled(f"SELECT id FROM t WHERE s ~ '{pattern}'", Target.TSQL, SETUP)
    assert ("surrogate pairs" in [each.name for each in port.assumptions]) == counts


def test_generated_queries_do_not_differ_silently():
    options = RunOptions(engines=("tsql", "oracle"))
    with started_engines(options) as engines:
        outcomes = run_block(engines, options, range(25, 45), family=FAMILY)
    assert [each for each in outcomes if each[1] in FAULTS] == []
    assert sum(each[1] == AGREES for each in outcomes) > 30


def drawn_pattern(random, depth=2):
    def item():
        if random.random() < 0.1:
            return random.choice("^$")
        if depth and random.random() < 0.3:
            atom = f"({random.choice(['', '?:'])}{drawn_pattern(random, depth - 1)})"
        else:
            atom = random.choice(["a", "b", " ", ".", "[ab]", "[^a]"])
        return atom + random.choice(["", "", "", "*", "+", "?", "{2}", "{1,2}", "+?"])

    branches = range(random.choice([1, 1, 2]))
    return "|".join("".join(item() for _ in range(random.randint(1, 3))) for _ in branches)


@pytest.mark.parametrize("version", [2019, 2025])
def test_drawn_patterns_are_refused_or_exact(parity, version, seed=0, count=30):
    """The simulators backtrack, so this holds the compiler's proof that both find one match."""
    random, under = Random(seed), parity.under(tsql_version=version)
    setup = table_of("".join(text) for size in (1, 2, 3, 4) for text in product("ab ", repeat=size))
    forms = ["s ~ '{}'"]
    if version == 2025:
        forms = ["'<' || substring(s FROM '{}')", r"regexp_replace(s, '{}', '<\1>', 'g')"]
    values = [random.choice(forms).format(drawn_pattern(random)) for _ in range(count)]
    for target in [Target.TSQL, Target.ORACLE]:
        ported = [value for value in values if is_ported(under, selecting([value]), target)]
        assert len(ported) > count // 5
        # Oracle cannot tell an empty match from none.
        exact = [each for each in ported if target is Target.TSQL or "substring" not in each]
        under.check(selecting(exact), target, setup)


def is_ported(parity, sql, target):
    try:
        return bool(parity.compiled(sql, target, SETUP))
    except RefusalError:
        return False
