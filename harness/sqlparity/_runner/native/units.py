"""The units that a script leaves stored without compiling, each at its place in that script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlparity._core.errors import CannotRunError, EngineError, Location, Note, SqlParityError
from sqlparity._core.sessions import FaultyUnit
from sqlparity._core.targets import Target
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.native.calls import place_in
from sqlparity._syntax.clients.steps import Call


@dataclass(frozen=True)
class PlacedFault:
    """There is no `location` for a unit that only dynamic SQL or an earlier script compiled."""

    unit: FaultyUnit
    location: Location | None

    def as_note(self) -> Note:
        return Note(str(self.unit), self.location)

    def as_error(self) -> SqlParityError:
        if self.unit.is_certain:
            return EngineError(str(self.unit), self.location, "ORA-24344")
        return CannotRunError(str(self.unit), self.location)


def left_by_setup(
    calls: Sequence[Call], target: Target, faulty: Sequence[FaultyUnit]
) -> list[PlacedFault]:
    """Place each fault in the call that last made its unit, or else that compiled it again."""
    if not faulty:
        return []
    facts = NATIVES[target]
    makers = {unit: call for call in calls for unit in facts.units_made(call.text)}
    compilers = {unit: call for call in calls for unit in facts.units_compiled(call.text)}

    def place_of(unit: FaultyUnit) -> Location | None:
        if call := makers.get((unit.kind, unit.name)):
            return place_in(call, unit.within, target)
        call = compilers.get((unit.kind, unit.name))
        return place_in(call, None, target) if call else None

    return [PlacedFault(unit, place_of(unit)) for unit in faulty]


def left_by_query(
    calls: Sequence[Call], target: Target, faulty: Callable[[], Sequence[FaultyUnit]]
) -> list[PlacedFault]:
    """A query answers only for the units that it makes or compiles. Sure faults lead."""
    facts = NATIVES[target]
    if not any(facts.units_made(call.text) or facts.units_compiled(call.text) for call in calls):
        return []
    own = (each for each in left_by_setup(calls, target, faulty()) if each.location)
    return sorted(own, key=lambda each: not each.unit.is_certain)
