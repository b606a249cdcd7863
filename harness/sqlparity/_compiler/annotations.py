"""What phases note on the nodes of a tree. It lives in `node.meta`, so copies keep it."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from sqlglot import exp

Node = TypeVar("Node", bound=exp.Expr)
T = TypeVar("T")


class Annotation(Generic[T]):
    """One thing that a phase notes on nodes for a later one. Copies share it, so it is immutable.

    Those that cross phases are declared below, or beside the type that they hold; the rest beside
    the rules that use them.
    """

    def __init__(self, key: str) -> None:
        self.key = key

    def get(self, node: exp.Expr) -> T | None:
        """Return what is noted on the node, if anything."""
        value: T | None = node.meta_get(self.key)
        return value

    def of(self, node: exp.Expr) -> T:
        """Return what must have been noted on the node."""
        value: T = node.meta[self.key]
        return value

    def is_on(self, node: exp.Expr) -> bool:
        """Tell whether anything is noted on the node."""
        return node.meta_get(self.key) is not None

    def among(self, nodes: Iterable[exp.Expr]) -> list[T]:
        """List what is noted on each of the nodes that has anything."""
        return [it for node in nodes if (it := node.meta_get(self.key)) is not None]

    def take(self, node: exp.Expr) -> T:
        """Return what must have been noted on the node, and remove it."""
        value: T = node.meta.pop(self.key)
        return value

    def set(self, node: exp.Expr, value: T) -> None:
        """Note a value on the node."""
        node.meta[self.key] = value


# What PostgreSQL calls an output column, a column that is read, or a user's type.
NAME = Annotation[str]("name")
# On the name of an enum type.
ENUM_LABELS = Annotation[tuple[str, ...]]("enum_labels")
# On a call that is itself volatile, whatever its arguments.
VOLATILE = Annotation[bool]("volatile")
# On a call of an aggregate that the schema defines.
OWN_AGGREGATE = Annotation[bool]("own_aggregate")
# A column that binding has added to GROUP BY, because the primary key there decides it.
IMPLIED_KEY = Annotation[bool]("implied_key")
# On a value of a citext column, with the name of that.
CASELESS = Annotation[str]("caseless")
# On an item of FROM that names a CTE.
READS_CTE = Annotation[bool]("reads_cte")
# On a table that was written with `public.`, and on a column whose table was.
IN_PUBLIC = Annotation[bool]("in_public")
# On ON CONFLICT: the aliases of the row in the table, and of `excluded`.
EXISTING_ROW = Annotation[str]("existing_row")
PROPOSED_ROW = Annotation[str]("proposed_row")
# On ON CONFLICT too: what names its index in the source, as PostgreSQL would read it.
CONFLICT_TARGET = Annotation[str]("conflict_target")
# On a comparison of those two rows that is a part of a key.
KEY_TEST = Annotation[bool]("key_test")
# On an item of DO UPDATE's SET that gives a key the value which it has.
KEEPS_VALUE = Annotation[bool]("keeps_value")
# On RETURNING: the alias of the row that was written.
WRITTEN_ROW = Annotation[str]("written_row")
# On an identifier: the name under which a port stores it, or that it is printed as it stands,
# as a variable of a block is too.
STORED_NAME = Annotation[str]("stored_name")
VERBATIM = Annotation[bool]("verbatim")
# On a vendor's words among the arguments of a call. No comma is printed before or after them.
CLAUSE_WORDS = Annotation[bool]("clause_words")
# On a helper subquery whose FROM holds operands of the query around it.
BORROWS = Annotation[bool]("borrows_aggregates")
# On a sort key that is never NULL, or that a rule has added only to number rows.
ANY_NULL_ORDER = Annotation[bool]("any_null_order")


def is_annotated(node: exp.Expr) -> bool:
    """Tell whether anything is noted on the node."""
    return bool(node.meta)


def copy_annotations(source: exp.Expr, node: exp.Expr, *, overwrite: bool = True) -> None:
    """Note on `node` all that is noted on `source`, its place included."""
    if noted := source.meta:
        node.meta.update(noted if overwrite else noted | node.meta)
