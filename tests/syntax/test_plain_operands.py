"""The short way to read a column or a constant gives what the dialect's whole grammar gives."""

import random
import re
from importlib.resources import files

import pytest

from sqlparity._core.errors import Location, SqlParityError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import VERSIONS
from sqlparity._syntax.oracle.parser import Parser as OracleParser
from sqlparity._syntax.queries.expressions import _AFTER_AN_OPERAND
from sqlparity._syntax.tsql.parser import Parser as TsqlParser

OPERANDS = (
    *("a", "t.a", '"a"', '"t"."a"', "[a]", "t.*", "t.", "t.1", "s.t.a", "#t.a", "@a", ":a", "$1"),
    *("1", "1.5", ".5", "1.", "1e2", "1d", "0x10", "0x", "'a'", "N'a'", "n'a'", "q'[a]'", "'a'.b"),
    *("dbms_random.value", "utl_raw.x", 's."NEXTVAL"', "1.a", "٣"),
)
READERS = pytest.mark.parametrize(
    ("parser", "before"),
    [(TsqlParser, "SELECT"), (OracleParser, "SELECT"), (OracleParser, "BEGIN")],
)


def read(parser, text, *, short):
    reader = parser(SourceText(text, Location("")), VERSIONS[parser.target][-1])
    reader.position = 1
    if not short:
        reader.plain_operand = lambda: None
    try:
        nodes = reader.expression().walk()
    except SqlParityError as error:
        return str(error)
    return reader.position, [(node.key, node.name, node.arg_key, node.meta) for node in nodes]


def differences(parser, texts):
    return [t for t in texts if read(parser, t, short=True) != read(parser, t, short=False)]


@READERS
def test_whatever_follows(parser, before):
    texts = [
        f"{before} {operand} {follower} {rest}"
        for operand in OPERANDS
        for follower in sorted(_AFTER_AN_OPERAND)
        for rest in ("b", "* 2")
    ]
    assert differences(parser, texts) == []


@READERS
def test_any_word_that_the_grammar_knows(parser, before):
    modules = (files("sqlparity._syntax") / parser.target).iterdir()
    source = "".join(each.read_text("utf-8") for each in modules if each.name.endswith(".py"))
    choose, followers = random.Random(1).choice, sorted(_AFTER_AN_OPERAND)
    texts = [
        f"{before} {operand} {follower} b"
        for word in sorted(set(re.findall(r"\b[A-Z][A-Z_0-9]+\b", source)))
        for operand, follower in ((word, "-"), (f"{word}.a", choose(followers)), (f"t.{word}", ","))
    ]
    assert differences(parser, texts) == []


@READERS
@pytest.mark.parametrize("text", ["t.a + 2 * b - 1.5,", "\"a\" = 'b' OR c IS NULL"])
def test_usual_operands_take_the_short_way(parser, before, text):
    reader = parser(SourceText(f"{before} {text}", Location("")))
    reader.position, reader.operand = 1, pytest.fail
    reader.expression()
    assert reader.peek() in ("", ",")
