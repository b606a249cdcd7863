"""Shards that are balanced by an earlier report still cover a run once."""

import random

import pytest

from sqlparity._core.results import Report, Result, Status
from sqlparity._core.targets import Target
from sqlparity._report.json_report import json_report
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.plans import plan_run
from sqlparity._runner.planning.shards import balanced_shards
from tests.support.suites import cli, results_in, write_files

SUITE = {f"queries/a/q{n}.sql": f"SELECT {n}" for n in range(6)} | {"fixtures/a/c/case.toml": ""}


def earlier(seconds, **more):
    results = (
        Result(f"a/{name}", "c", Target.TSQL, Status.FAIL, seconds=time)
        for name, time in seconds.items()
    )
    return json_report(Report(tuple(results), **more))


@pytest.mark.parametrize("seed", range(20))
def test_no_shard_is_ahead_by_more_than_one_check(seed):
    draw = random.Random(seed)
    timings = {f"q{n}": draw.choice([1, 5, 90, 4000]) for n in range(draw.randint(1, 60))}
    count, labels = draw.randint(1, 7), list(timings)
    shards = balanced_shards(labels, count, timings)
    assert shards == balanced_shards(draw.sample(labels, len(labels)), count, timings)
    held = [[timings[q] for q in labels if shards[q] == k] for k in range(1, count + 1)]
    assert sum(map(len, held)) == len(labels)
    assert sum(busiest := max(held, key=sum)) - min(map(sum, held)) <= min(busiest)


def test_what_is_not_selected_weighs_nothing(tmp_path):
    timings = {"a/gone[c]": 10**9, "a/q0[c]": 10**9} | {f"a/q{n}[c]": 5 for n in range(1, 5)}
    write_files(tmp_path, SUITE)
    options = (RunOptions(pattern="not q0", shard=(k, 5), timings=timings) for k in range(1, 6))
    assert [len(plan_run([tmp_path], each).jobs) for each in options] == [1] * 5


def test_a_slow_query_gets_a_shard_to_itself_and_only_like_shards_merge(tmp_path):
    times = {"q3": 9, "q0": 1, "q1": 1, "q2": 1}
    write_files(tmp_path, SUITE | {"old.json": earlier(times), "other.json": earlier({"q3": 1})})
    for name, shard, file in (("one", 1, "old"), ("two", 2, "old"), ("odd", 2, "other")):
        flags = f"--shard={shard}/2", f"--timings={file}.json", f"--json={name}.json"
        assert cli("run", "--engine=postgres", *flags, cwd=tmp_path).returncode == 0
    assert [result["query"] for result in results_in(tmp_path / "one.json")] == ["a/q3"]
    assert "6 passed" in cli("merge", "one.json", "two.json", cwd=tmp_path).stdout
    mixed = cli("merge", "one.json", "odd.json", cwd=tmp_path)
    assert mixed.returncode == 2 and "they differ in options (--timings" in mixed.stdout


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (earlier({"q0": 1}), [], "give --shard K/N too"),
        (earlier({"q0": 1}), ["--shard=1/2", "--json=old.json"], "old.json: is read by --timings"),
        (earlier({"q0": 1}, shard=(1, 2)), ["--shard=1/2"], "old.json: is one shard's report"),
        (earlier({}), ["--shard=1/2"], "old.json: holds no result"),
        (earlier({"q0": 1}).replace('"seconds": 1', '"seconds": NaN'), ["--shard=1/2"], "a time"),
    ],
    ids=range(5),
)
def test_a_report_that_will_not_do_is_left_as_it_is(tmp_path, content, flags, message):
    write_files(tmp_path, SUITE | {"old.json": content})
    done = cli("run", "--timings=old.json", *flags, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
    assert (tmp_path / "old.json").read_text() == content
