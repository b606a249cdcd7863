"""Sets of rows: values of two type systems, order and ties, and the traps that are named."""

TSQL = """
CREATE TABLE dbo.[Boat Hires] (
  HireID int PRIMARY KEY, Skipper nvarchar(20), Berth nchar(4), Paid bit, Fee money, Draft real,
  Began datetime, Ticket uniqueidentifier, Stamp varbinary(4), Crew int)
INSERT [Boat Hires] VALUES
  (1, 'Ines', 'A1', 1, 10.5, 0.15, '2021-05-01 08:00:00.003', NEWID(), 0x01FF, 3),
  (2, 'ines', 'B22', 0, 7, 1.7, '2021-05-02', NULL, NULL, NULL),
  (3, 'Olaf ', 'A1', NULL, 7, NULL, NULL, NULL, 0x, 4),
  (4, 'bea', NULL, 1, 1.2345, 2, NULL, NULL, NULL, 4)
"""
PORT = """
CREATE TABLE boat_hires (
  hire_id int PRIMARY KEY, skipper text, berth varchar(4), paid smallint, fee numeric(19,4),
  draft real, began timestamp(3), ticket uuid, stamp bytea, crew int);
"""


def hires(source, port, verdict):
    """Both sides select from the one table, unless they say otherwise."""
    tables = ("[Boat Hires]", "public.boat_hires")
    sides = (sql if "FROM" in sql else f"{sql} FROM" for sql in (source, port))
    one, other = (
        f"SELECT {s}".replace("FROM", f"FROM {t}") for s, t in zip(sides, tables, strict=True)
    )
    return one, other, verdict


def test_values_compare_across_type_systems(prove):
    checks = [
        hires("*", "*", "pass 'Berth' of 'Boat Hires' was copied without padding"),
        hires("Paid", "paid = 1", "pass"),
        hires("Paid", "paid::text", "fail"),
        hires("Berth", "berth::char(4)", "pass without padding"),
        hires("Berth", "berth || '     '", "fail trap: trailing spaces"),
        hires(
            "TOP 1 Skipper + ' ' FROM ORDER BY HireID",
            "'Ines'::char(9) FROM LIMIT 1",
            "fail trailing",
        ),
        hires("9007199254740993", "9007199254740993::float8", "fail agree to six digits"),
        hires("0.00000000000001234", "0.0", "fail"),
        hires("HireID / 2, HireID / 2 * 2", "hire_id / 2.0, hire_id", "fail integer division"),
        hires("RTRIM(Berth)", "berth::char(4)", "fail trap: trailing spaces"),
        hires("Berth + '!'", "berth || '!'", "fail trap: trailing spaces"),
        hires("Skipper", "rtrim(skipper)", "fail trap: trailing spaces"),
        hires("Skipper", "lower(skipper)", "fail trap: letter case"),
        hires("Fee / 3", "trunc(fee / 3, 4)", "pass"),
        hires("Fee / 3", "fee / 3", "fail"),
        hires("ROUND(Fee, 2)", "fee::money", "pass"),
        hires("Crew / 2", "crew / 2.0", "fail trap: integer division"),
        hires("TOP 1 Fee / 3.5 FROM ORDER BY HireID", "3.01 FROM LIMIT 1", "fail"),
        hires("Crew - 1", "crew - 0.5", "fail"),
        hires("Draft", "draft::float8", "pass"),
        hires("CAST(Fee AS float) / 3", "(fee / 3)::real", "fail agree to six digits"),
        hires("Began", "began::timestamp(0)", "fail"),
        hires("CAST(Began AS date)", "date_trunc('day', began)", "pass"),
        hires("CAST(Began AS date)", "began", "fail"),
        hires("Ticket", "ticket::text", "pass"),
        hires("Ticket", "gen_random_uuid()", "fail"),
        hires("LEFT(Skipper, 0)", "NULL", "fail trap: empty strings"),
        hires("HireID", "hire_id, 1", "fail 2 columns, where the source has 1"),
        hires("1 FROM WHERE 1 = 0", "1 FROM WHERE false", "pass no row and no change"),
        hires("1 FROM WHERE Skipper = 'BEA'", "1 FROM WHERE skipper = 'BEA'", "fail letter case"),
        hires("1 FROM WHERE Crew > 3", "1 FROM WHERE crew >= 3", "fail"),
    ]
    prove("tsql", TSQL, PORT, checks)


def test_order_counts_but_for_ties(prove):
    other = "pass several right answers"
    checks = [
        hires("Crew FROM ORDER BY Crew", "crew FROM ORDER BY crew NULLS FIRST", "pass"),
        hires("Crew FROM ORDER BY Crew", "crew FROM ORDER BY crew", "fail trap: NULL order"),
        hires("HireID FROM ORDER BY Crew", "hire_id FROM ORDER BY crew, 1", "fail NULL order"),
        hires("HireID FROM ORDER BY HireID", "hire_id", "pass only by luck"),
        hires("HireID FROM ORDER BY Fee", "hire_id FROM ORDER BY fee, 1", "pass"),
        hires("HireID FROM ORDER BY Fee", "hire_id FROM ORDER BY fee, 1 DESC", "pass"),
        hires("HireID FROM ORDER BY Fee", "hire_id FROM ORDER BY fee DESC", "fail"),
        hires("Skipper FROM ORDER BY 1", "skipper FROM ORDER BY lower(skipper), 1", "pass"),
        hires("Skipper FROM ORDER BY 1", "skipper FROM ORDER BY lower(skipper), 1 DESC", "pass"),
        hires("Skipper FROM ORDER BY 1", "skipper FROM ORDER BY 1", "fail trap: letter case"),
        hires(
            "TOP (2) HireID FROM ORDER BY Fee", "hire_id FROM ORDER BY fee, -hire_id LIMIT 2", other
        ),
        hires("TOP 2 HireID FROM ORDER BY Fee", "hire_id FROM ORDER BY 1 DESC LIMIT 2", other),
        hires("TOP 2 HireID FROM ORDER BY Fee", "hire_id FROM ORDER BY 1 LIMIT 2", "fail"),
        hires("TOP 2 WITH TIES Fee FROM ORDER BY Fee", "fee FROM ORDER BY fee LIMIT 2", "fail"),
        hires(
            "TOP 1 Crew FROM ORDER BY Crew", "crew FROM ORDER BY crew LIMIT 1", "fail NULL order"
        ),
        hires(
            "HireID, Fee FROM ORDER BY Fee OFFSET 1 ROWS FETCH NEXT 1 ROWS ONLY",
            "hire_id, fee FROM ORDER BY fee, 1 DESC OFFSET 1 LIMIT 1",
            other,
        ),
        hires("DISTINCT Skipper", "max(skipper) FROM GROUP BY lower(skipper)", other),
        hires(
            "Skipper FROM WHERE HireID = (SELECT MIN(HireID) FROM) UNION ALL SELECT 'x'",
            "'ines' FROM WHERE hire_id = 1 UNION ALL SELECT 'x'",
            "fail trap: letter case",
        ),
        hires("DISTINCT Skipper", "DISTINCT lower(skipper)", "fail trap: letter case"),
        hires("DISTINCT Skipper", "DISTINCT skipper", "fail trap: letter case"),
        hires(
            "Crew FROM ORDER BY Crew; SELECT Fee FROM ORDER BY Fee",
            "crew FROM ORDER BY crew; SELECT fee FROM ORDER BY fee",
            "fail ^set 1 of 2: the right rows in the wrong order",
        ),
        hires("Crew FROM; SELECT Fee FROM", "fee", "fail 1 set of rows, where the source has 2"),
    ]
    prove("tsql", TSQL, PORT, checks)


def test_ties_within_a_procedure_or_a_view(prove):
    routines = """
        GO
        CREATE PROCEDURE Cheapest @n int, @unused int AS
        BEGIN TRY SELECT TOP (@n) HireID FROM [Boat Hires] ORDER BY Fee END TRY
        BEGIN CATCH SELECT ERROR_NUMBER() END CATCH
        GO
        CREATE VIEW Cheap AS SELECT TOP 2 HireID FROM [Boat Hires] ORDER BY Fee
    """
    call, view, other = "EXEC Cheapest 2, 0", "SELECT * FROM Cheap", "(agrees|several right)"
    checks = [
        (call, "VALUES (4), (2)", f"pass {other}"),
        (call, "VALUES (4), (3)", f"pass {other}"),
        (call, "VALUES (2), (4)", "fail"),
        (view, "VALUES (2), (4)", f"pass {other}"),
        (view, "VALUES (3), (4)", f"pass {other}"),
        (view, "VALUES (2), (3)", "fail"),
    ]
    prove("tsql", TSQL + routines, PORT, checks)


def test_oracles_values_and_ties(prove):
    schema = """
        CREATE TABLE tides (n NUMBER(4) PRIMARY KEY, high DATE, day DATE, spring NUMBER(1),
                            gauge RAW(16), height NUMBER, port VARCHAR2(9));
        CREATE TABLE ebbs (span INTERVAL DAY(3) TO SECOND, seen TIMESTAMP WITH LOCAL TIME ZONE,
                           a FLOAT(9), b NUMBER(3, -1), c NCLOB, d AS (CAST(b AS NUMBER(9))));
        INSERT INTO ebbs (span, seen, a, b, c) VALUES (INTERVAL '1' DAY, SYSDATE, 1.5, 26, 'é');
        INSERT INTO tides VALUES (1, DATE '2020-02-01' + 1/24, DATE '2020-02-01', 1,
                                  SYS_GUID(), 1/3, 'Hull');
        INSERT INTO tides VALUES (2, NULL, NULL, 0, NULL, 5, '');
        INSERT INTO tides VALUES (3, NULL, NULL, 0, NULL, 5, 'Wick');
    """
    port = """
        CREATE TABLE tides (n int PRIMARY KEY, high timestamp(0), day date, spring boolean,
                            gauge uuid, height numeric, port text);
        CREATE TABLE ebbs (span interval, seen timestamptz, a float8, b int, c text, d int);
    """
    keywords = "SELECT {} FROM (SELECT n, n AS open FROM tides) ORDER BY open"
    top = "SELECT n FROM (SELECT n, height FROM tides ORDER BY height DESC) WHERE ROWNUM <= 1"
    checks = [
        ("SELECT * FROM tides", "TABLE tides", "pass"),
        ("SELECT * FROM ebbs", "TABLE ebbs", "pass"),
        ("SELECT high FROM tides", "SELECT high::date FROM tides", "fail"),
        ("SELECT high - day FROM tides", "SELECT high - day FROM tides", "fail"),
        (
            "SELECT high - day FROM tides",
            "SELECT date_part('epoch', high - day) / 86400 FROM tides",
            "pass",
        ),
        ("SELECT n / 7 FROM tides", "SELECT n / 7.0 FROM tides", "pass"),
        ("SELECT n / 7 FROM tides", "SELECT round(n / 7.0, 10) FROM tides", "fail"),
        ("SELECT n / 7 * 99 FROM tides", "SELECT n / 7 * 99 FROM tides", "fail integer division"),
        (
            "SELECT NVL(TRIM(' '), 'x') FROM dual",
            "SELECT coalesce(trim(' '), 'x')",
            "fail empty str",
        ),
        ("SELECT n / 7 FROM tides", "SELECT n / 7 FROM tides", "fail trap: integer division"),
        (
            "SELECT n FROM tides WHERE port <> ''",
            "SELECT n FROM tides WHERE port <> ''",
            "fail empty strings",
        ),
        ("SELECT SYS_GUID(), SYSDATE FROM dual", "SELECT gen_random_uuid(), now()", "pass"),
        (
            "SELECT n, DBMS_RANDOM.VALUE FROM tides",
            "SELECT n, random() FROM tides",
            "pass is random",
        ),
        ("SELECT n, DBMS_RANDOM.VALUE FROM tides", "SELECT -n, random() FROM tides", "fail"),
        (top, "SELECT n FROM tides ORDER BY height DESC, n DESC LIMIT 1", "pass several right"),
        (keywords.format("open, n"), "SELECT n, n FROM tides ORDER BY 1 DESC", "fail wrong order"),
        (keywords.format("n"), "SELECT n FROM tides ORDER BY 1 DESC", "fail wrong order"),
        (top, "SELECT n FROM tides ORDER BY height LIMIT 1", "fail"),
        (top.replace("<= 1", "<= 3"), "VALUES (3), (2), (1)", "pass"),
        (top.replace("<= 1", "<= 3"), "VALUES (1), (2), (3)", "fail wrong order"),
        (
            "SELECT n FROM tides WHERE port = 'HULL'",
            "SELECT n FROM tides WHERE port ILIKE 'HULL'",
            "fail letter case .the port takes",
        ),
    ]
    prove("oracle", schema, port, checks)
