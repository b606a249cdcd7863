"""One port of a native query on one target, with what a process keeps for the whole topic."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from sqlparity._core.compiled import Assumption, Compiled
from sqlparity._core.errors import Note
from sqlparity._core.targets import SOURCE, Target
from sqlparity._core.types import Value
from sqlparity._runner.compiling.programs import SchemaProgram, compiler
from sqlparity._runner.judging.trials import Subject, Trial
from sqlparity._runner.memo import attempt
from sqlparity._runner.native.comparing import Stated
from sqlparity._runner.native.databases import Contents
from sqlparity._runner.native.trials import NativeTrial
from sqlparity._runner.ports.comparing import PortComparison
from sqlparity._runner.ports.copying import Batches, PortCopy, copied_rows
from sqlparity._runner.ports.drawing import next_numbers
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.running import PortRunner
from sqlparity._runner.translating.ports import Port, PortedTopic
from sqlparity._suite.model import Case, ParameterSet
from sqlparity._suite.parameters import resolve


@dataclass
class _Kept:
    """A topic's ports, and the latest rows that were copied for them."""

    ported: PortedTopic
    batches: Batches = field(default_factory=Batches)
    # By whether we have added to a hand-written one.
    schemas: dict[bool, tuple[Contents, SchemaProgram]] = field(default_factory=dict)
    copies: dict[Target, PortCopy] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class PortTrial:
    """`native` is the source's trial."""

    native: NativeTrial
    target: Target

    def port(self, contents: Contents | None = None) -> Port:
        """Return the SQL that the target is given, or raise a refusal. This needs no rows."""
        native, schema = self.native, self._schema(contents)
        port = self._kept.ported.port(
            native.query, native.read.parameters(native.case), self.target, schema
        )
        schema.compiled(self.target)
        return port

    def copy(self, contents: Contents) -> PortCopy:
        """Fill the port's tables, unless that has been done with these rows."""
        native, kept, schema = self.native, self._kept, self._schema(contents)
        earlier = kept.copies.get(self.target)
        if earlier and (earlier.dataset.schema, earlier.dataset.now) != (schema, native.now):
            earlier = None
        if not earlier or earlier.contents is not contents:
            dataset = copied_rows(schema, list(kept.batches.of(contents, schema)), native.now)
            loaded = native.workspace.sessions[self.target]
            native.workspace.notes += self._notes(schema)
            kept.copies[self.target] = PortCopy(contents, dataset, loaded, native.limits, earlier)
        return kept.copies[self.target]

    def comparison(self, original: Original, unmet: Sequence[Stated] = ()) -> PortComparison:
        """Run the port from where the source started, and set the two side by side."""
        before, native = original.outcome.before, self.native
        port, copy = self.port(before), self.copy(before)
        copy.dataset.numbers = next_numbers(original, copy.matches, copy.restarts)
        runner = PortRunner(port, copy, self._params(port), native.limits)
        outcome = runner.run(native.workspace.sessions[self.target], original.defined_tables)
        return PortComparison(original, port, copy, outcome, unmet)

    def of_compiler(self, contents: Contents) -> Trial | None:
        """Return the step from PostgreSQL to this target, which has assumptions of its own."""
        native, port = self.native, self.port(contents)
        if not port.program:
            return None
        subject, case = Subject(native.query.name, port.program), Case(native.case.name)
        trial = Trial(
            native.workspace, subject, self.copy(contents).dataset, case, self._params(port)
        )
        return trial.for_target(self.target)

    @property
    def assumptions_of_schema(self) -> tuple[Assumption, ...]:
        return self._kept.ported.assumptions

    @property
    def added_objects(self) -> list[str]:
        """Name the views and sequences that are ours, though the schema is hand-written."""
        return self._kept.ported.added_for(self.native.query)

    @cached_property
    def _kept(self) -> _Kept:
        topic, settings, workspace = self.native.topic, self.native.settings, self.native.workspace
        key = (topic.folder, topic.schema, topic.port_schema, settings)
        return workspace.ported_topics.get(
            key, lambda: _Kept(PortedTopic(topic, settings, workspace.library.cache))
        )

    def _schema(self, contents: Contents | None) -> SchemaProgram:
        """Only other targets than PostgreSQL need to know which columns have long values."""
        kept, native = self._kept, self.native
        if not contents or set(native.workspace.sessions) <= {SOURCE, native.topic.source}:
            contents = _NO_ROWS
        key = kept.ported.is_completed_for(native.query)
        if key not in kept.schemas or kept.schemas[key][0] is not contents:
            copied = partial(kept.batches.of, contents)
            kept.schemas[key] = contents, kept.ported.schema(copied, native.query)
        return kept.schemas[key][1]

    def _params(self, port: Port) -> Mapping[str, Value]:
        """The compiler may have found a type for what the source was given as text."""
        retyped = [each for each in port.parameters if port.program and each.is_inferred]
        given = {e.name: v for e in retyped if (v := self.native.params[e.name]) is not None}
        typed = resolve([each for each in retyped if each.name in given], ParameterSet(given))
        return {**self.native.params, **typed}

    def _notes(self, schema: SchemaProgram) -> Iterator[Note]:
        others = (attempt(partial(schema.compiled, t)) for t in Target if t is not self.target)
        elsewhere = {
            note for each in others if isinstance(each, Compiled) for note in each.left_out
        }
        for note in schema.outline.notes:
            # On PostgreSQL the schema's own triggers fire.
            is_moot = self.target is SOURCE and note.message.startswith(compiler.NO_TRIGGERS)
            yield from [note] * (note not in elsewhere and not is_moot)
        yield from schema.compiled(self.target).left_out


_NO_ROWS = Contents()
