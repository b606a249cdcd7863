"""How each target spells a name that PostgreSQL stores."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.printing.reserved import ORACLE_RESERVED_FOR_BINDS, RESERVED
from sqlparity._compiler.trees import Names
from sqlparity._core.targets import Target

_ORDINARY = re.compile(r"[a-z][a-z0-9_]*")
_LOWER_CASE = re.compile(r"[a-z_][a-z0-9_$]*")
# In upper case these would be Oracle's own, even in quotes.
_ORACLES_OWN = frozenset({"rowid", "dual"})


@lru_cache(maxsize=4096)
def spell(name: str, target: Target) -> str:
    """Quote a name if need be. On Oracle, a lower-case name is the upper-case one."""
    is_plain = bool(_ORDINARY.fullmatch(name)) and name not in RESERVED[target]
    if target is Target.TSQL:
        return name if is_plain else "[" + name.replace("]", "]]") + "]"
    if target is Target.POSTGRES:
        return name if is_plain else '"' + name.replace('"', '""') + '"'
    if name in _ORACLES_OWN:
        return f'"{name}"'
    if is_plain:
        return name
    return '"' + (name.upper() if _LOWER_CASE.fullmatch(name) else name.replace('"', "''")) + '"'


def table_name(table: TableDef, target: Target) -> str:
    """Spell the name of a table."""
    if target is Target.POSTGRES:
        return spell(table.name, target)
    if target is Target.TSQL and table.temporary:
        is_plain = _ORDINARY.fullmatch(table.stored)
        return f"#{table.stored}" if is_plain else "[#" + table.stored.replace("]", "]]") + "]"
    return spell(table.stored, target)


def column_names(table: TableDef, names: Iterable[str], target: Target) -> list[str]:
    """Spell the names of some of a table's columns."""
    is_postgres = target is Target.POSTGRES
    return [spell(name if is_postgres else table.stored_columns[name], target) for name in names]


def bind_names(parameters: Iterable[str], target: Target) -> dict[str, str]:
    """Rename the parameters that a target does not accept, as Oracle does not `:size`."""
    names = list(parameters)
    taken = Names(names)
    return {
        name: taken.fresh(f"p_{name}")
        for name in names
        if target is Target.ORACLE
        and (name.lower() in ORACLE_RESERVED_FOR_BINDS or name.startswith("_"))
    }
