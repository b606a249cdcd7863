"""T-SQL's own clauses, writes and batches give the rows that the simulator gives."""

import pytest

from sqlparity._core.types import Kind, SqlType

INT = SqlType(Kind.INT)
SCHEMA = """
CREATE TABLE Crews (Id int PRIMARY KEY, Name varchar(10) NOT NULL, Tags nvarchar(20));
CREATE TABLE Hands (Id int PRIMARY KEY, Name nvarchar(10), Crew int, Pay decimal(6,2));
CREATE TABLE Stock (Id int PRIMARY KEY, Qty int, Note varchar(5) DEFAULT 'new', Twice AS Qty * 2);
CREATE TABLE Heap (Id int, Qty int);
CREATE TABLE Tickets (No int IDENTITY(10, 1) PRIMARY KEY, Seat int);
CREATE SEQUENCE Lots START WITH 70;
CREATE TABLE Watched (Id int);
INSERT Crews VALUES (1, 'deck', 'a,b,,A'), (2, 'R&D', ''), (3, 'engine', NULL);
INSERT Hands VALUES (1, 'Ysolde', 1, 90), (2, 'Tam', 1, 50.5), (3, 'Bea', 2, 50.5),
  (4, 'Ode', NULL, 20), (5, NULL, 2, NULL), (6, 'ash', 1, 31);
GO
CREATE VIEW LowStock AS SELECT Id AS Item, Qty FROM Stock WHERE Qty < 10;
GO
CREATE TRIGGER OnWatched ON Watched AFTER DELETE AS SELECT 1;
GO
"""
FRESH = """
TRUNCATE TABLE Tickets; DELETE Stock; DELETE Heap;
INSERT Stock (Id, Qty) SELECT Id, Id * 4 FROM Hands WHERE Id < 5;
INSERT Heap SELECT Crew, 1 FROM Hands;
"""
AFTER = "SELECT * FROM Stock; SELECT * FROM Heap; SELECT * FROM Tickets"


@pytest.fixture
def pair(tsql_pair):
    return tsql_pair.using(SCHEMA)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT TOP 2 WITH TIES Id FROM Hands ORDER BY Pay DESC",
        "SELECT TOP 20 PERCENT Id FROM Hands ORDER BY Id",
        "SELECT TOP 40 PERCENT WITH TIES Crew FROM Hands GROUP BY Crew ORDER BY COUNT(*)",
        "SELECT * FROM (SELECT TOP 100 PERCENT Id FROM Hands ORDER BY Id) t",
        "SELECT Id FROM Hands ORDER BY Pay, Id OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY",
        "SELECT c.Id, t.Id FROM Crews c OUTER APPLY"
        " (SELECT TOP (1) Id FROM Hands WHERE Crew = c.Id ORDER BY Pay) t",
        "SELECT Id FROM Hands WITH (NOLOCK) OPTION (RECOMPILE, MAXDOP 1)",
        "SELECT Crew, SUM(Pay) FROM Hands GROUP BY Crew WITH ROLLUP",
        "SELECT * FROM (SELECT Crew, Name, Pay FROM Hands) s"
        " PIVOT (AVG(Pay) FOR Name IN ([tam], [Ash])) p",
        "SELECT [1], p.[2] FROM (SELECT Crew, Id FROM Hands) s"
        " PIVOT (COUNT(Id) FOR Crew IN ([1], [2])) p",
        "SELECT * FROM (SELECT Crew, Id FROM Hands WHERE Id < 0) s"
        " PIVOT (COUNT(Id) FOR Crew IN ([1])) p",
        "SELECT * FROM Hands UNPIVOT (N FOR What IN (ID, crew)) u WHERE What <> 'ID' OR N < 3",
        "SELECT Id, value FROM Crews CROSS APPLY STRING_SPLIT(Tags, ',')",
        "SELECT Id, s.value FROM Crews OUTER APPLY STRING_SPLIT(Tags, ',') s WHERE s.value = 'a'",
        "SELECT Name FROM Hands WHERE Id IN (SELECT value FROM STRING_SPLIT('1,3', ','))",
        "SELECT Id, STUFF((SELECT ', ' + Name FROM Hands WHERE Crew = c.Id ORDER BY Pay DESC"
        " FOR XML PATH('')), 1, 2, '') FROM Crews c",
        "SELECT (SELECT Name + ';' FROM Crews ORDER BY Id FOR XML PATH(''))",
        "SELECT (SELECT Name AS [text()] FROM Crews ORDER BY Name FOR XML PATH(''), TYPE)"
        ".value('.', 'nvarchar(max)')",
        "SELECT (SELECT DISTINCT ',' + CAST(Crew AS varchar) FROM Hands ORDER BY 1 DESC"
        " FOR XML PATH(''))",
        "SELECT Id, x.List FROM Crews c CROSS APPLY"
        " (SELECT Id * 2, '<' FROM Hands WHERE Crew = c.Id ORDER BY Id FOR XML PATH('')) x (List)",
        "SET NOCOUNT ON; DECLARE @n int = 2.9, @s varchar = 'abc', @none date;"
        " SET @n += 1; SELECT TOP (@n) Id / @n, @s, @none FROM Hands ORDER BY Id",
        "DECLARE @most int, @who nvarchar(3) = 'x'; SELECT @most = MAX(Pay) FROM Hands;"
        " SELECT @who = Name FROM Hands WHERE Id < 0; SELECT @most, @who;"
        " SELECT @who = Name FROM Hands ORDER BY Pay; SELECT @who",
        "DECLARE @t TABLE (Id int IDENTITY, Name varchar(10)); INSERT @t SELECT Name FROM Crews"
        " ORDER BY Id; UPDATE t SET Name = 'x' FROM @t t WHERE Id = 2; SELECT * FROM @t",
        "IF OBJECT_ID('tempdb..#t') IS NOT NULL DROP TABLE #t;"
        " SELECT Crew, SUM(Pay) AS Paid INTO #t FROM Hands GROUP BY Crew;"
        " CREATE UNIQUE INDEX ByCrew ON #t (Crew);"
        " UPDATE #t SET Paid = 0 WHERE Crew = 1; SELECT #t.Crew, Paid FROM #t; DROP TABLE #t",
        "SELECT CAST('' AS varchar(9)) AS Note, DAY(0) AS n INTO #t; UPDATE #t SET Note = 'Ab ',"
        " n = 123; SELECT CAST(n AS varchar(2)) FROM #t WHERE Note = 'AB'; DROP TABLE #t",
        "DECLARE @s varchar(20) = 'Ab'; SELECT @s = Id FROM Hands WHERE Id < 0;"
        " SELECT Id FROM Crews WHERE @s = 'AB'",
        "DECLARE @set varchar(9) = '[d-e]'; SELECT Id FROM Crews WHERE Name LIKE @set + '%'",
        "CREATE TABLE #Hands (Name varchar(10) PRIMARY KEY); INSERT #Hands VALUES ('TAM');"
        " SELECT h.Id FROM Hands h JOIN #Hands t ON t.Name = h.Name; DROP TABLE #Hands",
    ],
)
def test_a_batch_gives_the_same_rows(pair, query):
    pair.same(query)


@pytest.mark.parametrize(
    "write",
    [
        "INSERT Stock VALUES (8, 2.9, DEFAULT), (9, '3', 'x')",
        "INSERT Stock (Id, Note) VALUES (7, 1), (8, DEFAULT), (9, 2.5)",
        "INSERT Stock (Id, Qty) SELECT 8, NULL UNION SELECT 9, NULL",
        "INSERT Tickets DEFAULT VALUES; INSERT Tickets VALUES (SCOPE_IDENTITY())",
        "SET IDENTITY_INSERT Tickets ON; INSERT Tickets (No, Seat) VALUES (50, 1);"
        " SET IDENTITY_INSERT Tickets OFF; INSERT Tickets OUTPUT inserted.* VALUES (2)",
        "INSERT Tickets OUTPUT inserted.No, inserted.Seat INTO Heap VALUES (3), (4)",
        "UPDATE Stock SET Qty = h.Pay FROM Stock s JOIN Hands h ON h.Id = s.Id WHERE h.Crew = 1",
        "UPDATE s SET s.Qty += h.Qty FROM Heap h, Stock s WHERE h.Id IS NULL AND s.Id > 2",
        "UPDATE Stock SET Qty *= 2 + h.Id FROM Hands h WHERE h.Id = Stock.Id + 3",
        "UPDATE s SET Qty = c.Id FROM Stock s LEFT JOIN Crews c ON c.Id = s.Id + 1",
        "UPDATE h SET Qty = c.Id FROM Crews c LEFT JOIN Heap h ON h.Id = c.Id + 1",
        "UPDATE Stock SET Qty = b.Qty FROM Stock JOIN Stock b ON b.Id = Stock.Id + 1",
        "UPDATE s SET Qty = t.n FROM Stock s"
        " CROSS APPLY (SELECT COUNT(*) AS n FROM Hands WHERE Crew = s.Id) t",
        "UPDATE Stock SET Qty -= 1 OUTPUT deleted.Qty, inserted.Qty, deleted.Twice WHERE Id < 3",
        "UPDATE s SET Note = 'x' OUTPUT deleted.Id, c.Id FROM Stock s, Crews c WHERE c.Id = s.Id",
        "UPDATE TOP (2) Heap SET Qty = 5 WHERE Id = 1",
        "INSERT LowStock VALUES (9, 1)",
        "UPDATE LowStock SET Qty = Item",
        "WITH t AS (SELECT Qty AS q, ROW_NUMBER() OVER (ORDER BY Id DESC) AS n FROM Stock)"
        " UPDATE t SET q = n",
        "DELETE s FROM Stock s LEFT JOIN Crews c ON c.Id = s.Id WHERE c.Id IS NULL",
        "DELETE FROM Stock OUTPUT deleted.* FROM Stock s JOIN Crews c ON c.Id = s.Id + 1",
        "DELETE TOP (1) FROM Heap WHERE Id = 2",
        "WITH t AS (SELECT ROW_NUMBER() OVER (PARTITION BY Id ORDER BY Qty) AS n FROM Heap)"
        " DELETE FROM t WHERE n > 1",
        "DELETE t OUTPUT deleted.* FROM (SELECT TOP 1 Id, Qty FROM Stock ORDER BY Qty DESC) t",
        "MERGE Stock AS t USING Hands AS h ON h.Id = t.Id"
        " WHEN MATCHED AND Pay > 60 THEN DELETE WHEN MATCHED THEN UPDATE SET Qty += Pay"
        " WHEN NOT MATCHED THEN INSERT (Id, Qty) VALUES (Id, Pay)",
        "MERGE Stock t USING (VALUES (1, 7), (9, 8)) v (Id, Qty) ON t.Id = v.Id"
        " WHEN MATCHED THEN UPDATE SET Qty = v.Qty"
        " WHEN NOT MATCHED BY TARGET THEN INSERT (Id, Qty) VALUES (Id, Qty)"
        " WHEN NOT MATCHED BY SOURCE AND Qty > 12 THEN DELETE"
        " WHEN NOT MATCHED BY SOURCE THEN UPDATE SET Qty = Qty + 100",
        "DECLARE @n int = (SELECT COUNT(*) FROM Heap); DELETE Heap; INSERT Heap VALUES (@n, 0)",
        "INSERT Tickets VALUES (1); DECLARE @no int = SCOPE_IDENTITY(); INSERT Tickets VALUES (2);"
        " INSERT Heap VALUES (@no, NEXT VALUE FOR Lots)",
        "DELETE Heap WHERE Id = 1; INSERT Tickets VALUES (@@ROWCOUNT); SELECT @@ROWCOUNT",
        "BEGIN TRAN; BEGIN TRAN; DELETE Heap; COMMIT; ROLLBACK",
        "BEGIN TRAN; DELETE Heap; SAVE TRAN s; DELETE Stock; ROLLBACK TRAN s; COMMIT",
    ],
)
def test_a_write_leaves_the_same_rows(pair, write):
    pair.same(f"{FRESH}{write};\n{AFTER}")


def test_select_into_makes_a_temporary_table_only_where_the_source_does(pair):
    made = pair.translate("SELECT Id INTO #a FROM Heap; SELECT Id INTO b FROM Heap")
    heads = [each.text.splitlines()[0] for each in made.statements]
    assert heads == ["CREATE TEMPORARY TABLE a AS", "CREATE TABLE b AS"]


def test_the_rows_of_values_take_one_type_before_they_are_stored(pair):
    pair.both_raise("INSERT Stock (Id, Note) VALUES (7, 1), (8, 'x')")


@pytest.mark.parametrize("number", [None, -1])
def test_a_top_of_no_number_of_rows_is_an_error(pair, number):
    pair.both_raise("SELECT TOP (@param_n) Id FROM Hands", n=(INT, number))


@pytest.mark.parametrize(
    ("script", "assumed"),
    [
        ("UPDATE Stock SET Id = Id + 1", ["key order"]),
        ("UPDATE Stock SET Id = 7, Qty = Qty + 1 WHERE Id = 1", []),
        ("DELETE Stock; DELETE Heap", ["no error midway"]),
        ("SET XACT_ABORT ON; DELETE Stock; DELETE Heap", []),
        ("SELECT Id INTO #t FROM Stock; SELECT * FROM #t", []),
        ("SELECT Id INTO #t FROM Stock\nGO\nUPDATE t SET Id = NULL FROM #t t", ["fitting rows"]),
        ("SELECT Id FROM Stock WITH (UPDLOCK)", ["one session"]),
        ("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; DELETE Stock", ["one session"]),
    ],
)
def test_an_assumption_is_named_only_where_it_matters(pair, script, assumed):
    assert [each.name for each in pair.translate(script).assumptions] == assumed


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("DELETE Watched", "trigger 'OnWatched'"),
        ("MERGE Watched w USING Heap h ON h.Id = w.Id WHEN MATCHED THEN DELETE;", "trigger"),
        ("INSERT Tickets (No) VALUES (1)", "'No' is generated"),
        ("WHILE 1 = 1 DELETE Heap", "WHILE is not translated"),
        ("BEGIN TRY DELETE Heap END TRY BEGIN CATCH END CATCH", "a handler of errors"),
        ("EXEC dbo.Tidy 1", "procedure 'Tidy'"),
        ("DELETE Heap; SET NOCOUNT ON; SELECT @@ROWCOUNT", "@@ROWCOUNT is not translated"),
        ("DECLARE @n int; UPDATE Heap SET @n = Qty = 3", "an UPDATE that sets a variable"),
        ("SET ROWCOUNT 1; DELETE Heap", "SET ROWCOUNT 1"),
        ("SET ANSI_NULLS OFF; DELETE Heap", "ANSI_NULLS OFF"),
        ("DECLARE @s varchar(99) = ''; SELECT @s += Name FROM Crews", "row by row"),
        ("SELECT (SELECT Name FROM Crews FOR XML PATH(''))", "a named column"),
        ("DECLARE @t TABLE (n int); BEGIN TRAN; INSERT @t VALUES (1); ROLLBACK", "ROLLBACK"),
    ],
)
def test_what_has_no_translation_is_refused_by_name(pair, script, says):
    assert says in pair.refusal(script)
