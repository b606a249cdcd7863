"""Our translated queries on tables that somebody else wrote."""

import pytest

from sqlparity._core.errors import RefusalError
from sqlparity._core.targets import DEFAULT_SETTINGS, Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.api import Translator
from sqlparity._translator.results import PortColumn, PortRelation
from tests.translator.support import script

SOURCE = """
CREATE TABLE [Seed Packet] (PacketID int PRIMARY KEY, Plant varchar(9), InStock bit, Grams int,
    Sown date, Shelf int)
CREATE TABLE Grower (GrowerID int)
INSERT [Seed Packet] (PacketID, Plant, InStock, Grams) VALUES (1, 'Kale', 1, 7), (2, 'leek', 0, 9)
GO
CREATE VIEW Stocked AS SELECT PacketID, Plant FROM [Seed Packet] WHERE InStock = 1
GO
CREATE VIEW Coded AS SELECT PacketID, dbo.code(Plant) AS PlantCode FROM [Seed Packet]
"""
WRITTEN = [
    "CREATE TABLE seed_packet"
    " (packet_id bigint, plant text, in_stock smallint, grams numeric, sown text, extra int)",
    "INSERT INTO seed_packet VALUES (1, 'Kale', 1, 7), (2, 'leek', 0, 9)",
    "CREATE VIEW coded AS SELECT packet_id, left(plant, 1) AS plant_code FROM seed_packet",
]
KINDS = {
    "seed_packet": {
        "packet_id": Kind.BIGINT,
        "plant": Kind.TEXT,
        "in_stock": Kind.SMALLINT,
        "grams": Kind.DECIMAL,
        "sown": Kind.TEXT,
        "extra": Kind.INT,
    },
    "coded": {"packet_id": Kind.BIGINT, "plant_code": Kind.TEXT},
}


@pytest.fixture(scope="module")
def fitted():
    relations = [
        PortRelation("", name, tuple(PortColumn(n, SqlType(kind)) for n, kind in columns.items()))
        for name, columns in KINDS.items()
    ]
    return Translator(Target.TSQL, script(Target.TSQL, SOURCE), DEFAULT_SETTINGS, relations)


def test_queries_keep_their_meaning_on_other_types(tsql_pair, fitted):
    pair = tsql_pair.using(SOURCE.partition("GO\nCREATE VIEW Coded")[0])
    pair.changed()
    pair.port.reset()
    for text in (*WRITTEN, *(each.text for each in fitted.schema.structure.statements)):
        pair.port.respond(text)
    pair.translator = fitted
    assert pair.same("SELECT Grams / 2 FROM [Seed Packet] WHERE Plant = 'KALE'") == [(3,)]
    assert pair.same("UPDATE [Seed Packet] SET InStock = 5 SELECT COUNT(*) FROM Stocked") == [(2,)]
    assert pair.rows("SELECT PacketID FROM Coded WHERE PlantCode = 'L'") == [(2,)]


def test_the_structure_has_only_the_views_that_are_lacking(fitted):
    (made,) = fitted.schema.structure.statements
    assert "CREATE VIEW stocked AS" in made.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT Shelf FROM [Seed Packet]", "has nothing for 'Seed Packet.Shelf'"),
        ("SELECT Sown FROM [Seed Packet]", "has text for 'Seed Packet.Sown'; make it date"),
        ("SELECT 1 FROM Grower", "has no table for 'Grower'"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(fitted, query, message):
    with pytest.raises(RefusalError, match=message):
        fitted.query(script(Target.TSQL, query))


def test_a_column_that_ignores_case_where_the_source_does_not_is_refused():
    written = [PortRelation("", "t", (PortColumn("word", SqlType(Kind.TEXT), ignores_case=True),))]
    source = script(Target.ORACLE, "CREATE TABLE t (word VARCHAR2(9));")
    translator = Translator(Target.ORACLE, source, DEFAULT_SETTINGS, written)
    with pytest.raises(RefusalError, match="ignores the case of"):
        translator.query(script(Target.ORACLE, "SELECT 1 FROM t WHERE word = 'a'"))


def test_citext_gets_the_collation_since_trimming_makes_plain_text_of_it():
    column = PortColumn("word", SqlType(Kind.TEXT), ignores_case=True, is_citext=True)
    source = script(Target.TSQL, "CREATE TABLE t (word varchar(9))")
    translator = Translator(
        Target.TSQL, source, DEFAULT_SETTINGS, [PortRelation("", "t", (column,))]
    )
    made = translator.query(script(Target.TSQL, "SELECT 1 FROM t WHERE word = 'a'"))
    assert "COLLATE case_insensitive" in made.statements[-1].text
