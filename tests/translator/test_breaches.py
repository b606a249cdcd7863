from decimal import Decimal

import pytest

from sqlparity._core.results import Difference
from sqlparity._translator.breaches import explains


@pytest.mark.parametrize(
    ("expected", "found", "is_shown"),
    [
        ((7, Decimal(9)), (7, 10), True),
        ((7, Decimal("2.9")), (7, Decimal("3.000")), True),
        ((7, Decimal("2.5")), (7, Decimal("3.5")), False),
        ((7, 10), (7, 20), False),
        (("a", 9), ("b", 10), False),
        ((7, None), (7, 1), False),
    ],
)
def test_a_cut_quotient_explains_one_in_the_last_place(oracle_pair, expected, found, is_shown):
    pair = oracle_pair.using("CREATE TABLE shifts (began DATE, ended DATE);")
    made = pair.translate("SELECT TRUNC((ended - began) * 24) FROM shifts")
    differences = [Difference("", missing=(expected,), extra=(found,))]
    names = [each.name for each in made.assumptions if explains(each, [], "", differences)]
    assert names == ["quotient digits"] * is_shown
