"""Drives Hypothesis: look for a difference, then shrink it without changing its kind."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from hypothesis import HealthCheck, Verbosity, given, seed, settings
from hypothesis import Phase as Stage
from hypothesis.errors import Flaky

from sqlparity._core.results import Result
from sqlparity._core.targets import Target
from sqlparity._fuzz.findings import Findings, Kind, Observation
from sqlparity._fuzz.inputs import Input, Phase

_SECONDS_TO_SHRINK = 60


class _DiffersError(Exception):
    pass


class Fuzzed(Protocol):
    """A query, with what makes its inputs and judges them."""

    @property
    def writes(self) -> bool:
        """Whether it may change tables."""

    @property
    def limits(self) -> Sequence[int]:
        """Its constant limits on the number of rows."""

    @property
    def reads_clock(self) -> bool:
        """Whether a saved case needs the time."""

    def prepared(self, blank: Result) -> Result:
        """Fill in a target's port, or raise if it has none that can run."""

    def phases(self, budget: int) -> Sequence[Phase]:
        """Share out a number of inputs."""

    def observe(self, drawn: Input, blank: Result) -> Observation:
        """Run one input on the target that `blank` names."""

    def as_saved(self, found: Observation, folder: Path) -> Result:
        """Return the verdict on a difference, now that it is a case."""


class Search:
    """Tries the same inputs on each target that has not differed."""

    def __init__(self, query: Fuzzed, blanks: Mapping[Target, Result]) -> None:
        self._query = query
        self._blanks = blanks
        self._outcomes: dict[tuple[str, Target], Observation | None] = {}
        self._shrinking: Observation | None = None
        self._deadline = 0.0
        self.findings = {target: Findings() for target in blanks}

    def run(self, phase: Phase, seed_value: int) -> None:
        """Spend the budget, starting over for the other targets after each difference."""

        @seed(seed_value)
        @settings(
            max_examples=phase.draws,
            database=None,
            deadline=None,
            derandomize=False,
            phases=(Stage.generate, Stage.shrink),
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @given(phase.inputs)
        def no_target_differs(drawn: list[Input]) -> None:
            if any(map(self._differs, drawn)):
                raise _DiffersError

        while self._open_targets():
            self._shrinking = None
            with suppress(_DiffersError, Flaky):
                no_target_differs()
            if self._shrinking is None:
                return
            if phase.prunes:
                self._prune(self.findings[self._shrinking.result.target])

    def _prune(self, found: Findings) -> None:
        """Hypothesis keeps a row whose removal would change what later rows refer to."""
        while found.smallest and any(map(self._differs, _with_a_row_less(found.smallest.drawn))):
            pass

    def _open_targets(self) -> list[Target]:
        return [target for target, found in self.findings.items() if found.smallest is None]

    def _differs(self, drawn: Input) -> bool:
        key = repr(drawn)
        for target in [self._shrinking.result.target] if self._shrinking else self._open_targets():
            if (key, target) not in self._outcomes:
                if self._shrinking and time.monotonic() > self._deadline:
                    return False
                self._outcomes[key, target] = self._try(drawn, target)
            if (found := self._outcomes[key, target]) and self._is_the_one_being_shrunk(found):
                self.findings[target].smallest = found
                return True
        return False

    def _try(self, drawn: Input, target: Target) -> Observation | None:
        seen = self._query.observe(drawn, self._blanks[target])
        if not self._shrinking:
            self.findings[target].count(seen)
        return seen if seen.kind is Kind.DIFFERS else None

    def _is_the_one_being_shrunk(self, found: Observation) -> bool:
        if self._shrinking is None:
            self._shrinking, self._deadline = found, time.monotonic() + _SECONDS_TO_SHRINK
        return found.is_like(self._shrinking)


def _with_a_row_less(drawn: Input) -> Iterator[Input]:
    for table in drawn.tables:
        for place in range(len(table.rows)):
            fewer = replace(table, rows=[*table.rows[:place], *table.rows[place + 1 :]])
            yield replace(drawn, tables=tuple(fewer if t is table else t for t in drawn.tables))
