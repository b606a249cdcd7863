"""Turns what a port did, beside what its source did, into a status and a message."""

import re
import shlex
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from sqlparity._core import errors
from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import CannotRunError, EngineError, Note, SqlParityError
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import Evidence
from sqlparity._core.words import clauses
from sqlparity._runner.judging import causes, caveats
from sqlparity._runner.judging.known import allowing_known_of
from sqlparity._runner.judging.verdicts import from_error, with_differences
from sqlparity._runner.memo import attempt
from sqlparity._runner.native import verdicts as of_source
from sqlparity._runner.native.raising import advice_on, is_of_the_data
from sqlparity._runner.native.trials import NativeTrial, SetupError
from sqlparity._runner.ports.comparing import PortComparison
from sqlparity._runner.ports.copying import Flaw
from sqlparity._runner.ports.matching import bare_name
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.traps import traps_behind
from sqlparity._runner.ports.trials import PortTrial
from sqlparity._suite.names import loosely
from sqlparity._suite.scripts.queries import query_text
from sqlparity._translator.breaches import is_broken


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
            result = _Judge(trial, original).verdict(blank)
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


@dataclass(frozen=True)
class _Judge:
    trial: PortTrial
    original: Original

    def verdict(self, blank: Result) -> Result:
        native, error = self.trial.native, None
        session = native.workspace.sessions[blank.target].connect(native.settings)
        stated = of_source.compared(native, self.original.outcome)
        origins = [*stated.origins, f"the source on {native.topic.source} ({native.evidence})"]
        ran = replace(
            blank,
            evidence=session.info.evidence,
            expected_from=" and ".join(origins),
            simulated_source=native.topic.source if native.evidence is Evidence.SIMULATED else None,
        )
        try:
            result, error = self._judged(ran)
        except errors.LimitError as stopped:
            return from_error(ran, stopped)
        except EngineError as fault:
            result, error = self._explained(from_error(ran, fault), fault), fault
        if result.status is Status.NOT_RUN or self._lacks_raises:
            return result
        return allowing_known_of(native.case, native.query.name, result, error)

    @property
    def _lacks_raises(self) -> bool:
        native = self.trial.native
        return bool(self._raised) and native.query.name not in native.case.raises

    @property
    def _raised(self) -> EngineError | None:
        return self.original.outcome.transcript.error

    def _judged(self, ran: Result) -> tuple[Result, EngineError | None]:
        original, trial, native = self.original, self.trial, self.trial.native
        before = original.outcome.before
        if unknown := next((f for f in self._flaws if isinstance(f.error, CannotRunError)), None):
            raise CannotRunError(unknown.message)
        outcome = trial.outcome(original)
        stated, error = of_source.compared(native, original.outcome), outcome.given.error
        comparison = PortComparison(
            original, trial.port(before), trial.copy(before), outcome, stated.unmet
        )
        ran = replace(
            ran, printed=outcome.given.printed, changed_tables=(*comparison.changed_tables,)
        )
        if unmatched := self._unmatched_errors(ran, error):
            return self._explained(unmatched, error), error
        if error:
            comparison.of_what_is_left()
        else:
            comparison.of_all()
            results = comparison.results
            count = len(results[-1].rows) if results else None
            ran = replace(ran, row_count=count, changed=None if results else outcome.given.changed)
        # Such as a set of rows that a file expects and the source does not give.
        of_form = stated.mismatches if not stated.unmet else []
        if found := [*comparison.mismatches, *of_form]:
            result = with_differences(ran, found)
            return self._explained(
                replace(result, message=clauses(result.message, *_hints(comparison)))
            ), None
        if self._flaws:
            message = "the outcomes agree, but not from the same rows"
            return self._explained(replace(ran, status=Status.FAIL, message=message)), None
        return self._passing(ran, comparison), None

    def _unmatched_errors(self, ran: Result, error: EngineError | None) -> Result | None:
        native, raised = self.trial.native, self._raised
        failing, name = replace(ran, status=Status.FAIL), native.query.name
        if error and not raised:
            message = f"the port raises, and the source does not: {error}"
            return replace(failing, message=message, location=error.location or ran.location)
        if raised and not error:
            return replace(failing, message=f"the source raises, and the port does not: {raised}")
        if raised and (advice := advice_on(raised, native.case, name, native.topic.source)):
            message = clauses(f"both raise, the source with {raised}", advice)
            return replace(ran, status=Status.ERROR, message=message)
        if not raised and name in native.case.raises:
            return replace(failing, message="the case expects an error, but neither side raises")
        return None

    @cached_property
    def _flaws(self) -> list[Flaw]:
        """Those of the copy that could matter to this query. The others are notes."""
        before, mattering = self.original.outcome.before, []
        named = set(map(loosely, re.findall(r"\w+", self.trial.port(before).compiled.text)))
        for flaw in self.trial.copy(before).flaws:
            table, own = flaw.match.source, flaw.match.port
            is_read = own and not flaw.column and loosely(own.name.rpartition(".")[2]) in named
            if is_read or self.original.uses(table, flaw.column):
                mattering.append(flaw)
            else:
                self.trial.native.workspace.notes.append(
                    Note(f"[{self.trial.target}] {flaw.message}")
                )
        return mattering

    def _explained(self, result: Result, error: EngineError | None = None) -> Result:
        """Add what may be behind a failure: flaws of the copy, and broken assumptions."""
        broken, flaws = self._broken_by_source(), list[Flaw]()
        # The verdict is a failure already, and must not be lost to trouble in explaining it.
        with suppress(SqlParityError):
            flaws = self._flaws
            if step := self.trial.of_compiler(self.original.outcome.before):
                if error or self._raised:
                    broken += causes.causes_of_error(step, result.target, error)
                else:
                    broken += causes.causes_of_differences(step, result.target, result.differences)
        first, *others = (*result.differences, *filter(None, (f.difference for f in flaws))) or (
            None,
        )
        said = (*(flaw.message for flaw in flaws), *map(caveats.describe_breach, broken))
        return replace(
            result,
            message=clauses(result.message, *dict.fromkeys(said)),
            difference=first,
            more_differences=tuple(filter(None, others)),
            broken_assumptions=tuple(dict.fromkeys(each.name for each in broken)),
        )

    def _broken_by_source(self) -> list[Assumption]:
        original, before = self.original, self.original.outcome.before
        broken: dict[str, Assumption] = {}
        for each in self.trial.port(before).assumptions:
            columns = {(loosely(table.rpartition(".")[2]), loosely(c)) for table, c in each.columns}
            stored = (
                value
                for table in before.tables
                for index, column in enumerate(table.columns)
                if (loosely(bare_name(table)), loosely(column.name)) in columns
                for value in original.values_of(table, index)
            )
            values = chain(stored, map(original.trial.params.get, each.parameters))
            if is_broken(each, values) or (self._raised and each.is_broken_by(self._raised)):
                broken.setdefault(each.name, each)
        return list(broken.values())

    def _passing(self, ran: Result, comparison: PortComparison) -> Result:
        original, broken = self.original, self._broken_by_source()
        with suppress(SqlParityError):
            if step := self.trial.of_compiler(original.outcome.before):
                broken += caveats.broken_assumptions(step, ran.target)
        breaches = (f"the outcomes agree, but {caveats.describe_breach(a)}" for a in broken)
        warnings = [*breaches, *comparison.warnings, *map(str, original.outcome.invalid)]
        error, is_exercised = comparison.outcome.given.error, original.outcome.is_exercised
        if not (error or is_exercised):
            warnings.append(caveats.NOTHING_COMPARED)
        if comparison.unmet:
            warnings.append(f"the source itself differs from {comparison.unmet[0].origin}")
        if not error and comparison.is_sorted_by_luck:
            warnings.append("the port has no outer ORDER BY, so its rows are in order only by luck")
        remark = (
            f"raised, as the source does: {error}" if error else f"agrees with {ran.expected_from}"
        )
        return replace(
            ran,
            status=Status.PASS,
            message=clauses(*(f"warning: {each}" for each in dict.fromkeys(warnings)), remark),
            warnings=tuple(dict.fromkeys(warnings)),
            broken_assumptions=tuple(dict.fromkeys(each.name for each in broken)),
            raised=str(error or ""),
            exercised=None if error else int(is_exercised),
        )


def _hints(comparison: PortComparison) -> list[str]:
    original = comparison.original
    traps = (t for part, found in comparison.differing for t in traps_behind(original, part, found))
    hints = list(dict.fromkeys(traps))
    if not hints and any(part.may_be_of_ties for part, _ in comparison.differing):
        hints.append("rows that tie may be the cause, as not all sort keys are in the result")
    return hints
