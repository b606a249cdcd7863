"""How a target's names, clauses and scripts are written."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

from sqlglot import exp
from sqlglot.generator import Generator

from sqlparity._compiler.catalog import TableDef
from sqlparity._compiler.identifiers import Names, parts_of

# A name that no target needs to quote, unless it reserves it.
ORDINARY_NAME = re.compile(r"[a-z][a-z0-9_]*")


class StatementKind(Enum):
    """What a script must know of a statement in order to end it."""

    PLAIN = auto()
    VIEW = auto()
    # It creates a table that the script has created before.
    RECREATION = auto()
    # Procedural code, which has semicolons inside it.
    BLOCK = auto()
    # Its semicolon is a part of it.
    CLOSED = auto()
    # Comments with no statement under them.
    REMARK = auto()


class Printer(Protocol):
    """What a target's `Spelling.clauses` may ask of the printer."""

    generator: Generator

    def enclosed(self, node: exp.Expr) -> exp.Expr:
        """Put a prepared value in parentheses."""

    def stand_in(self, usual: str, wanted: str) -> str:
        """Return what is laid out as wide as `usual`, and comes out as `wanted`."""


@dataclass(frozen=True)
class Client:
    """The vendor's program that loads scripts, if it acts on more than their statements.

    A script starts with `settings` and ends with `ending`. `hazard` finds the places in a string or
    a name where the client would see a variable or a command, or would change a character.
    `comments` makes a stretch of space and comments harmless.
    """

    settings: str
    hazard: re.Pattern[str]
    comments: Callable[[str], str]
    # A string with a hazard becomes a sum, by `joint`, of strings and `character`s (a template for
    # a code point). A sum of more than `longest_sum` bytes must start with one that is `widened`.
    joint: str
    character: str
    longest_sum: int
    widened: str
    ending: str = ""
    has_short_lines: bool = False


@dataclass(frozen=True)
class Spelling:
    """How a target's names, clauses and scripts are written."""

    # Quotes a name if need be.
    name: Callable[[str], str]
    reserved: frozenset[str]
    # For a temporary table, if its name must say that it is one.
    temporary_name: Callable[[str], str] | None = None
    # Otherwise tables and columns have their stored names, which differ by more than case.
    keeps_source_names: bool = True
    bind_sign: str = ":"
    accepts_bind_name: Callable[[str], bool] = lambda name: True

    says_with_recursive: bool = True
    says_as_before_table_alias: bool = True
    merge_needs_semicolon: bool = False
    # A template for the name of a sequence.
    next_value: str = "nextval('{}')"
    create_or_replace: str = "CREATE OR REPLACE"
    # By exact class, what to print in place of a node that sqlglot would get wrong.
    clauses: Mapping[type[exp.Expr], Callable[[Any, Printer], exp.Expr]] = field(
        default_factory=dict
    )

    # For the kinds of statement that a script does not end with a semicolon alone.
    terminators: Mapping[StatementKind, str] = field(default_factory=dict)
    client: Client | None = None

    def table(self, table: TableDef) -> str:
        """Spell the name of a table."""
        name = table.name if self.keeps_source_names else table.stored
        return (self.temporary_name if table.temporary and self.temporary_name else self.qualified)(
            name
        )

    def qualified(self, name: str) -> str:
        """Spell a name, with its schema if it has one."""
        return ".".join(map(self.name, parts_of(name)))

    def columns(self, table: TableDef, names: Iterable[str]) -> list[str]:
        """Spell the names of some of a table's columns."""
        return [self.name(n if self.keeps_source_names else table.stored_columns[n]) for n in names]

    def bind_names(self, parameters: Iterable[str]) -> dict[str, str]:
        """Rename the parameters that the target does not accept."""
        names = list(parameters)
        taken = Names(names)
        # A positional one is bound by name too, since a port may repeat and reorder its uses.
        unfit = (n for n in names if not self.accepts_bind_name(n) or n.isdigit())
        return {} if self.keeps_source_names else {n: taken.fresh(f"p_{n}") for n in unfit}

    def terminated(self, text: str, kind: StatementKind, semicolon: str = ";") -> str:
        """End a statement as a script needs."""
        if kind in (StatementKind.CLOSED, StatementKind.REMARK):
            return text
        template = self.terminators.get(kind, "{text}{semicolon}")
        return template.format(text=text, semicolon=semicolon)
