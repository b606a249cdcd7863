"""Values that each engine draws for itself: random ones, and the keys of new rows.

The expected side is given the other side's value for each, one for one and in all sets of rows at
once. The usual comparison follows, so a poor match can show a difference but never hide one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast
from uuid import UUID

from sqlparity._compare.masking import masked
from sqlparity._compare.sides import Keys, Sides
from sqlparity._core.randomness import is_marked, split_at_marked
from sqlparity._core.shapes import Ordering, ResultShape
from sqlparity._core.types import Row

# Enough to tell apart rows that differ only in their grandchildren.
_ROUNDS = 3
# Rows that differ anyway are matched by likeness, among so many.
_MOST_STRAYS = 50
_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


class _Drawn(NamedTuple):
    """Stands for a cell: one of these `keys`, or else a random value."""

    keys: Keys | None
    value: Any


_Partners = dict[_Drawn, _Drawn]


def reconciled(sets: Sequence[Sides]) -> list[Sides]:
    """Return normalised sets without the differences that drawing values explains."""
    matched = iter(_matched(masked([each for each in sets if not each.are_fixed])))
    return [each if each.are_fixed else next(matched) for each in sets]


def _matched(sets: Sequence[Sides]) -> list[Sides]:
    # Values that were drawn while loading belong to their rows, whatever the query then does.
    earlier = [Sides(each.shape, each.expected_before, each.actual_before) for each in sets]
    partners: _Partners = {}
    _Matching(earlier, *_both_with_drawn(earlier), partners).complete()
    expected, actual = _both_with_drawn(sets)
    partners |= _keys_in_order(sets)
    _Matching(sets, expected, actual, partners).complete()
    _follow_uuids_into_text(expected, actual, partners)
    return [
        replace(each, shape=_sortable(each), expected=[_renamed(row, partners) for row in rows])
        for each, rows in zip(sets, expected, strict=True)
    ]


def _both_with_drawn(sets: Sequence[Sides]) -> tuple[list[list[Row]], list[list[Row]]]:
    """Return each side's rows, with a `_Drawn` for each cell that may have been."""
    given = {
        row[index]
        for each in sets
        for index in each.marked
        for row in (*each.expected, *each.expected_before)
        if not is_marked(row[index])
    }
    ours = _new_keys(sets, [each.expected for each in sets])
    theirs = _new_keys(sets, [each.actual for each in sets])
    expected = [_with_drawn(s, s.expected, s.expected_before, ours, is_marked) for s in sets]
    actual = [
        _with_drawn(s, s.actual, s.actual_before, theirs, lambda v: v not in given) for s in sets
    ]
    return expected, actual


def _new_keys(sets: Sequence[Sides], side: Sequence[Sequence[Row]]) -> set[_Drawn]:
    """Find the keys that one side generated. A column that only refers to them may hold others."""
    return {
        _Drawn(keys, row[index])
        for each, rows in zip(sets, side, strict=True)
        for index, keys in each.keys.items()
        if each.shape.columns[index].copy_of == keys.column
        for row in rows
        if keys.is_new(row[index])
    }


def _with_drawn(
    sides: Sides,
    rows: Sequence[Row],
    before: Sequence[Row],
    new_keys: set[_Drawn],
    is_random: Callable[[object], bool],
) -> list[Row]:
    if not (sides.keys or sides.marked):
        return list(rows)
    old_rows = set(before)

    def cells(row: Row) -> Iterator[object]:
        is_old = row in old_rows
        for index, value in enumerate(row):
            keys = sides.keys.get(index)
            if keys and not is_old and _Drawn(keys, value) in new_keys:
                yield _Drawn(keys, value)
            elif index in sides.marked and value is not None and is_random(value):
                yield _Drawn(None, value)
            else:
                yield value

    return [cast(Row, tuple(cells(row))) for row in rows]


def _keys_in_order(sets: Sequence[Sides]) -> _Partners:
    """Match the first new key with the first, and so on."""
    ours = _new_keys(sets, [each.expected for each in sets])
    theirs = _new_keys(sets, [each.actual for each in sets])
    partners: _Partners = {}
    for keys in {keys for each in sets for keys in each.keys.values() if keys.in_order}:
        left, right = (sorted(key for key in side if key.keys is keys) for side in (ours, theirs))
        if len(left) == len(right):
            partners |= {a: b for a, b in zip(left, right, strict=True) if _may_match(a, b)}
    return partners


def _may_match(one: _Drawn, other: _Drawn) -> bool:
    if one.keys is not other.keys or type(one.value) is not type(other.value):
        return False
    if isinstance(one.value, str):
        return _has_same_text_around(one.value, other.value)
    return one.keys is None or one.keys.differ_by_a_gap(one.value, other.value)


def _has_same_text_around(marked: str, other: str) -> bool:
    start, *between, end = split_at_marked(marked)[::2]
    is_inside = all(text in other for text in between)
    return other.startswith(start) and other.endswith(end) and is_inside


def _follow_uuids_into_text(
    expected: Sequence[list[Row]], actual: Sequence[list[Row]], partners: _Partners
) -> None:
    """Where text is made of UUIDs that have partners, let it match only the same made of those."""
    digits = {a.value.hex: b.value.hex for a, b in partners.items() if isinstance(a.value, UUID)}

    def texts(side: Sequence[list[Row]]) -> set[_Drawn]:
        cells = (cell for rows in side for row in rows for _, cell in _drawn_in(row))
        return {cell for cell in cells if isinstance(cell.value, str)}

    def spelt(cell: _Drawn, renaming: Mapping[str, str]) -> str:
        return _UUID.sub(lambda m: renaming.get(own := UUID(m[0]).hex, own), cell.value)

    found = {spelt(cell, {}): cell for cell in texts(actual)}
    for cell in texts(expected):
        drawn = [UUID(each).hex for each in _UUID.findall(cell.value) if is_marked(each)]
        if drawn and all(each in digits for each in drawn):
            partners[cell] = found.get(spelt(cell, digits), cell)


class _Matching:
    """Finds partners for the remaining values by the rows in which they stand."""

    def __init__(
        self,
        sets: Sequence[Sides],
        expected: Sequence[list[Row]],
        actual: Sequence[list[Row]],
        partners: _Partners,
    ) -> None:
        self._partners = partners
        self._taken = set(partners.values())
        self._expected = self._open_rows(sets, expected, partners)
        self._actual = self._open_rows(sets, actual, {each: each for each in self._taken})

    def complete(self) -> None:
        waiting = defaultdict(list)
        for look, row in reversed(self._looks(self._actual)):
            waiting[look].append(row)
        strays = []
        # A row that links several values settles them together.
        for look, row in sorted(self._looks(self._expected), key=lambda x: -len(_drawn_in(x[1]))):
            rows = waiting[look]
            fitting = (n for n in reversed(range(len(rows))) if self._try(row, rows[n], True))
            if (number := next(fitting, None)) is None:
                strays.append(row)
            else:
                del rows[number]
        others = [row for rows in waiting.values() for row in rows]
        for row in strays[:_MOST_STRAYS]:
            same_set = [other for other in others if other[0] == row[0]][:_MOST_STRAYS]
            if same_set:
                likest = max(same_set, key=lambda other: self._likeness(row, other))
                self._try(row, likest, False)
                others.remove(likest)

    @staticmethod
    def _open_rows(
        sets: Sequence[Sides], side: Sequence[list[Row]], settled: _Partners
    ) -> list[tuple[object, ...]]:
        """List the rows that have a value to match: each set's number, then its exact cells."""

        def cell(value: Any) -> object:
            if not isinstance(value, _Drawn):
                return value
            is_final = value in settled or (value.keys and value.keys.in_order)
            return settled.get(value, value).value if is_final else value

        found = []
        for number, (each, rows) in enumerate(zip(sets, side, strict=True)):
            if each.keys or each.marked:
                columns = enumerate(each.shape.columns)
                exact = [i for i, c in columns if not (c.inexact or c.type.is_float)]
                found += [(number, *(cell(row[i]) for i in exact)) for row in rows]
        return [row for row in found if _drawn_in(row)]

    @staticmethod
    def _looks(rows: list[tuple[object, ...]]) -> list[tuple[Hashable, tuple[object, ...]]]:
        """Describe each row without its drawn values, but with all the rows that share them."""
        colours: dict[_Drawn, int] = defaultdict(int)
        for _ in range(_ROUNDS):
            looks = [
                hash(tuple(colours[c] if isinstance(c, _Drawn) else c for c in row)) for row in rows
            ]
            uses: dict[_Drawn, Counter[Hashable]] = defaultdict(Counter)
            for look, row in zip(looks, rows, strict=True):
                for index, value in _drawn_in(row):
                    uses[value][look, index] += 1
            colours = {value: hash(frozenset(found.items())) for value, found in uses.items()}
        return list(zip(looks, rows, strict=True))

    def _likeness(self, row: tuple[Any, ...], other: tuple[object, ...]) -> int:
        return sum(self._partners.get(a, a) == b for a, b in zip(row, other, strict=True))

    def _try(self, row: tuple[object, ...], other: tuple[object, ...], whole: bool) -> bool:
        """Make partners of two rows' values: if `whole`, all of them or none."""
        new: _Partners = {}
        for index, value in _drawn_in(row):
            partner = other[index]
            if (self._partners.get(value) or new.get(value)) == partner:
                continue
            is_free = value not in self._partners and value not in new
            is_free &= partner not in self._taken and partner not in new.values()
            if is_free and isinstance(partner, _Drawn) and _may_match(value, partner):
                new[value] = partner
            elif whole:
                return False
        self._partners |= new
        self._taken.update(new.values())
        return True


def _drawn_in(row: tuple[object, ...]) -> list[tuple[int, _Drawn]]:
    return [(index, cell) for index, cell in enumerate(row) if isinstance(cell, _Drawn)]


def _renamed(row: tuple[Any, ...], partners: _Partners) -> Row:
    return tuple(partners.get(c, c).value if isinstance(c, _Drawn) else c for c in row)


def _sortable(sides: Sides) -> ResultShape:
    """Keep the sort keys up to the first random one, beyond which any order is right."""
    shape, ordering = sides.shape, sides.shape.ordering
    if ordering is None or ordering.keyed_sql is not None:
        return shape
    is_random = [i in sides.marked or shape.columns[i].random for i in ordering.columns]
    steady = ordering.columns[: [*is_random, True].index(True)]
    return replace(shape, ordering=Ordering(steady) if steady else None)
