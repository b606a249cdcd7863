"""Holding a statement to its `Limits`, whichever driver runs it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from sqlparity._core.errors import LimitError
from sqlparity._core.sessions import Limits
from sqlparity._core.types import Row

CONNECT_SECONDS = 15
# How long a server may take to obey a cancel request before we hang up on it.
GRACE_SECONDS = 2.0
HOUSEKEEPING = Limits(seconds=60)
# Few enough that even very wide rows are counted before they fill the memory.
ROWS_PER_FETCH = 100
BYTES_PER_VALUE = 16
_T = TypeVar("_T")


class RowCollector:
    """Gathers a result, and raises `LimitError` as soon as it is too large."""

    def __init__(self, limits: Limits) -> None:
        self.rows: list[Row] = []
        self._limits = limits
        self._count = self.size = 0

    def add(self, rows: Sequence[Row]) -> None:
        """Take the next rows."""
        self.rows.extend(rows)
        self.count(len(rows), sum(map(_column_bytes, zip(*rows, strict=True))))

    def count(self, rows: int, size: int) -> None:
        """Hold rows of so many bytes to the limits."""
        self._count += rows
        self.size += size
        if self._count > self._limits.rows:
            raise LimitError(f"the result is larger than the limit of {self._limits.rows:,} rows")
        if self.size > self._limits.bytes:
            raise LimitError(f"the result is larger than the limit of {self._limits.bytes:,} bytes")


def fetch_all(fetch: Callable[[int], Iterable[Row]], limits: Limits) -> list[Row]:
    """Gather a result from `fetch`, which gives up to so many of its next rows."""
    collector = RowCollector(limits)
    while chunk := list(fetch(ROWS_PER_FETCH)):
        collector.add(chunk)
    return collector.rows


def _column_bytes(values: Row) -> int:
    size = BYTES_PER_VALUE * len(values)
    if isinstance(next(filter(None, values), None), str | bytes):
        size += sum(len(value) for value in values if isinstance(value, str | bytes))
    return size


def call_with_deadline(
    work: Callable[[], _T], limits: Limits, stop: Callable[[Future[Any]], None]
) -> _T:
    """Run `work` on a thread. If we give up waiting, `stop` must bring that work to an end."""
    outcome: Future[_T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    finished = False
    threading.Thread(target=run, daemon=True).start()
    try:
        finished = bool(wait([outcome], min(limits.seconds, threading.TIMEOUT_MAX)).done)
    finally:
        if not finished:
            stop(outcome)
    if not finished:
        raise limits.timed_out()
    return outcome.result()
