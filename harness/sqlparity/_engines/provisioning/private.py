"""The private PostgreSQL that answers questions about a schema: the run's own, if it has one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from sqlparity._engines.endpoints import Endpoint
from sqlparity._engines.provisioning.servers import LOCAL, Servers

_running: list[Endpoint] = []


@contextmanager
def sharing(endpoint: Endpoint | None) -> Iterator[None]:
    """Offer a server to the rest of this process, if it is a private one."""
    with ExitStack() as cleanup:
        if endpoint and endpoint.private:
            _running.append(endpoint)
            cleanup.callback(_running.remove, endpoint)
        yield


def private_server(cleanup: ExitStack, locale: str) -> Endpoint:
    """Return a private server, or raise `CannotRunError`. `cleanup` stops one that is started."""
    if not _running:
        with ExitStack() as started:
            started.enter_context(sharing(started.enter_context(Servers()).endpoint(LOCAL)))
            cleanup.push(started.pop_all())
    # Each topic may ask in a session of its own, and those must not pile up.
    return replace(_running[-1], locale=locale, is_short_lived=False)
