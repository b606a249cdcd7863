"""Running a recorded case, and saying whether its outcome is the recorded one."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum

from sqlparity._conformance.cases.cells import Cell, read_like
from sqlparity._conformance.cases.files import Case
from sqlparity._conformance.comparing import printed_difference, rows_difference, show_rows
from sqlparity._core.errors import (
    CannotRunError,
    EngineError,
    LimitError,
    Location,
    NotModelledError,
    SetAsideError,
    StoredInvalidError,
)
from sqlparity._core.sessions import Limits, ResultSet, ServerInfo, Session
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Evidence
from sqlparity._core.types import Row
from sqlparity._engines.native_registry import NATIVES
from sqlparity._syntax.clients.registry import as_sent

_LIMITS = Limits(seconds=30)


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    NOT_MODELLED = "not_modelled"
    NOT_RUN = "not_run"


@dataclass
class Outcome:
    """What a case's `sql` did, up to its first error. `after` has the table that it asks for."""

    last: ResultSet = field(default_factory=lambda: ResultSet((), []))
    printed: list[str] = field(default_factory=list)
    error: EngineError | None = None
    after: Sequence[Row] = ()


@dataclass(frozen=True)
class Result:
    """There is no `server` if none could be reached, and no `outcome` if `sql` was not seen out."""

    case: Case
    verdict: Verdict
    detail: str = ""
    server: ServerInfo | None = None
    outcome: Outcome | None = None


def replay(case: Case, sessions: Iterable[Session | CannotRunError]) -> Result:
    """Judge a case by the first session that is right, or else by the last.

    There are several, one for each simulated version, where the case does not name its own.
    If the last has no answer, other rows from an older one still count; an error from it may
    only mean that the syntax is newer.
    """
    with_other_rows = None
    for session in sessions:
        if isinstance(session, CannotRunError):
            return Result(case, Verdict.NOT_RUN, str(session))
        result = _judge(case, session)
        if result.verdict is Verdict.RIGHT:
            return result
        if result.verdict is Verdict.WRONG and result.outcome and not result.outcome.error:
            with_other_rows = result
    return result if result.verdict is Verdict.WRONG else with_other_rows or result


def _judge(case: Case, session: Session) -> Result:
    outcome = None
    try:
        outcome = _run(case, session)
        difference = _difference(case, outcome)
        verdict, detail = Verdict.WRONG if difference else Verdict.RIGHT, difference or ""
    except NotModelledError as error:
        verdict, detail = Verdict.NOT_MODELLED, error.message
        if case.entry.get("not_modelled_ok"):
            verdict, detail = Verdict.RIGHT, f"not modelled, which the case allows: {detail}"
    except (CannotRunError, LimitError) as error:
        verdict, detail = Verdict.NOT_RUN, str(error)
    except EngineError as error:
        verdict, detail = Verdict.WRONG, f"a statement other than its sql failed with {error}"
    return Result(case, verdict, detail, session.info, outcome)


def _run(case: Case, session: Session) -> Outcome:
    if session.info.evidence is Evidence.EXECUTED and case.dialect in NATIVES:
        _require_confined(case)
    session.reset()
    for key in ("schema", "data"):
        for piece in as_sent(case.entry.get(key, ""), case.dialect):
            with suppress(SetAsideError, StoredInvalidError):
                session.respond(piece.text, limits=_LIMITS)
    outcome = _run_sql(case, session)
    if after := case.entry.get("after"):
        outcome.after = (session.execute(_reading(after), limits=_LIMITS) or ResultSet((), [])).rows
    return outcome


def _run_sql(case: Case, session: Session) -> Outcome:
    """A client goes on after storing an invalid unit, so that is the outcome only at the end."""
    outcome = Outcome()
    for piece in as_sent(case.entry["sql"], case.dialect):
        try:
            response = session.respond(piece.text, limits=_LIMITS)
        except LimitError:
            raise
        except EngineError as error:
            outcome.error = error
            outcome.printed += error.printed
            if not isinstance(error, StoredInvalidError):
                break
        else:
            outcome.last, outcome.error = response.last or outcome.last, None
            outcome.printed += response.printed
    return outcome


def _reading(after: Mapping[str, Cell]) -> str:
    """A case spells these names as its SQL does."""
    return f"SELECT {', '.join(after['columns'])} FROM {after['table']}"


def _require_confined(case: Case) -> None:
    """What a native topic's script has redirected would here get an answer that is not its own."""
    entry, redirection = case.entry, NATIVES[case.dialect].redirection(lambda note: None)
    scripts = {key: entry.get(key, "") for key in ("schema", "data", "sql")}
    scripts["after"] = _reading(entry["after"]) if "after" in entry else ""
    for key, script in scripts.items():
        for piece in as_sent(script, case.dialect):
            try:
                is_changed = (
                    redirection.applied(SourceText(piece.text, Location(key))) != piece.text
                )
            except CannotRunError as error:
                raise CannotRunError(f"in its {key}, {error.message}") from None
            if is_changed:
                raise CannotRunError(f"its {key} is about databases or users, so it is not sent")


def error_number(code: object) -> str:
    """A case gives SQL Server's number alone."""
    return str(code).removeprefix("Msg ")


def _difference(case: Case, outcome: Outcome) -> str | None:
    entry, error = case.entry, outcome.error
    wanted = error_number(entry.get("error", ""))
    if error and not wanted:
        return f"expected no error, got {error}"
    if wanted and not (error and error_number(error.code) == wanted):
        return f"expected the error {wanted}, got {error or show_rows(outcome.last.rows)}"
    if _expects_a_set(entry) and not (error or outcome.last.columns):
        return "expected an empty set of rows, got no set at all"
    differences = []
    if "expected" in entry and not error:
        differences.append(_rows(entry["expected"], outcome.last.rows, entry.get("ordered", False)))
    if "printed" in entry:
        differences.append(printed_difference(entry["printed"], outcome.printed))
    if after := entry.get("after"):
        table = _rows(after.get("rows", []), outcome.after, ordered=False)
        differences.append(table and f"in {after['table']} afterwards, {table}")
    return "; ".join(filter(None, differences))


def _expects_a_set(entry: Mapping[str, Cell]) -> bool:
    """A record of SQL that gives no set has no `columns`, or else something other to compare."""
    is_about_more = entry.get("columns") == [] or "after" in entry or "printed" in entry
    return entry.get("expected") == [] and not is_about_more


def _rows(recorded: Sequence[Sequence[Cell]], actual: Sequence[Row], ordered: bool) -> str | None:
    return rows_difference(read_like(recorded, actual), actual, ordered)
