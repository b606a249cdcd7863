"""The values worth trying in a column, simplest first.

Few and repeated, so that duplicates, ties and matching keys are common.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import partial
from itertools import product
from uuid import UUID

from hypothesis import strategies as st

from sqlparity._core.types import INTEGER_BITS, Kind, SqlType, Value
from sqlparity._fuzz.documents import documents_for, elements_of
from sqlparity._fuzz.long_values import long_values
from sqlparity._fuzz.patterns import matching_texts, nearly_matching_texts
from sqlparity._fuzz.zones import around_clock_changes
from sqlparity._runner.compiling.vocabulary import Vocabulary
from sqlparity._suite.typed_text.parsing import convert
from sqlparity._syntax.intervals import Duration, read_duration

Values = st.SearchStrategy[Value]

# What the clock shows for every input.
NOW = datetime(2024, 3, 14, 12, tzinfo=UTC)

_SLOTS_A_SHARE = 3
_CLOCKS = frozenset({"now", "current_date", "current_timestamp", "localtimestamp", "age"})
_CLOCKS |= {f"{each}_timestamp" for each in ("transaction", "statement", "clock")}
_MIDNIGHTS = frozenset({"current_date", "date_trunc", "date"})
_UNITS = [
    read_duration(f"1 {unit}") for unit in ("sec", "min", "hour", "day", "week", "mon", "year")
]
_LONGEST_WINDOW = timedelta(days=100_000)
# Databases differ on the earlier rules of time zones.
_FIRST_YEAR_OF_ZONES = 2011
_MOMENTS = (
    "2024-01-01",
    "2024-01-31",
    "2024-02-29",
    "2023-12-31 23:59:59",
    "2023-02-28 12:00:00",
    "2024-03-31 00:00:00.000001",
    "2024-04-30 08:30:15.5",
    "2024-01-07",
    "2021-01-03",
    "2024-12-30",
    "1999-12-31",
)
_TEXTS = ("A", "ab", "B", "abc", "Ab", "a b", " a", "10", "9", "é", "a_", "%", "[a]", "it's", "Ж")
_LONG_TEXT = "abcdefghijklmnopqrstuvwxyz0123456789ABCD"
_WHOLE_EDGES = (-1, -2, -7, 5, 7, 10, 100)
_FRACTIONS = ("0.5", "-0.5", "2.5", "1.25", "-2.75", "0.01", "1.005", "19.99", "1234.5678")
# The common ones, those on an edge, and the awkward ones.
_SPANS = {
    Kind.TIME: (
        ("12:00", "00:00", "09:00", "17:30"),
        ("23:59:59", "08:30:15.5", "00:00:00.000001", "23:59:59.999999"),
        (),
    ),
    Kind.INTERVAL: (
        ("1 hour", "1 day", "0 seconds", "90 minutes"),
        ("-36 hours", "24 hours", "30 days", "1 day -1 hour", "1.5 seconds", "400 days"),
        ("1 mon",),
    ),
}
_OTHERS: dict[Kind, Sequence[Value]] = {
    Kind.BOOLEAN: (False, True),
    Kind.UUID: [
        UUID(int=n) for n in (0, 1, 1 << 120, (1 << 128) - 1, *(7 << 9 * n for n in range(9)))
    ],
    Kind.BYTEA: (b"a", b"\x00", b"\xff\x00", *(b"b" * n for n in range(1, 9))),
}
# For a column that takes none of its pool: the usual forms of checked text, and of rarer types.
_SAMPLES = (
    *(
        "a",
        "a@b.co",
        "https://a.co/",
        "abcde",
        "abc-de",
        "abc_de",
        "AB",
        "ABC",
        "12345",
        "+15551234567",
    ),
    *(
        "#aabbcc",
        "1.2.3",
        "Abcdef12",
        "1",
        "10.0.0.1",
        "08:00:2b:01:02:03",
        "<a/>",
        "a=>1",
        "1 day",
    ),
    *("[1,2)", "[2024-01-01,2024-01-02)", "{[1,2)}", "(1,2)", "((0,0),(1,1))", "<(0,0),1>", "{}"),
    *("12:00:01+00", "[1,2,3]", "POINT(1 2)", "$.a", "0/1", "10000000", "(1,a)", "(a,1)", "(a,b)"),
)


class Mood(Enum):
    """Shares of the budget. Limits and awkward values come last, as they hide other faults."""

    PLAIN = 0.6
    LIMITS = 0.15
    AWKWARD = 0.25


@dataclass(frozen=True)
class Pool:
    """`awkward` values are those that some target cannot hold or tell apart."""

    common: Sequence[Value]
    constants: Sequence[Value]
    edges: Sequence[Value]
    limits: Sequence[Value] = ()
    awkward: Sequence[Value] = ()

    @property
    def usual(self) -> list[Value]:
        return [*self.common, *self.constants, *self.edges]

    def in_mood(self, mood: Mood) -> list[tuple[Sequence[Value], int]]:
        """Return what is drawn besides the usual values, with its share."""
        return {Mood.LIMITS: [(self.limits, 20)], Mood.AWKWARD: [(self.awkward, 8)]}.get(mood, [])

    def for_a_key(self, taken: Sequence[Value], more: int) -> "Pool":
        """Make `more` values common, and some that lie beyond the numbers that are `taken`."""
        highest = max((key for key in taken if type(key) is int), default=None)
        beyond = () if highest is None else range(highest + 1, highest + 5)
        return replace(self, common=[*beyond, *self.common, *self.edges[:more]])


def weighted(*groups: tuple[Sequence[Value], int]) -> Values:
    """Give each group its share of the draws, and shrink towards the first value of the first."""
    # Hypothesis draws evenly from a short list only.
    slots = [
        value
        for values, share in groups
        for value in values
        for _ in range(max(1, _SLOTS_A_SHARE * share // len(values)))
    ]
    return st.sampled_from(slots or [None])


def samples_for(column_type: SqlType, checks: Vocabulary) -> list[Value]:
    """Return other values to try, in several forms and in the lengths that some checks name."""
    sized = ["a" * int(n) for n in checks.numbers if 0 < n <= len(_LONG_TEXT) * 8]
    turns = (("a", "1"), ("b", "2"), ("c", "3"), ("d", "4"))
    varied = (
        text.replace("a", letter, 1).replace("A", letter.upper(), 1).replace("1", digit, 1)
        for text in (*checks.strings, *_SAMPLES, *sized)
        for letter, digit in turns
    )
    return fitting_to([*varied, *(text.upper() for text in sized)], column_type)


def fresh_value(column_type: SqlType, number: int) -> Value:
    """Return a value for each number that no pool is likely to have, or None if we know of none."""
    moment = datetime.fromisoformat("2022-01-01") + timedelta(days=number)
    forms: dict[Kind, object] = {
        Kind.UUID: UUID(int=1000 + number),
        Kind.DATE: moment.date(),
        Kind.TIMESTAMP: moment,
        Kind.TIMESTAMPTZ: moment,
    }
    form = f"k{number}" if column_type.is_text else forms.get(column_type.kind, 1000 + number)
    return next(iter(fitting_to([form], column_type)), None)


def fitting_to(values: Iterable[object], column_type: SqlType) -> list[Value]:
    fit: dict[Value, None] = {}
    for value in values:
        with suppress(ValueError, ArithmeticError):
            fit[convert(value, column_type)] = None
    return list(fit)


def pool_for(column_type: SqlType, vocabulary: Vocabulary) -> Pool:
    """Return values of a type, leaning to the SQL's own constants and their neighbours."""
    pool = _short_pool(column_type, vocabulary)
    if not column_type.is_long:
        return pool
    parts = _short_pool(column_type.element, vocabulary) if column_type.element else pool
    usual = [*parts.common[:2], *parts.constants[:4], *(() if parts is pool else parts.limits[:1])]
    long = long_values(column_type, usual) if usual else []
    return replace(pool, limits=[*pool.limits, *fitting_to(long, column_type)])


def _short_pool(column_type: SqlType, vocabulary: Vocabulary) -> Pool:
    fitting = partial(fitting_to, column_type=column_type)
    if column_type.is_number:
        listed = fitting_to(_elements_among(vocabulary.strings), column_type)
        near = [*(n + step for n in vocabulary.numbers for step in (0, 1, -1)), *listed]
        edges = (*_WHOLE_EDGES, *map(Decimal, _FRACTIONS), *(-n for n in vocabulary.numbers))
        return Pool(
            fitting((1, 2, 0, 3)), fitting(near), fitting(edges), fitting(_limits(column_type))
        )
    if column_type.labels:
        return Pool(column_type.labels, (), ())
    if column_type.is_text:
        texts = [*vocabulary.strings, *_elements_among(vocabulary.strings)]
        own = [*(each for text in texts for each in _variants(text)), *matching_texts(vocabulary)]
        edges = (*_TEXTS, *nearly_matching_texts(vocabulary))
        awkward = ("", "a ", " ", "ab  ", *(f"{text} " for text in vocabulary.strings[:3]))
        longest = _LONG_TEXT[: column_type.length]
        common = fitting(("a", "b", *vocabulary.labels))
        return Pool(common, fitting(own), fitting(edges), [longest], fitting(awkward))
    if column_type.kind in (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        known = [datetime.fromisoformat(text) for text in _MOMENTS]
        as_dates = column_type.kind is Kind.DATE
        step = timedelta(days=1) if as_dates else timedelta(seconds=1)
        own_moments = [*_around(vocabulary.strings), *_around_now(vocabulary, step)]
        if changes := around_clock_changes(vocabulary.strings):
            own_moments += changes
            known = [each for each in known if each.year >= _FIRST_YEAR_OF_ZONES]
        groups = (known[:2], own_moments, known[2:])
        return Pool(*(fitting(m.date() if as_dates else m for m in group) for group in groups))
    if column_type.is_json:
        return Pool(*map(fitting, astuple(documents_for(vocabulary))))
    if column_type.kind in _SPANS:
        plain, odd, months = map(fitting, _SPANS[column_type.kind])
        near = fitting(_near_spans(vocabulary.strings, column_type))
        return Pool(plain, near, odd, awkward=months)
    if column_type.element:
        return Pool(*map(fitting, _arrays(column_type.element, vocabulary)))
    if column_type.kind is Kind.BIT:
        size = column_type.length or 8
        bits = [(unit * size)[:size] for unit in ("0", "1", "01", "10", "110", "0001")]
        return Pool(fitting(bits[:4]), fitting(vocabulary.strings), fitting(bits[4:]))
    others = _OTHERS.get(column_type.kind, ())
    return Pool(others[:4], (), others[4:])


def _arrays(element: SqlType, vocabulary: Vocabulary) -> list[Sequence[object]]:
    """List the common arrays, those with constants, and those on an edge."""
    pool = pool_for(element, vocabulary)
    first, *others = pool.common or [None]
    odd = [*pool.edges, *pool.awkward]
    written = [text for text in vocabulary.strings if text.startswith("{")]
    named = fitting_to([*vocabulary.strings, *vocabulary.numbers], element)
    return [
        [[first], [], [*others[:1], first]],
        [*written, *[named] * bool(named), *([value] for value in pool.constants)],
        [[first, first], [None, first], [first, *others], odd[::2], odd[1::2]],
    ]


def _elements_among(texts: Iterable[str]) -> list[str]:
    return [each for text in texts if text.startswith("{") for each in elements_of(text)]


def _near_spans(texts: Iterable[str], column_type: SqlType) -> Iterator[object]:
    """Yield the times or intervals that are among the texts, and those a second to either side."""
    for value, seconds in product(fitting_to(texts, column_type), (0, 1, -1)):
        step = timedelta(seconds=seconds)
        if isinstance(value, time):
            yield (datetime.combine(NOW, value) + step).time()
        elif isinstance(value, timedelta):
            yield value + step if seconds else value


def _limits(column_type: SqlType) -> list[int | Decimal]:
    if column_type.is_integer:
        highest = 2 ** (INTEGER_BITS[column_type.kind] - 1) - 1
        return [highest // 2 + 1, highest, -highest - 1]
    if column_type.precision is None:
        return [Decimal("123456789.125")]
    largest = Decimal((0, (9,) * column_type.precision, -(column_type.scale or 0)))
    return [largest, largest.copy_negate()]


def _variants(text: str) -> Iterator[str]:
    # Also what a LIKE pattern would match, and the same in the other case.
    matching = text.replace("%", "").replace("_", "x")
    for variant in (text, matching, matching.swapcase(), f"{matching}x", f"x{matching}"):
        if variant and not variant.endswith(" "):
            yield variant


def _around(texts: Iterable[str]) -> Iterator[datetime]:
    """Yield the moments that are among the texts, and their neighbours."""
    for text, hours in product(texts, (0, 24, -24, 12)):
        with suppress(ValueError, OverflowError):
            yield datetime.fromisoformat(text).replace(tzinfo=None) + timedelta(hours=hours)


def _around_now(vocabulary: Vocabulary, step: timedelta) -> Iterator[datetime]:
    """Yield moments near the clock, if it is read, and a `step` round the ends of its windows."""
    if _CLOCKS.isdisjoint(vocabulary.words):
        return
    now = NOW.replace(tzinfo=None)
    yield from (now + timedelta(hours=hours) for hours in (1, -1, 24, -24, 0))
    starts = [now, *[now.replace(hour=0)] * (not _MIDNIGHTS.isdisjoint(vocabulary.words))]
    for start, window, sign in product(starts, _windows(vocabulary), (-1, 1)):
        if (end := window.times(sign).after(start)) and abs(end - now) < _LONGEST_WINDOW:
            yield from (end - step, end + step, end)


def _windows(vocabulary: Vocabulary) -> list[Duration]:
    """List the SQL's intervals, and what its numbers would be as counts of the units it names."""
    written = [each for text in vocabulary.strings if (each := read_duration(text))]
    words = {*vocabulary.words, *["day"] * ("current_date" in vocabulary.words)}
    named = (read_duration(f"1 {word}") for word in sorted(words) if len(word) > 2)
    units = [*filter(None, named), *(each for each in written if each in _UNITS)]
    counts = [*map(int, vocabulary.numbers), *map(int, filter(str.isdecimal, vocabulary.strings))]
    return [*written, *(unit.times(count) for unit, count in product(units, counts))]
