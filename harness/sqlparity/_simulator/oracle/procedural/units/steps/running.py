"""Running statements that call subprograms, and the code that runs beside a transaction."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import ClassVar
from weakref import WeakSet

from sqlparity._core.errors import CannotRunError, EngineError, NotModelledError, StoredInvalidError
from sqlparity._core.sessions import Bind, FaultyUnit, Hosting, Limits, Response
from sqlparity._core.stack import deep_stack
from sqlparity._core.targets import Target
from sqlparity._simulator.common.model import Request, faults_in
from sqlparity._simulator.common.running import StoredAction
from sqlparity._simulator.oracle.procedural.running import BlockRunner
from sqlparity._simulator.oracle.procedural.steps.frames import Frame, cells_of
from sqlparity._simulator.oracle.procedural.steps.held import Cells
from sqlparity._simulator.oracle.procedural.units.steps import asking
from sqlparity._simulator.oracle.procedural.units.steps.faults import FindFaults
from sqlparity._simulator.oracle.procedural.units.steps.routines import Routine
from sqlparity._simulator.oracle.procedural.units.steps.stored import PLANNING, Compiled, begin_call
from sqlparity._simulator.translations import Translations
from sqlparity._syntax.lexer import first_word

MOST_NESTED_TRANSACTIONS = 8
# Only a suspended transaction can hold a lock against an autonomous one, so to wait is useless.
_IMPATIENT = "SET lock_timeout = '100ms'"


@dataclass(frozen=True)
class Copies(Request):
    """A query of the statements that give another connection this one's temporary tables."""

    planner: ClassVar[str] = f"{PLANNING}:copies"

    has_work: bool


class UnitRunner(BlockRunner):
    """A plain statement has a frame too, for what it calls.

    If its WITH clause declares functions, they are its action's `program`.
    """

    def __init__(self, postgres: Hosting, translations: Translations) -> None:
        super().__init__(postgres, translations)
        self._declared: Mapping[str, Routine] = {}
        self._twin: UnitRunner | None = None
        self._level = 0
        self._copied: tuple[bytes, Sequence[Cells]] = (b"", ())

    def close(self) -> None:
        if twin := self._twin:
            self._twin = None
            twin.close()
            twin._postgres.close()
        super().close()

    def respond(self, text: str, binds: Sequence[Bind], limits: Limits | None) -> Response:
        """Oracle stores what does not compile, and warns its client."""
        response = super().respond(text, binds, limits)
        if not self.frame and first_word(text, Target.ORACLE) in ("CREATE", "ALTER"):
            for unit in faults_in(self.plan(FindFaults(text))):
                if unit.is_certain:
                    raise StoredInvalidError(str(unit), code="ORA-24344")
        return response

    def faulty_units(self) -> Sequence[FaultyUnit]:
        return faults_in(self.plan(FindFaults()))

    def respond_within(self, text: str, frame: Frame) -> None:
        """Run a statement that running code sends, outside any transaction."""
        frame.printed += self.respond(text, (), frame.deadline.left()).printed

    @contextmanager
    def apart(self, frame: Frame) -> Iterator[Frame]:
        """Give a frame on another connection. It shares all but the transaction and its cursors."""
        twin = self._twin = self._twin or self._new_twin()
        twin.catalog, twin.lasting = self.catalog, replace(self.lasting, cursors=WeakSet())
        twin._declared = self._declared
        self._lend_temporary_tables(twin, frame)
        own = twin.frame = frame.beside(twin, twin._send)
        try:
            yield own
        finally:
            with suppress(CannotRunError):
                twin.roll_back()
            self.catalog, frame.row_count = twin.catalog, own.row_count
            frame.has_defined = own.has_defined
            self.lasting = replace(twin.lasting, cursors=self.lasting.cursors)

    def _new_twin(self) -> "UnitRunner":
        if self._level >= MOST_NESTED_TRANSACTIONS:
            most = MOST_NESTED_TRANSACTIONS
            raise NotModelledError(f"autonomous transactions nested more than {most} deep")
        postgres = self._postgres.twin()
        twin = type(self)(postgres, self._translations)
        twin._level = self._level + 1
        postgres.answer_calls(twin.answer)
        twin._send(_IMPATIENT)
        return twin

    def _lend_temporary_tables(self, twin: "UnitRunner", frame: Frame) -> None:
        [asking_for] = self.plan(Copies(bool(frame.work)))
        limits = frame.deadline.left()
        makings = cells_of(self._send(asking_for.sql, (), limits)) if asking_for.sql else ()
        if twin._copied != (wanted := (self.catalog.key, makings)):
            twin._send("; ".join(["DISCARD TEMP", *(str(sql) for (sql,) in makings)]), (), limits)
            twin._copied = wanted

    def _perform(
        self, action: StoredAction, binds: Sequence[Bind], limits: Limits | None
    ) -> Response:
        if not self.frame:
            begin_call(self.lasting)
        with deep_stack():
            if isinstance(action.program, Compiled):
                self._declared, action = action.program.routines, replace(action, program=None)
            if action.program:
                return super()._perform(action, binds, limits)
            with self._framed((), limits) as frame:
                response = super()._perform(action, binds, limits)
        return replace(response, printed=(*response.printed, *frame.printed))

    def _send(self, sql: str, binds: Sequence[Bind] = (), limits: Limits | None = None) -> Response:
        try:
            return super()._send(sql, binds, limits)
        except EngineError as error:
            if error.code == "ORA-08002" and (self._twin or self._level):
                raise NotModelledError("CURRVAL across an autonomous transaction") from error
            raise

    def _answer(self, call: str) -> str | None:
        assert self.frame, "only an action makes calls"
        return asking.answer(call, self._declared, self.frame)


def runner_of(frame: Frame) -> UnitRunner:
    assert isinstance(frame.runner, UnitRunner), "a session has no other"
    return frame.runner
