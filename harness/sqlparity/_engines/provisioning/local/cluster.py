"""A new data folder: unpacked from the cache, since that is several times faster than `initdb`."""

import io
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from sqlparity._core.cache import cache_dir, digest
from sqlparity._core.errors import CannotRunError
from sqlparity._core.files import write_atomically
from sqlparity._engines.provisioning.local import unpacking
from sqlparity._engines.provisioning.local.binaries import Binaries

SUPERUSER = "sqlparity"
_INITDB_OPTIONS = (
    f"--username={SUPERUSER}",
    "--auth=trust",
    "--encoding=UTF8",
    "--locale=C",
    "--no-sync",
    "--wal-segsize=1",
)
# Our databases are copies of template0, so this third of the files would never be read.
_DROPPING = b"ALTER DATABASE template1 IS_TEMPLATE false\nDROP DATABASE template1\n"
# Maps of free space and of visibility are hints, which PostgreSQL makes again if it needs them.
_LEFT_OUT = ("_fsm", "_vm")


def create_cluster(binaries: Binaries, data: Path) -> None:
    """Make the folder `data`, ready for a server to start in."""
    template = _template_path(binaries)
    if not _unpack(template, data, binaries):
        shutil.rmtree(data, ignore_errors=True)
        _initdb(binaries, data)
        _drop_unused_database(binaries, data)
        with suppress(OSError):
            write_atomically(template, _pack(data))


def _template_path(binaries: Binaries) -> Path:
    program = Path(shutil.which("postgres", path=binaries.folder) or binaries.folder).stat()
    recipe = _INITDB_OPTIONS, _DROPPING, _LEFT_OUT
    identity = digest(str(binaries.folder), program.st_size, program.st_mtime_ns, recipe)
    return cache_dir() / f"cluster-{identity.hex()[:16]}.zip"


def _initdb(binaries: Binaries, data: Path) -> None:
    arguments = (*_INITDB_OPTIONS, f"--pgdata={data}")
    with binaries.start("initdb", *arguments, output=subprocess.PIPE) as process:
        output, _ = process.communicate()
    if process.returncode:
        reason = " ".join(output.decode(errors="replace").splitlines()[-4:])
        raise CannotRunError(f"initdb failed: {reason}")


def _drop_unused_database(binaries: Binaries, data: Path) -> None:
    """Where this is refused, as under an elevated account of Windows, the database stays."""
    arguments = ("--single", "-F", "-D", str(data), "postgres")
    with binaries.start(
        "postgres", *arguments, source=subprocess.PIPE, output=subprocess.DEVNULL
    ) as process:
        process.communicate(_DROPPING)


def _pack(data: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(data.rglob("*")):
            if not path.name.endswith(_LEFT_OUT):
                archive.write(path, path.relative_to(data))
    return packed.getvalue()


def _unpack(template: Path, data: Path, binaries: Binaries) -> bool:
    """Say whether the archive was there, and whole."""
    data.mkdir(mode=0o700)
    command = [sys.executable, "-I", "-S", unpacking.__file__, str(template), str(data)]
    command += map(str, binaries.account or ())
    ended = subprocess.run(command, stderr=subprocess.DEVNULL, start_new_session=True)
    binaries.hand_over(data)
    return ended.returncode == 0
