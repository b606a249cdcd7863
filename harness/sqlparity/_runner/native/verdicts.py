"""Turns what a native query did into a status and a message."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlparity._core.errors import CannotRunError, EngineError, LimitError, SuiteError
from sqlparity._core.results import Result, Status
from sqlparity._core.words import clauses, counted
from sqlparity._runner.judging.caveats import NOTHING_COMPARED
from sqlparity._runner.judging.known import allowing_known_of
from sqlparity._runner.judging.verdicts import from_error, with_differences
from sqlparity._runner.native.comparing import Comparison, has_reference, has_table_files
from sqlparity._runner.native.databases import NativeOutcome
from sqlparity._runner.native.raising import advice_on, meets
from sqlparity._runner.native.recording import record
from sqlparity._runner.native.sending import Transcript
from sqlparity._runner.native.trials import NativeTrial, SetupError
from sqlparity._suite.scripts.queries import query_text

NOTHING_EXPECTED = (
    "no row and no change was compared: the query ran, but no reference, expected file or `raises`"
    " says what it should give"
)
_LEFT_OPEN = "a transaction was left open, and was undone before the tables were read"

PathToRecord = Callable[[str, Path | None], Path]


def judge_native(
    trial: NativeTrial, blank: Result, path_to_record: PathToRecord | None = None
) -> Result:
    """Fill in `blank`, which names the query, the case and the target."""
    started = time.perf_counter()
    try:
        refuse_routines(trial)
        if port := trial.query.handwritten.get(blank.target):
            raise SuiteError(f"is never run: the topic's source is {blank.target} already", port)
        blank = replace(blank, source_sql=query_text(trial.query))
        ran = replace(blank, evidence=trial.evidence)
        try:
            result = _judged(trial, ran, shared_outcome(trial, path_to_record))
        except (LimitError, SetupError) as error:
            result = from_error(ran, error)
    except Exception as error:
        result = from_error(blank, error)
    return replace(result, seconds=time.perf_counter() - started)


def refuse_routines(trial: NativeTrial) -> None:
    if trial.workspace.options.routines:
        raise CannotRunError(
            f"--routines runs the routines that we make, and {trial.topic.source} source has none"
        )


def shared_outcome(trial: NativeTrial, path_to_record: PathToRecord | None) -> NativeOutcome:
    """Run the query once for all targets, having first recorded it if the run does that."""
    return trial.memo.get("outcome", partial(_first_outcome, trial, path_to_record))


def _first_outcome(trial: NativeTrial, path_to_record: PathToRecord | None) -> NativeOutcome:
    workspace = trial.workspace
    if reference := trial.topic.reference:
        workspace.notes += workspace.references.notes(reference, trial.topic.query_names)
    if path_to_record and workspace.options.record and trial.query.name not in trial.case.raises:
        record(trial, f"{trial.topic.source}, {trial.evidence}", path_to_record)
    return trial.outcome(trial.has_ports or has_reference(trial) or has_table_files(trial))


def compared(trial: NativeTrial, outcome: NativeOutcome) -> Comparison:
    """Hold the outcome to the reference and the expected files, once for all targets."""

    def compare() -> Comparison:
        comparison = Comparison(trial, outcome)
        if not outcome.transcript.error:
            comparison.of_rows()
        comparison.of_tables()
        return comparison

    return trial.memo.get("comparison", compare)


def _judged(trial: NativeTrial, ran: Result, outcome: NativeOutcome) -> Result:
    transcript, name = outcome.transcript, trial.query.name
    results, error = transcript.gathered.results, transcript.error
    ran = replace(ran, printed=transcript.gathered.printed)
    if error and not meets(error, trial.case, name, ran.target):
        return allowing_known_of(trial.case, name, _failing(trial, ran, error), error)
    if outcome.faults:
        return from_error(ran, outcome.faults[0].as_error())
    if name in trial.case.raises and not error:
        message = "the case expects an error, but the query ran to its end"
        return allowing_known_of(
            trial.case, name, replace(ran, status=Status.FAIL, message=message)
        )
    comparison = compared(trial, outcome)
    if not (error or comparison.origins) and (unfinished := _unfinished(ran, transcript)):
        return allowing_known_of(trial.case, name, unfinished)
    ran = replace(
        ran,
        expected_from=" and ".join(comparison.origins),
        row_count=len(results[-1].rows) if results and not error else None,
        changed=None if results or error else transcript.changed,
        changed_tables=tuple(outcome.changed_tables),
    )
    if comparison.mismatches:
        result = with_differences(ran, comparison.mismatches)
        notes = [_LEFT_OPEN] if outcome.left_open else []
        result = replace(result, message="; ".join([result.message, *notes]))
        return allowing_known_of(trial.case, name, result)
    return allowing_known_of(trial.case, name, _passing(ran, outcome, comparison))


def _failing(trial: NativeTrial, ran: Result, error: EngineError) -> Result:
    result = from_error(ran, error)
    advice = advice_on(error, trial.case, trial.query.name, ran.target)
    given = {name.lower() for name in trial.params}
    free = (each.name for each in trial.read.free if each.name.lower() not in given)
    named = set(re.findall(r"@(\w+)", error.message.lower()))
    if name := next((each for each in free if each.lower() in named), ""):
        advice = f"if it is a parameter, give '{name}' a value under `params` in a case's case.toml"
    return replace(result, message=clauses(result.message, advice))


def _unfinished(ran: Result, transcript: Transcript) -> Result | None:
    """A query with nothing to hold it to passes only if all of it has run."""
    unsent = (CannotRunError(note.message, note.location) for note in transcript.unsent)
    if not (cause := transcript.unexcused or next(unsent, None)):
        return None
    result = from_error(ran, cause)
    reason = "the script went on, but no reference or expected file says that its outcome is right"
    return replace(result, message=clauses(result.message, reason))


def _passing(ran: Result, outcome: NativeOutcome, comparison: Comparison) -> Result:
    transcript, warnings, remarks = outcome.transcript, list(comparison.warnings), []
    if transcript.error:
        remarks.append(f"raised, as the case expects: {transcript.error}")
    elif not (comparison.origins or comparison.trial.has_ports):
        warnings.append(NOTHING_EXPECTED)
        remarks.append(f"it gave {counted(len(transcript.gathered.results), 'set')} of rows")
    elif not (comparison.rows_compared or outcome.is_exercised):
        warnings.append(NOTHING_COMPARED)
    elif not comparison.origins:
        remarks.append("it ran, and its outcome is the one that its ports are held to")
    warnings += [
        *map(str, (*outcome.invalid, *transcript.passed_over, *transcript.unsent)),
        *[_LEFT_OPEN] * outcome.left_open,
    ]
    return replace(
        ran,
        status=Status.PASS,
        message=clauses(*(f"warning: {warning}" for warning in warnings), *remarks),
        warnings=tuple(warnings),
        raised=str(transcript.error or ""),
        exercised=None if transcript.error else int(outcome.is_exercised),
    )
