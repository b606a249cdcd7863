"""The helper functions that the simulators install."""

import pytest

VALIDATION = """
SELECT CASE lanname WHEN 'sql' THEN fmgr_sql_validator(p.oid) ELSE plpgsql_validator(p.oid) END
FROM pg_proc p JOIN pg_language l ON l.oid = prolang
WHERE pronamespace = '{schema}'::regnamespace AND lanname IN ('sql', 'plpgsql')
"""


@pytest.mark.usefixtures("shared_tsql", "shared_oracle")
@pytest.mark.parametrize("schema", ["tsql", "ora", "sqlparity_calls"])
def test_postgresql_accepts_each_body_though_it_is_installed_unread(postgres, schema):
    assert postgres.execute(VALIDATION.format(schema=schema)).rows


def test_a_simulator_leaves_the_check_of_bodies_on(shared_tsql):
    assert shared_tsql._postgres.execute("SHOW check_function_bodies").rows == [("on",)]
