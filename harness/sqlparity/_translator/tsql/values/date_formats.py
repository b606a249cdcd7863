"""CONVERT's styles and FORMAT's patterns for dates, as those of `to_char` and `to_timestamp`."""

import re
from dataclasses import replace

from sqlparity._translator.common.text import Sql, chain, sql, string
from sqlparity._translator.common.values import SourceType, Value, derived
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.collations import PLAIN
from sqlparity._translator.tsql.values.sites import Site

# Those that have a century from 100 on, and none below.
_DAYS = {
    1: "MM/DD/YY",
    2: "YY.MM.DD",
    3: "DD/MM/YY",
    4: "DD.MM.YY",
    5: "DD-MM-YY",
    6: "DD Mon YY",
    7: "Mon DD, YY",
    10: "MM-DD-YY",
    11: "YY/MM/DD",
    12: "YYMMDD",
}
_ISO = "YYYY-MM-DD"
# The date, what parts it from the time, and the time. A field in angle brackets is padded with
# a space. `.F` is the fraction of a second, and `:F` one that has a colon in a `datetime`.
_STYLES = {
    **{style: (form, "", "") for style, form in _DAYS.items()},
    **{style + 100: (form.replace("YY", "YYYY"), "", "") for style, form in _DAYS.items()},
    **dict.fromkeys((0, 100), ("Mon <DD> YYYY", " ", "<HH12>:MIAM")),
    **dict.fromkeys((8, 24, 108), ("", "", "HH24:MI:SS")),
    **dict.fromkeys((9, 109), ("Mon <DD> YYYY", " ", "<HH12>:MI:SS:FAM")),
    **dict.fromkeys((13, 113), ("DD Mon YYYY", " ", "HH24:MI:SS:F")),
    **dict.fromkeys((14, 114), ("", "", "HH24:MI:SS:F")),
    **dict.fromkeys((20, 120), (_ISO, " ", "HH24:MI:SS")),
    **dict.fromkeys((21, 25, 121), (_ISO, " ", "HH24:MI:SS.F")),
    22: ("MM/DD/YY", " ", "<HH12>:MI:SS AM"),
    23: (_ISO, "", ""),
    **dict.fromkeys((126, 127), (_ISO, '"T"', "HH24:MI:SS.F")),
}
_FIELD = re.compile(r'<\w+>|(?:FM)?HH\d\d|FF\d|"\w"|Mon|YYYY|[A-Z]{2}|.')
_STANDARD_PATTERNS = {
    "d": "M/d/yyyy",
    "D": "dddd, MMMM d, yyyy",
    "t": "h:mm tt",
    "T": "h:mm:ss tt",
    "g": "M/d/yyyy h:mm tt",
    "G": "M/d/yyyy h:mm:ss tt",
    "s": "yyyy-MM-ddTHH:mm:ss",
    "Y": "MMMM yyyy",
    "y": "MMMM yyyy",
    "M": "MMMM d",
    "m": "MMMM d",
}
_PATTERN_FIELDS = {
    "yyyy": "YYYY",
    "yy": "YY",
    "MMMM": "FMMonth",
    "MMM": "Mon",
    "MM": "MM",
    "M": "FMMM",
    "dddd": "FMDay",
    "ddd": "Dy",
    "dd": "DD",
    "d": "FMDD",
    "HH": "HH24",
    "H": "FMHH24",
    "hh": "HH12",
    "h": "FMHH12",
    "mm": "MI",
    "m": "FMMI",
    "ss": "SS",
    "s": "FMSS",
    "tt": "AM",
    **{"f" * count: f"FF{count}" for count in range(1, 7)},
}
_PATTERN_PIECE = re.compile(r"""([yMdHhmstfFgzK%])\1*|\\(.)|'([^']*)'|"([^"]*)"|(.)""", re.DOTALL)


def styled(value: Value, style: int | None, length: int | None, at: Site) -> Value:
    """Write a date or a time as CONVERT does, as far as `length` leaves room."""
    style = (0 if types.counts_days(value.type) else 121) if style is None else style
    form = _form(value, style, at)
    if "FM" in form:
        # Its width varies, so only the cast can cut it.
        length = None
    fields, width = [], 0
    for field in _FIELD.findall(form):
        if length is None or width < length:
            fields.append(field)
            width += _width(field)
    parts = [_part(value, each) for each in re.split("(<.*?>)", "".join(fields)) if each]
    text = chain("||", parts)
    if len(parts) > 1:
        at.repeatable(value)
    if style in (126, 127) and "FF" in text.text:
        if length is not None and width > length:
            raise at.refuse("this length cuts the fraction of a second", "give a larger one")
        text = sql(r"""regexp_replace({}, '\.0+$', '')""", text)
    if "FF6" in fields and fields[-1] != "FF6":
        at.assume(assumptions.MICROSECONDS, value)
    is_plain = re.fullmatch(r"(?!.*(Mon|AM|T)).*\S", "".join(fields)) and width <= (length or width)
    type_ = SourceType("varchar", width, collation=PLAIN if is_plain else "")
    return derived(text, [value], type_, types.held_as(types.VARCHAR))


def reading_form(style: int | None, at: Site) -> str:
    """Return the order in which a style reads a date, or nothing if a cast reads the same."""
    if style is not None and style not in _STYLES:
        raise at.refuse(f"the style {style} is not translated")
    form = _STYLES[style][0] if style else ""
    return form if form.startswith(("DD", "YY.", "YY/")) and "Mon" not in form else ""


def separated_forms(style: int | None, target: SourceType) -> list[str]:
    """Return the dates of three numbers that a style reads, with a hyphen for any separator."""
    own = re.sub("[/.]", "-", _STYLES[style][0]) if style else ""
    if style and "-" not in own:
        return []
    # The old types find a year of four digits wherever it stands.
    return [own] if style and not types.counts_days(target) else [_ISO, "MM-DD-YYYY"]


def check_form(text: str, style: int | None, target: SourceType) -> None:
    """Raise `ValueError` for a date whose year is not where the style has it."""
    if found := re.match(r" *(\d+)[-/.]\d+[-/.]\d+(?: |$)", text):
        is_year_first = len(found[1]) == len("YYYY")
        if all(it.startswith("YYYY") != is_year_first for it in separated_forms(style, target)):
            raise ValueError(f"this date does not have the style {style}")


def formatted(value: Value, pattern: str, at: Site) -> Value:
    """Write a date as FORMAT does in American English."""
    is_time = value.type.name == "time"
    if len(pattern) == 1 and (is_time or pattern not in _STANDARD_PATTERNS):
        raise at.refuse(f"the format '{pattern}' is not translated", "spell out its fields")
    form = ""
    for piece in _PATTERN_PIECE.finditer(_STANDARD_PATTERNS.get(pattern, pattern)):
        # A time is formatted as a span, which has few fields and no bare punctuation.
        is_unknown = is_time and (piece[5] or (piece[1] and piece[1] not in "hmsf"))
        if is_unknown or (piece[1] and piece[0] not in _PATTERN_FIELDS):
            raise at.refuse(f"'{piece[0]}' in a format of {value.type.name} is not translated")
        if piece[1]:
            field = _PATTERN_FIELDS[piece[0].upper() if is_time and piece[1] == "h" else piece[0]]
            # `Mon` and `Dy` keep their case, so only capitals can run together into another field.
            form += '""' * (form[-1:] == field[0]) + field
        else:
            text = "".join(filter(None, piece.groups()[1:]))
            is_bare = re.fullmatch(r"[-/:., ]*", text)
            form += text if is_bare else '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
    if value.type.name == "datetime" and re.search("FF[3-6]", form):
        at.assume(assumptions.DATETIME_THIRDS, value)
    is_plain = not re.search(r'Mon|Da?y|AM|"| $', form)
    type_ = replace(types.NVARCHAR, length=4000, collation=PLAIN * is_plain)
    return at.make(type_, "to_char({}, {})", value, string(form))


def _form(value: Value, style: int, at: Site) -> str:
    day, between, clock = _STYLES.get(style, ("", "", ""))
    name, decimals = value.type.name, types.decimals_of_second(value.type)
    if name == "time":
        day, clock = "", clock if style == 22 else clock.replace("<HH12>", "FMHH12")
    form = day + between * bool(day) + clock if name != "date" else day
    if not form:
        raise at.refuse(f"the style {style} of {name} is not translated", "use FORMAT")
    if types.counts_days(value.type):
        return re.sub("(?<=[.:])F", "FF3", form)
    return re.sub("[.:]F", f".FF{min(decimals, 6)}{'0' * (decimals - 6)}" * (decimals > 0), form)


def _width(field: str) -> int:
    if field.startswith("FF"):
        return int(field[2])
    return 2 if field.startswith(("<", "HH", "FM")) else len(field.strip('"'))


def _part(value: Value, form: str) -> Sql:
    if form.startswith("<"):
        return sql("lpad(to_char({}, {}), 2)", value, string(f"FM{form[1:-1]}"))
    return sql("to_char({}, {})", value, string(form))
