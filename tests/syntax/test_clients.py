"""Scripts as sqlcmd and SQL*Plus would send them."""

import pytest

from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.source_text import SourceText
from sqlparity._syntax.clients.registry import CLIENTS, as_sent

FILES = {
    "part.sql": "SELECT 2\n",
    "loop.sql": ":r loop.sql",
    "args.sql": "SELECT &1 FROM &2;",
    "leave.sql": "EXIT",
}


def read(script, dialect):
    client = CLIENTS[dialect](lambda name, *_: SourceText(FILES[name], Location(name)))
    return client.read(SourceText(script, Location("main.sql")))


def sent(script, dialect):
    calls = (call for call in read(script, dialect).calls if not call.is_implied)
    return [" ".join(call.text.split()) for call in calls for _ in range(call.times)]


@pytest.mark.parametrize(
    ("script", "batches"),
    [
        ("SELECT 1\ngo\nGO\n-- no code\nGO\nSELECT 2", ["SELECT 1", "SELECT 2"]),
        ("SELECT 1\nGO 3 -- thrice", ["SELECT 1"] * 3),
        ("SELECT 'a\nGO\nb' /*\nGO\n*/", ["SELECT 'a GO b' /* GO */"]),
        ("GOTO done\ndone: SELECT 1 AS go", ["GOTO done done: SELECT 1 AS go"]),
        (':setvar T "a ""b"""\nSELECT \'$(t)\'', ["SELECT 'a \"b\"'"]),
        (":setvar n 2\nSELECT $(n)\nGO $(n)", ["SELECT 2"] * 2),
        ("SELECT '$(left as text)', '$(this)'", ["SELECT '$(left as text)', '$(this)'"]),
        ("SELECT 1\n:r part.sql\nSELECT 3", ["SELECT 1 SELECT 2 SELECT 3"]),
        ("SELECT 1\n:reset\nSELECT 2\nGO\n:exit\nSELECT 3", ["SELECT 2"]),
    ],
)
def test_what_sqlcmd_sends(script, batches):
    assert sent(script, "tsql") == sent(script.replace("\n", "\r\n"), "tsql") == batches


@pytest.mark.parametrize(
    ("script", "calls"),
    [
        ("REM it's\nPRO don't\nSET PAGES 0 FEED OFF\nSPOOL x\nCOMMIT;\nSHO ERR", ["COMMIT"]),
        ("SET TRANSACTION READ ONLY;", ["SET TRANSACTION READ ONLY"]),
        ("UPDATE t\nSET a = 4\n/\n", ["UPDATE t SET a = 4"]),
        ("BEGIN\n a := 4\n / 2;\nEND;\n/\nCOMMIT", ["BEGIN a := 4 / 2; END;", "COMMIT"]),
        ("DELETE t;\n/\nDROP TABLE t;\n/", ["DELETE t", "DELETE t", "DROP TABLE t"]),
        ("EXEC p(1, -\n 2); -- call", ["BEGIN p(1, 2); END;"]),
        ("DEFINE t = 'a'\nSELECT &t.1, '&&t' FROM &T..b;", ["SELECT a1, 'a' FROM a.b"]),
        ("SET DEFINE OFF\nSELECT '&t' FROM dual;", ["SELECT '&t' FROM dual"]),
        ("SELECT 'R&D' FROM dual;", ["SELECT 'R&D' FROM dual"]),
        ("ACCEPT n DEFAULT 7 PROMPT 'n?'\nSELECT &n FROM dual;", ["SELECT 7 FROM dual"]),
        ("@args a 'b c'\n@@leave\nCOMMIT;", ["SELECT a FROM b c"]),
        ("CONNECT shop/secret@db", ["ALTER SESSION SET CURRENT_SCHEMA = shop"]),
        ("DROP TABLE t\n\nCOMMENT ON TABLE u IS 'x';", ["COMMENT ON TABLE u IS 'x'"]),
        ("SELECT 1\n\nFROM dual;", ["SELECT 1 FROM dual"]),
    ],
)
def test_what_sqlplus_sends(script, calls):
    assert sent(script, "oracle") == sent(script.replace("\n", "\r\n"), "oracle") == calls


@pytest.mark.parametrize(
    ("ending", "last"),
    [("", "COMMIT"), ("EXIT ROLLBACK", "ROLLBACK"), ("SET EXITCOMMIT OFF", "ROLLBACK")],
)
def test_sqlplus_ends_its_transaction_on_leaving(ending, last):
    assert read(f"DELETE t;\n{ending}", "oracle").calls[-1].text == last


@pytest.mark.parametrize(
    ("dialect", "script", "error"),
    [
        ("tsql", "SELECT 1\n !! del x", "main.sql:2:2: !! would run a program"),
        ("tsql", ":connect other", "main.sql:1:1: :connect is not followed"),
        ("tsql", "SELECT\n $(n)", r"main.sql:2:2: \$\(n\) has no value"),
        ("tsql", "SELECT 1\nGO 0", "main.sql:2:1: GO takes a count"),
        ("tsql", ":r loop.sql", "loop.sql:1:1: includes nest deeper"),
        ("tsql", "SELECT 'a", "main.sql:1:8: this ' is never closed"),
        ("oracle", "\nHOST rm x", "main.sql:2:1: HOST would run a program"),
        ("oracle", "!ls", "main.sql:1:1: HOST would run a program"),
        ("oracle", "ACCEPT n\nSELECT &n FROM dual;", r"main.sql:2:8: SQL\*Plus would ask"),
        ("oracle", "SHUTDOWN ABORT", "main.sql:1:1: .*SHUTDOWN is not read"),
        ("oracle", "PRINT n", "main.sql:1:1: no VARIABLE N"),
    ],
)
def test_what_cannot_be_honoured_is_located(dialect, script, error):
    with pytest.raises(RefusalError, match=error):
        read(script, dialect)


def test_a_batch_knows_the_places_of_its_included_parts():
    (call,) = read("SELECT 1\n:r part.sql\nSELECT 3", "tsql").calls
    places = [str(call.source.locate(call.text.index(digit))) for digit in "123"]
    assert places == ["main.sql:1:8", "part.sql:1:8", "main.sql:3:8"]


def test_a_plain_list_of_calls_has_each_repetition_and_no_commit_of_ours():
    assert len(as_sent("SELECT 1\nGO 2", "tsql")) == 2
    assert [call.text for call in as_sent("PROMPT x\nDELETE t;", "oracle")] == ["DELETE t"]
