"""A common table that reads itself."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.types import Kind, SqlType
from sqlparity._translator.common.assumptions import RECURSION
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.forms import Query, common_table, read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.scopes import Scope, Source
from sqlparity._translator.common.standard.expressions import settled
from sqlparity._translator.common.standard.sets import (
    cast,
    combined,
    members,
    operator_of,
)
from sqlparity._translator.common.standard.sources import alias_of, named
from sqlparity._translator.common.standard.windows import sort_keys
from sqlparity._translator.common.text import Sql, case, sql, string
from sqlparity._translator.common.values import NULL, TEXT, Value, derived, merged

_MOST_ROUNDS = 8


def recursive_tables(table: exp.Expr, relation: Relation, scope: Scope) -> list[str]:
    """Write the common tables that stand for one, and give its relation their columns."""
    if table.args.get("key_expressions"):
        return _searched(table, relation, scope)
    body = _recursion(table, relation, scope)
    return [remark(table) + common_table(spelt(relation.port), [body.text])]


def reads(node: exp.Expr, key: str, scope: Scope) -> bool:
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
        # A star in a step must not take in a column that is added below.
        relation.is_whole = not context.most_levels
        rest = [scope.query(each.copy()) for each in steps]
        whole = combined("UNION ALL", [start, *rest], table, scope)
        found = [rules.widened(each, table, scope) for each in whole.values]
        before, facts = facts, [*map(_wider, facts, found)]
        if facts == before:
            break
    else:
        raise context.refuse(table, "the types of this recursion do not settle", "cast its columns")
    first, *rest = whole.branches
    is_same = [
        all(it.values[n].label and it.values[n].held == each.held for it in whole.branches)
        for n, each in enumerate(facts)
    ]
    first = first.converted(lambda n, it: _started(it, facts[n], scope, is_same[n]))
    if context.most_levels and all(_is_joined_to(each, relation, scope) for each in steps):
        first, rest = _counted(first, rest, relation, context.most_levels)
    elif context.most_levels != 0 and not _marks_cycles(table):
        context.assume(RECURSION, table)
    if rest[1:]:
        # PostgreSQL lets a recursion name itself only once.
        again = f"{spelt(relation.port)} AS (SELECT * FROM {spelt(relation.port)})"
        rest = [replace(whole, branches=tuple(rest), with_=(again,))]
    return replace(whole, branches=(first, *rest))


def _is_joined_to(step: exp.Expr, relation: Relation, scope: Scope) -> bool:
    """Tell a step whose own FROM has the recursion, so that its outputs can read any column."""
    key = scope.context.dialect.key(relation.name)
    items = (each for each in step.find_all(exp.Table) if reads(each, key, scope))
    return all(each.parent_select is step for each in items)


def _marks_cycles(table: exp.Expr) -> bool:
    return any(it.text("kind") == "CYCLE" for it in table.args.get("key_expressions") or ())


def _counted(
    start: Query, steps: list[Query], relation: Relation, most: int
) -> tuple[Query, list[Query]]:
    """Add a column that raises past a number of levels, where PostgreSQL might never stop."""
    port = port_name(f"{relation.port} level", {each.port for each in relation.columns})
    level, message = Sql(spelt(port)), string(f"the recursion has over {most} levels")
    one = case([(sql("{} < {}", level, most), string("1"))], message)

    def counting(query: Query, count: Sql) -> Query:
        query = query.nested() if query.branches else query
        return replace(query, columns=(*query.columns, Column("", port, NULL.written(count))))

    deeper = sql("{} + CAST({} AS integer)", level, one)
    return counting(start, Sql("0")), [counting(each, deeper) for each in steps]


def _searched(table: exp.Expr, relation: Relation, scope: Scope) -> list[str]:
    """PostgreSQL's SEARCH and CYCLE add paths, so a second table makes the source's columns."""
    context, port = scope.context, relation.port
    relation.port = scope.table_port(f"{port} with paths")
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
    lines = [remark(table) + common_table(spelt(relation.port), [body.text])]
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
    result = common_table(spelt(port), [Query(tuple(columns), spelt(relation.port)).text])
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
    steps = [each for each in found if reads(each, key, scope)]
    if len(steps) == len(found):
        message = f"'{relation.name}' reads itself, and so needs a start and then UNION ALL"
        raise context.invalid(table, message)
    context.only(body, "this", "expression")
    if window := next((it for each in steps for it in each.find_all(exp.Window)), None):
        reason = "a window in a recursion sees other rows in PostgreSQL"
        raise context.refuse(window, reason, "compute it in a common table before this one")
    return [each for each in found if not reads(each, key, scope)], steps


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
