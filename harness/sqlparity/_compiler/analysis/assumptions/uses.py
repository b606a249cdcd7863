"""The assumptions, and the places that rely on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlglot import exp

from sqlparity._compiler import breaches as names

STATEMENTS = {
    names.EMPTY_STRING: "No text is empty: Oracle takes an empty string for NULL.",
    names.TRAILING_SPACES: "No text that is compared, sorted or grouped ends in a space:"
    " SQL Server ignores trailing spaces.",
    names.BINARY_COLLATION: "Text columns have a binary collation, such as"
    " Latin1_General_100_BIN2; a suite can declare another.",
    names.SURROGATE_PAIRS: "No text that is measured, cut or sorted has a character beyond U+FFFF,"
    " which takes two UTF-16 units.",
    names.CONTROL_CHARACTERS: "No text that is sorted has a tab or other control character:"
    " SQL Server pads the shorter text with spaces.",
    names.NONCHARACTER: "No text has the noncharacter U+FDD0, which the SQL uses as a marker.",
    names.ASCII_TEXT: "Text given to reverse or initcap is ASCII: Oracle differs on the rest.",
    names.TEXT_LENGTH: "No text is longer than 4000 bytes, nor a bytea than 2000, outside a LOB.",
    names.LONG_KEYS: "Long values that are sorted or told apart differ in their first 1000"
    " characters or bytes, if at all.",
    names.PRECISION: "Numerics fit SQL Server's 38 digits, so one with no declared scale, or"
    " with more digits, has at most"
    f" {names.BARE_WHOLE_DIGITS} before the point and {names.BARE_DECIMALS} after it.",
    names.SIGNIFICANT_DIGITS: "No numeric has more than 38 significant digits, Oracle's limit,"
    " nor more decimals than a wider column that it is stored in.",
    names.TRAILING_ZEROS: "A numeric with no fixed scale has no trailing zeros when it becomes"
    " text: only PostgreSQL remembers them.",
    names.ROUNDING: "No inexact number that is rounded or compared lies within rounding error of"
    " the boundary.",
    names.DATE_TEXT: "Text that is read as a date has every field at full width, in the given"
    " format or else as YYYY-MM-DD HH:MI:SS.",
    names.CALENDAR: "No date is before 1583: Oracle counts earlier days by the Julian calendar.",
    names.GENERATED_NUMBERS: "Nothing depends on which serial or identity number a row gets:"
    " INSERT ... SELECT may number rows in another order, and only PostgreSQL uses up a number on"
    " a conflict.",
    names.KEY_LENGTH: "Text in a key is short enough for the target's index, which has a limited"
    " size.",
    names.KEY_ORDER: "No UPDATE gives a row the key that another is yet to give up: only PostgreSQL"
    " checks a key after each row.",
    names.ACTION_ORDER: "No row that one foreign key's action deletes makes another's fail before"
    " that: PostgreSQL runs the actions row by row, and the port table by table.",
    names.WRITE_ORDER: "No row that one write of a statement inserts has or refers to a key that"
    " another deletes, changes or inserts: PostgreSQL does not say which comes first.",
    names.DEFERRED_CHECKS: "No constraint is broken and then mended: the port checks after each of"
    " its steps, and PostgreSQL when the statement ends or, if DEFERRABLE, the transaction.",
    names.LATE_ROWS: "No row that a transaction returns raises an error: Oracle works it out when"
    " it is fetched, which is after the COMMIT.",
    names.CONSTRAINTS: "No change breaks a constraint that the target's table goes without.",
    names.CHECKED_TABLES: "No write depends on a constraint that every target goes without,"
    " but for a PostgreSQL that has applied the schema.",
    names.ROW_SECURITY: "The query runs as the owner of its tables, since no port has row-level"
    " policies.",
    names.PROPOSED_ROWS: "No upsert proposes a row that its table would reject, and no upsert or"
    " MERGE changes one row twice: PostgreSQL raises for those even after a conflict.",
    names.INTEGER_RANGE: "No arithmetic on integers overflows its type: PostgreSQL would raise,"
    " and the port goes on in a wider one.",
    names.NUMBER_RANGE: "No number is infinite or NaN, and none that is computed is too large or"
    " too near zero for the target.",
    names.FLOAT_ERROR: f"No power of numerics has an exponent beyond {names.LARGEST_EXPONENT}, and"
    " no logarithm is of a numeric within 0.01 of 1: SQL Server computes both in floats.",
    names.DATE_RANGE: "No computed date is before the year 1 or after 9999.",
    names.SINGLE_PRECISION: "A sum of reals does not depend on rounding to single precision after"
    " each addition, which only PostgreSQL is known to do.",
    names.VALUE_TEXT: "Text that is read as a number, boolean or UUID has no tab or line break,"
    " no underscore or other base, no exponent in a numeric, and four hyphens in a UUID.",
    names.BYTEA_TEXT: r"Text that is read as bytea has no backslash, or is \x and hexadecimal.",
    names.PATTERN_ESCAPE: "No pattern of LIKE ends in a lone escape character.",
    names.ROW_OFFSET: "No computed offset of lag or lead is negative.",
    names.ZERO_BYTES: "No bytea that is compared, sorted or grouped ends in a zero byte:"
    " SQL Server ignores those.",
    names.ARRAY_ELEMENTS: "Each element of an array fits the length or precision of its type:"
    " only PostgreSQL checks or rounds it.",
    names.JSON_SPELLING: "JSON that becomes text is no object or array, nor a number with an"
    " exponent or a zero at the end of its decimals: each database spells those its own way.",
    names.JSON_KEYS: "No JSON object has a key twice: only PostgreSQL keeps just the last.",
    names.JSON_NUMBERS: "A JSON number that is compared or cast has no exponent, and at most"
    f" {38 - names.JSON_DECIMALS} digits before the point and {names.JSON_DECIMALS} after it.",
    names.JSON_DEPTH: f"JSON that is compared nests at most {names.JSON_LEVELS} deep, unless it is"
    " written in the query: SQL Server compares what is deeper as text.",
    names.JSON_PATTERN: "JSON that another must contain has no null member and no inner array,"
    " unless it is written in the query: Oracle tests it as a merge patch.",
    names.JSON_MERGE: "An object to the right of || has no null member, and no object where the"
    " left one has one: Oracle's merge patch deletes for the first, and merges the second.",
    names.ARRAY_SHAPE: "An array that is looked into has one dimension, and starts at 1.",
    names.MISSING_COLUMNS: "Nothing depends on a value that is written to a column which the"
    " target's table goes without: it is dropped there, and is not compared.",
    names.ENUM_LABELS: "A parameter of an enum type is one of its labels: otherwise the port raises"
    " only if it needs the value, and PostgreSQL always.",
    names.NEW_UUIDS: "No new UUID needs to be hard to guess, or of version 4: Oracle's are unique,"
    " but not random.",
    names.RUNNING_CLOCK: "Nothing depends on clock_timestamp() moving on within a statement.",
    names.INTERVAL_TEXT: "Text that is joined to a unit to make an interval is a whole number.",
    names.INTERVAL_MONTHS: "No interval has months or years: only its length is held.",
    names.INTERVAL_DAYS: "An interval that is divided or taken apart has under 24 hours beside its"
    " days, of their sign.",
    names.TIME_RANGE: "No time of day is 24:00, and no computed interval is over a million days.",
    names.ZONE_RULES: "The server has IANA's rules for the time zone.",
    names.ZONE_NAMES: "A time zone that is not a constant is UTC or a region, as Europe/Berlin is.",
    names.BINARY_SORT: "The session's NLS_SORT is BINARY: Oracle reads a range such as a-z in a"
    " pattern by that order.",
    names.SEARCH_LENGTH: "No text that a regular expression searches is over 2 MB, SQL Server's"
    " limit.",
    names.PATTERN_CLASSES: "No searched text has a character that only PostgreSQL counts in a class"
    r" of the pattern: the port's \w, alpha and alnum have plain Latin, Greek and Cyrillic letters,"
    " and its other classes and word boundaries only ASCII.",
    names.CASE_TABLES: "Letters that change case are plain Latin, Greek or Cyrillic ones,"
    ' in text with no COLLATE "C": the databases'
    " differ on others, such as İ, ς and those beyond U+FFFF.",
    names.ICU_CHARACTERS: "Text under an ICU collation has only plain letters, digits and common"
    " signs: ICU holds ² equal to 2, ignores control characters, and has SS for a capital ß.",
    names.ICU_ORDER: "Text that ICU sorts is printable ASCII or has Latin-1's accents, and no two"
    " differ only in those: the port knows the order of no other character.",
    names.EVALUATION_ORDER: "No value that the answer does not need raises an error:"
    " each database skips other work. Every query assumes this, so none lists it.",
}
# The errors of the source that are breaches, as `SQLSTATE: message`.
SOURCE_ERRORS = {
    names.INTEGER_RANGE: r"22003: (smallint|integer|bigint) out of range",
    names.NUMBER_RANGE: r"22003: (value (out of range|overflows)|.* range for type (real|double))",
    names.DATE_RANGE: r"22008: (date|timestamp|interval) out of range",
    names.TIME_RANGE: r"22008: interval out of range",
    names.DATE_TEXT: r"2200[789]: .*\"",
    names.EMPTY_STRING: r"22(P02|007): invalid input .*: \"\"$",
    names.ENUM_LABELS: r"22P02: invalid input value for enum",
    names.PATTERN_ESCAPE: r"22025: ",
}


@dataclass(frozen=True)
class AssumptionUse:
    """A value of the source for which an assumption must hold.

    `stored` is true if the columns and parameters that it comes from show a breach. `breach` is a
    PostgreSQL test of the computed `value`, and of `other` if there is one.
    """

    name: str
    value: exp.Expr
    stored: bool = True
    breach: str | None = None
    other: exp.Expr | None = None


# Yields what one node relies on.
Finder = Callable[[exp.Expr], Iterable[AssumptionUse]]
