"""Reads the columns and constraints of CREATE TABLE and ALTER TABLE."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sqlparity._compiler.catalog import ColumnDef, Key, Reference, TableDef
from sqlparity._compiler.facts import UNKNOWN
from sqlparity._compiler.frontend.parsing.source import Source, name_of, names_of
from sqlparity._compiler.frontend.schema import formulas
from sqlparity._compiler.frontend.schema.actions import Reader, unsupported
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError
from sqlparity._core.tables import ForeignKey
from sqlparity._syntax import statements as syntax


class TableBuilder:
    """A table as it is read. What may name a later column or key waits for `finish`.

    `altered_at` is the place of the statement, if that is an ALTER TABLE.
    """

    def __init__(
        self, reader: Reader, source: Source, table: TableDef, altered_at: Location | None = None
    ) -> None:
        self.table = table
        self._reader = reader
        self._source = source
        self._altered_at = altered_at
        self._keys: list[tuple[Key, Location]] = []
        self._waiting: list[Callable[[], None]] = []

    def add(self, element: syntax.TableElement) -> None:
        """Add a column or a constraint."""
        match element:
            case syntax.Column():
                self._add_column(element)
            case syntax.Unparsed(value=syntax.Name() as model):
                self._add_like(element, model)
            case syntax.Unparsed():
                instead = "use PRIMARY KEY, UNIQUE, CHECK or FOREIGN KEY"
                raise unsupported(element, "this constraint is not supported", instead)
            case _:
                self._constrain(element, ())

    def apply(self, option: syntax.ColumnOption, column: ColumnDef) -> None:
        """Give a column one of its options."""
        reader, source = self._reader, self._source
        match option:
            case syntax.Nullability(allows_null=False):
                self.put(replace(column, nullable=False))
            case syntax.Default(value=value):
                self.put(formulas.read_default(reader, source, value, column))
            case syntax.Collation():
                self.put(formulas.read_collation(reader, source, option, column))
            case syntax.Identity(options=options):
                counter = formulas.with_options(formulas.own_counter(self.table, column), options)
                self.put(replace(column, nullable=False, counter=counter))
            case syntax.Generated(value=value):
                if not option.stored:
                    source.edit(value.span.end, option.span.end, ") STORED")
                self._waiting.append(lambda: self._generate(value, column.name))
            case syntax.Unparsed():
                source.replace(option.span)
            case syntax.Key() | syntax.Check() | syntax.Reference():
                self._constrain(option, (column.name,))

    def put(self, column: ColumnDef) -> None:
        """Add a column, or replace its namesake."""
        self.table = self.table.with_column(column)

    def finish(self) -> TableDef:
        """Return the table, now that all its columns are known."""
        for key, place in self._keys:
            if key.primary and self.table.primary_key:
                raise InvalidSqlError(f"'{self.table.name}' has two primary keys", place)
            for name in key.columns:
                column = self.table.column(name, place)
                self.put(replace(column, nullable=column.nullable and not key.primary))
            self.table = replace(self.table, keys=(*self.table.keys, key))
        for step in self._waiting:
            step()
        return self.table

    def _add_column(self, written: syntax.Column) -> None:
        column = ColumnDef(name_of(written.name), UNKNOWN, written.place)
        if column.name in self.table.by_name:
            raise InvalidSqlError(f"column '{column.name}' is defined twice", written.place)
        if written.type is None:
            raise self._source.error_at(written, "expected a type")
        column, definition = formulas.read_column_type(
            self._reader, self._source, written.type, self.table, column
        )
        self.put(column)
        for source, check in formulas.checks_of_type(definition, column.name) if definition else ():
            self._waiting.append(partial(self._add_check, source, check))
        for option in written.options:
            self.apply(option, self.table.by_name[column.name])

    def _constrain(self, constraint: syntax.Constraint, own: tuple[str, ...]) -> None:
        """`own` is the column that the constraint follows, if any."""
        if isinstance(constraint, syntax.Check):
            self._waiting.append(partial(self._add_check, self._source, constraint.condition))
            return
        columns = own or names_of(constraint.columns)
        if isinstance(constraint, syntax.Key):
            self._keys.append((self._key(constraint, columns), constraint.place))
            return
        key = ForeignKey(columns, name_of(constraint.parent), names_of(constraint.parent_columns))
        on_delete, on_update = (
            "" if action in ("RESTRICT", "NO ACTION") else action
            for action in (constraint.on_delete, constraint.on_update)
        )
        reference = Reference(key, on_delete, on_update, self._altered_at)
        self._waiting.append(lambda: self._add_reference(reference, constraint.parent.place))

    def _key(self, key: syntax.Key, columns: tuple[str, ...]) -> Key:
        for clause in key.clauses:
            if clause.starts("USING INDEX") and not clause.starts("USING INDEX TABLESPACE"):
                reason = "a key made of an index is not supported"
                raise unsupported(clause, reason, "list its columns")
            self._source.replace(clause.span)
        usual = "_".join([self.table.name, *(["pkey"] if key.primary else [*columns, "key"])])
        name = name_of(key.name) if key.name else usual
        return Key(name, columns, key.primary, key.nulls_distinct)

    def _add_reference(self, reference: Reference, place: Location) -> None:
        key, table = reference.key, self.table
        is_own = key.parent == table.name
        parent = table if is_own else self._reader.catalog.table(key.parent, place)
        key = replace(key, parent_columns=key.parent_columns or parent.primary_key)
        for name in key.columns:
            table.column(name, place)
        wanted = {parent.column(name, place).name for name in key.parent_columns}
        is_unique = any(wanted == set(each.columns) for each in parent.unique_keys)
        if not is_unique or len(key.columns) != len(wanted):
            raise InvalidSqlError(f"no unique key of '{parent.name}' matches this reference", place)
        self.table = replace(table, references=(*table.references, replace(reference, key=key)))

    def _add_like(self, like: syntax.Unparsed, name: syntax.Name) -> None:
        model = self._reader.catalog.table(name_of(name), name.place)
        if like.span.end > name.span.end:
            raise unsupported(name, "LIKE with options is not supported", "write the columns out")
        for column in model.columns:
            self.put(replace(column, default=None, counter=None, generated=None))

    def _add_check(self, source: Source, written: syntax.Expression) -> None:
        check = formulas.read_check(self._reader, source, written, self.table)
        self.table = replace(self.table, checks=(*self.table.checks, check))

    def _generate(self, written: syntax.Expression, name: str) -> None:
        column = self.table.by_name[name]
        value = formulas.read_value(self._reader, self._source, written, column.type, self.table)
        problem = value.bound if isinstance(value.bound, RefusalError) else column.problem
        self.put(replace(column, generated=value, problem=problem))
