"""The source's side of a proof: what it did, and what its text and rows show."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlparity._core.errors import EngineError
from sqlparity._core.sessions import ResultSet
from sqlparity._core.tables import Table
from sqlparity._core.targets import Evidence
from sqlparity._core.types import Row, Value
from sqlparity._engines.native import NativeFacts, phrase
from sqlparity._engines.native_registry import NATIVES
from sqlparity._runner.native.databases import NativeOutcome
from sqlparity._runner.native.ordering import Order, order_of
from sqlparity._runner.native.reach import Code, Reached
from sqlparity._runner.native.tables import StoredTable
from sqlparity._runner.native.trials import NativeTrial
from sqlparity._runner.ports.matching import bare_name
from sqlparity._suite.names import loosely
from sqlparity._syntax.tokens import TokenKind, words

WRITES = words("INSERT UPDATE DELETE MERGE")
# These keep one of the values that compare equal, and nothing says which.
_MERGING = re.compile(
    r"\bGROUP BY(?: (?P<keys>(?:\S+ [.,] )*\S+)(?= [);]| HAVING | ORDER |$))?"
    r"|\b(?:SELECT DISTINCT|UNION (?!ALL)|INTERSECT|EXCEPT|(?:MIN|MAX) \( (?P<of>.*?) \))"
)
# With these, what a source keeps though it raises is meant to be kept.
_KEEPING = words("CATCH COMMIT")
_SETTING_CASE = words("UPPER LOWER")
_TRIMMING = words("RTRIM TRIM")


@dataclass(frozen=True, eq=False)
class Original:
    """A native query that has run."""

    trial: NativeTrial
    outcome: NativeOutcome

    @property
    def results(self) -> Sequence[ResultSet]:
        return self.outcome.transcript.gathered.results

    @property
    def error(self) -> EngineError | None:
        return self.outcome.transcript.error

    @property
    def description(self) -> str:
        server = self.trial.server
        by = f" by {server.product}" if server.evidence is Evidence.EXECUTED else ""
        return f"the source on {server.target} ({server.evidence}{by})"

    @property
    def means_to_keep_changes(self) -> bool:
        """Whether it commits or handles errors, as to log one, before it raises."""
        return not _KEEPING.isdisjoint(self.reached.words)

    @cached_property
    def reached(self) -> Reached:
        return self.outcome.reach.of(self.trial.script.calls)

    @cached_property
    def changed_tables(self) -> list[str]:
        """A temporary table is a means of the query, and no part of its outcome."""
        own = (each for each in self.outcome.after.tables if isinstance(each, StoredTable))
        temporary = {each.name for each in own if each.is_temporary}
        return [name for name in self.outcome.changed_tables if name not in temporary]

    @cached_property
    def defined_tables(self) -> list[str]:
        """Name those that it has made, or whose columns it has altered."""
        before = {each.name: each.columns for each in self.outcome.before.tables}
        after = (each for each in self.outcome.after.tables if each.columns)
        return [each.name for each in after if each.columns != before.get(each.name)]

    @property
    def is_one_write(self) -> bool:
        """Whether it is a lone statement, whose count of rows then means what a port's does."""
        calls = [call for call in self.trial.script.calls if not call.is_implied]
        found = [token.word for call in calls for token in self.outcome.reach.code_of(call.text)]
        is_lone = found[0] == "MERGE" or sum(word in WRITES for word in found) == 1
        return found[0] in WRITES and is_lone and "TRIGGER" not in self.reached.words

    def second_rows(self, part: str | int) -> Sequence[Row]:
        """Run it again, and return a table by its name or a set of rows by its index."""
        again = self.trial.memo.get("again", lambda: self.trial.outcome(with_tables=True))
        if isinstance(part, int):
            return [
                row for each in again.transcript.gathered.results[part:][:1] for row in each.rows
            ]
        return again.after.rows_of(Table(part, ())) if part in again.after.read else []

    def order_of(self, index: int) -> Order:
        calls, result = self.outcome.transcript.rows_from, self.results[index]
        later = sum(
            call is calls[index] and len(other.columns) == len(result.columns)
            for call, other in zip(calls[index + 1 :], self.results[index + 1 :], strict=True)
        )
        names = self.trial.names_of(result)
        return order_of(calls[index], self.outcome.reach, names, len(names), later)

    def names(self, table: Table, column: str = "") -> bool:
        """Say whether the code that it reaches names a table, or one of that table's columns."""
        names = self.reached.names
        is_named = not column or self.reached.has_star or loosely(column) in names
        return is_named and loosely(bare_name(table)) in names

    def values_of(self, table: Table, index: int) -> Iterator[Value]:
        return (row[index] for row in self.outcome.before.rows_of(table))

    @cached_property
    def text_columns(self) -> list[tuple[StoredTable, int]]:
        """Those that the query may use, each by its place."""
        return [
            (table, index)
            for table in self.outcome.before.tables
            if isinstance(table, StoredTable)
            for index, column in enumerate(table.columns)
            if column.type.is_text
            and (table.name in self.changed_tables or self.names(table, column.name))
        ]

    @cached_property
    def stored_texts(self) -> set[str]:
        found = (value for each in self.text_columns for value in self.values_of(*each))
        return {value for value in found if isinstance(value, str)}

    @cached_property
    def given_texts(self) -> set[str]:
        """The query's own strings, and those of its parameters."""
        params = (value for value in self.trial.params.values() if isinstance(value, str))
        return {*self.reached.strings, *params}

    @cached_property
    def given_numbers(self) -> set[object]:
        written = (each.text for each in self.reached.code if each.kind is TokenKind.NUMBER)
        return {*(int(each) for each in written if each.isdecimal()), *self.trial.params.values()}

    @cached_property
    def padded(self) -> set[Value]:
        """What its columns of char(n) hold with padding, before and after."""
        return {
            value
            for table, index in self.text_columns
            for own in (table, *self.outcome.after.tables)
            if isinstance(own, StoredTable) and own == table
            for value in own.padded.get(index, ())
        }

    @property
    def facts(self) -> NativeFacts:
        return NATIVES[self.trial.topic.source]

    @cached_property
    def ignores_case(self) -> bool:
        """Whether all the text that it uses is sure to compare so."""
        flags = {table.stored[index].ignores_case for table, index in self.text_columns}
        return flags == {True} and "COLLATE" not in self.reached.words

    def as_compared(self, value: Value) -> Value:
        """Return one value for all those that the source takes for equal."""
        if not isinstance(value, str):
            return value
        text = value.rstrip(" ") if self.facts.ignores_trailing_spaces else value
        return text.lower() if self.ignores_case else text

    def merges_text(self, code: Code) -> bool:
        """Say whether some code may keep one of several spellings."""
        tables = self.outcome.before.tables
        columns = [(loosely(each.name), each.type) for table in tables for each in table.columns]
        others = {name for name, _ in columns} - {name for name, own in columns if own.is_text}
        lists = (each["keys"] or each["of"] or "" for each in _MERGING.finditer(phrase(code)))
        names = (value.rpartition(" . ")[2] for each in lists for value in each.split(" , "))
        return not others.issuperset(map(loosely, names))

    @cached_property
    def free_spellings(self) -> dict[Value, Value]:
        """Map the spellings among which the source is free to choose to one of them."""
        found = self.reached.words
        if not (self.facts.ignores_trailing_spaces and self.merges_text(self.reached.code)):
            return {}
        alike = defaultdict(list)
        for text in sorted(self.stored_texts):
            kept = text.rstrip(" ") if found.isdisjoint(_TRIMMING) else text
            is_free = self.ignores_case and found.isdisjoint(_SETTING_CASE)
            alike[kept.lower() if is_free else kept].append(text)
        return {text: texts[0] for texts in alike.values() if len(texts) > 1 for text in texts}
