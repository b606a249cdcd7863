"""What is known of Oracle without its model."""

from sqlparity._core.sessions import sized_bind
from sqlparity._core.targets import Target
from sqlparity._simulator.common.model import Dialect
from sqlparity._simulator.oracle.procedural.units.steps.faults import FindFaults

DIALECTS = tuple(
    Dialect(
        Target.ORACLE, version, f"model of Oracle {release}", "ora", sized_bind, faults=FindFaults()
    )
    for version, release in {19: "19c", 23: "23ai"}.items()
)
