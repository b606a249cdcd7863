"""Reading bound writes.

The binder leaves them in this form, besides what `trees.py` says of every tree:

- An INSERT has a list of columns. Each stored value has its column's type, and none is DEFAULT.
- RETURNING holds projections like those of a SELECT. `WRITTEN_ROW` is the target's alias in them.
- A write stands at the root, or in a CTE of the root's WITH.
"""

from collections.abc import Iterator, Mapping

from sqlglot import exp

from sqlparity._compiler.annotations import KEEPS_VALUE
from sqlparity._compiler.catalog import TABLE, Bound, Catalog, ColumnDef, Reference, TableDef
from sqlparity._compiler.facts import (
    facts,
    has_facts,
    is_nullable,
    type_of,
    update_facts,
    with_facts_of,
)
from sqlparity._compiler.frontend.types.datatypes import data_type
from sqlparity._compiler.trees import WRITES, copy_tree, items_in, rewritten
from sqlparity._syntax.queries.walks import all_nodes

# The actions of a MERGE that are only a word.
DELETE, NOTHING = "DELETE", "DO NOTHING"


def writes_in(statement: exp.Expr) -> list[exp.Expr]:
    """List the writes of a statement: those of its WITH, and then itself if it is one."""
    parts = [*(cte.this for cte in items_in(statement, "with_")), statement]
    return [part for part in parts if isinstance(part, WRITES)]


def target_of(write: exp.Expr) -> exp.Expr:
    """Return the table after INTO, UPDATE or DELETE FROM, without any column list."""
    held: exp.Expr = write.this
    return held.this if isinstance(held, exp.Schema) else held


def written_table(write: exp.Expr) -> TableDef:
    """Return the table that a write changes."""
    return TABLE.of(target_of(write))


def other_items(write: exp.Expr) -> list[exp.Expr]:
    """List the FROM of an UPDATE, or the USING of a DELETE."""
    clause = write.args.get("from_")
    return [clause.this] if clause else list(write.args.get("using") or ())


def actions_of(write: exp.Expr) -> list[exp.Expr]:
    """List what a write may do to a row: itself and any ON CONFLICT, or the actions of a MERGE."""
    if isinstance(write, exp.Merge):
        return [when.args["then"] for when in items_in(write, "whens")]
    return [write, *filter(None, [write.args.get("conflict")])]


def assignments_of(write: exp.Expr) -> list[exp.Expr]:
    """List the items of all its SET lists."""
    return [assignment for action in actions_of(write) for assignment in action.expressions]


def changed_columns(write: exp.Expr) -> frozenset[str]:
    """Name the columns that it may set in a row that was there before."""
    return frozenset(e.this.name for e in assignments_of(write) if not KEEPS_VALUE.is_on(e))


def inserts_of(write: exp.Expr) -> list[exp.Expr]:
    """List the actions that add rows. Each has its columns in `this.expressions`."""
    return [action for action in actions_of(write) if isinstance(action, exp.Insert)]


def defaulted_columns(write: exp.Expr) -> list[ColumnDef]:
    """List the columns to which some row that it adds gives no value."""
    given = [{name.name for name in insert.this.expressions} for insert in inserts_of(write)]
    return [c for c in written_table(write).columns if any(c.name not in each for each in given)]


def links_between(write: exp.Expr, adder: exp.Expr) -> list[Reference]:
    """List the foreign keys by which its rows may refer to those added to their own table."""
    table, named = written_table(write), _inserted_columns(adder)
    stored = _inserted_columns(write) | changed_columns(write)
    return [
        each
        for each in table.references
        if each.key.parent == table.name == written_table(adder).name
        and stored.intersection(each.key.columns)
        and named.issuperset(each.key.parent_columns)
    ]


def _inserted_columns(write: exp.Expr) -> frozenset[str]:
    return frozenset(name.name for insert in inserts_of(write) for name in insert.this.expressions)


def is_delete(action: exp.Expr) -> bool:
    """Tell whether an action removes its row."""
    return isinstance(action, exp.Delete) or (isinstance(action, exp.Var) and action.name == DELETE)


def deletes(write: exp.Expr) -> bool:
    """Tell whether a write may remove a row."""
    return any(map(is_delete, actions_of(write)))


def events_of(write: exp.Expr) -> list[frozenset[str] | None]:
    """List what a foreign key may react to: the columns that it sets, and None for a deletion."""
    return [changed_columns(write), *([None] if deletes(write) else [])]


def references_reached(
    write: exp.Expr, catalog: Catalog
) -> Iterator[tuple[TableDef, Reference, str]]:
    """Yield each foreign key whose parent row a write may change, by way of other keys too.

    With it go its table, and what it does to its own rows: `DELETE`, `UPDATE` or nothing.
    """
    events = [(written_table(write).name, changed) for changed in events_of(write)]
    references = [(child, each) for child in catalog.definitions for each in child.references]
    for parent, changed in events:
        for child, reference in (pair for pair in references if pair[1].key.parent == parent):
            if changed is not None and changed.isdisjoint(reference.key.parent_columns):
                continue
            action = reference.on_delete if changed is None else reference.on_update
            is_deleted = changed is None and action == "CASCADE"
            yield child, reference, DELETE if is_deleted else action and "UPDATE"
            event = (child.name, None if is_deleted else frozenset(reference.key.columns))
            if action and event not in events:
                events.append(event)


def only_adds(write: exp.Expr) -> bool:
    """Tell whether a write leaves the rows that were there as they are."""
    return not deletes(write) and not assignments_of(write)


def for_row(formula: Bound, row: Mapping[str, exp.Expr]) -> exp.Expr:
    """Return a check, generated value or part of an index, with these values for its columns."""

    def value(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        given = update_facts(row[node.name].copy(), collation=facts(node).collation)
        if not isinstance(given, exp.Null):
            return given
        return with_facts_of(exp.Cast(this=given, to=data_type(type_of(node))), given)

    tree = rewritten(copy_tree(formula.tree.this), value)
    # A value may be NULL where the column cannot, so what was inferred from that no longer holds.
    if any(is_nullable(row[c.name]) and not c.nullable for c, _ in formula.reads):
        for node in filter(has_facts, all_nodes(tree)):
            if not isinstance(node, exp.Column | exp.Literal):
                update_facts(node, nullable=True)
    return tree
