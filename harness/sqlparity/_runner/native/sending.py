"""Sends a client's script to an engine, and goes on or stops after errors as the client would."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlparity._core.errors import (
    CannotRunError,
    EngineError,
    LimitError,
    Location,
    Note,
    NotModelledError,
    SetAsideError,
    SqlParityError,
    StoredInvalidError,
)
from sqlparity._core.sessions import Bind, Limits, Response, ResultSet, Session
from sqlparity._core.targets import Evidence
from sqlparity._engines.native_registry import NATIVES
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.judging.blame import telling_faults
from sqlparity._runner.native.calls import (
    binds_of,
    failing_exit,
    goes_on,
    is_harmless,
    may_give_rows,
    place_in,
)
from sqlparity._runner.steps import Gathering, remaining
from sqlparity._syntax.clients.sqlplus_variables import HeldValues
from sqlparity._syntax.clients.steps import Call, ClientScript, Exit, OnError, Show, Variable


@dataclass
class Transcript:
    """What a script has given so far.

    `rows_from` has the call that made each set of rows. `passed_over` are the errors after
    which the script went on, of which `unexcused` is the first that cost any work. `error` is the
    one that ended it. A call that fails gives none of its rows, so the last set may have been
    `lost_at` such a one. `unsent` are the statements that a real server was spared.
    `last_code` is that of the last call's error, if it had one.
    """

    gathered: Gathering
    changed: int | None = None
    rows_from: list[Call | None] = field(default_factory=list)
    passed_over: list[Note] = field(default_factory=list)
    unexcused: EngineError | None = None
    error: EngineError | None = None
    lost_at: Location | None = None
    unsent: Sequence[Note] = ()
    last_code: str = ""

    def last_rows(self) -> ResultSet | None:
        """Raise `CannotRunError` if they are lost, so that no earlier set stands in for them."""
        if self.lost_at:
            raise CannotRunError(
                "the last rows are lost to the error here; send them in a later batch or statement",
                self.lost_at,
            )
        return self.gathered.results[-1] if self.gathered.results else None


class Sender:
    """One session of a client on an engine."""

    def __init__(self, session: Session, note: Callable[[Note], None]) -> None:
        self._session, self._note = session, note
        self._target = session.info.target
        self._facts = NATIVES[self._target]
        is_real = session.info.evidence is Evidence.EXECUTED
        self._redirection = self._facts.redirection(note) if is_real else None

    def set_up(
        self, script: ClientScript, limits: Limits, may_write: Callable[[Call], bool]
    ) -> None:
        """Run a schema or a case's data. What the simulator sets aside costs only its users."""

        def can_do_without(call: Call, error: NotModelledError) -> bool:
            return isinstance(error, SetAsideError) or not may_write(call)

        transcript = self._run(script, {}, limits, can_do_without)
        for note in transcript.passed_over:
            self._note(note)
        if transcript.error:
            transcript.error.printed = transcript.gathered.printed
            raise transcript.error
        if script.calls:
            self._come_back(script)

    def query(self, script: ClientScript, binds: Mapping[str, Bind], limits: Limits) -> Transcript:
        """Run a query. `binds` are its parameters, by their names in lower case."""
        lost_work = self._redirection.lost_work if self._redirection else []
        lost_work.clear()
        transcript = self._run(script, binds, limits, lambda call, error: False)
        return replace(transcript, unsent=tuple(lost_work))

    def settle(self, query: ClientScript) -> None:
        """Undo what a query may have set that would keep the tables from being read whole."""
        self._come_back(query)
        if self._facts.unlimiting:
            self._session.respond(self._facts.unlimiting)

    def _come_back(self, script: ClientScript) -> None:
        facts = self._facts
        if facts.sign_of_life and not self._gives_a_row(facts.sign_of_life):
            raise CannotRunError(
                "this script leaves NOEXEC, PARSEONLY or FMTONLY on, so statements are not run",
                script.calls[-1].location,
            )
        if facts.coming_back and not self._redirection:
            self._session.respond(facts.coming_back)

    def _gives_a_row(self, sql: str) -> bool:
        result = self._session.execute(sql)
        return bool(result and result.rows)

    def _run(
        self,
        script: ClientScript,
        binds: Mapping[str, Bind],
        limits: Limits,
        can_do_without: Callable[[Call, NotModelledError], bool],
    ) -> Transcript:
        transcript = Transcript(Gathering(limits))
        with transcript.gathered.kept_by_errors():
            return self._run_steps(script, binds, limits, can_do_without, transcript)

    def _run_steps(
        self,
        script: ClientScript,
        binds: Mapping[str, Bind],
        limits: Limits,
        can_do_without: Callable[[Call, NotModelledError], bool],
        transcript: Transcript,
    ) -> Transcript:
        held, started = HeldValues(), time.monotonic()
        setters: dict[Variable, Call] = {}
        for step in script.steps:
            if isinstance(step, Exit):
                if status := _status(step, held, transcript):
                    return replace(transcript, error=failing_exit(status, step))
                continue
            if isinstance(step, Show):
                transcript.gathered.add(Response((held.shown(step),)))
                transcript.rows_from.append(setters.get(step.variable))
                continue
            setters |= dict.fromkeys(step.variables if step.sets_them else (), step)
            given = [*held.binds(step), *binds_of(step, binds, self._target)]
            try:
                for _ in range(step.times):
                    response = self._send(step, given, limits, started)
                    _take_down(transcript, step, held.take(step, response))
            except NotModelledError as error:
                if not can_do_without(step, error):
                    raise
                self._note(done_without(error, error.location))
            except LimitError:
                raise
            except StoredInvalidError:
                # What it lacks may yet be made, so units are judged once the script has ended.
                transcript.last_code = ""
            except EngineError as error:
                transcript.gathered.add(Response(printed=error.printed))
                if not goes_on(step, error, self._target):
                    return self._stopped(transcript, step, error)
                self._pass_over(transcript, step, error)
        return transcript

    def _pass_over(self, transcript: Transcript, call: Call, error: EngineError) -> None:
        remark = f"the script went on after this error: {error.description}"
        transcript.last_code = error.code
        transcript.passed_over.append(Note(remark, error.location))
        if not is_harmless(call, error, self._target):
            transcript.unexcused = transcript.unexcused or error
        if may_give_rows(call, self._target):
            transcript.lost_at = error.location

    def _send(self, call: Call, binds: Sequence[Bind], limits: Limits, started: float) -> Response:
        text = self._redirection.applied(call.source) if self._redirection else call.text
        with telling_faults(self._target):
            try:
                return self._session.respond(text, binds, remaining(limits, started))
            except SqlParityError as error:
                error.location = place_in(call, error.within, self._target)
                raise

    def _stopped(self, transcript: Transcript, call: Call, error: EngineError) -> Transcript:
        if call.on_error is OnError.UNDO_AND_STOP:
            self._session.roll_back()
        elif not SERVERS[self._target].begins_transactions:
            # SQL*Plus commits as it leaves.
            self._session.respond("COMMIT")
        return replace(transcript, error=error)


def done_without(error: NotModelledError, place: Location | None) -> Note:
    return Note(f"not modelled, so nothing that depends on it is run: {error.message}", place)


def _status(step: Exit, held: HeldValues, transcript: Transcript) -> str:
    """Return the status with which a script leaves, unless that is success."""
    if isinstance(step.status, Variable):
        [(value,)] = held.shown(Show(step.status, step.location)).rows
        return "" if value in (0, "0") else "NULL" if value is None else str(value)
    return step.status if step.always_fails else transcript.last_code


def _take_down(transcript: Transcript, call: Call, response: Response) -> None:
    transcript.gathered.add(response)
    if response.results:
        transcript.rows_from += [call] * len(response.results)
        transcript.lost_at = None
    if not call.is_implied:
        transcript.last_code = ""
    if not call.is_implied and call.text.upper() != "COMMIT":
        transcript.changed = response.changed
