"""One query on one set of rows and parameters, and what the source and each target give."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sqlparity._core.compiled import Assumption, Compiled
from sqlparity._core.errors import (
    CannotRunError,
    DataError,
    Location,
)
from sqlparity._core.results import Difference
from sqlparity._core.scripts import Statement, Step, map_statements
from sqlparity._core.sessions import ResultSet, rows_of
from sqlparity._core.shapes import ResultColumn, ResultShape
from sqlparity._core.tables import Table
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._core.types import Kind, Row, Value
from sqlparity._runner.compiling import routines
from sqlparity._runner.compiling.applied_schemas import Server
from sqlparity._runner.compiling.handwritten import may_write, read_handwritten
from sqlparity._runner.compiling.programs import Program
from sqlparity._runner.compiling.schemas import program_of_text
from sqlparity._runner.judging.blame import (
    SourceRaisedError,
    blaming_the_source,
    telling_faults,
)
from sqlparity._runner.judging.outcomes import Outcome
from sqlparity._runner.judging.running import QueryRunner
from sqlparity._runner.judging.tables import within_reach
from sqlparity._runner.judging.tolerances import Comparer
from sqlparity._runner.judging.variation import draws_while_loading
from sqlparity._runner.memo import Memo, attempt
from sqlparity._runner.workers.contents import reach_of
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.model import Case, ParameterSet
from sqlparity._suite.parameters import resolve


@dataclass(frozen=True)
class Subject:
    """A query with its hand-written variants and the `reference.py` of its topic."""

    name: str
    program: Program
    handwritten: Mapping[Target, Path] = field(default_factory=dict)
    reference: Path | None = None
    # The names of all the queries that share the reference.
    neighbours: Sequence[str] = ()


@dataclass(eq=False)
class Trial:
    """Everything here is worked out once, however many targets ask for it.

    `written_down` is the expected file, or the expected rows themselves, and `table_files` give
    tables afterwards. A trial that is not `in_suite` has no `case.toml`.
    """

    workspace: Workspace
    subject: Subject
    dataset: Dataset
    case: Case
    params: Mapping[str, Value]
    written_down: Path | Sequence[Row] | None = None
    in_suite: bool = True
    table_files: Mapping[str, Path] = field(default_factory=dict)
    null_for_empty: bool = False

    def __post_init__(self) -> None:
        self.limits = self.workspace.options.limits(self.case.slow)
        self.as_routine = self.workspace.options.routines
        self.memo = Memo()

    @property
    def expects_error(self) -> bool:
        return self.subject.name in self.case.raises

    @property
    def counts(self) -> bool:
        """Whether the outcome has a count of changed rows, besides any that are returned."""
        return self.subject.program.outline.outcome.counts

    @property
    def is_exercised(self) -> bool:
        """Whether the source returned or changed a row."""
        source = attempt(self.source_outcome)
        return isinstance(source, Outcome) and source.is_exercised

    @property
    def draws_while_loading(self) -> bool:
        """Whether the tables may start with other random values on each engine."""
        return self.memo.get("draws", lambda: draws_while_loading(self.dataset))

    def expecting_error(self) -> "Trial":
        """Return this trial as a case with `raises` would give it."""
        twin = replace(self, case=replace(self.case, raises=frozenset([self.subject.name])))
        twin.memo = self.memo
        return twin

    def for_target(self, target: Target) -> "Trial":
        """Return this trial, comparing as the settings say for a target."""
        twin = replace(self, null_for_empty=self.dataset.schema.settings.has_null_for_empty(target))
        twin.memo = self.memo
        return twin

    def held_to(self, outcome: Outcome) -> "Trial":
        """Return this trial with another outcome in place of the source's."""
        twin = replace(self, subject=replace(self.subject, reference=None))
        twin.memo.get("source", lambda: outcome)
        # It has no hidden sort keys to show, so its rows tie on them.
        twin.memo.get("keyed rows", lambda: outcome)
        return twin

    def compiled(self, target: Target) -> Compiled:
        """Return the SQL that `target` is given."""
        program = self.subject.program
        if (path := self.subject.handwritten.get(target)) is None:
            return routines.port_of(program, target, self.as_routine)
        if self.as_routine:
            raise CannotRunError(routines.HANDWRITTEN, Location(str(path), 1))
        script, schema = program.script, self.dataset.schema
        return self.memo.get(target, lambda: read_handwritten(path, target, script, schema))

    def prepare(self, target: Target) -> Compiled:
        """Return the same, having first raised any refusal that needs no server."""
        self.subject.program.result_shape()
        self.dataset.schema.compiled(target)
        return self.compiled(target)

    def assumptions(self, target: Target) -> tuple[Assumption, ...]:
        """Return what the target asks of the data, which holds for hand-written SQL as well."""
        compiled = attempt(lambda: self.subject.program.compiled(target))
        return compiled.assumptions if isinstance(compiled, Compiled) else ()

    def outcome_on(self, target: Target, with_tables: bool = True) -> Outcome:
        """Run the query on a target. An error of the data is an outcome, and any other raised."""
        loaded, compiled = self.workspace.sessions[target], self.compiled(target)
        is_ours = not self.as_routine and target not in self.subject.handwritten
        if is_ours and loaded is self.workspace.source:
            return self.source_outcome()
        writes = self.subject.program.outline.writes
        if is_ours:
            tables = self._tables_at_stake(compiled) if with_tables else []
            expected = self._expected_tables if tables else ()
            if reach := reach_of(self.dataset, target, [compiled], expected):
                if (note := self.dataset.schema.note_on_parts) not in self.workspace.notes:
                    self.workspace.notes.append(note)
                # Any other is empty, and stays so.
                tables = [table for table in tables if table.name in reach.relations]
            return self._runner.run(loaded, compiled, writes, tables, reach=reach)
        # There the schema's own functions exist, and a SELECT can write by calling one.
        has_functions = target is SOURCE and self.dataset.schema.is_applied
        writes = writes or self.as_routine or has_functions or may_write(compiled)
        tables = self._tables_at_stake(any_table=writes) if with_tables else []
        return self._runner.run(loaded, compiled, writes, tables, self.as_routine)

    def source_outcome(self) -> Outcome:
        """Run the source on PostgreSQL."""

        def run() -> Outcome:
            program, tables = self.subject.program, self._tables_at_stake()
            source, writes = self.workspace.source, program.outline.writes
            return self._runner.run(source, program.compiled(SOURCE), writes, tables)

        return self.memo.get("source", run)

    def rows_on(self, target: Target) -> ResultSet:
        """Return the last set of rows on a target, or raise the query's error."""
        return self.outcome_on(target, with_tables=False).last

    def as_written(self) -> ResultSet:
        """Return the last set of rows of the source, or raise its error."""
        return self.source_outcome().last

    def run_variant(self, compiled: Compiled) -> ResultSet:
        """Run other SQL of a target on the same rows and parameters."""
        return self._runner.run(
            self.workspace.sessions[compiled.target], compiled, writes=True
        ).last

    def run_on_source(self, steps: tuple[Step, ...]) -> ResultSet:
        """Run a PostgreSQL variant of the query on the same rows and parameters."""
        return self._variant_on_source(steps).last

    def outcome_of_variant(self, steps: tuple[Step, ...]) -> Outcome:
        """Do the same, and read the tables that the query may change."""
        return self._variant_on_source(steps, self._tables_at_stake())

    def _variant_on_source(self, steps: tuple[Step, ...], tables: Sequence[Table] = ()) -> Outcome:
        program = self.subject.program
        variant = replace(program.compiled(SOURCE), steps=steps)
        return self._runner.run(self.workspace.source, variant, program.outline.writes, tables)

    @property
    def shape(self) -> ResultShape:
        """The last set of rows, which has no columns if the query returns none."""
        return self._typed(self.subject.program.result_shape(), -1)

    def shape_of(self, index: int) -> ResultShape:
        """Describe one of the sets of rows that the source returns."""
        outline = self.subject.program.outline
        if outline.is_one_select:
            return self.shape
        place = self.source_outcome().results[index].location
        assert place
        return self._typed(outline.outcome.sets[place], index)

    def _typed(self, shape: ResultShape, index: int) -> ResultShape:
        """Take PostgreSQL's word for the types that the compiler does not know."""
        if all(column.type.kind is not Kind.UNKNOWN for column in shape.columns):
            return shape
        if not self.source_result().columns:
            return shape
        result = self.source_outcome().results[index]
        types = result.types or [column.type for column in shape.columns]
        if len(types) != len(shape.columns):
            # A function in FROM has given several columns for one value, as `unnest` may.
            return ResultShape(tuple(map(ResultColumn, result.columns, types)))
        columns = [
            replace(column, type=found) if column.type.kind is Kind.UNKNOWN else column
            for column, found in zip(shape.columns, types, strict=True)
        ]
        return replace(shape, columns=tuple(columns))

    @property
    def comparer(self) -> Comparer:
        """What compares the last set of rows within this trial's tolerance."""
        return self.comparer_for(self.shape, -1)

    def comparer_for(self, shape: ResultShape, index: int | None = None) -> Comparer:
        """Return the same for a table, or for the set of rows with this index."""
        tables, tolerance = self.dataset.schema.outline.tables, self.case.tolerance
        keyed_rows = None if index is None else partial(self._keyed_rows, index)
        return Comparer(
            shape, tolerance, keyed_rows, tables, self.table_rows, self.params, self.null_for_empty
        )

    def difference(self, expected: Sequence[Row], actual: Sequence[Row]) -> Difference | None:
        """Compare two answers that engines gave to this query."""
        return self.comparer.difference(expected, actual)

    def table_rows(self, table: Table) -> Sequence[Row]:
        """Return all that a table holds before the query runs."""
        return self.memo.get(table, lambda: self._read_table(table))

    def _tables_at_stake(
        self, port: Compiled | None = None, any_table: bool = False
    ) -> list[Table]:
        """List the tables to read around a run: all that it may change, and those of files."""
        schema, changes = self.dataset.schema, self.subject.program.outline.outcome.changes
        names = set(self.table_files)
        if any_table or self.draws_while_loading or (changes and port is None):
            names.update(table.name for table in schema.outline.tables)
        elif changes and port:
            names.update(within_reach(port, schema), self.source_outcome().changed_tables)
        names -= changes.replaced if changes else set()
        return [table for table in schema.outline.tables if table.name in names]

    @property
    def _expected_tables(self) -> list[str]:
        """The tables that a file gives, or that the source changes."""
        source = attempt(self.source_outcome) if self.subject.program.outline.writes else None
        return [*self.table_files, *(source.changed_tables if isinstance(source, Outcome) else ())]

    @property
    def _runner(self) -> QueryRunner:
        program = self.subject.program
        return QueryRunner(self.workspace, program, self.dataset, self.params, self.limits)

    def source_error(self) -> DataError | None:
        """Return the error that the data makes the source raise, or `None` if it gives rows."""
        with blaming_the_source():
            try:
                self.as_written()
            except DataError as error:
                return error
        return None

    def unexpected(self, error: DataError) -> SourceRaisedError:
        """Describe an error of the source that the case does not expect, and how to expect it."""
        key = f"raises = [{json.dumps(self.subject.name, ensure_ascii=False)}]"
        remedy = f"put {key} in the case's case.toml" if self.in_suite else "pass raises=True"
        return SourceRaisedError(error, f"; if that is meant, {remedy}")

    def source_result(self) -> ResultSet:
        """Return the last set of rows of the source, whose error the case does not expect."""
        if error := self.source_error():
            raise self.unexpected(error)
        return self.as_written()

    def _read_table(self, table: Table) -> Sequence[Row]:
        if (rows := self.dataset.written_rows(table)) is not None:
            return rows
        spelt = self.dataset.schema.destination(table.name, table.column_names, SOURCE)
        select = f"SELECT {', '.join(spelt.columns)} FROM {spelt.table}"
        source = self.workspace.source
        holding = source.holding(self.dataset, self.limits)
        with blaming_the_source(), telling_faults(SOURCE), holding as session:
            return rows_of(session.execute(select, limits=self.limits))

    def _keyed_rows(self, index: int) -> Sequence[Row]:
        def keyed(statement: Statement) -> Statement:
            shape = self.subject.program.outline.outcome.sets.get(statement.location)
            sql = shape and shape.ordering and shape.ordering.keyed_sql
            return replace(statement, text=sql) if sql else statement

        steps = map_statements(self.subject.program.compiled(SOURCE).steps, keyed)
        with blaming_the_source():
            outcome = self.memo.get("keyed rows", lambda: self._variant_on_source(steps))
            return outcome.unless_raised().results[index].rows


def postgres_of(workspace: Workspace) -> Server:
    """Return what opens the session of the PostgreSQL target, if the run has that target."""
    return workspace.sessions[SOURCE].connect if SOURCE in workspace.sessions else None


def trial_of_text(
    workspace: Workspace,
    sql: str,
    schema: str,
    settings: PortSettings,
    params: Mapping[str, object] | None = None,
    expected: Sequence[Row] | None = None,
) -> Trial:
    """Make a trial of SQL that is in no suite. `schema` holds its tables and their rows."""
    given, cache = ParameterSet(params or {}), workspace.library.cache
    tables, program = program_of_text(sql, schema, settings, cache, postgres_of(workspace), given)
    values = resolve(program.script.parameters, given)
    dataset = workspace.latest_dataset.get(tables.key, lambda: Dataset(tables))
    subject = Subject("sql", program)
    return Trial(workspace, subject, dataset, Case("given"), values, expected, in_suite=False)
