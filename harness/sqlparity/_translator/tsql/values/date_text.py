"""Dates and times in constants, as SQL Server reads them under `us_english`."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from sqlparity._syntax.moments import MONTHS

DAY_ZERO = date(1900, 1, 1)
_LAST_SHORT_YEAR = 49
_MONTHS = {
    spelt.lower(): number for number, name in enumerate(MONTHS, 1) for spelt in (name, name[:3])
}
_NAME = f"(?P<m>{'|'.join(_MONTHS)})"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_CLOCK = (
    r"(?P<hour>\d\d?)(?=:| ?[ap]m)(?::(?P<minute>\d\d?)(?::(?P<second>\d\d?)"
    r"(?:\.(?P<fraction>\d{1,9})|:(?P<thousandths>\d{1,3}))?)?)? ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|[+-]\d\d:[0-5]\d)?"
)
_DATES = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<first>\d\d?)(?P=mark)(?P<next>\d\d?)",
    rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<next>\d\d?)(?P=mark){_YEAR}",
    rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)",
    rf"(?P<y>\d{{4}})(?:[- ]{_NAME}[- ](?P<d>\d\d?))?",
    rf"{_NAME},? (?P<y>\d{{4}})",
    rf"{_NAME} +(?P<d>\d\d?),? {_YEAR}",
    rf"(?P<d>\d\d?)[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
)
_FORMS = tuple(
    re.compile(form, re.ASCII)
    for form in (
        r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)t(?=\d\d:\d\d:\d\d)" + _CLOCK,
        *(f"{form}(?: +{_CLOCK})?" for form in _DATES),
        f"(?:{_CLOCK})?",
    )
)


@dataclass(frozen=True)
class Reading:
    """A `day`, the `seconds` since its midnight, and their `decimals` as written."""

    day: date
    seconds: Fraction
    decimals: int
    offset: timedelta | None


def read_date_text(text: str, *, day_first: bool = False) -> Reading | None:
    """Return None for a form that is not known, and raise `ValueError` for no such date."""
    written = text.strip(" ").lower()
    found = next(filter(None, (form.fullmatch(written) for form in _FORMS)), None)
    if found is None and not re.search(r"\d", written):
        raise ValueError("this text is no date")
    if found is None:
        return None
    fields = {name: field for name, field in found.groupdict().items() if field}
    if "first" in fields:
        order = ("d", "m") if day_first else ("m", "d")
        fields.update(zip(order, (fields["first"], fields["next"]), strict=True))
    fraction = fields.get("fraction") or fields.get("thousandths", "").zfill(3)
    seconds = _whole_seconds(fields) + Fraction(f"0.{fraction}")
    return Reading(_day(fields), seconds, len(fraction), _offset(fields.get("zone")))


def _day(fields: dict[str, str]) -> date:
    if "y" not in fields:
        return DAY_ZERO
    year, month = int(fields["y"]), fields.get("m", "1")
    if len(fields["y"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    return date(year, _MONTHS.get(month) or int(month), int(fields.get("d", 1)))


def _whole_seconds(fields: dict[str, str]) -> int:
    hour, minute, second = (int(fields.get(name, 0)) for name in ("hour", "minute", "second"))
    half = fields.get("half")
    if hour > (12 if half == "am" else 23) or max(minute, second) > 59:
        raise ValueError("no such time of day")
    if half:
        hour = hour % 12 + (12 if half == "pm" else 0)
    return (hour * 60 + minute) * 60 + second


def _offset(zone: str | None) -> timedelta | None:
    if zone is None or zone == "z":
        return None
    return timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[4:]))
