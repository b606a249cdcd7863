"""A call of one of the schema's functions, where a value stands."""

from sqlglot import exp

from sqlparity._compiler.annotations import NAME, OWN_AGGREGATE, VOLATILE
from sqlparity._compiler.facts import UNKNOWN, Facts, with_facts
from sqlparity._compiler.frontend.inlining.expansion import (
    Expansion,
    expanding,
    leave_to_postgres,
)
from sqlparity._compiler.frontend.inlining.pieces import (
    BindValue,
    Declared,
    choice,
    converted,
    declared,
    moved_to,
    parsed,
)
from sqlparity._compiler.frontend.inlining.resolution import Call, resolved_call
from sqlparity._compiler.frontend.names.annotate import annotate, has_one_row
from sqlparity._compiler.frontend.names.scopes import Scope
from sqlparity._compiler.frontend.types.calls import is_aggregate
from sqlparity._compiler.frontend.types.row_functions import returns_rows
from sqlparity._compiler.places import location, placed_at
from sqlparity._compiler.trees import derived, keeping_comments
from sqlparity._core.errors import RefusalError
from sqlparity._syntax.postgres import bodies
from sqlparity._syntax.queries.walks import children, own_nodes

_AFTER_AGGREGATES = (exp.Filter, exp.Window, exp.WithinGroup)


def inlined(node: exp.Expr, scope: Scope, bind: BindValue) -> exp.Expr:
    """Return the value of a call whose arguments are resolved, or the call if it has to stay."""
    call = None
    try:
        if (call := resolved_call(node, scope, bind)) is None:
            return node
        value = _written_out(call, node, scope, bind)
    except RefusalError as error:
        leave_to_postgres(node, error, scope.binder)
        value = _left(call, node, scope, bind)
    NAME.set(value, node.name.rpartition(".")[2])
    return keeping_comments(node, value)


def first_row(query: exp.Expr) -> exp.Expr:
    """Limit an unbound query to the one row that a function takes of it."""
    if not isinstance(query, exp.Select | exp.SetOperation):
        query = exp.Select(expressions=[exp.Star()], from_=exp.From(this=derived(query, "given")))
    limit = query.args.get("limit")
    count = limit and (limit.args.get("expression") or limit.args.get("count"))
    if count and not count.is_int:
        raise RefusalError("its query has a LIMIT that is no constant")
    query.set(
        "limit", exp.Limit(expression=exp.Literal.number(min(count.to_py(), 1) if count else 1))
    )
    return query


def scalar_value(expansion: Expansion, result: Declared) -> exp.Expr:
    """Return what a function gives that returns one value."""
    value = _returned(expansion.body, expansion, result)
    if present := expansion.all_present():
        value = choice(present, value, None)
    expansion.check(value)
    return value


def _written_out(call: Call, node: exp.Expr, scope: Scope, bind: BindValue) -> exp.Expr:
    if call.function.returns_set:
        raise RefusalError("it returns a set, but is not in FROM")
    with expanding(call, node, scope, bind) as expansion:
        if isinstance(node.parent, _AFTER_AGGREGATES) and node.arg_key == "this":
            raise RefusalError("it is not an aggregate or a window function")
        value = scalar_value(expansion, declared(call.function.result, scope, bind))
        if scope.binder.is_definition and value.find(exp.Select):
            raise RefusalError("it has a query, which no target takes here")
        place = location(node) or scope.binder.location
        return placed_at(moved_to(value, place), place)


def _left(call: Call | None, node: exp.Expr, scope: Scope, bind: BindValue) -> exp.Expr:
    """Describe a call that only PostgreSQL makes."""
    for argument in children(node):
        annotate(argument)
    if all(each.is_aggregate for each in scope.binder.catalog.functions[node.name]):
        OWN_AGGREGATE.set(node, True)
    if call is None:
        return with_facts(node, Facts(UNKNOWN, volatile=True))
    result = declared(call.function.result, scope, bind)
    is_volatile = call.function.volatility == "volatile"
    VOLATILE.set(node, is_volatile)
    return with_facts(node, Facts(result.type, volatile=is_volatile, labels=result.labels))


def _returned(body: bodies.Body, expansion: Expansion, result: Declared) -> exp.Expr:
    match body:
        case (bodies.Return(text, is_query), *_) if text:
            tree = parsed(text, expansion.scope.binder, is_query=is_query)
            value = _of_query(tree, expansion) if is_query else expansion.value(tree)
            return converted(value, result)
        case (bodies.If(condition, then, otherwise), *rest):
            test = expansion.condition(condition)
            first, second = (
                _returned((*way, *rest), expansion, result) for way in (then, otherwise)
            )
            return choice(test, first, second)
        case (bodies.Other(word), *_):
            raise RefusalError(f"it uses {word}")
    raise RefusalError("it does more than return a value")


def _of_query(query: exp.Expr, expansion: Expansion) -> exp.Expr:
    if _is_only_a_value(query):
        return expansion.value(query.expressions[0].unalias().pop())
    is_limited = bool(query.args.get("limit"))
    value = expansion.value(exp.Subquery(this=first_row(query)))
    limit = value.this.args.pop("limit")
    if is_limited or not has_one_row(value.this):
        value.this.set("limit", limit)
        return value
    return annotate(exp.Subquery(this=value.this))


def _is_only_a_value(query: exp.Expr) -> bool:
    clauses = [key for key, content in query.args.items() if content]
    if not isinstance(query, exp.Select) or clauses != ["expressions"] or query.expressions[1:]:
        return False
    return not any(
        is_aggregate(part) or isinstance(part, exp.Window) or returns_rows(part)
        for part in own_nodes(query)
    )
