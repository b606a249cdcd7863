"""Annotations and a job summary for GitHub Actions."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sqlparity._core.errors import Location
from sqlparity._core.results import FAILURES, Report, Status
from sqlparity._report import summary
from sqlparity._report.failures import failure_text, headline
from sqlparity._report.spelling import printable

_MOST_ANNOTATIONS = 50
_LONGEST_MESSAGE = 4000


def workflow_commands(report: Report) -> Iterator[str]:
    """Yield one workflow command a line."""
    for problem in report.problems[:_MOST_ANNOTATIONS]:
        yield _error("sqlparity: bad suite", problem.message, problem.location)
    for result in [r for r in report.results if r.status in FAILURES][:_MOST_ANNOTATIONS]:
        title = f"{result.status}: {headline(result)}"
        yield _error(title, failure_text(result), result.location)
    reasons = dict.fromkeys(
        (r.target, r.message) for r in report.results if r.status is Status.NOT_RUN
    )
    for target, reason in list(reasons)[:_MOST_ANNOTATIONS]:
        yield _error(f"not run on {target}", reason, None)


def step_summary(report: Report) -> str:
    """Return Markdown: the totals, what ran where, and the grid."""
    targets = summary.targets_of(report)
    lines = [f"### sqlparity: {_text(summary.verdict_line(report))}", ""]
    lines += [f"- **{t}**: {_text(summary.evidence_line(report, t))}" for t in targets]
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


def _error(title: str, message: str, location: Location | None) -> str:
    properties: dict[str, object] = {"title": title}
    if location:
        file = _in_workspace(location.path)
        properties |= {"file": file, "line": location.line, "col": location.column}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::error {listed}::{_escaped(message[:_LONGEST_MESSAGE])}"


def _in_workspace(path: str) -> str:
    file, workspace = Path(path).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return file.relative_to(workspace).as_posix() if file.is_relative_to(workspace) else path


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#!$@:\n]", lambda mark: f"&#{ord(mark[0])};", printable(text))
