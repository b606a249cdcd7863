"""Text files in the encodings that editors and spreadsheets save."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from sqlparity._core.errors import Location, SuiteError

MEGABYTE = 1 << 20

_BYTES_IN_A_BLOCK = 1 << 17
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|\xf0[\x90-\xbf]")
_DOS_END_OF_FILE = "\x1a"
_UNMARKED = "is UTF-16 that needs a byte-order mark; save it with one, or as UTF-8"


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
        raise SuiteError(f"cannot be read: {error.strerror}", path) from None


def blocks_of_lines(path: Path) -> Iterator[bytes]:
    """Read a file of any size a part at a time, each ending where a line does."""
    with path.open("rb") as file:
        while block := file.read(_BYTES_IN_A_BLOCK) + file.readline():
            yield block


def too_large(path: Path, max_bytes: int) -> SuiteError:
    return SuiteError(f"is over the limit of {max_bytes // MEGABYTE} MB", path)


def unify_line_ends(text: str) -> str:
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def decode(data: bytes, path: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252. The result holds no NUL."""
    # Not a statistical detector, which takes some short UTF-8 files for other letters.
    text = _decode_as(json.detect_encoding(data), data, path)
    if "\0" in text:
        place = _place_after(text[: text.index("\0")], path)
        raise SuiteError(f"holds a NUL character, so it is not a text file, or {_UNMARKED}", place)
    return text.removesuffix(_DOS_END_OF_FILE)


def _decode_as(encoding: str, data: bytes, path: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        # Windows-1252 would garble a file that is UTF-8 in part.
        if encoding == "utf-8" and not _UTF8_LETTER.search(data):
            return _decode_as("cp1252", data, path)
        raise SuiteError(
            f"byte 0x{error.object[error.start]:02x} does not fit the encoding of the rest of the "
            "file; save it as UTF-8",
            _place_after(error.object[: error.start].decode(encoding, "replace"), path),
        ) from None


def _place_after(text: str, path: str) -> Location:
    return Location(path, text.count("\n") + 1, len(text) - text.rfind("\n"))
