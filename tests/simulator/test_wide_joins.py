"""PostgreSQL is left to choose the order of many joins, as the vendors' planners do."""

import pytest

from sqlparity._core.sessions import Limits

# In the order written, no table has a condition with any of its neighbours.
ORDER = [number * 7 % 24 for number in range(24)]
CHAIN = " AND ".join(f"t{number}.next = t{number + 1}.id" for number in range(23))


@pytest.fixture(scope="module")
def sessions(shared_tsql, shared_oracle):
    for session in (shared_tsql, shared_oracle):
        session.execute("CREATE TABLE ring (id INT, next INT)")
        session.execute("CREATE TABLE one (n INT)")
        session.execute("INSERT INTO one VALUES (1)")
        for number in range(30):
            session.execute(f"INSERT INTO ring VALUES ({number}, {(number + 1) % 30})")
    return {"tsql": shared_tsql, "oracle": shared_oracle}


@pytest.mark.parametrize(
    ("dialect", "joiner", "first", "last", "also"),
    [
        ("tsql", " CROSS JOIN ", "", "", ""),
        ("oracle", " CROSS JOIN ", "", "", ""),
        ("tsql", " CROSS JOIN ", "ring a JOIN ring b ON b.id = 0 CROSS JOIN", "", "AND a.id = 1"),
        ("tsql", " CROSS JOIN ", "", "OUTER APPLY (SELECT t0.id AS n) a", ""),
        ("oracle", " CROSS JOIN ", "", "LEFT JOIN ring a ON a.id = t17.next", ""),
        ("oracle", ", ", "ring spare,", "", "AND spare.id (+) = t0.id + 100"),
    ],
)
def test_a_chain_of_tables_in_any_order_is_no_product(sessions, dialect, joiner, first, last, also):
    tables = joiner.join(f"ring t{number}" for number in ORDER)
    query = f"SELECT t23.id FROM {first} {tables} {last} WHERE t0.id = 2 AND {CHAIN} {also}"
    assert sessions[dialect].execute(query, limits=Limits(seconds=60)).rows == [(25,)]


@pytest.mark.parametrize("dialect", ["tsql", "oracle"])
@pytest.mark.parametrize(
    ("tables", "count"),
    [
        ("ring a CROSS JOIN ring b RIGHT JOIN ring c ON a.id = c.id + 29", 59),
        ("ring a LEFT JOIN (ring b CROSS JOIN ring c) ON a.id = b.id + 29", 59),
        ("ring a CROSS JOIN ring b JOIN ring c ON a.id = c.id AND b.id = c.next", 30),
        ("ring a CROSS JOIN one b JOIN one c ON id = c.n", 1),
        ("ring a FULL JOIN ring b ON a.id = b.id + 29 CROSS JOIN ring c", 59 * 30),
    ],
)
def test_a_product_keeps_its_place_beside_other_joins(sessions, dialect, tables, count):
    assert sessions[dialect].execute(f"SELECT COUNT(*) FROM {tables}").rows == [(count,)]
