"""A whole write: its WITH, and the rows that it returns."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.forms import Query, output, read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.standard.queries import common_tables
from sqlparity._translator.common.standard.selects import outputs
from sqlparity._translator.common.text import clause, enclosed
from sqlparity._translator.common.writes.changes import Change
from sqlparity._translator.common.writes.inserts import insert, insert_query
from sqlparity._translator.common.writes.merges import merge

WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)


def write(node: exp.Expr, outer: Scope) -> str:
    """Translate an INSERT, UPDATE, DELETE or MERGE. Its tree is used up."""
    scope, change = outer.inner(), None
    if isinstance(node, exp.Update | exp.Delete):
        common_tables(node, trial := outer.inner())
        change = Change(node, trial)
    elif isinstance(node, exp.Merge) and node.args.get("returning"):
        reason = "PostgreSQL 15 returns no rows from MERGE, so OUTPUT is not translated"
        raise scope.context.refuse(node.args["returning"][0], reason, "write each arm by itself")
    tables, is_recursive = common_tables(node, scope)
    if is_recursive and isinstance(node, exp.Merge):
        reason = "PostgreSQL has no recursive WITH before MERGE"
        raise scope.context.refuse(node, reason, "fill a temporary table first")
    made = (
        change.write(scope) if change else (merge if node.key == "merge" else insert)(node, scope)
    )
    clauses, returned = list(made.clauses), node.args.get("returning") or []
    if not isinstance(returned, list) or returned[1:]:
        raise scope.context.refuse(node, "this way of returning changed rows is not translated")
    for each in returned:
        query = settled(Query(outputs(each.expressions, made.returned)[0]), each, scope)
        if not (into := each.args.get("into")):
            clauses.append(clause("RETURNING", map(output, query.columns)))
            break
        query, name = query.renamed(), spelt(unused_name("changed", scope))
        clauses.append(clause("RETURNING", map(output, query.columns)))
        tables += (common_table(name, clauses),)
        columns = tuple(replace(it, value=read(it)) for it in query.columns)
        clauses = insert_query(into, Query(columns, name), scope)
    return with_tables(tables, clauses, is_recursive=is_recursive)


def common_table(name: str, clauses: Sequence[str]) -> str:
    return f"{name} AS " + enclosed("\n".join(clauses))


def with_tables(
    tables: Sequence[str], clauses: Sequence[str], *, is_recursive: bool = False
) -> str:
    opening = [f"WITH {'RECURSIVE ' * is_recursive}" + ",\n".join(tables)] if tables else []
    return "\n".join([*opening, *clauses])


def unused_name(name: str, scope: Scope) -> str:
    """Name a table of our own, which must hide none that the source may read."""
    common = (table for level in scope.levels() for table in level.tables.values())
    return port_name(name, {it.port for it in (*common, *scope.context.catalog.relations.values())})
