from contextlib import closing

import pytest

from sqlparity._core.targets import Target
from sqlparity._engines.connect import connect
from sqlparity._engines.postgres.hosting import HostingSession
from sqlparity._simulator.session import simulate
from tests.translator.support import Pair


def _pair(source, endpoint):
    with (
        closing(simulate(source, HostingSession(endpoint))) as original,
        closing(connect(endpoint)) as port,
    ):
        yield Pair(source, original, port)


@pytest.fixture(scope="session")
def tsql_pair(local_endpoint):
    yield from _pair(Target.TSQL, local_endpoint)


@pytest.fixture(scope="session")
def oracle_pair(local_endpoint):
    yield from _pair(Target.ORACLE, local_endpoint)
