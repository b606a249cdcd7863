"""Servers in containers: starting, finding and removing them."""

import os
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress

import psutil
from docker.errors import DockerException
from docker.models.containers import Container
from testcontainers.core.config import ConnectionMode, testcontainers_config
from testcontainers.core.container import DockerContainer, Reaper
from testcontainers.core.docker_client import DockerClient

from sqlparity._core.errors import CannotRunError, SqlParityError
from sqlparity._core.targets import Target
from sqlparity._engines.connect import open_host
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.provisioning.specs import EngineSpec
from sqlparity._engines.registry import SERVERS
from sqlparity._engines.scratch import new_password

# testcontainers starts its one reaper on first use, which is not safe from several threads.
_reaper_lock = threading.Lock()
_START_SECONDS = 600
_POLL_SECONDS = 0.2
# The labels on our containers, which tell whose each one is.
_TARGET = "sqlparity.target"
_KEPT = "sqlparity.kept"
_IMAGE = "sqlparity.image"
_MACHINE = "sqlparity.machine"
_PROCESS = "sqlparity.process"


def container_server(
    spec: EngineSpec,
    accepts_licence: bool,
    cancelled: threading.Event,
    cleanup: ExitStack,
    kept: bool = False,
) -> Endpoint:
    """Use the container that is kept up for this spec, or else run one, which `cleanup` removes."""
    licence_wanted = "" if accepts_licence else SERVERS[spec.target].recipe.licence
    with _docker(licence_wanted) as docker:
        running = _kept(docker, spec, exact=kept)
        if running is None:
            if licence_wanted:
                raise CannotRunError(licence_wanted)
            container = _configured(spec, kept)
            cleanup.callback(_remove, container)
            if not kept:
                _start_reaper()
            with _without_reaper() if kept else nullcontext():
                running = container.start().get_wrapped_container()
        return _wait_until_ready(docker, running, spec.target, cancelled)


def keep_up(spec: EngineSpec, accepts_licence: bool = False) -> Endpoint:
    """Start a container that later runs will find and use, unless there is one already."""
    with ExitStack() as on_failure:
        endpoint = container_server(spec, accepts_licence, threading.Event(), on_failure, kept=True)
        on_failure.pop_all()
        return endpoint


def take_down() -> list[EngineSpec]:
    """Remove the kept containers, and return what they were."""
    with _docker() as docker:
        kept = _labelled(docker, _KEPT)
        for container in kept:
            container.remove(force=True, v=True)
        return [_spec_of(container.labels) for container in kept]


@contextmanager
def _docker(licence_wanted: str = "") -> Iterator[DockerClient]:
    """Connect to the daemon, and clear away the containers of runs that were killed."""
    problem = "cannot reach Docker or Podman (is it running, and is DOCKER_HOST right?)"
    try:
        docker = DockerClient()
        with closing(docker.client):
            for container in _labelled(docker, _TARGET):
                if _is_abandoned(container.labels):
                    with suppress(DockerException):
                        container.remove(force=True, v=True)
            problem = "cannot run the container"
            yield docker
    except SqlParityError:
        raise
    except Exception as error:  # docker, requests and testcontainers share no base class.
        reason = getattr(error, "explanation", None) or error
        hint = f". Also, {licence_wanted}" if licence_wanted else ""
        raise CannotRunError(f"{problem}: {reason}{hint}") from None


def _labelled(docker: DockerClient, label: str) -> list[Container]:
    return list(
        docker.client.containers.list(all=True, filters={"label": label}, ignore_removed=True)
    )


def _kept(docker: DockerClient, spec: EngineSpec, exact: bool) -> Container | None:
    """Find a running kept container. A spec that names no image accepts any for its target."""
    found = {
        _spec_of(container.labels): container
        for container in _labelled(docker, _KEPT)
        if container.status == "running" and container.labels[_TARGET] == spec.target
    }
    if spec in found or exact or not spec.has_default_image:
        return found.get(spec)
    return next(iter(found.values()), None)


def _configured(spec: EngineSpec, kept: bool) -> DockerContainer:
    """Describe a container, labelled as kept between runs or as this process's own."""
    recipe = SERVERS[spec.target].recipe
    owner = {_KEPT: "true"} if kept else {_MACHINE: _machine(), _PROCESS: str(os.getpid())}
    return DockerContainer(
        str(spec.image),
        env={**recipe.environment, recipe.password_variable: new_password()},
        ports=[SERVERS[spec.target].port],
        labels={_TARGET: spec.target, _IMAGE: str(spec.image), **owner},
        platform=recipe.platform,
        shm_size="1g",
    )


def _start_reaper() -> None:
    with _reaper_lock:
        if not testcontainers_config.ryuk_disabled:
            Reaper.get_instance()


@contextmanager
def _without_reaper() -> Iterator[None]:
    with _reaper_lock:
        was_disabled = testcontainers_config.ryuk_disabled
        testcontainers_config.ryuk_disabled = True
        try:
            yield
        finally:
            testcontainers_config.ryuk_disabled = was_disabled


def _remove(container: DockerContainer) -> None:
    # If the daemon is away, the next run finds the container by its labels.
    with suppress(DockerException, OSError):
        container.stop()


def _wait_until_ready(
    docker: DockerClient, container: Container, target: Target, cancelled: threading.Event
) -> Endpoint:
    """Return the container's endpoint, or raise `CannotRunError` if it stops or never answers."""
    deadline = time.monotonic() + _START_SECONDS
    ready_line = SERVERS[target].recipe.ready_line
    reason = "its log never said that it was ready"
    while not cancelled.is_set() and time.monotonic() < deadline:
        container.reload()
        if container.status not in ("created", "running"):
            log = " ".join(container.logs(tail=5).decode(errors="replace").split())
            log = log.replace(_password(container, target), "***")
            raise CannotRunError(f"the container for {target} stopped: {log}")
        if container.status == "running" and (not ready_line or ready_line in container.logs()):
            endpoint = _endpoint(docker, container, target)
            try:
                open_host(endpoint).close()
            except CannotRunError as error:
                reason = str(error)
            else:
                return endpoint
        cancelled.wait(_POLL_SECONDS)
    raise CannotRunError(f"gave up waiting for the container for {target}: {reason}")


def _endpoint(docker: DockerClient, container: Container, target: Target) -> Endpoint:
    """Find the address as testcontainers does, which it offers only for containers it started."""
    recipe, port = SERVERS[target].recipe, SERVERS[target].port
    identifier = str(container.id)
    mode = docker.get_connection_mode()
    if mode is ConnectionMode.bridge_ip:
        host = docker.bridge_ip(identifier)
    else:
        host = docker.gateway_ip(identifier) if mode is ConnectionMode.gateway_ip else docker.host()
        port = int(docker.port(identifier, port))
    password = _password(container, target)
    return Endpoint(target, host, port, recipe.user, password, recipe.database, recipe.options)


def _password(container: Container, target: Target) -> str:
    variables = dict(entry.partition("=")[::2] for entry in container.attrs["Config"]["Env"])
    return str(variables[SERVERS[target].recipe.password_variable])


def _spec_of(labels: Mapping[str, str]) -> EngineSpec:
    """Return the spec that a container was started for."""
    return EngineSpec(Target(labels[_TARGET]), image=labels[_IMAGE])


def _is_abandoned(labels: Mapping[str, str]) -> bool:
    """Tell whether the owner has died. Another machine's processes are taken to be alive."""
    if labels.get(_MACHINE) != _machine():
        return False
    try:
        return psutil.Process(int(labels[_PROCESS])).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except (psutil.Error, KeyError, ValueError):
        return False


def _machine() -> str:
    """Name the set of processes that we can see: CI jobs may share a host name and a daemon."""
    namespace = ""
    with suppress(OSError):
        namespace = os.readlink("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace}"
