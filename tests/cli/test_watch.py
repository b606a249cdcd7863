import json
import subprocess
from contextlib import contextmanager

from tests.support.servers import eventually
from tests.support.suites import COMMAND, environment, write_files

SUITE = {"queries/a/one.sql": "SELECT 1", "queries/a/two.sql": "SELECT 2"}


@contextmanager
def watching(folder, *arguments):
    """Yield a function that saves files, and waits for the report to have these results."""

    def report_is(exit_status, *results):
        report = json.loads((folder / "r.json").read_text()) if (folder / "r.json").exists() else {}
        found = [f"{r['query']} {r['target']} {r['status']}" for r in report.get("results", ())]
        is_finished = "the run has not finished" not in report.get("problems", ())
        return is_finished and (report.get("exit_status"), *found) == (exit_status, *results)

    def after(files, *expected):
        write_files(folder, files)
        assert eventually(lambda: report_is(*expected)), (folder / "r.json").read_text()

    command = [*COMMAND, "run", *arguments, "--watch", "-j1", "--json=r.json"]
    with subprocess.Popen(command, cwd=folder, env=environment()) as run:
        try:
            yield after
        finally:
            run.terminate()


def test_only_what_a_save_affects_runs_again_and_the_report_is_of_everything(tmp_path):
    counting = """\
        import pathlib
        def one():
            with pathlib.Path(__file__).parents[2].joinpath("calls").open("a") as calls:
                calls.write("x")
            return 0
    """
    write_files(tmp_path, SUITE | {"queries/a/reference.py": counting})
    failure = "a/one postgres fail"
    with watching(tmp_path, "--engine=postgres") as after:
        after({}, 1, failure, "a/two postgres pass")
        after({"queries/a/two.sql": "SELECT 1 / 0"}, 1, failure, "a/two postgres error")
        (tmp_path / "queries/a/two.sql").unlink()
        after({}, 1, failure)
    assert (tmp_path / "calls").read_text() == "x"


def test_settings_are_followed_even_above_the_suite_and_broken_ones_leave_no_green(tmp_path):
    def settings(engine):
        return {"pyproject.toml": f"[tool.sqlparity]\nengines = ['{engine}']"}

    write_files(tmp_path, {"suite/queries/a/one.sql": "SELECT 1"} | settings("postgres"))
    with watching(tmp_path, "suite") as after:
        after({}, 0, "a/one postgres pass")
        after(settings("tsql"), 0, "a/one tsql pass")
        after(settings("nothing"), 2)
        write_files(tmp_path, {"suite/queries/a/one.sql": "SELECT absent"})
        after(settings("tsql"), 1, "a/one tsql refused")


def test_a_statements_failure_stands_until_its_own_file_is_mended(tmp_path):
    query = "query I\nSELECT 1\n----\n1\n"
    write_files(tmp_path, {"a.slt": f"statement error\nSELECT 1\n\n{query}", "b.slt": query})
    of_a = ["a/1 postgres fail", "a/4 postgres pass"]
    with watching(tmp_path, "a.slt", "b.slt", "--engine=postgres") as after:
        after({}, 1, *of_a, "b/1 postgres pass")
        after({"b.slt": f"\n{query}"}, 1, *of_a, "b/2 postgres pass")
        after({"a.slt": query}, 0, "a/1 postgres pass", "b/2 postgres pass")


def test_a_save_reaches_every_link_to_the_file(tmp_path):
    files = {
        "suite/queries/a/schema.sql": "CREATE TABLE t (n INT)",
        "suite/fixtures/a/one/t.csv": "n\n1",
        "suite/fixtures/a/two/case.toml": "",
        "outside/q.sql": "SELECT 1 / n FROM t",
        "outside/case/t.csv": "n\n1",
    }
    links = {
        "suite/queries/a/q.sql": "outside/q.sql",
        "suite/fixtures/a/two/t.csv": "suite/fixtures/a/one/t.csv",
        "suite/fixtures/a/twin": "suite/fixtures/a/one",
        "suite/fixtures/a/with_link": "outside/case",
    }
    write_files(tmp_path, files)
    for link, target in links.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    good, bad = "a/q postgres pass", "a/q postgres error"
    with watching(tmp_path, "suite", "--engine=postgres") as after:
        after({}, 0, *[good] * 4)
        after({"suite/fixtures/a/one/t.csv": "n\n0"}, 1, bad, bad, bad, good)
        after({"outside/q.sql": "SELECT n FROM t"}, 0, *[good] * 4)
        after({"outside/case/q.expected.csv": "n\n7"}, 1, *[good] * 3, "a/q postgres fail")


def test_a_link_to_a_sqllogictest_file_is_followed(tmp_path):
    write_files(tmp_path, {"outside/a.slt": "query I\nSELECT 1\n----\n1\n", "suite/notes": ""})
    (tmp_path / "suite/a.slt").symlink_to(tmp_path / "outside/a.slt")
    with watching(tmp_path, "suite/a.slt", "--engine=postgres") as after:
        after({}, 0, "a/1 postgres pass")
        after({"outside/a.slt": "query I\nSELECT 2\n----\n1\n"}, 1, "a/1 postgres fail")


def test_listed_files_are_followed_even_outside_the_suite(tmp_path):
    files = {
        "suite/sqlparity.toml": "[topics.a]\nschema = ['../db']\nqueries = ['q.sql']",
        "suite/q.sql": "-- name: one\nSELECT n FROM t",
        "db/1.sql": "CREATE TABLE t (m INT);",
    }
    with watching(write_files(tmp_path, files), "suite", "--engine=postgres") as after:
        after({}, 1, "a/one postgres refused")
        after({"db/2.sql": "ALTER TABLE t ADD n INT;"}, 0, "a/one postgres pass")
        after({"suite/q.sql": "-- name: two\nSELECT m FROM t"}, 0, "a/two postgres pass")


def test_no_verdict_is_shown_on_a_text_that_was_replaced_during_its_run(tmp_path):
    saving = """\
        import pathlib
        def one():
            query = pathlib.Path(__file__).with_name("one.sql")
            if query.read_text() == "SELECT 1":
                query.write_text("SELECT 22")
            return 1
    """
    write_files(tmp_path, {"queries/a/one.sql": "SELECT 1", "queries/a/reference.py": saving})
    command = [*COMMAND, "run", "--watch", "--engine=postgres"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(), stdout=subprocess.PIPE, text=True
    ) as run:
        first_line = run.stdout.readline()
        run.terminate()
    assert first_line.startswith("FAIL a/one")
