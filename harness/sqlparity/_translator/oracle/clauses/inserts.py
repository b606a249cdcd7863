"""INSERT ALL and INSERT FIRST, as one INSERT for each INTO over the same rows."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.catalog import Column
from sqlparity._translator.common.forms import Query, common_table
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.text import Sql, chain, sql
from sqlparity._translator.common.writes import statements
from sqlparity._translator.common.writes.inserts import ROWS_APART, insert_query


def insert_into_several(node: exp.Expr, scope: Scope) -> str:
    for each in node.find_all(exp.Var):
        if each.name == "NEXTVAL":
            reason = "in a multitable INSERT a sequence moves once for each row of the query"
            raise scope.context.refuse(each, reason, "write an INSERT for each table")
    if rows := _as_one_insert(node):
        return statements.write(rows, scope)
    query = settled(scope.query(node.args["source"]), node, scope).renamed()
    name = scope.table_port("given")
    inner = scope.inner(Source("", name, query.columns))
    tables, writes = [common_table(spelt(name), [query.text])], []
    for into, tests in zip(node.expressions, _conditions(node, inner), strict=True):
        given = into.this.expression
        values = [inner.read(inner.sources[0], each) for each in query.columns]
        if given:
            values = [inner.value(each) for each in given.expressions[0].expressions]
        chosen = Query(tuple(Column("", "", each) for each in values), spelt(name), tuple(tests))
        writes.append(insert_query(into.this.this, chosen, scope))
    for number, clauses in enumerate(writes[:-1], 1):
        port = scope.table_port(f"insert_{number}")
        tables.append(common_table(spelt(port), clauses))
    return statements.with_tables(tables, writes[-1])


def _as_one_insert(node: exp.Expr) -> exp.Expr | None:
    """`INSERT ALL INTO t ... INTO t ... SELECT * FROM dual` is how Oracle spells several rows."""
    source, inserts = node.args["source"], [each.this for each in node.expressions]
    clauses = {name for name, given in source.args.items() if given}
    is_one_row = clauses == {"expressions", "from_"} and source.args["from_"].name.upper() == "DUAL"
    if not is_one_row or any(each.expression for each in node.expressions):
        return None
    rows = [each.expression for each in inserts]
    if any(not row or row.find(exp.Column) for row in rows):
        return None
    if any(each.this != inserts[0].this for each in inserts):
        return None
    values = exp.Values(expressions=[row.expressions[0] for row in rows])
    values.meta[ROWS_APART] = True
    return exp.Insert(this=inserts[0].this, expression=values)


def _conditions(node: exp.Expr, scope: Scope) -> list[list[Sql]]:
    """Return what a row must meet for each INTO."""
    earlier: list[Sql] = []
    current: list[Sql] = []
    found = []
    for into in node.expressions:
        none_before = [sql("{} IS NOT TRUE", chain("OR", earlier))] if earlier else []
        if into.expression:
            test = replace(scope.condition(into.expression), remark="")
            current = [*(none_before if node.args["kind"] == "FIRST" else ()), test]
            earlier.append(test)
        elif into.args.get("else_"):
            current = none_before
        found.append(current)
    return found
