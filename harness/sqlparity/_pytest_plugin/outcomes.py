"""Turns verdicts into pytest's outcomes."""

import warnings
from collections.abc import Sequence

import pytest

from sqlparity._core.results import Result, Status
from sqlparity._report.failures import failure_text, headline
from sqlparity._report.spelling import printable
from sqlparity._report.summary import describe_server, simulation_notice
from sqlparity._runner.workers.workspace import Workspace


def record_evidence(item: pytest.Item, workspace: Workspace, result: Result) -> None:
    """Note what ran a result, for the terminal summary and for JUnit."""
    server = workspace.sessions[result.target].info
    if result.status is Status.NOT_RUN:
        line = f"not run: {result.message}"
    elif server and result.evidence:
        line = describe_server(server)
    else:
        return
    item.user_properties.append(("sqlparity_evidence", printable(f"{result.target}: {line}")))
    if source := result.simulated_source:
        notice = simulation_notice(source).replace("--engine", "--sqlparity-engine")
        item.user_properties.append(("sqlparity_evidence", notice))


def conclude(results: Sequence[Result]) -> None:
    """End the test. What did not run fails, because a skip would leave the build green."""
    __tracebackhide__ = True
    if failed := [result for result in results if result.status not in (Status.PASS, Status.KNOWN)]:
        texts = (f"{r.status.upper()} {headline(r)}\n{failure_text(r)}" for r in failed)
        pytest.fail("\n\n".join(texts), pytrace=False)
    for result in results:
        for warning in result.warnings:
            warnings.warn(printable(f"{headline(result)}: {warning}"), stacklevel=1)
        if result.status is Status.KNOWN:
            pytest.xfail(printable(result.message))
