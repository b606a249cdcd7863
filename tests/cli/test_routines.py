import shutil
import subprocess
from contextlib import closing

import pytest

from sqlparity._core.errors import UsageError
from sqlparity._core.results import Status
from sqlparity._core.targets import Evidence, Target
from sqlparity._runner.compiling.library import Library
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.transpiling import transpile_suite
from sqlparity._runner.runs import run_paths
from sqlparity._suite.discovery import bundled_suite_root, read_suite
from sqlparity._vendor.parsers import vendor_errors
from tests.support.availability import unavailable
from tests.support.servers import url_of
from tests.support.suites import SHOP, cli, run_suite, write_files

BUNDLED = read_suite(bundled_suite_root())


def test_the_routine_with_only_a_slow_case_matches_its_reference_on_postgres(local_endpoint):
    options = RunOptions(
        engines=(f"postgres={url_of(local_endpoint)}",),
        pattern="poker/frequencies",
        slow=True,
        routines=True,
    )
    [result] = run_paths([BUNDLED.root], options).results
    assert (result.status, result.evidence) == (Status.PASS, Evidence.EXECUTED)
    assert "CREATE FUNCTION" in result.emitted_sql and "reference" in result.expected_from


@pytest.mark.parametrize("target", ["tsql", "oracle"])
def test_bundled_routines_of_each_kind_match_their_references_on_a_simulator(target):
    queries = ("is_completed[television]", "print_game[zoo]", "next_generation[zoo]")
    options = RunOptions(engines=(target,), pattern=" or ".join(queries), routines=True)
    results = run_paths([BUNDLED.root], options).results
    assert {(r.status, r.evidence) for r in results} == {(Status.PASS, Evidence.SIMULATED)}
    assert all("reference" in r.expected_from for r in results)
    for kind in ("scalar function", "table function", "procedure"):
        assert any(f"-- The {kind} " in r.emitted_sql for r in results)


# A column of each type that some target holds in another form, and a value for it.
TYPED = {
    "span": ("interval", "'200 days 01:02:03.456789'"),
    "clock": ("time", "'01:02:03.5'"),
    "instant": ("timestamptz", "'2024-01-02 03:04:05.678901+00'"),
    "numbers": ("int[]", "'{1,2}'"),
    "document": ("jsonb", """'{"a": 1}'"""),
    "flag": ("boolean", "true"),
    "token": ("uuid", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'"),
    "bytes": ("bytea", "'\\x01ff'"),
}


@pytest.mark.parametrize(("target", "version"), [("tsql", 2019), ("oracle", 19), ("oracle", 23)])
def test_a_routine_takes_and_returns_every_type(tmp_path, target, version):
    columns = ", ".join(f"{name} {kind}" for name, (kind, _) in TYPED.items())
    declared = "".join(f"-- param {name} {kind} = {text}\n" for name, (kind, text) in TYPED.items())
    given = ", ".join(f":{name}" for name in TYPED)
    files = {
        "sqlparity.toml": f"{target}_version = {version}",
        "queries/t/schema.sql": "CREATE TYPE mood AS ENUM ('sad', 'glad');"
        f" CREATE TABLE t ({columns}, feeling mood, story text);",
        "fixtures/t/c/t.csv": f"feeling,story\nsad,{'long ' * 1000}\n",
        "fixtures/t/c/case.toml": f"params = [{{ story = '{'é' * 3000}', feeling = 'glad' }}]",
        "queries/t/put.sql": f"{declared}INSERT INTO t VALUES ({given}, :feeling, :story);"
        " SELECT * FROM t ORDER BY feeling",
        "queries/t/listed.sql": f"{declared}SELECT {given}, feeling, story FROM t",
        "queries/t/one_span.sql": f"{declared}SELECT :span + :span",
        "queries/t/one_flag.sql": f"{declared}SELECT NOT :flag",
        "queries/t/one_story.sql": "SELECT (SELECT story FROM t) || :story",
        "queries/t/one_feeling.sql": "SELECT (SELECT feeling FROM t WHERE feeling <> :feeling)",
    }
    results = run_suite(tmp_path, files, target, routines=True).results
    assert [(r.query, r.message) for r in results if r.status is not Status.PASS] == []
    assert len(results) == 6


@pytest.mark.parametrize("target", [Target.TSQL, Target.ORACLE], ids=str)
def test_the_vendors_parser_accepts_every_bundled_script(target, vendor_parsers):
    with closing(Library()) as library:
        outputs = transpile_suite(library, BUNDLED, [target], routine=True)
        scripts = {"/".join(each.path.parts[1:]): each.outcome.text for each in outputs}
    assert "The scalar function" in scripts["blockbusters/is_completed.sql"]
    errors = {name: vendor_errors(target, text) for name, text in scripts.items()}
    assert {name: found for name, found in errors.items() if found} == {}


@pytest.fixture
def psql(local_endpoint):
    """Runs a script through the real client, in a database of its own."""
    if not shutil.which("psql"):
        unavailable("psql is not installed")

    def run(script, database="games"):
        command = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", url_of(local_endpoint, None, database)]
        done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    run("CREATE DATABASE games TEMPLATE template0", "postgres")
    yield run
    run("DROP DATABASE games", "postgres")


def test_games_are_installed_with_psql_and_played(psql, tmp_path):
    for topic in ("blockbusters", "chess", "life"):
        shutil.copytree(BUNDLED.root / "queries" / topic, tmp_path / "queries" / topic)
    done = cli("transpile", ".", "--to=postgres", "--as=routine", "--out=sql", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    files = sorted(tmp_path.glob("sql/postgres/*/*.sql"))
    tables = [file for file in files if file.name == "schema.sql"]
    routines = [file for file in files if file not in tables]
    psql("\n".join(f"\\i '{file}'" for file in (*tables, *routines, *routines)))

    assert psql("""
        INSERT INTO tiles VALUES (1, 1, 'V'), (2, 1, 'V');
        SELECT size, blockbusters_is_completed('V', size) FROM generate_series(2, 3) AS size;
    """) == ["2|t", "3|f"]
    assert psql("""
        INSERT INTO patterns VALUES ('bar');
        INSERT INTO pattern_cells VALUES ('bar', 0, 0), ('bar', 1, 0), ('bar', 2, 0);
        SELECT game FROM life_new_game('ann');
        SELECT DISTINCT game FROM life_game_from_pattern('bob', 'bar');
        SELECT line FROM life_print_game(2);
        SELECT DISTINCT generation FROM life_next_generation(2);
        SELECT line FROM life_print_game(2);
    """) == ["1", "2", "###", "1", "#", "#", "#"]
    assert psql("""
        SELECT id FROM chess_new_game();
        SELECT status FROM chess_move(1, 'f2f3');
        SELECT status FROM chess_move(1, 'e7e4');
        SELECT count(*) FROM moves;
        SELECT status FROM chess_move(1, 'e7e5');
        SELECT status FROM chess_move(1, 'g2g4');
        SELECT status FROM chess_move(1, 'd8h4');
    """) == ["1", "ongoing", "illegal", "1", "ongoing", "ongoing", "checkmate"]


def test_a_file_outside_any_suite_is_printed(tmp_path):
    write_files(tmp_path, {"answer.sql": "SELECT 42"})
    done = cli("transpile", "answer.sql", "--to=tsql", "--as=routine", cwd=tmp_path)
    assert "CREATE FUNCTION dbo.query_answer()" in done.stdout and done.stdout.endswith("\nGO\n")


def test_two_queries_cannot_install_one_name(tmp_path):
    write_files(tmp_path, {"queries/a/b_c.sql": "SELECT 1", "queries/a_b/c.sql": "SELECT 2"})
    done = cli("transpile", ".", "--to=postgres", "--as=routine", "--out=sql", cwd=tmp_path)
    assert done.returncode == 1 and "a_b_c" in done.stderr and "a/b_c" in done.stderr
    assert [file.name for file in tmp_path.glob("sql/*/*/*")] == ["b_c.sql"]


def test_wrong_rows_fail_and_hand_written_sql_is_not_run(tmp_path):
    files = SHOP | {
        "fixtures/shop/few/listing.expected.csv": "id,name,price\n1,tea,1\n",
        "queries/shop/own.sql": "SELECT 1 AS one",
        "queries/shop/own.postgres.sql": "SELECT 1 AS one",
    }
    listing, own = run_suite(tmp_path, files, routines=True).results
    assert (listing.status, own.status) == (Status.FAIL, Status.NOT_RUN)
    assert "--routines" in listing.repeat_command


def test_a_failed_install_is_not_the_error_that_a_case_expects(tmp_path):
    parameters = "".join(f"-- param p{number} INT = 1\n" for number in range(101))
    files = {
        "queries/t/wide.sql": f"{parameters}SELECT :p0 / 0",
        "fixtures/t/c/case.toml": 'raises = ["wide"]',
    }
    (result,) = run_suite(tmp_path, files, routines=True).results
    assert result.status is Status.ERROR and "cannot be installed" in result.message


def test_a_sqllogictest_file_has_no_routines(tmp_path):
    write_files(tmp_path, {"one.test": "query I\nSELECT 1\n----\n1\n"})
    with pytest.raises(UsageError, match="--routines"):
        run_paths([tmp_path / "one.test"], RunOptions(routines=True))
