"""LATERAL in FROM."""

from sqlglot import exp

from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.rules import Context, rule
from sqlparity._compiler.trees import derived


@rule("lateral-as-apply", "a LATERAL join is spelt CROSS APPLY or OUTER APPLY", exp.Lateral)
def apply_lateral(lateral: exp.Lateral, context: Context) -> exp.Expr | None:
    query, join = lateral.this.this, lateral.parent
    holder = join.parent if isinstance(join, exp.Join) else None
    neighbours = scopes.source_names(holder) if holder else set()
    select = lateral.parent_select
    if select and scopes.reads(query, scopes.source_names(select) - neighbours):
        context.refuse(
            lateral,
            "a LATERAL item inside a parenthesised join reads a table outside the parentheses",
            "join the tables one after another, without parentheses",
        )
    if not isinstance(join, exp.Join) or not scopes.reads(query, neighbours):
        return build.in_place_of(lateral, derived(query, lateral.alias))
    condition = join.args.get("on")
    if condition is not None and condition != exp.true():
        alias = context.fresh("unfiltered")
        query = layers.select_all(query, alias)
        build.add_condition(query, scopes.repoint(condition, lateral.alias, alias))
        lateral.this.set("this", query)
    lateral.set("cross_apply", not join.side)
    for part in ("on", "side", "kind"):
        join.set(part, None)
    return lateral
