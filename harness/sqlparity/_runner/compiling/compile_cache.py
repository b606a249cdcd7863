"""What the compiler and the simulator translate, kept on disk by content and by their version.

It holds no verdicts. Whatever goes wrong with it costs time and nothing else.
"""

import hashlib
import os
import pickle
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar, cast

from sqlparity._core.cache import cache_dir

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[2]
# All that a stored value can depend on besides its key, data files included.
_CODE_FOLDERS = (
    "_compiler",
    "_simulator",
    "_syntax",
    "_core",
    "_runner/compiling",
    "_engines",
    "_suite",
    "_downloads",
)
_KEEP_UNUSED_SECONDS = 7 * 24 * 3600
_MAX_BYTES = 512 << 20


class CompileCache:
    """One SQLite file for each version of the code. Use an instance in one process only."""

    def __init__(self) -> None:
        # Whatever was started to compute a value, and is kept for the next one.
        self.cleanup = ExitStack()

    def get(self, key: bytes, compute: Callable[[], T]) -> T:
        """Return the value stored under `key`, computing and storing it if there is none."""
        if (stored := self._read(key)) is not None:
            return cast(T, pickle.loads(stored))
        value = compute()
        if self._database is not None:
            stored = pickle.dumps(value)
            with suppress(sqlite3.Error):
                entry = (key, stored, _checksum(key, stored))
                self._database.execute("REPLACE INTO entries VALUES (?, ?, ?)", entry)
        return value

    def close(self) -> None:
        """Release the file."""
        self.cleanup.close()
        if database := self.__dict__.pop("_database", None):
            database.close()

    def _read(self, key: bytes) -> bytes | None:
        if self._database is None:
            return None
        try:
            query = "SELECT value, checksum FROM entries WHERE key = ?"
            value, checksum = self._database.execute(query, (key,)).fetchone() or (None, None)
        except sqlite3.Error:
            return None
        return value if isinstance(value, bytes) and checksum == _checksum(key, value) else None

    @cached_property
    def _database(self) -> sqlite3.Connection | None:
        path = cache_dir() / "compiled" / f"{_code_version()}.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            _prune(path.parent)
            return _open(path)
        except (OSError, sqlite3.OperationalError):
            return None
        except sqlite3.DatabaseError:
            # The file is corrupt; the next run starts a new one.
            with suppress(OSError):
                _remove(path)
            return None


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    try:
        database.execute("PRAGMA synchronous = OFF")
        # Two first runs can race to change the journal mode; either mode works.
        with suppress(sqlite3.OperationalError):
            database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE IF NOT EXISTS entries (key PRIMARY KEY, value, checksum)")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _checksum(key: bytes, value: bytes) -> bytes:
    return hashlib.sha256(key + value).digest()


def _prune(folder: Path) -> None:
    for path in folder.glob("*.sqlite"):
        status = path.stat()
        if time.time() - status.st_mtime > _KEEP_UNUSED_SECONDS or status.st_size > _MAX_BYTES:
            _remove(path)


def _remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _code_files() -> Iterator[str]:
    """These are no `Path`s, which would take longer to make than the files take to read."""
    yield from (str(_PACKAGE / "_runner" / name) for name in ("memo.py", "steps.py"))
    for top in _CODE_FOLDERS:
        for folder, subfolders, names in os.walk(_PACKAGE / top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            # An editor's swap and lock files are hidden, and may vanish at any moment.
            yield from (os.path.join(folder, name) for name in sorted(names) if name[0] != ".")


@cache
def _code_version() -> str:
    # Version numbers do not change between commits, so the code itself is the version.
    files = list(_code_files())
    if (sqlglot := find_spec("sqlglot")) and sqlglot.origin:
        files.append(str(Path(sqlglot.origin).with_name("_version.py")))
    version = hashlib.sha256(sys.version.encode())
    for name in files:
        with open(name, "rb", buffering=0) as file:
            version.update(file.read())
    return version.hexdigest()[:24]
