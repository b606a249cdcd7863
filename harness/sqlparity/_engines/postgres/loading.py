"""Rows of a result as Python values."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from operator import itemgetter
from typing import cast

import psycopg
from psycopg import abc
from psycopg.adapt import AdaptersMap, Dumper, Loader, Transformer
from psycopg.pq import Format
from psycopg.pq.abc import PGresult

from sqlparity._core.sessions import Limits
from sqlparity._core.types import Json, Kind, Row
from sqlparity._engines.limits import BYTES_PER_VALUE, RowCollector
from sqlparity._engines.postgres.conversions import ELEMENT_OIDS, column_type
from sqlparity._syntax import spooled
from sqlparity._syntax.intervals import Interval, parse_interval
from sqlparity._syntax.spooled import NULL, Field, Spool, SpooledRows, as_lines, escaped, form_of

_WIDER_THAN_PYTHONS = ("date", "time", "timetz", "timestamp", "timestamptz")
_TEXT_OID = psycopg.postgres.types["text"].oid
_OF_ONE_SIZE = set(Kind) - {Kind.TEXT, Kind.CHAR, Kind.BYTEA, Kind.BIT, Kind.JSON, Kind.JSONB}

_Cells = tuple[str | None, ...]


class _AroundUsual(Loader):
    def __init__(self, oid: int, context: abc.AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = psycopg.adapters.get_loader(oid, Format.TEXT)
        assert usual is not None
        self._usual = usual(oid, context)


class _OrText(_AroundUsual):
    """Leaves what Python has no value for, such as a date BC, as PostgreSQL's text."""

    def load(self, data: abc.Buffer) -> object:
        with suppress(psycopg.DataError):
            return self._usual.load(data)
        return bytes(data).decode()


class _Array(_AroundUsual):
    """Leaves an array that does not start at 1 as text, since a list would lose its bounds."""

    def load(self, data: abc.Buffer) -> object:
        return bytes(data).decode() if data[:1] == b"[" else self._usual.load(data)


class _Json(Loader):
    """Python's values would lose digits, and take a JSON null for NULL."""

    def load(self, data: abc.Buffer) -> Json:
        return Json(bytes(data).decode())


class _Interval(Loader):
    """A plain `timedelta` would take a month for 30 days."""

    def load(self, data: abc.Buffer) -> object:
        with suppress(ValueError):
            return parse_interval(bytes(data).decode())
        return bytes(data).decode()


class _IntervalDumper(Dumper):
    oid = psycopg.postgres.types["interval"].oid

    def dump(self, obj: timedelta) -> bytes:
        return str(Interval.of(obj)).encode()


def adapters() -> AdaptersMap:
    """Return what a connection needs to give values whole."""
    whole = AdaptersMap(psycopg.adapters)
    for name in ("json", "jsonb"):
        whole.register_loader(name, _Json)
    whole.register_loader("interval", _Interval)
    whole.register_dumper(timedelta, _IntervalDumper)
    for oid in ELEMENT_OIDS:
        whole.register_loader(oid, _Array)
    return whole


class RowLoader:
    """Gathers one set of rows. Once it is large, it is spooled, if the limits allow that."""

    def __init__(self, connection: psycopg.Connection[Row], limits: Limits) -> None:
        self._connection, self._may_spool = connection, limits.may_spool
        self._collector = RowCollector(limits)
        self._transformer = Transformer(connection)
        # The chunks that a spool would yet have to take.
        self._chunks: list[PGresult] = []
        self._unwritten = bytearray()
        self._spooled: SpooledRows | None = None

    def add(self, chunk: PGresult) -> None:
        """Take the next rows, or raise `LimitError`."""
        if self._spooled is not None:
            cells = self._spool(chunk, self._spooled.spool)
            self._collector.count(len(cells), _size(cells, self._spooled.forms))
            return
        self._transformer.set_pgresult(chunk, set_loaders=not self._collector.rows)
        self._collector.add(self._typed(chunk))
        if self._may_spool:
            self._chunks.append(chunk)
            if self._collector.size >= spooled.LARGE_BYTES:
                self._start_spooling(chunk)

    def finish(self) -> Sequence[Row]:
        if self._spooled is None:
            return self._collector.rows
        if self._unwritten:
            self._spooled.spool.add(bytes(self._unwritten))
        return self._spooled

    def _typed(self, chunk: PGresult) -> list[Row]:
        """Only an odd value costs the slower loaders."""
        with suppress(psycopg.DataError):
            return self._transformer.load_rows(0, chunk.ntuples, tuple)
        lenient = _lenient(self._connection)
        lenient.set_pgresult(chunk)
        return lenient.load_rows(0, chunk.ntuples, tuple)

    def _start_spooling(self, last: PGresult) -> None:
        chunks, self._chunks, self._may_spool = self._chunks, [], False
        info = self._connection.info
        # Under other settings, one text could be another value.
        if (info.encoding, info.parameter_status("DateStyle")) != ("utf-8", "ISO, MDY"):
            return
        oids = [last.ftype(column) for column in range(last.nfields)]
        self._spooled = SpooledRows(Spool(), [_field(oid, self._connection) for oid in oids])
        self._transformer.set_loader_types([_TEXT_OID] * len(oids), Format.TEXT)
        self._collector.rows.clear()
        for chunk in chunks:
            self._spool(chunk, self._spooled.spool)

    def _spool(self, chunk: PGresult, spool: Spool) -> list[_Cells]:
        self._transformer.set_pgresult(chunk, set_loaders=False)
        rows: list[_Cells] = self._transformer.load_rows(0, chunk.ntuples, tuple)
        self._unwritten += _lines(rows)
        if len(self._unwritten) >= spooled.BLOCK_BYTES:
            spool.add(bytes(self._unwritten))
            self._unwritten.clear()
        return rows


def _lines(rows: list[_Cells]) -> bytes:
    # A NULL cannot be joined.
    with suppress(TypeError):
        lines = as_lines(cast(list[tuple[str, ...]], rows))
        if len(lines) - len(lines.translate(None, b"\t\n\r\\")) == len(rows) * len(rows[0]):
            return lines
    return as_lines(zip(*map(_for_copy, zip(*rows, strict=True)), strict=True))


def _for_copy(cells: _Cells) -> list[str]:
    # No text holds NUL, so a column can be escaped at once.
    texts = escaped("\0".join([cell or "" for cell in cells])).split("\0")
    return [NULL if cell is None else text for cell, text in zip(cells, texts, strict=True)]


def _size(rows: list[_Cells], forms: Sequence[str]) -> int:
    """Count as `RowCollector` would count the values."""
    size = BYTES_PER_VALUE * len(rows) * len(forms)
    for index, form in enumerate(forms):
        if form not in _OF_ONE_SIZE:
            length = sum(map(len, filter(None, map(itemgetter(index), rows))))
            size += length // 2 if form == Kind.BYTEA else length
    return size


def _field(oid: int, connection: psycopg.Connection[Row]) -> Field:
    usual = Transformer(connection).get_loader(oid, Format.TEXT)
    lenient = _lenient(connection).get_loader(oid, Format.TEXT)

    def read(cells: Sequence[str]) -> list[object]:
        with suppress(psycopg.DataError):
            return list(map(usual.load, map(str.encode, cells)))
        return list(map(lenient.load, map(str.encode, cells)))

    column = column_type(oid, -1)
    is_named = column.kind not in (Kind.ARRAY, Kind.UNKNOWN)
    return Field(form_of(column.kind) if is_named else str(oid), list if column.is_text else read)


def _lenient(connection: psycopg.Connection[Row]) -> abc.Transformer:
    # A cursor has adapters of its own.
    cursor = connection.cursor()
    for name in _WIDER_THAN_PYTHONS:
        cursor.adapters.register_loader(name, _OrText)
    return Transformer(cursor)
