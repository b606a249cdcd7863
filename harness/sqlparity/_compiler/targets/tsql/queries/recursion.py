"""SQL Server's recursive CTEs: plain joins only, exact types, and a limit of 100 steps."""

from collections.abc import Sequence

from sqlglot import exp

from sqlparity._compiler.facts import Facts, facts, has_facts, type_of, with_facts
from sqlparity._compiler.frontend.names.annotate import annotate
from sqlparity._compiler.frontend.types.predicates import compared_query
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import hoisting, recursion, rows, scopes
from sqlparity._compiler.rewrite.queries.recursion import recursive_rule
from sqlparity._compiler.rewrite.rules import Context, needing, rule
from sqlparity._compiler.targets.tsql.types import collated
from sqlparity._compiler.trees import column_of, derived, identifier, named, outputs, table_alias
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import nodes_of

_INT_ARITHMETIC = exp.Add | exp.Sub | exp.Mul | exp.Neg | exp.Column | exp.Literal


@recursive_rule("recursive-member", recursion.WHY)
def join_subqueries(cte: exp.CTE, context: Context) -> exp.Expr | None:
    """Turn the subqueries of conditions and of the select list into joins."""
    member = cte.this.expression
    for join in member.args.get("joins") or ():
        if not join.side and (on := join.args.get("on")) and scopes.has_subquery(on):
            build.add_condition(member, on.pop())
            join.set("kind", "CROSS")

    def outermost(*kinds: type[exp.Expr]) -> list[exp.Expr]:
        clauses = scopes.clause_nodes(member, ("expressions", "where"))
        nodes = (n for c in clauses for n in c.dfs(prune=lambda n: isinstance(n, exp.Query)))
        return [node for node in nodes if isinstance(node, kinds)]

    for test in reversed(outermost(exp.In, exp.Binary)):
        if compared_query(test):
            test.replace(rows.as_row_test(test, context))
    found = filter(has_facts, outermost(exp.Exists, exp.Subquery))
    subqueries = [each for each in found if not hoisting.BINDS.is_on(each)]
    for subquery in subqueries:
        build.wrap(subquery, lambda moved: _joined(moved, member, context))
    return cte if subqueries else None


def _joined(subquery: exp.Expr, member: exp.Select, context: Context) -> exp.Expr:
    """Join at most one row, and return what reads the subquery's result from it."""
    alias, query = context.fresh("looked_up"), subquery.this
    if not scopes.outer_columns(subquery):
        once = build.select_from(None, [named(subquery, "x")])
        member.append("joins", exp.Join(this=derived(once, alias), kind="CROSS"))
        return column_of(alias, subquery, "x")
    if not isinstance(subquery, exp.Exists):
        member.append("joins", _outer_apply(query, alias))
        return column_of(alias, subquery, outputs(query)[0].alias)
    numbering = named(build.over("row_number"), "match_num")
    matches = build.select_from(derived(query, context.fresh("matches")), [numbering])
    member.append("joins", _outer_apply(matches, alias))
    number = with_facts(column_of(alias, numbering, "match_num"), facts(numbering), nullable=True)
    first = build.call("coalesce", number.copy(), build.number(1))
    build.add_condition(member, build.equals(first, 1))
    return annotate(exp.Not(this=build.is_null(number)))


def _outer_apply(query: exp.Expr, alias: str) -> exp.Join:
    name = table_alias(alias)
    return exp.Join(this=exp.Lateral(this=exp.Subquery(this=query), cross_apply=False, alias=name))


@recursive_rule("recursive-member", recursion.WHY)
def simplify_member(cte: exp.CTE, context: Context) -> exp.Expr | None:
    """Make CTEs of the derived tables, and an OUTER APPLY of each LEFT JOIN."""
    member = cte.this.expression
    movable = [
        source
        for source in scopes.sources(member)
        if isinstance(source, exp.Subquery)
        and any(_is_barred(query) for query in source.this.find_all(exp.Query))
    ]
    for source in movable:
        name = context.fresh(f"{source.alias}_rows")
        build.add_cte(member, name, source.this)
        source.replace(build.in_place_of(source, build.cte_reference(name, source.alias)))
    if member.args.get("with_") and cte.parent:
        cte.parent.set("expressions", [*member.args["with_"].pop().expressions, cte], cte.index)
    outer = [join for join in member.args.get("joins") or [] if join.side == "LEFT"]
    applied = [join for join in outer if not isinstance(join.this, exp.Paren)]
    for join in applied:
        _as_outer_apply(join, member, context)
    return cte if movable or applied else None


def _is_barred(query: exp.Expr) -> bool:
    has_outer_join = any(join.side for join in query.args.get("joins") or [])
    return has_outer_join or any(recursion.reshaping(query)) or not _is_source(query)


def _is_source(query: exp.Expr) -> bool:
    """Tell whether a query gives rows to a FROM, and not a value to an expression."""
    while isinstance(query.parent, exp.Query) and not query.alias:
        query = query.parent
        if isinstance(query, exp.Select):
            return False
    return bool(query.alias) or isinstance(query.parent, exp.Lateral | exp.CTE)


def _as_outer_apply(join: exp.Join, member: exp.Select, context: Context) -> None:
    source, alias = join.this, join.this.alias
    inner = context.fresh(f"{alias}_all")
    condition = scopes.repoint(join.args["on"], alias, inner)
    used = {each.name: each for each in member.find_all(exp.Column) if each.table == alias}
    read = [named(column_of(inner, each, name), name) for name, each in used.items()]
    source.args["alias"].set("this", identifier(inner))
    matches = build.select_from(source, read or [build.one()])
    build.add_condition(matches, condition)
    join.replace(_outer_apply(matches, alias))


@recursive_rule("recursive-member", recursion.WHY)
def check_lowered_member(cte: exp.CTE, context: Context) -> exp.Expr | None:
    member = cte.this.expression
    for join in member.find_all(exp.Join):
        if join.side:
            recursion.refuse(join, f"{join.side} JOIN of this kind", context)
    for query in member.find_all(exp.Select, exp.SetOperation):
        if query is not member and not _is_source(query):
            instead = f"write it as a join, or {recursion.INSTEAD}"
            recursion.refuse(query, "subquery", context, instead)
        for what in recursion.reshaping(query):
            recursion.refuse(query, what, context)
    return None


@needing(exp.CTE)
@rule("max-recursion", "SQL Server stops a recursion after 100 steps unless told otherwise")
def lift_recursion_limit(tree: exp.Expr, context: Context) -> exp.Expr | None:
    if not any(map(recursion.is_recursive, nodes_of(tree, exp.CTE))):
        return None
    option = exp.QueryOption(this=exp.var("MAXRECURSION"), expression=build.number(0))
    (tree.expression if isinstance(tree, exp.Insert) else tree).set("options", [option])
    return tree


def _are_plain_integers(known: Facts, values: Sequence[exp.Expr]) -> bool:
    return all(
        isinstance(part, _INT_ARITHMETIC) and has_facts(part) and type_of(part).kind is Kind.INT
        for value in values
        for part in value.walk(prune=lambda part: isinstance(part, exp.Column))
    )


def _in_one_collation(cast: exp.Expr, known: Facts) -> exp.Expr:
    return collated(cast) if known.type.is_text or known.type.is_carried else cast


match_types = recursion.matching_types(_are_plain_integers, _in_one_collation)
