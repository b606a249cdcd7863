"""What the simulator can tell of a native topic's scripts without running them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from sqlparity._core.errors import CannotRunError, EngineError, NotModelledError, SqlParityError
from sqlparity._core.sessions import Bind
from sqlparity._core.words import clauses
from sqlparity._engines.native import string_content
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.native.calls import (
    binds_of,
    failing_exit,
    goes_on,
    has_any,
    is_harmless,
    place_in,
)
from sqlparity._runner.native.units import PlacedFault, left_by_query, left_by_setup
from sqlparity._simulator.script_lint import Foreseen
from sqlparity._suite.discovery import EMPTY_CASE
from sqlparity._suite.model import Case, Query, Topic
from sqlparity._suite.native.queries import read_native_query
from sqlparity._suite.native.scripts import read_data, read_schema
from sqlparity._syntax.clients.sqlplus_variables import HeldValues
from sqlparity._syntax.clients.steps import Call, ClientScript, Exit
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import words

_DEFINING = words("CREATE ALTER DROP RENAME SP_RENAME")
_UNDOING = words("ALTER DROP ELSE")
_BRANCHING = words("IF WHILE TRY GOTO RETURN ROLLBACK")
_MAKES = re.compile(r"\b(?:CREATE|ALTER|RENAME)\b|\bSELECT\b.*\bINTO\b", re.IGNORECASE | re.DOTALL)
_UNSURE = "only running the SQL before it shows whether this holds"
_DROPS = re.compile(r"\bDROP\b", re.IGNORECASE)


def lint_topic(
    topic: Topic,
    queries: Sequence[Query],
    version: int,
    on_script: Callable[[ClientScript], None],
    report: Callable[[SqlParityError], None],
) -> None:
    """Read each query after the schema and each of its cases' data. A fault may come twice."""

    @contextmanager
    def reporting() -> Iterator[None]:
        try:
            yield
        except SqlParityError as error:
            report(error)

    def set_up(linter: _Linter, read: Callable[[], ClientScript]) -> _Linter:
        with reporting():
            on_script(script := read())
            return linter.after_setup(script)
        return replace(linter, is_sure=False)

    start = set_up(_Linter(Foreseen(topic.source, version), report), partial(read_schema, topic))
    linters = [(case, set_up(start, partial(read_data, topic, case))) for case in topic.cases]
    for query in queries:
        own = [(case, linter) for case, linter in linters if case.runs(query.name)]
        with reporting():
            read = read_native_query(topic, query)
            on_script(read.script)
            for case, linter in own or [(Case(EMPTY_CASE), start)]:
                binds = {p.name.lower(): Bind(p.name, p.type, None) for p in read.parameters(case)}
                linter.check_query(read.script, binds)


@dataclass(frozen=True)
class _Linter:
    """While it `is_sure`, the objects that it has foreseen are those that a run would have."""

    foreseen: Foreseen
    report: Callable[[SqlParityError], None]
    is_sure: bool = True

    def after_setup(self, script: ClientScript) -> Self:
        """Read a schema or a case's data, and then stand where a query would start."""
        linter = self.after(script, {})
        before = self.foreseen.faulty_units()
        left = [unit for unit in linter.foreseen.faulty_units() if unit not in before]
        linter._report_units(left_by_setup(script.calls, self.foreseen.target, left))
        if coming_back := NATIVES[self.foreseen.target].coming_back:
            return replace(linter, foreseen=linter.foreseen.after(coming_back, ()))
        return linter

    def check_query(self, script: ClientScript, parameters: Mapping[str, Bind]) -> None:
        linter = self.after(script, parameters)
        foreseen = linter.foreseen
        linter._report_units(left_by_query(script.calls, foreseen.target, foreseen.faulty_units))

    def after(self, script: ClientScript, parameters: Mapping[str, Bind]) -> Self:
        """Report each call's first fault."""
        linter = self
        for call in (each for each in script.calls if not each.is_implied):
            linter = linter._after_call(call, parameters)
        for step in script.steps:
            if isinstance(step, Exit) and step.always_fails:
                self.report(failing_exit(step.status, step))
        return linter

    def _report_units(self, faults: Sequence[PlacedFault]) -> None:
        for fault in faults:
            unit, place = fault.unit, fault.location
            if not unit.is_certain:
                what = f"the {unit.kind.lower()} {unit.name}"
                self.report(CannotRunError(f"{what}: {unit.reason}", place))
            elif self.is_sure:
                self.report(fault.as_error())
            else:
                self.report(CannotRunError(clauses(str(unit), _UNSURE), place))

    def _after_call(self, call: Call, parameters: Mapping[str, Bind]) -> Self:
        target = self.foreseen.target
        held = HeldValues().binds(call)
        try:
            foreseen = self.foreseen.after(call.text, [*held, *binds_of(call, parameters, target)])
        except (EngineError, NotModelledError) as error:
            error.location = place_in(call, error.location, target)
            if isinstance(error, EngineError) and is_harmless(call, error, target):
                return self
            self.report(self._weighed(call, error))
            return replace(self, is_sure=self.is_sure and not has_any(call, _DEFINING, target))
        for reason in foreseen.set_aside:
            self.report(NotModelledError(reason, place_in(call, None, target)))
        is_sure = self.is_sure and not self._may_differ(call, foreseen)
        return replace(self, foreseen=foreseen, is_sure=is_sure)

    def _weighed(self, call: Call, error: EngineError | NotModelledError) -> SqlParityError:
        """An error is claimed only where it is certain, and would stop the script."""
        if isinstance(error, NotModelledError):
            return error
        if goes_on(call, error, self.foreseen.target):
            doubt = "the script would go on after this"
        elif not self.is_sure:
            doubt = _UNSURE
        else:
            return error
        return CannotRunError(clauses(error.coded_message, doubt), error.location)

    def _may_differ(self, call: Call, foreseen: Foreseen) -> bool:
        """A branch may be left out, and SQL in strings may make or drop anything."""
        target, before = foreseen.target, self.foreseen.catalog
        strings = [string_content(token) for token in tokens(call.text, target)]
        if any(_MAKES.search(s) or (before.entries and _DROPS.search(s)) for s in strings):
            return True
        may_skip = has_any(call, _BRANCHING, target) and has_any(call, _UNDOING, target)
        return may_skip and any(each not in foreseen.catalog.entries for each in before.entries)
