"""Writes rows and cases that read back as the same values."""

import gzip
import itertools
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

from sqlparity._core.errors import SuiteError
from sqlparity._core.files import write_atomically
from sqlparity._core.types import Row, Value
from sqlparity._suite.folders import CASE_FILE
from sqlparity._suite.model import TableRows
from sqlparity._suite.typed_text.parsing import to_text

_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|\A\s|\s\Z|\A(\\N)?\Z')
_TOML_ESCAPED = re.compile(r'["\\\x00-\x1f\x7f]')
_NOT_IN_FILE_NAMES = re.compile(r"[/\\\x00]|^[.#]|^$")


def format_rows(column_names: Sequence[str], rows: Iterable[Row], null_marker: str = "NULL") -> str:
    """Return rows as the text of a CSV file."""
    lines = [",".join(_cell(name, null_marker) for name in column_names)]
    for row in rows:
        if any(value is not None for value in row):
            lines.append(",".join(_cell(value, null_marker) for value in row))
        elif null_marker:
            # Empty cells alone would be taken for a blank line.
            lines.append(",".join([null_marker] * len(row)))
        else:
            raise SuiteError("a row of only NULLs cannot be written while 'null' is empty")
    return "\n".join(lines) + "\n"


def write_rows(
    path: Path, column_names: Sequence[str], rows: Iterable[Row], null_marker: str = "NULL"
) -> None:
    """Write a table file or an expected file. Pass the marker of the case that it is for."""
    content = format_rows(column_names, rows, null_marker).encode()
    try:
        write_atomically(path, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    except OSError as error:
        raise _unwritable(path, error) from None


def write_case(
    folder: Path,
    tables: Iterable[TableRows],
    queries: Sequence[str] = (),
    params: Sequence[Mapping[str, Value]] = (),
    comment: str = "",
    raises: Sequence[str] = (),
    now: datetime | None = None,
) -> Path:
    """Write a whole case in one step, and return its folder: `folder-2` if `folder` is taken."""
    draft = folder.with_name(f".{folder.name}.{secrets.token_hex(4)}.tmp")
    try:
        write_atomically(draft / CASE_FILE, _case_toml(queries, params, comment, raises, now))
        for table in tables:
            write_rows(
                draft / f"{file_name_of(table.table, folder)}.csv", table.columns, table.rows
            )
        return _publish(draft, folder)
    except OSError as error:
        raise _unwritable(folder, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def file_name_of(table: str, folder: Path) -> str:
    """Return a table's name, if it can be part of that of a file in `folder`."""
    if _NOT_IN_FILE_NAMES.search(table):
        raise SuiteError(f"table '{table}' has a name that no file can have", folder)
    return table


def _publish(draft: Path, folder: Path) -> Path:
    numbers = itertools.count(2)
    candidate = folder
    while True:
        try:
            if not os.path.lexists(candidate):
                return draft.rename(candidate)
        except OSError:
            # Another run may have taken the name since: a rename never replaces a full folder.
            if not os.path.lexists(candidate):
                raise
        candidate = folder.with_name(f"{folder.name}-{next(numbers)}")


def _unwritable(path: Path, error: OSError) -> SuiteError:
    return SuiteError(f"cannot be written: {error.strerror}", path)


def _cell(value: Value, null_marker: str) -> str:
    if value is None:
        return ""
    text = to_text(value)
    if text == null_marker or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _case_toml(
    queries: Sequence[str],
    params: Sequence[Mapping[str, Value]],
    comment: str,
    raises: Sequence[str],
    now: datetime | None,
) -> str:
    lines = [re.sub(r"[\x00-\x1f\x7f]", " ", f"# {line}").rstrip() for line in comment.splitlines()]
    for key, names in (("queries", queries), ("raises", raises)):
        if names:
            lines.append(f"{key} = [{', '.join(map(_toml_string, names))}]")
    if now:
        lines.append(f"now = {now.isoformat()}")
    if any(params):
        lines.append(f"params = [{', '.join(map(_toml_table, params))}]")
    return "".join(f"{line}\n" for line in lines)


def _toml_table(values: Mapping[str, Value]) -> str:
    pairs = (f"{_toml_key(name)} = {_toml_value(value)}" for name, value in values.items())
    return "{ " + ", ".join(pairs) + " }"


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"\w+", name, re.ASCII) else _toml_string(name)


def _toml_value(value: Value) -> str:
    if value is None:
        return "{ null = true }"
    text = to_text(value)
    # A parameter that is not declared has the type of its value.
    is_decimal = isinstance(value, Decimal) and "." in text
    return (
        text if is_decimal or isinstance(value, int | float | date | time) else _toml_string(text)
    )


def _toml_string(text: str) -> str:
    if _TOML_ESCAPED.search(text) and text.isprintable() and "'" not in text:
        # A literal string keeps JSON and arrays readable.
        return f"'{text}'"
    return '"' + _TOML_ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + '"'
