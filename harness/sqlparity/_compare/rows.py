"""Compares two answers: as multisets, and in order where the query asks for one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain, groupby, islice, repeat, starmap

from sqlparity._compare.cells import is_close, is_cut_from, is_within, normaliser
from sqlparity._compare.common_rows import without_common_rows
from sqlparity._compare.pairing import paired
from sqlparity._core.results import Difference
from sqlparity._core.shapes import ResultColumn, ResultShape
from sqlparity._core.types import Row
from sqlparity._core.words import counted
from sqlparity._syntax.spooled import SpooledRows, have_same_text

ROWS_SHOWN = 10
# How far from its sorted place a row's inexact partner is looked for, which bounds the work.
_NEIGHBOURS = 64
# Of numbers further apart, even as reals, neither is the other cut short, however it was written.
_FURTHEST_CUT = 1e-6


def compare_rows(
    expected: Sequence[Row],
    actual: Sequence[Row],
    shape: ResultShape,
    tolerance: float | None = None,
    keyed_rows: Callable[[], Sequence[Row]] | None = None,
    may_be_cut: bool = False,
) -> Difference | None:
    """Return how `actual` differs from `expected`, or `None` if it is the same answer.

    A relative `tolerance` takes the place of each column's own rounding. Without one, expected
    numbers that `may_be_cut` can have fewer decimals than the true ones.
    `keyed_rows` fetches the rows of `shape.ordering.keyed_sql`, and is called only when ties must
    be found. Without it, an order by hidden keys is taken to have no ties.
    """
    are_spooled = isinstance(expected, SpooledRows) and isinstance(actual, SpooledRows)
    if not are_spooled:
        expected, actual = _listed(expected), _listed(actual)
    if expected == actual:
        return None
    for rows in (actual, expected):
        if rows and (difference := compare_width(len(rows[0]), shape)):
            return difference
    names = shape.column_names
    if shape.ordering is None and not are_spooled and have_same_rows(expected, actual):
        return None

    matcher = _Matcher(shape.columns, tolerance, expected if may_be_cut else ())
    expected, actual = (_normalised(rows, shape.columns) for rows in (expected, actual))
    if are_spooled and matcher.are_close_row_by_row(expected, actual):
        return None
    missing, extra = matcher.leftovers(*without_common_rows(expected, actual))
    if missing or extra:
        summary = f"{counted(len(missing), 'row')} missing, {len(extra):,} extra"
        summary += f", of {len(expected):,} expected"
        pairs = paired(missing, extra, shape.key, matcher.cells_apart, ROWS_SHOWN)
        shown = (_shown(missing, [i for i, _ in pairs]), _shown(extra, [j for _, j in pairs]))
        cells = tuple(matcher.cells_apart(missing[i], extra[j]) for i, j in pairs)
        return Difference(summary, names, *shown, len(missing), len(extra), cells)

    position = _first_out_of_order(expected, actual, shape, matcher, keyed_rows)
    if position is None:
        return None
    summary = f"the right rows in the wrong order, first at row {position + 1}"
    return Difference(summary, names, (expected[position],), (actual[position],), 1, 1)


def _shown(rows: Sequence[Row], first: Sequence[int]) -> tuple[Row, ...]:
    rest = (number for number in range(len(rows)) if number not in first)
    return tuple(rows[number] for number in islice(chain(first, rest), ROWS_SHOWN))


def compare_width(width: int, shape: ResultShape) -> Difference | None:
    """Return the difference that a result of `width` columns has, even with no rows."""
    names = shape.column_names
    if width == len(names):
        return None
    return Difference(f"{counted(width, 'column')} where the query has {len(names)}", names)


def normalise_rows(rows: Sequence[Row], columns: Sequence[ResultColumn]) -> list[Row]:
    """Give every value the form that it has on all targets."""
    if not rows or not columns:
        return list(rows)
    by_column = zip(columns, zip(*rows, strict=True), strict=True)
    return list(
        zip(
            *(map(normaliser(c.type, c.in_any_order), values) for c, values in by_column),
            strict=True,
        )
    )


def _listed(rows: Sequence[Row]) -> Sequence[Row]:
    return list(rows) if isinstance(rows, SpooledRows) else rows


def _normalised(rows: Sequence[Row], columns: Sequence[ResultColumn]) -> Sequence[Row]:
    if not isinstance(rows, SpooledRows):
        return normalise_rows(rows, columns)
    types = [(column.type, column.in_any_order) for column in columns]
    return rows.converted(f"as {types}", starmap(normaliser, types))


def have_same_rows(expected: Sequence[Row], actual: Sequence[Row]) -> bool:
    """Say whether two lists of rows, taken as they are, differ at most in their order."""
    if len(expected) != len(actual):
        return False
    try:
        # The first column is often a key, and hashing it alone is several times faster.
        by_key = {row[0]: row for row in expected}
        if len(by_key) == len(expected):
            return by_key == {row[0]: row for row in actual}
        # Counter's own comparison loops in Python, many times slower than dict's.
        return dict.__eq__(Counter(expected), Counter(actual))
    except TypeError:
        return False


class _Matcher:
    """Pairs normalised rows: exact columns must be equal, and inexact ones close."""

    def __init__(
        self, columns: Sequence[ResultColumn], tolerance: float | None, cut: Sequence[Row]
    ) -> None:
        self._columns = columns
        self._tolerance = tolerance
        self._inexact = [i for i, c in enumerate(columns) if c.inexact or c.type.is_float]
        self._exact = [i for i in range(len(columns)) if i not in self._inexact]
        self._cut = cut

    @cached_property
    def _as_written(self) -> dict[tuple[int, object], object]:
        normalisers = [(i, normaliser(self._columns[i].type)) for i in self._inexact]
        return {(i, normal(row[i])): row[i] for row in self._cut for i, normal in normalisers}

    def agree(self, left: Row, right: Row, indexes: Iterable[int]) -> bool:
        return all(
            left[i] is right[i]
            or left[i] == right[i]
            or (i in self._inexact and self._is_near(i, left[i], right[i]))
            for i in indexes
        )

    def are_close_row_by_row(self, expected: Sequence[Row], actual: Sequence[Row]) -> bool:
        """Pair inexact numbers, which are seldom spelt alike, without holding all their rows."""
        if not self._inexact or len(expected) != len(actual):
            return False
        return all(map(self.agree, expected, actual, repeat(range(len(self._columns)))))

    def cells_apart(self, left: Row, right: Row) -> tuple[int, ...]:
        return tuple(i for i in range(len(self._columns)) if not self.agree(left, right, [i]))

    def _is_near(self, index: int, expected: object, actual: object) -> bool:
        if self._tolerance is not None:
            return is_within(expected, actual, self._tolerance)
        column = self._columns[index]
        if is_close(expected, actual, column.rounding):
            return True
        return is_within(expected, actual, _FURTHEST_CUT) and is_cut_from(
            self._as_written.get((index, expected)), actual, column.inexact
        )

    def leftovers(
        self, expected: Sequence[Row], actual: Sequence[Row]
    ) -> tuple[list[Row], list[Row]]:
        """Return the rows of each side that have no partner on the other."""
        balance = Counter(expected)
        balance.subtract(Counter(actual))
        missing, extra = list(balance.elements()), list((-balance).elements())
        if not (self._inexact and missing and extra):
            return missing, extra
        candidates = self._by_exact_values(extra)
        unmatched = [
            row
            for key, rows in self._by_exact_values(missing).items()
            for row in self._without_partner(rows, candidates[key])
        ]
        return unmatched, [row for rows in candidates.values() for row in rows]

    def _by_exact_values(self, rows: list[Row]) -> defaultdict[Row, list[Row]]:
        groups: defaultdict[Row, list[Row]] = defaultdict(list)
        for row in sorted(rows, key=self._magnitudes):
            groups[tuple(row[i] for i in self._exact)].append(row)
        return groups

    def _magnitudes(self, row: Row) -> list[float]:
        # Rounded first, so that noise in one column does not scatter rows that the next orders.
        sizes = [_magnitude(row[i]) for i in self._inexact]
        return [float(f"{size:.6e}") for size in sizes] + sizes

    def _without_partner(self, rows: list[Row], candidates: list[Row]) -> list[Row]:
        """Pair two sorted lists from the top down, removing the partners from `candidates`."""
        unmatched: list[Row] = []
        passed_over: list[Row] = []
        for row in reversed(rows):
            own = self._magnitudes(row)
            while (
                len(candidates) > _NEIGHBOURS and self._magnitudes(candidates[-_NEIGHBOURS]) > own
            ):
                passed_over.append(candidates.pop())
            for back in range(1, min(len(candidates), 2 * _NEIGHBOURS) + 1):
                if self.agree(row, candidates[-back], self._inexact):
                    del candidates[-back]
                    break
            else:
                unmatched.append(row)
        candidates.extend(reversed(passed_over))
        return unmatched[::-1]


def _magnitude(value: object) -> float:
    if isinstance(value, int | float | Decimal) and value == value:
        return float(Decimal(value))
    return float("-inf")


def _first_out_of_order(
    expected: Sequence[Row],
    actual: Sequence[Row],
    shape: ResultShape,
    matcher: _Matcher,
    keyed_rows: Callable[[], Sequence[Row]] | None,
) -> int | None:
    ordering = shape.ordering
    if ordering is None:
        return None
    width = len(shape.columns)
    keys = ordering.columns if ordering.keyed_sql is None else range(width)
    if have_same_text(expected, actual, keys):
        return None
    pairs = enumerate(zip(expected, actual, strict=True))
    first = next((i for i, (left, right) in pairs if not matcher.agree(left, right, keys)), None)
    if first is None or ordering.keyed_sql is None or keyed_rows is None:
        return first

    start = 0
    for _, tied in groupby(row[width:] for row in keyed_rows()):
        end = start + sum(1 for _ in tied)
        if any(matcher.leftovers(expected[start:end], actual[start:end])):
            return start
        start = end
    return None if start == len(expected) else first
