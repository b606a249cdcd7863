"""Each port gives what PostgreSQL gives by running the real function, or is refused by its name."""

import pytest

from sqlparity._core.results import Status

PORTED = {
    "in_a_value": "SELECT id, twice(id), greet(name), public.twice(twice(id)) FROM items",
    "in_from": "SELECT * FROM greet('you')",
    "in_from_with_an_alias": "SELECT g, s.id FROM shelves s, greet(s.name) AS g",
    "branches": "SELECT id, band(price) FROM items",
    "overloads": "SELECT kind(id), kind(price), kind(name), kind(feeling) FROM items",
    "nearest_overload": "SELECT kind(9::bigint), kind(name::char(3)) FROM shelves",
    "defaults": "SELECT scaled(2), scaled(2, 3)",
    "bit_string": "SELECT id, has_flag(id::bit(4), 3) FROM items",
    "names": "SELECT scaled(plus => 1, X => 2), scaled(2, plus := 5)",
    "strict": "SELECT id, or_none(name), or_none(NULL), or_none('a') FROM items",
    "strict_under_rollup": "SELECT or_none(name), count(*) FROM shelves GROUP BY ROLLUP (name)",
    "converted_arguments": "SELECT half(id), billions(id), half('3') FROM items",
    "converted_result": "SELECT whole(price), whole(price) / 2 FROM items",
    "enum": "SELECT id, cheer(feeling) FROM items WHERE cheer(feeling) > 'sad' ORDER BY 2, 1",
    "overload_of_a_built_in": "SELECT round(price::float8, 1), round(price, 1) FROM items",
    "constant_as_a_key": "SELECT name FROM shelves GROUP BY one(), name ORDER BY one(), name",
    "first_row": "SELECT id, dearest(id), held(id) FROM shelves",
    "argument_is_no_position": "SELECT sorted_by(1)",
    "column_hides_argument": "SELECT hidden(2)",
    "argument_is_not_captured": "SELECT id, name_of(items.shelf), name_of(id + 1) FROM items",
    "cte_is_not_captured": "WITH items AS (SELECT 1 AS shelf) SELECT held(shelf) FROM items",
    "subquery_used_twice": "SELECT band((WITH c AS (SELECT 2.5 AS p) SELECT p FROM c))",
    "nested": "SELECT summary(id) FROM shelves",
    "aggregate_as_argument": "SELECT shelf, band(sum(price)) FROM items GROUP BY shelf",
    "grouped_by_a_call": "SELECT held(shelf), count(*) FROM items GROUP BY held(shelf)",
    "sorted_by_a_call": "SELECT name FROM shelves ORDER BY held(id), id",
    "volatile_argument_once": "SELECT is_small(random())",
    "rows_of_a_table": "SELECT * FROM on_shelf(1)",
    "one_row_or_nulls": "SELECT i.*, j.id IS NULL FROM item(1) i, item(9) j",
    "quoted_name": 'SELECT "One"(), One()',
    "rows_of_a_view": "SELECT id, neighbours FROM fair()",
    "lateral": "SELECT s.name, i.price FROM shelves s LEFT JOIN on_shelf(s.id) i ON true",
    "strict_set": "SELECT i.id, n FROM items i CROSS JOIN LATERAL ids_up_to(i.shelf) AS n",
    "returns_table": "SELECT label, c FROM top(2) AS t (label, c)",
    "return_query": "SELECT * FROM named()",
    "set_in_a_value": "SELECT name, ids_up_to(id) FROM shelves",
    "in_a_view": "SELECT * FROM banded",
    "in_a_default": "INSERT INTO items (id) VALUES (9) RETURNING stock",
    "stable_reads_what_is_written": "UPDATE items SET shelf = 2, stock = held(2)",
    "volatile_before_one_row": "INSERT INTO items (id) VALUES (next_id()) RETURNING id",
    "in_another_schema": "SELECT yard.last_id(), * FROM yard.of_size('big')",
    "exact_beside_a_variadic": "SELECT many(1.5, 2.5)",
    "volatile_in_a_view": "UPDATE shelves SET name = (SELECT id FROM upcoming)",
}
REFUSED = {
    "recursion": ("SELECT 1,\n  factorial_of(4)", "factorial_of", "calls itself"),
    "volatile_twice": ("SELECT 1,\n  same(random())", "same", "exactly once"),
    "ignored_argument": ("SELECT 1,\n  first_of(1, 4 / id) FROM items", "first_of", "ignores"),
    "domain": ("SELECT 1,\n  checked(1)", "checked", "type positive"),
    "writes": ("SELECT 1,\n  logged('a')", "logged", "uses INSERT"),
    "variables": ("SELECT 1 +\n  counted(1)", "counted", "uses DECLARE"),
    "in_from_too": ("SELECT c + 1 FROM\n  counted(1) c", "counted", "uses DECLARE"),
    "postgres_only": ("SELECT 1,\n  matches('t')", "matches", "text search"),
    "captured_aggregate": ("SELECT 1,\n  held(count(*)::int) FROM shelves", "held", "aggregate"),
    "aggregated_argument": ("SELECT 1,\n  times_items(id) FROM shelves", "times_items", "only"),
    "own_aggregate": ("SELECT shelf,\n  total(id) FROM items GROUP BY 1", "total", "an aggregate"),
    "built_in_for_varchar": ("SELECT 1,\n  reverse(name) FROM items", "reverse", "same name"),
    "beside_a_variadic": ("SELECT 1,\n  many(1, 2)", "many", "may be variadic"),
    "too_large": ("SELECT 1,\n  huge(1)", "huge", "over 5,000 parts"),
    "doubling": ("SELECT 1,\n  pair_10(id) FROM items", "pair_10", "over 1,000 calls"),
    "in_a_nest": ("SELECT 1,\n  far(1)", "far", "of counted(), which is refused because it uses"),
    "in_a_view_too": (
        "--\n  SELECT * FROM recounted",
        "counted",
        "view 'recounted' cannot be used",
    ),
    "in_a_default_too": ("--\n  INSERT INTO tallies DEFAULT VALUES", "held", "the default of 'n'"),
    "as_the_default": ("--\n  UPDATE tallies SET n = DEFAULT", "held", "it has a query"),
    "ambiguous": ("SELECT 1 WHERE false AND 1 =\n  unclear(1)", "unclear", "both an argument"),
    "half_written": (
        "INSERT INTO items (id) SELECT\n  next_id() FROM shelves RETURNING id",
        "next_id",
        "reads 'items', which this statement writes",
    ),
    "half_written_in_another_schema": (
        "UPDATE yard.items SET id = yard.\n  last_id()",
        "yard.last_id",
        "reads 'yard.items', which this statement writes",
    ),
    "half_written_under_a_view": (
        "UPDATE items SET stock = (SELECT id FROM\n  still_upcoming)",
        "next_id",
        "reads 'items', which this statement writes",
    ),
    "written_under_a_returned_view": (
        "INSERT INTO items (id) VALUES (9) RETURNING (SELECT id FROM\n  upcoming)",
        "next_id",
        "reads 'items', which this statement writes",
    ),
    "half_written_under_a_stable_call": (
        "UPDATE items SET stock =\n  soon()",
        "soon",
        "next_id(), which is refused because it is VOLATILE and reads 'items'",
    ),
}

INVALID = {
    "filtered": "SELECT twice(id) FILTER (WHERE true) FROM items",
    "windowed": "SELECT twice(id) OVER () FROM items",
}


@pytest.fixture(scope="module")
def results(run_on):
    queries = {**PORTED, **INVALID, **{name: sql for name, (sql, _, _) in REFUSED.items()}}
    return run_on("functions.sql", queries)


@pytest.mark.parametrize("name", PORTED)
def test_a_port_gives_what_the_function_gives(results, name):
    found = {target: (each.status, each.message) for target, each in results[name].items()}
    assert found["tsql"][0] is found["oracle"][0] is Status.PASS, found


@pytest.mark.parametrize("name", REFUSED)
def test_only_the_other_targets_refuse_and_they_say_why_and_where(results, name):
    _, function, reason = REFUSED[name]
    source, *others = (results[name][target] for target in ("postgres", "tsql", "oracle"))
    assert source.status not in (Status.ERROR, Status.REFUSED), source.message
    for each in others:
        assert each.status is Status.REFUSED
        assert f"the function {function}() cannot be ported" in each.message
        assert each.message.count("() cannot be ported") == 1
        assert reason in each.message
        place = each.location
        assert (place.path.endswith(f"{name}.sql"), place.line, place.column) == (True, 2, 3)


def test_a_semicolon_in_a_name_does_not_cut_the_reason(run_on):
    schema = """
        CREATE FUNCTION "x; y"() RETURNS int LANGUAGE plpgsql
        AS 'BEGIN LOOP RETURN 1; END LOOP; END';
        CREATE FUNCTION k() RETURNS int LANGUAGE sql AS 'SELECT "x; y"()';
    """
    results = run_on("functions.sql", {"q": "SELECT k()"}, {"queries/t/schema.sql": schema})
    assert 'a call of "x; y"(), which is refused because it' in results["q"]["tsql"].message


@pytest.mark.parametrize("name", INVALID)
def test_a_function_takes_no_clause_of_an_aggregate(results, name):
    for target in ("tsql", "oracle"):
        assert "not an aggregate or a window function" in results[name][target].message
