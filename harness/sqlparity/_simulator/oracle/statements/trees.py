"""The parts of a statement, as far as the model can say anything of them."""

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node, call_name, not_modelled
from sqlparity._syntax.oracle.words import is_rare_function
from sqlparity._syntax.statements import Expression, Name


def tree(expression: Expression) -> Node:
    """Return a query, a write or a value, with `SYS.DUAL` as `DUAL`, if its calls are modelled."""
    root = expression.read()
    for node in root.find_all(exp.Anonymous, exp.Table):
        if is_rare_function(call_name(node)):
            raise not_modelled(f"the function {call_name(node)}", node)
        if isinstance(node, exp.Table) and f"{node.db}.{node.name}".upper() == "SYS.DUAL":
            node.set("db", None)
    return root


def own(name: Name) -> exp.Identifier:
    """Return the name of a column, or of an object of the session's own schema."""
    if name.owner:
        raise not_modelled("objects of another schema or database", name)
    node = exp.Identifier(this=name.text, quoted=name.quoted)
    return node.update_positions(line=name.place.line, col=name.place.column)
