"""What each vendor's folder tells the shared code about running that dialect's own scripts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from sqlparity._core.errors import CannotRunError, Location, Note
from sqlparity._core.sessions import Destination
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._core.types import Row, SqlType
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import Token, TokenKind

# A kind, such as PACKAGE BODY, and a name.
Unit = tuple[str, str]


@dataclass(frozen=True)
class StoredColumn:
    """A column as the engine's dictionary has it. A fixture may be read `as_text` for it.

    `reading` is the expression that fetches it, with `{}` for its name.
    """

    name: str
    type: SqlType
    is_identity: bool = False
    is_computed: bool = False
    as_text: bool = False
    reading: str = "{}"
    ignores_case: bool = False


@dataclass(frozen=True)
class Load:
    """Rows for some `columns` of the table `name`, which SQL spells as `table`.

    Without `has_triggers` it is known to have none. `ask` runs a query.
    """

    name: str
    table: str
    columns: Sequence[StoredColumn]
    has_triggers: bool
    ask: Callable[[str], Sequence[Row]]


class Change(NamedTuple):
    """Text to put in the place of the tokens from `first` to `last`, and a remark on that.

    It `loses_work` if nothing in the scratch space stands for what they would have done.
    """

    first: Token
    last: Token
    text: str
    remark: str = ""
    loses_work: bool = False


class Redirection(ABC):
    """Points a script that expects a database or a user of its own at the scratch space.

    This reads tokens, and cannot see into SQL that is built at run time. What holds the boundary
    there is the scratch login's lack of rights.
    """

    target: ClassVar[Target]

    def __init__(self, note: Callable[[Note], None]) -> None:
        self._note = note
        self.lost_work: list[Note] = []

    def applied(self, source: SourceText) -> str:
        """Return what to send, with the same lines. Raise `CannotRunError` if it reaches out."""
        parts, copied = [], 0
        for change in self._changes(list(tokens(source.text, self.target)), source):
            start, end = change.first.start, change.last.end
            lost_lines = source.text.count("\n", start, end) - change.text.count("\n")
            parts += [source.text[copied:start], change.text, "\n" * lost_lines]
            copied = end
            if change.remark:
                self._note(note := Note(change.remark, source.locate(start)))
                self.lost_work += [note] * change.loses_work
        return "".join(parts) + source.text[copied:]

    @abstractmethod
    def _changes(self, code: Sequence[Token], source: SourceText) -> Iterator[Change]:
        """Yield changes that do not overlap, in the order of the text."""


@dataclass(frozen=True)
class NativeFacts:
    """How to read the dictionary, to load rows, and to take errors.

    Of several queries for one thing, the later ask for less, in case the first is not modelled.
    """

    # A query for each table's schema and name, and `Y` if each session has its own rows in it.
    tables: Sequence[str]
    # A query for the rows that `column` reads, of one `{schema}` and `{table}`.
    columns: Sequence[str]
    # The same of all tables, with each row ending in its table's schema and name.
    all_columns: str
    column: Callable[[Row], StoredColumn]
    # A query for the child, the parent and the name of each foreign key in force among `{tables}`.
    references: str
    # Statements that turn the foreign `{key}` of a `{table}` off, and on again if its rows meet it.
    unchecking: tuple[str, str]
    quoted: Callable[[str], str]
    redirection: type[Redirection]
    # Pairs of statements for before and after a load, so that it fires no trigger and may fill an
    # identity column.
    around_load: Callable[[Load], Iterable[tuple[str, str]]]
    # The codes of a `DROP` that finds no such object.
    nothing_to_drop: frozenset[str]
    # The errors of procedural code that other rows would avoid. In a port of ours they are faults.
    of_programs: frozenset[str]
    # The errors of code that is misspelt or wrongly named, whatever the rows.
    mistakes: frozenset[str]
    # A query for each sequence's schema and name, one that draws from a `{sequence}`, and the
    # statement after which it gives that `{number}` again.
    sequences: str
    drawing: str
    restarting: str
    # A query for the number that the identity column of a `{table}` gives next.
    next_identity: str = ""
    # Whether spaces at the end of a text never count in a comparison.
    ignores_trailing_spaces: bool = False
    # Whether `''` is NULL.
    lacks_empty_text: bool = False
    # Gives the database a default `{collation}`.
    collating: str = ""
    # Takes a simulator to the script's own database, from wherever a `USE` has left it.
    coming_back: str = ""
    # Gives a row, unless a script has told the session to run nothing more.
    sign_of_life: str = ""
    # Lifts any limit that a script has put on the rows of a query.
    unlimiting: str = ""
    # Spells rows as statements, where a simulator's bulk load is no ordinary `INSERT`.
    inserts: Callable[[Destination, Sequence[Row]], Iterable[str]] | None = None
    folds_to_upper: bool = False
    # Where a unit that does not compile is stored: those that a statement makes, or compiles again.
    units_made: Callable[[str], Sequence[Unit]] = lambda text: ()
    units_compiled: Callable[[str], Sequence[Unit]] = lambda text: ()


def passed_over(
    first: Token, last: Token, what: str, stand_in: str, loses_work: bool = True
) -> Change:
    """Leave out a statement that is about the server, and not about the script's own objects."""
    remark = f"{what} is not sent to a real server, where all runs in a scratch space"
    return Change(first, last, stand_in, remark, loses_work)


def reaching_out(what: str, place: Location) -> CannotRunError:
    return CannotRunError(f"{what} reaches outside the scratch space, so it is not sent", place)


def phrase(code: Iterable[Token]) -> str:
    """Spell tokens for a pattern: keywords in upper case, and what is in quotes as `?`."""
    return " ".join(token.word or "?" for token in code)


def string_content(token: Token) -> str:
    """Return what a string says, and nothing for any other token."""
    if token.kind is not TokenKind.STRING:
        return ""
    prefix, _, content = token.text[:-1].partition("'")
    return content[1:-1] if "q" in prefix.lower() else content.replace("''", "'")


def as_string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
