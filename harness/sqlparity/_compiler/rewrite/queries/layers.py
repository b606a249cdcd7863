"""Splitting a SELECT in two, so that its later clauses see as columns what earlier ones computed.

The SELECT keeps its place in the tree and its outputs. Its first clauses move to a derived table.
"""

from collections.abc import Collection, Iterable

from sqlglot import exp

from sqlparity._compiler.annotations import is_annotated
from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.frontend.names.items import select_outputs
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.queries.scopes import GROUP_CLAUSES, ROW_CLAUSES
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import (
    GROUPING_SETS,
    column_of,
    derived,
    group_keys,
    named,
    names_output,
    outputs,
)


class Layer:
    """A derived table that gains a column for each value that is asked of it."""

    def __init__(self, select: exp.Select, alias: str) -> None:
        self.select = select
        self.alias = alias
        self._names = Names(each.alias for each in select.expressions)

    def expose(self, value: exp.Expr, stem: str, *, reuse: bool = True) -> exp.Expr:
        """Compute a value in the layer, and return the column that holds it."""
        known = (each.alias for each in self.select.expressions if reuse and each.this == value)
        name = next(known, None)
        if name is None:
            name = self._names.fresh(stem)
            self.select.append("expressions", named(value, name))
        return column_of(self.alias, value, name)

    def take(self, value: exp.Expr, *, reuse: bool = True) -> exp.Expr:
        """Move a value from the query above into the layer, and leave its column there."""
        stem = _stem(value)
        return build.wrap(value, lambda moved: self.expose(moved, stem, reuse=reuse))


def _stem(value: exp.Expr) -> str:
    if isinstance(value.parent, exp.Alias):
        return value.parent.alias
    if isinstance(value, exp.Column):
        return value.name
    if isinstance(value, exp.Anonymous | exp.Window | exp.Filter | exp.WithinGroup):
        return f"{call_name(scopes.bare_call(value)).lower()}_value"
    return "computed"


def columns_of(query: exp.Expr, alias: str) -> list[exp.Expr]:
    """Read each output of a query from outside."""
    return [column_of(alias, each) for each in outputs(query)]


def select_all(query: exp.Expr, alias: str) -> exp.Select:
    """Make a SELECT of the rows of a query, with the same outputs. It takes over the WITH."""
    select = select_outputs(query, alias)
    build.move_clauses(query, select, ["with_"])
    return select


def below_groups(
    select: exp.Select,
    context: Context,
    values: Collection[exp.Expr] = (),
    keys: Collection[exp.Expr] = (),
) -> Layer:
    """Move FROM and WHERE down, with `values` and whatever equals one of `keys`."""
    return _split(select, ROW_CLAUSES, context.fresh("input"), values, keys)


def above_groups(select: exp.Select, context: Context, values: Collection[exp.Expr] = ()) -> Layer:
    """Move any grouping down, with `values`. HAVING becomes the upper SELECT's WHERE."""
    stem = "grouped" if scopes.is_grouped(select) else "input"
    values = [*values, *scopes.aggregates_of(select)]
    keys = group_keys(select)
    layer = _split(select, (*ROW_CLAUSES, "group"), context.fresh(stem), values, keys)
    if having := select.args.get("having"):
        select.set("having", None)
        select.set("where", exp.Where(this=having.this))
    return layer


def above_windows(select: exp.Select, context: Context) -> Layer:
    """Move everything down that window functions see, and the functions too."""
    values = [*scopes.windows_of(select), *scopes.aggregates_of(select)]
    keys = group_keys(select)
    return _split(select, GROUP_CLAUSES, context.fresh("windowed"), values, keys)


def above_outputs(select: exp.Select, context: Context) -> Layer:
    """Move everything down but ORDER BY and LIMIT."""
    hidden = [
        key.this for key in scopes.sort_keys(select) if not any(map(names_output, key.walk()))
    ]
    values = [*(each.this for each in select.expressions), *hidden]
    return _split(select, (*GROUP_CLAUSES, "distinct"), context.fresh("unsorted"), values)


def for_ranking(select: exp.Select, context: Context) -> tuple[Layer, list[exp.Ordered]]:
    """Do as `above_outputs`, and give the sort keys as a window in the layer needs them."""
    values = [scopes.key_value(select, key.this) for key in scopes.sort_keys(select)]
    if select.args.get("distinct") or any(
        value.find(exp.Window, exp.Select) or is_volatile(value) for value in values
    ):
        above_outputs(select, context)
    keys = [key.copy() for key in scopes.sort_keys(select)]
    for key in keys:
        key.set("this", scopes.key_value(select, key.this).copy())
    return above_outputs(select, context), keys


def name_rows(select: exp.Select, layer: Layer, context: Context) -> str:
    """Make a CTE of the layer under a SELECT, so that subqueries can read its rows as well."""
    if is_volatile(layer.select):
        does = "would read these rows twice, with other random values"
        context.refuse_random(select, does, "them")
    name = context.fresh("all_rows")
    select.set("from_", exp.From(this=build.cte_reference(name, layer.alias)))
    build.add_cte(select, name, layer.select)
    return name


def _split(
    select: exp.Select,
    clauses: Iterable[str],
    alias: str,
    values: Collection[exp.Expr],
    keys: Collection[exp.Expr] = (),
) -> Layer:
    tables, chosen, shared = scopes.source_names(select), set(map(id, values)), set(keys)

    def moves(node: exp.Expr) -> bool:
        own_column = isinstance(node, exp.Column) and node.table in tables
        return own_column or id(node) in chosen or (node in shared and not _is_spelling(node))

    layer = Layer(exp.Select(), alias)
    build.move_clauses(select, layer.select, clauses)
    staying = [*scopes.result_nodes(select), *scopes.clause_nodes(select, ["group"])]
    for node in [node for clause in staying for node in clause.dfs(prune=moves) if moves(node)]:
        layer.take(node, reuse=node in shared or not is_volatile(node))
    if not layer.select.expressions:
        layer.expose(build.typed_one(), "one")
    select.set("from_", exp.From(this=derived(layer.select, alias)))
    return layer


def _is_spelling(node: exp.Expr) -> bool:
    """Tell a constant that happens to equal a group key from a use of that key."""
    if node.find(exp.Column, exp.Select) or is_volatile(node):
        return False
    is_listed = isinstance(node.parent, (exp.Alias, exp.Group, *GROUPING_SETS))
    return not is_listed and call_name(node.parent) != "grouping"


def only_source(select: exp.Expr) -> exp.Expr | None:
    """Return the one item of FROM, if a SELECT has no other clause."""
    clauses = {clause for clause, held in select.args.items() if held}
    if not isinstance(select, exp.Select) or clauses != {"expressions", "from_"} or select.comments:
        return None
    source: exp.Expr = select.args["from_"].this
    return None if source.args.get("joins") or is_annotated(select) else source
