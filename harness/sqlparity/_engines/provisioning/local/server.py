"""Starting and stopping the local server.

Its run holds a lock in its temporary folder, which a kill releases.
"""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sqlparity._core.errors import CannotRunError
from sqlparity._core.targets import Target
from sqlparity._downloads.store import is_ours, others_can_enter, temporary_folders
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.provisioning.local.binaries import Binaries, find_binaries
from sqlparity._engines.provisioning.local.cluster import SUPERUSER, create_cluster

_PORT = 5432
_START_SECONDS = 60
_SETTINGS = {
    # Only a socket in a private folder leads to this server.
    "listen_addresses": "",
    "port": _PORT,
    "max_connections": 200,
    # The data is thrown away, so nothing need survive a crash.
    "fsync": "off",
    "full_page_writes": "off",
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "wal_init_zero": "off",
    "max_wal_size": "2GB",
    "checkpoint_timeout": "1h",
    # Queries already run side by side, and a container's /dev/shm is too small for workers.
    "max_parallel_workers_per_gather": 0,
    "shared_buffers": "256MB",
    "temp_buffers": "256MB",
    "work_mem": "128MB",
    "random_page_cost": 1.1,
    "max_locks_per_transaction": 256,
    # An endless recursion must not fill the disk before its deadline.
    "temp_file_limit": "8GB",
    "log_min_messages": "fatal",
    "log_min_error_statement": "panic",
}
# Set here so that the user's PG* variables, meant for other servers, do not apply.
_CLIENT_OPTIONS = (
    ("hostaddr", ""),
    ("options", ""),
    ("sslmode", "disable"),
    ("gssencmode", "disable"),
    ("channel_binding", "disable"),
    ("target_session_attrs", "any"),
)
# PostgreSQL's "immediate shutdown": no checkpoint, but shared memory is given back.
_STOP_SIGNAL = getattr(signal, "SIGQUIT", signal.SIGTERM)
_STOP_SECONDS = 10
_PREFIX = "sqlparity-pg-"
# A socket's whole path may have about 100 bytes.
_LONGEST_PARENT = 55


@contextmanager
def local_server() -> Iterator[Endpoint]:
    """Run a private PostgreSQL, and leave nothing of it behind."""
    with ExitStack() as cleanup:
        try:
            _clear_abandoned_servers()
            binaries = find_binaries()
            folder = cleanup.enter_context(_server_folder(binaries))
            create_cluster(binaries, folder / "data")
            process = _start(binaries, folder)
        except OSError as error:
            raise CannotRunError(f"cannot start the local PostgreSQL: {error}") from None
        cleanup.callback(_stop, process)
        _wait_until_ready(process, folder)
        yield Endpoint(
            Target.POSTGRES,
            str(folder),
            _PORT,
            user=SUPERUSER,
            database="postgres",
            options=_CLIENT_OPTIONS,
            private=True,
        )


def _start(binaries: Binaries, folder: Path) -> subprocess.Popen[bytes]:
    settings = [f"--{name}={value}" for name, value in _SETTINGS.items()]
    arguments = ["-D", str(folder / "data"), "-k", str(folder), *settings]
    with (folder / "log").open("wb") as log:
        return binaries.start("postgres", *arguments, output=log)


def _wait_until_ready(process: subprocess.Popen[bytes], folder: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        # The last line of this file is the server's status; pg_ctl waits on it too.
        with suppress(FileNotFoundError):
            if (folder / "data" / "postmaster.pid").read_bytes().split()[-1:] == [b"ready"]:
                return
        time.sleep(0.005)
    log = " ".join((folder / "log").read_text(errors="replace").splitlines()[-4:])
    raise CannotRunError(f"the local PostgreSQL did not start: {log}")


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.send_signal(_STOP_SIGNAL)
    try:
        process.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@contextmanager
def _server_folder(binaries: Binaries) -> Iterator[Path]:
    """Yield an empty folder that only the server's account can enter, and remove it afterwards."""
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=_parent(binaries)))
    try:
        with _lock(folder):
            folder.chmod(0o711)
            inner = folder / "server"
            inner.mkdir(mode=0o700)
            binaries.hand_over(inner)
            yield inner
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned_servers() -> None:
    """Stop the servers, and remove the folders, of this account's runs that were killed."""
    for parent in temporary_folders():
        # The inner folder is made only once the lock is held, so a starting run is never matched.
        for inner in parent.glob(f"{_PREFIX}*/server"):
            with suppress(OSError):
                if is_ours(inner.parent):
                    with _lock(inner.parent).acquire(blocking=False):
                        _stop_processes_in(inner)
                        shutil.rmtree(inner.parent, ignore_errors=True)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", thread_local=False)


def _parent(binaries: Binaries) -> Path:
    for parent in temporary_folders():
        is_plain = len(os.fsencode(parent)) <= _LONGEST_PARENT and "," not in str(parent)
        if is_plain and (not binaries.account or others_can_enter(parent)):
            return parent
    raise CannotRunError("no temporary folder suits PostgreSQL; set TMPDIR to a short, open path")


def _stop_processes_in(inner: Path) -> None:
    import psutil

    with suppress(OSError, ValueError, psutil.Error):
        pid = (inner / "data" / "postmaster.pid").read_text().partition("\n")[0]
        server = psutil.Process(int(pid))
        # The number may have passed to another process since.
        if str(inner / "data") in server.cmdline():
            server.send_signal(_STOP_SIGNAL)
            # Not wait(): in a container with no init, an orphan stays a zombie for ever.
            deadline = time.monotonic() + _STOP_SECONDS
            while server.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.01)
