"""Text that can name the place of any of its characters."""

import re
from bisect import bisect_right
from functools import cached_property

from sqlparity._core.errors import Location

# Offsets in ascending order, each with its place, for a text that was edited after it was read.
Anchors = tuple[tuple[int, Location], ...]


class SourceText:
    """A file's text, or the part of one that starts at `origin`."""

    def __init__(self, text: str, origin: Location, anchors: Anchors = ()) -> None:
        self.text = text
        self.origin = origin
        self._anchors = ((0, origin), *anchors)
        self._is_whole = not anchors and origin.line <= 1 and origin.column <= 1

    def locate(self, offset: int) -> Location:
        """Return the place of a character."""
        nearest = bisect_right(self._anchors, offset, lo=1, key=lambda anchor: anchor[0]) - 1
        start, place = self._anchors[nearest]
        starts = self._line_starts
        row, first_row = bisect_right(starts, offset) - 1, bisect_right(starts, start) - 1
        return place.advanced(row - first_row + 1, offset - max(starts[row], start) + 1)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """As `locate`, for the parsers that ask it of every name and constant."""
        if self._is_whole:
            line = bisect_right(self._line_starts, offset)
            return line, offset - self._line_starts[line - 1] + 1
        place = self.locate(offset)
        return place.line, place.column

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]
