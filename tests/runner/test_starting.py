from contextlib import closing

from sqlparity._engines.connect import connect
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.engines import started_engines
from tests.support.servers import eventually

LIBRARIES = "SELECT nspname::text FROM pg_namespace WHERE nspname IN ('tsql', 'ora')"


def test_a_simulators_library_is_installed_before_any_session_asks_for_it():
    options = RunOptions(engines=("postgres", "oracle"))
    with started_engines(options) as engines, closing(connect(engines.source.endpoint)) as session:
        assert eventually(lambda: session.execute(LIBRARIES).rows == [("ora",)])
