"""Runs jobs in worker processes, each with scratch spaces of its own."""

import multiprocessing
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from sqlparity._engines.provisioning.private import sharing
from sqlparity._runner.options import RunOptions
from sqlparity._runner.orphans import exit_with_parent
from sqlparity._runner.workers.engines import Engines
from sqlparity._runner.workers.jobs import Job, Progress, progress_of
from sqlparity._runner.workers.workspace import Workspace

# The number of a job, and its next result.
Updates = Iterator[tuple[int, Progress]]

_SECONDS_TO_CLEAN_UP = 10.0


@contextmanager
def running(jobs: Sequence[Job], engines: Engines, options: RunOptions) -> Iterator[Updates]:
    """Start the jobs. The results of a job whose worker dies are cut short."""
    count = min(options.jobs, len(jobs))
    if count <= 1:
        with closing(Workspace(engines, options)) as workspace:
            yield in_turn(jobs, workspace)
        return
    pool = _Pool(jobs, engines, options)
    try:
        for _ in range(count):
            pool.add_worker()
        yield pool.updates()
    finally:
        pool.close()


def in_turn(jobs: Sequence[Job], workspace: Workspace) -> Updates:
    """Run the jobs in this process."""
    return ((n, step) for n, job in enumerate(jobs) for step in progress_of(job, workspace))


@dataclass
class _Worker:
    process: BaseProcess
    job: int | None = None


class _Pool:
    def __init__(self, jobs: Sequence[Job], engines: Engines, options: RunOptions) -> None:
        self._arguments = (jobs, engines, options)
        self._waiting = deque(range(len(jobs)))
        self._workers: dict[Connection, _Worker] = {}

    def add_worker(self) -> None:
        # Forking saves each worker its imports, but is safe only on Linux and without threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs, *self._arguments))
        process.start()
        theirs.close()
        self._workers[ours] = _Worker(process)
        self._assign(ours)

    def updates(self) -> Updates:
        while busy := [pipe for pipe, worker in self._workers.items() if worker.job is not None]:
            for pipe in filter(wait(busy).__contains__, busy):
                worker = self._workers[pipe]
                try:
                    progress = pipe.recv()
                except (EOFError, OSError):
                    worker.job = None
                    if self._waiting:
                        self.add_worker()
                    continue
                if worker.job is not None:
                    yield worker.job, progress
                if progress.result is None:
                    self._assign(pipe)

    def close(self) -> None:
        for worker in self._workers.values():
            if worker.job is not None:
                worker.process.terminate()
        deadline = time.monotonic() + _SECONDS_TO_CLEAN_UP
        for pipe, worker in self._workers.items():
            worker.process.join(max(0.0, deadline - time.monotonic()))
            worker.process.kill()
            worker.process.join()
            pipe.close()

    def _assign(self, pipe: Connection) -> None:
        # Workers that start from opposite ends seldom compile the same topic, or make its tables.
        from_the_end = list(self._workers).index(pipe) % 2
        take = self._waiting.pop if from_the_end else self._waiting.popleft
        job = take() if self._waiting else None
        self._workers[pipe].job = job
        with suppress(OSError):
            pipe.send(job)


def _work(pipe: Connection, jobs: Sequence[Job], engines: Engines, options: RunOptions) -> None:
    # Ctrl-C reaches the whole process group; the parent alone decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _interrupt_once)
    exit_with_parent()
    with (
        suppress(KeyboardInterrupt, EOFError, BrokenPipeError),
        sharing(engines.source.endpoint),
        closing(Workspace(engines, options)) as space,
    ):
        while (number := pipe.recv()) is not None:
            for progress in progress_of(jobs[number], space):
                pipe.send(progress)


def _interrupt_once(number: int, frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
