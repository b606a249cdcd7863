"""A native topic's schema and one case's data on an engine, and what a query does there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from sqlparity._compare.rows import have_same_rows
from sqlparity._core.errors import (
    CannotRunError,
    ConnectionLostError,
    EngineError,
    Note,
    NotModelledError,
    SqlParityError,
)
from sqlparity._core.sessions import Bind, Limits, Session
from sqlparity._core.tables import Table
from sqlparity._core.targets import PortSettings
from sqlparity._core.types import Row
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.memo import attempt, unwrap
from sqlparity._runner.native.reach import Reach
from sqlparity._runner.native.sending import Sender, Transcript
from sqlparity._runner.native.tables import NextNumber, StoredTable, Tables
from sqlparity._runner.native.units import PlacedFault, left_by_query, left_by_setup
from sqlparity._suite.folders import case_files
from sqlparity._suite.model import Case, Topic
from sqlparity._suite.native.scripts import read_data, read_schema
from sqlparity._syntax.clients.steps import ClientScript


@dataclass(frozen=True)
class Contents:
    """What the tables hold at one moment. An error is kept for whoever needs what it withheld."""

    read: Mapping[str, tuple[Table, list[Row]] | SqlParityError] = field(default_factory=dict)

    @property
    def tables(self) -> list[Table]:
        """List them all. One that could not be read has no columns."""
        return [
            Table(name, ()) if isinstance(each, SqlParityError) else each[0]
            for name, each in self.read.items()
        ]

    def rows_of(self, table: Table) -> Sequence[Row]:
        return unwrap(self.read[table.name])[1]

    def all_of(self, table: Table) -> Sequence[Row]:
        """Return a table's rows, unless they lack a column that could not be read."""
        own, rows = unwrap(self.read[table.name])
        if isinstance(own, StoredTable) and own.unread:
            raise next(iter(own.unread.values()))
        return rows

    def changed_since(self, earlier: "Contents") -> list[str]:
        """Name the tables that are seen to differ, or to be gone."""
        before, after = earlier.readable_rows, self.readable_rows
        known = (name for name in after if name in before or name not in earlier.read)
        changed = [name for name in known if not have_same_rows(before.get(name, []), after[name])]
        return [*changed, *(name for name in earlier.read if name not in self.read)]

    @property
    def readable_rows(self) -> dict[str, list[Row]]:
        return {name: each[1] for name, each in self.read.items() if isinstance(each, tuple)}


@dataclass(frozen=True)
class NativeOutcome:
    """What a query did. A transaction that it `left_open` was undone before tables were read.

    `faults` are those of the units that it made, and `invalid` those that its schema has left.
    `next_numbers` are from before it ran, and are looked for only where a port will need them.
    """

    transcript: Transcript
    before: Contents
    after: Contents
    left_open: bool
    reach: Reach
    faults: Sequence[PlacedFault]
    invalid: Sequence[Note]
    next_numbers: Sequence[NextNumber] = ()

    @property
    def changed_tables(self) -> list[str]:
        return [] if self.after is self.before else self.after.changed_since(self.before)

    @property
    def is_exercised(self) -> bool:
        has_rows = any(result.rows for result in self.transcript.gathered.results)
        return bool(has_rows or self.transcript.changed or self.changed_tables)


@dataclass(frozen=True)
class Setup:
    """The scripts that come before each query of a case."""

    topic: Topic
    case: Case
    schema: ClientScript
    data: ClientScript

    @classmethod
    def of(cls, topic: Topic, case: Case) -> "Setup":
        return cls(topic, case, read_schema(topic), read_data(topic, case))


class Database:
    """It serves one query after another for as long as it `is_untouched`."""

    def __init__(
        self,
        session: Session,
        setup: Setup,
        settings: PortSettings,
        limits: Limits,
        notes: list[Note],
        schema_seconds: float = 0.0,
    ) -> None:
        self.session, self._limits = session, limits
        self._sender = Sender(session, notes.append)
        self._reach = Reach([*setup.schema.calls, *setup.data.calls], session.info.target)
        self._at_first = Contents()
        self.is_untouched = True
        notes += [*setup.schema.notes, *setup.data.notes]
        self._collate(settings.tsql_collation)
        for_schema = replace(limits, seconds=max(limits.seconds, schema_seconds))
        self._sender.set_up(setup.schema, for_schema, self._reach.may_write)
        if case_files(setup.case.folder).tables:
            has_triggers = any("TRIGGER" in call.text.upper() for call in setup.schema.calls)
            notes += Tables(session, limits).load(setup.case, setup.topic, has_triggers)
        self._sender.set_up(setup.data, limits, self._reach.may_write)
        if session.roll_back():
            raise EngineError("the schema or the case's data leaves a transaction open")
        calls = [*setup.schema.calls, *setup.data.calls]
        faults = left_by_setup(calls, session.info.target, session.faulty_units())
        self._invalid = [each.as_note() for each in faults if each.unit.is_certain]
        notes += [each.as_note() for each in faults if not each.unit.is_certain]

    def run(
        self,
        query: ClientScript,
        binds: Mapping[str, Bind],
        with_tables: bool,
        for_ports: bool = False,
        before: Contents | None = None,
        only: Collection[str] | None = None,
    ) -> NativeOutcome:
        """Tables are read if they are asked for, and around whatever may change them.

        The caller may know what they hold `before`, and that it can change `only` some of them.
        """
        writes = any(map(self._reach.may_write, query.calls))
        if not (before or self._at_first.read) and (writes or with_tables):
            self._at_first = self._contents(with_tables, Contents())
        before = before or self._at_first
        self.is_untouched = False
        numbers = self._next_numbers(query, before) if writes and for_ports else ()
        try:
            transcript = self._sender.query(query, binds, self._limits)
        except NotModelledError:
            # Many queries may meet one table that is set aside, and a schema is slow to load.
            self.is_untouched = not (writes or self.session.roll_back())
            raise
        left_open = self.session.roll_back()
        self.is_untouched = not (writes or transcript.error)
        if writes:
            self._sender.settle(query)
        after = self._contents(with_tables, before, only) if writes else before
        faults = left_by_query(query.calls, self.session.info.target, self.session.faulty_units)
        return NativeOutcome(
            transcript, before, after, left_open, self._reach, faults, self._invalid, numbers
        )

    def _next_numbers(self, query: ClientScript, before: Contents) -> Sequence[NextNumber]:
        # To ask a sequence would change what its CURRVAL is.
        if self._reach.of(query.calls).words & {"CURRVAL", "NEXTVAL"} == {"CURRVAL"}:
            return ()
        return list(Tables(self.session, self._limits).next_numbers(before.tables))

    def _collate(self, collation: str | None) -> None:
        if collation and (statement := NATIVES[self.session.info.target].collating):
            try:
                self.session.respond(statement.format(collation=collation), limits=self._limits)
            except (EngineError, NotModelledError) as error:
                raise CannotRunError(
                    f"cannot give the database its tsql_collation: {error}"
                ) from None

    def _contents(
        self, is_needed: bool, otherwise: Contents, only: Collection[str] | None = None
    ) -> Contents:
        try:
            tables = Tables(self.session, self._limits)
        except NotModelledError:
            if is_needed:
                raise
            return otherwise
        kept = {} if only is None else {n: v for n, v in otherwise.read.items() if n not in only}
        read = {
            name: kept.get(name) or attempt(partial(tables.read, name)) for name in tables.names
        }
        if lost := [each for each in read.values() if isinstance(each, ConnectionLostError)]:
            raise lost[0]
        return Contents(read)
