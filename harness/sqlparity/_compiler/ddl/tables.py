"""CREATE TABLE and CREATE INDEX, as far as targets write them alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.finding import assume_storable
from sqlparity._compiler.breaches import KEY_LENGTH
from sqlparity._compiler.catalog import (
    Bound,
    Catalog,
    ColumnDef,
    Counter,
    Formula,
    Index,
    Key,
    Reference,
    TableDef,
)
from sqlparity._compiler.ddl import foreign_keys
from sqlparity._compiler.ddl.storage import fits_in_index, is_held, parent_of, stored_type
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.ported import NewIndex, NewTable, Sql
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.trees import copy_tree
from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import RefusalError
from sqlparity._core.types import SqlType


class TableWriter(ABC):
    """Writes the DDL of one table. Each target's subclass has its own syntax.

    A constraint that the target cannot have is left out, with a comment that says so. It could only
    reject rows, and PostgreSQL, which has it, is given the same rows.
    """

    def __init__(self, table: TableDef, catalog: Catalog, translator: Translator) -> None:
        self.table = table
        self.catalog = catalog
        self.dialect = translator.dialect
        self.spelling = translator.dialect.spelling
        self.name = self.spelling.table(table)
        self._translator = translator
        self._formulas: list[exp.Expr] = []

    def create(self) -> list[Sql]:
        """Return the statements that make the table, but for foreign keys that come later."""
        table = self.table
        assume_storable(table.plain, self._translator.context(self.catalog, table.location))
        left_out = [f"column {c.name} ({c.type_name})" for c in table.columns if not self._holds(c)]
        held = list(filter(self._holds, table.columns))
        elements = [self._column(column, left_out) for column in held] or ["placeholder INT"]
        indexes = []
        for key in self._distinct_keys():
            if not self._can_index(key.columns):
                left_out.append(f"key {key.name}")
            elif self._needs_null_filter(key):
                indexes.append(self._index(Index(key.name, key.columns, unique=True)))
            else:
                kind = "PRIMARY KEY" if key.primary else "UNIQUE"
                elements.append(f"{kind} {self._list(table, key.columns)}")
        for check in table.checks:
            if text := self._formula(check, f"CHECK ({check.sql})", left_out):
                elements.append(f"CHECK ({text})")
        for reference in (each for each in table.references if not each.added):
            if clause := self._foreign_key(reference, left_out):
                elements.append(clause)
        made = NewTable(
            _remarks(left_out) + self.create_table(element_list(elements)),
            names=tuple(table.stored_columns[column.name] for column in held),
            table=self.name,
            elements=tuple(elements),
            formulas=tuple(self._formulas),
        )
        return [made, *indexes]

    def add_foreign_key(self, reference: Reference) -> Sql:
        """Return the statement that adds a foreign key, or else a remark."""
        left_out: list[str] = []
        if clause := self._foreign_key(reference, left_out):
            return Sql(f"{_remarks(left_out)}ALTER TABLE {self.name} ADD {clause}")
        return remark(*left_out)

    def create_index(self, index: Index) -> Sql:
        """Return the statement that makes an index, or else a remark."""
        return self._index(index) if self.has_index(index) else remark(f"index {index.name}")

    def has_index(self, index: Index) -> bool:
        """Tell whether the target's table gets this index."""
        return bool(index.columns) and self._can_index(index.columns)

    def drop_index(self, index: Index) -> Sql:
        """Return the statement that removes an index which the table has."""
        return Sql(f"DROP INDEX {self.spelling.name(index.name)}", names=(index.name,))

    @abstractmethod
    def drop(self) -> list[Sql]:
        """Return the statements that remove the table."""

    @abstractmethod
    def drop_if_present(self) -> list[Sql]:
        """Return statements that remove the table, and do nothing if there is none."""

    def create_table(self, elements: str) -> str:
        """Put the statement around the list of columns and constraints."""
        return f"CREATE TABLE {self.name} {elements}"

    def collation(self, stored: SqlType) -> str:
        """Spell the clause, if any, that follows a column's type."""
        return ""

    def is_required(self, column: ColumnDef, default: str) -> bool:
        """Tell whether a column that has this default is declared NOT NULL."""
        return not column.nullable

    @abstractmethod
    def generated(self, value: str, stored: SqlType) -> str:
        """Spell what follows the name of a generated column."""

    @abstractmethod
    def counter(self, column: ColumnDef, counter: Counter) -> str:
        """Spell the clause that numbers a serial or identity column."""

    @abstractmethod
    def filtered_keys(self, columns: list[str], test: str) -> str:
        """Spell the keys of an index that has only the rows which pass a test."""

    def _holds(self, column: ColumnDef) -> bool:
        return is_held(column, self.dialect)

    def _list(self, table: TableDef, columns: tuple[str, ...]) -> str:
        return f"({', '.join(self.spelling.columns(table, columns))})"

    def _column(self, column: ColumnDef, left_out: list[str]) -> str:
        (name,) = self.spelling.columns(self.table, [column.name])
        stored = stored_type(self.table, column, self.catalog, self.dialect)
        if stored.length and stored.length < (column.type.length or stored.length + 1):
            self._assume_short_key(column)
        spelt = self.dialect.column_type(stored)
        if column.generated and isinstance(column.generated.bound, Bound):
            value = f"CAST({self._printed(column.generated.bound)} AS {spelt})"
            return f"{name} {self.generated(value, stored)}"
        parts, default = [name, spelt, self.collation(stored)], ""
        if column.counter:
            parts.append(self.counter(column, column.counter))
        elif column.default:
            default = self._formula(column.default, f"the default of {column.name}", left_out)
        parts += [default and f"DEFAULT {default}", "NOT NULL" * self.is_required(column, default)]
        return " ".join(filter(None, parts))

    def _assume_short_key(self, column: ColumnDef) -> None:
        text = "Text in a key is no longer than its column here, which is cut to fit in an index."
        where = frozenset({(self.table.name, column.name)})
        context = self._translator.context(self.catalog, column.location)
        context.assume(Assumption(KEY_LENGTH, text, column.location, where))

    def _formula(self, formula: Formula, what: str, left_out: list[str]) -> str:
        try:
            if isinstance(formula.bound, Bound):
                return self._printed(formula.bound)
        except RefusalError:
            left_out.append(what)
        return ""

    def _printed(self, formula: Bound) -> str:
        tree = self._translator.formula(formula, self.catalog)
        text = print_tree(copy_tree(tree), self.dialect, pretty=False)
        self._formulas.append(tree)
        return text

    def _distinct_keys(self) -> list[Key]:
        keys: dict[frozenset[str], Key] = {}
        for key in sorted(self.table.keys, key=lambda key: not key.primary):
            keys.setdefault(frozenset(key.columns), key)
        return list(keys.values())

    def _can_index(self, columns: tuple[str, ...]) -> bool:
        is_there = all(self._holds(self.table.by_name[name]) for name in columns)
        return is_there and fits_in_index(self.table, columns, self.catalog, self.dialect)

    def _needs_null_filter(self, key: Key | Index) -> bool:
        has_nulls = any(self.table.by_name[name].nullable for name in key.columns)
        is_affected = self.dialect.storage.equates_nulls_in_key(len(key.columns))
        return key.nulls_distinct and has_nulls and is_affected

    def _index(self, index: Index) -> NewIndex:
        table, spelling = self.table, self.spelling
        keys = self._list(table, index.columns)
        if index.unique and self._needs_null_filter(index):
            nullable = (name for name in index.columns if table.by_name[name].nullable)
            test = " AND ".join(f"{name} IS NOT NULL" for name in spelling.columns(table, nullable))
            keys = self.filtered_keys(spelling.columns(table, index.columns), test)
        text = index_statement(spelling.name(index.name), self.name, index.unique, keys)
        return NewIndex(text, names=(index.name,), table=self.name, unique=index.unique, keys=keys)

    def _foreign_key(self, reference: Reference, left_out: list[str]) -> str:
        key, found = reference.key, (self.catalog, self.table, reference)
        parent = parent_of(*found)
        what = f"the foreign key from {self.table.name} to {key.parent}"
        if parent is None or not foreign_keys.is_kept(*found, self.dialect):
            left_out.append(what)
            return ""
        clause = f"FOREIGN KEY {self._list(self.table, key.columns)} REFERENCES"
        clause += f" {self.spelling.table(parent)} {self._list(parent, key.parent_columns)}"
        kept = foreign_keys.kept_actions(*found, self.dialect)
        wanted = (reference.on_delete, reference.on_update)
        for event, action, is_kept in zip(("DELETE", "UPDATE"), wanted, kept, strict=True):
            if is_kept:
                clause += f" ON {event} {action}"
            elif action:
                left_out.append(f"ON {event} {action} of {what}")
        return clause


def element_list(elements: Iterable[str]) -> str:
    """List a table's columns and constraints, one to a line."""
    return "(\n" + ",\n".join(f"  {element}" for element in elements) + "\n)"


def index_statement(name: str, table: str, unique: bool, keys: str) -> str:
    """Spell CREATE INDEX."""
    return f"CREATE {'UNIQUE ' * unique}INDEX {name} ON {table} {keys}"


def remark(*left_out: str) -> Sql:
    """Say, in place of a statement, what the target goes without."""
    return Sql(_remarks(left_out).rstrip(), StatementKind.REMARK)


def _remarks(left_out: Iterable[str]) -> str:
    return "".join(f"-- Left out on this target: {' '.join(what.split())}\n" for what in left_out)
