"""`sqlparity fuzz`."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from sqlparity._cli import common, reports
from sqlparity._cli.progress import show_progress
from sqlparity._core.cache import cache_dir
from sqlparity._core.errors import Note

_DEFAULT_TIMEOUT = 20.0


def fuzz(
    paths: common.Suites = None,
    pattern: common.Pattern = None,
    engines: common.Engines = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed draws the same inputs.")
    ] = 0,
    examples: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many inputs to try on each query.")
    ] = 200,
    json: reports.JsonFile = None,
    junit: reports.JunitFile = None,
    html: reports.HtmlFile = None,
    jobs: common.Jobs = None,
    timeout: common.Timeout = None,
    accept_mssql_eula: common.AcceptEula = False,
) -> None:
    """Look for differences on generated data, and save the smallest of each as a case."""
    from sqlparity._fuzz.jobs import plan_fuzzing
    from sqlparity._runner.options import RunOptions
    from sqlparity._runner.runs import run_plan, settled

    given = RunOptions(
        engines=tuple(engines or ()),
        pattern=pattern,
        jobs=jobs or common.usable_cores(),
        timeout=timeout,
        accept_mssql_eula=accept_mssql_eula,
    )
    suites, options = settled(paths or (), given)
    files = reports.report_files(json, junit, html, suites)
    if not options.timeout:
        options = replace(
            options, timeout=_DEFAULT_TIMEOUT, schema_timeout=options.limits().seconds
        )
    plan = plan_fuzzing(suites, options, examples, seed)
    # Hypothesis would otherwise keep its caches in a folder of the user's project.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = str(cache_dir().absolute() / "hypothesis")
    report = run_plan(plan, options, show_progress)
    budget = Note(f"seed {seed}, at most {examples:,} inputs a query")
    reports.deliver(replace(report, notes=(budget, *report.notes)), files)
    raise typer.Exit(common.INTERRUPTED if report.interrupted else report.exit_status)
