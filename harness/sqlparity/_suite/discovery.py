"""Finds a suite's topics, queries and cases. A file that would be passed over is a problem."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError, UsageError
from sqlparity._core.targets import SOURCE, Target
from sqlparity._suite.cases import read_case
from sqlparity._suite.folders import CASE_FILE, entries
from sqlparity._suite.model import Case, Query, Section, Suite, Topic, TopicSettings
from sqlparity._suite.names import misspelling_of, unknown, unknown_target
from sqlparity._suite.scripts.reading import STEPS_FOLDER
from sqlparity._suite.settings import SETTINGS_FILE, is_suite, read_settings
from sqlparity._suite.topics.flyway import migrated
from sqlparity._suite.topics.listing import is_sql, listed_files
from sqlparity._suite.topics.migrations import is_down_file
from sqlparity._suite.topics.queries import (
    PORT_SCHEMA,
    QueryFinder,
    port_schemas_beside,
    ports_beside,
    target_of,
    without_steps,
)

EMPTY_CASE = "empty"
FUZZ_CASE_PREFIX = "fuzz-"

_PYTHON_FILES = ("reference.py", "generate.py", "draw.py")
_CASE_SUFFIXES = (".csv", ".gz", ".sql", ".toml")


def bundled_suite_root() -> Path:
    """Return the folder of the suite that ships with sqlparity."""
    package = Path(__file__).resolve().parents[1]
    bundled = package / "_bundled"
    return bundled if bundled.is_dir() else package.parents[1]


def read_suite(root: Path) -> Suite:
    """Find what a suite holds, without parsing its SQL or reading its rows."""
    if not os.path.isdir(root):
        raise UsageError("is not a folder, so it is not a suite", root)
    if not is_suite(root):
        raise UsageError(
            f"has no queries/ folder and no {SETTINGS_FILE}, so it is not a suite; "
            "`sqlparity init` makes it one",
            root,
        )
    settings = read_settings(root)
    finder = _Finder(root, settings.topics)
    topics = finder.topics()
    notes = (
        Note("never runs: every case's 'queries' leaves it out", _place_of(query))
        for topic in topics
        for query in topic.queries
        if not any(case.runs(query.name) for case in topic.cases)
    )
    return Suite(root, topics, settings, tuple(finder.problems), (*finder.notes, *notes))


def _place_of(query: Query) -> Location:
    return query.location if query.section else Location.of(query.path)


def _is_a_port(path: Path) -> bool:
    return is_sql(path) and target_of(path) not in (None, SOURCE)


def _with_empty_case(cases: tuple[Case, ...], queries: tuple[Query, ...]) -> tuple[Case, ...]:
    if not cases:
        return (Case(EMPTY_CASE),)
    # A case that `fuzz` saves for one query must not stop the topic's others from running.
    others = tuple(q.name for q in queries if not any(case.runs(q.name) for case in cases))
    if others and all(case.name.startswith(FUZZ_CASE_PREFIX) for case in cases):
        return (*cases, Case(EMPTY_CASE, queries=others))
    return cases


@dataclass
class _Listed:
    """The files that a topic's settings list. Its schemas still have the down files."""

    source: Target = SOURCE
    schema: list[Path] = field(default_factory=list)
    queries: list[Path] = field(default_factory=list)
    port_schema: list[Path] = field(default_factory=list)
    problem: Note | None = None

    @property
    def files(self) -> list[Path]:
        return [*self.schema, *self.queries, *self.port_schema]


def _set_port_schema_apart(listed: _Listed) -> None:
    """A native topic's folders may hold its port's schema too, or that may lie beside its own."""
    own = (port for path in listed.schema for port in ports_beside(path))
    beside = [*port_schemas_beside(listed.files), *(p for p in own if target_of(p) is SOURCE)]
    listed.port_schema = listed.port_schema or list(dict.fromkeys(beside))
    apart = set(listed.port_schema)
    listed.schema = [path for path in listed.schema if path not in apart]
    listed.queries = [path for path in listed.queries if path not in apart]


class _Finder:
    def __init__(self, root: Path, settings: Sequence[TopicSettings]) -> None:
        self.problems: list[Note] = []
        self.notes: list[Note] = []
        self._root = root
        self._settings = {topic.name: topic for topic in settings}
        self._listed = {topic.name: self._list(topic) for topic in settings}
        self._claimed = {path for each in self._listed.values() for path in each.files}
        # An application's own queries/ and fixtures/ may hold anything.
        self._is_application = any(topic.queries for topic in settings)

    def topics(self) -> tuple[Topic, ...]:
        has_cases = any(any(self._root.glob(f"*/{name}/*/{CASE_FILE}")) for name in self._listed)
        if has_cases or not self._is_application:
            self._check_spelling(self._root, ("fixtures", SETTINGS_FILE))
        names = sorted({*self._listed, *self._unlisted_topics()})
        for folder in self._subfolders(self._root / "fixtures", "fixtures/TOPIC/CASE/"):
            if folder.name not in names and self._is_meant_for_us(folder, names):
                self._report(unknown("topic", folder.name, names), folder)
        topics = tuple(map(self._topic, names))
        return tuple(t for t in topics if t.queries or t.schema or not self._is_application)

    def _unlisted_topics(self) -> Iterator[str]:
        folders = self._subfolders(self._root / "queries", "queries/TOPIC/", (".sql",))
        claimed = {folder for path in self._claimed for folder in path.parents}
        for folder in folders:
            if folder in claimed or folder.name in self._listed:
                continue
            signs = (folder / "schema.sql", self._root / "fixtures" / folder.name)
            # Beside `queries/postgres`, which the settings list, may be `queries/mysql`.
            if folder.parent not in claimed or any(map(os.path.exists, signs)):
                yield folder.name
            elif any(map(is_sql, self._entries(folder))):
                self.notes.append(Note("is in no topic, so it is not run", Location.of(folder)))

    def _is_meant_for_us(self, fixtures: Path, topics: Sequence[str]) -> bool:
        signs = chain(fixtures.glob(f"*/{CASE_FILE}"), fixtures.glob("*/*.expected.csv"))
        return not self._is_application or any(signs) or bool(misspelling_of(fixtures.name, topics))

    def _list(self, settings: TopicSettings) -> _Listed:
        listed = _Listed(settings.source)
        for given, files in (
            (settings.schema, listed.schema),
            (settings.queries, listed.queries),
            (settings.port_schema, listed.port_schema),
        ):
            for entry in given:
                try:
                    files += listed_files(self._root, entry)
                except SuiteError as error:
                    self._report(error.message, error.location or entry.location)
                    if files is not listed.queries:
                        listed.problem = listed.problem or self.problems[-1]
        listed.queries += [port for path in listed.queries for port in ports_beside(path)]
        if listed.source is not SOURCE:
            _set_port_schema_apart(listed)
        return listed

    def _topic(self, name: str) -> Topic:
        folder, listed = self._root / "queries" / name, self._listed.get(name, _Listed())
        self._check_spelling(folder, _PYTHON_FILES)
        files = {path.name: path for path in self._entries(folder)}
        own = self._sql_files(folder)
        schema = self._schema(name, "schema", listed.schema, own.pop("schema", None))
        ported = {t: own.pop(f"schema.{t}", None) for t in Target if listed.source is not SOURCE}
        port_schema = self._schema(
            name, "port_schema", listed.port_schema, ported.pop(SOURCE, None)
        )
        for path in filter(None, ported.values()):
            message = f"is not read: a port's tables are those of {PORT_SCHEMA}, or our own"
            self.notes.append(Note(message, Location.of(path)))
        reference, generator, drawer = map(files.get, _PYTHON_FILES)
        queries = self._queries(name, listed, list(own.values()))
        topic = Topic(name, folder, queries, (), schema, reference, generator, drawer)
        topic = replace(
            topic, source=listed.source, problem=listed.problem, port_schema=port_schema
        )
        cases = self._subfolders(self._root / "fixtures" / name, "fixtures/TOPIC/CASE/", ours=True)
        if not queries and (settings := self._settings.get(name)):
            message = f"the topic '{name}' has no query, under 'queries' or in queries/{name}/"
            if not settings.queries or listed.queries:
                self._report(message, settings.location)
        elif cases and not queries:
            self._report("has cases under fixtures/, but no query", folder)
        found = tuple(read_case(case, topic) for case in cases)
        return replace(topic, cases=_with_empty_case(found, queries))

    def _schema(
        self, topic: str, key: str, listed: Sequence[Path], own: Path | None
    ) -> tuple[Path, ...]:
        """Return the files that the settings list under a key, or else the topic's own."""
        files = migrated([path for path in dict.fromkeys(listed) if not is_down_file(path)])
        if own and files:
            self._report(f"is not read: list it under '{key}' in [topics.{topic}]", own)
        return tuple(files or filter(None, [own]))

    def _sql_files(self, folder: Path) -> dict[str, Path]:
        """Return the SQL files of `queries/TOPIC/` that no settings list."""
        files: dict[str, Path] = {}
        for path in self._unclaimed(folder):
            if os.path.isdir(path):
                if path.name != STEPS_FOLDER and any(map(is_sql, self._unclaimed(path))):
                    message = f"holds SQL that is not read: only {STEPS_FOLDER}/ is looked into"
                    self._report(message, path)
            elif path.name.lower().endswith(".sql.txt"):
                self._report(f"is not read; did you mean '{path.stem}'?", path)
            elif is_sql(path) and "." in path.stem and not target_of(path):
                ending = unknown_target(path.stem.rpartition(".")[2])
                self._report(f"a dot in a query's name picks a target: {ending}", path)
            elif is_sql(path):
                is_schema = path.stem.lower().partition(".")[0] == "schema"
                name = path.stem.lower() if is_schema else path.stem
                if files.setdefault(name, path) != path:
                    self._report(f"has the same name as {files[name].name}", path)
        return files

    def _queries(self, topic: str, listed: _Listed, own: list[Path]) -> tuple[Query, ...]:
        upward = (path for path in listed.queries if not path.name.lower().endswith(".down.sql"))
        theirs = dict.fromkeys(without_steps(dict.fromkeys(upward)))

        def is_port(path: Path) -> bool:
            # An application may call its source `users.postgres.sql`.
            source = path.with_stem(path.stem.rpartition(".")[0] or path.stem)
            is_source = target_of(path) is listed.source and source not in theirs
            return bool(target_of(path)) and not (is_source and path in theirs)

        known_words = cache(partial(self._words_of_cases_and_reference, topic))

        def keeps_its_name(path: Path, section: Section) -> bool:
            is_known = path not in theirs and path.stem in known_words()
            return is_known and section.name not in known_words()

        paths = [*theirs, *own]
        finder = QueryFinder(
            topic, self._report, set(listed.schema), keeps_its_name, self.notes, listed.source
        )
        return finder.queries([p for p in paths if not is_port(p)], list(filter(is_port, paths)))

    def _words_of_cases_and_reference(self, topic: str) -> set[str]:
        """Return the words among which are the names that a topic's queries are known by."""
        cases = list((self._root / "fixtures" / topic).glob("*/*"))
        texts = [self._root / "queries" / topic / "reference.py"]
        texts += [path for path in cases if path.name == CASE_FILE]
        words = {path.name.partition(".")[0] for path in cases if ".expected." in path.name}
        for path in filter(os.path.isfile, texts):
            words.update(re.findall(r"[\w-]+", path.read_text("utf-8", "replace")))
        return words

    def _subfolders(
        self,
        folder: Path,
        home: str,
        suffixes: tuple[str, ...] = _CASE_SUFFIXES,
        ours: bool = False,
    ) -> list[Path]:
        """List folders, and report the files beside them that belong in `home`."""
        folders = []
        for path in self._unclaimed(folder):
            if os.path.isdir(path):
                folders.append(path)
            elif self._is_application and not ours and not _is_a_port(path):
                continue
            elif path.suffix.lower() in suffixes:
                self._report(f"is not read here; it belongs in {home}", path)
            elif not os.path.exists(path):
                self._report("is a link to nothing", path)
        return folders

    def _unclaimed(self, folder: Path) -> list[Path]:
        return [path for path in self._entries(folder) if path not in self._claimed]

    def _check_spelling(self, folder: Path, names: tuple[str, ...]) -> None:
        paths = self._entries(folder)
        for name in names:
            alike = (path.name for path in paths if bool(path.suffix) == ("." in name))
            if slip := misspelling_of(name, alike):
                self._report(f"is not read; did you mean '{name}'?", folder / slip)

    def _entries(self, folder: Path) -> list[Path]:
        try:
            return entries(folder) if os.path.lexists(folder) else []
        except SuiteError as error:
            self._report(error.message, folder)
            return []

    def _report(self, message: str, place: Location | Path) -> None:
        problem = Note(message, Location.of(place))
        if problem not in self.problems:
            self.problems.append(problem)
