"""Looking at servers and processes from outside."""

import socket
import time
from contextlib import closing, contextmanager
from urllib.parse import quote

from sqlparity._engines.connect import open_host


def url_of(local_endpoint, user=None, database=None):
    """Write the URL under which our own local server stands for one that a user gives."""
    host = quote(local_endpoint.host, safe="")
    login = user or local_endpoint.user
    return f"postgresql://{login}@{host}:{local_endpoint.port}/{database or 'postgres'}"


def scratch_spaces(endpoint, run_id=None):
    with closing(open_host(endpoint)) as host:
        return [name for name in host.names() if f"_{run_id or endpoint.run_id}_" in name]


@contextmanager
def closed_port():
    """Reserve a loopback port on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return outcome
