"""Finds a suite's topics, queries and cases. A file that would be passed over is a problem."""

import os
from dataclasses import replace
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError, UsageError
from sqlparity._core.targets import Target
from sqlparity._suite.cases import read_case
from sqlparity._suite.folders import entries
from sqlparity._suite.model import Case, Query, Suite, Topic
from sqlparity._suite.names import misspelling_of, unknown, unknown_target
from sqlparity._suite.scripts.reading import STEPS_FOLDER
from sqlparity._suite.settings import SETTINGS_FILE, read_settings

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
    """Find what a suite holds, without reading its SQL or its rows."""
    if not os.path.isdir(root / "queries"):
        cause = "has no queries/ folder" if os.path.isdir(root) else "is not a folder"
        raise UsageError(f"{cause}, so it is not a suite", root)
    finder = _Finder(root)
    topics = finder.topics()
    notes = (
        Note("never runs: every case's 'queries' leaves it out", Location.of(query.path))
        for topic in topics
        for query in topic.queries
        if not any(case.runs(query.name) for case in topic.cases)
    )
    return Suite(root, topics, read_settings(root), tuple(finder.problems), tuple(notes))


def _with_empty_case(cases: tuple[Case, ...], queries: tuple[Query, ...]) -> tuple[Case, ...]:
    if not cases:
        return (Case(EMPTY_CASE),)
    # A case that `fuzz` saves for one query must not stop the topic's others from running.
    others = tuple(q.name for q in queries if not any(case.runs(q.name) for case in cases))
    if others and all(case.name.startswith(FUZZ_CASE_PREFIX) for case in cases):
        return (*cases, Case(EMPTY_CASE, queries=others))
    return cases


class _Finder:
    def __init__(self, root: Path) -> None:
        self.problems: list[Note] = []
        self._root = root

    def topics(self) -> tuple[Topic, ...]:
        self._check_spelling(self._root, ("fixtures", SETTINGS_FILE))
        folders = self._subfolders(self._root / "queries", "queries/TOPIC/", (".sql",))
        names = [folder.name for folder in folders]
        for folder in self._subfolders(self._root / "fixtures", "fixtures/TOPIC/CASE/"):
            if folder.name not in names:
                self._report(unknown("topic", folder.name, names), folder)
        return tuple(self._topic(folder) for folder in folders)

    def _topic(self, folder: Path) -> Topic:
        self._check_spelling(folder, _PYTHON_FILES)
        files = {path.name: path for path in self._entries(folder)}
        sql = self._sql_files(folder)
        schema = sql.pop("schema", None)
        reference, generator, drawer = map(files.get, _PYTHON_FILES)
        queries = self._queries(folder.name, sql)
        topic = Topic(folder.name, folder, queries, (), schema, reference, generator, drawer)
        cases = self._subfolders(self._root / "fixtures" / folder.name, "fixtures/TOPIC/CASE/")
        if cases and not queries:
            self._report("has cases under fixtures/, but no query", folder)
        found = tuple(read_case(case, topic) for case in cases)
        return replace(topic, cases=_with_empty_case(found, queries))

    def _sql_files(self, folder: Path) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for path in self._entries(folder):
            if os.path.isdir(path):
                if path.name != STEPS_FOLDER and any(map(_is_sql, self._entries(path))):
                    message = f"holds SQL that is not read: only {STEPS_FOLDER}/ is looked into"
                    self._report(message, path)
            elif path.name.lower().endswith(".sql.txt"):
                self._report(f"is not read; did you mean '{path.stem}'?", path)
            elif _is_sql(path):
                name = "schema" if path.stem.lower() == "schema" else path.stem
                if files.setdefault(name, path) != path:
                    self._report(f"has the same name as {files[name].name}", path)
        return files

    def _queries(self, topic: str, sql: dict[str, Path]) -> tuple[Query, ...]:
        variants: dict[str, dict[Target, Path]] = {name: {} for name in sql if "." not in name}
        for stem, path in sql.items():
            name, dot, target = stem.rpartition(".")
            if not dot:
                continue
            if target.lower() not in list(Target):
                self._report(
                    f"a dot in a query's name picks a target: {unknown_target(target)}", path
                )
            elif name not in variants:
                self._report(f"has no source file: {unknown('query', name, variants)}", path)
            else:
                variants[name][Target(target.lower())] = path
        return tuple(Query(topic, name, sql[name], variants[name]) for name in sorted(variants))

    def _subfolders(
        self, folder: Path, home: str, suffixes: tuple[str, ...] = _CASE_SUFFIXES
    ) -> list[Path]:
        """List folders, and report the files beside them that belong in `home`."""
        folders = []
        for path in self._entries(folder):
            if os.path.isdir(path):
                folders.append(path)
            elif path.suffix.lower() in suffixes:
                self._report(f"is not read here; it belongs in {home}", path)
            elif not os.path.exists(path):
                self._report("is a link to nothing", path)
        return folders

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

    def _report(self, message: str, path: Path) -> None:
        problem = Note(message, Location(str(path)))
        if problem not in self.problems:
            self.problems.append(problem)


def _is_sql(path: Path) -> bool:
    return path.suffix.lower() == ".sql"
