"""A private Podman with a PostgreSQL image made from this machine's own files.

It needs no image registry. It lives in namespaces of its own, so the machine's network, firewall
and containers are untouched, and a command must be started with `inside` to reach its containers.
"""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.availability import unavailable
from tests.support.servers import eventually

IMAGE = "localhost/sqlparity-test-postgres:1"
_TOOLS = ("podman", "runc", "unshare", "nsenter", "ip", "iptables", "ldd", "tar")
_CONFIGURATION = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
"""
_SERVICE = """
set -e
ip link set lo up
mount -t tmpfs none /run
mount -t tmpfs none /var/lib
podman="podman --root $1/storage --runroot /run/storage --storage-driver vfs"
tar -C "$1/image" -c . | $podman import --change 'ENTRYPOINT ["/entry"]' --change 'USER 999' - "$2"
exec $podman system service --time 0 "unix://$1/podman.sock"
"""
_ENTRY = """#!/bin/sh -e
export PATH={bin} PGDATA=/tmp/data
echo "$POSTGRES_PASSWORD" > /tmp/password
initdb --username "$POSTGRES_USER" --pwfile /tmp/password --auth scram-sha-256 --no-sync
echo "host all all all scram-sha-256" >> $PGDATA/pg_hba.conf
echo "CREATE DATABASE $POSTGRES_DB" | postgres --single postgres
exec postgres -h '*' -k /tmp -F
"""


@dataclass
class Podman:
    folder: Path
    pid: int

    @property
    def host(self):
        return f"unix://{self.folder}/podman.sock"

    @property
    def environment(self):
        return {
            **{key: value for key, value in os.environ.items() if not key.startswith("DOCKER_")},
            # A tc.host in the user's ~/.testcontainers.properties would win over DOCKER_HOST.
            "HOME": str(self.folder),
            "DOCKER_HOST": self.host,
            "TESTCONTAINERS_RYUK_DISABLED": "true",
            "TESTCONTAINERS_CONNECTION_MODE": "docker_host",
            "TESTCONTAINERS_HOST_OVERRIDE": "127.0.0.1",
        }

    def inside(self, *command):
        return ["nsenter", f"--net=/proc/{self.pid}/ns/net", *command]

    def containers(self):
        import docker

        client = docker.DockerClient(self.host)
        try:
            return {found.id for found in client.containers.list(all=True, ignore_removed=True)}
        finally:
            client.close()


@contextmanager
def private_podman():
    binaries = _check_machine()
    with tempfile.TemporaryDirectory(prefix="sqlparity-podman-", dir="/tmp") as name:
        folder = Path(name)
        _build_image(folder / "image", binaries)
        (folder / "containers.conf").write_text(_CONFIGURATION)
        namespaces = ["--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
        with (folder / "log").open("w") as log:
            service = subprocess.Popen(
                ["unshare", *namespaces, "sh", "-c", _SERVICE, "sh", name, IMAGE],
                env={**os.environ, "CONTAINERS_CONF": str(folder / "containers.conf")},
                stdout=log,
                stderr=log,
            )
        try:
            socket = folder / "podman.sock"
            eventually(lambda: socket.exists() or service.poll() is not None, seconds=120)
            if not socket.exists():
                unavailable(f"Podman did not start: {(folder / 'log').read_text()[-300:]}")
            yield Podman(folder, service.pid)
        finally:
            # Everything in the namespace ends with it.
            service.kill()
            service.wait()


def _check_machine():
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        unavailable(f"containers cannot run here without {', '.join(missing)}")
    if os.geteuid() != 0:
        unavailable("containers cannot run here: the private Podman needs root")
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
    if not installed:
        unavailable("containers cannot run here: the image is made from Debian's postgresql")
    return installed[-1].parent


def _build_image(root, binaries):
    modules = [binaries.parent / "lib" / name for name in ("plpgsql.so", "dict_snowball.so")]
    programs = [Path("/bin/sh"), binaries / "postgres", binaries / "initdb", *modules]
    linked = subprocess.run(["ldd", *programs], capture_output=True, text=True, check=True).stdout
    for file in {*programs, *map(Path, re.findall(r"(/\S+) \(0x", linked))}:
        copy = root / file.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    for data in (f"usr/share/postgresql/{binaries.parent.name}", "usr/share/zoneinfo/Etc"):
        shutil.copytree(Path("/", data), root / data, ignore=shutil.ignore_patterns("man"))
    shutil.copy("/usr/share/zoneinfo/UTC", root / "usr/share/zoneinfo")
    (root / "etc").mkdir()
    (root / "etc/passwd").write_text("postgres:x:999:999::/tmp:/bin/sh\n")
    (root / "entry").write_text(_ENTRY.format(bin=binaries))
    for path in (root, *root.rglob("*")):
        path.chmod(0o755)
    (root / "tmp").mkdir()
    (root / "tmp").chmod(0o1777)
