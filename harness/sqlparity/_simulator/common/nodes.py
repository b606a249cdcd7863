"""Reading sqlglot's nodes, and errors that point at them."""

from itertools import takewhile

from sqlglot import exp

from sqlparity._core.errors import Location, NotModelledError
from sqlparity._syntax import statements
from sqlparity._syntax.procedural import Unread
from sqlparity._syntax.queries.walks import own_nodes
from sqlparity._syntax.tokens import words

Node = exp.Expr
Place = Node | statements.Node | None

# After each of these words, the name of a kind of object goes on.
_UNFINISHED_KINDS = words("""
    OR REPLACE ALTER SECURITY MATERIALIZED PARTITION FULLTEXT EXTERNAL COLUMN MASTER ENCRYPTION
    SYMMETRIC ASYMMETRIC APPLICATION SERVER EVENT MESSAGE XML SPATIAL PRIMARY SELECTIVE UNIQUE
    CLUSTERED NONCLUSTERED COLUMNSTORE BITMAP GLOBAL PRIVATE TEMPORARY PUBLIC RESOURCE WORKLOAD
    AVAILABILITY ANALYTIC ATTRIBUTE PLUGGABLE FLASHBACK PROPERTY JAVA EDITIONABLE NONEDITIONABLE
""")


def locate(node: Place) -> Location | None:
    """Return the place in its statement of a node's first name or literal, or of its parent's."""
    if isinstance(node, statements.Node):
        return node.place
    while node is not None:
        places = [(n.meta["line"], n.meta["col"]) for n in node.walk() if "line" in n.meta]
        if places:
            return Location("", *min(places))
        node = node.parent
    return None


def call_name(node: Node | None) -> str:
    """Return the name of the function that a node calls, or '' if it is no call."""
    if not isinstance(node, exp.Anonymous):
        return ""
    return node.name if isinstance(node.this, exp.Identifier) else node.name.upper()


def opening(clause: statements.Unparsed) -> str:
    """Return the first word of what is not parsed, by which a message names it."""
    return clause.words.strip().partition(" ")[0]


def unknown_statement(statement: statements.Unparsed) -> NotModelledError:
    """Make the error that names a statement by its verb, and by its object if it has one."""
    if isinstance(statement, Unread):
        return statement.reason
    if statement.starts("CREATE", "ALTER", "DROP", "SET", "WITH"):
        verb, *rest = statement.words.split()
        count = len(list(takewhile(_UNFINISHED_KINDS.__contains__, rest))) + 1
        return not_modelled(" ".join([verb, *rest[:count]]), statement)
    return not_modelled(f"the statement {opening(statement)}", statement)


def not_modelled(what: str, node: Place = None) -> NotModelledError:
    """Make the error for a construct about which the model has nothing to say."""
    return NotModelledError(what, locate(node))


def only(node: Node, *modelled: str) -> None:
    """Give no verdict if the node has a part that the caller does not read."""
    for part, content in node.args.items():
        if content and part not in modelled:
            raise not_modelled(f"{part.strip('_').upper()} in {node.key.upper()}", node)


def unwrapped(node: Node) -> Node:
    """Return an expression without the parentheses around it."""
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def own_parts(node: Node) -> list[Node]:
    """List an expression's nodes level by level, but not those inside its subqueries or columns."""
    return [node] if isinstance(node, exp.Query) else own_nodes(node)


def nests_a_window(window: exp.Window) -> bool:
    """Tell whether a window function has another in its arguments or its clauses."""
    return any(isinstance(part, exp.Window) and part is not window for part in own_parts(window))


def quoted(text: str) -> str:
    """Return a PostgreSQL string constant."""
    if "\0" in text:
        raise NotModelledError("the character NUL")
    return "'" + text.replace("'", "''") + "'"
