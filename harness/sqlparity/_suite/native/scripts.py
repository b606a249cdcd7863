"""A native topic's files as the calls that its dialect's client would send."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from sqlparity._core.errors import Location, RefusalError, SuiteError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._suite.folders import case_files
from sqlparity._suite.model import Case, Query, Topic
from sqlparity._suite.scripts.reading import read_sql
from sqlparity._suite.text import read_text
from sqlparity._suite.topics.migrations import MAX_SCHEMA_BYTES, schema_files
from sqlparity._syntax.clients.registry import CLIENTS
from sqlparity._syntax.clients.steps import ClientScript


def read_schema(topic: Topic) -> ClientScript:
    """Read the schema's files in one session of the client, so that its variables last."""
    return read_sources(topic, _schema_sources(topic))


def read_data(topic: Topic, case: Case) -> ClientScript:
    """Read a case's `data.sql`, if it has one."""
    return read_sources(topic, _data_sources(case))


def included_paths(topic: Topic) -> set[Path]:
    """Return each path at which one of a topic's scripts looks for a file to include."""
    sought: set[Path] = set()
    sessions = [
        _schema_sources(topic),
        *map(_data_sources, topic.cases),
        *(map(source_of, [query]) for query in topic.queries),
    ]
    for sources in sessions:
        with suppress(SuiteError):
            read_sources(topic, sources, sought.add)
    return {Path(os.path.realpath(path)) for path in sought}


def source_of(query: Query) -> SourceText:
    """Return a query's text, which may be one section of its file."""
    if section := query.section:
        return SourceText(section.text, Location(str(query.path), section.line + 1))
    return _source_of_file(query.path)


def read_sources(
    topic: Topic,
    sources: Iterable[SourceText],
    on_seeking: Callable[[Path], None] = lambda path: None,
) -> ClientScript:
    """Raise `SuiteError` for a command of the client that cannot be obeyed."""
    return _read(sources, topic.source, topic.folder.parent.parent, on_seeking)


def read_file(
    path: Path, dialect: Target, root: Path, on_seeking: Callable[[Path], None] = lambda path: None
) -> ClientScript:
    """Read a script that is in no topic, as if from the folder `root`."""
    source = SourceText(read_text(path, MAX_SCHEMA_BYTES), Location(str(path)))
    return _read([source], dialect, root, on_seeking)


def _read(
    sources: Iterable[SourceText], dialect: Target, root: Path, on_seeking: Callable[[Path], None]
) -> ClientScript:
    client = CLIENTS[dialect](partial(_included, root, on_seeking))
    try:
        scripts = [client.read(source) for source in sources]
    except RefusalError as error:
        raise SuiteError(error.message, error.location) from None
    steps = tuple(step for script in scripts for step in script.steps)
    notes = tuple(note for script in scripts for note in script.notes)
    return ClientScript(steps, notes, tuple(each for script in scripts for each in script.unsent))


def _schema_sources(topic: Topic) -> Iterator[SourceText]:
    yield from (SourceText(file.text, Location(file.path)) for file in schema_files(topic))


def _data_sources(case: Case) -> Iterator[SourceText]:
    if path := case_files(case.folder).inserts:
        yield _source_of_file(path)


def _included(
    root: Path, on_seeking: Callable[[Path], None], name: str, place: Location, is_beside: bool
) -> SourceText:
    """The client would start from the folder that it was run in, which no script says."""
    beside = Path(place.path).parent
    for folder in (beside,) if is_beside else (beside, root):
        on_seeking(path := folder / name.replace("\\", "/"))
        if os.path.isfile(path):
            return _source_of_file(path)
    where = "beside this one" if is_beside else "beside this one, or in the suite's folder"
    raise SuiteError(f"there is no file {name} {where}", place)


def _source_of_file(path: Path) -> SourceText:
    return SourceText(read_sql(path), Location(str(path)))
