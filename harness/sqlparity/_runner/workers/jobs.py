"""The unit of work that is handed to a worker process."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Protocol

from sqlparity._core.errors import Note
from sqlparity._core.results import Result
from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import Target
from sqlparity._runner.workers.workspace import Workspace


class Job(Protocol):
    """Checks that share their data. A job can be pickled."""

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        """Return a `not_run` result for each that `run` will yield, in the same order."""

    def run(self, workspace: Workspace) -> Iterator[Result]:
        """Yield a result for each check and target, whatever goes wrong."""


@dataclass(frozen=True)
class Progress:
    """The next result, or `None` at a job's end, with what its worker has met on the way."""

    result: Result | None
    unplanned: tuple[Result, ...]
    servers: tuple[ServerInfo, ...]
    notes: tuple[Note, ...]


def progress_of(job: Job, workspace: Workspace) -> Iterator[Progress]:
    """Run a job."""
    workspace.try_again()
    for result in chain(job.run(workspace), [None]):
        yield Progress(
            result, tuple(workspace.unplanned), workspace.servers, tuple(workspace.notes)
        )
        workspace.unplanned.clear()
        workspace.notes.clear()


def repeat_command(path: Path, label: str, slow: bool = False) -> str:
    """Return the command that runs one check again, but for its engine."""
    return shlex.join(["sqlparity", "run", str(path), "-k", label, *(["--slow"] if slow else [])])
