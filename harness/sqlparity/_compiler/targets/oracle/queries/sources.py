"""Rows that Oracle makes from nothing."""

from functools import reduce

from sqlglot import exp

from sqlparity._compiler.annotations import is_annotated
from sqlparity._compiler.frontend.types.constants import integer_of
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers
from sqlparity._compiler.rewrite.queries.series import counting_by
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import derived, named


@rule("values-as-selects", "Oracle 19c has no VALUES in FROM", exp.Values)
def select_each_row(values: exp.Values, context: Context) -> exp.Expr | None:
    if not values.alias:
        return None
    names = values.alias_column_names
    rows: list[exp.Expr] = [
        build.select_from(None, map(named, row.expressions, names)) for row in values.expressions
    ]
    union = reduce(lambda above, row: exp.Union(this=above, expression=row, distinct=False), rows)
    return build.in_place_of(values, derived(union, values.alias))


@rule("", "", exp.Subquery, exp.CTE)
def skip_idle_layer(holder: exp.Expr, context: Context) -> exp.Expr | None:
    """Leave out a SELECT that only passes on every column of a derived table."""
    select = holder.this
    clauses = {clause for clause, held in select.args.items() if held}
    if not isinstance(select, exp.Select) or clauses != {"expressions", "from_"} or select.comments:
        return None
    source = select.args["from_"].this
    if not isinstance(source, exp.Subquery) or source.args.get("joins") or is_annotated(select):
        return None
    passed = layers.columns_of(source.this, source.alias)
    if select.expressions != [named(each, each.name) for each in passed]:
        return None
    holder.set("this", source.this)
    return holder


def _connect_levels(select: exp.Select, count: exp.Expr, context: Context) -> exp.Expr:
    select.set("from_", None)
    if (integer_of(count) or 0) < 1:
        # CONNECT BY gives its first row whatever the condition.
        select.set("where", exp.Where(this=exp.GTE(this=count.copy(), expression=build.number(1))))
    select.set("connect", exp.Connect(connect=exp.LTE(this=exp.var("LEVEL"), expression=count)))
    return exp.var("LEVEL")


spell_counter = counting_by(_connect_levels)
