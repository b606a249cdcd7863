"""Tells a real difference from the inputs that prove nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from sqlparity._compare.rows import compare_rows
from sqlparity._core.errors import CannotRunError, DataError, EngineError, SqlParityError
from sqlparity._core.results import Result, Status
from sqlparity._core.scripts import Statement, map_statements
from sqlparity._core.shapes import Ordering
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Row
from sqlparity._fuzz.excuses import broken_by_the_input, is_excused
from sqlparity._fuzz.findings import Kind
from sqlparity._fuzz.rows import rotations
from sqlparity._runner.judging.blame import SourceRaisedError
from sqlparity._runner.judging.differences import mismatches
from sqlparity._runner.judging.expectations import Expected
from sqlparity._runner.judging.trials import Trial
from sqlparity._runner.judging.verdicts import from_error, judge
from sqlparity._runner.memo import attempt
from sqlparity._runner.workers.contents import reach_of
from sqlparity._runner.workers.workspace import LoadedSession
from sqlparity._syntax.carried.array_text import read_array, write_array
from sqlparity._syntax.lexer import nested_tokens

_CUTS = ("limit", "offset", "fetch")
_NAMING = ("as", ".")


def outcome_of(trial: Trial, blank: Result) -> tuple[Kind, Result]:
    """Run one generated input on the target that `blank` names.

    Where the data makes the source raise, it is judged as a case with `raises` would be.
    """
    blank = replace(blank, params=trial.params)
    try:
        if trial.source_error():
            trial = trial.expecting_error()
    except SourceRaisedError as error:
        kind = Kind.SOURCE_STOPS if _loads(trial, trial.workspace.source) else Kind.REJECTED
        return kind, from_error(blank, error)
    except CannotRunError as error:
        return Kind.NOT_RUN, from_error(blank, error)
    result = judge(trial, blank)
    return _kind(trial, result, blank), result


def _loads(trial: Trial, engine: LoadedSession) -> bool:
    reach = reach_of(trial.dataset, engine.connect().info.target)
    with suppress(EngineError), engine.holding(trial.dataset, trial.limits, reach=reach):
        return True
    return False


def _kind(trial: Trial, result: Result, blank: Result) -> Kind:
    target = result.target
    if result.status is Status.PASS:
        return Kind.BOTH_RAISE if trial.expects_error else Kind.AGREES
    if result.status is Status.NOT_RUN:
        return Kind.NOT_RUN
    if broken_by_the_input(trial, result):
        if result.status is Status.ERROR and not _loads(trial, trial.workspace.sessions[target]):
            return Kind.NOT_HELD
        if is_excused(trial, result, blank):
            return Kind.BREAKS_ASSUMPTION
    if _has_several_answers(trial, result):
        return Kind.SEVERAL_ANSWERS
    return Kind.DIFFERS


def _has_several_answers(trial: Trial, result: Result) -> bool:
    try:
        if result.status is Status.ERROR:
            failure = attempt(lambda: trial.rows_on(result.target))
            return isinstance(failure, DataError) and _raises_in_some_orders_only(trial)
        if trial.expects_error:
            return _raises_in_some_orders_only(trial)
        return result.status is Status.FAIL and _has_other_right_rows(trial, result)
    except SqlParityError:
        return False


def _raises_in_some_orders_only(trial: Trial) -> bool:
    """Say whether the source can stop, as at a `LIMIT`, before it meets the row that raises."""
    return any(bool(each.source_error()) != trial.expects_error for each in _reordered(trial))


def _has_other_right_rows(trial: Trial, result: Result) -> bool:
    outline = trial.subject.program.outline
    if not outline.warnings:
        return False
    if not all(_ends_as(trial, each) for each in _reordered(trial)):
        return True
    if (
        not outline.shape
        or len(outline.outcome.sets) > 1
        or any(d.table for d in result.differences)
    ):
        return False
    # Both sides must be right answers, or a wrong reference would be excused.
    answers = (trial.rows_on(result.target).rows, Expected(trial).last_rows.rows)
    return all(_is_another_cut(trial, rows) for rows in answers)


def _reordered(trial: Trial) -> Iterator[Trial]:
    for turned in rotations(trial.dataset.tables):
        yield replace(trial, dataset=replace(trial.dataset, tables=turned))
    program = trial.subject.program
    source = program.compiled(SOURCE)
    steps = map_statements(source.steps, lambda s: replace(s, text=_with_values_reversed(s.text)))
    if steps != source.steps:
        variant = program.emitting(replace(source, steps=steps))
        yield replace(trial, subject=replace(trial.subject, program=variant))
    if program.outline.writes and (batch := _batch_with_repeats(trial)):
        padded, reversed_batch = (
            replace(trial, params={**trial.params, **_written(batch, step)}) for step in (1, -1)
        )
        # Padding changes nothing only where the arrays do become rows side by side.
        if not reversed_batch.source_error() and _ends_as(trial, padded):
            yield reversed_batch


def _batch_with_repeats(trial: Trial) -> dict[str, list[Any]]:
    """Pad the arrays that become rows to one length, if two of those rows may have one key."""
    given = {name: trial.params.get(name) for name in trial.subject.program.aims.unnested}
    flat = {n: text for n, text in given.items() if isinstance(text, str) and text[:1] == "{"}
    arrays = {name: read_array(text) for name, text in flat.items()}
    if all(len(set(map(str, each))) == len(each) for each in arrays.values()):
        return {}
    length = max(map(len, arrays.values()))
    return {name: each + [None] * (length - len(each)) for name, each in arrays.items()}


def _written(batch: dict[str, list[Any]], step: int) -> dict[str, str]:
    return {name: write_array(each[::step]) for name, each in batch.items()}


def _ends_as(trial: Trial, other: Trial) -> bool:
    """Say whether the source has the same outcome in both, or raises in both."""
    if trial.expects_error or other.source_error():
        return trial.expects_error and bool(other.source_error())
    as_the_source = replace(trial, subject=replace(trial.subject, reference=None))
    return not mismatches(as_the_source, other.source_outcome())


def _with_values_reversed(sql: str) -> str:
    """Reverse the rows of each `(VALUES ...)` that stands for a table."""
    lists: list[list[slice]] = []
    level, start = None, 0
    for (before, _), (token, depth) in pairwise(nested_tokens(sql, SOURCE)):
        if level is None and before.text == "(" and token.text.lower() == "values":
            level = depth
            lists.append([])
        elif level is None or depth > level:
            continue
        elif depth == level and token.text == "(":
            start = token.start
        elif depth == level and token.text == ")":
            lists[-1].append(slice(start, token.start + 1))
        elif token.text != ",":
            level = None
    text = sql
    for rows in reversed(lists):
        for place, row in zip(reversed(rows), rows, strict=True):
            text = text[: place.start] + sql[row] + text[place.stop :]
    return text


def _is_another_cut(trial: Trial, actual: Sequence[Row]) -> bool:
    """Say whether rows are another choice among the ties that an outer `LIMIT` or `OFFSET` cuts.

    Each must be one that the uncut query has, with the sort key due in its place.
    """
    *earlier, last = trial.subject.program.compiled(SOURCE).steps
    assert isinstance(last, Statement)
    ordering, width = trial.shape.ordering or Ordering(), len(trial.shape.columns)
    sql = ordering.keyed_sql or last.text
    # The keyed form holds the query as a derived table.
    if (uncut_sql := _uncut(sql, level=1 if ordering.keyed_sql else 0)) is None:
        return False
    kept, uncut = (
        trial.run_on_source((*earlier, replace(last, text=text))).rows for text in (sql, uncut_sql)
    )

    def key(row: Row) -> Row:
        return row[width:] if ordering.keyed_sql else tuple(row[i] for i in ordering.columns)

    if len(kept) != len(actual) or any(len(row) != width for row in actual):
        return False
    unordered = replace(trial.shape, ordering=None)
    start = 0
    for tie, group in groupby(kept, key):
        end = start + len(list(group))
        choices = [row[:width] for row in uncut if key(row) == tie]
        difference = compare_rows(choices, actual[start:end], unordered, trial.case.tolerance)
        if difference and difference.extra_count:
            return False
        start = end
    return True


def _uncut(sql: str, level: int) -> str | None:
    rest = pairwise(nested_tokens(sql, SOURCE))
    for (before, _), (token, depth) in rest:
        if depth == level and token.text.lower() in _CUTS and before.text.lower() not in _NAMING:
            end = next((t.start for _, (t, around) in rest if around < level), len(sql))
            return sql[: token.start] + sql[end:]
    return None
