"""Installing programs from conda-forge, with no conda on the machine."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sqlparity._core.errors import CannotRunError

_INSTALL_SECONDS = 1800


def install_packages(prefix: Path, packages: Sequence[str]) -> None:
    """Fill `prefix`. A child process does it, so that rattler's threads never outlive the job."""
    print(f"sqlparity: installing {', '.join(packages)} into {prefix}", file=sys.stderr)
    # The downloads are not kept: installed files are hard links to them, and share any damage.
    with tempfile.TemporaryDirectory(dir=prefix) as downloads:
        command = [sys.executable, "-m", __name__, str(prefix), downloads, *packages]
        run_installer(command, f"{packages[0]} from conda-forge")


def run_installer(command: Sequence[str], what: str) -> None:
    """Run a command that fetches something, or raise `CannotRunError` with its last words."""
    try:
        finished = subprocess.run(
            command, capture_output=True, text=True, timeout=_INSTALL_SECONDS, umask=0o022
        )
    except subprocess.TimeoutExpired:
        raise CannotRunError(f"cannot install {what}: timed out") from None
    if finished.returncode:
        reason = finished.stderr.strip().rpartition("\n")[2]
        raise CannotRunError(f"cannot install {what}: {reason}")


async def _install(prefix: str, downloads: str, *packages: str) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=Path(downloads, "index")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=Path(downloads), show_progress=False)


if __name__ == "__main__":
    import asyncio
    import os

    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(" ".join(str(error).split()))
    # Skip the interpreter's shutdown, which races with rattler's threads.
    os._exit(0)
