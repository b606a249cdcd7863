"""Large objects where rows are told apart, sorted or put together. None can be a key."""

from itertools import chain

from sqlglot import exp

from sqlparity._compiler.analysis.keys import compared_columns, occurrences
from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.facts import update_facts, with_facts_of
from sqlparity._compiler.frontend.names.annotate import is_grouped_aggregate, is_volatile
from sqlparity._compiler.frontend.names.items import stored_table, table_item
from sqlparity._compiler.frontend.types.calls import call, call_name, is_aggregate
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.frontend.types.sizes import is_long
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.recursion import is_recursive
from sqlparity._compiler.rewrite.queries.rows import as_row_test
from sqlparity._compiler.rewrite.rules import Context, needing_node, rule
from sqlparity._compiler.rewrite.writes.lengths import stored_values
from sqlparity._compiler.targets.oracle.large_objects import uses
from sqlparity._compiler.targets.oracle.large_objects.conversions import (
    as_long,
    as_short,
    cut,
    narrow,
    refuse,
    widen,
)
from sqlparity._compiler.trees import branches, group_keys, identifier, named
from sqlparity._syntax.queries.walks import nodes_of, own_nodes

_WHY_CUT = "a CLOB or a BLOB is sorted and told apart by its beginning"


@rule("long-proposal", "what is proposed for a CLOB or a BLOB is read as one", exp.Insert)
def widen_proposed_values(insert: exp.Insert, _: Context) -> exp.Expr | None:
    """`excluded.body` has the type of its column, whatever the statement gives it."""
    stored = stored_values(insert) if insert.args.get("conflict") else ()
    proposed = [value for value, column in stored if column.type.is_long and not is_long(value)]
    for value in proposed:
        holder = value.parent
        widen(value)
        _renew_facts(holder)
    return insert if proposed else None


@rule("long-group-key", "rows cannot be grouped by a CLOB or a BLOB", exp.Select)
def group_without_long_keys(select: exp.Select, context: Context) -> exp.Expr | None:
    """A column that the primary key decides is read from its row once the groups are made."""
    keys = list(filter(is_long, group_keys(select)))
    if not keys:
        return None
    undecided = []
    for key in keys:
        if table := uses.deciding_table(key, select):
            lookup = _by_primary_key(key, table, context)
            key.pop()
            for column in _read_after_grouping(key, select):
                column.replace(lookup.copy())
        else:
            undecided.append(key)
    readers = (each for key in undecided for each in _read_after_grouping(key, select))
    is_read_in_subquery = any(each.parent_select is not select for each in readers)
    grouped = layers.above_groups(select, context).select if is_read_in_subquery else select
    for key in filter(is_long, group_keys(grouped)):
        _shorten_key(key, grouped, context)
    return select


def _shorten_key(key: exp.Expr, select: exp.Select, context: Context) -> None:
    is_whole = uses.is_grouped_whole(key)
    for twin in list(occurrences(select, [key])):
        if call_name(twin.parent) == "grouping":
            build.wrap(twin, as_short)
        elif not (_is_a_key(twin, select) or _is_aggregated(twin, select)):
            build.wrap(twin, _any_of_group if is_whole else lambda it: as_long(as_short(it)))
    if is_whole:
        cut(key)
    else:
        narrow(key, "GROUP BY", context)


def _is_a_key(node: exp.Expr, select: exp.Select) -> bool:
    return node.find_ancestor(exp.Group) is select.args["group"]


def _any_of_group(value: exp.Expr) -> exp.Expr:
    return with_facts_of(call("min", value), value)


def _by_primary_key(key: exp.Expr, table: TableDef, context: Context) -> exp.Expr:
    assert key.parent
    owner = key.text("table")
    alias = context.fresh(f"{owner}_row")
    own = {field.name: field.value for field in table_item(table, alias, alias).fields}
    grouped = {each.name: each for each in key.parent.expressions if each.text("table") == owner}
    row = build.select_from(stored_table(table, alias), [named(own[key.name], key.name)])
    for name in table.primary_key:
        build.add_condition(row, exp.EQ(this=own[name], expression=grouped[name].copy()))
    return with_facts_of(exp.Subquery(this=row), key)


def _read_after_grouping(column: exp.Expr, select: exp.Select) -> list[exp.Column]:
    clauses = [*select.expressions, *filter(None, map(select.args.get, ("having", "order")))]
    read = (each for clause in clauses for each in nodes_of(clause, exp.Column))
    return [each for each in read if each == column and not _is_aggregated(each, select)]


def _is_aggregated(node: exp.Expr, select: exp.Select) -> bool:
    while node.parent and node is not select and not is_grouped_aggregate(node):
        node = node.parent
    return node is not select


@rule("long-distinct", "DISTINCT takes no CLOB or BLOB", exp.Select)
def number_duplicates(select: exp.Select, _: Context) -> exp.Expr | None:
    """As DISTINCT ON, which numbers the rows and passes their values on whole."""
    distinct = select.args.get("distinct")
    if not distinct or distinct.args.get("on") or not any(map(is_long, select.expressions)):
        return None
    names = (with_facts_of(exp.Column(this=identifier(e.alias)), e) for e in select.expressions)
    distinct.set("on", exp.Tuple(expressions=list(names)))
    return select


@rule("long-in", "IN takes no CLOB or BLOB", exp.In, exp.EQ, exp.NEQ)
def compare_with_each_row(test: exp.Expr, context: Context) -> exp.Expr | None:
    if not any(map(is_long, (test.this, *compared_columns(test)))) or not compared_query(test):
        return None
    parts = own_nodes(test.this)
    is_computed = any(is_aggregate(each) or isinstance(each, exp.Window) for each in parts)
    return None if is_computed or is_volatile(test.this) else as_row_test(test, context)


@rule("long-key", _WHY_CUT, exp.Ordered, exp.Window, exp.Distinct)
def cut_keys(node: exp.Expr, _: Context) -> exp.Expr | None:
    keys = [node.this] if isinstance(node, exp.Ordered) else node.args.get("partition_by") or []
    if isinstance(node, exp.Distinct) and call_name(node.parent) == "count":
        keys = node.expressions
    long = list(filter(is_long, keys))
    for key in long:
        cut(key)
    return node if long else None


@needing_node(is_long)
@rule("long-union", "a column is a LOB in every row, or in none", exp.SetOperation, exp.Values)
def match_rows(rows: exp.Expr, context: Context) -> exp.Expr | None:
    parts = rows.expressions if isinstance(rows, exp.Values) else branches(rows)
    every = zip(*(part.expressions for part in parts), strict=True)
    columns = [column for column in every if any(map(is_long, column))]
    if not columns or len(parts) == 1:
        return None
    if isinstance(rows, exp.Intersect | exp.Except):
        return _of_short_rows(rows, columns, context)
    if rows.args.get("distinct") and isinstance(rows.parent, exp.CTE) and is_recursive(rows.parent):
        refuse(next(filter(is_long, columns[0])), "the UNION of a recursion", context)
    for each in chain(*columns):
        widen(each.unalias())
        _renew_facts(each)
    if not rows.args.get("distinct"):
        return rows
    rows.set("distinct", False)
    select = _enclosed(rows, context)
    select.set("distinct", exp.Distinct())
    return select


def _of_short_rows(
    rows: exp.SetOperation, columns: list[tuple[exp.Expr, ...]], context: Context
) -> exp.Select:
    """Narrow the long columns, and widen them again for whatever reads the result."""
    for each in chain(*columns):
        if is_long(each.unalias()):
            narrow(each.unalias(), rows.key.upper(), context)
        _renew_facts(each)
    select, names = _enclosed(rows, context), {column[0].alias for column in columns}
    for each in (each for each in select.expressions if each.alias in names):
        build.wrap(update_facts(each.this, size=0), as_long)
        _renew_facts(each)
    return select


def _enclosed(rows: exp.Expr, context: Context) -> exp.Select:
    select = layers.select_all(rows, context.fresh("combined"))
    build.move_clauses(rows, select, scopes.SORT_CLAUSES)
    return select


def _renew_facts(output: exp.Expr | None) -> None:
    if isinstance(output, exp.Alias):
        with_facts_of(output, output.this)
