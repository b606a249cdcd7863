"""Functions that return rows, such as `unnest`.

Every call is first made an item of FROM by itself, which is still PostgreSQL. Then its arguments
are lowered, and the target spells it as one of its own sources of rows.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from sqlglot import exp

from sqlparity._compiler.facts import COLUMN_FACTS, facts, with_facts, with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.types.calls import call, call_name
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.frontend.types.datatypes import INT
from sqlparity._compiler.frontend.types.row_functions import ORDINALITY, ROW_FUNCTIONS, row_columns
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import location, placed_at
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.hoisting import hoist_shared_operands
from sqlparity._compiler.rewrite.rules import Context, Rule, needing, rule
from sqlparity._compiler.trees import (
    column_of,
    derived,
    group_keys,
    has_any,
    identifier,
    named,
    table_alias,
)
from sqlparity._syntax.queries.walks import bottom_up, nodes_of, own_nodes

_NAME = "row-function"
_WHY = "a function that returns rows is read as a table"


class NativeRows(NamedTuple):
    """A target's source of rows, and the value of each column. The last counts the rows from 1."""

    source: exp.Expr
    columns: Sequence[exp.Expr]


# Takes an item of FROM whose `expressions` are the lowered arguments, and which has COLUMN_FACTS.
SpellRows = Callable[[exp.Table, Context], NativeRows]


def _calls_in(value: exp.Expr) -> list[exp.Expr]:
    inside = [] if isinstance(value, exp.Query) else own_nodes(value)
    return [node for node in inside if call_name(node) in ROW_FUNCTIONS]


def columns_of_item(table: exp.Expr, **changes: bool) -> list[exp.Expr]:
    """Read each column of a call in FROM."""
    return [
        column_of(table.alias, with_facts(exp.Null(), known, **changes), name)
        for name, known in zip(table.alias_column_names, COLUMN_FACTS.of(table), strict=False)
    ]


def _numbered(function: exp.Expr, context: Context) -> exp.Table:
    """Make an item of FROM of a call that has one column."""
    alias = table_alias(context.fresh("item"), ["element", "ordinal"])
    table = exp.Table(this=function.copy(), alias=alias, ordinality=True)
    COLUMN_FACTS.set(table, (replace(facts(function), volatile=False), ORDINALITY))
    return table


def _lateral(query: exp.Expr, alias: str) -> exp.Expr:
    if not scopes.outer_columns(query):
        return derived(query, alias)
    return exp.Lateral(this=exp.Subquery(this=query), alias=table_alias(alias))


def _side_by_side(calls: Sequence[exp.Expr], names: Sequence[str], context: Context) -> exp.Select:
    """Select the first row of each call, then the second, and so on. A last name is for that."""
    for each in filter(is_volatile, calls):
        context.refuse_random(each, "would call this function twice", "its argument")
    counted: list[exp.Expr] = [
        build.select_from(table, [named(columns_of_item(table)[-1], "ordinal")])
        for table in (_numbered(each, context) for each in calls)
    ]
    positions = reduce(lambda a, b: exp.Union(this=a, expression=b, distinct=True), counted)
    source = derived(positions, context.fresh("positions"))
    [position] = layers.columns_of(positions, source.alias)
    tables = [_numbered(each, context) for each in calls]
    values = [*(columns_of_item(table, nullable=True)[0] for table in tables), position]
    select = build.select_from(source, map(named, values, names))
    for table in tables:
        is_level = annotate(exp.EQ(this=columns_of_item(table)[-1], expression=position.copy()))
        select.append("joins", exp.Join(this=table, side="LEFT", on=is_level))
    return _sorted_by(select, position)


def _sorted_by(select: exp.Select, ordinal: exp.Expr) -> exp.Select:
    """The order is dropped again, unless something takes the rows as they come."""
    key = exp.Ordered(this=ordinal.copy(), nulls_first=False)
    select.set("order", exp.Order(expressions=[key]))
    return select


@needing(*ROW_FUNCTIONS)
@rule(_NAME, _WHY, exp.Insert)
def select_inserted(insert: exp.Insert, context: Context) -> exp.Expr | None:
    """Make a SELECT of `VALUES (:id, unnest(:tags))`."""
    rows = insert.expression.expressions if isinstance(insert.expression, exp.Values) else []
    if len(rows) != 1 or not _calls_in(rows[0]):
        return None
    names = (each.name for each in insert.this.expressions)
    insert.set("expression", build.select_from(None, map(named, rows[0].expressions, names)))
    return insert


@needing(*ROW_FUNCTIONS)
@rule(_NAME, _WHY, exp.Select)
def join_selected(select: exp.Select, context: Context) -> exp.Expr | None:
    """Move calls from the select list to FROM, innermost first."""

    def selected() -> list[exp.Expr]:
        return [each for output in select.expressions for each in _calls_in(output)]

    if keys := [key for key in group_keys(select) if _calls_in(key)]:
        join_selected.rewrite(layers.below_groups(select, context, keys=keys).select, context)
    if not selected():
        return select if keys else None
    _check_selected(select, selected(), context)
    if scopes.windows_of(select):
        layers.above_windows(select, context)
    elif scopes.is_grouped(select):
        layers.above_groups(select, context)
    while calls := [each for each in selected() if len(_calls_in(each)) == 1]:
        different = list(dict.fromkeys(calls))
        source, columns = _source_of(different, context)
        for each, index in [(each, different.index(each)) for each in calls]:
            each.replace(columns[index].copy())
        if select.args.get("from_"):
            select.append("joins", exp.Join(this=source, kind="CROSS"))
        else:
            select.set("from_", exp.From(this=source))
    return select


def _check_selected(select: exp.Select, calls: list[exp.Expr], context: Context) -> None:
    distinct, reason = select.args.get("distinct"), ""
    if distinct and distinct.args.get("on"):
        reason = "PostgreSQL may expand it before or after DISTINCT ON"
    elif any(call_name(n) == "generate_series" for e in select.expressions for n in own_nodes(e)):
        reason = "it advances side by side with generate_series"
    for each in calls:
        if len(row_columns(each)) != 1:
            reason = f"{context.product} cannot hold its result"
        if reason:
            instead = "put it in FROM, if need be WITH ORDINALITY"
            context.refuse(each, f"{each.name}() is in a select list, where {reason}", instead)


def _source_of(calls: list[exp.Expr], context: Context) -> tuple[exp.Expr, list[exp.Expr]]:
    if len(calls) == 1:
        table = _numbered(calls[0], context)
        return table, columns_of_item(table)
    taken = Names()
    stems = (getattr(each.find_ancestor(exp.Alias), "alias", "") for each in calls)
    rows = _side_by_side(calls, list(map(taken.fresh, stems)), context)
    alias = context.fresh("items")
    return _lateral(rows, alias), layers.columns_of(rows, alias)


@rule(_NAME, _WHY, *ROW_FUNCTIONS)
def settle_in_from(function: exp.Anonymous, context: Context) -> exp.Expr | None:
    """Say what can be with an `unnest` of one array, and refuse a call that is not in FROM."""
    table = function.parent
    if not isinstance(table, exp.Table):
        reason = f"{function.name}() returns rows, which {context.product} cannot take here"
        context.refuse(function, reason, "put it in FROM or in a select list")
    if function.name in ("string_to_table", "regexp_split_to_table"):
        as_array = function.name.replace("_table", "_array")
        return annotate(call("unnest", call(as_array, *function.expressions)))
    if function.name == "generate_subscripts":
        rows = _subscripts(function, table.alias_column_names, context)
    elif function.name == "unnest" and function.expressions[1:]:
        calls = [annotate(call("unnest", array.copy())) for array in function.expressions]
        rows = _side_by_side(calls, table.alias_column_names, context)
    else:
        return None
    table.replace(build.in_place_of(table, _lateral(rows, table.alias)))
    return function


def _subscripts(function: exp.Expr, names: Sequence[str], context: Context) -> exp.Select:
    array, dimension = function.expressions
    table = _numbered(annotate(call("unnest", array)), context)
    ordinal = columns_of_item(table)[-1]
    select = build.select_from(
        table, map(named, [build.cast_to(ordinal.copy(), INT), ordinal], names)
    )
    if integer_of(dimension) != 1:
        build.add_condition(select, build.equals(dimension, 1))
    return _sorted_by(select, ordinal)


@rule("", "", *ROW_FUNCTIONS)
def await_spelling(function: exp.Anonymous, context: Context) -> exp.Expr:
    """Leave only the arguments to be lowered, and read the rows in a SELECT of their own."""
    item = function.find_ancestor(exp.Table)
    assert item is not None
    table = exp.Table(this=exp.var(function.name), expressions=function.expressions)
    placed_at(table, location(function)).set("alias", item.args["alias"].copy())
    COLUMN_FACTS.set(table, COLUMN_FACTS.of(item))
    select = item.parent_select
    if select and list(scopes.sources(select)) == [item] and not has_any(select, "group"):
        item.replace(table)
        return function
    table.args["alias"].this.set("this", context.fresh("item"))
    read = {each.name for each in nodes_of(item.root(), exp.Column) if each.table == item.alias}
    outputs = [named(each, each.name) for each in columns_of_item(table) if each.name in read]
    rows = build.select_from(table, outputs or [build.one()])
    item.replace(build.in_place_of(item, _lateral(rows, item.alias)))
    return function


def spelling_rows(spellings: Mapping[str, SpellRows]) -> Rule:
    """Make the rule that puts the target's own source of rows in the place of each function."""

    @needing(exp.Var)
    @rule(_NAME, _WHY)
    def spell(tree: exp.Expr, context: Context) -> exp.Expr | None:
        tables = [each for each in bottom_up(tree) if isinstance(each, exp.Table) and _awaits(each)]
        for table in tables:
            if table.name not in spellings:
                reason = f"{context.product} has no equivalent of {table.name}()"
                context.refuse(table, reason, "add a hand-written file for this target")
            _put_native(table, spellings[table.name], context)
        # A spelling may have shared an argument.
        return (hoist_shared_operands.rewrite(tree, context) or tree) if tables else None

    return spell


def _awaits(table: exp.Table) -> bool:
    return isinstance(table.this, exp.Var) and COLUMN_FACTS.is_on(table)


def _put_native(table: exp.Table, spell: SpellRows, context: Context) -> None:
    columns = nodes_of(table.parent_select or table, exp.Column)
    native = spell(table, context)
    values = dict(zip(table.alias_column_names, native.columns, strict=False))
    for each in (each for each in columns if each.table == table.alias):
        value = values[each.name].copy()
        is_collated = isinstance(each.parent, exp.Collate) and isinstance(value, exp.Collate)
        each.replace(with_facts_of(value.this if is_collated else value, each))
    table.replace(exp.Table(this=native.source, alias=table_alias(table.alias)))


def native_column(table: exp.Table, name: str) -> exp.Expr:
    """Read a column of the target's own source of rows."""
    return exp.Column(this=identifier(name), table=identifier(table.alias))
