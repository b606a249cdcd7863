"""What is known of each dialect without its model, which is slow to import."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from sqlparity._core.sessions import Bind
from sqlparity._core.targets import Target
from sqlparity._simulator.tsql.binds import declared


@dataclass(frozen=True)
class Dialect:
    """`schema` holds the helper functions. `prepare_bind` gives a bind as the driver sends it."""

    product: str
    schema: str
    prepare_bind: Callable[[Bind], Bind]


DIALECTS = {
    Target.TSQL: Dialect("model of SQL Server 2019", "tsql", declared),
    Target.ORACLE: Dialect("model of Oracle 19c", "ora", lambda bind: bind),
}
