"""Turns what happened in a trial into a status and a message."""

import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlparity._compare.rows import compare_width
from sqlparity._core import errors
from sqlparity._core.compiled import Assumption
from sqlparity._core.results import Difference, Result, Status
from sqlparity._core.targets import Evidence, Target
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.compiling.dialect_rules import INVALID_SQL_CLASS, dialect_faults
from sqlparity._runner.judging.caveats import broken_assumptions, warnings_about
from sqlparity._runner.judging.trials import (
    FROM_SOURCE,
    DisagreementError,
    SourceRaisedError,
    Trial,
)


def judge(trial: Trial, blank: Result) -> Result:
    """Fill in `blank`, which names the query, the case and the target."""
    started = time.perf_counter()
    try:
        try:
            compiled = trial.prepare(blank.target)
        except errors.InvalidSqlError as error:
            # Wrong on every target, so it is not the difference that `known` may declare.
            result = from_error(blank, error)
        except errors.RefusalError as refusal:
            result = _allowing_known(trial, from_error(blank, refusal))
        else:
            blank = replace(blank, emitted_sql=compiled.text, rules=compiled.rules)
            result = _allowing_known(trial, _run_and_compare(trial, blank))
    except Exception as error:
        result = from_error(blank, error)
    return replace(result, seconds=time.perf_counter() - started)


def from_error(blank: Result, error: Exception) -> Result:
    """Return the result that an error amounts to."""
    if not isinstance(error, errors.SqlParityError):
        return replace(blank, status=Status.ERROR, message=describe_fault(error))
    result = replace(blank, message=str(error), location=error.location or blank.location)
    if isinstance(error, errors.CannotRunError):
        return replace(result, status=Status.NOT_RUN)
    if isinstance(error, errors.RefusalError):
        return replace(result, status=Status.REFUSED)
    if isinstance(error, DisagreementError):
        return replace(result, status=Status.FAIL, difference=error.difference)
    bad_suite = isinstance(error, errors.SuiteError | errors.UsageError)
    return replace(result, status=Status.ERROR, bad_suite=bad_suite)


def describe_fault(error: Exception) -> str:
    """Describe a bug of ours well enough to report it, without a traceback."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return (
        f"internal error in sqlparity, please report it: {type(error).__name__} at {place}: {error}"
    )


def _run_and_compare(trial: Trial, blank: Result) -> Result:
    loaded = trial.workspace.sessions[blank.target]
    ran = replace(blank, evidence=loaded.connect().info.evidence)
    if trial.as_routine and ran.evidence is not Evidence.EXECUTED:
        raise errors.CannotRunError(
            "the simulator runs no procedural code, so a routine needs a real server:"
            f" --engine {ran.target}=container, or a URL"
        )
    if trial.subject.name in trial.case.raises:
        return _expecting_error(trial, ran)
    try:
        expectation = trial.expectation
    except SourceRaisedError as error:
        if loaded is not trial.workspace.source or blank.target in trial.subject.handwritten:
            raise
        return from_error(ran, error)
    ran = replace(ran, expected_from=expectation.origin)
    try:
        returned = trial.rows_on(blank.target)
    except errors.EngineError as error:
        of_tables = trial.dataset.schema.compiled(ran.target).assumptions
        return _naming_assumptions(trial, from_error(ran, error), of_tables)
    ran = replace(ran, row_count=len(returned.rows))
    difference = compare_width(len(returned.columns), trial.shape)
    if difference := difference or trial.difference(expectation.rows, returned.rows):
        return _differing(trial, ran, difference)
    return _agreeing(trial, ran)


def _expecting_error(trial: Trial, ran: Result) -> Result:
    try:
        # Loaded apart, so that a fault in the data cannot stand in for the expected error.
        with trial.workspace.sessions[ran.target].holding(trial.dataset, trial.limits):
            pass
    except errors.EngineError as error:
        return from_error(ran, error)
    try:
        trial.rows_on(ran.target)
    except errors.EngineError as error:
        if isinstance(error, errors.LimitError) or _is_invalid_sql(trial, ran.target, error):
            return from_error(ran, error)
        return replace(ran, status=Status.PASS, message=f"raised, as the case expects: {error}")
    return replace(ran, status=Status.FAIL, message="the case expects an error, but got rows")


def _is_invalid_sql(trial: Trial, target: Target, error: errors.EngineError) -> bool:
    """Say whether the SQL would be rejected whatever the data, as for an unknown column."""
    if not SERVERS[target].is_modelled:
        return error.code.startswith(INVALID_SQL_CLASS)
    schema, parameters = trial.dataset.schema, trial.subject.program.script.parameters
    faults = dialect_faults(trial.compiled(target), schema.compiled(target), parameters)
    return any(
        isinstance(fault, errors.EngineError) and fault.code == error.code for fault in faults
    )


def _differing(trial: Trial, ran: Result, difference: Difference) -> Result:
    message = f"{difference.summary} from {ran.expected_from}"
    for warning in trial.subject.program.outline.warnings:
        message += f"; the query has several right answers, which may be the cause: {warning}"
    result = replace(ran, status=Status.FAIL, message=message, difference=difference)
    return _naming_assumptions(trial, result)


def _naming_assumptions(trial: Trial, result: Result, more: Sequence[Assumption] = ()) -> Result:
    broken: list[Assumption] = []
    # The verdict is a failure already, and must not be lost to trouble in explaining it.
    with suppress(errors.SqlParityError):
        broken = broken_assumptions(trial, result.target, more, thorough=True)
    message = "; ".join([result.message, *map(_breach, broken)])
    return replace(result, message=message, broken_assumptions=tuple(a.name for a in broken))


def _agreeing(trial: Trial, ran: Result) -> Result:
    broken: list[Assumption] = []
    # Without PostgreSQL some data cannot be looked at, which costs a warning, not the verdict.
    with suppress(errors.CannotRunError):
        broken = broken_assumptions(trial, ran.target)
    warnings = tuple(f"the rows agree, but {_breach(assumption)}" for assumption in broken)
    warnings += tuple(warnings_about(trial, ran.target))
    remarks = [f"warning: {warning}" for warning in warnings]
    if trial.as_routine:
        remarks.append("installed and called as a routine")
    if ran.expected_from == FROM_SOURCE:
        remarks.append(f"expected rows from {FROM_SOURCE}")
    return replace(
        ran,
        status=Status.PASS,
        message="; ".join(remarks),
        warnings=warnings,
        broken_assumptions=tuple(assumption.name for assumption in broken),
    )


def _breach(assumption: Assumption) -> str:
    return f'the data breaks the assumption "{assumption.name}" ({assumption.text.rstrip(".")})'


def _allowing_known(trial: Trial, result: Result) -> Result:
    for known in trial.case.known:
        if (known.query, known.target) != (trial.subject.name, result.target):
            continue
        if result.status is Status.PASS:
            message = f"no longer differs, so remove it from `known` in case.toml: {known.reason}"
            return replace(result, status=Status.FAIL, message=message)
        return replace(result, status=Status.KNOWN, message=f"{known.reason}: {result.message}")
    return result
