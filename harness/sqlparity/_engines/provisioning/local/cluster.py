"""A new data folder: unpacked from the cache, since that is several times faster than `initdb`."""

import io
import shutil
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path

from sqlparity._core.cache import cache_dir, digest
from sqlparity._core.errors import CannotRunError
from sqlparity._core.files import write_atomically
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


def create_cluster(binaries: Binaries, data: Path) -> None:
    """Make the folder `data`, ready for a server to start in."""
    template = _template_path(binaries)
    try:
        _unpack(template, data, binaries)
    except Exception:  # A damaged archive fails in many ways, and initdb cures them all.
        shutil.rmtree(data, ignore_errors=True)
        _initdb(binaries, data)
        with suppress(OSError):
            write_atomically(template, _pack(data))


def _template_path(binaries: Binaries) -> Path:
    program = Path(shutil.which("postgres", path=binaries.folder) or binaries.folder).stat()
    identity = digest(str(binaries.folder), program.st_size, program.st_mtime_ns, _INITDB_OPTIONS)
    return cache_dir() / f"cluster-{identity.hex()[:16]}.zip"


def _initdb(binaries: Binaries, data: Path) -> None:
    arguments = (*_INITDB_OPTIONS, f"--pgdata={data}")
    with binaries.start("initdb", *arguments, output=subprocess.PIPE) as process:
        output, _ = process.communicate()
    if process.returncode:
        reason = " ".join(output.decode(errors="replace").splitlines()[-4:])
        raise CannotRunError(f"initdb failed: {reason}")


def _pack(data: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(data.rglob("*")):
            archive.write(path, path.relative_to(data))
    return packed.getvalue()


def _unpack(template: Path, data: Path, binaries: Binaries) -> None:
    with zipfile.ZipFile(template) as archive:
        data.mkdir(mode=0o700)
        for member in archive.infolist():
            path = data / member.filename
            if member.is_dir():
                path.mkdir()
            else:
                path.write_bytes(archive.read(member))
            binaries.hand_over(path)
    binaries.hand_over(data)
