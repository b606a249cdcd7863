"""Reaching stored units, and the state that a session keeps of them (lnpls/plsql-packages.html)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common.model import Request
from sqlparity._simulator.common.steps import run_all
from sqlparity._simulator.oracle.procedural.exceptions import raised
from sqlparity._simulator.oracle.procedural.steps.basic import Step, Steps
from sqlparity._simulator.oracle.procedural.steps.frames import Frame, Lasting
from sqlparity._simulator.oracle.procedural.steps.held import TRUE, Held, defined, truth
from sqlparity._simulator.oracle.procedural.steps.terms import Place
from sqlparity._simulator.oracle.procedural.units.steps.routines import Link, Routine, Variables

PLANNING = "sqlparity._simulator.oracle.procedural.units.planning"
MISSING_BODY, INVALID_BODY = 4067, 4063
# What is kept beside a package's variables. No name of one has a double quote.
_BASIS, _FLEETING = '"basis', '"fleeting'


@dataclass(frozen=True)
class Compile(Request):
    planner: ClassVar[str] = f"{PLANNING}:compiled"

    key: str


@dataclass(frozen=True)
class Compiled(Step):
    """A unit's subprograms by their owners. As a step, it gives its variables their first values.

    `fault` is the number and the cause of the error for a call, if there is no body to run.
    `basis` is a digest of what its variables depend on. Those of a package that is serially
    reusable are for one call of the client. `gaps` say which items of a body are not modelled.
    """

    routines: Mapping[str, Routine]
    opening: Steps = ()
    fault: tuple[int, str] | None = None
    basis: str = ""
    is_for_one_call: bool = False
    gaps: tuple[str, ...] = ()

    def is_broken_in(self, frame: Frame) -> bool:
        """Dynamic SQL may have made it invalid while it runs, which does not stop it."""
        return bool(frame.has_defined and self.fault and self.fault[0] == INVALID_BODY)

    def run(self, frame: Frame) -> None:
        if self.fault and self.fault[0] == INVALID_BODY:
            raise NotModelledError(f"the state of a package whose body is invalid: {self.fault[1]}")
        run_all(self.opening, frame)


def _compiled(key: str, frame: Frame) -> Compiled:
    [action] = frame.runner.plan(Compile(key))
    assert isinstance(action.program, Compiled), "its planner makes nothing else"
    return action.program


def _state(key: str, frame: Frame) -> Variables:
    """Return a unit's variables. If it cannot be initialised, its next use tries again."""
    unit, packages = _compiled(key, frame), frame.runner.lasting.packages
    if unit.is_for_one_call and frame.callers:
        raise NotModelledError(f"a use of {key}, which is SERIALLY_REUSABLE, within a statement")
    if key not in packages:
        packages[key] = {_BASIS: unit.basis, _FLEETING: truth(unit.is_for_one_call)}
        try:
            unit.run(frame)
        except BaseException:
            del packages[key]
            raise
    if packages[key][_BASIS] != unit.basis and not unit.is_broken_in(frame):
        raise NotModelledError(f"the state of {key}, after a change to what it depends on")
    return packages[key]


def begin_call(lasting: Lasting) -> None:
    """Discard the state that was to last only until the client's next call."""
    kept = () if lasting.forgets_packages else lasting.packages.items()
    lasting.packages = {key: state for key, state in kept if state[_FLEETING] != TRUE}
    lasting.forgets_packages = False


@dataclass(frozen=True)
class StoredLink(Link):
    key: str
    owner: str

    def routine(self, frame: Frame) -> Routine:
        unit = _compiled(self.key, frame)
        if unit.is_broken_in(frame):
            raise NotModelledError(f"a call of {self.key}, which dynamic SQL has made invalid")
        if unit.fault and frame.is_guarded:
            raise NotModelledError(f"what a handler sees of a call that fails: {unit.fault[1]}")
        if unit.fault:
            raise raised(*unit.fault)
        if self.owner not in unit.routines:
            raise NotModelledError(f"a call of {self.key}, which has changed since it was compiled")
        _state(self.key, frame)
        return unit.routines[self.owner]


@dataclass(frozen=True)
class PackageSlot(Place):
    key: str
    name: str

    def value(self, frame: Frame) -> Held:
        return defined(_state(self.key, frame).get(self.name))

    def store(self, frame: Frame, held: Held) -> None:
        _state(self.key, frame)[self.name] = held


@dataclass(frozen=True)
class Forget(Step):
    """A package that is compiled again starts afresh."""

    key: str

    def run(self, frame: Frame) -> None:
        frame.runner.lasting.packages.pop(self.key, None)


@dataclass(frozen=True)
class ForgetAll(Step):
    """arpls/DBMS_SESSION.html: RESET_PACKAGE takes effect once the client's call has ended."""

    def run(self, frame: Frame) -> None:
        frame.runner.lasting.forgets_packages = True
