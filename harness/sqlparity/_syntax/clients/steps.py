"""What a client makes of a script."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar

from sqlparity._core.errors import Location, Note
from sqlparity._core.scripts import Statement


class OnError(Enum):
    """What a script has told its client to do after an error."""

    UNSAID = auto()
    STOP = auto()
    UNDO_AND_STOP = auto()
    GO_ON = auto()


@dataclass(frozen=True)
class Variable:
    """A bind variable that the client holds between calls, with its type as SQL spells it."""

    name: str
    type: str


@dataclass(frozen=True)
class Call(Statement):
    """A batch, a statement or a block, which the client sends at once, so many `times`.

    One that `is_echo` repeats the call before it, most likely by mistake. One that `is_implied` is
    the client's own, such as its commit on leaving. A call is given the values of the client's
    `variables`, and if it `sets_them` its last set of rows has their new values.
    """

    times: int = 1
    on_error: OnError = OnError.UNSAID
    is_echo: bool = False
    is_implied: bool = False
    variables: tuple[Variable, ...] = ()
    sets_them: bool = False


@dataclass(frozen=True)
class Show:
    """Has the client show a variable, which is then a set of rows."""

    variable: Variable
    location: Location


@dataclass(frozen=True)
class Exit:
    """Leaves the client with a `status` that is not plainly success.

    That is a word or a number that means failure, `LAST_CODE`, or a variable that holds one.
    """

    LAST_CODE: ClassVar[str] = "SQL.SQLCODE"

    status: str | Variable
    location: Location

    @property
    def always_fails(self) -> bool:
        return isinstance(self.status, str) and self.status != self.LAST_CODE


ClientStep = Call | Show | Exit


@dataclass(frozen=True)
class ClientScript:
    """One or more files with their includes in place. `notes` say how they were read.

    `unsent` are the stretches of comments that no call holds.
    """

    steps: tuple[ClientStep, ...] = ()
    notes: tuple[Note, ...] = ()
    unsent: tuple[Statement, ...] = field(default=(), compare=False, repr=False)

    @property
    def calls(self) -> list[Call]:
        return [step for step in self.steps if isinstance(step, Call)]
