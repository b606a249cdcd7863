"""What is kept between saves must never decide a verdict."""

from contextlib import closing

import pytest

from sqlparity._engines.connect import connect
from sqlparity._engines.provisioning.private import private_server
from sqlparity._engines.scratch import ScratchSession
from sqlparity._runner.options import RunOptions
from sqlparity._runner.watches import Watch
from tests.support.suites import write_files

QUERY = "queries/a/q.sql"
SUITE = {
    "queries/a/schema.sql": "CREATE TABLE t (n INT)",
    QUERY: "SELECT n / 2 AS n FROM t",
    "fixtures/a/one/t.csv": "n\n5",
    "fixtures/a/one/q.expected.csv": "n\n2",
}
PASS, FAIL = ["pass"] * 2, ["fail"] * 2


@pytest.fixture
def save(tmp_path):
    """Write files, and return the statuses that follow. Of the `unseen` ones no event tells."""

    def save(files, unseen=None):
        write_files(tmp_path, files | (unseen or {}))
        rerun = watch.rerun({tmp_path / name for name in files}, lambda: None)
        return [result.status for result in rerun.report.results]

    options = RunOptions(engines=("postgres", "tsql"))
    with closing(Watch([tmp_path], options, lambda results, _: list(results))) as watch:
        yield save


def test_an_edited_query_meets_the_sessions_and_rows_of_the_last_run(save, monkeypatch):
    assert save(SUITE) == PASS
    with monkeypatch.context() as patch:
        for name in ("__init__", "reset", "load"):
            patch.setattr(ScratchSession, name, None)
        assert save({QUERY: "SELECT n FROM t"}) == FAIL
        assert save({QUERY: "SELECT n - 3 AS n FROM t"}) == PASS
    assert save({QUERY: "UPDATE t SET n = n - 3 RETURNING n"}) == PASS
    assert save({QUERY: "SELECT n / 2 AS n FROM t"}) == PASS


def test_each_other_file_is_read_again(save, tmp_path):
    assert save(SUITE) == PASS
    assert save({"fixtures/a/one/t.csv": "n\n7"}) == FAIL
    assert save({"fixtures/a/one/q.expected.csv": "n\n3"}) == PASS
    assert save({"queries/a/schema.sql": "CREATE TABLE t (n NUMERIC(5, 1))"}) == FAIL
    assert save({"queries/a/schema.sql": "CREATE TABLE t (n INT)"}) == PASS
    (tmp_path / "fixtures/a/one/q.expected.csv").unlink()
    assert save({"queries/a/reference.py": "def q(): return 4"}) == FAIL
    assert save({QUERY: "SELECT 3"}, unseen={"queries/a/reference.py": "def q(): return 3"}) == PASS


def test_rows_that_were_edited_while_no_query_read_them_are_read_again(save, tmp_path):
    assert save(SUITE) == PASS
    (tmp_path / QUERY).unlink()
    assert save({"fixtures/a/one/t.csv": "n\n7"}) == []
    assert save({QUERY: SUITE[QUERY]}) == FAIL


def test_a_cases_script_is_read_for_every_run(save):
    script = "fixtures/a/one/data.sql"
    assert save(SUITE | {script: "UPDATE t SET n = 4"}) == PASS
    assert (
        save({QUERY: "SELECT (n / 2) AS n FROM t"}, unseen={script: "UPDATE t SET n = 9"}) == FAIL
    )


def test_sessions_that_were_cut_off_while_idle_are_replaced(save):
    assert save(SUITE) == PASS
    with closing(connect(private_server(None, "C"))) as session:
        cut = session.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
    assert len(cut.rows) > 2
    assert save({QUERY: "SELECT n FROM t"}) == FAIL
