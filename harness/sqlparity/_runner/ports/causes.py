"""What qualifies the verdict on a port: flaws of the copy, broken assumptions, and traps."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from sqlparity._compiler.breaches import breaks
from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import EngineError, Note, SqlParityError
from sqlparity._core.results import Result
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Value
from sqlparity._core.words import clauses
from sqlparity._runner.judging.causes import causes_of_differences, causes_of_error
from sqlparity._runner.judging.caveats import broken_assumptions, describe_breach
from sqlparity._runner.ports.comparing import PortComparison
from sqlparity._runner.ports.copying import Flaw
from sqlparity._runner.ports.matching import bare_name
from sqlparity._runner.ports.original import Original
from sqlparity._runner.ports.traps import traps_behind
from sqlparity._runner.ports.trials import PortTrial
from sqlparity._runner.translating.ports import Port
from sqlparity._suite.names import loosely
from sqlparity._translator.breaches import explains, is_broken

_NEARLY = "the numbers agree to six digits, which `tolerance = 1e-6` in case.toml would accept"


@dataclass(frozen=True)
class Causes:
    """Those of one port on one outcome of its source."""

    trial: PortTrial
    original: Original

    @cached_property
    def flaws(self) -> list[Flaw]:
        """Those of the copy that could matter to this query. The others are notes of the run."""
        trial, found = self.trial, self.trial.copy(self.original.outcome.before).flaws
        others = (each for each in found if not self._could_matter(each))
        trial.native.workspace.notes += [Note(f"[{trial.target}] {e.message}") for e in others]
        return list(filter(self._could_matter, found))

    def broken_assumptions(self) -> list[Assumption]:
        """Return the translation's, and those of the compiler where it took the port further."""
        broken = list(self._of_translation())
        # Without PostgreSQL some data cannot be looked at, which costs a warning, not the verdict.
        with suppress(SqlParityError):
            if step := self.trial.of_compiler(self.original.outcome.before):
                broken += broken_assumptions(step, self.trial.target)
        return _one_of_each_name(broken)

    def naming(
        self,
        result: Result,
        error: EngineError | None = None,
        comparison: PortComparison | None = None,
    ) -> Result:
        """Add to a failure what may be behind it. The port may have raised an `error`."""
        broken, flaws, hints = list(self._of_translation()), list[Flaw](), list[str]()
        broken += self._shown_by_failure(result, error)
        # The verdict must not be lost to trouble in explaining it.
        with suppress(SqlParityError):
            flaws, step = self.flaws, self.trial.of_compiler(self.original.outcome.before)
            broken += (each for flaw in flaws if flaw.error for each in self._rejecting(flaw))
            if step and (error or self.original.error):
                broken += causes_of_error(step, result.target, error)
            elif step:
                broken += causes_of_differences(step, result.target, result.differences)
            hints = self._hints(comparison) if comparison and not flaws else []
        broken = _one_of_each_name(broken)
        said = (
            *hints,
            *self._kept_sigils(),
            *(flaw.message for flaw in flaws),
            *map(describe_breach, broken),
        )
        shown = (*result.differences, *(flaw.difference for flaw in flaws if flaw.difference))
        return replace(
            result,
            message=clauses(result.message, *said),
            difference=next(iter(shown), None),
            more_differences=shown[1:],
            broken_assumptions=tuple(each.name for each in broken),
        )

    @cached_property
    def _port(self) -> Port:
        return self.trial.port(self.original.outcome.before)

    def _kept_sigils(self) -> Iterator[str]:
        """PostgreSQL takes `@id` for the absolute value of a column."""
        port = self._port
        is_own = port.is_handwritten and self.trial.target is SOURCE
        for name in (each.name for each in port.parameters if is_own):
            if re.search(rf"@{re.escape(name)}\b", port.compiled.text, re.IGNORECASE):
                yield f"in a port, write @{name} as :{name}"

    def _rejecting(self, flaw: Flaw) -> Iterator[Assumption]:
        """Yield the broken assumptions of the schema, for which a table may reject its rows."""
        trial, before = self.trial, self.original.outcome.before
        yield from (e for e in trial.assumptions_of_schema if is_broken(e, self._stored(e)))
        cells = [*chain.from_iterable(before.rows_of(flaw.match.source))]
        compiled = trial.copy(before).dataset.schema.compiled(trial.target)
        yield from (e for e in compiled.assumptions if any(breaks(e.name, v) for v in cells))

    def _hints(self, comparison: PortComparison) -> list[str]:
        parts = [part for part, _ in comparison.differing]
        hints = comparison.hints + [_NEARLY] * any(part.is_of_last_digits for part in parts)
        return traps_behind(comparison, self.trial.comparison) or hints

    def _could_matter(self, flaw: Flaw) -> bool:
        original, table, own = self.original, flaw.match.source, flaw.match.port
        if table.name in original.changed_tables and (flaw.difference or not flaw.column):
            return True
        is_read = own and loosely(own.name.rpartition(".")[2]) in self._named_by_port
        return original.names(table, flaw.column) or bool(is_read and not flaw.column)

    @cached_property
    def _named_by_port(self) -> set[str]:
        return set(map(loosely, re.findall(r"\w+", self._port.compiled.text)))

    def _of_translation(self) -> Iterator[Assumption]:
        original = self.original
        for each in self._port.assumptions:
            values = chain(self._stored(each), map(original.trial.params.get, each.parameters))
            if is_broken(each, values) or (original.error and each.is_broken_by(original.error)):
                yield each

    def _shown_by_failure(self, result: Result, error: EngineError | None) -> Iterator[Assumption]:
        results = self.original.results
        for each in self._port.assumptions:
            values = (value for result in results for row in result.rows for value in row)
            if explains(each, values, error.coded_message if error else "", result.differences):
                yield each

    def _stored(self, assumption: Assumption) -> Iterator[Value]:
        for name, column in assumption.columns:
            for table in self.original.outcome.before.tables:
                names = list(map(loosely, table.column_names))
                is_meant = loosely(name.rpartition(".")[2]) == loosely(bare_name(table))
                if is_meant and loosely(column) in names:
                    yield from self.original.values_of(table, names.index(loosely(column)))


def _one_of_each_name(assumptions: list[Assumption]) -> list[Assumption]:
    return list({each.name: each for each in reversed(assumptions)}.values())[::-1]
