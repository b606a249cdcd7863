"""A call of a routine is refused by that routine's name, whatever stands around it."""

import pytest


@pytest.mark.parametrize(
    "script",
    [
        "CALL stock.refill(1)",
        "VARIABLE n NUMBER\nEXEC stock.refill(:n)\nPRINT n",
        "DECLARE n NUMBER; BEGIN n := :param_n; stock.refill(n); END;\n/",
    ],
)
def test_an_oracle_procedure_is_named(oracle_pair, script):
    assert "the procedure 'stock.refill'" in oracle_pair.using().refusal(script)


def test_a_tsql_function_is_named(tsql_pair):
    assert "the function 'Refill'" in tsql_pair.using().refusal("SELECT dbo.Refill(1)")
