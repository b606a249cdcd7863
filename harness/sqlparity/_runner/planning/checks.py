"""A suite's queries on its cases: listing them, and running them.

What only a native topic needs is imported where one is met, since most runs have none.
"""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlparity._core.errors import Location, Note, NoValuesError, SqlParityError, SuiteError
from sqlparity._core.results import Drawing, Result, Status
from sqlparity._core.scripts import Parameter
from sqlparity._core.targets import PortSettings, Target
from sqlparity._core.types import Value
from sqlparity._runner.amending import amended
from sqlparity._runner.compiling.library import Library, require_usable
from sqlparity._runner.judging.expectations import (
    Expected,
)
from sqlparity._runner.judging.recording import record
from sqlparity._runner.judging.trials import Subject, Trial, postgres_of
from sqlparity._runner.judging.verdicts import from_error, judge
from sqlparity._runner.memo import Memo, attempt, unwrap
from sqlparity._runner.references.topic_modules import TopicCodeError
from sqlparity._runner.workers.jobs import repeat_command
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.discovery import EMPTY_CASE
from sqlparity._suite.fixtures import expected_path, expected_table_paths
from sqlparity._suite.model import Case, Query, Suite, Topic
from sqlparity._suite.parameters import check_names, parameter_sets
from sqlparity._suite.scripts.queries import query_text, read_query
from sqlparity._suite.scripts.reading import STEPS_FOLDER
from sqlparity._suite.writing import file_name_of

if TYPE_CHECKING:
    from sqlparity._runner.native.trials import NativeTrial

_MOST_ROWS_DRAWN = 2000


@dataclass(frozen=True, eq=False)
class Check:
    """One query on one case with one set of parameters, or the reason why it cannot start."""

    root: Path
    settings: PortSettings
    topic: Topic
    query: Query
    case: Case
    params: Mapping[str, Value] = field(default_factory=dict)
    set_number: int = 1
    set_count: int = 1
    problem: SqlParityError | None = None

    @property
    def label(self) -> str:
        return f"{self.query.id}[{self.case.name}]"

    def blank(self, target: Target) -> Result:
        """Return this check's result on a target before anything has run."""
        port = self.query.handwritten.get(target)
        return Result(
            self.query.id,
            self.case.name,
            target,
            Status.NOT_RUN,
            params=self.params,
            location=Location(str(port), 1) if port else self.query.location,
            repeat_command=repeat_command(self.root, self.label, self.case.slow),
        )

    def depends_on(self, file: Path) -> bool:
        """Say whether saving a file of the suite can change this check's verdict.

        Within the suite, its path starts with the suite's real one, and resolves no later link.
        """
        own = (self.query.path, *self.query.handwritten.values(), *self.topic.schema)
        own += self.topic.port_schema
        if file.suffix.lower() == ".sql" and self._reads(file, own):
            return True
        if not file.is_relative_to(self.root.resolve()):
            return False
        match file.relative_to(self.root.resolve()).parts:
            case ("queries", topic, name) if name.endswith(".sql") and not _is_schema(name):
                return (topic, name.partition(".")[0]) == (self.topic.name, self.query.name)
            case ("fixtures", topic, case, *_):
                return topic == self.topic.name and self.case.name in (case, EMPTY_CASE)
            case ("queries" | "fixtures", topic, *_):
                return topic == self.topic.name
            case _:
                return file.suffix == ".toml"

    def _reads(self, file: Path, own: Sequence[Path]) -> bool:
        if file.parent.name == STEPS_FOLDER:
            return file.parents[1].resolve() in {path.parent.resolve() for path in own}
        return any(path.resolve() == file.resolve() for path in own if path.name == file.name)

    def trial(self, workspace: Workspace) -> Trial:
        """Read the query and the case's data."""
        if self.problem:
            raise self.problem
        schema = workspace.library.schema(self.topic, self.settings, postgres_of(workspace))
        program = workspace.library.program(self.query, schema)
        subject = Subject(
            self.query.name,
            program,
            self.query.handwritten,
            self.topic.reference,
            self.topic.query_names,
        )
        dataset = workspace.dataset(self.topic, self.case, schema)
        expected = expected_path(self.case, self.query.name, self.set_number)
        tables = expected_table_paths(
            self.case, self.query.name, self.set_number, schema.outline.tables
        )
        return Trial(
            workspace, subject, dataset, self.case, self.params, expected, table_files=tables
        )

    def native_trial(self, workspace: Workspace) -> "NativeTrial":
        from sqlparity._runner.native.trials import NativeTrial

        return NativeTrial(
            workspace,
            self.settings,
            self.topic,
            self.query,
            self.case,
            self.params,
            self.set_number,
        )

    def result(self, workspace: Workspace, target: Target) -> Result:
        """Return the verdict on a target. Asked in a row, targets share the expected rows."""
        blank = self.blank(target)
        if workspace.options.routines:
            blank = amended(blank, repeat_command=f"{blank.repeat_command} --routines")
        if self.topic.is_native and not self.problem:
            native = workspace.latest_trial.get(self, partial(self.native_trial, workspace))
            if target is self.topic.source:
                from sqlparity._runner.native.verdicts import judge_native

                return judge_native(native, blank, self._path_to_record)
            from sqlparity._runner.ports.verdicts import judge_port

            return judge_port(native, blank, self._path_to_record)
        try:
            trial, source, drawings = workspace.latest_trial.get(
                self, lambda: self._prepare(workspace)
            )
        except Exception as error:
            return from_error(blank, error)
        return judge(trial, amended(blank, source_sql=source, drawings=drawings))

    def _prepare(self, workspace: Workspace) -> tuple[Trial, str, tuple[Drawing, ...]]:
        trial = self.trial(workspace)
        if workspace.options.record and self.query.name not in self.case.raises:
            record(trial, lambda table: self._path_to_record(table, trial.table_files.get(table)))
        drawer = self.topic.drawer if workspace.options.draw else None
        return trial, query_text(self.query), _drawings(trial, drawer) if drawer else ()

    def _path_to_record(self, table: str, table_file: Path | None) -> Path:
        """Name the expected file of the rows, or of a table. One that is there keeps its name."""
        number = f".{self.set_number}" if self.set_count > 1 else ""
        old = table_file if table else expected_path(self.case, self.query.name, self.set_number)
        if old and old.name.startswith(f"{self.query.name}{number}."):
            return old
        folder = self.case.folder or self.root / "fixtures" / self.topic.name / self.case.name
        suffix = f".{file_name_of(table, folder)}" if table else ""
        return folder / f"{self.query.name}{number}{suffix}.expected.csv"


@dataclass(frozen=True)
class CaseJob:
    """Checks on one case."""

    checks: tuple[Check, ...]

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        return [check.blank(target) for check in self.checks for target in targets]

    def run(self, workspace: Workspace) -> Iterator[Result]:
        for check in self.checks:
            yield from (check.result(workspace, target) for target in workspace.sessions)


def checks_of(suite: Suite, topic: Topic) -> list[Check]:
    """List a topic's checks, case by case. This reads no rows and compiles nothing.

    PostgreSQL is asked only for the types of undeclared parameters that a case gives values to.
    """
    with closing(Library()) as library:
        return list(_checks(suite, topic, library))


def _checks(suite: Suite, topic: Topic, library: Library) -> Iterator[Check]:
    settings = suite.settings.for_ports
    read = Memo()

    def as_read(query: Query, case: Case) -> Sequence[Parameter]:
        if topic.is_native:
            from sqlparity._suite.native.queries import read_native_query

            return read.get(query.name, partial(read_native_query, topic, query)).parameters(case)
        return read.get(query.name, partial(read_query, query)).parameters

    def parameters(query: Query, case: Case) -> Sequence[Parameter]:
        inferred = [each for each in as_read(query, case) if each.is_inferred]
        if case.folder is None and any(each.required for each in inferred):
            raise NoValuesError(_no_values(suite, topic))
        if not topic.is_native and any(
            each.name in given.values for given in case.params_of(query.name) for each in inferred
        ):
            return library.program(query, library.schema(topic, settings)).script.parameters
        return as_read(query, case)

    for case in topic.cases:
        queries = [q for q in topic.queries if case.runs(q.name)]
        declared = [attempt(partial(as_read, query, case)) for query in queries]
        problem = attempt(partial(_validate, topic, case, declared))
        for query in queries:
            check = Check(suite.root, settings, topic, query, case)
            try:
                unwrap(problem)
                sets = parameter_sets(case, query.name, parameters(query, case))
            except SqlParityError as error:
                yield replace(check, problem=error)
                continue
            for number, params in enumerate(sets, 1):
                yield replace(check, params=params, set_number=number, set_count=len(sets))


def _is_schema(file_name: str) -> bool:
    return file_name.partition(".")[0] == "schema"


def _no_values(suite: Suite, topic: Topic) -> str:
    fuzzing = f"`sqlparity fuzz {shlex.quote(str(suite.root))}` draws them, and rows too, or "
    advice = f"{'' if topic.is_native else fuzzing}write a case in fixtures/{topic.name}/"
    return f"no case gives values to its parameters: {advice}"


def _validate(
    topic: Topic, case: Case, declared: Sequence[Sequence[Parameter] | SqlParityError]
) -> None:
    require_usable(topic)
    if case.problem:
        raise SuiteError(case.problem.message, case.problem.location)
    readable = [each for each in declared if not isinstance(each, SqlParityError)]
    # An unreadable query may be the one that declares a name.
    if len(readable) == len(declared):
        check_names(case, {p.name for each in readable for p in each})


def _drawings(trial: Trial, drawer: Path) -> tuple[Drawing, ...]:
    workspace = trial.workspace
    drawings: list[Drawing] = []
    with suppress(SqlParityError):
        tables = trial.dataset.schema.outline.tables
        contents = [(table.name, table.column_names, trial.table_rows(table)) for table in tables]
        contents.append(
            (trial.subject.name, trial.shape.column_names, Expected(trial).last_rows.rows)
        )
        for name, columns, rows in contents:
            if 0 < len(rows) <= _MOST_ROWS_DRAWN:
                try:
                    drawings += workspace.references.draw(drawer, name, columns, rows, trial.limits)
                except TopicCodeError as error:
                    workspace.notes.append(Note(error.message, error.location))
    return tuple(drawings)
