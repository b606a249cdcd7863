"""Turns what happened in a trial into a status and a message."""

import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from sqlparity._core import errors
from sqlparity._core.compiled import Assumption
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._runner.amending import amended
from sqlparity._runner.judging.blame import SourceRaisedError
from sqlparity._runner.judging.causes import causes_of_differences, causes_of_error
from sqlparity._runner.judging.caveats import (
    broken_assumptions,
    describe_breach,
    not_compared,
    note_unused_functions,
    warnings_about,
)
from sqlparity._runner.judging.differences import Mismatch, left_behind, mismatches
from sqlparity._runner.judging.expectations import (
    FROM_FILE,
    FROM_SOURCE,
    DisagreementError,
    Expected,
)
from sqlparity._runner.judging.known import allowing_known
from sqlparity._runner.judging.outcomes import COUNT_COLUMN, Outcome
from sqlparity._runner.judging.trials import Trial
from sqlparity._runner.judging.validity import is_invalid_sql
from sqlparity._runner.memo import attempt, unwrap


def judge(trial: Trial, blank: Result) -> Result:
    """Fill in `blank`, which names the query, the case and the target."""
    started, trial = time.perf_counter(), trial.for_target(blank.target)
    try:
        note_unused_functions(trial)
        try:
            compiled = trial.prepare(blank.target)
        except errors.InvalidSqlError as error:
            # Wrong on every target, so it is not the difference that `known` may declare.
            result = from_error(blank, error)
        except errors.RefusalError as refusal:
            result = allowing_known(trial, from_error(blank, refusal))
        else:
            blank = amended(blank, emitted_sql=compiled.text, rules=compiled.rules)
            result = _run_and_compare(trial, blank)
    except Exception as error:
        result = from_error(blank, error)
    return amended(result, seconds=time.perf_counter() - started)


def from_error(blank: Result, error: Exception) -> Result:
    """Return the result that an error amounts to."""
    if not isinstance(error, errors.SqlParityError):
        return amended(blank, status=Status.ERROR, message=describe_fault(error))
    result = amended(blank, message=str(error), location=error.location or blank.location)
    result = amended(result, printed=blank.printed or error.printed)
    if isinstance(error, errors.CannotRunError):
        return amended(result, status=Status.NOT_RUN)
    if isinstance(error, errors.RefusalError):
        return amended(result, status=Status.REFUSED)
    if isinstance(error, DisagreementError):
        return amended(result, status=Status.FAIL, difference=error.difference)
    bad_suite = isinstance(error, errors.SuiteError | errors.UsageError)
    return amended(result, status=Status.ERROR, bad_suite=bad_suite)


def describe_fault(error: Exception) -> str:
    """Describe a bug of ours well enough to report it, without a traceback."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return (
        f"internal error in sqlparity, please report it: {type(error).__name__} at {place}: {error}"
    )


def _run_and_compare(trial: Trial, blank: Result) -> Result:
    loaded = trial.workspace.sessions[blank.target]
    ran = amended(blank, evidence=loaded.connect(trial.dataset.schema.settings).info.evidence)
    try:
        return (_expecting_error if trial.expects_error else _expecting_rows)(trial, ran)
    except SourceRaisedError as error:
        return from_error(ran if _runs_the_source(trial, ran.target) else blank, error)
    except errors.NotModelledError as error:
        unrun = from_error(blank, error)
        return _naming(unrun, lambda: broken_assumptions(trial, ran.target, thorough=True))


def _runs_the_source(trial: Trial, target: Target) -> bool:
    workspace = trial.workspace
    is_ours = target not in trial.subject.handwritten
    return is_ours and workspace.sessions[target] is workspace.source


def _expecting_rows(trial: Trial, ran: Result) -> Result:
    expected = attempt(lambda: Expected(trial).last_rows)
    # A reference or an expected file can do without the source, but cannot overrule its error.
    if isinstance(raised := attempt(trial.source_error), errors.DataError):
        return _unexpected_error(trial, ran, raised)
    if isinstance(raised, SourceRaisedError) and not isinstance(raised.cause, errors.LimitError):
        raise raised
    origin = unwrap(expected).origin
    has_files = bool(Expected(trial).written_columns or Expected(trial).written_tables)
    if has_files or not trial.subject.program.outline.is_one_select:
        unwrap(raised)
    if has_files and FROM_FILE not in origin:
        origin = f"{FROM_FILE} and {origin}"
    ran = amended(ran, expected_from=origin)
    try:
        outcome = trial.outcome_on(ran.target).unless_raised()
    except errors.EngineError as error:
        return _failing(trial, ran, error)
    ran = amended(
        ran,
        row_count=len(outcome.last.rows) if outcome.results else None,
        changed=outcome.changed,
        changed_tables=tuple(outcome.changed_tables),
        printed=outcome.printed,
    )
    if found := mismatches(trial, outcome):
        return allowing_known(trial, _differing(trial, ran, found, outcome))
    is_ours = not trial.as_routine and ran.target not in trial.subject.handwritten
    if is_ours and trial.counts and outcome.changed is None:
        raise errors.CannotRunError("the engine gave no count of the rows that the port changed")
    return allowing_known(trial, _agreeing(trial, ran, outcome))


def _unexpected_error(trial: Trial, ran: Result, raised: errors.DataError) -> Result:
    """Judge a case that lacks its `raises`. Nothing makes that green, not even `known`."""
    unexpected = trial.unexpected(raised)
    if isinstance(attempt(lambda: trial.rows_on(ran.target)), errors.SqlParityError):
        raise unexpected
    return _not_raising(trial, ran, f"got rows, but {unexpected.message}")


def _expecting_error(trial: Trial, ran: Result) -> Result:
    raised = trial.source_error()
    if raised is None:
        message = "the case expects an error, but the source returns rows on PostgreSQL"
        evidence = ran.evidence if _runs_the_source(trial, ran.target) else None
        return amended(ran, status=Status.FAIL, message=message, evidence=evidence)
    try:
        outcome = trial.outcome_on(ran.target)
    except errors.EngineError as fault:
        return _failing(trial, ran, fault)
    if error := outcome.error:
        if is_invalid_sql(trial, ran.target, error):
            return _failing(trial, ran, error)
        if found := left_behind(trial, outcome):
            result = with_differences(ran, found)
            message = f"both raise, but the port leaves part of its work behind: {result.message}"
            return allowing_known(trial, amended(result, message=message))
        remark = f"raised, as the case expects: {error}"
        return allowing_known(trial, _passing(trial, ran, "both raise", [], [remark]))
    message = f"the case expects an error, but got rows; the source raises {raised.coded_message}"
    return allowing_known(trial, _not_raising(trial, ran, message))


def _not_raising(trial: Trial, ran: Result, message: str) -> Result:
    result = amended(ran, status=Status.FAIL, message=message)
    return _naming(result, lambda: causes_of_error(trial, ran.target, None))


def _failing(trial: Trial, ran: Result, error: errors.EngineError) -> Result:
    result = from_error(ran, error)
    # Work that was stopped has no outcome to explain or to excuse.
    if isinstance(error, errors.LimitError):
        return result
    result = _naming(result, lambda: causes_of_error(trial, ran.target, error))
    return allowing_known(trial, result, error)


def with_differences(ran: Result, found: Sequence[Mismatch]) -> Result:
    first, *others = (each.difference for each in found)
    message = "; ".join(each.message for each in found)
    return amended(
        ran, status=Status.FAIL, message=message, difference=first, more_differences=tuple(others)
    )


def _differing(trial: Trial, ran: Result, found: Sequence[Mismatch], outcome: Outcome) -> Result:
    result = with_differences(ran, found)
    message, rows = result.message, outcome.last.rows
    if all(each.is_of_form for each in found):
        return result
    if ran.target in trial.subject.handwritten and not any(d.columns for d in result.differences):
        message += f"; a port of several statements can return its count as {COUNT_COLUMN}"
    if rows and trial.case.tolerance is None and Expected(trial).difference(rows):
        message += _hint_at_rounding(trial, rows)
    for warning in trial.subject.program.outline.warnings:
        message += f"; the query has several right answers, which may be the cause: {warning}"
    result = amended(result, message=message)
    return _naming(result, lambda: causes_of_differences(trial, ran.target, result.differences))


def _hint_at_rounding(trial: Trial, rows: Sequence[Row]) -> str:
    comparer, expected = trial.comparer, Expected(trial).last_rows.rows
    if comparer.agree_to_nine_digits(expected, rows):
        remedy = ", which `tolerance = 1e-9` in case.toml would accept" if trial.in_suite else ""
        return f"; the numbers agree to nine digits{remedy}"
    if comparer.agree_to_a_cent(expected, rows):
        return (
            "; the numbers are within 0.005, so the rounding of a quotient or a float may be the"
            " cause: engines keep different digits, unless the query calls round()"
        )
    return ""


def _naming(result: Result, find_broken: Callable[[], Sequence[Assumption]]) -> Result:
    broken: Sequence[Assumption] = ()
    # The verdict is a failure already, and must not be lost to trouble in explaining it.
    with suppress(errors.SqlParityError):
        broken = find_broken()
    message = "; ".join([result.message, *map(describe_breach, broken)])
    return amended(result, message=message, broken_assumptions=tuple(a.name for a in broken))


def _agreeing(trial: Trial, ran: Result, outcome: Outcome) -> Result:
    remarks = ["installed and called as a routine"] if trial.as_routine else []
    if ran.expected_from == FROM_SOURCE:
        remarks.append(f"expected rows from {FROM_SOURCE}")
    doubts = [*warnings_about(trial, ran.target), *not_compared(trial, outcome)]
    ran = amended(ran, exercised=int(outcome.is_exercised or trial.is_exercised))
    return _passing(trial, ran, "the rows agree", doubts, remarks)


def _passing(
    trial: Trial, ran: Result, agreement: str, doubts: list[str], remarks: list[str]
) -> Result:
    broken: list[Assumption] = []
    # Without PostgreSQL some data cannot be looked at, which costs a warning, not the verdict.
    with suppress(errors.CannotRunError):
        broken = broken_assumptions(trial, ran.target)
    warnings = (
        *(f"{agreement}, but {describe_breach(assumption)}" for assumption in broken),
        *doubts,
    )
    return amended(
        ran,
        status=Status.PASS,
        message="; ".join([*(f"warning: {warning}" for warning in warnings), *remarks]),
        warnings=warnings,
        broken_assumptions=tuple(assumption.name for assumption in broken),
    )
