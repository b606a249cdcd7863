from contextlib import closing

import pytest

from sqlparity._engines.connect import connect
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.engines import started_engines
from tests.support.servers import eventually, scratch_spaces, url_of

LIBRARIES = "SELECT nspname::text FROM pg_namespace WHERE nspname IN ('tsql', 'ora')"


def test_a_simulators_library_is_installed_before_any_session_asks_for_it():
    options = RunOptions(engines=("postgres", "oracle"))
    with started_engines(options) as engines, closing(connect(engines.source.endpoint)) as session:
        assert eventually(lambda: session.execute(LIBRARIES).rows == [("ora",)])


@pytest.mark.parametrize(("is_given", "for_one_run", "left"), [(0, 1, 1), (0, 0, 0), (1, 1, 0)])
def test_a_scratch_space_is_left_only_to_a_server_that_ends_with_the_run(
    local_endpoint, is_given, for_one_run, left
):
    options = RunOptions(
        engines=(f"postgres={url_of(local_endpoint)}" if is_given else "postgres",)
    )
    with started_engines(options, for_one_run) as engines:
        engines.source.open().close()
        assert len(scratch_spaces(engines.source.endpoint)) == left
