"""What the inputs showed on one target, and what a pass on them leaves in doubt."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from sqlparity._core.results import Result
from sqlparity._fuzz.inputs import Input

_REMEDY = "add a case, or a generate.py, that gives rows"
_NO_ROWS = f"only empty results were compared, and no change; {_REMEDY}"
_ONE_ANSWER = f"every input gave the same one row, as an aggregate of no rows does; {_REMEDY}"
_ONLY_ERRORS = "no rows were compared: every input that agreed made both sides raise"


class Kind(StrEnum):
    """What one input showed. The value ends a sentence that starts with a count."""

    AGREES = "agree"
    BOTH_RAISE = "raise on both"
    REJECTED = "are rejected by the schema"
    SOURCE_STOPS = "give the source no outcome"
    NOT_MODELLED = "are beyond the model of the source"
    SEVERAL_ANSWERS = "have several right answers"
    NOT_HELD = "have rows that the target cannot hold"
    BREAKS_ASSUMPTION = "break an assumption"
    NOT_RUN = "could not run"
    DIFFERS = "differ"


_EXCUSED = (Kind.BREAKS_ASSUMPTION, Kind.SEVERAL_ANSWERS, Kind.NOT_HELD)


@dataclass(frozen=True)
class Observation:
    """One input on one target.

    The source raised its `source_error`, or gave its `answer` and had its `effects` on tables.
    The input `has_null` for a required parameter, and has `broken` some assumptions. `caveats`
    are the warnings that speak of the query, and `notes` what the run should say once.
    """

    drawn: Input
    kind: Kind
    result: Result
    source_error: str = ""
    is_exercised: bool = False
    answer: str = ""
    effects: Collection[str] = ()
    has_null: bool = False
    broken: Sequence[str] = ()
    caveats: Sequence[str] = ()
    notes: Sequence[str] = ()

    def is_like(self, other: "Observation") -> bool:
        raise_alike = bool(self.source_error) == bool(other.source_error)
        return raise_alike and self.result.status is other.result.status


@dataclass
class Findings:
    """The source returned or changed a row on `exercised` inputs, and on `proving` ones that agree.

    `answers` are the first two that differ, of those that the target agreed with. `effects` are
    what the source did on the inputs of each kind.
    """

    counts: Counter[Kind] = field(default_factory=Counter)
    first: dict[Kind, Result] = field(default_factory=dict)
    broken_assumptions: dict[str, None] = field(default_factory=dict)
    caveats: dict[str, None] = field(default_factory=dict)
    effects: defaultdict[Kind, set[str]] = field(default_factory=lambda: defaultdict(set))
    exercised: int = 0
    proving: int = 0
    most_rows: int = 0
    answers: set[str] = field(default_factory=set)
    agreed_without_null: bool = False
    source_error: str = ""
    notes: dict[str, None] = field(default_factory=dict)
    smallest: Observation | None = None

    def count(self, seen: Observation) -> None:
        kind, result = seen.kind, seen.result
        self.counts[kind] += 1
        self.first.setdefault(kind, result)
        self.exercised += seen.is_exercised
        self.effects[kind].update(seen.effects)
        self.notes |= dict.fromkeys(seen.notes)
        self.caveats |= dict.fromkeys(seen.caveats)
        if kind is Kind.AGREES:
            self._count_agreement(seen)
        if kind is Kind.BOTH_RAISE:
            self.source_error = self.source_error or seen.source_error
        if kind is Kind.BREAKS_ASSUMPTION:
            self.broken_assumptions |= dict.fromkeys(seen.broken)

    def why_no_pass(self) -> str:
        """End the message of a search that met no difference, and yet proves nothing."""
        if stopped := self.first.get(Kind.NOT_RUN):
            return f": {stopped.message}"
        if (unknown := self.first.get(Kind.NOT_MODELLED)) and not self.proving:
            return f": {unknown.message}"
        set_aside = [self.first[kind] for kind in _EXCUSED if kind in self.first]
        if set_aside and self.exercised and not self.proving:
            return f"; none that touched a row agreed: {set_aside[0].message}"
        raised = self.first.get(Kind.BOTH_RAISE)
        # A port that raises for all but NULL would do as well, unless there is no other input.
        if raised and not self.agreed_without_null and (raised.params or self.counts.total() > 1):
            return f"; {_ONLY_ERRORS}, such as {self.source_error}; {_REMEDY}"
        if not raised and Kind.AGREES not in self.first:
            return f": {next(iter(self.first.values())).message}"
        return ""

    def doubts(self, writes: bool, limits: Sequence[int]) -> Iterator[str]:
        """Yield what a pass leaves unchecked, of a query that has some constant `limits`."""
        yield from self.caveats
        if not self.proving:
            yield _NO_ROWS if Kind.AGREES in self.first else _ONLY_ERRORS
            return
        if self._is_always_one_row and not writes:
            yield _ONE_ANSWER
        excused = set[str]().union(*(self.effects[kind] for kind in _EXCUSED))
        for effect in sorted(excused - self.effects[Kind.AGREES]):
            yield f"no input that {effect} agreed: all were counted apart, so that is unchecked"
        if 2 * self.proving < self.exercised:
            yield (
                f"only {self.proving} of the {self.exercised} inputs that touched a row agreed:"
                " the rest were counted apart, and prove nothing"
            )
        for limit in limits:
            if self.most_rows < limit:
                yield f"LIMIT {limit} was not seen to cut a row; add a case with more rows"

    def _count_agreement(self, seen: Observation) -> None:
        self.proving += seen.is_exercised
        self.most_rows = max(self.most_rows, seen.result.row_count or 0, seen.result.changed or 0)
        self.agreed_without_null |= not seen.has_null
        if len(self.answers) < 2:
            self.answers.add(seen.answer)

    @property
    def _is_always_one_row(self) -> bool:
        is_one_row = self.first[Kind.AGREES].row_count == 1 and len(self.answers) == 1
        return is_one_row and self.counts[Kind.AGREES] > 1


def effect_on(table: str, growth: int) -> str:
    """Say what was done to a table that has changed, and has gained so many rows."""
    verb = "inserted into" if growth > 0 else "deleted from" if growth else "updated"
    return f"{verb} '{table}'"
