"""What is known of each value of a bound tree."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation, Node
from sqlparity._compiler.collations import DEFAULT, Collation
from sqlparity._core.types import LONGEST_SHORT, SHORT_CHARACTERS, Kind, SqlType

UNKNOWN = SqlType(Kind.UNKNOWN)


@dataclass(frozen=True)
class Digits:
    """The room an exact number takes. `fixed` if PostgreSQL always prints `scale` decimals."""

    whole: int
    scale: int
    fixed: bool = True


@dataclass(frozen=True)
class Facts:
    """A value as PostgreSQL sees it.

    `columns` (table, column) and `parameters` are where it comes from, through any subquery.
    `volatile` is true if evaluating the expression again may give another value.

    A computed numeric has `digits`, or is `floating` if no fixed scale can hold it. Computed text
    has at most `longest` characters, and `may_be_empty` or `may_end_in_space` even if no stored
    text does.
    `labels` are those of its enum type, in their order.
    `size` is what its operands show it to reach, in bytes of text or in hexadecimal digits.
    """

    type: SqlType
    nullable: bool = True
    inexact: bool = False
    volatile: bool = False
    columns: frozenset[tuple[str, str]] = frozenset()
    parameters: frozenset[str] = frozenset()
    digits: Digits | None = None
    floating: bool = False
    longest: int | None = None
    may_be_empty: bool = False
    may_end_in_space: bool = False
    labels: tuple[str, ...] = ()
    size: int = 0
    collation: Collation = DEFAULT

    def __post_init__(self) -> None:
        if self.type.is_long:
            # To PostgreSQL it is the same type as a short one.
            object.__setattr__(self, "type", replace(self.type, is_long=False))
            object.__setattr__(self, "size", LONGEST_SHORT + 1)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @property
    def reached_size(self) -> int:
        is_cut = self.longest is not None and self.longest <= SHORT_CHARACTERS
        return min(self.size, 4 * (self.longest or 0)) if is_cut else self.size

    @property
    def is_long(self) -> bool:
        return self.reached_size > LONGEST_SHORT and self.type.may_be_long and not self.labels


FACTS = Annotation[Facts]("facts")
# On a VALUES list, for each of its columns.
COLUMN_FACTS = Annotation[tuple[Facts, ...]]("column_facts")

# Only a value that has been typed has facts.
has_facts = FACTS.is_on
facts = FACTS.of


def type_of(node: exp.Expr) -> SqlType:
    """Return a value's PostgreSQL type."""
    return facts(node).type


def is_opaque(sql_type: SqlType) -> bool:
    """Tell whether we know nothing of a type's operators, functions and casts."""
    return sql_type.kind in (Kind.UNKNOWN, Kind.BIT) or sql_type.is_carried


def is_nullable(node: exp.Expr) -> bool:
    """Tell whether a value may be NULL."""
    return facts(node).nullable


def with_facts(node: Node, known: Facts, **changes: Any) -> Node:
    """Attach `known`, with any changes, and return the node."""
    FACTS.set(node, replace(known, **changes) if changes else known)
    return node


def with_facts_of(node: Node, value: exp.Expr, **changes: Any) -> Node:
    """Give a node the facts of a value, with any changes."""
    return with_facts(node, facts(value), **changes)


def with_any_facts_of(node: Node, value: exp.Expr, **changes: Any) -> Node:
    """Do the same for a value that may have none, such as a lowered one."""
    return with_facts_of(node, value, **changes) if has_facts(value) else node


def update_facts(node: Node, **changes: Any) -> Node:
    """Change some of a value's facts, and return it."""
    return with_facts_of(node, node, **changes)


def narrowed(held: SqlType, labels: tuple[str, ...]) -> SqlType:
    """Return the text that is just wide enough for an enum's labels; with none, the type itself."""
    return replace(held, length=max(1, *map(len, labels)), labels=labels) if labels else held


def labels_of(values: Iterable[exp.Expr | None]) -> tuple[str, ...]:
    """Return the labels of the first value that is of an enum type, if any is."""
    return next((facts(v).labels for v in values if v and has_facts(v) and facts(v).labels), ())
