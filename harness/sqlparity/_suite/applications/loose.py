"""The suite that loose scripts would be, for the commands that take `--from`."""

from pathlib import Path

from sqlparity._core.errors import Location, Note, UsageError
from sqlparity._core.targets import Target
from sqlparity._suite.applications.survey import survey
from sqlparity._suite.discovery import EMPTY_CASE
from sqlparity._suite.model import Case, Suite, Topic
from sqlparity._suite.settings import read_settings
from sqlparity._suite.topics.queries import QueryFinder


def loose_suite(root: Path, source: Target) -> Suite:
    """Take the scripts under `root`, as `init` would list them."""
    found = survey(root, source)
    problems = [Note(error.message, error.location) for error in found.unread]

    def report(message: str, place: Location | Path) -> None:
        problems.append(Note(message, Location.of(place)))

    topics = []
    for name, each in found.topics.items():
        paths = [root / entry for entry in each.queries]
        queries = QueryFinder(name, report, dialect=source).queries(paths, [])
        schema, folder = tuple(root / entry for entry in each.schema), root / "queries" / name
        topics.append(Topic(name, folder, queries, (Case(EMPTY_CASE),), schema, source=source))
    if not (topics or problems):
        why = "".join(f"; {note}" for note in found.notes[:1])
        raise UsageError(f"no {source} schema or query was found{why}", root)
    settings = read_settings(Path()).reading_any(source)
    return Suite(root, tuple(topics), settings, tuple(problems), tuple(found.notes))
