"""One set of rows or one table, as the source and a port have it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlparity._compare.rows import compare_rows
from sqlparity._compare.sides import Sides
from sqlparity._core.results import Difference
from sqlparity._core.shapes import Ordering, ResultShape
from sqlparity._core.types import Kind, Row, Value
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.native.ordering import Order


@dataclass(frozen=True)
class Part:
    """A `table`, with each side's rows `before`, or else the set of rows with this `index`.

    `align` brings rows of the two sides to one form. Only the columns that are `kept` count, if
    any are named. An `origin` has given the expected rows in the source's stead. Each of the
    `spellings` counts as the one that it leads to.
    """

    place: str
    align: Callable[[Sequence[Row], Sequence[Row]], Sides]
    expected: Sequence[Row]
    actual: Sequence[Row]
    table: str = ""
    before: tuple[Sequence[Row], Sequence[Row]] = ((), ())
    index: int = 0
    order: Order = field(default_factory=Order)
    kept: Sequence[int] = ()
    origin: str = ""
    spellings: Mapping[Value, Value] = field(default_factory=dict)

    def only(
        self, kept: Sequence[int], rows: Sequence[Row] | None = None, origin: str = ""
    ) -> "Part":
        """Return some of the columns, with other expected `rows` for those if they are given."""
        if rows is None:
            return replace(self, kept=kept)
        cells = (dict(zip(kept, row, strict=True)) for row in rows)
        width = len(self.align((), ()).shape.columns)
        whole = [tuple(map(own.get, range(width))) for own in cells]
        return replace(self, expected=whole, kept=kept, origin=origin)

    @cached_property
    def sides(self) -> Sides:
        sides, old = self.beside(self.expected, self.actual), self.beside(*self.before)
        ordering = self.order.ordering
        if ordering and self.kept:
            places = tuple(self.kept.index(i) for i in ordering.columns if i in self.kept)
            ordering = Ordering(places, ordering.keyed_sql)
        shape = replace(sides.shape, ordering=ordering)
        return replace(sides, shape=shape, expected_before=old.expected, actual_before=old.actual)

    @property
    def only_adds(self) -> bool:
        """Whether both sides still have all the rows that they had."""
        sides = self.sides
        pairs = ((sides.expected_before, sides.expected), (sides.actual_before, sides.actual))
        return all(set(before) <= set(after) for before, after in pairs)

    @property
    def is_of_last_digits(self) -> bool:
        """Whether the numbers agree as far as four bytes hold them."""
        return not self.difference(self.sides, tolerance=1e-6)

    def difference(self, sides: Sides, tolerance: float | None) -> Difference | None:
        """Compare its sides, or others that stand for them. A tolerance is for all decimals."""
        shape = sides.shape
        if tolerance is not None:
            columns = (replace(c, inexact=c.type.kind is Kind.DECIMAL) for c in shape.columns)
            shape = replace(shape, columns=tuple(columns))
        is_written = bool(self.origin)
        return compare_rows(sides.expected, sides.actual, shape, tolerance, may_be_cut=is_written)

    def beside(self, expected: Sequence[Row], actual: Sequence[Row]) -> Sides:
        """Set any rows side by side as this part's own are."""
        sides = self.align(expected, actual)
        shape, both = sides.shape, [sides.expected, sides.actual]
        if self.spellings:
            both = [[tuple(map(self.spellings.get, row, row)) for row in rows] for rows in both]
        if self.kept:
            shape = ResultShape(tuple(shape.columns[index] for index in self.kept))
            both = [projected(rows, self.kept) for rows in both]
        return Sides(shape, both[0], both[1])
