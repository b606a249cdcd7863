"""Fixtures for every test: the private local PostgreSQL, started once for each test process."""

from contextlib import closing

import pytest

from sqlparity._core.errors import CannotRunError
from sqlparity._core.targets import Target
from sqlparity._engines.connect import connect
from sqlparity._engines.provisioning.servers import LOCAL, Servers
from sqlparity._vendor.parsers import vendor_errors
from tests.support.availability import unavailable


@pytest.fixture(scope="session")
def local_endpoint():
    with Servers() as servers:
        yield servers.endpoint(LOCAL)


@pytest.fixture
def postgres(local_endpoint):
    """A session in an empty scratch schema."""
    with closing(connect(local_endpoint)) as session:
        yield session


@pytest.fixture(scope="session")
def vendor_parsers():
    """Microsoft's and Oracle's parsers, installed if need be."""
    try:
        for target in (Target.TSQL, Target.ORACLE):
            vendor_errors(target, "COMMIT")
    except CannotRunError as error:
        unavailable(f"a vendor's parser cannot run: {error}")
