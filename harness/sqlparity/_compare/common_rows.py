"""Sets aside the rows that two large answers have in common, with few of them in memory.

Rows count as common only if their texts are equal. Hashes do no more than direct the work.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import compress
from typing import Any
from uuid import UUID
from weakref import WeakKeyDictionary

from sqlparity._core.types import Json, Row
from sqlparity._syntax import spooled
from sqlparity._syntax.spooled import Spool, SpooledRows, as_lines, lines_in

_BLOCKS_PER_PILE = 8
_BLOCKS_DEALT_AT_ONCE = 64

Pair = tuple[Sequence[Row], Sequence[Row]]
# How often a text is on each side.
_Counts = dict[bytes, tuple[int, int]]

# A difference is looked at several times while it is explained.
_FOUND: WeakKeyDictionary[Spool, WeakKeyDictionary[Spool, dict[object, Pair | None]]]
_FOUND = WeakKeyDictionary()


def without_common_rows(expected: Sequence[Row], actual: Sequence[Row]) -> Pair:
    """Leave out of both sides, equally often, rows that both have. The rest keep their order."""
    if not (isinstance(expected, SpooledRows) and isinstance(actual, SpooledRows)):
        return expected, actual
    found = _FOUND.setdefault(expected.spool, WeakKeyDictionary()).setdefault(actual.spool, {})
    if (forms := (expected.forms, actual.forms)) not in found:
        found[forms] = _uncommon(expected, actual)
    return found[forms] or (expected, actual)


def _uncommon(expected: SpooledRows, actual: SpooledRows) -> Pair | None:
    """Return `None` if too few rows are common for that to help."""
    sides = (expected, actual)
    if expected.forms == actual.forms and _apart(expected.spool, actual.spool, most=0) == {}:
        return [], []
    marks = zip(_marks(expected), _marks(actual), strict=True)
    unlike = [index for index, (one, other) in enumerate(marks) if one != other]
    try:
        left, right = (_respelt(side, unlike) for side in sides)
    except KeyError:
        return None
    if (counts := _apart(left, right, most=(len(expected) + len(actual)) // 4)) is None:
        return None
    # One common pair stays, since it decides which row is shown first.
    spare = {text: max(min(pair) - 1, 0) for text, pair in counts.items()}
    wanted = [{text: pair[n] - spare[text] for text, pair in counts.items()} for n in (0, 1)]
    return list(_picked(expected, left, wanted[0])), list(_picked(actual, right, wanted[1]))


def _apart(left: Spool, right: Spool, most: int) -> _Counts | None:
    """Count the lines that one side has more often, unless there are over `most` such lines."""
    number = max(left.size, right.size) // (_BLOCKS_PER_PILE * spooled.BLOCK_BYTES) + 1
    found: _Counts = {}
    for ours, theirs in zip(_piles(left, number), _piles(right, number), strict=True):
        # Counter's own comparison loops in Python.
        if not dict.__eq__(ours, theirs):
            found |= {line: (ours[line], theirs[line]) for line, _ in ours.items() ^ theirs.items()}
        if len(found) > most:
            return None
    return found


def _piles(lines: Spool, number: int) -> Iterator[Counter[bytes]]:
    """Deal lines into piles, so that equal ones meet, and count each pile in turn."""
    dealt, places = Spool(), [list[int]() for _ in range(number)]
    hands = [list[bytes]() for _ in range(number)]
    for count, block in enumerate(lines.blocks(), 1):
        for line in lines_in(block):
            hands[hash(line) % number].append(line)
        if count % _BLOCKS_DEALT_AT_ONCE == 0 or count == len(lines):
            for hand, blocks in compress(zip(hands, places, strict=True), hands):
                blocks.append(len(dealt))
                dealt.add(b"\n".join(hand) + b"\n")
                hand.clear()
    for blocks in places:
        pile = Counter[bytes]()
        for block in map(dealt.block, blocks):
            pile.update(lines_in(block))
        yield pile


def _marks(rows: SpooledRows) -> list[tuple[str, int]]:
    """Sum up each column. One whose mark is the same on both sides needs no respelling."""
    sums = [0] * len(rows.fields)
    for columns in map(rows.columns_in, rows.spool.blocks()):
        sums = [sum(map(hash, cells), total) for cells, total in zip(columns, sums, strict=True)]
    return list(zip(rows.forms, sums, strict=True))


def _respelt(rows: SpooledRows, indexes: Collection[int]) -> Spool:
    """Spell some columns by their values, or raise `KeyError` for a value with no spelling."""
    if not indexes:
        return rows.spool
    respelt = Spool()
    for columns in map(rows.columns_in, rows.spool.blocks()):
        for index in indexes:
            cells = list(set(columns[index]))
            texts = [_SPELLINGS[type(value)](value) for value in rows.fields[index].values(cells)]
            columns[index] = list(
                map(dict(zip(cells, texts, strict=True)).__getitem__, columns[index])
            )
        respelt.add(as_lines(zip(*columns, strict=True)))
    return respelt


def _picked(rows: SpooledRows, texts: Spool, wanted: dict[bytes, int]) -> Iterable[Row]:
    """Yield the first rows with each text, as many as are wanted of it."""
    for number, lines in enumerate(map(lines_in, texts.blocks() if wanted else ())):
        for place in compress(range(len(lines)), map(wanted.get, lines)):
            wanted[lines[place]] -= 1
            yield rows[texts.starts[number] + place]


def _digits(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


# Values that are spelt alike here are equal, whatever their types. None has a tab or a line end.
_SPELLINGS: dict[type, Callable[[Any], str]] = {
    **dict.fromkeys([type(None), bool, int, str, Json, bytes], repr),
    **dict.fromkeys([date, datetime, time, UUID], str),
    Decimal: _digits,
    float: float.hex,
}
