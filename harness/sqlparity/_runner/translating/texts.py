"""Ports of T-SQL and Oracle that is in no file, for the Python API."""

from pathlib import Path

from sqlparity._core.errors import Location
from sqlparity._core.scripts import Script
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import SOURCE, PortSettings, Target
from sqlparity._runner.compiling.compile_cache import CompileCache
from sqlparity._runner.compiling.long_values import typed_program, with_long_columns
from sqlparity._runner.compiling.programs import compiler
from sqlparity._runner.compiling.schemas import schema_of_text
from sqlparity._runner.translating.topics import steps_of
from sqlparity._suite.legacy.outlines import Outline
from sqlparity._suite.model import Query, Section, Topic
from sqlparity._suite.native.queries import read_native_query
from sqlparity._syntax.clients.registry import CLIENTS
from sqlparity._translator.api import Translator


def port_of_text(
    sql: str, schema: str, source: Target, to: Target, settings: PortSettings, cache: CompileCache
) -> str:
    """Raise `RefusalError` unless all of `sql` is ported. With no `schema` it may be one."""
    if to is source:
        return sql
    settings = settings.reading_any(source)
    query = Query("", "", Path("<sql>"), section=Section("", "", 0, sql))
    read = read_native_query(Topic("", Path(), (query,), (), source=source), query)
    parameters = read.outline.parameters
    if not schema and Outline.of(read.script, source).makes:
        made, tables = Translator(source, read.script, settings).whole(), ""
    else:
        script = CLIENTS[source]().read(SourceText(schema, Location("<schema>")))
        translator = Translator(source, script, settings)
        made, tables = translator.query(read.script, parameters), translator.schema.structure.text
    if made.refusals:
        raise made.refusals[0]
    if to is SOURCE:
        return made.text
    port = Script("<sql>", steps_of(made), parameters)
    ready = with_long_columns(lambda s: schema_of_text(tables, s, cache), settings, [(port, ())])
    return compiler.assuming(typed_program(port, ready, ()).compiled(to), made.assumptions).text
