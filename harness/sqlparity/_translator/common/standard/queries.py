"""A whole query: its WITH, with any recursion, and its row limit."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.assumptions import RECURSION
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query, read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.standard.sets import (
    QUERY_CLAUSES,
    cast,
    combined,
    members,
    operator_of,
    set_operation,
)
from sqlparity._translator.common.standard.sorting import ordered
from sqlparity._translator.common.standard.sources import alias_of, named
from sqlparity._translator.common.standard.windows import sort_keys
from sqlparity._translator.common.text import Sql, enclosed
from sqlparity._translator.common.values import TEXT, Value, derived, merged

_MOST_ROUNDS = 8


def query(node: exp.Expr, outer: Scope) -> Query:
    scope = outer.inner()
    tables, is_recursive = common_tables(node, scope)
    result = scope.rules.clauses.limited(_body(node, scope), node, scope)
    if not tables:
        return result
    is_recursive |= result.is_recursive
    return replace(result, with_=(*tables, *result.with_), is_recursive=is_recursive)


def _body(node: exp.Expr, scope: Scope) -> Query:
    match node:
        case exp.Select():
            return scope.rules.clauses.select(node, scope)
        case exp.Subquery():
            scope.context.only(node, "this", *QUERY_CLAUSES)
            return ordered(scope.query(node.this), node, scope)
        case exp.SetOperation():
            return ordered(set_operation(node, scope), node, scope)
    raise scope.context.refuse(node, f"{node.key.upper()} is not translated")


def common_tables(node: exp.Expr, scope: Scope) -> tuple[tuple[str, ...], bool]:
    """Add the tables of a node's WITH to a scope. Return each, and whether one is recursive."""
    context, tables, is_recursive = scope.context, [], False
    for table in node.args["with_"].expressions if node.args.get("with_") else ():
        context.only(table, "this", "alias", "key_expressions")
        name, names = alias_of(table, scope)
        key = context.dialect.key(name)
        if key in scope.tables:
            raise context.invalid(table, f"this WITH has two tables called '{name}'")
        relation = Relation(name, _port(name, scope), kind="common table")
        if not _reads(table.this, key, scope):
            context.only(table, "this", "alias")
            body = named(settled(scope.query(table.this), table, scope), names, table, scope)
            scope.tables[key], relation.columns = relation, list(body.columns)
            tables.append(remark(table) + _defined(relation.port, body))
            continue
        scope.tables[key], is_recursive = relation, True
        if table.args.get("key_expressions"):
            tables += _searched(table, relation, scope)
        else:
            tables.append(
                remark(table) + _defined(relation.port, _recursion(table, relation, scope))
            )
    return tuple(tables), is_recursive


def _defined(port: str, body: Query) -> str:
    return f"{spelt(port)} AS {enclosed(body.text)}"


def _port(name: str, scope: Scope) -> str:
    """It must hide no table, which the source may still reach by its schema."""
    stored = (it for it in scope.context.catalog.relations.values() if not it.port_schema)
    visible = (it for level in scope.levels() for it in level.tables.values())
    return port_name(name, {each.port for each in (*stored, *visible)})


def _reads(node: exp.Expr, key: str, scope: Scope) -> bool:
    dialect = scope.context.dialect
    tables = (each for each in node.find_all(exp.Table) if not each.db)
    return any(dialect.key(dialect.name(each.this)) == key for each in tables)


def _recursion(table: exp.Expr, relation: Relation, scope: Scope) -> Query:
    """PostgreSQL takes each column's type from the start alone, so that is made wide enough."""
    context, rules = scope.context, scope.rules.values
    starts, steps = _members(table, relation, scope)
    queries = [scope.query(each) for each in starts]
    start = combined("UNION ALL", queries, table, scope) if queries[1:] else queries[0]
    start = named(settled(start, table, scope), alias_of(table, scope)[1], table, scope)
    facts = [_facts(rules.widened(each, table, scope)) for each in start.values]
    for _ in range(_MOST_ROUNDS):
        relation.columns = list(start.with_values(facts).columns)
        rest = [scope.query(each.copy()) for each in steps]
        whole = combined("UNION ALL", [start, *rest], table, scope)
        found = [rules.widened(each, table, scope) for each in whole.values]
        before, facts = facts, [*map(_wider, facts, found)]
        if facts == before:
            break
    else:
        raise context.refuse(table, "the types of this recursion do not settle", "cast its columns")
    marks_cycles = any(it.text("kind") == "CYCLE" for it in table.args.get("key_expressions") or ())
    if context.stops_recursion and not marks_cycles:
        context.assume(RECURSION, table)
    first, *rest = whole.branches
    is_same = [
        all(it.values[n].label and it.values[n].held == each.held for it in whole.branches)
        for n, each in enumerate(facts)
    ]
    first = first.converted(lambda n, it: _started(it, facts[n], scope, is_same[n]))
    if rest[1:]:
        # PostgreSQL lets a recursion name itself only once.
        again = f"{spelt(relation.port)} AS (SELECT * FROM {spelt(relation.port)})"
        rest = [replace(whole, branches=tuple(rest), with_=(again,))]
    return replace(whole, branches=(first, *rest))


def _searched(table: exp.Expr, relation: Relation, scope: Scope) -> list[str]:
    """PostgreSQL's SEARCH and CYCLE add paths, so a second table makes the source's columns."""
    context, port = scope.context, relation.port
    relation.port = _port(f"{port} with paths", scope)
    body = _recursion(table, relation, scope)
    first, step = body.branches
    if step.with_:
        raise context.refuse(table, "SEARCH and CYCLE need a recursion with one step")
    # The paths hold rows of both sides, and compare them only if their types are the same.
    types = [each.value for each in relation.columns]
    first, step = (
        each.converted(lambda n, it: _started(it, types[n], scope, False))
        for each in (first.nested() if first.branches else first, step)
    )
    body = replace(body, branches=(first, step))
    lines = [remark(table) + _defined(relation.port, body)]
    own = Scope(context, scope.rules, sources=[Source("", relation.port, tuple(relation.columns))])
    columns = [replace(each, value=read(each)) for each in relation.columns]
    every = [each.value.text for each in columns]
    for clause in table.args["key_expressions"]:
        name, keys = context.dialect.name(clause.expression), clause.this.expressions
        added = port_name(name, {each.port for each in columns})
        if clause.text("kind") == "CYCLE":
            given = (clause.args[part] for part in ("to", "default"))
            marks = [scope.value(exp.Literal.string(it.name) if it.is_int else it) for it in given]
            path = port_name("cycle_path", {added, *(each.port for each in columns)})
            words = f"SET {spelt(added)} TO {marks[0]} DEFAULT {marks[1]} USING {path}"
            lines.append(f"CYCLE {', '.join(own.value(each).text for each in keys)} {words}")
            value = replace(merged(marks).written(Sql(spelt(added))), label=added, held=TEXT)
        else:
            keys = sort_keys(clause.this, own)
            if not set(keys) <= set(every):
                reason = "PostgreSQL's SEARCH sorts only by plain columns, upwards and NULL last"
                raise context.refuse(clause, reason, "sort by a path that the recursion builds")
            # Siblings that tied would have their descendants mixed.
            listed = ", ".join(dict.fromkeys((*keys, *every)))
            lines.append(f"SEARCH {clause.text('kind')} FIRST BY {listed} SET {spelt(added)}")
            number = Sql(f"row_number() OVER (ORDER BY {spelt(added)})")
            value = derived(number, (), scope.rules.values.rank_type, SqlType(Kind.BIGINT))
        columns.append(Column(name, added, value))
    result = _defined(port, Query(tuple(columns), spelt(relation.port)))
    relation.port, relation.columns = port, columns
    return ["\n".join(lines), result]


def _members(
    table: exp.Expr, relation: Relation, scope: Scope
) -> tuple[Sequence[exp.Expr], Sequence[exp.Expr]]:
    """Tell the queries that start a recursion from those that take a step."""
    context, key, body = scope.context, scope.context.dialect.key(relation.name), table.this
    while isinstance(body, exp.Subquery):
        context.only(body, "this")
        body = body.this
    found = members(body, scope) if operator_of(body) == "UNION ALL" else [body]
    steps = [each for each in found if _reads(each, key, scope)]
    if len(steps) == len(found):
        message = f"'{relation.name}' reads itself, and so needs a start and then UNION ALL"
        raise context.invalid(table, message)
    context.only(body, "this", "expression")
    if window := next((it for each in steps for it in each.find_all(exp.Window)), None):
        reason = "a window in a recursion sees other rows in PostgreSQL"
        raise context.refuse(window, reason, "compute it in a common table before this one")
    return [each for each in found if not _reads(each, key, scope)], steps


def _facts(value: Value) -> Value:
    return value.written(Sql(""))


def _wider(old: Value, new: Value) -> Value:
    both = _facts(merged([new, old]))
    return both if old.held == new.held else replace(both, held=both.held.bare)


def _started(value: Value, column: Value, scope: Scope, is_same: bool) -> Value:
    """Even a length counts, and PostgreSQL keeps that only for a bare column."""
    held = column.held.bare
    if not is_same and value.held != held:
        value = cast(value, held)
    return scope.context.collated(value) if column.ignores_case else value
