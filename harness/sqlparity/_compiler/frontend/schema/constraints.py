"""Adds a key, a check or a foreign key to a table whose columns are all known."""

from dataclasses import replace

from sqlparity._compiler.catalog import Absent, Check, ColumnDef, Index, Key, Reference, TableDef
from sqlparity._compiler.frontend.parsing.source import Source, name_of, names_of
from sqlparity._compiler.frontend.schema import formulas, naming
from sqlparity._compiler.frontend.schema.actions import Reader, unsupported
from sqlparity._compiler.identifiers import quoted_name
from sqlparity._core.errors import InvalidSqlError, Location
from sqlparity._core.tables import ForeignKey
from sqlparity._syntax import statements as syntax

Written = syntax.Constraint | syntax.Required | syntax.Exclusion
# What stands for a constraint that PostgreSQL is not given. It fits wherever any other does.
_NO_CONSTRAINT = "CHECK (true)"
_RANGES = ("int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange")


class Constrainer:
    """`altered_at` is the place of the statement, if that is an ALTER TABLE."""

    def __init__(
        self, reader: Reader, source: Source, table: TableDef, altered_at: Location | None
    ) -> None:
        self.table = table
        self._reader = reader
        self._source = source
        self._altered_at = altered_at

    def add(self, written: Written, own: tuple[str, ...]) -> None:
        """`own` is the column that the constraint follows, if any."""
        if isinstance(written, syntax.Exclusion):
            self._add_exclusion(written)
            return
        for state in written.states:
            # Only PostgreSQL 18 reads these.
            if state.words.endswith("ENFORCED"):
                self._source.replace(state.span)
        if _says(written, "NOT ENFORCED"):
            for state in written.states:
                self._source.replace(state.span)
            self._leave_out(written, "it is NOT ENFORCED", "no row is held to it")
        elif isinstance(written, syntax.Key):
            self._add_key(written, own or names_of(written.columns))
        elif isinstance(written, syntax.Reference):
            self._add_reference(written, own or names_of(written.columns))
        elif isinstance(written, syntax.Check):
            self._add_check(written, self._source, written.condition)
        else:
            test = f"{quoted_name(name_of(written.column))} IS NOT NULL"
            self._source.replace(written.span, f"CHECK ({test})")
            self._add_check(written, *formulas.value_of(test, written.place))

    def add_checks_of_type(self, column: ColumnDef) -> None:
        """Hold a column to its domain or enum."""
        assert column.domain
        checks = formulas.checks_of_type(column.domain, column.name)
        for (source, value), name in zip(checks, column.domain.check_names, strict=True):
            what = f"a check of the type of '{self.table.name}.{column.name}'"
            formula = formulas.read_check(self._reader, source, value, self.table, what)
            check = Check("", name and self._stored(name), column.location, formula)
            self.table = replace(self.table, checks=(*self.table.checks, check))

    def _add_exclusion(self, written: syntax.Exclusion) -> None:
        """PostgreSQL keeps one that needs no extension: over equal values, or over ranges."""
        columns = [self.table.column(name_of(name), name.place) for name in written.columns]
        if written.method and name_of(written.method) == "gist":
            is_plain = all(column.type_name.lower() in _RANGES for column in columns)
        else:
            is_plain = not written.method or name_of(written.method) in ("btree", "hash")
        is_plain &= not any(column.problem for column in columns)
        if not (columns and is_plain and self._reader.is_schema):
            reason = "this EXCLUDE or key over periods is not supported"
            self._leave_out(written, reason, "test for clashes in a query")
            return
        name = name_of(written.name) if written.name else ""
        absent = Absent(name, self._what(written), is_key=True, on_postgres=written.place)
        self.table = replace(self.table, absent=(*self.table.absent, absent))

    def _leave_out(self, written: Written, reason: str, instead: str) -> None:
        name = name_of(written.name) if written.name else ""
        self._reader.leave_out(self._what(written), unsupported(written, reason, instead))
        self._source.replace(written.span, _NO_CONSTRAINT)
        is_key = isinstance(written, syntax.Exclusion)
        absent = Absent(name, self._what(written) * is_key, is_key)
        self.table = replace(self.table, absent=(*self.table.absent, absent))

    def _what(self, written: Written) -> str:
        what = f"constraint '{name_of(written.name)}'" if written.name else "a constraint"
        return f"{what} of '{self.table.name}'"

    def _name(self, written: Written, columns: tuple[str, ...], label: str) -> str:
        if not written.name:
            return naming.default_name(self._reader.catalog, self.table, columns, label)
        name = name_of(written.name)
        if any(each.name == name for each in self.table.constraints):
            message = f"'{self.table.name}' already has a constraint '{name}'"
            raise InvalidSqlError(message, written.name.place)
        return name

    def _stored(self, name: str) -> str:
        return naming.stored_part_name(self._reader.catalog, self.table, name)

    def _is_unproven(self, written: syntax.Constraint | syntax.Required) -> bool:
        is_added = self._altered_at is not None
        return is_added and _says(written, "NOT VALID") and self._reader.may_have_rows(self.table)

    def _add_key(self, written: syntax.Key, columns: tuple[str, ...]) -> None:
        table, place, primary = self.table, written.place, written.primary
        for clause in written.clauses:
            if clause.starts("USING INDEX") and not clause.starts("USING INDEX TABLESPACE"):
                reason = "a key made of an index is not supported"
                raise unsupported(clause, reason, "list its columns")
            self._source.replace(clause.span)
        if primary and table.primary_key:
            raise InvalidSqlError(f"'{table.name}' has two primary keys", place)
        for column in [table.column(name, place) for name in columns]:
            table = table.with_column(replace(column, nullable=column.nullable and not primary))
        name = self._name(written, () if primary else columns, "pkey" if primary else "key")
        key = Key(
            name,
            self._stored(name),
            place,
            columns,
            nulls_distinct=written.nulls_distinct,
            primary=primary,
            number=next_number(table),
            repeats=not primary and any(_is_on(each, columns) for each in table.keys),
            deferrable=_is_deferrable(written),
        )
        keys = [
            replace(k, repeats=True) if primary and _is_on(k, columns) else k for k in table.keys
        ]
        twin = next((each for each in keys if _is_twin(each, key)), None)
        if twin is None or self._altered_at:
            keys.append(key)
        elif written.name and twin.name.startswith(f"{table.name}_"):
            # CREATE TABLE makes one constraint of two that are alike, under the name that is given.
            keys[keys.index(twin)] = replace(twin, name=key.name, stored=key.stored)
        self.table = replace(table, keys=tuple(keys), sized_for=(*table.sized_for, columns))

    def _add_check(
        self, written: syntax.Check | syntax.Required, source: Source, value: syntax.Expression
    ) -> None:
        formula = formulas.read_check(self._reader, source, value, self.table, self._what(written))
        read = formula.columns
        label = "check" if isinstance(written, syntax.Check) else "not_null"
        name = self._name(written, read if len(read) == 1 else (), label)
        unproven = self._is_unproven(written)
        check = Check(name, self._stored(name), written.place, formula, unproven=unproven)
        self.table = replace(self.table, checks=(*self.table.checks, check))

    def _add_reference(self, written: syntax.Reference, columns: tuple[str, ...]) -> None:
        table, place, parent_name = (
            self.table,
            written.parent.place,
            self._reader.name_of(written.parent),
        )
        is_own = parent_name == table.name
        parent = table if is_own else self._reader.catalog.table(parent_name, place)
        parent_columns = names_of(written.parent_columns) or parent.primary_key
        for name in columns:
            table.column(name, place)
        wanted = {parent.column(name, place).name for name in parent_columns}
        is_unique = any(wanted == set(each.columns) for each in parent.unique_keys)
        if not is_unique or len(columns) != len(wanted):
            raise InvalidSqlError(f"no unique key of '{parent.name}' matches this reference", place)
        on_delete, on_update = (
            "" if action in ("RESTRICT", "NO ACTION") else action
            for action in (written.on_delete, written.on_update)
        )
        name = self._name(written, columns, "fkey")
        reference = Reference(
            name,
            self._stored(name),
            written.place,
            ForeignKey(columns, parent_name, parent_columns),
            on_delete,
            on_update,
            matches_fully=written.matches_fully and len(columns) > 1,
            added=self._altered_at,
            late=self._reader.is_late_for(table),
            deferrable=_is_deferrable(written),
            unproven=self._is_unproven(written),
        )
        self.table = replace(table, references=(*table.references, reference))


def next_number(table: TableDef) -> int:
    """Number a new key or index."""
    return 1 + max((each.number for each in (*table.keys, *table.indexes)), default=0)


def _says(written: syntax.Constraint | syntax.Required, phrase: str) -> bool:
    return any(state.words == phrase for state in written.states)


def _is_deferrable(written: syntax.Constraint) -> bool:
    return _says(written, "DEFERRABLE") or _says(written, "INITIALLY DEFERRED")


def _is_on(index: Index, columns: tuple[str, ...]) -> bool:
    return set(index.columns) == set(columns)


def _is_twin(key: Key, other: Key) -> bool:
    is_alike = (key.nulls_distinct, key.deferrable) == (other.nulls_distinct, other.deferrable)
    return is_alike and key.columns == other.columns
