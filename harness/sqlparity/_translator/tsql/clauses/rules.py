"""Leads from each of T-SQL's own clauses to its translation."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._core.scripts import Statement
from sqlparity._translator.common.clauses import limits, pivots
from sqlparity._translator.common.clauses.batches import Calls
from sqlparity._translator.common.clauses.pivots import Choice
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard import sources
from sqlparity._translator.common.standard.rules import StandardClauses
from sqlparity._translator.common.text import Sql, sql
from sqlparity._translator.common.values import UNTYPED, Value, raising
from sqlparity._translator.common.writes.targets import column_named, unhinted
from sqlparity._translator.tsql.clauses import lists, numbers
from sqlparity._translator.tsql.clauses.batches import TsqlBatch
from sqlparity._translator.tsql.values.functions.dates import FIRST_WEEKDAY

_NO_COUNT = "-- -1 makes NULL an error, as it is in SQL Server.\n"


class Clauses(StandardClauses):
    def script(self, calls: Calls, scope: Scope) -> list[Statement]:
        return TsqlBatch(scope).run(calls)

    def value(self, node: exp.Expr, scope: Scope) -> Value | None:
        match node:
            case exp.NextValueFor():
                return numbers.next_value(node, scope)
            case exp.ForClause():
                raise scope.context.refuse(node, f"FOR {node.args['kind']} is not translated here")
            case exp.Parameter(name=name) if name.lower() not in scope.context.variables:
                if name.startswith("@") and name.lower() != FIRST_WEEKDAY:
                    raise scope.context.refuse(node, f"@{name.upper()} is not translated here")
        return lists.as_plain_text(node, scope)

    def select(self, node: exp.Select, scope: Scope) -> Query:
        return lists.as_xml(node, scope) or super().select(node, scope)

    def source(self, node: exp.Expr, scope: Scope) -> Source:
        if turns := node.args.get("pivots"):
            plain, around = pivots.unturned(node, scope)
            source = self.source(plain, around)
            for pivot in turns:
                turn = _unpivoted if pivot.args.get("unpivot") else _pivoted
                source = sources.query_source(turn(source, pivot, around), pivot, scope)
            return source
        if isinstance(node.this, exp.Anonymous) and node.this.name.upper() == "STRING_SPLIT":
            return lists.split(node, scope)
        return super().source(unhinted(node, scope), scope)

    def limited(self, query: Query, node: exp.Expr, scope: Scope) -> Query:
        limit, offset = node.args.get("limit"), node.args.get("offset")
        if not limit and not offset:
            return query
        if isinstance(limit, exp.Limit) and offset:
            raise scope.context.invalid(limit, "TOP and OFFSET cannot be in one query")
        count: Sql | None = None
        if limit and limits.option(node, "percent"):
            count = _share(query, limit, scope)
        elif limit:
            count = _count(limit.args.get("count") or limit.expression, scope)
        skipped = _count(offset.expression, scope) if offset else None
        return limits.limited(query, count, skipped, ties=limits.option(node, "with_ties"))


def _count(node: exp.Expr, scope: Scope) -> Sql:
    """NULL is an error, as a negative number is. PostgreSQL would take it for no limit."""
    count = scope.value(node)
    if not count.held.is_integer and count.type != UNTYPED:
        raise scope.context.refuse(node, "this number of rows is no integer", "cast it to one")
    return replace(sql("COALESCE({}, -1)", count), remark=_NO_COUNT) if count.nullable else count


def _share(query: Query, limit: exp.Expr, scope: Scope) -> Sql | None:
    percent = scope.value(limit.expression)
    if percent.constant == 100:
        return None
    if isinstance(percent.constant, str | None) or not 0 <= percent.constant <= 100:
        is_wrong = sql("({} BETWEEN 0 AND 100) IS NOT TRUE", percent)
        percent = raising(percent, is_wrong, "a percentage must be between 0 and 100")
    return limits.share_of(query, percent, limit, scope)


def _pivoted(source: Source, pivot: exp.Expr, scope: Scope) -> Query:
    names = (each.name for each in pivot.args["fields"][0].expressions)
    query = pivots.pivoted(
        source, pivot, [Choice([exp.National(this=it)], it) for it in names], scope
    )
    # Unlike a plain aggregate, it makes no row of none.
    return query if query.group else replace(query, having=(sql("count(*) > 0"),))


def _unpivoted(source: Source, pivot: exp.Expr, scope: Scope) -> Query:
    choices = []
    for each in pivot.args["fields"][0].expressions:
        label = exp.National(this=column_named(source.columns, each, scope).name)
        choices.append(Choice([each], labels=[label]))
    query, _ = pivots.unpivoted(source, pivot, choices, scope)
    *others, label_column, value = query.columns
    wide = replace(label_column.value, type=replace(label_column.value.type, length=128))
    return replace(query, columns=(*others, value, replace(label_column, value=wide)))
