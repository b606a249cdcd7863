"""What a translation of T-SQL may assume, and what shows a breach."""

import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from unicodedata import normalize

from sqlparity._core.types import Value
from sqlparity._translator.common.assumptions import AssumptionKind

# For regular expressions: the combining accents, and the letters of Latin-1 that have one.
ACCENTS = r"[\u0300-\u036f]"
ACCENTED = "À-ÅÇ-ÏÑ-ÖÙ-Ýà-åç-ïñ-öù-ý"


def _text_with(pattern: str) -> Callable[[Value], bool]:
    return lambda value: isinstance(value, str) and bool(re.search(pattern, value))


def _is_beyond_code_page(value: Value) -> bool:
    return isinstance(value, str) and len(value.encode("cp1252", "ignore")) < len(value)


def _has_other_cases(value: Value) -> bool:
    letters = value if isinstance(value, str) else ""
    return any(each.swapcase().swapcase() != each or each in "İΣ" for each in letters)


def without_accents(text: str) -> str:
    return re.sub(ACCENTS, "", normalize("NFD", text))


SORT_ORDER = AssumptionKind(
    "sort order",
    "Text that is sorted has only Latin letters, digits and spaces: the collations order "
    "punctuation in their own ways.",
    "sort by a key, or with a binary collation",
    _text_with(f"[^0-9A-Za-z{ACCENTED} ]"),
)
PLAIN_ACCENTS = AssumptionKind(
    "plain accents",
    "Where accents are ignored, text is ASCII but for accents that Unicode parts from their "
    "letters: é has one, but ø and ł have none.",
    test=lambda value: isinstance(value, str) and not without_accents(value).isascii(),
)
RANGE_LETTERS = AssumptionKind(
    "letters in a range",
    "Text under a range such as [a-z] is ASCII, but for Latin-1's accented letters: SQL Server's "
    "range has all that sorts within it.",
    "list the characters, or use a binary collation",
    _text_with(rf"[^\x00-\x7f{ACCENTED}]"),
)
ASCII_TEXT = AssumptionKind(
    "ASCII characters",
    "Text is ASCII where its codes matter, or a key, group or search ignores accents.",
    "use UNICODE and NCHAR, or a collation that minds accents",
    _text_with(r"[^\x00-\x7f]"),
)
LIGATURES = AssumptionKind(
    "ligatures",
    "No Unicode text that is compared has ß, æ or œ: SQL Server takes each for its two letters.",
    test=_text_with("(?i)[ßæœ]"),
)
CASE_TABLES = AssumptionKind(
    "simple case",
    "Each letter that changes case has one counterpart: PostgreSQL makes SS of ß.",
    test=_has_other_cases,
)
SURROGATE_PAIRS = AssumptionKind(
    "surrogate pairs",
    "No text that is measured or cut has a character beyond U+FFFF, which SQL Server counts twice.",
    test=_text_with("[\U00010000-\U0010ffff]"),
)
CODE_PAGE = AssumptionKind(
    "code page",
    "Text that becomes varchar is in code page 1252: SQL Server replaces other characters.",
    "use nvarchar",
    _is_beyond_code_page,
)
TEXT_LENGTH = AssumptionKind(
    "8000 bytes",
    "No computed text outgrows 8,000 bytes but in a max type: SQL Server cuts it or raises.",
    "cast an operand to nvarchar(max)",
    lambda value: isinstance(value, str) and len(value) > 4000,
    source_error="Msg 9829:",
)
COMPUTED_PATTERN = AssumptionKind(
    "computed pattern",
    "No computed pattern of LIKE has a [, or ends in _, a space or its escape character.",
    "write the pattern as one constant",
    _text_with(r"\[|[_ ]\Z"),
)
NUMBER_TEXT = AssumptionKind(
    "number text",
    "No text that is read as a number or a GUID has a form that only one side takes, such as a "
    "lone sign, an exponent in a decimal, or a tab.",
    "mend the stored text",
    _text_with(
        r"(?i)^ *([-+.$]|[-+] +[\d.]+|[-+]?(nan|inf|0[xob]).*|\{.*) *$|\d[de_][-+]?\d|[\t-\r\\]"
    ),
)
DATE_TEXT = AssumptionKind(
    "date text",
    "Text that is read as a date has a year of four digits, and the form of its style, or else "
    "YYYY-MM-DD, YYYYMMDD or MM/DD/YYYY; any time is HH:MI:SS.mmm or shorter.",
    "mend the stored text",
    _text_with(
        r"^(?=.*\d)(?! *((\d{4}-\d\d?-\d\d?|\d{8}|\d\d?[-/.]\d\d?[-/.]\d{4})[ T]?)?"
        r"(([01]?\d|2[0-3]):\d\d(:[0-5]\d(\.\d{1,3})?)?)? *$)"
    ),
)
DOTTED_NAME = AssumptionKind(
    "dotted name",
    "Text that PARSENAME splits has no bracket, quote, final dot or part of over 128 characters.",
    test=_text_with(r'[]["]|\.\Z|[^.]{129}'),
)
ZERO_BYTES = AssumptionKind(
    "zero bytes",
    "No varbinary that is compared, sorted or grouped ends in a zero byte: SQL Server ignores it.",
    test=lambda value: isinstance(value, bytes) and value.endswith(b"\0"),
)
LARGE_QUOTIENT = AssumptionKind(
    "large quotient",
    "The first 16 digits of a quotient decide how it is rounded or cut: PostgreSQL stops there.",
    "cast the dividend to a decimal with more places",
    lambda value: isinstance(value, int | Decimal) and not -(10**8) < value < 10**8,
)
JSON_TEXT = AssumptionKind(
    "JSON text",
    "Text that is read as JSON is a whole object or array, with no key twice and no value of over "
    "4,000 characters.",
    test=_text_with(r"(?s)\A(?!\s*[\[{].*[]}]\s*\Z)"),
    source_error="Msg 13609:",
)
VALUE_RANGE = AssumptionKind(
    "value range",
    "Nothing that is computed is beyond the range of SQL Server's type, such as money or datetime: "
    "it raises, and PostgreSQL goes on.",
    source_error="Msg (220|232|234|237|242|289|517|8115):",
)
DATETIME_THIRDS = AssumptionKind(
    "datetime thirds",
    "Nothing depends on the thirds of a millisecond in a datetime, where .003 stands for .00333.",
    "use datetime2",
    lambda value: isinstance(value, datetime) and value.microsecond % 10_000 != 0,
)
ZONE_RULES = AssumptionKind(
    "Windows zones",
    "Windows has IANA's rules for the zone, and no local time is in an hour that comes twice.",
)
FIRST_WEEKDAY = AssumptionKind(
    "first weekday", "Weeks start on Sunday, as under us_english.", "say SET DATEFIRST in the query"
)
MICROSECONDS = AssumptionKind(
    "microseconds", "Nothing depends on the seventh decimal of a second, which PostgreSQL lacks."
)
TRAILING_SPACES = AssumptionKind(
    "trailing spaces",
    "No text that is a key, or is grouped or made distinct, ends in a space.",
    "trim the stored text",
    lambda value: isinstance(value, str) and value.endswith(" "),
)
NO_ERROR = AssumptionKind(
    "no error midway",
    "No statement raises before a later write: SQL Server may go on with the batch.",
    "start the batch with SET XACT_ABORT ON",
    source_error="Msg ",
)
