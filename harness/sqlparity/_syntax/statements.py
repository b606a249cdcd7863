"""The trees of statements, for every dialect. They say what was written, not what it means.

A new kind of statement is a `Statement` here, and a method of each parser that has it. Until then
it is `Unparsed`, which whoever reads the tree must refuse or pass over.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, dataclass_transform

from sqlglot import exp

from sqlparity._core.errors import Location


class Span(NamedTuple):
    """A stretch of the statement's text, from `start` up to `end`, and where it begins."""

    start: int
    end: int
    place: Location


@dataclass_transform(frozen_default=True)
class _Record:
    """Makes each subclass a dataclass that is equal only to itself, and that only mypy freezes.

    The methods for the rest would be generated at every start, which is slow.
    """

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


class Node(_Record):
    span: Span

    @property
    def place(self) -> Location:
        return self.span.place


class Statement(Node):
    """What a script or a block is a list of."""


class Name(Node):
    """A name in the case in which it is written. `owner` is what stands before its dot."""

    text: str
    quoted: bool = False
    owner: Name | None = None


class Expression(Node):
    """A query, a write, a value or a type, as sqlglot's nodes. `read` may parse, and so raise.

    It has its `text` in a dialect whose catalog keeps that.
    """

    read: Callable[[], exp.Expr]
    text: str = ""


class Unparsed(Statement):
    """A statement or clause that is known only by its `words`, and by the name or number in it."""

    words: str
    value: Name | int | None = None

    def starts(self, *phrases: str) -> str:
        """Return the first of the phrases that it starts with, or nothing."""
        return next((each for each in phrases if f"{self.words} ".startswith(f"{each} ")), "")


class Nullability(Node):
    allows_null: bool
    name: Name | None = None


class Default(Node):
    value: Expression
    replaces_null: bool = False


class Collation(Node):
    name: Name


class Identity(Node):
    """`options` are those of its sequence."""

    options: tuple[Unparsed, ...] = ()
    always: bool = False
    replaces_null: bool = False


class Generated(Node):
    value: Expression
    stored: bool = False


class Key(Node):
    """A constraint that follows a column has no `columns`. `clauses` say how its index is kept.

    A constraint's `states` are the phrases after it, such as DEFERRABLE and NOT VALID.
    """

    name: Name | None
    primary: bool
    columns: tuple[Name, ...] = ()
    nulls_distinct: bool = True
    clauses: tuple[Unparsed, ...] = ()
    states: tuple[Unparsed, ...] = ()


class Check(Node):
    name: Name | None
    condition: Expression
    states: tuple[Unparsed, ...] = ()


class Reference(Node):
    """A foreign key. An action is its words, or nothing if none is written."""

    name: Name | None
    columns: tuple[Name, ...]
    parent: Name
    parent_columns: tuple[Name, ...] = ()
    on_delete: str = ""
    on_update: str = ""
    matches_fully: bool = False
    states: tuple[Unparsed, ...] = ()


class Required(Node):
    """NOT NULL, as a constraint of the table."""

    name: Name | None
    column: Name
    states: tuple[Unparsed, ...] = ()


class Exclusion(Node):
    """EXCLUDE, or a key or a reference over periods.

    It has `columns` if it does no more than compare them with `=` or `&&`.
    """

    name: Name | None
    method: Name | None = None
    columns: tuple[Name, ...] = ()


Constraint = Key | Check | Reference
ColumnOption = Nullability | Default | Collation | Identity | Generated | Constraint | Unparsed


class Column(Node):
    """A column has no type where a query or a formula decides that."""

    name: Name
    type: Expression | None
    options: tuple[ColumnOption, ...] = ()


TableElement = Column | Constraint | Required | Exclusion | Unparsed


class CreateTable(Statement):
    """`clauses` are what stands between the elements and the query."""

    name: Name
    elements: tuple[TableElement, ...]
    temporary: bool = False
    if_absent: bool = False
    clauses: tuple[Unparsed, ...] = ()
    query: Expression | None = None
    with_data: bool = True


class AlterColumn(Node):
    name: Name
    change: ColumnOption


class DropPart(Node):
    """`kind` is CONSTRAINT or COLUMN."""

    kind: str
    name: Name
    if_present: bool = False
    cascades: bool = False


Change = TableElement | AlterColumn | DropPart


class Alter(Statement):
    """`kind` is a word such as TABLE. A change that is an element of a table adds it."""

    kind: str
    name: Name
    changes: tuple[Change, ...]
    if_present: bool = False


class IndexKey(Node):
    value: Name | Expression
    descending: bool = False
    collation: Collation | None = None


class CreateIndex(Statement):
    """`clauses` say how it is built and kept."""

    name: Name | None
    table: Name
    keys: tuple[IndexKey, ...]
    unique: bool = False
    if_absent: bool = False
    method: Name | None = None
    included: tuple[Name, ...] = ()
    nulls_distinct: bool = True
    where: Expression | None = None
    clauses: tuple[Unparsed, ...] = ()


class CreateView(Statement):
    name: Name
    columns: tuple[Name, ...]
    query: Expression
    temporary: bool = False
    replaces: bool = False
    clauses: tuple[Unparsed, ...] = ()


class CreateSequence(Statement):
    name: Name
    options: tuple[Unparsed, ...] = ()
    type: Expression | None = None


class CreateDomain(Statement):
    name: Name
    type: Expression
    options: tuple[ColumnOption, ...] = ()


class CreateEnum(Statement):
    name: Name
    labels: tuple[Expression, ...]


class CreateCollation(Statement):
    """`options` are names and values, in lower case and without quotes."""

    name: Name
    if_absent: bool
    options: tuple[tuple[str, str], ...]


class CreateTrigger(Statement):
    """`kind` is TRIGGER or RULE, and `events` are verbs such as INSERT."""

    kind: str
    table: Name
    events: frozenset[str]


class Drop(Statement):
    """`table` is that of an index, where the dialect names it. `clauses` say how it is done."""

    kind: str
    names: tuple[Name, ...]
    if_present: bool = False
    cascades: bool = False
    table: Name | None = None
    clauses: tuple[Unparsed, ...] = ()


class Truncate(Statement):
    names: tuple[Name, ...]
    restarts_identity: bool = False
    cascades: bool = False
    says_only: bool = False


class QueryOrWrite(Statement):
    """`verb` is its first word."""

    verb: str
    body: Expression


class Variable(Node):
    name: Name
    type: Expression
    value: Expression | None = None


class Declare(Statement):
    variables: tuple[Variable | Unparsed, ...]


class Assign(Statement):
    name: Name
    value: Expression


class Handler(Node):
    """It handles every error if it names none."""

    errors: tuple[Name, ...]
    body: tuple[Statement, ...]


class Block(Statement):
    """`declarations` are those that end with the block.

    The vendor leaves the text's first few lines `uncounted` when it numbers those of a unit.
    """

    body: tuple[Statement, ...]
    declarations: tuple[Node, ...] = ()
    handlers: tuple[Handler, ...] = ()
    uncounted: int = 0


class If(Statement):
    condition: Expression
    body: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


class While(Statement):
    condition: Expression
    body: tuple[Statement, ...]
