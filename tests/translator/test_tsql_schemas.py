"""T-SQL's schema scripts: what they leave, and that PostgreSQL's tables take the same rows."""

import pytest

from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import DEFAULT_SETTINGS, Target
from sqlparity._translator.api import Translator
from tests.translator.support import script

KENNEL = """
USE [Kennel]
GO
SET ANSI_NULLS ON
GO
CREATE TYPE dbo.Tag FROM varchar(6) NOT NULL
CREATE SEQUENCE dbo.Tickets AS int START WITH 50 INCREMENT BY 5
GO
IF OBJECT_ID(N'dbo.Dog', N'U') IS NOT NULL DROP TABLE dbo.Dog
-- One row for each animal.
CREATE TABLE [dbo].[Dog](
    [DogID] [int] IDENTITY(0, 2) NOT NULL,
    [Tag] dbo.Tag, -- On its collar.
    [Chip No] [int] NULL UNIQUE,
    Pen int NULL,
    Shelf varchar(3) NULL,
    Age tinyint NULL CHECK (Age < 30 OR Age > 200),
    Fee money NOT NULL,
    Twice AS Fee * 2,
    Label AS CONCAT(CAST(Tag AS char(4)), Shelf, Pen),
    OwnerID int NULL,
    CONSTRAINT [PK_Dog] PRIMARY KEY CLUSTERED ([DogID] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY],
    CONSTRAINT UQ_Place UNIQUE (Pen, Shelf)
) ON [PRIMARY]
CREATE TABLE Owner (OwnerID int PRIMARY KEY, Mail varchar(20),
    Ticket int DEFAULT NEXT VALUE FOR Tickets)
CREATE TABLE Visit (VisitID numeric(9) IDENTITY PRIMARY KEY, OwnerID int, Cost int)
GO
ALTER TABLE dbo.Dog ADD CONSTRAINT DF_Fee DEFAULT ((7.5)) FOR Fee
ALTER TABLE dbo.Dog WITH CHECK ADD CONSTRAINT FK_Dog FOREIGN KEY (OwnerID) REFERENCES Owner
    ON DELETE CASCADE
CREATE UNIQUE INDEX IX_Name ON Owner (Mail) WHERE Mail IS NOT NULL
CREATE INDEX IX_Name ON Dog (Tag DESC) INCLUDE (Fee)
GO
INSERT Owner (OwnerID, Mail) VALUES (1, 'a@b'), (2, NULL), (3, NULL)
SET IDENTITY_INSERT Dog ON
INSERT Dog (DogID, Tag, [Chip No], Pen, OwnerID) VALUES (40, 'rex', NULL, 1, 1)
SET IDENTITY_INSERT Dog OFF
INSERT Dog (Tag, [Chip No]) VALUES ('fay', 5)
INSERT Visit VALUES (9, -1)
ALTER TABLE Visit WITH NOCHECK ADD CONSTRAINT CK_Cost CHECK (Cost > 0)
ALTER TABLE Visit WITH NOCHECK ADD CONSTRAINT FK_Visit FOREIGN KEY (OwnerID) REFERENCES Owner
ALTER TABLE Visit NOCHECK CONSTRAINT FK_Visit
CREATE SYNONYM Hound FOR dbo.Dog
GO
CREATE VIEW Costs (Visit, Cost) AS SELECT VisitID, Cost FROM Visit
GO
EXEC sp_addextendedproperty N'MS_Description', N'It''s paid daily', 'SCHEMA', dbo, 'TABLE', Dog,
    'COLUMN', Fee
"""


def translator(text):
    return Translator(Target.TSQL, script(Target.TSQL, text), DEFAULT_SETTINGS)


def structure(text):
    return translator(text).schema.structure.text


def refused(text):
    return {each.name for each in translator(text).schema.objects if each.refusal}


def refusal(schema, query):
    with pytest.raises(RefusalError) as caught:
        translator(schema).query(script(Target.TSQL, query))
    return str(caught.value)


@pytest.mark.parametrize(
    "write",
    [
        "INSERT Dog (Tag, Pen) VALUES ('x', 7)",
        "INSERT Dog (Tag, [Chip No], Pen) VALUES ('x', 8, 1)",
        "INSERT Dog (Tag, [Chip No]) VALUES ('x', 8)",
        "INSERT Dog ([Chip No], Pen) VALUES (8, 7)",
        "UPDATE Dog SET Age = 100",
        "UPDATE Dog SET Age = 256",
        "UPDATE Dog SET OwnerID = 9",
        "INSERT Owner (OwnerID, Mail, Ticket) VALUES (4, 'A@B', 0)",
        "INSERT Visit VALUES (1, 0)",
    ],
)
def test_a_write_that_the_source_rejects_is_rejected(tsql_pair, write):
    tsql_pair.using(KENNEL).both_raise(write)


def test_the_whole_has_the_rows_with_their_defaults_and_numbers(tsql_pair):
    pair = tsql_pair.using(KENNEL)
    assert pair.same("SELECT DogID, Fee, Twice FROM Hound ORDER BY 1") == [
        (40, 7.5, 15),
        (42, 7.5, 15),
    ]
    assert sorted(pair.same("SELECT Label FROM Dog")) == [("fay ",), ("rex 1",)]
    assert pair.same("SELECT max(Ticket) FROM Owner") == [(60,)]
    assert pair.same("SELECT Visit, Cost FROM Costs") == [(1, -1)]


def test_a_write_that_the_source_takes_is_taken(tsql_pair):
    pair = tsql_pair.using(KENNEL)
    pair.changed()
    writes = """
        INSERT Dog (Tag, [Chip No], Pen) VALUES ('x', 8, 0)
        INSERT Visit VALUES (77, 1)
        DELETE Owner WHERE OwnerID = 1
        SELECT Tag FROM Dog"""
    assert sorted(pair.same(writes)) == [("fay",), ("x",)]


def test_comments_and_descriptions_are_kept_and_surroundings_are_noted():
    schema = translator(KENNEL).schema
    assert "-- One row for each animal.\nCREATE TABLE dog (" in schema.structure.text
    assert "  -- On its collar.\n  tag varchar(6)" in schema.structure.text
    assert "COMMENT ON COLUMN dog.fee IS 'It''s paid daily'" in schema.structure.text
    assert "INSERT" not in schema.structure.text
    assert "USE is passed over" in [note.message for note in schema.notes]


TWO = "CREATE TABLE a (x int CONSTRAINT ka CHECK (x > 0))\nCREATE TABLE b (x int)\nGO\n"


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("OBJECT_ID('dbo.a', 'U') IS NOT NULL", True),
        ("OBJECT_ID('other.a') IS NOT NULL", False),
        ("OBJECT_ID('x') IS NOT NULL", False),
        ("OBJECT_ID('ka') IS NULL", False),
        ("COL_LENGTH('a', 'y') IS NULL AND SCHEMA_ID('dbo') IS NOT NULL", True),
        ("EXISTS (SELECT * FROM sysobjects WHERE id = object_id('a') AND sysstat & 0xf = 3)", True),
        (
            "EXISTS (SELECT 1 FROM sys.columns WHERE name = 'x' AND object_id = OBJECT_ID('a'))",
            True,
        ),
        ("EXISTS (SELECT 1 FROM sys.tables WHERE name = 'x')", False),
        (
            "EXISTS (SELECT 1 FROM sys.indexes WHERE name = 'i' AND object_id = OBJECT_ID('a'))",
            False,
        ),
        ("(SELECT COUNT(*) FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME = 'b') > 0", True),
        ("NOT EXISTS (SELECT * FROM a WHERE x = 1)", True),
        ("@@ERROR <> 0", False),
        ("OBJECT_ID('a', 'V') IS NOT NULL", False),
        ("EXISTS (SELECT 1 FROM sys.views WHERE name = 'a')", False),
        ("EXISTS (SELECT 1 FROM sys.objects WHERE name = 'a' AND type IN (N'V'))", False),
    ],
)
def test_a_guard_is_decided_by_what_exists(condition, holds):
    text = f"{TWO}IF {condition} ALTER TABLE b ADD added int"
    assert not refused(text)
    assert ("added integer" in structure(text)) is holds


@pytest.mark.parametrize(
    "statement",
    [
        "IF DAY(GETDATE()) = 1 ALTER TABLE b ADD y int",
        "IF EXISTS (SELECT 1 FROM sys.columns WHERE name = 'x' AND is_nullable = 0) DROP TABLE b",
        "DECLARE @c sysname = DB_NAME() EXEC ('ALTER TABLE b ADD ' + @c + ' int')",
        "DECLARE @t sysname = LOWER('b') EXEC ('DROP TABLE ' + @t)",
        "DECLARE @s varchar(99) SELECT @s = x FROM b EXEC (@s)",
        "IF RAND() > 1 DROP TABLE nothing, b",
        "IF RAND() > 1 EXEC sp_rename 'b', 'c'",
        "ALTER TABLE b SWITCH TO elsewhere",
        "WHILE 1 = 0 ALTER TABLE b DROP COLUMN x",
        "BEGIN TRAN ALTER TABLE b ADD y int ROLLBACK",
        "CREATE SECURITY POLICY s ADD FILTER PREDICATE dbo.f(x) ON dbo.b",
        "IF EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.COLUMNS"
        " WHERE TABLE_NAME = 'b' AND COLUMN_NAME = 'x' AND DATA_TYPE = 'int') DROP TABLE b",
        "IF EXISTS (SELECT 1 FROM sys.columns c JOIN sys.types t ON t.user_type_id = c.user_type_id"
        " WHERE c.name = 'x' AND t.name = 'int') DROP TABLE b",
        "EXEC sp_bindefault 'zero', 'b.x'",
        "CREATE PROC p AS ALTER TABLE b ADD y int\nGO\nCREATE PROC q AS EXEC p\nGO\nEXEC q",
    ],
)
def test_what_cannot_be_followed_costs_just_what_it_may_touch(statement):
    assert refused(TWO + statement) - {"p", "q"} == {"b"}


def test_a_batch_goes_on_after_a_table_that_cannot_be_read():
    assert refused("CREATE TABLE a (x int FROBNICATED)\nCREATE TABLE b (x int)") == {"a"}


def test_changes_are_folded_into_the_table():
    text = structure(
        TWO
        + """
        DECLARE @s nvarchar(99) = 'ALTER TABLE a ADD y int CONSTRAINT dy DEFAULT 3'
        EXEC (@s + ', z int')
        ALTER TABLE a DROP CONSTRAINT dy
        ALTER TABLE a DROP COLUMN z
        ALTER TABLE a ALTER COLUMN y bigint NOT NULL
        EXEC sp_rename 'a.x', 'w', 'COLUMN'
        EXEC sp_rename 'a', 'c'
        DROP TABLE b"""
    )
    assert text == (
        "CREATE TABLE c (\n  w integer,\n  y bigint NOT NULL,\n  CONSTRAINT ka CHECK (w > 0)\n);\n"
    )


PARTLY = """
CREATE TABLE p (id int PRIMARY KEY, spot geography, n int DEFAULT dbo.f(), seen AS GETDATE())
CREATE TABLE c (id int REFERENCES p ON DELETE CASCADE)
CREATE TABLE k (id int CHECK (dbo.g(id) = 1), other int)
GO
CREATE TRIGGER gone ON c AFTER DELETE AS PRINT 1
GO
CREATE VIEW spots AS SELECT spot FROM p
GO
CREATE VIEW more AS SELECT * FROM spots
"""


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT spot FROM p", "geography"),
        ("SELECT * FROM p", "geography"),
        ("SELECT seen FROM p", "clock"),
        ("SELECT * FROM more", "spots"),
        ("INSERT p (id) VALUES (1)", "default of"),
        ("DELETE p", "gone"),
        ("INSERT k (other) VALUES (1)", "check"),
    ],
)
def test_a_missing_part_refuses_the_queries_that_need_it(query, cause):
    assert cause in refusal(PARTLY, query).lower()


def test_a_missing_part_costs_no_other_query():
    query = "UPDATE k SET other = id INSERT p (id, n) VALUES (1, 2) INSERT c VALUES (1)"
    assert len(translator(PARTLY).query(script(Target.TSQL, query)).statements) == 3


@pytest.mark.parametrize(
    ("second", "names"),
    [
        ("USE South CREATE TABLE a (y int)", {"a"}),
        ("USE South DROP TABLE IF EXISTS a CREATE TABLE a (y int)", {"a"}),
        ("CREATE TABLE South.dbo.b (y int)", {"a", "b"}),
        ("USE master SELECT 1 a INTO #b DROP TABLE #b USE NORTH CREATE TABLE b (y int)", set()),
        ("USE South DROP DATABASE North CREATE TABLE a (y int)", set()),
    ],
)
def test_tables_of_two_databases_are_not_merged(second, names):
    assert refused(f"USE North CREATE TABLE a (x int)\nGO\n{second}") == names


@pytest.mark.parametrize("rows", ["BULK INSERT a FROM 'a.csv'", "INSERT a VALUES (CHECKSUM(1))"])
def test_refused_rows_are_not_sent_to_a_querys_port(rows):
    (error,) = translator(TWO + rows).whole().refusals
    assert error.message.endswith("; do it by hand after loading")


def test_a_setting_refuses_only_what_it_bears_on():
    views = "CREATE VIEW v AS SELECT x FROM a WHERE x = NULL\nGO\nCREATE VIEW w AS SELECT x FROM a"
    assert refused(f"{TWO}SET ANSI_NULLS OFF\nGO\n{views}") == {"v"}
    assert "DATEFORMAT DMY" in refusal("SET DATEFORMAT dmy", "SELECT CAST('1/2/2020' AS datetime)")


def test_the_whole_says_which_rows_it_lacks():
    whole = translator(TWO + "BULK INSERT a FROM 'a.csv'\nINSERT b VALUES (1)").whole()
    assert [each.location.line for each in whole.refusals] == [4]
    assert "Refused: BULK INSERT" in whole.text
    assert "INSERT INTO b" in whole.text


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ("START WITH 1", ""),
        ("AS smallint", " AS smallint START WITH -32768 MINVALUE -32768"),
        (
            "AS decimal(2) INCREMENT BY -1",
            " START WITH 99 INCREMENT BY -1 MINVALUE -99 MAXVALUE 99",
        ),
        (
            "AS tinyint START WITH 9 CYCLE",
            " AS smallint START WITH 9 MINVALUE 0 MAXVALUE 255 CYCLE",
        ),
    ],
)
def test_a_sequence_has_the_bounds_of_its_type(options, written):
    assert structure(f"CREATE SEQUENCE s {options}") == f"CREATE SEQUENCE s{written};\n"


def test_other_schemas_are_kept_and_a_view_looks_in_its_own_first():
    tables = "CREATE TABLE Vet.a (y int)\nGO\nCREATE VIEW Vet.v AS SELECT y, x FROM a, b"
    text = structure(f"CREATE SCHEMA Vet\nGO\n{TWO}{tables}")
    assert text.startswith("CREATE SCHEMA IF NOT EXISTS vet;")
    assert "FROM vet.a, b" in text


def test_a_query_may_define_what_only_it_sees(tsql_pair):
    pair = tsql_pair.using(KENNEL)
    pair.changed()
    query = """
        CREATE TABLE #Dog (old int) DROP TABLE #Dog
        GO
        CREATE TABLE #Dog (n int PRIMARY KEY, m int DEFAULT 4)
        CREATE INDEX i ON #Dog (m)
        INSERT #Dog (n) SELECT DogID FROM Dog
        SELECT n, m FROM #Dog"""
    assert sorted(pair.same(query)) == [(40, 4), (42, 4)]
    assert "no table or view '#Dog'" in pair.refusal("SELECT * FROM #Dog")


SEEDS = """
CREATE TABLE s (n int, word varchar(9), day date, usual varchar(9) DEFAULT 'z')
INSERT s (n, word, day) VALUES (1, 'one', '20200102'), (2, 'two', '20200102')
SELECT 1
"""


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("EXISTS (SELECT 1 FROM s WHERE n = 2 AND word = 'two')", True),
        ("EXISTS (SELECT 1 FROM s WHERE n = 1 AND word = 'two')", False),
        ("(SELECT COUNT(*) FROM s) > 1", True),
        ("EXISTS (SELECT 1 FROM s WHERE word = 'ONE')", None),
        ("EXISTS (SELECT 1 FROM s WHERE usual = 'z')", None),
        ("EXISTS (SELECT 1 FROM s WHERE day = '2020-01-02')", None),
    ],
)
def test_a_guard_on_inserted_rows_is_decided_only_where_constants_tell(condition, holds):
    text = f"{TWO}{SEEDS}IF {condition} ALTER TABLE b ADD added int"
    assert (None if refused(text) else "added integer" in structure(text)) is holds


@pytest.mark.parametrize("name", ["d.name", "QUOTENAME(d.name)"])
@pytest.mark.parametrize(("column", "is_kept"), [("usual", False), ("word", True)])
def test_a_default_that_a_migration_looks_up_is_dropped(name, column, is_kept):
    text = f"""{SEEDS}DECLARE @d sysname
        SELECT @d = {name} FROM sys.default_constraints d JOIN sys.columns c
          ON d.parent_column_id = c.column_id AND d.parent_object_id = c.object_id
        WHERE d.parent_object_id = OBJECT_ID(N'[s]') AND c.name = N'{column}'
        IF @d IS NOT NULL EXEC(N'ALTER TABLE s DROP CONSTRAINT ' + @d)"""
    assert ("DEFAULT 'z'" in structure(text)) is is_kept
    assert not translator(text).schema.structure.refusals


def test_a_view_with_a_star_is_stale_until_it_is_refreshed():
    text = f"""{TWO}CREATE VIEW v AS SELECT x FROM a\nGO
        CREATE VIEW w AS SELECT * FROM v\nGO
        ALTER VIEW v AS SELECT x, 1 AS y FROM a\nGO\n"""
    assert refused(text) == {"w"}
    assert not refused(text + "EXEC sp_refreshview 'w'")


def test_objects_may_name_those_of_later_files():
    text = """CREATE TABLE child (id dbo.Id REFERENCES parent, other dbo.Id NULL)\nGO
        CREATE TRIGGER noisy ON parent AFTER DELETE AS PRINT 1\nGO
        CREATE TABLE parent (id int PRIMARY KEY)
        CREATE TYPE dbo.Id FROM int NOT NULL"""
    assert "id integer NOT NULL,\n  other integer\n" in structure(text)
    assert "FOREIGN KEY (id) REFERENCES parent (id)" in structure(text)
    assert "noisy" in refusal(text, "DELETE parent")


def test_a_table_of_a_query_has_the_columns_identity_and_rows(tsql_pair):
    pair = tsql_pair.using(KENNEL + "SELECT DogID, Tag AS Word, Age INTO Copy FROM Dog")
    pair.changed()
    found = pair.same("INSERT Copy VALUES ('x', 50) SELECT DogID FROM Copy WHERE Word <> 'REX'")
    assert sorted(found) == [(42,), (44,)]
    pair.both_raise("INSERT Copy (Age) VALUES (1)")
    assert refused(f"{TWO}SELECT x + 1 AS y INTO c FROM a") == {"c"}


@pytest.mark.parametrize(
    "statements",
    [
        "INSERT b SELECT x FROM a DROP TABLE a CREATE TABLE a (x int)",
        "INSERT b VALUES (1) ALTER TABLE b ADD y int NOT NULL CONSTRAINT d DEFAULT 1"
        " ALTER TABLE b DROP CONSTRAINT d ALTER TABLE b ADD DEFAULT 2 FOR y",
    ],
)
def test_rows_that_would_come_out_otherwise_are_refused(statements):
    (error,) = translator(TWO + statements).whole().refusals
    assert "is altered after" in error.message


def test_the_whole_loads_without_refused_rows_and_says_so_first(tsql_pair):
    pair = tsql_pair.using("""
        CREATE TABLE p (id int PRIMARY KEY) CREATE TABLE c (id int REFERENCES p)
        WHILE NOT EXISTS (SELECT * FROM p) INSERT p VALUES (1)
        INSERT c VALUES (1)""")
    assert pair.translator.whole().text.startswith("-- Incomplete: rows of p may be missing")
    pair.both_raise("INSERT c VALUES (2)")


def test_a_comment_stays_with_the_table_that_it_trails():
    text = structure("CREATE TABLE a (x int); -- one\n-- two\nGO\nCREATE TABLE b (x int)")
    assert text.startswith("-- one\nCREATE TABLE a (\n  x integer\n);\n\n-- two\n\nCREATE TABLE b")
    assert structure("CREATE TABLE a (x int)\nGO\n-- The end.").endswith(");\n\n-- The end.\n")


def test_an_index_named_after_its_column_gets_the_name_of_its_table():
    assert "CREATE INDEX a_x ON a (x)" in structure(TWO + "CREATE INDEX X ON a (x)")


STORED = [
    *("CONCAT(s, i)", "'N' + RIGHT('00' + CAST(i AS varchar(9)), 3)", "YEAR(d)", "ROUND(n / 3, 1)"),
    *("CASE WHEN d > '20200101' THEN 'now()' END", "DATEDIFF(day, d, '20200101')", "f * n"),
    *("CHARINDEX('a', s)", "ISNULL(d, '19000101')", "CAST(d AS date)", "UPPER(s)", "POWER(i, 2)"),
]
UNSTORED = [
    *("CURRENT_TIMESTAMP", "NEWID()", "CONVERT(char(8), d, 112)", "YEAR(s)", "ROUND(f, 1)"),
    *("CAST(f AS decimal(9, 2))", "POWER(n, 2)", "CHARINDEX(s, 'a')", "LEN(d)", "UPPER('a') + s"),
]


def test_only_formulas_that_postgres_takes_are_written(tsql_pair):
    formulas = ", ".join(f"c{n} AS {each}" for n, each in enumerate([*STORED, *UNSTORED]))
    columns = "i int, n decimal(9, 2), f float, s varchar(9), d datetime"
    made = tsql_pair.using().translator = translator(f"CREATE TABLE t ({columns}, {formulas})")
    tsql_pair.changed()
    for statement in made.schema.structure.statements:
        tsql_pair.port.respond(statement.text)
    assert made.schema.structure.text.count("STORED") == len(STORED)
    assert "c1 text COLLATE case_insensitive" in made.schema.structure.text


def test_a_delete_that_would_miss_its_cascade_is_refused():
    text = """CREATE TABLE p (id int PRIMARY KEY) CREATE TABLE c (id int)
        INSERT p VALUES (1) INSERT c VALUES (1)
        ALTER TABLE c ADD FOREIGN KEY (id) REFERENCES p ON DELETE CASCADE
        DELETE p"""
    assert [each.location.line for each in translator(text).whole().refusals] == [4]


def test_a_change_that_the_source_rejects_is_not_half_made():
    assert "added" not in structure(f"{TWO}ALTER TABLE b ADD added int, PRIMARY KEY (nothing)")
