"""Opening a session on a running server. A driver is imported only when its target is used."""

from collections.abc import Callable
from pkgutil import resolve_name

from sqlparity._core.errors import CannotRunError, EngineError
from sqlparity._core.targets import Target
from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.registry import SERVERS
from sqlparity._engines.scratch import Host, ScratchSession


def connect(endpoint: Endpoint) -> ScratchSession:
    """Return a session in a fresh scratch space, or raise `CannotRunError`."""
    return ScratchSession(open_host(endpoint), endpoint)


def open_host(endpoint: Endpoint) -> Host:
    """Log in as the endpoint's own user, or raise `CannotRunError`."""
    try:
        return load_driver(endpoint.target)(endpoint)
    except EngineError as error:
        raise CannotRunError(f"cannot use the server at {endpoint}: {error}") from None


def load_driver(target: Target) -> Callable[[Endpoint], Host]:
    """Import a target's driver, and return the class of its `Host`."""
    host: Callable[[Endpoint], Host] = resolve_name(SERVERS[target].host)
    return host
