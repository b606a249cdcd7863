"""Where PostgreSQL raises for the data, a port raises too, or its result names the one cause."""

from contextlib import closing
from dataclasses import replace
from functools import reduce

import pytest

from sqlparity import transpile
from sqlparity._core.errors import RefusalError
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import PortSettings, Target
from sqlparity._runner.judging.causes import evaluation_order
from sqlparity._runner.judging.caveats import broken_assumptions
from sqlparity._runner.judging.trials import trial_of_text
from sqlparity._runner.judging.verdicts import judge
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.engines import started_engines
from sqlparity._runner.workers.workspace import Workspace
from tests.support.outcomes import AGREES, RAISES, outcomes_of, source_error
from tests.support.parity import compiled

SETUP = """
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE DOMAIN positive AS INT CHECK (VALUE > 0);
CREATE DOMAIN small_positive AS positive CHECK (VALUE < 10);
CREATE DOMAIN gloom AS mood CHECK (VALUE <> 'glad');
CREATE DOMAIN given AS VARCHAR(5) NOT NULL;
CREATE TABLE t (
  one INT, zero INT, minus INT, nil INT, most INT, small SMALLINT, big BIGINT, d NUMERIC(6, 2),
  half REAL, huge FLOAT8, word TEXT, day DATE, at TIMESTAMP
);
INSERT INTO t VALUES (
  1, 0, -1, NULL, 2147483647, 32767, 9223372036854775807, 9999.99,
  0.5, 1e308, 'abc', '2024-02-29', '2024-03-14 10:20:30.5'
)"""
BATCH = "FROM (SELECT unnest('{1}'::int[]) AS id, unnest('{odd}'::text[])::mood AS m) AS b"
UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"


def read(text, kind):
    """Cast a text that the compiler cannot see through."""
    return f"(left(word, zero) || '{text}')::{kind}"


def query(sql):
    return sql if sql.startswith(("SELECT", "UPDATE", "DELETE", "WITH")) else f"SELECT {sql} FROM t"


@pytest.fixture(scope="module")
def trial_of():
    options = RunOptions(engines=("postgres", "tsql", "oracle"))
    with started_engines(options) as engines, closing(Workspace(engines, options)) as workspace:
        yield lambda sql: trial_of_text(workspace, query(sql), SETUP, PortSettings())


def assert_everywhere(trial, expected):
    found = list(outcomes_of(trial))
    assert [outcome for _, outcome, _ in found] == [expected] * 3, found


@pytest.mark.parametrize(
    "sql",
    [
        *("most % zero", "mod(d, zero)", "huge / zero", "half / (half - half)"),
        *("most::smallint", "big::int", "(d * 10)::smallint", "huge::bigint", "32767.5::int2"),
        *("'2147483647'::real::int", "'1.5'::text::int", "'maybe'::text::boolean"),
        *("sqrt(minus)", "sqrt(half - 1)", "ln(zero)", "power(zero, minus)", "power(minus, half)"),
        *("asin(most)", "acos(minus - 1)", "width_bucket(d, 1, 2, zero)"),
        "width_bucket(d, one, one, 3)",
        *(read(text, "int") for text in ("1.5", "1e3", " ", "-", "- 1", "21474836470")),
        *(read(text, "float8") for text in (" ", "1d3")),
        *(read(text, "boolean") for text in ("o", " ", "truer")),
        *(read(text, "uuid") for text in ("abc", f"{UUID}0")),
        *(read(text, "mood") for text in ("meh", "SAD", "sad ")),
        read(" ", "date"),
        *("zero::positive", "(one + 9)::small_positive", "zero::small_positive"),
        *("nil::text::given", "'glad'::gloom", f"{read('glad', 'mood')}::gloom"),
        *("5 % nullif(zero, nil * 0)", "substr(word, 1, -((-abs(one))::boolean::int))"),
        *("5 % exp(-1000 * one - d * 0)::numeric(9, 2)", "(random() * 10)::int % zero"),
        *("substring(word FROM 1 FOR minus)", "substr(word, 0, minus)"),
        *("overlay(word PLACING 'x' FROM zero)", "split_part(word, 'b', zero)"),
        *("chr(zero)", "chr(minus)", "chr(most)", "chr(55296 + zero)"),
        *("make_date(2024, 1, 100 + one)", "make_date(2024, 100 + one, 1)"),
        *("make_timestamp(2024, 1, 1, 24, one, 0)", "make_timestamp(2024, 1, 1, minus, 0, 0)"),
        "make_timestamp(2024, 1, 1, 0, 0, 60 + one)",
        *("(at - day) / zero", "interval '1 day' / 0", "make_time(25, one, 0)"),
        f"to_timestamp({read('2023-01-01 25:00', 'text')}, 'YYYY-MM-DD HH24:MI')",
        f"to_date({read('2023-anf-01', 'text')}, 'YYYY-Mon-DD')",
        *("ntile(0) OVER (ORDER BY one)", "nth_value(one, zero) OVER (ORDER BY one)"),
        "sum(one) OVER (ORDER BY one ROWS -1 PRECEDING)",
        "sum(one) OVER (ORDER BY one RANGE 1 - 2 PRECEDING)",
        "percentile_disc(1.5) WITHIN GROUP (ORDER BY one)",
        *("SELECT 1 FROM t LIMIT -1", "SELECT 1 FROM t LIMIT 1 - 2", "SELECT 1 FROM t OFFSET -1"),
        "SELECT 1 FROM t LIMIT 0 OFFSET -1",
        "SELECT 1 FROM t ORDER BY one LIMIT (SELECT minus FROM t)",
        "SELECT 1 FROM t ORDER BY one OFFSET (SELECT minus FROM t)",
    ],
)
def test_every_target_raises(trial_of, sql):
    assert_everywhere(trial_of(sql), RAISES)


@pytest.mark.parametrize(
    "sql",
    [
        # A function of NULL is NULL, however bad its other arguments.
        *("nil % zero", "nil / (half - half)", "substr(word, nil, minus)"),
        *("substr(nil::text, 1, minus)", "split_part(nil::text, ',', zero)"),
        *("width_bucket(nil, one, one, 3)", "nil::positive", "nil::text::boolean"),
        # The last values that are allowed.
        *("(small + 0)::smallint", "(-small - 1)::smallint", "sqrt(zero)", "acos(minus)"),
        *("power(minus, one + 1)", "atan2(zero, zero)", "make_timestamp(2024, 1, 1, 24, zero, 0)"),
        *(read(" +7 ", "int"), read(" No ", "boolean"), read(f"{{{UUID.upper()}}}", "uuid")),
        *(
            read("glad", "mood"),
            "one::small_positive",
            "SELECT 1 FROM t LIMIT (SELECT zero FROM t)",
        ),
        *("width_bucket(d, 0, 1, most - 1)", "width_bucket(huge / 1e19, 0, huge / 5e18, 10)"),
        *("width_bucket(0.9999999::numeric, 0, one, 10)", "width_bucket(0.3::float8, 0, 0.9, 3)"),
        "CASE WHEN zero <> 0 THEN most % zero END",
        "SELECT width_bucket(n, 1, 2, 0) FROM generate_series(1, 0) AS none (n)",
        *("(random() * 0)::int::text::int", "(random() * 0)::int::text::boolean", "'sad'::gloom"),
        *("d / 7 / 7 / 7 * 1e12 > 0", "1e12 * (d / 7 / 7) > 0", "one*1e5+1e2-1-2E1+3"),
        # Beyond what one step of a target's own can hold.
        *("to_timestamp(4102444800)", "to_timestamp(-4102444800.25)", "to_timestamp(most + 0.5)"),
        *("at + (most + 1000::bigint) * interval '1 second'", "at + interval '3000000001 seconds'"),
        *("at - most * interval '1001 milliseconds'", "at + most * interval '7 microseconds'"),
        *("(2 ^ 62 + 1024 * one)::bigint", "(half * 2 ^ 32 - 256)::real::int"),
        "sum(one) OVER (ORDER BY most RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING)",
        "sum(one) OVER (ORDER BY big RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING)",
        "SELECT sum(x)::float8 FROM (VALUES (0.1::real), (0.2::real)) q (x)",
    ],
)
def test_no_target_raises(trial_of, sql):
    assert_everywhere(trial_of(sql), AGREES)


@pytest.mark.parametrize(
    ("sql", "on_tsql", "on_oracle"),
    [
        *((sql, None, "integer range") for sql in ("most + one", "small * small", "big + 1")),
        *((sql, None, "integer range") for sql in ("abs(minus - most)", "(minus - most) / minus")),
        ("length(word) * most", "integer range", "integer range"),
        ("abs((-small - 1)::smallint)", "integer range", "integer range"),
        *((sql, None, "number range") for sql in ("huge * 10", "degrees(huge)")),
        ("width_bucket(d, 0, 1, most)", None, "integer range"),
        ("width_bucket(half, 2, 1, 2147483647)", None, "integer range"),
        ("width_bucket(huge, -huge, huge * 1.5, 1)", "number range", "number range"),
        ("width_bucket(1e308::float8, 0, 1.5e308::float8, 10)", "number range", "number range"),
        ("width_bucket(half, -1e308, 1e308, 3)", "number range", "number range"),
        ("width_bucket(8.5e35::numeric(36), 0, 9e35::numeric(36), 1000)", "precision", None),
        *((sql, None, "number range") for sql in ("1e308::float8 * 10", "3e38::real * 3e38::real")),
        ("exp(zero - 1000.0)", "number range", "number range"),
        (read("2024-01-01 24:00", "timestamp"), "date text", "date text"),
        ("exp(-huge)", "number range", "number range"),
        (read("NaN", "float8"), "number range", "number range"),
        ("cot(zero)", "number range", None),
        ("1.000000000123 ^ (minus - most)", "float error", None),
        ("log(1.000016, 8.452010e18)", "float error", None),
        ("ln(1 + one * 0.0000000001)", "float error", None),
        ("day + 3000000", "date range", "date range"),
        (read("1e3", "numeric"), "value text", None),
        (read("\t1", "boolean"), "value text", "value text"),
        (read("", "int"), None, "empty string"),
        (read("2023-02-03 25:00:00", "date"), None, "date text"),
        (r"word LIKE 'a\'", "pattern escape", "pattern escape"),
        (r"word LIKE word || '\'", "pattern escape", "pattern escape"),
        (f"({read('a ', 'text')}, 1) IN (SELECT 'a', 1)", "trailing spaces", None),
        ("lag(one, minus) OVER (ORDER BY one)", "row offset", "row offset"),
        (r"'\x01'::bytea = '\x0100'::bytea", "zero bytes", None),
        (
            "SELECT sum(x) FROM (VALUES (16777216::real), (1), (1), (1)) v (x)",
            "single precision",
            None,
        ),
        # PostgreSQL computes constants while it plans.
        ("CASE WHEN zero = 0 THEN 1 ELSE 1 % 0 END", None, "evaluation order"),
        ("SELECT 1 FROM t WHERE false LIMIT (SELECT minus FROM t)", *["evaluation order"] * 2),
    ],
)
def test_a_result_that_differs_names_its_one_cause(trial_of, sql, on_tsql, on_oracle):
    trial = trial_of(sql)
    trial = trial.expecting_error() if source_error(trial) else trial
    for target, name in zip(Target, (None, on_tsql, on_oracle), strict=True):
        result = judge(trial, Result("sql", "", target, Status.NOT_RUN))
        assert (result.status is Status.PASS) == (name is None), result.message
        assert result.broken_assumptions == ((name,) if name else ()), result.message


@pytest.mark.parametrize(
    ("sql", "broken"),
    [
        ("width_bucket(half, 0, 1, 2)", ("rounding",)),
        ("SELECT width_bucket(half, 1, 0, 4), count(*) FROM t GROUP BY 1", ("rounding",)),
        ("width_bucket(half, 0, 1, 3)", ()),
        ("width_bucket(half, half, 1, 3)", ()),
        ("width_bucket(half, -1, 0, 2)", ()),
        ("width_bucket(0.5, zero::numeric, 1, 2)", ()),
    ],
)
def test_a_float_on_the_edge_of_two_buckets_breaks_an_assumption(trial_of, sql, broken):
    for target in (Target.TSQL, Target.ORACLE):
        found = broken_assumptions(trial_of(sql), target, thorough=True)
        assert tuple(each.name for each in found) == broken


@pytest.mark.parametrize(
    ("sql", "is_needed"),
    [
        ("SELECT one / zero FROM t", True),
        ("SELECT one FROM t WHERE one / zero > 0", True),
        ("SELECT one FROM t WHERE one / zero = most", True),
        ("SELECT one FROM t WHERE one / zero = nil", False),
        ("SELECT count(*) FROM t GROUP BY word::int HAVING max(one) > word::int", True),
        ("SELECT (one / zero IS NULL) OR true FROM t", False),
        ("SELECT one FROM t ORDER BY ln(zero)", False),
        ("SELECT word::mood FROM t", True),
        ("SELECT word::mood = 'sad' OR true FROM t", False),
        ("UPDATE t SET one = one / zero", True),
        ("UPDATE t SET one = 2 RETURNING one / zero", True),
        ("DELETE FROM t WHERE one / zero > 0", True),
        (f"UPDATE t SET word = b.m {BATCH} WHERE one = b.id", True),
        (f"UPDATE t SET word = b.m {BATCH} WHERE zero = b.id", False),
        (f"WITH w AS (UPDATE t SET word = b.m {BATCH} WHERE one = b.id) SELECT 1", True),
        (f"WITH w AS (UPDATE t SET word = b.m {BATCH} WHERE zero = b.id) SELECT 1", False),
    ],
)
def test_the_order_of_evaluation_excuses_only_values_that_are_not_needed(trial_of, sql, is_needed):
    assert is_order_broken(trial_of(sql), source_raises=True) is not is_needed


@pytest.mark.parametrize(
    ("sql", "is_broken"),
    [
        ("SELECT one / zero FROM t WHERE zero <> 0", True),
        ("SELECT sum(n::int) FROM (SELECT word AS n FROM t WHERE word < 'a') digits", True),
        ("SELECT NULL::int + one / zero FROM t", True),
        ("SELECT (SELECT 1 FROM t u WHERE u.word::int > 0 AND t.one = 0) FROM t WHERE false", True),
        ("SELECT CASE WHEN zero <> 0 THEN one / zero END FROM t WHERE zero <> 0", False),
        ("SELECT one / minus FROM t", False),
    ],
)
def test_a_late_filter_excuses_only_an_error_that_postgres_has_too(trial_of, sql, is_broken):
    assert is_order_broken(trial_of(sql), source_raises=False) is is_broken


def is_order_broken(trial, source_raises):
    assert trial.subject.program.order_check(source_raises)
    return bool(evaluation_order(trial, source_raises))


@pytest.mark.parametrize(
    "sql",
    [
        *(
            "most % 7",
            "most % nullif(zero, 0)",
            "huge / 2",
            "sqrt(abs(huge))",
            "ln(1 + abs(one % 9))",
        ),
        *("(most % 100)::smallint", "extract(year FROM day)::int", "length(word)::int", "d::int"),
        *("substr(word, 1, length(word))", "chr(65 + abs(one % 26))", "'sad'::mood"),
        "SELECT 1 FROM t LIMIT 5 OFFSET 2",
    ],
)
def test_what_cannot_raise_is_not_tested(target, sql):
    port = compiled(query(sql), target, SETUP)
    assert "raise" not in [each.name for each in port.rules], port.text
    assert "integer range" not in [each.name for each in port.assumptions]


def test_a_hand_written_port_is_not_excused_by_the_order_of_evaluation(trial_of, tmp_path):
    (tmp_path / "q.tsql.sql").write_text("SELECT one / zero FROM t")
    trial = trial_of("SELECT one / zero FROM t WHERE zero <> 0")
    subject = replace(trial.subject, handwritten={Target.TSQL: tmp_path / "q.tsql.sql"})
    result = judge(replace(trial, subject=subject), Result("sql", "", Target.TSQL, Status.NOT_RUN))
    assert (result.status, result.broken_assumptions) == (Status.ERROR, ())


def nested(step, depth):
    return query(reduce(lambda inner, _: step.format(inner), range(depth), "one"))


def test_a_test_that_doubles_at_each_level_is_refused(target):
    with pytest.raises(RefusalError):
        compiled(nested("(({}) > ALL ('{{1,2,3,4}}'))::int", 30), target, SETUP)


def test_the_test_of_a_domain_does_not_double_at_each_level(target):
    ports = (compiled(nested("({})::small_positive", n), target, SETUP) for n in (10, 30))
    shallow, deep = (len(port.text.split()) for port in ports)
    assert deep < 4 * shallow


def test_postgres_passes_with_values_that_python_has_no_type_for(trial_of):
    trial = trial_of(
        "SELECT DATE '0044-03-15 BC', 'infinity'::timestamp, TIME '24:00', DATE '2024-01-01',"
        " INTERVAL '100000000 years', ARRAY[DATE '10000-01-01']"
    )
    assert judge(trial, Result("sql", "", Target.POSTGRES, Status.NOT_RUN)).status is Status.PASS
    early, endless, midnight, usual, long, late = trial.as_written().rows[0]
    assert (early, endless, midnight) == ("0044-03-15 BC", "infinity", "24:00:00")
    assert (usual.year, long, late) == (2024, "100000000 years", ["10000-01-01"])


def test_postgres_says_how_many_columns_a_function_gives(trial_of):
    trial = trial_of("SELECT * FROM unnest('a:1 b:2'::tsvector)")
    assert judge(trial, Result("sql", "", Target.POSTGRES, Status.NOT_RUN)).status is Status.PASS
    assert trial.shape.column_names == ("lexeme", "positions", "weights")


def test_a_fraction_of_months_and_hours_is_refused_with_a_way_round():
    sql = "-- param n DOUBLE PRECISION\nSELECT now() - :n * INTERVAL '1 month 1 hour'"
    with pytest.raises(RefusalError, match="scale its months apart"):
        transpile(sql, "tsql")
