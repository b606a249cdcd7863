"""ORDER BY, wherever it stands: in a query, a window or an aggregate."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.annotations import READS_CTE
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.frontend.types.signatures import COLLECTORS
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.windows.frames import frame_of
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.rewrite.sharing import size_of
from sqlparity._compiler.trees import copy_tree, items_in, names_output
from sqlparity._syntax.queries.walks import nodes_of

_READABLE_KEY_NODES = 25
_BY_POSITION = frozenset({"row_number", "lag", "lead", "ntile"})


def is_limited(query: exp.Expr) -> bool:
    return bool(query.args.get("limit") or query.args.get("offset"))


def no_order(context: Context) -> exp.Order:
    """Make the ORDER BY that stands where the grammar wants one and any order will do."""
    key: exp.Expr = exp.Null()
    if not context.dialect.queries.sorts_by_constant:
        key = exp.Subquery(this=exp.Select(expressions=[key]))
    return exp.Order(expressions=[with_default_nulls(exp.Ordered(this=key), context)])


def with_default_nulls(key: exp.Ordered, context: Context) -> exp.Ordered:
    key.set("nulls_first", bool(key.args.get("desc")) == context.dialect.queries.sorts_null_highest)
    return key


@needing(exp.Order)
@rule("inherit-order", "only PostgreSQL passes on the order of a subquery's rows", exp.Select)
def inherit_order(select: exp.Select, context: Context) -> exp.Expr | None:
    """Give the ORDER BY of a lone source to whatever takes its rows as they come."""
    source = lone_source(select)
    takers = _order_takers(select) if source and source.args.get("order") else []
    if not source or not takers:
        return None
    keys = keys_of_source(select, source)
    for taker in takers:
        order = exp.Order(expressions=build.copies(keys))
        if isinstance(taker, exp.Anonymous):
            order.set("this", taker.expressions[-1])
            taker.set("expressions", [*taker.expressions[:-1], order])
        else:
            taker.set("order", order)
    return select


def keys_of_source(select: exp.Select, source: exp.Select) -> list[exp.Ordered]:
    """Make the sort keys of a lone source readable in the SELECT above it."""
    layer = layers.Layer(source, select.args["from_"].this.alias)
    keys = [key.copy() for key in scopes.sort_keys(source)]
    for key in keys:
        key.set("this", layer.expose(scopes.key_value(source, key.this).copy(), "sort_key"))
    return keys


def lone_source(select: exp.Select) -> exp.Select | None:
    """Return the one SELECT that another reads."""
    if not select.args.get("from_") or select.args.get("joins"):
        return None
    source = select.args["from_"].this
    query = source.this.unnest() if isinstance(source, exp.Lateral) else source.this
    if READS_CTE.get(source):
        name = source.name
        query = next(cte.this for cte in _ctes_around(select) if cte.alias == name)
    return query if isinstance(query, exp.Select) else None


def _ctes_around(node: exp.Expr | None) -> Iterator[exp.Expr]:
    while node is not None:
        yield from items_in(node, "with_")
        node = node.parent


def _order_takers(select: exp.Select) -> list[exp.Expr]:
    if scopes.is_grouped(select):
        calls = map(scopes.bare_call, scopes.aggregates_of(select))
        return [
            call
            for call in calls
            if call_name(call) in COLLECTORS and not call.find(exp.Order, exp.Distinct)
        ]
    takers: list[exp.Expr] = [
        window
        for window in scopes.windows_of(select)
        if not window.args.get("order") and call_name(scopes.bare_call(window)) in _BY_POSITION
    ]
    if is_limited(select) and not select.args.get("order") and not select.args.get("distinct"):
        takers.append(select)
    return takers


@rule("unsorted-subquery", "a subquery may be sorted only to limit its rows", exp.Order)
def drop_inner_order(order: exp.Order, context: Context) -> exp.Expr | None:
    query = order.parent
    if not isinstance(query, exp.Query) or query.parent is None or is_limited(query):
        return None
    if isinstance(query.parent, exp.Insert):
        # Here the order decides which row gets which generated key.
        return None
    query.set("order", None)
    return order


@rule("idle-sort-keys", "a sort key may be neither constant nor repeated", exp.Order)
def drop_idle_keys(order: exp.Order, context: Context) -> exp.Expr | None:
    owner = order.parent
    if owner is None or isinstance(owner, exp.WithinGroup):
        return None
    if isinstance(owner, exp.Window) and frame_of(owner).measures_key:
        return None
    select = None if isinstance(owner, exp.SetOperation) else scopes.home_of(order)
    useful: dict[exp.Expr, exp.Ordered] = {}
    for key in order.expressions:
        value = scopes.key_value(owner, key.this)
        # An aggregate may be over the rows of an outer query.
        sorts_aggregate = order.this is not None and bool(scopes.outer_columns(value))
        if select is None or sorts_aggregate or scopes.varies(value, select):
            useful.setdefault(value, key)
    if len(useful) == len(order.expressions):
        return None
    order.set("expressions", list(useful.values()))
    if not useful and order.this:
        sorted_argument: exp.Expr = order.this
        return sorted_argument
    if not useful:
        owner.set("order", None)
    return order


@rule("sort-by-expression", "an output's name may be a sort key only on its own", exp.Select)
def expand_output_names(select: exp.Select, context: Context) -> exp.Expr | None:
    names = [
        node
        for key in scopes.sort_keys(select)
        for node in nodes_of(key.this, exp.Column)
        if names_output(node) and node is not key.this and scopes.home_of(node) is select
    ]
    if not names:
        return None
    values = [scopes.key_value(select, name) for name in names]
    if select.args.get("distinct") or not all(map(_is_repeatable, values)):
        layers.above_outputs(select, context)
    for name in names:
        name.replace(copy_tree(scopes.key_value(select, name)))
    return select


def _is_repeatable(value: exp.Expr) -> bool:
    is_short = size_of(value) <= _READABLE_KEY_NODES
    return is_short and not scopes.has_subquery(value) and not is_volatile(value)
