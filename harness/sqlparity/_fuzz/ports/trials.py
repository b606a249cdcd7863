"""A native query on drawn rows, and whether their order decides its outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, permutations, product
from math import factorial, prod

from sqlparity._core.results import Result, Status
from sqlparity._fuzz.ports.source import Source
from sqlparity._fuzz.rows import rotations
from sqlparity._runner.native.databases import NativeOutcome
from sqlparity._runner.native.raising import is_of_the_data
from sqlparity._runner.native.trials import NativeTrial
from sqlparity._runner.native.verdicts import judge_native
from sqlparity._runner.ports.verdicts import judge_port
from sqlparity._suite.model import TableRows

_MOST_ORDERS = 24


@dataclass(frozen=True, eq=False, kw_only=True)
class DrawnTrial(NativeTrial):
    """It runs on its `tables` in the `source`, unless an outcome is `ready` for it."""

    source: Source
    spoils: bool
    tables: Sequence[TableRows] = ()
    ready: list[NativeOutcome] = field(default_factory=list)

    def outcome(self, with_tables: bool = False) -> NativeOutcome:
        if self.ready and not self.variant:
            return self.ready.pop()
        self.source.hold(self.tables)
        return self.source.run(self.script, self.binds, self.spoils)

    def judged(self, outcome: NativeOutcome, blank: Result) -> Result:
        """Judge as `run` would. Where the data makes the source raise, the case has `raises`."""
        error = outcome.transcript.error
        raises = [self.query.name] if error and is_of_the_data(error, self.topic.source) else []
        trial = replace(self, case=replace(self.case, raises=frozenset(raises)), ready=[outcome])
        judge = judge_native if blank.target is self.topic.source else judge_port
        return judge(trial, blank, None)


def has_several_answers(trial: DrawnTrial, first: NativeOutcome, result: Result) -> bool:
    """Say whether the source might give what a port did, had its rows been stored in another order.

    Where it varies and there are too many orders to try, only the number of rows can accuse a port.
    """
    in_order = any("wrong order" in each.summary for each in result.differences)
    answers = {_answer(first, in_order): first}

    def gives_it(orders: Iterator[Sequence[TableRows]]) -> bool:
        for tables in orders:
            trial.source.hold(tables)
            with trial.source.in_order_of_loading():
                other = replace(trial, tables=tables).outcome()
            if answers.setdefault(_answer(other, in_order), other) is other:
                after = first.before if other.after is other.before else other.after
                held = replace(other, before=first.before, after=after)
                if trial.judged(held, _blanked(result)).status is Status.PASS:
                    return True
        return False

    if gives_it(_turned(trial.tables)):
        return True
    if len(answers) == 1:
        return False
    if prod(factorial(len(each.rows)) for each in trial.tables) <= _MOST_ORDERS:
        return gives_it(_every_order(trial.tables))
    lasts = (each.transcript.gathered.results[-1:] for each in answers.values())
    counts = {len(found.rows) for last in lasts for found in last}
    return len(counts) != 1 or result.row_count in counts


def _blanked(result: Result) -> Result:
    return Result(result.query, result.case, result.target, Status.NOT_RUN)


def _answer(outcome: NativeOutcome, in_order: bool) -> str:
    results = (list(map(repr, each.rows)) for each in outcome.transcript.gathered.results)
    changed = (table for table in outcome.after.tables if table.name in outcome.changed_tables)
    tables = [sorted(map(repr, outcome.after.rows_of(table))) for table in changed]
    sets = [rows if in_order else sorted(rows) for rows in results]
    return repr((bool(outcome.transcript.error), sets, tables))


def _turned(tables: Sequence[TableRows]) -> Iterator[Sequence[TableRows]]:
    if any(len(each.rows) > 1 for each in tables):
        yield tables
        yield from rotations(tables)


def _every_order(tables: Sequence[TableRows]) -> Iterator[Sequence[TableRows]]:
    for orders in islice(product(*(permutations(each.rows) for each in tables)), 1, None):
        yield [replace(t, rows=list(rows)) for t, rows in zip(tables, orders, strict=True)]
