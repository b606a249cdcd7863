"""Plans are linear in their statements, for Python and for PostgreSQL, and keep their answers."""

import random
import re
from contextlib import closing

import pytest

from sqlparity._core.errors import EngineError, NotModelledError
from sqlparity._core.sessions import Limits
from sqlparity._core.targets import Target
from sqlparity._engines.postgres.hosting import HostingSession
from sqlparity._simulator.session import simulate

TSQL, ORACLE = Target.TSQL, Target.ORACLE
# Each form gives 2 where `?` is 2, on the one row of `t`. `#` is the number of the level.
SHARED_FORMS = [
    "CASE WHEN ? BETWEEN t.n AND t.m THEN 2 END",
    "CASE WHEN ? IN (t.m, t.n, 7) THEN 2 END",
    "CASE WHEN ? IN (7, '2') THEN 2 END",
    "(SELECT v + v - v FROM (SELECT ? AS v FROM t u#) w#)",
    "(SELECT MIN(n) FROM t u# WHERE n = ?)",
    "COALESCE(?, 5)",
]
FORMS = {
    TSQL: [
        *SHARED_FORMS,
        "NULLIF(?, 7e0)",
        "CHARINDEX(t.s, CONCAT('x', t.s, ?))",
        "CAST(GREATEST(CAST(? AS varchar(9)), '1') AS int)",
        "DAY(DATEADD(day, 0, CAST(CONCAT('2020-01-0', ?) AS datetimeoffset)))",
        "LEN(RIGHT(RIGHT(t.s, t.m), ?))",
        "(SELECT DISTINCT CAST(? AS varchar(9)) FROM t u#) + 0",
    ],
    ORACLE: [
        *SHARED_FORMS,
        "REGEXP_INSTR(t.s, 'b', ?)",
        "ROUND_TIES_TO_EVEN(2, ?)",
        "CASE WHEN ? > ALL (0, t.n - 1) THEN 2 END",
        "CASE WHEN (?, t.m) IN ((1, 2), (2, 3)) THEN 2 END",
        "DECODE(?, t.m, 0, t.n, 2)",
        "LEAST(MOD(?, t.m), 5)",
    ],
}
DOUBLING = {TSQL: "NULLIF(?, 7e0)", ORACLE: SHARED_FORMS[0].replace("t.", "")}
PLACES = [
    "SELECT ? FROM t",
    "SELECT n FROM t WHERE ? = 2",
    "SELECT MAX(?) FROM t",
    "SELECT ? FROM t GROUP BY ?",
    "SELECT MAX(?) OVER (ORDER BY ?) FROM t",
    "WITH r (i, n, m) AS (SELECT 1, n, m FROM t UNION ALL SELECT i + 1, ?, m FROM r WHERE i < 3)"
    " SELECT MIN(n) FROM r",
]


class Spy(HostingSession):
    last = ""

    def respond(self, sql, *rest):
        self.last = sql
        return super().respond(sql, *rest)


class Model:
    def __init__(self, target, endpoint):
        self.target, self.postgres = target, Spy(endpoint)
        self.session = simulate(target, self.postgres, version={TSQL: 2022, ORACLE: 19}[target])
        self.close, self.execute = self.session.close, self.session.execute
        self.execute("CREATE TABLE t (n INT, m INT, s VARCHAR(9))")
        self.execute("INSERT INTO t VALUES (2, 3, 'abc')")

    def cells(self, sql):
        return [cell for row in self.execute(sql, (), Limits(seconds=10)).rows for cell in row]

    def sizes(self, sql):
        """The lengths of the plan, and of PostgreSQL's. The query must give 2."""
        assert self.cells(sql) == [2]
        plan = self.postgres.last
        rows = self.postgres.execute(f"EXPLAIN VERBOSE {plan}").rows
        return len(plan), sum(len(line.strip()) for (line,) in rows)


@pytest.fixture(scope="module")
def models(local_endpoint):
    with (
        closing(Model(TSQL, local_endpoint)) as tsql,
        closing(Model(ORACLE, local_endpoint)) as oracle,
    ):
        yield {TSQL: tsql, ORACLE: oracle}


@pytest.fixture(params=[TSQL, ORACLE])
def model(models, request):
    return models[request.param]


def nested(forms, inside):
    for level, form in enumerate(forms):
        inside = form.replace("#", str(level)).replace("?", inside)
    return inside


def doubled(model, inside, depth=25):
    return nested([DOUBLING[model.target]] * depth, inside)


def assert_linear(model, sql):
    """Doubling at each of 24 levels would pass these bounds a thousandfold."""
    plan, postgres = model.sizes(sql)
    assert plan < 25 * len(sql), sql
    assert postgres < 150 * len(sql), sql


def test_a_plan_is_linear_in_any_nest_of_forms(model):
    forms, chance = FORMS[model.target], random.Random(16)
    pure = [[form] * 24 for form in forms]
    mixed = [chance.choices(forms, k=chance.randrange(24, 40)) for _ in range(8)]
    for nest in pure + mixed:
        # SQL Server lets CASE nest only ten deep within one select.
        apart = [f"(SELECT {f})" if model.target is TSQL and "CASE" in f else f for f in nest]
        assert_linear(model, f"SELECT {nested(apart, 't.n')} FROM t")


@pytest.mark.parametrize("place", PLACES)
def test_a_plan_is_linear_in_any_clause(model, place):
    assert_linear(model, place.replace("?", doubled(model, "n")))


@pytest.mark.parametrize(
    "form",
    [
        "SELECT n + n - n AS n, m FROM (?) z",
        "SELECT n + n - n AS n, m FROM (?) z GROUP BY n, m",
        "SELECT n + n - n AS n, m FROM (?) z UNION ALL SELECT n, m FROM t WHERE m < 0",
        "SELECT CASE WHEN n IN (m, n) THEN 2 END AS n, m FROM (?) z",
    ],
)
def test_the_planner_does_not_multiply_derived_tables(model, form):
    rows = nested([form] * 24, "SELECT n, m FROM t")
    assert_linear(model, f"SELECT n FROM ({rows}) z WHERE n > 0")


def test_the_planner_does_not_multiply_common_tables_or_apply(model):
    tables = "".join(f", a{n + 1} AS (SELECT v + v - v AS v FROM a{n})" for n in range(30))
    assert_linear(model, f"WITH a0 AS (SELECT n AS v FROM t){tables} SELECT v FROM a30")
    link = {TSQL: "(VALUES (?.v + ?.v)) #(v)", ORACLE: "(SELECT ?.v + ?.v AS v FROM dual) #"}
    links = (link[model.target].replace("?", f"a{n}").replace("#", f"a{n + 1}") for n in range(28))
    sql = f"SELECT a28.v FROM (SELECT n AS v FROM t) a0 CROSS APPLY {' CROSS APPLY '.join(links)}"
    assert model.cells(sql) == [2**29]


def test_the_planner_does_not_multiply_distinct_text(models):
    links = (f", a{n + 1} AS (SELECT (SELECT DISTINCT v FROM a{n}) AS v)" for n in range(24))
    sql = f"WITH a0 AS (SELECT s AS v FROM t){''.join(links)} SELECT LEN(v) - 1 FROM a24"
    assert_linear(models[TSQL], sql)


def test_nested_exists_is_planned_once(model):
    levels = (
        f"u{n}.n = 0 OR EXISTS (SELECT 1 / 0 FROM t u{n + 1} WHERE u{n + 1}.n = u{n}.n AND ("
        for n in range(24)
    )
    assert model.cells(f"SELECT n FROM t u0 WHERE {''.join(levels)}1 = 1{'))' * 24}") == [2]


def test_a_sort_key_does_not_repeat_its_item(models):
    sql = nested(["(SELECT TOP 1 ? AS c FROM t u# ORDER BY c, m)"] * 24, "t.n")
    assert_linear(models[TSQL], f"SELECT {sql} FROM t")
    heavy = doubled(models[TSQL], "v", 40)
    rows = "(VALUES (1, 1), (3, 2), (3, 1), (7, 1)) r (v, k)"
    assert models[TSQL].cells(f"SELECT TOP 3 {heavy} c, k + 0 FROM {rows} ORDER BY c DESC, -k") == [
        *(3, 2),
        *(3, 1),
        *(1, 1),
    ]


def test_everyday_sql_is_left_to_the_planner(model):
    model.cells("SELECT v + v FROM (SELECT n + n AS v FROM t) z WHERE v + 1 BETWEEN 1 AND 9")
    assert not re.search("OFFSET|MATERIALIZED", model.postgres.last)


@pytest.mark.parametrize("terms", [20, 200])
@pytest.mark.parametrize(
    "rows",
    [
        "SELECT m, ? AS v FROM t",
        "SELECT DISTINCT m, ? AS v FROM t",
        "SELECT m, ? AS v FROM t UNION SELECT m, n FROM t",
    ],
)
def test_an_outer_condition_still_guards_a_long_formula(model, rows, terms):
    branches = " ".join(f"WHEN n = {-number} THEN {number}" for number in range(terms))
    rows = rows.replace("?", f"CASE {branches} ELSE n / (m - 3) END")
    assert model.cells(f"SELECT v FROM ({rows}) z WHERE m <> 3") == []


def test_an_aggregate_of_long_aggregates_gathers_the_groups(models):
    total = " + ".join(["MAX(n)"] * 40)
    rows = "SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 3"
    assert models[ORACLE].cells(f"SELECT AVG({total}) FROM ({rows}) GROUP BY n") == [80]


def test_a_bound_operand_raises_only_if_it_is_reached(model):
    failing = doubled(model, "n / (m - 3)")
    form = "SELECT CASE WHEN (?, {0}) IN ((2, 1), (2, 2)) THEN 1 ELSE 0 END FROM t"
    if model.target is TSQL:
        form = "SELECT CASE WHEN ? = 2 THEN IIF({0} BETWEEN 1 AND 2, 1, 2) ELSE 0 END FROM t"
    assert model.cells(form.format(failing).replace("?", "m")) == [0]
    with pytest.raises(EngineError, match=r"8134|01476|zero"):
        model.cells(form.format(failing).replace("?", "n"))


def test_a_bound_operand_is_worked_out_for_each_row(model):
    rows = "SELECT n, m FROM t UNION ALL SELECT 7, m FROM t UNION ALL SELECT NULL, m FROM t"
    sql = f"SELECT {doubled(model, 'n')} FROM ({rows} UNION ALL SELECT n, m FROM t) z"
    assert model.cells(sql) == [2, None, None, 2]


def test_bound_text_keeps_its_collation_and_its_total(models):
    key = nested(["GREATEST(?, 'a')"] * 12, "s")
    rows = "(VALUES ('B'), ('B '), ('c')) r (s)"
    sql = f"SELECT {key}, COUNT(*) FROM {rows} GROUP BY {key} ORDER BY 2"
    assert models[TSQL].cells(sql) == ["c", 1, "B", 2]
    sql = f"SELECT {key}, COUNT(*) FROM {rows} GROUP BY ROLLUP({key}) ORDER BY 2"
    assert models[TSQL].cells(sql) == ["c", 1, "B", 2, None, 3]


def test_a_bound_key_is_null_in_a_total(model):
    key = doubled(model, "n")
    sql = f"SELECT {key}, GROUPING({key}) FROM t GROUP BY ROLLUP({key}) ORDER BY 2"
    assert model.cells(sql) == [2, 0, None, 1]


def test_a_random_operand_is_still_drawn_for_each_row(models):
    draw = nested(["CASE WHEN ? BETWEEN 0 AND 1 THEN DBMS_RANDOM.VALUE END"] * 6, "0")
    assert len(set(models[ORACLE].cells(f"SELECT {draw} FROM dual CONNECT BY LEVEL <= 5"))) == 5


def test_checks_formulas_and_defaults_take_deep_nests(model):
    deep, default = doubled(model, "n"), doubled(model, "2", 6).replace("n AND m", "2 AND 3")
    formula = {TSQL: f"AS {deep} PERSISTED", ORACLE: f"AS ({deep})"}[model.target]
    columns = f"n INT DEFAULT ({default}), m INT, v {formula}"
    model.execute(f"CREATE TABLE c ({columns}, CHECK (COALESCE({deep}, 0) = 2))")
    model.execute("INSERT INTO c (m) VALUES (3)")
    assert model.cells("SELECT v FROM c") == [2]
    with pytest.raises(EngineError) as caught:
        model.execute("UPDATE c SET n = 7")
    assert caught.value.code in ("Msg 547", "ORA-02290")


def test_what_cannot_be_bound_has_a_limit(model):
    assert model.cells(f"SELECT {doubled(model, 'MAX(n) OVER ()', 6)} FROM t") == [2]
    with pytest.raises(NotModelledError, match="repeats over 100,000 characters"):
        model.execute(f"SELECT {doubled(model, 'MAX(n) OVER ()')} FROM t")


def test_what_is_read_anew_has_a_limit(models):
    rows = nested(["SELECT TOP 50 PERCENT n FROM (?) z"] * 24, "SELECT n FROM t")
    with pytest.raises(NotModelledError, match="anew over 1,000 times"):
        models[TSQL].execute(rows)


def test_one_large_copy_is_within_the_limit(models):
    text = f"LEN('{'x' * 150_000}')"
    sql = f"SELECT IIF(MAX(n) OVER () + {text} BETWEEN 1 AND 150002, 1, 0) FROM t"
    assert models[TSQL].cells(sql) == [1]


def test_a_write_goes_through_fenced_tables(models):
    rows = nested(["SELECT n + n - n AS n, m FROM (?) z"] * 20, "SELECT n, m FROM t")
    write = f"UPDATE z SET m = n + 1 OUTPUT inserted.m FROM ({rows}) z WHERE n = 2"
    assert models[TSQL].cells(write) == [3]
