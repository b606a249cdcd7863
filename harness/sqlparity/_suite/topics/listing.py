"""The SQL files that an entry of a topic's settings stands for, in the order that they apply."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from sqlparity._core.errors import SuiteError
from sqlparity._suite.folders import entries
from sqlparity._suite.model import Entry
from sqlparity._suite.topics import flyway


def is_sql(path: Path) -> bool:
    return path.suffix.lower() == ".sql"


def is_numbered(path: Path) -> bool:
    """Say whether a file is named as migrations are."""
    return bool(re.match(r"[Vv]?\d", path.name))


def listed_files(root: Path, entry: Entry) -> list[Path]:
    """Return the file that an entry names, or the `.sql` files of its folder or glob."""
    path = root / entry.pattern
    if os.path.isfile(path):
        return [path]
    if os.path.isdir(path):
        matches = [path]
    else:
        matches = [root / name for name in glob.glob(entry.pattern, root_dir=root, recursive=True)]
    seen: set[str] = set()
    if files := [file for match in matches for file in _sql_under(match, seen)]:
        return in_natural_order(files)
    is_there = os.path.isdir(path) or glob.escape(entry.pattern) != entry.pattern
    cause = "has no .sql file" if is_there else "does not exist"
    raise SuiteError(
        f"'{entry.pattern}' {cause}; paths start at this file's folder", entry.location
    )


def covers(root: Path, entry: Entry, file: Path) -> bool:
    """Say whether an entry takes in a `.sql` file, which need not exist yet."""
    path = (root / entry.pattern).resolve()
    if "**" in entry.pattern:
        return fnmatchcase(file.as_posix(), path.as_posix().replace("**/", "*"))
    return any(each == path or each.match(str(path)) for each in (file, *file.parents))


def in_natural_order(files: Iterable[Path]) -> list[Path]:
    """Put `2` before `10`, and Flyway's files in Flyway's order, whatever their folders."""

    def key(file: Path) -> tuple[object, ...]:
        parts = [_natural(part) for part in file.with_suffix("").parts]
        return flyway.order_of(file), parts, file

    return sorted(files, key=key)


def _natural(name: str) -> list[str | int]:
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _sql_under(path: Path, seen: set[str]) -> Iterator[Path]:
    # A link may lead to its own folder, and a glob may match both a folder and its files.
    if (real := os.path.realpath(path)) in seen:
        return
    seen.add(real)
    if os.path.isdir(path):
        for entry in entries(path):
            yield from _sql_under(entry, seen)
    elif is_sql(path):
        yield path
