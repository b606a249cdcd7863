"""What PostgreSQL needs in order to hold a table to its constraints and indexes.

This follows from the catalog alone. A definition changes the catalog, and the difference between
what was needed before and after says what to drop and what to make.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlparity._simulator.common.catalog import storage_name
from sqlparity._simulator.common.nodes import quoted
from sqlparity._simulator.oracle.statements.storage import (
    Catalog,
    Constraint,
    Demand,
    Table,
    Unmodelled,
    references_to,
    stored_as,
    tables,
    triggers_on,
)
from sqlparity._syntax.oracle.timing import Point

_BROKEN = {
    Demand.PRIMARY_KEY: 2437,
    Demand.UNIQUE: 2299,
    Demand.FOREIGN_KEY: 2298,
    Demand.CHECK: 2293,
    Demand.NOT_NULL: 2293,
}


@dataclass(frozen=True)
class Device:
    """A constraint or an index of PostgreSQL's. One that `refers` needs another table's index."""

    creation: str
    removal: str
    refers: bool = False


def devices(table: Table, known: Catalog) -> list[Device]:
    """Return all that a table needs."""
    altering = f"ALTER TABLE {table.sql}"
    found = [
        Device(f"{altering} ALTER {c.sql} SET NOT NULL", f"{altering} ALTER {c.sql} DROP NOT NULL")
        for c in table.columns
        if not c.nullable
    ]
    found += _indexes(table)
    if table.admits:
        number = 14300 if table.partitioning == "INTERVAL" else 14400
        failure = f"ora.fail({number}, {table.partitioned_by[0]}) = ''"
        test = f"CASE WHEN {table.admits} THEN true ELSE {failure} END"
        found.append(_constraint(table, "admission", f"CHECK ({test})"))
    for each in (constraint for constraint in table.declared if constraint.enabled):
        if each.is_key:
            found.append(Device("", _release(table, each)))
        elif each.test:
            found.append(_constraint(table, each.label, f"CHECK ({each.test})"))
        elif each.parent and not isinstance(stored_as(each.parent, known), Unmodelled):
            found.append(_foreign_key(table, each))
    return found


def row_reports(table: Table, known: Catalog) -> str:
    """Return what has PostgreSQL tell of the rows for which triggers may fire.

    Its own triggers, which check keys, come after "After rows" by their names.
    """
    enabled = [trigger for trigger in triggers_on(table.key, known) if trigger.enabled]
    events = {event for t in enabled if not t.point or t.point.is_for_rows for event in t.events}
    later = {event for t in enabled if t.point in (None, Point.AFTER_ROW) for event in t.events}
    each_row, told = f"ON {table.sql} FOR EACH ROW EXECUTE FUNCTION", sorted(map(quoted, events))
    steps = [
        "CREATE OR REPLACE TRIGGER before_row BEFORE INSERT OR UPDATE OR DELETE "
        f"{each_row} ora.before_row({', '.join(told)})",
        f'DROP TRIGGER IF EXISTS "After rows" ON {table.sql}',
    ]
    if when := " OR ".join(sorted(later)):
        steps.append(f'CREATE TRIGGER "After rows" AFTER {when} {each_row} ora.after_rows()')
    return "; ".join(steps)


def index_label(table: Table, keys: Sequence[str]) -> str:
    """Return PostgreSQL's name for what keeps keys unique."""
    return storage_name(f"{table.sql} {' '.join(keys)}")


def _constraint(table: Table, label: str, definition: str) -> Device:
    altering = f"ALTER TABLE {table.sql}"
    removal = f"{altering} DROP CONSTRAINT IF EXISTS {label}"
    return Device(f"{altering} ADD CONSTRAINT {label} {definition}", removal)


def _indexes(table: Table) -> Iterator[Device]:
    unique = {index.keys: False for index in table.indexed if index.is_unique}
    unique |= {key.columns: key.deferred for key in table.declared if key.is_key and key.enabled}
    plain = {column.sql: column for column in table.columns}
    for keys in dict.fromkeys((*(index.keys for index in table.indexed), *unique)):
        label = index_label(table, keys)
        # Oracle checks keys once the statement is over, as PostgreSQL does if they are deferrable.
        timing = "DEFERRABLE INITIALLY DEFERRED" if unique.get(keys) else "DEFERRABLE"
        never_null = all(sql in plain and not plain[sql].nullable for sql in keys)
        if keys in unique and all(sql in plain for sql in keys) and (never_null or len(keys) == 1):
            yield _constraint(table, label, f"UNIQUE ({', '.join(keys)}) {timing}")
            continue
        parts = ", ".join(f"({sql})" for sql in keys)
        creation = f"CREATE INDEX {label}_i ON {table.sql} ({parts})"
        yield Device(creation, f"DROP INDEX IF EXISTS {label}_i")
        if keys in unique:
            # Keys clash if they agree, NULLs included, unless they are NULL throughout.
            same = ", ".join(f"(ARRAY[{sql}]) WITH =" for sql in keys)
            yield _constraint(table, label, f"EXCLUDE ({same}) WHERE ({_any(keys)}) {timing}")


def _any(keys: Sequence[str]) -> str:
    return " OR ".join(f"{sql} IS NOT NULL" for sql in keys)


def referable(table: str, columns: Sequence[str]) -> str:
    """Return PostgreSQL's name for the index to which foreign keys refer."""
    return storage_name(f"{table} referred to by {' '.join(sorted(columns))}")


def _release(table: Table, key: Constraint) -> str:
    return f"DROP INDEX IF EXISTS {referable(table.sql, key.columns)}"


def parents_of(table: Table | Unmodelled) -> tuple[str, ...]:
    """Return PostgreSQL's names for the tables to which one may refer."""
    if isinstance(table, Unmodelled):
        return table.parents
    return tuple(key.parent for key in table.declared if key.parent)


def released_keys(children: Iterable[Table | Unmodelled], after: Catalog) -> Iterator[str]:
    """Yield what ends the row-by-row checks of keys to which these tables no longer refer."""
    parents = {sql for child in children for sql in parents_of(child)}
    if not parents:
        return
    parents -= {sql for e in after.entries if isinstance(e, Unmodelled) for sql in e.parents}
    for parent in (table for table in tables(after) if table.sql in parents):
        used = [{*k.parent_columns} for _, k in references_to(parent.sql, after) if k.enabled]
        unused = (key for key in parent.declared if key.is_key and {*key.columns} not in used)
        yield from (_release(parent, key) for key in unused)


def _foreign_key(table: Table, key: Constraint) -> Device:
    """PostgreSQL refers only to keys that it checks row by row. `breaches` checks the old rows."""
    target = f"{key.parent} ({', '.join(key.parent_columns)})"
    index = f"CREATE UNIQUE INDEX IF NOT EXISTS {referable(key.parent, key.parent_columns)}"
    action = key.on_delete and f"ON DELETE {key.on_delete}"
    timing = "DEFERRABLE" * key.deferrable + " INITIALLY DEFERRED" * key.deferred
    link = f"FOREIGN KEY ({', '.join(key.columns)}) REFERENCES {target} {action} {timing} NOT VALID"
    device = _constraint(table, key.label, link)
    return Device(f"{index} ON {target}; {device.creation}", device.removal, refers=True)


def breaches(before: Table, after: Table) -> Iterator[str]:
    """Yield what raises if the table's rows break something that is now asked of them."""
    earlier = {constraint.label: constraint for constraint in before.declared}
    for each in after.declared:
        was = earlier.get(each.label)
        if not each.enabled or (was and was.enabled and was.validated >= each.validated):
            continue
        if each.demand in (Demand.PRIMARY_KEY, Demand.NOT_NULL):
            nulls = f"FROM {after.sql} WHERE num_nulls({', '.join(each.columns)}) > 0"
            yield _raising(_null_error(each, was, before), each, nulls)
        if each.demand is not Demand.NOT_NULL and (each.validated or not each.parent):
            yield _raising(_BROKEN[each.demand], each, _offenders(after, each))
    old = {index.keys for index in before.indexed if index.is_unique}
    for index in after.indexed:
        if index.is_unique and not index.belongs_to_key and index.keys not in old:
            yield f"SELECT ora.fail(1452) {_duplicates(after, index.keys)}"


def _null_error(constraint: Constraint, was: Constraint | None, before: Table) -> int:
    if was:
        return _BROKEN[constraint.demand]
    if not {column.sql for column in before.columns} >= {*constraint.columns}:
        return 1758
    return 1449 if constraint.is_key else 2296


def _raising(number: int, constraint: Constraint, rows: str) -> str:
    unknown = "ora.unknown('NOVALIDATE over rows that break the constraint')"
    return f"SELECT {f'ora.fail({number})' if constraint.validated else unknown} {rows}"


def _offenders(table: Table, constraint: Constraint) -> str:
    if constraint.is_key:
        return _duplicates(table, constraint.columns)
    if constraint.test:
        return f"FROM {table.sql} WHERE NOT ({constraint.test})"
    pairs = zip(constraint.columns, constraint.parent_columns, strict=True)
    link = " AND ".join(f"child.{own} = parent.{theirs}" for own, theirs in pairs)
    found = f"EXISTS (SELECT FROM {constraint.parent} parent WHERE {link})"
    whole = f"num_nulls({', '.join(constraint.columns)}) = 0"
    return f"FROM {table.sql} child WHERE {whole} AND NOT {found}"


def _duplicates(table: Table, keys: Sequence[str]) -> str:
    return f"FROM {table.sql} WHERE {_any(keys)} GROUP BY {', '.join(keys)} HAVING count(*) > 1"
