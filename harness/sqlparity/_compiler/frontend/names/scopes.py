"""What a name can mean at one point of a statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from sqlglot import exp

from sqlparity._compiler.annotations import IN_PUBLIC, NAME
from sqlparity._compiler.catalog import Bound, Catalog, ColumnDef, TableDef, ViewDef
from sqlparity._compiler.facts import Facts, facts, has_facts, update_facts, with_facts
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import invalid, location, own_location, placed_at, refusal
from sqlparity._compiler.trees import copy_tree, identifier
from sqlparity._core.applied import FunctionDef
from sqlparity._core.errors import Location, RefusalError, did_you_mean
from sqlparity._core.types import SqlType
from sqlparity._syntax.queries.walks import nodes_of

# Of each column of a query: the name outside, the name inside, and what is known.
Columns = list[tuple[str, str, Facts]]

_SYSTEM_COLUMNS = ("ctid", "xmin", "xmax", "cmin", "cmax", "tableoid")


@dataclass
class Binder:
    """What the scopes of one statement share, and what binding it has found out.

    `calling` are the functions that are being written out, and `calls` counts the calls inside
    the first of them. `written` are the tables that a call could find half written. It
    `is_definition` where a value may hold no query.
    """

    catalog: Catalog
    parameters: Mapping[str, SqlType]
    location: Location
    bind_query: Callable[[exp.Expr, Scope, Sequence[str]], exp.Expr]
    bind_write: Callable[[exp.Expr, Scope, Sequence[str]], exp.Expr]
    aliases: Names = field(default_factory=Names)
    cte_names: Names = field(default_factory=Names)
    limits: list[RefusalError] = field(default_factory=list)
    reads: dict[int, tuple[ColumnDef, Location]] = field(default_factory=dict)
    views: dict[str, ViewDef] = field(default_factory=dict)
    made_inexact: set[str] = field(default_factory=set)
    has_unnamed_subquery: bool = False
    calling: tuple[FunctionDef, ...] = ()
    calls: Iterator[int] = field(default_factory=count)
    written: frozenset[str] = frozenset()
    volatile_reads: dict[str, str] = field(default_factory=dict)
    is_definition: bool = False

    def postgres_only(self, node: exp.Expr, feature: str, instead: str = "") -> None:
        """Note a construct that the other targets must refuse."""
        instead = instead or "do without it, or add a hand-written file for this target"
        self.limits.append(refusal(node, f"{feature} is only supported on PostgreSQL", instead))

    def finish(self, tree: exp.Expr) -> Bound:
        """Wrap up a bound tree."""
        types = self.catalog.postgres_types
        for cast in nodes_of(tree, exp.Cast) if types else ():
            if (name := cast.to.text("kind")) in types:
                self.postgres_only(cast, f"type {name}")
        names = Names([*self.aliases, *self.cte_names])
        found = (tuple(self.limits), tuple(self.reads.values()), tuple(self.views.values()))
        volatile_reads = tuple(self.volatile_reads.items())
        return Bound(tree, self.location, names, *found, volatile_reads=volatile_reads)


@dataclass
class Field:
    """A column that can be named, and the value that the name stands for."""

    name: str
    value: exp.Expr
    definition: ColumnDef | None = None
    # An outer join may leave its row out, and it is NULL only then.
    is_outer: bool = False
    is_required: bool = False

    @classmethod
    def of(cls, name: str, table: str, column: str, known: Facts) -> Field:
        """Make the field for the column `table.column`."""
        value = exp.Column(this=identifier(column), table=identifier(table))
        return cls(name, with_facts(value, known, collation=known.collation.implicit))

    def make_nullable(self) -> None:
        """Account for the rows that an outer join adds."""
        self.is_required |= has_facts(self.value) and not facts(self.value).nullable
        self.is_outer = True
        for node in filter(has_facts, self.value.walk()):
            update_facts(node, nullable=True)


@dataclass
class Item:
    """An item of FROM. `name` is what the source calls it, and `alias` is unique.

    `has_own_name` if it is a table or a view to which the source gives no alias. It
    `is_scalar` if it is a function of one column, which its name then stands for.
    """

    name: str
    alias: str
    fields: list[Field]
    table: TableDef | None = None
    has_own_name: bool = False
    is_scalar: bool = False


@dataclass
class Cte:
    """A CTE's unique name and columns. `columns` is None until they are known."""

    name: str
    columns: Columns | None = None
    is_read: bool = False


@dataclass
class Scope:
    """Items and CTEs of one level. `fields` are what `*` and unqualified names see."""

    binder: Binder
    outer: Scope | None = None
    items: list[Item] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    ctes: dict[str, Cte] = field(default_factory=dict)
    # Where equal subqueries must stay equal once bound, as under GROUP BY: unbound to bound.
    subqueries: dict[exp.Expr, exp.Expr] | None = None
    is_grouped: bool = False

    @property
    def aliases(self) -> set[str]:
        return {item.alias for item in self.items}

    def inner(self, items: Sequence[Item] = (), fields: Sequence[Field] = ()) -> Scope:
        """Open a level inside this one."""
        return Scope(self.binder, self, list(items), list(fields))

    def levels(self) -> Iterator[Scope]:
        """Yield this level and those around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def cte(self, name: str) -> Cte | None:
        return next((level.ctes[name] for level in self.levels() if name in level.ctes), None)

    def item(self, name: str) -> Item | None:
        return next((i for level in self.levels() for i in level.items if i.name == name), None)

    def fields_of(self, column: exp.Column) -> list[Field]:
        """Return the fields of the item that qualifies a column or star."""
        if item := self.item(column.table):
            if IN_PUBLIC.get(column) and not item.has_own_name:
                reason = f"public.{column.table} is hidden by an alias or a query of WITH"
                raise refusal(column, reason, "give each another name")
            return item.fields
        hint = did_you_mean(column.table, (i.name for level in self.levels() for i in level.items))
        raise invalid(column.args["table"], f"no table '{column.table}' is visible here{hint}")

    def find(self, column: exp.Column) -> Field | None:
        """Return the field that a column names."""
        name = column.name
        for fields in self._candidates(column):
            matches = [candidate for candidate in fields if candidate.name == name]
            if len(matches) > 1:
                raise invalid(column, f"column '{name}' is ambiguous; put its table before it")
            if matches:
                return matches[0]
        return None

    def unknown(self, column: exp.Column) -> RefusalError:
        """Make the error for a column that `find` does not find."""
        if column.name in _SYSTEM_COLUMNS:
            reason = f"the system column '{column.name}' is not supported"
            return refusal(column.parts[0], reason, "go by a key or a column of your own")
        if column.name in ("user", "current_role") and not (column.table or column.this.quoted):
            reason = f"{column.name} names a login of the scratch space"
            return refusal(column.parts[0], reason, "pass it as a parameter")
        known = (each.name for fields in self._candidates(column) for each in fields)
        written = ".".join(part.name for part in column.parts)
        hint = did_you_mean(column.name, known)
        return invalid(column.parts[0], f"unknown column '{written}'{hint}")

    def read(self, found: Field, node: exp.Expr) -> exp.Expr:
        """Return the value of a field, which the source names at `node`."""
        value = copy_tree(found.value)
        first = node.parts[0] if isinstance(node, exp.Column) else node
        placed_at(value, own_location(first))
        NAME.set(value, found.name)
        column = found.definition
        if column and id(column) not in self.binder.reads:
            if column.problem:
                raise RefusalError(column.problem.message, location(node))
            self.binder.reads[id(column)] = (column, location(node) or self.binder.location)
        return value

    def _candidates(self, column: exp.Column) -> Iterator[list[Field]]:
        if column.table:
            return iter([self.fields_of(column)])
        return (level.fields for level in self.levels())
