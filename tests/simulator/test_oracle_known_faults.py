"""Plain sqlglot's Oracle output goes wrong on the model just as the shared cases' notes say."""

import json
import re
from collections import Counter
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest
import sqlglot

from sqlparity._core.errors import EngineError
from sqlparity._core.targets import Target
from sqlparity._engines.connect import connect
from sqlparity._simulator.session import simulate

FILE = Path(__file__).parents[3] / "shared" / "cases" / "portability.jsonl"
if not FILE.exists():
    pytest.skip("the shared cases are not beside the repository", allow_module_level=True)
CASES = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()]

# Every case that is not listed gives PostgreSQL's rows.
FAULTS = {
    "other rows": """int_div report_int_division cast_decimal_varchar greatest_null concat_null
        report_concat_null empty_string report_empty_string""",
    "ORA-00903": "values_table",
    "ORA-00904": """bool_literal left_right report_left_function split_part generate_series
        quoted_ident date_trunc""",
    "ORA-00905": "recursive_200 recursive_path report_recursive_tsql",
    "ORA-00906": "cast_varchar_nolen report_varchar_30 report_varchar_no_length",
    "ORA-00907": "bool_cast_int bool_and extract_dow report_extract_dow",
    "ORA-00908": "bool_is_not_true is_distinct",
    "ORA-00911": "bit_and_or distinct_on",
    "ORA-00923": """no_from report_no_from bool_value report_bool_projection
        report_bool_projection_oracle filter reserved_oracle""",
    "ORA-00932": "cast_text",
    "ORA-00933": "lateral except except_all",
    "ORA-00936": "bit_shift",
    "ORA-00979": "group_ordinal report_group_by_ordinal",
    "ORA-01861": "date_literal report_date_literal",
    "ORA-32034": "nested_with",
}
FAULT_OF = {name: fault for fault, names in FAULTS.items() for name in names.split()}


@pytest.fixture(scope="module")
def oracle(local_endpoint):
    with closing(simulate(Target.ORACLE, connect(local_endpoint))) as session:
        yield session


def transpiled(sql):
    return sqlglot.transpile(sql, read="postgres", write="oracle")[0]


def as_given(expected, actual):
    """The file holds decimals and dates as strings."""
    if isinstance(expected, str) and isinstance(actual, Decimal):
        return Decimal(expected)
    if isinstance(expected, str) and isinstance(actual, datetime):
        return datetime.fromisoformat(expected).replace(tzinfo=None)
    return expected


def outcome(oracle, case):
    oracle.reset()
    for statement in case["setup"]:
        # sqlglot spoils date literals here too, which would hide the fault of the query itself.
        oracle.execute(re.sub(r"CAST\(('[^']*') AS DATE\)", r"DATE \1", transpiled(statement)))
    try:
        rows = oracle.execute(transpiled(case["sql"])).rows
    except EngineError as error:
        return error.code
    samples = [next(filter(None, column), Decimal(0)) for column in zip(*rows, strict=True)]
    expected = [tuple(map(as_given, row, samples)) for row in case["expected"]]
    is_same = rows == expected if case["ordered"] else Counter(rows) == Counter(expected)
    return None if is_same else "other rows"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_fault_is_reproduced(oracle, case):
    assert outcome(oracle, case) == FAULT_OF.get(case["id"])
