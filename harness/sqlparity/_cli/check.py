"""`sqlparity check`."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sqlparity._cli.common import Source, paths_argument, remark
from sqlparity._core.results import ExitStatus
from sqlparity._core.targets import SOURCE, Target
from sqlparity._core.words import counted
from sqlparity._report.spelling import printable


def check(
    paths: Annotated[list[Path] | None, paths_argument("Suite folders or SQL files")] = None,
    to: Annotated[
        list[Target] | None, typer.Option(help="A target. Repeatable; by default all three.")
    ] = None,
    vendor: Annotated[
        bool,
        typer.Option(
            "--vendor",
            help="Also ask Microsoft's and Oracle's parsers, which are downloaded on first use.",
        ),
    ] = False,
    source: Source = None,
) -> None:
    """List refusals, assumptions and broken dialect rules, with no database.

    With --from tsql or oracle, list each object of such scripts as translated, assumed or refused.
    """
    from sqlparity._report.summary import Refusal, refusals_by_cause
    from sqlparity._runner.compiling.library import Library
    from sqlparity._runner.planning.findings import Finding, Severity
    from sqlparity._runner.planning.inspection import Inspector
    from sqlparity._runner.planning.plans import default_paths

    findings: dict[Finding, None] = {}

    def show_once(finding: Finding) -> None:
        if finding not in findings:
            findings[finding] = None
            print(printable(str(finding)))

    with closing(Library()) as library:
        inspector = Inspector(library, list(dict.fromkeys(to or Target)), vendor, show_once)
        if source in (None, SOURCE):
            inspector.inspect(default_paths(paths or ()))
        else:
            from sqlparity._cli.inventory import summary_of, take_inventory

            others = [each for each in dict.fromkeys(to or ()) if each is not SOURCE]
            entries = take_inventory(paths or [Path()], source, replace(inspector, targets=others))
            for line in summary_of(entries):
                remark(line)
    refused = (Refusal(str(f.location), f.target, f.message) for f in findings if f.is_refusal)
    for line in refusals_by_cause(refused):
        remark(line)
    counts = Counter(finding.severity for finding in findings)
    totals = ", ".join(counted(counts[severity], severity) for severity in Severity)
    remark(f"{totals}; no query was run")
    raise typer.Exit(ExitStatus.worst(finding.status for finding in findings))
