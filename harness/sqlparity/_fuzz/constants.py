"""The names and constants that SQL text mentions."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlparity._core.targets import Target
from sqlparity._lexing import tokens


@dataclass(frozen=True)
class Mentions:
    """What some SQL names, in the order first met. Words are in lower case."""

    words: frozenset[str]
    numbers: tuple[Decimal, ...]
    strings: tuple[str, ...]

    @property
    def moments(self) -> list[datetime]:
        """The strings that are dates or timestamps."""
        found = []
        for text in self.strings:
            with suppress(ValueError):
                found.append(datetime.fromisoformat(text).replace(tzinfo=None))
        return found


def mentions_in(texts: Iterable[str]) -> Mentions:
    """Scan source SQL."""
    found = [token for text in texts for token in tokens(text, Target.POSTGRES)]
    words = (t.text.strip('"').lower() for t in found if t.kind in ("word", "quoted"))
    numbers = (Decimal(t.text) for t in found if t.kind == "number")
    strings = (t.text[1:-1].replace("''", "'") for t in found if t.text.startswith("'"))
    return Mentions(frozenset(words), tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(strings)))
