"""Which of a port's tables and columns stand for which of the source's."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TypeVar

from sqlparity._core.errors import SqlParityError
from sqlparity._core.tables import Column, Table
from sqlparity._core.types import Kind
from sqlparity._runner.native.tables import StoredTable
from sqlparity._suite.names import fold, loosely

_Ours = TypeVar("_Ours")
_Theirs = TypeVar("_Theirs")

# PostgreSQL cuts a name to so many bytes.
_LONGEST_NAME = 63
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda name: fold(name).replace(" ", "_"),
    loosely,
    lambda name: loosely(name.encode()[:_LONGEST_NAME].decode(errors="ignore")),
)


@dataclass(frozen=True)
class Match:
    """A table of the source, and the port's if it has one."""

    source: Table
    port: Table | None

    @cached_property
    def columns(self) -> dict[int, Column]:
        """The port's columns, by the places of the source's."""
        ours = [([name], index) for index, name in enumerate(self.source.column_names)]
        theirs = [([each.name], each) for each in (self.port.columns if self.port else ())]
        found = paired(ours, theirs)
        return {index: found[index] for index in sorted(found)}

    @property
    def own_columns(self) -> set[str]:
        """Name those that only the port has."""
        names = self.port.column_names if self.port else ()
        return set(names) - {each.name for each in self.columns.values()}

    @property
    def is_temporary(self) -> bool:
        return isinstance(self.source, StoredTable) and self.source.is_temporary

    @property
    def unread(self) -> Mapping[str, SqlParityError]:
        return self.source.unread if isinstance(self.source, StoredTable) else {}

    def is_computed(self, index: int) -> bool:
        return isinstance(self.source, StoredTable) and self.source.stored[index].is_computed

    def is_identity(self, index: int) -> bool:
        return isinstance(self.source, StoredTable) and self.source.stored[index].is_identity

    def is_row_version(self, index: int) -> bool:
        """Tell a column that counts the changes of a whole database, as no other can."""
        return self.is_computed(index) and self.source.columns[index].type.kind is Kind.BYTEA


def matches(source: Sequence[Table], port: Sequence[Table]) -> list[Match]:
    """Match tables by schema and name, or else by name alone."""
    ours = [(spellings(schema_of(each), bare_name(each)), each.name) for each in source]
    theirs = [(spellings(*each.name.rpartition(".")[::2]), each) for each in port]
    found = paired(ours, theirs)
    return [Match(table, found.get(table.name)) for table in source]


def bare_name(table: Table) -> str:
    return table.bare if isinstance(table, StoredTable) else table.name


def schema_of(table: Table) -> str:
    return table.schema if isinstance(table, StoredTable) else ""


def spellings(schema: str, name: str) -> list[str]:
    """List what an object may be called, the surest first."""
    return [f"{schema}.{name}", name] if schema else [name]


def paired(
    ours: Iterable[tuple[Sequence[str], _Ours]], theirs: Iterable[tuple[Sequence[str], _Theirs]]
) -> dict[_Ours, _Theirs]:
    """Pair things one for one by their names, the closer likeness before the looser."""
    found: dict[_Ours, _Theirs] = {}
    left, right = list(ours), dict(enumerate(theirs))
    taken = {name for names, _ in right.values() for name in names}

    def as_written(name: str) -> str:
        """Only a port that has both `a` and `"A"` needs this."""
        return name if name.lower() != name and name.lower() in taken else ""

    def unnumbered(name: str) -> str:
        """Our translation numbers the later of two names that clash."""
        return stem if (stem := re.sub(r"_\d+$", "", name)) in taken else ""

    rounds = [
        (as_written, str),
        *((each, each) for each in _SPELLINGS),
        (unnumbered, _SPELLINGS[0]),
    ]
    for count, (of_theirs, of_ours) in product((1, 2), rounds):
        places = {of_theirs(name): at for at in reversed(right) for name in right[at][0][:count]}
        for names, thing in (each for each in left if each[1] not in found):
            free = (at for name in names[:count] if (at := places.get(of_ours(name))) in right)
            if (place := next(free, None)) is not None:
                found[thing] = right.pop(place)[1]
    return found
