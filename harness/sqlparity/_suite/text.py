"""Text files in the encodings that editors and spreadsheets save."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from pathlib import Path

from sqlparity._core.errors import Location, SuiteError

MEGABYTE = 1 << 20

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|\xf0[\x90-\xbf]")
_DOS_END_OF_FILE = "\x1a"


class Source:
    """A file's text, which can name the place of any offset."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def locate(self, offset: int) -> Location:
        line = bisect_right(self._line_starts, offset)
        return Location(self.path, line, offset - self._line_starts[line - 1] + 1)


def read_text(path: Path, max_bytes: int) -> str:
    """Return a file's text with `\\n` for every line end."""
    return unify_line_ends(decode(read_bytes(path, max_bytes), str(path)))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Return a file's content, refusing one above `max_bytes` before reading it."""
    try:
        if path.stat().st_size > max_bytes:
            raise too_large(path, max_bytes)
        return path.read_bytes()
    except OSError as error:
        raise SuiteError(f"cannot be read: {error.strerror}", Location(str(path))) from None


def too_large(path: Path, max_bytes: int) -> SuiteError:
    return SuiteError(f"is over the limit of {max_bytes // MEGABYTE} MB", Location(str(path)))


def unify_line_ends(text: str) -> str:
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def decode(data: bytes, path: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252. The result holds no NUL."""
    data, encoding = _split_off_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _UTF8_LETTER.search(data):
            raise _undecodable(error, path) from None
        text = _decode_windows(data, path)
    if "\0" in text:
        place = _place_after(text[: text.index("\0")], path)
        raise SuiteError("holds a NUL character, so it is not a text file", place)
    return text.removesuffix(_DOS_END_OF_FILE)


def _split_off_encoding(data: bytes) -> tuple[bytes, str | None]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data[len(mark) :], encoding
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    start = data[:200]
    if start[1::2].count(0) > len(start) // 4:
        return data, "utf-16-le"
    if start[::2].count(0) > len(start) // 4:
        return data, "utf-16-be"
    return data, None


def _decode_windows(data: bytes, path: str) -> str:
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError as error:
        raise _undecodable(error, path) from None


def _undecodable(error: UnicodeDecodeError, path: str) -> SuiteError:
    before = error.object[: error.start].decode(error.encoding, "replace")
    return SuiteError(
        f"byte 0x{error.object[error.start]:02x} does not fit the encoding of the rest of the "
        "file; save it as UTF-8",
        _place_after(before, path),
    )


def _place_after(text: str, path: str) -> Location:
    return Location(path, text.count("\n") + 1, len(text) - text.rfind("\n"))
