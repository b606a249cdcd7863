"""The `INSERT`s of constants that a dump has by the thousand, too many to read token by token."""

import re
from typing import NamedTuple

from sqlparity._syntax.tokens import NUMBER, QUOTED_NAME, STRING

_NAME = rf"(?:[^\W\d][\w$]*+|{QUOTED_NAME})"
_CONSTANT = rf"(?:{STRING}|-?{NUMBER}|NULL|TRUE|FALSE|DEFAULT)"
_ROW = rf"\(\s*+{_CONSTANT}(?:\s*+,\s*+{_CONSTANT})*+\s*+\)"
_TABLE = rf"{_NAME}(?:\.{_NAME})?\s*+(?:\(\s*+{_NAME}(?:\s*+,\s*+{_NAME})*+\s*+\)\s*+)?"
_VALUES = r"(?:OVERRIDING SYSTEM VALUE )?VALUES\s*+"
_MORE_ROWS = rf"(?:\s*+,\s*+{_ROW})*+"
_PUBLIC = '(?:public|(?-i:"public"))'
_COMMENTS = r"(?:\s*+--[^\r\n]*+)*+\s*+"

PLAIN_INSERT = rf"(?i:INSERT INTO {_TABLE}{_VALUES}{_ROW}{_MORE_ROWS})"

# With more rows than this, PostgreSQL starts and reads a file sooner than the compiler does.
MANY_ROWS = 500

_OPENING = re.compile(
    rf"{_COMMENTS}(?P<first>(?P<head>INSERT INTO {_TABLE}{_VALUES}){_ROW})", re.IGNORECASE
)
_REST = re.compile(rf"{_MORE_ROWS}(?:\s++ON CONFLICT DO NOTHING)?{_COMMENTS}", re.IGNORECASE)
_TABLE_NAME = re.compile(rf"INSERT INTO (?:{_NAME}\.)?({_NAME})", re.IGNORECASE)
_IN_PUBLIC = re.compile(rf"\A({_COMMENTS}INSERT INTO ){_PUBLIC}\.({_NAME})", re.IGNORECASE)
_ROW_START = re.compile(r"(?:\bVALUES|\)\s*,)\s*\(", re.IGNORECASE)
_ROWS, _CONSTANTS = (re.compile(each, re.IGNORECASE).findall for each in (_ROW, _CONSTANT))


class Insert(NamedTuple):
    """A statement that only inserts constants. `head` ends where `rows` start."""

    head: str
    rows: str
    with_first_row: str

    @property
    def table(self) -> str:
        """Its name as PostgreSQL stores it, without its schema."""
        return _unquoted(_TABLE_NAME.findall(self.head)[0]).replace('""', '"')

    def gives_values(self, count: int) -> bool:
        """Say whether each row has so many values that are not `DEFAULT`."""
        rows = map(_CONSTANTS, _ROWS(self.rows.upper()))
        return all(len(row) - row.count("DEFAULT") >= count for row in rows)


def is_plain_insert(statement: str) -> bool:
    """Say whether a statement opens by inserting constants."""
    return bool(_OPENING.match(statement))


def read_insert(statement: str) -> Insert | None:
    """Return the parts of a statement that does nothing but insert constants."""
    if (opening := _OPENING.match(statement)) and _REST.fullmatch(statement, opening.end()):
        return Insert(opening["head"], statement[opening.end("head") :], opening["first"])
    return None


def without_public(insert: str) -> str:
    """Drop the schema `public`, after which even a keyword was a name."""
    return _IN_PUBLIC.sub(lambda match: f'{match[1]}"{_unquoted(match[2])}"', insert)


def has_many_rows(script: str) -> bool:
    """Tell at a glance whether a script is worth treating as a dump. Strings may mislead it."""
    return len(_ROW_START.findall(script)) > MANY_ROWS


def _unquoted(name: str) -> str:
    """A quote within the name stays doubled."""
    return name[1:-1] if name.startswith('"') else name.lower()
