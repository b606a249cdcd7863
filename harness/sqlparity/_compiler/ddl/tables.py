"""CREATE TABLE and ALTER TABLE, as far as targets write them alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import ClassVar

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.guarantees import longest_stored
from sqlparity._compiler.catalog import (
    Bound,
    Catalog,
    Check,
    ColumnDef,
    Constraint,
    Counter,
    Index,
    Key,
    Reference,
    TableDef,
)
from sqlparity._compiler.ddl import foreign_keys
from sqlparity._compiler.ddl.drafts import Draft
from sqlparity._compiler.ddl.indexes import IndexWriter
from sqlparity._compiler.ddl.omissions import Clauses, Omission, comments, described, remark
from sqlparity._compiler.ddl.references import UNPROVEN
from sqlparity._compiler.ddl.storage import is_held, placeholder_of
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.pipeline import Translator
from sqlparity._compiler.ported import NewTable, Sql
from sqlparity._compiler.rewrite.writes.lengths import without_excess_spaces
from sqlparity._core.errors import RefusalError
from sqlparity._core.types import INTEGER_BITS, Kind, SqlType


class TableWriter(ABC):
    """Writes the DDL of one table. Each target's subclass has its own syntax.

    What the statements that it has returned go without is in their comments, and in `left_out`.
    """

    index_writer: ClassVar[type[IndexWriter]]
    # In a table or a view, and in a subquery of FROM if that is limited.
    most_columns: ClassVar[int]
    limits_subqueries: ClassVar = False
    # Otherwise a temporary table's indexes cannot change once it has had a row.
    indexes_used_temporary_tables: ClassVar = True
    sequence_type: ClassVar = ""
    cycling: ClassVar = " CYCLE"

    def __init__(self, table: TableDef, catalog: Catalog, translator: Translator) -> None:
        self.table = table
        self.draft = Draft(table, catalog, translator)
        self.indexes = self.index_writer(self.draft)
        self.left_out: list[Omission] = []

    @classmethod
    def obstacle_to_table(cls, table: TableDef, dialect: Dialect) -> str:
        """Say why the target has no room for a row of the table, or nothing if it has."""
        count = sum(is_held(column, dialect) for column in table.columns)
        reason = f"'{table.name}' needs {count} columns, and {dialect.product} allows"
        return f"{reason} {cls.most_columns}; split the table" * (count > cls.most_columns)

    @classmethod
    def obstacle_to_formula(cls, lowered: exp.Expr) -> str:
        """Say why a value that a query may have cannot be a generated column's, or nothing."""
        return ""

    @classmethod
    def sequence(cls, counter: Counter, dialect: Dialect) -> Sql:
        """Return the statement that makes a sequence which no column draws on."""
        if abs(counter.step) >= counter.highest - counter.lowest:
            return remark(f"sequence '{counter.name}': its bounds are at most one step apart")
        return Sql(
            f"CREATE SEQUENCE {dialect.spelling.name(counter.stored)}{cls.sequence_type}"
            f" START WITH {counter.start} INCREMENT BY {counter.step}"
            f" MINVALUE {counter.lowest} MAXVALUE {counter.highest}{cls.cycling * counter.cycles}"
        )

    def create(self) -> list[Sql]:
        """Return the statements that make the table, but for foreign keys that come later."""
        table, draft = self.table, self.draft
        if obstacle := self.obstacle_to_table(table, draft.dialect):
            raise RefusalError(obstacle, table.location)
        draft.assume_storable(table.plain, table.location)
        keys = [key for key in table.keys if self.indexes.is_declared(key)]
        parts = [
            *map(self._column, table.columns),
            *(Clauses([f"{name} INT"]) for name in placeholder_of(table, draft.dialect)),
            *(Clauses([self.indexes.declaration(k)], self.indexes.omissions(k)) for k in keys),
            Clauses(self.checks_of_columns()),
            *map(self._check, table.checks),
            self._exclusions(),
            *(foreign_keys.clauses(draft, each) for each in table.references if not each.added),
        ]
        elements = [sql for part in parts for sql in part.sql]
        omissions = [each for part in parts for each in part.omissions]
        omissions += self._crowded_out()
        self.left_out += omissions
        others = (c for c in table.columns if draft.dialect.target not in c.obstacles)
        lacking = [self._described(c) for c in others if not is_held(c, draft.dialect)]
        made = NewTable(
            comments([*lacking, *omissions]) + self.create_table(element_list(elements)),
            names=tuple(table.stored_columns[column.name] for column in draft.held),
            table=draft.name,
            elements=tuple(elements),
            formulas=tuple(draft.formulas),
        )
        indexed = (key for key in table.keys if key not in keys)
        return [*self.completed(made), *(sql for key in indexed for sql in self.create_index(key))]

    def create_index(self, index: Index) -> list[Sql]:
        """Return the statements that make an index, or else a remark."""
        if omissions := self._without_room(index):
            self.left_out += omissions
            return [remark(*omissions)]
        self.left_out += self.indexes.omissions(index)
        return self.indexes.create(index)

    def add_foreign_key(self, reference: Reference) -> list[Sql]:
        """Return the statements that add a foreign key, and a remark on what it goes without."""
        added = foreign_keys.clauses(self.draft, reference)
        self.left_out += added.omissions
        remarks = [remark(*added.omissions)] if added.omissions else []
        return [*remarks, *(Sql(f"ALTER TABLE {self.draft.name} ADD {each}") for each in added.sql)]

    def drop_constraint(self, constraint: Constraint) -> list[Sql]:
        """Return the statements that remove a constraint, if the target's table has it."""
        draft, names = self.draft, [constraint.stored]
        if isinstance(constraint, Check) and (sized := draft.sized_by(constraint)):
            reason = f"{draft.dialect.product} holds '{sized}' only as wide as this check allows"
            raise RefusalError(f"{reason}; create the table without it")
        if isinstance(constraint, Key) and not self.indexes.is_declared(constraint):
            return self.indexes.drop(constraint)
        if isinstance(constraint, Reference):
            names = foreign_keys.stored_names(draft, constraint)
        elif isinstance(constraint, Check) and not self._check(constraint).sql:
            return []
        return [Sql(f"ALTER TABLE {draft.name} DROP {draft.named(n).rstrip()}") for n in names]

    @cached_property
    def unguarded(self) -> list[Omission]:
        """The constraints without which the target's table takes more rows."""
        table = self.table
        parts = [
            *map(self._column, table.columns),
            *(
                Clauses([], self._without_room(each) or self.indexes.omissions(each))
                for each in (*table.keys, *table.indexes)
            ),
            *map(self._check, table.checks),
            self._exclusions(),
            *(foreign_keys.clauses(self.draft, each) for each in table.references),
        ]
        return [each for part in parts for each in part.omissions if each.guards]

    @cached_property
    def kept_checks(self) -> tuple[Check, ...]:
        """The checks that the target's table has."""
        return tuple(check for check in self.table.checks if self._check(check).sql)

    @abstractmethod
    def drop(self) -> list[Sql]:
        """Return the statements that remove the table."""

    @abstractmethod
    def drop_if_present(self) -> list[Sql]:
        """Return statements that remove the table, and do nothing if there is none."""

    def create_table(self, elements: str) -> str:
        """Put the statement around the list of columns and constraints."""
        return f"CREATE TABLE {self.draft.name} {elements}"

    def completed(self, made: NewTable) -> list[Sql]:
        """Return CREATE TABLE with whatever else the table needs from the start."""
        return [made]

    def collation(self, stored: SqlType) -> str:
        """Spell the clause, if any, that follows a column's type."""
        return ""

    def obstacle_to_default(self, column: ColumnDef, value: exp.Expr) -> str:
        """Say why the table cannot be made with a default that PostgreSQL would fail to store."""
        return ""

    def declares_not_null(self, column: ColumnDef) -> bool:
        """Tell whether a column is meant to be NOT NULL on the target."""
        return not column.nullable

    def obstacle_to_not_null(self, column: ColumnDef, default: str) -> str:
        """Say why a column that has this default cannot be NOT NULL, or nothing if it can."""
        return ""

    def range_check(self, column: ColumnDef) -> str:
        """Spell the clause, if any, that keeps out values which only the target's type holds."""
        return ""

    @abstractmethod
    def checks_of_columns(self) -> list[str]:
        """Spell any checks that do the same, and cannot stand beside their columns."""

    @abstractmethod
    def require_checkable(self, check: Bound, lowered: exp.Expr) -> None:
        """Raise `RefusalError` for a check that the target takes in a query, but not in a table."""

    @abstractmethod
    def generated(self, column: ColumnDef, formula: Bound) -> Clauses:
        """Spell a generated column."""

    @abstractmethod
    def counter(self, column: ColumnDef, counter: Counter) -> str:
        """Spell the clause that numbers a serial or identity column."""

    @abstractmethod
    def obstacle_to_bounds(self, counter: Counter) -> str:
        """Say why the target cannot be told where a counter ends, or nothing if it can."""

    def bounds(self, column: ColumnDef, counter: Counter) -> str:
        """Spell where a counter ends, if that matters and the target can be told."""
        if _ends_early(counter, column) and not self.obstacle_to_bounds(counter):
            return (
                f" MINVALUE {counter.lowest} MAXVALUE {counter.highest}{' CYCLE' * counter.cycles}"
            )
        # Unless they are told otherwise, Oracle and Babelfish stay on one side of zero.
        is_across = counter.start * counter.step <= 0
        return f" {'MINVALUE' if counter.step > 0 else 'MAXVALUE'} {counter.start}" * is_across

    def _described(self, column: ColumnDef) -> str:
        return f"column '{self.table.name}.{column.name}' ({column.type_name})"

    def _without_room(self, index: Index) -> list[Omission]:
        extra = self.indexes.extra_columns(index)
        count, what = len(self.draft.held) + extra, described(index, self.table)
        reason = f"with it the table needs {count} columns, and may have {self.most_columns}"
        return [Omission(what, reason, index.location)] * (count > self.most_columns)

    def _crowded_out(self) -> list[Omission]:
        """List the columns that the target has a type for, but no room or no formula."""
        table, target = self.table, self.draft.dialect.target
        if reason := table.too_wide.get(target):
            return [Omission(f"every column of '{table.name}'", reason, table.location)]
        return [
            Omission(self._described(c), c.obstacles[target], c.location, guards=False)
            for c in table.columns
            if target in c.obstacles
        ]

    def _column(self, column: ColumnDef) -> Clauses:
        draft, place = self.draft, column.location
        if draft.dialect.target in self.table.too_wide:
            return Clauses([])
        if not is_held(column, draft.dialect):
            what = f"NOT NULL on {self._described(column)}"
            return Clauses(
                [], [Omission(what, "the column is left out", place)] * (not column.nullable)
            )
        stored = draft.stored_type(column)
        if stored.length and stored.length < (longest_stored(self.table, column.name) or inf):
            draft.assume_short_keys([(self.table.name, column.name)], place)
        if column.generated and isinstance(column.generated.bound, Bound):
            return self.generated(column, column.generated.bound)
        default = (
            self._numbering(column, column.counter) if column.counter else self._default(column)
        )
        parts = [draft.column_name(column), draft.dialect.column_type(stored)]
        parts += [self.collation(stored), *default.sql]
        omissions = [*default.omissions]
        if self.declares_not_null(column):
            if reason := self.obstacle_to_not_null(column, "".join(default.sql)):
                what = f"NOT NULL on '{self.table.name}.{column.name}'"
                omissions.append(Omission(what, reason, place))
            else:
                parts.append("NOT NULL")
        if stored.kind is Kind.BIT and stored.length:
            zeros = "0" * stored.length
            parts.append(f"CHECK (REPLACE({draft.column_name(column)}, '1', '0') = '{zeros}')")
        return Clauses([" ".join(filter(None, [*parts, self.range_check(column)]))], omissions)

    def _numbering(self, column: ColumnDef, counter: Counter) -> Clauses:
        reason = self.obstacle_to_bounds(counter) if _ends_early(counter, column) else ""
        what = f"MINVALUE, MAXVALUE or CYCLE of '{self.table.name}.{column.name}'"
        omissions = [Omission(what, reason, column.location)] if reason else []
        if self._is_shared(counter):
            what = f"the sharing of sequence '{counter.name}'"
            reason = "each column has its own there"
            omissions.append(Omission(what, reason, column.location, guards=False))
        return Clauses([self.counter(column, counter)], omissions)

    def _is_shared(self, counter: Counter) -> bool:
        catalog = self.draft.catalog
        tables = catalog.visible_having(counter.name) if counter.name in catalog.sequences else ()
        return sum(table.sequence_names.count(counter.name) for table in tables) > 1

    def _default(self, column: ColumnDef) -> Clauses:
        if not column.default or not isinstance(column.default.bound, Bound):
            return Clauses([])
        what = f"the default of '{self.table.name}.{column.name}'"
        formula = without_excess_spaces(column.default.bound, column)
        if reason := self.obstacle_to_default(column, formula.tree.this):
            return Clauses([], [Omission(what, reason, column.location)])
        try:
            return Clauses([f"DEFAULT {self.draft.printed(self.draft.lowered(formula))}"])
        except RefusalError as error:
            return Clauses([], [Omission(what, error.message, column.location, guards=False)])

    def _exclusions(self) -> Clauses:
        kept = ((each.what, each.on_postgres) for each in self.table.absent if each.on_postgres)
        return Clauses([], [Omission(what, "there is no EXCLUDE", place) for what, place in kept])

    def _check(self, check: Check) -> Clauses:
        bound, draft = check.formula.bound, self.draft
        if not isinstance(bound, Bound):
            return Clauses([])
        try:
            if check.unproven:
                raise RefusalError(UNPROVEN)
            self.require_checkable(bound, lowered := draft.lowered(bound))
        except RefusalError as error:
            what = f"{described(check, self.table)} ({' '.join(check.formula.sql.split())})"
            return Clauses([], [Omission(what, error.message, check.location)])
        return Clauses([f"{draft.named(check.stored)}CHECK ({draft.printed(lowered)})"])


def _ends_early(counter: Counter, column: ColumnDef) -> bool:
    """Tell whether a counter starts again, or stops before its column is out of numbers."""
    limit: int = 2 ** (INTEGER_BITS.get(column.type.kind, 64) - 1)
    stops = counter.highest < limit - 1 if counter.step > 0 else counter.lowest > -limit
    return counter.cycles or stops


def element_list(elements: Iterable[str]) -> str:
    """List a table's columns and constraints, one to a line."""
    return "(\n" + ",\n".join(f"  {element}" for element in elements) + "\n)"
