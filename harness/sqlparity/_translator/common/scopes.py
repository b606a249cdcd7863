"""The names that a part of a statement can see, and the way in to translating that part."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._core.errors import did_you_mean
from sqlparity._core.scripts import Parameter, Statement, placeholder
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.queries.expressions import is_star
from sqlparity._translator.common.catalog import Column, Relation
from sqlparity._translator.common.comments import remark
from sqlparity._translator.common.context import Context
from sqlparity._translator.common.forms import Query, read
from sqlparity._translator.common.names import SYSTEM_COLUMNS, port_name
from sqlparity._translator.common.nodes import bare
from sqlparity._translator.common.text import Sql
from sqlparity._translator.common.values import UNTYPED, SourceType, Value


@dataclass(frozen=True)
class Source:
    """An item of FROM: what the source calls it, its alias in PostgreSQL, and its whole `text`.

    Columns that USING has `merged` are found only with a qualifier, and belong to a source with no
    name, whose values are used as they are.
    """

    name: str
    port: str
    columns: tuple[Column, ...]
    text: str = ""
    relation: Relation | None = None
    merged: frozenset[str] = frozenset()

    def optional(self) -> Source:
        """Return it as the side of an outer join that may be missing."""
        columns = (replace(it, value=replace(it.value, nullable=True)) for it in self.columns)
        return replace(self, columns=tuple(columns))

    def unnamed(self) -> Source:
        """Return it as one that PostgreSQL can see, but to which no name of the source leads."""
        return replace(self, name="", columns=tuple(replace(it, name="") for it in self.columns))


@dataclass
class Scope:
    """One level of a query. `tables` are its common tables, and `grouped` its GROUP BY's keys."""

    context: Context
    rules: Rules
    outer: Scope | None = None
    sources: list[Source] = field(default_factory=list)
    tables: dict[str, Relation] = field(default_factory=dict)
    grouped: dict[Hashable, Value] = field(default_factory=dict)

    def value(self, node: exp.Expr) -> Value:
        node = bare(node)
        with self.context.within(node):
            known = self.known(node) or self.rules.clauses.value(node, self)
            return self.context.bounded(known or self.rules.values.value(node, self), node)

    def condition(self, node: exp.Expr) -> Value:
        node = bare(node)
        with self.context.within(node):
            result: Value = node.meta_get("value") or self.rules.values.condition(node, self)
        return replace(self.context.bounded(result, node), remark=remark(node) or result.remark)

    def query(self, node: exp.Expr) -> Query:
        """Translate a query that can see this scope."""
        with self.context.within(node):
            return self.rules.clauses.query(node, self)

    def inner(self, *sources: Source) -> Scope:
        return Scope(self.context, self.rules, self, list(sources))

    def levels(self) -> Iterator[Scope]:
        """Yield this scope and those around it, nearest first."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def alias(self, name: str) -> str:
        """Return the port of an alias, which hides none that the source's does not."""
        key = self.context.dialect.key
        outer = (it for level in self.levels() for it in level.sources if key(it.name) != key(name))
        return port_name(name, {each.port for each in (*outer, *self.sources)})

    def table_port(self, name: str) -> str:
        """Return the port of a new table, which hides none that the source may still read."""
        stored = (it for it in self.context.catalog.relations.values() if not it.port_schema)
        common = (it for level in self.levels() for it in level.tables.values())
        return port_name(name, {each.port for each in (*stored, *common)})

    def column(self, node: exp.Column) -> Value:
        """Return the value of a column, with a qualifier if the source or PostgreSQL needs one."""
        self.context.only(node, "this", "table", "db", "catalog")
        return self.used(*self.resolve(node), node, qualified=bool(node.table))

    def used(self, source: Source, column: Column, node: exp.Expr, *, qualified: bool) -> Value:
        """Read a column that the source reads at a node, unless that column is refused."""
        if column.refusal:
            raise self.context.refuse_after(column.refusal, node, f"the column '{column.name}'")
        value = self.read(source, column, qualified=qualified)
        for level in self.levels():
            if key := level.grouped.get((id(source), id(column))):
                if level is not self and key.ignores_case != value.ignores_case:
                    reason = "a subquery reads a key of GROUP BY that needs a collation"
                    raise self.context.refuse(node, reason, "group in a derived table first")
                return key if level is self else replace(value, nullable=key.nullable)
        return value

    def read(self, source: Source, column: Column, *, qualified: bool = False) -> Value:
        if not source.port:
            return column.value
        is_bare = not qualified and self._is_found_bare(source, column)
        return read(column, "" if is_bare else source.port)

    def resolve(self, node: exp.Column) -> tuple[Source, Column]:
        if found := self.find(node):
            return found
        sources = [source for level in self.levels() for source in level.named(node)]
        if node.table and not sources:
            raise self.context.invalid(node, f"no table here is called '{node.table}'")
        hint = did_you_mean(node.name, (it.name for source in sources for it in source.columns))
        raise self.context.invalid(node, f"there is no column '{node.name}'{hint}")

    def find(self, node: exp.Column) -> tuple[Source, Column] | None:
        """Return what a name refers to, if anything. It is an error if it is ambiguous."""
        dialect = self.context.dialect
        wanted = dialect.key(dialect.name(node.this))
        for level in self.levels():
            found = [
                (source, column)
                for source in level.named(node)
                for column in source.columns
                if dialect.key(column.name) == wanted
                and (node.table or column.name not in source.merged)
            ]
            if len(found) > 1:
                raise self.context.invalid(node, f"the column '{node.name}' is ambiguous")
            if found:
                return found[0]
        return None

    def named(self, node: exp.Column) -> list[Source]:
        """Return the sources of this level that a column's qualifier allows."""
        if not node.table:
            return self.sources
        key, dialect = self.context.key, self.context.dialect
        schema, name = (dialect.name(node.args.get(part)) for part in ("db", "table"))
        return [
            each
            for each in self.sources
            if key(each.relation.schema if each.relation and schema else "", each.name)
            == key(schema, name)
        ]

    def known(self, node: exp.Expr) -> Value | None:
        """Return an embedded value, or a key of GROUP BY, which PostgreSQL must recognise."""
        found: Value | None = node.meta_get("value")
        if found or not self.grouped:
            return found
        return self.grouped.get(fingerprint(node, self))

    def _is_found_bare(self, source: Source, column: Column) -> bool:
        if column.port in SYSTEM_COLUMNS:
            return False
        for level in self.levels():
            # A hand-written table may have columns of which the source knows nothing.
            rivals = [
                each
                for each in level.sources
                if any(it.port == column.port for it in each.columns)
                or (each.relation and not each.relation.is_whole)
            ]
            if rivals:
                return len(rivals) == 1 and rivals[0] is source
        return False


class ValueRules(ABC):
    """A dialect's types, operators and functions. `node` is always the place to blame."""

    # Those of COUNT, of RANK and of CUME_DIST.
    count_type = SourceType("int")
    rank_type = SourceType("bigint")
    fraction_type = SourceType("float")

    @abstractmethod
    def value(self, node: exp.Expr, scope: Scope) -> Value:
        """Translate a value."""

    @abstractmethod
    def condition(self, node: exp.Expr, scope: Scope) -> Value:
        """Translate a condition."""

    @abstractmethod
    def declared(self, written: exp.Expr, collation: str, context: Context) -> Value:
        """Return the facts of a column that has this type, and this COLLATE if there is one."""

    @abstractmethod
    def limits(self, column: Value) -> Sql | None:
        """Return the check that keeps a column within the narrower range of its source's type."""

    def parameter(self, parameter: Parameter, context: Context) -> Value:
        """Give a parameter the type with which it reaches the source."""
        return Value(placeholder(parameter.name), type=UNTYPED, held=parameter.type)

    @abstractmethod
    def unified(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        """Convert the values of a CASE, or a column of a set operation, to their common type."""

    @abstractmethod
    def comparable(self, values: Sequence[Value], node: exp.Expr, scope: Scope) -> list[Value]:
        """Make values such that PostgreSQL compares the first with each other as the source."""

    def widened(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Give a column of a recursion a type that holds the values of every round."""
        return value

    def settled(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Fix the type of a subquery's output. PostgreSQL makes text of a bare NULL or string."""
        return value

    @abstractmethod
    def assigned(self, value: Value, column: Column, node: exp.Expr, scope: Scope) -> Value:
        """Convert a value as storing it in a column does."""

    def sort_key(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """Return what sorts in PostgreSQL as the value does in the source."""
        return value

    def group_key(self, value: Value, node: exp.Expr, scope: Scope) -> Value:
        """The same for GROUP BY, PARTITION BY, DISTINCT and UNION. It must look as it did."""
        return value


class ClauseRules(ABC):
    """A dialect's own clauses and statements."""

    @abstractmethod
    def query(self, node: exp.Expr, scope: Scope) -> Query:
        """Translate a query with its WITH; `scope` is the one around it."""

    @abstractmethod
    def select(self, node: exp.Select, scope: Scope) -> Query:
        """Translate one SELECT with its ORDER BY; `scope` has its common tables."""

    @abstractmethod
    def source(self, node: exp.Expr, scope: Scope) -> Source:
        """Translate an item of FROM; `scope` has the items before it."""

    def value(self, node: exp.Expr, scope: Scope) -> Value | None:
        """Translate a value that belongs to a clause, such as ROWNUM. It is asked first."""
        return None

    @abstractmethod
    def limited(self, query: Query, node: exp.Expr, scope: Scope) -> Query:
        """Add the TOP, OFFSET or FETCH of a node to its sorted query."""

    @abstractmethod
    def script(
        self, calls: Sequence[tuple[Call, Sequence[tree.Statement]]], scope: Scope
    ) -> list[Statement]:
        """Translate a query's script."""


@dataclass(frozen=True)
class Rules:
    """How a dialect's parts are translated. Rules and scopes call each other down a tree."""

    values: ValueRules
    clauses: ClauseRules


def fingerprint(node: object, scope: Scope) -> Hashable:
    """Return what two expressions share if they differ only in spelling."""
    if isinstance(node, list):
        return tuple(fingerprint(each, scope) for each in node)
    if not isinstance(node, exp.Expr):
        return str(node)
    node = bare(node)
    if isinstance(node, exp.Query):
        return id(node)
    if isinstance(node, exp.Column) and not is_star(node) and (found := scope.find(node)):
        return id(found[0]), id(found[1])
    if isinstance(node, exp.Literal | exp.National) or node.meta_get("value"):
        return node.key, node.name, node.is_string
    parts = (
        (name, part.upper() if isinstance(part, str) else fingerprint(part, scope))
        for name, part in node.args.items()
        if part
    )
    return node.key, *parts


def embedded(value: Value) -> exp.Expr:
    """Make a node that stands for a finished value or condition, for a rewritten source tree."""
    node = exp.Var(this=value.text)
    node.meta["value"] = value
    return node
