"""Runs one port of a query on a case's rows, and takes down its outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import CannotRunError, DataError, EngineError
from sqlparity._core.scripts import statements_of
from sqlparity._core.sessions import Limits, Session
from sqlparity._core.tables import Table
from sqlparity._core.types import Row, Value
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.compiling import routines
from sqlparity._runner.compiling.parts import ReachedRelations
from sqlparity._runner.compiling.programs import Program
from sqlparity._runner.judging.blame import telling_data_errors, telling_faults
from sqlparity._runner.judging.outcomes import Outcome
from sqlparity._runner.judging.tables import TableWatch
from sqlparity._runner.judging.variation import draws_while_loading
from sqlparity._runner.steps import respond_to_steps
from sqlparity._runner.workers.datasets import Dataset
from sqlparity._runner.workers.workspace import LoadedSession, Workspace
from sqlparity._syntax.lexer import first_word


@dataclass(frozen=True)
class QueryRunner:
    """A query with its rows and parameters."""

    workspace: Workspace
    query: Program
    dataset: Dataset
    params: Mapping[str, Value]
    limits: Limits

    def run(
        self,
        loaded: LoadedSession,
        port: Compiled,
        writes: bool,
        tables: Sequence[Table] = (),
        is_routine: bool = False,
        reach: ReachedRelations | None = None,
    ) -> Outcome:
        """Run a port, reading `tables` before and after. If it `writes`, the rows are put back."""
        check_nothing_is_undone_too_late(port)
        holding = loaded.holding(self.dataset, self.limits, writes, reach)
        with telling_faults(port.target), holding as session:
            if is_routine:
                port = routines.install(session, port, self.limits)
            known = self._rows_before(loaded) if tables else {}
            watch = TableWatch(session, self.dataset.schema, tables, self.limits, known)
            outcome = self._respond(session, port, is_routine)
            if outcome.error:
                # As the application would.
                session.roll_back()
            outcome = replace(outcome, tables=watch.contents(port) if tables else {})
            left_open = writes and session.roll_back()
        if self.query.outline.shape and not (outcome.results or outcome.error):
            location = port.steps[-1].location if port.steps else None
            raise EngineError("the last statement returned no result", location)
        return replace(outcome, left_open=left_open)

    def _respond(self, session: Session, port: Compiled, is_routine: bool) -> Outcome:
        parameters, limits = self.query.script.parameters, replace(self.limits, may_spool=True)
        try:
            # Only here, since rows that could not be loaded are no outcome of the query.
            with telling_data_errors(port.target):
                response = respond_to_steps(session, port, limits, parameters, self.params)
        except DataError as error:
            return Outcome(error=error)
        if is_routine:
            # A driver's count for it is that of whichever statement came last in it.
            response = replace(response, changed=None)
        return Outcome.of(response, self.query.outline.outcome)

    def _rows_before(self, loaded: LoadedSession) -> dict[str, Sequence[Row]]:
        """Return what is known to be in the tables at the start, which a case's queries share."""
        if draws_while_loading(self.dataset):
            return {}
        by_session: dict[LoadedSession, dict[str, Sequence[Row]]]
        by_session = self.workspace.latest_contents.get(self.dataset, dict)
        return by_session.setdefault(loaded, {})


def check_nothing_is_undone_too_late(port: Compiled) -> None:
    if SERVERS[port.target].begins_transactions:
        return
    for statement in statements_of(port.steps):
        if first_word(statement.text, port.target) == "ROLLBACK":
            reason = "each call is committed as it ends, so this ROLLBACK would undo nothing"
            raise CannotRunError(f"{reason}; put the transaction in one block", statement.location)
