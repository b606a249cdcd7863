import pytest

SHOP = {
    "tsql": """\
        CREATE TABLE dbo.Customers (
            ID int IDENTITY PRIMARY KEY, Name nvarchar(20) NOT NULL, Code char(4))
        GO
        CREATE TABLE [Order Lines] (
            LineID int PRIMARY KEY, CustomerID int REFERENCES dbo.Customers (ID),
            Price money CHECK (Price > 0), Placed datetime DEFAULT GETDATE())
        GO
    """,
    "oracle": """\
        DROP TABLE order_lines;
        CREATE TABLE customers (
            id NUMBER(6) PRIMARY KEY, name VARCHAR2(20) NOT NULL, code CHAR(4));
        CREATE TABLE order_lines (
            lineid NUMBER(6) PRIMARY KEY, customerid NUMBER(6) REFERENCES customers (id),
            price NUMBER(8, 2) CHECK (price > 0), placed DATE DEFAULT SYSDATE);
    """,
}
LINES = "LineID,CustomerID,Price,Placed\n1,5,2.50,2024-01-02 03:04:05\n2,5,4,2024-02-03\n3,7,1,\n"


@pytest.fixture
def shop_files():
    def files(dialect, queries, case=None, settings=""):
        lines = {"tsql": "Order Lines", "oracle": "order_lines"}[dialect]
        return {
            "sqlparity.toml": f'{settings}\n[topics.shop]\nsource = "{dialect}"',
            "queries/shop/schema.sql": SHOP[dialect],
            "fixtures/shop/few/customers.csv": "ID,Name,Code\n5,Ada,ab\n7,bo,\n",
            f"fixtures/shop/few/{lines}.csv": LINES,
            **{f"queries/shop/{n}{'' if '.' in n else '.sql'}": q for n, q in queries.items()},
            **{f"fixtures/shop/few/{name}": text for name, text in (case or {}).items()},
        }

    return files


@pytest.fixture
def shop(run_files, shop_files):
    """Run some queries on a small shop, and give the results by the queries' names."""

    def run(dialect, queries, case=None, settings="", **options):
        files = shop_files(dialect, queries, case, settings)
        report = run_files(files, dialect, **options)
        assert not report.problems
        return {result.query.partition("/")[2]: result for result in report.results}

    return run
