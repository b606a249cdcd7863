"""Sets aside the rows that two large answers have in common, with few of them in memory.

Rows count as common only if their texts are equal. Hashes do no more than direct the work.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from itertools import compress
from typing import Any
from uuid import UUID
from weakref import WeakKeyDictionary

from sqlparity._core.types import Json, Row
from sqlparity._syntax import spooled
from sqlparity._syntax.spooled import Spool, SpooledRows, as_lines, lines_in

# Few enough to stay in the processor's cache.
_BLOCKS_PER_PILE = 2
_FEWEST_BLOCKS_DEALT = 8
# The share of rows that may stay apart before values are respelt, and before all are compared.
_MOST_APART_AS_SPELT = 0.01
_MOST_APART = 0.25
_SPELLINGS: dict[type, Callable[[Any], str]] = {
    **dict.fromkeys([type(None), bool, int, str, Json, bytes, UUID], repr),
    **{kind: kind.isoformat for kind in (date, datetime, time)},
    float: float.hex,
}

Pair = tuple[Sequence[Row], Sequence[Row]]
# How often a text is on each side.
_Counts = dict[bytes, tuple[int, int]]

# A difference is looked at several times while it is explained.
_FOUND: WeakKeyDictionary[Spool, WeakKeyDictionary[Spool, dict[object, Pair]]]
_FOUND = WeakKeyDictionary()


class _NoSpellingError(Exception):
    """A value's type has no one spelling."""


def without_common_rows(expected: Sequence[Row], actual: Sequence[Row]) -> Pair:
    """Leave out of both sides, equally often, rows that both have. The rest keep their order."""
    if not (isinstance(expected, SpooledRows) and isinstance(actual, SpooledRows)):
        return expected, actual
    found = _FOUND.setdefault(expected.spool, WeakKeyDictionary()).setdefault(actual.spool, {})
    if (forms := (expected.forms, actual.forms)) not in found:
        found[forms] = _uncommon(expected, actual)
    return found[forms]


def _uncommon(expected: SpooledRows, actual: SpooledRows) -> Pair:
    """Leave all the rows in, if too few are common for that to help."""
    total, counts = len(expected) + len(actual), None
    left, right = expected.spool, actual.spool
    if expected.forms == actual.forms:
        counts = _apart(left, right, total * _MOST_APART_AS_SPELT)
    if counts is None:
        marks = zip(_marks(expected), _marks(actual), strict=True)
        unlike = [index for index, (one, other) in enumerate(marks) if one != other]
        with suppress(_NoSpellingError):
            left, right = _respelt(expected, unlike), _respelt(actual, unlike)
            counts = _apart(left, right, total * _MOST_APART)
    if counts is None:
        return list(expected), list(actual)
    # One common pair stays, since it decides which row is shown first.
    spare = {text: max(min(pair) - 1, 0) for text, pair in counts.items()}
    wanted = [{text: pair[n] - spare[text] for text, pair in counts.items()} for n in (0, 1)]
    return list(_picked(expected, left, wanted[0])), list(_picked(actual, right, wanted[1]))


def _apart(left: Spool, right: Spool, most: float) -> _Counts | None:
    """Count the lines that one side has more often, unless they are heading for over `most`."""
    number = max(left.size, right.size) // (_BLOCKS_PER_PILE * spooled.BLOCK_BYTES) + 1
    found: _Counts = {}
    piles = zip(_piles(left, number), _piles(right, number), strict=True)
    for count, (ours, theirs) in enumerate(piles, 1):
        found |= _uneven(ours, theirs)
        if len(found) > most * count / number:
            return None
    return found


def _uneven(left: list[bytes], right: list[bytes]) -> _Counts:
    # Where no line is repeated, a set is quicker.
    if len(unmatched := set(left)) == len(left) == len(right):
        unmatched.difference_update(right)
        if not unmatched:
            return {}
    ours, theirs = Counter(left), Counter(right)
    return {line: (ours[line], theirs[line]) for line, _ in ours.items() ^ theirs.items()}


def _piles(lines: Spool, number: int) -> Iterator[list[bytes]]:
    """Deal lines into piles, so that equal ones meet, and yield each pile in turn."""
    dealt, places = Spool(), [list[int]() for _ in range(number)]
    hands = [list[bytes]() for _ in range(number)]
    # With many piles, so few blocks would give each of them only scraps.
    at_once = max(_FEWEST_BLOCKS_DEALT, number // 16)
    for count, block in enumerate(lines.blocks(), 1):
        for line in lines_in(block):
            hands[hash(line) % number].append(line)
        if count % at_once == 0 or count == len(lines):
            for hand, blocks in compress(zip(hands, places, strict=True), hands):
                blocks.append(len(dealt))
                dealt.add(b"\n".join(hand) + b"\n")
                hand.clear()
    for blocks in places:
        yield lines_in(b"".join(map(dealt.block, blocks))) if blocks else []


def _marks(rows: SpooledRows) -> list[tuple[str, int]]:
    """Sum up each column. One whose mark is the same on both sides needs no respelling."""
    sums = [0] * len(rows.fields)
    for columns in map(rows.columns_in, rows.spool.blocks()):
        sums = [sum(map(hash, cells), total) for cells, total in zip(columns, sums, strict=True)]
    return list(zip(rows.forms, sums, strict=True))


def _respelt(rows: SpooledRows, indexes: Collection[int]) -> Spool:
    """Spell some columns by their values."""
    if not indexes:
        return rows.spool
    respelt = Spool()
    for columns in map(rows.columns_in, rows.spool.blocks()):
        for index in indexes:
            cells = list(set(columns[index]))
            texts = dict(zip(cells, map(_spelt, rows.fields[index].values(cells)), strict=True))
            columns[index] = list(map(texts.__getitem__, columns[index]))
        respelt.add(as_lines(zip(*columns, strict=True)))
    return respelt


def _picked(rows: SpooledRows, texts: Spool, wanted: dict[bytes, int]) -> Iterable[Row]:
    """Yield the first rows with each text, as many as are wanted of it."""
    for number, lines in enumerate(map(lines_in, texts.blocks() if wanted else ())):
        for place in compress(range(len(lines)), map(wanted.get, lines)):
            wanted[lines[place]] -= 1
            yield rows[texts.starts[number] + place]


def _spelt(value: object) -> str:
    """Values that are spelt alike here are equal. No spelling has a tab or a line end."""
    if type(value) is Decimal:
        digits = str(value or 0)
        if "E" in digits:
            digits = f"{value:f}"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    if type(value) not in _SPELLINGS:
        raise _NoSpellingError
    return _SPELLINGS[type(value)](value)
