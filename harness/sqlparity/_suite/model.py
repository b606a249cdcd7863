"""A suite as found on disk. Finding it parses no SQL and reads no rows, so it is cheap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Self

from sqlparity._core.errors import EngineError, Location, Note
from sqlparity._core.results import Status
from sqlparity._core.scripts import Script
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._core.types import Row
from sqlparity._suite.folders import CaseFiles, case_files


@dataclass(frozen=True)
class Entry:
    """A file, folder or glob in a topic's settings."""

    pattern: str
    location: Location


@dataclass(frozen=True)
class TopicSettings:
    """`[topics.NAME]`. What it does not list is looked for in `queries/NAME/`."""

    name: str
    location: Location
    schema: tuple[Entry, ...] = ()
    queries: tuple[Entry, ...] = ()
    source: Target = SOURCE
    port_schema: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Settings(PortSettings):
    """`sqlparity.toml` or `[tool.sqlparity]`, overridden by the environment."""

    engines: tuple[str, ...] = ()
    timeout: float | None = None
    max_rows: int | None = None
    accept_mssql_eula: bool = False
    engines_location: Location | None = field(default=None, compare=False, repr=False)
    topics: tuple[TopicSettings, ...] = ()

    @property
    def for_ports(self) -> PortSettings:
        return PortSettings(*(getattr(self, each.name) for each in fields(PortSettings)))


@dataclass(frozen=True)
class Section:
    """One query in a file of named queries: its `-- name:` line, and the text below that."""

    name: str
    heading: str
    line: int
    text: str


@dataclass(frozen=True)
class Query:
    """A SQL file, or one `section` of it, and the files of its hand-written ports."""

    topic: str
    name: str
    path: Path
    handwritten: Mapping[Target, Path] = field(default_factory=dict)
    section: Section | None = None
    # What `read_query` found. A suite is listed anew for each run.
    scripts: list[Script] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def id(self) -> str:
        return f"{self.topic}/{self.name}"

    @property
    def location(self) -> Location:
        return Location(str(self.path), self.section.line if self.section else 1)


@dataclass(frozen=True)
class KnownDifference:
    """An entry of `known` in `case.toml`. Without a `status` it covers any difference.

    `error` is the vendor's code, or the message of an error that has none.
    """

    query: str
    target: Target
    reason: str
    status: Status | None = None
    error: str | None = None


@dataclass(frozen=True)
class ParameterSet:
    """Values as TOML or the command line gave them, not yet typed."""

    values: Mapping[str, object] = field(default_factory=dict)
    location: Location | None = None


@dataclass(frozen=True)
class NamedError:
    """What a case says of the error that it expects: its `number`, and part of its `message`."""

    number: int | None = None
    message: str = ""

    def fits(self, error: EngineError) -> bool:
        digits = "".join(filter(str.isdigit, error.code))
        has_number = self.number is None or (bool(digits) and int(digits) == self.number)
        return has_number and self.message in error.message

    def __str__(self) -> str:
        which = "an error" if self.number is None else f"the error {self.number}"
        return which + f" with '{self.message}' in its message" * bool(self.message)


@dataclass(frozen=True)
class Case:
    """`fixtures/TOPIC/CASE`. The empty case of a topic without fixtures has no folder.

    `queries` is `None` for all of them. `params_for` replaces `params` for the queries that it
    names. `raises` names the queries that must end in an error, and `named_errors` may say which.
    `problem` says why the case's `case.toml` or file names are unusable.
    """

    name: str
    folder: Path | None = None
    queries: tuple[str, ...] | None = None
    params: tuple[ParameterSet, ...] = ()
    params_for: Mapping[str, tuple[ParameterSet, ...]] = field(default_factory=dict)
    slow: bool = False
    tolerance: float | None = None
    null_marker: str = "NULL"
    known: tuple[KnownDifference, ...] = ()
    raises: frozenset[str] = frozenset()
    named_errors: Mapping[str, NamedError] = field(default_factory=dict)
    now: datetime | None = None
    problem: Note | None = None

    @cached_property
    def files(self) -> CaseFiles:
        """Listed once for all of its queries. Whoever records an answer must add that."""
        return case_files(self.folder)

    def expected_files(self, query_name: str) -> Mapping[tuple[int | None, str], Path]:
        return self.files.expected.get(query_name, {})

    def runs(self, query_name: str) -> bool:
        return self.queries is None or query_name in self.queries

    def params_of(self, query_name: str) -> tuple[ParameterSet, ...]:
        return self.params_for.get(query_name, self.params)


@dataclass(frozen=True)
class Topic:
    """A schema's files in order, its queries and its cases.

    `folder` is `queries/TOPIC`, which need not exist. Each other path is `None` where the file is
    absent. `problem` says why the schema's files are not all known. The queries that a command
    has `left_out` still have their say in which columns are long. A native topic's `port_schema`
    is its schema in PostgreSQL, if that is hand-written.
    """

    name: str
    folder: Path
    queries: tuple[Query, ...]
    cases: tuple[Case, ...]
    schema: tuple[Path, ...] = ()
    reference: Path | None = None
    generator: Path | None = None
    drawer: Path | None = None
    source: Target = SOURCE
    problem: Note | None = None
    left_out: tuple[Query, ...] = ()
    port_schema: tuple[Path, ...] = ()

    @property
    def is_native(self) -> bool:
        """Whether it is written in T-SQL or Oracle, and runs unchanged on that engine."""
        return self.source is not SOURCE

    @property
    def all_queries(self) -> list[Query]:
        return sorted((*self.queries, *self.left_out), key=lambda query: query.name)

    def with_only(self, queries: Sequence[Query]) -> Self:
        """Return the topic with these queries, and its others left out."""
        names = {query.name for query in queries}
        others = (query for query in self.all_queries if query.name not in names)
        return replace(self, queries=tuple(queries), left_out=tuple(others))

    @cached_property
    def query_names(self) -> tuple[str, ...]:
        return tuple(query.name for query in self.queries)


@dataclass(frozen=True)
class Suite:
    """A folder with `queries/` or settings. `problems` are faults that belong to no one case."""

    root: Path
    topics: tuple[Topic, ...]
    settings: Settings = Settings()
    problems: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class TableRows:
    """Typed rows for the named columns of a table; the other columns take their defaults."""

    table: str
    columns: tuple[str, ...]
    rows: Sequence[Row]
    path: Path | None = None


@dataclass(frozen=True)
class CaseData:
    """What a case loads: the tables that have a file, parents first, and then its `data.sql`."""

    tables: tuple[TableRows, ...] = ()
    inserts: Script | None = None
    notes: tuple[Note, ...] = ()
