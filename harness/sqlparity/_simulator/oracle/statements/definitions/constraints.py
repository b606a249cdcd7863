"""Adding, changing and dropping constraints (sqlrf/constraint.html)."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

from sqlglot import exp

from sqlparity._simulator.common import expressions, operands
from sqlparity._simulator.common.catalog import row_function
from sqlparity._simulator.common.nodes import Node, Place, call_name, not_modelled, unwrapped
from sqlparity._simulator.oracle.errors import ora
from sqlparity._simulator.oracle.functions.dates import CLOCKS
from sqlparity._simulator.oracle.functions.json_calls import as_json
from sqlparity._simulator.oracle.objects import behind_synonyms, object_key, spelled
from sqlparity._simulator.oracle.queries.pseudocolumns import pseudocolumn
from sqlparity._simulator.oracle.statements.definitions import indexes
from sqlparity._simulator.oracle.statements.definitions.changes import TableChange, columns_named
from sqlparity._simulator.oracle.statements.storage import (
    Catalog,
    Constraint,
    Demand,
    StoredColumn,
    Table,
    View,
    check_no_unmodelled_children,
    references_to,
    stored_as,
    tables_having,
    unused_name,
)
from sqlparity._simulator.oracle.statements.trees import tree
from sqlparity._simulator.oracle.types import Kind
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.oracle.schema.nodes import AlterConstraint, Nullability, UsingIndex
from sqlparity._syntax.statements import Check, Key, Name, Reference, Unparsed

# A constraint, and the column whose definition it is part of, if any.
Placed = tuple[syntax.Constraint | Nullability, tuple[Name, ...]]


def constraint_named(name: str, known: Catalog) -> tuple[Table, Constraint] | None:
    holders = tables_having(name, known)
    return next(((t, c) for t in holders for c in t.declared if c.name == name), None)


def constrain(change: TableChange, constraints: Sequence[Placed]) -> None:
    """Add constraints, foreign keys last since they may refer to the table's own keys."""
    for written, column in sorted(constraints, key=lambda pair: isinstance(pair[0], Reference)):
        listed = written.columns if isinstance(written, Key | Reference) else ()
        columns = tuple(each.sql for each in columns_named(change.table, column or listed))
        added = _in_state(_new(change, written, columns), written.states, written)
        match written:
            case Key():
                added = _key(change, added, written)
            case Check():
                added = _check(change, added, written)
            case Reference():
                added = _foreign_key(change, added, written)
        change.table = replace(change.table, declared=(*change.table.declared, added))


def _new(
    change: TableChange, written: syntax.Constraint | Nullability, columns: tuple[str, ...]
) -> Constraint:
    table, taken = change.table, {each.label for each in change.table.declared}
    name = spelled(written.name) if written.name else ""
    if name and constraint_named(name, change.catalog):
        raise ora(2264, written.name, name)
    label = unused_name(f"constraint {name or len(taken)} {table.sql}", taken)
    demand = {Check: Demand.CHECK, Reference: Demand.FOREIGN_KEY}.get(type(written))
    if isinstance(written, Key):
        demand = Demand.PRIMARY_KEY if written.primary else Demand.UNIQUE
    made_up = f"SYS_C{crc32(label.encode()):010}"
    return Constraint(name or made_up, demand or Demand.NOT_NULL, label, columns, bool(name))


def _in_state(constraint: Constraint, states: Sequence[Unparsed], place: Place) -> Constraint:
    said = [state.words for state in states]
    opposites = (("ENABLE", "DISABLE"), ("DEFERRABLE", "NOT DEFERRABLE"))
    if len(set(said)) < len(said) or any({*pair} <= {*said} for pair in opposites):
        raise not_modelled("these states of a constraint", place)
    enabled = "ENABLE" in said or (constraint.enabled and "DISABLE" not in said)
    validated = enabled if {"ENABLE", "DISABLE"} & {*said} else constraint.validated
    validated = "VALIDATE" in said or (validated and "NOVALIDATE" not in said)
    deferred = "INITIALLY DEFERRED" in said or constraint.deferred
    deferred = deferred and "INITIALLY IMMEDIATE" not in said
    if deferred and "NOT DEFERRABLE" in said:
        raise ora(2447, place)
    if validated and not enabled:
        raise not_modelled("DISABLE VALIDATE", place)
    if deferred and constraint.demand in (Demand.CHECK, Demand.NOT_NULL):
        raise not_modelled("a check or NOT NULL that is deferred", place)
    deferrable = constraint.deferrable or deferred or "DEFERRABLE" in said
    return replace(
        constraint, enabled=enabled, validated=validated, deferrable=deferrable, deferred=deferred
    )


def _using(states: Sequence[Unparsed]) -> UsingIndex | None:
    return next((state for state in states if isinstance(state, UsingIndex)), None)


def _key(change: TableChange, key: Constraint, written: Key) -> Constraint:
    if written.primary and change.table.demanding(Demand.PRIMARY_KEY):
        raise ora(2260, written)
    if any(other.is_key and other.columns == key.columns for other in change.table.declared):
        raise ora(2261, written)
    if not key.enabled:
        return key
    return replace(key, index=indexes.index_for(change, key, _using(written.states), written))


def _check(change: TableChange, check: Constraint, written: Check) -> Constraint:
    condition, text = tree(written.condition), written.condition.text
    if condition.find(exp.Query):
        raise ora(2251, condition)
    if any(pseudocolumn(part) in (*CLOCKS, "USER") for part in condition.walk()):
        raise ora(2436, condition)
    read = change.columns_read(condition)
    if check.columns and {*read} - {*check.columns}:
        raise ora(2438, condition)
    return tested(change, replace(check, columns=read, condition=text), condition)


def tested(change: TableChange, check: Constraint, condition: Node) -> Constraint:
    """Translate a check, for the types that its columns now have."""
    calls = (call_name(part) for part in condition.find_all(exp.Anonymous))
    if any(name == "SYS_CONTEXT" or change.others.entry(name) for name in calls):
        raise not_modelled("a check that calls a stored function, or reads the session", condition)
    test = expressions.predicate(condition, change.scope.over_one_row(change.table))
    if operands.has_binding(test):
        creation, test = row_function(change.table, test, "boolean", lambda each: each.postgres)
        change.statements.append(creation)
    if call_name(unwrapped(condition)) == "IS JSON":
        for column in map(change.table.column, check.columns):
            change.put_column(replace(column, type=as_json(column.type)))
    return replace(check, test=test)


def referred_columns(change: TableChange, written: Reference) -> tuple[Table, list[StoredColumn]]:
    """Return the table to which a foreign key refers, and the columns."""
    known, place = change.catalog, written.parent
    parent = known.get(behind_synonyms(object_key(place, change.scope), known, place))
    if isinstance(parent, View):
        raise not_modelled("a foreign key to a view", place)
    if not isinstance(parent, Table):
        raise ora(942, place, place.text)
    if written.parent_columns:
        return parent, columns_named(parent, written.parent_columns)
    if not (primary := parent.demanding(Demand.PRIMARY_KEY)):
        raise ora(2268, place)
    return parent, list(map(parent.column, primary[0].columns))


def _foreign_key(change: TableChange, key: Constraint, written: Reference) -> Constraint:
    (parent, targets), place = referred_columns(change, written), written.parent
    if change.table.is_temporary or parent.is_temporary:
        raise ora(14455 if change.table.is_temporary else 14454, place)
    if len(key.columns) != len(targets):
        raise ora(2256, place)
    theirs = tuple(column.sql for column in targets)
    key = replace(key, parent=parent.sql, parent_columns=theirs, on_delete=written.on_delete)
    _check_parent(key, parent, place)
    check_types(key, change.table, parent, place)
    # CREATE TABLE does not look for one that is there already.
    for other in () if change.is_new else change.table.declared:
        if (other.columns, other.parent, other.parent_columns) == (key.columns, key.parent, theirs):
            raise ora(2275, place)
    return key


def _check_parent(key: Constraint, parent: Table, place: Place) -> None:
    target = parent.key_on(key.parent_columns)
    if target is None or (key.enabled and not target.enabled):
        raise ora(2270, place)
    if target.deferrable:
        raise not_modelled("a foreign key to a key that is deferrable", place)


def check_types(key: Constraint, child: Table, parent: Table, place: Place) -> None:
    """Reject a foreign key between columns that cannot be compared as they are."""
    for own, theirs in zip(key.columns, key.parent_columns, strict=True):
        first, second = child.column(own).type, parent.column(theirs).type
        if first.kind is not second.kind:
            raise ora(2267, place)
        if first.kind is Kind.CHAR and first.size != second.size:
            raise not_modelled("a foreign key between CHAR columns of two lengths", place)


def alter(change: TableChange, written: AlterConstraint) -> None:
    """Drop a constraint, or give it other states."""
    said = [state.words for state in written.states]
    before = _chosen(change.table, written, said)
    if "DROP" in said:
        drop(change, before, said, written)
        return
    after = _in_state(before, written.states, written)
    if after.deferrable != before.deferrable:
        raise ora(2447, written) if after.deferred else not_modelled("a new DEFERRABLE", written)
    if before.is_key and before.enabled and not after.enabled:
        _disable_references(change, before, said, written)
        indexes.release(change, before, said)
        after = replace(after, index="")
    elif after.is_key and after.enabled and not before.enabled:
        index = indexes.index_for(change, after, _using(written.states), written)
        after = replace(after, index=index)
    elif after.parent and after.enabled:
        if not isinstance(parent := stored_as(after.parent, change.catalog), Table):
            raise not_modelled(parent.reason, written)
        _check_parent(after, parent, written)
    change.put_constraint(after)


def _chosen(table: Table, written: AlterConstraint, said: Sequence[str]) -> Constraint:
    """The error for one that is missing depends on how it is named, and on the verb."""
    if written.name:
        found = [each for each in table.declared if each.name == spelled(written.name)]
        numbers = (2443, 2431, 2430)
    elif written.columns:
        columns = tuple(column.sql for column in columns_named(table, written.columns))
        found = [each for each in table.demanding(Demand.UNIQUE) if each.columns == columns]
        numbers = (2442, 2435, 2434)
    else:
        found, numbers = table.demanding(Demand.PRIMARY_KEY), (2441, 2433, 2432)
    if found:
        return found[0]
    for verb, number in zip(("DROP", "DISABLE", "ENABLE"), numbers, strict=True):
        if verb in said:
            raise ora(number, written)
    raise not_modelled("MODIFY of a constraint that does not exist", written)


def _dependents(change: TableChange, key: Constraint) -> list[tuple[str, Constraint]]:
    """Return the foreign keys that need a key, each after the key of its table."""
    check_no_unmodelled_children(change.table, change.others)
    if change.table.is_index_organized and key.demand is Demand.PRIMARY_KEY:
        raise ora(25188)
    references = references_to(change.table.sql, change.catalog)
    return [(t.key, each) for t, each in references if {*each.parent_columns} == {*key.columns}]


def _swap(change: TableChange, table_key: str, old: Constraint, *new: Constraint) -> None:
    table = change.catalog.find(table_key, Table)
    assert table
    declared = tuple(c for each in table.declared for c in (new if each == old else (each,)))
    change.put_other(replace(table, declared=declared))


def _disable_references(
    change: TableChange, key: Constraint, said: Sequence[str], place: Place
) -> None:
    for table_key, reference in _dependents(change, key):
        if reference.enabled and "CASCADE" not in said:
            raise ora(2297, place)
        _swap(change, table_key, reference, replace(reference, enabled=False, validated=False))


def drop(change: TableChange, constraint: Constraint, said: Sequence[str], place: Place) -> None:
    if constraint.is_key:
        for table_key, reference in _dependents(change, constraint):
            if "CASCADE" not in said:
                raise ora(2273, place)
            _swap(change, table_key, reference)
        indexes.release(change, constraint, said)
    elif constraint.demand is Demand.NOT_NULL:
        column = change.table.column(constraint.columns[0])
        if column.identity_counts or column.instead_of_null:
            raise not_modelled("dropping the NOT NULL of an identity or of DEFAULT ON NULL", place)
    _swap(change, change.table.key, constraint)


def rename(change: TableChange, name: Name, new_name: Name) -> None:
    found = [each for each in change.table.declared if each.name == spelled(name)]
    if not found:
        raise ora(23292, name, name.text)
    if constraint_named(spelled(new_name), change.catalog):
        raise ora(2264, new_name, new_name.text)
    change.put_constraint(replace(found[0], name=spelled(new_name), is_named=True))
