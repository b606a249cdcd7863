"""Timing commands and functions."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

SQLPARITY = (sys.executable, "-m", "sqlparity")
# A process's peak memory starts at its parent's, so a small process starts each command.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Line:
    """One measurement beside its baseline. `goal` is the highest ratio wanted."""

    work: str
    seconds: float
    baseline: float | None = None
    goal: float | None = None
    remark: str = ""

    def __str__(self) -> str:
        text = f"{self.work:52} {self.seconds:7.2f} s"
        if self.baseline and self.goal:
            ratio = self.seconds / self.baseline
            verdict = "holds" if ratio <= self.goal else "SHORT"
            text += f"  / {self.baseline:6.2f} s = {ratio:5.2f}  goal {self.goal:<5g} {verdict}"
        return f"{text}  {self.remark}".rstrip()


@dataclass(frozen=True)
class Usage:
    """A command's time, and the peak memory of its largest process."""

    seconds: float
    megabytes: float


def best_of(times: int, work: Callable[[], object]) -> float:
    """Return the shortest of several timings, which is the least disturbed."""
    timings = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


def command(arguments: Sequence[object], variables: Mapping[str, str] | None = None) -> Usage:
    """Run a command that must succeed."""
    process = subprocess.run(
        [sys.executable, "-c", _LAUNCHER, *map(str, arguments)],
        # An installed package has its bytecode; without it each start would compile every module.
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(variables or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    if process.returncode:
        raise SystemExit(f"{arguments} failed, so its time means nothing:\n{process.stderr}")
    seconds, kilobytes = map(float, process.stdout.split())
    return Usage(seconds, kilobytes / 1024)
