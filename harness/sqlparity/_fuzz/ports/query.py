"""Fuzzing a query whose source is T-SQL or Oracle."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime, time
from pathlib import Path

from sqlparity._core.errors import ConnectionLostError, Note
from sqlparity._core.results import Result, Status
from sqlparity._core.tables import Column
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Value
from sqlparity._fuzz.findings import Observation
from sqlparity._fuzz.inputs import LARGEST_CROWD, Input, Phase, topic_inputs
from sqlparity._fuzz.pools import fitting_to
from sqlparity._fuzz.ports import code
from sqlparity._fuzz.ports.inputs import PortInputs
from sqlparity._fuzz.ports.outcomes import observed
from sqlparity._fuzz.ports.source import Source
from sqlparity._fuzz.ports.trials import DrawnTrial
from sqlparity._runner.compiling.library import require_usable
from sqlparity._runner.planning.checks import Check
from sqlparity._runner.ports.trials import PortTrial
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.cases import read_case
from sqlparity._suite.model import ParameterSet
from sqlparity._suite.native.scripts import read_schema
from sqlparity._suite.parameters import parameter_sets, resolve
from sqlparity._suite.scripts.reading import read_sql
from sqlparity._syntax.clients.registry import as_sent

# The rows that the schema brings are read and compared for each input, so many get fewer inputs.
_MOST_ROWS_READ = 100_000
# So does a long schema that must be made again for each.
_MOST_CHARACTERS_RUN = 1_000_000
_FEWEST_INPUTS = 20
_PORT_ROUTINE = re.compile(r"\b(?:FUNCTION|PROCEDURE|VIEW)\s+(?:\w+\.)?(\w+)", re.IGNORECASE)
_UNREPEATED = "a generated input differed, but as a case it does not; this was the difference: {}"


class PortedQuery:
    """The source's database is kept for the topic's next query."""

    # Nearly any schema may, in a default or a trigger.
    reads_clock = True

    def __init__(self, check: Check, workspace: Workspace) -> None:
        require_usable(topic := check.topic)
        self._check, self._workspace = check, workspace
        native = check.native_trial(workspace)
        calls = native.script.calls
        key = (Source, topic.folder, topic.schema, check.settings)
        source = workspace.session_of(topic.source).kept.get(
            key, lambda: Source(native.new_database, read_schema(topic), native.limits)
        )
        self._code = code.with_built_sql(source.reach.of(calls).code, topic.source)
        self.writes = any(map(source.reach.may_write, calls))
        self.limits = [limit for limit in code.limits_in(self._code) if limit >= LARGEST_CROWD]
        self._inputs = PortInputs(
            source,
            native.read,
            self._code,
            list(self._ports()),
            self.writes,
            self._is_held,
        )
        own = [token for call in calls for token in source.reach.code_of(call.text)]
        spoils = self.writes and code.changes_more_than_rows(own, self._code)
        given = {each.name: getattr(native, each.name) for each in fields(native)}
        self._trial = DrawnTrial(**given, source=source, spoils=spoils)
        self._trial = self._with({n: each.simplest for n, each in self._inputs.parameters.items()})
        self._columns: list[tuple[str, str, Column]] = []

    def prepared(self, blank: Result) -> Result:
        trial = self._trial
        if blank.target is trial.topic.source:
            return blank
        ported = PortTrial(trial, blank.target)
        port = ported.port(trial.source.brought).compiled
        for match in ported.copy(trial.source.brought).matches:
            names = match.source.column_names
            self._columns += [(match.source.name, names[n], c) for n, c in match.columns.items()]
        return replace(blank, emitted_sql=port.text, rules=port.rules)

    def phases(self, budget: int) -> Sequence[Phase]:
        trial, source = self._trial, self._trial.source
        names = source.stored if self.writes else self._inputs.makers
        rows = sum(len(source.brought.rows_of(source.stored[name])) for name in names)
        characters = sum(len(call.text) for call in source.schema.calls) if trial.spoils else 0
        cost = max(rows / _MOST_ROWS_READ, characters / _MOST_CHARACTERS_RUN)
        if budget * cost > 1 and budget > _FEWEST_INPUTS:
            budget = max(_FEWEST_INPUTS, int(1 / cost))
            remark = f"{trial.query.id} got at most {budget} inputs, as its schema is large"
            self._workspace.notes.append(Note(remark))
        if path := trial.topic.generator:
            tables = [source.stored[n] for n in source.tables.in_order_of_loading(source.stored)]
            if own := topic_inputs(path, trial.query.name, tables, self._resolved, budget):
                return own
        return self._inputs.phases(budget)

    def observe(self, drawn: Input, blank: Result) -> Observation:
        trial = replace(self._with(drawn.params), tables=drawn.tables)
        try:
            return observed(trial, replace(blank, params=drawn.params))
        except ConnectionLostError:
            self._workspace.session_of(trial.topic.source).close()
            raise

    def as_saved(self, found: Observation, folder: Path) -> Result:
        """Run the case from its files on a new database, so that `run` is known to fail it."""
        case = read_case(folder, self._check.topic)
        parameters = self._trial.read.parameters(case)
        [params] = parameter_sets(case, self._check.query.name, parameters)
        check = replace(self._check, case=case, params=params)
        result = check.result(self._workspace, found.result.target)
        if result.status is Status.PASS:
            message = _UNREPEATED.format(found.result.message)
            return replace(found.result, status=Status.NOT_RUN, message=message)
        return result

    def _with(self, params: Mapping[str, Value]) -> DrawnTrial:
        case = replace(self._trial.case, params=(ParameterSet(params),))
        return replace(self._trial, case=case, params=params)

    def _resolved(self, given: ParameterSet) -> Mapping[str, Value]:
        case = replace(self._trial.case, params=(given,))
        return resolve(self._trial.read.parameters(case), given)

    def _is_held(self, table: str, column: Column, value: Value) -> bool:
        """Say whether the port's column takes a value as it is, as far as its type shows."""
        own = (c.type for *names, c in self._columns if names == [table, column.name])
        is_day = isinstance(value, datetime) and value == datetime.combine(value, time())
        forms = [value, *[str(value)[:10]] * is_day]
        return all(fitting_to(forms, each) for each in own)

    def _ports(self) -> Iterator[str]:
        """Yield the hand-written PostgreSQL, and the routines and views that it names."""
        if not (path := self._check.query.handwritten.get(SOURCE)):
            return
        yield (text := read_sql(path))
        named = set(re.findall(r"\w+", text.lower()))
        for script in map(read_sql, self._check.topic.port_schema):
            for piece in as_sent(script, SOURCE):
                if (found := _PORT_ROUTINE.search(piece.text)) and found[1].lower() in named:
                    yield re.sub(r"\$\w*\$", " ", piece.text)
