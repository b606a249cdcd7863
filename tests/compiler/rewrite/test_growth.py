"""Output grows as the source does: an operand that is needed twice is computed once."""

import random
import re

import pytest

from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import Target
from sqlparity._vendor.parsers import vendor_errors
from tests.property import grammar
from tests.property.families import arrays, json, text, time
from tests.support.parity import compiled

SETUP = """
CREATE DOMAIN positive AS INT CHECK (VALUE > 0 AND VALUE < 99);
CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(20), ts TIMESTAMP, tz TIMESTAMPTZ, ns INT[]);
INSERT INTO t VALUES
  (1, 7, 'a,bcdefghij', '2024-01-31 23:59:59', '2024-10-27 01:30+00', '{1,2,NULL,7}'),
  (2, 0, 'xy', '2023-02-28 00:00:00', '1999-12-31 23:00+00', '{3}'),
  (3, NULL, NULL, NULL, NULL, NULL),
  (4, -2, 'Héllo', '2020-02-29 12:00:00', '2021-01-03 12:00+00', '{}');
"""
RECURSION = (
    "WITH RECURSIVE r (k, v) AS (SELECT 0, 1 UNION ALL SELECT r.k + 1, {} FROM {}) SELECT * FROM r"
)
STEP = "r JOIN t ON t.id = r.k + 1"


def nested(seed, layer, depth):
    for _ in range(depth):
        seed = layer.replace("@", seed)
    return seed


BINNED = nested("ts", "date_bin('7 hours', @, TIMESTAMP '2001-01-01')", 5)
REMOVED = nested("ns", "array_remove(@, n)", 4)
CUT = f"length({nested('s', 'right(@, n)', 10)})"
# It raises where n is 0.
DIVIDED = nested("100 / n", "greatest(@ - 1, n, id)", 6)
DEEP = [
    f"SELECT id, {CUT} FROM t",
    f"SELECT {BINNED}, count(*) FROM t GROUP BY 1",
    f"SELECT max({BINNED}), {BINNED.replace('ts', 'min(ts)')} FROM t",
    f"SELECT id, {BINNED.replace('ts', 'lag(ts) OVER (ORDER BY id)')} FROM t ORDER BY {BINNED}",
    f"UPDATE t SET ts = {BINNED} WHERE {CUT} > 0",
    f"SELECT id, {REMOVED} FROM t",
    f"SELECT id FROM t WHERE NOT {REMOVED} @> ARRAY[1]",
    f"SELECT id, CASE WHEN n > 0 THEN {nested('n', '(@ + 1)::positive', 9)} END FROM t",
    "SELECT id, {} FROM t".format(nested("tz", "date_trunc('hour', @, 'Europe/Berlin')", 5)),
    "SELECT id, {} FROM t".format(
        nested("ts", "(@ + CASE WHEN n > 0 THEN INTERVAL '1 month' ELSE INTERVAL '1 day' END)", 5)
    ),
    "SELECT id, {} FROM t".format(nested("s", "array_to_string(string_to_array(@, ','), ',')", 3)),
    "SELECT {}".format(nested("1", "(SELECT mode() WITHIN GROUP (ORDER BY n + @) FROM t)", 3)),
    "SELECT mode() WITHIN GROUP (ORDER BY n + (SELECT count(*) OVER ()))"
    " FILTER (WHERE id > 1) FROM t",
    f"SELECT id, ts + {nested('(ts - tz::timestamp)', '@ * 0.5', 4)} FROM t",
    RECURSION.format(CUT, STEP),
    RECURSION.format(f"extract(hour FROM {BINNED})::int", STEP),
    RECURSION.format("r.v", f"{STEP} AND {CUT} > 0"),
    RECURSION.format("a.v", f"{STEP}, LATERAL (SELECT {CUT} AS v) AS a"),
    RECURSION.format(f"CASE WHEN n <> 0 THEN {DIVIDED} ELSE 0 END", STEP),
    RECURSION.format(f"CASE n WHEN 0 THEN 0 ELSE {DIVIDED} END", STEP),
    RECURSION.format(f"coalesce(nullif(n + 1, 8), {DIVIDED})", STEP),
    RECURSION.format(DIVIDED, f"{STEP} WHERE n <> 0"),
    RECURSION.format("n", f"{STEP} WHERE n = 0 OR NOT {DIVIDED} < 0"),
    RECURSION.format(nested("n", "CASE WHEN id > 0 THEN @ + 1 END", 13), STEP),
]


@pytest.mark.parametrize("query", DEEP, ids=range(len(DEEP)))
def test_a_deep_nest_gives_the_rows_of_postgresql(parity, target, query):
    parity.check(query, target, SETUP)


@pytest.mark.usefixtures("vendor_parsers")
def test_the_vendors_parser_accepts_each_deep_nest(target):
    texts = [compiled(query, target, SETUP).text for query in DEEP]
    assert [str(error) for text in texts for error in vendor_errors(target, text)] == []


CUT_BY_QUOTIENT = f"length({nested('s', 'right(@, 100 / n)', 5)})"
QUOTIENT = nested("100 / n", "greatest(@ - 1, n, id)", 4)
# The port copies each guard, or negates it.
GUARDED = [
    f"SELECT id, n <> 0 AND {CUT_BY_QUOTIENT} > 5 FROM t",
    f"SELECT id, (n <> 0 AND {QUOTIENT} > 5)::int FROM t",
    f"SELECT id, n = 0 OR id > 1 AND {QUOTIENT} > 5 FROM t",
    f"SELECT id, n <> 0 AND {QUOTIENT} IS DISTINCT FROM n FROM t",
    f"SELECT id, {CUT} <> 0 AND {QUOTIENT} > 5 FROM t",
    f"SELECT id, greatest(CASE WHEN n <> 0 THEN {QUOTIENT} # id END, n) FROM t",
    f"SELECT id, CASE n WHEN 0 THEN 0 ELSE {QUOTIENT} END > 5 FROM t",
    f"SELECT id, coalesce(nullif(n, 7), {QUOTIENT}) > 5 FROM t",
    f"SELECT id FROM t WHERE NOT (n = 0 OR {QUOTIENT} BETWEEN SYMMETRIC 12 AND n)",
    f"SELECT id FROM t WHERE NOT (n <> 0 AND {QUOTIENT} BETWEEN SYMMETRIC 12 AND n)",
    f"SELECT n, n <> 0 AND {QUOTIENT.replace('id', 'max(id)')} > 5 FROM t GROUP BY n",
    f"SELECT id, min(n) OVER (PARTITION BY id) <> 0 AND {QUOTIENT} > 5 FROM t",
    f"UPDATE t SET n = (n <> 0 AND {QUOTIENT} > 5)::int RETURNING id, n",
    RECURSION.format(f"(n <> 0 AND {QUOTIENT} > 5)::int", STEP),
    "SELECT id, n <> 0 AND {} > 5 FROM t".format(
        nested("100 / n", "CASE WHEN id > 0 THEN @ + 1 END", 11)
    ),
]


@pytest.mark.parametrize("query", GUARDED, ids=range(len(GUARDED)))
def test_a_long_operand_keeps_its_guard(parity, target, query):
    parity.check(query, target, SETUP)


@pytest.mark.parametrize("operand", ["(SELECT min(id) + 1 FROM t)", CUT])
@pytest.mark.parametrize("operator", [">=", "<"])
def test_a_guarded_operand_does_not_hide_its_unguarded_twin(parity, target, operator, operand):
    parity.check(f"SELECT id, (id, n) {operator} ({operand}, 3) FROM t", target, SETUP)


def test_an_operand_raises_where_its_guard_is_null(parity, target):
    query = f"SELECT nullif(n, 0) > 0 AND {QUOTIENT} > 5 FROM t"
    with pytest.raises(Exception, match=r"division by zero|divisor is equal to zero"):
        parity.rows(query, target, SETUP)


def test_guards_within_guards_grow_with_their_depth(target):
    layer = "(n <> 0 AND greatest(@, 100 / n) > 0)::int"
    shallow, deep = (words(f"SELECT {nested('n', layer, it)} FROM t", target) for it in (4, 8))
    assert deep < 3 * shallow


def test_a_recursive_member_still_raises(parity):
    query = RECURSION.format(f"CASE WHEN n < 5 THEN {DIVIDED} END", STEP)
    with pytest.raises(Exception, match="division by zero"):
        parity.rows(query, Target.TSQL, SETUP)


def test_a_short_operand_is_still_copied(target):
    for query in (
        RECURSION.format("greatest(n + 1, r.v)", STEP),
        "SELECT array_remove(ns || 1, n), (n + 1)::positive FROM t",
    ):
        assert not re.search("once|APPLY", compiled(query, target, SETUP).steps[-1].text)


# Each makes an integer of one, and its port needs that more than once.
LAYERS = [
    "greatest(@, n)",
    "(@ # n)",
    "length(right(s, @))",
    "length(lpad(s, @, 'xy'))",
    "(@ BETWEEN SYMMETRIC n AND id)::int",
    "(@)::positive",
    "extract(day FROM ts + @ * 0.5 * INTERVAL '1 day')::int",
    "extract(hour FROM date_bin('7 hours', ts + @ * INTERVAL '1 hour', ts))::int",
]
PLACES = [
    "SELECT id FROM t WHERE {} > 0",
    "SELECT sum({}) FROM t",
    "SELECT {}, count(*) FROM t GROUP BY 1",
    "SELECT max({}) OVER (ORDER BY id) FROM t",
    "SELECT id FROM t ORDER BY {}",
    "SELECT 1 FROM t LEFT JOIN (SELECT 1 AS v) AS u ON u.v = {}",
    "UPDATE t SET n = {}",
    RECURSION.format("{}", STEP),
]


def words(query, target, setup=SETUP):
    return len(re.findall(r"\w+", compiled(query, target, setup).steps[-1].text))


@pytest.mark.parametrize("seed", range(len(PLACES)))
def test_twice_as_deep_is_about_twice_as_long(target, seed):
    outer, inner = random.Random(seed).sample(LAYERS, 2)
    shallow, deep = (
        words(PLACES[seed].format(nested("n", outer.replace("@", inner), depth)), target)
        for depth in (4, 8)
    )
    assert deep < 3 * shallow


COLUMNS = {
    "int": "n INT",
    "dec": "x NUMERIC(10, 2)",
    "float": "f FLOAT8",
    "text": "s VARCHAR(20)",
    "bool": "b BOOLEAN",
    "date": "d DATE",
    "time": "ts TIMESTAMP",
    "instant": "tz TIMESTAMPTZ",
    "ints": "ns BIGINT[]",
    "texts": "tags TEXT[]",
    "json": "doc JSONB",
}
# A slice of a slice is refused, and so are these regular expressions. `@` marks our own hole.
UNNESTABLE = re.compile(r"\)\[|\{filled\}|@")
FAMILIES = [each.FAMILY for each in (arrays, json, text, time)]


def generated_layers():
    """Yield each template of the generated queries that can hold itself, and a column to start."""
    fillings = {kind: column.split()[0] for kind, column in COLUMNS.items()}
    for choices in (grammar.CHOICES, *(family.choices for family in FAMILIES)):
        fillings |= {name: options[-1] for name, options in choices.items()}
    for table in (grammar.SCALARS, grammar.RAISING, *(family.scalars for family in FAMILIES)):
        for kind in filter(table.__contains__, COLUMNS):
            for template in table[kind]:
                holes = set(re.findall(r"\{(\w+)\}", template))
                if kind in holes and holes <= fillings.keys() and not UNNESTABLE.search(template):
                    layer = template.replace(f"{{{kind}}}", "@", 1)
                    yield fillings[kind], re.sub(r"\{(\w+)\}", lambda m: fillings[m[1]], layer)


@pytest.mark.parametrize(("seed", "layer"), random.Random(0).sample(list(generated_layers()), 60))
def test_a_generated_template_grows_with_its_depth(target, seed, layer):
    setup = f"CREATE TABLE t ({', '.join(COLUMNS.values())})"
    shallow, deep = (
        words(f"SELECT {nested(seed, layer, depth)} FROM t", target, setup) for depth in (4, 8)
    )
    assert deep < 3.5 * shallow


def test_a_recursive_member_twice_as_wide_is_twice_as_long():
    def member(width):
        layers = [
            f"LATERAL (SELECT greatest(a{i}.v, n) + a{i}.v AS v) a{i + 1}" for i in range(width)
        ]
        columns = " + ".join(f"length({nested('s', f'right(@, a{i}.v)', 5)})" for i in range(width))
        return RECURSION.format(columns, ", ".join([STEP, "LATERAL (SELECT r.v) a0", *layers]))

    assert words(member(6), Target.TSQL) < 2.2 * words(member(3), Target.TSQL)


def test_a_check_can_compute_nothing_once_and_is_left_out():
    check = nested("n", "greatest(@, n, 1)", 30)
    port = compiled(f"CREATE TEMP TABLE c (n INT CHECK ({check} > 0))", Target.ORACLE)
    assert re.match("-- Left out .* allows no subquery .*; nest fewer", port.text)


def test_any_other_rule_that_multiplies_a_query_is_stopped():
    span = nested("(ts - ts)", "@ * 0.5", 30)
    with pytest.raises(RefusalError, match=r"query.sql:1:\d+: .*20 times as long; compute"):
        compiled(f"SELECT {span} FROM t", Target.ORACLE, SETUP)


@pytest.mark.parametrize(
    "layer",
    [
        "(SELECT n + @ FROM t GROUP BY 1)",
        "(SELECT max(n) OVER w + min(n) OVER w FROM t WINDOW w AS (ORDER BY n + @))",
    ],
)
def test_queries_that_repeat_the_next_at_every_level_are_refused(layer):
    with pytest.raises(RefusalError, match=r"query.sql:1:\d+: written out, .* over 5,000 parts"):
        compiled(f"SELECT {nested('1', layer, 30)}", Target.ORACLE, SETUP)


def test_temporary_views_that_each_read_the_last_twice_are_refused():
    view = "CREATE TEMP VIEW v{1} AS SELECT * FROM v{0} UNION ALL SELECT * FROM v{0};"
    views = "".join(view.format(n, n + 1) for n in range(30))
    with pytest.raises(RefusalError, match=r"query.sql:1:\d+: .*view 'v\d+' has over 10,000 parts"):
        compiled(f"CREATE TEMP VIEW v0 AS SELECT * FROM t; {views}", Target.POSTGRES, SETUP)
