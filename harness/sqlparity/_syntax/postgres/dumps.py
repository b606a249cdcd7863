"""The `INSERT`s of constants that a dump has by the thousand, too many to read token by token."""

import re

from sqlparity._syntax.tokens import NUMBER, QUOTED_NAME, STRING

_NAME = rf"(?:[^\W\d][\w$]*+|{QUOTED_NAME})"
_CONSTANT = rf"(?:{STRING}|-?{NUMBER}|NULL|TRUE|FALSE|DEFAULT)"
_ROW = rf"\(\s*+{_CONSTANT}(?:\s*+,\s*+{_CONSTANT})*+\s*+\)"
_TABLE = rf"{_NAME}(?:\.{_NAME})?\s*+(?:\(\s*+{_NAME}(?:\s*+,\s*+{_NAME})*+\s*+\)\s*+)?"
_VALUES = rf"(?:OVERRIDING SYSTEM VALUE )?VALUES\s*+{_ROW}(?:\s*+,\s*+{_ROW})*+"

PLAIN_INSERT = rf"(?i:INSERT INTO {_TABLE}{_VALUES})"

# With more rows than this, PostgreSQL starts and reads a file sooner than the compiler does.
MANY_ROWS = 500

_STARTS_PLAINLY = re.compile(PLAIN_INSERT).match
_WHOLE = re.compile(rf"(INSERT INTO {_TABLE}){_VALUES}", re.IGNORECASE).fullmatch
_IN_PUBLIC = re.compile(rf"\AINSERT INTO public\.({_NAME})", re.IGNORECASE)
_ROW_START = re.compile(r"(?:\bVALUES|\)\s*,)\s*\(", re.IGNORECASE)


def is_plain_insert(statement: str) -> bool:
    """Say whether a statement opens by inserting constants."""
    return bool(_STARTS_PLAINLY(statement))


def head_of(statement: str) -> str:
    """Return what stands before the rows, if a statement does nothing but insert constants."""
    return match[1] if (match := _WHOLE(statement)) else ""


def without_public(insert: str) -> str:
    """Drop the schema `public`, after which even a keyword was a name."""

    def alone(match: re.Match[str]) -> str:
        name = match[1] if match[1].startswith('"') else f'"{match[1].lower()}"'
        return f"INSERT INTO {name}"

    return _IN_PUBLIC.sub(alone, insert)


def has_many_rows(script: str) -> bool:
    """Tell at a glance whether a script is worth treating as a dump. Strings may mislead it."""
    return len(_ROW_START.findall(script)) > MANY_ROWS
