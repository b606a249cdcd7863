"""Fuzzing one query, as a job that ends in one result for each target."""

import shlex
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlparity._core.cache import digest
from sqlparity._core.errors import Note, UsageError
from sqlparity._core.results import Result, Status
from sqlparity._core.targets import Target
from sqlparity._core.words import counted
from sqlparity._fuzz.compiled import CompiledQuery
from sqlparity._fuzz.findings import Findings, Kind, Observation
from sqlparity._fuzz.inputs import Phase
from sqlparity._fuzz.pools import NOW
from sqlparity._fuzz.search import Fuzzed, Search
from sqlparity._runner.compiling.long_patterns import idle_patterns
from sqlparity._runner.judging.verdicts import from_error
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.checks import Check
from sqlparity._runner.planning.plans import Plan, open_suite
from sqlparity._runner.planning.selection import label_matcher
from sqlparity._runner.references.topic_modules import located
from sqlparity._runner.workers.jobs import repeat_command
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.discovery import FUZZ_CASE_PREFIX
from sqlparity._suite.model import Case
from sqlparity._suite.scripts.queries import query_text
from sqlparity._suite.writing import write_case

_CASE = Case("generated", now=NOW)
# A broken assumption has a warning of its own, and rows that cannot be held say nothing of a query.
_ORDINARY = {Kind.AGREES, Kind.BOTH_RAISE, Kind.BREAKS_ASSUMPTION, Kind.NOT_HELD}


def plan_fuzzing(paths: Sequence[Path], options: RunOptions, examples: int, seed: int) -> Plan:
    """Make a job of each selected query."""
    plan, matches = Plan(), label_matcher(options.pattern)
    for suite in map(open_suite, paths):
        plan.problems += suite.problems
        plan.notes += idle_patterns(suite)
        checks = (
            Check(suite.root, suite.settings.for_ports, topic, query, _CASE)
            for topic in suite.topics
            for query in topic.queries
        )
        plan.jobs += [FuzzJob(check, examples, seed) for check in checks if matches(check.label)]
    if not plan.jobs:
        raise UsageError("nothing ran: no query was selected")
    return plan


@dataclass(frozen=True)
class FuzzJob:
    """A check whose case is yet to be found."""

    check: Check
    examples: int
    seed: int

    def blanks(self, targets: Sequence[Target]) -> list[Result]:
        check = self.check
        budget = [f"--seed={self.seed}", f"--examples={self.examples}"]
        command = shlex.join(["sqlparity", "fuzz", str(check.root), "-k", check.label, *budget])
        return [replace(check.blank(t), repeat_command=command, exercised=0) for t in targets]

    def run(self, workspace: Workspace) -> Iterator[Result]:
        started = time.perf_counter()
        blanks = {blank.target: blank for blank in self.blanks(list(workspace.sessions))}
        try:
            results = self._search(workspace, blanks)
        except Exception as error:
            results = [from_error(blank, error) for blank in blanks.values()]
        seconds = (time.perf_counter() - started) / len(results)
        yield from (replace(result, seconds=seconds) for result in results)

    def _search(self, workspace: Workspace, blanks: dict[Target, Result]) -> list[Result]:
        query = self._query(workspace)
        results: dict[Target, Result] = {}
        for target in blanks:
            blank = blanks[target] = replace(
                blanks[target], source_sql=query_text(self.check.query)
            )
            try:
                blanks[target] = query.prepared(blank)
                workspace.sessions[target].connect(self.check.settings)
            except Exception as error:
                results[target] = from_error(blank, error)
        ready = {target: blank for target, blank in blanks.items() if target not in results}
        search = Search(query, ready)
        if search.findings:
            self._drive(search, query.phases(self.examples))
        for target, found in search.findings.items():
            result = self._verdict(blanks[target], found, query)
            results[target] = replace(result, exercised=found.exercised)
            workspace.notes += _notes(result, found)
        return [results[target] for target in blanks]

    def _query(self, workspace: Workspace) -> Fuzzed:
        if not self.check.topic.is_native:
            return CompiledQuery(self.check, workspace)
        from sqlparity._fuzz.ports.query import PortedQuery

        return PortedQuery(self.check, workspace)

    def _drive(self, search: Search, phases: Sequence[Phase]) -> None:
        try:
            for number, phase in enumerate(phases):
                if phase.draws:
                    search.run(phase, self.seed * len(phases) + number)
        except Exception as error:
            generator = self.check.topic.generator
            fault = generator and located(error, generator, "the generator")
            raise fault if fault and fault.location and fault.location.line else error from None

    def _verdict(self, blank: Result, found: Findings, query: Fuzzed) -> Result:
        warnings = tuple(
            f'some generated data breaks the assumption "{name}", and the outcomes then differ'
            for name in found.broken_assumptions
        )
        if found.smallest:
            return replace(self._saved(found.smallest, query), warnings=warnings)
        counts = ", ".join(f"{found.counts[kind]} {kind}" for kind in Kind if found.counts[kind])
        result = replace(
            blank,
            message=f"of the generated inputs, {counts}",
            warnings=warnings,
            broken_assumptions=tuple(found.broken_assumptions),
        )
        if doubt := found.why_no_pass():
            return replace(result, message=f"{result.message}{doubt}")
        passed = found.first.get(Kind.AGREES) or found.first[Kind.BOTH_RAISE]
        result = replace(result, evidence=passed.evidence, expected_from=passed.expected_from)
        result = replace(result, simulated_source=passed.simulated_source)
        doubts = list(found.doubts(query.writes, query.limits))
        if self.check.topic.is_native and 0 < found.proving < found.counts[Kind.BOTH_RAISE]:
            doubts.append(f"most inputs raised ({counts}); add a case, or raise --examples")
        return replace(result, status=Status.PASS, warnings=(*doubts, *warnings))

    def _saved(self, found: Observation, query: Fuzzed) -> Result:
        check, drawn, result = self.check, found.drawn, found.result
        name = f"{FUZZ_CASE_PREFIX}{check.query.name}-{digest(drawn).hex()[:6]}"
        folder = check.root / "fixtures" / check.topic.name / name
        if not folder.exists():
            comment = f"Found by `sqlparity fuzz --seed {self.seed}`, first on {result.target}."
            queries = [check.query.name]
            raises = queries if found.source_error else []
            now = NOW if query.reads_clock else None
            folder = write_case(folder, drawn.tables, queries, [drawn.params], comment, raises, now)
        result = query.as_saved(found, folder)
        rows = sum(len(given.rows) for given in drawn.tables)
        return replace(
            result,
            case=folder.name,
            message=f"{result.message}; shrunk to {counted(rows, 'row')} in {folder}",
            repeat_command=repeat_command(check.root, f"{check.query.id}[{folder.name}]"),
        )


def _notes(result: Result, found: Findings) -> Iterator[Note]:
    if result.status is Status.PASS and found.counts.keys() - _ORDINARY:
        yield Note(f"{result.query} on {result.target}: {result.message}")
    # These name no query, so the run has each once.
    yield from map(Note, found.notes)
