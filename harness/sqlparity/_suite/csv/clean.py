"""Large files that are proved to read the same in `COPY` as in the forgiving reader.

A clean file has its header first, commas, UTF-8, and only the plainest spelling of each value.
Nothing here explains a fault: the forgiving reader gets every file that is in any doubt.
"""

import gzip
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path

from sqlparity._core.errors import SqlParityError
from sqlparity._core.tables import Column
from sqlparity._core.types import INTEGER_BITS, Kind, SqlType
from sqlparity._suite.csv.cells import CellReader
from sqlparity._suite.csv.header import MAX_TITLE_LINES, Header, find_header
from sqlparity._suite.csv.records import MAX_CELL_LENGTH
from sqlparity._suite.typed_text.numbers import POINT
from sqlparity._syntax import spooled
from sqlparity._syntax.spooled import NULL, Field, Spool, SpooledRows, as_lines, escaped, form_of

_LEAP_YEAR = r"(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
_DAY = (
    r"(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])"
    r"|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
)
_DATE = rf"(?!0000)(?:\d{{4}}-{_DAY}|{_LEAP_YEAR}-02-29)"
_SPELLINGS = {
    Kind.BOOLEAN: "true|false|True|False|TRUE|FALSE|[tf01]",
    # Beyond fifteen digits, rounding to four bytes by way of a double could give another value.
    Kind.REAL: r"-?+(?![\d.]{16})\d++(?:\.\d++)?(?:[eE][+-]?[01]?\d)?",
    Kind.DOUBLE: r"-?+\d{1,30}+(?:\.\d{1,30}+)?(?:[eE][+-]?\d\d?)?",
    Kind.DATE: _DATE,
    Kind.UUID: r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}",
    Kind.BYTEA: r"\\x(?:[\da-f]{2})*+",
}
_PLAIN_MARKER = re.compile(r"[\w\\./#<>-]*")
# A row of nothing but separators and spaces is skipped, with a note.
_NOT_BLANK = r'(?=[ ,"]*+[^\s,"])'


class _NotCleanError(Exception):
    """Something about a file is in doubt."""


def read_clean(
    path: Path, columns: Sequence[Column], null_marker: str, max_bytes: int
) -> tuple[Header, SpooledRows] | None:
    """Return the rows of a file, with their cells in the order of `columns`, if it is clean."""
    with suppress(_NotCleanError, SqlParityError, UnicodeError, OSError, EOFError, zlib.error):
        is_zipped = path.suffix.lower() == ".gz"
        # Zipped CSV is seldom over a quarter of its size.
        if path.stat().st_size * (4 if is_zipped else 1) >= spooled.LARGE_BYTES:
            with gzip.open(path) if is_zipped else path.open("rb") as file:
                return _read(_blocks(file, max_bytes), columns, null_marker)
    return None


def _read(
    blocks: Iterator[str], columns: Sequence[Column], null: str
) -> tuple[Header, SpooledRows]:
    top = next(blocks, "").removeprefix("\ufeff")
    header = find_header(top, "", [column.name for column in columns])
    line = header.line
    _require(line.number == 1 and line.separator == "," and len(header.fields) == len(line.cells))
    _require(", " not in line.text and _PLAIN_MARKER.fullmatch(null))
    cells = ",".join(_cell(columns[index], null) for index in header.fields.values())
    clean = re.compile(rf"(?:{_NOT_BLANK}(?a:{cells})\r?+\n)*+")
    order = sorted(header.fields, key=header.fields.__getitem__)
    nulls, spool = dict.fromkeys(["", escaped(null)], NULL), Spool()
    for text in filter(None, chain([top[line.end :]], blocks)):
        _require(clean.fullmatch(text))
        # These are the signs of a dump.
        _require("\\" not in text or not (r"\." in text or (NULL in text and null != NULL)))
        spool.add(_for_copy(text, nulls, order))
    return header, SpooledRows(spool, [_field(columns[header.fields[each]]) for each in order])


def _blocks(file: BufferedIOBase, max_bytes: int) -> Iterator[str]:
    """Yield whole records. The first block has every line that could be the header."""
    block = b"".join(islice(iter(lambda: _line(file), b""), MAX_TITLE_LINES + 1))
    while block:
        parts, is_in_quotes = bytearray(block), block.count(b'"') % 2
        while (is_in_quotes or not parts.endswith(b"\n")) and (line := _line(file)):
            parts += line
            is_in_quotes ^= line.count(b'"') % 2
            _require(len(parts) < MAX_CELL_LENGTH)
        _require(file.tell() <= max_bytes and b"\0" not in parts and b"\x1a" not in parts)
        yield parts.decode().removesuffix("\n") + "\n"
        block = file.read(spooled.BLOCK_BYTES)


def _line(file: BufferedIOBase) -> bytes:
    line = file.readline(MAX_CELL_LENGTH)
    _require(len(line) < MAX_CELL_LENGTH)
    return line


def _require(condition: object) -> None:
    if not condition:
        raise _NotCleanError


def _cell(column: Column, null_marker: str) -> str:
    """Return the pattern of a clean cell."""
    null = f"(?:{re.escape(null_marker)})?"
    if column.type.is_text:
        times = "*+" if column.type.length is None else f"{{0,{column.type.length}}}+"
        value = rf'"(?:[^"\r]|""){times}"|[^,"\r\n]{times}'
    else:
        plain = _spelling(column.type)
        value = f'{plain}|"(?:{plain})"'
    return f"(?:{value}|{null})" if column.nullable else rf"(?!{null}[,\r\n])(?:{value})"


def _spelling(sql_type: SqlType) -> str:
    """Return the pattern of values that the type holds, and that need no rounding."""
    kind, precision, scale = sql_type.kind, sql_type.precision, sql_type.scale or 0
    if sql_type.is_integer:
        return f"-?+(?:{_up_to(str((1 << INTEGER_BITS[kind] - 1) - 1))})"
    if kind is Kind.DECIMAL and precision is None:
        return rf"-?+\d{{1,99}}+{_fraction(99)}(?:[eE][+-]?\d\d?)?"
    if kind is Kind.DECIMAL and precision and 0 <= scale <= precision:
        whole = rf"\d{{1,{precision - scale}}}+" if scale < precision else "0"
        return f"-?+{whole}{_fraction(scale)}"
    clock = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d"
    clock += _fraction(6 if precision is None else min(precision, 6))
    moments = {
        Kind.TIME: clock,
        Kind.TIMESTAMP: f"{_DATE}(?:[ T]{clock})?",
        # With no offset, COPY would take the session's zone. With one, the first year or the last
        # could be overrun.
        Kind.TIMESTAMPTZ: rf"(?!0001|9999){_DATE}[ T]{clock}(?:Z|[+-](?:0\d|1[0-4])(?::[0-5]\d)?)",
    }
    spelling = moments.get(kind) or _SPELLINGS.get(kind, "")
    _require(spelling)
    return spelling


def _up_to(largest: str) -> str:
    """Return the pattern of the whole numbers below this one."""
    rest = len(largest) - 1
    as_long = (
        rf"{largest[:place]}[0-{int(digit) - 1}]\d{{{rest - place}}}"
        for place, digit in enumerate(largest)
        if digit != "0"
    )
    return "|".join([rf"\d{{1,{rest}}}+", *as_long, largest])


def _fraction(digits: int) -> str:
    return rf"(?:\.\d{{1,{digits}}}+|)" if digits else ""


def _for_copy(text: str, nulls: Mapping[str, str], order: list[int]) -> bytes:
    """Respell clean records as lines for `COPY`."""
    # What is quoted is at the odd places. NUL stands for the quotes until the NULLs are found.
    parts = ("\n" + text.replace("\\", r"\\").replace("\t", r"\t").replace("\r", "")).split('"')
    parts[::2] = [part.replace(",", "\t") or '"' for part in parts[::2]]
    parts[1::2] = [part.replace("\n", r"\n") for part in parts[1::2]]
    text = "\0".join(parts)
    flat, lines = text.replace("\n", "\t"), text[1:].encode()
    if order != sorted(order) or any(f"\t{null}\t" in flat for null in nulls):
        cells = flat[1:-1].split("\t")
        cells = list(map(nulls.get, cells, cells))
        lines = as_lines(zip(*(cells[field :: len(order)] for field in order), strict=True))
    return lines.replace(b"\0", b"")


def _field(column: Column) -> Field:
    read = list if column.type.is_text else CellReader(column, "", POINT).read_all
    return Field(form_of(column.type.kind), read)
