"""Emits SQL for a file or a whole suite, with no target's database."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import Location, Note, RefusalError, SqlParityError
from sqlparity._core.targets import PortSettings, Target
from sqlparity._runner.compiling.handwritten import as_bound, read_handwritten
from sqlparity._runner.compiling.library import Library, require_usable
from sqlparity._runner.compiling.lone_files import SCHEMA_FILE, Home
from sqlparity._runner.compiling.programs import SchemaProgram, compiler
from sqlparity._runner.compiling.routines import HANDWRITTEN, port_of
from sqlparity._runner.memo import Memo, attempt
from sqlparity._suite.model import Query, Suite, Topic
from sqlparity._suite.names import fold

if TYPE_CHECKING:
    from sqlparity._runner.translating.files import PortFiles

_NO_ROUTINES = "no routine is made of {} source; translate it first, and make one of that"


@dataclass(frozen=True)
class Output:
    """What belongs at `path` within an output folder, or why there is nothing.

    `absent` names the queries, or the objects of a schema, that it goes without, with reasons.
    """

    path: Path
    target: Target
    outcome: Compiled | SqlParityError
    absent: tuple[tuple[str, SqlParityError], ...] = ()


def transpile_file(
    library: Library, home: Home, target: Target, routine: bool = False, loadable: bool = False
) -> Output:
    """Compile one file. A `loadable` script is one for the target's own client."""
    writer = _Writer(library, home.root, home.settings, routine, loadable or routine)
    return writer.output(Path(target, home.file.name), home.topic, home.queries, target)


def transpile_suite(
    library: Library, suite: Suite, targets: Sequence[Target], routine: bool = False
) -> Iterator[Output]:
    """Yield `TARGET/TOPIC/NAME.sql` for each schema and file of queries."""
    writer = _Writer(library, suite.root, suite.settings.for_ports, routine, loadable=True)
    for topic in suite.topics:
        for name, queries in _files(topic).items():
            for target in targets:
                yield writer.output(Path(target, topic.name, name), topic, queries, target)


def _files(topic: Topic) -> dict[str, list[Query]]:
    """Name the files that a topic is written to. That of the schema has no query."""
    files: dict[str, list[Query]] = {SCHEMA_FILE: []} if topic.schema else {}
    named = defaultdict(list)
    for query in topic.queries:
        if query.section or f"{fold(query.name)}.sql" == SCHEMA_FILE:
            named[query.path].append(query)
        else:
            files[f"{query.name}.sql"] = [query]
    for path, queries in sorted(named.items()):
        taken, stem = set(map(fold, files)), path.stem
        others = (f"{stem}_queries{n if n > 1 else ''}" for n in range(1, len(files) + 2))
        name = next(f"{each}.sql" for each in (stem, *others) if fold(f"{each}.sql") not in taken)
        files[name] = sorted(queries, key=lambda query: query.location.line)
    return files


@dataclass
class _Writer:
    library: Library
    root: Path
    settings: PortSettings
    routine: bool
    loadable: bool
    _routine_owners: dict[str, str] = field(default_factory=dict)
    _native: Memo = field(default_factory=Memo)

    def output(self, path: Path, topic: Topic, queries: Sequence[Query], target: Target) -> Output:
        if not queries:
            tables = attempt(partial(self._tables, topic, target))
            is_translated = topic.is_native and isinstance(tables, Compiled)
            refusals = self._files_of(topic).refusals(target) if is_translated else ()
            return Output(path, target, tables, tuple(("it", each) for each in refusals))
        if not queries[0].section:
            return Output(path, target, attempt(partial(self._script, topic, queries[0], target)))
        if isinstance(fault := attempt(partial(self._tables, topic, target)), SqlParityError):
            return Output(path, target, fault)
        ports, remarks, absent = [], [], []
        for query in queries:
            assert query.section
            port = attempt(partial(self._named_port, topic, query, target))
            if isinstance(port, Compiled):
                ports.append((query.section.heading, port))
            else:
                remarks.append(f"{query.name} is not in this file: {self._reason(port, query)}")
                absent.append((query.name, port))
        file = compiler.named_queries(ports, remarks, target)
        return Output(path, target, compiler.loadable(file) if self.loadable else file, (*absent,))

    def _tables(self, topic: Topic, target: Target) -> Compiled:
        if topic.is_native:
            tables = self._files_of(topic).tables(target)
        else:
            tables = self.library.schema(topic, self.settings).transpiled(target)
        is_ready = not (self.loadable and topic.schema) or _is_original(topic, target)
        return tables if is_ready else _loadable(tables, topic.schema[0])

    def _script(self, topic: Topic, query: Query, target: Target) -> Compiled:
        port = self._port(topic, query, target)
        is_ready = self.routine or target in query.handwritten or not self.loadable
        return port if is_ready or _is_original(topic, target) else _loadable(port, query.path)

    def _named_port(self, topic: Topic, query: Query, target: Target) -> Compiled:
        port = self._port(topic, query, target)
        if self.loadable:
            # What the client would misread must cost this query, and not the whole file.
            _loadable(port, query.location)
        return port

    def _port(self, topic: Topic, query: Query, target: Target) -> Compiled:
        """Compile a query, unless it has a hand-written port."""
        if topic.is_native:
            return self._files_of(topic).query(query, target)
        schema = self.library.schema(topic, self.settings)
        program = self.library.program(query, schema)
        if handwritten := query.handwritten.get(target):
            if self.routine:
                raise RefusalError(HANDWRITTEN, Location(str(handwritten), 1))
            port = read_handwritten(handwritten, target, program.script, schema)
            if not query.section:
                return port
            # It shares a file with compiled ports, and must be called as they are.
            return compiler.with_mapping(as_bound(port), program.script.parameters)
        if self.routine:
            self._claim_routine_name(query, schema)
        return port_of(program, target, self.routine)

    def _files_of(self, topic: Topic) -> "PortFiles":
        from sqlparity._runner.translating.files import PortFiles

        require_usable(topic)
        if self.routine:
            raise RefusalError(_NO_ROUTINES.format(topic.source), topic.folder)
        make = partial(PortFiles, topic, self.settings, self.library.cache)
        return self._native.get(topic.name, make)

    def _claim_routine_name(self, query: Query, schema: SchemaProgram) -> None:
        name = compiler.routine_name(query.topic, query.name, schema.catalog)
        if (owner := self._routine_owners.setdefault(name, query.id)) != query.id:
            reason = (
                f"its routine, {name}, would replace that of {owner}; rename one of the queries"
            )
            raise RefusalError(reason, query.location)

    def _reason(self, error: SqlParityError, query: Query) -> str:
        """Word an error so that the file is the same wherever the command is run from."""
        place = error.location or query.location
        path = Path(os.path.relpath(place.path, self.root)).as_posix()
        return str(Note(error.message, Location(path, place.line, place.column)))


def _is_original(topic: Topic, target: Target) -> bool:
    return topic.is_native and target is topic.source


def _loadable(compiled: Compiled, place: Location | Path) -> Compiled:
    try:
        return compiler.loadable(compiled)
    except RefusalError as error:
        raise RefusalError(error.message, place) from None
