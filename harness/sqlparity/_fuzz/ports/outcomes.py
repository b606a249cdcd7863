"""Tells a port's real difference from the inputs that prove nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from sqlparity._core.errors import EngineError, NotModelledError, SqlParityError
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import Target
from sqlparity._fuzz.findings import Kind, Observation, effect_on
from sqlparity._fuzz.inputs import Input
from sqlparity._fuzz.ports.trials import DrawnTrial, has_several_answers
from sqlparity._runner.judging.caveats import NOTHING_COMPARED
from sqlparity._runner.judging.verdicts import from_error
from sqlparity._runner.native.databases import NativeOutcome
from sqlparity._runner.native.raising import is_of_the_data
from sqlparity._runner.ports.copying import Flaw
from sqlparity._runner.ports.trials import PortTrial
from sqlparity._suite.model import TableRows

# Warnings that speak of one input, and not of the query.
_OF_AN_INPUT = ("the outcomes agree, but", "several right answers")
_UNPROVED = "those were left out, and a case that has one would fail"


def observed(trial: DrawnTrial, blank: Result) -> Observation:
    """Judge an input. Rows that the port's tables do not take are noted, and left out."""
    seen, flaws = _observed(trial, blank)
    if not flaws:
        return seen
    tables = _held_rows(trial, seen.drawn.tables, blank.target, flaws)
    if tables == seen.drawn.tables:
        return seen
    again, _ = _observed(replace(trial, tables=tables), blank)
    if again.kind is Kind.AGREES and not again.is_exercised:
        again = replace(seen, kind=Kind.NOT_HELD)
    notes, caveats = [], list(again.caveats)
    for flaw in flaws:
        table = flaw.match.source.name
        said = trial.source.flaws.setdefault((blank.target, table, flaw.column), flaw.message)
        notes.append(f"[{blank.target}] on rows that {trial.topic.name}'s schema takes, {said}")
        place = f"'{flaw.column}' of '{table}'" if flaw.column else f"'{table}'"
        caveats.append(f"the port's {place} does not hold all generated rows; {_UNPROVED}")
    return replace(again, notes=notes, caveats=caveats)


def _observed(trial: DrawnTrial, blank: Result) -> tuple[Observation, list[Flaw]]:
    """Also return the flaws of the copy that a failure names."""
    drawn = Input(tuple(trial.tables), trial.params)
    try:
        drawn = replace(drawn, tables=trial.source.hold(trial.tables))
        outcome = trial.outcome()
        if unreadable := trial.source.unreadable():
            raise unreadable
    except NotModelledError as unknown:
        return Observation(drawn, Kind.NOT_MODELLED, from_error(blank, unknown)), []
    except EngineError as stopped:
        return Observation(drawn, Kind.SOURCE_STOPS, from_error(blank, stopped)), []
    error, transcript = outcome.transcript.error, outcome.transcript
    # On a loop in a hierarchy, most ports would run until they were stopped.
    if error and error.code in trial.source.tables.dialect.loops:
        return Observation(drawn, Kind.SOURCE_STOPS, from_error(blank, error)), []
    result, flaws = trial.judged(outcome, blank), list[Flaw]()
    if result.status is Status.PASS:
        kind = Kind.BOTH_RAISE if error else Kind.AGREES
    elif transcript.unexcused or (error and not is_of_the_data(error, trial.topic.source)):
        kind = Kind.SOURCE_STOPS
    elif result.status is Status.NOT_RUN:
        kind = Kind.NOT_RUN
    elif blank.target is trial.topic.source:
        kind = Kind.DIFFERS
    else:
        with suppress(SqlParityError):
            found = PortTrial(trial, blank.target).copy(outcome.before).flaws
            flaws = [flaw for flaw in found if flaw.message in result.message]
        kind = (
            Kind.DIFFERS
            if flaws
            else _of_failure(replace(trial, tables=drawn.tables), outcome, result)
        )
    return Observation(
        drawn,
        kind,
        result,
        source_error=error.coded_message if error else "",
        is_exercised=outcome.is_exercised and not error,
        answer=repr([each.rows for each in transcript.gathered.results]),
        effects=[] if error else _effects(outcome),
        has_null=any(value is None for value in trial.params.values()),
        broken=result.broken_assumptions,
        caveats=list(filter(_is_of_the_query, result.warnings)),
    ), flaws


def _is_of_the_query(warning: str) -> bool:
    return warning != NOTHING_COMPARED and not any(part in warning for part in _OF_AN_INPUT)


def _of_failure(trial: DrawnTrial, outcome: NativeOutcome, result: Result) -> Kind:
    if result.broken_assumptions:
        port = PortTrial(trial, result.target).port(outcome.before)
        made = chain(port.assumptions, port.compiled.assumptions)
        if set(result.broken_assumptions) - {each.name for each in made if each.broken_by_source}:
            return Kind.BREAKS_ASSUMPTION
    with suppress(EngineError, NotModelledError):
        if has_several_answers(trial, outcome, result):
            return Kind.SEVERAL_ANSWERS
    return Kind.DIFFERS


def _effects(outcome: NativeOutcome) -> list[str]:
    before, after = outcome.before, outcome.after
    changed = set(outcome.changed_tables).intersection(before.read)
    tables = (table for table in after.tables if table.name in changed)
    return [effect_on(t.name, len(after.rows_of(t)) - len(before.rows_of(t))) for t in tables]


def _held_rows(
    trial: DrawnTrial, tables: Sequence[TableRows], target: Target, flaws: Sequence[Flaw]
) -> tuple[TableRows, ...]:
    """Offer the rows of each flawed table one by one, and keep those that leave it sound."""
    flawed = {(flaw.match.source.name, flaw.column) for flaw in flaws}
    kept: tuple[TableRows, ...] = ()
    for table in tables:
        is_flawed = any(name == table.table for name, _ in flawed)
        own = replace(table, rows=[]) if is_flawed else table
        for row in table.rows if is_flawed else ():
            trial.source.hold([*kept, more := replace(own, rows=[*own.rows, row])])
            found = PortTrial(trial, target).copy(trial.source.held).flaws
            if flawed.isdisjoint((each.match.source.name, each.column) for each in found):
                own = more
        kept += (own,)
    return trial.source.hold(kept)
