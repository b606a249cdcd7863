"""What the catalog records about a table, beyond what the dialects share."""

from dataclasses import dataclass

from sqlparity._simulator.common import catalog, model
from sqlparity._simulator.oracle.types import Type

Catalog = catalog.Catalog[Type]
Column = catalog.Column[Type]
Relation = catalog.Relation[Type]
Action = model.Action[Catalog]


@dataclass(frozen=True)
class StoredColumn(catalog.Column[Type]):
    """A table's column. One that is `generated` is virtual, or else always an identity."""

    is_virtual: bool = False
    instead_of_null: str = ""


@dataclass(frozen=True)
class Table(catalog.Relation[Type]):
    """A table. `indexed` holds the SQL of each index's keys, beside its name if it has one."""

    constraints: tuple[str, ...] = ()
    indexed: tuple[tuple[str, tuple[str, ...]], ...] = ()
    referenced_columns: tuple[str, ...] = ()
