"""A whole write: its WITH, and the rows that it returns."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.forms import Query, common_table, output, read, with_clause
from sqlparity._translator.common.names import spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.standard.queries import common_tables
from sqlparity._translator.common.standard.selects import outputs
from sqlparity._translator.common.text import clause
from sqlparity._translator.common.writes.changes import Change
from sqlparity._translator.common.writes.inserts import insert, insert_query
from sqlparity._translator.common.writes.merges import merge

WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)


def write(node: exp.Expr, outer: Scope) -> str:
    """Translate an INSERT, UPDATE, DELETE or MERGE. Its tree is used up."""
    scope, change = outer.inner(), None
    if isinstance(node, exp.Update | exp.Delete):
        # Finding the target may add outputs to a common table, so these are translated twice.
        common_tables(node, trial := outer.inner())
        change = Change(node, trial)
    elif isinstance(node, exp.Merge) and node.args.get("returning"):
        reason = "PostgreSQL 15 returns no rows from MERGE, so OUTPUT is not translated"
        raise scope.context.refuse(
            node.args["returning"][0],
            reason,
            "write each WHEN as an UPDATE, DELETE or INSERT with its own OUTPUT",
        )
    tables, is_recursive = common_tables(node, scope)
    if is_recursive and isinstance(node, exp.Merge):
        reason = "PostgreSQL has no recursive WITH before MERGE"
        raise scope.context.refuse(node, reason, "fill a temporary table first")
    translate = merge if isinstance(node, exp.Merge) else insert
    made = change.write(scope) if change else translate(node, scope)
    clauses, returned = list(made.clauses), node.args.get("returning") or []
    if not isinstance(returned, list) or returned[1:]:
        raise scope.context.refuse(node, "this way of returning changed rows is not translated")
    if returned:
        (wanted,) = returned
        into = wanted.args.get("into")
        query = settled(Query(outputs(wanted.expressions, made.returned)[0]), wanted, scope)
        query = query.renamed() if into else query
        clauses.append(clause("RETURNING", map(output, query.columns)))
        if into:
            name = spelt(scope.table_port("changed"))
            tables += (common_table(name, clauses),)
            columns = tuple(replace(it, value=read(it)) for it in query.columns)
            clauses = insert_query(into, Query(columns, name), scope)
    return with_tables(tables, clauses, is_recursive=is_recursive)


def with_tables(
    tables: Sequence[str], clauses: Sequence[str], *, is_recursive: bool = False
) -> str:
    opening = [with_clause(tables, is_recursive)] if tables else []
    return "\n".join([*opening, *clauses])
