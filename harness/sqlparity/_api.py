"""The public API. Its imports wait until it is used, because pytest loads it for every project."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal, Protocol


@dataclass(frozen=True)
class Result:
    """The verdict on one query, case, set of parameters and target, as in the JSON report."""

    query: str
    case: str
    params: Mapping[str, object]
    target: str
    evidence: str | None
    status: str
    message: str
    seconds: float


@dataclass(frozen=True)
class Report:
    """A run's results, the faults found in the suite's files, and the command's exit status."""

    results: tuple[Result, ...]
    problems: tuple[str, ...]
    exit_status: int

    @property
    def ok(self) -> bool:
        """Whether everything that was asked for ran and passed."""
        return self.exit_status == 0

    def __bool__(self) -> bool:
        # `assert sqlparity.run(...)` must be able to fail.
        return self.ok


class AssertParity(Protocol):
    """The type of the pytest fixture `assert_parity`."""

    def __call__(
        self,
        sql: str,
        *,
        schema: str = "",
        params: Mapping[str, object] | None = None,
        expected: Sequence[Sequence[object]] | None = None,
        raises: bool = False,
    ) -> None:
        """Fail the test unless every target gives `expected`, or else PostgreSQL's rows.

        `schema` holds the `CREATE TABLE` and `INSERT` statements that `sql` reads. With `raises`,
        the data must make every target raise instead.
        """


def transpile(
    sql: str,
    to: Literal["postgres", "tsql", "oracle"],
    *,
    schema: str = "",
    source: Literal["postgres", "tsql", "oracle"] = "postgres",
    tsql_collation: str | None = None,
    oracle_empty_string: Literal["assume", "null"] = "assume",
    tsql_version: Literal[2019, 2022, 2025] = 2019,
    oracle_version: Literal[19, 23] = 19,
    locale: Literal["C", "C.UTF-8"] = "C",
    oracle_long_columns: Sequence[str] = (),
) -> str:
    """Return SQL that gives the same rows on the target `to` as `sql` gives on its `source`.

    `schema` holds the `CREATE TABLE` statements that `sql` reads. Raises `RefusalError`, naming
    the line and column, if there is no such SQL. A private PostgreSQL is started only for a schema
    that it must apply, or for the type of a parameter that `sql` does not declare.
    """
    from sqlparity._core.errors import RefusalError, UsageError
    from sqlparity._core.targets import SOURCE, PortSettings, Target
    from sqlparity._runner.compiling.compile_cache import CompileCache
    from sqlparity._runner.compiling.schemas import program_of_text
    from sqlparity._suite.settings import checked_setting

    for what, name in (("target", to), ("source", source)):
        if name not in tuple(Target):
            raise UsageError(f"unknown {what} {name!r}; choose from {', '.join(Target)}")
    if tsql_collation:
        checked_setting("tsql_collation", tsql_collation)
    settings = PortSettings(
        tsql_collation,
        checked_setting("oracle_empty_string", oracle_empty_string),
        checked_setting("tsql_version", tsql_version),
        checked_setting("oracle_version", oracle_version),
        checked_setting("locale", locale),
        checked_setting("oracle_long_columns", oracle_long_columns),
    )
    with closing(CompileCache()) as cache:
        if source != SOURCE:
            from sqlparity._runner.translating.texts import port_of_text

            return port_of_text(sql, schema, Target(source), Target(to), settings, cache)
        try:
            _, program = program_of_text(sql, schema, settings, cache)
            return program.compiled(Target(to)).text
        except RefusalError as error:
            from sqlparity._suite.legacy.dialects import dialect_of_text

            if (shown := dialect_of_text(f"{schema}\n{sql}")) is not SOURCE:
                error.add_note(f'This seems to be {shown}; if so, pass source="{shown}".')
            raise


def run(
    *paths: str | PathLike[str],
    engines: Sequence[str] = (),
    pattern: str | None = None,
    slow: bool = False,
) -> Report:
    """Do what `sqlparity run` does, in this process, and print nothing.

    `engines` are values of `--engine`, and `pattern` that of `-k`. Raises `SqlParityError` for a
    bad argument; whatever is wrong with a query or a server is in the report.
    """
    from sqlparity._runner.options import RunOptions
    from sqlparity._runner.runs import run_paths

    specs = (engines,) if isinstance(engines, str) else tuple(engines)
    report = run_paths(list(map(Path, paths)), RunOptions(specs, pattern, slow))
    if report.interrupted:
        raise KeyboardInterrupt
    results = tuple(
        Result(
            query=result.query,
            case=result.case,
            params=result.params,
            target=result.target.value,
            evidence=result.evidence.value if result.evidence else None,
            status=result.status.value,
            message=result.message,
            seconds=result.seconds,
        )
        for result in report.results
    )
    return Report(results, tuple(map(str, report.problems)), int(report.exit_status))
