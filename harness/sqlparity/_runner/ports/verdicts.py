"""Turns what a port did, beside what its source did, into a status and a message."""

import shlex
import time
from collections.abc import Sequence
from dataclasses import replace

from sqlparity._core import errors
from sqlparity._core.errors import CannotRunError, EngineError, SqlParityError
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import Evidence
from sqlparity._core.words import clauses
from sqlparity._runner.judging.caveats import NOTHING_COMPARED, describe_breach
from sqlparity._runner.judging.differences import Mismatch
from sqlparity._runner.judging.known import allowing_known_of
from sqlparity._runner.judging.verdicts import from_error, with_differences
from sqlparity._runner.memo import attempt
from sqlparity._runner.native import verdicts as of_source
from sqlparity._runner.native.raising import advice_on, is_of_the_data
from sqlparity._runner.native.trials import NativeTrial, SetupError
from sqlparity._runner.ports.causes import Causes
from sqlparity._runner.ports.comparing import PortComparison
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.trials import PortTrial
from sqlparity._suite.model import NamedError
from sqlparity._suite.names import loosely
from sqlparity._suite.scripts.queries import query_text

_LACKS_TEXT = "the port's error lacks the text that `raises` names"


class SourceFailsError(SqlParityError):
    """The source has no outcome to hold a port to."""


def judge_port(
    native: NativeTrial, blank: Result, path_to_record: of_source.PathToRecord | None = None
) -> Result:
    """Fill in `blank`, which names the query, the case and the target."""
    started, trial = time.perf_counter(), PortTrial(native, blank.target)
    try:
        of_source.refuse_routines(native)
        blank = replace(
            blank, source_sql=query_text(native.query), repeat_command=_repeating(native, blank)
        )
        original = attempt(
            lambda: native.memo.get("original", lambda: _original(native, path_to_record))
        )
        try:
            port = trial.port(original.outcome.before if isinstance(original, Original) else None)
        except errors.InvalidSqlError:
            raise
        except errors.RefusalError as refusal:
            result = allowing_known_of(native.case, native.query.name, from_error(blank, refusal))
        else:
            blank = replace(blank, emitted_sql=port.compiled.text, rules=port.compiled.rules)
            if isinstance(original, SqlParityError):
                raise original
            result = _verdict(trial, original, blank)
    except Exception as error:
        result = from_error(blank, error)
    return replace(result, seconds=time.perf_counter() - started)


def _repeating(native: NativeTrial, blank: Result) -> str:
    """A port is held to the same engine again."""
    specs = native.workspace.options.specs()
    own = (spec for spec in specs if spec.target is native.topic.source and not spec.is_bare)
    return blank.repeat_command + "".join(f" --engine {shlex.quote(str(spec))}" for spec in own)


def _original(native: NativeTrial, path_to_record: of_source.PathToRecord | None) -> Original:
    """Run the source, and raise unless all of it has run, or its data has made it raise."""
    source, said = native.topic.source, f"the source did not run on {native.topic.source}"
    try:
        outcome = of_source.shared_outcome(native, path_to_record)
        transcript, error = outcome.transcript, outcome.transcript.error
        if error and not is_of_the_data(error, source):
            raise error
        if cause := transcript.unexcused or next((f.as_error() for f in outcome.faults), None):
            raise cause
        if transcript.unsent:
            raise CannotRunError(transcript.unsent[0].message, transcript.unsent[0].location)
        transcript.last_rows()
    except CannotRunError as error:
        raise CannotRunError(f"{said}, so no port is proved: {error}") from None
    except (EngineError, SetupError) as error:
        raise SourceFailsError(f"the source itself fails on {source}: {error}") from None
    return Original(native, outcome)


def _verdict(trial: PortTrial, original: Original, blank: Result) -> Result:
    native, name = trial.native, trial.native.query.name
    session = native.workspace.sessions[blank.target].connect(native.settings)
    stated, causes = of_source.compared(native, original.outcome), Causes(trial, original)
    origins = [*stated.origins, original.description]
    ran = replace(
        blank,
        evidence=session.info.evidence,
        expected_from=" and ".join(origins),
        simulated_source=native.topic.source if native.evidence is Evidence.SIMULATED else None,
    )
    try:
        if unknown := [each for each in causes.flaws if isinstance(each.error, CannotRunError)]:
            raise CannotRunError(unknown[0].message)
        comparison = trial.comparison(original, stated.unmet)
    except errors.LimitError as stopped:
        return from_error(ran, stopped)
    except EngineError as fault:
        result = causes.naming(from_error(ran, fault), fault)
        return allowing_known_of(native.case, name, result, fault)
    given = comparison.outcome.given
    ran = replace(ran, printed=given.printed, changed_tables=tuple(comparison.changed_tables))
    # With nothing `unmet`, a file expects rows where the source gives no set of them.
    result = _unmatched_errors(comparison, ran) or _compared(
        comparison, ran, [] if stated.unmet else stated.mismatches
    )
    if result.status is Status.PASS:
        result = _passing(comparison, result, causes)
    else:
        result = causes.naming(result, given.error, comparison)
    # Nothing makes a case green that lacks its `raises`, not even `known`.
    is_excusable = name in native.case.raises or not original.error
    return allowing_known_of(native.case, name, result, given.error) if is_excusable else result


def _unmatched_errors(comparison: PortComparison, ran: Result) -> Result | None:
    native, raised = comparison.original.trial, comparison.original.error
    error, name = comparison.outcome.given.error, native.query.name
    failing = replace(ran, status=Status.FAIL)
    if error and not raised:
        message = f"the port raises, and the source does not: {error}"
        return replace(failing, message=message, location=error.location or ran.location)
    if raised and not error:
        return replace(failing, message=f"the source raises, and the port does not: {raised}")
    if raised and (advice := advice_on(raised, native.case, name, native.topic.source)):
        message = clauses(f"both raise, the source with {raised}", advice)
        return replace(ran, status=Status.ERROR, message=message)
    # A vendor words its own errors, but a program's text is the port's to keep.
    text = _missing_text(native, error)
    if text and any(text in each for each in comparison.original.reached.strings):
        return replace(failing, message=f"{_LACKS_TEXT}, '{text}': {error}")
    if not raised and name in native.case.raises:
        return replace(failing, message="the case expects an error, but neither side raises")
    return None


def _missing_text(native: NativeTrial, error: EngineError | None) -> str:
    text = native.case.named_errors.get(native.query.name, NamedError()).message
    return text if error and text not in error.message else ""


def _compared(comparison: PortComparison, ran: Result, more: Sequence[Mismatch]) -> Result:
    if comparison.original.error:
        comparison.of_what_is_left()
    else:
        comparison.of_all()
        count = len(comparison.results[-1].rows) if comparison.results else None
        changed = comparison.outcome.given.changed if count is None else None
        ran = replace(ran, row_count=count, changed=changed)
    found = [*comparison.mismatches, *more]
    return with_differences(ran, found) if found else replace(ran, status=Status.PASS)


def _passing(comparison: PortComparison, ran: Result, causes: Causes) -> Result:
    if causes.flaws:
        message = "the outcomes agree, but not from the same rows"
        return causes.naming(replace(ran, status=Status.FAIL, message=message))
    source, error = comparison.original.outcome, comparison.outcome.given.error
    broken = causes.broken_assumptions()
    found = [f"the outcomes agree, but {describe_breach(each)}" for each in broken]
    found += [
        f"the hand-written schema has no '{name}', so our translation of that was used"
        for name in causes.trial.added_objects
        if loosely(name.rpartition(".")[2]) in comparison.original.reached.names
    ]
    found += [*comparison.warnings, *map(str, source.invalid)]
    found += [f"the source itself differs from {each.origin}" for each in comparison.unmet]
    if not (error or comparison.is_exercised):
        found.append(NOTHING_COMPARED)
    if text := _missing_text(comparison.original.trial, error):
        found.append(f"{_LACKS_TEXT}, '{text}'")
    if not error and comparison.is_sorted_by_luck:
        found.append("the port has no outer ORDER BY, so its rows are in order only by luck")
    warnings, agreement = tuple(dict.fromkeys(found)), f"agrees with {ran.expected_from}"
    return replace(
        ran,
        message=clauses(*(f"warning: {each}" for each in warnings), agreement),
        warnings=warnings,
        broken_assumptions=tuple(each.name for each in broken),
        raised=str(error or ""),
        exercised=None if error else int(source.is_exercised),
    )
