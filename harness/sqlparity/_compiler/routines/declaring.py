"""Routines of rewritten statements, for targets whose functions run no DDL."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property

from sqlglot import exp

from sqlparity._compiler.annotations import STORED_NAME
from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.dialect.spelling import StatementKind
from sqlparity._compiler.frontend.schema import actions
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.ported import NewIndex, NewTable, Ported, Sql
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.routines import forms
from sqlparity._compiler.routines.forms import Form
from sqlparity._compiler.routines.writer import RoutineWriter
from sqlparity._compiler.target import TargetDef
from sqlparity._compiler.trees import copy_tree
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import Script
from sqlparity._core.types import Value
from sqlparity._syntax.intervals import months_in
from sqlparity._syntax.queries.walks import bottom_up


class DeclaringWriter(RoutineWriter):
    """A working table is declared once, and emptied wherever the script creates it."""

    def __init__(self, script: Script, catalog: Catalog, name: str, target: TargetDef) -> None:
        super().__init__(script, catalog, name, target)
        for each in self.analysis.statements:
            self._check_declarable(each.action, each.source.location)
        contents = [statement.content for statement in self.ported]
        self.tables = {each.table: each for each in contents if isinstance(each, NewTable)}
        self.indexes = [each for each in contents if isinstance(each, NewIndex)]

    @cached_property
    def form(self) -> Form:
        return Form.PROCEDURE if forms.changes_stored_rows(self.analysis) else super().form

    @cached_property
    def order_column(self) -> str | None:
        """The extra column that numbers the rows of an ordered answer, as a table has no order."""
        shape = self.analysis.shape
        is_ordered = shape and shape.ordering and self.form is not Form.SCALAR
        return Names(self.columns).fresh("row_order") if is_ordered else None

    @abstractmethod
    def literal(self, value: Value, place: Location) -> str:
        """Spell a default that is neither a number nor NULL. A timestamp is in UTC."""

    def constant(self, value: Value, place: Location) -> str:
        if isinstance(value, float | Decimal) and not Decimal(value).is_finite():
            raise RefusalError(f"{value} cannot be a default here; use a number", place)
        if isinstance(value, bool) and self.dialect.values.boolean_form:
            return str(value).upper()
        if isinstance(value, int | float | Decimal):
            return str(int(value) if isinstance(value, bool) else value)
        if months_in(value):
            raise RefusalError(f"{self.dialect.product} has no interval of months; use days", place)
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        return self.literal(value, place)

    def names_in(self, statement: Ported) -> Iterator[str]:
        if isinstance(statement.content, Sql):
            yield from statement.content.names
        for tree in statement.trees:
            names = (n for n in bottom_up(tree, enter_columns=True) if type(n) is exp.Identifier)
            yield from (STORED_NAME.get(name) or name.this for name in names)

    def code(self, statement: Ported, renames: Mapping[str, str]) -> str:
        if isinstance(statement.content, Sql):
            return statement.content.text
        if not renames and statement.kind is StatementKind.PLAIN:
            return statement.text.removeprefix(statement.heading)
        tree = copy_tree(statement.content)
        return print_tree(tree, self.dialect, self.compiled.bind_names, renames)

    def statement(self, statement: Ported, code: str) -> str:
        if isinstance(statement.content, NewTable):
            return f"DELETE FROM {self.declared_name(statement.content.table)};"
        # An index is declared with its table, and a table that the script drops stays.
        return "" if isinstance(statement.content, Sql) else f"{code};"

    def declared_name(self, table: str) -> str:
        """Return the routine's name for a table that the script spells thus."""
        return self.renames.get(table.lower(), table)

    def _check_declarable(self, action: actions.Action, place: Location) -> None:
        match action:
            case actions.CreateTable(table) if any(column.counter for column in table.columns):
                reason = "its numbering would not start again; number the rows with row_number()"
            case actions.CreateTable(table) if table.references:
                reason = "it could not be emptied on its own; remove its foreign keys"
            case actions.CreateIndex(_, index) if index.unique:
                reason = "this key would hold from the start; declare it in CREATE TABLE"
            case actions.AlterTable():
                reason = "it cannot be altered; create it whole"
            case _:
                return
        product = self.dialect.product
        raise RefusalError(f"a routine on {product} declares its table once, so {reason}", place)
