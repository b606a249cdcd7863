"""The names of the assumptions, and which stored values break each. Nothing here needs sqlglot."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, filterfalse

from sqlparity._core.compiled import Assumption
from sqlparity._core.scripts import Parameter
from sqlparity._core.tables import Table
from sqlparity._core.types import (
    SHORT_CHARACTERS,
    Kind,
    Row,
    SqlType,
    Value,
    is_long_value,
)
from sqlparity._syntax.carried.json_text import has_respelt_number, read_json, strings_in
from sqlparity._syntax.carried.values import sent_text
from sqlparity._syntax.intervals import months_in
from sqlparity._syntax.spooled import values_in

EMPTY_STRING = "empty string"
TRAILING_SPACES = "trailing spaces"
BINARY_COLLATION = "binary collation"
SURROGATE_PAIRS = "surrogate pairs"
CONTROL_CHARACTERS = "control characters"
NONCHARACTER = "noncharacter"
ASCII_TEXT = "ASCII text"
TEXT_LENGTH = "text length"
LONG_KEYS = "long keys"
PRECISION = "precision"
SIGNIFICANT_DIGITS = "significant digits"
TRAILING_ZEROS = "trailing zeros"
ROUNDING = "rounding"
DATE_TEXT = "date text"
GENERATED_NUMBERS = "generated numbers"
CALENDAR = "calendar"
KEY_LENGTH = "key length"
KEY_ORDER = "key order"
ACTION_ORDER = "action order"
WRITE_ORDER = "write order"
DEFERRED_CHECKS = "deferred checks"
LATE_ROWS = "late rows"
CONSTRAINTS = "constraints"
CHECKED_TABLES = "checked tables"
ROW_SECURITY = "row security"
PROPOSED_ROWS = "proposed rows"
INTEGER_RANGE = "integer range"
NUMBER_RANGE = "number range"
DATE_RANGE = "date range"
SINGLE_PRECISION = "single precision"
VALUE_TEXT = "value text"
BYTEA_TEXT = "bytea text"
PATTERN_ESCAPE = "pattern escape"
ROW_OFFSET = "row offset"
ZERO_BYTES = "zero bytes"
ARRAY_ELEMENTS = "array elements"
ARRAY_SHAPE = "array shape"
JSON_SPELLING = "JSON spelling"
JSON_KEYS = "JSON keys"
JSON_NUMBERS = "JSON numbers"
JSON_DEPTH = "JSON depth"
JSON_PATTERN = "JSON pattern"
JSON_MERGE = "JSON merge"
MISSING_COLUMNS = "missing columns"
ENUM_LABELS = "enum labels"
NEW_UUIDS = "new UUIDs"
RUNNING_CLOCK = "running clock"
INTERVAL_TEXT = "interval text"
INTERVAL_MONTHS = "interval months"
INTERVAL_DAYS = "interval days"
TIME_RANGE = "time range"
ZONE_RULES = "zone rules"
ZONE_NAMES = "zone names"
FLOAT_ERROR = "float error"
BINARY_SORT = "binary sort"
SEARCH_LENGTH = "search length"
PATTERN_CLASSES = "pattern classes"
CASE_TABLES = "case tables"
ICU_CHARACTERS = "ICU characters"
ICU_ORDER = "ICU order"
EVALUATION_ORDER = "evaluation order"

# The limits are part of what an assumption says, whichever target makes it.
BARE_WHOLE_DIGITS = 26
BARE_DECIMALS = 12
LONGEST_KEY = 450  # Characters of two bytes each, in a key of 900.
LONGEST_SEARCHED = 1_000_000  # Units of two bytes each, in 2 MB.
FIRST_GREGORIAN_YEAR = 1583
WINDOWS_ZONE_YEARS = (2011, 9998)
ORACLE_ZONE_YEARS = (1970, 2037)
LARGEST_EXPONENT = 1000
JSON_DECIMALS = 18
JSON_LEVELS = 3
# A noncharacter: Unicode keeps it out of text, for programs to use as we do.
MARKER_CODE = 0xFDD0
_MOST_SIGNIFICANT_DIGITS = 38
_UNKNOWN = SqlType(Kind.UNKNOWN)
_CONTROL = re.compile(r"[\x00-\x1f]")
# The letters whose case is the same everywhere: the common ones of Europe's alphabets. Each
# has one partner, but for ß, which no database changes.
REGULAR_LETTERS = "A-Za-zÀ-ÖØ-öø-įĲ-ķĹ-ňŊ-žΆΈ-ΊΌΎΏΑ-ΡΣ-ία-ρσ-ώЀ-џ"
_REGULAR = re.compile(f"[{REGULAR_LETTERS}]")
# ICU, at strength 2, holds texts of these characters equal just where they are in lower case.
ICU_PLAIN = "\t\n\r -~¡-§©«®°±¶»¿-įĴ-ķĹ-ľŁ-ňŊ-žΆΈ-ΊΌΎΏΑ-ΡΣ-ία-ρσ-ώЀ-џ–—‘’“”•€一-鿕가-힣"
# It sorts these letters as the others, unless nothing but accents tells two texts apart.
ACCENTED, UNACCENTED = "àáâãäåçèéêëìíîïñòóôõöøùúûüýÿ", "aaaaaaceeeeiiiinoooooouuuuyy"
ICU_SORTED = f" -~{ACCENTED}{ACCENTED.upper()}"


def has_irregular_case(text: str) -> bool:
    """Tell whether a text has a letter whose other case the databases may not agree on."""
    others = _REGULAR.sub("", text)
    return others.lower() != others.upper()


def _significant(number: Decimal) -> str:
    return "".join(map(str, number.as_tuple().digits)).strip("0")


def _overflows_bare_numeric(number: Decimal) -> bool:
    decimals = len(_significant(number)) - number.adjusted() - 1
    return bool(number) and (number.adjusted() >= BARE_WHOLE_DIGITS or decimals > BARE_DECIMALS)


_TEXT_TESTS: dict[str, Callable[[str], bool]] = {
    EMPTY_STRING: lambda text: not text,
    TRAILING_SPACES: lambda text: text.endswith(" "),
    SURROGATE_PAIRS: lambda text: max(text, default="") > "\uffff",
    CONTROL_CHARACTERS: lambda text: bool(_CONTROL.search(text)),
    NONCHARACTER: lambda text: chr(MARKER_CODE) in text,
    KEY_LENGTH: lambda text: len(text) > LONGEST_KEY,
    SEARCH_LENGTH: lambda text: len(text.encode("utf-16-le", "replace")) > 2 * LONGEST_SEARCHED,
    CASE_TABLES: has_irregular_case,
    ICU_CHARACTERS: lambda text: bool(re.search(f"[^{ICU_PLAIN}]", text)),
    ICU_ORDER: lambda text: bool(re.search(f"[^{ICU_SORTED}]", text)),
    ASCII_TEXT: lambda text: not text.isascii(),
}
_NUMBER_TESTS: dict[str, Callable[[Decimal], bool]] = {
    PRECISION: _overflows_bare_numeric,
    SIGNIFICANT_DIGITS: lambda number: len(_significant(number)) > _MOST_SIGNIFICANT_DIGITS,
}


def breaks(name: str, value: Value) -> bool:
    """Tell whether a value, stored or constant, breaks the assumption of this name."""
    if name == TEXT_LENGTH:
        return is_long_value(value)
    if isinstance(value, str) and name in _TEXT_TESTS:
        return _TEXT_TESTS[name](value)
    if isinstance(value, bytes) and name in (EMPTY_STRING, ZERO_BYTES):
        return value.endswith(b"\0") if name == ZERO_BYTES else not value
    if isinstance(value, float | Decimal) and name == NUMBER_RANGE:
        return not Decimal(value).is_finite()
    if isinstance(value, Decimal) and name in _NUMBER_TESTS:
        return not value.is_finite() or _NUMBER_TESTS[name](value)
    if name == INTERVAL_MONTHS:
        return bool(months_in(value))
    return isinstance(value, date) and name == CALENDAR and value.year < FIRST_GREGORIAN_YEAR


def broken_by_data(
    assumption: Assumption,
    tables: Mapping[str, tuple[Table, Sequence[Row]]],
    params: Mapping[str, Value],
    expected_rows: Sequence[Row],
    parameters: Sequence[Parameter] = (),
) -> bool:
    """Tell whether the tables, the parameters or the right answer break an assumption."""
    name = assumption.name
    if name == LONG_KEYS:
        keys = {each for each, _ in _stored(assumption, tables) if isinstance(each, str | bytes)}
        return len(set(map(_beginning, keys))) < len(keys)
    if name == ICU_ORDER:
        texts = {each.lower() for each, _ in _stored(assumption, tables) if isinstance(each, str)}
        bare = str.maketrans(ACCENTED, UNACCENTED)
        if len({each.translate(bare) for each in texts}) < len(texts):
            return True
    # A target that cannot store one cannot return it either, however it was made.
    answers = expected_rows if name == EMPTY_STRING else ()
    columns = (values_in(answers, index) for index in range(len(answers[0]) if answers else 0))
    types = {each.name: each.type for each in parameters}
    given = [(params.get(each), types.get(each, _UNKNOWN)) for each in assumption.parameters]
    return (
        assumption.broken_by_source
        or any(_breaks_as(name, *each) for each in chain(given, _stored(assumption, tables)))
        or any(breaks(name, value) for value in filterfalse(None, chain.from_iterable(columns)))
    )


def _beginning(key: str | bytes) -> bytes:
    """A CLOB counts UTF-16 units."""
    if isinstance(key, bytes):
        return key[:SHORT_CHARACTERS]
    return key.encode("utf-16-le", "replace")[: 2 * SHORT_CHARACTERS]


def _stored(
    assumption: Assumption, tables: Mapping[str, tuple[Table, Sequence[Row]]]
) -> Iterator[tuple[Value, SqlType]]:
    for name, (table, rows) in tables.items():
        for position, column in enumerate(table.columns):
            if (name, column.name) in assumption.columns and column.type.precision is None:
                yield from ((value, column.type) for value in values_in(rows, position))


def _breaks_as(name: str, value: Value, sql_type: SqlType) -> bool:
    """Test a value in the form that the targets hold, and an array by its elements too."""
    if name == TEXT_LENGTH and sql_type.is_long:
        return False
    if sql_type.kind is Kind.CHAR and isinstance(value, str):
        # The padding of a char is no part of its value.
        value = value.rstrip(" ")
    if not sql_type.is_carried or value is None:
        return breaks(name, value)
    text = sent_text(value, sql_type.bare)
    if name in (JSON_SPELLING, JSON_NUMBERS):
        return has_respelt_number(text)
    if sql_type.element is None:
        return any(breaks(name, each) for each in (text, *strings_in(read_json(text))))
    items = read_json(text)
    is_flat = isinstance(items, list) and not any(isinstance(each, list) for each in items)
    if name == ARRAY_SHAPE or not is_flat:
        return not is_flat if name == ARRAY_SHAPE else breaks(name, text)
    if sql_type.element.kind is Kind.BYTEA:
        items = [each and bytes.fromhex(each[2:]) for each in items]
    return any(breaks(name, each) for each in (text, *items))
