"""What names mean at each point of a statement, and the rules by which a dialect decides it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import count
from typing import Any, Generic, Protocol

from sqlglot import exp

from sqlparity._core.errors import SqlParityError
from sqlparity._simulator.common.catalog import Catalog, Column, Relation, T
from sqlparity._simulator.common.faults import Fault
from sqlparity._simulator.common.growth import FENCE, HEAVY, Growth
from sqlparity._simulator.common.nodes import Node, only


@dataclass(frozen=True)
class Value(Generic[T]):
    """A PostgreSQL expression that is safe as an operand, and its type in the dialect.

    `literal` is the content of a number or string that is written out.
    """

    sql: str
    type: T
    literal: str | None = None


@dataclass(frozen=True)
class Zoned(Value[T]):
    """An instant `utc` as it is shown in a `zone`, for the few readers that know of zones.

    All others use `sql`, which is not modelled unless the offset is zero.
    """

    utc: str = ""
    zone: str = ""


@dataclass(frozen=True)
class Query(Generic[T]):
    """A PostgreSQL query whose columns are `c1`, `c2` and so on. An unnamed column's name is ''."""

    sql: str
    columns: tuple[Column[T], ...]

    def values(self, prefix: str = "") -> list[Value[T]]:
        """Return the columns as a select over these rows reads them, after a prefix like `q.`."""
        return [Value(prefix + column.sql, column.type) for column in self.columns]

    def limited(self, clauses: str) -> Query[T]:
        """Add a limit or an offset, which also keeps the formulas inside.

        Some weight remains, since a chain that goes on doubling is planned fastest link by link.
        """
        columns = tuple(replace(c, weight=min(c.weight, HEAVY // 2)) for c in self.columns)
        return Query(f"{self.sql} {clauses}", columns)

    def fenced(self) -> Query[T]:
        """Keep the planner from copying the columns' formulas, if any has outgrown the query.

        One that is merely long is left open to an outer `WHERE`, which may guard it from errors.
        """
        heavy = max(HEAVY, len(self.sql))
        return self.limited(FENCE) if any(c.weight > heavy for c in self.columns) else self

    @staticmethod
    def selecting(
        items: Sequence[tuple[str, Value[T]]], rest: str, weigh: Callable[[str], int] = len
    ) -> Query[T]:
        """Select named values, with the clauses in `rest` after them."""
        columns = tuple(
            Column(name, value.type, f"c{n}", weight=weigh(value.sql))
            for n, (name, value) in enumerate(items, 1)
        )
        cells = ", ".join(f"{value.sql} AS c{n}" for n, (_, value) in enumerate(items, 1))
        return Query(f"SELECT {cells} {rest}", columns)


@dataclass(frozen=True)
class Source(Generic[T]):
    """An item of a `FROM`. `key` is its folded name in the dialect, `alias` is PostgreSQL's."""

    key: str
    alias: str
    relation: Relation[T]

    @property
    def sql(self) -> str:
        return f"{self.relation.sql} {self.alias}"

    def value_of(self, column: Column[T]) -> Value[T]:
        sql = f"{self.alias}.{column.sql}"
        if column.is_zoned:
            return Zoned(sql, column.type, None, f"{sql}_utc", f"{sql}_zone")
        return Value(sql, column.type)


class Clause(Enum):
    """The part of a statement that is being read."""

    FROM = "FROM"
    WHERE = "WHERE"
    GROUP_BY = "GROUP BY"
    AGGREGATE = "an aggregate"
    HAVING = "HAVING"
    SELECT = "the select list"
    ORDER_BY = "ORDER BY"
    SET = "SET"
    VALUES = "VALUES"

    @property
    def sees_groups(self) -> bool:
        return self in (Clause.HAVING, Clause.SELECT, Clause.ORDER_BY)


@dataclass
class Context(Generic[T]):
    """What holds throughout one statement. `binds` are found by their folded names.

    `version` is the one that is modelled, as a setting names it: 2022, or 23.
    `computed` has what a select has worked out ahead for nodes such as `ROWNUM`, by their `id`.
    """

    rules: Rules[T]
    catalog: Catalog[T]
    version: int
    binds: dict[str, Value[T]] = field(default_factory=dict)
    computed: dict[int, tuple[Node, Value[T]]] = field(default_factory=dict)
    growth: Growth = field(default_factory=Growth)
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def settle(self, node: Node, value: Value[T]) -> None:
        """Give a node its value. The node is kept too, so that no other can have its `id`."""
        self.computed[id(node)] = node, value

    def settled(self, node: Node) -> Value[T] | None:
        return self.computed[id(node)][1] if id(node) in self.computed else None

    def new_alias(self) -> str:
        return f"t{next(self._numbers)}"


@dataclass(frozen=True)
class GroupKey(Generic[T]):
    """A `GROUP BY` item: what PostgreSQL groups by, and the value that later clauses see."""

    sql: str
    value: Value[T]


@dataclass
class Groups(Generic[T]):
    """The grouped subquery that a select's later clauses read, built up as they ask for things.

    `loose` are the columns that those clauses used outside any key or aggregate.
    """

    alias: str
    keys: dict[Hashable, GroupKey[T]] = field(default_factory=dict)
    key_kinds: set[type[Node]] = field(default_factory=set)
    outputs: dict[str, str] = field(default_factory=dict)
    loose: list[tuple[Node, Clause]] = field(default_factory=list)

    def output(self, sql: str) -> str:
        """Compute `sql` once for each group, and return how later clauses refer to it."""
        name = self.outputs.setdefault(sql, f"g{len(self.outputs) + 1}")
        return f"{self.alias}.{name}"


@dataclass
class Operands:
    """What the expression being read has had translated, each with its node.

    They `are_given` while it is read for the second time.
    """

    found: dict[Hashable, tuple[Node, Any]] = field(default_factory=dict)
    are_given: bool = False


class Scope(Generic[T]):
    """The sources of one `SELECT` or change, inside those of the queries around it."""

    def __init__(self, context: Context[T], parent: Scope[T] | None = None) -> None:
        self.context = context
        self.rules = context.rules
        self.parent = parent
        self.sources: list[Source[T]] = []
        self.common_tables: dict[str, Relation[T]] = {}
        self.clause = Clause.FROM
        self.groups: Groups[T] = Groups(context.new_alias())
        self.operands: Operands | None = None
        self.may_bind_operands = True

    def inner(self) -> Scope[T]:
        return Scope(self.context, self)

    def beside(self) -> Scope[T]:
        """Return a scope that sees what is around this one, but not its sources."""
        return Scope(self.context, self.parent)

    def over_one_row(self, table: Relation[T]) -> Scope[T]:
        """Return a scope for a check, a formula or a key of an index."""
        inner = self.inner()
        inner.sources.append(Source(table.key, table.sql, table))
        return inner

    def add(self, source: Source[T], node: Node) -> None:
        self.rules.check_source(source, node, self)
        self.sources.append(source)
        for column in source.relation.columns:
            if column.weight:
                self.context.growth.weights[f"{source.alias}.{column.sql}"] = column.weight

    def outwards(self) -> Iterator[Scope[T]]:
        scope: Scope[T] | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    @contextmanager
    def reading(self, clause: Clause) -> Iterator[None]:
        before, self.clause = self.clause, clause
        try:
            yield
        finally:
            self.clause = before

    def key_of(self, identifier: Node) -> str:
        """Return the form in which a name is compared."""
        return self.rules.fold(self.rules.spell(identifier))

    def find_relation(self, key: str) -> Relation[T] | None:
        for scope in self.outwards():
            if key in scope.common_tables:
                return scope.common_tables[key]
        return self.context.catalog.get(key)

    def try_column(self, node: exp.Column) -> tuple[Scope[T], Value[T]] | None:
        """Return the scope that a column belongs to, and its value in a row of that scope."""
        only(node, "this", "table")
        key = self.key_of(node.this)
        table = self.key_of(node.args["table"]) if node.table else None
        for scope in self.outwards():
            sources = [source for source in scope.sources if table in (None, source.key)]
            found = [
                source.value_of(column)
                for source in sources
                for column in source.relation.columns
                if self.rules.fold(column.name) == key
            ]
            if len(found) > 1:
                raise self.rules.fault(Fault.AMBIGUOUS_COLUMN, node, node.name)
            if found:
                return scope, found[0]
            if table and sources:
                raise self.rules.fault(Fault.UNKNOWN_COLUMN, node, node.name)
        return None

    def find_column(self, node: exp.Column) -> tuple[Scope[T], Value[T]]:
        """As `try_column`, for a name that must be a column."""
        if found := self.try_column(node):
            return found
        if node.table:
            raise self.rules.fault(Fault.UNKNOWN_QUALIFIER, node, f"{node.table}.{node.name}")
        raise self.rules.fault(Fault.UNKNOWN_COLUMN, node, node.name)


class Rules(Protocol[T]):
    """What the shared translation asks of a dialect: its names, types and limits."""

    def query(self, node: Node, scope: Scope[T]) -> Query[T]:
        """Do what `queries.query` does, for the values and `FROM` items that it calls on."""

    def fault(self, fault: Fault, node: Node, name: str = "") -> SqlParityError:
        """Make the vendor's error for a mistake that concerns `name`."""

    def spell(self, identifier: Node) -> str:
        """Return a name as the vendor stores it."""

    def fold(self, name: str) -> str:
        """Return a stored name in the form in which names are compared."""

    def value(self, node: Node, scope: Scope[T]) -> Value[T] | None:
        """Translate an expression. Return `None` to leave a column or subquery to the caller."""

    def predicate(self, node: Node, scope: Scope[T]) -> str | None:
        """Translate a condition of the dialect's own, such as `LIKE`, or return `None`."""

    def comparable(self, left: Value[T], right: Value[T], node: Node) -> tuple[str, str]:
        """Return operands that PostgreSQL compares as the vendor does in the comparison `node`."""

    def common_type(self, values: Sequence[Value[T]], node: Node) -> T:
        """Return the type of a column of a set operation or of `VALUES`."""

    def column_type(self, value_type: T) -> T:
        """Return the type that a select item has when it is read as a column of a subquery."""

    def convert(self, value: Value[T], target: T, node: Node) -> Value[T]:
        """Convert implicitly."""

    def assign(self, value: Value[T], column: Column[T], node: Node) -> str:
        """Convert a value for storing."""

    def equality_key(self, value: Value[T], node: Node) -> str:
        """Return SQL that is equal for the values that the vendor groups together."""

    def least(self, value: Value[T]) -> str:
        """Return the aggregate that picks one of several values that the vendor holds equal."""

    def sort_item(self, value: Value[T], node: exp.Ordered) -> str:
        """Return an `ORDER BY` item, with its direction and the place of NULL."""

    def check_query(self, node: Node, scope: Scope[T]) -> None:
        """Reject a select or set operation that breaks a rule of the dialect's own."""

    def check_source(self, source: Source[T], node: Node, scope: Scope[T]) -> None:
        """Reject a `FROM` item that breaks a rule, before it joins `scope.sources`."""

    def rows(self, node: exp.Select, scope: Scope[T]) -> str:
        """Add a select's sources to `scope`, and return the clauses that give its rows."""

    def row_limit(self, node: Node, scope: Scope[T]) -> str:
        """Return PostgreSQL's `OFFSET` and `FETCH` clauses for a query, if it needs any."""

    def common_table(self, node: exp.CTE, scope: Scope[T]) -> Query[T] | None:
        """Translate a recursive CTE into a query that stands alone; `None` if it is not one."""

    def table(self, node: Node, scope: Scope[T]) -> Source[T] | tuple[str, Query[T]] | None:
        """Return a `FROM` item of the dialect's own, or its folded name and rows, or `None`."""
