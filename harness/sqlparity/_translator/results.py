"""What the translator is told of a hand-written schema, and what it hands over."""

from dataclasses import dataclass

from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import Location, Note, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.types import SqlType


@dataclass(frozen=True)
class PortColumn:
    """A column of a hand-written schema, named as PostgreSQL stores it."""

    name: str
    type: SqlType
    ignores_case: bool = False
    is_citext: bool = False


@dataclass(frozen=True)
class PortRelation:
    """A table or view of a hand-written schema. Its `schema` is empty if it needs none."""

    schema: str
    name: str
    columns: tuple[PortColumn, ...]


@dataclass(frozen=True)
class Translation:
    """PostgreSQL source: `text` to read or commit, and its `statements`, each at its origin.

    The `columns` of an assumption are the source's, as its own DDL spells them. A schema has
    `refusals` for the objects and statements that it goes without.
    """

    text: str
    statements: tuple[Statement, ...]
    assumptions: tuple[Assumption, ...] = ()
    refusals: tuple[RefusalError, ...] = ()


@dataclass(frozen=True)
class SchemaObject:
    """What became of one table, view, index, routine or the like. `kind` is such a word.

    It is refused if it has a `refusal`, else assumed if it has `assumptions`, else exact. One that
    is translated may still go without parts, which are `left_out`.
    """

    kind: str
    name: str
    location: Location
    assumptions: tuple[Assumption, ...] = ()
    refusal: RefusalError | None = None
    left_out: tuple[Note, ...] = ()
    written: str = ""


@dataclass(frozen=True)
class TranslatedSchema:
    """The `structure` has no rows, since a port is proved on a copy of the source's."""

    structure: Translation
    objects: tuple[SchemaObject, ...]
    notes: tuple[Note, ...] = ()
