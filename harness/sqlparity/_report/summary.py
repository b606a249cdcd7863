"""A run's totals in words and as a grid, for every kind of report."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sqlparity._core.errors import QUOTED, without_advice
from sqlparity._core.results import Report, Result, Status
from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import Evidence, Target
from sqlparity._core.words import counted

_K = TypeVar("_K")

WORST_FIRST = (Status.FAIL, Status.ERROR, Status.REFUSED, Status.NOT_RUN, Status.KNOWN, Status.PASS)

UNEXERCISED = "unexercised"

_DIFFERING = (Status.FAIL, Status.ERROR, Status.KNOWN)
_MOST_ROWS_A_TOPIC = 40
_MOST_NAMED = 5
_PLACE = re.compile(r"\S+:\d+(?::\d+)?: ")
_WORDS = {
    Status.PASS: "passed",
    Status.FAIL: "failed",
    Status.ERROR: "with errors",
    Status.REFUSED: "refused",
    Status.NOT_RUN: "not run",
    Status.KNOWN: "known to differ",
}


@dataclass(frozen=True)
class Refusal:
    """What is refused, on one target or else on all, and the message that says why."""

    subject: str
    target: Target | None
    message: str


def targets_of(report: Report) -> list[Target]:
    """Return the targets that have results, in the order asked for."""
    return list(dict.fromkeys(result.target for result in report.results))


def grouped(results: Iterable[Result], key: Callable[[Result], _K]) -> dict[_K, list[Result]]:
    """Group results in the order first met. A key that none has gives an empty group."""
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups


def worst(results: Iterable[Result]) -> Status:
    """Return the status that speaks for a group."""
    return min((result.status for result in results), key=WORST_FIRST.index)


def tally(results: Iterable[Result]) -> str:
    """Count results by status, as in `7 passed, 1 failed`."""
    counts = Counter(result.status for result in results)
    return (
        ", ".join(f"{counts[s]:,} {word}" for s, word in _WORDS.items() if counts[s])
        or "no results"
    )


def verdict_line(report: Report) -> str:
    """Sum up a run in one line."""
    line = f"{tally(report.results)} in {report.seconds:.1f} s"
    if idle := never_exercised(report):
        line += f"; {len(idle):,} {'query' if len(idle) == 1 else 'queries'} never exercised"
    if report.left_out:
        line += f"; {counted(report.left_out, 'slow case')} left out (--slow runs them)"
    # They may be faults of a merge or of a report's file, and not of the suite.
    return line + (f"; {counted(len(report.problems), 'other error')}" if report.problems else "")


def never_exercised(report: Report) -> list[str]:
    """Name the queries that ran, and whose source never returned or changed a row."""
    ran = (r for r in report.results if r.status in (Status.PASS, Status.NOT_RUN))
    by_query = grouped(report.results, lambda result: result.query)
    idle = {result.query for result in ran if result.exercised == 0}
    # A result that differs does not say what the source did.
    idle -= {r.query for r in report.results if r.status in _DIFFERING}
    return [q for q, results in by_query.items() if q in idle and not _is_exercised(results)]


def shortfalls(report: Report) -> list[str]:
    """Say in a line which queries were never exercised, and in one for each cause which refused."""
    refused = (r for r in report.results if r.status is Status.REFUSED)
    lines = refusals_by_cause(Refusal(r.query, r.target, r.message) for r in refused)
    if idle := never_exercised(report):
        lines.append(f"never exercised, as no row was returned or changed: {listed(idle)}")
    return lines


def refusals_by_cause(refusals: Iterable[Refusal]) -> list[str]:
    """Give a line for each cause, most frequent first. Places and names are no part of it."""
    causes = defaultdict(list)
    for refusal in refusals:
        causes[QUOTED.sub("…", _reason(refusal))].append(refusal)
    lines = []
    for cause, alike in causes.items():
        reasons = set(map(_reason, alike))
        subjects = list(dict.fromkeys(each.subject for each in alike))
        targets = ", ".join(dict.fromkeys(each.target for each in alike if each.target))
        count = f"{len(subjects):,} refused{targets and f' on {targets}'}"
        said = reasons.pop() if len(reasons) == 1 else cause
        lines.append((len(subjects), f"{count}: {said} ({listed(subjects)})"))
    return [line for _, line in sorted(lines, key=lambda each: -each[0])]


def warnings_of(report: Report) -> Iterator[str]:
    """Yield a line for each warning of each result. A query's targets share theirs.

    One that many queries have on the same targets is given once.
    """
    found = [(r.query, text, r.target) for r in report.results for text in r.warnings]
    targets: defaultdict[tuple[str, str], dict[Target, None]] = defaultdict(dict)
    for query, text, target in found:
        targets[query, text][target] = None
    having = defaultdict(list)
    for query, text, _ in found:
        having[f"on {', '.join(targets[query, text])}: {text}"].append(query)
    for warning, queries in having.items():
        if len(distinct := list(dict.fromkeys(queries))) > _MOST_NAMED:
            yield f"{len(distinct):,} queries {warning} ({listed(distinct)})"
        else:
            yield from (f"{query} {warning}" for query in queries)


def reasons_not_run(report: Report) -> Iterator[str]:
    """Yield a line for each reason on each target, with the queries that it kept from running."""
    stopped = (result for result in report.results if result.status is Status.NOT_RUN)
    for (target, reason), results in grouped(stopped, lambda r: (r.target, r.message)).items():
        queries = listed(list(dict.fromkeys(result.query for result in results)))
        yield from [f"{queries} on {target}: {reason}"] * len(results)


def evidence_of(report: Report, target: Target) -> str:
    """Say in a word what ran a target's queries."""
    found = {str(r.evidence) for r in report.results if r.target is target and r.evidence}
    return " and ".join(sorted(found)) or "not run"


def describe_server(server: ServerInfo) -> str:
    """Say what answered, with a real server's own version string."""
    if server.evidence is Evidence.SIMULATED:
        return f"simulated by our {server.product}, not run on a real server"
    return f"executed on {server.product} ({' '.join(server.version.split())})"


def evidence_line(report: Report, target: Target) -> str:
    """Say what ran a target's queries, if anything did."""
    ran = {result.evidence for result in report.results if result.target is target}
    lines = [
        describe_server(server)
        for server in report.servers
        if server.target is target and server.evidence in ran
    ]
    return "; ".join(lines) or evidence_of(report, target)


def simulation_notice(source: Target) -> str:
    """Say that a port was held to our model, and how to hold it to the real thing."""
    return (
        f"the expected side was simulated: our model of {source} ran the source, and no real server"
        f" did; to run it on one, add --engine {source}=URL or --engine {source}=container"
    )


def simulation_notices(report: Report) -> list[str]:
    """Give that notice once for each dialect."""
    sources = dict.fromkeys(result.simulated_source for result in report.results)
    return [simulation_notice(source) for source in sources if source]


def grid(report: Report) -> dict[str, dict[Target, list[Result]]]:
    """Group results by query and target. The passing queries of a large topic share one row."""
    by_query = grouped(report.results, lambda result: result.query)
    sizes = Counter(query.partition("/")[0] for query in by_query)
    rows: dict[str, dict[Target, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for query, results in sorted(by_query.items()):
        topic = query.partition("/")[0]
        folded = sizes[topic] > _MOST_ROWS_A_TOPIC and not _stands_out(results)
        for result in results:
            rows[f"{topic}/*" if folded else query][result.target].append(result)
    return rows


def cell(results: Sequence[Result]) -> str:
    """Give a group's worst status, and how many of its results have it."""
    if not results:
        return "-"
    status = worst(results)
    return (
        f"{standing(results)} {sum(result.status is status for result in results)}/{len(results)}"
    )


def standing(results: Sequence[Result]) -> str:
    """Give a group's worst status, unless that is a pass for which no row was touched."""
    status = worst(results)
    is_idle = any(result.exercised == 0 for result in results) and not _is_exercised(results)
    return UNEXERCISED if status is Status.PASS and is_idle else status


def _is_exercised(results: Iterable[Result]) -> bool:
    return any(result.exercised for result in results)


def _stands_out(results: Sequence[Result]) -> bool:
    by_target = grouped(results, lambda result: result.target).values()
    return any(standing(each) not in (Status.PASS, Status.NOT_RUN) for each in by_target)


def _reason(refusal: Refusal) -> str:
    return " ".join(without_advice(_PLACE.sub("", refusal.message)).split())


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
