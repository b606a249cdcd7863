"""Which shard runs what. Each machine works that out alone, and all come to the same answer."""

import heapq
import zlib
from collections import Counter
from collections.abc import Collection, Mapping
from math import isfinite
from pathlib import Path
from statistics import median

from sqlparity._core.errors import UsageError


def read_timings(path: Path) -> dict[str, int]:
    """Return the microseconds of each `TOPIC/NAME[CASE]` in the JSON report of a whole run."""
    from sqlparity._report.json_report import read_report

    report = read_report(path)
    # Machines that each read their own last report would leave some checks to nobody.
    if report.shard and report.shard[1] > 1:
        raise UsageError("is one shard's report; give --timings the one that `merge` wrote", path)
    if not report.results:
        raise UsageError("holds no result, so --timings can learn nothing from it", path)
    timings = Counter[str]()
    for result in report.results:
        if not isfinite(microseconds := result.seconds * 1e6):
            raise UsageError(f"has a time for {result.query} that is no number", path)
        # Whole numbers have one sum in any order.
        timings[f"{result.query}[{result.case}]"] += max(1, round(microseconds))
    return dict(timings)


def hashed_shard(label: str, count: int) -> int:
    """Return a shard's number, from 1, that depends on no other label."""
    return zlib.crc32(label.encode(errors="replace")) % count + 1


def balanced_shards(
    labels: Collection[str], count: int, timings: Mapping[str, int]
) -> dict[str, int]:
    """Give the longest check to the least busy shard, and so on. A new one counts as typical."""
    typical = median(timings.values())
    costs = {label: timings.get(label, typical) for label in labels}
    loads = [(0.0, number) for number in range(1, min(count, len(costs)) + 1)]
    shards = {}
    for label in sorted(costs, key=lambda label: (-costs[label], label)):
        load, shards[label] = loads[0]
        heapq.heapreplace(loads, (load + costs[label], shards[label]))
    return shards
