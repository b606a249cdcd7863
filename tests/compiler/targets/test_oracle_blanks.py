"""Text that is blank or empty, where Oracle's port can be exact all the same."""

import pytest

from sqlparity import transpile
from sqlparity._core.targets import Target

SETUP = """
CREATE TABLE staff (id int PRIMARY KEY, initial char(2));
INSERT INTO staff VALUES (0, ' '), (1, 'J'), (2, NULL), (-1, 'KL');
"""


@pytest.mark.parametrize(
    "value",
    [
        "nullif(initial, '')",
        "initial = ''",
        "initial NOT IN ('', 'J')",
        "CASE WHEN id >= 0 THEN repeat('-', id) END || 'x'",
        "length(CASE id WHEN 0 THEN '' WHEN 1 THEN 'a' END)",
    ],
)
def test_it_is_not_taken_for_null(parity, value):
    parity.check(f"SELECT id, {value} FROM staff", Target.ORACLE, SETUP)


def test_cases_nested_in_conditions_do_not_double_the_text():
    def size(depth):
        value = "a"
        for _ in range(depth):
            value = f"(CASE WHEN {value} = 'y' THEN '' END || '!')"
        return len(transpile(f"SELECT {value} FROM t", "oracle", schema="CREATE TABLE t (a text)"))

    assert size(12) < 4 * size(6)
