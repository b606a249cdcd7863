"""What a session's tables hold, and the least work that makes them hold a dataset."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from operator import is_
from typing import cast

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import EngineError, Location, NotModelledError, SqlParityError
from sqlparity._core.loading import Pause, Restart
from sqlparity._core.ordering import reachable
from sqlparity._core.scripts import Script, Statement
from sqlparity._core.sessions import Limits, Session, rows_of
from sqlparity._core.tables import Table
from sqlparity._core.targets import Target
from sqlparity._core.types import Row
from sqlparity._runner.compiling.parts import ReachedRelations
from sqlparity._runner.compiling.programs import Program, SchemaProgram
from sqlparity._runner.memo import attempt, unwrap
from sqlparity._runner.steps import run_steps
from sqlparity._runner.workers.datasets import Dataset, whole_number
from sqlparity._runner.workers.traces import WatchedSession
from sqlparity._suite.model import TableRows

# Above this, it is quicker to check a foreign key once for all rows than to keep it.
_MOST_ROWS_CHECKED_SINGLY = 1000


def reach_of(
    dataset: Dataset, target: Target, ports: Sequence[Compiled] = (), tables: Iterable[str] = ()
) -> ReachedRelations | None:
    """Say what is needed to run ports of ours and read some tables, or `None` for the whole schema.

    A table that has rows is always needed, so a row that a target rejects fails all of its case.
    """
    if not (parts := dataset.schema.parts(target)):
        return None
    inserts = [dataset.inserts.compiled(target)] if dataset.inserts and not dataset.copy else []
    return parts.reach([*ports, *inserts], [*tables, *dataset.batches])


class Contents:
    """A schema's tables in one session. Those of a large one are made as they are needed."""

    def __init__(self, session: Session, schema: SchemaProgram, limits: Limits) -> None:
        """Take over an empty scratch space."""
        self._session, self._limits = session, limits
        self._schema, self._target = schema, session.info.target
        self._parts = schema.parts(self._target)
        if not self._parts:
            schema.create_in(session, limits)
        # The steps of `_parts` that have run, in that order.
        self._made: dict[int, None] = {}
        self._upkeep = schema.upkeep(self._target)
        self._upkeep = replace(self._upkeep, pauses=(*self._upkeep.pauses, *self._asked_pauses()))
        # The schema's own routines may change settings, which no statement's text would show.
        asked = self._upkeep.settings_query if schema.is_applied else ""
        self._usual_settings = [str(sql) for (sql,) in self._rows(asked)] if asked else []
        self._tables = {table.name: table for table in schema.parents_first}
        self._holds: Dataset | None = None
        self._loaded: dict[str, Sequence[TableRows]] = {}
        self._watched: WatchedSession | None = None
        # Tables that a run has written, and those that `data.sql` has.
        self._written: set[str] = set()
        self._inserted: set[str] = set()
        self._must_start_over = False
        self._has_rows_of_statements = schema.outline.inserts_rows
        restarts = () if self._has_rows_of_statements else self._upkeep.restarts
        self._positions = {each.sequence: each.start for each in restarts}

    def can_hold(self, dataset: Dataset, reach: ReachedRelations | None) -> bool:
        """Say whether adding tables and changing rows will do, or else all must be made again."""
        if dataset.schema is not self._schema or self._is_out_of_order(reach):
            return False
        if dataset is self._holds and not self._watched:
            return True
        # Rows that the schema's own statements insert can be put back only from a copy.
        if self._schema.outline.inserts_rows and not dataset.copy:
            return False
        with suppress(EngineError, NotModelledError):
            self._take_stock()
        return not self._must_start_over

    def hold(self, dataset: Dataset, limits: Limits, reach: ReachedRelations | None) -> None:
        """Make the tables hold just this dataset."""
        self._limits = limits
        self._make(reach)
        if dataset is self._holds and not self._written:
            return
        self._holds = None
        if dataset.copy and self._has_rows_of_statements:
            self._written, self._has_rows_of_statements = set(self._upkeep.tables), False
        self._fill(dataset, self._stale(dataset))
        if dataset.inserts and not dataset.copy:
            run_steps(self.for_writing(dataset), dataset.inserts.compiled(self._target), limits)
            self._take_stock()
            self._inserted, self._written = self._written, set()
        self._execute(self._upkeep.refreshes)
        self._holds = dataset

    def for_writing(self, dataset: Dataset) -> Session:
        """Move each sequence past the keys, and return the session, watched for what it changes."""
        for restart in self._upkeep.restarts:
            self._move(restart, self._past_inserted(restart, dataset.position(restart)))
        self._watched = WatchedSession(self._session, self._upkeep, self._limits)
        return cast(Session, self._watched)

    def _is_out_of_order(self, reach: ReachedRelations | None) -> bool:
        """Foreign keys act in the order of their making, which no earlier query may decide."""
        if not self._parts or (reach and not reach.in_cascade):
            return False
        wanted = dict.fromkeys(self._parts.places(reach.in_cascade if reach else None))
        return [place for place in self._made | wanted if place in wanted] != list(wanted)

    def _make(self, reach: ReachedRelations | None) -> None:
        if not self._parts:
            return
        wanted = self._parts.places(reach.relations if reach else None)
        if missing := [place for place in wanted if place not in self._made]:
            held, self._holds = self._holds, None
            with self._in_doubt():
                run_steps(self._session, self._parts.script(missing), self._limits)
            self._holds = held
            self._made |= dict.fromkeys(missing)
        if missing or not self._made:
            self._upkeep = self._parts.upkeep(self._made)

    @contextmanager
    def _in_doubt(self) -> Iterator[None]:
        """If this work is cut short, nobody knows what the session holds."""
        earlier, self._must_start_over = self._must_start_over, True
        yield
        self._must_start_over = earlier

    def _take_stock(self) -> None:
        watched, self._watched = self._watched, None
        if watched is None:
            return
        with self._in_doubt():
            traces = watched.traces()
            self._execute([*traces.undoing, *self._usual_settings])
        self._must_start_over |= traces.is_everything
        self._written |= traces.tables
        for sequence in traces.sequences:
            self._positions.pop(sequence, None)

    def _stale(self, dataset: Dataset) -> set[str]:
        """Name the tables to empty and fill. A small one goes with its parent."""
        stale = self._written | self._inserted
        for name in self._upkeep.tables:
            held, wanted = self._loaded.get(name, ()), dataset.batches.get(name, ())
            if len(held) != len(wanted) or not all(map(is_, held, wanted)):
                stale.add(name)
        small = {name for name in self._loaded if not self._is_large(name, dataset)}
        keys_to = self._upkeep.keys_to
        return reachable(stale, lambda name: (k.table for k in keys_to([name]) if k.table in small))

    def _fill(self, dataset: Dataset, stale: Collection[str]) -> None:
        names = (name for name in self._tables if name in stale and name in self._upkeep.tables)
        order = {name: place for place, name in enumerate(names)}
        pauses = [each for each in self._upkeep.pauses if self._is_in_the_way(each, order, dataset)]
        with self._in_doubt():
            self._execute(dict.fromkeys(sql for each in pauses for sql in each.stop))
            for name in reversed(order):
                self._empty(name, dataset)
            self._written, self._inserted = set(order), set()
            # A row that is rejected spoils only rows, unless a foreign key is to be checked now.
            rejection = attempt(lambda: self._load_tables(order, dataset))
            if isinstance(rejection, SqlParityError) and any(each.parent for each in pauses):
                raise rejection
            for pause in {each.resume: each for each in pauses}.values():
                with _blaming(dataset.batches.get(pause.table, ())):
                    self._execute(pause.resume)
        unwrap(rejection)
        self._written = set()

    def _empty(self, name: str, dataset: Dataset) -> None:
        if name in self._loaded or name in self._written or name in self._inserted:
            verb = "TRUNCATE TABLE" if self._is_large(name, dataset) else "DELETE FROM"
            self._execute([f"{verb} {self._upkeep.tables[name]}"])
        self._loaded.pop(name, None)

    def _load_tables(self, order: Iterable[str], dataset: Dataset) -> None:
        for name in (name for name in order if name in dataset.batches):
            self._loaded[name] = dataset.batches[name]
            for given in dataset.batches[name]:
                self._load(given, dataset)

    def _is_in_the_way(self, pause: Pause, order: Mapping[str, int], dataset: Dataset) -> bool:
        child, parent = pause.table, pause.parent
        if parent is None:
            return child in order
        if parent in order and self._is_large(parent, dataset):
            return True
        if self._is_large(child, dataset):
            return child in order or parent in order
        if child not in order or parent not in order:
            return False
        if child == parent:
            return _refers_ahead(self._tables[child], dataset.batches.get(child, ()))
        return order[parent] > order[child]

    def _is_large(self, name: str, dataset: Dataset) -> bool:
        batches = (self._loaded.get(name, ()), dataset.batches.get(name, ()))
        most = max(sum(len(given.rows) for given in each) for each in batches)
        return most > _MOST_ROWS_CHECKED_SINGLY

    def _load(self, given: TableRows, dataset: Dataset) -> None:
        for restart in self._upkeep.restarts_of(given.table):
            if any(t == given.table and c not in given.columns for t, c in restart.columns):
                position = dataset.position(restart, before=given)
                self._move(restart, self._past_inserted(restart, position))
                del self._positions[restart.sequence]
        destination = self._schema.destination(given.table, given.columns, self._target)
        generated = {c.name for c in self._tables[given.table].columns if c.generated}
        held = range(len(given.columns)) if destination.positions is None else destination.positions
        kept = [i for i in held if given.columns[i] not in generated]
        if not kept:
            return self._add_default_rows(given)
        rows = given.rows
        if len(kept) < len(given.columns):
            columns = [given.columns[i] for i in kept]
            destination = self._schema.destination(given.table, columns, self._target)
            rows = [tuple(row[i] for i in kept) for row in rows]
        with _blaming([given]):
            return self._session.load(destination, rows)

    def _add_default_rows(self, given: TableRows) -> None:
        """Stand in for rows of which the target takes no given column, since they still count."""
        path, name = str(given.path or given.table), given.table.replace('"', '""')
        insert = Statement(f'INSERT INTO "{name}" DEFAULT VALUES', Location(path))
        compiled = Program(Script(path, (insert,)), self._schema).compiled(self._target)
        for _ in given.rows:
            run_steps(self._session, compiled, self._limits)

    def _past_inserted(self, restart: Restart, position: int) -> int:
        """Ask for the keys that only the database knows, since SQL gave them."""
        for table, column in restart.columns:
            if table in self._inserted or self._has_rows_of_statements:
                spelt = self._schema.destination(table, [column], self._target)
                extreme = f"{'MAX' if restart.step > 0 else 'MIN'}({spelt.columns[0]})"
                [(found,)] = self._rows(f"SELECT {extreme} FROM {spelt.table}")
                if (key := whole_number(found)) is not None:
                    position = restart.past(position, key)
        return position

    def _move(self, restart: Restart, position: int) -> None:
        if self._positions.get(restart.sequence) != position:
            self._execute(restart.to(position))
            self._positions[restart.sequence] = position

    def _asked_pauses(self) -> Iterator[Pause]:
        query = self._upkeep.pauses_query
        for table, parent, stop, resume in self._rows(query) if query else ():
            yield Pause(str(table), str(parent) if parent else None, (str(stop),), (str(resume),))

    def _rows(self, query: str) -> list[Row]:
        return rows_of(self._session.execute(query, limits=self._limits))

    def _execute(self, statements: Iterable[str]) -> None:
        for sql in statements:
            self._session.execute(sql, limits=self._limits)


def _refers_ahead(table: Table, batches: Sequence[TableRows]) -> bool:
    """Say whether a row comes before the one of its own table that it refers to."""
    for key in (key for key in table.foreign_keys if key.parent == table.name):
        seen = set()
        for given in batches:
            for row in given.rows:
                values = dict(zip(given.columns, row, strict=True))
                seen.add(tuple(map(values.get, key.parent_columns)))
                if None not in (own := tuple(map(values.get, key.columns))) and own not in seen:
                    return True
    return False


@contextmanager
def _blaming(batches: Sequence[TableRows]) -> Iterator[None]:
    """Give an error the place of the rows that came last, and of a file's rows the one at fault."""
    try:
        yield
    except (EngineError, NotModelledError) as error:
        if batches:
            last = batches[-1]
            error.location = Location(str(last.path or last.table))
            if last.path and isinstance(error, EngineError) and error.detail:
                error.message += f" ({error.detail})"
        raise
