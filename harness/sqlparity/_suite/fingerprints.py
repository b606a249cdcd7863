"""The files that a run reads, and whether two checkouts of them hold the same."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from sqlparity._core.errors import SqlParityError, SuiteError
from sqlparity._suite.folders import entries
from sqlparity._suite.model import Entry
from sqlparity._suite.settings import SETTINGS_FILE, read_settings
from sqlparity._suite.text import blocks_of_lines
from sqlparity._suite.topics.listing import covers, listed_files
from sqlparity._suite.topics.queries import port_schemas_beside, ports_beside

_FOLDERS = ("queries", "fixtures")
_READ = (".sql", ".py", ".csv", ".gz", ".toml")
_EXPECTED = re.compile(r".*\.expected\.csv(\.gz)?", re.IGNORECASE)
# Deeper than any suite, and an end to a link that leads to its own folder.
_DEEPEST = 9


def fingerprint(path: Path, with_expected: bool = True) -> str:
    """Hash a suite's files, or one file. Git's change of line ends makes no difference."""
    root = path.parent if path.is_file() else path
    named = {Path(os.path.relpath(file, root)).as_posix(): file for file in _content(path)}
    whole = hashlib.sha256()
    # The order of a schema's entries is in no file's content.
    for entry in _entries(path):
        whole.update(repr(entry.pattern).encode())
    for name, file in sorted(named.items()):
        if with_expected or not _EXPECTED.fullmatch(name):
            whole.update(repr((name, _hash(file))).encode())
    return whole.hexdigest()


def input_files(path: Path) -> list[Path]:
    """List the files that a run of a suite or of one file may read."""
    folders = (path, Path())
    settings = (folder / name for folder in folders for name in (SETTINGS_FILE, "pyproject.toml"))
    return [*_content(path), *settings]


def links(path: Path) -> list[Path]:
    """List the links, and the folders elsewhere, through which a run of `path` may read."""
    tops = [path / name for name in _FOLDERS] if path.is_dir() else [path]
    listed = _listed(path)
    elsewhere = {file.parent for file in listed if not file.parent.resolve().is_relative_to(path)}
    within = (each for top in (*tops, *listed) for each in _tree(top) if each.is_symlink())
    return [*within, *elsewhere]


def would_read(path: Path, files: Sequence[Path]) -> bool:
    """Say whether any of these files, once written, would be part of a suite or be its one file."""
    written = {file.resolve() for file in files}
    if not written.isdisjoint(file.resolve() for file in _content(path)):
        return True
    return any(covers(path, entry, file) for entry in _entries(path) for file in written)


def stamps(paths: Iterable[Path]) -> set[tuple[Path, object]]:
    """Give each file that the paths lead to, under their names, a value that a save changes."""
    found: set[tuple[Path, object]] = set()
    for path in (each for top in paths for each in _tree(top)):
        with suppress(OSError):
            if not path.is_dir():
                status = path.stat()
                found.add((path, (status.st_ino, status.st_size, status.st_mtime_ns)))
    return found


def _content(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = (each for name in _FOLDERS for each in _tree(path / name))
    own = [each for each in found if each.suffix.lower() in _READ and each.is_file()]
    return [*own, *_listed(path)]


def _entries(root: Path) -> list[Entry]:
    # What cannot be read is for the run to report.
    with suppress(SqlParityError):
        topics = read_settings(root).topics if root.is_dir() else ()
        return [each for t in topics for each in (*t.schema, *t.queries, *t.port_schema)]
    return []


def _listed(root: Path) -> list[Path]:
    files = []
    for entry in _entries(root):
        with suppress(SuiteError):
            files += listed_files(root, entry)
    ports = (port for file in files for port in ports_beside(file))
    return [*files, *ports, *port_schemas_beside(files)]


def _tree(path: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    yield path
    with suppress(SuiteError):
        for entry in entries(path) if depth and os.path.isdir(path) else ():
            yield from _tree(entry, depth - 1)


def _hash(file: Path) -> str | None:
    content = hashlib.sha256()
    try:
        for lines in blocks_of_lines(file):
            content.update(lines.replace(b"\r\n", b"\n"))
    except OSError:
        return None
    return content.hexdigest()
