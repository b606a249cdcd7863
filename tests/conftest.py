"""Fixtures for every test: the private local PostgreSQL, started once for each test process."""

from contextlib import closing

import pytest

from sqlparity._engines.connect import connect
from sqlparity._engines.servers import Servers


@pytest.fixture(scope="session")
def local_endpoint():
    with Servers() as servers:
        yield servers.local_postgres()


@pytest.fixture
def postgres(local_endpoint):
    """A session in an empty scratch schema."""
    with closing(connect(local_endpoint)) as session:
        yield session
