"""Finds the schema and settings that a SQL file is meant to be read with."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from sqlparity._core.errors import Location, SuiteError, UsageError
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._suite.discovery import read_suite
from sqlparity._suite.model import Query, Suite, Topic
from sqlparity._suite.settings import has_topics, read_settings
from sqlparity._suite.topics.queries import QueryFinder

SCHEMA_FILE = "schema.sql"
_TOPIC_OF_A_LONE_FILE = "query"


@dataclass(frozen=True)
class Home:
    """The topic of a file, and the file's `queries` in order. A file of the schema has none."""

    file: Path
    root: Path
    settings: PortSettings
    topic: Topic
    queries: tuple[Query, ...]


def home_of(file: Path, schema: Path | None = None, source: Target | None = None) -> Home:
    """Read a file with `schema`, or else its topic's, or else the `schema.sql` beside it.

    Unless a `source` is given, it is in its topic's dialect.
    """
    if schema is None and (suite := suite_listing(file)):
        topic = next(topic for topic in suite.topics if holds(topic, file))
        topic = replace(topic, source=source or topic.source)
        own = (replace(q, handwritten={}) for q in topic.queries if _is_same(file, q.path))
        queries = sorted(own, key=lambda query: query.location.line)
        if queries or any(_is_same(file, path) for path in topic.schema):
            # A schema is asked for in order to see it translated.
            topic = topic if queries else replace(topic, port_schema=())
            return Home(file, suite.root, suite.settings.for_ports, topic, tuple(queries))
    root = suite_root_of(file)
    name = Path(os.path.abspath(file)).parent.name if root else _TOPIC_OF_A_LONE_FILE
    source = source or SOURCE
    schema = schema or (file if _defines(file, source) else schema_beside(file))
    is_schema = schema is not None and schema.samefile(file)
    finder = QueryFinder(name, _raise, [file] if is_schema else [], dialect=source)
    found = finder.queries([file], [])
    found = tuple(sorted(found, key=lambda query: query.location.line))
    topic = Topic(name, file.parent, found, (), (file if is_schema else schema,) if schema else ())
    topic = replace(topic, source=source)
    for whole in read_suite(root).topics if root and schema else ():
        if any(_is_same(topic.schema[0], path) for path in whole.schema):
            # Its cases and other queries decide which columns are long.
            topic = replace(topic, cases=whole.cases, left_out=whole.with_only(found).left_out)
    settings = read_settings(root or Path()).for_ports.reading_any(source)
    return Home(file, root or file.parent, settings, topic, found)


def suite_listing(file: Path) -> Suite | None:
    """Return the nearest suite that has topics in its settings, and this file in a topic."""
    for folder in (*Path(os.path.abspath(file)).parents, Path.cwd()):
        if has_topics(folder):
            suite = read_suite(_spelt_like(folder, file))
            if any(holds(topic, file) for topic in suite.topics):
                return suite
    return None


def suite_root_of(file: Path) -> Path | None:
    """Return the suite in whose `queries/` or `fixtures/` a file lies, if any."""
    for folder in list(Path(os.path.abspath(file)).parents)[1:3]:
        if folder.name in ("queries", "fixtures") and (folder.parent / "queries").is_dir():
            return _spelt_like(folder.parent, file)
    return None


def schema_beside(file: Path) -> Path | None:
    """Return the `schema.sql` of the file's folder, if there is one."""
    schema = file.with_name(SCHEMA_FILE)
    return schema if schema.is_file() else None


def is_file_of(query: Query, path: Path) -> bool:
    """Say whether a file holds a query or one of its hand-written ports."""
    return any(_is_same(path, file) for file in (query.path, *query.handwritten.values()))


def existing(path: Path) -> Path:
    """Return a path that was named on the command line."""
    if not path.exists():
        raise UsageError("no such file or folder", path)
    return path


def holds(topic: Topic, file: Path) -> bool:
    """Say whether a file is part of a topic's schema, queries or ports."""
    is_schema = any(_is_same(file, path) for path in topic.schema)
    return is_schema or any(is_file_of(query, file) for query in topic.queries)


def _defines(file: Path, source: Target) -> bool:
    """Say whether a legacy script is a schema by itself."""
    if source is SOURCE:
        return False
    # Every run imports this module, and few need the vendors' clients.
    from sqlparity._suite.legacy.outlines import Outline
    from sqlparity._suite.native.scripts import read_file

    outline = Outline.of(read_file(file, source, file.parent), source)
    return bool(outline.tables or (outline.makes and not schema_beside(file)))


def _is_same(given: Path, found: Path) -> bool:
    return os.path.exists(found) and given.samefile(found)


def _spelt_like(folder: Path, file: Path) -> Path:
    return folder if file.is_absolute() else Path(os.path.relpath(folder))


def _raise(message: str, place: Location | Path) -> None:
    raise SuiteError(message, place)
