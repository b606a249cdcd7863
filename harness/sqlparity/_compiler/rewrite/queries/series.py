"""`generate_series`, as arithmetic on the numbers from 1 to a count."""

from collections.abc import Callable

from sqlglot import exp

from sqlparity._compiler.facts import Facts, type_of, with_any_facts_of, with_facts, with_facts_of
from sqlparity._compiler.frontend.names.annotate import annotate, is_volatile
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.constants import integer_of, number_of
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.series_steps import Series, progression
from sqlparity._compiler.rewrite.rules import Context, Rule, needing, rule
from sqlparity._compiler.trees import column_of, derived, named, table_alias
from sqlparity._core.types import Kind, SqlType
from sqlparity._syntax.queries.walks import own_nodes

_WHY = "there is no generate_series"
_COUNTER = "count_to"
_MOST_LISTED = 12
_BOUNDS = ("first_n", "last_n", "step")


@needing("generate_series")
@rule("generate-series", _WHY, exp.Select)
def join_selected_series(select: exp.Select, context: Context) -> exp.Expr | None:
    """Move a series from the select list to FROM."""

    def selected() -> list[exp.Expr]:
        nodes = (node for output in select.expressions for node in own_nodes(output))
        return [node for node in nodes if call_name(node) == "generate_series"]

    calls = selected()
    if not calls:
        return None
    if other := next((call for call in calls if call != calls[0]), None):
        context.refuse(
            other,
            "two series in one select list advance side by side, which only PostgreSQL does",
            "put one generate_series in FROM, and compute the other from it",
        )
    if (distinct := select.args.get("distinct")) and distinct.args.get("on"):
        reason = "PostgreSQL may expand a series before or after DISTINCT ON"
        context.refuse(calls[0], reason, "put it in FROM, or in an outer query")
    if scopes.windows_of(select):
        layers.above_windows(select, context)
    elif scopes.is_grouped(select):
        layers.above_groups(select, context)
    alias = context.fresh("series")
    table = exp.Table(this=calls[0].copy(), alias=table_alias(alias, ["n"]))
    for call in selected():
        call.replace(column_of(alias, call, "n"))
    if select.args.get("from_"):
        select.append("joins", exp.Join(this=table, kind="CROSS"))
    else:
        select.set("from_", exp.From(this=table))
    return select


@rule("generate-series", _WHY, "generate_series")
def count_series(call: exp.Anonymous, context: Context) -> exp.Expr:
    table = call.parent
    if not isinstance(table, exp.Table):
        context.refuse(call, f"{context.product} has no generate_series", "put it in FROM")
    name = table.alias_column_names[0]
    listed = _listed(call, table) if context.dialect.queries.has_values_in_from else None
    source = listed or _lateral(_counted(call, name, context), table.alias)
    table.replace(build.in_place_of(table, source))
    return call


def _listed(call: exp.Anonymous, table: exp.Table) -> exp.Expr | None:
    """Write out a short series of constants."""
    start, stop, step = [*map(integer_of, call.expressions), 1][:3]
    if type_of(call).kind is not Kind.INT or start is None or stop is None or not step:
        return None
    numbers = range(start, stop + (1 if step > 0 else -1), step)
    if not 0 < len(numbers) <= _MOST_LISTED:
        return None
    rows = [exp.Tuple(expressions=[annotate(build.number(each))]) for each in numbers]
    return exp.Values(expressions=rows, alias=table.args["alias"].copy())


def _lateral(query: exp.Expr, alias: str) -> exp.Expr:
    if not scopes.outer_columns(query):
        return derived(query, alias)
    return exp.Lateral(this=exp.Subquery(this=query), alias=table_alias(alias))


def _counted(call: exp.Anonymous, name: str, context: Context) -> exp.Select:
    if is_volatile(call):
        does = "may draw a random bound of a series more than once"
        context.refuse_random(call, does, "the bounds")
    bounds = layers.Layer(exp.Select(), context.fresh("bounds"))
    start, stop, step = [
        bounds.expose(bound.copy(), stem) if scopes.has_subquery(bound) else bound
        for bound, stem in zip([*call.expressions, build.typed_one()], _BOUNDS, strict=False)
    ]
    counter = with_facts(exp.Null(), Facts(SqlType(Kind.INT), nullable=False))
    position = column_of(context.fresh("counter"), counter, name)
    values = _values(Series(start, stop, step, type_of(call), position), context)
    if not bounds.select.expressions:
        return values
    alias = context.fresh("stepped")
    select = layers.select_all(values, alias)
    select.set("from_", exp.From(this=derived(bounds.select, bounds.alias)))
    select.set("joins", [exp.Join(this=_lateral(values, alias), kind="CROSS")])
    return select


def _values(series: Series, context: Context) -> exp.Select:
    steps, position = progression(series, context), series.position
    numbers = _count_to(annotate(steps.count), position)
    if steps.value == position:
        return numbers
    value = with_facts_of(annotate(steps.value), steps.value, nullable=False)
    source = derived(numbers, position.text("table"))
    select = build.select_from(source, [named(value, position.name)])
    if steps.direction is None:
        return select
    select = layers.select_all(select, context.fresh("stepped"))
    build.add_condition(
        select, _not_beyond(select.expressions[0].this, series.stop, steps.direction)
    )
    return select


def _not_beyond(value: exp.Expr, stop: exp.Expr, direction: exp.Expr) -> exp.Expr:
    up, down = (kind(this=value.copy(), expression=stop.copy()) for kind in (exp.LTE, exp.GTE))
    if (constant := number_of(direction)) is not None:
        return up if constant > 0 else down
    return build.case((exp.GT(this=direction, expression=build.number(0)), up), otherwise=down)


def _count_to(count: exp.Expr, position: exp.Expr) -> exp.Select:
    """Make a SELECT of the numbers from 1 to `count`, for `counting_by` to finish."""
    number = with_any_facts_of(named(exp.var("n"), position.name), position)
    return build.select_from(exp.Table(this=build.call(_COUNTER, count)), [number])


def counting_by(spell: Callable[[exp.Select, exp.Expr, Context], exp.Expr]) -> Rule:
    """Make the rule that finishes each series.

    `spell` gives a SELECT as many rows as a lowered count says, and returns the number of each.
    """

    def spell_counter(select: exp.Select, context: Context) -> exp.Expr | None:
        source = next(scopes.sources(select), None)
        if source is None or call_name(source.this) != _COUNTER:
            return None
        select.expressions[0].set("this", spell(select, source.this.expressions[0], context))
        return select

    return Rule("", "", (exp.Select,), spell_counter)
