"""The rules that a dialect has for whatever it does not translate in a way of its own."""

from sqlglot import exp

from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import ClauseRules, Scope, Source, ValueRules
from sqlparity._translator.common.standard import calls, comparisons, queries, selects, sources
from sqlparity._translator.common.values import Value


class StandardValues(ValueRules):
    """Names, subqueries, windows, what `calls.py` has, and every standard condition but LIKE."""

    def value(self, node: exp.Expr, scope: Scope) -> Value:
        return calls.value(node, scope)

    def condition(self, node: exp.Expr, scope: Scope) -> Value:
        return comparisons.condition(node, scope)


class StandardClauses(ClauseRules):
    def query(self, node: exp.Expr, scope: Scope) -> Query:
        return queries.query(node, scope)

    def select(self, node: exp.Select, scope: Scope) -> Query:
        return selects.select(node, scope)

    def source(self, node: exp.Expr, scope: Scope) -> Source:
        return sources.source(node, scope)
