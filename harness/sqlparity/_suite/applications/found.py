"""A topic that a repository seems to have."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

BY_CONVENTION = "the names and contents of the SQL files"


@dataclass(frozen=True)
class Found:
    """Entries for a topic's settings, what they were taken from, and a `name` if it has one."""

    schema: tuple[str, ...]
    queries: tuple[str, ...]
    origin: str = field(compare=False)
    name: str = field(default="", compare=False)


def entry_for(path: Path, root: Path) -> str:
    """Spell a path as the settings in `root` do."""
    return Path(os.path.relpath(path, root)).as_posix()


def entries_for(paths: Iterable[Path], root: Path) -> tuple[str, ...]:
    return tuple(entry_for(path, root) for path in paths)
