"""A set of rows as expected and as found, with what tells its drawn values from the others."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from sqlparity._compare.rows import normalise_rows
from sqlparity._core.randomness import is_marked
from sqlparity._core.shapes import ResultShape, TableColumn
from sqlparity._core.types import Kind, Row
from sqlparity._syntax.spooled import values_in


@dataclass(frozen=True, eq=False)
class Keys:
    """A column's generated keys. `old` are sorted; new ones are drawn `in_order`, or in any."""

    column: TableColumn
    old: Sequence[int]
    in_order: bool

    def is_new(self, value: object) -> bool:
        if type(value) is not int:
            return False
        place = bisect(self.old, value)
        return not place or self.old[place - 1] != value

    def differ_by_a_gap(self, one: int, other: int) -> bool:
        return bisect(self.old, one) == bisect(self.old, other) and (one > 0) == (other > 0)


@dataclass(frozen=True)
class Sides:
    """One set of rows, as expected and as found.

    `keys` says which columns hold generated keys. A table also has the rows of each side before.
    Rows that `are_fixed` hold no drawn value, whatever they look like.
    """

    shape: ResultShape
    expected: Sequence[Row]
    actual: Sequence[Row]
    keys: Mapping[int, Keys] = field(default_factory=dict)
    expected_before: Sequence[Row] = ()
    actual_before: Sequence[Row] = ()
    are_fixed: bool = False

    @property
    def may_hold_drawn_values(self) -> bool:
        is_random = any(each.random or each.random_default for each in self.shape.columns)
        return not self.are_fixed and bool(self.keys or is_random or self.marked)

    def normalised(self) -> "Sides":
        normalise = partial(normalise_rows, columns=self.shape.columns)
        return replace(
            self,
            expected=normalise(self.expected),
            actual=normalise(self.actual),
            expected_before=normalise(self.expected_before),
            actual_before=normalise(self.actual_before),
        )

    @cached_property
    def marked(self) -> frozenset[int]:
        """The columns in which the source has put a UUID that it drew."""
        columns = enumerate(self.shape.columns)
        fitting = (i for i, c in columns if c.type.is_text or c.type.kind is Kind.UUID)
        return frozenset(i for i in fitting if any(map(is_marked, values_in(self.expected, i))))
