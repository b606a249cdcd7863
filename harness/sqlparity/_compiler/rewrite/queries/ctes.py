"""WITH, for targets that do not nest it, nor promise to evaluate a CTE only once."""

from collections.abc import Iterable, Mapping

from sqlglot import exp

from sqlparity._compiler.frontend.names.annotate import is_volatile
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import scopes
from sqlparity._compiler.rewrite.queries.recursion import is_recursive
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.trees import copy_tree, derived
from sqlparity._core.ordering import in_order_of_need
from sqlparity._syntax.queries.walks import bottom_up

_WHY_LIFTED = "WITH may stand only at the start of a query"


@rule("materialized", "the target has no MATERIALIZED, and decides that for itself", exp.CTE)
def drop_materialized(cte: exp.CTE, context: Context) -> exp.Expr | None:
    if is_volatile(cte.this) and len(scopes.references_to(cte, cte.root())) > 1 + is_recursive(cte):
        does = f"may draw the random values of {cte.alias} anew for each use"
        context.refuse_random(cte, does, "its rows")
    if cte.args.get("materialized") is None:
        return None
    cte.set("materialized", None)
    return cte


@rule("correlated-cte", _WHY_LIFTED, exp.CTE)
def inline_correlated(cte: exp.CTE, context: Context) -> exp.Expr | None:
    """A CTE that reads an outer query's columns cannot move up, so it moves into each FROM."""
    if not scopes.outer_columns(cte):
        return None
    if is_recursive(cte):
        context.refuse(
            cte,
            f"the recursive query {cte.alias} reads a column of an outer query, and "
            f"{context.product} allows WITH only at the start of a statement",
            "start the recursion from every outer row, carry that row's key, and join on it",
        )
    for table in scopes.references_to(cte, cte.root()):
        table.replace(build.in_place_of(table, derived(copy_tree(cte.this), table.alias)))
    clause = cte.parent
    cte.pop()
    if clause is not None and not clause.expressions:
        clause.pop()
    return cte


@needing(exp.With)
@rule("lift-with", _WHY_LIFTED)
def lift_ctes(tree: exp.Expr, context: Context) -> exp.Expr | None:
    clauses = [node for node in bottom_up(tree) if isinstance(node, exp.With)]
    if not clauses:
        return None
    holders = [clause.parent for clause in clauses]
    comments = [comment for clause in clauses for comment in clause.pop_comments()]
    ctes = {cte.alias: cte for clause in clauses for cte in clause.pop().expressions}
    hosts = _hosts(tree, context)
    for host in hosts:
        needed = needed_ctes(ctes, scopes.cte_references(host))
        if needed:
            clause = exp.With(expressions=build.copies(needed) if len(hosts) > 1 else needed)
            clause.add_comments(comments)
            host.set("with_", clause)
    return None if len(holders) == 1 and holders[0] is hosts[0] else tree


def _hosts(tree: exp.Expr, context: Context) -> list[exp.Expr]:
    """List the nodes that may have a WITH."""
    changes_rows = isinstance(tree, exp.Insert | exp.Update | exp.Delete | exp.Merge)
    if changes_rows and context.dialect.queries.has_with_before_writes:
        return [tree]
    for table in scopes.cte_references(tree):
        if not table.parent_select:
            everything = build.select_from(table.copy(), [exp.Star()])
            table.replace(derived(everything, table.alias))
    queries = exp.Select | exp.SetOperation
    nodes = tree.dfs(prune=lambda node: isinstance(node, queries))
    return [node for node in nodes if isinstance(node, queries)] or [tree]


def needed_ctes(ctes: Mapping[str, exp.CTE], tables: Iterable[exp.Table]) -> list[exp.CTE]:
    """List the CTEs that `tables` need, as the source orders them but each after those it reads."""
    reads = {name: {t.name for t in scopes.cte_references(cte)} for name, cte in ctes.items()}
    needed, pending = set(), [table.name for table in tables]
    while pending:
        if (name := pending.pop()) not in needed:
            needed.add(name)
            pending += reads[name]
    names = in_order_of_need((n for n in ctes if n in needed), lambda a, b: b in reads[a])
    return [ctes[name] for name in names]
