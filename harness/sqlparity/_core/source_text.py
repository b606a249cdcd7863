"""Text that can name the place of any of its characters."""

import re
from bisect import bisect_right
from functools import cached_property

from sqlparity._core.errors import Location


class SourceText:
    """A file's text, or the part of one that starts at `origin`."""

    def __init__(self, text: str, origin: Location) -> None:
        self.text = text
        self.origin = origin

    def locate(self, offset: int) -> Location:
        """Return the place of a character."""
        row = bisect_right(self._line_starts, offset) - 1
        return self.origin.advanced(row + 1, offset - self._line_starts[row] + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]
