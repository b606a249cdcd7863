"""Plain sqlglot's T-SQL goes wrong in known ways, and the model must show each of them."""

import json
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
import sqlglot

from sqlparity._core.errors import EngineError
from sqlparity._core.targets import Target
from sqlparity._engines.connect import connect
from sqlparity._simulator.session import simulate

CASES = Path(__file__).parents[3] / "shared" / "cases" / "portability.jsonl"
WRONG_ROWS = """
    avg_int cast_decimal_int cast_numeric cast_varchar_nolen concat_int length_trailing
    equal_trailing case_sensitive like_bracket null_order_ordinal report_avg_int report_bare_numeric
    report_length_trailing report_varchar_30 report_case_insensitive
"""
ERRORS = {
    102: """bool_value bool_is_not_true bool_cast_int ilike join_using bit_shift
        report_bool_projection report_bool_projection_oracle""",
    145: "distinct_order report_distinct_order",
    156: "split_part is_distinct",
    164: "group_ordinal report_group_by_ordinal",
    174: "substring_2",
    189: "round_1arg report_round_one_arg",
    195: "greatest_null lpad bool_and date_trunc",
    206: "date_plus_int",
    208: "generate_series lateral",
    245: "report_concat_int",
    324: "except_all",
    530: "recursive_200",
    1033: "order_in_subquery",
    4145: "row_in",
    8115: "sum_overflow",
    8117: "date_diff",
}
FAULTS = dict.fromkeys(WRONG_ROWS.split(), "wrong rows") | {
    name: f"Msg {number}" for number, names in ERRORS.items() for name in names.split()
}


def transpiled(sql):
    return sqlglot.transpile(sql, read="postgres", write="tsql")[0]


def is_same(actual, expected):
    if isinstance(actual, Decimal | float) and expected is not None:
        return float(actual) == pytest.approx(float(expected))
    return actual == expected or str(actual).removesuffix(" 00:00:00") == expected


def fault_in(session, case):
    session.reset()
    for statement in case["setup"]:
        session.execute(transpiled(statement))
    try:
        rows = session.execute(transpiled(case["sql"])).rows
    except EngineError as error:
        return error.code
    expected = case["expected"]
    if not case["ordered"]:
        rows, expected = (sorted(side, key=lambda row: str(row[0])) for side in (rows, expected))
    same = len(rows) == len(expected) and all(
        all(map(is_same, row, other)) for row, other in zip(rows, expected, strict=True)
    )
    return None if same else "wrong rows"


@pytest.mark.skipif(not CASES.exists(), reason="the portability cases are not beside the checkout")
def test_it_shows_exactly_the_known_faults(local_endpoint):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    with closing(simulate(Target.TSQL, connect(local_endpoint))) as session:
        found = {case["id"]: fault_in(session, case) for case in cases}
    assert {name: fault for name, fault in found.items() if fault} == FAULTS
