"""The benchmark of the vendors' samples, on a script of our own."""

from tests.test_benchmarks import benchmark


def test_an_object_that_gives_nothing_or_fails_has_not_run(tmp_path):
    batches = [
        'create table "Crates" (n int) insert Crates values (1)',
        "create view [Full Crates] as select n from Crates",
        "create view Idle as select n from Crates where n = 0",
        "create procedure dbo.Tally as select count(*) from Crates",
        "create procedure Broken as select n / 0 from Crates",
    ]
    (tmp_path / "crates.sql").write_text("\ngo\n".join(batches))
    done = benchmark("samples", "--northwind", tmp_path / "crates.sql")
    assert done.returncode == 1, done.stderr
    assert "1 of 2 views ran" in done.stdout and "1 of 2 procedures ran" in done.stdout
    assert "view Idle: it gave no row" in done.stdout and "simulated" in done.stdout
    assert "1 of 2 views pass on postgres, held to the source on tsql (simulated)" in done.stdout
