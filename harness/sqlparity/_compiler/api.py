"""The compiler's only entry. It needs no database.

A statement is parsed, bound and typed (`frontend`) and studied (`analysis`) once. For each target
(`targets`) it is then rewritten (`pipeline`, `rewrite`) and printed (`emission`, `printing`), and
`routines` can make a function or procedure of the result.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sqlparity._compiler import emission, schemas
from sqlparity._compiler.analysis.aims import Aims, Role, Use, aims_of
from sqlparity._compiler.analysis.assumptions.breach_checks import breach_check
from sqlparity._compiler.analysis.assumptions.evaluation_order import order_check
from sqlparity._compiler.analysis.scripts import Analysis, analyse
from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.ddl.long_columns import long_columns
from sqlparity._compiler.ddl.storage import is_held
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.printing.lexical import for_client
from sqlparity._compiler.printing.scripts import mapping_of, named_queries_text, script_text
from sqlparity._compiler.rewrite.rules import GrowthError
from sqlparity._compiler.routines import naming
from sqlparity._compiler.schemas import NO_TRIGGERS, Schema
from sqlparity._compiler.target import TargetDef
from sqlparity._compiler.targets.registry import DIALECTS, TARGETS, record_for
from sqlparity._core.applied import Applied
from sqlparity._core.compiled import Assumption, Compiled, OrderCheck
from sqlparity._core.errors import InvalidSqlError, RefusalError
from sqlparity._core.loading import Upkeep
from sqlparity._core.scripts import Parameter, Script, Step
from sqlparity._core.sessions import Destination
from sqlparity._core.stack import deep_stack
from sqlparity._core.targets import SOURCE, VERSIONS, PortSettings, Target, version_setting

__all__ = [
    "NO_TRIGGERS",
    "Aims",
    "Analysis",
    "Catalog",
    "Role",
    "Schema",
    "Use",
    "aims",
    "analyse",
    "assuming",
    "compile_breach_check",
    "compile_order_check",
    "compile_routine",
    "compile_schema",
    "compile_script",
    "destination",
    "loadable",
    "long_columns",
    "named_queries",
    "read_applied",
    "read_catalog",
    "routine_name",
    "source_header",
    "source_name",
    "upkeep",
    "with_mapping",
]


@deep_stack()
def read_catalog(script: Script | None, settings: PortSettings) -> Schema:
    """Read a schema's own statements: tables, domains, views, indexes and INSERTs."""
    return schemas.read_script(script or Script("schema.sql", ()), settings, _records(settings))


@deep_stack()
def read_applied(applied: Applied, settings: PortSettings, with_rows: bool = False) -> Schema:
    """Read what PostgreSQL has made of a schema's files. `with_rows`, its script inserts those."""
    return schemas.read_applied(applied, settings, _records(settings), with_rows)


@deep_stack()
def compile_script(analysis: Analysis, target: Target) -> Compiled:
    """Compile a script for a target, or raise `RefusalError`."""
    settings = analysis.catalog_after.settings
    return _ported(lambda record: emission.compile_script(analysis, record), target, settings)


@deep_stack()
def compile_routine(
    script: Script, catalog: Catalog, topic: str, query: str, target: Target
) -> Compiled:
    """Compile a script as a routine, or raise `RefusalError`.

    `text` installs it. So do `steps`, but for the last, which calls it with the script's binds.
    """
    name = routine_name(topic, query, catalog)

    def routine(record: TargetDef) -> Compiled:
        return record.routine_writer(script, catalog, name, record).routine()

    return loadable(_ported(routine, target, catalog.settings))


def _ported(
    port: Callable[[TargetDef], Compiled], target: Target, settings: PortSettings
) -> Compiled:
    """Port for the version that the settings name. A refusal names a newer one that would do."""
    record = record_for(target, settings)
    try:
        return _with_version(port(record), record.dialect)
    except (InvalidSqlError, GrowthError):
        raise
    except RefusalError as refusal:
        for version in (v for v in VERSIONS[target] if v > settings.version_of(target)):
            with suppress(RefusalError):
                port(record_for(target, settings.at_version(target, version)))
                break
        else:
            raise
        message = f"{refusal.message}; or set {version_setting(target)} = {version}"
        raise RefusalError(message, refusal.location) from None


def _with_version(port: Compiled, dialect: Dialect) -> Compiled:
    if dialect.version == VERSIONS[dialect.target][0]:
        return port
    return replace(port, text=f"-- For {dialect.product} {dialect.version} or later.\n{port.text}")


def _records(settings: PortSettings) -> list[TargetDef]:
    return [record_for(target, settings) for target in TARGETS]


def routine_name(topic: str, query: str, catalog: Catalog) -> str:
    """Return `TOPIC_QUERY`, changed only where some target would not take it."""
    return naming.routine_name(topic, query, catalog, DIALECTS.values())


def source_name(name: str) -> str:
    """Write a name as PostgreSQL stores it, in quotes if it needs them."""
    return DIALECTS[SOURCE].spelling.name(name)


def source_header(assumptions: Sequence[Assumption], parameters: Sequence[Parameter]) -> str:
    """Write the comments with which a file of PostgreSQL starts."""
    return script_text((), DIALECTS[SOURCE], assumptions, parameters, {}).strip()


def loadable(compiled: Compiled) -> Compiled:
    """Make the text of a script fit for the target's own client, such as sqlcmd."""
    return replace(compiled, text=for_client(compiled.text, DIALECTS[compiled.target]))


def assuming(port: Compiled, assumptions: Sequence[Assumption]) -> Compiled:
    """Say above a port what the translation assumed from which it was compiled."""
    header = script_text((), DIALECTS[port.target], assumptions, (), {})
    return replace(port, text=header + port.text) if assumptions else port


def with_mapping(port: Compiled, parameters: Sequence[Parameter]) -> Compiled:
    """Say above a hand-written port, as above our own, how the source's parameters are bound."""
    lines = mapping_of(parameters, DIALECTS[port.target], port.bind_names) if parameters else []
    return replace(port, text="\n".join([*lines, port.text]))


def named_queries(
    ports: Sequence[tuple[str, Compiled]], remarks: Sequence[str], target: Target
) -> Compiled:
    """Join ports, each with its `-- name:` line, as one file. It has no steps to run."""
    texts = [(heading, port.text) for heading, port in ports]
    rules = tuple(rule for _, port in ports for rule in port.rules)
    return Compiled(target, (), named_queries_text(texts, remarks, DIALECTS[target]), rules=rules)


@deep_stack()
def compile_schema(catalog: Catalog, target: Target) -> Compiled:
    """Compile the schema that `read_catalog` read, or raise `RefusalError`."""
    if not isinstance(catalog, Schema) or catalog.origin is None:
        raise TypeError("compile_schema takes a catalog from read_catalog")
    return _ported(partial(emission.compile_schema, catalog.origin), target, catalog.settings)


@deep_stack()
def compile_breach_check(analysis: Analysis, assumption: Assumption) -> tuple[Step, ...] | None:
    """Return PostgreSQL steps that raise if a value that they compute breaks the assumption."""
    dialects = [each.dialect for each in _records(analysis.catalog_after.settings)]
    return breach_check(analysis, assumption, DIALECTS[SOURCE], dialects)


@deep_stack()
def compile_order_check(analysis: Analysis, source_raises: bool) -> OrderCheck | None:
    """Return the assumption about evaluation order, with PostgreSQL steps that test it."""
    return order_check(analysis, source_raises, DIALECTS[SOURCE])


@deep_stack()
def aims(analysis: Analysis) -> Aims:
    """Say what a script's parameters and conditions ask of the rows."""
    return aims_of(analysis, DIALECTS[SOURCE])


@deep_stack()
def upkeep(catalog: Catalog, target: Target) -> Upkeep:
    """Say how a schema's tables are emptied, and its sequences moved."""
    record = record_for(target, catalog.settings)
    return record.upkeep_writer(catalog, record).upkeep()


def destination(
    catalog: Catalog, table: str, columns: Sequence[str], target: Target
) -> Destination:
    """Say where rows of these columns go. Columns that the target lacks are skipped."""
    definition, dialect = catalog.table(table, None), record_for(target, catalog.settings).dialect
    given = [definition.column(name, None) for name in columns]
    kept = [i for i, column in enumerate(given) if is_held(column, dialect)]
    return Destination(
        dialect.spelling.table(definition),
        tuple(dialect.spelling.columns(definition, (columns[index] for index in kept))),
        tuple(given[index].type for index in kept),
        None if len(kept) == len(given) else tuple(kept),
    )
