"""Runs a script's steps on a session, loops included, within one deadline."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import EngineError, LimitError, NotModelledError
from sqlparity._core.scripts import Parameter, Repeat, Statement, Step
from sqlparity._core.sessions import Bind, Limits, ResultSet, Session
from sqlparity._core.types import Value


def run_steps(
    session: Session,
    compiled: Compiled,
    limits: Limits,
    parameters: Sequence[Parameter] = (),
    values: Mapping[str, Value] | None = None,
) -> ResultSet | None:
    """Return the rows of the last statement, if it has any."""
    values, names = values or {}, compiled.bind_names
    binds = [Bind(names.get(p.name, p.name), p.type, values[p.name]) for p in parameters]
    started = time.monotonic()

    def execute(statement: Statement) -> ResultSet | None:
        try:
            # Whole seconds, so that a session need not reset its time-out before every statement.
            spent = int(time.monotonic() - started)
            if spent >= limits.seconds:
                raise LimitError(f"timed out after {limits.seconds:g} s")
            remaining = replace(limits, seconds=limits.seconds - spent) if spent else limits
            return session.execute(statement.text, binds, remaining)
        except (EngineError, NotModelledError) as error:
            # The engine's own position is one in the emitted text, which is no file.
            error.location = statement.location
            raise

    def run(steps: Sequence[Step]) -> ResultSet | None:
        last = None
        for step in steps:
            last = execute(step) if isinstance(step, Statement) else repeat(step)
        return last

    def repeat(loop: Repeat) -> ResultSet | None:
        if loop.condition is None:
            for _ in range(_times(loop, values)):
                run(loop.body)
            return None
        rounds = 0
        while (pending := execute(loop.condition)) and pending.rows:
            if rounds == loop.cap:
                raise LimitError(f"the loop is still going at its max of {loop.cap}", loop.location)
            rounds += 1
            run(loop.body)
        return None

    return run(compiled.steps)


def _times(loop: Repeat, values: Mapping[str, Value]) -> int:
    times = values[loop.times] if isinstance(loop.times, str) else loop.times
    if not isinstance(times, int) or times < 0:
        shown = "NULL" if times is None else repr(times)
        raise LimitError(f"cannot repeat {shown} times", loop.location)
    if times > loop.cap:
        raise LimitError(f"{times} rounds is above the loop's max of {loop.cap}", loop.location)
    return times
