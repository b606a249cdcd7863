"""Output grows as the source does: an operand that is needed twice is computed once."""

import pytest

from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import Target
from sqlparity._vendor.parsers import vendor_errors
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


BINNED = nested("ts", "date_bin('7 hours', @, TIMESTAMP '2001-01-01')", 6)
REMOVED = nested("ns", "array_remove(@, n)", 6)
CUT = f"length({nested('s', 'right(@, n)', 10)})"
# It raises where n is 0.
DIVIDED = nested("100 / n", "greatest(@ - 1, n, id)", 6)
DEEP = [
    f"SELECT id, {CUT} FROM t",
    f"SELECT id, {BINNED} FROM t",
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
