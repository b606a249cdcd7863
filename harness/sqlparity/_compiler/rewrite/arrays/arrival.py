"""PostgreSQL gives the rows of a function in order, and applications rely on that unasked."""

from sqlglot import exp

from sqlparity._compiler.analysis.collections import (
    is_descending,
    passes_order_on,
    reads_in_order,
)
from sqlparity._compiler.facts import COLUMN_FACTS
from sqlparity._compiler.frontend.types.calls import call_name, is_distinct, sort_keys
from sqlparity._compiler.frontend.types.row_functions import ORDINALITY, ROW_FUNCTIONS
from sqlparity._compiler.frontend.types.signatures import COLLECTORS
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.queries.row_functions import columns_of_item
from sqlparity._compiler.rewrite.queries.sorting import keys_of_source, lone_source
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import column_of, from_items, identifier
from sqlparity._compiler.writes import defaulted_columns
from sqlparity._syntax.queries.walks import all_nodes

_NAME = "inherit-order"
_WHY = "only PostgreSQL passes on the order of a subquery's rows"


def order_of_rows(select: exp.Select) -> list[exp.Ordered]:
    """Make the sort keys that keep the order in which a SELECT reads its rows, if there is one."""
    if not (from_items(select) and reads_in_order(select)):
        return []
    [item] = from_items(select)
    if source := lone_source(select):
        if not source.args.get("order") and (keys := order_of_rows(source)):
            source.set("order", exp.Order(expressions=keys))
        return keys_of_source(select, source)
    if call_name(item.this) not in ROW_FUNCTIONS:
        value = column_of(item.alias, item.this, item.alias_column_names[0])
        return [exp.Ordered(this=value, desc=is_descending(item.this), nulls_first=False)]
    if not item.args.get("ordinality"):
        name = Names(item.alias_column_names).fresh("ordinal")
        item.args["alias"].append("columns", identifier(name))
        item.set("ordinality", True)
        COLUMN_FACTS.set(item, (*COLUMN_FACTS.of(item), ORDINALITY))
    return [exp.Ordered(this=columns_of_item(item)[-1], nulls_first=False)]


@rule(_NAME, _WHY, exp.Select)
def collect_in_order(select: exp.Select, _: Context) -> exp.Expr | None:
    """Have `array_agg(x) FROM unnest(a) AS x` and its kin take the rows as they come."""
    calls = map(scopes.bare_call, scopes.aggregates_of(select))
    takers = [c for c in calls if c.name in COLLECTORS and not (sort_keys(c) or is_distinct(c))]
    keys = order_of_rows(select) if takers else []
    for each in takers if keys else ():
        build.wrap(
            each.expressions[-1], lambda it: exp.Order(this=it, expressions=build.copies(keys))
        )
    return select if keys else None


@rule(_NAME, _WHY, exp.Insert)
def insert_in_order(insert: exp.Insert, _: Context) -> exp.Expr | None:
    """Have the rows of a batch get their generated keys in the order of its arrays."""
    query = insert.expression
    is_numbered = any(column.counter for column in defaulted_columns(insert))
    # The ports of DO NOTHING and of `nextval` would refuse an ORDER BY.
    skips_rows = (conflict := insert.args.get("conflict")) and not conflict.expressions
    if not (is_numbered and passes_order_on(query)) or skips_rows or _draws_numbers(query):
        return None
    if keys := order_of_rows(query):
        query.set("order", exp.Order(expressions=keys))
    return insert if keys else None


def _draws_numbers(query: exp.Select) -> bool:
    return any(call_name(node) == "nextval" for node in all_nodes(query))
