"""Numbers as people write them. A spelling with two readings is refused, never guessed."""

from __future__ import annotations

import re
from decimal import Decimal

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,4})?", re.ASCII)
_NOT_FINITE = re.compile(r"[+-]?inf(?:inity)?|nan", re.IGNORECASE | re.ASCII)
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_OTHER_MARK = {".": ",", ",": "."}
_SPACING = " '\u2019\u00a0\u202f"


def _spelling(mark: str) -> re.Pattern[str]:
    separator = f"[{_OTHER_MARK[mark]}{_SPACING}]"
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>{separator})\d{{3}}(?:(?P=separator)\d{{3}})*"
    return re.compile(
        rf"(?P<sign>[+-]?)(?=[{mark}]?\d)(?P<whole>{grouped}|\d*)"
        r"(?:[" + mark + r"](?P<fraction>\d*))?(?P<exponent>[eE][+-]?\d{1,4})?",
        re.ASCII,
    )


_SPELLINGS = {mark: _spelling(mark) for mark in _OTHER_MARK}


def decimal_mark_shown_by(text: str) -> str | None:
    """Return the decimal mark that `text` must have been written with, if only one fits."""
    text = _tidy(text)
    marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
    return marks[0] if len(marks) == 1 else None


def parse_number(text: str, marks: str = ".", sure: bool = False) -> Decimal:
    """Read a number.

    `marks` holds the decimal mark that is usual where `text` comes from, if any. `sure` says that
    other numbers there prove it, so that the other mark can only separate thousands.
    """
    text = _tidy(text)
    if (marks == "." and _PLAIN.fullmatch(text)) or _NOT_FINITE.fullmatch(text):
        return Decimal(text)
    if (doubtful := _TWO_READINGS.fullmatch(text)) and not sure and doubtful[1] != marks:
        whole, fraction = text.replace(doubtful[1], ""), text.replace(",", ".")
        raise ValueError(f"is ambiguous: write {whole}, or {fraction}0 for the fraction")
    for mark in marks + ".,":
        if match := _SPELLINGS[mark].fullmatch(text):
            whole = re.sub(r"\D", "", match["whole"]) or "0"
            fraction = f".{match['fraction']}" if match["fraction"] else ""
            return Decimal(f"{match['sign']}{whole}{fraction}{match['exponent'] or ''}")
    raise ValueError("is not a number")


def _tidy(text: str) -> str:
    return text.strip().replace("\u2212", "-")
