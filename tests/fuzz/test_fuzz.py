import re
import tomllib
from pathlib import Path

from tests.support.suites import SHOP, cli, results_in, write_files

PLANTED = tomllib.loads(Path(__file__).with_name("planted_faults.toml").read_text())


def fuzz(folder, *arguments):
    done = cli("fuzz", "--json=fuzz.json", *arguments, cwd=folder)
    return done, results_in(folder / "fuzz.json")


def rows_in(case):
    return sum(len(table.read_text().splitlines()) - 1 for table in case.glob("*.csv"))


def test_twenty_classic_faults_are_found_shrunk_and_saved_as_failing_cases(tmp_path):
    for target in ("tsql", "oracle"):
        faults = {name: fault for name, fault in PLANTED["faults"].items() if target in fault}
        files = {"queries/club/schema.sql": PLANTED["schema"]}
        for name, fault in faults.items():
            files[f"queries/club/{name}.sql"] = fault["source"]
            files[f"queries/club/{name}.{target}.sql"] = fault[target]
        suite = write_files(tmp_path / target, files)
        done, _ = fuzz(suite, f"--engine={target}")
        assert done.returncode == 1
        assert max(map(rows_in, suite.glob("fixtures/club/*"))) <= 5

        cli("run", f"--engine={target}", "--json=run.json", cwd=suite)
        verdicts = {r["query"]: r["status"] for r in results_in(suite / "run.json")}
        assert verdicts == {
            f"club/{name}": "error" if name == "sum_overflow" else "fail" for name in faults
        }
    assert len(PLANTED["faults"]) == 20


def test_inputs_that_prove_nothing_are_counted_apart_and_nothing_is_saved(tmp_path):
    files = {
        "queries/shop/any_one.sql": "SELECT id FROM items ORDER BY shelf LIMIT 1",
        "queries/shop/any_one.oracle.sql": """\
            SELECT id FROM items ORDER BY shelf, id DESC FETCH FIRST 1 ROWS ONLY
        """,
        "queries/shop/ratio.sql": "SELECT id / shelf AS ratio FROM items",
    }
    done, (any_one, listing, ratio) = fuzz(write_files(tmp_path, SHOP | files), "--engine=oracle")
    assert done.returncode == 0
    assert re.search(r"\d+ have several right answers", any_one["message"])
    assert re.search(r"\d+ make the source itself raise", ratio["message"])
    assert len(listing["warnings"]) == 1 and "empty string" in listing["warnings"][0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fixtures", "fuzz.json", "queries"]
    assert [case.name for case in tmp_path.glob("fixtures/shop/*")] == ["few"]


def test_a_seed_repeats_its_run_and_saves_a_case_once(tmp_path):
    files = {
        "queries/shop/listing.sql": "-- param low INT\nSELECT id FROM items WHERE shelf >= :low",
        "queries/shop/listing.tsql.sql": "SELECT id FROM items WHERE shelf > :low",
        "fixtures/shop/few/case.toml": "params = [{ low = 0 }]",
    }
    write_files(tmp_path, SHOP | files)
    (first,), (second,) = (fuzz(tmp_path, "--engine=tsql", "--seed=7")[1] for _ in range(2))
    assert (first["case"], first["params"]) == (second["case"], second["params"])
    (saved,) = tmp_path.glob("fixtures/shop/fuzz-*")
    assert rows_in(saved) == 1 and "low" in (saved / "case.toml").read_text()


def test_a_topics_generator_and_reference_are_used(tmp_path):
    files = {
        "queries/shop/listing.sql": "SELECT COUNT(*) AS n FROM items WHERE shelf <> 4321",
        "queries/shop/reference.py": "def listing(items): return len(items)",
        "queries/shop/generate.py": """\
            from hypothesis import strategies as st
            def cases(query):
                shelves = st.sampled_from([8765, 4321])
                return shelves.map(lambda shelf: ({"items": [(9, "own", None, shelf)]}, {}))
        """,
    }
    done, _ = fuzz(write_files(tmp_path, SHOP | files), "--engine=postgres")
    (table,) = tmp_path.glob("fixtures/shop/fuzz-*/items.csv")
    assert (done.returncode, table.read_text().splitlines()[1]) == (1, "9,own,,4321")


def test_a_query_that_never_agrees_on_anything_is_no_pass(tmp_path):
    files = {"queries/t/zero.sql": "SELECT 1 / 0 AS n", "queries/t/unknown.sql": "SELECT absent"}
    _, results = fuzz(write_files(tmp_path, files), "--engine=tsql")
    assert [result["status"] for result in results] == ["refused", "not_run"]


def test_a_limit_across_ties_excuses_only_rows_that_tie(tmp_path):
    fullest = "SELECT {} FROM items GROUP BY shelf ORDER BY COUNT(*) DESC{}"
    files = {
        "queries/t/schema.sql": "CREATE TABLE items (id INT PRIMARY KEY, shelf INT NOT NULL)",
        "queries/t/right.sql": fullest.format("shelf", " LIMIT 1"),
        "queries/t/right.tsql.sql": fullest.format("TOP 1 shelf", ", shelf DESC"),
        "queries/t/wrong.sql": fullest.format("shelf, COUNT(*)", " LIMIT 1"),
        "queries/t/wrong.tsql.sql": fullest.format("TOP 1 -7 AS shelf, COUNT(*)", ""),
    }
    _, (right, wrong) = fuzz(write_files(tmp_path, files), "--engine=tsql", "--examples=25")
    assert (right["status"], wrong["status"]) == ("pass", "fail")
    assert "several right answers" in right["message"]

    cli("run", "--engine=tsql", "--json=run.json", cwd=tmp_path)
    verdicts = {(r["query"], r["status"]) for r in results_in(tmp_path / "run.json")}
    assert verdicts == {("t/right", "pass"), ("t/wrong", "fail")}


def test_a_pass_on_empty_results_alone_says_so(tmp_path):
    files = {"queries/shop/none.sql": "SELECT id FROM items WHERE id < id"}
    _, (some, none) = fuzz(write_files(tmp_path, SHOP | files), "--engine=tsql", "--examples=10")
    assert (some["warnings"], len(none["warnings"])) == ([], 1)
    assert "only empty results" in none["warnings"][0]
