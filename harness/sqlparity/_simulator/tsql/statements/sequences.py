"""Sequences, and where "NEXT VALUE FOR" allows a value to be drawn from one."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sqlglot import exp

from sqlparity._simulator.common.nodes import Node, call_name, not_modelled, only
from sqlparity._simulator.tsql.errors import reject
from sqlparity._simulator.tsql.functions.aggregates import is_aggregate
from sqlparity._simulator.tsql.objects import key_in, object_key
from sqlparity._simulator.tsql.statements.definitions.entries import Generator, TableColumn
from sqlparity._simulator.tsql.statements.trees import object_name
from sqlparity._simulator.tsql.types import Column, Scope, Value
from sqlparity._syntax.queries.walks import nodes_of
from sqlparity._syntax.tokens import words

_CHOICES = words("CHOOSE COALESCE IIF ISNULL NULLIF")
_CLAUSES = (exp.Where, exp.Group, exp.Having, exp.Order, exp.Returning, exp.Window, exp.Limit)


def next_value(node: exp.NextValueFor, scope: Scope) -> Value:
    """Translate `NEXT VALUE FOR`."""
    name, catalog = object_name(node.this), scope.context.catalog
    key = object_key(name, catalog)
    if not (sequence := catalog.find(key, Generator)):
        raise reject(11726 if catalog.entry(key) else 208, f"there is no sequence '{name}'", node)
    only(node, "this")
    return Value(f"nextval('{sequence.sql}')::{sequence.type.storage}", sequence.type)


def drawn(node: Node) -> tuple[str, ...]:
    """Return the key of the sequence of each `NEXT VALUE FOR` in a node."""
    names = (each.this for each in nodes_of(node, exp.NextValueFor))
    return tuple(key_in(name.text("db"), name.name) for name in names)


def drawn_by_default(column: Column) -> tuple[str, ...]:
    return column.sequences if isinstance(column, TableColumn) else ()


def forbid_drawing(node: Node) -> None:
    """Reject `NEXT VALUE FOR` in a view, a check or a computed column."""
    if found := node.find(exp.NextValueFor):
        raise reject(11719, "NEXT VALUE FOR is not allowed in this definition", found.this)


def check_drawing(root: Node) -> None:
    """Reject `NEXT VALUE FOR` where it is not plain how many values a statement would draw."""
    if not (draws := nodes_of(root, exp.NextValueFor)):
        return
    for node in draws:
        for number, where in _obstacles(node):
            raise reject(number, f"NEXT VALUE FOR is not allowed {where}", node.this)
    is_listed = isinstance(root, exp.Insert) and isinstance(root.expression, exp.Values)
    for row in root.expression.expressions if is_listed else [root]:
        _check_once(drawn(row), row)


def check_defaults(row: Node, defaulted: Iterable[Column]) -> None:
    """Check the values that a row draws along with the defaults of these columns."""
    implied = [sequence for column in defaulted for sequence in drawn_by_default(column)]
    if implied and (row.args.get("limit") or row.args.get("offset")):
        # Msg 11740 speaks of this, but no page says which statements get it.
        raise not_modelled("a sequence's default for rows chosen by TOP or OFFSET", row)
    _check_once([*drawn(row), *implied], row)


def _check_once(sequences: Iterable[str], place: Node) -> None:
    """A server gives all the uses in a row the same value."""
    if any(count > 1 for count in Counter(sequences).values()):
        raise not_modelled("one sequence used twice in a row", place)


def _obstacles(node: Node) -> Iterator[tuple[int, str]]:
    """Yield the number and the description of each reason against a use, the innermost first."""
    while (parent := node.parent) is not None:
        if isinstance(parent, exp.Case) or call_name(parent) in _CHOICES:
            yield 11741, "in a choice between values"
        elif is_aggregate(parent):
            yield 11725, "in an aggregate"
        elif isinstance(parent, (*_CLAUSES, exp.Fetch, exp.Offset)) or node.arg_key == "on":
            yield 11720, "in this clause"
        elif isinstance(parent, exp.Table | exp.Lateral) and isinstance(node, exp.Anonymous):
            yield 11724, "in the argument of a table function"
        elif isinstance(parent, exp.Merge):
            yield 11742, "in MERGE"
        elif isinstance(parent, exp.SetOperation) or parent.args.get("distinct"):
            yield 11721, "with DISTINCT or a set operator"
        elif isinstance(parent, exp.Subquery | exp.CTE | exp.Exists) or (
            isinstance(parent, exp.Values) and not isinstance(parent.parent, exp.Insert)
        ):
            yield 11719, "in a subquery, a CTE or a derived table"
        elif parent.args.get("limit") or parent.args.get("offset"):
            yield 11739, "with TOP or OFFSET"
        elif parent.args.get("order"):
            yield 11723, "with ORDER BY"
        node = parent
