"""Which stored units, triggers and views would compile for the catalog at hand."""

from collections.abc import Iterable, Sequence

from sqlparity._core.errors import EngineError, NotModelledError
from sqlparity._core.sessions import FaultyUnit
from sqlparity._simulator.common.catalog import Entry
from sqlparity._simulator.common.model import Faults
from sqlparity._simulator.common.scopes import Context
from sqlparity._simulator.oracle.objects import spelled
from sqlparity._simulator.oracle.procedural.triggers import planning as triggers
from sqlparity._simulator.oracle.procedural.units import definitions
from sqlparity._simulator.oracle.procedural.units.entries import UnitText, body_key
from sqlparity._simulator.oracle.procedural.units.steps.faults import FindFaults
from sqlparity._simulator.oracle.rules import RULES
from sqlparity._simulator.oracle.statements.relations import view_rows
from sqlparity._simulator.oracle.statements.storage import (
    Action,
    Catalog,
    Trigger,
    View,
    trigger_key,
)
from sqlparity._simulator.oracle.statements.trees import parser_of
from sqlparity._simulator.oracle.types import Scope
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.oracle.schema.nodes import Mention
from sqlparity._syntax.oracle.triggers import AlterTrigger, DefineTrigger
from sqlparity._syntax.oracle.units import CompileUnit, CreateUnit


def found(request: FindFaults, catalog: Catalog, version: int) -> list[Action]:
    scope = Scope(Context(RULES, catalog, version))
    entries: Iterable[Entry | None] = catalog.entries
    if request.text:
        entries = map(catalog.entry, _compiled_by_text(request.text, scope))
    faults = (
        _fault(each, scope) for each in entries if isinstance(each, UnitText | Trigger | View)
    )
    return [Action("", program=Faults(tuple(filter(None, faults))))]


def _compiled_by_text(text: str, scope: Scope) -> list[str]:
    try:
        return compiled_by(next(parser_of(text, scope).statements()), scope)
    except NotModelledError:
        return []


def compiled_by(statement: syntax.Statement, scope: Scope) -> list[str]:
    """Return the keys of what a definition compiles, and makes even if it has mistakes."""
    match statement:
        case CompileUnit(with_body=True):
            key = definitions.key_for(statement, scope)
            return [key, body_key(statement.kind, key)]
        case CreateUnit() | CompileUnit():
            return [definitions.key_for(statement, scope)]
        case DefineTrigger() | AlterTrigger(verb="COMPILE"):
            return [trigger_key(spelled(statement.name))]
        case syntax.CreateView(name=name) | Mention(kind="VIEW", name=syntax.Name() as name):
            return [spelled(name)]
    return []


def checked(entry: Entry | None, scope: Scope) -> Sequence[str]:
    """Raise what makes an object invalid, or say which of its items are not modelled."""
    match entry:
        case UnitText():
            return entry.checked(scope)
        case Trigger():
            triggers.check(entry, scope)
        case View():
            view_rows(entry, None, scope)
    return ()


def _fault(entry: UnitText | Trigger | View, scope: Scope) -> FaultyUnit | None:
    kind, name = ("VIEW", entry.key) if isinstance(entry, View) else (entry.kind, entry.name)
    try:
        gaps = checked(entry, scope)
    except EngineError as error:
        # A view keeps only its query, so a place in that is not one in its statement.
        return FaultyUnit(kind, name, error.message, None if kind == "VIEW" else error.location)
    except NotModelledError as error:
        gaps = [error.message.removeprefix(f"the {kind.lower()} {name}, because of ")]
    return FaultyUnit(kind, name, f"not modelled: {gaps[0]}", is_certain=False) if gaps else None
