from tests.support.suites import SHOP, cli, write_files

HALVES = {"queries/shop/halves.sql": "-- Half a shelf.\nSELECT shelf / 2 AS half FROM items"}


def test_a_file_is_printed_alone_and_explained_beside(tmp_path):
    write_files(tmp_path, SHOP | HALVES)
    done = cli("transpile", "queries/shop/halves.sql", "--to=oracle", "--explain", cwd=tmp_path)
    assert done.returncode == 0
    assert "Half a shelf." in done.stdout and "TRUNC(" in done.stdout
    assert not done.stdout.rstrip().endswith("/")
    assert "halves.sql:2" in done.stderr and "[oracle]" in done.stderr


def test_a_refusal_is_located_and_prints_no_sql(tmp_path):
    write_files(tmp_path, {"q.sql": "SELECT 1,\n  no_such_function(2)"})
    done = cli("transpile", "q.sql", "--to=tsql", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "q.sql:2:3" in done.stderr


def test_committed_output_is_deterministic_and_its_staleness_is_caught(tmp_path):
    write_files(tmp_path, SHOP | HALVES)

    def check(**variables):
        return cli("transpile", ".", "--out=sql", "--check", cwd=tmp_path, **variables)

    assert "missing" in check().stderr and not (tmp_path / "sql").exists()
    assert cli("transpile", ".", "--out=sql", cwd=tmp_path, PYTHONHASHSEED="1").returncode == 0
    assert len(list(tmp_path.glob("sql/*/shop/*.sql"))) == 9
    assert check(PYTHONHASHSEED="2", SQLPARITY_CACHE_DIR=str(tmp_path / "cold")).returncode == 0

    write_files(tmp_path, {"queries/shop/halves.sql": "SELECT shelf / 3 AS half FROM items"})
    (tmp_path / "queries/shop/listing.sql").unlink()
    stale = check()
    assert stale.returncode == 1
    assert "halves.sql: stale" in stale.stderr and "listing.sql: no query makes" in stale.stderr
