"""What a target must be told for its tables to go from one set of rows to another."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlparity._core.ordering import reachable

# The text of a statement before and after a number.
Frame = tuple[str, str]


@dataclass(frozen=True)
class Restart:
    """A sequence, the `columns` (table, column) that draw on it, and how to move it."""

    sequence: str
    start: int
    step: int
    lowest: int
    highest: int
    columns: tuple[tuple[str, str], ...]
    statements: tuple[Frame, ...]

    def past(self, position: int, key: int) -> int:
        """Return where the sequence must stand, in place of `position`, to be clear of a key."""
        further = max if self.step > 0 else min
        return max(self.lowest, min(further(position, key + self.step), self.highest))

    def to(self, position: int) -> list[str]:
        """Return the statements after which `position` is the next number."""
        return [f"{before}{position}{after}" for before, after in self.statements]


@dataclass(frozen=True)
class Pause:
    """How to do without a foreign key of `table` for a while, or without a trigger or a rule.

    Only a foreign key has a `parent`. One that `cascades` lets a write there change `table`.
    """

    table: str
    parent: str | None
    stop: tuple[str, ...]
    resume: tuple[str, ...]
    cascades: bool = False


@dataclass(frozen=True)
class Upkeep:
    """One schema on one target. `tables` and `views` are spelt as the target has them.

    `options` are those that a script may SET, each with the statement, if any, that sets it back.
    `owners` pairs each name that the schema takes, as it is spelt, with its table or view.

    A target that runs the source's own triggers and functions is asked, since no text shows what
    they do. `pauses_query` gives the table, parent, stop and resume of each pause. `survey_query`
    gives a kind, a name and a mark that moves with any change, for each `sequence` and for the
    `schema` as a whole. `marks` has such a query for each `table`. `empty_query` names tables that
    are sure to be empty. `positions_query` gives each sequence and its next number.
    A query may be several statements. `refreshes` bring its materialized views up to date.
    `settings_query` gives the statements that bring the session's settings back to what they are.
    """

    tables: Mapping[str, str]
    restarts: tuple[Restart, ...] = ()
    pauses: tuple[Pause, ...] = ()
    views: tuple[str, ...] = ()
    owners: tuple[tuple[str, str], ...] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    select_into_creates: bool = True
    pauses_query: str = ""
    survey_query: str = ""
    marks: Mapping[str, str] = field(default_factory=dict)
    empty_query: str = ""
    positions_query: str = ""
    settings_query: str = ""
    refreshes: tuple[str, ...] = ()

    def keys_to(self, parents: Iterable[str]) -> list[Pause]:
        """List the foreign keys that refer to some tables."""
        return [key for parent in parents for key in self._by_parent.get(parent, ())]

    def restarts_of(self, table: str) -> Iterable[Restart]:
        """List the sequences on which a table's columns draw."""
        return self._by_table.get(table, ())

    def with_cascades(self, tables: Iterable[str]) -> set[str]:
        """Name some tables, and those that their foreign keys can carry a write on to."""
        return reachable(tables, lambda t: (k.table for k in self.keys_to([t]) if k.cascades))

    def only(self, relations: Collection[str]) -> "Upkeep":
        """Return the upkeep of a part of the schema, which has the parents of its tables."""
        restarts = (r for r in self.restarts if all(t in relations for t, _ in r.columns))
        return replace(
            self,
            tables={name: spelt for name, spelt in self.tables.items() if name in relations},
            restarts=tuple(restarts),
            pauses=tuple(each for each in self.pauses if each.table in relations),
        )

    @cached_property
    def _by_parent(self) -> Mapping[str | None, list[Pause]]:
        found = defaultdict(list)
        for each in self.pauses:
            found[each.parent].append(each)
        return found

    @cached_property
    def _by_table(self) -> Mapping[str, list[Restart]]:
        found = defaultdict(list)
        for each in self.restarts:
            for table in {table for table, _ in each.columns}:
                found[table].append(each)
        return found
