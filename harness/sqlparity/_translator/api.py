"""The translator's only entry. It needs no database."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from sqlparity._core.errors import Location
from sqlparity._core.scripts import Parameter, Statement
from sqlparity._core.stack import deep_stack
from sqlparity._core.targets import PortSettings, Target
from sqlparity._syntax.clients.steps import ClientScript
from sqlparity._syntax.oracle.parser import Parser as OracleParser
from sqlparity._syntax.statements import QueryOrWrite
from sqlparity._syntax.tsql.parser import Parser as TsqlParser
from sqlparity._translator.common.catalog import Catalog
from sqlparity._translator.common.comments import attach, comments_in, kept
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.dialect import ClauseRules, Dialect, ValueRules
from sqlparity._translator.common.schema.reader import Reader
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.scripts import parsed, translation
from sqlparity._translator.common.values import CREATE_COLLATION
from sqlparity._translator.oracle.schema.replay import OracleReplay
from sqlparity._translator.results import PortRelation, Translation
from sqlparity._translator.tsql.schema.replay import TsqlReplay

_FACTS: dict[Target, dict[str, Any]] = {
    Target.TSQL: {"parser": TsqlParser, "usual_schema": "dbo"},
    Target.ORACLE: {
        "parser": OracleParser,
        "folds_names": True,
        "one_row_table": "DUAL",
        "sorts_by_aliases": True,
    },
}
_REPLAYS = {Target.TSQL: TsqlReplay, Target.ORACLE: OracleReplay}


def _part(module: str, name: str, default: Any = None) -> Any:
    path = f"sqlparity._translator.{module}"
    try:
        return getattr(import_module(path), name)
    except ModuleNotFoundError as error:
        if default is None or not path.startswith(error.name or "?"):
            raise
        return default


def dialect_of(source: Target) -> Dialect:
    values = _part(f"{source}.values.rules", "Values", ValueRules)()
    clauses = _part(f"{source}.clauses.rules", "Clauses", ClauseRules)()
    return Dialect(source, values=values, clauses=clauses, **_FACTS[source])


class Translator:
    """`relations` are those of a hand-written schema, if the topic has one."""

    @deep_stack()
    def __init__(
        self,
        source: Target,
        schema: ClientScript,
        settings: PortSettings,
        relations: Sequence[PortRelation] | None = None,
    ) -> None:
        self._context = Context(dialect_of(source), settings, Catalog(), Location(""))
        replay = _REPLAYS[source](settings.version_of(source))
        self._reader = Reader(self._context, replay, schema, relations)
        self.schema = self._reader.translated

    @deep_stack()
    def query(self, script: ClientScript, parameters: Sequence[Parameter] = ()) -> Translation:
        """Translate a query's script, or raise `RefusalError`."""
        context = self._context.fresh()
        self._reader.prepare(context, script)
        for each in parameters:
            value = context.dialect.values.parameter(each, context)
            value = replace(value, parameters=frozenset([each.name]))
            context.variables.update(
                dict.fromkeys((each.name.lower(), f"param_{each.name.lower()}"), value)
            )
        calls = (call for call in script.calls if not call.is_implied)
        trees = [(call, list(parsed(call, context))) for call in calls]
        comments = comments_in([*script.calls, *script.unsent], context.dialect.target)
        for statement in (each for _, statements in trees for each in statements):
            if isinstance(statement, QueryOrWrite):
                attach(statement.body.read(), comments)
        statements = kept(context.dialect.clauses.script(trees, Scope(context)), comments)
        if context.uses_collation and not context.catalog.has_collation:
            statements.insert(0, Statement(CREATE_COLLATION, statements[0].location))
        return translation(statements, context, parameters)

    @deep_stack()
    def whole(self) -> Translation:
        """Translate the schema's script with its rows. What is refused is a comment."""
        return self._reader.whole()
