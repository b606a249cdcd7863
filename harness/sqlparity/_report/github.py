"""Annotations and a job summary for GitHub Actions."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sqlparity._core.errors import Location
from sqlparity._core.results import FAILURES, Report, Result, Status
from sqlparity._core.words import counted
from sqlparity._report import summary
from sqlparity._report.failures import failure_text, headline
from sqlparity._report.spelling import printable

# GitHub drops a step's errors after the tenth. Warnings have ten places of their own.
_MOST_ERRORS = 10
_LONGEST_MESSAGE = 4000


class _Annotation(NamedTuple):
    """One cause. `results` counts those that it stands for."""

    kind: str
    subject: str
    title: str
    message: str
    location: Location | None
    results: int = 1


def workflow_commands(report: Report) -> Iterator[str]:
    """Yield one workflow command a line: the errors that GitHub will show, and what remains."""
    annotations = _most_useful_first(list(_annotations(report)))
    for each in annotations[:_MOST_ERRORS]:
        yield _command("error", each.title, each.message, each.location)
    for line in summary.simulation_notices(report):
        yield _command("notice", "sqlparity: simulated source", line, None)
    if rest := annotations[_MOST_ERRORS:]:
        count = sum(each.results for each in rest)
        message = (
            f"{count:,} more {'is' if count == 1 else 'are'} not shown, as GitHub keeps only "
            f"{counted(_MOST_ERRORS, 'error')} a step. See the job's summary, or a report file."
        )
        yield _command("warning", f"sqlparity: {count:,} more", message, None)


def _annotations(report: Report) -> Iterator[_Annotation]:
    for problem in report.problems:
        title = "sqlparity: bad suite"
        yield _Annotation(title, str(problem), title, problem.message, problem.location)
    red = [r for r in report.results if r.status in FAILURES or r.status is Status.NOT_RUN]
    red.sort(key=lambda result: summary.WORST_FIRST.index(result.status))
    for first, *others in summary.grouped(red, _cause).values():
        if first.status is Status.NOT_RUN:
            title, text, place = f"not run on {first.target}", first.message, None
        else:
            title, text = f"{first.status}: {headline(first)}", failure_text(first)
            place = first.location
        title += f", and {len(others):,} more like it" if others else ""
        yield _Annotation(first.status, first.query, title, text, place, 1 + len(others))


def _cause(result: Result) -> object:
    if result.status is Status.NOT_RUN:
        return result.target, result.message
    return (result.status, result.query, result.target) if result.evidence else result.message


def _most_useful_first(annotations: list[_Annotation]) -> list[_Annotation]:
    """Put one of each kind first, and then one for each query before a second for any."""
    kinds: Counter[str] = Counter()
    subjects: Counter[str] = Counter()
    ranks = []
    for place, each in enumerate(annotations):
        ranks.append((kinds[each.kind] > 0, subjects[each.subject], kinds[each.kind], place))
        kinds[each.kind] += 1
        subjects[each.subject] += 1
    return [annotations[rank[-1]] for rank in sorted(ranks)]


def step_summary(report: Report) -> str:
    """Return Markdown: the totals, what ran where, and the grid."""
    targets = summary.targets_of(report)
    lines = [f"### sqlparity: {_text(summary.verdict_line(report))}", ""]
    lines += [f"- **{t}**: {_text(summary.evidence_line(report, t))}" for t in targets]
    remarks = [*summary.simulation_notices(report), *summary.shortfalls(report)]
    lines += [f"- {_text(line)}" for line in remarks]
    lines += [f"- **error**: {_text(str(problem))}" for problem in report.problems]
    rows = [
        ["query", *(f"{t} ({summary.evidence_of(report, t)})" for t in targets)],
        ["---"] * (len(targets) + 1),
    ]
    for query, by_target in summary.grid(report).items():
        cells = [summary.cell(by_target[target]) for target in targets]
        rows.append(
            [_text(query), *(c if c.startswith(Status.PASS) else f"**{c}**" for c in cells)]
        )
    return "\n".join([*lines, "", *(f"| {' | '.join(row)} |" for row in rows), "", ""])


def _command(level: str, title: str, message: str, location: Location | None) -> str:
    properties: dict[str, object] = {"title": title}
    if location:
        file = _in_workspace(location.path)
        properties |= {"file": file, "line": location.line, "col": location.column}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {listed}::{_escaped(message[:_LONGEST_MESSAGE])}"


def _in_workspace(path: str) -> str:
    file, workspace = Path(path).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return file.relative_to(workspace).as_posix() if file.is_relative_to(workspace) else path


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#!$@:\n]", lambda mark: f"&#{ord(mark[0])};", printable(text))
