"""Finding PostgreSQL's programs, and the account that may run them."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from glob import glob
from pathlib import Path
from typing import IO

from sqlparity._core.errors import CannotRunError
from sqlparity._downloads.conda import install_packages
from sqlparity._downloads.store import installed, others_can_enter, writable_cache

_OLDEST_VERSION = 14
_DOWNLOADED_VERSION = 18
_USUAL_PLACES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
)


@dataclass(frozen=True)
class Binaries:
    """A folder with PostgreSQL's programs. For root, `account` is the user and group to be."""

    folder: Path
    account: tuple[int, int] | None

    def start(
        self,
        program: str,
        *arguments: str,
        output: IO[bytes] | int,
        source: int = subprocess.DEVNULL,
    ) -> subprocess.Popen[bytes]:
        """Start a program, out of reach of the terminal's Ctrl-C and the caller's PG* variables."""
        user, group = self.account or (None, None)
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("PG")}
        return subprocess.Popen(
            [self.folder / program, *arguments],
            stdin=source,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd=self.folder,
            env={**inherited, "LC_ALL": "C", "TZ": "UTC"},
            user=user,
            group=group,
            extra_groups=[] if self.account else None,
            start_new_session=True,
        )

    def hand_over(self, path: Path) -> None:
        """Give a path of ours to the account that runs the server."""
        if self.account:
            os.chown(path, *self.account)


def find_binaries() -> Binaries:
    """Return an installed PostgreSQL if there is a usable one, else conda-forge's build."""
    account = _unprivileged_account()
    chosen = os.environ.get("SQLPARITY_POSTGRES_BIN", "")
    for folder in [] if chosen else _installed_folders():
        if _is_usable(binaries := Binaries(folder, account)):
            return binaries
    if chosen in ("", "download"):
        folder = _download(for_other_accounts=account is not None)
    else:
        folder = Path(chosen).absolute()
    if _is_usable(binaries := Binaries(folder, account)):
        return binaries
    raise CannotRunError(
        f"{folder} has no PostgreSQL {_OLDEST_VERSION} or later that an unprivileged "
        "account can run"
    )


def _download(for_other_accounts: bool) -> Path:
    prefix = writable_cache(for_other_accounts) / f"postgresql-{_DOWNLOADED_VERSION}"
    installed(prefix, partial(install_packages, packages=[f"postgresql {_DOWNLOADED_VERSION}.*"]))
    return prefix / ("Library/bin" if os.name == "nt" else "bin")


def _unprivileged_account() -> tuple[int, int] | None:
    if os.name == "nt" or os.geteuid() != 0:
        return None
    import pwd

    for name in ("nobody", "postgres", "daemon"):
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return entry.pw_uid, entry.pw_gid
    raise CannotRunError("PostgreSQL will not run as root, and there is no account 'nobody'")


def _installed_folders() -> Iterator[Path]:
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve().parent
    for pattern in _USUAL_PLACES:
        yield from map(Path, sorted(glob(pattern), reverse=True))


def _is_usable(binaries: Binaries) -> bool:
    if not all(shutil.which(program, path=binaries.folder) for program in ("initdb", "pg_ctl")):
        return False
    if binaries.account and not others_can_enter(binaries.folder):
        return False
    try:
        output, _ = binaries.start("postgres", "--version", output=subprocess.PIPE).communicate()
    except OSError:
        return False
    version = re.search(rb"\(PostgreSQL\) (\d+)", output)
    return version is not None and int(version[1]) >= _OLDEST_VERSION
