"""Hypothesis strategies for a query's tables and parameters."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from hypothesis import strategies as st

from sqlparity._compiler.api import Aims, Role
from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import Location, did_you_mean
from sqlparity._core.ordering import reachable
from sqlparity._core.scripts import statements_of
from sqlparity._core.sessions import Bind
from sqlparity._core.tables import Column, Table
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Row, Value
from sqlparity._fuzz.constraints import Constraints, finds_rows, with_keys_of_partitions
from sqlparity._fuzz.parameters import ParameterMaker
from sqlparity._fuzz.pools import Mood
from sqlparity._fuzz.rows import MOST_ROWS, Drawn, Record, TableMaker, draw_tables
from sqlparity._fuzz.zones import USUAL_ZONES
from sqlparity._runner.compiling.vocabulary import (
    Vocabulary,
    labels_named,
    views_reached,
    vocabulary_of,
)
from sqlparity._runner.judging.trials import Trial
from sqlparity._runner.memo import attempt
from sqlparity._runner.references.topic_modules import TopicCodeError, import_topic_module, located
from sqlparity._suite.fixtures import parents_first
from sqlparity._suite.model import ParameterSet, TableRows
from sqlparity._suite.parameters import resolve
from sqlparity._suite.typed_text.parsing import convert

_FEWEST_DRAWS = 50
# A table that the schema has filled with more is left as it is, and need not be loaded again.
_MOST_ROWS_ADDED_TO = 200
# A table that is written must be read and loaded again, so a large one gets fewer inputs.
_MOST_ROWS_PUT_BACK = 200_000
_FEWEST_INPUTS = 10
# A few inputs have a table with enough rows for a constant LIMIT or OFFSET to cut some.
LARGEST_CROWD = 250
_CROWDED_INPUTS = 8


@dataclass(frozen=True)
class Input:
    """Whole rows for some tables, parents first, and a value for every parameter."""

    tables: tuple[TableRows, ...]
    params: Mapping[str, Value]


@dataclass(frozen=True)
class Phase:
    """A share of the budget. The `inputs` of one draw have the same rows.

    Where it `prunes`, an input is still a fair one without any of its rows.
    """

    inputs: st.SearchStrategy[list[Input]]
    draws: int
    prunes: bool = False


def inputs_for(trial: Trial, generator: Path | None, budget: int) -> list[Phase]:
    """Return what the topic's `generate.py` offers for a query, or else draw from the schema."""
    program, tables = trial.subject.program, parents_first(trial.dataset.schema.outline.tables)
    resolving = partial(resolve, program.script.parameters)
    own = generator and topic_inputs(generator, trial.subject.name, tables, resolving, budget)
    return own or _schema_inputs(trial, budget)


def topic_inputs(
    path: Path,
    query: str,
    tables: Sequence[Table],
    resolving: Callable[[ParameterSet], Mapping[str, Value]],
    budget: int,
) -> list[Phase]:
    """Return what a `generate.py` offers for a query. The tables come parents first."""
    module = import_topic_module(path)
    try:
        strategy = module.cases(query)
    except Exception as error:
        raise located(error, path, "cases") from None
    names = [table.name for table in tables]

    def as_input(drawn: tuple[Mapping[str, Sequence[Row]], Mapping[str, object]]) -> Input:
        rows, params = drawn
        for name in rows.keys() - names:
            raise TopicCodeError(f"no table '{name}'{did_you_mean(name, names)}", path)
        filled = (_whole(t, rows[t.name]) for t in tables if rows.get(t.name))
        return Input(tuple(filled), resolving(ParameterSet(params, Location(str(path)))))

    return (
        [] if strategy is None else [Phase(strategy.map(lambda drawn: [as_input(drawn)]), budget)]
    )


def _schema_inputs(trial: Trial, budget: int) -> list[Phase]:
    """Draw from the schema and the query's constants, for the tables that the query can reach."""
    program, vocabulary = trial.subject.program, _vocabulary(trial)
    makers = {maker.table.name: maker for maker in _table_makers(trial, vocabulary, program.aims)}
    # A reference is Python, and was not written for a NULL that no case gives it.
    takes_null = trial.subject.reference is None
    parameters = ParameterMaker(
        program.script.parameters, program.aims, makers, vocabulary, takes_null
    )
    order = list(makers)
    has_cycle = any(
        key.parent in order[place + 1 :]
        for place, maker in enumerate(makers.values())
        for key in maker.table.foreign_keys
    )

    stored = sum(len(maker.brought) for maker in makers.values() if maker.is_named)
    if stored and program.outline.writes:
        budget = min(budget, max(_FEWEST_INPUTS, _MOST_ROWS_PUT_BACK // stored))
    # Loading costs more than running. The rows of one table matter less than those of a join.
    most = 2 if sum(maker.is_named for maker in makers.values()) > 1 else 4
    size = max(1, min(most, budget // _FEWEST_DRAWS)) if program.script.parameters else 1

    @st.composite
    def inputs(draw: st.DrawFn, mood: Mood, crowd: int) -> list[Input]:
        drawn: Drawn = {}
        tables = draw_tables(draw, makers, drawn, mood, has_cycle, crowd)
        return [
            Input(tables, parameters.draw(draw, drawn, mood)) for _ in range(1 if crowd else size)
        ]

    return phases_of(inputs, budget, size, program.aims.rows_to_cut)


def phases_of(
    inputs: Callable[[Mood, int], st.SearchStrategy[list[Input]]],
    budget: int,
    size: int,
    rows_to_cut: Iterable[int],
) -> list[Phase]:
    """Share a budget between the moods and a crowd. One draw gives `size` inputs."""
    crowd = max((n for n in rows_to_cut if MOST_ROWS // 2 < n <= LARGEST_CROWD), default=0)
    crowded = min(_CROWDED_INPUTS, budget // 3) if crowd else 0
    phases = [
        Phase(inputs(mood, 0), round((budget - crowded) * mood.value) // size) for mood in Mood
    ]
    return [*phases, Phase(inputs(Mood.PLAIN, crowd), crowded)] if crowded else phases


def _vocabulary(trial: Trial) -> Vocabulary:
    subject, schema = trial.subject, trial.dataset.schema
    statements = list(statements_of(subject.program.script.steps))
    statements += views_reached(statements, schema.script)
    texts = [statement.text for statement in statements]
    ports = (attempt(partial(trial.compiled, target)) for target in subject.handwritten)
    texts += [port.text for port in ports if isinstance(port, Compiled)]
    texts += subject.program.aims.bodies
    vocabulary = vocabulary_of(texts)
    aims = subject.program.aims
    if aims.zone_columns or any(use.role is Role.ZONE for use in aims.uses):
        vocabulary = replace(vocabulary, strings=(*vocabulary.strings, *USUAL_ZONES))
    # A reference may read a column that the query has forgotten.
    every_column = vocabulary.every_column or subject.reference
    labels = labels_named(vocabulary.words, schema.script)
    return replace(vocabulary, labels=labels, every_column=bool(every_column))


def _table_makers(trial: Trial, vocabulary: Vocabulary, aims: Aims) -> Iterator[TableMaker]:
    schema, source = trial.dataset.schema, trial.workspace.source
    with source.holding(trial.dataset, trial.limits) as session:
        tables = parents_first(with_keys_of_partitions(schema.outline.tables, session))
    named = {
        t.name
        for t in tables
        if {t.name.lower(), t.name.rpartition(".")[2].lower()} & vocabulary.words
    }
    reached = named | aims.dependents
    parents, needed = _with_parents(named, tables), _with_parents(reached, tables)
    brought = {t.name: trial.table_rows(t) for t in schema.outline.tables if t.name in needed}
    small = [t for t in tables if len(brought.get(t.name, ())) <= _MOST_ROWS_ADDED_TO]
    added_to = _with_parents(reached, small) & {table.name for table in small}
    conditions = defaultdict(list)
    for column, condition in aims.conditions:
        conditions[column].append(condition)
    for table in (table for table in tables if table.name in needed):
        spelt = schema.destination(table.name, (), SOURCE).table
        with source.holding(trial.dataset, trial.limits) as session:
            constraints = Constraints(source, session, table, spelt)
        wanted = {
            column.name: partial(_meeting, trial, column, conditions[table.name, column.name])
            for column in table.columns
            if (table.name, column.name) in conditions
        }
        yield TableMaker(
            table,
            constraints,
            vocabulary,
            [_record(table, row) for row in brought[table.name]],
            is_named=table.name in named,
            is_parent=table.name in parents or table.name not in aims.dependents,
            gets_rows=table.name in added_to,
            may_be_written=trial.subject.program.outline.writes,
            wanted=wanted,
            zone_columns={name for owner, name in aims.zone_columns if owner == table.name},
        )


def _with_parents(names: Collection[str], tables: Sequence[Table]) -> set[str]:
    parents = {table.name: [key.parent for key in table.foreign_keys] for table in tables}
    return reachable(names, lambda name: parents.get(name, ()))


def _meeting(
    trial: Trial, column: Column, conditions: Sequence[str], values: Sequence[Value]
) -> list[Value]:
    """Pick out the values that meet the most of a column's conditions, if any meets one."""

    def count(value: Value) -> int:
        binds = [Bind("value", column.type, value)]
        queries = (f"SELECT 1 FROM (SELECT :value AS value) AS v WHERE {c}" for c in conditions)
        return sum(finds_rows(trial.workspace.source, query, binds) for query in queries)

    counts = {value: count(value) for value in values}
    most = max([1, *counts.values()])
    return [value for value, met in counts.items() if met == most]


def _record(table: Table, row: Row) -> Record:
    """Name a stored row's values. A driver gives an array as a list, and we give it as text."""
    return {
        column.name: convert(value, column.type) if column.type.is_carried else value
        for column, value in zip(table.columns, row, strict=True)
    }


def _whole(table: Table, rows: Sequence[Row]) -> TableRows:
    return TableRows(table.name, table.column_names, list(map(tuple, rows)))
