"""What the source leaves open is no wider than an edited run of it shows."""

TSQL = """
CREATE TABLE pilots (
  id int IDENTITY(10, 10) PRIMARY KEY, name varchar(9), base varchar(9), alias varchar(9),
  grade char(4), hours int)
CREATE TABLE ranks (id int, node hierarchyid, depth AS node.GetLevel())
INSERT pilots VALUES ('Ann', 'Oslo', 'OSLO', 'A', 5), ('Ben', 'oslo', NULL, 'BB', 3),
  ('Cat', 'OSLo', NULL, 'A', 5)
INSERT ranks (id) VALUES (1)
GO
CREATE PROC listed @sorted bit AS
IF @sorted = 1 SELECT name FROM pilots ORDER BY hours ELSE SELECT name FROM pilots
GO
CREATE PROC built AS EXEC ('SELECT name, hours FROM pilots' + ' ORDER BY hours DESC')
"""
PORT = """
CREATE TABLE pilots (
  id serial PRIMARY KEY, name text, base text, alias text, grade char(4), hours int);
CREATE TABLE ranks (id int);
"""


def test_the_order_is_that_of_the_select_which_ran(prove):
    names, both = "SELECT name FROM pilots ORDER BY", "SELECT name, hours FROM pilots ORDER BY"
    checks = [
        ("EXEC listed 1", f"{names} hours, name", "pass"),
        ("EXEC listed 1", f"{names} hours, name DESC", "pass"),
        ("EXEC listed 1", f"{names} name", "fail wrong order"),
        ("EXEC listed 0", f"{names} name DESC", "pass another order"),
        ("EXEC built", f"{both} hours DESC, name", "pass"),
        ("EXEC built", f"{both} hours DESC, name DESC", "pass"),
        ("EXEC built", f"{both} hours", "fail wrong order"),
    ]
    prove("tsql", TSQL, PORT, checks)


def test_spellings_padding_and_keys_must_be_the_sources_own(prove):
    kept = "SELECT DISTINCT base FROM pilots WHERE hours = 5 AND (alias > '' OR id > 10)"
    by_key = "SELECT base FROM pilots WHERE id IN (SELECT id FROM pilots GROUP BY id) AND id = 10"
    two = "INSERT INTO pilots (name) VALUES ('Dan'), ('Eve')"
    checks = [
        (kept, "SELECT 'Oslo'", "pass agrees"),
        (kept, "SELECT 'OSLo'", "pass agrees"),
        (kept, "SELECT 'oslo'", "fail letter case"),
        (kept, "SELECT 'OSLO'", "fail letter case"),
        (by_key, "SELECT 'oslo'", "fail letter case"),
        ("SELECT grade FROM pilots", "SELECT grade::text FROM pilots", "pass"),
        ("SELECT CAST(grade AS char(6)) FROM pilots", "SELECT grade FROM pilots", "fail trailing"),
        ("SELECT 'cd '", "SELECT 'cd'::bpchar", "fail trailing"),
        (two, two, "fail afterwards"),
        (two, "INSERT INTO pilots (id, name) VALUES (40, 'Dan'), (50, 'Eve')", "pass"),
        ("SELECT id FROM ranks", "SELECT id FROM ranks", "pass"),
        ("SELECT depth FROM ranks", "SELECT NULL", "not_run hierarchyid"),
    ]
    prove("tsql", TSQL, PORT, checks)


def test_a_limit_leaves_open_only_the_rows_that_it_chooses_from(prove):
    table = "CREATE TABLE huts (id int, beds int);"
    rows = "INSERT INTO huts SELECT level, LEAST(level, 8) FROM dual CONNECT BY level <= 9;"
    rows += "\nCREATE TABLE maps (scan BLOB);\nINSERT INTO maps VALUES ('0A');"
    first = "SELECT id FROM (SELECT id FROM huts ORDER BY beds DESC) WHERE ROWNUM = 1"
    drawn = "SELECT id FROM huts WHERE id < 9 ORDER BY DBMS_RANDOM.VALUE FETCH FIRST 4 ROWS ONLY"
    checks = [
        (first, "SELECT 8", "pass agrees"),
        (first, "SELECT 9", "pass agrees"),
        (first, "SELECT 7", "fail"),
        ("SELECT COUNT(*) FROM maps", "SELECT 1", "not_run BLOB"),
        (drawn, "SELECT id FROM huts ORDER BY id LIMIT 4", "pass agrees"),
        (drawn, "SELECT id FROM huts ORDER BY id DESC LIMIT 4", "fail"),
    ]
    prove("oracle", f"{table}\n{rows}", table, checks)
