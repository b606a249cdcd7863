"""What keeps a plan from growing faster than its statement, in Python and in PostgreSQL's planner.

The planner puts a subquery's formulas in the place of its columns, once for each mention. A
column's `weight` is the length of its formula after that. A query with a heavy column gets a
`FENCE`, past which the planner moves nothing.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlparity._simulator.common.nodes import Node, not_modelled

FENCE = "OFFSET 0"
# These three count characters of PostgreSQL's SQL.
LONG = 300
HEAVY = 4_000
MOST_COPIED = 100_000
MOST_REREADINGS = 1_000

_COLUMN = re.compile(r"\bt\d+\.[cg]\d+")


@dataclass
class Growth:
    """The accounts of one statement. `weights` are found by a column's SQL, such as `t3.c1`."""

    weights: dict[str, int] = field(default_factory=dict)
    _subqueries: list[list[str]] = field(default_factory=list)
    _copied: list[str] = field(default_factory=list)
    _rereadings: int = 0

    def weight(self, sql: str) -> int:
        """Return how long an expression is, with the formulas of the columns that it reads."""
        columns = _COLUMN.findall(sql) if self.weights else ()
        return len(sql) + sum(self.weights.get(column, 0) for column in columns)

    @contextmanager
    def reading(self, query: Node) -> Iterator[None]:
        """Stand around the translation of a query, which ends by calling `finish`."""
        if not self._subqueries:
            self._rereadings = 0
        elif not query.parent:  # A view's query, or the copy of one that is needed again.
            self._rereadings += 1
        if self._rereadings > MOST_REREADINGS:
            raise not_modelled(f"reading views or subqueries anew over {MOST_REREADINGS:,} times")
        self._subqueries.append([])
        try:
            yield
        finally:
            self._subqueries.pop()

    def finish(self, query: Node, sql: str) -> None:
        """Hold a query to the limit on copies of its subqueries."""
        self.allow(copies_in(sql, self._subqueries[-1]), query)
        if len(self._subqueries) > 1:
            self._subqueries[-2].append(sql)

    def allow(self, copies: Mapping[str, int], node: Node) -> None:
        """Let stand what could not be written once, unless copies of copies pass the limit."""
        is_large = sum(len(part) * count for part, count in copies.items()) > MOST_COPIED
        if is_large and any(part.count(old) > 1 for part in copies for old in self._copied):
            raise not_modelled(f"nesting that repeats over {MOST_COPIED:,} characters of SQL", node)
        self._copied += copies


def copies_in(sql: str, parts: Sequence[str]) -> dict[str, int]:
    """Return the long parts that were repeated in making `sql`, and how many more there are."""
    long = [part for part in parts if len(part) > LONG]
    given = "\0".join(long)
    spare = len(sql) - sum(map(len, long))
    counts = ((part, sql.count(part) - given.count(part)) for part in long if len(part) <= spare)
    return {part: count for part, count in counts if count > 0}
