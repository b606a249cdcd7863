"""Tables afterwards, calls, errors, and values that each side draws for itself."""

TSQL = """
CREATE TABLE Hives (
  HiveID int IDENTITY(10, 5) PRIMARY KEY, Name varchar(9) NOT NULL UNIQUE, Frames int,
  Tag uniqueidentifier DEFAULT NEWID(), Seen datetime DEFAULT GETDATE(), Combs AS Frames * 2)
CREATE TABLE Visits (HiveID int REFERENCES Hives, Note varchar(9))
CREATE SEQUENCE JarNumbers START WITH 100
GO
CREATE PROCEDURE Inspect @id int, @frames int OUTPUT AS
  SELECT Name FROM Hives WHERE HiveID = @id
  SELECT @frames = Frames FROM Hives WHERE HiveID = @id
GO
INSERT Hives (Name, Frames) VALUES ('ash', 8), ('elm', 9), ('gone', 1)
DELETE Hives WHERE Name = 'gone'
SELECT NEXT VALUE FOR JarNumbers
"""
PORT = """
CREATE SCHEMA dbo;
CREATE EXTENSION IF NOT EXISTS citext;
CREATE TABLE dbo."Hives" (
  "HiveID" int GENERATED ALWAYS AS IDENTITY (INCREMENT 5) PRIMARY KEY, name citext NOT NULL UNIQUE,
  frames int, tag uuid DEFAULT gen_random_uuid(), seen timestamp(3) DEFAULT now(),
  combs int GENERATED ALWAYS AS (frames * 2) STORED);
CREATE TABLE dbo.visits (hive_id int REFERENCES dbo."Hives", note text);
CREATE SEQUENCE dbo.jar_numbers;
INSERT INTO dbo."Hives" (name) VALUES ('seeded');
CREATE PROCEDURE dbo.inspect(id int, OUT n int, INOUT names refcursor) LANGUAGE plpgsql AS $$
BEGIN
  OPEN names FOR SELECT name FROM dbo."Hives" WHERE "HiveID" = id;
  SELECT frames INTO n FROM dbo."Hives" WHERE "HiveID" = id;
END $$;
CREATE FUNCTION dbo.visit(id int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN INSERT INTO dbo.visits VALUES (id, 'seen'); END $$;
"""
ADD, ADD_PORT = (
    "INSERT Hives (Name) VALUES ('oak')",
    """INSERT INTO dbo."Hives" (name) VALUES ('oak')""",
)
BURN = """INSERT INTO dbo."Hives" (name) VALUES ('ash') ON CONFLICT DO NOTHING"""


def test_tables_afterwards_and_drawn_values(prove):
    linked = """INSERT INTO dbo.visits SELECT {}("HiveID") FROM dbo."Hives" """
    visit = f"{ADD} INSERT Visits (HiveID) VALUES (SCOPE_IDENTITY())"
    checks = [
        (
            f"{ADD} SELECT CAST(SCOPE_IDENTITY() AS varchar)",
            f"""{ADD_PORT} RETURNING "HiveID"::text""",
            "pass",
        ),
        ("SELECT NEXT VALUE FOR JarNumbers", "SELECT nextval('dbo.jar_numbers')", "pass"),
        (visit, f"{BURN}; {ADD_PORT}; {linked.format('max')}", "pass"),
        (visit, f"{BURN}; {ADD_PORT}; {linked.format('min')}", "fail ^table 'Visits' afterwards"),
        (
            "SET IDENTITY_INSERT Hives ON INSERT Hives (HiveID, Name) VALUES (70, 'oak')",
            ADD_PORT,
            "fail",
        ),
        (ADD, """INSERT INTO dbo."Hives" (name, tag) VALUES ('oak', NULL)""", "fail"),
        (
            "SELECT NEWID(), HASHBYTES('MD5', 'a')",
            "SELECT gen_random_uuid(), md5('a')::uuid",
            "pass",
        ),
        (
            "SELECT NEWID(), HASHBYTES('MD5', 'a')",
            "SELECT gen_random_uuid(), md5('b')::uuid",
            "fail",
        ),
        ("SELECT 1", "SELECT 1 FROM dbo.visit(10)", "fail ^table 'Visits' afterwards"),
        ("INSERT Visits VALUES (10, 'seen')", "SELECT dbo.visit(10)", "pass"),
        (ADD, f"BEGIN; {ADD_PORT}", "fail leaves a transaction open"),
        (
            "UPDATE Hives SET Frames = 8 WHERE Frames = 9",
            'UPDATE dbo."Hives" SET frames = 8',
            "fail changes 2 rows",
        ),
        (
            "SELECT Name INTO Kept FROM Hives",
            'CREATE TABLE kept AS SELECT name FROM dbo."Hives"',
            "pass",
        ),
        (
            "SELECT Name INTO Kept FROM Hives",
            "CREATE TABLE kept AS SELECT 'ash' AS name",
            "fail 'Kept'",
        ),
        ("ALTER TABLE Visits ADD Day date", "ALTER TABLE dbo.visits ADD day date", "pass no row"),
        ("ALTER TABLE Visits ADD Day date", "ANALYZE dbo.visits", "fail some of its columns"),
        ("ALTER TABLE Visits DROP COLUMN Note", "ANALYZE dbo.visits", "fail has the column 'note'"),
        (
            "UPDATE Hives SET Frames = Frames",
            "DO $$ BEGIN END $$",
            "pass no row and no change",
        ),
        (
            "INSERT Visits SELECT HiveID, 'seen' FROM Hives",
            'SET search_path TO dbo, public; SELECT visit("HiveID") FROM "Hives"',
            "pass",
        ),
        ("SELECT 1", "SET search_path = payroll; SELECT 1", "refused outside the scratch space"),
        (f"{ADD.replace('oak', 'yew')} {ADD}", f"{ADD_PORT}, ('yew')", "fail ^table 'Hives'"),
        ("DROP TABLE Visits", "DELETE FROM dbo.visits", "fail only the port has it"),
        ("SELECT COUNT(*) FROM Hives", 'SELECT count(*) FROM dbo."Hives"', "pass"),
    ]
    prove("tsql", TSQL, PORT, checks)


def test_a_calls_cursors_and_out_values(prove):
    call = "DECLARE @n int EXEC Inspect 15, @n OUTPUT"
    fetched = "CALL dbo.inspect(15, NULL, 'c'); FETCH ALL FROM c"
    checks = [
        (f"{call} SELECT @n", "CALL dbo.inspect(15, NULL, NULL)", "pass"),
        (f"{call} SELECT @n + 1", "CALL dbo.inspect(15, NULL, NULL)", "fail ^set 2 of 2"),
        (call, "CALL dbo.inspect(10, NULL, NULL)", "fail 1 row missing"),
        (call, f"BEGIN; {fetched}; COMMIT", "pass OUT values were not compared"),
        (f"{call} SELECT @n", fetched, "pass"),
    ]
    prove("tsql", TSQL, PORT, checks)


def test_errors_on_either_side(prove):
    twice = "INSERT Hives (Name) VALUES ('ASH')"
    checks = [
        (twice, ADD_PORT.replace("oak", "ASH"), "pass"),
        (twice, ADD_PORT, "fail the source raises, and the port does not"),
        (twice, "INSERT INTO nowhere VALUES (1)", "error 42P01"),
        (twice, f"{ADD_PORT}; SELECT 1 / 0", "fail ^table 'Hives' afterwards"),
        (f"{ADD}\nGO\n{twice}", "SELECT 1 / 0", "pass only the source keeps its changes"),
        (
            f"BEGIN TRY {twice} END TRY "
            "BEGIN CATCH INSERT Visits VALUES (10, 'log'); THROW END CATCH",
            "SELECT 1 / 0",
            "fail ^table 'Visits' afterwards",
        ),
        (twice, "DO $$ BEGIN RAISE 'taken' USING ERRCODE = '45001'; END $$", "pass"),
        (twice, "DO $$ BEGIN RAISE undefined_table; END $$", "error 42P01"),
        ("SELECT Nome FROM Hives", "SELECT 1 / 0", "error the source itself fails on tsql"),
        ("SELECT 1", "SELECT 1", "fail neither side raises"),
    ]
    prove("tsql", TSQL, PORT, checks, raises=True)


def test_no_port_passes_without_the_sources_outcome(prove):
    checks = [
        ("SELECT 1", "SELECT 1 / 0", "fail the port raises, and the source does not"),
        ("SELECT 1 / 0", "SELECT 1 / 0", "error both raise.* put raises"),
        ("SELECT * FROM OPENQUERY(far, 'x')", "SELECT 1", "not_run the source did not run"),
        (":on error ignore\nSELECT 1 / 0\nGO\nSELECT 1", "SELECT 1", "error the source itself"),
        ("THROW 50001, 'swarmed', 1", "SELECT 1 / 0", "fail lacks the text .* 'swarmed'"),
    ]
    case = {"case.toml": 'raises = [{ query = "q4", message = "swarmed" }]'}
    prove("tsql", TSQL, PORT, checks, case)


def test_oracles_sequences_identities_and_variables(prove):
    schema = """
        CREATE SEQUENCE lot_seq START WITH 40;
        CREATE GLOBAL TEMPORARY TABLE work (n NUMBER) ON COMMIT PRESERVE ROWS;
        CREATE TABLE lots (id NUMBER(6) PRIMARY KEY, name VARCHAR2(9));
        CREATE TABLE bids (id NUMBER GENERATED BY DEFAULT AS IDENTITY, amount NUMBER);
        CREATE TRIGGER numbering BEFORE INSERT ON lots FOR EACH ROW
        BEGIN :new.id := lot_seq.NEXTVAL; END;
        /
        CREATE PROCEDURE tally (n OUT NUMBER, found OUT SYS_REFCURSOR) IS
        BEGIN n := 7; OPEN found FOR SELECT name FROM lots; END;
        /
        INSERT INTO lots (name) VALUES ('vase');
        INSERT INTO bids VALUES (900, 1);
    """
    port = """
        CREATE TABLE lots (id serial PRIMARY KEY, name text);
        CREATE TABLE bids (id serial, amount numeric);
        CREATE FUNCTION tally(OUT n int, OUT c refcursor) LANGUAGE plpgsql AS $$
        BEGIN n := 7; OPEN c FOR SELECT name FROM lots; END $$;
    """
    shown = "VAR n NUMBER\nVAR c REFCURSOR\nEXEC tally(:n, :c)\nPRINT n\nPRINT c"
    same = ("INSERT INTO lots (name) VALUES ('rug')", "INSERT INTO bids (amount) VALUES (5)")
    checks = [
        *((sql, sql, "pass") for sql in same),
        ("INSERT INTO bids VALUES (950, 5)", same[1], "fail"),
        ("INSERT INTO bids (id, amount) SELECT MAX(id) * 2, 5 FROM bids", same[1], "fail"),
        ("UPDATE lots SET id = id + 100", "UPDATE lots SET id = id + 200", "fail"),
        ("INSERT INTO work VALUES (1);\nSELECT n FROM work;", "SELECT 1", "pass"),
        (
            "INSERT INTO lots (name) VALUES (:name || :n)",
            "DO $$ BEGIN INSERT INTO lots (name) VALUES (:name || :n); END $$",
            "pass",
        ),
        (shown, "SELECT * FROM tally()", "pass"),
    ]
    prove("oracle", schema, port, checks, {"case.toml": """params = [{ name = "$$'", n = 1 }]"""})
