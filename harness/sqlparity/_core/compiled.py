"""What the compiler hands over. All of it is plain data, so it can be cached."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlparity._core.errors import EngineError, Location, Note
from sqlparity._core.scripts import Step
from sqlparity._core.targets import Target

# The subject of a step that every part of a schema needs.
ALWAYS = ""


@dataclass(frozen=True)
class Assumption:
    """Something that must be true of the data for the emitted SQL to be exact.

    `name` is short, such as `empty string`; `text` is a sentence. The rest says where to look for
    a breach: in `columns` (table, column) and `parameters`, in a constant of the source
    (`broken_by_source`), or in values that the query computes (`computed`). `source_error` is a
    pattern for PostgreSQL's errors, as `SQLSTATE: message`, that the target may not raise.
    `source_columns` and `source_parameters` are where the values that it is about come from.
    """

    name: str
    text: str
    location: Location
    columns: frozenset[tuple[str, str]] = frozenset()
    parameters: frozenset[str] = frozenset()
    broken_by_source: bool = False
    computed: bool = False
    source_error: str | None = None
    remedy: str = ""
    source_columns: frozenset[tuple[str, str]] = frozenset()
    source_parameters: frozenset[str] = frozenset()

    def is_broken_by(self, error: EngineError) -> bool:
        """Say whether an error of the source shows a breach."""
        return bool(self.source_error and re.match(self.source_error, error.coded_message))


@dataclass(frozen=True)
class OrderCheck:
    """PostgreSQL scripts that test the assumption about evaluation order.

    A lone script breaks it by raising its `source_error`, and several by having one outcome.
    """

    assumption: Assumption
    scripts: tuple[tuple[Step, ...], ...]


@dataclass(frozen=True)
class FiredRule:
    """A rewrite that changed something, and why the target needs it."""

    name: str
    why: str
    location: Location | None = None


@dataclass(frozen=True)
class Compiled:
    """A script for one target.

    `steps` is what a session runs, and `text` the same as one file to read or commit.
    `bind_names` gives the name under which each parameter is bound, where that differs.
    `left_out` are the columns and constraints that the target's tables go without, and why.
    A schema that can be made in parts has `subjects`: for each step, the table or view that it
    helps to make, or else `ALWAYS`.
    """

    target: Target
    steps: tuple[Step, ...]
    text: str
    bind_names: Mapping[str, str] = field(default_factory=dict)
    assumptions: tuple[Assumption, ...] = ()
    rules: tuple[FiredRule, ...] = ()
    left_out: tuple[Note, ...] = ()
    subjects: tuple[str, ...] = ()

    @property
    def file_text(self) -> str:
        return self.text.rstrip("\n") + "\n"
