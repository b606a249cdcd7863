"""The translator's only entry. It needs no database."""

from collections.abc import Sequence
from dataclasses import replace

from sqlparity._core.errors import Location
from sqlparity._core.scripts import Parameter, Statement
from sqlparity._core.stack import deep_stack
from sqlparity._core.targets import PortSettings, Target
from sqlparity._syntax.clients.steps import Call, ClientScript
from sqlparity._syntax.statements import QueryOrWrite
from sqlparity._translator.common.catalog import Catalog
from sqlparity._translator.common.comments import attach, closing, comments_in, kept
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.schema.reader import Reader
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.scripts import parsed, translation
from sqlparity._translator.common.values import CREATE_COLLATION
from sqlparity._translator.oracle import dialect as oracle
from sqlparity._translator.oracle.schema.replay import OracleReplay
from sqlparity._translator.results import PortRelation, Translation
from sqlparity._translator.tsql import dialect as tsql
from sqlparity._translator.tsql.schema.replay import TsqlReplay

_SOURCES = {
    Target.TSQL: (tsql.DIALECT, tsql.RULES, TsqlReplay),
    Target.ORACLE: (oracle.DIALECT, oracle.RULES, OracleReplay),
}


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
        dialect, self._rules, replay = _SOURCES[source]
        self._context = Context(dialect, settings, Catalog(), Location(""))
        version = settings.version_of(source)
        self._reader = Reader(self._context, self._rules, replay(version), schema, relations)
        self.schema = self._reader.translated

    @deep_stack()
    def query(self, script: ClientScript, parameters: Sequence[Parameter] = ()) -> Translation:
        """Translate a query's script, or raise `RefusalError`."""
        context = self._context.fresh()
        self._reader.prepare(context, script)
        for each in parameters:
            value, name = self._rules.values.parameter(each, context), each.name.lower()
            value = replace(value, parameters=frozenset([each.name]))
            context.variables |= {name: value, f"param_{name}": value}
        trees = [(it, list(parsed(it, context))) for it in script.calls]
        comments = comments_in([*script.calls, *script.unsent], context.dialect.target)
        for statement in (each for _, statements in trees for each in statements):
            if isinstance(statement, QueryOrWrite):
                attach(statement.body.read(), comments, statement.place)
        scope = Scope(context, self._rules)
        statements = self._rules.clauses.script(trees, scope)
        for step in script.steps:
            if not isinstance(step, Call):
                raise context.refuse(step.location, "the client's PRINT or EXIT is not translated")
        below = closing(statements, comments)
        statements = kept(statements, (each for each in comments if each not in below))
        if statements and context.uses_collation and not context.catalog.has_collation:
            statements.insert(0, Statement(CREATE_COLLATION, statements[0].location))
        return translation(statements, context, parameters, "".join(it.text for it in below))

    @deep_stack()
    def whole(self) -> Translation:
        """Translate the schema's script with its rows. What is refused is a comment."""
        return self._reader.whole()
