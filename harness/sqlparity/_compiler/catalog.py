"""The tables, views and types that a statement can name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlparity._core.errors import Note
from sqlparity._core.tables import Table


@dataclass(frozen=True)
class Catalog:
    """A schema at one point of a script.

    `tsql_collation` is the collation that the suite declares for its SQL Server tables, if any.
    """

    by_name: Mapping[str, Table] = field(default_factory=dict)
    tsql_collation: str | None = None
    notes: tuple[Note, ...] = ()
    inserts_rows: bool = False

    @property
    def tables(self) -> tuple[Table, ...]:
        """The tables, in the order of their creation."""
        return tuple(self.by_name.values())
