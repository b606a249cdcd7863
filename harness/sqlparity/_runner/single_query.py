"""Finds one query of a suite and fetches its rows, comparing nothing."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from sqlparity._compare.rows import compare_width, normalise_rows
from sqlparity._core.errors import EngineError, Note, SuiteError, UsageError, did_you_mean
from sqlparity._core.scripts import Parameter
from sqlparity._core.sessions import ResultSet, ServerInfo
from sqlparity._core.shapes import ResultColumn
from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._runner.compiling.library import Library, require_usable
from sqlparity._runner.native.comparing import typed_columns
from sqlparity._runner.native.trials import NativeTrial
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.checks import Check
from sqlparity._runner.workers.engines import started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.cases import read_case
from sqlparity._suite.discovery import EMPTY_CASE
from sqlparity._suite.model import Case, ParameterSet, Query, Suite, Topic
from sqlparity._suite.native.queries import read_native_query
from sqlparity._suite.parameters import resolve


@dataclass(frozen=True)
class Answer:
    """The last set of rows in the source's types, if there is one, and what gave it."""

    columns: tuple[ResultColumn, ...]
    rows: list[Row]
    server: ServerInfo
    notes: tuple[Note, ...]
    changed: int | None = None
    printed: tuple[str, ...] = ()


def find_query(suite: Suite, query_id: str) -> tuple[Topic, Query]:
    """Look up `TOPIC/NAME`."""
    queries = {query.id: (topic, query) for topic in suite.topics for query in topic.queries}
    if query_id not in queries:
        advice = did_you_mean(query_id, queries) or "; `sqlparity query` lists them"
        raise UsageError(f"there is no query '{query_id}' in {suite.root}{advice}")
    return queries[query_id]


def find_case(topic: Topic, name: str | None, folder: Path | None) -> Case:
    """Return the topic's case `name`, or the one in `folder`, or else one with no rows."""
    if name and folder:
        raise UsageError("give --case or --data, not both")
    cases = {case.name: case for case in topic.cases}
    if name and name not in cases:
        advice = did_you_mean(name, cases) or f"; choose from {', '.join(cases)}"
        raise UsageError(f"{topic.name} has no case '{name}'{advice}")
    case = cases[name] if name else read_case(folder, topic) if folder else Case(EMPTY_CASE)
    if case.problem:
        raise SuiteError(case.problem.message, case.problem.location)
    return case


def check_with(
    suite: Suite, topic: Topic, query: Query, case: Case, given: Mapping[str, object]
) -> Check:
    """Pair a query with a case. Parameters that are not given come from the case's first set."""
    first = next(iter(case.params_of(query.name)), ParameterSet())
    if topic.is_native:
        require_usable(topic)
        # The case's values give their types to those that take their place.
        case = replace(case, params_for={query.name: (first, ParameterSet(given))})
        parameters: Sequence[Parameter] = read_native_query(topic, query).parameters(case)
    else:
        with closing(Library()) as library:
            schema = library.schema(topic, suite.settings.for_ports)
            parameters = library.program(query, schema).script.parameters
    declared = {parameter.name for parameter in parameters}
    values = {name: value for name, value in first.values.items() if name in declared}
    params = resolve(parameters, ParameterSet({**values, **given}))
    return Check(suite.root, suite.settings.for_ports, topic, query, case, params)


def fetch(check: Check, options: RunOptions) -> Answer:
    """Run a check's query on the one engine of `options`."""
    (spec,) = options.specs()
    with (
        started_engines(options, for_one_run=True) as engines,
        closing(Workspace(engines, options)) as workspace,
    ):
        if check.topic.is_native:
            native = check.native_trial(workspace)
            is_own = spec.target is check.topic.source
            return _fetch_native(native) if is_own else _fetch_port(native, spec.target)
        trial = check.trial(workspace)
        trial.prepare(spec.target)
        outcome = trial.outcome_on(spec.target, with_tables=False)
        result = outcome.last
        columns = trial.shape.columns
        if difference := compare_width(len(result.columns), trial.shape):
            raise EngineError(difference.summary, check.blank(spec.target).location)
        notes = [
            Note(f'[{spec.target}] assumption "{a.name}": {a.text}', a.location)
            for a in trial.compiled(spec.target).assumptions
        ]
        server = workspace.sessions[spec.target].connect().info
        rows, notes = normalise_rows(result.rows, columns), [*workspace.notes, *notes]
        return Answer(columns, rows, server, tuple(notes), outcome.changed, outcome.printed)


def _fetch_port(native: NativeTrial, target: Target) -> Answer:
    """Run a port on a copy of the source's rows. The source says where its sequences stand."""
    from sqlparity._runner.ports.original import Original
    from sqlparity._runner.ports.trials import PortTrial

    trial, original = PortTrial(native, target), Original(native, native.outcome(with_tables=True))
    ran = trial.comparison(original)
    given = ran.outcome.given.unless_raised()
    last = [ResultSet((), []), *ran.results][-1]
    columns = tuple(typed_columns(native, last))
    notes = (*native.workspace.notes, *(Note(flaw.message) for flaw in ran.copy.flaws))
    server = native.workspace.sessions[target].connect().info
    rows, changed = normalise_rows(last.rows, columns), None if columns else given.changed
    return Answer(columns, rows, server, notes, changed, given.printed)


def _fetch_native(trial: NativeTrial) -> Answer:
    transcript, workspace = trial.outcome().transcript, trial.workspace
    if transcript.error:
        raise transcript.error
    last = transcript.last_rows()
    columns = tuple(typed_columns(trial, last)) if last else ()
    rows = normalise_rows(last.rows, columns) if last else []
    server = workspace.sessions[trial.topic.source].connect().info
    notes, changed = (*workspace.notes, *transcript.passed_over), transcript.changed
    printed = transcript.gathered.printed
    return Answer(columns, rows, server, notes, None if last else changed, printed)
