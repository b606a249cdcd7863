"""What a target is. Each builds its record in `targets/NAME/target.py`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.ddl.tables import TableWriter
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.pipeline import Phases
from sqlparity._core.compiled import Compiled
from sqlparity._core.loading import Upkeep
from sqlparity._core.scripts import Script


class _RoutineWriter(Protocol):
    def routine(self) -> Compiled: ...


class _UpkeepWriter(Protocol):
    def upkeep(self) -> Upkeep: ...


@dataclass(frozen=True)
class TargetDef:
    """All that the compiler knows of one database.

    One that `runs_source` is given each statement as written, so it has no rules, blocks or DDL.
    """

    dialect: Dialect
    routine_writer: Callable[[Script, Catalog, str, TargetDef], _RoutineWriter]
    upkeep_writer: Callable[[Catalog, TargetDef], _UpkeepWriter]
    table_writer: type[TableWriter] | None = None
    rules: Phases = field(default_factory=Phases)
    block_writer: type[BlockWriter] | None = None
    runs_source: bool = False
