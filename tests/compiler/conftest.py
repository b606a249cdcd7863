from contextlib import closing

import pytest

from tests.support.parity import OTHER_TARGETS, Parity


@pytest.fixture(scope="session")
def parity(local_endpoint):
    with closing(Parity(local_endpoint)) as each:
        yield each


@pytest.fixture(params=OTHER_TARGETS, ids=str)
def target(request):
    """SQL Server, then Oracle."""
    return request.param
