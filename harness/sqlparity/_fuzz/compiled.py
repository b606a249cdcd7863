"""Fuzzing a query whose source is PostgreSQL."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlparity._core.results import Result
from sqlparity._fuzz.excuses import broken_by_the_input
from sqlparity._fuzz.findings import Kind, Observation, effect_on
from sqlparity._fuzz.inputs import Input, Phase, inputs_for
from sqlparity._fuzz.outcomes import outcome_of
from sqlparity._runner.judging.caveats import NOTHING_COMPARED, describe_breach
from sqlparity._runner.judging.trials import Trial
from sqlparity._runner.judging.variation import may_vary
from sqlparity._runner.memo import Latest
from sqlparity._runner.planning.checks import Check
from sqlparity._runner.workers.workspace import Workspace


class CompiledQuery:
    """Each input takes the place of the rows and parameters of one trial."""

    def __init__(self, check: Check, workspace: Workspace) -> None:
        trial = check.trial(workspace)
        if trial.dataset.schema.outline.inserts_rows:
            # Or else the schema would be made again for each input.
            trial = replace(trial, dataset=workspace.copy_of(trial.dataset, check.case))
        self._trial, self._generator = trial, check.topic.generator
        self._latest_dataset = Latest()

    @property
    def writes(self) -> bool:
        return self._trial.subject.program.outline.writes

    @property
    def limits(self) -> Sequence[int]:
        return self._trial.subject.program.aims.limits

    @property
    def reads_clock(self) -> bool:
        return may_vary(self._trial.dataset, self._trial.subject.program)

    def prepared(self, blank: Result) -> Result:
        port = self._trial.prepare(blank.target)
        return replace(blank, emitted_sql=port.text, rules=port.rules)

    def phases(self, budget: int) -> Sequence[Phase]:
        return inputs_for(self._trial, self._generator, budget)

    def observe(self, drawn: Input, blank: Result) -> Observation:
        # The same rows need not be loaded again for other parameters.
        dataset = self._latest_dataset.get(
            repr(drawn.tables), lambda: replace(self._trial.dataset, tables=drawn.tables)
        )
        trial = replace(self._trial, dataset=dataset, params=drawn.params)
        seen = Observation(drawn, *outcome_of(trial, blank))
        if trial.is_exercised:
            source = trial.source_outcome()
            changed = ((name, source.tables[name]) for name in source.changed_tables)
            effects = [effect_on(name, len(t.after) - len(t.before)) for name, t in changed]
            seen = replace(seen, is_exercised=True, effects=effects)
        return _in_detail(seen, trial)

    def as_saved(self, found: Observation, folder: Path) -> Result:
        return found.result


def _in_detail(seen: Observation, trial: Trial) -> Observation:
    """Add what is wanted of an input of its kind."""
    result = seen.result
    if seen.kind in (Kind.BOTH_RAISE, Kind.DIFFERS) and (error := trial.source_error()):
        return replace(seen, source_error=error.coded_message)
    if seen.kind is Kind.BREAKS_ASSUMPTION:
        return replace(seen, broken=broken_by_the_input(trial, result))
    if seen.kind is Kind.NOT_HELD:
        notes = [
            f'generated rows that break the assumption "{name}" could not be loaded on'
            f" {result.target}, and were counted apart"
            for name in broken_by_the_input(trial, result)
        ]
        return replace(seen, notes=notes)
    if seen.kind is not Kind.AGREES:
        return seen
    required = (each for each in trial.subject.program.script.parameters if each.required)
    # These speak of one input, and not of the query.
    breaches = (each for each in trial.assumptions(result.target) if not each.broken_by_source)
    passing = (NOTHING_COMPARED, *map(describe_breach, breaches))
    return replace(
        seen,
        answer=repr(trial.as_written().rows),
        has_null=any(trial.params[each.name] is None for each in required),
        caveats=[warning for warning in result.warnings if not warning.endswith(passing)],
    )
