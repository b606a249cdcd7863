"""The order of a statement's parts, such that each sees the tables as they were at its start."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.uses import STATEMENTS
from sqlparity._compiler.annotations import READS_CTE, Annotation
from sqlparity._compiler.blocks.scopes import restrict
from sqlparity._compiler.blocks.steps import READS_KEPT, Kept, Step
from sqlparity._compiler.blocks.writer import BlockWriter, kept_in
from sqlparity._compiler.breaches import WRITE_ORDER
from sqlparity._compiler.catalog import TABLE, Catalog, Reference, ViewDef, columns_under
from sqlparity._compiler.ddl.references import reached_by
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.writes.changes import assume_unbroken
from sqlparity._compiler.writes import (
    assignments_of,
    changed_columns,
    deletes,
    events_of,
    inserts_of,
    links_between,
    only_adds,
    written_table,
)
from sqlparity._core.compiled import Assumption
from sqlparity._core.ordering import in_order_of_need
from sqlparity._syntax.queries.walks import nodes_of

# On a table that is read for the rows that a write has kept, as that write left them.
READS_WRITTEN = Annotation[Kept]("reads_written")


@dataclass(eq=False)
class Part:
    """Steps that stay together: those of a `write` with its CTE's `name`, a pin, or the answer."""

    steps: list[Step]
    context: Context
    write: exp.Expr | None = None
    name: str = ""

    @cached_property
    def fills(self) -> list[Kept]:
        return kept_in(self.steps)

    @cached_property
    def items(self) -> list[exp.Table]:
        """What it reads. The target of a plain INSERT is not read."""
        tables = (table for step in self.steps for table in nodes_of(step.tree, exp.Table))
        return [table for table in tables if not isinstance(table.parent, exp.Schema)]

    @cached_property
    def reaches(self) -> set[str]:
        """The tables that it may change by the actions of foreign keys."""
        if self.write is None:
            return set()
        table, catalog, dialect = (
            written_table(self.write),
            self.context.catalog,
            self.context.dialect,
        )
        found = (reached_by(catalog, table, event, dialect) for event in events_of(self.write))
        return {reaction.child.name for reactions in found for reaction in reactions}

    def reads_changes_of(self, other: "Part") -> list[exp.Table]:
        """List the items in which another part's write would show."""
        if other.write is None:
            return []
        changed = {written_table(other.write).name, *other.reaches}
        found = []
        for item in self.items:
            # Rows that one part has written are no other's to write, but an action may reach them.
            is_written = READS_WRITTEN.is_on(item)
            if not (other.reaches if is_written else changed).isdisjoint(
                _tables_under(item, self.context.catalog)
            ):
                found.append(item)
        return [item for item in found if READS_WRITTEN.get(item) not in other.fills]


def in_order(parts: list[Part], block: BlockWriter) -> list[Part] | None:
    """Order the parts, or give None if no order will do."""
    needs = _needs(parts)
    pairs = list(permutations(parts, 2))
    # Rows that were only added need not wait: their readers can leave them out.
    hidden = [(p, o) for p, o in pairs if o in needs[p] and _can_hide(o, p, block)]
    waits = {(p, o) for p, o in pairs if o in needs[p] or _follows_by_key(p, o)}
    waits |= {(p, o) for p, o in pairs if (o, p) not in hidden and o.reads_changes_of(p)}
    ordered = in_order_of_need(parts, lambda part, other: (part, other) in waits)
    if any(ordered.index(part) < ordered.index(other) for part, other in waits):
        return None
    for reader, adder in hidden:
        for item in reader.reads_changes_of(adder):
            is_new = block.among(adder.fills[0], item.alias, reader.context)
            restrict(item, exp.Not(this=is_new), reader.context)
    return ordered


def assume_any_order(parts: list[Part]) -> None:
    """Name what depends on which of two writes runs first, or on a check between them."""
    for part, other in permutations(parts, 2):
        if part.write is None or other.write is None:
            continue
        write, context = part.write, part.context
        is_ordered = (_reads(part, other) or _reads(other, part)) and only_adds(write)
        is_reached = inserts_of(write) and written_table(write).name in other.reaches
        if is_reached or (_contends(write, other.write) and not is_ordered):
            text, place = STATEMENTS[WRITE_ORDER], context.locate(write)
            context.assume(Assumption(WRITE_ORDER, text, place, broken_by_source=True))
        links = [] if _reads(part, other) else links_between(write, other.write)
        for reference in (*links, *_moved_parents(write, other.write)):
            assume_unbroken(reference, write, context)


def _moved_parents(write: exp.Expr, other: exp.Expr) -> Iterator[Reference]:
    """Yield the foreign keys of a written table whose parent's key another write changes."""
    parent, changed = written_table(other).name, changed_columns(other)
    for each in written_table(write).references:
        if each.key.parent == parent and changed.intersection(each.key.parent_columns):
            yield each


def _contends(write: exp.Expr, other: exp.Expr) -> bool:
    """Tell whether another write may decide what becomes of the rows that this one inserts."""
    table = written_table(write)
    keys = {name for index in table.unique_indexes for name in columns_under(index)}
    if not keys or not inserts_of(write) or table.name != written_table(other).name:
        return False
    frees_key = deletes(other) or not keys.isdisjoint(changed_columns(other))
    takes_key = bool(write.args.get("conflict") and inserts_of(other))
    return frees_key or takes_key or bool(assignments_of(write))


def _reads(part: Part, other: Part) -> bool:
    return any(READS_CTE.get(item) and item.name == other.name for item in part.items)


def _needs(parts: list[Part]) -> dict[Part, set[Part]]:
    """For each part, find those whose variables it reads, directly or not."""
    fillers = {kept: part for part in parts for kept in part.fills}
    direct = {
        part: {fillers[kept] for kept in map(READS_KEPT.get, part.items) if kept} - {part}
        for part in parts
    }
    needs: dict[Part, set[Part]] = {}
    for part in in_order_of_need(parts, lambda one, other: other in direct[one]):
        needs[part] = direct[part].union(*(needs[each] for each in direct[part]))
    return needs


def _can_hide(adder: Part, reader: Part, block: BlockWriter) -> bool:
    if adder.write is None or not only_adds(adder.write):
        return False
    items = reader.reads_changes_of(adder)
    return all(TABLE.is_on(item) and block.identity(TABLE.of(item), item.alias) for item in items)


def _follows_by_key(part: Part, other: Part) -> bool:
    """PostgreSQL checks a foreign key at the end of the statement, and a port after each step."""
    if part.write is None or other.write is None:
        return False
    own, its = written_table(part.write), written_table(other.write)
    if own.name == its.name:
        # A key that one part gives up may be the very one that the other takes.
        return _reads(part, other) and bool(own.unique_indexes) and not only_adds(other.write)
    refers, is_referred = (
        any(each.key.parent == parent.name for each in child.references)
        for child, parent in ((own, its), (its, own))
    )
    if is_referred and deletes(part.write):
        return not only_adds(other.write)
    return refers and bool(inserts_of(other.write)) and not isinstance(part.write, exp.Delete)


def _tables_under(item: exp.Table, catalog: Catalog) -> Iterator[str]:
    if table := TABLE.get(item):
        yield table.name
    elif not READS_CTE.get(item) and isinstance(view := catalog.relations.get(item.name), ViewDef):
        for inner in nodes_of(view.bound.tree, exp.Table):
            yield from _tables_under(inner, catalog)
