"""The values and conditions that mean the same in every dialect."""

from dataclasses import replace

from sqlglot import exp
from sqlglot.helper import camel_to_snake_case

from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.assumptions import GUESSED_TYPES
from sqlparity._translator.common.forms import Query
from sqlparity._translator.common.nodes import bare, operands
from sqlparity._translator.common.scopes import Scope
from sqlparity._translator.common.values import NULL, Value


def value(node: exp.Expr, scope: Scope) -> Value:
    context = scope.context
    match node:
        case exp.Column() if not is_star(node):
            return scope.column(node)
        case exp.Null():
            return NULL
        case exp.Parameter() | exp.Placeholder() if node.name.lower() in context.variables:
            if (variable := context.variables[node.name.lower()]).is_undeclared:
                context.assume(GUESSED_TYPES, node, variable)
            return variable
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
    rules = scope.rules.values
    return query.converted(lambda _, each: rules.settled(each, node, scope))


def conditions(node: exp.Expr | None, scope: Scope) -> tuple[Value, ...]:
    """Translate each of the conditions that a WHERE, HAVING or ON joins with AND."""
    if isinstance(node, exp.Where | exp.Having):
        node = node.this
    return tuple(map(scope.condition, operands(node, exp.And))) if node else ()


def is_constant(key: Value, node: exp.Expr) -> bool:
    """Tell a key that PostgreSQL would take for the position of an output, or reject."""
    kinds = (exp.Literal, exp.National, exp.Parameter, exp.Placeholder)
    return key.is_null or key.constant is not None or isinstance(bare(node), kinds)


def described(node: exp.Expr) -> str:
    if isinstance(node, exp.UserDefinedFunction):
        return f"the function '{node.name}'"
    is_named = isinstance(node, exp.Anonymous | exp.Var)
    return node.name.upper() if is_named else f"this {camel_to_snake_case(type(node).__name__)}"
