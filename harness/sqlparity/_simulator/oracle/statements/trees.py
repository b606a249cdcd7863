"""The parts of a statement, as far as the model can say anything of them."""

from sqlglot import exp

from sqlparity._simulator.common.model import source_of
from sqlparity._simulator.common.nodes import Node, call_name, not_modelled
from sqlparity._simulator.oracle.types import Scope
from sqlparity._syntax.oracle.parser import Parser
from sqlparity._syntax.oracle.words import is_rare_function, may_be_a_users
from sqlparity._syntax.queries.walks import nodes_of
from sqlparity._syntax.statements import Expression, Name


def tree(expression: Expression) -> Node:
    """Return a query, a write or a value, if its calls are modelled."""
    root = expression.read()
    for node in nodes_of(root, exp.Anonymous):
        is_a_member = isinstance(node.parent, exp.Dot) and node.arg_key == "expression"
        has_clauses = isinstance(node.parent, exp.Window | exp.WithinGroup | exp.IgnoreNulls)
        is_looked_up = is_a_member or (may_be_a_users(call_name(node)) and not has_clauses)
        if is_rare_function(call_name(node)) and not is_looked_up:
            raise not_modelled(f"the function {call_name(node)}", node)
    return root


def own(name: Name) -> exp.Identifier:
    """Return the name of a column, or of an object of the session's own schema."""
    if name.owner:
        raise not_modelled("objects of another schema or database", name)
    node = exp.Identifier(this=name.text, quoted=name.quoted)
    return node.update_positions(line=name.place.line, col=name.place.column)


def parser_of(text: str, scope: Scope) -> Parser:
    """Return a parser for what the catalog keeps as it was written."""
    return Parser(source_of(text), scope.context.version)
