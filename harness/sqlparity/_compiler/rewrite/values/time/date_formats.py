"""`to_char`, `to_date` and `to_timestamp` with constant formats, always in English."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from sqlglot import exp

from sqlparity._compiler.facts import type_of
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.rewrite.rules import Context, Rule, rule
from sqlparity._compiler.rewrite.templates import nest, render
from sqlparity._compiler.rewrite.values.errors import error_or
from sqlparity._compiler.rewrite.values.time.dates import EPOCH
from sqlparity._core.types import Kind
from sqlparity._syntax.moments import MONTHS

_NUMBERS = (
    *("YYYY", "IYYY", "YY", "Q", "MM", "IW", "WW", "DDD", "DD", "ID", "D"),
    *("HH24", "HH12", "HH", "MI", "SS", "MS", "US"),
)
# Most numeric elements have a digit for each letter.
WIDTHS = {name: len(name) for name in _NUMBERS} | {"ID": 1, "HH24": 2, "HH12": 2, "MS": 3, "US": 6}
_MONTHS = [name[:3].upper() for name in MONTHS]
_NAMES = [
    spelt for name in ("Month", "Mon", "Day", "Dy") for spelt in (name, name.upper(), name.lower())
]
_FRACTIONS = {"FF3": "MS", "FF6": "US"}
_KEYWORDS = [*_NAMES, *_FRACTIONS, "AM", "PM", "am", "pm", *WIDTHS, *map(str.lower, WIDTHS)]
_LONGEST_FIRST = "|".join(sorted(_KEYWORDS, key=len, reverse=True))
_PIECE = re.compile(
    rf"(?P<fill>FM|fm)?(?!SSSS|ssss|IDDD|iddd)(?P<keyword>{_LONGEST_FIRST})"
    r'|"(?P<quoted>[^"\\]*)"|(?P<plain>[^A-Za-z"\\]+|T(?=HH))'
)
_READ = frozenset({"YYYY", "YY", "MM", "MON", "DD", "HH24", "MI", "SS"})
_READ_IN_CONSTANTS = _READ | {"MONTH", "HH", "HH12", "AM", "PM"}
_SYNONYMS = ({"MM", "MON", "MONTH"}, {"HH", "HH12", "HH24"}, {"AM", "PM"})
_CLOCK = {"HH24": 23, "MI": 59, "SS": 59}
# A year of two digits lies between 1970 and 2069.
_FIRST_OLD_YEAR = 70


@dataclass(frozen=True)
class Piece:
    """An element of a format, or plain text if there is no `keyword`."""

    keyword: str
    text: str = ""
    is_padded: bool = True


def format_pieces(node: exp.Expr, context: Context) -> list[Piece]:
    """Read the format that is a call's second argument."""
    pattern = text_of(node.expressions[1]) or "\\"
    found = list(_PIECE.finditer(pattern))
    if "".join(each[0] for each in found) != pattern or re.search("(?i)[DY]TH", pattern):
        instead = f"write a constant format of {', '.join(WIDTHS)}, Month, Mon, Day, Dy and AM"
        context.refuse(node, "this format cannot be ported", instead)
    keywords = (_FRACTIONS.get(each["keyword"], each["keyword"] or "") for each in found)
    return [
        Piece(keyword, each["quoted"] or each["plain"] or "", not each["fill"])
        for keyword, each in zip(keywords, found, strict=True)
    ]


def to_date(substring: str, integer: str, position: str, from_parts: str, from_epoch: str) -> Rule:
    """Make the rule for `to_date` and `to_timestamp`, of the target's templates.

    They give a part of `:x` by `:start` and `:width`, the integer that `:x` spells, the position of
    `:x` in the text `{}`, the date `:a`-`:b`-`:c`, and the timestamp `:n` seconds after `:epoch`.
    """

    def field(keyword: str, start: int, width: int) -> str:
        part = nest(substring, start=start, width=width)
        if keyword != "MON":
            return nest(integer, x=part)
        return f"({nest(position.format(' '.join(_MONTHS)), x=f'UPPER({part})')} + 3) / 4"

    @rule("text-to-date", "formats and their defaults differ", "to_date", "to_timestamp")
    def rewrite(node: exp.Expr, context: Context) -> exp.Expr:
        text, dates = node.expressions[0], context.dialect.values.dates
        if not node.expressions[1:]:
            return render(from_epoch, epoch=dates.literal(EPOCH), n=text)
        pieces, written = format_pieces(node, context), text_of(text)
        keywords = [piece.keyword.upper() for piece in pieces if piece.keyword]
        is_date = type_of(node).kind is Kind.DATE
        if not _is_readable(keywords, _READ if written is None else _READ_IN_CONSTANTS):
            instead = "use YYYY or YY with any of MM, Mon, DD, HH24, MI and SS"
            context.refuse(node, "text cannot be read by this format everywhere", instead)
        if written is None:
            day, seconds = _day_and_seconds(pieces, field, from_parts)
            midnight = f"CAST({day} AS {dates.timestamp_type})"
            timed = nest(dates.additions["second"], x=midnight, n=seconds)
            return render(day if is_date else timed, x=text)
        if (moment := _read_constant(written, pieces)) is None:
            context.refuse(node, "this text does not follow its format", "write a date literal")
        return dates.literal(moment.date() if is_date else moment)

    return rewrite


def _day_and_seconds(
    pieces: list[Piece], field: Callable[[str, int, int], str], from_parts: str
) -> tuple[str, str]:
    """Spell the date and the time of day in the text `:x`, which has every field at full width."""
    start, read = 1, {}
    for piece in pieces:
        keyword = piece.keyword.upper()
        width = WIDTHS.get(keyword, len(keyword or piece.text))
        read[keyword] = field(keyword, start, width)
        start += width
    short = f"1900 + {_FIRST_OLD_YEAR} + ({read.get('YY')} + {100 - _FIRST_OLD_YEAR}) % 100"
    month = read.get("MM", read.get("MON", 1))
    day_of_month = read.get("DD", "1")
    if late := [f"{read[name]} > {most}" for name, most in _CLOCK.items() if name in read]:
        day_of_month = error_or(day_of_month, " OR ".join(late), "time field value out of range")
    day = nest(from_parts, a=read.get("YYYY", short), b=month, c=day_of_month)
    return day, f"({read.get('HH24', 0)} * 60 + {read.get('MI', 0)}) * 60 + {read.get('SS', 0)}"


def _is_readable(keywords: list[str], known: frozenset[str]) -> bool:
    given = set(keywords)
    has_one_year = len(given & {"YYYY", "YY"}) == 1
    is_half_day = bool(given & {"HH", "HH12"}) or not given & {"AM", "PM"}
    repeats = len(given) < len(keywords) or any(len(given & names) > 1 for names in _SYNONYMS)
    return has_one_year and is_half_day and given <= known and not repeats


def _read_constant(text: str, pieces: list[Piece]) -> datetime | None:
    """Read as PostgreSQL does: any separator stands for any other, and the rest is ignored."""
    pattern = "".join(map(_as_regex, pieces, [*pieces[1:], Piece("")]))
    found = re.match(pattern, text.upper(), re.ASCII)
    if found is None:
        return None
    read = {key: int(value) for key, value in found.groupdict().items() if value.isdigit()}
    words = found.groupdict()
    if name := words.get("MON") or words.get("MONTH"):
        read["MM"] = _MONTHS.index(name[:3]) + 1
    if "YY" in read:
        read["YYYY"] = read["YY"] + (2000 if read["YY"] < _FIRST_OLD_YEAR else 1900)
    if (hour := read.get("HH12", read.get("HH"))) is not None:
        if not 1 <= hour <= 12:
            return None
        read["HH24"] = hour % 12 + 12 * ("PM" in (words.get("AM"), words.get("PM")))
    day = (read["YYYY"], read.get("MM", 1), read.get("DD", 1))
    try:
        return datetime(*day, read.get("HH24", 0), read.get("MI", 0), read.get("SS", 0))
    except ValueError:
        return None


def _as_regex(piece: Piece, following: Piece) -> str:
    keyword = piece.keyword.upper()
    if not keyword:
        return "".join(char if char.isalnum() else r"\W" for char in piece.text.upper())
    if keyword not in WIDTHS:
        names = _MONTHS if keyword == "MON" else map(str.upper, MONTHS)
        return f"(?P<{keyword}>{'|'.join(names) if keyword.startswith('M') else '[AP]M'})"
    width = WIDTHS[keyword]
    digits = rf"\d{{{width}}}" if following.keyword else rf"\d{{1,{width}}}(?!\d)"
    return f"(?P<{keyword}>{digits})"
