"""Holds a port's outcome to the source's, or to a reference or a file that says otherwise."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from sqlparity._compare.across import aligned
from sqlparity._compare.rows import have_same_rows
from sqlparity._compare.sides import Sides
from sqlparity._core.errors import CannotRunError, Location
from sqlparity._core.results import Difference
from sqlparity._core.scripts import statements_of
from sqlparity._core.sessions import ResultSet
from sqlparity._core.shapes import ResultShape
from sqlparity._core.tables import Column
from sqlparity._core.targets import SOURCE
from sqlparity._core.types import Kind, Value
from sqlparity._core.words import counted
from sqlparity._runner.judging.caveats import sorts
from sqlparity._runner.judging.differences import Mismatch
from sqlparity._runner.judging.held_values import without_empty_text
from sqlparity._runner.judging.tables import projected
from sqlparity._runner.native.comparing import ORDER_UNKNOWN, Stated, has_table_files
from sqlparity._runner.native.ordering import BY_HIDDEN_KEYS, Order
from sqlparity._runner.ports.calls import arranged
from sqlparity._runner.ports.copying import HeldTable, PortCopy
from sqlparity._runner.ports.drawing import without_drawn
from sqlparity._runner.ports.matching import paired
from sqlparity._runner.ports.original import WRITES, Original
from sqlparity._runner.ports.parts import Part
from sqlparity._runner.ports.probes import open_spellings, order_that_ran
from sqlparity._runner.ports.running import PortOutcome
from sqlparity._runner.ports.ties import Ties, asked_order
from sqlparity._runner.translating.ports import Port
from sqlparity._syntax.lexer import first_word

_OTHER_ANSWER = "the query has several right answers, and the port gave another than the source"
_MAY_TIE = "rows that tie may be the cause, as not all sort keys are in the result"


@dataclass
class PortComparison:
    """`unmet` is what a reference or a file says and the source does not."""

    original: Original
    port: Port
    copy: PortCopy
    outcome: PortOutcome
    unmet: Sequence[Stated]
    mismatches: list[Mismatch] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    differing: list[tuple[Part, Difference]] = field(default_factory=list)

    @cached_property
    def results(self) -> Sequence[ResultSet]:
        """The port's sets of rows."""
        results, warnings = arranged(self.port, self.outcome, self.original.results)
        self.warnings += warnings
        if program := self.port.program:
            shapes = program.outline.outcome.sets
            return [_typed(each, shapes) for each in results]
        return results

    @cached_property
    def changed_tables(self) -> list[str]:
        before = self.copy.rows
        return [
            name
            for name, rows in self.outcome.tables.items()
            if rows is not before[name]
            and not self.copy.tables[name].match.is_temporary
            and (rows is None or not have_same_rows(before[name], rows))
        ]

    @cached_property
    def parts(self) -> list[Part]:
        """All that there is to compare where neither side has raised."""
        return [*self._sets(), *self._tables()]

    @property
    def is_exercised(self) -> bool:
        """Whether any row, change or count was there to compare."""
        source = self.original
        has_counts = source.outcome.transcript.changed and self.outcome.given.changed
        return bool(has_counts or source.changed_tables or any(r.rows for r in source.results))

    @property
    def is_sorted_by_luck(self) -> bool:
        """Whether a hand-written query gives the source's order without asking for one."""
        port, results = self.port.compiled, self.original.results
        if not (self.port.is_handwritten and results and len(results[-1].rows) > 1):
            return False
        order, last = self.original.order_of(len(results) - 1), [*statements_of(port.steps)][-1]
        is_query = first_word(last.text, port.target) in ("SELECT", "WITH")
        # Where the source calls a procedure, the port's function may do the sorting.
        is_own = any(call.text == order.text for call in self.original.trial.script.calls)
        return bool(is_query and is_own and order.ordering and not sorts(port))

    @property
    def _named_columns(self) -> Iterator[tuple[Column, Column]]:
        """Pair each column that the source names with the port's."""
        for match in self.copy.matches:
            for index, own in match.columns.items():
                if self.original.names(match.source, match.source.columns[index].name):
                    yield match.source.columns[index], own

    @property
    def _may_skip_keys(self) -> bool:
        """Two plain INSERTs that start at the same number leave no gaps."""
        port = self.port.compiled
        is_plain = self._starts == ["INSERT"] and "CONFLICT" not in port.text.upper()
        return not (is_plain and self.port.is_handwritten and self.original.is_one_write)

    @property
    def _starts(self) -> list[str]:
        """The first word of each statement with which the port does its work."""
        port = self.port.compiled
        starts = (first_word(each.text, port.target) for each in statements_of(port.steps))
        return [word for word in starts if word not in ("BEGIN", "COMMIT", "SET")]

    def of_all(self) -> None:
        self._judge(self.parts)
        self._of_counts()
        self._of_lost_padding()
        if self.outcome.given.left_open and not self.original.outcome.left_open:
            self._of_form("the port leaves a transaction open, so its changes are not committed")

    def of_what_is_left(self) -> None:
        """Compare the tables after both have raised. A port may undo what was left by chance."""
        original = self.original
        if self.changed_tables or original.means_to_keep_changes or has_table_files(original.trial):
            self._judge(list(self._tables()))
        elif kept := ", ".join(f"'{name}'" for name in original.changed_tables):
            self.warnings.append(f"both raise, but only the source keeps its changes to {kept}")

    def _sets(self) -> Iterator[Part]:
        wanted, found = self.original.results, self.results
        if len(found) != len(wanted):
            self._of_form(
                f"{counted(len(found), 'set')} of rows, where the source has {len(wanted)}"
            )
            return
        has_flags = any(
            source.type.is_text and own.type.kind is Kind.BOOLEAN
            for source, own in self._named_columns
        )
        for index, (expected, actual) in enumerate(zip(wanted, found, strict=True)):
            place = f"set {index + 1} of {len(found)}: " if len(found) > 1 else ""
            if len(actual.columns) != len(expected.columns):
                count = counted(len(actual.columns), "column")
                self._of_form(f"{place}{count}, where the source has {len(expected.columns)}")
                continue
            own = self.original.trial.names_of(expected)
            names = [name or other for name, other in zip(own, actual.columns, strict=True)]
            align = partial(
                aligned, names, types=actual.types, padded=self.original.padded, has_flags=has_flags
            )
            order = asked_order(self.original, index)
            part = Part(place, align, expected.rows, actual.rows, index=index, order=order)
            yield from self._with_stated(part, range(len(names))) if actual is found[-1] else [part]

    def _tables(self) -> Iterator[Part]:
        before, after = self.original.outcome.before, self.original.outcome.after
        stated = (each.table for each in self.unmet if each.table)
        tables, defined = {each.name: each for each in after.tables}, self.original.defined_tables
        for name in dict.fromkeys(
            [*defined, *self.original.changed_tables, *self.changed_tables, *stated]
        ):
            place, held = f"table '{name}' afterwards: ", self.copy.tables.get(name)
            table, rows = tables.get(name), self.outcome.tables.get(name)
            if name in defined:
                yield from self._created(name, place)
            elif not table or not held or rows is None:
                if table or rows is not None:
                    self._of_form(f"{place}only the {'source' if table else 'port'} has it")
            else:
                self._of_lost_columns(held)
                old = (projected(before.rows_of(table), held.places), self.copy.rows[name])
                own = projected(after.rows_of(table), held.places)
                yield from self._with_stated(
                    Part(place, held.sides, own, rows, name, old), held.places
                )

    def _created(self, name: str, place: str) -> Iterator[Part]:
        if self.port.compiled.target is not SOURCE:
            raise CannotRunError(
                f"the query defines the table '{name}', which only {SOURCE} compares"
            )
        after, found = self.original.outcome.after, self.outcome.created.get(name)
        table = next(each for each in after.tables if each.name == name)
        theirs = [([own], at) for at, own in enumerate(found.columns if found else ())]
        places = paired((([own], at) for at, own in enumerate(table.column_names)), theirs)
        if not found or not found.types or len(places) < len(table.columns):
            self._of_form(f"{place}the port lacks it, or some of its columns")
            return
        kept = [places[index] for index in range(len(places))]
        others = {own for at, own in enumerate(found.columns) if at not in kept}
        held = self.copy.tables.get(name)
        if extra := others - (held.match.own_columns if held else set()):
            self._of_form(f"{place}only the port has the column '{min(extra)}'")
        align = partial(aligned, table.column_names, types=[found.types[index] for index in kept])
        yield Part(place, align, after.rows_of(table), projected(found.rows, kept), name)

    def _of_lost_columns(self, held: HeldTable) -> None:
        match, after = held.match, self.original.outcome.after

        def gained(index: int) -> Counter[Value]:
            found = Counter(row[index] for row in after.rows_of(match.source))
            return found - Counter(self.original.values_of(match.source, index))

        if unread := ", ".join(f"'{name}'" for name in match.unread):
            self.warnings.append(f"{unread} of '{match.source.name}' could not be read or compared")
        for index, column in enumerate(match.source.columns):
            if index in held.places:
                continue
            what = f"column '{column.name}' of '{match.source.name}'"
            if match.is_computed(index):
                self.warnings.append(f"the computed {what} was not compared")
            elif any(value is not None for value in gained(index)):
                self._of_form(f"the source writes to {what}, which the port lacks")

    def _of_lost_padding(self) -> None:
        """Many a tool loads the padding as text, and a port that passes here may then be wrong."""
        for table, index in self.original.text_columns:
            held, column = self.copy.tables.get(table.name), table.columns[index]
            own = held.match.columns.get(index) if held else None
            if own and own.type.kind is Kind.TEXT and table.padded.get(index):
                what = f"the char(n) column '{column.name}' of '{table.name}'"
                self.warnings.append(f"{what} was copied without padding: load it so too")

    def _with_stated(self, part: Part, places: Sequence[int]) -> Iterator[Part]:
        """Put what a reference or a file says in the place of the source's columns."""
        left = set(range(len(places)))
        for stated in (each for each in self.unmet if each.table == part.table):
            given = [n for n, place in enumerate(stated.kept) if place in places]
            kept = [places.index(stated.kept[n]) for n in given]
            yield part.only(kept, projected(stated.rows, given), stated.origin)
            left -= set(kept)
        if len(left) == len(places):
            yield part
        elif left:
            yield part.only(sorted(left))

    def _judge(self, parts: Sequence[Part]) -> None:
        found = [self._difference(part, part.sides) for part in parts]
        if any(found):
            drawn, random = without_drawn(self.original, self.copy, parts, self._may_skip_keys)
            self.warnings += [
                f"'{name}' is random, so only its type was compared" for name in random
            ]
            again = zip(found, parts, drawn, strict=True)
            found = [old and self._difference(part, sides) for old, part, sides in again]
        for part, difference in zip(parts, found, strict=True):
            if difference and not self._is_another_answer(part):
                origin = part.origin or self.original.description
                message = f"{part.place}{difference.summary} from {origin}"
                self.mismatches.append(Mismatch(replace(difference, table=part.table), message))
                self.differing.append((part, difference))

    def _difference(self, part: Part, sides: Sides) -> Difference | None:
        trial = self.original.trial
        if trial.settings.has_null_for_empty(self.port.compiled.target):
            sides = without_empty_text(sides)
        return part.difference(sides, trial.case.tolerance)

    def _is_another_answer(self, part: Part) -> bool:
        """Say whether the rows differ only in what the source leaves open, and warn of that."""
        if len(part.actual) != len(part.expected):
            return False
        if order := order_that_ran(self.original, part.index, part.order):
            part = replace(part, order=order)
            if not self._difference(part, part.sides):
                return True
        spellings = open_spellings(self.original) if part.only_adds else {}
        respelt = replace(part, spellings=spellings)
        unordered = replace(respelt, order=Order())
        is_of_order = not self._difference(part, replace(part, order=Order()).sides)
        is_allowed: bool | None = bool(spellings) and not self._difference(part, respelt.sides)
        if not (is_allowed or part.table or part.kept):
            is_allowed = Ties(self.original, part.index, unordered.beside, order).allow(part.actual)
        if is_allowed:
            self.warnings += [part.place + _OTHER_ANSWER] * (not is_of_order)
            return True
        if part.order.is_doubtful and not self._difference(part, unordered.sides):
            self.warnings.append(part.place + ORDER_UNKNOWN)
            return True
        if is_allowed is None and is_of_order and part.order.ordering == BY_HIDDEN_KEYS:
            self.hints = [_MAY_TIE]
        return False

    def _of_counts(self) -> None:
        """The count is that of the last statement, which a port may rightly split or join."""
        found, wanted = self.outcome.given.changed, self.original.outcome.transcript.changed
        if None in (found, wanted) or found == wanted or self.original.results or self.mismatches:
            return
        count = counted(found or 0, "row")
        summary = f"the port's last statement changes {count}, and the source's {wanted}"
        if self.original.is_one_write and len(self._starts) == 1 and self._starts[0] in WRITES:
            self.mismatches.append(Mismatch(Difference(summary), summary))
        elif self.port.is_handwritten:
            self.warnings.append(f"the tables agree, but {summary}")

    def _of_form(self, summary: str) -> None:
        self.mismatches.append(Mismatch(Difference(summary), summary, is_of_form=True))


def _typed(result: ResultSet, shapes: Mapping[Location, ResultShape]) -> ResultSet:
    """Only PostgreSQL reports types, but the compiler knows those of its own ports."""
    shape = shapes.get(result.location) if result.location else None
    if not shape or len(shape.columns) != len(result.columns):
        return result
    return replace(result, types=tuple(column.type for column in shape.columns))
