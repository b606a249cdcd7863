"""Draws rows that a schema takes, and that a query's conditions often let through."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, cycle, islice
from operator import add

from hypothesis import strategies as st

from sqlparity._core.tables import Column, ForeignKey, Table
from sqlparity._core.types import Row, Value
from sqlparity._fuzz.constraints import Constraints
from sqlparity._fuzz.pools import Mood, Pool, Values, fresh_value, pool_for, samples_for, weighted
from sqlparity._fuzz.zones import USUAL_ZONES
from sqlparity._runner.compiling.vocabulary import Vocabulary, vocabulary_of
from sqlparity._suite.model import TableRows

Record = dict[str, Value]
# The rows that have been drawn so far, by table.
Drawn = dict[str, list[Record]]
# Of each row: its values, those that replace them to meet conditions, and its picks of parents,
# and then for its twists.
_Drafts = st.SearchStrategy[list[tuple[Row, Record, tuple[int, ...]]]]
# Changes a row, given a small number that is drawn for it, and the rows before it.
Twist = Callable[[Record, int, Drawn, Mood], None]

MOST_ROWS = 8
_MOST_REPAIRS = 16


@dataclass(eq=False)
class TableMaker:
    """One table's rows, besides those that the schema has `brought`.

    Unless the query names it, it is there as a parent of one that is named, or else as a child.
    `wanted` has, for some columns, what picks out the values that meet the query's conditions.
    """

    table: Table
    constraints: Constraints
    vocabulary: Vocabulary
    brought: Sequence[Record]
    is_named: bool
    is_parent: bool
    gets_rows: bool
    may_be_written: bool
    wanted: Mapping[str, Callable[[Sequence[Value]], Sequence[Value]]] = field(default_factory=dict)
    zone_columns: Collection[str] = ()
    twists: Sequence[Twist] = ()
    fewest_rows: int = 0

    @cached_property
    def keys(self) -> list[tuple[str, ...]]:
        """The sets of given columns in which no two rows are alike."""
        names = {column.name for column in self.constraints.columns}
        keys = (self.table.primary_key, *self.table.unique_keys)
        return [key for key in keys if key and names.issuperset(key)]

    @cached_property
    def unique_columns(self) -> set[str]:
        """The columns of those, and of unique indexes that are partial or on expressions."""
        words = vocabulary_of(v for rule in self.table.unique_rules for v in rule.values).words
        indexed = {name for name in self.table.column_names if name.lower() in words}
        return indexed.union(*self.keys)

    @cached_property
    def pools(self) -> dict[str, Pool]:
        """The values that each given column takes."""
        return {column.name: self._pool(column) for column in self.constraints.columns}

    def usual(self, column: str) -> list[Value]:
        """List values that a column takes; none if it is generated."""
        return self.pools[column].usual if column in self.pools else []

    def choices(self, drawn: Drawn) -> Sequence[Record]:
        """List the rows for another row or a parameter to refer to."""
        return [*drawn.get(self.table.name, ()), *self._some_brought]

    def best_choices(self, drawn: Drawn) -> Sequence[Record]:
        """List those that are known to meet the query's conditions, or else all."""
        rows, wanted = self.choices(drawn), self._wanted.items()
        return [row for row in rows if all(row[name] in values for name, values in wanted)] or rows

    def draw(
        self, draw: st.DrawFn, makers: Mapping[str, "TableMaker"], drawn: Drawn, mood: Mood
    ) -> None:
        """Add this table's rows. Foreign keys to tables that come later are linked afterwards."""
        rows = drawn[self.table.name] = []
        for values, meeting, picks in draw(self._lists[mood if self.is_named else Mood.PLAIN]):
            row = dict(zip(self.pools, values, strict=True)) | meeting
            keys = zip(self.table.foreign_keys, picks, strict=False)
            ready = [(key, pick) for key, pick in keys if key.parent in drawn]
            is_linked = self._link(row, ready, makers, drawn)
            for twist, pick in zip(self.twists, reversed(picks), strict=False):
                twist(row, pick, drawn, mood)
            if is_linked and (allowed := self._repaired(row, rows)):
                rows.append(allowed)

    def close_cycles(self, makers: Mapping[str, "TableMaker"], drawn: Drawn) -> bool:
        """Give each row its missing parents, or else drop it. Say whether any was changed."""
        before, rows = drawn[self.table.name], list[Record]()
        for number, row in enumerate(before):
            keys = self.table.foreign_keys
            missing = [(key, number) for key in keys if _dangles(row, key, makers, drawn)]
            linked = dict(row)
            if self._link(linked, missing, makers, drawn) and self._is_allowed(linked, rows):
                rows.append(linked)
        drawn[self.table.name] = rows
        return rows != before

    def crowd(self, drawn: Drawn, size: int) -> None:
        """Add `size` copies of the best rows, if new values in their keys can tell them apart."""
        rows = drawn[self.table.name]
        linked = {name for key in self.table.foreign_keys for name in key.columns}
        own = [c for c in self.constraints.columns if c.name in self.unique_columns - linked]
        # The copies come in no order of their keys.
        numbers = [*range(1, size, 2), *range(0, size, 2)]
        for number, model in zip(numbers, cycle(self.best_choices(drawn)), strict=False):
            fresh = ((column, fresh_value(column.type, number)) for column in own)
            row = {name: model[name] for name in self.pools} | {
                column.name: value
                for column, value in fresh
                if value is not None and self.constraints.takes_value(column, value)
            }
            if self._is_allowed(row, rows):
                rows.append(row)

    def table_rows(self, drawn: Drawn) -> TableRows:
        """Return the rows to load. A column for which we know no value takes its default."""
        names = tuple(c.name for c in self.constraints.columns if not self._takes_default(c))
        rows = [tuple(row[name] for name in names) for row in drawn[self.table.name]]
        return TableRows(self.table.name, names, rows)

    def find(self, values: Record, drawn: Drawn) -> Record | None:
        """Return a row that has these values."""
        rows = chain(drawn.get(self.table.name, ()), self.brought)
        return next((row for row in rows if values.items() <= row.items()), None)

    @cached_property
    def _some_brought(self) -> Sequence[Record]:
        return self.brought[:: max(1, len(self.brought) // (2 * MOST_ROWS))]

    @cached_property
    def _lists(self) -> dict[Mood, _Drafts]:
        count = len(self.table.foreign_keys) + len(self.twists)
        links = st.tuples(*[st.integers(0, 2 * MOST_ROWS)] * count)
        meeting = st.just(Record())
        if wanted := {name: st.sampled_from(values) for name, values in self._wanted.items()}:
            meeting = st.one_of(st.fixed_dictionaries(wanted), meeting)
        lists: dict[Mood, _Drafts] = {}
        for mood in Mood:
            values = st.tuples(*(self._values(column, mood) for column in self.constraints.columns))
            rows = st.tuples(values, meeting, links)
            if not self.gets_rows:
                lists[mood] = st.builds(list)
            elif self.is_named:
                # Two lists, because one alone would be empty too often.
                half = st.lists(rows, max_size=MOST_ROWS // 2)
                first = st.lists(rows, min_size=self.fewest_rows, max_size=MOST_ROWS // 2)
                lists[mood] = st.builds(add, first, half)
                if self.may_be_written and self._has_room_for_one_row:
                    lists[mood] = st.one_of(st.builds(list), lists[mood])
            else:
                is_needed = self.is_parent and not self.brought
                lists[mood] = st.lists(rows, min_size=int(is_needed), max_size=2 + self.is_parent)
        return lists

    @cached_property
    def _has_room_for_one_row(self) -> bool:
        return any(all(len(set(self.usual(name))) == 1 for name in key) for key in self.keys)

    @cached_property
    def _wanted(self) -> dict[str, Sequence[Value]]:
        found = {}
        for column in self.constraints.columns:
            if sift := self.wanted.get(column.name):
                pool, nulls = self.pools[column.name], [None] * column.nullable
                if values := sift([*pool.common, *nulls, *pool.constants, *pool.edges]):
                    found[column.name] = values
        return found

    def _link(
        self,
        row: Record,
        picks: Sequence[tuple[ForeignKey, int]],
        makers: Mapping[str, "TableMaker"],
        drawn: Drawn,
    ) -> bool:
        """Point a row at parents' rows, unless it was drawn with a NULL there."""
        fixed = set[str]()
        for key, pick in picks:
            if any(row.get(name) is None for name in key.columns) or key.parent not in makers:
                continue
            pairs = list(zip(key.columns, key.parent_columns, strict=True))
            parents = [*makers[key.parent].choices(drawn), *[row] * (key.parent == self.table.name)]
            # Keys may share a column, such as that of a tenant.
            parents = [
                p for p in parents if all(p.get(b) == row[a] for a, b in pairs if a in fixed)
            ]
            # A row is its own parent only where it must be, or no tree would have an end.
            if len(parents) > 1 and parents[-1] is row:
                parents.pop()
            elif parents and parents[-1] is row and self._may_be_null(key):
                parents = []
            parent = parents[pick % len(parents)] if parents else {}
            row.update({own: parent.get(theirs) for own, theirs in pairs if own not in fixed})
            if not parents and fixed.issuperset(key.columns):
                return False
            fixed.update(key.columns)
        return True

    def _may_be_null(self, key: ForeignKey) -> bool:
        return all(column.nullable for column in self.table.columns if column.name in key.columns)

    def _repaired(self, row: Record, others: Sequence[Record]) -> Record | None:
        """Return the row if it is allowed, or else the same with one column changed."""
        if self._is_allowed(row, others):
            return row
        if self.constraints.takes_row(self._as_row(row)):
            return None
        variants = islice(self._variants(row), _MOST_REPAIRS)
        return next((each for each in variants if self._is_allowed(each, others)), None)

    def _variants(self, row: Record) -> Iterator[Record]:
        linked = {name for key in self.table.foreign_keys for name in key.columns}
        for turn in range(_MOST_REPAIRS):
            for column in self.constraints.entangled:
                pool = self.pools[column.name]
                values = () if column.name in linked else (*pool.common, *pool.edges)
                for value in [*[None] * column.nullable, *values][turn : turn + 1]:
                    yield row | {column.name: value}

    def _is_allowed(self, row: Record, others: Sequence[Record]) -> bool:
        required = (
            c for c in self.constraints.columns if not (c.nullable or self._takes_default(c))
        )
        if any(row[column.name] is None for column in required):
            return False
        rows = [*self.brought, *others]
        for key in self.keys:
            own = {name: row[name] for name in key}
            if None not in own.values() and any(own.items() <= other.items() for other in rows):
                return False
        together = [self._as_row(each) for each in (*rows, row)]
        return self.constraints.takes_row(together[-1]) and self.constraints.takes_together(
            together
        )

    def _as_row(self, row: Record) -> Row:
        return tuple(row[column.name] for column in self.constraints.columns)

    def _takes_default(self, column: Column) -> bool:
        return not (self.pools[column.name].usual or column.nullable) and bool(column.default)

    def _values(self, column: Column, mood: Mood) -> Values:
        pool = self.pools[column.name]
        if not self._matters(column):
            return st.just([*pool.usual, None][0])
        nulls = [None] * column.nullable
        usual = ((pool.common, 7), (nulls, 4), (pool.constants, 4), (pool.edges, 5))
        # What a target cannot hold would differ there, whatever the query.
        is_idle = mood is Mood.AWKWARD and not self._is_read(column)
        return weighted(*usual, *pool.in_mood(Mood.PLAIN if is_idle else mood))

    def _is_read(self, column: Column) -> bool:
        return self.vocabulary.every_column or column.name.lower() in self.vocabulary.words

    def _matters(self, column: Column) -> bool:
        """Varying a column that nothing reads would only slow drawing and shrinking down."""
        keys = [*self.keys, *(key.columns for key in self.table.foreign_keys)]
        return (
            (self.is_named and (self.may_be_written or self._is_read(column)))
            or any(column.name in key for key in keys)
            or column in self.constraints.entangled
        )

    def _pool(self, column: Column) -> Pool:
        is_zone = column.name in self.zone_columns and column.type.is_text
        if labels := self.constraints.labels(column) or USUAL_ZONES * is_zone:
            pool = Pool(labels, (), ())
        else:
            own = vocabulary_of(self.constraints.rules_of(column))
            pool = pool_for(column.type, self.vocabulary.with_tokens_of(own))
            pool = replace(pool, common=[*pool.common, *pool_for(column.type, own).constants])
        if any(key[-1] == column.name for key in self.keys):
            taken = [row[column.name] for row in self.brought]
            pool = pool.for_a_key(taken, MOST_ROWS * ((column.name,) in self.keys))
        if (column.default or "").startswith("nextval("):
            # The sequence must have a number left after the largest key.
            pool = replace(pool, limits=())

        def allowed(values: Sequence[Value]) -> list[Value]:
            return [value for value in values if self.constraints.takes_value(column, value)]

        pool = Pool(*map(allowed, vars(pool).values()))
        # A key needs a value for each row, and one more to insert.
        fewest = MOST_ROWS + 1 if column.name in self.unique_columns else 2
        if len(set(pool.usual)) < fewest and not labels:
            samples = allowed(samples_for(column.type, own))
            pool = replace(pool, common=[*pool.common, *samples[: fewest + MOST_ROWS]])
        return pool


def draw_tables(
    draw: st.DrawFn,
    makers: Mapping[str, TableMaker],
    drawn: Drawn,
    mood: Mood,
    has_cycle: bool,
    crowd: int,
) -> tuple[TableRows, ...]:
    """Fill `drawn` and return its rows. One of the tables that are named gets a `crowd` more."""
    for maker in makers.values():
        maker.draw(draw, makers, drawn, mood)
    is_unsettled = has_cycle
    while is_unsettled:
        is_unsettled = sum(each.close_cycles(makers, drawn) for each in makers.values()) > 0
    if crowd and (filled := [m for m in makers.values() if m.is_named and drawn[m.table.name]]):
        draw(st.sampled_from(filled[::-1])).crowd(drawn, crowd)
    return tuple(maker.table_rows(drawn) for name, maker in makers.items() if drawn[name])


def _dangles(row: Record, key: ForeignKey, makers: Mapping[str, TableMaker], drawn: Drawn) -> bool:
    values = {b: row.get(a) for a, b in zip(key.columns, key.parent_columns, strict=True)}
    if None in values.values() or key.parent not in makers:
        return False
    return makers[key.parent].find(values, drawn) is None


def rotations(tables: Sequence[TableRows]) -> Iterator[list[TableRows]]:
    """Put each row first, and each last, in some order."""
    most = max((len(each.rows) for each in tables), default=1)
    for turn in range(min(MOST_ROWS, most)):
        yield [replace(t, rows=[*t.rows[turn:], *t.rows[:turn]][::-1]) for t in tables]
