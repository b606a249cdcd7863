"""Keys, references, checks and indexes. Under a unique key, SQL Server holds NULLs equal."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import Relation, storage_name
from sqlparity._simulator.common.nodes import Node, not_modelled
from sqlparity._simulator.common.scopes import Clause
from sqlparity._simulator.tsql.errors import UNIQUE_INDEX_PREFIX, reject
from sqlparity._simulator.tsql.expressions.conditions import equality_key
from sqlparity._simulator.tsql.statements.trees import key_of, tree
from sqlparity._simulator.tsql.types import MAX, Column, Scope, Type, Value
from sqlparity._syntax.statements import CreateIndex, Expression, Name, Reference

Table = Relation[Type]
_FILTER_TESTS = (exp.And, exp.Paren, exp.Is, exp.In)
_FILTER_VALUES = (
    *(exp.Column, exp.Identifier, exp.Null, exp.Neg, exp.Literal, exp.National),
    *(exp.Cast, exp.Convert, exp.DataType, exp.Parameter, exp.Var),
)


def row_expression(written: Expression) -> Node:
    """Return a check, a default or a computed column."""
    node = tree(written)
    if node.find(exp.Query):
        raise reject(1046, "a subquery is not allowed here", node)
    return node


class TableChange:
    """Adds constraints to a table, gathering the PostgreSQL statements that enforce them."""

    def __init__(self, table: Table, scope: Scope) -> None:
        self.table = table
        self.statements: list[str] = []
        self.scope = scope

    def row_scope(self) -> Scope:
        scope = self.scope.over_one_row(self.table)
        scope.clause = Clause.WHERE
        return scope

    def columns(self, names: Sequence[Name], table: Table | None = None) -> list[Column]:
        by_key = {column.name.lower(): column for column in (table or self.table).columns}
        for name in names:
            if key_of(name) not in by_key:
                raise reject(1911, f"the table has no column '{name.text}'", name)
        return [by_key[key_of(name)] for name in names]

    def add_key(self, names: Sequence[Name], *, is_primary: bool) -> None:
        columns = self._key_columns(names)
        key = tuple(column.name for column in columns)
        if is_primary and self.table.primary_key:
            raise reject(8110, "the table has a primary key already", names[0])
        if is_primary and any(column.nullable for column in columns):
            raise reject(8111, "a primary key cannot have a column that allows NULL", names[0])
        self._enforce_unique(columns, "", "")
        self.table = self.table.with_key(key, is_primary=is_primary)

    def add_index(self, index: CreateIndex) -> None:
        name, where = index.name, index.where
        assert name, "T-SQL names every index"
        self.columns(index.included)
        if key_of(name) in self.table.indexes:
            raise reject(1913, f"the table has an index '{name.text}' already", name)
        columns = self._key_columns([k.value for k in index.keys if isinstance(k.value, Name)])
        condition = f" WHERE ({self._filter(where)})" if where else ""
        stored = index_name(self.table, name.text)
        if index.unique:
            self._enforce_unique(columns, f"CONSTRAINT {stored}", condition)
        else:
            keys = ", ".join(f"({_key(column)})" for column in columns)
            self.statements.append(f"CREATE INDEX {stored} ON {self.table.sql} ({keys}){condition}")
        if index.unique and not where:
            self.table = self.table.with_key(tuple(column.name for column in columns))
        self.table = replace(self.table, indexes=(*self.table.indexes, key_of(name)))

    def add_check(self, written: Expression, column: Name | None) -> None:
        """Add a check, which may use only `column` if it is written as part of that."""
        node = row_expression(written)
        test = expressions.predicate(node, self.row_scope())
        used = {name.name.lower() for name in node.find_all(exp.Column)}
        if column and used - {column.text.lower()}:
            raise reject(8141, f"the check of '{column.text}' uses another column", column)
        self.alter(f"ADD CHECK ({test})")

    def add_reference(self, names: Sequence[Name], reference: Reference) -> None:
        name, parent_names = reference.parent, reference.parent_columns
        key = key_of(name)
        parent = self.table if key == self.table.key else self.scope.context.catalog.get(key)
        written = (("DELETE", reference.on_delete), ("UPDATE", reference.on_update))
        actions = "".join(f" ON {on} {do}" for on, do in written if do not in ("", "NO ACTION"))
        if self.table.key.startswith("#"):
            return  # The server skips it with a warning.
        if parent is None or not parent.is_table:
            raise reject(1767, f"there is no table '{name.text}' to refer to", name)
        columns = self.columns(names)
        targets = self._referenced(parent, parent_names, name)
        _check_reference(columns, targets, name)
        if key == self.table.key and actions:
            raise reject(1785, "a table cannot cascade changes to itself", name)
        is_text = any(column.type.is_text for column in columns)
        if is_text and actions not in ("", " ON DELETE CASCADE"):
            raise not_modelled(f"{actions.strip()} on a key of text", name)
        own, theirs = self._key_names(self.table, columns), self._key_names(parent, targets)
        self.statements.append(f"CREATE UNIQUE INDEX ON {parent.sql} ({theirs})")
        self.alter(f"ADD FOREIGN KEY ({own}) REFERENCES {parent.sql} ({theirs}){actions}")
        self.table = replace(self.table, parents=(*self.table.parents, key))

    def _referenced(self, parent: Table, names: Sequence[Name], place: Name) -> list[Column]:
        if not names and not parent.primary_key:
            raise reject(1773, f"'{place.text}' has no primary key to refer to", place)
        by_name = {column.name: column for column in parent.columns}
        targets = self.columns(names, parent) or [by_name[name] for name in parent.primary_key]
        if tuple(column.name for column in targets) not in parent.unique_keys:
            raise reject(1776, f"'{place.text}' has no key on these columns", place)
        return targets

    def _key_names(self, table: Table, columns: Sequence[Column]) -> str:
        """A foreign key needs plain columns, so text gets a hidden one that holds its key."""
        for column in columns:
            if column.type.is_text:
                self.statements.append(
                    f"ALTER TABLE {table.sql} ADD COLUMN IF NOT EXISTS key{column.sql} bpchar "
                    f"GENERATED ALWAYS AS ({_key(column)}) STORED"
                )
        return ", ".join(f"key{c.sql}" if c.type.is_text else c.sql for c in columns)

    def _key_columns(self, names: Sequence[Name]) -> list[Column]:
        columns = self.columns(names)
        for name, column in zip(names, columns, strict=True):
            if column.type.size == MAX:
                raise reject(1919, f"'{column.name}' is of a MAX type, so it cannot be a key", name)
        if len(set(columns)) < len(columns):
            raise reject(1909, "a key names one column twice", names[0])
        return columns

    def _enforce_unique(self, columns: Sequence[Column], name: str, condition: str) -> None:
        """Being deferrable, the constraint is checked when a statement ends, not row by row."""
        if not condition and not any(column.nullable or column.type.is_text for column in columns):
            self.alter(f"ADD {name} UNIQUE ({', '.join(c.sql for c in columns)}) DEFERRABLE")
            return
        keys = (f"ARRAY[{_key(c)}]" if c.nullable else _key(c) for c in columns)
        parts = ", ".join(f"({key}) WITH =" for key in keys)
        self.alter(f"ADD {name} EXCLUDE ({parts}){condition} DEFERRABLE")

    def _filter(self, written: Expression) -> str:
        node = row_expression(written)
        for part in node.walk():
            is_not_null = isinstance(part, exp.Not) and isinstance(part.this, exp.Is)
            is_simple = isinstance(part, _FILTER_TESTS) or type(part) in expressions.COMPARISONS
            if not (is_simple or isinstance(part, _FILTER_VALUES) or is_not_null):
                raise reject(156, "incorrect syntax: an index's filter is simple comparisons", part)
            is_test = isinstance(part, exp.Predicate)
            if is_test and list(part.find_all(exp.Column)) != [part.this]:
                raise reject(10735, "an index's filter compares columns with constants", part)
        return expressions.predicate(node, self.row_scope())

    def alter(self, action: str) -> None:
        self.statements.append(f"ALTER TABLE {self.table.sql} {action}")


def index_name(table: Table, name: str) -> str:
    """Return PostgreSQL's name for an index, by which an error is known to come from one."""
    return UNIQUE_INDEX_PREFIX + storage_name(f"{table.key} {name.lower()}")


def _key(column: Column) -> str:
    return equality_key(Value(column.sql, column.type), exp.Null())


def _check_reference(columns: Sequence[Column], targets: Sequence[Column], place: Name) -> None:
    if len(columns) != len(targets):
        raise reject(8139, "a foreign key and its parent differ in their number of columns", place)
    for column, target in zip(columns, targets, strict=True):
        problem = f"'{column.name}' and '{target.name}' differ in"
        if column.type.name != target.type.name:
            raise reject(1778, f"{problem} type", place)
        if (column.type.size, column.type.scale) != (target.type.size, target.type.scale):
            raise reject(1753, f"{problem} length or scale", place)
        if column.type.collation != target.type.collation:
            raise reject(1757, f"{problem} collation", place)
