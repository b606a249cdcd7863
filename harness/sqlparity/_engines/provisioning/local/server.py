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
    # Of twelve tables or more, a join of a case's few rows takes far longer to plan than to run.
    "geqo_effort": 1,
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
_STOP_SECONDS = 10
_POLL_SECONDS = 0.005
# postgres.exe refuses an elevated account, whose rights pg_ctl sheds. Elsewhere the server stays
# our child: pg_ctl leaves an orphan, which a container with no init never reaps.
_STARTS_THROUGH_PG_CTL = os.name == "nt"
_PREFIX = "sqlparity-pg-"
# A socket's whole path may have about 100 bytes.
_LONGEST_PARENT = 55
# A comma would make two socket folders of one, and pg_ctl's shell would act on the rest.
_NOT_IN_PARENT = frozenset(',"$`%\\\n') - {os.sep}


@contextmanager
def local_server() -> Iterator[Endpoint]:
    """Run a private PostgreSQL, and leave nothing of it behind."""
    with ExitStack() as cleanup:
        try:
            binaries = find_binaries()
            _clear_abandoned_servers(binaries)
            folder = cleanup.enter_context(_server_folder(binaries))
            create_cluster(binaries, folder / "data")
            process = _start(binaries, folder)
        except OSError as error:
            raise CannotRunError(f"cannot start the local PostgreSQL: {error}") from None
        cleanup.callback(_end, binaries, folder, process)
        if not _becomes_ready(process, folder, _START_SECONDS):
            log = " ".join((folder / "log").read_text(errors="replace").splitlines()[-6:])
            raise CannotRunError(f"the local PostgreSQL did not start: {log}")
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
    """Return the server, or else pg_ctl, which ends once the server is ready or has failed."""
    # In a file, since pg_ctl would pass arguments through the system's shell.
    with (folder / "data" / "postgresql.conf").open("ab") as file:
        for name, value in {**_SETTINGS, "unix_socket_directories": folder}.items():
            text = str(value).replace("\\", "\\\\").replace("'", "''")
            file.write(os.fsencode(f"{name} = '{text}'\n"))
    command = ("pg_ctl", "start", "--silent") if _STARTS_THROUGH_PG_CTL else ("postgres",)
    with (folder / "log").open("wb") as log:
        return binaries.start(*command, "-D", str(folder / "data"), output=log)


def _becomes_ready(process: subprocess.Popen[bytes], folder: Path, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while True:
        has_ended = process.poll() is not None
        # The last line of this file is the server's status; pg_ctl waits on it too.
        with suppress(FileNotFoundError):
            if (folder / "data" / "postmaster.pid").read_bytes().split()[-1:] == [b"ready"]:
                return True
        if has_ended or time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)


def _end(binaries: Binaries, folder: Path, process: subprocess.Popen[bytes]) -> None:
    # A server that is just starting cannot be found yet.
    _becomes_ready(process, folder, _STOP_SECONDS)
    if not _STARTS_THROUGH_PG_CTL:
        # This is all that pg_ctl's immediate mode does.
        process.send_signal(signal.SIGQUIT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_STOP_SECONDS)
    _stop(binaries, folder)
    process.kill()
    process.wait()


def _stop(binaries: Binaries, folder: Path) -> None:
    """Stop the folder's server, if it has one, whichever run started it."""
    data = folder / "data"
    if not os.path.exists(data / "postmaster.pid"):
        return
    import psutil

    with suppress(OSError, ValueError, psutil.Error):
        server = psutil.Process(int((data / "postmaster.pid").read_bytes().partition(b"\n")[0]))
        # The number may have passed to another process since.
        if data not in map(Path, server.cmdline()):
            return
        # No checkpoint is made, but shared memory is given back.
        arguments = ("stop", "--mode=immediate", "--no-wait", f"--pgdata={data}")
        binaries.start("pg_ctl", *arguments, output=subprocess.DEVNULL).wait()
        # Not wait(): in a container with no init, an orphan stays a zombie for ever.
        deadline = time.monotonic() + _STOP_SECONDS
        while server.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                server.kill()
                break
            time.sleep(_POLL_SECONDS)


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


def _clear_abandoned_servers(binaries: Binaries) -> None:
    """Stop the servers, and remove the folders, of this account's runs that were killed."""
    for parent in temporary_folders():
        # The inner folder is made only once the lock is held, so a starting run is never matched.
        for inner in parent.glob(f"{_PREFIX}*/server"):
            with suppress(OSError):
                if is_ours(inner.parent):
                    with _lock(inner.parent).acquire(blocking=False):
                        _stop(binaries, inner)
                        shutil.rmtree(inner.parent, ignore_errors=True)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", thread_local=False)


def _parent(binaries: Binaries) -> Path:
    for parent in temporary_folders():
        is_short = len(os.fsencode(parent)) <= _LONGEST_PARENT
        is_plain = is_short and _NOT_IN_PARENT.isdisjoint(str(parent))
        if is_plain and (not binaries.account or others_can_enter(parent)):
            return parent
    raise CannotRunError("no temporary folder suits PostgreSQL; set TMPDIR to a short, open path")
