"""Parts of a statement on their way to becoming statements of their own."""

from collections.abc import Mapping

from sqlglot import exp

from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries.ctes import needed_ctes
from sqlparity._compiler.rewrite.queries.recursion import is_recursive
from sqlparity._compiler.rewrite.queries.scopes import cte_references
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import WRITES, copy_tree, items_in, joins_of
from sqlparity._syntax.queries.walks import nodes_of


def with_ctes(tree: exp.Expr, ctes: Mapping[str, exp.CTE]) -> exp.Expr:
    """Give a tree copies of the CTEs that it reads and does not define, and return it."""
    needed = needed_ctes(ctes, (table for table in cte_references(tree) if table.name in ctes))
    holders = (tree, *(cte.this for cte in needed))
    own = {cte.alias for holder in holders for cte in nodes_of(holder, exp.CTE)}
    added = [copy_tree(cte) for cte in needed if cte.alias not in own]
    if added:
        with_ = tree.args.get("with_")
        is_any_recursive = any(map(is_recursive, added)) or bool(with_ and with_.recursive)
        listed = [*added, *items_in(tree, "with_")]
        tree.set("with_", exp.With(expressions=listed, recursive=is_any_recursive))
    return tree


def restrict(table: exp.Expr, test: exp.Expr, context: Context) -> None:
    """Make an item of FROM, or the target of a write, give only the rows that pass a test."""
    join, level = table.parent, table.find_ancestor(exp.Select, *WRITES)
    assert level is not None
    is_joined = isinstance(join, exp.Join) and join.side == "LEFT"
    holder = join if is_joined else level if isinstance(level, exp.Merge) else None
    is_nested = table.find_ancestor(exp.Paren, exp.Select, *WRITES) is not level
    is_padded = any(each.text("side") in ("RIGHT", "FULL") for each in joins_of(level))
    if holder and table.arg_key == "this":
        holder.set("on", annotate(build.all_of([holder.args["on"], test])))
    elif holder or is_nested or is_padded:
        reason = (
            f"{context.product} needs some rows of '{table.name}' set apart, and not in this join"
        )
        context.refuse(table, reason, "read the table in a subquery of its own")
    else:
        build.add_condition(level, test)
