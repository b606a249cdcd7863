"""Many rows, kept in a temporary file as the text of `COPY`, and typed a block at a time.

Clean CSV files and large results take this form, so that loading and comparing them seldom needs
a Python value.
"""

import hashlib
import re
import weakref
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import eq, itemgetter
from tempfile import SpooledTemporaryFile
from typing import Any, overload

from sqlparity._core.errors import CannotRunError
from sqlparity._core.types import INTEGER_BITS, Kind, Row, Value

# From this size, a file or a result is worth spooling.
LARGE_BYTES = 1 << 20
BLOCK_BYTES = 1 << 17
NULL = r"\N"

_IN_MEMORY_BYTES = 1 << 22
_ESCAPES = {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
_UNESCAPED = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\.")


class Spool:
    """Blocks of lines. Its file has no name, so nothing can change it or be left of it."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]
        # The number of each block's first line, and last of all the count of lines.
        self.starts = [0]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def size(self) -> int:
        return self._offsets[-1]

    def add(self, lines: bytes) -> None:
        """Take a block, each of whose lines has its end."""
        try:
            self._file.seek(self.size)
            self._offsets.append(self.size + self._file.write(lines))
            self._file.flush()
        except OSError as error:
            raise CannotRunError(f"cannot keep rows in a temporary file: {error}") from None
        self.starts.append(self.starts[-1] + lines.count(b"\n"))

    def block(self, number: int) -> bytes:
        start, end = self._offsets[number : number + 2]
        self._file.seek(start)
        return self._file.read(end - start)

    def blocks(self) -> Iterator[bytes]:
        return map(self.block, range(len(self)))


@dataclass(frozen=True)
class Field:
    """Types a column's cells, other than NULL. In fields of one `form`, one text is one value."""

    form: str
    read: Callable[[Sequence[str]], Iterable[Any]]

    def values(self, cells: Sequence[str]) -> Iterable[Value]:
        if "\\" not in "".join(cells):
            return self.read(cells)
        given = list(set(cells) - {NULL})
        values = dict(zip(given, self.read(list(map(_unescaped, given))), strict=True))
        return map(values.get, cells)


def form_of(kind: Kind) -> str:
    """Name a field's form. A whole number equals the numeric that is spelt as it is."""
    return Kind.DECIMAL if kind in INTEGER_BITS else kind


class SpooledRows(Sequence[Row]):
    """Read these in order: only the block that was last indexed stays in memory."""

    def __init__(self, spool: Spool, fields: Sequence[Field]) -> None:
        self.spool, self.fields = spool, tuple(fields)
        self.forms = tuple(field.form for field in fields)
        self._indexed: tuple[int, list[Row]] = (-1, [])

    def __len__(self) -> int:
        return self.spool.starts[-1]

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(map(self.rows_in, self.spool.blocks()))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        chosen = range(len(self))[index]
        return self._row(chosen) if isinstance(chosen, int) else list(map(self._row, chosen))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | SpooledRows) or len(self) != len(other):
            return False
        return have_same_text(self, other, range(len(self.fields))) or all(map(eq, self, other))

    def __repr__(self) -> str:
        # Keys of the cache are made from this.
        content = hashlib.sha256()
        for block in self.spool.blocks():
            content.update(block)
        return f"SpooledRows({self.forms}, {content.hexdigest()})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a list."""
        return list, (), None, iter(self)

    def converted(self, name: str, conversions: Iterable[Callable[[Any], Any]]) -> "SpooledRows":
        """Return these rows with a function, which keeps NULL, applied to each column."""
        fields = [
            Field(f"{field.form} {name}", partial(_converting, field, convert))
            for field, convert in zip(self.fields, conversions, strict=True)
        ]
        return SpooledRows(self.spool, fields)

    def columns_in(self, block: bytes) -> list[list[str]]:
        cells, width = block[:-1].decode().replace("\n", "\t").split("\t"), len(self.fields)
        return [cells[index::width] for index in range(width)]

    def rows_in(self, block: bytes) -> Iterator[Row]:
        return zip(*map(Field.values, self.fields, self.columns_in(block)), strict=True)

    def _row(self, number: int) -> Row:
        block = bisect(self.spool.starts, number) - 1
        if self._indexed[0] != block:
            self._indexed = block, list(self.rows_in(self.spool.block(block)))
        return self._indexed[1][number - self.spool.starts[block]]

    def _texts(self, indexes: Sequence[int]) -> Iterator[object]:
        if set(indexes) == set(range(len(self.fields))):
            return chain.from_iterable(map(lines_in, self.spool.blocks()))
        by_block = map(self.columns_in, self.spool.blocks())
        return chain.from_iterable(zip(*(by[i] for i in indexes), strict=True) for by in by_block)


def have_same_text(one: object, other: object, indexes: Sequence[int]) -> bool:
    """Say whether some columns of two spools are spelt alike, row by row, and so are equal."""
    return (
        isinstance(one, SpooledRows)
        and isinstance(other, SpooledRows)
        and (len(one), len(one.forms)) == (len(other), len(other.forms))
        and all(one.forms[index] == other.forms[index] for index in indexes)
        and all(map(eq, one._texts(indexes), other._texts(indexes)))
    )


def values_in(rows: Sequence[Row], index: int) -> Iterable[Value]:
    """Yield each value of a column at least once, in no set order."""
    if not isinstance(rows, SpooledRows):
        return map(itemgetter(index), rows)
    distinct = (list(set(rows.columns_in(block)[index])) for block in rows.spool.blocks())
    return chain.from_iterable(map(rows.fields[index].values, distinct))


def lines_in(block: bytes) -> list[bytes]:
    return block[:-1].split(b"\n")


def as_lines(rows: Iterable[Iterable[str]]) -> bytes:
    """Join cells that are escaped already. There must be a row."""
    return ("\n".join(map("\t".join, rows)) + "\n").encode()


def escaped(text: str) -> str:
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return text


def _unescaped(cell: str) -> str:
    return _ESCAPE.sub(lambda escape: _UNESCAPED[escape[0]], cell) if "\\" in cell else cell


def _converting(field: Field, convert: Callable[[Any], Any], cells: Sequence[str]) -> Iterable[Any]:
    return map(convert, field.read(cells))
