"""The queries in a topic's files, each with its hand-written ports."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlparity._core.errors import Location, Note, SuiteError
from sqlparity._core.targets import SOURCE, Target
from sqlparity._suite.model import Query, Section
from sqlparity._suite.names import fold, unknown
from sqlparity._suite.scripts.named import code_before, fit_for_a_file, is_sqlc, sections_of
from sqlparity._suite.scripts.reading import STEPS_FOLDER, read_sql

# Room is left for `.TABLE.expected.csv` within the 255 bytes of a file's name.
MAX_NAME_BYTES = 160
PORT_SCHEMA = f"schema.{SOURCE}.sql"
_INCLUDE = re.compile(r"--\s*include:?\s+([^\s;]+)", re.IGNORECASE)


def target_of(path: Path) -> Target | None:
    """Return the target for which a file called `NAME.TARGET.sql` is written."""
    _, dot, ending = path.stem.lower().rpartition(".")
    return Target(ending) if dot and ending in list(Target) else None


def ports_beside(path: Path) -> list[Path]:
    """Return the hand-written ports that lie beside a file of queries."""
    ports = (path.with_name(f"{path.stem}.{target}{path.suffix}") for target in Target)
    return list(filter(os.path.isfile, ports))


def port_schemas_beside(paths: Iterable[Path]) -> list[Path]:
    """Return each `schema.postgres.sql` in the folders of these files."""
    return list(filter(os.path.isfile, dict.fromkeys(p.with_name(PORT_SCHEMA) for p in paths)))


def without_steps(files: Collection[Path]) -> list[Path]:
    """Leave out the files of `steps/` that are included: an application may have its own."""
    steps = {path for path in files if path.parent.name == STEPS_FOLDER}
    near = {folder for step in steps for folder in step.parents[:2]}
    included = set()
    for path in (path for path in files if path.parent in near):
        with suppress(SuiteError):
            included.update(_INCLUDE.findall(read_sql(path)))
    return [p for p in files if p not in steps or p.name.partition(".")[0] not in included]


def named_in(path: Path, dialect: Target = SOURCE) -> list[Section]:
    """Return a file's named queries. One that cannot be read has none, and says why when run."""
    with suppress(SuiteError):
        return sections_of(read_sql(path), dialect)
    return []


@dataclass(frozen=True)
class QueryFinder:
    """Finds the queries of one topic.

    A file of the `schema` is no query itself. `keeps_its_name` says whether a file with one
    `-- name:` line is still known by its own name.
    """

    topic: str
    report: Callable[[str, Location | Path], None]
    schema: Collection[Path] = ()
    keeps_its_name: Callable[[Path, Section], bool] = lambda path, section: False
    notes: list[Note] = field(default_factory=list)
    dialect: Target = SOURCE

    def queries(self, sources: Sequence[Path], ports: Sequence[Path]) -> tuple[Query, ...]:
        found = [query for path in sources for query in self._in_file(path)]
        by_name: dict[str, Query] = {}
        by_folded_name: dict[str, Query] = {}
        for query in _told_apart(found):
            first = by_folded_name.setdefault(fold(query.name), query)
            # Two files whose own names differ by case are on a system that tells them apart.
            is_named = first.section or query.section
            if query.name in by_name or (first is not query and is_named):
                self.report(_taken(query, first), query.location)
            elif query.section and len(query.name.encode()) > MAX_NAME_BYTES:
                self.report(f"a query's name may have up to {MAX_NAME_BYTES} bytes", query.location)
            else:
                by_name[query.name] = query
        for path in ports:
            self._attach(path, by_name)
        return tuple(by_name[name] for name in sorted(by_name))

    def _in_file(self, path: Path) -> Iterator[Query]:
        sections = named_in(path, self.dialect)
        if sections and path not in self.schema:
            above = code_before(sections[0], read_sql(path))
            # One name in the midst of a script is a remark, as on a column called `name`.
            is_lone = len(sections) == 1 and not is_sqlc(sections[0])
            if is_lone and (above or self.keeps_its_name(path, sections[0])):
                sections = []
            elif above:
                message = "what stands above the first name is not read; to make it part of the "
                self.notes.append(Note(f"{message}schema, list this file there", Location.of(path)))
        if not sections and path not in self.schema:
            yield Query(self.topic, path.stem.replace(".", "_"), path)
        for section in self._readable(sections, path):
            yield Query(self.topic, section.name, path, section=section)

    def _readable(self, sections: Sequence[Section], path: Path) -> Iterator[Section]:
        for section in sections:
            if section.name:
                yield section
            else:
                message = "cannot read this name; write it as in '-- name: GetUser :one'"
                self.report(message, Location(str(path), section.line))

    def _attach(self, path: Path, queries: dict[str, Query]) -> None:
        target = target_of(path)
        assert target
        stem = path.stem.rpartition(".")[0].replace(".", "_")
        named = self._readable(named_in(path, target), path)
        places = [(section.name, Location(str(path), section.line)) for section in named]
        if not places or (stem in queries and not queries[stem].section):
            source = path.with_stem(path.stem.rpartition(".")[0])
            beside = (q.name for q in queries.values() if q.path == source and not q.section)
            places = [(stem if stem in queries else next(beside, stem), Location.of(path))]
        for name, place in places:
            if name not in queries:
                self.report(f"has no source file: {unknown('query', name, queries)}", place)
            elif other := queries[name].handwritten.get(target):
                self.report(f"'{name}' already has a port for {target}, in {other}", place)
            else:
                ports = {**queries[name].handwritten, target: path}
                queries[name] = replace(queries[name], handwritten=ports)


def _told_apart(queries: Sequence[Query]) -> Iterator[Query]:
    """Call `users/get.sql` and `orders/get.sql` by their folders too, and so aiosql's names."""
    folders = defaultdict(set)
    for query in filter(_is_named_within_its_folder, queries):
        folders[query.name].add(query.path.parent)
    for query in queries:
        if len(folders[query.name]) > 1 and _is_named_within_its_folder(query):
            yield replace(query, name=fit_for_a_file(f"{query.path.parent.name}_{query.name}"))
        else:
            yield query


def _is_named_within_its_folder(query: Query) -> bool:
    return not (query.section and is_sqlc(query.section))


def _taken(query: Query, first: Query) -> str:
    return (
        f"this query does not run: {first.location} is called '{first.name}' already; "
        "rename one by more than case, or list their files in topics of their own"
    )
