"""Binds whole queries: their CTEs and set operations."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.facts import facts, labels_of, with_facts
from sqlparity._compiler.frontend.names import selects
from sqlparity._compiler.frontend.names.items import columns_of
from sqlparity._compiler.frontend.names.scopes import Columns, Cte, Scope
from sqlparity._compiler.frontend.types.coercion import settle, unify
from sqlparity._compiler.frontend.types.derived import unbounded
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import invalid, refusal
from sqlparity._compiler.trees import (
    WRITES,
    branches,
    has_any,
    items_in,
    keeping_comments,
    outputs,
    table_alias,
)
from sqlparity._core.ordering import in_order_of_need
from sqlparity._syntax.queries.walks import nodes_of

_MODIFIERS = ("with_", "order", "limit", "offset", "locks")


def bind_query(query: exp.Expr, scope: Scope, labels: Sequence[str] = ()) -> exp.Expr:
    """Bind a query inside `scope`. `labels` rename its first columns."""
    bound = bind_untyped_query(query, scope, labels)
    unify_columns(bound)
    return bound


def bind_untyped_query(query: exp.Expr, scope: Scope, labels: Sequence[str] = ()) -> exp.Expr:
    """Bind a query, leaving its literals to take their types from where they go."""
    query = _unwrapped(query)
    scope = bind_ctes(query, scope)
    if isinstance(query, exp.Select):
        return selects.bind_select(query, scope, labels)
    chain = [query]
    while _is_plain_operation(left := _unwrapped(chain[-1].this)):
        chain[-1].set("this", left)
        chain.append(left)
    chain[-1].set("this", bind_untyped_query(left, scope, labels))
    for operation in reversed(chain):
        _bind_right_operand(operation, outputs(chain[-1]), scope)
    if has_any(query, "order", "limit", "offset"):
        unify_columns(query)
        _bind_order(query)
        selects.bind_limits(query, scope)
    return query


def bind_ctes(statement: exp.Expr, scope: Scope) -> Scope:
    """Bind a statement's WITH, and return the scope in which its CTEs are visible."""
    clause = statement.args.get("with_")
    if not clause:
        return scope
    scope = scope.inner()
    may_recurse = bool(clause.args.get("recursive"))
    written = _dependencies_first(clause.expressions) if may_recurse else clause.expressions
    is_recursive = False
    for node in written:
        name, labels = node.alias, node.alias_column_names
        if name in scope.ctes:
            raise invalid(node.args["alias"], f"the CTE '{name}' is defined twice")
        cte = Cte(scope.binder.cte_names.fresh(name))
        if isinstance(node.this, WRITES):
            if statement.parent:
                raise invalid(node, "a write may stand only in the WITH of a whole statement")
            node.set("this", scope.binder.bind_write(node.this, scope, labels))
            cte.columns = columns_of(node.this, labels)
            scope.ctes[name] = cte
        elif may_recurse and _reads(node.this, name):
            scope.ctes[name] = cte
            node.set("this", _bind_recursive(node.this, cte, scope, labels))
            is_recursive |= cte.is_read
        else:
            node.set("this", bind_query(node.this, scope, labels))
            cte.columns = columns_of(node.this, labels)
            scope.ctes[name] = cte
        comments = node.args["alias"].comments
        node.set("alias", table_alias(cte.name))
        node.add_comments(comments)
    clause.set("expressions", written)
    clause.set("recursive", is_recursive)
    return scope


def _unwrapped(query: exp.Expr) -> exp.Expr:
    """Drop the parentheses around a query, and make a SELECT of VALUES."""
    if isinstance(query, exp.Subquery):
        inner = _unwrapped(query.this)
        for key in _MODIFIERS:
            if not (clause := query.args.get(key)):
                continue
            if inner.args.get(key):
                raise invalid(clause, "a query in parentheses cannot have this clause twice")
            inner.set(key, clause)
        return keeping_comments(query, inner)
    if isinstance(query, exp.Values):
        clauses = {key: query.args.get(key) for key in _MODIFIERS}
        rows = exp.Values(expressions=query.expressions, alias=table_alias("_values"))
        return exp.Select(expressions=[exp.Star()], from_=exp.From(this=rows), **clauses)
    if not isinstance(query, exp.Select | exp.SetOperation):
        raise refusal(query, "only a query can stand here", "make it a statement of its own")
    return query


def _is_plain_operation(query: exp.Expr) -> bool:
    return isinstance(query, exp.SetOperation) and not has_any(query, *_MODIFIERS)


def _bind_right_operand(operation: exp.Expr, left: list[exp.Alias], scope: Scope) -> None:
    right = bind_untyped_query(operation.expression, scope, [column.alias for column in left])
    if len(outputs(right)) != len(left):
        sides = f"{len(left)} and {len(outputs(right))}"
        raise invalid(right, f"the sides of {operation.key.upper()} have {sides} columns")
    operation.set("expression", right)


def unify_columns(query: exp.Expr) -> None:
    """Give each column one type in all the branches."""
    if isinstance(query, exp.Select):
        for projection in query.expressions:
            settle(projection)
        return
    for column in zip(*(branch.expressions for branch in branches(query)), strict=True):
        known = unify([projection.this for projection in column])
        labels = labels_of(column)
        for projection in column:
            with_facts(projection, known, labels=labels)


def _bind_order(query: exp.Expr) -> None:
    for ordered in items_in(query, "order"):
        output = selects.find_output(ordered.this, outputs(query), "ORDER BY")
        if output is None:
            message = "after a set operation, ORDER BY takes only output names and positions"
            raise invalid(ordered, message)
        ordered.set("this", selects.output_key(output, ordered.this))


def _reads(query: exp.Expr, name: str) -> bool:
    return any(table.name == name for table in query.find_all(exp.Table))


def _dependencies_first(ctes: list[exp.Expr]) -> list[exp.Expr]:
    """Under RECURSIVE, a CTE may read one that comes after it."""
    reads = {id(c): {table.name for table in nodes_of(c.this, exp.Table)} - {c.alias} for c in ctes}
    return in_order_of_need(ctes, lambda cte, other: other.alias in reads[id(cte)])


def _bind_recursive(written: exp.Expr, cte: Cte, scope: Scope, labels: Sequence[str]) -> exp.Expr:
    """Bind the recursive term again until what it assumes of the CTE's columns holds."""
    written = _unwrapped(written)
    if not isinstance(written, exp.Union):
        query = bind_query(written, scope, labels)
        cte.columns = columns_of(query, labels)
        return query
    scope = bind_ctes(written, scope)
    written.set("this", bind_query(written.this, scope, labels))
    anchor = columns_of(written.this, labels)
    cte.columns = [(outer, inner, unbounded(known)) for outer, inner, known in anchor]
    binder, term = scope.binder, written.expression
    aliases, cte_names = list(binder.aliases), list(binder.cte_names)
    while True:
        binder.aliases, binder.cte_names = Names(aliases), Names(cte_names)
        written.set("expression", term.copy())
        _bind_right_operand(written, outputs(written.this), scope)
        unify_columns(written)
        if not cte.is_read:
            _bind_order(written)
            selects.bind_limits(written, scope)
            cte.columns = columns_of(written, labels)
            return written
        assumed, cte.columns = cte.columns, _widened(cte.columns, written)
        if cte.columns == assumed:
            _check_recursion(written, cte)
            return written


def _widened(assumed: Columns, query: exp.Expr) -> Columns:
    columns = []
    for (outer, inner, before), projection in zip(assumed, outputs(query), strict=True):
        after = facts(projection)
        if after.type.kind is not before.type.kind:
            raise invalid(
                projection,
                f"'{outer}' is {before.type} in the first term but {after.type} overall;"
                " cast it in the first term",
            )
        widened = replace(
            before,
            size=after.size if after.is_long and not before.is_long else before.size,
            type=before.type if before.type == after.type else before.type.bare,
            nullable=before.nullable or after.nullable,
            may_be_empty=before.may_be_empty or after.may_be_empty,
            inexact=before.inexact or after.inexact,
            columns=before.columns | after.columns,
            parameters=before.parameters | after.parameters,
        )
        columns.append((outer, inner, widened))
    return columns


def _check_recursion(query: exp.Expr, cte: Cte) -> None:
    for clause in ("order", "limit", "offset"):
        if node := query.args.get(clause):
            raise invalid(node, "a recursive CTE cannot have ORDER BY, LIMIT or OFFSET")
    reads = [table for table in query.find_all(exp.Table) if table.name == cte.name]
    if len(reads) > 1:
        raise invalid(reads[1], f"the recursive CTE '{cte.name}' can read itself only once")
