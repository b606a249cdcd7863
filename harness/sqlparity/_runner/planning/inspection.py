"""What `sqlparity check` can say with no database: refusals, assumptions and dialect rules."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import (
    Location,
    Note,
    NoValuesError,
    SqlParityError,
    SuiteError,
    UsageError,
)
from sqlparity._core.results import ExitStatus
from sqlparity._core.scripts import Parameter, Statement, statements_of
from sqlparity._core.targets import PortSettings, Target
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.compiling import lone_files
from sqlparity._runner.compiling.dialect_rules import dialect_faults
from sqlparity._runner.compiling.handwritten import read_handwritten
from sqlparity._runner.compiling.library import Library, require_usable
from sqlparity._runner.compiling.long_patterns import idle_patterns
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.planning.checks import checks_of
from sqlparity._runner.planning.findings import Finding, Severity, assumed, finding_of
from sqlparity._runner.planning.plans import open_suite, require_queries
from sqlparity._runner.references.unused import notes_on_functions
from sqlparity._suite.model import Query, Suite, Topic
from sqlparity._suite.native.queries import parameters_of
from sqlparity._suite.scripts.reading import read_script
from sqlparity._suite.topics.queries import named_in, target_of
from sqlparity._syntax.clients.steps import ClientScript

if TYPE_CHECKING:
    from sqlparity._runner.translating.ports import Port


@dataclass(frozen=True)
class Inspector:
    """Looks at files for some targets. With `vendor`, the vendors' parsers are asked too.

    Each finding goes to `report` as it is made, and may come twice.
    """

    library: Library
    targets: Sequence[Target]
    vendor: bool
    report: Callable[[Finding], None]

    def inspect(self, paths: Sequence[Path]) -> None:
        """Check suites, files within suites, and lone SQL files."""
        suites: dict[Path, Suite] = {}
        for path in map(lone_files.existing, paths):
            listing = None if path.is_dir() else lone_files.suite_listing(path)
            root = path if path.is_dir() else lone_files.suite_root_of(path)
            root = listing.root if listing else root
            if root is None:
                self._lone_file(path)
                continue
            if root not in suites:
                suites[root] = listing or open_suite(root)
                for problem in suites[root].problems:
                    self.report(finding_of(SuiteError(problem.message, problem.location), root))
                notes = [*suites[root].notes, *idle_patterns(suites[root])]
                self.remark(notes, Severity.WARNING, root)
            suite = require_queries(suites[root])
            for topic in _topics_at(suite, path):
                self._topic(suite, topic, path)

    def _topic(self, suite: Suite, topic: Topic, path: Path) -> None:
        settings = suite.settings.for_ports
        named = [query for query in topic.queries if lone_files.is_file_of(query, path)]
        if not named:
            for check in checks_of(suite, topic):
                # Nothing is run, so no values are needed.
                if check.problem and not isinstance(check.problem, NoValuesError):
                    self.report(finding_of(check.problem, check.query.location))
            if topic.reference:
                unused = notes_on_functions(topic.reference, topic.query_names)
                self.remark(unused, Severity.WARNING, topic.reference)
        if topic.is_native:
            self.native(topic, named or topic.queries, settings)
            return
        if topic.schema and (not named or any(query.path in topic.schema for query in named)):
            self._schema(topic, settings)
        for query in named or topic.queries:
            self._query(query, topic, settings, in_suite=True)

    def native(self, topic: Topic, queries: Sequence[Query], settings: PortSettings) -> None:
        """Check the source on its own dialect, and its ports on the others."""
        from sqlparity._runner.translating.ports import PortedTopic

        if topic.source in self.targets:
            self._original(topic, queries, settings)
        ported = PortedTopic(topic, settings, self.library.cache)
        for target in (each for each in self.targets if each is not topic.source):
            with self._catching(topic.folder, target):
                require_usable(topic)
                schema = ported.schema()
                self.remark(schema.compiled(target).left_out, Severity.NOTE, topic.folder)
                for query in queries:
                    with self._catching(query.location, target):
                        port = ported.port(query, parameters_of(topic, query), target, schema)
                        self._native_port(port, schema, target)

    def _native_port(self, port: "Port", schema: SchemaProgram, target: Target) -> None:
        for finding in assumed((*port.assumptions, *port.compiled.assumptions), target):
            self.report(finding)
        tables, emitted = schema.compiled(target), not port.is_handwritten
        self._dialect_rules(port.compiled, tables, port.parameters, schema.settings, emitted)

    def _original(self, topic: Topic, queries: Sequence[Query], settings: PortSettings) -> None:
        target = topic.source
        place = next((query.location for query in queries), topic.folder)
        from sqlparity._runner.native.linting import lint_topic

        version = settings.version_of(target)

        def take(script: ClientScript) -> None:
            self.remark(script.notes, Severity.NOTE, topic.folder)
            for call in script.calls if self.vendor else ():
                if not (call.is_implied or call.sets_them):
                    self._ask_vendor(call, target, version, emitted=False)

        def report(error: SqlParityError) -> None:
            self.report(finding_of(error, place, target))

        lint_topic(topic, queries, version, take, report)

    def _lone_file(self, path: Path) -> None:
        if path.suffix.lower() != ".sql":
            raise UsageError("`check` takes suite folders and .sql files", path)
        target = target_of(path)
        source = path.with_stem(path.stem.rpartition(".")[0]) if target else path
        if target and not source.is_file():
            self._without_source(path, target)
            return
        with self._catching(path):
            home = lone_files.home_of(source)
            if source in home.topic.schema:
                self._schema(home.topic, home.settings)
            ported = [section.name for section in named_in(path, target)] if target else []
            for query in home.queries:
                if target and (not query.section or query.name in ported):
                    query = replace(query, handwritten={target: path})
                self._query(query, home.topic, home.settings)

    def _schema(self, topic: Topic, settings: PortSettings) -> None:
        path = topic.schema[0]
        with self._catching(path):
            schema = self.library.schema(topic, settings)
            self.remark(schema.outline.notes, Severity.NOTE, path)
            for target in self.targets:
                with self._catching(path, target):
                    self._dialect_rules(schema.compiled(target), None, (), settings, emitted=True)

    def _query(
        self, query: Query, topic: Topic, settings: PortSettings, in_suite: bool = False
    ) -> None:
        """Check a query and its hand-written variants."""
        with self._catching(query.location):
            schema = self.library.schema(topic, settings)
            program = self.library.program(query, schema)
            if in_suite:
                program.result_shape()
            self.remark(program.outline.warnings, Severity.WARNING, query.path)
            for target in self.targets:
                with self._catching(query.location, target):
                    self._port(program, schema, target, query.handwritten.get(target))

    def _port(
        self, program: Program, schema: SchemaProgram, target: Target, path: Path | None
    ) -> None:
        script = program.script
        compiled = (
            read_handwritten(path, target, script, schema) if path else program.compiled(target)
        )
        for finding in assumed(compiled.assumptions, target):
            self.report(finding)
        tables = schema.compiled(target)
        self._dialect_rules(compiled, tables, script.parameters, schema.settings, emitted=not path)

    def _without_source(self, path: Path, target: Target) -> None:
        """Check a target's own SQL that has no source beside it."""
        with self._catching(path, target):
            script, home = read_script(path, target), lone_files.home_of(path)
            schema = self.library.schema(home.topic, home.settings)
            tables = schema.compiled(target)
            compiled = read_handwritten(path, target, script, schema)
            self._dialect_rules(compiled, tables, script.parameters, home.settings, emitted=False)

    def _dialect_rules(
        self,
        port: Compiled,
        schema: Compiled | None,
        params: Sequence[Parameter],
        settings: PortSettings,
        emitted: bool,
    ) -> None:
        target, statements = port.target, list(statements_of(port.steps))
        if not SERVERS[target].is_modelled or not statements:
            return
        # A place in emitted text is in no file, so a label leads back to the source statement.
        origins = {f"<{number}>": s.location for number, s in enumerate(statements)}
        labelled = [
            Statement(s.text, Location(o, 1, 1)) for s, o in zip(statements, origins, strict=True)
        ]
        checked = replace(port, steps=tuple(labelled)) if emitted else port
        for error in dialect_faults(checked, schema, params, settings):
            found = finding_of(error, statements[0].location, target)
            self.report(replace(found, location=origins.get(found.location.path, found.location)))
        for statement in statements if self.vendor else ():
            self._ask_vendor(statement, target, settings.version_of(target), emitted)

    def _ask_vendor(
        self, statement: Statement, target: Target, version: int, emitted: bool
    ) -> None:
        from sqlparity._vendor.parsers import vendor_errors

        for note in vendor_errors(target, statement.text, version):
            location = statement.location
            if note.location and note.location.line and not emitted:
                location = location.advanced(note.location.line, note.location.column)
            message = f"the vendor's parser: {note.message}"
            self.report(Finding(location, Severity.ERROR, message, target, ExitStatus.FAILED))

    def remark(self, notes: Sequence[Note], severity: Severity, path: Path) -> None:
        for note in notes:
            self.report(Finding(note.location or Location(str(path)), severity, note.message))

    @contextmanager
    def _catching(self, path: Location | Path, target: Target | None = None) -> Iterator[None]:
        try:
            yield
        except SqlParityError as error:
            self.report(finding_of(error, path, target))


def _topics_at(suite: Suite, path: Path) -> Sequence[Topic]:
    """Return the topics that a file is part of, or all of them for the suite's own folder."""
    if path.is_dir():
        return suite.topics
    if holding := [topic for topic in suite.topics if lone_files.holds(topic, path)]:
        return holding
    within = Path(os.path.relpath(path, suite.root)).parts[1:2]
    return [topic for topic in suite.topics if topic.name in within or not within]
