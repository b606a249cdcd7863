"""Spooled rows get the verdicts and the messages that lists of them get."""

import math
import random
from dataclasses import replace

import pytest

from sqlparity._compare import common_rows
from sqlparity._compare.cells import normaliser
from sqlparity._compare.rows import compare_rows
from sqlparity._core.errors import LimitError
from sqlparity._core.results import Status
from sqlparity._core.sessions import Limits
from sqlparity._core.shapes import Ordering, ResultColumn, ResultShape
from sqlparity._syntax.spooled import SpooledRows
from tests.support.spooling import spooling
from tests.support.suites import run_suite

SPOOLING = Limits(may_spool=True)
# For each column: the types in which an engine may give it, and values that all differ.
COLUMNS = [
    (["int", "numeric", "numeric(9, 2)", "float8"], ["1", "-1", "-2", "10", "100"]),
    (["numeric", "numeric(9, 3)"], ["1.5", "15", "0.15", "NaN"]),
    (["float8", "numeric"], ["0.5", "1e-7", "NaN", "3"]),
    (["text", "varchar(9)"], ["", " ", "a", "a\tb", "a\\tb", "a\nb", "\r", "\\N", "None", "é"]),
    (["char(3)", "text"], ["a", "b"]),
    (["boolean"], ["t", "f"]),
    (["date", "timestamp"], ["2024-01-01", "2024-01-02"]),
    (["date"], ["2024-01-01", "infinity", "0001-01-01 BC"]),
    (["timestamptz", "timestamp"], ["2024-01-01 10:00", "2024-01-01 10:00:00.5"]),
    (["interval"], ["1 month", "30 days", "1 hour"]),
    (["jsonb", "json"], ['{"a":1}', "null", '"a"']),
    (["int[]"], ["{1,2}", "{}", "{NULL}"]),
    (["bytea"], ["\\x", "\\x09"]),
]


def fetched(postgres, types, rows):
    """Return the rows as a list and as a spool, and the types of their columns."""
    cells = (("NULL" if cell is None else f"'{cell}'" for cell in row) for row in rows)
    values = ", ".join(f"({', '.join(row)})" for row in cells)
    casts = ", ".join(f"column{n}::{each}" for n, each in enumerate(types, 1))
    query = f"SELECT {casts} FROM (VALUES {values}) v"
    listed = postgres.execute(query)
    with spooling():
        kept = postgres.execute(query, limits=SPOOLING).rows
    assert isinstance(kept, SpooledRows) and repr(list(kept)) == repr(listed.rows)
    return listed.rows, kept, listed.types


def plant(draw, rows, choices):
    """Return rows of which one differs in a cell, is lost, or is there once too often."""
    rows, place = list(rows), draw.randrange(len(rows))
    row, index = list(rows[place]), draw.randrange(len(choices))
    row[index] = draw.choice([each for each in choices[index] if each != row[index]])
    other = next((each for each in rows if each != rows[place]), tuple(row))
    rows[place : place + 1] = draw.choice([[tuple(row)], [], [rows[place]] * 2, [other]])
    return rows


def test_differences_are_found_and_described_as_for_lists(postgres):
    summaries = []
    for seed in range(120):
        draw = random.Random(seed)
        chosen = draw.choices(COLUMNS, k=draw.randint(1, 4))
        choices = [[*values, None] for _, values in chosen]
        rows = [tuple(map(draw.choice, choices)) for _ in range(draw.choice([5, 30, 130]))]
        is_planted = draw.random() < 0.5
        others = plant(draw, rows, choices) if is_planted else list(rows)
        if draw.random() < 0.7:
            draw.shuffle(others)
        expected, kept, types = fetched(postgres, [given[0] for given, _ in chosen], rows)
        actual, found, _ = fetched(postgres, [draw.choice(given) for given, _ in chosen], others)
        ordering = draw.choice([None, None, Ordering((0,))])
        shape = ResultShape(tuple(ResultColumn("c", each) for each in types), ordering)
        wanted = compare_rows(expected, actual, shape)
        with spooling():
            for sides in ((kept, found), (expected, found), (kept, actual)):
                assert compare_rows(*sides, shape) == wanted, seed
        is_misplaced = ordering and [row[0] for row in rows] != [row[0] for row in others]
        assert bool(wanted) == bool(is_planted or is_misplaced), seed
        summaries.append(wanted.summary if wanted else "the same")
    assert all(any(kind in s for s in summaries) for kind in ("the same", "missing", "wrong order"))


def test_cells_that_swap_rows_or_change_type_differ_whatever_their_hashes(postgres, monkeypatch):
    monkeypatch.setattr(common_rows, "hash", lambda _: 0, raising=False)
    rows = [(n, n) for n in range(40)]
    _, kept, types = fetched(postgres, ["int", "int"], rows)
    shape = ResultShape(tuple(ResultColumn("c", each) for each in types))
    _, swapped, _ = fetched(postgres, ["int", "int"], [(0, 1), (1, 0), *rows[2:]])
    _, as_text, _ = fetched(postgres, ["int", "text"], rows)
    assert compare_rows(kept, swapped, shape).summary == "2 rows missing, 2 extra, of 40 expected"
    assert compare_rows(kept, as_text, shape).summary.startswith("40 rows missing")


@pytest.mark.parametrize("types", [["int", "numeric"], ["numeric(9, 1)", "float8"]])
def test_only_the_rows_that_differ_are_held_in_memory(postgres, types):
    rows = [(n, n % 7) for n in range(2000)]
    _, kept, given = fetched(postgres, ["int", "numeric"], [*rows, *[(0, 0)] * 500])
    _, found, _ = fetched(postgres, types, [*[(0, 0)] * 499, (5, 6), *rows[::-1]])
    normalisers = list(map(normaliser, given))
    sides = (each.converted("normal", normalisers) for each in (kept, found))
    assert common_rows.without_common_rows(*sides) == ([(0, 0), (0, 0)], [(0, 0), (5, 6)])


def test_inexact_numbers_in_one_order_are_compared_without_being_held(postgres, monkeypatch):
    rows, types = [(n, n / 7) for n in range(1, 200)], ["int", "float8"]
    close = [(n, math.nextafter(part, 0)) for n, part in rows]
    _, kept, given = fetched(postgres, types, rows)
    columns = tuple(ResultColumn("c", each) for each in given)

    def difference(others):
        found = fetched(postgres, types, others)[1]
        return compare_rows(kept, found, ResultShape(columns, Ordering((0,))), tolerance=1e-9)

    for last in ([], [(199, 28.43)], [(200, 199 / 7)], close[-1:] * 2):
        assert "missing" in difference([*close[:-1], *last]).summary
    assert "wrong order" in difference(close[::-1]).summary
    monkeypatch.delattr("sqlparity._compare.rows.without_common_rows")
    assert difference(close) is None


@pytest.mark.parametrize("limit", [{"rows": 999}, {"bytes": 1000 * (16 + 16 + 10) - 1}])
def test_a_spooled_result_is_held_to_the_limits(postgres, limit):
    query = "SELECT n, repeat('é', 10) FROM generate_series(1, 1000) n"
    ((name, most),) = limit.items()
    with spooling():
        with pytest.raises(LimitError, match=f"limit of {most:,} {name}"):
            postgres.execute(query, limits=replace(SPOOLING, **limit))
        allowed = replace(SPOOLING, **{name: most + 1})
        assert len(postgres.execute(query, limits=allowed).rows) == 1000


def shop():
    names = ("a", '"b,c"', "NULL")
    header = "id,name,price,sold,day,weight\n"
    rows = [
        f"{n},{names[n % 3]},{n % 7}.5,{n % 2 == 0},2024-02-{n % 29 + 1:02},{n / 4}\n"
        for n in range(1, 121)
    ]
    files = {
        "queries/shop/schema.sql": """CREATE TABLE t (id SERIAL PRIMARY KEY, name TEXT,
            price NUMERIC(9, 2), sold BOOLEAN, day DATE, weight FLOAT8)""",
        "queries/shop/whole.sql": "SELECT * FROM t",
        "queries/shop/sorted.sql": "SELECT * FROM t ORDER BY id",
        "queries/shop/tied.sql": "SELECT id, name, price / 7 AS part FROM t ORDER BY sold",
        "queries/shop/added.sql": "INSERT INTO t (name) VALUES ('z') RETURNING id",
        "queries/shop/counted.sql": "SELECT count(*) AS n FROM t",
        "queries/shop/reference.py": "def counted(t):\n    return [(len(t),)]",
    }
    for case, given in {
        "right": rows,
        "cell": [*rows[:-1], rows[-1].replace("True", "False")],
        "twice": [*rows[:-1], rows[0]],
        "swapped": [*rows[:-2], rows[-1], rows[-2]],
    }.items():
        files[f"fixtures/shop/{case}/t.csv"] = "".join([header, *rows])
        files[f"fixtures/shop/{case}/whole.expected.csv"] = "".join([header, *given[::-1]])
        files[f"fixtures/shop/{case}/sorted.expected.csv"] = "".join([header, *given])
    files["fixtures/shop/empty_text/t.csv"] = "".join([header, *rows]).replace(",a,", ',"",')
    return files


def test_a_run_says_the_same_on_every_target(tmp_path):
    def results():
        report = run_suite(tmp_path, shop(), "postgres", "tsql", "oracle", jobs=1)
        return [replace(result, seconds=0) for result in report.results]

    wanted = results()
    with spooling():
        assert results() == wanted
    failed = {(r.query, r.case) for r in wanted if r.status is not Status.PASS}
    assert {(query, case) for query, case in failed if case != "empty_text"} == {
        *(("shop/whole", case) for case in ("cell", "twice")),
        *(("shop/sorted", case) for case in ("cell", "twice", "swapped")),
    }
