"""Asking which stored units would not compile. The dialect names this, so it imports no step."""

from dataclasses import dataclass
from typing import ClassVar

from sqlparity._simulator.common.model import Request


@dataclass(frozen=True)
class FindFaults(Request):
    """Look at what the statement `text` has compiled, or without one at everything."""

    planner: ClassVar[str] = "sqlparity._simulator.oracle.procedural.units.validity:found"

    text: str = ""
