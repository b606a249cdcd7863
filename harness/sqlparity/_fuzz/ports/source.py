"""The original's database, made once and then given the rows of one input after another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, partial

from sqlparity._compare.rows import have_same_rows
from sqlparity._core.errors import EngineError, NotModelledError, SqlParityError
from sqlparity._core.sessions import Bind, Limits, Simulated
from sqlparity._core.tables import Table
from sqlparity._core.targets import Target
from sqlparity._core.types import Row, Value
from sqlparity._fuzz.ports.code import Declared
from sqlparity._fuzz.ports.tables import Described, EditedTables
from sqlparity._fuzz.rows import Record
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.memo import Memo, attempt
from sqlparity._runner.native.databases import Contents, Database, NativeOutcome
from sqlparity._runner.native.reach import Reach
from sqlparity._runner.native.tables import StoredTable
from sqlparity._suite.model import TableRows
from sqlparity._syntax.clients.steps import ClientScript
from sqlparity._syntax.lexer import first_word

_BLOCKS = ("BEGIN", "DECLARE", "CALL")


class Source:
    """The rows that its schema has `brought` stay, as they would in a case.

    `flaws` has the first words for each that drawn rows show in a port's table or column.
    """

    def __init__(self, make: Callable[[], Database], schema: ClientScript, limits: Limits) -> None:
        self._make, self.schema, self._limits = make, schema, limits
        self._described = Memo()
        self.flaws: dict[tuple[Target, str, str], str] = {}
        self.start_over()

    def start_over(self) -> None:
        """Make the database again."""
        self._database = self._make()
        self.target = self._database.session.info.target
        has_triggers = any("TRIGGER" in call.text.upper() for call in self.schema.calls)
        self.tables = EditedTables(self._database.session, self._limits, has_triggers)
        self.brought = self.held = self._read(Contents(), self.tables.names)
        self.stored = {t.name: t for t in self.brought.tables if isinstance(t, StoredTable)}
        self.numbers = list(self.tables.next_numbers(self.brought.tables))
        self._given: Sequence[TableRows] | None = None
        self._taken: tuple[TableRows, ...] = ()
        self._was_written = self._is_spoilt = False
        self._moved = set[str]()

    @cached_property
    def declared(self) -> Declared:
        return Declared(self.schema.calls, self.target)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.schema.calls, self.target)

    @cached_property
    def _sets_packages(self) -> bool:
        """Whether the schema may leave values in a package's variables."""
        blocks = [
            call for call in self.schema.calls if first_word(call.text, self.target) in _BLOCKS
        ]
        return "PACKAGE" in self.reach.of(blocks).words

    def described(self, name: str) -> Described:
        return self._described.get(name, lambda: self.tables.describe(self.stored[name]))

    def parents_to_come(self, names: Sequence[str]) -> set[str]:
        """Name the tables that an earlier one cannot do without, as its key to them has no NULL."""
        return {
            key.parent
            for place, table in enumerate(map(self.described, names))
            for key in table.foreign_keys
            if key.parent in names[place + 1 :]
            if not any(column.nullable for column in table.columns if column.name in key.columns)
        }

    def records(self, contents: Contents, name: str) -> list[Record]:
        """Name the values of a table's rows, but for those that are computed."""
        names = self._given_columns(name)
        return [dict(zip(names, row, strict=True)) for row in self._rows(contents, name)]

    def hold(self, tables: Sequence[TableRows]) -> tuple[TableRows, ...]:
        """Have just these rows besides the schema's, and return those that were not rejected.

        Raise `EngineError` if they cannot be read back, as when a computed column overflows.
        """
        if self._was_written or self._is_spoilt or repr(tables) != repr(self._given):
            if self._is_spoilt or not self._put_back():
                self.start_over()
            self._is_spoilt, unknown = True, list[NotModelledError]()
            with self._cycles_open([each.table for each in tables]):
                added = ((t, self.tables.add(self.stored[t.table], t, unknown)) for t in tables)
                self._taken = tuple(replace(each, rows=rows) for each, rows in added if rows)
                self.held = self._read(self.brought, [each.table for each in self._taken])
            self._given, self._is_spoilt = tables, False
            if error := self.unreadable():
                self._given = None
                self.held = Contents({**self.held.read, **dict(map(self._as_given, self._taken))})
                raise error
            if unknown:
                self._given = None
                raise unknown[0]
        return self._taken

    def unreadable(self) -> SqlParityError | None:
        """Return the error with which a table that was readable at first is so no more."""
        found = (self.held.read.get(name) for name in self.stored)
        return next((each for each in found if isinstance(each, SqlParityError)), None)

    def run(self, query: ClientScript, binds: Mapping[str, Bind], spoils: bool) -> NativeOutcome:
        """Run a query on the rows that are held. One that `spoils` changes more than rows."""
        self._is_spoilt = True
        outcome = self._database.run(query, binds, True, for_ports=True, before=self.held)
        self._was_written = outcome.after is not outcome.before
        self.held = outcome.after
        if self._was_written and (forgetting := self.tables.dialect.forgetting):
            uses_package = "PACKAGE" in self.reach.of(query.calls).words
            spoils |= uses_package and self._sets_packages
            if uses_package and not spoils:
                self._database.session.respond(forgetting)
        self._is_spoilt = spoils or self.held.read.keys() != self.brought.read.keys()
        return outcome

    @contextmanager
    def in_order_of_loading(self) -> Iterator[None]:
        """Keep a simulator from reading by an index, which would hide the order of the rows."""
        session = self._database.session
        if isinstance(session, Simulated):
            session.use_indexes(False)
        try:
            yield
        finally:
            if isinstance(session, Simulated):
                session.use_indexes(True)

    def _cycles_open(self, names: Sequence[str]) -> AbstractContextManager[None]:
        is_needed = self.parents_to_come(names)
        return self.tables.parents_may_follow(names) if is_needed else nullcontext()

    def _put_back(self) -> bool:
        """Undo all that differs from the schema's rows, and say whether that has worked."""
        try:
            read = (n for n in self.stored if self.held.read[n] is not self.brought.read[n])
            changed = self.tables.in_order_of_loading(
                n for n in read if self._differs(self.held, n)
            )
            self._moved.update(changed)
            with self._cycles_open(changed):
                for name in changed:
                    self._restore_brought(name)
                for name in reversed(changed):
                    self._delete_others(name)
            # SQL Server would give the number itself to a table that has never had a row.
            self.tables.rewind(
                n for n in self.numbers if not n.is_identity or n.name in self._moved
            )
        except (EngineError, NotModelledError):
            return False
        # Only a query's own changes can have cascaded, or have been put back inexactly.
        now = self._read(self.brought, changed) if self._was_written else self.brought
        self._was_written = False
        return not any(self._differs(now, name) for name in changed if now is not self.brought)

    def _as_given(self, added: TableRows) -> tuple[str, tuple[Table, list[Row]]]:
        """Stand in for reading a table, well enough to take some added rows out again."""
        table = self.stored[added.table]
        records = (dict(zip(added.columns, row, strict=True)) for row in added.rows)
        rows = [tuple(map(each.get, table.column_names)) for each in records]
        return table.name, (table, [*self.brought.rows_of(table), *rows])

    def _differs(self, contents: Contents, name: str) -> bool:
        return not have_same_rows(self._rows(self.brought, name), self._rows(contents, name))

    def _restore_brought(self, name: str) -> None:
        if (brought := self._by_key(self.brought, name)) and self._was_written:
            held = self._by_key(self.held, name) or {}
            changes = [
                (dict(key), {c: value for c, value in row.items() if held[key][c] != value})
                for key, row in brought.items()
                if held.get(key, row) != row
            ]
            if changes:
                self.tables.update(self.stored[name], changes)
            self._add(
                name, [tuple(row.values()) for key, row in brought.items() if key not in held]
            )

    def _delete_others(self, name: str) -> None:
        brought, held = self._by_key(self.brought, name), self._by_key(self.held, name)
        if not brought or held is None:
            self.tables.delete(self.stored[name], ())
            self._add(name, self._rows(self.brought, name))
        elif others := [dict(key) for key in held if key not in brought]:
            self.tables.delete(self.stored[name], others)

    def _add(self, name: str, rows: list[Row]) -> None:
        given, unknown = TableRows(name, self._given_columns(name), rows), list[NotModelledError]()
        if rows:
            self.tables.add(self.stored[name], given, unknown)
        if unknown:
            raise unknown[0]

    def _by_key(
        self, contents: Contents, name: str
    ) -> dict[tuple[tuple[str, Value], ...], Record] | None:
        """Index the rows by the first key that takes no NULL, if there is one."""
        table = self.described(name)
        required = {c.name for c in table.columns if not (c.nullable or c.generated)}
        key = next(filter(required.issuperset, table.unique_keys), None)
        records = self.records(contents, name)
        return {tuple((c, each[c]) for c in key): each for each in records} if key else None

    def _given_columns(self, name: str) -> tuple[str, ...]:
        table = self.stored[name]
        return tuple(
            c.name
            for c, own in zip(table.columns, table.stored, strict=True)
            if not own.is_computed
        )

    def _rows(self, contents: Contents, name: str) -> list[Row]:
        table = self.stored[name]
        kept = [n for n, own in enumerate(table.stored) if not own.is_computed]
        return projected(contents.rows_of(table), kept)

    def _read(self, others: Contents, names: Sequence[str]) -> Contents:
        return Contents(
            {**others.read, **{n: attempt(partial(self.tables.read, n)) for n in names}}
        )
