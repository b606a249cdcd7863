"""The parts of a statement, without what is written but makes no difference to a lone session."""

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.types import Type
from sqlparity._simulator.tsql.types.declarations import type_named
from sqlparity._syntax.statements import Expression, Name
from sqlparity._syntax.tsql.words import LOCK_HINTS


def tree(expression: Expression) -> Node:
    """Return a query, a write or a value without its locks, and without the schema `dbo`."""
    root = expression.read()
    for node in list(root.find_all(exp.Table, exp.Column, exp.WithTableHint)):
        if isinstance(node, exp.WithTableHint):
            for hint in node.pop().expressions:
                if hint.name not in LOCK_HINTS:
                    raise not_modelled(f"the table hint {hint.name}", hint)
        elif isinstance(node.this, exp.Parameter):
            raise reject(1087, f"the table variable @{node.this.name} is not declared", node)
        elif "db" in node.args and node.text("db").lower() == "dbo" and "catalog" not in node.args:
            node.set("db", None)
    return root


def key_of(name: Name) -> str:
    """Return the form in which a name of a definition is compared."""
    if name.owner and (name.owner.owner or name.owner.text.lower() != "dbo"):
        raise not_modelled("a schema other than dbo", name)
    return name.text.lower()


def declared_type(written: Expression) -> Type:
    """Return the type of a column, a variable or a sequence."""
    node = written.read()
    return type_named(node, node, in_cast=False)
