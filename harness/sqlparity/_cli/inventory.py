"""`sqlparity check --from`: what becomes of each object of legacy scripts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlparity._core.errors import Note, RefusalError, SuiteError
from sqlparity._core.results import ExitStatus
from sqlparity._core.targets import SOURCE, Target
from sqlparity._report.summary import Refusal, listed, refusals_by_cause
from sqlparity._runner.compiling.lone_files import existing, home_of
from sqlparity._runner.planning.findings import Finding, Severity, finding_of
from sqlparity._runner.planning.inspection import Inspector
from sqlparity._runner.planning.plans import suite_in
from sqlparity._runner.translating.inventory import Fate, fate_of, inventory
from sqlparity._runner.translating.topics import TranslatedTopic
from sqlparity._suite.legacy.dialects import doubts_on_dialect
from sqlparity._translator.results import SchemaObject

_HANDWRITTEN = "this hand-written port may cover what is refused here; `sqlparity run` proves it"


def take_inventory(
    paths: Sequence[Path], source: Target, inspector: Inspector
) -> list[SchemaObject]:
    """Report each object. The `inspector` also checks the topics for its own targets."""
    entries = list[SchemaObject]()
    for path in map(existing, paths):
        count = len(entries)
        for translated in _topics_at(path, source, inspector):
            topic = translated.topic
            try:
                inspector.remark(translated.translator.schema.notes, Severity.NOTE, path)
                for entry in inventory(translated):
                    entries.append(entry)
                    inspector.report(_line_of(entry))
            except SuiteError as error:
                inspector.report(finding_of(error, path))
            ports = (each.handwritten.get(SOURCE) for each in topic.queries)
            for port in filter(None, (*topic.port_schema, *ports)):
                inspector.remark([Note(_HANDWRITTEN)], Severity.NOTE, port)
            inspector.native(topic, topic.queries, translated.settings)
        if len(entries) == count:
            inspector.report(finding_of(SuiteError(f"no {source} object or query was read"), path))
    return entries


def summary_of(entries: Sequence[SchemaObject]) -> Iterator[str]:
    """Count the objects by kind and fate, and then give the causes, most frequent first."""
    counts = Counter((entry.kind, fate_of(entry)) for entry in entries)
    kinds = list(dict.fromkeys(entry.kind for entry in entries))
    width = max(map(len, kinds), default=0)
    yield " ".join([" " * width, *(f"{fate:>11}" for fate in Fate)])
    for kind in kinds:
        yield " ".join([kind.ljust(width), *(f"{counts[kind, fate]:>11,}" for fate in Fate)])
    refused = (Refusal(it.name, None, _root(it.refusal).message) for it in entries if it.refusal)
    yield from refusals_by_cause(refused)
    assuming = defaultdict(list)
    for entry in entries:
        for name in dict.fromkeys(each.name for each in entry.assumptions):
            assuming[name].append(entry.name)
    for name, subjects in sorted(assuming.items(), key=lambda each: -len(each[1])):
        yield f'{len(subjects):,} assumed: "{name}" ({listed(subjects)})'
    yield "a schema's statements on rows are not listed; `transpile` names any that it leaves out"


def _topics_at(path: Path, source: Target, inspector: Inspector) -> list[TranslatedTopic]:
    if not path.is_dir():
        inspector.remark(doubts_on_dialect(path, source), Severity.WARNING, path)
        home = home_of(path, source=source)
        return [TranslatedTopic(home.topic.with_only(home.queries), home.settings)]
    suite = suite_in(source, path)
    for problem in suite.problems:
        inspector.report(finding_of(SuiteError(problem.message, problem.location), path))
    inspector.remark(suite.notes, Severity.WARNING, path)
    return [TranslatedTopic(topic, suite.settings.for_ports) for topic in suite.topics]


def _root(refusal: RefusalError) -> RefusalError:
    """What reads a refused object is refused for that one's cause."""
    return _root(refusal.__cause__) if isinstance(refusal.__cause__, RefusalError) else refusal


def _line_of(entry: SchemaObject) -> Finding:
    said = f"{entry.kind} '{entry.name}' is {fate_of(entry)}"
    if refusal := entry.refusal:
        place, message = refusal.location or entry.location, f"{said}: {refusal.message}"
        return Finding(place, Severity.ERROR, message, SOURCE, ExitStatus.FAILED)
    causes = [f'"{each.name}": {each.text}' for each in entry.assumptions]
    causes += (each.message for each in entry.left_out)
    is_broken = any(each.broken_by_source for each in entry.assumptions)
    severity = Severity.WARNING if entry.left_out or is_broken else Severity.NOTE
    message = f"{said}: {' '.join(causes)}" if causes else said
    return Finding(entry.location, severity, message, SOURCE)
