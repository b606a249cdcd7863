"""Porting and checking a thousand queries, beside transpiling them and nothing more."""

import logging
from collections.abc import Iterator

import sqlglot

from benchmarks.measuring import Line, Setting, best_of, first_runs
from sqlparity._core.targets import Target
from sqlparity._suite.sqllogictest.records import read_records


def select1(setting: Setting) -> Iterator[Line]:
    if setting.select1 is None:
        print("select1.test: NOT MEASURED; name the file with --select1")
        return
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    texts = [record.sql.text for record in read_records(setting.select1)]
    baseline = best_of(
        2,
        lambda: [
            sqlglot.transpile(sql, "postgres", to) for sql in texts for to in map(str, Target)
        ],
    )
    first, *again = first_runs(setting.select1, times=3)
    yield Line("select1.test, empty cache", first.seconds, baseline, 2)
    yield Line("select1.test again", min(again).seconds, baseline, 0.4)
