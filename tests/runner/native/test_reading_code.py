"""What the words of a native query show: the order that it asks for, and whether it may write."""

import pytest

from sqlparity._core.shapes import Ordering
from sqlparity._runner.native.ordering import BY_HIDDEN_KEYS, Order, order_of
from sqlparity._runner.native.reach import Reach
from sqlparity._syntax.clients.registry import as_sent

SCHEMAS = {
    "tsql": """
        CREATE PROC [dbo].[Sorted List] AS IF 1 = 0 RETURN; SELECT 1 SELECT a, b FROM t ORDER BY b
        GO
        CREATE PROC wipe AS DELETE t
        GO
        CREATE PROC tidy AS EXEC dbo.wipe
        GO
        EXEC ('CREATE VIEW later AS SELECT 1 AS a')
    """,
    "oracle": """
        CREATE FUNCTION drawn RETURN NUMBER IS BEGIN RETURN s.NEXTVAL; END;
        /
        CREATE FUNCTION listed RETURN SYS_REFCURSOR IS c SYS_REFCURSOR;
        BEGIN OPEN c FOR SELECT a, b FROM t ORDER BY b; RETURN c; END;
        /
        CREATE VIEW v AS SELECT drawn FROM dual;
        CREATE PACKAGE k AS n NUMBER; FUNCTION f RETURN NUMBER; END;
        /
    """,
}
BY_B = Order(Ordering((1,)))


def read(dialect, sql):
    return as_sent(sql, dialect)[0], Reach(as_sent(SCHEMAS[dialect], dialect), dialect)


@pytest.mark.parametrize(
    ("sql", "order"),
    [
        ("SELECT a, b FROM t ORDER BY t.[B] DESC, 1", Order(Ordering((1, 0)))),
        ("SELECT a, 0 AS b FROM t ORDER BY t.b", Order(BY_HIDDEN_KEYS)),
        ("SELECT * FROM t ORDER BY c", Order(BY_HIDDEN_KEYS)),
        ("SELECT a, b FROM t ORDER BY CASE WHEN a = 1 THEN 0 ELSE 1 END", Order(BY_HIDDEN_KEYS)),
        ("SELECT a, RANK() OVER (ORDER BY a) FROM (SELECT TOP 1 a FROM t ORDER BY a) s", Order()),
        ("SELECT a, b FROM t ORDER BY b SELECT a, b FROM u", Order()),
        ("SELECT a, b FROM t UNION ALL SELECT 1, 2 ORDER BY b OFFSET 1 ROWS", BY_B),
        ("SELECT a, b FROM t ORDER BY b SELECT @a = a, @b = b FROM t", BY_B),
        ("SELECT a, b FROM t ORDER BY b; INSERT u SELECT a, b FROM t", BY_B),
        ("EXEC [Sorted List]", BY_B),
        ("EXEC ('SELECT a, b FROM t ORDER BY ' + @c)", Order(BY_HIDDEN_KEYS, is_doubtful=True)),
        (
            "IF 1 = 1 SELECT a, b FROM t ORDER BY b ELSE SELECT a, b FROM u",
            Order(BY_HIDDEN_KEYS, is_doubtful=True),
        ),
        ("IF 1 = 1 SELECT a, b FROM t ORDER BY b ELSE SELECT 1, 2", BY_B),
        ("EXEC [Sorted List] 1, 2", BY_B),
        ("SELECT t.a, u.b FROM t, u ORDER BY t.b", Order(BY_HIDDEN_KEYS)),
        ("SELECT u.* FROM t, u ORDER BY t.b", Order(BY_HIDDEN_KEYS)),
        ("SELECT TOP (2) u.* FROM t, u ORDER BY u.b", BY_B),
        ("SELECT a, COUNT(*) AS b FROM t GROUP BY a ORDER BY count(*) DESC", BY_B),
    ],
)
def test_the_order_that_is_asked_for(sql, order):
    assert order_of(*read("tsql", sql), ["a", "b"], 2) == order


def test_the_order_of_a_functions_cursor():
    assert order_of(*read("oracle", "EXEC :c := listed"), ["a", "b"], 2) == BY_B


@pytest.mark.parametrize(
    ("dialect", "schema"),
    [
        ("tsql", "EXEC ('CREATE PROC wipe AS SELECT 1 ' + 'DELETE t')"),
        ("oracle", "BEGIN EXECUTE IMMEDIATE q'[CREATE OR REPLACE PROCEDURE ]' || rest; END;"),
    ],
)
def test_a_routine_that_strings_have_made_may_write(dialect, schema):
    reach = Reach(as_sent(schema, dialect), dialect)
    calls = [as_sent(sql, dialect)[0] for sql in ("EXEC wipe", "SELECT a FROM t")]
    assert list(map(reach.may_write, calls)) == [True, False]


@pytest.mark.parametrize(
    ("dialect", "sql", "writes"),
    [
        ("tsql", "SET NOCOUNT ON DECLARE @n int SET @n = 1 EXEC @n = dbo.[sorted list]", False),
        ("tsql", "SELECT 'DELETE' AS [update] -- INSERT", False),
        ("tsql", "EXEC tidy", True),
        ("tsql", "tidy", True),
        ("tsql", "SET NOCOUNT, ANSI_NULLS OFF", True),
        ("tsql", "EXEC (@anything)", True),
        ("tsql", "SELECT a INTO #t FROM t", True),
        ("tsql", "SET DATEFIRST 1", True),
        ("oracle", "SELECT a FROM t", False),
        ("oracle", "SELECT * FROM v", True),
        ("oracle", "SELECT k.f FROM dual", True),
    ],
)
def test_what_may_leave_something_behind(dialect, sql, writes):
    call, reach = read(dialect, sql)
    assert reach.may_write(call) is writes
