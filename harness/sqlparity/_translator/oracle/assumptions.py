"""What a translation of Oracle may assume, and what shows a breach."""

import re
from datetime import date, datetime
from decimal import Decimal
from unicodedata import east_asian_width

from sqlparity._core.types import Value
from sqlparity._translator.common.assumptions import AssumptionKind


def _is_beyond_ascii(value: Value) -> bool:
    return isinstance(value, str) and not value.isascii()


ASCII_TEXT = AssumptionKind(
    "single bytes",
    "Text that Oracle pads, cuts or reads by the byte is ASCII: PostgreSQL counts characters.",
    "give the column a length in characters, as CHAR(10 CHAR)",
    _is_beyond_ascii,
)
ASCII_LETTERS = AssumptionKind(
    "ASCII letters",
    "The letters of INITCAP's text are ASCII: under the locale C, PostgreSQL knows no others.",
    'set locale = "C.UTF-8"',
    lambda value: (
        isinstance(value, str) and any(not it.isascii() and it.swapcase() != it for it in value)
    ),
)
SIMPLE_CASE = AssumptionKind(
    "plain letters",
    "Each letter that changes case has one counterpart: ICU makes SS of ß, which Oracle keeps.",
    'set locale = "C.UTF-8"',
    lambda value: (
        isinstance(value, str)
        and ("Σ" in value or not len(value.upper()) == len(value) == len(value.lower()))
    ),
)
NARROW_TEXT = AssumptionKind(
    "narrow characters",
    "No text in LPAD or RPAD has a wide character, as Chinese does: Oracle counts those twice.",
    test=lambda value: isinstance(value, str) and any(east_asian_width(it) in "WF" for it in value),
)
ASCII_CODES = AssumptionKind(
    "ASCII codes",
    "A code given to CHR is from 1 to 127: Oracle reads any other as bytes.",
    test=lambda value: isinstance(value, int | Decimal) and not 1 <= value <= 127,
)
SEARCHED_TEXT = AssumptionKind(
    "searched text",
    "Text that a regular expression searches is ASCII, and does not end in a line break.",
    "list the characters in brackets, and write \\z for $",
    lambda value: _is_beyond_ascii(value) or (isinstance(value, str) and value.endswith("\n")),
)
STORED_TEXT = AssumptionKind(
    "stored text",
    "No text is too long for its column only in bytes, or only by trailing spaces: Oracle raises.",
    "add a CHECK of octet_length to the column",
    source_error="ORA-12899:",
)
LONG_TEXT = AssumptionKind(
    "short text",
    "No computed text is longer than 4000 bytes, where Oracle raises or cuts it.",
    test=lambda value: isinstance(value, str) and len(value.encode()) > 4000,
    source_error="ORA-01489:",
)
NUMBER_TEXT = AssumptionKind(
    "plain numbers",
    "No text that is read as a number is one that only PostgreSQL takes, such as NaN or 1_000.",
    test=lambda value: (
        isinstance(value, str)
        and bool(re.search(r"(?i)^\s*[-+]?(nan|inf|0[xob])|\d_\d|\d[\t-\r]|[\t-\r]\d", value))
    ),
)
NUMBER_FORMATS = AssumptionKind(
    "number formats",
    "Text that is read as a number fits its format: only Oracle checks that.",
    "mend the stored text",
    source_error="ORA-01722:",
)
NEGATIVE_ZERO = AssumptionKind(
    "negative zero",
    "No number below zero is printed as zero: Oracle keeps its sign.",
    "round the number before printing it",
    source_text=r"[-<]\$?(0+\.?0*|\.0+)(?![\d.,])|(?<![\d.,])[0.]+-",
)
PLAIN_PATHS = AssumptionKind(
    "plain paths",
    "No value in SYS_CONNECT_BY_PATH holds its separator: Oracle raises.",
    "choose another separator",
    source_error="ORA-30004:",
)
BIGINT_BITS = AssumptionKind(
    "64 bits",
    "The operands of BITAND fit a bigint.",
    test=lambda value: isinstance(value, int | Decimal) and not -(2**63) <= value < 2**63,
)
GREGORIAN = AssumptionKind(
    "Gregorian dates",
    "No days are counted before 15 October 1582, where Oracle has the Julian calendar.",
    test=lambda value: isinstance(value, date) and value.isoformat() < "1582-10-15",
)
DATE_TEXT = AssumptionKind(
    "date formats",
    "Text that is read as a date has just its format's fields, at full width, and no day 0.",
    "mend the stored text",
    source_error="ORA-018(30|40|41|43|47|58|61):",
    port_error="2200[78]:",
)
MONTH_ENDS = AssumptionKind(
    "month ends",
    "No interval of months leads to a day that the month lacks: Oracle raises.",
    "use ADD_MONTHS",
    source_error="ORA-01839:",
)
TIME_ZONES = AssumptionKind(
    "UTC offsets",
    "A TIMESTAMP WITH TIME ZONE that is printed or made a date is in UTC: the zone is not kept.",
    "say AT TIME ZONE, or store the zone in a column of its own",
    lambda value: isinstance(value, datetime) and bool(value.utcoffset()),
)
MICROSECONDS = AssumptionKind(
    "no nanoseconds",
    "No timestamp has more than PostgreSQL's 6 decimals.",
    source_text=r"\d\d\.\d{6}0{0,2}[1-9]",
)
INTERVAL_DIGITS = AssumptionKind(
    "interval digits",
    "An interval that is stored or cast fits the precisions of its type: only Oracle has them.",
    source_error="ORA-01873:",
)
QUOTIENT_DIGITS = AssumptionKind(
    "quotient digits",
    "No quotient, root or power that is rounded, compared or printed needs over 16 digits.",
    "round it first, as in TRUNC(ROUND(hours, 10))",
    source_text=r"(\d\.?){17}",
    moves_last_digit=True,
)
FINITE_FLOATS = AssumptionKind(
    "finite floats",
    "No computed binary float is infinite or NaN: PostgreSQL raises.",
    port_error="22012:|22003: value out of range",
)
