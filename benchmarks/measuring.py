"""Timing commands and functions."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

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
class Setting:
    """What a benchmark is given: an empty folder, and the command's options."""

    folder: Path
    scale: float
    select1: Path | None

    def scaled(self, count: int) -> int:
        """Return a size of which a tenth can be measured too."""
        return max(1, round(count * self.scale / 10)) * 10


@dataclass(frozen=True)
class Line:
    """One measurement beside its baseline. `goal` is the highest ratio wanted."""

    work: str
    amount: float
    baseline: float | None = None
    goal: float | None = None
    remark: str = ""
    unit: str = "s"

    def __str__(self) -> str:
        text = f"{self.work:62} {self.amount:8.3f} {self.unit:2}"
        if self.baseline and self.goal:
            ratio = self.amount / self.baseline
            verdict = "holds" if ratio <= self.goal else "SHORT"
            text += f" / {self.baseline:8.3f} = {ratio:5.2f}  goal {self.goal:<5g} {verdict}"
        return f"{text}  {self.remark}".rstrip()


@dataclass(frozen=True, order=True)
class Usage:
    """A command's time, and the peak memory of its largest process."""

    seconds: float
    megabytes: float


def tenfold(work: str, small: Usage, large: Usage) -> Line:
    """Hold ten times the work to ten times the time. Start-up is in both, which flatters."""
    memory = f"{small.megabytes:.0f} to {large.megabytes:.0f} MB"
    return Line(work, large.seconds, small.seconds, 10, memory)


def best_of(times: int, work: Callable[[], object]) -> float:
    """Return the shortest of several timings, which is the least disturbed."""
    timings = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


def all_passed(output: str) -> bool:
    """Say whether the last line of a report counts nothing but passes."""
    return bool(re.search(r"^[\d,]+ passed in ", output, re.MULTILINE))


def environment(variables: Mapping[str, str] | None = None) -> dict[str, str]:
    # Engines that were chosen for other work could leave a target out of the timing.
    given = {name: value for name, value in os.environ.items() if name != "SQLPARITY_ENGINES"}
    # An installed package has its bytecode; without it each start would compile every module.
    return {**given, "PYTHONDONTWRITEBYTECODE": "", **(variables or {})}


def command(arguments: Sequence[object], variables: Mapping[str, str] | None = None) -> Usage:
    """Run a command that must succeed."""
    process = subprocess.run(
        [sys.executable, "-c", _LAUNCHER, *map(str, arguments)],
        env=environment(variables),
        capture_output=True,
        text=True,
        check=False,
    )
    if process.returncode:
        raise SystemExit(f"{arguments} failed, so its time means nothing:\n{process.stderr}")
    seconds, kilobytes = map(float, process.stdout.split())
    return Usage(seconds, kilobytes / 1024)


def first_runs(*arguments: object, times: int = 1) -> list[Usage]:
    """Run `sqlparity run` several times, starting with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        run, variables = [*SQLPARITY, "run", *arguments], {"SQLPARITY_CACHE_DIR": cache}
        return [command(run, variables) for _ in range(times)]
