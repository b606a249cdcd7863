"""The lines of `sqlparity check`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import Location, RefusalError, SqlParityError
from sqlparity._core.results import ExitStatus
from sqlparity._core.targets import Target


class Severity(StrEnum):
    """The word that follows the place, as compilers print it."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    """One line of `sqlparity check`, and the exit status that it calls for."""

    location: Location
    severity: Severity
    message: str
    target: Target | None = None
    status: ExitStatus = ExitStatus.PASSED
    is_refusal: bool = False

    def __str__(self) -> str:
        place = replace(
            self.location, line=self.location.line or 1, column=self.location.column or 1
        )
        target = f"[{self.target}] " if self.target else ""
        return f"{place}: {self.severity}: {target}{' '.join(self.message.splitlines())}"


def finding_of(error: SqlParityError, at: Location | Path, target: Target | None = None) -> Finding:
    """Describe an error. What could not be checked is neither a failure nor a pass."""
    location, status = error.location or Location.of(at), ExitStatus.of(error)
    message = str(error).removeprefix(f"{error.location}: ")
    if status is ExitStatus.NOT_RUN:
        return Finding(location, Severity.WARNING, f"not checked: {message}", target, status)
    is_refusal = isinstance(error, RefusalError)
    return Finding(location, Severity.ERROR, message, target, status, is_refusal)


def assumed(assumptions: Iterable[Assumption], target: Target) -> Iterator[Finding]:
    for assumption in assumptions:
        message = f'assumption "{assumption.name}": {assumption.text}'
        severity = Severity.WARNING if assumption.broken_by_source else Severity.NOTE
        yield Finding(assumption.location, severity, message, target)
