"""Numbers as people write them. A spelling with two readings is refused, never guessed."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from decimal import Decimal

_NOT_FINITE = re.compile(r"[+-]?inf(?:inity)?|nan", re.IGNORECASE | re.ASCII)
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_OTHER_MARK = {".": ",", ",": "."}
_SPACING = " '\u2019\u00a0\u202f"


def _spelling(mark: str) -> re.Pattern[str]:
    separator = f"[{_OTHER_MARK[mark]}{_SPACING}]"
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>{separator})\d{{3}}(?:(?P=separator)\d{{3}})*"
    return re.compile(
        rf"(?P<sign>[+-]?)(?=[{mark}]?\d)(?P<whole>{grouped}|\d*)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][+-]?\d{{1,4}})?",
        re.ASCII,
    )


_SPELLINGS = {mark: _spelling(mark) for mark in _OTHER_MARK}


@dataclass(frozen=True)
class DecimalMarks:
    """What is known of a file's decimal mark, to settle a number such as `1,234`.

    `usual` goes with the file's separator. `shown` finds the marks that its other numbers prove.
    """

    usual: str | None = "."
    shown: Callable[[], Set[str]] = frozenset

    def settle(self, written: str) -> str | None:
        """Return the decimal mark of a number whose only mark is `written`, if it is certain."""
        other = _OTHER_MARK[written]
        shown = self.shown()
        if other not in shown:
            return written if written in shown or written == self.usual else None
        return other if other == self.usual and written not in shown else None


POINT = DecimalMarks()


def decimal_mark_shown_by(text: str) -> str | None:
    """Return the decimal mark that `text` must have been written with, if only one fits."""
    text = _tidy(text)
    marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
    return marks[0] if len(marks) == 1 else None


def parse_number(text: str, marks: DecimalMarks = POINT) -> Decimal:
    """Read a number, or raise `ValueError`."""
    text = _tidy(text)
    if _NOT_FINITE.fullmatch(text):
        return Decimal(text)
    candidates: str | None = ".,"
    if doubtful := _TWO_READINGS.fullmatch(text):
        candidates = marks.settle(doubtful[1])
    if candidates is None:
        whole = re.sub("[.,]", "", text)
        raise ValueError(f"is ambiguous: write {whole}, or {text}0 for the fraction")
    for mark in candidates:
        if match := _SPELLINGS[mark].fullmatch(text):
            whole = re.sub(r"\D", "", match["whole"]) or "0"
            fraction = f".{match['fraction']}" if match["fraction"] else ""
            return Decimal(f"{match['sign']}{whole}{fraction}{match['exponent'] or ''}")
    raise ValueError("is not a number")


def _tidy(text: str) -> str:
    return text.strip().replace("\u2212", "-")
