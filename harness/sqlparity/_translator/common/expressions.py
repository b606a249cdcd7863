"""The values and conditions that mean the same in every dialect."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.values import NULL, Value

MOST_CHARACTERS = 1_000_000


def value(node: exp.Expr, scope: Scope) -> Value:
    context = scope.context
    match node:
        case exp.Column() if not is_star(node):
            return scope.column(node)
        case exp.Null():
            return NULL
        case exp.Parameter() | exp.Placeholder() if node.name.lower() in context.variables:
            return context.variables[node.name.lower()]
        case exp.Parameter() | exp.Placeholder():
            reason = f"the variable '{node.name}' has no value"
            raise context.refuse(node, reason, "declare it with a `-- param` line")
        case exp.Subquery():
            query = settled(subquery(node, scope), node, scope)
            return replace(query.values[0].written(query.subquery), nullable=True)
    raise context.refuse(node, f"{described(node)} is not translated as a value")


def subquery(node: exp.Expr, scope: Scope, width: int = 1) -> Query:
    """Translate a query that must have so many columns."""
    query = scope.query(node)
    if len(query.columns) != width:
        message = f"this subquery has {len(query.columns)} columns, and needs {width}"
        raise scope.context.invalid(node, message)
    return query


def settled(query: Query, node: exp.Expr, scope: Scope) -> Query:
    """Return a query whose outputs can be read from outside."""
    rules = scope.context.dialect.values
    return query.converted(lambda _, each: rules.settled(each, node, scope))


def conditions(node: exp.Expr | None, scope: Scope) -> tuple[Value, ...]:
    """Translate each of the conditions that a WHERE, HAVING or ON joins with AND."""
    if isinstance(node, exp.Where | exp.Having):
        node = node.this
    return tuple(map(scope.condition, operands(node, exp.And))) if node else ()


def operands(node: exp.Expr, kind: type[exp.Expr]) -> Iterator[exp.Expr]:
    """Yield the operands of a chain of one operator, however long."""
    waiting = [node]
    while waiting:
        if type(node := bare(waiting.pop())) is kind:
            waiting += [node.expression, node.this]
        else:
            yield node


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def is_star(node: exp.Expr) -> bool:
    """sqlglot would say so of a subquery too."""
    return isinstance(node.this if isinstance(node, exp.Column) else node, exp.Star)


def is_constant(key: Value, node: exp.Expr) -> bool:
    """Tell a key that PostgreSQL would take for the position of an output, or reject."""
    kinds = (exp.Literal, exp.National, exp.Parameter, exp.Placeholder)
    return key.is_null or key.constant is not None or isinstance(bare(node), kinds)


def described(node: exp.Expr) -> str:
    is_named = isinstance(node, exp.Anonymous | exp.Var)
    return node.name.upper() if is_named else f"this {type(node).__name__}"


def known(node: exp.Expr, scope: Scope) -> Value | None:
    """Return a value that is embedded, or is a key of GROUP BY, which PostgreSQL must recognise."""
    found: Value | None = node.meta_get("value")
    if found or not scope.grouped:
        return found
    return scope.grouped.get(fingerprint(node, scope))


def fingerprint(node: object, scope: Scope) -> Hashable:
    """Return what two expressions share if they differ only in spelling."""
    if isinstance(node, list):
        return tuple(fingerprint(each, scope) for each in node)
    if not isinstance(node, exp.Expr):
        return str(node)
    node = bare(node)
    if isinstance(node, exp.Query):
        return id(node)
    if isinstance(node, exp.Column) and not is_star(node) and (found := scope.find(node)):
        return id(found[0]), id(found[1])
    if isinstance(node, exp.Literal | exp.National) or node.meta_get("value"):
        return node.key, node.name, node.is_string
    parts = (
        (name, part.upper() if isinstance(part, str) else fingerprint(part, scope))
        for name, part in node.args.items()
        if part
    )
    return node.key, *parts


def bounded(result: Value, node: exp.Expr, scope: Scope) -> Value:
    """Stop nested wrappers that each repeat their operand."""
    if len(result.text) > MOST_CHARACTERS:
        reason = f"this would be longer than the limit of {MOST_CHARACTERS:,} characters"
        raise scope.context.refuse(node, reason, "compute its parts in a subquery")
    return result
