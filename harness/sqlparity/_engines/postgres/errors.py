"""What PostgreSQL says when a statement fails."""

from psycopg.pq import DiagnosticField
from psycopg.pq.abc import PGresult

from sqlparity._core.errors import ConnectionLostError, EngineError


class RejectedError(EngineError):
    """With all that the server says. `position` counts the statement's characters from 1.

    One that `is_raised` comes from a RAISE of PL/pgSQL. Of several statements that were sent
    at once, some may have `completed`.
    """

    position = completed = 0
    is_raised = False
    context = table = column = constraint = ""


def server_error(result: PGresult, completed: int = 0) -> EngineError | ConnectionLostError:
    def field(name: DiagnosticField) -> str:
        return (result.error_field(name) or b"").decode(errors="replace")

    message = field(DiagnosticField.MESSAGE_PRIMARY) or result.get_error_message()
    code = field(DiagnosticField.SQLSTATE)
    if not code or field(DiagnosticField.SEVERITY_NONLOCALIZED) in ("FATAL", "PANIC"):
        return lost(message)
    error = RejectedError(message, code=code)
    error.completed = completed
    error.position = int(field(DiagnosticField.STATEMENT_POSITION) or 0)
    error.detail, error.context = map(
        field, (DiagnosticField.MESSAGE_DETAIL, DiagnosticField.CONTEXT)
    )
    error.table = field(DiagnosticField.TABLE_NAME)
    error.column = field(DiagnosticField.COLUMN_NAME)
    error.constraint = field(DiagnosticField.CONSTRAINT_NAME)
    error.is_raised = field(DiagnosticField.SOURCE_FUNCTION) == "exec_stmt_raise"
    return error


def lost(reason: str) -> ConnectionLostError:
    return ConnectionLostError(f"lost the connection to PostgreSQL: {reason}")
