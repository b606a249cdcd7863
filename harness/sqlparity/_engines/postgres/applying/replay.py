"""Applies a schema's files, as both a migration tool and psql would accept them.

Each file is one transaction, as a tool makes it. A statement that PostgreSQL will not run in that
transaction is run by itself, as psql would.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from sqlparity._core.applied import Command, Migrations
from sqlparity._core.errors import (
    EngineError,
    InvalidRowsError,
    InvalidSqlError,
    LimitError,
    Location,
    Note,
)
from sqlparity._core.sessions import Limits
from sqlparity._core.source_text import SourceText
from sqlparity._engines.postgres.applying import surroundings
from sqlparity._engines.postgres.applying.gaps import Gaps
from sqlparity._engines.postgres.applying.wording import Wording
from sqlparity._engines.postgres.errors import RejectedError
from sqlparity._engines.postgres.wire import PostgresWire
from sqlparity._syntax.postgres.dumps import is_plain_insert
from sqlparity._syntax.postgres.locales import departures

_LIMITS = Limits(seconds=120)
# No transaction allowed, a new label of an enum, pending triggers, a COMMIT in a block, no
# room for one more lock.
_NEEDS_TO_BE_ALONE = ("25001", "55P04", "55006", "2D000", "53200")
# A table, a column, a function or a schema that is not there.
_NO_SUCH_OBJECT = ("42P01", "42703", "42883", "3F000")
_BROKEN_CONSTRAINT = "23"
_BOUNDARIES = "BEGIN|START TRANSACTION|COMMIT|END"
_ONLY_ROWS = re.compile(r"(?:INSERT|COPY|UPDATE|DELETE)\b", re.IGNORECASE)
_NEW_LABEL = re.compile(r"\bADD\s+VALUE\b", re.IGNORECASE)
_MOST_BRIDGES = 20
_INSERTS_SENT_AT_ONCE = 500
# A command may end in a comment.
_BETWEEN = "\n;"


class Replay:
    """`after` is called with each statement that may have defined something."""

    def __init__(
        self,
        wire: PostgresWire,
        version: int,
        run_privileged: Callable[[str], object],
        after: Callable[[Command], None] = lambda _: None,
    ) -> None:
        self._wire = wire
        self._after = after
        self._run_privileged = run_privileged
        self.gaps = Gaps(version, self._attempt, self._privileged)
        self.searched: dict[str, Location] = {}
        self.passed_over: list[tuple[str, Location]] = []
        self.departures: list[Note] = []

    def apply(self, migrations: Migrations) -> None:
        """Run every file, or raise `InvalidSqlError` with PostgreSQL's message."""
        for commands in filter(None, migrations):
            self._wire.rows(f"SET search_path = {surroundings.search_path(self.searched)}")
            self._wire.rows("BEGIN")
            self.searched |= surroundings.searched_schemas((commands,))
            for batch in _batches((*commands, Command("COMMIT", commands[-1].location))):
                try:
                    self._apply(replace(batch[0], text=_BETWEEN.join(each.text for each in batch)))
                except EngineError as error:
                    raise self._failure(_culprit(batch, error), error) from None
            # What one file sets, such as a dump's empty search path, is not the next one's.
            self._wire.rows("COMMIT")
            self._wire.pin_settings()

    def _apply(self, command: Command) -> None:
        # A dump's rows may be too many to read word by word.
        if _ONLY_ROWS.match(command.text):
            self._attempt(command.text, command.data)
            return
        statement = Wording(command.text)
        if statement.starts(f"DO|{surroundings.OUTSIDE}"):
            [(knows_unicode,)] = self._wire.rows("SELECT upper('é') <> 'é'")
            self.departures += departures(command.text, command.location, bool(knows_unicode))
        if statement.starts("SAVEPOINT|RELEASE|ROLLBACK(?: WORK| TRANSACTION)? TO|SET TRANSACTION"):
            self._wire.rows(command.text)
        elif statement.starts(_BOUNDARIES):
            self._wire.run("COMMIT; BEGIN", (), _LIMITS)
        elif statement.starts("ROLLBACK|ABORT"):
            self._wire.rows("ROLLBACK; BEGIN")
        elif statement.starts(surroundings.OUTSIDE):
            self._pass_over(statement, command)
        elif statement.starts(f"{surroundings.PRIVILEGES}|{surroundings.OWNERSHIP}"):
            self._only_check(statement, command)
        else:
            self._bridging(surroundings.as_owner(statement), command.location)
            self._after(command)

    def _only_check(self, statement: Wording, command: Command) -> None:
        """Rights are not kept, but the objects that they are for must exist."""
        try:
            self._attempt(f"{surroundings.as_owner(statement)}\n; ROLLBACK TO SAVEPOINT sqlparity")
        except RejectedError as error:
            is_mistake = error.code in (*_NO_SUCH_OBJECT, "42601")
            if is_mistake and self.gaps.bridged(statement, error, command.location) is None:
                raise
        self._pass_over(statement, command)

    def _pass_over(self, statement: Wording, command: Command) -> None:
        kind = " ".join(statement.words.split()[: 1 if statement.starts("GRANT|REVOKE") else 2])
        is_ownership = statement.starts(surroundings.OWNERSHIP)
        self.passed_over.append(("OWNER TO" if is_ownership else kind, command.location))

    def _bridging(self, text: str, place: Location) -> None:
        for _ in range(_MOST_BRIDGES):
            try:
                return self._attempt(text)
            except RejectedError as error:
                if (instead := self.gaps.bridged(Wording(text), error, place)) is None:
                    error.location = _place_of(error, text, place)
                    raise
                if not (text := instead):
                    return None
        return self._attempt(text)

    def _attempt(self, text: str, data: str | None = None) -> None:
        """Run a statement so that its failure undoes nothing else."""
        wire = self._wire
        wire.rows("SAVEPOINT sqlparity")
        try:
            self._run(text, data)
        except RejectedError as error:
            wire.rows("ROLLBACK TO SAVEPOINT sqlparity; RELEASE sqlparity")
            if error.code not in _NEEDS_TO_BE_ALONE:
                raise
        else:
            wire.rows("RELEASE sqlparity")
            return
        wire.run("COMMIT", (), _LIMITS)
        try:
            self._run(text, data)
        finally:
            wire.rows("BEGIN")

    def _run(self, text: str, data: str | None) -> None:
        if data is None:
            self._wire.run(text, (), _LIMITS)
        else:
            self._wire.copy_text(text, data, _LIMITS)

    def _privileged(self, sql: str) -> None:
        # Another connection sees only what is committed.
        self._wire.rows("COMMIT; BEGIN")
        self._run_privileged(sql)

    def _failure(self, command: Command, error: EngineError) -> Exception:
        if isinstance(error, LimitError):
            return LimitError(error.message, command.location)
        place, detail = error.location or command.location, ""
        if isinstance(error, RejectedError):
            place = error.location or _place_of(error, command.text, command.location)
            detail = f" ({error.detail})" if error.detail else ""
        message = f"PostgreSQL rejects this: {error.message}{detail}{self.gaps.advice(error)}"
        is_of_rows = is_plain_insert(command.text) or error.code.startswith(_BROKEN_CONSTRAINT)
        return (InvalidRowsError if is_of_rows else InvalidSqlError)(message, place)


def _batches(commands: Sequence[Command]) -> Iterator[Sequence[Command]]:
    """Group a file's plain inserts, which would take longer to send singly than to run."""
    has_new_label = False
    for is_plain, group in groupby(commands, lambda each: is_plain_insert(each.text)):
        run = list(group)
        # A batch that met a new label would be sent again, and draw its keys a second time.
        size = _INSERTS_SENT_AT_ONCE if is_plain and not has_new_label else 1
        yield from (run[start : start + size] for start in range(0, len(run), size))
        has_new_label |= not is_plain and any(_NEW_LABEL.search(each.text) for each in run)


def _culprit(batch: Sequence[Command], error: EngineError) -> Command:
    """Return the command that failed, and make the error's position one within it."""
    if len(batch) == 1 or not isinstance(error, RejectedError):
        return batch[0]
    if not error.position:
        return batch[min(error.completed, len(batch) - 1)]
    for command in batch[:-1]:
        if error.position <= (length := len(command.text) + len(_BETWEEN)):
            return command
        error.position -= length
    return batch[-1]


def _place_of(error: RejectedError, text: str, start: Location) -> Location:
    """Return where in its file a statement failed: at a word, a line of data or of a block."""
    source = SourceText(text, start)
    if error.position:
        return source.locate(min(error.position, len(text)) - 1)
    if copied := re.search(r"^COPY .*?, line (\d+)", error.context, re.MULTILINE):
        return Location(start.path, source.locate(len(text)).line + int(copied[1]))
    in_block = re.search(r"inline_code_block line (\d+) .*\Z", error.context)
    if in_block and (body := next(Wording(text).find("^DO [^']*(?P<it>'')"), None)):
        return Location(start.path, source.locate(body[0].start).line + int(in_block[1]) - 1)
    return start
