"""Parameters of no declared type, whose translation must serve whatever is bound later."""

from datetime import datetime
from decimal import Decimal

import pytest

from sqlparity._core.sessions import Bind
from sqlparity._core.types import Kind, SqlType

UNSAID = (SqlType(Kind.UNKNOWN), None)
LOANS = """
CREATE TABLE loans (id int PRIMARY KEY, owed decimal(6, 2), fee money, grade char(2))
INSERT loans VALUES (1, 100, 10, 'a')
"""
RATE, WORD = (SqlType(Kind.DECIMAL), Decimal("0.00075")), (SqlType(Kind.TEXT), "pending")
MOMENT = (SqlType(Kind.TIMESTAMP), datetime(2023, 12, 31, 23, 59, 59, 999_900))


@pytest.mark.parametrize(
    ("expression", "given", "expected"),
    [
        ("owed * @x", RATE, Decimal("0.075")),
        ("@x + fee", RATE, Decimal("10.00075")),
        ("ROUND(@x, 4)", RATE, Decimal("0.0008")),
        ("-@x", RATE, Decimal("-0.00075")),
        ("IIF(fee - 10 < @x, 1, 0)", RATE, 1),
        ("COALESCE(@x, grade) + '!'", WORD, "pending!"),
        ("CAST(@x + '!' AS varchar(4))", WORD, "pend"),
        ("YEAR(@x)", MOMENT, 2023),
    ],
)
def test_a_guessed_type_neither_rounds_nor_cuts(tsql_pair, expression, given, expected):
    made = tsql_pair.using(LOANS).translate(f"SELECT {expression} FROM loans", x=UNSAID)
    (result,) = tsql_pair.port.respond(made.statements[-1].text, [Bind("x", *given)]).results
    assert [tuple(row) for row in result.rows] == [(expected,)]
    assert "parameter types" in [each.name for each in made.assumptions]


@pytest.mark.parametrize("item", ["id * @x", "owed / @x", "@x + @x", "(SELECT @x)"])
def test_what_the_type_decides_asks_for_it(tsql_pair, item):
    assert "`-- param` line" in tsql_pair.using(LOANS).refusal(
        f"SELECT {item} FROM loans", x=UNSAID
    )


def test_a_limit_says_why_it_has_a_default(tsql_pair):
    query, count = "SELECT * FROM (SELECT TOP (@param_n) id FROM loans) q", (SqlType(Kind.INT), 1)
    assert tsql_pair.using(LOANS).same(query, n=count) == [(1,)]
    assert "NULL an error" in tsql_pair.translate(query, n=count).text


def test_an_integer_key_keeps_its_index(oracle_pair):
    pair = oracle_pair.using("CREATE TABLE loans (id NUMBER(10) PRIMARY KEY);")
    made = pair.translate("SELECT id FROM loans WHERE id = :x", x=UNSAID)
    assert made.statements[0].text.endswith("WHERE id = :x")
