"""Running what a client sends: a batch, in a frame of its own."""

from collections.abc import Sequence
from contextlib import suppress

from sqlparity._core.errors import CannotRunError, LimitError, NotModelledError, keeping_printed
from sqlparity._core.sessions import Bind, Limits, Response
from sqlparity._core.stack import deep_stack
from sqlparity._simulator.common.steps import Deadline
from sqlparity._simulator.tsql.procedural.steps.connections import Connection, Output
from sqlparity._simulator.tsql.procedural.steps.failures import RaisedError
from sqlparity._simulator.tsql.procedural.steps.frames import Frame, FrameFacts, Running
from sqlparity._simulator.tsql.procedural.steps.requests import Code, Surroundings, sent_variables

_UNCOMMITTABLE = (
    "Uncommittable transaction is detected at the end of the batch. The transaction is rolled back."
)


class BatchRunner(Connection):
    def respond(self, text: str, binds: Sequence[Bind], limits: Limits | None) -> Response:
        """Run a batch as far as a server would, and then raise its first error."""
        output = self.output = Output()
        with keeping_printed(output.printed):
            self._run_batch(text, binds, limits)
            return _response(output)

    def _run_batch(self, text: str, binds: Sequence[Bind], limits: Limits | None) -> None:
        frame = Frame(self, Deadline(limits or Limits()))
        frame.binds = {bind.name: bind for bind in binds}
        variables = sent_variables(text, [(bind.name, bind.type) for bind in binds])
        if not variables:
            # To `SCOPE_IDENTITY`, all batches that have no parameters are one scope.
            frame.facts = self.state(FrameFacts)
        try:
            with deep_stack(), frame.endings:
                frame.run(Code(text, Surroundings(variables)))
            if self.doubt and not self.is_doomed:
                raise NotModelledError(self.doubt)
        except (LimitError, CannotRunError):
            with suppress(CannotRunError):
                self.roll_back()
            raise
        if self.is_doomed:
            self.roll_back()
            self.output.errors.append(RaisedError(3998, _UNCOMMITTABLE))

    def answer(self, call: str) -> str | None:
        before, self.is_answering = self.is_answering, True
        try:
            return super().answer(call)
        finally:
            self.is_answering = before

    def _answer(self, call: str) -> str | None:
        # Cursors, functions and triggers take long to import, and most runs call none.
        from sqlparity._simulator.tsql.procedural import answers

        # No batch is running while rows are loaded.
        return answers.answer(call, self.state(Running).frame or Frame(self, Deadline(Limits())))


def _response(output: Output) -> Response:
    if output.errors:
        first, *later = output.errors
        first.later = tuple(later)
        if isinstance(first, RaisedError) and first.routine and first.line:
            first.raised_in = first.routine, first.line
        raise first
    if output.set_aside:
        raise output.set_aside
    return Response(tuple(output.results), output.changed, tuple(output.printed))
