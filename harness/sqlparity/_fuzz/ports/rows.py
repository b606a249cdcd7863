"""Draws the rows of one of the original's tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from itertools import chain

from sqlparity._core.tables import Column
from sqlparity._core.types import Kind, Row, SqlType, Value
from sqlparity._fuzz.constraints import Constraints
from sqlparity._fuzz.pools import Mood, Pool, fitting_to, samples_for
from sqlparity._fuzz.ports.code import vocabulary_in
from sqlparity._fuzz.ports.meetings import Meetings
from sqlparity._fuzz.ports.source import Source
from sqlparity._fuzz.ports.tables import Described
from sqlparity._fuzz.ports.values import aimed_values, like_match, near_misses, port_pool
from sqlparity._fuzz.rows import MOST_ROWS, Drawn, Record, TableMaker, Twist
from sqlparity._syntax.lexer import tokens

# A twist is drawn a number up to twice MOST_ROWS, and leaves the row alone below its threshold.
_OFTEN, _SOMETIMES, _SELDOM = 7, 13, 16
# An identity goes on from the largest key, which must be within its own range.
_IDENTITIES = (1, 10**9)


class SourceChecks(Constraints):
    """Asks the source what a table's checks take. Any other rule drops a row as it is loaded."""

    def __init__(self, source: Source, table: Described, is_inserted_into: bool) -> None:
        self.table = table
        # A sequence is ahead of the keys that it has given, and a case cannot say that it is.
        starts = [each.number for each in source.numbers if not each.is_identity]
        self._to_be_given = {
            n + step for n in starts * is_inserted_into for step in range(MOST_ROWS)
        }
        linked = {key.columns for key in table.foreign_keys}
        self._own_keys = set(table.unique_keys[:1]) - linked
        self.columns = tuple(column for column in table.columns if not column.generated)
        checks = source.declared.checks[table.bare.lower()]
        self.vocabularies = {check: vocabulary_in(tokens(check, source.target)) for check in checks}
        self._read = {
            check: [column for column in self.columns if column.name.lower() in found.words]
            for check, found in self.vocabularies.items()
        }
        self._has_empty_text = source.tables.dialect.has_empty_text
        self.entangled = [
            c for c in self.columns if any(c in read and read[1:] for read in self._read.values())
        ]

        @cache
        def fails(check: str, values: Row) -> bool:
            record = {c.name: value for c, value in zip(self._read[check], values, strict=True)}
            return source.tables.fails(source.stored[table.name], check, record)

        self._fails = fails

    def rules_of(self, column: Column) -> list[str]:
        return [check for check, read in self._read.items() if column in read]

    def takes_value(self, column: Column, value: Value) -> bool:
        is_numbered = column.name in self.table.identities
        bounds = _IDENTITIES if is_numbered else self.table.ranges.get(column.name)
        if bounds and isinstance(value, int | Decimal) and not bounds[0] <= value <= bounds[1]:
            return False
        if (column.name,) in self._own_keys and value in self._to_be_given:
            return False
        own = (check for check, read in self._read.items() if read == [column])
        return (value != "" or self._has_empty_text) and not any(
            self._fails(check, (value,)) for check in own
        )

    def takes_row(self, row: Row) -> bool:
        values = dict(zip(self.columns, row, strict=True))
        # A value that was borrowed from another column has not been sifted.
        names = {*self.table.identities, *chain(*self._own_keys)}
        numbered = (column for column in values if column.name in names)
        if not all(self.takes_value(column, values[column]) for column in numbered):
            return False
        shared = ((check, read) for check, read in self._read.items() if read[1:])
        return not any(self._fails(check, (*map(values.get, read),)) for check, read in shared)

    def takes_together(self, rows: Sequence[Row]) -> bool:
        return True


@dataclass(eq=False, kw_only=True)
class SourceMaker(TableMaker):
    """`is_held` tells the values that the port's own column is likely to take. Others come late."""

    constraints: SourceChecks
    meetings: Meetings
    is_held: Callable[[Column, Value], bool]

    def aim(self, makers: Mapping[str, "SourceMaker"]) -> None:
        """Lean to the query's conditions, to its joins, and to ties."""
        linked = {name for key in self.table.foreign_keys for name in key.columns}
        read = [c for c in self.constraints.columns if self.is_named and self._is_read(c)]
        own = [column for column in read if column.name not in linked]
        self.wanted = {
            column.name: partial(self._aimed, column)
            for column in self.constraints.columns
            if column in own or column.name in self.unique_columns - linked
            if self.meetings.is_tested(column.name.lower())
        }
        twists: list[Twist] = []
        for column in own:
            is_key = (column.name,) in self.keys
            joined = self.meetings.joined(column.name.lower())
            partners = [
                (maker, other.name)
                for maker in makers.values()
                for other in maker.constraints.columns
                if maker.is_named and other.name.lower() in joined
                if maker is not self or not (is_key or other is column)
            ]
            twists += [partial(_borrow, column, [(self, column.name)], _SOMETIMES)] * (not is_key)
            twists += [partial(_borrow, column, partners, _OFTEN)] * bool(partners)
        twists += [partial(_miss, column) for column in read if column.type.is_text]
        nullable = [column.name for column in read if column.nullable]
        self.twists = [*twists, *[partial(_empty, nullable)] * (len(nullable) > 1)]

    def choices(self, drawn: Drawn) -> Sequence[Record]:
        """Favour the rows that meet the query's conditions, so that long joins have some."""
        wanted, rows = self._wanted.items(), drawn.get(self.table.name, ())
        best = [row for row in rows if all(row[name] in values for name, values in wanted)]
        return [*super().choices(drawn), *best * 2 * bool(wanted)]

    def _aimed(self, column: Column, usual: Sequence[Value]) -> list[Value]:
        met = self.meetings.constants(column.name.lower())
        aimed = [*aimed_values(column.type, met), *[None] * 3 * ({"is", "null"} <= met.words)]
        return [value for value in aimed if value in usual]

    def _pool(self, column: Column) -> Pool:
        checks, name = self.constraints, column.name
        pool = port_pool(column.type, self.meetings.constants(name.lower()), self.vocabulary)
        if column.type.kind is Kind.UNKNOWN:
            return pool
        rules = [checks.vocabularies[check] for check in checks.rules_of(column)]
        allowed = (value for rule in rules for value in aimed_values(column.type, rule))
        pool = replace(pool, common=[*pool.common, *dict.fromkeys(allowed)])
        if any(key[-1] == name for key in self.keys):
            taken = [row[name] for row in self.brought]
            pool = pool.for_a_key(taken, MOST_ROWS * ((name,) in self.keys))
        limits = (*pool.limits, *checks.table.ranges.get(name, ()))
        pool = replace(pool, limits=() if name in checks.table.identities else limits)
        pool = self._sifted(column, pool)
        if len(set(pool.usual)) < (MOST_ROWS if name in self.unique_columns else 2):
            own = rules[0] if rules else self.vocabulary
            matches = tuple(like_match(text, n) for text in own.strings for n in range(MOST_ROWS))
            samples = samples_for(column.type, replace(own, strings=matches))
            pool = self._sifted(column, replace(pool, edges=[*pool.edges, *samples]))
        return pool

    def _sifted(self, column: Column, pool: Pool) -> Pool:
        takes, is_held = (
            partial(self.constraints.takes_value, column),
            partial(self.is_held, column),
        )
        pool = Pool(*(list(filter(takes, values)) for values in vars(pool).values()))
        held = Pool(*(list(filter(is_held, values)) for values in vars(pool).values()))
        late = [value for value in dict.fromkeys([*pool.usual, *pool.limits]) if not is_held(value)]
        return replace(held, awkward=[*pool.awkward, *late[:1], *late[-2:]]) if held.usual else pool


def twisted(value: Value, sql_type: SqlType, pick: int, mood: Mood) -> list[Value]:
    """Return a value, or for some picks a near miss of it, if that is of a type."""
    if isinstance(value, str):
        misses = near_misses(value)[: None if mood is Mood.AWKWARD else -1]
        value = [value, value, *misses][pick % (len(misses) + 2)]
    return fitting_to([value], sql_type)


def _borrow(
    column: Column,
    partners: Sequence[tuple[TableMaker, str]],
    threshold: int,
    row: Record,
    pick: int,
    drawn: Drawn,
    mood: Mood,
) -> None:
    """Take a value from an earlier row, so that a hierarchy has loops only by chance."""
    if pick >= threshold:
        rows = ((each, name) for maker, name in partners for each in maker.choices(drawn))
        if values := [each[name] for each, name in rows if each[name] is not None]:
            for value in twisted(values[pick % len(values)], column.type, pick + len(values), mood):
                row[column.name] = value


def _miss(column: Column, row: Record, pick: int, _: Drawn, mood: Mood) -> None:
    """Respell a text, which may be a constant of the query or the key of a parent."""
    if pick >= _OFTEN and mood is not Mood.PLAIN:
        for value in twisted(row[column.name], column.type, pick, mood):
            row[column.name] = value


def _empty(columns: Sequence[str], row: Record, pick: int, _: Drawn, __: Mood) -> None:
    if pick >= _SELDOM:
        row.update(dict.fromkeys(columns))
