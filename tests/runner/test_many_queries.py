"""What a suite's queries share is read once, however many they are."""

import os
from collections import Counter
from pathlib import Path

from sqlparity._suite.scripts import queries
from tests.support.suites import SHOP, run_suite


def numbered(count):
    files = dict(SHOP)
    for number in range(count):
        files[f"queries/shop/q{number}.sql"] = f"SELECT count(*) + {number} AS n FROM items"
        files[f"fixtures/shop/few/q{number}.expected.csv"] = f"n\n{number + 3}\n"
    return files


def counting(monkeypatch, module, name):
    """Count a function's calls by the name of the path that it is given."""
    calls, function = Counter(), getattr(module, name)

    def counted(path):
        calls[Path(path).name] += 1
        return function(path)

    monkeypatch.setattr(module, name, counted)
    return calls


def test_no_query_is_read_twice_or_lists_its_case_again(tmp_path, monkeypatch):
    listings = counting(monkeypatch, os, "listdir")
    readings = counting(monkeypatch, queries, "read_script")
    report = run_suite(tmp_path, numbered(20), jobs=1)
    assert Counter(result.status for result in report.results) == {"pass": 21}
    assert sum("expected file" in result.expected_from for result in report.results) == 20
    assert 0 < listings["few"] < 10
    assert (len(readings), set(readings.values())) == (21, {1})
