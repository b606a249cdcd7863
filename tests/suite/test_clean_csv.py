"""A file that is taken for clean reads as the forgiving reader reads it, in PostgreSQL too."""

import gzip
import pickle
import random

import pytest

from sqlparity._core.errors import SuiteError
from sqlparity._core.sessions import Destination
from sqlparity._core.tables import Column
from sqlparity._core.types import Kind, SqlType
from sqlparity._suite.csv.files import read_csv
from sqlparity._syntax.spooled import SpooledRows
from tests.support.spooling import spooling

TEXTS = ["a", " a ", '"a,b"', '"a""b"', '""""', '""', '"NULL"', '"x\ny"', "é😀", "a\tb", "a\\n"]
ODD_TEXTS = ["\\N", "\\.", 'a"b', ' "a"', '"a" ', '"a', '"x\r\ny"', "a\rb", " ", "\x1a", "\0"]
MOMENTS = ["2024-02-29 23:59:59", "2024-01-01T00:00:00.120", "1582-10-10 01:02:03"]
ODD_MOMENTS = ["2023-02-29 00:00:00", "2024-01-01 24:00:00", "2024-01-01 23:59:60", "now", "epoch"]
# Each type with cells that are clean, and with some that PostgreSQL and we may read differently.
CELLS = {
    SqlType(Kind.SMALLINT): (["0", "-0", "007", "32767", '"-31999"'], ["32768", "1.0", "1_0", "٣"]),
    SqlType(Kind.INT): (["1", "2147483647", "-2000000000"], ["2147483648", " 1", "+1", "0x1F"]),
    SqlType(Kind.BIGINT): (["9223372036854775807", "12"], ["9223372036854775808", '"1,000"']),
    SqlType(Kind.DECIMAL): (["1.500", "-0.0", "1e3", "2.5E-7"], ["NaN", '"1,5"', ".5", "1e99999"]),
    SqlType(Kind.DECIMAL, precision=5, scale=2): (["1.5", "999.99", "3"], ["1.005", "1000", "1e1"]),
    SqlType(Kind.DECIMAL, precision=3, scale=3): (["0.125", "0"], ["1.125", "0.1250"]),
    SqlType(Kind.REAL): (["0.1", "16777217", "1e-19"], ["1e39", "1e-50", "1.00000005960464478"]),
    SqlType(Kind.DOUBLE): (["0.1", "-0", "1.234", "1e+99"], ["1e999", "1e-999", "inf", "0x1p3"]),
    SqlType(Kind.BOOLEAN): (["true", "f", "1", "FALSE"], ["yes", "tr", " t", "2"]),
    SqlType(Kind.TEXT): (TEXTS, ODD_TEXTS),
    SqlType(Kind.TEXT, length=4): (TEXTS, ["abcde", "abcd  ", '"abcd"""']),
    SqlType(Kind.CHAR, length=4): (TEXTS, ["abcde", "abcd  "]),
    SqlType(Kind.DATE): (
        ["2000-02-29", "9999-12-31", "0001-01-01", "2023-04-30"],
        ["1900-02-29", "2023-04-31", "0000-01-01", "01/02/2024", "2024-01-01 10:00:00", "infinity"],
    ),
    SqlType(Kind.TIME): (["00:00:00", "23:59:59.999999"], ["24:00:00", "10:00:00+02", "1:2"]),
    SqlType(Kind.TIMESTAMP): (
        [*MOMENTS, "2024-01-01"],
        [*ODD_MOMENTS, "2024-01-01 00:00:00+02", "2024-01-01 00:00:00.1234567"],
    ),
    SqlType(Kind.TIMESTAMP, precision=0): (MOMENTS[:1], MOMENTS[1:2]),
    SqlType(Kind.TIMESTAMPTZ): (
        ["2024-01-01T00:00:00.5Z", "2024-01-01 00:00:00-09:30", "2024-01-01 00:00:00+14"],
        [*MOMENTS, *ODD_MOMENTS, "0001-01-01 00:00:00+02", "2024-01-01 00:00:00 CET"],
    ),
    SqlType(Kind.UUID): (["A0EEBC99-9c0b-4ef8-bb6d-6bb9bd380a11"], ["a0eebc99", "0" * 32]),
    SqlType(Kind.BYTEA): (["\\x", "\\x00ff"], ["\\x0", "abc", "0x00"]),
}
DAMAGE = [
    lambda data: b"\xef\xbb\xbf" + data,
    lambda data: data.rstrip(b"\r\n"),
    lambda data: data.replace(b"\n", b"\r\n"),
    lambda data: data.replace(b"\n", b"\r"),
    lambda data: data.replace(b",", b", "),
    lambda data: data.replace(b",", b";"),
    lambda data: data.replace(b"\n", b",\n"),
    lambda data: data.replace("é".encode(), b"\xe9"),
    lambda data: data.decode().encode("utf-16"),
    lambda data: b"Title\n" + data,
    *(lambda data, end=end: data + end for end in (b"\n", b",\n", b" , ,\n", b"\\.\n", b"\x1a")),
]


def drawn_file(draw):
    types = draw.choices(list(CELLS), k=draw.randint(1, 4))
    columns = [Column(f"c{n}", each, nullable=draw.random() < 0.8) for n, each in enumerate(types)]
    given = draw.sample(columns, max(1, len(columns) - (draw.random() < 0.2)))
    marker = draw.choice(["NULL"] * 6 + ["\\N", "0", "a"])

    def cell(column):
        is_null = column.nullable and draw.random() < 0.1
        return draw.choice(["", marker] if is_null else CELLS[column.type][0])

    rows = [list(map(cell, given)) for _ in range(draw.choice([1, 3, 8, 60]))]
    if draw.random() < 0.4:
        place = draw.randrange(len(given))
        draw.choice(rows)[place] = draw.choice([*CELLS[given[place].type][1], "", marker])
    lines = [[column.name for column in given], *rows]
    data = "".join(",".join(line) + draw.choice(["\n", "\n", "\r\n"]) for line in lines).encode()
    return columns, marker, draw.choice(DAMAGE)(data) if draw.random() < 0.3 else data


def reading(path, columns, marker):
    try:
        found = read_csv(path, columns, marker)
    except SuiteError as error:
        return None, str(error)
    said = found.columns, found.header_line, found.notes, found.ambiguities
    return found, (said, repr(list(found.rows)))


def stored(postgres, found, rows):
    names, types = zip(*((column.name, column.type) for column in found.columns), strict=True)
    columns = ", ".join(f"{name} {each}" for name, each in zip(names, types, strict=True))
    postgres.execute(f"DROP TABLE IF EXISTS t; CREATE TEMP TABLE t ({columns})")
    postgres.load(Destination("t", names, types, needs_statistics=False), rows)
    return postgres.execute("SELECT t::text FROM t").rows


def test_both_readers_give_the_same_rows_notes_and_errors(tmp_path, postgres):
    path, clean = tmp_path / "t.csv", []
    for seed in range(400):
        columns, marker, data = drawn_file(random.Random(seed))
        path.write_bytes(data)
        forgiven, wanted = reading(path, columns, marker)
        with spooling():
            found, got = reading(path, columns, marker)
        assert got == wanted, seed
        if found and isinstance(found.rows, SpooledRows):
            clean += [column.type for column in found.columns]
            assert stored(postgres, found, found.rows) == stored(postgres, found, forgiven.rows)
    assert set(clean) == set(CELLS)


@pytest.mark.parametrize("sql_type", CELLS, ids=str)
def test_just_the_plain_cells_are_clean(tmp_path, sql_type):
    path, columns = tmp_path / "t.csv", [Column("a", SqlType(Kind.INT)), Column("b", sql_type)]
    plain, odd = CELLS[sql_type]
    for cell in [*plain, *odd]:
        path.write_bytes(f"a,b\n1,{cell}\n".encode())
        with spooling():
            found, _ = reading(path, columns, "NULL")
        is_clean = bool(found) and isinstance(found.rows, SpooledRows)
        assert is_clean == (cell in plain or cell == " "), cell


def test_clean_rows_stand_for_a_list_and_outlast_their_file(tmp_path):
    path, rows = tmp_path / "t.csv.gz", [(n, f"row {n}") for n in range(200)]
    path.write_bytes(gzip.compress("".join(f"{a},{b}\n" for a, b in [("a", "b"), *rows]).encode()))
    columns = [Column("a", SqlType(Kind.INT)), Column("b", SqlType(Kind.TEXT))]
    with spooling():
        found = read_csv(path, columns).rows
        path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"w 7", b"w 8")))
        changed = read_csv(path, columns).rows
    assert isinstance(found, SpooledRows)
    assert (found[0], found[-1], found[45:150], found) == (rows[0], rows[-1], rows[45:150], rows)
    assert pickle.loads(pickle.dumps(found)) == rows
    assert found != changed and repr(found) != repr(changed)
