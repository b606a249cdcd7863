"""A TOML file whose faults can be pointed at."""

import re
import tomllib
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from sqlparity._core.errors import Location, SuiteError
from sqlparity._core.source_text import SourceText
from sqlparity._suite.names import unknown
from sqlparity._suite.text import MEGABYTE

MAX_TOML_BYTES = 4 * MEGABYTE

_T = TypeVar("_T")

TomlTable = Mapping[str, object]
_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)


class TomlFile(SourceText):
    """Floats are read as decimals, so that they stay exact."""

    def __init__(self, text: str, path: str) -> None:
        uncommented = _COMMENT_LINE.sub(lambda line: " " * len(line[0]), text)
        super().__init__(uncommented, Location(path))
        try:
            self.data: dict[str, object] = tomllib.loads(text, parse_float=Decimal)
        except tomllib.TOMLDecodeError as error:
            raise self._invalid(str(error)) from None
        except (ValueError, ArithmeticError, RecursionError):
            message = "holds a number too large or values nested too deeply"
            raise SuiteError(message, Location(path)) from None

    def find(self, key: str, after: int = -1) -> int:
        """Return the offset of the next use of a key, as far as a search of the text can tell."""
        use = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?\s*[=.\]]""")
        match = use.search(self.text, after + 1)
        return match.start() if match else max(after, 0)

    def error(self, message: str, key: str, after: int = -1) -> SuiteError:
        return SuiteError(message, self.locate(self.find(key, after)))

    def check_keys(
        self, table: TomlTable, known: Collection[str], noun: str, after: int = -1
    ) -> None:
        for key in table:
            if key not in known:
                raise self.error(unknown(noun, key, known), key, after)

    def get(self, table: TomlTable, key: str, default: _T, example: str) -> _T:
        """Return a value of the default's type. The error does not repeat the value."""
        value = table.get(key, default)
        if not isinstance(value, type(default)):
            raise self.error(f"'{key}' must be {example}", key)
        return value

    def get_list(self, table: TomlTable, key: str, kind: type[_T], example: str) -> list[_T]:
        """Return the items of a list. A lone item stands for a list of one."""
        value = table.get(key, [])
        items: list[Any] = value if isinstance(value, list) else [value]
        if not all(isinstance(item, kind) for item in items):
            raise self.error(f"'{key}' must be {example}", key)
        return items

    def _invalid(self, complaint: str) -> SuiteError:
        place = self.locate(len(self.text))
        if (match := _PLACE.search(complaint)) and match[1]:
            place = Location(place.path, int(match[1]), int(match[2]))
        return SuiteError(f"is not valid TOML: {_PLACE.sub('', complaint)}", place)
