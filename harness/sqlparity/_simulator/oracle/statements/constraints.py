"""Constraints and indexes (sqlrf/constraint.html, sqlrf/CREATE-INDEX.html)."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._simulator.common import expressions
from sqlparity._simulator.common.catalog import storage_name
from sqlparity._simulator.common.nodes import Node, call_name, not_modelled, unwrapped
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.functions.dates import CLOCKS
from sqlparity._simulator.oracle.queries.pseudocolumns import pseudocolumn
from sqlparity._simulator.oracle.statements.storage import Action, Column, Table
from sqlparity._simulator.oracle.statements.trees import own, tree
from sqlparity._simulator.oracle.statements.writes import columns_to_write
from sqlparity._simulator.oracle.types import Kind, Scope, Type, Value, conversions
from sqlparity._syntax.statements import Check, Constraint, Key, Nullability, Reference

# A constraint, and the column whose definition it is part of, if any.
Placed = tuple[Constraint | Nullability, tuple[exp.Identifier, ...]]


class TableChange:
    """A table as it is being built or altered, and the PostgreSQL statements that do it."""

    def __init__(self, table: Table, scope: Scope) -> None:
        self.table, self.scope, self.catalog = table, scope, scope.context.catalog
        self.statements: list[str] = []

    def finished(self) -> Action:
        catalog = self.catalog.with_relation(self.table)
        return Action("; ".join(self.statements) or "SELECT", catalog)

    def constrain(self, constraints: Sequence[Placed]) -> None:
        """Add constraints, foreign keys last since they may refer to the table's own keys."""
        for constraint, column in sorted(constraints, key=lambda c: isinstance(c[0], Reference)):
            if constraint.name:
                self._name_constraint(own(constraint.name))
            listed = constraint.columns if isinstance(constraint, Key | Reference) else ()
            names = column or tuple(map(own, listed))
            columns = self._columns(self.table, names)
            match constraint:
                case Nullability(allows_null=False):
                    self._forbid_nulls(columns)
                case Key():
                    if constraint.primary:
                        self._forbid_nulls(columns)
                    self._add_key(columns, names[0], is_primary=constraint.primary)
                case Check():
                    self._add_check(tree(constraint.condition), columns)
                case Reference():
                    self._add_foreign_key(constraint, columns)

    def add_index(self, name: str, keys: Sequence[Value], is_unique: bool, node: Node) -> None:
        """Index the table on columns, or on expressions that `row_value` has translated."""
        listed = tuple(key.sql for key in keys)
        if any(key.type.kind is Kind.CLOB for key in keys):
            raise ora(2329, node)
        if listed in (existing for _, existing in self.table.indexed):
            raise ora(1408, node)
        self.table = replace(self.table, indexed=(*self.table.indexed, (name, listed)))
        label = index_label(self.table, listed)
        plain = {column.sql: column for column in self.table.columns}
        never_null = all(sql in plain and not plain[sql].nullable for sql in listed)
        is_simple = all(sql in plain for sql in listed) and (never_null or len(listed) == 1)
        # Oracle checks keys once the statement is over, as PostgreSQL does if they are deferrable.
        if is_unique and is_simple:
            self.alter(f"ADD CONSTRAINT {label} UNIQUE ({', '.join(listed)}) DEFERRABLE")
            return
        parts = ", ".join(f"({sql})" for sql in listed)
        self.statements.append(f"CREATE INDEX {label}_i ON {self.table.sql} ({parts})")
        if is_unique:
            # Keys clash if they agree, NULLs included, unless they are NULL throughout.
            same = ", ".join(f"(ARRAY[{sql}]) WITH =" for sql in listed)
            present = " OR ".join(f"{sql} IS NOT NULL" for sql in listed)
            self.alter(f"ADD CONSTRAINT {label} EXCLUDE ({same}) WHERE ({present}) DEFERRABLE")

    def row_value(self, node: Node, stored_as: Type | None = None) -> Value:
        """Translate an expression over one row, for an index or a virtual column."""
        _check_deterministic(node)
        value = expressions.value(node, self.scope.over_one_row(self.table))
        if stored_as:
            value = Value(conversions.stored(value, stored_as, node), stored_as)
        elif isinstance(unwrapped(node), exp.Column):
            return Value(value.sql.partition(".")[2], value.type)
        return self._row_function(value)

    def _row_function(self, value: Value) -> Value:
        """Wrap an expression over one row in a function that PostgreSQL takes to be immutable."""
        columns = [c for c in self.table.columns if f"{self.table.sql}.{c.sql}" in value.sql]
        kinds = ", ".join(column.type.postgres for column in columns)
        cells = ", ".join(f"${n} AS {column.sql}" for n, column in enumerate(columns, 1))
        body = f"SELECT {value.sql} FROM (SELECT {cells}) {self.table.sql}"
        name = storage_name(f"row {kinds} {body}")
        self.statements.append(
            f"CREATE OR REPLACE FUNCTION {name}({kinds}) RETURNS {value.type.postgres} "
            f"LANGUAGE sql IMMUTABLE RETURN ({body})"
        )
        return Value(f"{name}({', '.join(column.sql for column in columns)})", value.type)

    def alter(self, change: str) -> None:
        self.statements.append(f"ALTER TABLE {self.table.sql} {change}")

    def _columns(self, table: Table, names: Sequence[exp.Identifier]) -> list[Column]:
        return columns_to_write(table, names, self.scope) if names else []

    def _name_constraint(self, name: exp.Identifier) -> None:
        key = self.scope.key_of(name)
        tables = [t for t in (*self.catalog.relations, self.table) if isinstance(t, Table)]
        if any(key in table.constraints for table in tables):
            raise ora(2264, name, key)
        self.table = replace(self.table, constraints=(*self.table.constraints, key))

    def _forbid_nulls(self, columns: Sequence[Column]) -> None:
        names = [column.sql for column in columns]
        self.alter(", ".join(f"ALTER {name} SET NOT NULL" for name in names))
        marked = [replace(c, nullable=False) if c.sql in names else c for c in self.table.columns]
        self.table = replace(self.table, columns=tuple(marked))

    def _add_key(self, columns: list[Column], node: Node, *, is_primary: bool) -> None:
        names = tuple(column.name for column in columns)
        if is_primary and self.table.primary_key:
            raise ora(2260, node)
        if names in self.table.unique_keys:
            raise ora(2261, node)
        keys = [Value(column.sql, column.type) for column in columns]
        if tuple(key.sql for key in keys) in (indexed for _, indexed in self.table.indexed):
            raise not_modelled("a key on columns that already have an index", node)
        self.add_index("", keys, True, node)
        self.table = self.table.with_key(names, is_primary=is_primary)

    def _add_check(self, condition: Node, mine: Sequence[Column]) -> None:
        if condition.find(exp.Query):
            raise ora(2251, condition)
        if any(pseudocolumn(part) in CLOCKS for part in condition.walk()):
            raise ora(2436, condition)
        sql = expressions.predicate(condition, self.scope.over_one_row(self.table))
        read = {self.scope.key_of(column.this) for column in condition.find_all(exp.Column)}
        if mine and read - {mine[0].name}:
            raise ora(2438, condition)
        self.alter(f"ADD CHECK ({sql})")

    def _add_foreign_key(self, constraint: Reference, columns: list[Column]) -> None:
        name = own(constraint.parent)
        key = self.scope.key_of(name)
        parent = self.table if key == self.table.key else self.catalog.get(key)
        if not isinstance(parent, Table):
            raise ora(942, name, key)
        primary = [exp.to_identifier(column, quoted=True) for column in parent.primary_key]
        targets = self._columns(parent, list(map(own, constraint.parent_columns)) or primary)
        _check_reference(columns, parent, targets, name)
        listed = ", ".join(column.sql for column in targets)
        label = index_label(parent, sorted(column.sql for column in targets))
        # PostgreSQL refers only to keys that it checks row by row.
        self.statements.append(
            f"CREATE UNIQUE INDEX IF NOT EXISTS {label}_r ON {parent.sql} ({listed})"
        )
        keys = ", ".join(column.sql for column in columns)
        action = constraint.on_delete and f"ON DELETE {constraint.on_delete}"
        self.alter(f"ADD FOREIGN KEY ({keys}) REFERENCES {parent.sql} ({listed}) {action}")
        referenced = (*parent.referenced_columns, *(column.name for column in targets))
        self.catalog = self.catalog.with_relation(replace(parent, referenced_columns=referenced))
        if parent is self.table:
            self.table = replace(self.table, referenced_columns=referenced)
        self.table = replace(self.table, parents=(*self.table.parents, key))


def index_label(table: Table, keys: Sequence[str]) -> str:
    """Return PostgreSQL's name for an index."""
    return storage_name(f"{table.sql} {' '.join(keys)}")


def _check_reference(keys: list[Column], parent: Table, targets: list[Column], node: Node) -> None:
    if not targets:
        raise ora(2268, node)
    if len(keys) != len(targets):
        raise ora(2256, node)
    if {column.name for column in targets} not in map(set, parent.unique_keys):
        raise ora(2270, node)
    for column, target in zip(keys, targets, strict=True):
        if column.type.kind is not target.type.kind:
            raise ora(2267, node)
        if column.type.kind is Kind.CHAR and column.type != target.type:
            raise not_modelled("a foreign key between CHAR columns of two lengths", node)


def _check_deterministic(node: Node) -> None:
    is_volatile = any(
        pseudocolumn(part) in CLOCKS or call_name(part) == "SYS_GUID" for part in node.walk()
    )
    if is_volatile or node.find(exp.Query, exp.Rand):
        raise not_modelled("an index or a virtual column that reads more than its row", node)
