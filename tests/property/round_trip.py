"""Translates the ports of generated queries back, and compares them with what they came from.

Both run on PostgreSQL. A simulator is asked only whether a difference was already in the port.

python -m tests.property.round_trip --queries 5000 [--show OUTCOME]
"""

import argparse
import re
import sys
import traceback
from collections import Counter
from contextlib import closing
from itertools import groupby

from sqlparity._compiler.api import loadable
from sqlparity._core.errors import DataError, EngineError, Location, RefusalError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import SOURCE, Target
from sqlparity._runner.judging.blame import telling_data_errors
from sqlparity._runner.judging.trials import trial_of_text
from sqlparity._runner.memo import attempt
from sqlparity._runner.options import RunOptions
from sqlparity._runner.workers.engines import started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._syntax.clients.registry import CLIENTS
from sqlparity._translator.api import Translator
from sqlparity._translator.breaches import is_broken
from tests.property.compare import BLOCK, case
from tests.support import outcomes
from tests.support.outcomes import AGREES, ENGINE_ERROR, FAULTS, INTERNAL, NAMED, RAISES, SILENT

DIALECTS = (Target.TSQL, Target.ORACLE)
OPTIONS = RunOptions(engines=("tsql", "oracle"), timeout=20)
REFUSED = "refused"
NOT_PORTED = "has no port"
NAMED_BY_PORT = "the port names one"


def round_trips(numbers):
    """Yield (dialect, outcome, number, detail) for numbered queries. Each hundred share data."""
    with (
        started_engines(OPTIONS) as engines,
        closing(Workspace(engines, OPTIONS)) as workspace,
        closing(engines.source.open()) as session,
    ):
        for _, block in groupby(numbers, lambda number: number // BLOCK):
            trials = {number: trial_of_text(workspace, *case(number)) for number in block}
            for dialect in DIALECTS:
                translator = _load_schema(next(iter(trials.values())), dialect, session)
                for number, trial in trials.items():
                    outcome, detail = _round_trip(trial, dialect, translator, session)
                    yield dialect.value, outcome, number, detail


def _script(port):
    return CLIENTS[port.target]().read(SourceText(loadable(port).text, Location("port.sql")))


def _run(translation, session):
    results = [session.execute(each.text, limits=OPTIONS.limits(False)) for each in translation]
    return results[-1] and results[-1].rows


def _load_schema(trial, dialect, session):
    schema = trial.dataset.schema
    translator = Translator(dialect, _script(schema.compiled(dialect)), schema.settings)
    session.reset()
    _run(translator.whole().statements, session)
    return translator


def _round_trip(trial, dialect, translator, session):
    try:
        port, raised = trial.prepare(dialect), outcomes.source_error(trial)
    except RefusalError as refusal:
        return NOT_PORTED, str(refusal)
    if raised and not isinstance(raised, DataError):
        return outcomes.INVALID, str(raised)
    try:
        back = translator.query(_script(port))
    except RefusalError as refusal:
        return REFUSED, refusal.message
    except Exception:
        return INTERNAL, f"{traceback.format_exc(-2)}\n{port.text}"
    try:
        with telling_data_errors(SOURCE):
            rows = _run(back.statements, session)
    except EngineError as error:
        if raised and isinstance(error, DataError):
            return RAISES, ""
        fault, detail = ENGINE_ERROR, str(error)
    else:
        difference = raised or trial.difference(trial.as_written().rows, rows)
        if not difference:
            return AGREES, ""
        fault, detail = SILENT, str(difference)
    return _excuse(trial, dialect, back) or (fault, f"{detail}\n{port.text}\n{back.text}")


def _excuse(trial, dialect, back):
    """Name an assumption that the data breaks: the translation's, or else the port's."""
    tables = {each.name: each for each in trial.dataset.schema.outline.tables}
    error = attempt(lambda: trial.rows_on(dialect))
    for assumption in back.assumptions:
        if isinstance(error, EngineError) and assumption.is_broken_by(error):
            return NAMED, assumption.name
        places = [(tables[table.lower()], column.lower()) for table, column in assumption.columns]
        values = (r[t.column_names.index(c)] for t, c in places for r in trial.table_rows(t))
        if is_broken(assumption, values):
            return NAMED, assumption.name
    for target, outcome, detail in outcomes.outcomes_of(trial):
        if target == dialect.value and outcome in (NAMED, outcomes.ORDER):
            return NAMED_BY_PORT, detail
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first query's number, its seed")
    parser.add_argument("--show", action="append", default=[], help="print this outcome too")
    arguments = parser.parse_args()
    counts, causes = Counter(), Counter()
    numbers = range(arguments.first, arguments.first + arguments.queries)
    for dialect, outcome, number, detail in round_trips(numbers):
        counts[dialect, outcome] += 1
        if outcome == REFUSED:
            causes[dialect, re.split(r"[;:] ", detail)[0]] += 1
        if outcome in (*FAULTS, *arguments.show):
            print(f"=== {number} {dialect} {outcome}: {detail}", flush=True)
    for (dialect, cause), total in causes.most_common(30):
        print(f"{total:7,} {dialect:7} {cause}")
    for (dialect, outcome), total in sorted(counts.items()):
        print(f"{dialect:9} {outcome:24} {total:7,}")
    return int(any(outcome in FAULTS for _, outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
