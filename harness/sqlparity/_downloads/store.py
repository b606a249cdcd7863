"""Folders in the cache that are filled once, safely, however many runs start together."""

import getpass
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sqlparity._core.cache import cache_dir
from sqlparity._core.errors import CannotRunError
from sqlparity._core.files import write_atomically

_MANIFEST = ".sqlparity-manifest.json"


def writable_cache(for_other_accounts: bool = False) -> Path:
    """Return the user's cache, or a stand-in among the temporary files if it will not do."""
    with suppress(OSError):
        cache = cache_dir().absolute()
        cache.mkdir(parents=True, exist_ok=True)
        if os.access(cache, os.W_OK) and (not for_other_accounts or others_can_enter(cache)):
            return cache
    for parent in temporary_folders():
        with suppress(OSError):
            if not for_other_accounts or others_can_enter(parent):
                return _own_folder(parent)
    raise CannotRunError("no folder can be written; set SQLPARITY_CACHE_DIR to one that can")


def installed(folder: Path, fill: Callable[[Path], None]) -> Path:
    """Return `folder`, calling `fill` first if it is absent, unfinished or damaged."""
    if is_intact(folder):
        return folder
    from filelock import FileLock

    try:
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not is_intact(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.unlink(missing_ok=True)
                folder.mkdir()
                folder.chmod(0o755)
                fill(folder)
                write_atomically(folder / _MANIFEST, json.dumps(_file_sizes(folder)))
    except OSError as error:
        raise CannotRunError(f"cannot install into {folder}: {error}") from None
    return folder


def is_intact(folder: Path) -> bool:
    """Tell whether an install finished, and each of its files still has the size it had."""
    try:
        sizes = dict(json.loads((folder / _MANIFEST).read_bytes()))
        return bool(sizes) and all(
            os.stat(f"{folder}/{name}").st_size == size for name, size in sizes.items()
        )
    except (OSError, ValueError, TypeError):
        return False


def temporary_folders() -> list[Path]:
    """List the folders for temporary files, the user's own choice first."""
    folders = dict.fromkeys(map(Path, (tempfile.gettempdir(), "/tmp", "/var/tmp")))
    return [folder for folder in folders if os.access(folder, os.W_OK)]


def others_can_enter(folder: Path) -> bool:
    """Tell whether an unprivileged account can reach the folder."""
    folder = folder.resolve()
    return all(step.stat().st_mode & stat.S_IXOTH for step in (folder, *folder.parents))


def is_ours(path: Path) -> bool:
    """Tell whether this account owns the path, and it is no link planted by another."""
    return not path.is_symlink() and (os.name == "nt" or path.stat().st_uid == os.geteuid())


def _own_folder(parent: Path) -> Path:
    account = getpass.getuser() if os.name == "nt" else os.geteuid()
    folder = parent / f"sqlparity-cache-{account}"
    folder.mkdir(mode=0o755, exist_ok=True)
    if not is_ours(folder):
        raise PermissionError(f"{folder} belongs to another account")
    folder.chmod(0o755)
    return folder


def _file_sizes(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {str(path.relative_to(folder)): path.stat().st_size for path in files}
