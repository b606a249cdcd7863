"""A CSV file as typed rows."""

import gzip
import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.tables import Column
from sqlparity._core.types import Row
from sqlparity._core.words import counted
from sqlparity._suite.csv import dumps
from sqlparity._suite.csv.cells import CellReader, holds_text
from sqlparity._suite.csv.clean import read_clean
from sqlparity._suite.csv.header import Header, Line, find_header, top_lines
from sqlparity._suite.csv.records import LONG_CELLS, Records
from sqlparity._suite.text import MEGABYTE, decode, read_bytes, too_large, unify_line_ends
from sqlparity._suite.typed_text.numbers import DecimalMarks, decimal_mark_shown_by

MAX_CSV_BYTES = 1024 * MEGABYTE
_USUAL_NULL = "NULL"


@dataclass(frozen=True)
class CsvRows:
    """The columns that the file has, in the order that they were asked for, and their rows.

    `notes` say how the file was read. `ambiguities` are cells that its writer may have meant
    otherwise.
    """

    columns: tuple[Column, ...]
    rows: Sequence[Row]
    header_line: int
    notes: tuple[Note, ...]
    ambiguities: tuple[Note, ...] = ()


def read_csv(path: Path, columns: Sequence[Column], null_marker: str = _USUAL_NULL) -> CsvRows:
    """Read a file. It may leave out a column that has a default or can be NULL."""
    with LONG_CELLS:
        if clean := read_clean(path, columns, null_marker, MAX_CSV_BYTES):
            header, rows = clean
            _check_complete(header, columns, str(path))
            return CsvRows(tuple(columns[i] for i in sorted(header.fields.values())), rows, 1, ())
        return _CsvReader(_read_csv_text(path), str(path), columns, null_marker).read()


def first_line_of(path: Path, width: int) -> tuple[str, ...]:
    """Return the cells of the first line that has so many, for a header that has no known name."""
    lines = (line for line in top_lines(_read_csv_text(path)) if len(line.cells) == width)
    return next((tuple(map(str.strip, line.cells)) for line in lines), ())


def _read_csv_text(path: Path) -> str:
    data = read_bytes(path, MAX_CSV_BYTES)
    if path.suffix.lower() == ".gz":
        data = _unzip(data, path)
    text = decode(data, str(path))
    # Where no line ends in a bare LF, line breaks inside cells were converted along with the rest.
    if "\r" in text and text.count("\n") == text.count("\r\n"):
        return unify_line_ends(text)
    return text


def _unzip(data: bytes, path: Path) -> bytes:
    unzipped = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while block := stream.read(MEGABYTE):
                if unzipped.tell() + len(block) > MAX_CSV_BYTES:
                    raise too_large(path, MAX_CSV_BYTES)
                unzipped.write(block)
    except (OSError, EOFError, zlib.error) as error:
        raise SuiteError(f"cannot be unzipped: {error}", path) from None
    return unzipped.getvalue()


class _CsvReader:
    def __init__(self, text: str, path: str, columns: Sequence[Column], null_marker: str) -> None:
        self._path = path
        self._header = header = find_header(text, path, [column.name for column in columns])
        _check_complete(header, columns, path)
        in_order = sorted(header.fields, key=header.fields.__getitem__)
        self._columns = {field: columns[header.fields[field]] for field in in_order}
        self._width = len(header.line.cells)
        separator = header.line.separator
        if self._width == 1 and self._columns[0].type.is_number:
            # A lone column shows no separator, and a comma among its digits is not one.
            separator = ";"
        self._ambiguities: list[Note] = []
        # A case that names its own NULL has said how its files are written.
        self._dump = self._find_dump(text, separator) if null_marker == _USUAL_NULL else None
        separator = self._dump.separator if self._dump else separator
        self._records = Records(text, path, header.line, separator, null_marker, self._dump)
        self._keeps_empty_rows = bool(self._dump) and all(map(holds_text, self._columns.values()))
        self._shown_marks = cache(self._find_decimal_marks)
        self._readers = {
            field: CellReader(column, null_marker, self._marks_for(column), self._dump)
            for field, column in self._columns.items()
        }
        self._blank_records: list[int] = []

    def read(self) -> CsvRows:
        for title in self._header.titles:
            self._check_not_data(title)
        rows: list[Row] = []
        for start, chunk in self._records.chunks():
            try:
                rows += self._read_chunk(start, chunk)
            except ValueError:
                for number, cells in enumerate(chunk, start):
                    self._check_record(number, cells or [""])
                raise
        columns, line = tuple(self._columns.values()), self._header.line.number
        return CsvRows(columns, rows, line, tuple(self._notes()), tuple(self._ambiguities))

    def _find_dump(self, text: str, separator: str) -> dumps.Dump | None:
        if "\\" not in text and (separator != "\t" or '"' not in text):
            return None
        header = self._header.line
        typed = [field for field, column in self._columns.items() if not holds_text(column)]
        if dump := dumps.find_dump(text, self._path, header, separator, typed):
            return dump
        body, place = text[header.end :], Location(self._path)
        as_csv = dumps.Dump(separator, has_quotes=True, has_escapes=False)
        if dumps.NULL in body and as_csv.has_null(body, range(self._width)):
            message = r"""\N is read as text: quote it, or for NULL put null = '\N' in case.toml"""
            self._ambiguities.append(Note(message, place))
        elif dumps.may_be_unmarked(body, header):
            message = (
                r"read as CSV, since no \N or last line \. shows it to be a dump: "
                "quotes enclose cells, and backslashes are kept"
            )
            self._ambiguities.append(Note(message, place))
        return None

    def _is_no_row(self, cells: Sequence[str]) -> bool:
        is_whole = max(len(cells), 1) == self._width
        return _is_blank(cells) and not (self._keeps_empty_rows and is_whole)

    def _read_chunk(self, start: int, chunk: list[list[str]]) -> list[Row]:
        """Work a column at a time. A `ValueError` says only that something here is wrong."""
        if not all(map(str.strip, map("".join, chunk))):
            blanks = [n for n, cells in enumerate(chunk, start) if self._is_no_row(cells)]
            if blanks and len(self._columns) == 1:
                raise ValueError("a blank line")
            self._blank_records += blanks
            chunk = [cells or [""] for cells in chunk if not self._is_no_row(cells)]
        if not chunk:
            return []
        fields = list(zip(*chunk, strict=True))
        unnamed = (cells for field, cells in enumerate(fields) if field not in self._columns)
        if len(fields) != self._width or not all(map(_is_blank, unnamed)):
            raise ValueError("a cell with no column")
        values = [reader.read_all(fields[field]) for field, reader in self._readers.items()]
        return list(zip(*values, strict=True))

    def _check_record(self, number: int, cells: list[str]) -> None:
        if self._is_no_row(cells):
            if len(self._columns) > 1:
                return
            raise SuiteError(
                "a blank line in a one-column file could mean NULL; remove it, or write NULL",
                self._records.locate(number),
            )
        if len(cells) != self._width:
            advice = "; quote a value that holds the separator" if len(cells) > self._width else ""
            raise SuiteError(
                f"the header has {self._width} cells, but this row has {len(cells)}{advice}",
                self._records.locate(number, min(len(cells) - 1, self._width)),
            )
        for field, cell in enumerate(cells):
            try:
                if field in self._readers:
                    self._readers[field].read(cell)
                elif cell.strip():
                    raise ValueError("this cell's column has no name in the header")
            except ValueError as error:
                raise SuiteError(str(error), self._records.locate(number, field)) from None

    def _check_not_data(self, title: Line) -> None:
        """Refuse a row that was sorted or pasted above the header, so that it is not lost."""
        if len(title.cells) != self._width:
            return
        try:
            values = [reader.read(title.cells[field]) for field, reader in self._readers.items()]
        except ValueError:
            return
        if any(not isinstance(value, str | None) for value in values):
            raise SuiteError(
                f"this looks like a row, but the header comes later, on line "
                f"{self._header.line.number}",
                Location(self._path, title.number, 1),
            )

    def _marks_for(self, column: Column) -> DecimalMarks:
        if self._header.line.separator != ";":
            return DecimalMarks(".", self._shown_marks)
        # Nobody writes the whole number 1 as `1,000`, whatever the separator suggests.
        return DecimalMarks(None if column.type.is_integer else ",", self._shown_marks)

    def _find_decimal_marks(self) -> set[str]:
        if self._header.line.separator != ";" and not self._records.may_hold_decimal_commas:
            return set()
        fields = [field for field, column in self._columns.items() if column.type.is_number]
        marks: set[str | None] = set()
        for _, chunk in self._records.chunks():
            cells = {row[field] for row in chunk if len(row) == self._width for field in fields}
            if "." in marks:
                cells = {cell for cell in cells if "," in cell or cell.count(".") > 1}
            marks.update(map(decimal_mark_shown_by, cells))
        return {mark for mark in marks if mark}

    def _notes(self) -> list[Note]:
        notes = []
        if titles := self._header.titles:
            place = Location(self._path, titles[0].number)
            notes.append(Note(f"skipped {counted(len(titles), 'line')} above the header", place))
        header = self._header.line
        place = Location(self._path, header.number)
        if self._dump:
            notes.append(Note(f"read as a dump: {self._dump}", Location(self._path)))
        elif self._records.is_padded and self._records.has_some_padding:
            notes.append(Note("skipped the spaces that follow every separator", place))
        elif f"{header.separator} " in header.text and self._records.has_some_padding:
            notes.append(Note("only some separators have a space after them: text keeps it", place))
        if blanks := self._blank_records:
            place = Location(self._path, self._records.locate(blanks[0]).line)
            notes.append(Note(f"skipped {counted(len(blanks), 'blank row')}", place))
        return notes


def _check_complete(header: Header, columns: Sequence[Column], path: str) -> None:
    for index, column in enumerate(columns):
        if index not in header.fields.values() and not column.nullable and column.default is None:
            raise SuiteError(
                f"the header lacks column '{column.name}', which is NOT NULL and has no default",
                Location(path, header.line.number, 1),
            )


def _is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()
