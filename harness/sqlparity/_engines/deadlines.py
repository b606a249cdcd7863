"""A deadline, and Ctrl-C, for drivers whose calls block."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from sqlparity._core.sessions import Limits
from sqlparity._engines.limits import timed_out

_T = TypeVar("_T")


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
        raise timed_out(limits)
    return outcome.result()
