"""The dialects that are simulated. Each has its `model` in the folder of its name."""

from pkgutil import resolve_name

from sqlparity._core.targets import VERSIONS, Target
from sqlparity._simulator.common.model import Dialect
from sqlparity._simulator.common.running import Runner
from sqlparity._simulator.oracle import dialect as oracle
from sqlparity._simulator.tsql import dialect as tsql

DIALECTS = {(each.target, each.version): each for each in (*tsql.DIALECTS, *oracle.DIALECTS)}
RUNNERS = {
    tsql.DIALECTS[0].target: "sqlparity._simulator.tsql.procedural.running:BatchRunner",
    oracle.DIALECTS[0].target: "sqlparity._simulator.oracle.procedural.client:ClientRunner",
}


def dialect_of(target: Target, version: int | None = None) -> Dialect:
    """Return a target's dialect, by default at its oldest version."""
    return DIALECTS[target, version or VERSIONS[target][0]]


def runner_class(target: Target) -> type[Runner]:
    """Import what runs a target's plans, which brings all of its procedural steps."""
    runner: type[Runner] = resolve_name(RUNNERS[target])
    return runner
