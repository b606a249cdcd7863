"""Oracle's formats of dates, in American English (sqlrf/Format-Models.html)."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlparity._compiler.regexps.nodes import UnportedError
from sqlparity._syntax.moments import MONTHS

_MONTHS = tuple(name.upper() for name in MONTHS)
# Longer names come first, as they do for Oracle.
_ELEMENT = re.compile(
    r'"(?P<quoted>[^"]*)"|(?P<signs>[^\w"]+|_)'
    r"|(?P<word>FM|X|FF[1-9]?|TZH|TZM|MONTH|MON|DAY|DY|RM|[AP]\.M\.|[AP]M)"
    r"|(?P<number>YYYY|YYY|YY|Y(?!EAR)|RRRR|RR|IYYY|IYY|IY|IW|I|CC|Q|MM|WW|W|DDD|DD|D(?![LS])|J"
    r"|HH24|HH12|HH|MI|SSSSS|SS)(?P<ordinal>TH)?",
    re.IGNORECASE,
)
_SYNONYMS = {"RRRR": "YYYY", "RR": "YY", "HH": "HH12", "FF3": "MS", "FF6": "US"}
_PADDED_WORDS = ("MONTH", "DAY", "RM")
_NEVER_PADDED = ("Q", "W", "D", "Y", "I")
# The field that each element gives when it is read, and its most digits.
_FIELDS = {
    **dict.fromkeys(("YYYY", "RRRR", "YY", "RR"), ("year", 4)),
    **dict.fromkeys(("MM", "MON", "MONTH"), ("month", 2)),
    **dict.fromkeys(("HH", "HH12", "HH24"), ("hour", 2)),
    **dict.fromkeys(("AM", "PM", "A.M.", "P.M."), ("half", 0)),
    **{f"FF{digits}": ("fraction", 9) for digits in ("", *"123456789")},
    "DD": ("day", 2),
    "MI": ("minute", 2),
    "SS": ("second", 2),
}
# RR reads two digits as a year from this one on, for as long as the clock is before 2050.
_FIRST_RR_YEAR = 1950
_SHORT_YEARS = ("YY", "RR", "RRRR")
_MICROSECOND_DIGITS = 6


@dataclass(frozen=True)
class Element:
    """A part of a format, as `written`. Text that stands for itself has no `name`."""

    name: str
    written: str
    is_number: bool = False
    is_ordinal: bool = False


def elements_of(model: str) -> list[Element]:
    """Take a format apart."""
    found, at = [], 0
    while at < len(model):
        if not (match := _ELEMENT.match(model, at)):
            raise UnportedError(f"the date format from {model[at:]!r} on", "use plainer elements")
        written = match["word"] or match["number"] or ""
        if written.upper() in ("", "X"):
            found.append(Element("", "." if written else match["signs"] or match["quoted"]))
        else:
            found.append(
                Element(written.upper(), written, bool(match["number"]), bool(match["ordinal"]))
            )
        at = match.end()
    return found


def for_printing(elements: list[Element], digits: int) -> str:
    """Spell a format for `to_char`. Oracle's FM lasts until the next, PostgreSQL's one element."""
    spelt, is_filled = "", True
    for element in elements:
        if element.name == "FM":
            is_filled = not is_filled
        elif element.name.startswith("FF"):
            spelt += _fraction(int(element.name[2:] or digits))
        else:
            is_padded = element.is_number or element.name in _PADDED_WORDS
            is_trimmed = is_padded and not is_filled and element.name not in _NEVER_PADDED
            spelt += "FM" * is_trimmed + _spelt(element)
    return spelt


def for_reading(elements: list[Element]) -> str:
    """Spell a format for `to_timestamp`, which would take an element that Oracle cannot read."""
    for element in elements:
        if element.is_ordinal or element.name not in (*_FIELDS, "", "FM", "DDD", "J", "SSSSS"):
            raise UnportedError(f"reading a date with {element.written}", "use plainer elements")
    return "".join(
        "US" if element.name.startswith("FF") else _spelt(element)
        for element in elements
        if element.name != "FM"
    )


def fields_of(elements: list[Element]) -> set[str]:
    """Name the fields that a format reads."""
    spanning = {"DDD": ("month", "day"), "J": ("year", "month", "day")}
    fields = {_FIELDS[each.name][0] for each in elements if each.name in _FIELDS}
    return fields.union(*(spanning.get(each.name, ()) for each in elements))


def short_year(elements: list[Element]) -> tuple[str, bool]:
    """Return RR or YY if a year may have two digits, and whether another number follows it."""
    for element, following in zip(elements, [*elements[1:], None], strict=True):
        is_crowded = bool(following and following.is_number)
        if element.name in ("RR", "YY") or (element.name == "RRRR" and not is_crowded):
            return element.name[:2], is_crowded
    return "", False


def with_year(elements: list[Element], name: str) -> list[Element]:
    return [replace(it, name=name) if it.name in _SHORT_YEARS else it for it in elements]


def _fraction(digits: int) -> str:
    name = f"FF{min(digits, _MICROSECOND_DIGITS)}"
    zeros = "0" * (digits - _MICROSECOND_DIGITS)
    return _SYNONYMS.get(name, name) + (zeros and f'"{zeros}"') if digits else ""


def _spelt(element: Element) -> str:
    name, written = element.name, element.written
    if not name:
        is_plain = not re.search(r"[^\W_]|\\", written)
        return written if is_plain else '"' + written.replace("\\", "\\\\") + '"'
    if element.is_ordinal and not (written.isupper() or written.islower()):
        raise UnportedError(f"{written}TH in mixed case", "write it in one case")
    if element.is_number or name.startswith("TZ"):
        suffix = "TH" if written.isupper() else "th"
        return _SYNONYMS.get(name, name) + suffix * element.is_ordinal
    if written[:2].istitle() and name in ("MONTH", "MON", "DAY", "DY"):
        return name.title()
    return name if written.replace(".", "")[:2].isupper() else name.lower()


def can_be_read(elements: list[Element]) -> bool:
    """Tell whether `read` knows a format, and needs no clock for it."""
    is_known = all(each.name in (*_FIELDS, "", "FM") for each in elements)
    return is_known and {"year", "month"} <= fields_of(elements)


def read(text: str, elements: list[Element]) -> datetime:
    """Read a constant as leniently as Oracle does, or raise `ValueError`."""
    fields, rest = {"day": 1}, text.strip(" ").upper()
    parts = [each for each in elements if each.name != "FM"]
    for element, following in zip(parts, [*parts[1:], None], strict=True):
        rest = rest.lstrip(" ")
        if not element.name:
            rest = _after_literal(rest, element.written.upper())
        elif rest or _FIELDS[element.name][0] in ("year", "month", "day"):
            is_crowded = bool(following and following.is_number)
            fields[_FIELDS[element.name][0]], rest = _field(element.name, rest, is_crowded)
    if rest:
        raise ValueError(text)
    hour = fields.get("hour", 0)
    if "hour" in fields and not any(each.name == "HH24" for each in parts):
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + fields.get("half", 12 * (hour == 12))
    day = datetime(fields["year"], fields["month"], fields["day"])
    moment = day.replace(hour=hour, minute=fields.get("minute", 0), second=fields.get("second", 0))
    return moment + timedelta(microseconds=fields.get("fraction", 0) / 1000)


def _after_literal(rest: str, literal: str) -> str:
    """Any sign matches any other, and may be missing."""
    for character in literal.replace(" ", "") or " ":
        if character.isalnum() and rest[:1] not in (character, ""):
            raise ValueError(rest)
        if character.isalnum() or (character != " " and not rest[:1].isalnum()):
            rest = rest[1:].lstrip(" ")
    return rest


def _field(name: str, rest: str, is_crowded: bool) -> tuple[int, str]:
    field, width = _FIELDS[name]
    if field == "half" and (half := re.match(r"([AP])(M|\.M\.)", rest)):
        return 12 * (half[1] == "P"), rest[half.end() :]
    for number, month in enumerate(_MONTHS if field == "month" else (), 1):
        if rest.startswith(month[:3]):
            return number, rest.removeprefix(month if rest.startswith(month) else month[:3])
    width = 2 if is_crowded and name in ("YY", "RR") else width
    found = re.match(r"[0-9]+", rest[:width])
    if not found or name.startswith("MON"):
        raise ValueError(rest)
    value = int(found[0].ljust(width, "0") if field == "fraction" else found[0])
    if name in _SHORT_YEARS and len(found[0]) <= 2:
        first = 2000 if name == "YY" else _FIRST_RR_YEAR
        value = first + (value - first) % 100
    return value, rest[found.end() :]
